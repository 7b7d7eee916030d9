//! The errors of every layer from the language up.

use std::fmt;

use grundy_theory::Stop;

use crate::source::Diagnostic;

/// Why there is no answer.
#[derive(Clone, Debug)]
pub enum Error {
    /// The rules or the question are at fault.
    Input(Box<Diagnostic>),
    /// A limit was reached. The note says how far the work got; it may be empty.
    Limit { stop: Stop, note: String },
}

impl Error {
    /// An error in the input that points at no place in a file.
    pub fn input(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// Says how far the work got, if this is a limit and nothing deeper has said so.
    #[must_use]
    pub fn reached(self, note: impl FnOnce() -> String) -> Self {
        match self {
            Self::Limit { stop, note: old } if old.is_empty() => Self::Limit { stop, note: note() },
            other => other,
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Limit { stop, note: String::new() }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(Box::new(diagnostic))
    }
}

/// The error on one line.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(diagnostic) => diagnostic.fmt(f),
            Self::Limit { stop, note } if note.is_empty() => stop.fmt(f),
            Self::Limit { stop, note } => write!(f, "{stop}: {note}"),
        }
    }
}

impl std::error::Error for Error {}
