//! Grows the table of values stretch by stretch, and stops where a period takes over.

use grundy_lang::Error;

use super::code::Stretch;
use super::game::Game;
use super::kernel::Kernel;
use super::literal::Literal;
use super::period::{self, Cycle};
use super::read::read;
use super::values::Values;
use crate::engine::{Declined, Tally, Want};

/// The most heaps that a table holds, so that counts of heaps fit 32 bits.
pub const MOST_HEAPS: usize = u32::MAX as usize;

/// About how many nanoseconds of work lie between two looks at the clock.
const SLICE: usize = 1 << 21;

/// Where the next values come from.
enum Source {
    Code(Stretch),
    /// The rules themselves, for the heaps before this one.
    Rules(usize),
    /// The next heap cannot be solved.
    Blocked(Declined),
}

pub struct Table {
    pub game: Game,
    pub values: Values,
    pub kernel: Kernel,
    /// A period that gives the values from the end of the table to its `last` heap.
    pub cycle: Option<Cycle>,
    source: Source,
    /// Made when first needed, since it compiles the rules.
    literal: Option<Literal>,
    /// How long the table is when a period is next looked for.
    next_test: usize,
}

impl Table {
    pub fn new(game: Game) -> Self {
        let (values, kernel) = (Values::new(&game.budget), Kernel::new(game.outcomes, &game.budget));
        Self { game, values, kernel, cycle: None, source: Source::Rules(0), literal: None, next_test: 32 }
    }

    /// How many heaps, from 0, have a known value.
    #[inline]
    pub fn known(&self) -> usize {
        self.cycle.map_or(self.values.len(), |cycle| cycle.last + 1)
    }

    /// The value of a heap below [`Self::known`].
    #[inline]
    pub fn get(&self, heap: usize) -> usize {
        match &self.cycle {
            Some(cycle) if heap >= self.values.len() => cycle.value(heap, &self.values),
            _ => self.values.get(heap),
        }
    }

    /// Why the table can grow no further, if it cannot.
    pub fn blocked(&self) -> Option<&Declined> {
        if let Source::Blocked(reason) = &self.source { Some(reason) } else { None }
    }

    /// The counts over the heaps `low..end`, which are all known.
    pub fn tally(&self, low: usize, end: usize, want: Want) -> Tally {
        let len = self.values.len();
        let mut tally = self.values.tally(low.min(len)..end.min(len), want);
        let Some(cycle) = self.cycle else { return tally };
        // Each heap of one period stands for an arithmetic progression. Beyond the table, one that rises has no 0.
        for heap in (low.max(len)..end).take(cycle.period) {
            let (value, count) = (self.get(heap), (end - heap).div_ceil(cycle.period));
            let (first, step) = if want == Want::Grundy { (value, cycle.saltus) } else { (value.min(1), 0) };
            let last = first + step * (count - 1);
            tally.positions += count as u64;
            tally.zeros += if value == 0 { count as u64 } else { 0 };
            tally.sum += (first as u128 + last as u128) * count as u128 / 2;
            tally.max = tally.max.max(last as u64);
        }
        tally
    }

    /// Works until the value of `heap` is known.
    pub fn reach(&mut self, heap: usize) -> Result<Result<(), Declined>, Error> {
        while self.known() <= heap {
            if let Some(reason) = self.blocked() {
                return Ok(Err(reason.clone()));
            }
            if self.known() >= MOST_HEAPS {
                let size = self.game.size(self.known());
                return Ok(Err(format!(
                    "no period carries the values to heap {size}, and no table is that long"
                )
                .into()));
            }
            self.step(heap + 1).map_err(|error| error.reached(|| self.progress()))?;
        }
        Ok(Ok(()))
    }

    fn progress(&self) -> String {
        match self.known().checked_sub(1).map(|last| self.game.size(last)) {
            Some(last) if self.cycle.is_none() => {
                format!("the heaps up to {last} are solved, and prove no period")
            }
            Some(last) => format!("the heaps up to {last} are solved"),
            None => String::new(),
        }
    }

    /// Does a few milliseconds of the work toward `goal` heaps.
    fn step(&mut self, goal: usize) -> Result<(), Error> {
        let len = self.values.len();
        self.game.budget.report("heaps", len as u64, (goal <= MOST_HEAPS).then_some(goal as u64))?;
        let goal = goal.min(MOST_HEAPS);
        if let Some(cycle) = self.cycle {
            // The rules change after the period's last heap, so what follows needs the whole table.
            for heap in len..(cycle.last + 1).min(len + SLICE / 4) {
                self.values.push(cycle.value(heap, &self.values))?;
            }
            self.cycle.take_if(|cycle| cycle.last < self.values.len());
            return Ok(());
        }
        match &self.source {
            Source::Code(stretch) if len <= stretch.last => {
                let slice = SLICE.div_ceil(stretch.cost(len));
                // A small margin spares a query that asks for one heap after another most of its calls.
                let end = (goal + slice / 64).min(len + slice).min(stretch.last + 1).min(MOST_HEAPS);
                self.kernel.extend(&mut self.values, stretch, end.min(self.next_test.max(len + 1)))?;
                let len = self.values.len();
                if len >= self.next_test {
                    self.cycle = period::prove(&self.values, stretch, self.game.outcomes, &self.game.budget)?;
                    // A test takes linear time. That is nothing beside splits, but as much as a subtraction game.
                    self.next_test = len + if stretch.splits() { len / 8 } else { len };
                }
            }
            &Source::Rules(end) if len < end => {
                let game = &self.game;
                let literal =
                    self.literal.get_or_insert_with(|| Literal::new(game.rules.clone(), &game.budget));
                match literal.value(game, &self.values)? {
                    Ok(value) => self.values.push(value)?,
                    Err(reason) => self.source = Source::Blocked(reason),
                }
            }
            _ => {
                // An obstacle may be gone at larger heaps, so read the rules again from time to time.
                let until = |last: usize| Source::Rules(last.min(2 * len + 64) + 1);
                self.source =
                    read(&self.game, len).map_or_else(|obstacle| until(obstacle.last), Source::Code);
            }
        }
        Ok(())
    }
}
