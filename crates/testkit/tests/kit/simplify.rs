//! Simplified rules must behave exactly as the written ones do, errors and their places included.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_lang::expr::{Clause, Expr, Kind};
use grundy_lang::{Error, Evaluator, Interpreter, Rules, flat, simplify};
use grundy_testkit::Family;
use grundy_theory::{Budget, Player};

use crate::rules;

/// How many parts of each game are compared.
const PARTS: usize = 40;

/// All that the rules say of a part, as text; and the parts that it leads to.
fn behaviour(interpreter: &mut Interpreter, part: &[i64]) -> (Vec<String>, Vec<Vec<i64>>) {
    let awards = interpreter.rules().stages[part[1] as usize].final_scores.len();
    let (mut said, mut next) = (Vec::new(), Vec::new());
    let mut say = |result: Result<String, Error>| {
        said.push(result.unwrap_or_else(|error| match error {
            Error::Input(diagnostic) => format!("{} {:?}", diagnostic.message, diagnostic.span),
            limit => panic!("{limit}"),
        }));
    };
    say(interpreter.ending(part).map(|verdict| format!("{verdict:?}")));
    say(interpreter.enter(part).map(|sum| format!("{sum:?}")));
    (0..awards).for_each(|index| say(interpreter.final_score(part, index).map(|points| points.to_string())));
    for (mover, labels) in [(Player::Left, false), (Player::Right, true)] {
        let mut moves = Vec::new();
        let result = interpreter.attempts(part, mover, labels, &mut |attempt| {
            if let Ok(sum) = attempt.result {
                moves.push((sum.to_vec(), attempt.score, attempt.label));
                next.extend(flat::parts(sum).map(<[i64]>::to_vec));
            }
            Ok(())
        });
        say(result.map(|()| format!("{moves:?}")));
    }
    (said, next)
}

/// Checks that each slot of the expression is bound once, and read only where it is in scope.
fn check_slots(expr: &Expr, scope: &mut Vec<usize>, bound: &mut HashSet<usize>) {
    let outer = scope.len();
    match &expr.kind {
        Kind::Local(local) => assert!(scope.contains(&local.0), "{local:?} is not in scope"),
        Kind::Param(_) => panic!("a param is left"),
        Kind::Let(local, value, body) => {
            check_clauses(&[Clause::Let(*local, (**value).clone())], scope, bound);
            check_slots(body, scope, bound);
        }
        Kind::Fold(_, clauses, body) => {
            check_clauses(clauses, scope, bound);
            check_slots(body, scope, bound);
        }
        _ => expr.children().into_iter().for_each(|child| check_slots(child, scope, bound)),
    }
    scope.truncate(outer);
}

fn check_clauses(clauses: &[Clause], scope: &mut Vec<usize>, bound: &mut HashSet<usize>) {
    for clause in clauses {
        check_slots(clause.expr(), scope, bound);
        if let Clause::For(local, _) | Clause::Let(local, _) = clause {
            assert!(bound.insert(local.0), "{local:?} is bound twice");
            scope.push(local.0);
        }
    }
}

fn compare(written: &Arc<Rules>, starts: &[Vec<i64>], text: &str) {
    let simple = Arc::new(simplify(written));
    for stage in &simple.stages {
        let mut bound = HashSet::new();
        for rule in &stage.moves {
            check_clauses(&rule.clauses, &mut (0..stage.fields.len()).collect(), &mut bound);
        }
    }
    let [mut written, mut simple] =
        [written.clone(), simple].map(|rules| Interpreter::new(rules, Budget::default()));
    let (mut parts, mut next) = (starts.to_vec(), 0);
    while let Some(part) = parts.get(next) {
        let (expected, options) = behaviour(&mut written, part);
        assert_eq!(behaviour(&mut simple, part).0, expected, "at {part:?} in\n{text}");
        for option in options {
            if parts.len() < PARTS && !parts.contains(&option) {
                parts.push(option);
            }
        }
        next += 1;
    }
}

fn compare_random(seeds: u64) {
    for family in Family::ALL {
        for game in family.games(seeds).chain(family.faulty_games(2 * seeds)) {
            compare(&game.rules, &game.starts, &game.text);
        }
    }
}

#[test]
fn random_games_behave_alike() {
    compare_random(40);
}

#[test]
#[ignore = "takes over a minute"]
fn many_random_games_behave_alike() {
    compare_random(1_000);
}

#[test]
fn near_misses_of_each_rewrite_behave_alike() {
    let texts = [
        // Work that is not used can still fail.
        "def f(a, b) = b\nmove f(6 // (n - 3), 0)",
        "move [6 // (n - 3), 0][1]",
        "move len([6 // (n - 3), 7 // (n - 3)])",
        "move 0 if 6 // (n - 3) > 0 and false",
        "move 0 for k in 1..6 // (n - 3) if false",
        "move 0 let k = n + 1",
        // Errors keep their order.
        "def f(a, b) = b + a\nmove f(6 // (n - 3), isqrt(n - 4))",
        "def f(a) = a if n > 3 else 0\nmove f(6 // (n - 3))",
        "move split(n - 4, k) let k = 6 // (n - 3)",
        "move 6 // (k - 1) for k in [isqrt(4 - j) for j in n % 9..5]",
        "move 0 if any(k > 0 for k in [6 // (3 - j) for j in 1..n % 9])",
        "move split(k - 3 for k in [6 // (4 - j) for j in 1..n % 9])",
        // A loop that does not run does not fail.
        "move k for k in 4..n % 9 if k in divisors(n - 4)",
        "move k for k in 1..n % 9 if k > 3 if k in divisors(n - 4)",
        "move d for k in 1..6 // (n - 3), d in divisors(n - 4)",
        "move d for k in [j for j in 1..5 if j < n], d in divisors(n - 2)",
        // Labels and scores are evaluated late, or never.
        "move n - 1 let k = 6 // (n - 3) as \"{k}\"",
        "move n - 4 let k = 6 // (n - 3) scores k",
        "move n - k for k in 1..2 let j = min(n, 5) as \"{j} {k > 1} {digits(n - 3)} {[k]}\"",
        // Constants that fail, are slow, or are large.
        "move 1 // 0 if n == 3",
        "move abs(-9_223_372_036_854_775_807 - 1) if n == 3",
        "move sum(k % 2 for k in 1..120_000) if n == 3",
        "move (1..20_000)[n] if n == 3",
        "move k for k in [9_223_372_036_854_775_806, 9_223_372_036_854_775_807] if n == 3",
        "def f(k) = 0 if k == 0 else f(k - 1)\ndef g(k) = f(9) if k == 0 else g(k - 1)\nmove g(9_995) if n == 3",
    ];
    let starts: Vec<_> = (0..8).chain([i64::MAX]).map(|n| flat::part(0, &[n.into()])).collect();
    let long = format!("move xs[3] + len(xs) let xs = [{}6 // (n - 3)]", "n - 1, ".repeat(2_000));
    for text in texts.into_iter().chain([long.as_str()]) {
        compare(&rules(&format!("position n\n{text}")), &starts, text);
    }
}

#[test]
fn inlining_does_not_blow_up() {
    let doubling = (1..=40).map(|level| {
        format!("def f{level}(k) = f{0}(k) xor f{0}(k // 2) if k > {level} else k\n", level - 1)
    });
    let text = format!("def f0(k) = k\n{}position n\nmove f40(n) - 1", doubling.collect::<String>());
    let written = rules(&text);
    let mut size = 0;
    for function in &simplify(&written).functions {
        function.body.contains(&mut |_| {
            size += 1;
            false
        });
    }
    assert!((1..200_000).contains(&size), "{size}");
    compare(&written, &[flat::part(0, &[42.into()])], &text);
}
