//! What the planner asks of an engine that serves one shape of rules.
//!
//! Search solves any game. The other engines are shortcuts: each is built from the typed rules or
//! [declines](Declined), and then covers whole regions of positions at a time. The planner offers them only
//! impartial two-player games that scores do not decide, under the disjunctive sum and with no operator.

use std::any::Any;
use std::sync::Arc;

use grundy_lang::flat::HEADER;
use grundy_lang::{Error, Rules};
use grundy_theory::{Budget, Play};

use crate::checkpoint::Checkpoint;

/// What an engine is built from.
#[derive(Clone)]
pub struct Setup {
    /// The rules as they were written.
    pub written: Arc<Rules>,
    /// The same rules with params and constants folded in and functions inlined.
    pub rules: Arc<Rules>,
    /// `Normal` or `Misere`.
    pub play: Play,
    pub budget: Budget,
    pub checkpoint: Checkpoint,
}

/// What in the rules or the question rules an engine out, in words that follow "because".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declined(pub String);

impl<T: Into<String>> From<T> for Declined {
    fn from(reason: T) -> Self {
        Self(reason.into())
    }
}

/// The value that is wanted of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    /// 0 where the player to move loses and 1 where they win. An engine that meets a draw declines.
    Outcome,
    /// Asked only where it is defined.
    Grundy,
}

/// Every part whose words lie between those of two [flat](grundy_lang::flat) parts of the same shape.
/// Sizes, stages and list lengths are equal in both. Both corners, but not all parts between, are in range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub low: Vec<i64>,
    pub high: Vec<i64>,
}

impl Region {
    pub fn single(part: &[i64]) -> Self {
        Self { low: part.to_vec(), high: part.to_vec() }
    }

    /// How many parts it holds, saturating.
    pub fn volume(&self) -> u64 {
        let sides = self.low.iter().zip(&self.high).map(|(low, high)| high.abs_diff(*low).saturating_add(1));
        sides.fold(1, u64::saturating_mul)
    }

    /// Moves `part` to the next part of the region, the last word changing fastest. False after the last.
    #[inline]
    pub fn advance(&self, part: &mut [i64]) -> bool {
        for index in (HEADER..part.len()).rev() {
            if part[index] < self.high[index] {
                part[index] += 1;
                return true;
            }
            part[index] = self.low[index];
        }
        false
    }
}

/// Counts over the values of a region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub positions: u64,
    pub zeros: u64,
    pub sum: u128,
    pub max: u64,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, value: u64) {
        self.positions += 1;
        self.zeros += u64::from(value == 0);
        self.sum += u128::from(value);
        self.max = self.max.max(value);
    }

    /// The counts over the outcomes, from those over the Grundy values.
    pub fn of_outcomes(self) -> Self {
        Self { sum: (self.positions - self.zeros).into(), max: self.max.min(1), ..self }
    }
}

/// A way of solving one shape of rules.
///
/// An engine never reports an error of the rules, since it may visit positions that play cannot reach. It
/// leaves the positions that depend on such an error unknown, and search then finds the error or the answer.
pub trait Engine: Any + Send {
    /// The name that `-v` shows and that checkpoints store.
    fn name(&self) -> &'static str;

    /// The shortcuts in use, and what in the rules ruled out faster ones: short phrases for `-v`.
    fn notes(&self) -> Vec<String>;

    /// A rough number of nanoseconds that [`Self::cover`] would take. The planner lets search try for a
    /// fraction of the least estimate first, since search visits only what play can reach.
    fn estimate(&mut self, region: &Region, want: Want) -> Result<u64, Declined>;

    /// Solves the region, keeping what it can of earlier work. Only a limit or a checkpoint that cannot be
    /// written is an error. Queries ask for one slightly larger position after another, so an engine that
    /// cannot extend its work should cover a margin.
    fn cover(&mut self, region: &Region, want: Want) -> Result<Result<(), Declined>, Error>;

    /// The value of a part, if it is known without more work.
    fn known(&self, part: &[i64], want: Want) -> Option<u64>;

    /// Whether a sum has this Grundy value, from an engine that can tell with less work than finding the value.
    fn has_value(&mut self, _sum: &[i64], _value: u64) -> Result<Option<bool>, Error> {
        Ok(None)
    }

    /// Writes what has been found to the [checkpoint](Setup::checkpoint). The planner calls this when the work
    /// ends or stops; an engine calls it itself whenever a save is due.
    fn save(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// The counts over a region, if all of it is known.
    fn tally(&self, region: &Region, want: Want) -> Option<Tally> {
        let (mut tally, mut part) = (Tally::default(), region.low.clone());
        loop {
            tally.add(self.known(&part, want)?);
            if !region.advance(&mut part) {
                return Some(tally);
            }
        }
    }
}
