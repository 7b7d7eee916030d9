//! A code lists exactly the options that the interpreter does, at both ends of its stretch.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::random::{self, RUNS, SPLITS, TAKES};
use super::{TakeAndBreak, ascending, engine, octal, options, setup};
use crate::heap::code::{Code, Split};
use crate::heap::game::Game;
use crate::heap::read::read;

fn listed(game: &Game, code: &Code, n: usize) -> BTreeSet<Vec<i64>> {
    let mut all: Vec<Vec<usize>> = code.wins.then(Vec::new).into_iter().collect();
    all.extend(code.amounts.iter().map(|amount| vec![n - amount]));
    all.extend(
        code.sums.iter().map(|sum| sum.fixed.iter().copied().chain(sum.amount.map(|k| n - k)).collect()),
    );
    all.extend(code.runs.iter().flat_map(|run| run.heaps(n)).map(|heap| vec![heap]));
    for (small, large) in code.splits.iter().map(|split| split.parts(n)) {
        all.extend(small.zip(large.rev()).map(|(a, b)| vec![a, b]));
    }
    all.iter().map(|heaps| ascending(heaps.iter().map(|&heap| game.size(heap)))).collect()
}

/// Returns how many of the readings gave a code.
fn check(text: &str, rng: &mut Rng) -> usize {
    let setup = setup(text);
    let game = Game::new(&setup).unwrap();
    let heaps = [rng.usize(..6), rng.usize(6..40), rng.usize(40..60), game.last().min(1 << 40)];
    let stretches: Vec<_> = heaps.iter().filter_map(|&heap| read(&game, heap).ok()).collect();
    for stretch in &stretches {
        let (from, last) = (stretch.from, stretch.last.min(stretch.from + rng.usize(5..50)));
        for n in [from, from + 1, last.saturating_sub(1), last] {
            if (from..=last.min(150)).contains(&n) {
                let code = &stretch.codes[n % stretch.codes.len()];
                assert_eq!(
                    Some(listed(&game, code, n)),
                    options(&setup, game.size(n)),
                    "heap {n} of\n{text}"
                );
            }
        }
    }
    stretches.len()
}

#[test]
fn every_spelling_is_read_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let text = random::code(&mut rng, &[TAKES, SPLITS, SPLITS, RUNS]);
        engine(&text);
        assert!(check(&text, &mut rng) > 0, "{text}");
    }
}

#[test]
fn near_misses_are_read_exactly_or_not_at_all() {
    let mut rng = Rng::with_seed(2);
    let read: usize = (0..600).map(|_| check(&random::near_miss(&mut rng), &mut rng)).sum();
    assert!(read > 600, "only {read} readings gave a code");
}

#[test]
fn spellings_meet_in_one_code() {
    let split = |amount, least, gap| Code { splits: vec![Split { amount, least, gap }], ..Code::default() };
    for (rule, code) in [
        ("split(i - 1, n - i - 1) for i in 1..n-1", split(2, 0, 0)),
        ("split(a, b) for a in 0..n, b in a..n if a + b + 2 == n", split(2, 0, 0)),
        ("split(a, n - a) for a in 1..n-1 if a != n - a", split(0, 1, 1)),
        ("split(a, n - a) for a in 1..n if 2 * a < n", split(0, 1, 1)),
    ] {
        assert_eq!(engine(&format!("position n\nmove {rule}")).typical.codes, [code], "{rule}");
    }
    assert_eq!(engine(&octal("0.04")).typical.codes, [split(2, 1, 0)]);
}

#[test]
fn a_refusal_says_why() {
    for (text, reason) in [
        ("position x, y\nmove (x - 1, y)", "not a single number"),
        ("position n\nmove n - d for d in divisors(n)", "more than sums and multiples"),
        ("position n\nmove n + 1", "no smaller"),
        ("position n\nmove split(a, n - a) for a in 0..n", "no smaller"),
        ("position n\nmove n // 2 if n > 0", "a share of the heap"),
        ("position n\nmove n - 2 * k for k in 1..n", "steps of more than one"),
        ("position n\nmove split(a, b, n - a - b) for a in 1..n, b in 1..n - a - 1", "more than two"),
        ("position n\nmove split(a, n - 1 - a) for a in 0..n if a % 2 == 0", "divides a number"),
        ("position n\nmove split(a, n - 1 - a) for a in 0..n\nplay misere", "only in normal play"),
        ("position n\nmove n - 1\nend if n == 3: draw", "a draw"),
    ] {
        let declined = TakeAndBreak::new(&setup(text)).err().unwrap_or_else(|| panic!("accepted {text}"));
        assert!(declined.0.contains(reason), "{declined:?} for {text}");
    }
}
