//! Seeded random rule files of every family.

use grundy_testkit::Family;

use crate::compare;

fn agree(seeds: std::ops::Range<u64>) {
    let mut errors = 0;
    for family in Family::ALL {
        let mut moves = 0;
        for game in seeds.clone().flat_map(|seed| [family.game(seed), family.faulty_game(seed)]) {
            let (moving, failing) = compare(&game.text, &game.rules, &game.starts, 25);
            (moves, errors) = (moves + moving, errors + failing);
        }
        assert!(moves > 0, "{family:?} has no moves to compare");
    }
    assert!(errors > 0);
}

#[test]
fn random_games_agree() {
    agree(0..4);
}

#[test]
#[ignore = "takes a minute"]
fn many_random_games_agree() {
    agree(4..90);
}
