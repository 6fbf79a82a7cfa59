//! Singles, and the digits that a house locks into a few cells.

use super::sets::count;
use super::{Position, Step};
use crate::algebra::ones_of;

/// The easiest digit with one place in a house, or else a cell with one mark.
pub fn single(position: &Position) -> Option<Step> {
    let layout = position.layout;
    let Some(first) = position.needs.iter().position(|needs| needs.lone != 0) else {
        let cell = position.marks.iter().position(|marks| marks.is_power_of_two())?;
        let placed = position.candidate(cell, ones_of(position.marks[cell]).next()?);
        return Some(position.placing(("naked single", 23), vec![placed], || {
            (vec![cell], format!("{} can only be {}", layout.names[cell], placed.value))
        }));
    };
    let nearly_full = position.needs[first..].iter().position(|needs| count(needs.missing) == 1);
    let (house, technique) = match nearly_full {
        Some(later) => (first + later, ("last cell", 10)),
        None => (first, ("hidden single", if layout.units[first].is_line { 15 } else { 12 })),
    };
    let digit = ones_of(position.needs[house].lone).next()?;
    let cell = layout.cells_at(house, position.spots(house)[digit]).next()?;
    let placed = position.candidate(cell, digit);
    Some(position.placing(technique, vec![placed], || {
        let (unit, name) = (&layout.units[house], &layout.names[cell]);
        (
            unit.cells.clone(),
            format!("{name} is the only place for {} in {}", placed.value, unit.name),
        )
    }))
}

/// A digit whose places in a house are all seen by another cell: pointing, or from a line claiming.
pub fn locked(position: &Position, since: u32) -> Option<Step> {
    let (layout, changed) = (position.layout, position.digits_changed(since));
    let mut houses =
        position.needs.iter().enumerate().filter(|(_, needs)| needs.changed_at > since);
    houses.find_map(|(house, needs)| {
        let unit = &layout.units[house];
        let technique = if unit.is_line { ("claiming", 28) } else { ("pointing", 26) };
        ones_of(needs.missing & changed).find_map(|digit| {
            let cells = layout.cells_at(house, position.spots(house)[digit]);
            position.ruling_out(technique, position.seeing(cells.clone(), digit), || {
                let (value, places) = (layout.value(digit), layout.cells_in_words(cells.clone()));
                (cells.collect(), format!("in {}, {value} fits only in {places}", unit.name))
            })
        })
    })
}
