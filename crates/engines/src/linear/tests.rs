//! The linear engine against plain recursion, and on tables too large for that against the dense engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use grundy_lang::{Error, Rules, flat, simplify};
use grundy_testkit::{Family, Plain};
use grundy_theory::{Budget, Interrupt, Limits, Outcome, Player, Progress, Stop};

use super::{Gatherer, Linear};
use crate::checkpoint::Checkpoint;
use crate::dense::Dense;
use crate::engine::{Declined, Engine, Region, Setup, Tally, Want};

const BOTH: [Want; 2] = [Want::Outcome, Want::Grundy];

fn setup_for(written: &Arc<Rules>) -> Setup {
    let (rules, play) = (Arc::new(simplify(written)), written.convention.play);
    Setup {
        written: written.clone(),
        rules,
        play,
        budget: Budget::default(),
        checkpoint: Checkpoint::default(),
    }
}

fn setup(text: &str) -> Setup {
    setup_for(&Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))))
}

fn region(low: &[i64], high: &[i64]) -> Region {
    let part = |fields: &[i64]| flat::part(0, &fields.iter().map(|&field| field.into()).collect::<Vec<_>>());
    Region { low: part(low), high: part(high) }
}

fn up_to(high: &[i64]) -> Region {
    region(&vec![0; high.len()], high)
}

/// Checks every position of a region, and the tally.
fn compare(
    engine: &dyn Engine,
    region: &Region,
    want: Want,
    text: &str,
    mut truth: impl FnMut(&[i64]) -> u64,
) {
    let (mut part, mut tally) = (region.low.clone(), Tally::default());
    loop {
        let value = truth(&part);
        assert_eq!(engine.known(&part, want), Some(value), "{want:?} of {part:?} in\n{text}");
        tally.add(value);
        if !region.advance(&mut part) {
            return assert_eq!(engine.tally(region, want), Some(tally), "{text}");
        }
    }
}

fn plainly(plain: &mut Plain, part: &[i64], want: Want) -> Option<u64> {
    match want {
        Want::Grundy => plain.grundy(part).ok(),
        Want::Outcome => {
            let outcome = plain.outcome(part, Player::Left).ok().filter(|&outcome| outcome != Outcome::Draw);
            outcome.map(|outcome| (outcome == Outcome::Win).into())
        }
    }
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A move rule on the given fields: mostly of a shape that is read, or just beside one.
fn random_move(random: &mut Rng, fields: &[&str]) -> String {
    let (x, y) = (pick(random, fields), pick(random, fields));
    let loops = [
        "k in 1..X",
        "k in 1..X",
        "k in 2..X + 3",
        "k in 1..min(X, Y)",
        "k in 1..X // 2",
        "k in 1..9",
        "k in 3..14",
        "k in max(1, X // 3)..X - 1",
        "k in Y + 1..X",
        "k in 1..max(X - 4, 2)",
        "k in [1, 3, 4]",
        "k in 1..Y + 1",
        "k in [1, 2, 3, 5, 8, 13, 21, 34, 35, 40]",
        "j in 1..isqrt(X) let k = j * j",
        "j in 1..X let k = j * j",
        "j in 0..5 let k = 2 ** j",
        "k in 1..X if is_prime(k)",
        "j in 1..X if j ** 3 < X let k = j ** 3",
        "i in 0..X - 1 let k = X - i",
        "j in 1..X let k = j * (j + 1) // 2",
        "j in 1..isqrt(X // 2) let k = j * j",
        "k in 1..X if is_square(k)",
        "j in 1..4, i in 0..Y let k = j + 2 * i",
        "k in divisors(X)",
        "j in 1..isqrt(Y) let k = j * j",
    ];
    let guards = [
        "k % 3 != 0",
        "X % 2 == 0",
        "2 * k <= X",
        "k != 2",
        "X > 4",
        "k < Y or k > 5",
        "X != Y",
        "X - k != 3",
        "3 * k > X - Y",
        "(X + k) % 4 == 1",
        "k * Y != 6",
        "abs(X - Y) < 7",
        "not (k > 3 and X < 9)",
    ];
    let mut clauses = format!("for {}", pick(random, &loops));
    let mut result: Vec<String> = fields.iter().map(|field| field.to_string()).collect();
    for (field, result) in fields.iter().zip(&mut result) {
        if *field == x {
            *result = pick(
                random,
                &[
                    "X - k",
                    "X - k",
                    "X - k",
                    "X - 2 * k",
                    "X - k - 1",
                    "(X - k) // 2",
                    "max(X - k, 0) - (k > X)",
                ],
            )
            .into();
        } else if *field == y {
            *result = pick(
                random,
                &[
                    "Y",
                    "Y",
                    "Y - k",
                    "Y - 1",
                    "Y + 1",
                    "Y + k",
                    "k",
                    "2 * k",
                    "Y - l",
                    "Y - l",
                    "Y // 2",
                    "min(Y, k)",
                    "Y if k > 2 else 0",
                ],
            )
            .into();
        }
    }
    if result.iter().any(|result| result == "Y - l") {
        clauses += pick(
            random,
            &[", l in 0..Y", ", l in max(1, k - 1)..min(Y, k + 1)", ", l in 0..k", ", l in k..k"],
        );
        clauses = clauses.replace(", l in", " for l in");
    }
    if random.u8(..4) == 0 {
        clauses += &format!(" if {}", pick(random, &guards));
    }
    format!("move ({}) {clauses}\n", result.join(", ")).replace('X', x).replace('Y', y)
}

fn random_game(random: &mut Rng) -> (String, Region) {
    let (fields, side): (&[&str], i64) =
        [(&["x"][..], 130), (&["x", "y"], 15), (&["x", "y"], 15), (&["x", "y", "z"], 5)][random.usize(..4)];
    let declared = fields
        .iter()
        .map(|field| format!("{field}{}", pick(random, &["", "", "", "", " in -3..", " in 0..130"])));
    let mut text = format!("position {}\n", declared.collect::<Vec<_>>().join(", "));
    (0..random.usize(1..4)).for_each(|_| text += &random_move(random, fields));
    if fields.len() == 2 && random.u8(..5) == 0 {
        // No field alone orders these.
        let gain = pick(random, &["1", "k - 1", "k // 2"]);
        text += &format!("move (x - k, y + {gain}) for k in 2..x\nmove (x + {gain}, y - k) for k in 2..y\n");
    }
    let last = fields[fields.len() - 1];
    let ends = ["x == 3", "x + Y <= 2", "x * Y == 4", "x % 7 == 5", "x == 1 and Y == 1"];
    if random.u8(..4) == 0 {
        text += &format!(
            "end if {}: last mover {}\n",
            pick(random, &ends).replace('Y', last),
            pick(random, &["wins", "loses"])
        );
    }
    text += pick(random, &["", "", "", "play misere\n"]);
    let high: Vec<i64> = fields.iter().map(|_| random.i64(side / 2..=side)).collect();
    (
        text,
        region(&high.iter().map(|&high| random.i64(0..2) * random.i64(0..=high)).collect::<Vec<_>>(), &high),
    )
}

fn check_random_games(seeds: std::ops::Range<u64>) {
    let (gatherers, mut notes, mut covered) = (Gatherer::available(), String::new(), 0);
    for seed in seeds.clone() {
        let (text, region) = random_game(&mut Rng::with_seed(seed));
        let setup = setup(&text);
        let (Ok(mut linear), mut plain) = (Linear::new(&setup), Plain::new(&setup.written)) else { continue };
        linear.gatherer = gatherers[seed as usize % gatherers.len()];
        for want in BOTH {
            if linear.cover(&region, want).unwrap().is_ok() {
                compare(&linear, &region, want, &text, |part| plainly(&mut plain, part, want).expect(&text));
                (covered, notes) = (covered + 1, notes + &linear.notes().join("\n"));
            }
        }
    }
    assert!(covered > seeds.count(), "{covered}");
    for shortcut in ["sieve", "ray", "sliding", "listed", "rule is not linear", "`end` is not linear", " + "]
    {
        assert!(notes.matches(shortcut).count() >= 5, "{shortcut}");
    }
}

#[test]
fn random_linear_games_agree_with_plain_recursion() {
    check_random_games(0..400);
}

#[test]
#[ignore = "takes half a minute"]
fn many_random_linear_games_agree() {
    check_random_games(400..4000);
}

#[test]
fn nothing_is_known_where_plain_recursion_fails() {
    let mut compared = 0;
    for family in [Family::Integer, Family::Misere, Family::Ending, Family::Cyclic] {
        for game in family.games(40).chain(family.faulty_games(40)) {
            let Ok(mut linear) = Linear::new(&setup_for(&game.rules)) else { continue };
            let mut plain = Plain::new(&game.rules);
            for (start, want) in game.starts.iter().flat_map(|start| BOTH.map(|want| (start, want))) {
                let region = Region::single(start);
                if linear.estimate(&region, want).is_ok_and(|time| time < 10_000_000)
                    && linear.cover(&region, want).unwrap().is_ok()
                {
                    assert_eq!(
                        linear.known(start, want),
                        plainly(&mut plain, start, want),
                        "{start:?} in\n{game}"
                    );
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 300, "{compared}");
}

const PAIR: &str = "position x, y\nmove (x - k, y) for k in 1..x\nmove (x, i) for i in 0..y - 1\n";
const SQUARES: &str = "position n\nmove n - k * k for k in 1..isqrt(n)";
const HALF: &str = "position n\nmove n - k for k in 1..n // 2";

/// Games in which every rule must be read, with a corner and the shortcut that their values must use.
fn samples() -> Vec<(String, Vec<i64>, &'static str)> {
    let band = "move (x - k, y - l) for k in 1..x, l in max(1, k - 1)..min(y, k + 1)";
    let three = "position a, b, c\nmove (a - i, b - j, c) for i in 0..a, j in 0..b if i + j > 0\n\
                 move (a, b - i, c - j) for i in 0..b, j in 0..c if i + j > 0";
    let pass = "position x, y, pass: bool\nmove (x - k, y, pass) for k in 1..x\nmove (x, y - k, pass) for k in 1..y\n\
                move (x, y, false) if pass and x + y > 0";
    let yama = "position x, y\nmove (x - k, y + 1) for k in 2..x\nmove (x + 1, y - k) for k in 2..y";
    let trade = "position x, y\nmove (x - 2 * k, y + k) for k in 1..x // 2\nmove (x + k, y - 2 * k) for k in 1..y // 2";
    let turns = "position left, turn\nmove (left - k, turn + 1) for k in 1..min(turn, left)";
    let doubling = "position n, most\nmove (n - k, 2 * k) for k in 1..min(n, most)";
    let squares = "position x, y\nmove (x - k * k, y) for k in 1..x\nmove (x, y - k * k) for k in 1..y\n";
    vec![
        (format!("{PAIR}{band}"), vec![150, 200], "ray"),
        (three.into(), vec![14, 11, 12], "ray"),
        (pass.into(), vec![70, 90, 1], "ray"),
        (yama.into(), vec![70, 90], "ray"),
        (trade.into(), vec![70, 90], "ray"),
        (turns.into(), vec![200, 3], "sliding"),
        (doubling.into(), vec![150, 20], "ray"),
        (HALF.into(), vec![9000], "sliding"),
        ("position n\nmove n - k for k in 5..300\nmove n // 3 if n > 0".into(), vec![3000], "sliding"),
        (SQUARES.into(), vec![40_000], "listed"),
        (format!("{SQUARES}\nmove n - k for k in 1..n // 9"), vec![6000], "listed"),
        ("position n\nmove n - k for k in 1..n if is_prime(k)".into(), vec![1500], "listed"),
        (format!("{squares}move (x - k, y - k) for k in 1..x"), vec![90, 150], "listed"),
    ]
}

#[test]
fn larger_tables_agree_with_the_dense_engine() {
    for (text, corner, shortcut) in samples() {
        let (setup, region) = (setup(&text), up_to(&corner));
        let mut dense = Dense::new(&setup).unwrap();
        dense.cover(&region, Want::Grundy).unwrap().unwrap();
        for gatherer in Gatherer::available() {
            let mut linear = Linear { gatherer, ..Linear::new(&setup).unwrap() };
            for want in BOTH {
                assert_eq!(linear.cover(&region, want).unwrap(), Ok(()), "{text}");
                compare(&linear, &region, want, &text, |part| dense.known(part, want).unwrap());
            }
            let notes = linear.notes().join("; ");
            assert!(notes.contains(shortcut) && !notes.contains("not linear"), "{notes}\n{text}");
        }
    }
}

#[test]
fn values_widen_and_tables_grow() {
    let mut linear = Linear::new(&setup(HALF)).unwrap();
    for top in [1000, 1001, 100_000, 300_000] {
        let region = up_to(&[top]);
        linear.cover(&region, Want::Grundy).unwrap().unwrap();
        // An even heap has half its size as its value, and an odd one the value of its half.
        compare(&linear, &region, Want::Grundy, HALF, |part| {
            (part[2] >> (part[2].trailing_ones() + 1)) as u64
        });
    }
}

#[test]
fn a_move_that_may_fail_or_cycle_is_left_to_others() {
    for (text, reason) in [
        ("position n\nmove n - k for k in 1..n if n + 9223372036854775800 > k", "overflow"),
        ("position n\nmove n - 3 ** k for k in 0..n", "overflow"),
        ("position n\nmove n - k for k in 1..n\nmove n // (n - 20) if n == 20", "fail"),
        ("position n\nmove n - k for k in 0..n", "cycle"),
        ("position n\nmove n - k for k in 1..n\nend if n == 7: draw", "draw"),
        ("position n: int\nmove n - k for k in 1..9", "no bound"),
    ] {
        let declined = Linear::new(&setup(text)).unwrap().cover(&up_to(&[50]), Want::Outcome).unwrap();
        assert!(declined.clone().unwrap_err().0.contains(reason), "{declined:?}\n{text}");
    }
}

/// Interrupts the work at one of its reports.
struct Fuse(AtomicU64, Interrupt);

impl Progress for Fuse {
    fn update(&self, _: &'static str, _: u64, _: Option<u64>) {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            self.1.raise();
        }
    }
}

/// Stops an engine at random moments and makes it anew from its checkpoint. Returns how often.
fn stop_and_resume<E: Engine>(
    build: fn(&Setup) -> Result<E, Declined>,
    text: &str,
    corner: &[i64],
    want: Want,
) -> u32 {
    let (setup, region, folder) = (setup(text), up_to(corner), tempfile::tempdir().unwrap());
    let (mut unbroken, mut random) = (build(&setup).unwrap(), Rng::with_seed(5));
    unbroken.cover(&region, want).unwrap().unwrap();
    let run = |reports: u64| {
        let interrupt = Interrupt::default();
        let checkpoint = Checkpoint::open(&folder.path().join("run"), "game".into()).unwrap();
        let fuse = Arc::new(Fuse(reports.into(), interrupt.clone()));
        let budget = Budget::new(Limits { interrupt, progress: Some(fuse.clone()), ..Limits::default() });
        let mut engine = build(&Setup { budget, checkpoint, ..setup.clone() }).unwrap();
        let finished = engine.cover(&region, want).is_ok();
        engine.save().unwrap();
        (engine, finished, fuse.0.load(Relaxed))
    };
    let stops = (0..40).find(|round| run(random.u64(..2 << round)).1).unwrap();
    let (restored, finished, reports_left) = run(1);
    assert!(finished && reports_left == 1, "a finished table takes no more work");
    compare(&restored, &region, want, text, |part| unbroken.known(part, want).unwrap());
    stops
}

#[test]
fn a_run_that_is_stopped_and_resumed_equals_an_unbroken_one() {
    let mut stops = [0; 2];
    for ((text, corner, _), want) in
        samples().iter().step_by(3).flat_map(|sample| BOTH.map(|want| (sample, want)))
    {
        stops[0] += stop_and_resume(Linear::new, text, corner, want);
        stops[1] += stop_and_resume(Dense::new, text, corner, want);
    }
    assert!(stops.iter().all(|&stops| stops > 15), "{stops:?}");
}

#[test]
fn memory_is_leased_and_given_back() {
    let budget = Budget::new(Limits { memory: Some(2_100_000), ..Limits::default() });
    let mut linear = Linear::new(&Setup { budget: budget.clone(), ..setup(PAIR) }).unwrap();
    assert!(linear.estimate(&up_to(&[2000, 2000]), Want::Grundy).unwrap_err().0.contains("memory limit"));
    let stopped = linear.cover(&up_to(&[999, 999]), Want::Grundy);
    assert!(matches!(stopped, Err(Error::Limit { stop: Stop::Memory(_), .. })), "{stopped:?}");
    assert_eq!(budget.used(), 0);
    assert_eq!(linear.cover(&up_to(&[2000, 2000]), Want::Outcome).unwrap(), Ok(()));
    assert!(budget.used() < 2001 * 2001 / 4);
}
