//! Sets of values as bits. Bit `i` stands for the puzzle's lowest value plus `i`.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

/// A set of small numbers: one word for up to 64 values, and [`Wide`] for more.
pub trait Set:
    Copy + Eq + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    const EMPTY: Self;
    /// Roughly how many times as long an operation takes as on one word.
    const EFFORT: u64 = size_of::<Self>().div_ceil(12) as u64;

    fn from_words(words: &[u64]) -> Self;
    /// The numbers less than `end`, which may be past the set's capacity.
    fn below(end: usize) -> Self;
    fn single(member: usize) -> Self;
    fn len(self) -> usize;
    /// The least member of a set that has one.
    fn lowest(self) -> usize;
    /// The greatest member of a set that has one.
    fn highest(self) -> usize;
    fn without_lowest(self) -> Self;
    /// Each member plus 1.
    fn raised(self) -> Self;
    /// Each member minus 1.
    fn lowered(self) -> Self;

    #[inline]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether there are two members or more.
    #[inline]
    fn is_open(self) -> bool {
        !self.without_lowest().is_empty()
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let member = (!self.is_empty()).then(|| self.lowest());
            self = self.without_lowest();
            member
        })
    }

    /// The members that pass a test.
    #[inline]
    fn filter(self, mut test: impl FnMut(usize) -> bool) -> Self {
        let passed = self.members().filter(|&member| test(member));
        passed.fold(Self::EMPTY, |set, member| set | Self::single(member))
    }
}

impl Set for u64 {
    const EMPTY: Self = 0;

    #[inline]
    fn from_words(words: &[u64]) -> Self {
        words[0]
    }

    #[inline]
    fn below(end: usize) -> Self {
        if end < 64 { (1 << end) - 1 } else { !0 }
    }

    #[inline]
    fn single(member: usize) -> Self {
        1 << member
    }

    #[inline]
    fn len(self) -> usize {
        self.count_ones() as usize
    }

    #[inline]
    fn lowest(self) -> usize {
        self.trailing_zeros() as usize
    }

    #[inline]
    fn highest(self) -> usize {
        (self | 1).ilog2() as usize
    }

    #[inline]
    fn without_lowest(self) -> Self {
        self & self.wrapping_sub(1)
    }

    #[inline]
    fn raised(self) -> Self {
        self << 1
    }

    #[inline]
    fn lowered(self) -> Self {
        self >> 1
    }
}

/// A set of up to 256 values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wide([u64; 4]);

impl Set for Wide {
    const EMPTY: Self = Self([0; 4]);

    fn from_words(words: &[u64]) -> Self {
        Self(from_fn(|word| words.get(word).copied().unwrap_or(0)))
    }

    fn below(end: usize) -> Self {
        Self(from_fn(|word| u64::below(end.saturating_sub(64 * word))))
    }

    fn single(member: usize) -> Self {
        Self(from_fn(|word| u64::from(word == member / 64) << (member % 64)))
    }

    fn len(self) -> usize {
        self.0.into_iter().map(u64::len).sum()
    }

    fn lowest(self) -> usize {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * word + self.0[word].lowest()
    }

    fn highest(self) -> usize {
        let word = self.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * word + self.0[word].highest()
    }

    fn without_lowest(self) -> Self {
        let mut borrow = true;
        Self(self.0.map(|word| {
            let less = word.wrapping_sub(borrow.into());
            borrow &= word == 0;
            word & less
        }))
    }

    fn raised(self) -> Self {
        let carry = |word: usize| word.checked_sub(1).map_or(0, |lower| self.0[lower] >> 63);
        Self(from_fn(|word| self.0[word] << 1 | carry(word)))
    }

    fn lowered(self) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |higher| higher << 63);
        Self(from_fn(|word| self.0[word] >> 1 | carry(word)))
    }
}

impl BitAnd for Wide {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Wide {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Wide {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
