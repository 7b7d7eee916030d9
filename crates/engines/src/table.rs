//! A hash table from whole [keys](Key) to 32-bit values, within the memory limit.

use grundy_theory::{Budget, Lease, Stop};
use hashbrown::HashTable;

use crate::key::Key;

/// The table grows one shard at a time, so that growing needs little memory beyond its own.
const SHARDS: usize = 64;

/// Marks a slot whose other 63 bits are the key itself. Without it they locate the key in the pool.
const INLINE: u64 = 1 << 63;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    value: u32,
}

const _: () = assert!(size_of::<Slot>() == 12);

pub struct Table {
    shards: Vec<HashTable<Slot>>,
    /// Long keys, each as its number of words and then the words.
    pool: Vec<u64>,
    len: usize,
    lease: Lease,
}

#[inline]
fn hash(full: &[u64], last: u64) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    mix(mix(full.iter().fold(0x243f_6a88_85a3_08d3, |state, &word| mix(state, word)), last), 0)
}

/// The words of a stored key.
#[inline]
fn stored(pool: &[u64], key: u64) -> (&[u64], u64) {
    if key & INLINE != 0 {
        return (&[], key ^ INLINE);
    }
    let (start, full) = (key as usize + 1, pool[key as usize] as usize);
    (&pool[start..start + full], pool[start + full])
}

/// The shard, the hash, and a test for the slot of a key.
#[inline]
fn locate<'a>(pool: &'a [u64], key: &'a Key) -> (usize, u64, impl Fn(&Slot) -> bool + 'a) {
    let (full, last) = key.words();
    let hash = hash(full, last);
    let test = move |slot: &Slot| {
        if full.is_empty() { last | INLINE == { slot.key } } else { stored(pool, slot.key) == (full, last) }
    };
    ((hash >> 40) as usize % SHARDS, hash, test)
}

impl Table {
    pub fn new(budget: &Budget) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| HashTable::new()).collect(),
            pool: Vec::new(),
            len: 0,
            lease: budget.lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<u32> {
        let (shard, hash, test) = locate(&self.pool, key);
        self.shards[shard].find(hash, test).map(|slot| slot.value)
    }

    /// The [words](Key::words) of each key, and its value.
    pub fn entries(&self) -> impl Iterator<Item = (&[u64], u64, u32)> {
        self.shards.iter().flatten().map(|slot| {
            let (full, last) = stored(&self.pool, slot.key);
            (full, last, slot.value)
        })
    }

    /// Changes the value of a key that is in the table.
    pub fn update(&mut self, key: &Key, value: u32) {
        let (shard, hash, test) = locate(&self.pool, key);
        if let Some(slot) = self.shards[shard].find_mut(hash, test) {
            slot.value = value;
        }
    }

    /// Adds a key that is not in the table.
    pub fn insert(&mut self, key: &Key, value: u32) -> Result<(), Stop> {
        let ((full, last), (shard, code, _)) = (key.words(), locate(&[], key));
        let mut slot = Slot { key: last | INLINE, value };
        if !full.is_empty() {
            self.lease.reserve(&mut self.pool, full.len() + 2)?;
            slot.key = self.pool.len() as u64;
            self.pool.push(full.len() as u64);
            self.pool.extend(full.iter().chain([&last]));
        }
        let (shard, pool) = (&mut self.shards[shard], &self.pool);
        let rehash = |slot: &Slot| {
            let (full, last) = stored(pool, slot.key);
            hash(full, last)
        };
        if shard.len() == shard.capacity() {
            let (others, old) = (self.lease.bytes() - shard.allocation_size(), shard.allocation_size());
            self.lease.grow(2 * old + 128)?;
            let grown = shard.try_reserve(1, rehash);
            self.lease.resize(others + shard.allocation_size())?;
            grown.map_err(|_| Stop::Memory(self.lease.bytes()))?;
        }
        shard.insert_unique(code, slot, rehash);
        self.len += 1;
        Ok(())
    }

    /// Removes every key with this value, in one pass.
    pub fn remove_all(&mut self, value: u32) {
        self.shards.iter_mut().for_each(|shard| shard.retain(|slot| slot.value != value));
        self.len = self.shards.iter().map(HashTable::len).sum();
    }

    pub fn remove(&mut self, key: &Key) {
        let (shard, hash, test) = locate(&self.pool, key);
        if let Ok(entry) = self.shards[shard].find_entry(hash, test) {
            entry.remove();
            self.len -= 1;
        }
    }
}
