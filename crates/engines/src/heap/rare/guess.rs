//! The quick way through a block, for codes with few rare heaps and small values: guess, then verify.
//!
//! If every recent heap is common, the common options that the marks lack are a short list of earlier heaps, each
//! with a fixed xor. So one word gives the least common value out of reach, and that is the guess. It is right if
//! the guesses before it are, and every rare value below it is reached.

use std::collections::BTreeSet;

use super::block::Blocks;
use super::classes::Mask;
use super::marks::WORD;
use super::{BLOCK, NEAR};
use crate::heap::code::{Code, End};
use crate::heap::values::Cell;

/// How many heaps before a block the list may name.
const HISTORY: usize = 256;

/// With a longer list, testing one value at a time is quicker.
const MOST_OPTIONS: usize = 256;

/// Most options are marked for a run of so many heaps at once.
const RUN: usize = 16;

/// The heap `HISTORY - offset` before this one, and a rank to xor with its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Earlier {
    offset: u8,
    xor: u8,
}

impl Earlier {
    /// The bit for the rank of this option, given that of the earlier heap.
    #[inline(always)]
    fn bit(self, rank: u8) -> u64 {
        1u64.wrapping_shl(u32::from(rank) ^ u32::from(self.xor))
    }
}

/// The ranks of the heaps just before a block, and then of its own.
type Ranks = [u8; HISTORY + BLOCK];

/// Adds some options to the marks of the run that starts at `first`.
#[inline(always)]
fn mark_run(options: &[Earlier], ranks: &Ranks, first: usize, mut marks: [u64; RUN]) -> [u64; RUN] {
    for option in options {
        let earlier = &ranks[first + usize::from(option.offset)..][..RUN];
        for (marks, &rank) in marks.iter_mut().zip(earlier) {
            *marks |= option.bit(rank);
        }
    }
    marks
}

pub struct Guess {
    /// The options with common values: those that may lie in the same run, and the others.
    close: Vec<Earlier>,
    remote: Vec<Earlier>,
    /// The options with rare values, and those of them that have served where no other split would.
    rare: Vec<Earlier>,
    witnesses: Vec<Earlier>,
}

impl Guess {
    pub fn new<T: Cell>(mask: Mask, table: &[T], bound: usize, codes: &[Code]) -> Option<Self> {
        let [code] = codes else { return None };
        if bound > 2 * WORD || code.reach() + NEAR > HISTORY {
            return None;
        }
        let (mut common, mut rare) = (BTreeSet::new(), Vec::new());
        for (distance, xor) in near_options(code, table)? {
            let option = Earlier { offset: (HISTORY - distance) as u8, xor: mask.rank(xor) as u8 };
            if mask.side(xor) == mask.common_side(0) ^ mask.common_side(distance) {
                common.insert(option);
            } else {
                rare.push(option);
            }
        }
        let (close, remote) = common.iter().partition(|option| usize::from(option.offset) + RUN > HISTORY);
        (common.len() <= MOST_OPTIONS).then_some(Self { close, remote, rare, witnesses: Vec::new() })
    }

    /// Makes a witness of an option that has this rare rank, for the next heap after `table`.
    pub fn learn<T: Cell>(&mut self, mask: Mask, table: &[T], rank: usize) {
        let history = &table[table.len() - HISTORY..];
        let serves = |option: &Earlier| {
            mask.rank(history[usize::from(option.offset)].get()) ^ usize::from(option.xor) == rank
        };
        self.witnesses.extend(self.rare.iter().position(serves).map(|index| self.rare.remove(index)));
    }

    pub fn forget(&mut self) {
        self.rare.append(&mut self.witnesses);
    }

    /// Guesses the ranks of a block, given the common ranks that its far splits reach.
    #[inline(always)]
    fn fill(&self, ranks: &mut Ranks, far: &[u64; BLOCK]) {
        // A short list is best unrolled, with its numbers in registers.
        match self.close[..] {
            [a] => self.fill_with(&[a], ranks, far),
            [a, b] => self.fill_with(&[a, b], ranks, far),
            [a, b, c] => self.fill_with(&[a, b, c], ranks, far),
            [a, b, c, d] => self.fill_with(&[a, b, c, d], ranks, far),
            _ => self.fill_with(&self.close, ranks, far),
        }
    }

    #[inline(always)]
    fn fill_with(&self, close: &[Earlier], ranks: &mut Ranks, far: &[u64; BLOCK]) {
        for (run, far) in far.as_chunks::<RUN>().0.iter().enumerate() {
            let first = run * RUN;
            for (index, mut reached) in (first..).zip(mark_run(&self.remote, ranks, first, *far)) {
                for option in close {
                    reached |= option.bit(ranks[index + usize::from(option.offset)]);
                }
                ranks[HISTORY + index] = reached.trailing_ones() as u8;
                // Vector loads of ranks that were only just stored would stall.
                std::hint::black_box(());
            }
        }
    }
}

/// The single moves and the near splits, each as the distance to an earlier heap and a value to xor with its own.
/// `None` if some move is not of that form.
fn near_options<T: Cell>(code: &Code, table: &[T]) -> Option<Vec<(usize, usize)>> {
    let mut options: Vec<_> = code.amounts.iter().map(|&amount| (amount, 0)).collect();
    for sum in &code.sums {
        options.push((sum.amount?, sum.fixed.iter().fold(0, |xor, &heap| xor ^ table[heap].get())));
    }
    for run in &code.runs {
        let (End::Below(most), End::Below(least)) = (run.low, run.high) else { return None };
        options.extend((least..=most).map(|amount| (amount, 0)));
    }
    for split in &code.splits {
        options.extend((split.least..NEAR).map(|part| (split.amount + part, table[part].get())));
    }
    (!code.wins).then_some(options)
}

impl Blocks {
    /// Appends the guesses for a block, up to the first wrong one. False if this is no time to guess.
    #[inline(always)]
    pub fn guess_block<T: Cell>(&mut self, table: &mut Vec<T>, code: &Code) -> bool {
        let (start, mask) = (table.len(), self.mask);
        let is_calm = self.last_rare() + HISTORY < start;
        let Some(guess) = self.guess.as_ref().filter(|_| is_calm) else { return false };
        let mut ranks = [0; HISTORY + BLOCK];
        for (rank, cell) in ranks.iter_mut().zip(&table[start - HISTORY..]) {
            *rank = mask.rank(cell.get()) as u8;
        }
        let mut marks = [0; BLOCK];
        self.shape.spread(&self.marks.common[0], code, &mut marks);
        guess.fill(&mut ranks, &marks);

        // A rank that the marks do not cover, or that a word cannot tell, is no more than a guess.
        let limit = self.marks.ranks().min(self.bound / 2) as u8;
        let (mut values, mut needed) = ([T::new(0); BLOCK], [0; BLOCK]);
        for (index, &rank) in ranks[HISTORY..].iter().enumerate() {
            let (value, others) = mask.small_rung(rank, mask.common_side(start + index % 2) as u8);
            (values[index], needed[index]) =
                (T::new(value.into()), if rank < limit { others } else { u8::MAX });
        }
        table.extend_from_slice(&values[..self.shape.stride()]);

        self.shape.spread(&self.marks.rare[0], code, &mut marks);
        if !guess.witnesses.is_empty() {
            for (run, marks) in marks.as_chunks_mut().0.iter_mut().enumerate() {
                *marks = mark_run(&guess.witnesses, &ranks, run * RUN, *marks);
            }
        }
        self.verify(table, code, start, &marks, &needed);
        true
    }

    /// Cuts the table at the first wrong guess. A guess is right if its marks hold the `needed` least rare ranks.
    #[inline(always)]
    fn verify<T: Cell>(
        &mut self,
        table: &mut Vec<T>,
        code: &Code,
        start: usize,
        marks: &[u64; BLOCK],
        needed: &[u8; BLOCK],
    ) {
        for first in (0..BLOCK / RUN).map(|run| run * RUN) {
            // The top bit is never counted as marked, so that a need beyond a word is always in doubt.
            let lacking = |index: usize| {
                !(marks[index] & u64::MAX >> 1) & !u64::MAX.unbounded_shl(needed[index].into())
            };
            if (first..first + RUN).fold(0, |any, index| any | lacking(index)) == 0 {
                continue;
            }
            for index in (first..first + RUN).filter(|&index| lacking(index) != 0) {
                let Some(guess) = table.get(start + index).map(|cell| cell.get()) else { return };
                if guess >= self.bound || self.value(&table[..start + index], code, index) != guess {
                    return table.truncate(start + index);
                }
            }
        }
    }
}
