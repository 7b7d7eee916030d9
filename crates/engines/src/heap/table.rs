//! Grows the table of values stretch by stretch, and stops where a period takes over.

use grundy_lang::Error;

use super::code::Stretch;
use super::game::Game;
use super::kernel::{Kernel, SLICE};
use super::literal::Literal;
use super::period::{self, Cycle};
use super::read::read;
use super::values::Values;
use crate::engine::{Declined, Tally, Want};

/// The most heaps that a table holds, so that counts of heaps fit 32 bits.
pub const MOST_HEAPS: usize = u32::MAX as usize;

/// The checkpoint's section: the number of heaps, and then the value of each.
const SECTION: &str = "heap-values/1";

/// A period is first looked for after this many heaps. They cost next to nothing, and small answers then rest on
/// play alone.
pub const FIRST_TEST: usize = 1 << 12;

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
    /// How many values the checkpoint holds, once it has been read.
    saved: Option<usize>,
}

impl Table {
    pub fn new(game: Game) -> Self {
        let (values, kernel) = (Values::new(&game.budget), Kernel::new(game.outcomes, &game.budget));
        let source = Source::Rules(0);
        Self { game, values, kernel, cycle: None, source, literal: None, next_test: FIRST_TEST, saved: None }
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
        if self.saved.is_none() {
            self.restore()?;
        }
        while self.known() <= heap {
            if self.game.checkpoint.is_due() {
                self.save()?;
            }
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

    /// Writes the values to the checkpoint, if it has fewer.
    pub fn save(&mut self) -> Result<(), Error> {
        let values = &self.values;
        if self.saved.is_some_and(|saved| saved < values.len()) {
            self.game.checkpoint.save(SECTION, |out| {
                out.number(values.len() as u64)?;
                (0..values.len()).try_for_each(|heap| out.number(values.get(heap) as u64))
            })?;
            self.saved = Some(values.len());
        }
        Ok(())
    }

    /// Reads the values in the checkpoint. A period is not stored, but proved from them again.
    fn restore(&mut self) -> Result<(), Error> {
        let Self { game, values, .. } = self;
        let most = if game.outcomes { 1 } else { u32::MAX.into() };
        game.checkpoint.restore(SECTION, |input| {
            let len = input.number()?;
            if len > MOST_HEAPS.min(game.last() + 1) as u64 {
                return Err(input.damaged());
            }
            for heap in 0..len as usize {
                match input.number()? {
                    value if value > most => return Err(input.damaged()),
                    // A limit may have cut an earlier reading short.
                    _ if heap < values.len() => {}
                    value => values.push(value as usize)?,
                }
                if heap.is_multiple_of(SLICE / 8) {
                    game.budget.check()?;
                }
            }
            Ok(())
        })?;
        if let Some(Ok(stretch)) = values.len().checked_sub(1).map(|last| read(game, last)) {
            self.cycle = period::prove(values, &stretch, game.outcomes, &game.budget)?;
        }
        self.saved = Some(values.len());
        Ok(())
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
                let cost = self.kernel.cost(stretch, len);
                let slice = SLICE.div_ceil(cost);
                // A small margin spares a query that asks for one heap after another most of its calls.
                let end = (goal + slice / 64).min(len + slice).min(stretch.last + 1).min(MOST_HEAPS);
                self.kernel.advance(&mut self.values, stretch, end.min(self.next_test.max(len + 1)))?;
                let len = self.values.len();
                if len >= self.next_test {
                    self.cycle = period::prove(&self.values, stretch, self.game.outcomes, &self.game.budget)?;
                    // A test takes linear time, about as much as a subtraction game. Dearer heaps are tested sooner.
                    self.next_test = len + len / if stretch.splits() { (cost / 8).clamp(2, 8) } else { 1 };
                }
            }
            &Source::Rules(end) if len < end => {
                let game = &self.game;
                let literal = match &mut self.literal {
                    Some(literal) => literal,
                    empty => empty.insert(Literal::new(game.rules.clone(), &game.budget)?),
                };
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
