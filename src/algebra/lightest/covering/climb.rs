//! A tabu search for a deep coset.
//!
//! Each step changes the one column that most lowers a soft count of the coset's light words, in
//! which a word counts less the heavier it is.

use itertools::{Itertools, iproduct};
use rand::RngExt;

use super::Depth;
use super::groups::{Groups, Profile};
use crate::support::{Budget, Meter, Stop, random};

/// How many of the lightest words steer a step.
const WATCHED: usize = 1024;

/// A word counts this much less for each quarter of a mean press that it weighs more.
const FADE: f64 = 0.9;

/// Offers cosets for about `effort` nanoseconds.
pub fn climb(code: &Groups, depth: &mut Depth, effort: u64, budget: &Budget) -> Result<(), Stop> {
    let (groups, modulus) = (&code.groups, code.modulus);
    let mut random = random::seeded(0);
    // Values are spread as evenly as they can be, which would be best if columns could be cut.
    let even = |size: usize, turn: usize| {
        (0..modulus).map(|value| (size + (value + turn) % modulus) / modulus).collect()
    };
    let mut profile: Profile = groups
        .iter()
        .map(|group| even(group.columns.len(), random.random_range(0..modulus)))
        .collect();
    let mut weights = code.weights(&profile);

    let press = (groups.iter().map(|group| group.cost).sum::<u64>() * modulus as u64
        / 2
        / groups.len() as u64) as i64;
    let fades = std::iter::successors(Some(1.0), |fade| Some(fade * FADE)).take(256).collect_vec();
    let fade = |more: i64| fades[(4 * more / press + 64).clamp(0, 255) as usize];
    let mut frozen_until = vec![0; groups.len()];
    let mut meter = Meter::new(budget);
    for step in 0_usize.. {
        let least = code.offer(&profile, &weights, depth);
        if depth.weight == depth.upper_bound || meter.spent >= effort {
            break;
        }
        meter.spend(16 * weights.len() as u64)?;
        let light = weights.iter().copied().zip(0..).k_smallest_relaxed(WATCHED);
        let light = light.map(|(weight, word): (i64, usize)| (word, fade(weight - least)));
        let light = light.sorted_unstable_by_key(|&(word, _)| word).collect_vec();
        let mut best: Option<(f64, usize, usize, usize)> = None;
        for (index, group) in groups.iter().enumerate().filter(|pair| frozen_until[pair.0] <= step)
        {
            meter.spend((3 * light.len() + 8 * modulus.pow(3)) as u64)?;
            let mut masses = vec![0.0; modulus];
            light.iter().for_each(|&(word, mass)| masses[usize::from(group.entries[word])] += mass);
            for (from, to) in iproduct!(0..modulus, 0..modulus)
                .filter(|&(from, to)| from != to && profile[index][from] > 0)
            {
                let change =
                    |entry| code.weight(group, to, entry) - code.weight(group, from, entry);
                let count: f64 =
                    (0..).zip(&masses).map(|(entry, mass)| mass * fade(change(entry))).sum();
                if best.is_none_or(|(lowest, ..)| count < lowest) {
                    best = Some((count, index, from, to));
                }
            }
        }
        if let Some((_, index, from, to)) = best {
            profile[index][from] -= 1;
            profile[index][to] += 1;
            code.add(&mut weights, &groups[index], from, -1);
            code.add(&mut weights, &groups[index], to, 1);
            frozen_until[index] =
                step + random.random_range(1..=3 + groups.len().isqrt() as u32) as usize;
        }
    }
    Ok(())
}
