//! Positions as runs of 64-bit words: the one form that evaluators write and engines read.
//!
//! ```text
//! number := word
//! list   := length, member*            (tuples, words, sets and grids too)
//! part   := size, stage, field*        (size counts every word of the part)
//! sum    := part*
//! option := size, score, sum           (size counts every word of the option)
//! ```

use grundy_theory::{Budget, Lease, Stop};

use crate::rules::Rules;
use crate::value::{Type, Value};

/// The words before a part's fields, and before an option's parts.
pub const HEADER: usize = 2;

/// Splits words that hold records, each of which begins with its size.
#[derive(Clone)]
pub struct Records<'a>(&'a [i64]);

impl<'a> Iterator for Records<'a> {
    type Item = &'a [i64];

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (record, rest) = self.0.split_at(*self.0.first()? as usize);
        self.0 = rest;
        Some(record)
    }
}

/// The parts of a sum.
#[inline]
pub fn parts(sum: &[i64]) -> Records<'_> {
    Records(sum)
}

/// Appends a record: its size, `tag` (a stage or a score), and whatever `body` writes.
#[inline]
pub fn record<T>(out: &mut Vec<i64>, tag: i64, body: impl FnOnce(&mut Vec<i64>) -> T) -> T {
    let start = out.len();
    out.extend([0, tag]);
    let result = body(out);
    out[start] = (out.len() - start) as i64;
    result
}

/// A part with these fields, which must hold no [`Value::Big`].
pub fn part(stage: usize, fields: &[Value]) -> Vec<i64> {
    let mut words = Vec::new();
    record(&mut words, stage as i64, |out| fields.iter().for_each(|field| write(field, out)));
    words
}

/// Appends a value, which must hold no [`Value::Big`].
pub fn write(value: &Value, out: &mut Vec<i64>) {
    match value {
        Value::Int(number) => out.push(*number),
        Value::Big(_) => unreachable!("positions are checked to fit 64 bits"),
        Value::List(members) => {
            out.push(members.len() as i64);
            members.iter().for_each(|member| write(member, out));
        }
    }
}

/// Reads a value from the front of `words`, and moves past it.
pub fn read(ty: &Type, words: &mut &[i64]) -> Value {
    let first = words[0];
    *words = &words[1..];
    if ty.is_scalar() {
        Value::Int(first)
    } else {
        (0..first as usize).map(|index| read(ty.member(index), words)).collect()
    }
}

/// How many words the value at the front of `words` takes.
pub fn size(ty: &Type, words: &[i64]) -> usize {
    match ty {
        _ if ty.is_scalar() => 1,
        Type::List(member) | Type::Set(member) if member.is_scalar() => 1 + words[0] as usize,
        Type::Word => 1 + words[0] as usize,
        _ => (0..words[0] as usize).fold(1, |at, index| at + size(ty.member(index), &words[at..])),
    }
}

/// The stage and the fields of a part.
pub fn fields(rules: &Rules, part: &[i64]) -> (usize, Vec<Value>) {
    let (stage, mut words) = (part[1] as usize, &part[HEADER..]);
    (stage, rules.stages[stage].fields.iter().map(|field| read(&field.ty, &mut words)).collect())
}

/// A buffer of options. Its memory counts toward the limit, and it is reused from position to position.
pub struct Options {
    /// The options, one after another. Call [`Self::reserve`] before adding to it.
    pub words: Vec<i64>,
    lease: Lease,
}

impl Options {
    pub fn new(budget: &Budget) -> Self {
        Self { words: Vec::new(), lease: budget.lease() }
    }

    /// Makes room for `extra` more words.
    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Result<(), Stop> {
        self.lease.reserve(&mut self.words, extra)
    }

    /// Appends an option.
    #[inline]
    pub fn push(&mut self, score: i64, sum: &[i64]) -> Result<(), Stop> {
        self.reserve(HEADER + sum.len())?;
        record(&mut self.words, score, |out| out.extend_from_slice(sum));
        Ok(())
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Each option's score and sum.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (i64, &[i64])> + Clone {
        options(&self.words)
    }
}

/// The score and the sum of each option in `words`.
#[inline]
pub fn options(words: &[i64]) -> impl Iterator<Item = (i64, &[i64])> + Clone {
    Records(words).map(|option| (option[1], &option[HEADER..]))
}
