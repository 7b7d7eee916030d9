//! Typed rules to machine code, through Cranelift.
//!
//! This crate is internal to `grundy` and has no stable interface. It does not know which game it compiles.
//!
//! [`Native`] lists the options of one position at a time, as the interpreter does. The calling convention is
//! described in `runtime.rs`, and `emit/` turns each construct of the typed rules into instructions.

mod emit;
mod evaluator;
mod helpers;
mod input;
mod program;
mod runtime;

pub use evaluator::Native;
