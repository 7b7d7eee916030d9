//! Marks the values of the first splits one by one, which leaves the scan few values to look for.
//!
//! Families that take different amounts come to the same total at neighbouring heaps. So the marks of the last
//! few totals are kept, and a code with several families marks no more than a code with one.

use grundy_theory::{Lease, Stop};

use super::code::Split;
use super::kernel::lengthen;
use super::values::Cell;

/// How many totals are kept.
const KEPT: usize = 8;

/// The splits `(a, total - a)` for `count` parts `a` from `least` on.
#[derive(Clone, Copy, Default)]
struct Parts {
    total: usize,
    least: usize,
    count: usize,
}

#[derive(Default)]
pub struct Marked {
    /// For each kept total, one byte for each value, which is 1 if one of its parts has it.
    rows: Vec<u8>,
    parts: [Parts; KEPT],
    /// The same for all families of the current heap, and how many splits of each family are marked.
    reached: Vec<u8>,
    pub counts: Vec<usize>,
    /// How many splits of a total to mark. It is steered, since the best number depends on how the values spread.
    pub aim: usize,
    /// Roughly the cycles that marks took for this heap, and that recent scans spent for want of more.
    cost: usize,
    waste: usize,
}

impl Marked {
    /// Makes room for the values below `bound`.
    pub fn reserve(&mut self, bound: usize, lease: &mut Lease) -> Result<(), Stop> {
        if self.reached.len() < bound {
            self.parts = Default::default();
            lengthen(&mut self.rows, KEPT * bound, lease)?;
            lengthen(&mut self.reached, bound, lease)?;
        }
        Ok(())
    }

    /// Marks the first splits of the next heap after `table`.
    pub fn mark<T: Cell>(&mut self, table: &[T], splits: &[Split]) {
        let bound = self.reached.len();
        self.reached.fill(0);
        self.counts.clear();
        self.cost = 0;
        for split in splits {
            let (total, most) = (table.len() - split.amount, split.parts(table.len()).0.len());
            let (parts, row) =
                (&mut self.parts[total % KEPT], &mut self.rows[total % KEPT * bound..][..bound]);
            if (parts.total, parts.least) != (total, split.least) || !(1..=most).contains(&parts.count) {
                *parts = Parts { total, least: split.least, count: self.aim.min(most) };
                mark_row(row, table, *parts);
                self.cost += parts.count;
            }
            self.reached.iter_mut().zip(row).for_each(|(reached, marked)| *reached |= *marked);
            self.counts.push(parts.count);
        }
    }

    /// The least value from `from` on that no marked split has.
    #[inline]
    pub fn next_absent(&self, from: usize) -> usize {
        let rest = self.reached.get(from..).unwrap_or_default();
        let full = 16 * rest.as_chunks().0.iter().take_while(|&&chunk| chunk == [1; 16]).count();
        from + full + rest[full..].iter().take_while(|&&marked| marked == 1).count()
    }

    /// Takes in the cycles that a scan spent on values that more marks would have found. They fall about
    /// exponentially with the marks, so the sum is least where they are a fraction of the marks' cost.
    pub fn steer(&mut self, waste: usize) {
        self.waste = (15 * self.waste + waste) / 16;
        let step = self.aim / 64 + 1;
        self.aim = if 3 * self.waste > self.cost { self.aim + step } else { self.aim.saturating_sub(step) };
        self.aim = self.aim.min(2 * self.counts.iter().max().unwrap_or(&0) + 16);
    }
}

fn mark_row<T: Cell>(row: &mut [u8], table: &[T], Parts { total, least, count }: Parts) {
    row.fill(0);
    // The length is a power of two above every value, so the mask only spares a bounds check.
    let mask = row.len() - 1;
    let row = &mut row[..=mask];
    let mut mark = |small: &[T], large: &[T]| {
        small.iter().zip(large.iter().rev()).for_each(|(&a, &b)| row[(a ^ b).get() & mask] = 1);
    };
    let (small, large) = (&table[least..][..count], &table[total + 1 - least - count..][..count]);
    let ((small, small_rest), (large_rest, large)) = (small.as_chunks::<8>(), large.as_rchunks::<8>());
    small.iter().zip(large.iter().rev()).for_each(|(small, large)| mark(small, large));
    mark(small_rest, large_rest);
}
