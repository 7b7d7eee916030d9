//! What outlives a question: the table, its place in the checkpoint, and the watch on the limits.
//!
//! The checkpoint holds a count, and then for each board its width, its cells as two 64-bit halves, and either
//! twice its value plus 1 or twice the bits of the values that it does not have.

use std::cell::OnceCell;

use grundy_lang::Error;
use grundy_theory::{Budget, Stop};

use super::bits::{Bits, Board};
use super::layout::Layout;
use super::memo::{Facts, Memo};
use super::options::Options;
use super::prover::{Effort, Prover};
use super::shape::Shapes;
use crate::checkpoint::{Checkpoint, Decoder};
use crate::engine::Setup;

/// The options between two looks at the clock.
const STRIDE: u64 = 1 << 14;

/// Search gives up once it has replaced its whole table this many times over for one question.
const MAX_TURNOVER: u64 = 32;

/// All that is kept for the boards that fit in a `B`.
pub struct Boards<B> {
    /// By width, from 1.
    layouts: Vec<OnceCell<Layout<B>>>,
    pub store: Store<B>,
}

pub struct Store<B> {
    pub memo: Memo<B>,
    pub options: Options<B>,
    /// By number of cells.
    pub efforts: Vec<Effort>,
    budget: Budget,
    checkpoint: Checkpoint,
    /// Whether the checkpoint has been read, which happens at the first question.
    restored: bool,
    next_check: u64,
    dropped_before: u64,
}

impl<B: Bits> Boards<B> {
    pub fn new(setup: &Setup) -> Result<Self, Stop> {
        let store = Store {
            memo: Memo::new(&setup.budget)?,
            options: Options::new(&setup.budget, true),
            efforts: vec![Effort::default(); B::CELLS as usize + 1],
            budget: setup.budget.clone(),
            checkpoint: setup.checkpoint.clone(),
            restored: false,
            next_check: 0,
            dropped_before: 0,
        };
        Ok(Self { layouts: (0..B::CELLS).map(|_| OnceCell::new()).collect(), store })
    }

    pub fn layout(&self, shapes: &Shapes, width: u32) -> &Layout<B> {
        layout(&self.layouts, shapes, width)
    }

    /// The value of a part, or none if it was seen to differ from `guess` first.
    pub fn ask(&mut self, shapes: &Shapes, part: Board<B>, guess: Option<u32>) -> Result<Option<u32>, Error> {
        let store = &mut self.store;
        if !store.restored {
            store.checkpoint.restore(&section::<B>(), |input| restore(&mut store.memo, input))?;
            store.restored = true;
        }
        store.options.clear();
        store.dropped_before = store.memo.dropped;
        Prover { layout: layout(&self.layouts, shapes, part.width), store }.solve(part.cells, guess)
    }
}

fn layout<'a, B: Bits>(layouts: &'a [OnceCell<Layout<B>>], shapes: &Shapes, width: u32) -> &'a Layout<B> {
    layouts[width as usize - 1].get_or_init(|| Layout::new(shapes, width))
}

impl<B: Bits> Store<B> {
    /// Checks the limits now and then, and saves when that is due.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Error> {
        if self.options.count < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Error> {
        if self.checkpoint.is_due() {
            self.save()?;
        }
        let held = self.memo.len() as u64;
        if self.memo.dropped - self.dropped_before > MAX_TURNOVER * held {
            return Err(self.budget.out_of_memory().into());
        }
        self.budget.report("positions", held + self.memo.dropped, None)?;
        self.next_check = self.options.count + STRIDE;
        Ok(())
    }

    pub fn save(&self) -> Result<(), Error> {
        if !self.restored {
            return Ok(());
        }
        self.checkpoint.save(&section::<B>(), |out| {
            out.number(self.memo.len() as u64)?;
            self.memo.entries().try_for_each(|(board, facts)| {
                let cells: u128 = board.cells.into();
                let code = facts.value().map_or(2 * facts.ruled_out(), |value| 2 * value + 1);
                let numbers = [board.width.into(), cells as u64, (cells >> 64) as u64, code.into()];
                numbers.into_iter().try_for_each(|number| out.number(number))
            })
        })
    }
}

fn section<B: Bits>() -> String {
    format!("placement-{}/1", B::CELLS)
}

fn restore<B: Bits>(memo: &mut Memo<B>, input: &mut Decoder<'_>) -> Result<(), Error> {
    for _ in 0..input.number()? {
        let (width, low, high, code) = (input.number()?, input.number()?, input.number()?, input.number()?);
        let (wide, most) = (u128::from(high) << 64 | u128::from(low), u64::from(B::CELLS));
        let facts = match (code % 2, code / 2) {
            (1, value) if value <= most => Facts::exactly(value as u32),
            (0, values) => Facts::none_of(values as u32),
            _ => return Err(input.damaged()),
        };
        if !(1..=most).contains(&width) || B::narrow(wide).into() != wide {
            return Err(input.damaged());
        }
        memo.set(Board { cells: B::narrow(wide), width: width as u32 }, facts);
    }
    Ok(())
}
