//! Gathers the moves that the paths find into a [`Code`].

use std::collections::BTreeMap;

use super::Halt;
use super::linear::{AMOUNT, Linear, PART, Probe};
use super::path::Path;
use crate::heap::code::{Code, End, Run, Split, Sum};

/// A run of at most this many amounts is quicker as single moves.
const SHORT_RUN: usize = 16;
/// The most splits with a fixed part that a code lists one by one.
const MOST_SUMS: usize = 1 << 12;

const NOT_SMALLER: Halt = Halt::Obstacle("can leave a heap that is no smaller");
const PROPORTION: Halt = Halt::Obstacle("takes or leaves a share of the heap, not a number of tokens");

/// The moves from the heaps of one residue.
pub struct Moves {
    heap: Linear,
    code: Code,
    /// Whether a move leaves nothing at all.
    clears: bool,
    /// The ranges of single heaps that a move can leave.
    runs: Vec<(Linear, Linear)>,
    /// For each amount, the ranges of the smaller part of a split.
    splits: BTreeMap<usize, Vec<(Linear, Linear)>>,
}

impl Moves {
    pub fn new(heap: Linear) -> Self {
        Self { heap, code: Code::default(), clears: false, runs: Vec::new(), splits: BTreeMap::new() }
    }

    /// Adds the moves to `parts` under every binding that takes `path`.
    pub fn add(&mut self, parts: &[Linear], path: &mut Path) -> Result<(), Halt> {
        let (fixed, moving): (Vec<Linear>, Vec<Linear>) =
            parts.iter().partition(|part| part.as_constant().is_some());
        if let [part] = moving[..]
            && fixed.is_empty()
        {
            return self.add_single(part, path);
        }
        if !moving.is_empty() {
            path.define(AMOUNT, moving.iter().fold(self.heap, |rest, &part| rest - part))?;
        }
        match moving[..] {
            [] | [_] => {}
            [part, _] if fixed.is_empty() => path.define(PART, part)?,
            _ => return Err(Halt::Obstacle("splits a heap in more than two")),
        }
        path.project()?;
        let varies = Halt::Obstacle("splits a heap after taking an amount that has no small bound");
        let amount =
            (!moving.is_empty()).then(|| path.settle(Linear::variable(AMOUNT), varies)).transpose()?;
        match amount {
            Some(amount) if moving.len() == 2 => self.add_splits(amount, path),
            _ => self.add_sum(&fixed, amount, &mut path.probe),
        }
    }

    fn add_single(&mut self, part: Linear, path: &mut Path) -> Result<(), Halt> {
        let (least, most) = if part.has_variables() {
            path.define(AMOUNT, self.heap - part)?;
            path.project()?;
            path.range(AMOUNT)?
        } else {
            path.project()?;
            (self.heap - part, self.heap - part)
        };
        if !path.probe.holds(least - 1) {
            return Err(NOT_SMALLER);
        }
        match (natural(least), natural(most)) {
            (Ok(least), Ok(most)) if most - least < SHORT_RUN => self.code.amounts.extend(least..=most),
            _ => self.runs.push((self.heap - most, self.heap - least)),
        }
        Ok(())
    }

    fn add_sum(&mut self, fixed: &[Linear], amount: Option<Linear>, probe: &mut Probe) -> Result<(), Halt> {
        let mut taken = fixed.iter().map(|&part| self.heap - part).chain(amount);
        if !taken.all(|taken| probe.holds(taken - 1)) {
            return Err(NOT_SMALLER);
        }
        if fixed.is_empty() {
            self.clears = true;
            return Ok(());
        }
        let fixed = fixed.iter().map(|&part| natural(part)).collect::<Result<_, _>>()?;
        self.code.sums.push(Sum { fixed, amount: amount.map(natural).transpose()? });
        Ok(())
    }

    fn add_splits(&mut self, amount: Linear, path: &mut Path) -> Result<(), Halt> {
        let (low, high) = path.range(PART)?;
        let (total, probe) = (self.heap - amount, &mut path.probe);
        let amount = natural(amount).map_err(|_| Halt::Obstacle("adds tokens as it splits a heap"))?;
        let half = total.over(2)?;
        // The first part is the smaller one up to the half, and the second part beyond it.
        for (low, high) in [(low, high), (total - high, total - low)] {
            if probe.holds(half - low) {
                if !probe.holds(low + amount as i64 - 1) {
                    return Err(NOT_SMALLER);
                }
                self.splits.entry(amount).or_default().push((low, probe.min(high, half)));
            }
        }
        Ok(())
    }

    pub fn into_code(mut self, misere: bool, probe: &mut Probe) -> Result<Code, Halt> {
        for (low, high) in probe.union(std::mem::take(&mut self.runs)) {
            let end =
                |part| natural(part).map(End::At).or_else(|_| natural(self.heap - part).map(End::Below));
            self.code.runs.push(Run { low: end(low)?, high: end(high)? });
        }
        for (amount, ranges) in std::mem::take(&mut self.splits) {
            for (low, high) in probe.union(ranges) {
                self.finish_splits(amount, natural(low)?, high)?;
            }
        }
        let mut code = self.code;
        code.wins = if misere { !self.clears && !code.has_moves() } else { self.clears };
        code.amounts.sort_unstable();
        code.amounts.dedup();
        code.sums.sort_unstable();
        code.sums.dedup();
        Ok(code)
    }

    /// Adds the splits whose smaller part runs from `least` to `high`.
    fn finish_splits(&mut self, amount: usize, least: usize, high: Linear) -> Result<(), Halt> {
        match natural(high) {
            Ok(most) if self.code.sums.len() + (most - least) >= MOST_SUMS => return Err(Halt::TOO_LARGE),
            Ok(most) => {
                let sums = (least..=most).map(|part| Sum { fixed: vec![part], amount: Some(amount + part) });
                self.code.sums.extend(sums);
            }
            Err(_) => {
                let gap = natural(self.heap - amount as i64 - high - high)?;
                self.code.splits.push(Split { amount, least, gap });
            }
        }
        Ok(())
    }
}

/// The form as a number of tokens, small enough that a few such can be added.
fn natural(form: Linear) -> Result<usize, Halt> {
    let number = form.as_constant().and_then(|number| usize::try_from(number).ok()).ok_or(PROPORTION)?;
    if number <= usize::MAX / 8 { Ok(number) } else { Err(Halt::TOO_LARGE) }
}
