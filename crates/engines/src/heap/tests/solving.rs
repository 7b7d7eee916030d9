//! Values, periods, tallies and limits.

use fastrand::Rng;
use grundy_lang::Error;
use grundy_testkit::{Family, Plain};
use grundy_theory::{Limits, Outcome, Player, Stop};

use super::random::{self, RUNS, SPLITS, TAKES};
use super::{TakeAndBreak, engine, octal, part, region, setup, setup_within, value};
use crate::engine::{Engine, Tally, Want};
use crate::heap::Period;
use crate::heap::literal::Literal;
use crate::heap::period::prove;
use crate::heap::read::read;
use crate::heap::scan::Scanner;

const KAYLES: &str = "position n\nmove split(a, n - k - a) for k in 1..2, a in 0..n-k";
const NIM: &str = "position n\nmove n - k for k in 1..n";
const LASKER: &str = "position n\nmove n - k for k in 1..n\nmove split(a, n - a) for a in 1..n-1";
const HUGE: i64 = 1_000_000_000_000_000_000;

fn period(text: &str) -> Period {
    engine(text).period().unwrap().unwrap_or_else(|reason| panic!("{reason:?}\n{text}"))
}

/// Compares the first heaps with plain recursion. Returns whether the engine solved them all.
pub fn agrees(text: &str, heaps: usize) -> bool {
    let setup = setup(text);
    let Ok(mut engine) = TakeAndBreak::new(&setup) else { return false };
    let (first, last) = (engine.table.game.first, engine.table.game.last().min(heaps));
    let sizes = first..=first + last as i64;
    let values: Vec<u64> = sizes.clone().map_while(|size| value(&mut engine, size).ok()).collect();
    let mut plain = Plain::new(&setup.written);
    for (size, &value) in sizes.clone().zip(&values) {
        let expected = if engine.has(Want::Grundy) {
            plain.grundy_by_parts(&part(size))
        } else {
            plain.outcome(&part(size), Player::Left).map(|outcome| u64::from(outcome == Outcome::Win))
        };
        assert_eq!(Some(value), expected.ok(), "heap {size} of\n{text}");
    }
    values.len() == sizes.count()
}

/// Adds, to a game without splits, an ending or misère play.
fn with_convention(text: String, rng: &mut Rng) -> String {
    let end = |verdict| format!("end if n == 4 or n % 9 == 0: last mover {verdict}\n");
    let ends = if text.contains("split") { 0 } else { rng.usize(..3) };
    text + &[String::new(), end("wins"), end("loses")][ends] + if rng.bool() { "play misere" } else { "" }
}

#[test]
fn random_codes_match_plain_recursion() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let text = random::code(&mut rng, &[TAKES, SPLITS, SPLITS, RUNS]);
        assert!(agrees(&text, 60), "{text}");
        let text = with_convention(random::code(&mut rng, &[TAKES, TAKES, RUNS]), &mut rng);
        assert!(agrees(&text, 150), "{text}");
    }
}

#[test]
fn near_misses_match_plain_recursion() {
    let mut rng = Rng::with_seed(4);
    let solved = (0..300).filter(|_| agrees(&random::near_miss(&mut rng), 30)).count();
    assert!(solved > 30, "only {solved} were solved");
}

#[test]
fn games_of_any_shape_are_solved_or_declined() {
    let families = [Family::Integer, Family::Misere, Family::Ending, Family::Splitting, Family::Cyclic];
    let games = families.into_iter().flat_map(|family| family.games(60).chain(family.faulty_games(30)));
    let solved = games.filter(|game| agrees(&game.text, 25)).count();
    assert!(solved > 10, "only {solved} were solved");
}

#[test]
fn the_scan_matches_plain_recursion() {
    let grundy = "position n\nmove split(a, n - a) for a in 1..n-1 if a != n - a";
    let running = format!("{LASKER} if n % 2 == 1\nmove split(3, n - 5)");
    // Enough heaps that many splits are scanned and not marked.
    for text in [&octal("0.007"), &octal("0.106"), &octal("4.146"), &running, grundy] {
        assert!(agrees(text, 900), "{text}");
    }
}

#[test]
fn every_scanner_gives_the_same_values() {
    let totals = [Scanner::Portable, Scanner::fastest()].map(|scanner| {
        let mut engine = engine(&octal("0.007"));
        engine.table.kernel.scanner = scanner;
        value(&mut engine, 8000).unwrap();
        engine.tally(&region(0, 8000), Want::Grundy).unwrap()
    });
    assert_eq!(totals[0], totals[1]);
}

#[test]
fn values_widen() {
    // The heaps of one residue have no move, so no theorem cuts the table short.
    let mut engine = engine("position n\nmove n - k for k in 1..n if n % 2 == 1");
    assert_eq!(value(&mut engine, 140_001), Ok(70_001));
    assert_eq!(engine.tally(&region(0, 140_001), Want::Grundy).unwrap().sum, 70_001 * 70_002 / 2);
    assert!(engine.period().unwrap().unwrap_err().0.contains("without bound"));
    assert!(value(&mut engine, HUGE).is_err());
}

#[test]
fn arithmetic_periods() {
    for (text, expected, at_huge) in [(NIM, (1, 1, 0), HUGE), (LASKER, (4, 4, 1), HUGE - 1)] {
        let mut engine = engine(text);
        assert_eq!(value(&mut engine, HUGE), Ok(at_huge as u64));
        assert_eq!(
            engine.proved_period().map(|found| (found.period, found.saltus, found.preperiod)),
            Some(expected)
        );
        assert_eq!(
            engine.tally(&region(0, HUGE), Want::Grundy).unwrap().sum,
            (HUGE as u128 + 1) * HUGE as u128 / 2
        );
    }
    assert!(agrees(&format!("{NIM} if n != 300"), 400));
}

#[test]
fn published_periods() {
    for (code, length, preperiod) in [
        ("0.77", 12, 71),
        ("0.137", 34, 52),
        ("0.07", 34, 53),
        ("0.4", 34, 54),
        ("0.17", 34, 33),
        ("0.45", 20, 498),
        ("0.156", 349, 3479),
        ("0.644", 442, 3256),
    ] {
        let found = period(&octal(code));
        assert_eq!((found.period, found.preperiod), (length, preperiod), "{code}");
    }
}

#[test]
#[ignore = "takes half a minute without optimisation"]
fn long_published_periods_and_totals() {
    for (code, length, preperiod) in
        [("0.127", 4, 46_578), ("0.16", 149_459, 105_351), ("0.56", 144, 326_640)]
    {
        let found = period(&octal(code));
        assert_eq!((found.period, found.preperiod), (length, preperiod), "{code}");
    }
    let mut engine = engine(&octal("0.007"));
    value(&mut engine, 100_000).unwrap();
    let tally = engine.tally(&region(0, 100_000), Want::Grundy).unwrap();
    assert_eq!((tally.sum, tally.max), (25_722_455, 805));
}

/// Tests for a period after every heap, so that each proof is as short as the theorem allows, and then checks it
/// against values computed far beyond.
#[test]
fn the_earliest_proofs_hold_far_beyond() {
    const HEAPS: usize = 1200;
    let mut rng = Rng::with_seed(5);
    let mut proved = 0;
    for round in 0..600 {
        let text = match round % 5 {
            0 => octal(&format!("{}.{:03o}", 4 * rng.u8(..2), rng.u32(1..512))),
            1 => with_convention(random::code(&mut rng, &[TAKES, TAKES, RUNS]), &mut rng),
            2 => random::code(&mut rng, &[RUNS, RUNS, SPLITS]),
            _ => random::code(&mut rng, &[TAKES, SPLITS, SPLITS]),
        };
        let table = &mut engine(&text).table;
        let (heaps, mut cycles) = (HEAPS.min(table.game.last() + 1), Vec::new());
        while table.values.len() < heaps {
            let (game, len) = (&table.game, table.values.len());
            let Ok(stretch) = read(game, len) else {
                let mut literal = Literal::new(game.rules.clone(), &game.budget).unwrap();
                table.values.push(literal.value(game, &table.values).unwrap().unwrap()).unwrap();
                continue;
            };
            for end in len + 1..=heaps.min(stretch.last + 1) {
                table.kernel.extend(&mut table.values, &stretch, end).unwrap();
                if end < HEAPS / 4 {
                    cycles.extend(prove(&table.values, &stretch, game.outcomes, &game.budget).unwrap());
                }
            }
        }
        cycles.dedup_by_key(|cycle| (cycle.start, cycle.period, cycle.last));
        proved += usize::from(cycles.iter().any(|cycle| cycle.endless));
        for cycle in cycles {
            let values: Vec<usize> =
                (0..heaps.min(cycle.last + 1)).map(|heap| table.values.get(heap)).collect();
            let repeats = |from: usize, by: usize| {
                let rise =
                    |heap: usize| values[heap + by].wrapping_sub(values[heap]).wrapping_mul(cycle.period);
                (from..values.len() - by).all(|heap| rise(heap) == cycle.saltus * by)
            };
            assert!(repeats(cycle.start, cycle.period), "{cycle:?} of\n{text}");
            assert!(cycle.start == 0 || !repeats(cycle.start - 1, cycle.period), "{cycle:?} of\n{text}");
            assert!(
                !cycle.endless || !(1..cycle.period).any(|by| repeats(cycle.start, by)),
                "{cycle:?} of\n{text}"
            );
        }
    }
    assert!(proved > 150, "only {proved} periods were proved");
}

#[test]
fn a_period_answers_huge_heaps() {
    let mut kayles = engine(KAYLES);
    assert!(kayles.estimate(&region(HUGE, HUGE), Want::Grundy).unwrap() < 1_000_000_000);
    assert_eq!(value(&mut kayles, i64::MAX), Ok(2));
    assert_eq!(kayles.known(&part(HUGE), Want::Grundy), Some(1));
    assert_eq!(kayles.proved_period().map(|period| (period.period, period.preperiod)), Some((12, 71)));
    let tally = kayles.tally(&region(0, HUGE), Want::Outcome).unwrap();
    assert_eq!(tally, Tally { positions: HUGE as u64 + 1, zeros: 1, sum: HUGE as u128, max: 1 });
}

#[test]
fn tallies_match_the_values() {
    let mut rng = Rng::with_seed(6);
    for text in [&octal("0.137"), LASKER] {
        let mut engine = engine(text);
        engine.period().unwrap().unwrap();
        for _ in 0..500 {
            let (low, want) = (rng.i64(0..400), if rng.bool() { Want::Grundy } else { Want::Outcome });
            let (high, mut expected) = (low + rng.i64(0..120), Tally::default());
            (low..=high).for_each(|size| expected.add(engine.known(&part(size), want).unwrap()));
            assert_eq!(engine.tally(&region(low, high), want), Some(expected));
        }
    }
}

#[test]
fn large_amounts() {
    let window = period("position n\nmove n - k for k in 1..300_000");
    assert_eq!((window.period, window.preperiod), (300_001, 0));
    let pair = period("position n\nmove n - k for k in [1, 100_000]");
    assert_eq!((pair.period, pair.preperiod), (100_001, 0));
}

#[test]
fn a_preperiod_counts_from_the_least_heap() {
    let found = period("position n in 5..\nmove n - k for k in 1..2\nplay misere");
    assert_eq!((found.period, found.preperiod, found.first, found.of), (3, 5, 5, Want::Outcome));
}

#[test]
fn no_period_comes_from_the_heaps_before_a_change() {
    let mut late = engine(&format!("{KAYLES} if n < 10**12"));
    assert_eq!(value(&mut late, 999_999_999_999), Ok(8));
    assert!(late.estimate(&region(0, 999_999_999_999), Want::Grundy).is_ok());
    assert_eq!(late.proved_period(), None);
    assert!(late.period().unwrap().unwrap_err().0.contains("1000000000000"));
    assert!(value(&mut late, 1_000_000_000_000).is_err());

    let mut bounded = engine("position n in 0..10**6\nmove n - k for k in 1..2");
    assert_eq!(value(&mut bounded, 1_000_000), Ok(1));
    assert!(bounded.period().unwrap().is_err());

    let once = "position n\nmove n - k for k in 1..2 if n != 5000";
    assert!(agrees(once, 5100));
    assert_eq!((period(once).period, period(once).preperiod), (3, 4999));
}

#[test]
fn a_period_hides_no_overflow() {
    let mut engine = engine("position n\nmove n - 1 if n * 10**15 > 0");
    assert_eq!(value(&mut engine, 9223), Ok(1));
    assert!(value(&mut engine, 9224).is_err());
    assert_eq!(engine.known(&part(9224), Want::Grundy), None);
    assert!(value(&mut engine, HUGE).is_err());
    assert!(engine.period().unwrap().unwrap_err().0.contains("overflow"));

    let sums = period("position n\nmove split(a, b) for a in 0..n, b in 0..n if a + b == n - 2");
    assert_eq!((sums.period, sums.last), (34, i64::MAX / 2));
}

#[test]
fn a_limit_says_how_far_the_work_got() {
    // Its first values are all 0, and it has no known period.
    let limits = Limits { memory: Some(1 << 14), ..Limits::default() };
    let mut engine = TakeAndBreak::new(&setup_within(&octal("0.04"), limits)).unwrap();
    let Err(Error::Limit { stop: Stop::Memory(_), note }) = engine.period() else { panic!("no limit") };
    assert!(note.contains("prove no period"), "{note}");
}
