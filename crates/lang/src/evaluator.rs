//! What the interpreter and native code both do: apply the rules to one part of a position.

use grundy_theory::Player;

use crate::error::Error;
use crate::flat::Options;
use crate::rules::Verdict;

/// Runs typed rules on parts in [flat](crate::flat) form. Every implementation gives the same options, in
/// the same order, and the same errors.
pub trait Evaluator: Send {
    /// The verdict of the first `end` that holds.
    fn ending(&mut self, part: &[i64]) -> Result<Option<Verdict>, Error>;

    /// Appends `mover`'s options in the order of the rules, repeats included. It does not test the `end`s.
    /// After an error, `out` is as it was.
    fn options(&mut self, part: &[i64], mover: Player, out: &mut Options) -> Result<(), Error>;

    /// The points that [`Stage::final_scores`](crate::rules::Stage::final_scores)`[index]` awards.
    fn final_score(&mut self, part: &[i64], index: usize) -> Result<i64, Error>;
}
