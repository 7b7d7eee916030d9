//! Unrolled rules must give the options that the written ones do, and fail where they fail.

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_lang::flat::{self, Options};
use grundy_lang::{Evaluator, Interpreter, Rules, Value, list_lengths, unroll};
use grundy_testkit::Family;
use grundy_theory::{Budget, Player};

use crate::rules;
use crate::shapes::moves;

/// A part as plain numbers, with each bag sorted. Unrolled parts are cut up as the written `like` is.
fn numbers(rules: &Rules, like: &[i64], part: &[i64], is_written: bool) -> Vec<i64> {
    let (mut all, mut words) = (Vec::new(), &part[flat::HEADER..]);
    for (field, value) in rules.stages[0].fields.iter().zip(flat::fields(rules, like).1) {
        let length = if field.ty.is_scalar() { 1 } else { value.members().len() };
        if is_written && !field.ty.is_scalar() {
            assert_eq!(words[0] as usize, length, "a move changed a length");
            words = &words[1..];
        }
        let mut members = words.split_off(..length).unwrap().to_vec();
        if field.symmetry.order {
            members.sort_unstable();
        }
        all.extend(members);
    }
    all
}

fn plain_part(rules: &Rules, part: &[i64]) -> Vec<i64> {
    let spread = |value: Value| if let Value::List(members) = value { members.to_vec() } else { vec![value] };
    flat::part(0, &flat::fields(rules, part).1.into_iter().flat_map(spread).collect::<Vec<_>>())
}

/// Compares the positions near a start. False if the rules were declined.
fn compare(written: &Arc<Rules>, start: &[i64], text: &str) -> bool {
    let Some(Ok(plain)) = list_lengths(written, start).map(|lengths| unroll(written, &lengths)) else {
        return false;
    };
    let budget = Budget::default();
    let mut sides = [written.clone(), Arc::new(plain)].map(|rules| Interpreter::new(rules, budget.clone()));
    let (mut parts, mut next) = (vec![start.to_vec()], 0);
    while let Some(part) = parts.get(next).cloned() {
        let [expected, found] = [0, 1].map(|side| {
            let asked = if side == 0 { part.clone() } else { plain_part(written, &part) };
            let (mut out, mut options) = (Options::new(&budget), BTreeSet::new());
            let is_fine = sides[side].options(&asked, Player::Left, &mut out).is_ok();
            for (score, sum) in out.iter() {
                let plain = flat::parts(sum).map(|option| numbers(written, &part, option, side == 0));
                options.insert((score, plain.collect::<Vec<_>>()));
                for option in flat::parts(sum) {
                    if side == 0 && parts.len() < 60 && !parts.iter().any(|old| old == option) {
                        parts.push(option.to_vec());
                    }
                }
            }
            (sides[side].ending(&asked).ok(), is_fine, options)
        });
        assert_eq!(found, expected, "at {part:?} in\n{text}");
        next += 1;
    }
    true
}

#[test]
fn random_games_keep_their_options_and_errors() {
    let mut unrolled = 0;
    for family in
        [Family::List, Family::Bag, Family::Ring, Family::Nested, Family::Splitting, Family::Scoring]
    {
        for game in family.games(60).chain(family.faulty_games(120)) {
            unrolled +=
                game.starts.iter().take(2).filter(|start| compare(&game.rules, start, &game.text)).count();
        }
    }
    assert!(unrolled > 800, "{unrolled}");
}

#[test]
fn every_construct_keeps_its_options_and_errors() {
    let texts = [
        "move xs.replace(h, h - k) for h in xs, k in 1..h",
        "move sorted(xs.take(i, 1)) for i in indices(xs)",
        "move xs[:r] + [min(x, c) for x in xs[r:]] for r in indices(xs), c in 0..xs[r] - 1",
        "move xs.take(i, 1) for i in 0..xs[0]",
        "move xs.take(0, xs[xs[1]])",
        "move xs.take(i, k) for i in indices(xs), k in ([1, 6 // xs[0]] if xs[1] > 2 else [xs[2]]) + ([] if i < xs[2] else [2])",
        "move [c if x > c else x for x in xs] for c in 0..xs[0]\nmove [x if 1 <= x else 1 for x in xs]",
        "move xs.take(0, [1, 2, 1][xs[1]]).take(1, 1)",
        "move xs.take(1, len(set(xs)))",
        "move xs.take(1, count(x > 1 for x in xs)).take(0, 1)",
        "move xs.take(1, sum(x for x in xs if x % 2 == 1)).take(2, 1)",
        "move xs.take(1, prod(x for x in xs if x > 1))",
        "move xs.take(1, min(6 // x for x in xs if x != 1))",
        "move xs.take(1, max(x for x in xs if x > 2))",
        "move xs.take(i, 1) for i in indices(xs) if any(6 // x == 2 for x in xs)",
        "move xs.take(i, 1) for i in indices(xs) if all(6 // x > 1 for x in xs if x != 2)",
        "move xs.take(first(i for i in indices(xs) if 6 // xs[i] < 4), 1)",
        "move xs.take(1, first(k for x in xs, k in 2..x))",
        "move xs.take(i, 1) for i in indices(xs) if xs != [3, 3, 2] and xs > [1]",
        "move xs.take(i, 1) for i in indices(xs) let unused = [6 // k for k in xs[0] - 1..2]",
        "move xs.take(i, 1) for i in indices(xs) let unused = 6 // xs[i] if i == 1",
        "move xs.take(0, 1) if xs[1] > 1 else [6 // xs[0], 0, 0, 0][:3]\nmove xs.take(1, 1)",
        "def f(ys) = ys.take(0, 1) if ys[1] > 2 else [1, 1, 1, 6 // ys[0]][:3]\nmove f(xs).take(2, 1)",
        "def f(ys) = ys if ys[0] > 1 else ys.put(7, 0)\nmove f(xs).take(0, 1)",
        "move xs.take([0, 1], [a, b]) let ks = [k for k in 0..xs[2] if k != 1] for a in ks, b in ks",
        "move xs.take([0, 1, 2], ks) for ks in product([0..xs[0], 0..1, 1..xs[2]])",
        "move xs.take(i, d) for i in indices(xs), d in divisors(xs[i] - 1)",
        "move xs.take(i, 1) for i in indices(xs) if nim_sum(xs) != mex(xs) + len(digits(xs[0], 2))",
        "def f(ys, n) = ys[0] if n == 0 else f(reverse(ys), n - 1)\nmove xs.take(1, f(xs, xs[2]))",
        "move split(xs.take(i, 3) for i in indices(xs) if xs[i] != 2)",
        "move split(xs.take(0, 3), xs.take(1, 6 // xs[0]))\nmove xs.take(0, 1)",
        "move xs.take(0, k) for k in 1..30\nend if 6 // sum(xs[:1]) == 6: last mover wins",
    ];
    for text in texts {
        let written = rules(&format!("position xs: list\n{text}"));
        for start in [[3, 4, 2], [0, 1, 5], [2, 2, 2]] {
            let start = flat::part(0, &[start.into_iter().collect()]);
            assert!(compare(&written, &start, text), "{text}: {:?}", unroll(&written, &[3]).err());
        }
    }
}

#[test]
fn moves_come_out_in_plain_forms() {
    let shown = |text: &str, length: usize| moves(unroll(&rules(text), &[length]).unwrap());
    let arcs = "position xs: ring\ndef arc(i) = [(i + j) % len(xs) for j in 0..1]\n\
        move xs.take(arc(i), ks) for i in indices(xs), ks in product(0..xs[j] for j in arc(i)) if sum(ks) > 0";
    assert_eq!(
        shown(arcs, 3),
        "Sub(a, d), Sub(b, e), c for d in Range(0, a) for e in Range(0, b) if Gt(Add(d, e), 0); \
         a, Sub(b, f), Sub(c, g) for f in Range(0, b) for g in Range(0, c) if Gt(Add(f, g), 0); \
         Sub(a, i), b, Sub(c, h) for h in Range(0, c) for i in Range(0, a) if Gt(Add(h, i), 0)"
    );
    assert_eq!(
        shown("position xs: bag\nmove xs.replace(h, h - k) for h in set(xs), k in 1..h", 2),
        "Sub(a, c), b for c in Range(1, a); a, Sub(b, d) for d in Range(1, b)"
    );
}

#[test]
fn what_cannot_be_unrolled_is_declined_with_a_reason() {
    let reason = |text: &str, length: usize| unroll(&rules(text), &[length]).err().unwrap();
    assert_eq!(reason("position xs: list\nmove xs[1:]", 2), "a move may change the length of `xs`");
    assert_eq!(reason("position s: set\nmove s", 2), "the field `s` is a set of numbers");
    assert!(reason("position xs: list\nmove xs", 1_000).contains("more than"));
    let many = "position xs: list\nmove xs.take(at, [1] * len(at)) for at in subsets(indices(xs))";
    assert!(reason(many, 40).contains("length") || reason(many, 40).contains("too long"));
}
