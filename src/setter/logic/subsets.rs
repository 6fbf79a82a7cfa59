//! Naked and hidden subsets, and fish: k things that have only k places between them.

use itertools::Itertools;

use super::sets::{count, first_bits, set_of};
use super::step::{Technique, list};
use super::{Position, Step};
use crate::algebra::ones_of;

/// Offers `visit` each choice of `size` sets whose union has at most `spread` members, as (the
/// chosen indexes, their union), until it makes a step. Empty sets are never chosen.
pub fn choose(
    sets: &[u64],
    size: u32,
    spread: u32,
    mut visit: impl FnMut(u64, u64) -> Option<Step>,
) -> Option<Step> {
    let pool = set_of(sets.iter().map(|&set| (1..=spread).contains(&count(set))));
    extend(sets, pool, size, spread, (0, 0), &mut visit)
}

fn extend(
    sets: &[u64],
    mut pool: u64,
    wanted: u32,
    spread: u32,
    (chosen, union): (u64, u64),
    visit: &mut dyn FnMut(u64, u64) -> Option<Step>,
) -> Option<Step> {
    for _ in wanted..=count(pool) {
        let index = pool.trailing_zeros();
        pool &= pool - 1;
        let wider = (chosen | 1 << index, union | sets[index as usize]);
        if count(wider.1) <= spread {
            let step = match wanted {
                1 => visit(wider.0, wider.1),
                _ => extend(sets, pool, wanted - 1, spread, wider, visit),
            };
            if step.is_some() {
                return step;
            }
        }
    }
    None
}

impl Position<'_> {
    /// Replaces `marks` with those of each cell of a unit.
    pub(super) fn gather(&self, unit: usize, marks: &mut Vec<u64>) {
        marks.clear();
        marks.extend(self.layout.units[unit].cells.iter().map(|&cell| self.marks[cell]));
    }

    /// Whether a unit could have gained a subset of `size` since a time. In a house, a subset is
    /// the complement of one of the other kind, and only the smaller needs looking for.
    fn may_hold_subset(&self, unit: usize, size: u32, since: u32) -> bool {
        match self.needs.get(unit) {
            Some(needs) => needs.changed_at > since && count(needs.missing) >= 2 * size,
            None => self.layout.units[unit].cells.len() > size as usize,
        }
    }
}

/// Cells of a unit that have as many digits between them.
pub fn naked(position: &Position, since: u32, size: u32, technique: Technique) -> Option<Step> {
    let (layout, mut marks) = (position.layout, Vec::new());
    let mut units =
        (0..layout.units.len()).filter(|&unit| position.may_hold_subset(unit, size, since));
    units.find_map(|unit| {
        position.gather(unit, &mut marks);
        choose(&marks, size, size, |places, digits| {
            let others = layout.cells_at(unit, !places & first_bits(marks.len()));
            position.ruling_out(technique, position.marked(others, digits), || {
                let cells = layout.cells_at(unit, places);
                let reason = format!(
                    "in {}, {} take {} between them",
                    layout.units[unit].name,
                    layout.cells_in_words(cells.clone()),
                    layout.digits_in_words(digits, "and")
                );
                (cells.collect(), reason)
            })
        })
    })
}

/// Digits that have as many places between them in a house.
pub fn hidden(position: &Position, since: u32, size: u32, technique: Technique) -> Option<Step> {
    let layout = position.layout;
    let mut houses =
        (0..layout.houses).filter(|&house| position.may_hold_subset(house, size, since));
    houses.find_map(|house| {
        choose(position.spots(house), size, size, |digits, places| {
            let cells = layout.cells_at(house, places);
            position.ruling_out(technique, position.marked(cells.clone(), !digits), || {
                let reason = format!(
                    "in {}, {} fit only in {}",
                    layout.units[house].name,
                    layout.digits_in_words(digits, "and"),
                    layout.cells_in_words(cells.clone())
                );
                (cells.collect(), reason)
            })
        })
    })
}

/// Parallel lines whose places for a digit lie in as many of the lines that cross them.
pub fn fish(position: &Position, since: u32, size: u32, technique: Technique) -> Option<Step> {
    let (layout, changed, mut spots) =
        (position.layout, position.digits_changed(since), Vec::new());
    layout.weaves.iter().cartesian_product(ones_of(changed)).find_map(|([bases, covers], digit)| {
        spots.clear();
        spots.extend(bases.iter().map(|&base| position.spots(base)[digit]));
        // The complement of a fish is one in the other direction, and only the smaller is sought.
        spots.iter().filter(|&&spots| spots != 0).nth(2 * size as usize - 1)?;
        choose(&spots, size, size, |chosen, crossed| {
            let cells = |lines| {
                ones_of(lines).flat_map(|line| layout.cells_at(bases[line], spots[line] & crossed))
            };
            let outside = cells(!chosen & first_bits(bases.len()));
            position.ruling_out(technique, position.marked(outside, 1 << digit), || {
                let names = |lines: &[usize], set| {
                    list(ones_of(set).map(|index| &layout.units[lines[index]].name), "and")
                };
                let (inner, outer) = (names(bases, chosen), names(covers, crossed));
                (
                    cells(chosen).collect(),
                    format!("in {inner}, {} fits only in {outer}", layout.value(digit)),
                )
            })
        })
    })
}
