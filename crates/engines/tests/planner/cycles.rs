use std::sync::Arc;

use grundy_engines::{Choice, Pick, Score, meaning};
use grundy_lang::expr::Property;
use grundy_lang::{flat, parse};
use grundy_testkit::{Family, Plain};
use grundy_theory::{Grundy, Outcome, Player::Left};

use crate::{Agreements, choices, solver};

fn heap(size: i64) -> Vec<i64> {
    flat::part(0, &[size.into()])
}

#[test]
fn cyclic_games_agree_with_the_definitions() {
    let (mut agreements, mut draws, mut infinite) = (Agreements::default(), 0, 0);
    for game in Family::Cyclic.games(80) {
        let mut plain = Plain::new(&game.rules).limit(600);
        let pair =
            (!game.rules.has_ends()).then(|| [game.starts[0].clone(), game.starts[1].clone()].concat());
        for choice in choices() {
            let (mut fast, mut cutting) =
                (solver(&game.rules, choice.clone()), solver(&game.rules, choice.clone()));
            for sum in game.starts.iter().chain(&pair) {
                let context = &format!("{game}{choice:?} at {sum:?}");
                agreements.check(plain.cyclic_outcome(sum, Left), || cutting.outcome(sum, Left), context);
                if meaning::objection(&game.rules, Property::Grundy).is_none() {
                    agreements.check(plain.cyclic_grundy(sum), || fast.grundy(sum), context);
                    infinite += usize::from(matches!(fast.grundy(sum), Ok(Grundy::Infinite(_))));
                }
                let Ok(remoteness) = plain.cyclic_remoteness(sum, Left) else { continue };
                agreements.check(Ok(remoteness), || Ok(fast.remoteness(sum, Left)?.map(u64::from)), context);
                draws += usize::from(remoteness.is_none());
                let moves = cutting.moves(sum, Left, Pick::Winning).unwrap();
                let wins = plain.cyclic_outcome(sum, Left).unwrap() == Outcome::Win && remoteness != Some(0);
                assert_eq!(!moves.results.is_empty(), wins, "{context}");
                let always_ends = !cutting.is_cyclic() || plain.birthday(sum, Left).is_ok();
                for to in moves.results {
                    assert_eq!(plain.cyclic_outcome(&to, Left).unwrap(), Outcome::Loss, "{context}");
                    assert!(
                        always_ends || plain.cyclic_remoteness(&to, Left).unwrap() < remoteness,
                        "{context}"
                    );
                }
            }
        }
    }
    assert!(agreements.0 > 2000 && draws > 100 && infinite > 100, "{}, {draws}, {infinite}", agreements.0);
}

/// From 2 the mover may go to 1, which loses for the opponent, but only by coming back to 2.
#[test]
fn a_winning_move_that_goes_round_is_not_listed() {
    let rules = Arc::new(parse("position n\nmove 0 if n == 2\nmove 1 if n == 2\nmove 2 if n == 1").unwrap());
    assert_eq!(solver(&rules, Choice::Auto).moves(&heap(2), Left, Pick::Winning).unwrap().results, [heap(0)]);
}

#[test]
fn a_forced_result_is_found_though_positions_grow_without_end() {
    let forced = |text: &str, start| {
        solver(&Arc::new(parse(text).unwrap()), Choice::Auto).outcome(&heap(start), Left).unwrap()
    };
    // The lighter option never ends, and the heavier wins at once.
    assert_eq!(forced("position n\nmove n + 2 if n % 2 == 0\nmove 1001 if n == 0", 0), Outcome::Win);
    // Either player can stay at 0 for ever, and whoever leaves it loses.
    assert_eq!(
        forced("position n\nmove 0 if n == 0\nmove n + 2 if n != 1\nmove 1 if n > 1", 0),
        Outcome::Draw
    );
}

/// Value iteration against minimax to a depth at which every finite margin has settled.
#[test]
fn margins_agree_with_deep_minimax() {
    const NODES: usize = 5;
    let (mut random, mut seen) = (fastrand::Rng::with_seed(3), [0; 3]);
    for _ in 0..300 {
        let arcs: Vec<_> =
            (0..9).map(|_| (random.usize(1..NODES), random.usize(..NODES), random.i64(-3..=3))).collect();
        let moves: String =
            arcs.iter().map(|(from, to, gain)| format!("move {to} if v == {from} scores {gain}\n")).collect();
        let mut fast = solver(&Arc::new(parse(&format!("position v\n{moves}")).unwrap()), Choice::Auto);
        // The best leads with which the mover, and the other player, can end play within some number of moves.
        let mut history = vec![[[None::<i64>; 2]; NODES]];
        for depth in 0..2000 {
            let last = history[depth];
            history.push(std::array::from_fn(|node| {
                let options = || arcs.iter().filter(|arc| arc.0 == node);
                let own = options().map(|&(_, to, gain)| last[to][1].map(|lead| lead + gain)).max();
                let other = options().map(|&(_, to, gain)| last[to][0].map(|lead| lead - gain)).min();
                [own.unwrap_or(Some(0)), other.unwrap_or(Some(0))]
            }));
        }
        for (node, ([early, _], [late, _])) in history[1000].into_iter().zip(history[2000]).enumerate() {
            let expected =
                late.map(|lead| if early == late { Score::Lead(lead.into()) } else { Score::Unbounded });
            assert_eq!(fast.margin(&heap(node as i64), Left).unwrap(), expected, "from {node} in\n{moves}");
            seen[expected.map_or(0, |score| 1 + usize::from(score == Score::Unbounded))] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}
