//! Computes values from a code: by [rare and common values](super::rare) where that pays, and otherwise heap by
//! heap, with all splits.
//!
//! The mex needs only one option for each value below it. So the kernel marks the values of the single moves and
//! of the first few splits, and then scans the other splits for the least unmarked values, until one of them
//! fails to turn up.

use grundy_theory::{Budget, Lease, Stop};

use super::code::{Code, Split, Stretch};
use super::marked::Marked;
use super::rare::RareAndCommon;
use super::scan::{Scanner, WANTED};
use super::values::{Cell, Values, with_cells};
use super::window::Window;

/// About how many nanoseconds of work lie between two looks at the clock.
pub const SLICE: usize = 1 << 21;

/// Roughly the cycles that a scan loses when it finds a value, and the splits that it tries in a cycle.
const HIT_COST: usize = 60;
const SPLITS_PER_CYCLE: usize = 8;

pub struct Kernel {
    pub scanner: Scanner,
    pub rare: RareAndCommon,
    /// Whether only wins (1) are told from losses (0).
    outcomes: bool,
    /// For each value, one more than the last heap that is known to reach it. So nothing needs clearing.
    stamps: Vec<u32>,
    marked: Marked,
    /// One for each code of the stretch.
    windows: Vec<Window>,
    lease: Lease,
}

impl Kernel {
    pub fn new(outcomes: bool, budget: &Budget) -> Self {
        Self {
            scanner: Scanner::fastest(),
            rare: RareAndCommon::new(budget),
            outcomes,
            stamps: Vec::new(),
            marked: Marked::default(),
            windows: Vec::new(),
            lease: budget.lease(),
        }
    }

    /// Roughly the nanoseconds that the value of the next heap, `n`, takes.
    pub fn cost(&self, stretch: &Stretch, n: usize) -> usize {
        self.rare
            .cost()
            .unwrap_or_else(|| stretch.cost(n) + usize::from(stretch.splits()) * self.marked.aim / 2)
    }

    /// Extends `values` by the quickest method, toward `end` heaps or a little further. The new ones all lie in
    /// `stretch`. It does not watch the clock, but returns where the cost of a heap may have changed.
    pub fn advance(&mut self, values: &mut Values, stretch: &Stretch, end: usize) -> Result<(), Stop> {
        let len = values.len();
        self.rare.extend(values, stretch, end, self.scanner)?;
        if values.len() == len {
            let slice = SLICE.div_ceil(stretch.cost(len) + self.marked.aim / 2);
            let review = if stretch.splits() { len + len / 8 + 1 } else { end };
            self.extend(values, stretch, end.min(len + slice).min(review))?;
        }
        Ok(())
    }

    /// Extends `values` to `end` heaps, with all splits.
    pub fn extend(&mut self, values: &mut Values, stretch: &Stretch, end: usize) -> Result<(), Stop> {
        self.windows.resize_with(self.windows.len().max(stretch.codes.len()), Window::default);
        while values.len() < end {
            let bound = values.bound();
            values.reserve(end - values.len())?;
            lengthen(&mut self.stamps, bound, &mut self.lease)?;
            for (window, code) in self.windows.iter_mut().zip(&stretch.codes) {
                if !code.runs.is_empty() {
                    window.reserve(bound, &mut self.lease)?;
                }
                if marks(code) {
                    self.marked.reserve(bound, &mut self.lease)?;
                }
            }
            let large = with_cells!(&mut values.cells, table => self.fill(table, &stretch.codes, bound, end));
            large.map_or(Ok(()), |value| values.push(value))?;
        }
        Ok(())
    }

    /// Appends values up to `end`, or stops at one that reaches `bound` and returns it.
    fn fill<T: Cell>(
        &mut self,
        table: &mut Vec<T>,
        codes: &[Code],
        bound: usize,
        end: usize,
    ) -> Option<usize> {
        let most = if self.outcomes { 1 } else { usize::MAX };
        let mut residue = table.len() % codes.len();
        while table.len() < end {
            let code = &codes[residue];
            let mex = if bound <= 64 && code.splits.is_empty() && code.runs.is_empty() {
                let mut seen = 0u64;
                single_moves(code, table, |value| seen |= 1 << value);
                seen.trailing_ones() as usize
            } else {
                self.mex(table, code, residue, bound)
            };
            if mex.min(most) >= bound {
                return Some(mex);
            }
            table.push(T::new(mex.min(most)));
            residue = if residue + 1 == codes.len() { 0 } else { residue + 1 };
        }
        None
    }

    fn mex<T: Cell>(&mut self, table: &[T], code: &Code, residue: usize, bound: usize) -> usize {
        let window = (!code.runs.is_empty()).then(|| {
            self.windows[residue].slide(&code.runs, table);
            &self.windows[residue]
        });
        let (stamps, stamp) = (&mut self.stamps[..], table.len() as u32 + 1);
        single_moves(code, table, |value| stamps[value] = stamp);
        let marked = marks(code).then(|| {
            self.marked.mark(table, &code.splits);
            &self.marked
        });
        let unmarked = |mut value: usize| {
            loop {
                let absent = window.map_or(value, |window| window.next_absent(value));
                value = marked.map_or(absent, |marked| marked.next_absent(absent));
                if stamps.get(value) == Some(&stamp) {
                    value += 1;
                } else if value == absent {
                    return value;
                }
            }
        };
        let splits =
            Splits { table, splits: &code.splits, marked: marked.map_or(&[], |marked| &marked.counts) };
        let (mex, waste) = splits.least_missing(self.scanner, bound, unmarked);
        if marks(code) {
            self.marked.steer(waste);
        }
        mex
    }
}

/// Whether the first splits are worth marking. A move that takes any amount reaches most values by itself.
fn marks(code: &Code) -> bool {
    !code.splits.is_empty() && !code.takes_any_amount()
}

/// Gives `reach` the value of each option that is not in a run or a split.
#[inline(always)]
pub fn single_moves<T: Cell>(code: &Code, table: &[T], mut reach: impl FnMut(usize)) {
    let below = |amount: usize| table[table.len() - amount].get();
    if code.wins {
        reach(0);
    }
    for &amount in &code.amounts {
        reach(below(amount));
    }
    for sum in &code.sums {
        reach(sum.fixed.iter().fold(sum.amount.map_or(0, below), |value, &heap| value ^ table[heap].get()));
    }
}

/// The splits of the next heap after `table`.
struct Splits<'a, T> {
    table: &'a [T],
    splits: &'a [Split],
    /// How many of each family are marked, and so left out of the scan.
    marked: &'a [usize],
}

impl<T: Cell> Splits<'_, T> {
    /// The values of the smaller and the larger parts of the splits in a family that are not marked.
    fn rest(&self, family: usize) -> (&[T], &[T]) {
        let (small, large) = self.splits[family].parts(self.table.len());
        let count = self.marked.get(family).copied().unwrap_or(0);
        (&self.table[small][count..], &self.table[large.start..large.end - count])
    }

    /// The least value that `unmarked` yields and no split has. `unmarked(v)` is its least from `v` on.
    ///
    /// The scan goes round and round the splits. A value that turns up gives its place to the next unmarked one,
    /// and the least wanted value is the answer once it has been all the way round. Also returns roughly the
    /// cycles that it took beyond that one round.
    fn least_missing(
        &self,
        scanner: Scanner,
        bound: usize,
        unmarked: impl Fn(usize) -> usize,
    ) -> (usize, usize) {
        let lap: usize = (0..self.splits.len()).map(|family| self.rest(family).0.len()).sum();
        let mut wanted = [unmarked(0); WANTED];
        if lap == 0 {
            return (wanted[0], 0);
        }
        for index in 1..WANTED {
            wanted[index] = unmarked(wanted[index - 1] + 1);
        }
        let (mut deadlines, mut scanned, mut hits) = ([lap; WANTED], 0, 0);
        let (mut family, (mut small, mut large)) = (0, self.rest(0));
        while wanted[0] < bound && scanned < deadlines[0] {
            if small.is_empty() {
                family = (family + 1) % self.splits.len();
                (small, large) = self.rest(family);
            }
            let mut count = small.len().min(deadlines[0] - scanned);
            let cells = wanted.map(|value| T::new(if value < bound { value } else { wanted[0] }));
            if let Some(hit) = scanner.find(&small[..count], &large[large.len() - count..], cells) {
                (count, hits) = (hit + 1, hits + 1);
                let found = (small[hit] ^ large[large.len() - count]).get();
                let next = unmarked(wanted[WANTED - 1] + 1);
                for index in 0..WANTED - 1 {
                    let kept = index + usize::from(wanted[index] >= found);
                    (wanted[index], deadlines[index]) = (wanted[kept], deadlines[kept]);
                }
                (wanted[WANTED - 1], deadlines[WANTED - 1]) = (next, scanned + count + lap);
            }
            (small, large) = (&small[count..], &large[..large.len() - count]);
            scanned += count;
        }
        (wanted[0], hits * HIT_COST + scanned.saturating_sub(lap) / SPLITS_PER_CYCLE)
    }
}

/// Pads `vector` with zeros to at least `len` items.
pub fn lengthen<T: Copy + Default>(vector: &mut Vec<T>, len: usize, lease: &mut Lease) -> Result<(), Stop> {
    if let Some(extra) = len.checked_sub(vector.len()) {
        lease.reserve(vector, extra)?;
        vector.resize(len, T::default());
    }
    Ok(())
}
