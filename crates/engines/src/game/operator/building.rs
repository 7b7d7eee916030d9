//! A building stage: before play, the players take turns to put one token on any stack.
//!
//! The stacks are the numbers in the fields that have no default, or in the first field if all have one.
//! The state is the number of tokens still to place.

use std::sync::Arc;

use grundy_lang::flat::{self, HEADER};
use grundy_lang::{Error, Interpreter, Rules, Type};
use grundy_theory::{Budget, Player};

use super::{Emit, Phase, Sums};

pub struct Building {
    interpreter: Interpreter,
    /// For each field, whether it holds stacks.
    stacks: Vec<bool>,
    /// Whether a placement must be tested against the fields' ranges.
    bounded: bool,
}

impl Building {
    pub fn new(rules: &Arc<Rules>, budget: &Budget) -> Result<Self, Error> {
        let stage = &rules.stages[0];
        let mut stacks: Vec<bool> = stage.fields.iter().map(|field| field.default.is_none()).collect();
        stacks[0] |= !stacks.contains(&true);
        let holds_heaps = |ty: &Type| *ty == Type::Int || *ty == Type::list(Type::Int);
        if let Some((field, _)) =
            stage.fields.iter().zip(&stacks).find(|(field, stack)| **stack && !holds_heaps(&field.ty))
        {
            return Err(Error::input(format!(
                "`with building` puts tokens on heaps, but `{}` is {}",
                field.name, field.ty
            )));
        }
        if stage.entry.is_some() {
            return Err(Error::input(
                "`with building` cannot open a game whose position has a `becomes` line",
            ));
        }
        let bounded = stage.fields.iter().any(|field| field.declared_range);
        Ok(Self { interpreter: Interpreter::new(rules.clone(), budget.clone()), stacks, bounded })
    }

    /// The indices of a part's words that are stacks.
    fn places(&self, part: &[i64]) -> Vec<usize> {
        let (mut places, mut at) = (Vec::new(), HEADER);
        for (field, &stack) in self.interpreter.rules().stages[0].fields.iter().zip(&self.stacks) {
            let end = at + flat::size(&field.ty, &part[at..]);
            places.extend((at + usize::from(!field.ty.is_scalar())..end).filter(|_| stack));
            at = end;
        }
        places
    }
}

impl Phase for Building {
    fn shows_inner(&self) -> bool {
        false
    }

    fn options(
        &mut self,
        _: &mut Sums,
        state: i64,
        inner: &[i64],
        _: Player,
        emit: &mut Emit<'_>,
    ) -> Result<(), Error> {
        let (mut next, mut start) = (inner.to_vec(), 0);
        for part in flat::parts(inner) {
            for place in self.places(part) {
                let raised = part[place].checked_add(1);
                next[start + place] =
                    raised.ok_or_else(|| Error::input("overflow: a stack does not fit in 64 bits"))?;
                if !self.bounded || self.interpreter.is_in_range(&next[start..start + part.len()])? {
                    emit(0, state - 1, &next)?;
                }
                next[start + place] = part[place];
            }
            start += part.len();
        }
        Ok(())
    }
}
