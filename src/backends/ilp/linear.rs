//! Linear equations modulo k as an integer program, with a column for each variable.

use super::{Affine, Formulation, Program};
use crate::model::Linear;
use crate::support::Stop;

/// An equation of n variables has 2^(n-1) odd-set inequalities, so longer ones take a slack.
const LONGEST_ODD_SET: usize = 7;

impl Program {
    pub(super) fn linear(&mut self, model: &Linear, formulation: Formulation) -> Result<(), Stop> {
        Self::admit(model.wiring.entries().max(model.variables()))?;
        let modulus = i64::from(model.modulus);
        for variable in 0..model.variables() {
            let value = self.column(modulus - 1);
            self.values.push(value);
            let price = model.unit_cost(variable) as i64;
            self.objective.terms.extend((price > 0).then_some((variable, price)));
            self.spend(1)?;
        }
        let odd_sets = modulus == 2 && formulation == Formulation::OddSet;
        let budget = self.meter.budget();
        let equations = model.wiring.sparse(budget)?.transposed_within(budget)?;
        for (variables, target) in equations.iter().zip(model.target.iter().map(i64::from)) {
            let terms = variables.iter().map(|&variable| self.values[variable as usize].clone());
            if odd_sets && variables.len() <= LONGEST_ODD_SET {
                self.odd_sets(&terms.collect::<Vec<_>>(), target)?;
            } else {
                self.within_modulo(terms.sum(), modulus, target, target)?;
            }
        }
        Ok(())
    }

    /// Demands that the bits differ somewhere from each assignment of the wrong parity.
    /// These rows are the convex hull of the right assignments.
    fn odd_sets(&mut self, bits: &[Affine], parity: i64) -> Result<(), Stop> {
        let wrong = |set: &u32| i64::from(set.count_ones() % 2) != parity;
        (0..1 << bits.len()).filter(wrong).try_for_each(|set| {
            let differences = (bits.iter().cloned().zip(0..))
                .map(|(bit, place)| if set >> place & 1 == 1 { bit.negated() } else { bit });
            self.within(differences.sum(), 1, i64::MAX)
        })
    }
}
