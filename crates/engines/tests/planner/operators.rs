//! Each operator against the same game with the operator written out in its rules.

use std::sync::Arc;

use grundy_engines::{Choice, superposition, wrap};
use grundy_lang::{Value, flat, parse};
use grundy_testkit::Plain;
use grundy_theory::{Grundy, Player::Left};

use crate::{Agreements, solver};

/// Random moves on one heap `h`, as the clauses that choose a list of `pieces` to put in its place.
fn heap_moves(random: &mut fastrand::Rng) -> String {
    let amounts: Vec<_> = (0..3).map(|_| random.i64(1..5)).collect();
    let pieces = if random.bool() { "[[h - k]]" } else { "[[a, h - k - a] for a in 0..h - k]" };
    format!("for k in {amounts:?} if k <= h for pieces in {pieces}")
}

fn compare(operator: &str, written_out: impl Fn(&str) -> String, state: i64) {
    let (mut random, mut agreements) = (fastrand::Rng::with_seed(11), Agreements::default());
    for round in 0..40 {
        let (moves, play) = (heap_moves(&mut random), ["normal", "misere"][round % 2]);
        let text = format!("position h\nmove split(pieces) {moves}\nwith {operator}\nplay {play}");
        let mut fast = solver(&Arc::new(parse(&text).unwrap()), Choice::Auto);
        let mut plain =
            Plain::new(&Arc::new(parse(&format!("{}\nplay {play}", written_out(&moves))).unwrap()));
        let heaps: Vec<Value> = (0..2).map(|_| random.i64(0..5).into()).collect();
        let sum = wrap(
            0,
            state,
            &heaps.iter().flat_map(|heap| flat::part(0, std::slice::from_ref(heap))).collect::<Vec<_>>(),
        );
        let twin = flat::part(0, &[heaps.iter().cloned().collect(), state.into()]);
        agreements.check(plain.outcome(&twin, Left), || fast.outcome(&sum, Left), &text);
        agreements.check(plain.birthday(&twin, Left), || fast.birthday(&sum, Left), &text);
        if play == "normal" {
            agreements.check(plain.grundy(&twin).map(Grundy::Finite), || fast.grundy(&sum), &text);
        }
    }
    assert_eq!(agreements.0, 100);
}

#[test]
fn a_pass_is_shared_by_the_whole_sum() {
    let written_out = |moves: &str| {
        format!(
            "position heaps: list, pass\nmove (sorted(heaps.remove(h) + pieces), pass) for h in heaps {moves}\n\
             move (heaps, pass - 1) if any(true for h in heaps {moves})"
        )
    };
    compare("pass", written_out, 1);
}

#[test]
fn building_comes_before_play() {
    let written_out = |moves: &str| {
        format!(
            "position heaps: list, tokens\nmove (heaps.replace(h, h + 1), tokens - 1) for h in heaps\n\
             move (sorted(heaps.remove(h) + pieces), 0) if tokens == 0 for h in heaps {moves}"
        )
    };
    compare("building 3", written_out, 3);
}

#[test]
fn quantum_moves_follow_their_rulesets() {
    let mut agreements = Agreements::default();
    for (ruleset, alone) in [
        ("A", "false"),
        ("B", "len(labels) == 1"),
        ("C", "all(k <= h for h in sizes)"),
        ("C'", "all(k <= h for h in sizes if h >= min(amounts))"),
        ("D", "true"),
    ] {
        for (amounts, width) in [("[1, 2, 3]", 2), ("[1, 2, 4]", 0), ("[2, 3, 4, 5]", 3)] {
            let text =
                format!("position h\nmove h - k for k in {amounts}\nwith quantum(\"{ruleset}\", {width})");
            let written_out = format!(
                "param amounts = {amounts}\nposition sizes: set\ndef labels = [k for k in amounts if k <= max(sizes)]\n\
                 def after(ks) = {{h - k for h in sizes, k in ks if k <= h}}\n\
                 move after(ks) for ks in subsets(labels) if len(ks) >= 2 and ({width} == 0 or len(ks) <= {width})\n\
                 move after([k]) for k in labels if {alone}"
            );
            let mut fast = solver(&Arc::new(parse(&text).unwrap()), Choice::Auto);
            let mut plain = Plain::new(&Arc::new(parse(&written_out).unwrap()));
            for sizes in [vec![9], vec![0, 6], vec![1, 4, 7]] {
                let sum = wrap(0, 1, &superposition(sizes.iter().map(|&size| flat::part(0, &[size.into()]))));
                let twin = flat::part(0, &[sizes.into_iter().collect::<Value>()]);
                agreements.check(plain.grundy(&twin).map(Grundy::Finite), || fast.grundy(&sum), &text);
            }
        }
    }
    assert_eq!(agreements.0, 45);
}
