use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_engines::{Choice, Pick, Score, meaning};
use grundy_lang::expr::Property;
use grundy_lang::rules::Convention;
use grundy_lang::{Rules, flat};
use grundy_testkit::{Family, Game, Plain, Unsolved};
use grundy_theory::{Compound, Grundy, Outcome, Play, Player};

use crate::{Agreements, choices, solver, under};

fn sorted(sum: &[i64]) -> Vec<i64> {
    let mut parts: Vec<_> = flat::parts(sum).collect();
    parts.sort();
    parts.concat()
}

/// Compares every value that has a meaning, at each of `sums`, in one solver so that its memory is tested too.
fn compare(
    game: &Game,
    rules: &Arc<Rules>,
    sums: &[Vec<i64>],
    choices: &[Choice],
    agreements: &mut Agreements,
) {
    let has = |property| meaning::objection(rules, property).is_none();
    let mut plain = Plain::new(rules).limit(1500);
    let movers = &[Player::Left, Player::Right][..1 + usize::from(rules.is_partizan())];
    let small: Vec<_> =
        sums.iter().filter(|sum| movers.iter().all(|&mover| plain.birthday(sum, mover).is_ok())).collect();
    for choice in choices {
        // Outcomes get a solver of their own, which cannot read them off Grundy values.
        let (mut fast, mut cutting) = (solver(rules, choice.clone()), solver(rules, choice.clone()));
        for (sum, &mover) in small.iter().flat_map(|sum| movers.iter().map(move |mover| (*sum, mover))) {
            let context = &format!("{game}{choice:?}, {:?}, {mover} to move at {sum:?}", rules.convention);
            if has(Property::Outcome) {
                agreements.check(plain.outcome(sum, mover), || cutting.outcome(sum, mover), context);
            }
            if has(Property::Grundy) {
                agreements.check(plain.grundy(sum).map(Grundy::Finite), || fast.grundy(sum), context);
            }
            if matches!(choice, Choice::Only(_)) {
                continue;
            }
            agreements.check(plain.birthday(sum, mover), || fast.birthday(sum, mover), context);
            if has(Property::Remoteness) {
                agreements.check(
                    plain.remoteness(sum, mover),
                    || Ok(fast.remoteness(sum, mover)?.map(u64::from)),
                    context,
                );
                let winning = || -> Result<BTreeSet<_>, Unsolved> {
                    let options = plain.options(sum, mover)?.into_iter().map(|(_, option)| option);
                    let loses = |option: &Vec<i64>| {
                        matches!(plain.outcome(option, mover.opponent()), Ok(Outcome::Loss))
                    };
                    Ok(options.filter(loses).map(|option| sorted(&option)).collect())
                }();
                let listed = || {
                    Ok(cutting
                        .moves(sum, mover, Pick::Winning)?
                        .results
                        .iter()
                        .map(|to| sorted(to))
                        .collect())
                };
                agreements.check(winning, listed, context);
            }
            if has(Property::Score) {
                let lead = plain.score(sum, mover).map(|lead| Some(Score::Lead(lead.into())));
                agreements.check(lead.clone(), || fast.score(sum, mover), context);
                agreements.check(
                    lead,
                    || fast.scores(sum, mover).map(|[own, other]| Some(Score::Lead(own - other))),
                    context,
                );
            }
            if has(Property::Payoff) {
                agreements.check(plain.payoff(sum), || Ok(fast.payoff(sum)? as usize), context);
            }
            if has(Property::Safe) {
                agreements.check(
                    plain.safe(sum),
                    || Ok(fast.safe(sum)?.into_iter().map(|seat| seat as usize).collect()),
                    context,
                );
            }
        }
    }
}

#[test]
fn every_engine_agrees_with_plain_recursion() {
    for family in Family::ALL.into_iter().filter(|&family| family != Family::Cyclic) {
        let mut agreements = Agreements::default();
        for game in family.games(30) {
            compare(&game, &game.rules, &game.starts, &choices(), &mut agreements);
        }
        assert!(agreements.0 > 300, "{family:?}: {}", agreements.0);
    }
}

#[test]
fn sums_agree_under_every_convention() {
    let plays =
        [(Play::Normal, 2), (Play::Misere, 2), (Play::Scoring, 2), (Play::Ranked, 3), (Play::UniqueLoser, 4)];
    let compounds = [Compound::Disjunctive, Compound::Selective, Compound::Conjunctive];
    let mut agreements = Agreements::default();
    for family in
        [Family::Integer, Family::Splitting, Family::Bag, Family::Stages, Family::Partizan, Family::Scoring]
    {
        for (seed, game) in family.games(45).enumerate() {
            let (play, players) = plays[seed % plays.len()];
            let rules =
                under(&game.rules, Convention { play, players, first: None, compound: compounds[seed % 3] });
            if meaning::check_convention(&rules).is_err() || rules.has_ends() {
                continue;
            }
            // Options of the starts make smaller parts, so that their sums stay within the plain solver's reach.
            let options =
                Plain::new(&game.rules).reachable(&game.starts[0], Player::Left).unwrap_or_default();
            let small: Vec<_> = options.iter().rev().step_by(3).take(4).map(|(sum, _)| sum.clone()).collect();
            let sums: Vec<_> =
                small.windows(2).map(<[_]>::concat).chain(game.starts.first().cloned()).collect();
            compare(&game, &rules, &sums, &[Choice::Auto], &mut agreements);
        }
    }
    assert!(agreements.0 > 1000, "{}", agreements.0);
}

/// An error counts only where play can reach it. A Grundy value needs every such position, so then it must.
#[test]
fn errors_count_only_where_play_reaches_them() {
    let (mut agreements, mut refusals) = (Agreements::default(), 0);
    for game in [Family::Integer, Family::Splitting, Family::List]
        .into_iter()
        .flat_map(|family| family.faulty_games(50))
    {
        compare(&game, &game.rules, &game.starts, &choices(), &mut agreements);
        for start in &game.starts {
            if let Err(Unsolved::Rules(_)) = Plain::new(&game.rules).limit(1500).grundy_by_parts(start) {
                for choice in choices() {
                    assert!(
                        solver(&game.rules, choice.clone()).grundy(start).is_err(),
                        "{game}{choice:?} at {start:?}"
                    );
                }
                refusals += 1;
            }
        }
    }
    assert!(agreements.0 > 1000 && refusals > 20, "{} and {refusals}", agreements.0);
}
