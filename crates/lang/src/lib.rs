//! The rule language: syntax, types, diagnostics and the reference interpreter.
//!
//! This crate is internal to `grundy` and has no stable interface. It knows nothing of how games are solved.

mod error;
mod evaluator;
pub mod expr;
pub mod flat;
pub mod grid;
pub mod numbers;
pub mod rules;
mod source;
mod value;

pub use error::Error;
pub use evaluator::Evaluator;
pub use rules::Rules;
pub use source::{Diagnostic, Source, Sources, Span, nearest};
pub use value::{Type, Value};
