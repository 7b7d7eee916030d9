//! What makes rules a game of one heap, and how its heaps are numbered.

use std::sync::Arc;

use grundy_lang::expr::Expr;
use grundy_lang::rules::{Stage, Verdict};
use grundy_lang::{Interpreter, Rules, Type, Value};
use grundy_theory::{Budget, Play};

use crate::checkpoint::Checkpoint;
use crate::engine::{Declined, Setup};

/// The steps that the interpreter may spend on one constant.
const FUEL: u64 = 1 << 16;

/// An impartial game whose position is one number with a lower bound.
pub struct Game {
    pub rules: Arc<Rules>,
    pub written: Arc<Rules>,
    pub budget: Budget,
    pub checkpoint: Checkpoint,
    /// The size of the least heap, whose number is 0.
    pub first: i64,
    /// The size of the largest heap, if the rules name one.
    pub high: Option<i64>,
    /// Whether a player with no move wins.
    pub misere: bool,
    /// Whether there are no Grundy values, so that the table holds outcomes.
    pub outcomes: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Result<Self, Declined> {
        let rules = &setup.rules;
        let [stage @ Stage { entry: None, .. }] = &rules.stages[..] else {
            return Err("the game has more than one kind of position".into());
        };
        let field = match &stage.fields[..] {
            [field] if field.ty == Type::Int => field,
            _ => return Err("a position is not a single number".into()),
        };
        let ends_by = |verdict| stage.ends.iter().any(|end| end.verdict == verdict);
        if rules.is_partizan() || rules.has_scores() || ends_by(Verdict::HigherScoreWins) {
            return Err("the players differ or keep score".into());
        }
        if ends_by(Verdict::Draw) {
            return Err("the game can end in a draw".into());
        }
        if !matches!(setup.play, Play::Normal | Play::Misere) {
            return Err("play is neither normal nor misère".into());
        }
        let misere = setup.play == Play::Misere;
        let outcomes = misere || ends_by(Verdict::LastMoverLoses);
        let mut game = Self {
            rules: rules.clone(),
            written: setup.written.clone(),
            budget: setup.budget.clone(),
            checkpoint: setup.checkpoint.clone(),
            first: 0,
            high: None,
            misere,
            outcomes,
        };
        let bound = |expr: &Expr| {
            let value = game.constant(expr, stage.locals).and_then(|value| value.int());
            value.ok_or("the range of the heap cannot be worked out")
        };
        let first = bound(field.low.as_ref().ok_or("the heap has no least size")?)?;
        (game.first, game.high) = (first, field.high.as_ref().map(bound).transpose()?);
        if game.high.is_some_and(|high| high < first) {
            return Err("the range of the heap is empty".into());
        }
        Ok(game)
    }

    /// The value of an expression that reads no field, unless it fails or takes long.
    pub fn constant(&self, expr: &Expr, locals: usize) -> Option<Value> {
        let mut interpreter = Interpreter::new(self.rules.clone(), self.budget.clone());
        interpreter.set_fuel(Some(FUEL));
        interpreter.eval(expr, &mut vec![Value::FALSE; locals]).ok()
    }

    /// The number of the largest heap. One more than it fits a `usize`.
    pub fn last(&self) -> usize {
        usize::try_from(self.high.unwrap_or(i64::MAX).abs_diff(self.first))
            .unwrap_or(usize::MAX)
            .min(usize::MAX - 1)
    }

    /// The number of the heap of this size, if there is one.
    #[inline]
    pub fn heap(&self, size: i64) -> Option<usize> {
        usize::try_from(i128::from(size) - i128::from(self.first)).ok().filter(|&heap| heap <= self.last())
    }

    /// The size of the heap with this number.
    pub fn size(&self, heap: usize) -> i64 {
        self.first.saturating_add_unsigned(heap as u64)
    }
}
