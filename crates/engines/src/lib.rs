//! The planner, and one module for each way of solving a game.
//!
//! This crate is internal to `grundy` and has no stable interface. It knows no game by name.

pub mod engine;
pub mod heap;
