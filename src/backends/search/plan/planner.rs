//! Picks the propagator that suits each constraint.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::implied::{self, Linear};
use super::{Effort, Groups, check_now_and_then};
use crate::backends::search::domains::Cell;
use crate::backends::search::rules::{
    Combinations, Distinct, Part, Propagator, Residue, Rule, Sum, Table, matching,
};
use crate::backends::search::set::Set;
use crate::model::{Candidates, Constraint, Relation};
use crate::support::{Budget, Stop};

/// A longer sum is not searched for cells that differ.
const MOST_SORTED_TERMS: usize = 64;
/// Beyond any weighted sum, and far from overflow.
const UNBOUNDED: i64 = 1 << 60;

pub fn propagators<S: Set>(
    constraints: &[Constraint],
    clues: &Candidates,
    groups: &Groups,
    effort: Effort,
    budget: &Budget,
) -> Result<Vec<Propagator<S>>, Stop> {
    let mut planner = Planner::<S> {
        groups,
        effort,
        lowest: *clues.range().start(),
        width: clues.width(),
        propagators: Vec::new(),
        sums: Vec::new(),
        tables: BTreeMap::new(),
        combinations: BTreeMap::new(),
    };
    for (index, constraint) in constraints.iter().enumerate() {
        check_now_and_then(index, budget)?;
        planner.add_constraint(constraint);
    }
    planner.add_predecessors(constraints, budget)?;
    let mut sums = std::mem::take(&mut planner.sums);
    if effort == Effort::Thorough {
        sums.extend(implied::sums(
            &sums,
            &groups.houses(clues.width()).collect_vec(),
            clues.cells(),
        ));
    }
    for (index, sum) in sums.into_iter().enumerate() {
        check_now_and_then(index, budget)?;
        planner.add_linear(sum);
    }
    planner.add_groups(budget)?;
    Ok(planner.propagators)
}

struct Planner<'a, S> {
    groups: &'a Groups,
    effort: Effort,
    lowest: u16,
    width: usize,
    propagators: Vec<Propagator<S>>,
    /// The model's sums, which wait until those that they imply are known.
    sums: Vec<Linear>,
    tables: BTreeMap<TableKey, Arc<Table>>,
    combinations: BTreeMap<CageKey, Option<Arc<Combinations<S>>>>,
}

/// The tuples' address, whether they are allowed, and their length.
type TableKey = (*const Vec<u16>, bool, usize);
/// The number of cells, and the least and greatest sum.
type CageKey = (usize, i64, i64);

impl<S: Set> Planner<'_, S> {
    fn add_predecessors(
        &mut self,
        constraints: &[Constraint],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let chains =
            constraints.iter().filter(|constraint| constraint.relation == Relation::Successor);
        let chains = chains.map(|chain| &chain.cells[..]).collect_vec();
        if chains.len() >= self.width {
            for house in self.groups.houses(self.width) {
                budget.check()?;
                for cells in implied::predecessors(house, &chains) {
                    self.add(cells, Rule::Chain { rising: false, last: S::single(0) });
                }
            }
        }
        Ok(())
    }

    /// Adds the groups of distinct values that no cage already stands for.
    fn add_groups(&mut self, budget: &Budget) -> Result<(), Stop> {
        let others = std::mem::take(&mut self.propagators);
        let cages = others.iter().filter(|sum| matches!(sum.rule, Rule::Distinct(_)));
        let cages: BTreeSet<&[Cell]> = cages.map(|cage| &cage.cells[..]).collect();
        // Beside cages, the deeper reasoning on plain groups costs more time than it saves.
        let deep = self.effort == Effort::Thorough && cages.is_empty();
        for (index, group) in self.groups.members.iter().enumerate() {
            check_now_and_then(index, budget)?;
            if !cages.contains(group) {
                self.add_distinct(group.to_vec(), None, deep);
            }
        }
        self.propagators.extend(others);
        if deep && self.width <= matching::MOST_VALUES {
            self.groups.members.iter().for_each(|group| self.add(group.to_vec(), Rule::Matching));
        }
        Ok(())
    }

    fn add(&mut self, cells: Vec<Cell>, rule: Rule<S>) {
        self.propagators.push(Propagator::new(cells, rule, self.width));
    }

    fn add_constraint(&mut self, constraint: &Constraint) {
        let cells = constraint.cells.iter().map(|&cell| cell as Cell);
        let (lowest, width) = (self.lowest, self.width);
        let rule = match &constraint.relation {
            Relation::Distinct => return,
            Relation::Sum { weights, modulo, min, max } => {
                let weight = |place: usize| weights.as_ref().map_or(1, |weights| weights[place]);
                let terms = cells.enumerate().map(|(place, cell)| (cell, weight(place)));
                let [min, max] = [*min, *max].map(|bound| bound.clamp(-UNBOUNDED, UNBOUNDED));
                return self.add_sum(terms.collect(), *modulo, min, max);
            }
            &Relation::Count { of, min, max } => {
                Rule::Count { of: S::single(usize::from(of - lowest)), min, max }
            }
            Relation::Increasing => Rule::Increasing,
            Relation::Allowed(tuples) | Relation::Forbidden(tuples) => {
                let allowed = matches!(constraint.relation, Relation::Allowed(_));
                let new = || Arc::new(Table::new(tuples, allowed, cells.len(), lowest, width));
                let key = (tuples.as_ptr(), allowed, cells.len());
                Rule::Table(self.tables.entry(key).or_insert_with(new).clone())
            }
            Relation::Successor => Rule::Chain { rising: true, last: S::single(width - 1) },
        };
        self.add(cells.collect(), rule);
    }

    fn add_sum(&mut self, mut terms: Vec<(Cell, i64)>, modulo: Option<i64>, min: i64, max: i64) {
        terms.retain(|&(_, weight)| modulo.map_or(weight, |modulus| weight % modulus) != 0);
        terms.sort_unstable();
        let offset = terms.iter().map(|(_, weight)| weight * i64::from(self.lowest)).sum();
        match modulo {
            None => self.sums.push(Linear { terms, min: min - offset, max: max - offset }),
            Some(modulus) => {
                let (cells, weights) = terms.into_iter().unzip();
                self.add(cells, Rule::Residue(Residue { weights, offset, modulus, min, max }));
            }
        }
    }

    /// Adds a sum as a count, as a cage, or else as it is.
    fn add_linear(&mut self, sum: Linear) {
        let Linear { min, max, .. } = sum;
        if self.width == 2 && sum.is_plain() && max >= 0 {
            let [min, max] =
                [min, max].map(|bound| usize::try_from(bound.max(0)).unwrap_or(usize::MAX));
            return self.add(sum.cells().collect(), Rule::Count { of: S::single(1), min, max });
        }
        let mut cliques: Vec<(Vec<Cell>, i64)> = Vec::new();
        for &(cell, weight) in &sum.terms {
            let searched =
                if sum.terms.len() <= MOST_SORTED_TERMS { &mut cliques[..] } else { &mut [] };
            match searched
                .iter_mut()
                .find(|(cells, common)| *common == weight && self.groups.differs(cell, cells))
            {
                Some((cells, _)) => cells.push(cell),
                None => cliques.push((vec![cell], weight)),
            }
        }
        if let [(cells, 1)] = &mut cliques[..] {
            let list = || Combinations::list(cells.len(), self.width, min..=max).map(Arc::new);
            let combinations =
                self.combinations.entry((cells.len(), min, max)).or_insert_with(list);
            if let Some(combinations) = combinations.clone() {
                let deep = self.effort == Effort::Thorough;
                return self.add_distinct(std::mem::take(cells), Some(combinations), deep);
            }
        }
        let (mut cells, mut parts) = (Vec::new(), Vec::new());
        for (clique, weight) in cliques {
            parts.push(Part { places: cells.len()..cells.len() + clique.len(), weight });
            cells.extend(clique);
        }
        self.add(cells, Rule::Sum(Sum { parts, min, max }));
    }

    fn add_distinct(
        &mut self,
        cells: Vec<Cell>,
        combinations: Option<Arc<Combinations<S>>>,
        deep: bool,
    ) {
        let overlaps = if deep { self.groups.overlaps(&cells) } else { Vec::new() };
        self.add(cells, Rule::Distinct(Distinct { combinations, overlaps }));
    }
}
