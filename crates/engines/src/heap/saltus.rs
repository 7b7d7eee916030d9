//! Proves arithmetic periods, `G(n + p) = G(n) + s`, of games in which a move may take any amount.
//!
//! Let the equation hold from `e` on, as far as the table goes, with `e` above every heap that the code names,
//! and let the conditions of the plain [period](super::period) hold, so that the moves from `n + p` match those
//! from `n`. Let `B` be the largest value of the heaps below `e + p`. Three facts about each heap `n` of the last
//! period give `G(n + p) = G(n) + s`, and then hold of `n + p` too:
//!
//! 1. The options that `n` shares with all larger heaps have every value up to `B + s`. Above that, a move
//!    that does not split reaches `w + s` from `n + p` exactly when it reaches `w` from `n`.
//! 2. Every value below `G(n)` is reached by such a move, or by a split `(a, b)` with `G(a) < s`. Where there
//!    are splits, `s` must be a power of two, so the split `(a, b + p)` has a value that is `s` higher.
//! 3. No split can have the value `G(n)`, for a reason that lasts. Write each value as `s * H + L` with `L < s`.
//!    Adding `p` to `n` and to one part keeps every `L`, and keeps `H(a) + H(b) - H(n)`. An xor is at most the
//!    sum and has its parity, so a split is safe if `L(a) ^ L(b) != L(n)`, or if that difference is negative or odd.

use grundy_theory::{Budget, Stop};

use super::code::{Code, End, Stretch};
use super::kernel::lengthen;
use super::values::Cell;

/// Whether the theorem is about this kind of stretch.
pub fn applies(stretch: &Stretch) -> bool {
    let plain_sums = |code: &Code| code.sums.iter().all(|sum| sum.amount.is_none() && sum.fixed.len() == 1);
    stretch.codes.iter().all(|code| code.takes_any_amount() && plain_sums(code))
}

/// A heap above all those that the codes name.
pub fn above_named_heaps(stretch: &Stretch) -> usize {
    let ends = stretch.codes.iter().flat_map(|code| &code.runs).flat_map(|run| [run.low, run.high]);
    let ends = ends.filter_map(|end| if let End::At(heap) = end { Some(heap) } else { None });
    let fixed = stretch.codes.iter().flat_map(|code| &code.sums).flat_map(|sum| sum.fixed.iter().copied());
    ends.chain(fixed).max().map_or(0, |heap| heap + 1)
}

/// Whether the three facts hold of the last `p` heaps.
pub fn persists<T: Cell>(
    table: &[T],
    stretch: &Stretch,
    (e, p, s): (usize, usize, usize),
    budget: &Budget,
) -> Result<bool, Stop> {
    if stretch.splits() && !s.is_power_of_two() {
        return Ok(false);
    }
    let floor = table[..e + p].iter().map(|cell| cell.get()).max().unwrap_or(0) + s;
    // Without splits only the first fact needs checking, and it passes from a heap to the next with its code.
    let heaps = if stretch.splits() { p } else { stretch.codes.len() };
    let (mut reached, mut lease) = (Vec::new(), budget.lease());
    for n in (table.len() - p..).take(heaps) {
        budget.check()?;
        let (code, value) = (&stretch.codes[n % stretch.codes.len()], table[n].get());
        if value <= floor {
            return Ok(false);
        }
        reached.clear();
        lengthen(&mut reached, value, &mut lease)?;
        let mut options = Options { table, code, n, reached: &mut reached };
        if !(options.shared_cover(floor) && (code.splits.is_empty() || options.splits_last(s))) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The options of heap `n`, and which of the values below its own have been reached.
struct Options<'a, T> {
    table: &'a [T],
    code: &'a Code,
    n: usize,
    reached: &'a mut [bool],
}

impl<T: Cell> Options<'_, T> {
    fn reach(&mut self, values: impl IntoIterator<Item = usize>) {
        for value in values {
            if let Some(reached) = self.reached.get_mut(value) {
                *reached = true;
            }
        }
    }

    fn reach_runs(&mut self, shared: bool) {
        let Self { table, code, n, .. } = *self;
        for run in code.runs.iter().filter(|run| matches!(run.low, End::At(_)) == shared) {
            self.reach(table[run.heaps(n)].iter().map(|cell| cell.get()));
        }
    }

    /// The first fact.
    fn shared_cover(&mut self, floor: usize) -> bool {
        let Self { table, code, .. } = *self;
        self.reach(code.wins.then_some(0));
        self.reach(code.sums.iter().map(|sum| table[sum.fixed[0]].get()));
        self.reach_runs(true);
        !self.reached[..=floor].contains(&false)
    }

    /// The second and the third fact.
    fn splits_last(&mut self, s: usize) -> bool {
        let Self { table, code, n, .. } = *self;
        let value = table[n].get();
        self.reach_runs(false);
        self.reach(code.amounts.iter().map(|amount| table[n - amount].get()));
        for (small, large) in code.splits.iter().map(|split| split.parts(n)) {
            for (a, b) in small.zip(large.rev()).map(|(a, b)| (table[a].get(), table[b].get())) {
                let excess = (a / s + b / s).checked_sub(value / s);
                if (a ^ b) % s == value % s && excess.is_some_and(|excess| excess % 2 == 0) {
                    return false;
                }
                self.reach((a < s).then_some(a ^ b));
            }
        }
        !self.reached.contains(&false)
    }
}
