//! Long runs: rare and common values against all splits, and checkpoints.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use grundy_lang::Error;
use grundy_theory::{Interrupt, Limits, Progress, Stop};

use super::random::{self, SPLITS, TAKES};
use super::{TakeAndBreak, engine, octal, region, setup_within, value};
use crate::checkpoint::Checkpoint;
use crate::engine::{Engine, Want};
use crate::heap::literal::Literal;
use crate::heap::read::read;
use crate::heap::scan::Scanner;
use crate::heap::table::Table;

const UNEQUAL: &str = "position n\nmove split(a, n - a) for a in 1..n-1 if a != n - a";

/// The first values of a table, which does not stop at a period. Without `rare` it uses all splits.
fn values(table: &mut Table, heaps: usize, rare: bool) -> Vec<usize> {
    let Table { game, values, kernel, .. } = table;
    let heaps = heaps.min(game.last() + 1);
    let mut literal = Literal::new(game.rules.clone(), &game.budget).unwrap();
    while values.len() < heaps {
        let Ok(stretch) = read(game, values.len()) else {
            values.push(literal.value(game, values).unwrap().unwrap()).unwrap();
            continue;
        };
        let end = heaps.min(stretch.last + 1);
        while rare && values.len() < end {
            kernel.advance(values, &stretch, end).unwrap();
        }
        kernel.extend(values, &stretch, end).unwrap();
    }
    (0..heaps).map(|heap| values.get(heap)).collect()
}

/// One way to run the method.
#[derive(Clone, Copy, Debug)]
struct Way {
    scanner: Scanner,
    window: Option<usize>,
    threads: usize,
}

/// Compares each way with all splits, and returns the notes of the first.
fn agree(text: &str, heaps: usize, ways: &[Way]) -> String {
    let expected = values(&mut engine(text).table, heaps, false);
    let run = |way: &Way| {
        let limits = Limits { threads: way.threads, ..Limits::default() };
        let mut engine = TakeAndBreak::new(&setup_within(text, limits)).unwrap();
        (engine.table.kernel.scanner, engine.table.kernel.rare.forced) = (way.scanner, way.window);
        let found = values(&mut engine.table, heaps, true);
        let wrong = found.iter().zip(&expected).position(|(found, expected)| found != expected);
        assert_eq!(wrong, None, "{way:?} on\n{text}");
        engine.notes().join("\n")
    };
    ways.iter().map(run).collect::<Vec<_>>().swap_remove(0)
}

fn way(window: Option<usize>, threads: usize) -> Way {
    Way { scanner: Scanner::fastest(), window, threads }
}

#[test]
fn random_codes_agree_with_all_splits() {
    let mut rng = Rng::with_seed(7);
    let (mut used, mut guessed) = (0, 0);
    for round in 0..120 {
        let text = match round % 3 {
            0 => octal(&format!("{}.{:03o}", 4 * rng.u8(..2), rng.u32(1..512))),
            _ => random::code(&mut rng, &[TAKES, SPLITS, SPLITS]),
        };
        // A short window leaves most rare heaps and witnesses to the scalar code.
        let scanner = if round % 4 == 0 { Scanner::Portable } else { Scanner::fastest() };
        let forced = Way { scanner, ..way(Some(rng.usize(128..2000)), rng.usize(1..3)) };
        let notes = agree(&text, 2200, &[forced, way(None, 1)]);
        used += usize::from(notes.contains("by the mask"));
        guessed += usize::from(notes.contains("guessed"));
    }
    assert!(used > 50 && guessed > 10, "{used} used a mask, and {guessed} guessed");
}

#[test]
fn each_method_is_chosen_where_it_serves() {
    let ways = [way(None, 1), way(Some(5000), 2), way(Some(700), 1)];
    let guarded = format!("{}move n - 5 if n % 3 == 1", octal("0.6"));
    for (text, note) in [
        (&octal("0.106")[..], "and the heap's parity (15 rare heaps), guessed and verified"),
        (&octal("0.104"), "and the heap's parity (20 rare heaps), guessed and verified"),
        (&octal("0.354"), "by the mask 0b111111 (132 rare heaps), guessed"),
        (&octal("0.014"), "rare heaps), with"),
        (UNEQUAL, "by the mask 0b1111110 "),
        (&guarded, "modulo 3"),
    ] {
        let notes = agree(text, 9000, &ways);
        assert!(notes.contains(note), "{notes}");
    }
    let far_apart = format!("{UNEQUAL}\nmove split(a, n - 200 - a) for a in 1..n");
    assert!(agree(&far_apart, 1500, &ways).contains("lie far apart"));
}

#[test]
fn two_threads_give_the_published_values() {
    let limits = Limits { threads: 2, ..Limits::default() };
    let mut engine = TakeAndBreak::new(&setup_within(&octal("0.6"), limits)).unwrap();
    assert_eq!(value(&mut engine, 20_627), Ok(277));
    let expected = values(&mut super::engine(&octal("0.6")).table, 45_000, true);
    assert_eq!(values(&mut engine.table, 45_000, true), expected);
    assert!(engine.notes().concat().contains("(1584 rare heaps), on two threads"));
}

#[test]
fn families_that_share_their_totals_match_the_rules() {
    // The families differ in their least part and their gap, and two of them are far apart.
    let text = "position n\n\
        move split(a, n - 1 - a) for a in 0..n\n\
        move split(a, n - 2 - a) for a in 3..n - 5\n\
        move split(a, n - 3 - a) for a in 0..n if 2 * a + 6 < n\n\
        move split(a, n - 9 - a) for a in 1..n - 10";
    for text in [text, &octal("0.764")] {
        assert!(super::solving::agrees(text, 400), "{text}");
        agree(text, 3000, &[way(Some(1500), 1)]);
    }
}

#[test]
fn little_memory_leaves_all_splits() {
    let limits = Limits { memory: Some(40_000), ..Limits::default() };
    let mut tight = TakeAndBreak::new(&setup_within(UNEQUAL, limits)).unwrap();
    assert_eq!(values(&mut tight.table, 6000, true), values(&mut engine(UNEQUAL).table, 6000, true));
}

#[test]
#[ignore = "takes a minute without optimisation"]
fn the_longest_published_periods_and_totals() {
    for (code, length, preperiod) in [("0.376", 4, 2_268_248), ("0.354", 1180, 10_061_916)] {
        let found = engine(&octal(code)).period().unwrap().unwrap();
        assert_eq!((found.period, found.preperiod), (length, preperiod), "{code}");
    }
    for (code, top, sum) in
        [("0.6", 1_000_000, 113_743_184), ("0.014", 250_000, 28_223_713), ("0.106", 10_000_000, 40_554_971)]
    {
        let mut engine = engine(&octal(code));
        value(&mut engine, top).unwrap();
        assert_eq!(engine.tally(&region(0, top), Want::Grundy).unwrap().sum, sum, "{code}");
    }
}

/// Interrupts the work once it reports this many heaps.
struct StopAt(u64, Interrupt);

impl Progress for StopAt {
    fn update(&self, _: &'static str, done: u64, _: Option<u64>) {
        if done >= self.0 {
            self.1.raise();
        }
    }
}

fn resumed(text: &str, path: &Path, stop_at: u64) -> TakeAndBreak {
    let mut limits = Limits::default();
    limits.progress = Some(Arc::new(StopAt(stop_at, limits.interrupt.clone())));
    let mut setup = setup_within(text, limits);
    setup.checkpoint = Checkpoint::open(path, text.into()).unwrap().every(Duration::from_secs(1000));
    TakeAndBreak::new(&setup).unwrap()
}

#[test]
fn a_run_that_is_stopped_and_resumed_equals_an_unbroken_one() {
    const TOP: i64 = 12_000;
    let mut rng = Rng::with_seed(8);
    let changing = format!("{}move n - 2 if n > 5000", octal("0.106"));
    let misere = "position n\nmove n - k for k in [2, 5, 3000]\nplay misere";
    for text in [&octal("0.106"), &octal("0.007"), UNEQUAL, &changing, misere] {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut stop_at, mut known) = (folder.path().join("run"), 0, 0);
        let last = loop {
            stop_at += rng.u64(1..3000);
            let mut engine = resumed(text, &path, stop_at);
            // An engine that has not been used must leave the file as it is.
            engine.save().unwrap();
            engine.table.reach(0).ok();
            assert!(engine.table.values.len() >= known, "{text}");
            match engine.cover(&region(0, TOP), Want::Outcome) {
                Err(Error::Limit { stop: Stop::Interrupted, .. }) => engine.save().unwrap(),
                other => break other.map(|_| engine).unwrap(),
            }
            known = engine.table.values.len();
        };
        let mut unbroken = engine(text);
        value(&mut unbroken, TOP).unwrap();
        assert!(known > 0 && (0..=TOP as usize).all(|heap| last.table.get(heap) == unbroken.table.get(heap)));
    }
}

#[test]
fn a_proved_period_survives_a_resume() {
    let lasker = "position n\nmove n - k for k in 1..n\nmove split(a, n - a) for a in 1..n-1";
    for text in [&octal("0.156"), lasker] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        let mut first = resumed(text, &path, u64::MAX);
        let period = first.period().unwrap().unwrap();
        first.save().unwrap();
        // The first step of any further work would be interrupted.
        assert_eq!(resumed(text, &path, 0).period().unwrap(), Ok(period));
    }
}
