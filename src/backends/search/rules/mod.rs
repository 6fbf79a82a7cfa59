//! The reasoning for each kind of rule.
//!
//! A propagator keeps no state, removes only values that are in no solution, and fails if its cells
//! are all fixed and break its rule. It runs again after any change to its cells, its own included,
//! so one pass need not find everything.

mod cage;
mod distinct;
pub mod matching;
mod sum;
mod table;

use std::sync::Arc;

pub use cage::Combinations;
use distinct::Tally;
pub use distinct::{Distinct, Overlap};
pub use sum::{Part, Residue, Sum};
pub use table::Table;

use super::domains::{Cell, Domains, Narrowed, require};
use super::set::Set;

pub struct Propagator<S> {
    pub cells: Vec<Cell>,
    pub rule: Rule<S>,
    /// Roughly how many nanoseconds a pass takes.
    pub work: u64,
}

pub enum Rule<S> {
    Distinct(Distinct<S>),
    /// The costly half of the reasoning on distinct values.
    Matching,
    Sum(Sum),
    Residue(Residue),
    /// From `min` to `max` cells hold the one value in `of`.
    Count {
        of: S,
        min: usize,
        max: usize,
    },
    Increasing,
    Table(Arc<Table>),
    /// Unless the first cell holds `last`, another holds the next value up, or down.
    Chain {
        rising: bool,
        last: S,
    },
}

impl<S: Set> Propagator<S> {
    /// A propagator for a puzzle of `width` values.
    pub fn new(cells: Vec<Cell>, rule: Rule<S>, width: usize) -> Self {
        let a_cell = match &rule {
            Rule::Distinct(Distinct { combinations: None, overlaps }) => 3 + overlaps.len() / 2,
            Rule::Count { .. } | Rule::Chain { .. } => 3,
            Rule::Increasing | Rule::Matching => 8,
            Rule::Distinct(_) | Rule::Sum(_) | Rule::Residue(_) => 18,
            Rule::Table(table) => table.words() * (6 + 2 * width),
        };
        let work = 25 + S::EFFORT * (a_cell * cells.len()) as u64;
        Self { cells, rule, work }
    }

    #[inline]
    pub fn narrow(&self, domains: &mut Domains<S>, scratch: &mut Vec<u64>) -> Narrowed {
        let cells = &self.cells[..];
        match &self.rule {
            Rule::Distinct(distinct) => distinct.narrow(cells, domains),
            Rule::Matching => matching::narrow(cells, domains),
            Rule::Sum(sum) => sum.narrow(cells, domains),
            Rule::Residue(residue) => residue.narrow(cells, domains),
            &Rule::Count { of, min, max } => count(cells, of, min, max, domains),
            Rule::Increasing => increasing(cells, domains),
            Rule::Table(table) => table.narrow(cells, domains, scratch),
            &Rule::Chain { rising, last } => chain(cells, rising, last, domains),
        }
    }
}

/// How many of `cells` must hold the value in `of`, and how many may.
#[inline]
pub fn holders<S: Set>(cells: &[Cell], of: S, domains: &Domains<S>) -> (usize, usize) {
    cells.iter().fold((0, 0), |(sure, possible), &cell| {
        (sure + usize::from(domains[cell] == of), possible + usize::from(domains[cell].meets(of)))
    })
}

fn count<S: Set>(
    cells: &[Cell],
    of: S,
    min: usize,
    max: usize,
    domains: &mut Domains<S>,
) -> Narrowed {
    let (sure, possible) = holders(cells, of, domains);
    require(sure <= max && possible >= min)?;
    if sure < possible && (sure == max || possible == min) {
        for &cell in cells {
            if domains[cell].meets(of) && domains[cell] != of {
                domains.keep(cell, if sure == max { !of } else { of })?;
            }
        }
    }
    Ok(())
}

fn increasing<S: Set>(cells: &[Cell], domains: &mut Domains<S>) -> Narrowed {
    for pair in cells.windows(2) {
        domains.keep(pair[1], !S::below(domains[pair[0]].lowest() + 1))?;
    }
    for pair in cells.windows(2).rev() {
        domains.keep(pair[0], S::below(domains[pair[1]].highest()))?;
    }
    Ok(())
}

fn chain<S: Set>(cells: &[Cell], rising: bool, last: S, domains: &mut Domains<S>) -> Narrowed {
    let step = |set: S, up: bool| if up { set.raised() } else { set.lowered() };
    let (first, others) = (cells[0], &cells[1..]);
    domains.keep(first, step(domains.union(others), !rising) | last)?;
    if domains[first].meets(last) {
        return Ok(());
    }
    let next = step(domains[first], rising);
    let mut followers = others.iter().filter(|&&other| domains[other].meets(next));
    match (followers.next(), followers.next()) {
        (Some(&only), None) => domains.keep(only, next),
        _ => Ok(()),
    }
}
