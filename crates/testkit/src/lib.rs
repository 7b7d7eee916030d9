//! Random rule files, and the slow obvious solver that every fast path answers to.
//!
//! A test draws [`Game`]s from a [`Family`], solves their starts with [`Plain`] and with the code under test,
//! and prints the game if the two differ.

mod plain;
mod random;

pub use plain::{Plain, Unsolved};
pub use random::{Family, Game};
