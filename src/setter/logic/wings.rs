//! Wings, turbot fish and colouring: two alternatives that rule out the same candidate.

use itertools::Itertools;

use super::sets::{count, keep};
use super::step::{Technique, list};
use super::subsets::choose;
use super::{Position, Step};
use crate::algebra::ones_of;

/// A tip with two marks, and `size` cells of a house with one digit to spare, each of which has at
/// most `most_marks`. If the tip takes one of its digits, those cells lose it and need the other.
pub fn wing(
    position: &Position,
    since: u32,
    size: u32,
    most_marks: u32,
    technique: Technique,
) -> Option<Step> {
    let (layout, mut marks) = (position.layout, Vec::new());
    let ways = position.bivalue_cells().into_iter().flat_map(|tip| {
        let pair = position.marks[tip];
        let (low, high) = (pair.trailing_zeros() as usize, pair.ilog2() as usize);
        [(tip, low, high), (tip, high, low)]
    });
    let ways = ways.collect_vec();
    let new_ways =
        ways.iter().copied().filter(|way| position.cell_changed_at[way.0] > since).collect_vec();
    let mut usable = vec![(0, 0, 0); ways.len()];
    position.needs.iter().enumerate().find_map(|(house, needs)| {
        if count(needs.missing) <= size {
            return None;
        }
        let (spots, seen) = (position.spots(house), layout.places_seen(house));
        let fresh = if needs.changed_at > since { &ways } else { &new_ways };
        let usable = keep(fresh.iter().copied(), &mut usable, |(tip, link, shared)| {
            (spots[link] & seen[tip] != 0) & (spots[shared] != 0)
        });
        usable.first()?;
        position.gather(house, &mut marks);
        marks.iter_mut().for_each(|marks| *marks *= u64::from(count(*marks) <= most_marks));
        choose(&marks, size, size + 1, |places, digits| {
            let mut fitting = usable.iter().filter(|&&(tip, link, _)| {
                position.marks[tip] & !digits | places & spots[link] & !seen[tip] == 0
            });
            fitting.find_map(|&(tip, link, shared)| {
                let ends = layout.cells_at(house, places & spots[shared]).chain([tip]);
                position.ruling_out(technique, position.seeing(ends.clone(), shared), || {
                    let body = layout.cells_at(house, places);
                    let reason = format!(
                        "either {} is {shared}, or it is {} and then {} take {} between them; either way, one of {} is {shared}",
                        layout.names[tip],
                        layout.value(link),
                        layout.cells_in_words(body.clone()),
                        layout.digits_in_words(digits & !(1 << link), "and"),
                        layout.cells_in_words(ends),
                        shared = layout.value(shared),
                    );
                    (body.chain([tip]).collect(), reason)
                })
            })
        })
    })
}

/// A house with two places for a digit: if it takes the near one, another house has fewer places
/// left. That house has two places as well, unless the turbot fish is `grouped`.
pub fn turbot(
    position: &Position,
    since: u32,
    grouped: bool,
    technique: Technique,
) -> Option<Step> {
    let (layout, mut victims) = (position.layout, Vec::new());
    let (mut pairs, mut others) = (vec![(0, 0); layout.houses], vec![(0, 0); layout.houses]);
    ones_of(position.digits_changed(since)).find_map(|digit| {
        let houses = || {
            (0..layout.houses).map(|house| (house, position.spots[house * layout.width + digit]))
        };
        let pairs = keep(houses(), &mut pairs, |(_, spots)| count(spots) == 2);
        let others = if grouped {
            keep(houses(), &mut others, |(_, spots)| count(spots) > 2)
        } else {
            pairs
        };
        let mut ways = pairs.iter().flat_map(|&(house, spots)| {
            let ends = [spots.trailing_zeros(), spots.ilog2()]
                .map(|place| layout.units[house].cells[place as usize]);
            [(house, ends[0], ends[1]), (house, ends[1], ends[0])]
        });
        ways.find_map(|(house, near, far)| {
            victims.clear();
            position.each_seeing(std::iter::once(far), digit, |cell| {
                victims.extend((cell != near).then_some(cell))
            });
            victims.first()?;
            others.iter().find_map(|&(other, spots)| {
                let seen = layout.places_seen(other);
                let left = spots & !seen[near];
                if left == spots
                    || !grouped && other < house
                    || !victims.iter().any(|&cell| left & !seen[cell] == 0)
                {
                    return None;
                }
                let ends = layout.cells_at(other, left).chain([far]);
                position.ruling_out(technique, position.seeing(ends.clone(), digit), || {
                    let reason = format!(
                        "in {}, {} is either in {}, or in {} and then {} has it in {}",
                        layout.units[house].name,
                        layout.value(digit),
                        layout.names[far],
                        layout.names[near],
                        layout.units[other].name,
                        list(layout.cells_at(other, left).map(|cell| &layout.names[cell]), "or"),
                    );
                    (layout.cells_at(other, spots).chain([near, far]).collect(), reason)
                })
            })
        })
    })
}

/// Cells joined by houses with two places for a digit fall into two colours, one of which is true.
pub fn colouring(position: &Position, since: u32, technique: Technique) -> Option<Step> {
    let layout = position.layout;
    let (mut is_coloured, mut cluster) = (vec![false; layout.cells()], Vec::new());
    ones_of(position.digits_changed(since)).find_map(|digit| {
        is_coloured.fill(false);
        position.holders.members(digit).find_map(|first| {
            spread_colour(position, digit, first, &mut is_coloured, &mut cluster);
            // A shorter cluster is a turbot fish at most.
            cluster.get(5)?;
            let colour = |side| cluster.iter().filter(move |at| at.1 == side).map(|at| at.0);
            let sees = |cell, side| colour(side).any(|other| layout.sees.has(cell, other));
            let clash = cluster.iter().find(|&&(cell, side)| sees(cell, side));
            let false_cells = match clash {
                Some(&(_, side)) => colour(side).collect_vec(),
                None => position
                    .holders
                    .members(digit)
                    .filter(|&cell| sees(cell, true) && sees(cell, false))
                    .collect(),
            };
            position.ruling_out(technique, position.marked(false_cells, 1 << digit), || {
                let [one, other] = [true, false].map(|side| layout.cells_in_words(colour(side)));
                let flaw =
                    clash.map_or("some cells see both sets", |_| "two of one set see each other");
                let value = layout.value(digit);
                let reason =
                    format!("{value} is either in all of {one} or in all of {other}, and {flaw}");
                (cluster.iter().map(|at| at.0).collect(), reason)
            })
        })
    })
}

/// Replaces `cluster` with the cells linked to `first`, each with its colour, if they are new.
fn spread_colour(
    position: &Position,
    digit: usize,
    first: usize,
    is_coloured: &mut [bool],
    cluster: &mut Vec<(usize, bool)>,
) {
    cluster.clear();
    cluster.extend((!std::mem::replace(&mut is_coloured[first], true)).then_some((first, true)));
    let mut next = 0;
    while let Some(&(cell, side)) = cluster.get(next) {
        next += 1;
        for &(house, place) in &position.layout.seats[cell] {
            let others = position.spots(house)[digit] & !(1 << place);
            if let Ok(partner) = position.layout.cells_at(house, others).exactly_one()
                && !std::mem::replace(&mut is_coloured[partner], true)
            {
                cluster.push((partner, !side));
            }
        }
    }
}
