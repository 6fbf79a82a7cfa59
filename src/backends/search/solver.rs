//! A search that is prepared once and then asked about any number of clue sets.

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_int::UBig;

use super::set::Wide;
use super::tree::{Explore, Goal, Job, Tree};
use crate::algebra::Values;
use crate::backends::Visit;
use crate::model::{Answer, Candidates, Constraint, Finite};
use crate::support::random::Random;
use crate::support::{Budget, Meter, Progress, Stop};

/// The `search` backend, prepared for one model's constraints.
///
/// Every question brings its own clues, which must have the model's cells and values. An answer
/// never depends on earlier questions.
///
/// ```
/// use puzzlec::{Budget, Spec, backends::search::Solver};
///
/// let (model, budget) = (Spec::load("sudoku")?.fill().unwrap().compile(), Budget::unlimited());
/// let mut solver = Solver::new(&model, &budget)?;
/// assert_eq!(solver.solutions(&model.domains, 2, &budget)?.len(), 1);
/// # Ok::<(), puzzlec::Error>(())
/// ```
pub struct Solver {
    tree: Box<dyn Explore>,
    constraints: Arc<[Constraint]>,
    shape: Shape,
    patience: Option<u64>,
}

/// The number of cells, and the values.
type Shape = (usize, std::ops::RangeInclusive<u16>);

fn shape(clues: &Candidates) -> Shape {
    (clues.cells(), clues.range())
}

impl Solver {
    /// Prepares for the constraints of `model`. Its clues are not used.
    pub fn new(model: &Finite, budget: &Budget) -> Result<Self, Stop> {
        let tree: Box<dyn Explore> = match model.domains.width() {
            ..=64 => Box::new(Tree::<u64>::new(model, budget)?),
            65..=Candidates::MAX_VALUES => Box::new(Tree::<Wide>::new(model, budget)?),
            _ => {
                return Err(Stop::TooLarge(format!("more than {} values", Candidates::MAX_VALUES)));
            }
        };
        Ok(Self {
            tree,
            constraints: model.constraints.clone(),
            shape: shape(&model.domains),
            patience: None,
        })
    }

    /// Makes a question end in [`Stop::TooLarge`] once it has met more dead ends than this for each
    /// solution found, plus one. Unlike a time limit, that happens alike on every machine.
    pub fn with_patience(self, dead_ends: impl Into<Option<u64>>) -> Self {
        Self { patience: dead_ends.into(), ..self }
    }

    /// Whether this solver was prepared for the constraints of `model`.
    pub(super) fn serves(&self, model: &Finite) -> bool {
        let (own, other) = (&self.constraints, &model.constraints);
        self.shape == shape(&model.domains) && (Arc::ptr_eq(own, other) || own == other)
    }

    /// Hands `visit` each solution, until it breaks.
    pub fn visit(&mut self, clues: &Candidates, budget: &Budget, visit: Visit) -> Result<(), Stop> {
        self.explore(clues, budget, None, Goal::List(visit))
    }

    /// The first `limit` solutions, or all if there are fewer.
    pub fn solutions(
        &mut self,
        clues: &Candidates,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Values>, Stop> {
        let mut found = Vec::new();
        if limit > 0 {
            self.visit(clues, budget, &mut |solution| {
                found.push(solution);
                if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        Ok(found)
    }

    /// A solution picked with `random`, if there is one. They are not all equally likely.
    pub fn random_solution(
        &mut self,
        clues: &Candidates,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Values>, Stop> {
        let mut found = None;
        let mut keep = |solution| {
            found = Some(solution);
            ControlFlow::Break(())
        };
        self.explore(clues, budget, Some(random), Goal::List(&mut keep))?;
        Ok(found)
    }

    /// Counts solutions, a whole class of renamed values at a time.
    pub fn count(&mut self, clues: &Candidates, limit: Option<u64>, budget: &Budget) -> Answer {
        let (mut count, mut classes) = (UBig::ZERO, 0u64);
        let mut add = |factors: std::ops::Range<usize>| {
            count += factors.fold(UBig::ONE, |product, factor| product * factor);
            classes += 1;
            if classes < 1024 || classes.is_multiple_of(1024) {
                budget.report(Progress { done: u64::try_from(&count).ok(), ..Progress::default() });
            }
            let reached = limit.is_some_and(|limit| count >= limit.into());
            if reached { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        match self.explore(clues, budget, None, Goal::Count(&mut add)) {
            Ok(()) => Answer::counted(count, limit),
            Err(stop) => Answer::counted_so_far(count, stop),
        }
    }

    fn explore<'a>(
        &mut self,
        clues: &'a Candidates,
        budget: &'a Budget,
        random: Option<&'a mut Random>,
        goal: Goal<'a>,
    ) -> Result<(), Stop> {
        assert!(shape(clues) == self.shape, "the clues have other cells or values than the model");
        budget.check()?;
        self.tree.explore(Job {
            clues,
            meter: Meter::new(budget),
            patience: self.patience,
            random,
            goal,
        })
    }
}
