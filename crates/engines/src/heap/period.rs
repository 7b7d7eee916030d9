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
use super::saltus;
use super::values::{Cell, Values, with_cells};

/// A proved period: `G(n + period) = G(n) + saltus` whenever `start <= n` and `n + period <= last`.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The least such heap.
    pub start: usize,
    /// The least period.
    pub period: usize,
    pub saltus: usize,
    pub last: usize,
    /// Whether its stretch is [endless](Stretch::endless).
    pub endless: bool,
    /// How many values the proof rests on.
    pub needed: usize,
}

impl Cycle {
    /// The value of a heap from `start` on.
    #[inline]
    pub fn value(&self, heap: usize, values: &Values) -> usize {
        let (laps, offset) = ((heap - self.start) / self.period, (heap - self.start) % self.period);
        values.get(self.start + offset) + laps * self.saltus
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

/// Whether the values of a stretch grow without bound: a heap differs in value from each of its options, so if
/// a move may take any amount then no Grundy value comes back for ever.
pub fn grows(stretch: &Stretch, outcomes: bool) -> bool {
    !outcomes && stretch.takes_any_amount()
}

/// Whether any theorem here is about this kind of stretch.
pub fn is_provable(stretch: &Stretch, outcomes: bool) -> bool {
    !grows(stretch, outcomes) || saltus::applies(stretch)
}

/// The period that the values so far prove, if any. The last of them must lie in `stretch`.
pub fn prove(
    values: &Values,
    stretch: &Stretch,
    outcomes: bool,
    budget: &Budget,
) -> Result<Option<Cycle>, Stop> {
    with_cells!(&values.cells, table => match grows(stretch, outcomes) {
        false => prove_plain(table, stretch, budget),
        true if saltus::applies(stretch) => prove_arithmetic(table, stretch, budget),
        true => Ok(None),
    })
}

fn prove_plain<T: Cell>(table: &[T], stretch: &Stretch, budget: &Budget) -> Result<Option<Cycle>, Stop> {
    if is_plainly_new(table, tail(table.len(), stretch)) {
        return Ok(None);
    }
    let term = |heap: usize| table[heap].get();
    let Some((start, p)) = repetition(term, table.len(), stretch, budget)? else { return Ok(None) };
    Ok(stretch_needs(stretch, start, p).filter(|&needed| needed <= table.len()).map(|needed| {
        let period = least_period(term, start, p);
        Cycle { start, period, saltus: 0, last: stretch.last, endless: stretch.endless, needed }
    }))
}

fn prove_arithmetic<T: Cell>(table: &[T], stretch: &Stretch, budget: &Budget) -> Result<Option<Cycle>, Stop> {
    let step = |heap: usize| table[heap + 1].get().wrapping_sub(table[heap].get());
    let Some((start, p)) = repetition(step, table.len() - 1, stretch, budget)? else { return Ok(None) };
    let rise = |by: usize| table[start + by].get().saturating_sub(table[start].get());
    let e = start.max(saltus::above_named_heaps(stretch));
    // A larger saltus lets more splits serve in the proof.
    for p in [p, 2 * p, 4 * p] {
        let fits = stretch_needs(stretch, e, p).is_some_and(|needed| needed <= table.len());
        if fits && (1..=p).contains(&rise(p)) && saltus::persists(table, stretch, (e, p, rise(p)), budget)? {
            let period = least_period(step, start, p);
            // The saltus is at most the period, so the values fit wherever the heaps leave a bit to spare.
            let (last, endless) = (stretch.last.min(usize::MAX / 2), stretch.endless);
            return Ok(Some(Cycle {
                start,
                period,
                saltus: rise(period),
                last,
                endless,
                needed: table.len(),
            }));
        }
    }
    Ok(None)
}

fn stretch_needs(stretch: &Stretch, e: usize, p: usize) -> Option<usize> {
    stretch.codes.iter().try_fold(stretch.from + p, |most, code| Some(most.max(heaps_needed(code, e, p)?)))
}

/// About how many of `len` terms a proof needs at the end that repeat earlier ones.
fn tail(len: usize, stretch: &Stretch) -> usize {
    let share = if stretch.splits() || stretch.takes_any_amount() { len / 2 } else { 0 };
    stretch.reach().max(share).max(1)
}

/// Whether a quick look shows that the last `tail` values occur nowhere earlier. It tries many places at once, and
/// gives up where they match for long.
fn is_plainly_new<T: Cell>(table: &[T], tail: usize) -> bool {
    const PLACES: usize = 64;
    let Some(last) = table.len().checked_sub(tail + PLACES) else { return false };
    let (wanted, mut patience) = (&table[table.len() - tail..], table.len() / 4);
    (0..last).step_by(PLACES).chain([last]).all(|first| {
        let mut differences = [T::new(0); PLACES];
        let steps =
            wanted.iter().zip(table[first..].windows(PLACES)).take(patience).position(|(&value, cells)| {
                let mut matches = false;
                for (difference, &cell) in differences.iter_mut().zip(cells) {
                    *difference = *difference | (cell ^ value);
                    matches |= *difference == T::new(0);
                }
                !matches
            });
        steps.inspect(|steps| patience -= steps).is_some()
    })
}

/// Where the last of `len` terms start to repeat, and the least period that a proof could use.
fn repetition(
    term: impl Fn(usize) -> usize + Copy,
    len: usize,
    stretch: &Stretch,
    budget: &Budget,
) -> Result<Option<(usize, usize)>, Stop> {
    let tail = tail(len, stretch);
    let (step, longest) = (stretch.codes.len(), len.saturating_sub(tail.max(stretch.from)));
    if longest < step {
        return Ok(None);
    }
    // A rolling hash picks the shifts that are worth comparing, so this takes linear time and no memory.
    const BASE: usize = 0x9e37_79b9_7f4a_7c15_u64 as usize;
    let (target, weight) = (len - tail..len).rev().fold((0usize, 1usize), |(hash, weight), index| {
        (hash.wrapping_mul(BASE).wrapping_add(term(index)), weight.wrapping_mul(BASE))
    });
    let mut hash = target;
    for p in 1..=longest {
        let change = term(len - tail - p).wrapping_sub(term(len - p).wrapping_mul(weight));
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        if hash == target && p.is_multiple_of(step) {
            let start =
                (0..len - p).rfind(|&index| term(index) != term(index + p)).map_or(0, |index| index + 1);
            if start + p + tail <= len {
                return Ok(Some((start, p)));
            }
        }
        if p.is_multiple_of(1 << 20) {
            budget.check()?;
        }
    }
    Ok(None)
}

/// The least period of terms that have the period `p` from `start` on. It divides `p`.
fn least_period(term: impl Fn(usize) -> usize, start: usize, mut p: usize) -> usize {
    let mut primes = Vec::new();
    numbers::prime_factors(p as i64, &mut primes).expect("a period is not negative");
    for prime in primes {
        let shorter = p / prime as usize;
        if (start + shorter..start + p).all(|index| term(index) == term(index - shorter)) {
            p = shorter;
        }
    }
    p
}
