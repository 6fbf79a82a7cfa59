//! Crosses over GF(2), through polynomials.
//!
//! A chase through m rows multiplies the first row by the Fibonacci polynomial F(m+1) of `a`, so the
//! dense core becomes one congruence; on a torus, two. An open row's modulus is F(n+1) of T.

use super::Cross;
use crate::algebra::polynomial::{Arithmetic, Congruence, Polynomial};
use crate::algebra::solver::{Solved, Solver};
use crate::algebra::{Bits, Values, xor_range};
use crate::support::simd::Level;
use crate::support::{Budget, Stop};

/// A factored [`Cross`].
pub struct Recurrence {
    cross: Cross,
    level: Level,
    /// For the first row.
    first: Congruence,
    seam: Option<Seam>,
    modulus: Polynomial,
    orders: Vec<u16>,
}

/// On a torus the last row is unknown too, and two rows are left over.
struct Seam {
    /// Combines the left-over rows into a target for `last` and a target for the first row.
    split: [[Polynomial; 2]; 2],
    /// For the last row plus `coupling` times the first.
    last: Congruence,
    coupling: Polynomial,
}

/// F(index) and F(index + 1) of `a`, by doubling.
fn fibonacci(
    index: usize,
    a: &Polynomial,
    reduce: impl Fn(Polynomial) -> Result<Polynomial, Stop>,
    with: Arithmetic,
) -> Result<[Polynomial; 2], Stop> {
    let mut pair = [Polynomial::default(), Polynomial::from_powers([0])];
    for bit in (0..=index.ilog2()).rev() {
        let [low, high] = [reduce(pair[0].squared())?, reduce(pair[1].squared())?];
        pair = match index >> bit & 1 {
            0 => [reduce(with.multiply(a, &low)?)?, low.plus(&high)],
            _ => [low.plus(&high), reduce(with.multiply(a, &high)?)?],
        };
    }
    Ok(pair)
}

impl Cross {
    fn reduce(
        &self,
        value: Polynomial,
        modulus: &Polynomial,
        with: Arithmetic,
    ) -> Result<Polynomial, Stop> {
        Ok(if self.loops { value.folded(self.columns) } else { with.divide(value, modulus)?.1 })
    }

    /// Rewrites an open row, whose cell i is F(i+1) of T, in powers of T, or back again.
    ///
    /// For h a power of two, F(h+j) = T^h·F(j) + F(h-j), which halves the problem.
    fn change_basis(&self, row: &mut Bits, to_powers: bool) {
        let levels = if self.loops { 0 } else { self.columns.ilog2() + 1 };
        for level in 0..levels {
            let half = 1 << if to_powers { levels - 1 - level } else { level };
            let words = row.words_mut();
            for middle in (half..self.columns).step_by(2 * half) {
                for from in middle..self.columns.min(middle + half - 1) {
                    let to = 2 * middle - 2 - from;
                    words[to / 64] ^= (words[from / 64] >> (from % 64) & 1) << (to % 64);
                }
            }
        }
    }

    fn polynomial(&self, mut row: Bits) -> Polynomial {
        self.change_basis(&mut row, true);
        Polynomial::from_words(row.words().to_vec())
    }

    fn row(&self, polynomial: Polynomial) -> Bits {
        let mut row = Bits::from_words(polynomial.into_words(), self.columns);
        self.change_basis(&mut row, false);
        row
    }

    /// From rows -1 and 0, works out rows m-1 and m, and appends rows 0 to m-1 to `presses`.
    #[inline(always)]
    fn chase(
        &self,
        [mut above, mut current]: [Bits; 2],
        target: &Values,
        mut presses: Option<&mut Bits>,
        budget: &Budget,
    ) -> Result<[Bits; 2], Stop> {
        let (width, moves) = (self.columns, self.moves());
        let (every_row, by_row) = match target {
            Values::Constant { value, .. } => (Bits::filled(width, *value == 1), None),
            _ => (Bits::default(), Some(target.bits())),
        };
        let rows_between_checks = ((1 << 22) / (width + 256)).next_power_of_two();
        for row in 0..self.rows {
            if (row + 1) & (rows_between_checks - 1) == 0 {
                budget.check()?;
            }
            if let Some(presses) = &mut presses {
                presses.append(current.words(), width);
            }
            match &by_row {
                Some(target) => xor_range(above.words_mut(), 0, target.words(), row * width, width),
                None => above.xor(every_row.words()),
            }
            for &(to, from, len) in &moves {
                xor_range(above.words_mut(), to, current.words(), from, len);
            }
            std::mem::swap(&mut above, &mut current);
        }
        Ok([above, current])
    }
}

impl Recurrence {
    /// Factors the grid, in time and memory that depend on its sides and not on its area.
    pub fn new(cross: Cross, level: Level, budget: &Budget) -> Result<Self, Stop> {
        let (with, width) = (Arithmetic { level, budget }, cross.columns);
        let (modulus, powers): (_, Vec<usize>) = if cross.loops {
            let turn = |&arm: &i32| i64::from(arm).rem_euclid(width as i64) as usize;
            (Polynomial::from_powers([0, width]), cross.arms.iter().map(turn).collect())
        } else {
            let [_, modulus] = fibonacci(width, &Polynomial::from_powers([1]), Ok, with)?;
            (modulus, cross.arms.iter().filter_map(|&arm| arm.try_into().ok()).collect())
        };
        let a = Polynomial::from_powers(powers);
        let reduce = |value| cross.reduce(value, &modulus, with);
        let [corner, next] = fibonacci(cross.rows, &a, reduce, with)?;
        let (first, seam) = if cross.closed {
            // The first and last rows meet [[top, corner], [corner, bottom]]. Its second column's
            // gcd divides every entry, so clearing that column makes the matrix triangular.
            let top = next.plus(&Polynomial::from_powers([0]));
            let bottom = reduce(with.multiply(&a, &corner)?.plus(&top))?;
            let (gcd, split) = with.bezout([corner.clone(), bottom])?;
            let [bottom_by_gcd, corner_by_gcd] = &split[1];
            let top_by_gcd = with.multiply(&a, corner_by_gcd)?.plus(bottom_by_gcd);
            let coupling = reduce(dot(&split[0], [&top_by_gcd, corner_by_gcd], with)?)?;
            let first = reduce(dot(&split[1], [&top, &corner], with)?)?;
            (first, Some(Seam { split, last: Congruence::new(gcd, &modulus, with)?, coupling }))
        } else {
            (next, None)
        };
        let first = Congruence::new(first, &modulus, with)?;
        let orders = vec![2; first.nullity() + seam.as_ref().map_or(0, |seam| seam.last.nullity())];
        Ok(Self { cross, level, first, seam, modulus, orders })
    }

    /// The rows -1 and 0 that cancel what a chase from zero leaves in rows m-1 and m.
    fn start(
        &self,
        left_over: [Bits; 2],
        choice: &[u16],
        with: Arithmetic,
    ) -> Result<Option<[Polynomial; 2]>, Stop> {
        let reduce = |value| self.cross.reduce(value, &self.modulus, with);
        let choices = choice.split_at(choice.len().min(self.first.nullity()));
        let [first_choice, last_choice] = [choices.0, choices.1]
            .map(|choice| Polynomial::from_powers((0..choice.len()).filter(|&at| choice[at] == 1)));
        let [inside, beyond] = left_over;
        let beyond = self.cross.polynomial(beyond);
        let Some(Seam { split, last, coupling }) = &self.seam else {
            let first = self.first.solve(beyond, &first_choice, with)?;
            return Ok(first.map(|first| [Polynomial::default(), first]));
        };
        let inside = self.cross.polynomial(inside);
        let target = |row: usize| reduce(dot(&split[row], [&beyond, &inside], with)?);
        let first = self.first.solve(target(1)?, &first_choice, with)?;
        let Some((first, sum)) = first.zip(last.solve(target(0)?, &last_choice, with)?) else {
            return Ok(None);
        };
        Ok(Some([reduce(with.multiply(coupling, &first)?.plus(&sum))?, first]))
    }
}

fn dot(
    left: &[Polynomial; 2],
    right: [&Polynomial; 2],
    with: Arithmetic,
) -> Result<Polynomial, Stop> {
    Ok(with.multiply(&left[0], right[0])?.plus(&with.multiply(&left[1], right[1])?))
}

impl Solver for Recurrence {
    fn orders(&self) -> &[u16] {
        &self.orders
    }

    fn solve(&self, target: &Values, choice: &[u16], budget: &Budget) -> Solved {
        let (cross, level) = (&self.cross, self.level);
        let chase = |start, presses: Option<&mut Bits>| -> Result<_, Stop> {
            fearless_simd::dispatch!(level, _ => cross.chase(start, target, presses, budget))
        };
        let left_over = chase([(); 2].map(|()| Bits::filled(cross.columns, false)), None)?;
        let Some(start) = self.start(left_over, choice, Arithmetic { level, budget })? else {
            return Ok(None);
        };
        let mut presses = Bits::with_capacity(cross.rows * cross.columns);
        chase(start.map(|row| cross.row(row)), Some(&mut presses))?;
        Ok(Some(presses.into()))
    }
}
