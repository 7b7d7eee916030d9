//! Finds a period in the values, and proves that it goes on to the end of the stretch.
//!
//! The theorem is that of Guy and Smith, restated for a [`Code`]. Let `p` be a multiple of the number of codes,
//! and let `G(i + p) = G(i)` whenever `e <= i` and `i + p < n`. If `n` and `n - p` are both in the stretch they
//! have the same code, and under the conditions of [`heaps_needed`] each move of that code reaches the same
//! values from both. Then `G(n) = G(n - p)`. The conditions only get easier as `n` grows, so induction does the
//! rest. Nothing is assumed of the heaps before the stretch, or of the value of the heap 0.

use grundy_lang::numbers;
use grundy_theory::{Budget, Stop};

use super::code::{Code, End, Stretch};
use super::values::{Cell, Values, with_cells};

/// A proved period: `G(n + period) = G(n)` whenever `start <= n` and `n + period <= last`.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The least such heap.
    pub start: usize,
    /// The least period.
    pub period: usize,
    pub last: usize,
    /// Whether its stretch is [endless](Stretch::endless).
    pub endless: bool,
    /// How many values the proof rests on.
    pub needed: usize,
}

impl Cycle {
    /// The heap in the first period that has the value of `heap`, which is at least `start`.
    pub fn fold(&self, heap: usize) -> usize {
        self.start + (heap - self.start) % self.period
    }
}

/// The least `n` from which the induction works for one code, or `None` if it never does.
fn heaps_needed(code: &Code, e: usize, p: usize) -> Option<usize> {
    // Taking k leaves n - k and n - p - k, whose values are equal once n - p - k >= e. Fixed heaps are the same
    // for both.
    let mut needed = e + p + code.reach();
    for run in &code.runs {
        match (run.low, run.high) {
            // From n the run has p more heaps than from n - p. They repeat the values of the p heaps before them,
            // once those are all in the run and from e on.
            (End::At(low), End::Below(amount)) => needed = needed.max(e.max(low) + 2 * p + amount),
            (End::Below(_), End::At(_)) => return None,
            _ => {}
        }
    }
    for split in &code.splits {
        // Write s = n - amount and m = max(e, least), and let s >= 2m + 2p. A split a <= b of s - p has b >= m,
        // so (a, b + p) is a split of s with the same value. A split a <= b of s has b - p >= m, so (a, b - p)
        // has the same value, and is a split of s - p unless its parts are closer than the gap. In that case
        // 2a > s - p - gap. So if s >= 2m + 3p + gap then a - p >= m, and (a - p, b) serves instead.
        let spare = if split.gap == 0 { 0 } else { p + split.gap };
        needed = needed.max(split.amount + 2 * e.max(split.least) + 2 * p + spare);
    }
    Some(needed)
}

/// The period that the values so far prove, if any. The last of them must lie in `stretch`.
pub fn prove(values: &Values, stretch: &Stretch, budget: &Budget) -> Result<Option<Cycle>, Stop> {
    with_cells!(&values.cells, table => prove_in(table, stretch, budget))
}

fn prove_in<T: Cell>(table: &[T], stretch: &Stretch, budget: &Budget) -> Result<Option<Cycle>, Stop> {
    let len = table.len();
    // A proof needs at least this many values at the end to repeat earlier ones.
    let share = if stretch.splits() || stretch.takes_any_amount() { len / 2 } else { 1 };
    let tail = stretch.reach().max(share);
    let longest = len.saturating_sub(tail.max(stretch.from));
    let Some(p) = least_shift(table, tail, longest, stretch.codes.len(), budget)? else { return Ok(None) };
    let start = (0..len - p).rfind(|&heap| table[heap] != table[heap + p]).map_or(0, |heap| heap + 1);
    let needed = stretch
        .codes
        .iter()
        .try_fold(stretch.from + p, |most, code| Some(most.max(heaps_needed(code, start, p)?)));
    Ok(needed.filter(|&needed| needed <= len).map(|needed| {
        let period = least_period(&table[start..start + p]);
        Cycle { start, period, last: stretch.last, endless: stretch.endless, needed }
    }))
}

/// The least multiple of `step`, up to `longest`, by which the last `tail` values can be shifted onto equal ones.
/// A rolling hash picks the shifts that are worth comparing, so this takes linear time and no memory.
fn least_shift<T: Cell>(
    table: &[T],
    tail: usize,
    longest: usize,
    step: usize,
    budget: &Budget,
) -> Result<Option<usize>, Stop> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    if longest < step {
        return Ok(None);
    }
    let (len, digit) = (table.len(), |cell: T| cell.get() as u64);
    let ending = &table[len - tail..];
    let (target, weight) = ending.iter().rev().fold((0u64, 1u64), |(hash, weight), &cell| {
        (hash.wrapping_mul(BASE).wrapping_add(digit(cell)), weight.wrapping_mul(BASE))
    });
    let mut hash = target;
    for shift in 1..=longest {
        let (enters, leaves) = (digit(table[len - tail - shift]), digit(table[len - shift]));
        hash = hash.wrapping_mul(BASE).wrapping_add(enters.wrapping_sub(leaves.wrapping_mul(weight)));
        if hash == target && shift.is_multiple_of(step) && table[len - tail - shift..len - shift] == *ending {
            return Ok(Some(shift));
        }
        if shift.is_multiple_of(1 << 20) {
            budget.check()?;
        }
    }
    Ok(None)
}

/// The least period of `block` repeated for ever, which divides its length.
fn least_period<T: Cell>(mut block: &[T]) -> usize {
    let mut primes = Vec::new();
    numbers::prime_factors(block.len() as i64, &mut primes).expect("a length is not negative");
    for prime in primes {
        let shorter = block.len() / prime as usize;
        if block[shorter..] == block[..block.len() - shorter] {
            block = &block[..shorter];
        }
    }
    block.len()
}
