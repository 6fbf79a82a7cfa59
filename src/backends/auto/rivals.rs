//! Which backends race the first choice, and for what share of the work.

use std::sync::Arc;

use super::race::Rival;
use crate::backends::{Gf2, Ilp, Sat};
use crate::model::{Finite, Linear, Relation};

/// Roughly the nanoseconds of `sat`'s clauses for one value of one cell in one constraint.
const CLAUSE_WORK: u64 = 250;

/// With weights no greater than this, one unit is far above the rounding errors of `ilp`.
const MOST_WEIGHT: u64 = 1 << 12;
/// A larger program is beyond `ilp`, and would only take memory.
const MOST_ENTRIES: usize = 200_000;

/// The backends that race `search` on a fill puzzle, once it is in trouble.
///
/// Clause learning is poor at arithmetic and at counting values, and good at sparse local rules.
pub fn of_search(model: &Finite) -> Vec<Rival> {
    let mut relations = model.constraints.iter().map(|constraint| &constraint.relation);
    let adds = relations.any(|relation| matches!(relation, Relation::Sum { modulo: None, .. }));
    let percent = if adds && model.domains.width() > 2 {
        12
    } else if model.domains.width() > 2 {
        50
    } else {
        100
    };
    // `sat` cannot answer before it has written its clauses, so until then it is only a burden.
    let places: usize = model.constraints.iter().map(|constraint| constraint.cells.len()).sum();
    let options: usize = (0..model.variables()).map(|cell| model.domains.count(cell)).sum();
    let delay = CLAUSE_WORK * (places * options / model.variables().max(1)) as u64;
    let sat = Rival { backend: Arc::new(Sat::default()), percent, delay };
    let gf2 = || Rival { backend: Arc::new(Gf2::default()), percent: 400, delay: 0 };
    has_parity(model).then(gf2).into_iter().chain([sat]).collect()
}

/// Whether the model has parity equations over bits, which elimination solves outright.
fn has_parity(model: &Finite) -> bool {
    let mut relations = model.constraints.iter().map(|constraint| &constraint.relation);
    model.domains.width() == 2
        && relations.any(|relation| matches!(relation, Relation::Sum { modulo: Some(2), .. }))
}

/// The backends that race `gf2` for the cheapest solution.
///
/// Spare variables make the null space too large to search, and the linear relaxation tight.
pub fn of_gf2(model: &Linear) -> Vec<Rival> {
    let percent = if model.variables() > model.wiring.equations() { 200 } else { 12 };
    let dearest = model.costs.iter().flat_map(|costs| costs.iter()).max().map_or(1, |&cost| cost);
    let suits = u64::from(dearest) * u64::from(model.modulus) <= MOST_WEIGHT
        && model.wiring.entries() <= MOST_ENTRIES;
    let ilp = || Rival { backend: Arc::new(Ilp::default()), percent, delay: 0 };
    suits.then(ilp).into_iter().collect()
}
