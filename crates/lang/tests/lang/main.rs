//! The language, from text to values and moves.

mod errors;
mod expressions;
mod moves;
