//! From a model's constraints to propagators. A plan serves any clues under the same rules.

mod groups;
mod implied;
mod planner;

use super::rules::{Distinct, Propagator, Rule};
use super::set::Set;
use crate::algebra::SparseRows;
use crate::model::{Candidates, Constraint};
use crate::support::{Budget, Stop};
use groups::Groups;

/// How much reasoning a plan holds. Most puzzles are solved before a thorough one could be made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Quick,
    /// Adds implied sums, locked candidates and matching.
    Thorough,
}

pub struct Plan<S> {
    pub effort: Effort,
    /// The cheaper come first.
    pub propagators: Vec<Propagator<S>>,
    /// The propagators of each cell.
    pub watchers: SparseRows,
    /// The cells that lose a cell's value once it is fixed.
    pub peers: SparseRows,
    /// Values that the rules treat alike.
    pub interchangeable: S,
    pub has_sums: bool,
    /// The cells in all the counts that have a minimum, which branching looks through.
    pub counted_cells: usize,
}

impl<S: Set> Plan<S> {
    /// A plan for the cells and values of `clues`, whatever they give.
    pub fn new(
        constraints: &[Constraint],
        clues: &Candidates,
        effort: Effort,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let groups = Groups::new(constraints, clues.cells(), budget)?;
        let propagators = planner::propagators::<S>(constraints, clues, &groups, effort, budget)?;
        let mut watched = SparseRows::new(clues.cells());
        let mut interchangeable = S::below(clues.width());
        for Propagator { cells, rule, .. } in &propagators {
            watched.push(cells.iter().map(|&cell| cell as usize));
            interchangeable = match rule {
                Rule::Distinct(Distinct { combinations: None, .. }) | Rule::Matching => {
                    interchangeable
                }
                Rule::Count { of, .. } => interchangeable & !*of,
                _ => S::EMPTY,
            };
        }
        let has_sums = propagators.iter().any(|propagator| {
            matches!(
                propagator.rule,
                Rule::Sum(_) | Rule::Distinct(Distinct { combinations: Some(_), .. })
            )
        });
        let has_minimum =
            |count: &&Propagator<S>| matches!(count.rule, Rule::Count { min: 1.., .. });
        let counted_cells =
            propagators.iter().filter(has_minimum).map(|count| count.cells.len()).sum();
        let (watchers, peers) = (watched.transposed(), groups.peers);
        Ok(Self { effort, propagators, watchers, peers, interchangeable, has_sums, counted_cells })
    }
}

fn check_now_and_then(step: usize, budget: &Budget) -> Result<(), Stop> {
    if step % 256 == 255 { budget.check() } else { Ok(()) }
}
