//! Random games are only a test if they are valid, varied and what their family says.

use std::collections::HashSet;

use grundy_lang::rules::Symmetry;
use grundy_lang::{Type, Value, flat};
use grundy_testkit::{Family, Game, Plain, Unsolved};
use grundy_theory::{Grundy, Outcome, Player};

const SEEDS: u64 = 40;

fn reachable(game: &Game, plain: &mut Plain) -> Result<Vec<(Vec<i64>, Player)>, Unsolved> {
    let each = game.starts.iter().map(|start| plain.reachable(start, Player::Left));
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

#[test]
fn a_seed_always_gives_the_same_game() {
    for family in Family::ALL {
        assert_eq!(family.game(7).text, family.game(7).text);
        assert_eq!(family.game(7).starts, family.game(7).starts);
    }
}

#[test]
fn games_end_without_error_and_most_are_not_trivial() {
    for family in Family::ALL.into_iter().filter(|family| *family != Family::Cyclic) {
        let is_lively = |game: &Game| {
            let mut plain = Plain::new(&game.rules).limit(20_000);
            let mut outcomes = HashSet::new();
            for (sum, mover) in reachable(game, &mut plain).unwrap_or_else(|why| panic!("{why:?}\n{game}")) {
                if plain.birthday(&sum, mover).unwrap_or_else(|why| panic!("{why:?}\n{game}")) > 1 {
                    outcomes.insert(plain.outcome(&sum, mover).unwrap());
                }
            }
            outcomes.len() > 1
        };
        let lively = family.games(SEEDS).filter(is_lively).count();
        assert!(lively as u64 > SEEDS / 2, "only {lively} lively games of {family:?}");
    }
}

#[test]
fn cyclic_games_have_draws_and_finite_values() {
    let (mut cyclic, mut drawn, mut finite) = (0, 0, 0);
    for game in Family::Cyclic.games(SEEDS) {
        let mut plain = Plain::new(&game.rules);
        cyclic +=
            u64::from(game.starts.iter().any(|start| matches!(plain.grundy(start), Err(Unsolved::Cycle))));
        for (sum, mover) in reachable(&game, &mut plain).unwrap() {
            let value = plain.cyclic_grundy(&sum).unwrap();
            assert_eq!(value.outcome(), plain.cyclic_outcome(&sum, mover).unwrap(), "{sum:?}\n{game}");
            drawn += u64::from(value.outcome() == Outcome::Draw);
            finite += u64::from(matches!(value, Grundy::Finite(2..)));
        }
    }
    assert!(cyclic > SEEDS / 2 && drawn > SEEDS && finite > SEEDS, "{cyclic} {drawn} {finite}");
}

#[test]
fn faulty_games_fail_from_some_starts_only() {
    let fails_in_part = |game: &Game| {
        let mut plain = Plain::new(&game.rules);
        let failed =
            game.starts.iter().filter(|start| matches!(plain.grundy(start), Err(Unsolved::Rules(_))));
        (1..game.starts.len()).contains(&failed.count())
    };
    let count = Family::Integer.faulty_games(100).filter(fails_in_part).count();
    assert!(count > 15, "{count}");
}

/// Some values that the symmetry makes equivalent to `value`.
fn images(value: &Value, ty: &Type, symmetry: Symmetry) -> Vec<Value> {
    let members = value.members();
    let reversed = |list: &Value| list.members().iter().rev().cloned().collect::<Value>();
    let shifted = |by| members.iter().cycle().skip(by).take(members.len()).cloned().collect();
    let mut images = Vec::new();
    if symmetry.reflection || symmetry.order {
        images.push(reversed(value));
    }
    if *ty == Type::Grid {
        let column = |at: usize| members.iter().rev().map(|row| row.members()[at].clone()).collect::<Value>();
        images.extend(symmetry.rotation.then(|| (0..members[0].members().len()).map(column).collect()));
        images.extend(symmetry.reflection.then(|| members.iter().map(reversed).collect()));
    } else if symmetry.rotation || symmetry.order {
        images.push(shifted(1));
    }
    if symmetry.renaming {
        images.push(members.iter().map(|letter| letter.int().unwrap() ^ 3).collect());
    }
    images
}

#[test]
fn declared_symmetries_are_true() {
    let mut compared = 0;
    for game in Family::COLLECTIONS.into_iter().flat_map(|family| family.games(SEEDS)) {
        let (mut plain, field) = (Plain::new(&game.rules), &game.rules.stages[0].fields[0]);
        for start in &game.starts {
            let (_, mut fields) = flat::fields(&game.rules, start);
            for image in images(&fields[0].clone(), &field.ty, field.symmetry) {
                fields[0] = image;
                let [a, b] =
                    [start, &flat::part(0, &fields)].map(|part| plain.grundy_by_parts(part).unwrap());
                assert_eq!(a, b, "{start:?}\n{game}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500, "{compared}");
}
