//! Fill puzzles as parity equations plus branching.
//!
//! "Exactly one" is "an odd number" and "at most one". The first half is a linear equation over
//! GF(2), which `parity` keeps eliminated; `choices` enforces the second. Where the two together
//! force nothing more, an option is chosen, and later ruled out.

mod choices;
mod cover;
mod parity;

use crate::backends::Visit;
use crate::model::Finite;
use crate::support::{Budget, Meter, Stop};
use choices::Choices;
use cover::Cover;
use parity::Equations;

/// Until there is a solution, the guesses are dropped after this many dead ends, and ever more
/// seldom after that, so that the groups that keep failing come first.
const FIRST_RESTART: u64 = 100;

/// Hands `visit` each solution, until it breaks.
pub fn solutions(model: &Finite, budget: &Budget, visit: Visit) -> Result<(), Stop> {
    let cover = Cover::new(model, budget)?;
    let Some(mut choices) = Choices::new(&cover) else { return Ok(()) };
    // What the clues force at once never enters the matrix.
    if !choices.propagate() {
        return Ok(());
    }
    let mut equations = Equations::new(&cover, &choices, budget)?;
    let (cells, width, lowest) =
        (model.variables(), model.domains.width(), *model.domains.range().start());
    // Ruling out one of a cell's two values says little, so there the rules' groups come first.
    let first_group = if width == 2 { cells } else { 0 };
    let (mut guesses, mut dead_ends, mut next_restart) = (Vec::new(), 0, Some(FIRST_RESTART));
    let mut meter = Meter::new(budget);
    loop {
        if equations.propagate(&mut choices, &mut meter)? {
            meter.spend(cover.demands.len() as u64)?;
            let urgent = choices.most_urgent(first_group..cover.demands.len());
            if let Some(option) = urgent.or_else(|| choices.most_urgent(0..first_group)) {
                guesses.push((option, equations.mark()));
                choices.decide(option, true);
                continue;
            }
            let chosen =
                choices.states.iter().enumerate().filter(|(_, state)| **state == Some(true));
            if visit(chosen.map(|(option, _)| lowest + (option % width) as u16).collect())
                .is_break()
            {
                return Ok(());
            }
            next_restart = None;
        } else {
            dead_ends += 1;
        }
        if next_restart == Some(dead_ends)
            && let Some(&(_, start)) = guesses.first()
        {
            next_restart = Some(3 * dead_ends);
            equations.undo(start, &mut choices);
            guesses.clear();
            continue;
        }
        let Some((option, mark)) = guesses.pop() else { return Ok(()) };
        equations.undo(mark, &mut choices);
        choices.decide(option, false);
    }
}
