//! What is known of each part: a hash table of whole boards, 12.8 bytes a slot where a board fits 64 bits.
//!
//! A bucket is one cache line, so a look-up can be started well before its result is needed. At the memory
//! limit a new entry replaces the smallest board in its bucket, which is the cheapest to solve again.

use grundy_theory::{Budget, Lease, Stop};

use super::bits::{Bits, Board};

/// The table grows one shard at a time, so that growing needs little memory beyond its own.
const SHARDS: usize = 32;
const SLOTS: usize = 5;

/// The value of a part, or else some values that it does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts(u32);

impl Facts {
    /// Only values below this can be ruled out one by one.
    pub const RANGE: u32 = 23;
    const BITS: u32 = Self::RANGE + 1;
    const EXACT: u32 = 1 << Self::RANGE;

    pub fn exactly(value: u32) -> Self {
        Self(Self::EXACT | value)
    }

    /// The value is none of those whose bits are set.
    pub fn none_of(values: u32) -> Self {
        Self(values & (Self::EXACT - 1))
    }

    #[inline(always)]
    pub fn value(self) -> Option<u32> {
        (self.0 & Self::EXACT != 0).then_some(self.0 ^ Self::EXACT)
    }

    /// The bits of the values that are ruled out, while the value is unknown.
    #[inline(always)]
    pub fn ruled_out(self) -> u32 {
        self.0
    }

    /// Whether the value is `value`, if that is known.
    #[inline(always)]
    pub fn is(self, value: u32) -> Option<bool> {
        match self.value() {
            Some(known) => Some(known == value),
            None => (value < Self::RANGE && self.0 >> value & 1 != 0).then_some(false),
        }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket<B> {
    cells: [B; SLOTS],
    /// The width of each board, above its facts.
    tags: [u32; SLOTS],
    len: u8,
    /// Whether an entry found this bucket full and went on to the next. That never happens in a shard more
    /// than three quarters full, so some bucket ends every look-up.
    spilled: bool,
}

const _: () = assert!(size_of::<Bucket<u64>>() == 64);

impl<B: Bits> Bucket<B> {
    #[inline(always)]
    fn find(&self, board: Board<B>) -> Option<usize> {
        let equal =
            (0..SLOTS).fold(0u64, |equal, slot| equal | u64::from(self.cells[slot] == board.cells) << slot);
        equal.indices().map(|slot| slot as usize).find(|&slot| self.tags[slot] >> Facts::BITS == board.width)
    }

    #[inline(always)]
    fn facts(&self, slot: usize) -> Facts {
        Facts(self.tags[slot] & ((1 << Facts::BITS) - 1))
    }

    fn put(&mut self, slot: usize, board: Board<B>, facts: Facts) {
        (self.cells[slot], self.tags[slot]) = (board.cells, board.width << Facts::BITS | facts.0);
        self.len = self.len.max(slot as u8 + 1);
    }

    fn entries(&self) -> impl Iterator<Item = (Board<B>, Facts)> {
        let board = |slot: usize| Board { cells: self.cells[slot], width: self.tags[slot] >> Facts::BITS };
        (0..self.len.into()).map(move |slot| (board(slot), self.facts(slot)))
    }
}

#[inline(always)]
fn hash<B: Bits>(board: Board<B>) -> u64 {
    let cells: u128 = board.cells.into();
    let high = ((cells >> 64) as u64 ^ u64::from(board.width)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let product = u128::from(cells as u64 ^ high) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

struct Shard<B> {
    buckets: Vec<Bucket<B>>,
    len: usize,
}

impl<B: Bits> Shard<B> {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.buckets.len() { 0 } else { index + 1 }
    }

    /// The bucket and the slot of a board.
    #[inline(always)]
    fn find(&self, board: Board<B>, hash: u64) -> Option<(usize, usize)> {
        let mut index = self.home(hash);
        loop {
            let bucket = &self.buckets[index];
            if let Some(slot) = bucket.find(board) {
                return Some((index, slot));
            }
            if !bucket.spilled {
                return None;
            }
            index = self.after(index);
        }
    }

    /// Adds a board that is not there. Unless it `may_spill`, it stays in its own bucket. True if it took the
    /// place of another.
    fn add(&mut self, board: Board<B>, facts: Facts, may_spill: bool) -> bool {
        let mut index = self.home(hash(board));
        while may_spill && usize::from(self.buckets[index].len) == SLOTS {
            self.buckets[index].spilled = true;
            index = self.after(index);
        }
        let bucket = &mut self.buckets[index];
        let full = usize::from(bucket.len) == SLOTS;
        let smallest = || (0..SLOTS).min_by_key(|&slot| bucket.cells[slot].count()).unwrap_or(0);
        bucket.put(if full { smallest() } else { bucket.len.into() }, board, facts);
        self.len += usize::from(!full);
        full
    }

    /// Makes room for half as many entries again, if the limit leaves an eighth for other work.
    fn grow(&mut self, lease: &mut Lease) -> bool {
        let (old, held) = (self.buckets.len(), lease.bytes());
        let (new, size, mut buckets) = (old + old / 2 + 2, size_of::<Bucket<B>>(), Vec::new());
        if lease.budget().available() < new * size + held / 8 || lease.grow(new * size).is_err() {
            return false;
        }
        let grown = buckets.try_reserve_exact(new).is_ok();
        if grown {
            buckets.resize(new, Bucket::default());
            let before = std::mem::replace(self, Self { buckets, len: 0 });
            for (board, facts) in before.buckets.iter().flat_map(Bucket::entries) {
                self.add(board, facts, true);
            }
        }
        lease.resize(held + (self.buckets.len() - old) * size).is_ok() && grown
    }
}

pub struct Memo<B> {
    shards: [Shard<B>; SHARDS],
    /// How many entries have been replaced.
    pub dropped: u64,
    lease: Lease,
}

impl<B: Bits> Memo<B> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        // Shards of different sizes grow at different times, which keeps the whole table evenly full.
        let shard = |index: usize| Shard { buckets: vec![Bucket::default(); 8 + index / 6], len: 0 };
        let (shards, mut lease): ([_; SHARDS], _) = (std::array::from_fn(shard), budget.lease());
        lease.grow(shards.iter().map(|shard| size_of_val(&shard.buckets[..])).sum())?;
        Ok(Self { shards, dropped: 0, lease })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.len).sum()
    }

    /// Starts to fetch what [`Self::get`] will read.
    #[inline(always)]
    pub fn prefetch(&self, board: Board<B>) {
        let hash = hash(board);
        let shard = &self.shards[hash as usize % SHARDS];
        let bucket = shard.buckets.as_ptr().wrapping_add(shard.home(hash));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes for the program.
        unsafe {
            std::arch::x86_64::_mm_prefetch(bucket.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    #[inline(always)]
    pub fn get(&self, board: Board<B>) -> Facts {
        let hash = hash(board);
        let shard = &self.shards[hash as usize % SHARDS];
        shard.find(board, hash).map_or(Facts::default(), |(index, slot)| shard.buckets[index].facts(slot))
    }

    pub fn set(&mut self, board: Board<B>, facts: Facts) {
        let hash = hash(board);
        let shard = &mut self.shards[hash as usize % SHARDS];
        if let Some((index, slot)) = shard.find(board, hash) {
            return shard.buckets[index].put(slot, board, facts);
        }
        let has_room = shard.len < shard.buckets.len() * SLOTS * 3 / 4 || shard.grow(&mut self.lease);
        self.dropped += u64::from(shard.add(board, facts, has_room));
    }

    /// Every entry, in an order that sweeps each shard many times: in the order of their hashes, they would pile
    /// up in one corner of a table that grows as it takes them in.
    pub fn entries(&self) -> impl Iterator<Item = (Board<B>, Facts)> {
        let buckets = self.shards.iter().flat_map(|shard| {
            let sweeps = shard.buckets.len().isqrt();
            (0..sweeps).flat_map(move |first| shard.buckets[first..].iter().step_by(sweeps))
        });
        buckets.flat_map(Bucket::entries)
    }
}
