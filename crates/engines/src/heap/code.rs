//! The normal form of a one-heap game: over a stretch of heaps, the moves are exactly a code.
//!
//! Heaps are numbered from the least heap of the game, so that every number here indexes the table of values.
//! Wherever a code applies, each of its moves exists, is in range and leads only to smaller heaps.

use std::ops::Range;

/// The moves from one heap, `n`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// Whether there is a way to win at once, which counts as an option of value 0.
    pub wins: bool,
    /// Leave the one heap `n - amount`.
    pub amounts: Vec<usize>,
    pub sums: Vec<Sum>,
    /// These do not overlap.
    pub runs: Vec<Run>,
    pub splits: Vec<Split>,
}

/// Leave the `fixed` heaps, and `n - amount` if there is an amount.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub fixed: Vec<usize>,
    pub amount: Option<usize>,
}

/// Leave any one heap from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub low: End,
    pub high: End,
}

/// One end of a [`Run`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    At(usize),
    /// This far below `n`.
    Below(usize),
}

impl Run {
    pub fn heaps(self, n: usize) -> Range<usize> {
        let heap = |end| match end {
            End::At(heap) => heap,
            End::Below(amount) => n - amount,
        };
        heap(self.low)..heap(self.high) + 1
    }
}

/// Leave any two heaps `a + b = n - amount` with `least <= a` and `a + gap <= b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    pub amount: usize,
    pub least: usize,
    /// 1 where the parts must be unequal.
    pub gap: usize,
}

impl Split {
    /// The smaller parts and the larger parts. The first of one goes with the last of the other.
    #[inline]
    pub fn parts(self, n: usize) -> (Range<usize>, Range<usize>) {
        let total = n - self.amount;
        let most = (total - self.gap) / 2;
        (self.least..most + 1, total - most..total - self.least + 1)
    }
}

impl Code {
    /// Whether any move leaves a heap.
    pub fn has_moves(&self) -> bool {
        !(self.amounts.is_empty() && self.sums.is_empty() && self.runs.is_empty() && self.splits.is_empty())
    }

    /// The largest amount that a move takes.
    pub fn reach(&self) -> usize {
        let ends = self.runs.iter().flat_map(|run| [run.low, run.high]);
        let ends = ends.filter_map(|end| if let End::Below(amount) = end { Some(amount) } else { None });
        let sums = self.sums.iter().filter_map(|sum| sum.amount);
        let splits = self.splits.iter().map(|split| split.amount);
        self.amounts.iter().copied().chain(ends).chain(sums).chain(splits).max().unwrap_or(0)
    }

    /// Whether a move may take any amount, however large.
    pub fn takes_any_amount(&self) -> bool {
        self.runs.iter().any(|run| matches!((run.low, run.high), (End::At(_), End::Below(_))))
    }

    /// Roughly the nanoseconds that the value of heap `n` takes.
    fn cost(&self, n: usize) -> usize {
        let splits = self.splits.len().saturating_mul(100 + n / 16);
        splits.saturating_add(3 + self.amounts.len() + 3 * self.sums.len() + 10 * self.runs.len())
    }
}

/// The heaps `from..=last`, on which heap `n` has the moves `codes[n % codes.len()]`.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub from: usize,
    pub last: usize,
    /// Whether the rules never change again, so that only the size of their numbers ends the stretch.
    pub endless: bool,
    pub codes: Vec<Code>,
}

impl Stretch {
    pub fn splits(&self) -> bool {
        self.codes.iter().any(|code| !code.splits.is_empty())
    }

    pub fn reach(&self) -> usize {
        self.codes.iter().map(Code::reach).max().unwrap_or(0)
    }

    pub fn takes_any_amount(&self) -> bool {
        self.codes.iter().any(Code::takes_any_amount)
    }

    /// Roughly the nanoseconds that the value of a heap near `n` takes.
    pub fn cost(&self, n: usize) -> usize {
        self.codes.iter().map(|code| code.cost(n)).max().unwrap_or(1)
    }
}

/// Shortens the codes of the residues of some modulus to those of the least modulus that does as well.
pub fn reduce_modulus(codes: &mut Vec<Code>) {
    // The difference of two parts has the parity of their total, so a gap and the gap below it mean the same
    // within one residue. Where another residue uses the lower gap, agree with it.
    let mut used: Vec<_> = codes
        .iter()
        .flat_map(|code| &code.splits)
        .map(|split| (split.amount, split.least, split.gap + 1))
        .collect();
    used.sort_unstable();
    for split in codes.iter_mut().flat_map(|code| &mut code.splits) {
        split.gap -= usize::from(used.binary_search(&(split.amount, split.least, split.gap)).is_ok());
    }
    let len = codes.len();
    let least = (1..len).find(|&step| len.is_multiple_of(step) && codes[step..] == codes[..len - step]);
    codes.truncate(least.unwrap_or(len));
}
