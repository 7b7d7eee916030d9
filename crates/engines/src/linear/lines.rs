//! The values that lie on a run of cells, kept up as the run grows or slides along its line.
//!
//! Each line has a window, with a bit for each value in it. Any run may be asked for: the window is made anew if
//! it cannot be moved there, so the shape of the moves decides only the cost. Windows begin without counts, which
//! is enough for rays, and get them once they are seen to slide.

use grundy_theory::{Budget, Lease, Stop};

use super::nest::Run;
use super::table::Cell;
use super::work::lengthen;

/// The words of a set that are read at a time.
pub const CHUNK: usize = 4;

/// Windows get counts once this many cells have been read again for want of them.
const MOST_WASTE: usize = if cfg!(test) { 16 } else { 1 << 10 };

/// The layout of a set of values: their bits, then a bit for each full word of those, and so on down to one word.
pub struct Levels {
    starts: Vec<usize>,
    words: usize,
    /// A power of two. The last value below it is never a member, so no set is full.
    pub capacity: usize,
}

impl Levels {
    pub fn holding(value: usize) -> Self {
        let capacity = (value + 2).next_power_of_two().max(64 * CHUNK);
        let (mut starts, mut words, mut level) = (vec![0], capacity / 64, capacity / 64);
        while level > 1 {
            level = level.div_ceil(64);
            starts.push(words);
            words += level;
        }
        Self { starts, words, capacity }
    }

    #[inline]
    fn insert(&self, set: &mut [u64], mut at: usize) {
        for start in &self.starts {
            let word = &mut set[start + at / 64];
            *word |= 1 << (at % 64);
            if *word != !0 {
                return;
            }
            at /= 64;
        }
    }

    #[inline]
    fn remove(&self, set: &mut [u64], mut at: usize) {
        for start in &self.starts {
            let word = &mut set[start + at / 64];
            if std::mem::replace(word, *word & !(1 << (at % 64))) != !0 {
                return;
            }
            at /= 64;
        }
    }

    /// The first word of values that is not full.
    #[inline]
    fn first_open(&self, set: &[u64]) -> usize {
        self.starts[1..].iter().rev().fold(0, |at, start| at * 64 + set[start + at].trailing_ones() as usize)
    }
}

/// The cells from `first` up to `end` on one line.
#[derive(Clone, Copy, Default)]
struct Window {
    first: usize,
    end: usize,
    /// The first word of its set that is not full.
    open: usize,
}

/// Where a set starts in [`Lines::sets`], and its first word that is not full. The default is an empty set.
#[derive(Clone, Copy, Default)]
pub struct Set {
    pub start: usize,
    pub open: usize,
}

/// The windows on all lines of one direction. A line is told by its cells modulo the stride, which joins lines
/// that are never in use at the same time.
pub struct Lines {
    stride: usize,
    /// None until one is needed.
    windows: Vec<Window>,
    /// An empty set, and then one for each window.
    pub sets: Vec<u64>,
    /// How often each value occurs in each window; empty unless they slide.
    counts: Vec<u32>,
    /// The cells that were read again for want of counts, less an allowance.
    waste: usize,
    /// The first cell of the last run, and its line.
    last: (usize, usize),
    lease: Lease,
}

impl Lines {
    pub fn new(stride: usize, budget: &Budget) -> Self {
        let (windows, sets, counts) = Default::default();
        Self { stride, windows, sets, counts, waste: 0, last: (0, 0), lease: budget.lease() }
    }

    pub fn slides(&self) -> bool {
        !self.counts.is_empty()
    }

    pub fn is_used(&self) -> bool {
        !self.windows.is_empty()
    }

    /// Empties the windows, and lays them out for `levels`.
    #[cold]
    pub fn reset(&mut self, levels: &Levels) -> Result<(), Stop> {
        self.lay_out(levels, self.is_used(), self.slides())
    }

    fn lay_out(&mut self, levels: &Levels, used: bool, slides: bool) -> Result<(), Stop> {
        *self = Self::new(self.stride, self.lease.budget());
        let [lines, counted] = [used, slides].map(|needed| if needed { self.stride } else { 0 });
        lengthen(&mut self.windows, lines, &mut self.lease)?;
        lengthen(&mut self.sets, (lines + 1).saturating_mul(levels.words), &mut self.lease)?;
        lengthen(&mut self.counts, counted.saturating_mul(levels.capacity), &mut self.lease)
    }

    /// Starts afresh with counts if they have been missed, fit in memory, and cannot overflow in a table of so
    /// many cells. Otherwise forgives some waste.
    #[inline]
    pub fn review(&mut self, levels: &Levels, cells: usize, allowance: usize) -> Result<(), Stop> {
        self.waste = self.waste.saturating_sub(allowance);
        if self.waste <= MOST_WASTE {
            return Ok(());
        }
        let bytes = self.stride.saturating_mul(levels.capacity * size_of::<u32>());
        let fits = bytes < self.lease.budget().available() / 2 && cells / self.stride < u32::MAX as usize;
        if fits { self.lay_out(levels, true, true) } else { Ok(()) }
    }

    /// Moves windows onto runs for as long as each has just grown by one cell, which `cells` holds. Returns how
    /// many it moved.
    #[inline(always)]
    pub fn grow<T: Cell>(&mut self, cells: &[T], runs: &[Run], found: &mut [Set], levels: &Levels) -> usize {
        let (stride, words, (mut last, mut line)) = (self.stride, levels.words, self.last);
        let (windows, sets) =
            (if self.counts.is_empty() { &mut self.windows[..] } else { &mut [] }, &mut self.sets[..]);
        let mut grown = 0;
        for (run, found) in runs.iter().zip(found) {
            let near = line.wrapping_add(run.first.wrapping_sub(last));
            (last, line) = (run.first, if near < stride { near } else { run.first % stride });
            let (Some(window), end) = (windows.get_mut(line), run.first + run.count * stride) else { break };
            if window.first != run.first || window.end + stride != end {
                break;
            }
            let Some(value) = cells.get(window.end).map(|cell| cell.value()) else { break };
            let start = (line + 1) * words;
            let word = &mut sets[start + value / 64];
            *word |= 1 << (value % 64);
            if *word == !0 {
                levels.insert(&mut sets[start..], value);
                window.open = levels.first_open(&sets[start..]);
            }
            (window.end, *found, grown) = (end, Set { start, open: window.open }, grown + 1);
        }
        self.last = (last, line);
        grown
    }

    /// Moves a window onto a run of several cells, and adds the cost of reading them to `work`.
    #[inline(always)]
    pub fn cover<T: Cell>(
        &mut self,
        cells: &[T],
        run: Run,
        levels: &Levels,
        work: &mut usize,
    ) -> Result<Set, Stop> {
        let mut found = [Set::default()];
        if self.grow(cells, &[run], &mut found, levels) == 1 {
            return Ok(found[0]);
        }
        let line = self.last.1;
        *work += self.shift(cells, line, (run.first, run.first + run.count * self.stride), levels)?;
        Ok(Set { start: (line + 1) * levels.words, open: self.windows[line].open })
    }

    #[inline(never)]
    fn shift<T: Cell>(
        &mut self,
        cells: &[T],
        line: usize,
        new: (usize, usize),
        levels: &Levels,
    ) -> Result<usize, Stop> {
        if !self.is_used() {
            self.lay_out(levels, true, false)?;
        }
        let (stride, slides, window) = (self.stride, self.slides(), &mut self.windows[line]);
        let set = &mut self.sets[(line + 1) * levels.words..][..levels.words];
        let counts = if slides { &mut self.counts[line * levels.capacity..] } else { &mut [] };
        let old = (window.first, window.end);
        let mut kept = (old.0.max(new.0), old.1.min(new.1));
        let (overlaps, mut work) = (kept.0 < kept.1, 0);
        let values = |(first, end): (usize, usize)| {
            std::iter::successors(Some(first), move |cell| Some(cell + stride))
                .take_while(move |&cell| cell < end)
                .map(|cell| cells[cell].value())
        };
        if slides {
            for left in if overlaps { [(old.0, kept.0), (kept.1, old.1)] } else { [old, (0, 0)] } {
                for value in values(left) {
                    counts[value] -= 1;
                    if counts[value] == 0 {
                        levels.remove(set, value);
                    }
                }
            }
        } else if kept != old || !overlaps {
            set.fill(0);
            self.waste += kept.1.saturating_sub(kept.0) / stride;
            (kept, work) = ((new.0, new.0), levels.words / 8);
        }
        for entered in if overlaps { [(new.0, kept.0), (kept.1, new.1)] } else { [new, (0, 0)] } {
            for value in values(entered) {
                if slides {
                    counts[value] += 1;
                }
                levels.insert(set, value);
                work += 4;
            }
        }
        *window = Window { first: new.0, end: new.1, open: levels.first_open(set) };
        Ok(work)
    }
}
