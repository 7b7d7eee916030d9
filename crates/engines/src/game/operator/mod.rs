//! Operators: games made from the whole positions of another.
//!
//! An operator's part has a negative tag in place of a stage, and holds one word of state and then what it
//! wraps. Once an operator is spent its positions are those of the game below, so they add up again.

mod building;
mod pass;
mod quantum;

use std::sync::Arc;

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::rules::{Operator, Verdict};
use grundy_lang::{Error, Rules, Value, notation};
use grundy_theory::{Budget, Player};

use super::{Game, Points, Sums};
use crate::key::Key;
pub use quantum::superposition;

/// The tag of the operator at an index of [`Rules::operators`].
fn tag(level: usize) -> i64 {
    -1 - level as i64
}

/// The position in which the operator at `level` has the state `state`; 0 means that it is spent.
pub fn wrap(level: usize, state: i64, inner: &[i64]) -> Vec<i64> {
    if state == 0 {
        return inner.to_vec();
    }
    let mut part = Vec::new();
    flat::record(&mut part, tag(level), |out| out.extend([state].iter().chain(inner)));
    part
}

/// The reverse of [`wrap`].
pub fn unwrap(level: usize, sum: &[i64]) -> (i64, &[i64]) {
    if sum.get(1) == Some(&tag(level)) { (sum[HEADER], &sum[HEADER + 1..]) } else { (0, sum) }
}

/// What an operator does while it is not spent.
trait Phase: Send {
    /// Whether the `end`s and final scores of the game below apply to the position inside.
    fn shows_inner(&self) -> bool;

    /// Calls `emit(score, state, inner)` with each option.
    fn options(
        &mut self,
        below: &mut Sums,
        state: i64,
        inner: &[i64],
        mover: Player,
        emit: &mut Emit<'_>,
    ) -> Result<(), Error>;

    fn key(&mut self, below: &mut Sums, inner: &[i64], key: &mut Key) {
        below.key(inner, key);
    }
}

type Emit<'a> = dyn FnMut(i64, i64, &[i64]) -> Result<(), Error> + 'a;

struct Operated {
    level: usize,
    below: Sums,
    phase: Box<dyn Phase>,
}

/// Applies the operator at `level` of the rules' list to the game below it.
pub fn apply(
    level: usize,
    operator: &Operator<Value>,
    below: Sums,
    rules: &Arc<Rules>,
    budget: &Budget,
) -> Result<Box<dyn Game>, Error> {
    let phase: Box<dyn Phase> = match operator {
        Operator::Pass { .. } => Box::new(pass::Pass::new(budget)),
        Operator::Building { .. } if level == 0 => Box::new(building::Building::new(rules, budget)?),
        Operator::Quantum { ruleset, width } if level == 0 => {
            Box::new(quantum::Quantum::new(rules, ruleset, width, budget)?)
        }
        _ => {
            return Err(Error::input(
                "`with building` and `with quantum` work on the rules themselves, so only `with pass` can follow another `with`",
            ));
        }
    };
    Ok(Box::new(Operated { level, below, phase }))
}

impl Game for Operated {
    fn ending(&mut self, part: &[i64]) -> Result<Option<Verdict>, Error> {
        let (state, inner) = unwrap(self.level, part);
        if state == 0 || self.phase.shows_inner() { self.below.ending(inner) } else { Ok(None) }
    }

    fn options(&mut self, part: &[i64], mover: Player, out: &mut Options) -> Result<(), Error> {
        let (level, (state, inner)) = (self.level, unwrap(self.level, part));
        if state == 0 {
            return self.below.game().options(part, mover, out);
        }
        self.phase.options(&mut self.below, state, inner, mover, &mut |score, state, inner| {
            if state == 0 {
                return Ok(out.push(score, inner)?);
            }
            out.reserve(2 * HEADER + 1 + inner.len())?;
            flat::record(&mut out.words, score, |words| {
                flat::record(words, tag(level), |words| words.extend([state].iter().chain(inner)));
            });
            Ok(())
        })
    }

    fn final_points(&mut self, part: &[i64], mover: Player) -> Result<Points, Error> {
        let (state, inner) = unwrap(self.level, part);
        if state == 0 || self.phase.shows_inner() {
            self.below.final_points(inner, mover)
        } else {
            Ok([0, 0])
        }
    }

    fn key(&mut self, part: &[i64], key: &mut Key) {
        let (state, inner) = unwrap(self.level, part);
        key.count(state as usize);
        if state == 0 {
            self.below.game().key(part, key)
        } else {
            self.phase.key(&mut self.below, inner, key)
        }
    }
}

/// A position as text, with the state of each operator that is not as the rules start it.
pub fn describe(rules: &Rules, mut sum: &[i64]) -> String {
    let mut states = String::new();
    for (level, applied) in rules.applied_operators().iter().enumerate().rev() {
        let state;
        (state, sum) = unwrap(level, sum);
        match applied {
            Operator::Quantum { .. } => {
                let realisations: Vec<String> =
                    flat::options(sum).map(|(_, sum)| notation::sum(rules, sum)).collect();
                return realisations.join(" | ") + &states;
            }
            Operator::Pass { available } if available.int() != Some(state) => {
                states.insert_str(0, &format!("; pass = {}", state != 0));
            }
            Operator::Building { tokens } if tokens.int() != Some(state) => {
                states.insert_str(0, &format!("; tokens = {state}"))
            }
            _ => {}
        }
    }
    notation::sum(rules, sum) + &states
}
