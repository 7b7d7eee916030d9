//! A search's solved positions in a checkpoint.
//!
//! The section holds the standings, if the measure has any, and then each position's value and the words of its
//! [key](crate::key). So the packing of keys is part of the format: a new packing needs a new section name.

use grundy_lang::Error;
use grundy_theory::Outcome;

use super::fold::{Measure, Standing, outcome};
use super::{OPEN, Search};
use crate::checkpoint::Decoder;
use crate::key::Key;

fn section(measure: Measure) -> &'static str {
    match measure {
        Measure::Outcome => "search-outcome/1",
        Measure::Grundy => "search-grundy/1",
        Measure::Remoteness => "search-remoteness/1",
        Measure::Birthday => "search-birthday/1",
        Measure::Payoff => "search-payoff/1",
        Measure::Safe => "search-safe/1",
        Measure::Scores => "search-scores/1",
    }
}

impl Search {
    /// Saves the solved positions, if there are more than were saved or restored.
    pub fn save(&mut self) -> Result<(), Error> {
        let solved = self.table.len() - self.frames.len();
        if solved <= self.saved {
            return Ok(());
        }
        self.checkpoint.save(section(self.fold.measure), |out| {
            out.number(self.fold.standings().len() as u64)?;
            for standing in self.fold.standings() {
                out.number(standing.verdict as u64)?;
                out.bytes(&[standing.lead.to_le_bytes(), standing.own.to_le_bytes()].concat())?;
            }
            out.number(solved as u64)?;
            for (full, last, value) in self.table.entries().filter(|&(.., value)| value != OPEN) {
                out.number(value.into())?;
                out.number(full.len() as u64)?;
                full.iter().chain([&last]).try_for_each(|&word| out.number(word))?;
            }
            Ok(())
        })?;
        self.saved = solved;
        Ok(())
    }

    /// Loads what an earlier run solved.
    pub(super) fn restore(&mut self) -> Result<(), Error> {
        self.checkpoint.clone().restore(section(self.fold.measure), |input| self.read(input))?;
        self.saved = self.table.len();
        Ok(())
    }

    fn read(&mut self, input: &mut Decoder<'_>) -> Result<(), Error> {
        for _ in 0..input.number()? {
            let (verdict, mut lead, mut own) = (input.number()?, [0; 16], [0; 16]);
            input.bytes(&mut lead)?;
            input.bytes(&mut own)?;
            let (lead, own) = (i128::from_le_bytes(lead), i128::from_le_bytes(own));
            if verdict > Outcome::Win as u64 || lead.unsigned_abs().max(own.unsigned_abs()) >> 120 != 0 {
                return Err(input.damaged());
            }
            self.fold.store(Standing { verdict: outcome(verdict as u32), lead, own })?;
        }
        let mut key = Key::default();
        for _ in 0..input.number()? {
            let value = u32::try_from(input.number()?).ok().filter(|&value| self.fold.is_value(value));
            key.clear();
            for _ in 0..input.number()? {
                key.bits(input.number()?, 64);
            }
            match (value, input.number()?) {
                (Some(value), last) if last >> 63 == 0 => {
                    key.bits(last, 63);
                    self.table.insert(&key, value)?;
                }
                _ => return Err(input.damaged()),
            }
        }
        Ok(())
    }
}
