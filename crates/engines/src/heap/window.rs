//! The set of values in some runs of heaps, kept up to date as the runs slide or grow.

use std::ops::Range;

use grundy_theory::{Lease, Stop};

use super::code::Run;
use super::values::Cell;

#[derive(Default)]
pub struct Window {
    /// The heaps that are counted. They do not overlap, so no count exceeds the number of heaps.
    heaps: Vec<Range<usize>>,
    counts: Vec<u32>,
    /// One bit for each value whose count is not 0.
    present: Vec<u64>,
    /// Every value below this one is present.
    full: usize,
}

impl Window {
    /// Makes room for the values below `bound`.
    pub fn reserve(&mut self, bound: usize, lease: &mut Lease) -> Result<(), Stop> {
        super::kernel::lengthen(&mut self.counts, bound, lease)?;
        super::kernel::lengthen(&mut self.present, bound.div_ceil(64), lease)
    }

    /// Moves to the runs of the next heap after `table`, at the cost of the heaps that leave and enter.
    pub fn slide<T: Cell>(&mut self, runs: &[Run], table: &[T]) {
        let target = |index: usize| runs.get(index).map_or(0..0, |run| run.heaps(table.len()));
        for index in 0..self.heaps.len() {
            for heaps in difference(&self.heaps[index], &target(index)) {
                table[heaps].iter().for_each(|cell| self.remove(cell.get()));
            }
        }
        self.heaps.resize(runs.len(), 0..0);
        for index in 0..runs.len() {
            let old = std::mem::replace(&mut self.heaps[index], target(index));
            for heaps in difference(&self.heaps[index], &old) {
                table[heaps].iter().for_each(|cell| self.add(cell.get()));
            }
        }
        self.full = self.next_absent(0);
    }

    /// The least value from `from` on that no heap in the runs has.
    #[inline]
    pub fn next_absent(&self, from: usize) -> usize {
        let mut value = from.max(self.full);
        while let Some(word) = self.present.get(value / 64) {
            let absent = !word >> (value % 64);
            if absent != 0 {
                return value + absent.trailing_zeros() as usize;
            }
            value = (value | 63) + 1;
        }
        value
    }

    fn add(&mut self, value: usize) {
        self.counts[value] += 1;
        self.present[value / 64] |= 1 << (value % 64);
    }

    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.present[value / 64] &= !(1 << (value % 64));
            self.full = self.full.min(value);
        }
    }
}

/// The members of `a` below `b`, and those above it.
fn difference(a: &Range<usize>, b: &Range<usize>) -> [Range<usize>; 2] {
    [a.start..b.start.clamp(a.start, a.end), b.end.clamp(a.start, a.end)..a.end]
}
