//! Solves the heaps of a block one by one, from its [`Marks`].
//!
//! The least common value that is neither marked nor reached by a near split or a single move is out of reach. It
//! is the heap's value unless a rare value below it is out of reach too, so each of those that no witness has
//! marked is looked for among all the splits.

use std::ops::Range;

use super::classes::{Mask, NO_RANK, Rung};
use super::guess::Guess;
use super::head::{CHUNK, HEAD, Head};
use super::marks::{Marks, WORD};
use super::shape::Shape;
use super::{BLOCK, NEAR};
use crate::heap::code::{Code, Split};
use crate::heap::kernel::single_moves;
use crate::heap::scan::{Scanner, WANTED};
use crate::heap::values::Cell;

/// Scans start at this part, because the first heaps have smaller values than the rest.
const TYPICAL: usize = 1 << 12;

/// Roughly the cycles that a scan takes to start and stop, and the splits that it tries in a cycle.
const SCAN_COST: usize = 200;
const SPLITS_PER_CYCLE: usize = 10;

pub struct Blocks {
    pub mask: Mask,
    pub shape: Shape,
    pub marks: Marks,
    /// The rare heaps, in order.
    pub rare: Vec<u32>,
    /// The values by side and rank. They go well beyond the bound.
    pub ladders: [Vec<Rung>; 2],
    /// The quicker way through a block, for codes with few rare heaps.
    pub guess: Option<Guess>,
    /// The table's bound. These blocks serve only as long as it holds.
    pub bound: usize,
    scanner: Scanner,
    head: Head,
    /// For each value, the last heap that is known to reach it.
    stamps: Vec<u32>,
}

impl Blocks {
    pub fn new<T: Cell>(marks: Marks, scanner: Scanner, table: &[T], bound: usize, codes: &[Code]) -> Self {
        let (mask, shape, span) = (marks.mask, marks.shape, 2 * bound.max(2 * WORD));
        let ladders = mask.ladders(span);
        let guess = Guess::new(mask, table, bound, codes);
        let (rare, head, stamps) = (Vec::new(), Head::new(), vec![0; span]);
        let mut blocks = Self { mask, shape, marks, rare, ladders, guess, bound, scanner, head, stamps };
        blocks.list_rare(table, 0);
        blocks
    }

    /// Takes in the rare heaps from `start` on.
    #[inline(always)]
    fn list_rare<T: Cell>(&mut self, table: &[T], start: usize) {
        for (heap, cell) in table.iter().enumerate().skip(start) {
            if !self.mask.is_common(heap, cell.get()) {
                self.rare.push(heap as u32);
                if heap >= NEAR {
                    self.marks.add_rare(heap, cell.get());
                }
            }
        }
    }

    /// Drops the witnesses, so that new ones suit the values as they are now.
    pub fn forget(&mut self) {
        self.marks.forget();
        self.guess.iter_mut().for_each(Guess::forget);
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |&heap| heap as usize)
    }

    /// Appends a block of values, or fewer. It stops at one that reaches the bound, and returns it.
    #[inline(always)]
    pub fn extend<T: Cell>(&mut self, table: &mut Vec<T>, codes: &[Code]) -> Option<usize> {
        let start = table.len();
        self.head.update(table);
        self.marks.fill(table);
        let guessed = self.guess_block(table, &codes[0]);
        let checked = table.len();
        let end = if guessed { checked + 1 } else { start + self.shape.stride() };
        let mut residue = checked % codes.len();
        for heap in checked..end.min(start + self.shape.stride()) {
            let value = self.value(table, &codes[residue], heap - start);
            if value >= self.bound {
                return Some(value);
            }
            table.push(T::new(value));
            residue = if residue + 1 == codes.len() { 0 } else { residue + 1 };
        }
        let (mut ranks, listed) = ([0; BLOCK], self.rare.len());
        for (rank, cell) in ranks.iter_mut().zip(&table[start..]) {
            *rank = self.mask.rank(cell.get()) as u16;
        }
        self.list_rare(table, checked);
        self.rare[listed..].iter().for_each(|&heap| ranks[heap as usize - start] = NO_RANK);
        self.marks.append(&ranks[..table.len() - start], table.len());
        None
    }

    /// The value of the next heap after `table`, which is at `index` in its block.
    #[inline(always)]
    pub fn value<T: Cell>(&mut self, table: &[T], code: &Code, index: usize) -> usize {
        let (stamps, stamp) = (&mut self.stamps[..], table.len() as u32);
        single_moves(code, table, |value| stamps[value] = stamp);
        for run in &code.runs {
            table[run.heaps(table.len())].iter().for_each(|cell| stamps[cell.get()] = stamp);
        }
        let side = self.mask.common_side(table.len());
        let common = self.least_common(table, code, index, side);
        let below = usize::from(common.others);
        for word in 0..below.div_ceil(WORD) {
            let wanted = u64::MAX >> ((word + 1) * WORD).saturating_sub(below);
            let mut open = wanted & !self.shape.reached(&self.marks.rare[word], code, index);
            while open != 0 {
                let rank = word * WORD + open.trailing_zeros() as usize;
                let value = self.ladders[1 - side][rank].value;
                if !self.reaches_rare(table, code, value, rank) {
                    return value.into();
                }
                open &= open - 1;
            }
        }
        common.value.into()
    }

    /// The least common value that no move reaches.
    #[inline(always)]
    fn least_common<T: Cell>(&mut self, table: &[T], code: &Code, index: usize, side: usize) -> Rung {
        let (mut word, mut marked) = (0, self.marks.ranks());
        loop {
            let mut open = !self.shape.reached(&self.marks.common[word], code, index);
            while open != 0 {
                let rank = word * WORD + open.trailing_zeros() as usize;
                if rank >= marked {
                    self.stamp_rare_splits(table, &code.splits);
                    marked = usize::MAX;
                }
                let rung = self.ladders[side][rank];
                if !self.is_near(table, code, rung.value) {
                    return rung;
                }
                open &= open - 1;
            }
            word += 1;
        }
    }

    /// Stamps the value of every split with a rare part, for a heap whose value lies above the marks.
    #[inline(never)]
    fn stamp_rare_splits<T: Cell>(&mut self, table: &[T], splits: &[Split]) {
        self.marks.fell_short();
        for split in splits {
            let total = table.len() - split.amount;
            for heap in self.rare.iter().map(|&heap| heap as usize) {
                if heap >= split.least && heap + split.least <= total && total.abs_diff(2 * heap) >= split.gap
                {
                    self.stamps[(table[heap] ^ table[total - heap]).get()] = table.len() as u32;
                }
            }
        }
    }

    /// Whether a value is stamped, or belongs to a split with a near part.
    #[inline(always)]
    fn is_near<T: Cell>(&self, table: &[T], code: &Code, value: u16) -> bool {
        let mut found = self.stamps[usize::from(value)] == table.len() as u32;
        for split in &code.splits {
            found = found || self.head.has_near(table, table.len() - split.amount, split.least, value);
        }
        found
    }

    /// Whether any move reaches a rare value that no witness has marked. The search may teach a new witness.
    #[inline(always)]
    fn reaches_rare<T: Cell>(&mut self, table: &[T], code: &Code, value: u16, rank: usize) -> bool {
        let half = (table.len() - self.shape.most_taken - self.shape.gap) / 2;
        let end = half.min(HEAD) / CHUNK * CHUNK;
        let typical = (end / 4).clamp(NEAR, TYPICAL) / CHUNK * CHUNK;
        if self.is_near(table, code, value) {
            let total = table.len() - self.shape.most_taken;
            if self.marks.charge(rank, SCAN_COST)
                && !self.learn(table, total, typical..3 * typical, value)
                && let Some(guess) = &mut self.guess
            {
                guess.learn(self.mask, table, rank);
            }
            return true;
        }
        let mut tried = 0;
        for parts in [typical..3 * typical, NEAR..typical, 3 * typical..end] {
            for total in code.splits.iter().map(|split| table.len() - split.amount) {
                if let Some(start) = self.head.find(table, total, parts.clone(), value) {
                    if self.marks.charge(rank, SCAN_COST + (tried + start - parts.start) / SPLITS_PER_CYCLE) {
                        self.learn(table, total, start..parts.end, value);
                    }
                    return true;
                }
                tried += parts.len();
            }
        }
        usize::from(value) < self.bound && self.is_beyond_head(table, &code.splits, end, value.into())
    }

    /// Makes a witness of the first of `parts` at which a split of `total` has the value, if there is one.
    #[inline(always)]
    fn learn<T: Cell>(&mut self, table: &[T], total: usize, parts: Range<usize>, value: u16) -> bool {
        let has_value = |&part: &usize| (table[part] ^ table[total - part]).get() == value.into();
        let chunk = self.head.find(table, total, parts, value);
        let part = chunk.and_then(|start| (start..start + CHUNK).find(has_value));
        part.inspect(|&part| self.marks.learn(self.mask.rank(value.into()), part, table[part].get()))
            .is_some()
    }

    /// Whether a split whose smaller part is at least `from` has a rare value.
    #[inline(never)]
    fn is_beyond_head<T: Cell>(&mut self, table: &[T], splits: &[Split], from: usize, value: usize) -> bool {
        let found = splits.iter().find_map(|&split| {
            let (small, large) = Split { least: from, ..split }.parts(table.len());
            self.scanner.find(&table[small], &table[large], [T::new(value); WANTED])
        });
        let (Some(index), rank) = (found, self.mask.rank(value)) else { return false };
        let part = from + index;
        // A witness must be a smaller part for every family.
        let serves_all = 2 * part + self.shape.gap + self.shape.most_taken <= table.len();
        if self.marks.charge(rank, part / SPLITS_PER_CYCLE) && serves_all {
            self.marks.learn(rank, part, table[part].get());
        }
        true
    }
}
