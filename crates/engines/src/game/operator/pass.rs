//! A one-time pass. Either player may use it in place of a move, but not where they have no move.

use grundy_lang::Error;
use grundy_lang::flat::Options;
use grundy_theory::{Budget, Player};

use super::{Emit, Phase, Sums};

pub struct Pass {
    moves: Options,
}

impl Pass {
    pub fn new(budget: &Budget) -> Self {
        Self { moves: Options::new(budget) }
    }
}

impl Phase for Pass {
    fn shows_inner(&self) -> bool {
        true
    }

    fn options(
        &mut self,
        below: &mut Sums,
        state: i64,
        inner: &[i64],
        mover: Player,
        emit: &mut Emit<'_>,
    ) -> Result<(), Error> {
        self.moves.clear();
        below.options(inner, mover, false, &mut self.moves)?;
        self.moves.iter().try_for_each(|(score, sum)| emit(score, state, sum))?;
        if self.moves.is_empty() { Ok(()) } else { emit(0, 0, inner) }
    }
}
