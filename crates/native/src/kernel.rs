//! Machine code that solves a line of cells in a table, with the look-ups fused into the loops over moves.
//!
//! A cell is written only when its value follows from cells that are known. So a poor order or too small a box
//! leaves cells unknown, and can never make one wrong.

use std::sync::Arc;

use grundy_lang::rules::Verdict;
use grundy_lang::{Error, Rules, Type};
use grundy_theory::{Budget, Lease};

use crate::layout::{Content, Layout};
use crate::program::Program;
use crate::runtime::{Machine, Status};

/// The fuel for one call. A cell that needs more is left to patient code.
const TANK: i64 = 1 << 24;

/// The most cells in one call, which keeps stamps far from wrapping.
const MAX_RUN: u64 = 1 << 16;

/// The stamps that the search for a mex may read past the last one.
const STAMP_SLACK: usize = 8;

/// The words of a kernel's arguments, which it also writes. The fields of the line's first position follow.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The addresses of the table and of the stamps.
    Cells,
    Stamps,
    /// The cell of the line's first position.
    Index,
    /// The place on the line that is being solved, and the last to solve.
    At,
    Last,
    /// A cell with any of these bits is left as it is.
    Keep,
    /// How many positions were left unknown.
    Missed,
    /// The next stamp to use. None is 0.
    Now,
    /// Whether the position in hand has an unknown option.
    Doubt,
    Fields,
}

/// What a kernel is specialised to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub layout: Layout,
    pub content: Content,
    pub misere: bool,
    /// From one position of a line to the next.
    pub step: Vec<i64>,
    /// Whether ranges of moves are tried from the top, which changes only how soon a winning one is found.
    pub descending: bool,
}

impl Blueprint {
    /// How many stamps a mex can need: one for each cell's code, and for that of each xor of values.
    pub(crate) fn stamps(&self) -> usize {
        match self.content {
            Content::Values { ceiling } => (ceiling as usize).next_power_of_two() + 1,
            Content::Outcomes { .. } => 0,
        }
    }
}

/// A run of positions, each one [`Blueprint::step`] from the last.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub start: &'a [i64],
    pub length: u64,
}

/// What became of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swept {
    /// How many positions were dealt with. It falls short only at a value that the cells cannot hold.
    pub done: u64,
    /// How many of those are still unknown, not counting any with a field outside its range.
    pub missed: u64,
}

/// Solves lines of one table. The rules must have a single stage whose fields are numbers or conditions.
pub struct Kernel {
    rules: Arc<Rules>,
    blueprint: Blueprint,
    program: Program,
    /// Whether a position's first winning move settles it.
    eager: bool,
    /// The steps that a cell can take in loops too short to pay for their own fuel.
    prepaid: i64,
    machine: Machine,
    arguments: Vec<i64>,
    stamps: Vec<u32>,
    _lease: Lease,
}

impl Kernel {
    /// Why these rules can have no kernel, in words that follow "because".
    pub fn objection(rules: &Rules) -> Option<String> {
        let [stage] = &rules.stages[..] else { return Some("the game has several stages".into()) };
        if let Some(field) = stage.fields.iter().find(|field| !matches!(field.ty, Type::Int | Type::Bool)) {
            return Some(format!("the field `{}` is {}", field.name, field.ty));
        }
        let scored =
            rules.has_scores() || stage.ends.iter().any(|end| end.verdict == Verdict::HigherScoreWins);
        let objections = [
            (stage.fields.is_empty(), "a position has no fields"),
            (rules.is_partizan(), "the players differ"),
            (scored, "the game has scores"),
        ];
        objections.into_iter().find(|objection| objection.0).map(|objection| objection.1.into())
    }

    /// Panics if the rules meet an [objection](Self::objection), or if the content is not defined for them.
    pub fn new(rules: Arc<Rules>, blueprint: Blueprint, budget: &Budget) -> Result<Self, Error> {
        assert_eq!(Self::objection(&rules), None);
        let fields = rules.stages[0].fields.len();
        match blueprint.layout.ranks() {
            Some(ranks) => assert!(blueprint.step == [1] && ranks.digits.len() == fields),
            None => assert!(blueprint.step.len() == fields && blueprint.layout.low().len() == fields),
        }
        let outcomes = matches!(blueprint.content, Content::Outcomes { .. });
        assert!(
            if outcomes { !rules.splits() } else { !blueprint.misere },
            "sums need values, in normal play"
        );
        // Stopping at a winning move would hide an error in a later one, or in the positions that they lead to.
        let eager = outcomes
            && !Program::may_fault(&rules, |emitter, arguments| {
                emitter.sweep(&blueprint, true, arguments).0
            })?;
        let (program, prepaid) = compile(&rules, &blueprint, eager, false)?;
        let (mut lease, mut stamps) = (budget.lease(), Vec::new());
        lease.reserve(&mut stamps, blueprint.stamps() + STAMP_SLACK)?;
        stamps.resize(blueprint.stamps() + STAMP_SLACK, 0);
        let (machine, arguments) = (Machine::new(budget), vec![0; Slot::Fields as usize + fields]);
        Ok(Self { rules, blueprint, program, eager, prepaid, machine, arguments, stamps, _lease: lease })
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Whether a position's first winning move settles it. That needs rules that cannot fail inside the box.
    pub fn is_eager(&self) -> bool {
        self.eager
    }

    /// Solves the unknown cells of a line in turn, or, to time the kernel, all of them `again`.
    /// Panics unless `cells` is the blueprint's table and the line lies in it.
    #[inline]
    pub fn solve(&mut self, cells: &mut [u8], line: Line, again: bool) -> Result<Swept, Error> {
        self.begin(cells, line, again);
        let (mut at, mut stuck) = (0, None);
        while at < line.length {
            let run = (line.length - at).min((TANK / 2 / self.prepaid).clamp(1, MAX_RUN as i64) as u64);
            self.refuel(run as i64 * self.prepaid, stuck == Some(at))?;
            self.set(Slot::At, at as i64);
            self.set(Slot::Last, (at + run - 1) as i64);
            if let Some(ranks) = self.blueprint.layout.ranks() {
                let rank = self.get(Slot::Index) as usize + at as usize;
                ranks.position(rank, &mut self.arguments[Slot::Fields as usize..]);
            }
            // SAFETY: `begin` has checked that the line lies in the box, that the table has every cell of the
            // box, and has set the addresses. The code tests or proves that each option is in the box, and
            // there is a stamp for each code that it can look up. With ranks, the fields are those of the first
            // cell, and the blueprint keeps alive the terms that the code reads.
            let (status, _) = unsafe { self.machine.run(&self.program, self.arguments.as_mut_ptr())? };
            at = self.get(Slot::At) as u64;
            match status {
                Status::Done => at += 1,
                Status::Fault => {
                    self.set(Slot::Missed, self.get(Slot::Missed) + 1);
                    at += 1;
                }
                Status::OutOfFuel if stuck == Some(at) => {
                    (self.program, self.prepaid) = compile(&self.rules, &self.blueprint, self.eager, true)?;
                }
                Status::OutOfFuel => stuck = Some(at),
                _ => break,
            }
        }
        Ok(Swept { done: at, missed: self.get(Slot::Missed) as u64 })
    }

    fn begin(&mut self, cells: &mut [u8], line: Line, again: bool) {
        let Blueprint { layout, content, step, .. } = &self.blueprint;
        assert!(cells.len() >= layout.bytes(*content), "the table has a cell for each position");
        let index = layout.index(line.start).expect("a line starts in the box");
        for (field, (&start, &step)) in line.start.iter().zip(step).enumerate() {
            let end = i128::from(start) + i128::from(step) * i128::from(line.length.saturating_sub(1));
            let (low, high) = (layout.low()[field].into(), layout.high()[field].into());
            assert!((low..=high).contains(&end), "a line ends in the box");
            self.arguments[Slot::Fields as usize + field] = start;
        }
        let stamps = self.stamps.as_mut_ptr();
        self.set(Slot::Cells, cells.as_mut_ptr() as i64);
        self.set(Slot::Stamps, stamps as i64);
        self.set(Slot::Index, index as i64);
        self.set(Slot::Keep, if again { 0 } else { -1 });
        self.set(Slot::Missed, 0);
    }

    /// Pays for short loops, fills the tank if it is low or must be `full`, and renews the stamps in time.
    fn refuel(&mut self, cost: i64, full: bool) -> Result<(), Error> {
        let context = &mut self.machine.context;
        context.fuel -= cost;
        if full || context.fuel < TANK / 2 {
            context.fuel = TANK;
            context.budget.check()?;
        }
        if !(1..=i32::MAX.into()).contains(&self.get(Slot::Now)) {
            self.stamps.fill(0);
            let stamps = self.stamps.as_mut_ptr();
            self.set(Slot::Stamps, stamps as i64);
            self.set(Slot::Now, 1);
        }
        Ok(())
    }

    fn get(&self, slot: Slot) -> i64 {
        self.arguments[slot as usize]
    }

    fn set(&mut self, slot: Slot, word: i64) {
        self.arguments[slot as usize] = word;
    }
}

/// The program, and the steps that it can take for one cell without paying for them.
fn compile(
    rules: &Rules,
    blueprint: &Blueprint,
    eager: bool,
    patient: bool,
) -> Result<(Program, i64), Error> {
    let mut prepaid = 0;
    let program = Program::compile(rules, patient, |emitter, arguments| {
        let result;
        (result, prepaid) = emitter.sweep(blueprint, eager, arguments);
        result
    })?;
    Ok((program, prepaid))
}
