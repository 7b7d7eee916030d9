//! The plain solver against theorems.

use grundy_lang::flat;
use grundy_testkit::{Family, Plain, Unsolved};
use grundy_theory::Player::{Left, Right};
use grundy_theory::{Compound, Grundy, Outcome};

use crate::rules;

const NIM: &str = "position n\nmove n - k for k in 1..n\n";

fn solver(text: &str) -> Plain {
    Plain::new(&rules(text))
}

fn heaps(sizes: &[i64]) -> Vec<i64> {
    sizes.iter().flat_map(|&size| flat::part(0, &[size.into()])).collect()
}

fn triples() -> impl Iterator<Item = [i64; 3]> {
    (0..216).map(|code| [code / 36, code / 6 % 6, code % 6])
}

#[test]
fn nim_follows_bouton() {
    let (mut normal, mut misere) = (solver(NIM), solver(&format!("{NIM}play misere")));
    for [a, b, c] in triples() {
        let sum = heaps(&[a, b, c]);
        assert_eq!(normal.grundy(&sum).unwrap(), (a ^ b ^ c) as u64);
        assert_eq!(normal.birthday(&sum, Left).unwrap(), (a + b + c) as u64);
        assert_eq!(normal.outcome(&sum, Left).unwrap() == Outcome::Loss, a ^ b ^ c == 0);
        assert_eq!(
            misere.outcome(&sum, Left).unwrap() == Outcome::Loss,
            a ^ b ^ c == i64::from(a | b | c <= 1)
        );
    }
}

#[test]
fn ranked_nim_follows_li() {
    let mut plain = solver(&format!("{NIM}players 3\nplay ranked"));
    for sizes in triples() {
        let balanced = (0..3).all(|bit| sizes.iter().map(|size| size >> bit & 1).sum::<i64>() % 3 == 0);
        assert_eq!(plain.payoff(&heaps(&sizes)).unwrap() == 0, balanced, "{sizes:?}");
    }
}

#[test]
fn safe_seats_in_nim_for_three() {
    let mut plain = solver(&format!("{NIM}players 3\nplay unique-loser"));
    let known: [(&[i64], &[usize]); 5] =
        [(&[], &[1, 2]), (&[1], &[0, 2]), (&[2, 2], &[1]), (&[2, 3], &[]), (&[2, 3, 1, 1], &[0, 1])];
    for (sizes, seats) in known {
        assert_eq!(plain.safe(&heaps(sizes)).unwrap(), seats, "{sizes:?}");
    }
}

#[test]
fn sums_follow_the_laws_of_their_compounds() {
    for game in Family::Splitting.games(12) {
        let under = |compound| {
            Plain::under(&game.rules, grundy_lang::rules::Convention { compound, ..game.rules.convention })
        };
        let [mut one, mut some, mut every] =
            [Compound::Disjunctive, Compound::Selective, Compound::Conjunctive].map(under);
        let mut parts: Vec<_> =
            one.reachable(&game.starts[0], Left).unwrap().into_iter().map(|(sum, _)| sum).collect();
        parts.retain(|sum| flat::parts(sum).count() == 1 && one.birthday(sum, Left).unwrap() < 5);
        for pair in parts.windows(2) {
            let sum = pair.concat();
            assert_eq!(one.grundy(&sum).unwrap(), one.grundy_by_parts(&sum).unwrap(), "{game}");
            let best = pair.iter().map(|part| some.outcome(part, Left).unwrap()).max();
            assert_eq!(some.outcome(&sum, Left).ok(), best, "{game}");
            let soonest = pair.iter().map(|part| every.remoteness(part, Left).unwrap()).min();
            assert_eq!(every.remoteness(&sum, Left).ok(), soonest, "{game}");
        }
    }
}

#[test]
fn an_empty_split_stops_a_conjunctive_sum() {
    let mut plain = solver("position n\nmove split() if n == 1\nmove n - 1 if n > 1\nsum conjunctive");
    assert_eq!(plain.remoteness(&heaps(&[2, 5]), Left).unwrap(), Some(2));
    assert_eq!(plain.remoteness(&[], Left).unwrap(), Some(0));
}

#[test]
fn ends_and_sides_decide() {
    let mut plain = solver(
        "position n\nleft move n - 1\nright move n - 2\nend if n == 1: right wins\nend if n == 6: draw",
    );
    let outcomes =
        |plain: &mut Plain, n| [Left, Right].map(|mover| plain.outcome(&heaps(&[n]), mover).unwrap());
    assert_eq!(outcomes(&mut plain, 1), [Outcome::Loss, Outcome::Win]);
    assert_eq!(outcomes(&mut plain, 3), [Outcome::Loss, Outcome::Win]);
    assert_eq!(outcomes(&mut plain, 7)[0], Outcome::Draw);
    assert_eq!(plain.remoteness(&heaps(&[7]), Left).unwrap(), None);
}

#[test]
fn scores_come_after_the_win() {
    let take = "position n\nmove n - k for k in 1..3 scores k\n";
    assert_eq!(solver(take).score(&heaps(&[5]), Left).unwrap(), 1);
    assert_eq!(solver(take).outcome(&heaps(&[6]), Left).unwrap(), Outcome::Draw);
    // The only winning move from 5 takes 1. The loser then takes 3, and the winner the last.
    assert_eq!(solver(&format!("{take}play normal")).score(&heaps(&[5]), Left).unwrap(), -1);
    assert_eq!(
        solver(&format!("{take}last mover scores 10 at the end")).score(&heaps(&[5]), Left).unwrap(),
        9
    );
}

#[test]
fn cycles_give_infinite_values() {
    let mut plain = solver("position n\nmove n - 1\nmove n if n == 2");
    assert!(matches!(plain.outcome(&heaps(&[3]), Left), Err(Unsolved::Cycle)));
    let values = [0, 1, 2, 3].map(|n| plain.cyclic_grundy(&heaps(&[n])).unwrap());
    assert_eq!(
        values,
        [Grundy::Finite(0), Grundy::Finite(1), Grundy::Infinite(vec![1]), Grundy::Infinite(vec![])]
    );
    assert_eq!(plain.cyclic_remoteness(&heaps(&[2, 1]), Left).unwrap(), Some(3));
}

#[test]
fn the_fixpoint_agrees_with_recursion_where_play_ends() {
    for game in
        [Family::Integer, Family::Ending, Family::Partizan].into_iter().flat_map(|family| family.games(15))
    {
        let (mut plain, start) = (Plain::new(&game.rules), &game.starts[0]);
        assert_eq!(
            plain.cyclic_outcome(start, Right).unwrap(),
            plain.outcome(start, Right).unwrap(),
            "{game}"
        );
        assert_eq!(
            plain.cyclic_remoteness(start, Left).unwrap(),
            plain.remoteness(start, Left).unwrap(),
            "{game}"
        );
    }
}

#[test]
fn endless_growth_stops_at_the_limit() {
    let mut plain = solver("position n\nmove n + 1").limit(50_000);
    assert!(matches!(plain.grundy(&heaps(&[0])), Err(Unsolved::TooLarge)));
}
