//! A game as search sees it: positions in, options out.
//!
//! [`Written`] runs the rules. [`Sums`] plays any game's parts side by side, and an operator makes a new game
//! of those sums. So each layer works on every game below it.

pub mod operator;
mod packing;
mod sums;
mod symmetry;
mod written;

use grundy_lang::Error;
use grundy_lang::flat::Options;
use grundy_lang::rules::Verdict;
use grundy_theory::Player;

use crate::key::Key;
pub use sums::Sums;
pub use written::Written;

/// Points for the player to move and for the other.
pub type Points = [i128; 2];

/// The moves of one [flat](grundy_lang::flat) part at a time.
pub trait Game: Send {
    /// The verdict, if the part ends the game whatever its moves.
    fn ending(&mut self, part: &[i64]) -> Result<Option<Verdict>, Error>;

    /// Appends the mover's options. There may be repeats.
    fn options(&mut self, part: &[i64], mover: Player, out: &mut Options) -> Result<(), Error>;

    /// The points awarded if play stops at this part.
    fn final_points(&mut self, part: &[i64], mover: Player) -> Result<Points, Error>;

    /// Appends a code that two parts share only if they are the same game.
    fn key(&mut self, part: &[i64], key: &mut Key);
}

/// A rough size of a position. Small positions tend to be quick to solve, so they are tried first, and
/// positions that only get heavier are growing without end.
#[inline]
pub fn weight(sum: &[i64]) -> u64 {
    sum.iter().fold(0, |total, word| total.saturating_add(word.unsigned_abs()))
}
