//! The engine against the interpreter, and against published values.

mod long;
mod random;
mod reading;
mod solving;

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::{Evaluator, Interpreter};
use grundy_theory::{Budget, Limits, Player};

use super::TakeAndBreak;
use crate::engine::{Declined, Engine, Region, Setup, Want};

fn setup_within(text: &str, limits: Limits) -> Setup {
    let written = Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")));
    Setup {
        checkpoint: Default::default(),
        rules: Arc::new(grundy_lang::simplify(&written)),
        play: written.convention.play,
        written,
        budget: Budget::new(limits),
    }
}

fn setup(text: &str) -> Setup {
    setup_within(text, Limits::default())
}

fn engine(text: &str) -> TakeAndBreak {
    TakeAndBreak::new(&setup(text)).unwrap_or_else(|reason| panic!("{reason:?}\n{text}"))
}

fn part(size: i64) -> Vec<i64> {
    flat::part(0, &[size.into()])
}

fn region(low: i64, high: i64) -> Region {
    Region { low: part(low), high: part(high) }
}

fn value(engine: &mut TakeAndBreak, size: i64) -> Result<u64, Declined> {
    let want = if engine.has(Want::Grundy) { Want::Grundy } else { Want::Outcome };
    engine.cover(&region(size, size), want).unwrap()?;
    Ok(engine.known(&part(size), want).expect("a covered heap is known"))
}

/// The rules of an octal code such as `0.137`.
fn octal(code: &str) -> String {
    let digits = code.chars().filter_map(|digit| digit.to_digit(8)).enumerate();
    let lines = digits.flat_map(|(k, digit)| {
        let split = format!("move split(a, n - {k} - a) for a in 1..(n - {k}) // 2\n");
        let lines = [format!("move split() if n == {k}\n"), format!("move n - {k} if n > {k}\n"), split];
        lines.into_iter().enumerate().filter(move |(bit, _)| digit >> bit & 1 == 1).map(|(_, line)| line)
    });
    format!("position n\n{}", lines.collect::<String>())
}

/// The interpreter's options from a heap, each as ascending sizes, or `None` if the rules fail there.
fn options(setup: &Setup, size: i64) -> Option<BTreeSet<Vec<i64>>> {
    let mut interpreter = Interpreter::new(setup.written.clone(), Budget::default());
    let mut out = Options::new(&Budget::default());
    interpreter.options(&part(size), Player::Left, &mut out).ok()?;
    Some(out.iter().map(|(_, sum)| ascending(flat::parts(sum).map(|part| part[HEADER]))).collect())
}

fn ascending(sizes: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut sizes: Vec<i64> = sizes.collect();
    sizes.sort_unstable();
    sizes
}
