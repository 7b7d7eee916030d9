//! Grundy values, position by position: the mex of the windows on its lines, of its lane, and of a few more cells.

use std::ops::Range;

use grundy_theory::{Budget, Lease, Stop};

use super::bits;
use super::form::{Frame, SLOTS};
use super::lanes::{Gatherer, LANES, Reaches, Seen};
use super::lines::{CHUNK, Levels, Lines, Set};
use super::model::Model;
use super::nest::{Nest, Run};
use super::offsets::Offsets;
use super::space::Space;
use super::table::Cell;
use super::work::{Halt, Meter, Rest, TOO_LARGE, lengthen, list_offsets};

/// A run of no more cells than this is read without a window.
const SHORT: usize = if cfg!(test) { 2 } else { 6 };

/// One kind of linear move.
struct Family {
    nest: Nest,
    lines: Lines,
    /// For a family with one run of options: that of each position of the block.
    runs: [Run; LANES],
    /// The set of each run's values. The first `ready` are found before the block is begun.
    sets: [Set; LANES],
    ready: usize,
    /// Whether the positions of a block all have their runs on different lines.
    apart: bool,
}

impl Family {
    fn new(nest: Nest, space: &Space, budget: &Budget) -> Self {
        let (lines, slope) = (Lines::new(nest.stride(), budget), nest.slope(space.inner()));
        let row = space.layout.high()[space.inner()] - space.layout.low()[space.inner()];
        let apart = slope != 0 && slope * (LANES - 1).min(row as usize) < nest.stride();
        Self { nest, lines, runs: [Run::default(); LANES], sets: [Set::default(); LANES], ready: 0, apart }
    }

    /// Finds the runs of a block, and the sets of those that need none of its values. These loads do not wait
    /// for each other, as they would between one mex and the next.
    fn prepare<T: Cell>(
        &mut self,
        before: &[T],
        lanes: usize,
        levels: &Levels,
        work: &mut usize,
    ) -> Result<(), Stop> {
        let Self { nest, lines, runs, sets, ready, apart } = self;
        *ready = 0;
        while *apart && *ready < lanes {
            let run = runs[*ready];
            if run.count <= SHORT || run.first + (run.count - 1) * nest.stride() >= before.len() {
                break;
            }
            sets[*ready] = lines.cover(before, run, levels, work)?;
            *ready += 1;
            *ready += lines.grow(before, &runs[*ready..lanes], &mut sets[*ready..], levels);
        }
        Ok(())
    }
}

/// The values of a position's options that are in no window of its own.
#[derive(Default)]
struct Loose {
    words: Vec<u64>,
    /// What must be cleared: this many words at the start, and the words of these values.
    dirty: usize,
    singles: Vec<usize>,
}

impl Loose {
    #[inline]
    fn insert(&mut self, value: usize) {
        if self.words[value / 64] == 0 {
            self.singles.push(value);
        }
        bits::set(&mut self.words, value);
    }

    #[inline]
    fn insert_run<T: Cell>(&mut self, cells: &[T], run: Run, stride: usize) {
        (0..run.count).for_each(|place| self.insert(cells[run.first + place * stride].value()));
    }

    #[inline]
    fn unite(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        self.dirty = self.dirty.max(words.len());
        self.words.iter_mut().zip(words).for_each(|(word, more)| *word |= more);
    }

    #[inline]
    fn clear(&mut self) {
        if self.dirty > 0 {
            self.words[..std::mem::take(&mut self.dirty)].fill(0);
        }
        while let Some(value) = self.singles.pop() {
            self.words[value / 64] = 0;
        }
    }
}

pub struct Values<'a> {
    space: &'a Space,
    /// Families with one run of options, and with more.
    single: Vec<Family>,
    multiple: Vec<Family>,
    listed: Vec<Offsets>,
    rest: Option<Rest>,
    gatherer: Gatherer,
    /// The offsets of the row that ends before this cell.
    reaches: (Reaches, usize),
    seen: Vec<Seen>,
    loose: Loose,
    levels: Levels,
    largest: usize,
    meter: Meter,
    lease: Lease,
}

impl<'a> Values<'a> {
    /// `largest` is the largest value in the table so far.
    pub fn new(
        model: &Model,
        space: &'a Space,
        largest: usize,
        gatherer: Gatherer,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let family = |nest| Family::new(nest, space, budget);
        let families = model.linear.iter().map(|piece| space.options(piece).map(family));
        let families = families.collect::<Option<Vec<_>>>().ok_or(TOO_LARGE)?;
        let (single, multiple) = families.into_iter().partition(|family| family.nest.is_single());
        let (listed, mut lease) = (list_offsets(model, space, budget)?, budget.lease());
        lease.grow(
            listed
                .iter()
                .flat_map(|offsets| &offsets.groups)
                .map(|group| group.inner.len() * Reaches::SIZE)
                .sum(),
        )?;
        let rest = model.has_rest().then(|| Rest::new(model, budget)).transpose()?;
        let (reaches, seen, loose) = Default::default();
        let (levels, meter) = (Levels::holding(0), Meter::new(budget));
        let mut values = Self {
            space,
            single,
            multiple,
            listed,
            rest,
            gatherer,
            reaches,
            seen,
            loose,
            levels,
            largest,
            meter,
            lease,
        };
        values.make_room()?;
        Ok(values)
    }

    /// Lays out the sets for the largest value.
    #[cold]
    fn make_room(&mut self) -> Result<(), Stop> {
        self.levels = Levels::holding(self.largest);
        let words = self.levels.capacity / 64;
        lengthen(&mut self.loose.words, words, &mut self.lease)?;
        lengthen(&mut self.seen, if self.listed.is_empty() { 0 } else { words }, &mut self.lease)?;
        self.single
            .iter_mut()
            .chain(&mut self.multiple)
            .try_for_each(|family| family.lines.reset(&self.levels))
    }

    /// How many families have been served by rays, and how many by sliding windows.
    pub fn rays_and_windows(&self) -> [usize; 2] {
        let used = self.single.iter().chain(&self.multiple).filter(|family| family.lines.is_used());
        [false, true].map(|slides| used.clone().filter(|family| family.lines.slides() == slides).count())
    }

    /// Fills some more cells after the first `done`. False if it stopped at a value too large for them.
    pub fn advance<T: Cell>(&mut self, cells: &mut [T], done: &mut usize) -> Result<bool, Halt> {
        let (mut point, inner) = ([0; SLOTS], self.space.inner());
        self.meter.is_due = false;
        while *done < cells.len() && !self.meter.is_due {
            let (row, next) = self.space.row_from(*done, &mut point);
            if !row.is_empty() && std::mem::replace(&mut self.reaches.1, row.end) != row.end {
                self.reaches.0.begin(&self.listed, self.space, &point, row.start);
            }
            *done = row.start;
            while *done < row.end {
                let block = *done..row.end.min(*done + LANES);
                self.reaches.0.move_to(block.start, row.end);
                if !self.block(cells, block.clone(), &point, done)? {
                    return Ok(false);
                }
                if self.meter.is_due && *done < row.end {
                    return Ok(true);
                }
                point[inner] += (*done - block.start) as i64;
            }
            *done = next;
            self.meter.add(64)?;
        }
        Ok(true)
    }

    /// Fills some neighbouring cells, the first of which is at `point`. False if a value is too large for them.
    #[inline(never)]
    fn block<T: Cell>(
        &mut self,
        cells: &mut [T],
        block: Range<usize>,
        point: &Frame,
        done: &mut usize,
    ) -> Result<bool, Halt> {
        let (inner, mut frame, whole) = (self.space.inner(), *point, &self.reaches.0.whole);
        let gathered = if whole.is_empty() { 0 } else { self.largest / 64 + 1 };
        let mut work = LANES * (32 + whole.len() + gathered);
        if gathered > 0 {
            self.gatherer.gather(cells, block.start, whole, self.largest, &mut self.seen[..gathered]);
        }
        for family in self.single.iter_mut().chain(&mut self.multiple) {
            family.lines.review(&self.levels, cells.len(), 2 * block.len())?;
        }
        for family in &mut self.single {
            family.nest.neighbours(point, inner, block.len(), &mut family.runs);
            family.prepare(&cells[..block.start], block.len(), &self.levels, &mut work)?;
        }
        let others = !self.listed.is_empty() || !self.multiple.is_empty() || self.rest.is_some();
        for (lane, cell) in block.enumerate() {
            let mut ended = false;
            if others {
                frame[inner] = point[inner] + lane as i64;
                self.loose.unite(self.seen[..gathered].iter().map(|seen| seen[lane]));
                ended = !self.collect(cells, &mut frame, cell)?;
            }
            let value = if ended { 0 } else { self.mex(cells, lane % LANES, &mut work)? };
            self.loose.clear();
            let Some(stored) = T::new(value) else { return Ok(false) };
            (cells[cell], *done, self.largest) = (stored, cell + 1, self.largest.max(value));
            if value + 1 >= self.levels.capacity {
                self.make_room()?;
                break;
            }
        }
        self.meter.add(work)?;
        Ok(true)
    }

    /// Collects the loose values of a position. False if an `end` holds there.
    #[inline(never)]
    fn collect<T: Cell>(&mut self, cells: &[T], frame: &mut Frame, cell: usize) -> Result<bool, Halt> {
        let Self { loose, levels, meter, .. } = self;
        for reach in self.reaches.0.partial.iter().filter(|reach| (reach.first..=reach.last).contains(&cell))
        {
            loose.insert(cells[cell - reach.back].value());
        }
        let words = self.largest / 64 + 1;
        for Family { nest, lines, .. } in &mut self.multiple {
            nest.runs(frame, &mut |run| {
                let mut work = 16 + words;
                if run.count <= SHORT.max(words / CHUNK) {
                    loose.insert_run(cells, run, nest.stride());
                } else {
                    let Set { start, .. } = lines.cover(cells, run, levels, &mut work)?;
                    loose.unite(lines.sets[start..][..words].iter().copied());
                }
                meter.add(work)
            })?;
        }
        let Some(rest) = &mut self.rest else { return Ok(true) };
        Ok(rest
            .examine((frame, cell), self.space, meter, |option| loose.insert(cells[option].value()))?
            .is_none())
    }

    #[inline(always)]
    fn mex<T: Cell>(&mut self, cells: &[T], lane: usize, work: &mut usize) -> Result<usize, Stop> {
        let mut open = 0;
        for Family { nest, lines, runs, sets, ready, .. } in &mut self.single {
            if lane >= *ready {
                sets[lane] = if runs[lane].count > SHORT {
                    lines.cover(cells, runs[lane], &self.levels, work)?
                } else {
                    self.loose.insert_run(cells, runs[lane], nest.stride());
                    Set::default()
                };
            }
            open = open.max(sets[lane].open);
        }
        let chunk = |words: &[u64], at: usize| *words[at..].first_chunk::<CHUNK>().expect("no set is full");
        let mut at = open / CHUNK * CHUNK;
        loop {
            let union = self.single.iter().fold(chunk(&self.loose.words, at), |union, family| {
                let more = chunk(&family.lines.sets, family.sets[lane].start + at);
                std::array::from_fn(|word| union[word] | more[word])
            });
            let open = (0..CHUNK).fold(0u32, |open, word| open | u32::from(union[word] != !0) << word);
            if open != 0 {
                let word = open.trailing_zeros() as usize;
                return Ok((at + word) * 64 + union[word].trailing_ones() as usize);
            }
            (at, *work) = (at + CHUNK, *work + 2);
        }
    }
}
