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
    let has =
        |kind: fn(&Relation) -> bool| model.constraints.iter().any(|each| kind(&each.relation));
    let has_bits = model.domains.width() <= 2;
    let percent =
        if !has_bits && has(|relation| matches!(relation, Relation::Sum { modulo: None, .. })) {
            12
        } else if has_bits || has(|relation| matches!(relation, Relation::Successor)) {
            100
        } else {
            50
        };
    // `sat` cannot answer before it has written its clauses, so until then it is only a burden.
    let places: usize = model.constraints.iter().map(|constraint| constraint.cells.len()).sum();
    let options: usize = (0..model.variables()).map(|cell| model.domains.count(cell)).sum();
    let delay = CLAUSE_WORK * (places * options / model.variables().max(1)) as u64;
    let sat = Rival { backend: Arc::new(Sat::default()), percent, delay };
    let gf2 = || Rival { backend: Arc::new(Gf2::default()), percent: 400, delay: 0 };
    // Elimination solves parity equations outright.
    let has_parity =
        has_bits && has(|relation| matches!(relation, Relation::Sum { modulo: Some(2), .. }));
    has_parity.then(gf2).into_iter().chain([sat]).collect()
}

/// The backends that race `gf2` for the cheapest solution.
///
/// Spare variables make the null space large, and the linear relaxation tight: more so with more
/// colours.
pub fn of_gf2(model: &Linear) -> Vec<Rival> {
    let percent = match (model.variables() > model.wiring.equations(), model.modulus) {
        (true, 2) => 50,
        (true, _) => 200,
        (false, _) => 12,
    };
    let dearest = model.costs.iter().flat_map(|costs| costs.iter()).max().map_or(1, |&cost| cost);
    let suits = u64::from(dearest) * u64::from(model.modulus) <= MOST_WEIGHT
        && model.wiring.entries() <= MOST_ENTRIES;
    let ilp = || Rival { backend: Arc::new(Ilp::default()), percent, delay: 0 };
    suits.then(ilp).into_iter().collect()
}
