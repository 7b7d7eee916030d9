//! Looks for a split with a given value, among those whose smaller part is one of the first heaps.
//!
//! Those heaps are kept in reverse, so that they run the same way as their partners in the table.

use std::ops::Range;

use super::NEAR;
use crate::heap::values::Cell;

/// How many heaps are kept.
pub const HEAD: usize = 1 << 15;

/// How many splits are compared without a branch.
pub const CHUNK: usize = 64;

pub struct Head {
    reversed: Vec<u16>,
    len: usize,
}

impl Head {
    pub fn new() -> Self {
        Self { reversed: vec![0; HEAD], len: 0 }
    }

    pub fn update<T: Cell>(&mut self, table: &[T]) {
        for (kept, cell) in self.reversed[..HEAD - self.len].iter_mut().rev().zip(&table[self.len..]) {
            *kept = cell.get() as u16;
        }
        self.len = table.len().min(HEAD);
    }

    /// The values of some parts, the largest first, and those of their partners in `total`.
    #[inline(always)]
    fn splits<'a, T>(&'a self, table: &'a [T], total: usize, parts: Range<usize>) -> (&'a [u16], &'a [T]) {
        let small = &self.reversed[HEAD - parts.end..][..parts.len()];
        (small, &table[total + 1 - parts.end..][..parts.len()])
    }

    /// Whether a split of `total` has the value, with one of the [`NEAR`] parts from `least` on.
    #[inline(always)]
    pub fn has_near<T: Cell>(&self, table: &[T], total: usize, least: usize, value: u16) -> bool {
        let (small, large) = self.splits(table, total, least..least + NEAR);
        has(&small[..NEAR], &large[..NEAR], value)
    }

    /// The start of the first chunk of `parts` in which a split of `total` has the value.
    #[inline(always)]
    pub fn find<T: Cell>(&self, table: &[T], total: usize, parts: Range<usize>, value: u16) -> Option<usize> {
        let (small, large) = self.splits(table, total, parts.clone());
        let (small, large) = (small.as_rchunks::<CHUNK>().1, large.as_rchunks::<CHUNK>().1);
        let mut start = parts.start;
        for (small, large) in small.iter().rev().zip(large.iter().rev()) {
            if has(small, large, value) {
                return Some(start);
            }
            start += CHUNK;
        }
        None
    }
}

/// It has no branch, so the compiler vectorises it.
#[inline(always)]
fn has<T: Cell>(small: &[u16], large: &[T], value: u16) -> bool {
    let mut least = u16::MAX;
    for (small, large) in small.iter().zip(large) {
        least = least.min(small ^ large.get() as u16 ^ value);
    }
    least == 0
}
