//! The method of rare and common values, which spares nearly all splits in many games.
//!
//! Under a suitable mask ([`classes`]) almost every heap is common, and two common heaps add up to a rare value.
//! A common option therefore needs a rare part, and the few rare heaps list them all. A rare value has so many
//! splits that one soon turns up. Nothing is assumed: a rare value that does not turn up is the heap's value.
//!
//! Heaps are solved a [`block`] at a time. Splits whose parts both precede the block are [`marks`]ed for all its
//! heaps at once, from [`planes`] and with a [`worker`] thread. The *near* splits, which have a small part, are
//! tried heap by heap ([`head`]), or with few rare heaps by a [`guess`]. This file decides when all that pays.

mod block;
mod classes;
mod guess;
mod head;
mod marks;
mod planes;
mod shape;
mod worker;

use grundy_theory::{Budget, Lease, Stop};

use self::block::Blocks;
use self::classes::{Census, Mask};
use self::head::HEAD;
use self::marks::Marks;
use self::planes::{PLANE, Planes};
use self::shape::Shape;
use super::code::{Code, Stretch};
use super::scan::Scanner;
use super::table::MOST_HEAPS;
use super::values::{Cell, Cells, Values, with_cells};

/// How many totals are marked at once.
const BLOCK: usize = 128;

/// A part below this may have its partner in the block.
const NEAR: usize = BLOCK;

/// The method needs this many heaps beyond the largest amount, so that near parts are the smaller ones.
const LEAST_HEAPS: usize = 1024;

/// How many heaps show what the values are like now.
const RECENT: usize = LEAST_HEAPS;

/// Above this bound a plane for every 16 ranks is slower than all splits, at any size that can be reached.
const MOST_BOUND: usize = 1 << 12;

/// The most that the planes take, in bytes.
const MOST_PLANES: usize = 1 << 26;

/// Chooses the mask, and whether to use one, again and again as the values develop.
pub struct RareAndCommon {
    census: Census,
    blocks: Option<Blocks>,
    /// The heap after the last block. Blocks stop short of the end of a stretch, so they never go on in the next.
    next: usize,
    /// The choice is next reviewed at this heap, or at this many rare heaps.
    review_at: (usize, usize),
    /// How many rare heaps there were when the mask was last chosen.
    rare: usize,
    /// When the witnesses are next learnt afresh.
    forget_at: usize,
    /// Roughly the nanoseconds that a heap takes.
    cost: usize,
    /// Tests use the method even where all splits are quicker, with planes of this many heaps.
    pub forced: Option<usize>,
    lease: Lease,
}

impl RareAndCommon {
    pub fn new(budget: &Budget) -> Self {
        Self {
            census: Census::default(),
            blocks: None,
            next: 0,
            review_at: (0, 0),
            rare: 0,
            forget_at: 0,
            cost: 0,
            forced: None,
            lease: budget.lease(),
        }
    }

    /// Roughly the nanoseconds that a heap takes, if the method is in use.
    pub fn cost(&self) -> Option<usize> {
        self.blocks.as_ref().map(|_| self.cost)
    }

    /// How the splits are solved, or why not by this method.
    pub fn describe(&self, stretch: &Stretch) -> Result<String, &'static str> {
        Shape::of(stretch)?;
        let blocks = self.blocks.as_ref().ok_or("so far they would save no work")?;
        Ok(format!(
            "rare and common values by the mask {:#b}{} ({} rare heaps){}{}",
            blocks.mask.bits,
            if blocks.mask.phase.is_some() { " and the heap's parity" } else { "" },
            blocks.rare.len(),
            if blocks.guess.is_some() { ", guessed and verified" } else { "" },
            if blocks.marks.is_shared() { ", on two threads" } else { "" },
        ))
    }

    /// Extends `values` to `end` heaps or a little further, as long as the method applies and pays.
    pub fn extend(
        &mut self,
        values: &mut Values,
        stretch: &Stretch,
        end: usize,
        scanner: Scanner,
    ) -> Result<(), Stop> {
        if self.next != values.len() && self.blocks.take().is_some() {
            self.review_at.0 = 0;
        }
        while stretch.splits() && values.len() < end && values.len() + BLOCK <= stretch.last.min(MOST_HEAPS) {
            let rare = self.blocks.as_ref().map_or(0, |blocks| blocks.rare.len());
            if values.len() >= self.review_at.0 || rare > self.review_at.1 {
                with_cells!(&values.cells, table => self.review(table, values.bound(), stretch, scanner));
            }
            // The planes know nothing of the gap, so they must not pair a rare heap with one close to it.
            let is_close = |blocks: &mut Blocks| {
                blocks.shape.gap > 1 && 2 * blocks.last_rare() + NEAR + stretch.reach() > values.len()
            };
            self.blocks.take_if(is_close);
            let Some(blocks) = &mut self.blocks else { break };
            values.reserve(BLOCK)?;
            let large = match &mut values.cells {
                Cells::U8(table) => extend_block(blocks, table, &stretch.codes, scanner),
                Cells::U16(table) => extend_block(blocks, table, &stretch.codes, scanner),
                Cells::U32(_) => unreachable!("blocks serve only small bounds"),
            };
            self.next = values.len();
            if let Some(value) = large {
                (self.blocks, self.review_at.0) = (None, 0);
                values.push(value)?;
                break;
            }
        }
        self.account();
        Ok(())
    }

    /// Brings the lease up to date. If memory is short, all splits will do, since they need none.
    fn account(&mut self) {
        let bytes = |blocks: &Blocks| blocks.marks.bytes() + 4 * blocks.rare.capacity() + 2 * HEAD;
        if self.lease.resize(self.blocks.as_ref().map_or(0, bytes)).is_err() {
            self.blocks = None;
            self.account();
        }
    }

    fn review<T: Cell>(&mut self, table: &[T], bound: usize, stretch: &Stretch, scanner: Scanner) {
        let len = table.len();
        let is_settled = |blocks: &Blocks| {
            blocks.rare.len() <= self.rare + self.rare / 8 && blocks.last_rare() < blocks.marks.window()
        };
        if !self.blocks.as_ref().is_some_and(is_settled) {
            let old = self.blocks.take();
            self.account();
            self.blocks = self.choose(old, table, bound, stretch, scanner);
            self.account();
        }
        self.review_at = (len + len / 4, 2 * self.rare + BLOCK);
        let Some(blocks) = &mut self.blocks else { return };
        if len >= self.forget_at {
            blocks.forget();
            self.forget_at = len.saturating_mul(8);
        }
        if len >= HEAD || self.forced.is_some() {
            blocks.marks.share(self.lease.budget());
        }
    }

    /// The blocks for the best mask, which may be the `old` ones, unless all splits are quicker.
    fn choose<T: Cell>(
        &mut self,
        old: Option<Blocks>,
        table: &[T],
        bound: usize,
        stretch: &Stretch,
        scanner: Scanner,
    ) -> Option<Blocks> {
        let (len, shape) = (table.len(), Shape::of(stretch).ok()?);
        if len < stretch.reach().saturating_add(LEAST_HEAPS) || bound > MOST_BOUND {
            return None;
        }
        self.census.update(table, bound);
        let mask;
        (mask, self.rare) = self.census.best_mask(shape.phase);
        let (marked, fresh) = recent_needs(mask, table, bound);
        let (cost, all_splits) = costs(stretch, len, self.rare, (marked, fresh), scanner);
        self.cost = cost;
        if cost > all_splits && self.forced.is_none() {
            return None;
        }
        // The planes should reach back as far as the largest rare heap, and those that may soon follow it.
        let last_rare = (0..len).rfind(|&heap| !mask.is_common(heap, table[heap].get())).unwrap_or(0);
        let count = (bound / 2).div_ceil(PLANE);
        let room = Planes::longest_window(count, MOST_PLANES.min(self.lease.budget().available() / 2));
        let window = |heaps: usize| self.forced.unwrap_or(heaps.max(HEAD) + shape.most_taken).min(room);
        if let Some(old) = old.filter(|old| old.mask == mask && old.marks.window() >= window(last_rare)) {
            return Some(old);
        }
        let window = window(2 * last_rare);
        (window >= BLOCK).then(|| {
            self.forget_at = 0;
            let marks = Marks::new(mask, shape, Planes::new(scanner, count, window), marked, table);
            Blocks::new(marks, scanner, table, bound, &stretch.codes)
        })
    }
}

/// How many planes hold nearly all the values of the last heaps, and how many of those heaps are rare.
fn recent_needs<T: Cell>(mask: Mask, table: &[T], bound: usize) -> (usize, usize) {
    let recent = || (table.len() - RECENT..table.len()).map(|heap| (heap, table[heap].get()));
    let above = |planes| recent().filter(|&(_, value)| mask.rank(value) >= planes * PLANE).count();
    let planes: Vec<_> = (1..=bound.div_ceil(PLANE)).collect();
    let marked = 1 + planes.partition_point(|&planes| above(planes) > RECENT / 64);
    (marked, recent().filter(|&(heap, value)| !mask.is_common(heap, value)).count())
}

/// Roughly the nanoseconds that heap `len` takes by this method, and with all splits. The factors are measured.
fn costs(
    stretch: &Stretch,
    len: usize,
    rare: usize,
    (marked, fresh): (usize, usize),
    scanner: Scanner,
) -> (usize, usize) {
    let families = stretch.codes.iter().map(|code| code.splits.len()).max().unwrap_or(0);
    let (scan, values) = (families * len / 50, 2 * PLANE * marked);
    // Each plane is marked from every rare heap, and from about three witnesses for each value. With many rare
    // heaps a plane no longer fits the nearest cache.
    let per_nanosecond = match rare {
        _ if scanner.is_portable() => 10,
        ..4096 => 70,
        _ => 45,
    };
    let marking = marked * (rare + 3 * values) / per_nanosecond;
    // A new rare heap takes a scan of all its splits.
    let blocks = 10 * families * marked + marking + 2 * scan * fresh / RECENT;
    (blocks, 100 + 3 * scan / 2 + (len / 6).min(9 * values / families.max(1)))
}

fn extend_block<T: Cell>(
    blocks: &mut Blocks,
    table: &mut Vec<T>,
    codes: &[Code],
    scanner: Scanner,
) -> Option<usize> {
    scanner.vectorise(
        #[inline(always)]
        || blocks.extend(table, codes),
    )
}
