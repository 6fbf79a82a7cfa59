//! Sets as bits: of digits or places in one word, and of cells in blocks.

/// The set of the numbers below `count`, which is from 1 to 64.
pub fn first_bits(count: usize) -> u64 {
    !0 >> (64 - count)
}

/// The set of the indexes at which a list of at most 64 flags is true.
pub fn set_of(flags: impl DoubleEndedIterator<Item = bool>) -> u64 {
    flags.rev().fold(0, |set, flag| set << 1 | u64::from(flag))
}

/// The number of members of a set. A portable build has no instruction for this, and a table is
/// quicker than the arithmetic.
#[inline]
pub fn count(set: u64) -> u32 {
    static SMALL: [u8; 512] = {
        let (mut counts, mut set) = ([0; 512], 1);
        while set < 512 {
            counts[set] = counts[set / 2] + (set % 2) as u8;
            set += 1;
        }
        counts
    };
    if set < 512 { SMALL[set as usize].into() } else { set.count_ones() }
}

/// The wanted items, written to the start of `room` with no branch, as none could be predicted.
pub fn keep<T: Copy>(
    items: impl Iterator<Item = T>,
    room: &mut [T],
    is_wanted: impl Fn(T) -> bool,
) -> &[T] {
    let mut length = 0;
    for item in items {
        room[length] = item;
        length += usize::from(is_wanted(item));
    }
    &room[..length]
}

/// A list of sets of cells, stored block by block. All of a 9×9 grid is in the first block, so
/// combining its sets takes no loop.
#[derive(Clone)]
pub struct CellSets {
    words: Vec<u128>,
    sets: usize,
    pub blocks: usize,
}

impl CellSets {
    pub fn empty(sets: usize, cells: usize) -> Self {
        let blocks = cells.div_ceil(128);
        Self { words: vec![0; sets * blocks], sets, blocks }
    }

    /// One block of every set.
    #[inline]
    pub fn block(&self, block: usize) -> &[u128] {
        &self.words[block * self.sets..]
    }

    #[inline]
    pub fn has(&self, set: usize, cell: usize) -> bool {
        self.block(cell / 128)[set] >> (cell % 128) & 1 == 1
    }

    /// Adds a cell that the set lacks, or removes one that it has.
    #[inline]
    pub fn toggle(&mut self, set: usize, cell: usize) {
        self.words[cell / 128 * self.sets + set] ^= 1 << (cell % 128);
    }

    pub fn members(&self, set: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.blocks).flat_map(move |block| Self::cells(block, self.block(block)[set]))
    }

    /// The cells of one block of a set.
    #[inline]
    pub fn cells(block: usize, mut members: u128) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let lowest = (members != 0).then(|| 128 * block + members.trailing_zeros() as usize);
            members &= members.wrapping_sub(1);
            lowest
        })
    }
}
