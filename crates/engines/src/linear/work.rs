//! What both ways of filling a table share: counting their work, and running the rules that were not read.

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::rules::Verdict;
use grundy_lang::{Error, Evaluator};
use grundy_native::Native;
use grundy_theory::{Budget, Lease, Player, Stop};

use super::form::Frame;
use super::model::Model;
use super::offsets::Offsets;
use super::space::Space;
use crate::engine::Declined;

/// About how many nanoseconds of work pass between two looks at the limits.
const STRETCH: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };

/// Why a table was not filled.
pub enum Halt {
    Declined(Declined),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(_) => "the rules fail at a position of the table".into(),
            limit => Self::Failed(limit),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}

impl From<&str> for Halt {
    fn from(reason: &str) -> Self {
        Self::Declined(reason.into())
    }
}

pub const TOO_LARGE: &str = "the numbers in the moves are too large";

/// Counts work, and looks at the limits now and then.
pub struct Meter {
    budget: Budget,
    work: usize,
    /// Whether it is time to stop at the next finished position, and report.
    pub is_due: bool,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), work: 0, is_due: false }
    }

    #[inline]
    pub fn add(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work;
        if self.work < STRETCH {
            return Ok(());
        }
        (self.work, self.is_due) = (0, true);
        self.budget.check()
    }
}

/// Lengthens a vector with zeros, in steps between which the limits are checked.
pub fn lengthen<T: Copy + Default>(
    vector: &mut Vec<T>,
    length: usize,
    lease: &mut Lease,
) -> Result<(), Stop> {
    let more = length.saturating_sub(vector.capacity());
    lease.grow(more.saturating_mul(size_of::<T>()))?;
    vector
        .try_reserve_exact(length.saturating_sub(vector.len()))
        .map_err(|_| lease.budget().out_of_memory())?;
    while vector.len() < length {
        vector.resize(length.min(vector.len() + (1 << 22)), T::default());
        lease.budget().check()?;
    }
    Ok(())
}

pub fn list_offsets(model: &Model, space: &Space, budget: &Budget) -> Result<Vec<Offsets>, Halt> {
    let listed = model.listed.iter().map(|(rule, case)| {
        let offsets = Offsets::new(model, *rule, case, space, budget)?;
        offsets.ok_or("which of the listed amounts may be taken depends on the position".into())
    });
    listed.collect()
}

/// The `end`s and the moves that were not read, as machine code.
pub struct Rest {
    native: Native,
    has_moves: bool,
    part: Vec<i64>,
    options: Options,
}

impl Rest {
    pub fn new(model: &Model, budget: &Budget) -> Result<Self, Error> {
        let part = flat::part(0, &vec![0.into(); model.stage().fields.len()]);
        let (native, has_moves) =
            (Native::new(model.rest.clone(), budget.clone())?, !model.rest.stages[0].moves.is_empty());
        Ok(Self { native, has_moves, part, options: Options::new(budget) })
    }

    /// Whether the player to move has won, if an `end` decides it. Otherwise visits the cells of the options.
    #[inline]
    pub fn examine(
        &mut self,
        (point, cell): (&Frame, usize),
        space: &Space,
        meter: &mut Meter,
        mut visit: impl FnMut(usize),
    ) -> Result<Option<bool>, Halt> {
        self.part[HEADER..].iter_mut().zip(space.fields_at(point)).for_each(|(word, field)| *word = field);
        meter.add(32)?;
        match self.native.ending(&self.part)? {
            Some(Verdict::LastMoverWins) => return Ok(Some(false)),
            Some(Verdict::LastMoverLoses) => return Ok(Some(true)),
            Some(_) => return Err("a position of the table is a draw".into()),
            None if self.has_moves => {}
            None => return Ok(None),
        }
        self.options.clear();
        self.native.options(&self.part, Player::Left, &mut self.options)?;
        for (_, option) in self.options.iter() {
            let earlier = space.locate(&option[HEADER..]).filter(|&option| option < cell);
            visit(earlier.ok_or("a move that is not linear leaves the table, or goes against its order")?);
        }
        meter.add(4 * self.options.words.len())?;
        Ok(None)
    }
}
