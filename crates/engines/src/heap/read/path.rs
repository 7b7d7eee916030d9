//! One way through a rule: the choices made, and what they say about the loop variables.
//!
//! A rule is run once for each sequence of choices. Each run replays the choices of the one before, up to the
//! last that has an alternative left, so the code that follows a path reads like a plain interpreter.

use super::Halt;
use super::linear::{LOOPS, Linear, Probe, VARIABLES};
use super::system::System;

/// The most steps that one reading of the rules may take.
const MOST_STEPS: usize = 1 << 20;
/// The steps that a piece of elimination counts for.
const ELIMINATION: usize = 16;
/// The most values of a variable that are tried one by one.
const MOST_VALUES: i128 = 1 << 12;

pub struct Path {
    pub probe: Probe,
    pub steps: usize,
    system: System,
    /// The range of each loop variable, in terms of those before it.
    loops: Vec<(Linear, Linear)>,
    /// The variables that have been given one value. The system no longer mentions them.
    settled: [Option<i128>; VARIABLES],
    /// Each choice, and how many alternatives it has.
    choices: Vec<(usize, usize)>,
    replayed: usize,
}

impl Path {
    pub fn new(probe: Probe, steps: usize) -> Self {
        let (system, settled) = (System::default(), [None; VARIABLES]);
        Self { probe, steps, system, loops: Vec::new(), settled, choices: Vec::new(), replayed: 0 }
    }

    /// Starts the next path. False after the last, when it is ready for another rule.
    pub fn advance(&mut self) -> bool {
        (self.system, self.settled, self.replayed) = (System::default(), [None; VARIABLES], 0);
        self.loops.clear();
        while let Some((choice, count)) = self.choices.pop() {
            if choice + 1 < count {
                self.choices.push((choice + 1, count));
                return true;
            }
        }
        false
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps += steps;
        if self.steps <= MOST_STEPS { Ok(()) } else { Err(Halt::TOO_LARGE) }
    }

    /// Takes each number below `count` in turn.
    pub fn choose(&mut self, count: usize) -> Result<usize, Halt> {
        if count == 0 {
            return Err(Halt::Empty);
        }
        if self.replayed == self.choices.len() {
            self.choices.push((0, count));
        }
        self.replayed += 1;
        Ok(self.choices[self.replayed - 1].0)
    }

    /// A new variable that ranges from `low` to `high`.
    pub fn variable(&mut self, low: Linear, high: Linear) -> Result<Linear, Halt> {
        if self.loops.len() == LOOPS {
            return Err(Halt::TOO_LARGE);
        }
        let variable = Linear::variable(self.loops.len());
        self.loops.push((low, high));
        self.assume(variable - low)?;
        self.assume(high - variable)?;
        Ok(variable)
    }

    /// The form without the variables that have been settled.
    pub fn resolve(&self, mut form: Linear) -> Result<Linear, Halt> {
        for (variable, value) in self.settled.iter().enumerate() {
            if let Some(value) = *value {
                form = form.substitute(variable, Linear::number(value))?;
            }
        }
        Ok(form)
    }

    /// Goes on only where `form >= 0`.
    pub fn assume(&mut self, form: Linear) -> Result<(), Halt> {
        self.system.assume(self.resolve(form)?, &mut self.probe)
    }

    /// Makes a variable that is not a loop's stand for `form`.
    pub fn define(&mut self, variable: usize, form: Linear) -> Result<(), Halt> {
        self.assume(Linear::variable(variable) - form)?;
        self.assume(form - Linear::variable(variable))
    }

    /// Whether `form >= 0`. If that depends on a loop variable, both answers are taken in turn.
    pub fn test(&mut self, form: Linear) -> Result<bool, Halt> {
        let form = self.resolve(form)?;
        if !form.has_variables() {
            return Ok(self.probe.holds(form));
        }
        let holds = self.choose(2)? == 0;
        self.assume(if holds { form } else { -form - 1 })?;
        if self.replayed == self.choices.len() {
            self.spend(ELIMINATION)?;
            self.system.check(&mut self.probe)?;
        }
        Ok(holds)
    }

    /// Whether no binding of the loop variables takes this path, as far as is easily seen.
    pub fn is_empty(&mut self) -> bool {
        self.system.check(&mut self.probe) == Err(Halt::Empty)
    }

    /// Takes each value of a variable in turn. False if they are many, or depend on the heap.
    fn try_settle(&mut self, variable: usize) -> Result<bool, Halt> {
        self.spend(ELIMINATION)?;
        let (low, high) = self.system.bounds(variable, &mut self.probe)?;
        let (Some(low), Some(high)) = (low.as_constant(), high.as_constant()) else { return Ok(false) };
        if high - low >= MOST_VALUES {
            return Ok(false);
        }
        let value = low + self.choose((high - low + 1) as usize)? as i128;
        self.settled[variable] = Some(value);
        self.system.substitute(variable, Linear::number(value), &mut self.probe)?;
        Ok(true)
    }

    /// Rids a form of its variables by taking each of their values in turn, or fails with `otherwise`.
    pub fn settle(&mut self, form: Linear, otherwise: Halt) -> Result<Linear, Halt> {
        for variable in 0..VARIABLES {
            if form.weights[variable] != 0
                && self.settled[variable].is_none()
                && !self.try_settle(variable)?
            {
                return Err(otherwise);
            }
        }
        self.resolve(form)
    }

    /// Eliminates the loop variables exactly. Nothing may mention them afterward.
    pub fn project(&mut self) -> Result<(), Halt> {
        'progress: while (0..LOOPS).any(|variable| self.system.mentions(variable)) {
            self.spend(ELIMINATION)?;
            let left: Vec<usize> = (0..LOOPS).filter(|&variable| self.system.mentions(variable)).collect();
            for &variable in &left {
                if self.system.eliminate_exactly(variable, &mut self.probe)? {
                    continue 'progress;
                }
            }
            for &variable in &left {
                if self.try_settle(variable)? {
                    continue 'progress;
                }
            }
            return Err(Halt::Obstacle("leaves heaps at steps of more than one token"));
        }
        Ok(())
    }

    /// The exact range of the one variable that is left.
    pub fn range(&mut self, variable: usize) -> Result<(Linear, Linear), Halt> {
        self.system.bounds(variable, &mut self.probe)
    }

    /// The form, if it fits 64 bits under every binding of the loops.
    pub fn fit(&mut self, form: Linear) -> Result<Linear, Halt> {
        let form = form.times(1)?;
        for mut room in [Linear::number(i64::MAX) - form, form - i64::MIN] {
            for (variable, &(low, high)) in self.loops.iter().enumerate().rev() {
                room = room.substitute(variable, if room.weights[variable] > 0 { low } else { high })?;
            }
            self.probe.require_room(room)?;
        }
        Ok(form)
    }
}
