//! Listing and minimising, by asking one solver about a formula that only ever grows.

use super::{Cnf, Sat, Xor};
use crate::algebra::Values;
use crate::backends::Visit;
use crate::model::{Answer, Linear, Model, Question};
use crate::support::{Budget, Progress, Stop};

/// A solver: it gives the truth of each variable, or `None` if nothing satisfies the formula.
pub type Oracle<'a> = &'a mut dyn FnMut(&Cnf) -> Result<Option<Vec<bool>>, Stop>;

/// Visits each solution, and forbids it before asking for the next.
pub fn list(mut cnf: Cnf, oracle: Oracle, visit: Visit) -> Result<(), Stop> {
    while let Some(assignment) = oracle(&cnf)? {
        if visit(cnf.decode(&assignment)).is_break() {
            break;
        }
        cnf.exclude(&assignment)?;
    }
    Ok(())
}

/// Asks for a cheaper solution until there is none.
pub fn minimize(
    model: &Linear,
    encoding: Sat,
    xor: Xor,
    budget: &Budget,
    oracle: Oracle,
) -> Answer {
    let mut best = None;
    let ending = Cnf::lower(&Model::Linear(model.clone()), encoding, xor, budget)
        .and_then(|cnf| descend(cnf, model, oracle, &mut best));
    match (best, ending) {
        (Some(solution), Ok(())) => Answer::cheapest(solution),
        (None, Ok(())) => Answer::unsolvable(Question::Minimize),
        (solution, Err(stop)) => Answer::best_so_far(solution, 0, stop),
    }
}

fn descend(
    mut cnf: Cnf,
    model: &Linear,
    oracle: Oracle,
    best: &mut Option<Values>,
) -> Result<(), Stop> {
    let mut counter = None;
    while let Some(assignment) = oracle(&cnf)? {
        let cost = model.cost(best.insert(cnf.decode(&assignment)));
        cnf.meter.budget().report(Progress { best: Some(cost), ..Progress::default() });
        if cost == 0 {
            break;
        }
        // Built only now, so that it need not count beyond the first solution's cost.
        let counter = match &counter {
            Some(counter) => counter,
            None => counter.insert(cnf.counter(cnf.costs(model), cost as i64 - 1)?),
        };
        cnf.limit(counter, cost as i64 - 1)?;
    }
    Ok(())
}
