//! One step of the search, for 32 nodes.

use fearless_simd::{Level, dispatch, prelude::*};

use super::choose::Choice;
use super::node::Node;
use super::propagate::{Cells, sweep};
use super::transpose::{into_lanes, out_of_lanes};

/// How many nodes advance together.
pub const LANES: usize = 32;

/// A round is one call of [`advance`]. So many take about half a millisecond.
pub const ROUNDS_PER_CHECK: u64 = 256;

/// What became of the nodes, as sets of lanes. A lane in none of the sets is still changing.
#[derive(Default)]
pub struct Report {
    /// These have no solution.
    pub dead: u32,
    /// These are complete and obey the rules.
    pub solved: u32,
    /// These need a guess.
    pub stuck: u32,
    /// Where each stuck lane should guess.
    pub cell: [u16; LANES],
}

/// The members of a set of lanes, in rising order.
#[inline(always)]
pub fn lanes(set: u32) -> impl Iterator<Item = usize> {
    crate::algebra::ones_of(set.into())
}

/// Removes impossible digits from the nodes in the `busy` lanes, and reports on those lanes.
pub fn advance(level: Level, nodes: &mut [Node; LANES], busy: u32) -> Report {
    dispatch!(level, simd => advance_with(simd, nodes, busy))
}

#[inline(always)]
fn advance_with<S: Simd>(simd: S, nodes: &mut [Node; LANES], busy: u32) -> Report {
    let width = S::u16s::LEN;
    let mut report = Report::default();
    let mut padded = [S::u16s::splat(simd, 0); 88];
    for first in (0..LANES).step_by(width) {
        let busy = busy & (u32::MAX >> (LANES - width) << first);
        if busy == 0 {
            continue;
        }
        let nodes = &mut nodes[first..first + width];
        into_lanes(simd, nodes, &mut padded);
        let swept = sweep(simd, unpadded(&mut padded));
        out_of_lanes(simd, &padded, nodes);
        let choice = Choice::new(simd, unpadded(&mut padded));

        let dead = ((swept.homeless | choice.emptied()) as u32) << first;
        let (full, slow) = ((choice.full() as u32) << first, (swept.slow as u32) << first);
        report.dead |= busy & dead;
        report.solved |= busy & !dead & full;
        report.stuck |= busy & !dead & !full & slow;
        choice.cell().store_slice(&mut report.cell[first..first + width]);
    }
    report
}

/// The first 81 vectors, as a grid.
#[inline(always)]
fn unpadded<V>(padded: &mut [V; 88]) -> &mut Cells<V> {
    let rows = padded.as_chunks_mut().0.as_chunks_mut().0;
    &mut rows.as_chunks_mut().0.as_chunks_mut().0[0]
}
