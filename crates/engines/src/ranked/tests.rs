use std::sync::Arc;
use std::time::Duration;

use grundy_lang::rules::Convention;
use grundy_lang::{Error, Rules, Value, flat, simplify};
use grundy_testkit::{Family, Plain, Unsolved};
use grundy_theory::{Budget, Limits, Outcome, Play, Player};

use super::Ranked;
use crate::checkpoint::Checkpoint;
use crate::engine::{Engine, Region, Setup, Want};

const BITES: &str = "position xs: list\n\
    move [xs[j] if j < r else min(xs[j], c) for j in indices(xs)] for r in indices(xs), c in 0..xs[r] - 1 if r + c > 0";

fn rules(text: &str) -> Arc<Rules> {
    Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

fn engine(written: &Arc<Rules>, budget: Budget, checkpoint: Checkpoint) -> Option<Ranked> {
    let (rules, play) = (Arc::new(simplify(written)), written.convention.play);
    Ranked::new(&Setup { written: written.clone(), rules, play, budget, checkpoint }).ok()
}

fn list(members: &[i64]) -> Value {
    members.iter().copied().collect()
}

/// Compares all that the engine knows of the play from a start, and returns whether it solved the start each time.
fn agrees(written: &Rules, start: &[i64], text: &str) -> bool {
    let questions =
        [(Play::Normal, Want::Grundy), (Play::Normal, Want::Outcome), (Play::Misere, Want::Outcome)];
    let solved = questions.map(|(play, want)| {
        let rules =
            Arc::new(Rules { convention: Convention { play, ..written.convention }, ..written.clone() });
        let Some(mut engine) = engine(&rules, Budget::default(), Checkpoint::default()) else { return false };
        let covered = engine.cover(&Region::single(start), want).unwrap().is_ok();
        assert_eq!(engine.known(start, want).is_some(), covered, "{text}");
        let (mut plain, mut parts, mut next) = (Plain::new(&rules), vec![start.to_vec()], 0);
        while let Some(part) = parts.get(next).filter(|_| covered).cloned() {
            let expected = match want {
                Want::Grundy => plain.grundy(&part),
                Want::Outcome => {
                    plain.outcome(&part, Player::Left).map(|outcome| (outcome == Outcome::Win).into())
                }
            };
            match (engine.known(&part, want), expected) {
                (Some(found), Ok(expected)) => {
                    assert_eq!(found, expected, "{play:?} {want:?} at {part:?} in\n{text}")
                }
                (Some(_), Err(Unsolved::Rules(error))) if want == Want::Grundy => {
                    panic!("{error} is hidden in\n{text}")
                }
                _ => {}
            }
            for (_, sum) in plain.options(&part, Player::Left).unwrap_or_default() {
                for option in flat::parts(&sum) {
                    if parts.len() < 150 && !parts.iter().any(|old| old == option) {
                        parts.push(option.to_vec());
                    }
                }
            }
            next += 1;
        }
        covered
    });
    solved == [true; 3]
}

#[test]
fn random_games_agree_with_plain_recursion() {
    let mut solved = 0;
    for family in [Family::Bag, Family::List, Family::Nested] {
        for game in family.games(50).chain(family.faulty_games(30)) {
            solved +=
                game.starts.iter().take(2).filter(|start| agrees(&game.rules, start, &game.text)).count();
        }
    }
    assert!(solved >= 15, "{solved}");
}

#[test]
fn each_kind_of_chain_is_solved() {
    let games: [(&str, &[Value]); 12] = [
        (BITES, &[list(&[3, 3, 3, 2, 2, 2, 2, 1, 1])]),
        (
            "position xs: list in -2..9\nmove [min(x, c) if j != 2 else min(x, c, xs[1]) for j, x in enumerate(xs)] for c in -5..xs[0] - 1\nmove xs.take(4, 1)",
            &[list(&[5, 4, 4, 2, 1])],
        ),
        (BITES, &[list(&[6, 5, 5, 2])]),
        (
            "position xs: list\nmove xs[:r] + [min(x, c) for x in xs[r:]] for r in indices(xs), c in 0..xs[r] - 1",
            &[list(&[4, 4, 4, 4])],
        ),
        (
            "position xs: list\nmove [min(x, c) for x in xs[:r + 1]] + xs[r + 1:] for r in indices(xs), c in 0..xs[r] - 1",
            &[list(&[2, 4, 6])],
        ),
        (
            "position xs: list\nmove [max(x, c) for x in xs[:r + 1]] + xs[r + 1:] for r in indices(xs), c in xs[r] + 1..5",
            &[list(&[0, 0, 0, 0])],
        ),
        (
            "position a, b, c\nmove (k, min(b, k), min(c, k)) for k in 1..a - 1\nmove (a, k, min(c, k)) for k in 0..b - 1\nmove (a, b, k) for k in 0..c - 1",
            &[7.into(), 7.into(), 7.into()],
        ),
        (
            "position xs: list\nmove xs.take(i, k) for i in indices(xs), k in 1..xs[i] - (xs[i + 1] if i < 2 else 0)",
            &[list(&[9, 6, 4])],
        ),
        (
            "position xs: bag\nmove xs.take(at, ks) for n in 1..3, at in subsets(indices(xs), n), ks in product(1..xs[i] for i in at)",
            &[list(&[3, 5, 1, 4])],
        ),
        (
            "position xs: bag\nmove xs.take(i, k).take(j, -k) for i in indices(xs), j in indices(xs), k in 1..(xs[i] - xs[j]) // 2",
            &[list(&[0, 14, 3, 0])],
        ),
        (
            "position most, xs: bag, pass: bool\nmove (2 * k, xs.replace(x, x - k), pass) for x in xs, k in 1..min(x, most)\nmove (most, xs, false) if pass",
            &[2.into(), list(&[5, 7, 4]), true.into()],
        ),
        (
            "position xs: bag in 0..6, ys: bag\nmove (xs.replace(x, x + k), ys) for x in xs, k in 1..2\nmove (xs, ys.replace(y, y // 2)) for y in ys if y > 0",
            &[list(&[1, 0, 3]), list(&[9, 4])],
        ),
    ];
    for (text, fields) in games {
        assert!(agrees(&rules(text), &flat::part(0, fields), text), "{text}");
    }
}

#[test]
fn lists_that_shrink_are_solved() {
    let games = [
        "position xs: list\nmove [x for x in xs[:r] + [min(x, c) for x in xs[r:]] if x > 0] for r in indices(xs), c in 0..xs[r] - 1",
        "position xs: list\nmove [x for x in xs[:r] + [min(x, c) for x in xs[r:]] if x >= 0] for r in indices(xs), c in -1..xs[r] - 1",
        "position xs: list\nmove xs[1:] if len(xs) > 0\nmove xs[:-1] if len(xs) > 1\nmove [x - 1 for x in xs] if len(xs) > 0",
        "position xs: list\nmove [x - k for x in xs if x > k] for k in 1..2 if len(xs) > 0\nend if len(xs) == 2: last mover wins",
        "position xs: bag\nmove xs.remove(x) + ([x - k] if k < x else []) for x in xs, k in 1..x",
        "position xs: bag\nmove xs - [x] if x == k else xs.replace(x, x - k) for x in xs, k in 1..3 if len(xs) != 2 or k == 1",
        "position xs: bag\nmove [y for y in xs.replace(x, x // k) if y != 0] for x in set(xs), k in 2..3",
        "position xs: bag\nmove xs.replace(x, x - k) for x in xs, k in [1, 4]\nmove xs.remove(x) for x in xs if x % 2 == len(xs) % 2",
        "position xs: bag in 2..9\nmove xs.replace(x, x - k) for x in xs, k in 1..3\nmove xs - [a, b] + [min(a, b)] for a, b in subsets(xs, 2)",
    ];
    for text in games {
        assert!(agrees(&rules(text), &flat::part(0, &[list(&[6, 5, 5, 2])]), text), "{text}");
    }
    let gaps =
        "position xs: list\nmove [x for x in xs if x % 3 != k] for k in 0..2 if any(x % 3 == k for x in xs)";
    assert!(!agrees(&rules(gaps), &flat::part(0, &[list(&[6, 5, 4, 2])]), gaps));
    let counted = "position turns, xs: bag, pass: bool\nmove (turns - 1, xs.remove(x), not pass) for x in xs\n\
        move (turns, xs.replace(x, x - 2), pass) for x in xs if pass";
    assert!(agrees(&rules(counted), &flat::part(0, &[2.into(), list(&[3, 6, 4]), true.into()]), counted));
}

#[test]
fn rare_moves_that_break_the_guess_give_no_wrong_value() {
    let misses = [
        "[1, 3, 0, 0] if xs == [4, 2, 1, 1]",
        "[3, 3, 3, 3] if xs == [4, 1, 1, 1]",
        "[1, 1, 0, 0] if 6 // (sum(xs) - 5) > 9",
        "[7, 0, 0, 0] if xs == [5, 4, 1, 1]",
    ];
    for miss in misses {
        let text = format!("{BITES}\nmove {miss}");
        let solved = agrees(&rules(&text), &flat::part(0, &[list(&[6, 5, 2, 2])]), &text);
        // The move to [7, 0, 0, 0] goes against every order, which a stop at a winning move may never see.
        assert!(miss.contains('7') || solved != miss.contains("//"), "{miss}");
    }
}

#[test]
fn values_widen_and_growing_questions_are_served() {
    let mut engine = engine(
        &rules("position xs: bag\nmove xs.replace(x, k) for x in xs, k in 0..x - 1"),
        Budget::default(),
        Checkpoint::default(),
    )
    .unwrap();
    for heaps in [[3, 1], [20, 33], [21, 35], [300, 77]] {
        let start = flat::part(0, &[list(&heaps)]);
        assert_eq!(engine.cover(&Region::single(&start), Want::Grundy).unwrap(), Ok(()));
        assert_eq!(engine.known(&start, Want::Grundy), Some((heaps[0] ^ heaps[1]) as u64));
    }
}

#[test]
fn a_run_that_keeps_being_stopped_equals_an_unbroken_one() {
    let (rules, start) = (rules(BITES), flat::part(0, &[list(&[9; 8])]));
    let path = std::env::temp_dir().join(format!("grundy-ranked-{}", std::process::id()));
    let region = Region::single(&start);
    let mut unbroken = engine(&rules, Budget::default(), Checkpoint::default()).unwrap();
    let unbroken_estimate = unbroken.estimate(&region, Want::Grundy).unwrap();
    unbroken.cover(&region, Want::Grundy).unwrap().unwrap();
    let second = flat::part(0, &[list(&[2, 0, 0, 0, 0, 0, 0, 0])]);
    let (mut time, mut saved) = (Duration::from_millis(1), false);
    let resumed = loop {
        let budget = Budget::new(Limits { time: Some(time), ..Limits::default() });
        let mut engine = engine(&rules, budget, Checkpoint::open(&path, "bites".into()).unwrap()).unwrap();
        let result = engine.cover(&region, Want::Grundy);
        engine.save().unwrap();
        saved |= engine.known(&second, Want::Grundy).is_some();
        match result {
            Err(Error::Limit { .. }) => time = time * 5 / 4,
            result => break result.map(|covered| covered.map(|()| engine)).unwrap().unwrap(),
        }
    };
    // A table that is whole is read back without a sweep, and so without notes.
    let mut reread =
        engine(&rules, Budget::default(), Checkpoint::open(&path, "bites".into()).unwrap()).unwrap();
    assert!(reread.estimate(&region, Want::Grundy).unwrap() < unbroken_estimate);
    reread.cover(&region, Want::Grundy).unwrap().unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(saved && reread.notes().is_empty());
    for cut in 0..81 {
        let rows: Vec<i64> = (0..8).map(|row| if row < cut / 10 { 9 } else { cut % 10 }).collect();
        let known = |engine: &Ranked| engine.known(&flat::part(0, &[list(&rows)]), Want::Grundy);
        assert!(known(&unbroken).is_some());
        assert_eq!([known(&resumed), known(&reread)], [known(&unbroken); 2]);
    }
}
