//! The [`Evaluator`] that runs machine code.

use std::sync::Arc;

use grundy_lang::flat::Options;
use grundy_lang::rules::Verdict;
use grundy_lang::{Error, Evaluator, Interpreter, Rules};
use grundy_theory::{Budget, Player};

use crate::input::Input;
use crate::program::{self, Program};
use crate::runtime::{Machine, Status, WORD};

/// What can be asked of a part. Each is compiled when it is first needed.
#[derive(Clone, Copy)]
enum Entry {
    Ending,
    Options(Player),
    FinalScore(usize),
}

impl Entry {
    fn slot(self) -> usize {
        match self {
            Self::Ending => 0,
            Self::Options(Player::Left) => 1,
            Self::Options(Player::Right) => 2,
            Self::FinalScore(index) => 3 + index,
        }
    }
}

/// Typed rules as machine code. It holds no messages: where the rules fail, the interpreter says why.
pub struct Native {
    rules: Arc<Rules>,
    /// By stage, then by [`Entry::slot`].
    programs: Vec<Vec<Option<Program>>>,
    /// Whether the players' moves differ, by stage.
    sided: Vec<bool>,
    machine: Machine,
    input: Input,
}

impl Native {
    /// Fails only on a machine that no code can be made for.
    pub fn new(rules: Arc<Rules>, budget: Budget) -> Result<Self, Error> {
        program::host()?;
        let stages = rules.stages.iter();
        let slots = stages.clone().map(|stage| Entry::FinalScore(stage.final_scores.len()).slot());
        let programs = slots.map(|slots| (0..slots).map(|_| None).collect()).collect();
        let sided = stages.map(|stage| stage.moves.iter().any(|rule| rule.side.is_some())).collect();
        Ok(Self { rules, programs, sided, machine: Machine::new(&budget), input: Input::new(&budget) })
    }

    /// The status is `Done`, `Fault` or `OutputFull`.
    ///
    /// # Safety
    /// For options, the context's `out..out_end` must be writable.
    #[inline]
    unsafe fn run(&mut self, entry: Entry, part: &[i64]) -> Result<(Status, i64), Error> {
        let stage = part[1] as usize;
        let fields = self.input.read(&self.rules.stages[stage].fields, part)?;
        let slot = &mut self.programs[stage][entry.slot()];
        loop {
            let program = match slot {
                Some(program) => program,
                None => slot.insert(compile(&self.rules, stage, entry, false)?),
            };
            // SAFETY: the program was compiled for this stage's fields, whose shape `Input` has checked.
            let ended = unsafe { self.machine.run(program, fields)? };
            if ended.0 != Status::OutOfFuel {
                return Ok(ended);
            }
            debug_assert!(!program.patient, "patient code refuels");
            *slot = Some(compile(&self.rules, stage, entry, true)?);
        }
    }

    /// Repeats with the interpreter what has failed, for its message.
    #[cold]
    fn explain<T>(&self, ask: impl FnOnce(&mut Interpreter) -> Result<T, Error>) -> Result<T, Error> {
        let result = ask(&mut Interpreter::new(self.rules.clone(), self.machine.context.budget.clone()));
        debug_assert!(result.is_err(), "native code failed where the interpreter does not");
        result
    }
}

#[cold]
fn compile(rules: &Rules, stage: usize, entry: Entry, patient: bool) -> Result<Program, Error> {
    let stage = &rules.stages[stage];
    Program::compile(rules, patient, |emitter, fields| {
        emitter.load_fields(stage, fields);
        match entry {
            Entry::Ending => emitter.ending(stage),
            Entry::Options(mover) => emitter.options(stage, mover),
            Entry::FinalScore(index) => emitter.expr(&stage.final_scores[index].points),
        }
    })
}

impl Evaluator for Native {
    fn ending(&mut self, part: &[i64]) -> Result<Option<Verdict>, Error> {
        let stage = part[1] as usize;
        if self.rules.stages[stage].ends.is_empty() {
            return Ok(None);
        }
        // SAFETY: this entry point writes no options.
        match unsafe { self.run(Entry::Ending, part)? } {
            (Status::Done, index) => {
                Ok(self.rules.stages[stage].ends.get(index as usize).map(|end| end.verdict))
            }
            _ => self.explain(|interpreter| interpreter.ending(part)),
        }
    }

    fn options(&mut self, part: &[i64], mover: Player, out: &mut Options) -> Result<(), Error> {
        let entry = Entry::Options(if self.sided[part[1] as usize] { mover } else { Player::Left });
        loop {
            let spare = out.words.spare_capacity_mut();
            let (room, spare) = (spare.len(), spare.as_mut_ptr_range());
            let context = &mut self.machine.context;
            (context.out, context.out_end) = (spare.start as usize, spare.end as usize);
            // SAFETY: the output is the spare capacity of `out`, which nothing else touches meanwhile.
            match unsafe { self.run(entry, part)? } {
                (Status::Done, end) => {
                    let written = (end as usize - spare.start as usize) / WORD as usize;
                    // SAFETY: the code returns the end of the last option, and has written every word
                    // before it, all within the capacity.
                    unsafe { out.words.set_len(out.words.len() + written) };
                    return Ok(());
                }
                (Status::OutputFull, _) => {
                    let available = self.machine.context.budget.available() / WORD as usize;
                    out.reserve(room + room.max(64).min(available).max(1))?;
                }
                _ => return self.explain(|interpreter| interpreter.options(part, mover, out)),
            }
        }
    }

    fn final_score(&mut self, part: &[i64], index: usize) -> Result<i64, Error> {
        // SAFETY: this entry point writes no options.
        match unsafe { self.run(Entry::FinalScore(index), part)? } {
            (Status::Done, points) => Ok(points),
            _ => self.explain(|interpreter| interpreter.final_score(part, index)),
        }
    }
}
