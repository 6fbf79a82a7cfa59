//! The `search` backend: propagation on bit sets, and branching, for every fill puzzle.
//!
//! `plan` turns constraints into the propagators of `rules`, and adds rules that they imply.
//! `propagate` runs those to a standstill, `branch` picks a guess, and `tree` keeps track of the
//! guesses. No other backend is called.

mod branch;
mod domains;
mod plan;
mod propagate;
mod rules;
mod set;
mod solver;
#[cfg(test)]
mod tests;
mod tree;

pub use solver::Solver;

use crate::backends::{Backend, Visit};
use crate::model::{Answer, Finite, Model};
use crate::support::{Budget, Pool, Stop};

/// The `search` backend. It reuses its preparation for puzzles that share their constraints.
#[derive(Default)]
pub struct Search {
    idle: Pool<Solver>,
}

impl Search {
    fn with_solver<T>(
        &self,
        model: &Model,
        budget: &Budget,
        ask: impl FnOnce(&mut Solver, &Finite) -> T,
    ) -> Result<T, Stop> {
        let Model::Finite(model) = model else {
            return Err(Stop::Unsupported("search takes only fill puzzles".into()));
        };
        let prepared = self.idle.take().filter(|solver| solver.serves(model));
        let mut solver = prepared.map_or_else(|| Solver::new(model, budget), Ok)?;
        let outcome = ask(&mut solver, model);
        self.idle.put(solver);
        Ok(outcome)
    }
}

impl Backend for Search {
    fn name(&self) -> &str {
        "search"
    }

    fn solutions(&self, model: &Model, budget: &Budget, visit: Visit) -> Result<(), Stop> {
        self.with_solver(model, budget, |solver, model| {
            solver.visit(&model.domains, budget, visit)
        })?
    }

    fn count(&self, model: &Model, limit: Option<u64>, budget: &Budget) -> Answer {
        self.with_solver(model, budget, |solver, model| solver.count(&model.domains, limit, budget))
            .unwrap_or_else(Answer::unknown)
    }
}
