//! Which codes the method serves, and how the heaps of a block share the marks of their totals.

use super::{BLOCK, NEAR};
use crate::heap::code::{Code, End, Stretch};

/// What the families of splits in a stretch have in common.
#[derive(Clone, Copy)]
pub struct Shape {
    pub least_taken: usize,
    pub most_taken: usize,
    /// The largest of any family, so that a split that keeps to these belongs to all.
    pub least: usize,
    pub gap: usize,
    /// The parity of the amounts, if they all have the same.
    pub phase: Option<usize>,
}

impl Shape {
    /// The shape of a stretch that has splits, or what rules the method out.
    pub fn of(stretch: &Stretch) -> Result<Self, &'static str> {
        let splits = || stretch.codes.iter().flat_map(|code| &code.splits);
        let amounts = || splits().map(|split| split.amount);
        let (least_taken, most_taken) = (amounts().min().unwrap_or(0), amounts().max().unwrap_or(0));
        let least = splits().map(|split| split.least).max().unwrap_or(0);
        let gap = splits().map(|split| split.gap).max().unwrap_or(0);
        let is_short = |low, high| match (low, high) {
            (End::At(low), End::At(high)) | (End::Below(high), End::Below(low)) => high <= low + BLOCK,
            _ => false,
        };
        if !stretch.codes.iter().flat_map(|code| &code.runs).all(|run| is_short(run.low, run.high)) {
            Err("a move may take any of very many amounts")
        } else if most_taken - least_taken > BLOCK * 3 / 4 {
            Err("the amounts that splits take lie far apart")
        } else if least > NEAR || gap > NEAR {
            Err("the parts of a split must be large, or differ by much")
        } else {
            let phase = amounts().all(|amount| amount % 2 == most_taken % 2).then_some(most_taken % 2);
            Ok(Self { least_taken, most_taken, least, gap, phase })
        }
    }

    /// How many heaps have all their totals in one block.
    #[inline(always)]
    pub fn stride(self) -> usize {
        BLOCK - (self.most_taken - self.least_taken)
    }

    /// The marks of the heap at `index` in a block, from those of the totals.
    #[inline(always)]
    pub fn reached(self, totals: &[u64; BLOCK], code: &Code, index: usize) -> u64 {
        let mut marks = 0;
        for split in &code.splits {
            marks |= totals[(index + self.most_taken - split.amount) % BLOCK];
        }
        marks
    }

    /// The same for every heap of a block. The code has splits.
    #[inline(always)]
    pub fn spread(self, totals: &[u64; BLOCK], code: &Code, heaps: &mut [u64; BLOCK]) {
        for (family, split) in code.splits.iter().enumerate() {
            for (marks, &total) in heaps.iter_mut().zip(&totals[self.most_taken - split.amount..]) {
                *marks = if family == 0 { total } else { *marks | total };
            }
        }
    }
}
