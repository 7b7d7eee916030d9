//! The dense table against plain recursion.

use std::sync::Arc;
use std::time::Duration;

use grundy_lang::{Error, Rules, flat, notation, simplify};
use grundy_testkit::{Family, Plain, Unsolved};
use grundy_theory::{Budget, Limits, Outcome, Play, Player, Stop};

use super::Dense;
use crate::engine::{Engine, Region, Setup, Tally, Want};

fn engine(written: &Arc<Rules>, limits: Limits) -> Dense {
    let (rules, play) = (Arc::new(simplify(written)), written.convention.play);
    Dense::new(&Setup {
        written: written.clone(),
        rules,
        play,
        budget: Budget::new(limits),
        checkpoint: Default::default(),
    })
    .unwrap()
}

fn parse(text: &str) -> Arc<Rules> {
    Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

fn part(fields: &[i64]) -> Vec<i64> {
    flat::part(0, &fields.iter().map(|&field| field.into()).collect::<Vec<_>>())
}

fn region(low: &[i64], high: &[i64]) -> Region {
    Region { low: part(low), high: part(high) }
}

/// The values that are defined for a game.
fn wants(rules: &Rules) -> Vec<Want> {
    let plain =
        rules.stages[0].ends.iter().all(|end| end.verdict == grundy_lang::rules::Verdict::LastMoverWins);
    let grundy = (plain && rules.convention.play == Play::Normal).then_some(Want::Grundy);
    [Want::Outcome].into_iter().chain(grundy).collect()
}

/// The true value, which a draw does not have.
fn expected(plain: &mut Plain, rules: &Rules, part: &[i64], want: Want) -> Result<Option<u64>, Unsolved> {
    if want == Want::Grundy || rules.splits() {
        let value = plain.grundy_by_parts(part)?;
        return Ok(Some(if want == Want::Outcome { value.min(1) } else { value }));
    }
    let outcome = plain.outcome(part, Player::Left)?;
    Ok((outcome != Outcome::Draw).then_some((outcome == Outcome::Win).into()))
}

/// Covers each region in turn with one engine, and checks every position and the tally.
fn check(text: &str, regions: &[Region]) {
    let rules = parse(text);
    let (mut dense, mut plain) = (engine(&rules, Limits::default()), Plain::new(&rules));
    for (want, region) in
        wants(&rules).into_iter().flat_map(|want| regions.iter().map(move |region| (want, region)))
    {
        assert!(dense.estimate(region, want).is_ok(), "{text}");
        assert_eq!(dense.cover(region, want).unwrap(), Ok(()), "{want:?} {region:?}\n{text}");
        let (mut part, mut tally) = (region.low.clone(), Tally::default());
        loop {
            let value = expected(&mut plain, &rules, &part, want).unwrap();
            assert_eq!(dense.known(&part, want), value, "{want:?} of {part:?}\n{text}");
            tally.add(value.unwrap());
            if !region.advance(&mut part) {
                break;
            }
        }
        assert_eq!(dense.tally(region, want), Some(tally), "{text}");
    }
}

fn single(fields: &[i64]) -> Region {
    region(fields, fields)
}

#[test]
fn fields_without_a_bound_get_one() {
    let running = "position left, turn = 1\nmove (left - k, turn + 1) for k in 1..min(turn, left)";
    check(running, &[single(&[70, 1]), single(&[71, 1]), region(&[0, 1], &[90, 3])]);
    check(
        "position n, most\nmove (n - k, 2 * k) for k in 1..min(n, most)",
        &[single(&[89, 88]), single(&[100, 3])],
    );
    check("position n, last\nmove (n - k, k) for k in 1..3 if k != last", &[single(&[900, 0])]);
}

#[test]
fn fields_may_rise_or_be_signed_or_lie_far_from_zero() {
    check("position x in 0..2004\nmove x + 1\nmove 2 * x if x > 0", &[single(&[1500]), single(&[0])]);
    check(
        "position x in -30..30, on: bool\nmove (x + k, not on) for k in [1, 4] if on or k < 2",
        &[region(&[-30, 0], &[30, 1])],
    );
    let far = 10i64.pow(18);
    check(
        "position n\nmove n - k for k in [1, 3, 4]\nend if n < 10**18 - 500: last mover loses",
        &[single(&[far])],
    );
    check("position n in 10**18..\nmove n - k * k for k in 1..40", &[single(&[far + 700])]);
    check(
        "position n: int\nmove n + k for k in 1..3 if n <= 9223372036854775807 - k",
        &[single(&[i64::MAX - 50])],
    );
    check(
        "position n: int\nmove n - k for k in 1..3 if n >= k - 9223372036854775807 - 1",
        &[single(&[i64::MIN + 50])],
    );
}

#[test]
fn weighted_sums_and_repeated_passes_order_positions() {
    let yama = "position x, y\nmove (x - k, y + 1) for k in 2..x\nmove (x + 1, y - k) for k in 2..y";
    check(yama, &[single(&[3, 20]), region(&[0, 0], &[25, 25])]);
    let round = "position a, b, c\nmove (a - 2, b + 1, c)\nmove (a, b - 2, c + 1)\nmove (a + 1, b, c - 2)";
    check(round, &[region(&[0, 0, 0], &[6, 6, 6])]);
    check("position n\nmove n + 1 if n % 2 == 1 and n > 1\nmove n // 2 if n > 0", &[region(&[0], &[300])]);
}

#[test]
fn a_move_that_sampling_misses_is_found() {
    check(
        "position n, wild in 0..\nmove (n - 1, wild)\nmove (n - 5, wild + 40) if n == 337",
        &[single(&[700, 0])],
    );
    check("position x, y\nmove (x - 1, y) if x > y\nmove (x, y - 1) if y >= x", &[single(&[150, 150])]);
}

#[test]
fn sums_and_dependent_ranges_are_solved() {
    check("position n\nmove split(a, n - k - a) for k in 1..2, a in 0..n + 5", &[region(&[0], &[120])]);
    check(
        "position n\nmove split(n // d for i in 1..d) for d in divisors(n) if d > 1\nmove split() if n == 7",
        &[region(&[1], &[99])],
    );
    let rules = parse("position a, b in 0..a\nmove (a - 1, b)\nmove (a, b - k) for k in 1..2");
    let (mut dense, all) = (engine(&rules, Limits::default()), region(&[0, 0], &[9, 9]));
    assert_eq!(dense.cover(&all, Want::Grundy).unwrap(), Ok(()));
    assert_eq!(dense.known(&part(&[9, 4]), Want::Grundy), Plain::new(&rules).grundy(&part(&[9, 4])).ok());
    assert_eq!((dense.known(&part(&[4, 9]), Want::Grundy), dense.tally(&all, Want::Grundy)), (None, None));
}

#[test]
fn cells_widen() {
    let text = "position n\nmove k for k in 0..n - 1";
    let mut dense = engine(&parse(text), Limits::default());
    for top in [31, 32, 254, 255, 256, 2000] {
        assert_eq!(dense.cover(&region(&[0], &[top]), Want::Grundy).unwrap(), Ok(()));
        assert!((0..=top).all(|n| dense.known(&part(&[n]), Want::Grundy) == Some(n as u64)));
    }
}

#[test]
#[ignore = "takes seconds"]
fn cells_widen_past_two_bytes() {
    let (mut dense, all) =
        (engine(&parse("position n\nmove k for k in 0..n - 1"), Limits::default()), region(&[0], &[66_000]));
    assert_eq!(dense.cover(&all, Want::Grundy).unwrap(), Ok(()));
    let tally = Tally { positions: 66_001, zeros: 1, sum: 33_000 * 66_001, max: 66_000 };
    assert_eq!(dense.tally(&all, Want::Grundy), Some(tally));
}

#[test]
fn draws_cycles_errors_and_endless_play_are_declined() {
    for (text, reason) in [
        ("position n\nmove n - 1\nend if n == 3: draw", "`end`"),
        ("position n in 0..40\nmove n - 1\nmove n + 1", "cycle"),
        ("position n\nmove n + 1", "too many"),
        ("position n\nmove 0 if n > 0\nmove n - 1 - 0 * (1 // (n - 7))", "rules fail"),
    ] {
        let mut dense = engine(&parse(text), Limits::default());
        let declined = dense.cover(&single(&[30]), Want::Outcome).unwrap().unwrap_err();
        assert!(declined.0.contains(reason), "{declined:?}\n{text}");
        assert_eq!(dense.known(&part(&[30]), Want::Outcome), None);
    }
}

#[test]
fn an_error_that_play_cannot_reach_does_no_harm() {
    check("position n\nmove n - 2 * k + 0 * (1 // (n % 2 - 1)) for k in 1..3", &[single(&[100])]);
}

#[test]
fn limits_hold() {
    let time = || Limits { time: Some(Duration::from_millis(60)), ..Limits::default() };
    for (text, top) in
        [("move n - k for k in 1..n", 5_000_000), ("move n - 1 for k in 1..10**18 if k < n", 3)]
    {
        let result =
            engine(&parse(&format!("position n\n{text}")), time()).cover(&single(&[top]), Want::Grundy);
        assert!(matches!(result, Err(Error::Limit { stop: Stop::Time(_), .. })), "{result:?}");
    }
    let memory = Limits { memory: Some(300_000), ..Limits::default() };
    let mut dense = engine(&parse("position n\nmove n - k for k in [1, 3, 4]"), memory);
    assert_eq!(dense.cover(&single(&[1_000_000]), Want::Outcome).unwrap(), Ok(()));
    assert_eq!(dense.known(&part(&[1_000_000]), Want::Outcome), Some(1));
    assert!(dense.cover(&single(&[1_000_000]), Want::Grundy).unwrap().unwrap_err().0.contains("memory"));
}

/// Whatever is known is right, and nearly every start that has a value gets it.
fn agree(seeds: std::ops::Range<u64>) {
    let (mut solvable, mut solved) = (0, 0);
    for family in [Family::Integer, Family::Misere, Family::Ending, Family::Splitting] {
        for game in seeds.clone().flat_map(|seed| [family.game(seed), family.faulty_game(seed)]) {
            let (mut dense, mut plain) = (engine(&game.rules, Limits::default()), Plain::new(&game.rules));
            for (want, start) in wants(&game.rules)
                .into_iter()
                .flat_map(|want| game.starts.iter().map(move |start| (want, start)))
            {
                let covered = dense.cover(&Region::single(start), want).unwrap();
                let (known, value) =
                    (dense.known(start, want), expected(&mut plain, &game.rules, start, want));
                let place = format!("{want:?} of {} in\n{game}", notation::sum(&game.rules, start));
                assert_eq!(covered.is_ok(), known.is_some(), "{place}");
                assert!(
                    known.is_none() || known == value.clone().ok().flatten(),
                    "{known:?} but {value:?}: {place}"
                );
                solvable += usize::from(matches!(value, Ok(Some(_))));
                solved += usize::from(known.is_some());
            }
        }
    }
    assert!(solved * 100 >= solvable * 97, "{solved} of {solvable}");
}

#[test]
fn random_games_agree() {
    agree(0..12);
}

#[test]
#[ignore = "takes half a minute"]
fn many_random_games_agree() {
    agree(12..400);
}

#[test]
fn what_is_known_of_cyclic_games_is_right() {
    let mut known = 0;
    for game in Family::Cyclic.games(40) {
        let (mut dense, mut plain) = (engine(&game.rules, Limits::default()), Plain::new(&game.rules));
        for start in &game.starts {
            if dense.cover(&Region::single(start), Want::Outcome).unwrap().is_ok() {
                let wins = dense.known(start, Want::Outcome) == Some(1);
                let outcome = plain.cyclic_outcome(start, Player::Left).unwrap();
                assert_eq!(outcome, if wins { Outcome::Win } else { Outcome::Loss }, "{game}");
                known += 1;
            }
        }
    }
    assert!(known > 0);
}
