//! Typed rules to machine code, through Cranelift.
//!
//! This crate is internal to `grundy` and has no stable interface. It does not know which game it compiles.
//!
//! [`Native`] lists the options of one position at a time, as the interpreter does, and a [`Kernel`] solves
//! whole lines of a table. The calling convention is described in `runtime.rs`, and `emit/` turns each construct of
//! the typed rules into instructions.

mod emit;
mod evaluator;
mod helpers;
mod input;
mod kernel;
mod layout;
mod primes;
mod program;
mod ranks;
mod runtime;

pub use evaluator::Native;
pub use kernel::{Blueprint, Kernel, Line, Swept};
pub use layout::{Content, Layout};
pub use ranks::{Chain, Place, Ranks};
