//! Every form of kernel against plain recursion, in a box and an order that pay no heed to the game.

use std::sync::Arc;

use grundy_lang::{Rules, flat, simplify};
use grundy_native::{Blueprint, Content, Kernel, Layout, Line};
use grundy_testkit::{Family, Plain};
use grundy_theory::{Budget, Outcome, Play, Player};

use crate::parse;

/// Sweeps the box from 0 to `high` twice, checks every cell that is then known, and returns their number.
fn check(text: &str, written: &Arc<Rules>, high: &[i64]) -> usize {
    let (rules, fields) = (Arc::new(simplify(written)), high.len());
    let layout = Layout::new(&vec![0; fields], high, &(0..fields).collect::<Vec<_>>()).unwrap();
    let point = |index: usize| -> Vec<i64> {
        layout.strides().iter().zip(high).map(|(stride, high)| (index / stride) as i64 % (high + 1)).collect()
    };
    let (misere, length) = (rules.convention.play == Play::Misere, high[fields - 1] as usize + 1);
    let step: Vec<i64> = (1..=fields).map(|field| (field == fields).into()).collect();
    let outcomes =
        [false, true].map(|packed| Content::Outcomes { packed }).into_iter().filter(|_| !rules.splits());
    let values = [32, 255, 1000, 70_000].map(|ceiling| Content::Values { ceiling });
    let values = values.into_iter().filter(|_| !misere && !written.has_ends());
    let (mut plain, mut known) = (Plain::new(written), 0);
    for (content, descending) in
        outcomes.chain(values).flat_map(|content| [(content, false), (content, true)])
    {
        let blueprint = Blueprint { layout: layout.clone(), content, misere, step: step.clone(), descending };
        let mut kernel = Kernel::new(rules.clone(), blueprint, &Budget::default()).unwrap();
        let mut cells = vec![0; layout.bytes(content)];
        for again in [false, true] {
            for start in (0..layout.cells()).step_by(length).map(point) {
                kernel.solve(&mut cells, Line { start: &start, length: length as u64 }, again).unwrap();
            }
        }
        for index in 0..layout.cells() {
            let bit = |at: usize| u64::from(cells[at / 8] >> (at % 8) & 1);
            let code: u64 =
                (0..content.bits()).map(|place| bit(index * content.bits() + place) << place).sum();
            let Some(value) = code.checked_sub(1) else { continue };
            let part = flat::part(0, &point(index).into_iter().map(Into::into).collect::<Vec<_>>());
            let expected = match content {
                Content::Values { .. } => plain.grundy_by_parts(&part),
                Content::Outcomes { .. } => plain.outcome(&part, Player::Left).map(|outcome| {
                    assert_ne!(outcome, Outcome::Draw);
                    (outcome == Outcome::Win).into()
                }),
            };
            // A win is certain even if some other move leaves the box for a position that fails.
            let excused = expected.is_err() && kernel.is_eager();
            assert!(
                excused || expected.ok() == Some(value),
                "{content:?} {descending} at {part:?} in\n{text}"
            );
            known += 1;
        }
    }
    known
}

#[test]
fn long_loops_and_constant_divisors_are_right() {
    for rule in [
        "n - k for k in 1..n if is_prime(k - 2) or k % 7 == 3",
        "n - k * k for k in 1..isqrt(n)",
        "n - 1 - (n * 1_000_003 - k * 77_777_777_777) % 19 for k in 1..5",
        "n - j - k // 3 for j in 1..n // 9, k in j..min(n, j)",
        "n - a - b for a, b in [(1, 0), (2, 9)]",
        "split(a, n - a - 1 - (n xor a) % 3) for a in 0..n // 2 if a * n % 7 != 3",
    ] {
        let text = format!("position n\nmove {rule}");
        assert!(check(&text, &parse(&text), &[130]) > 131 * 6, "{rule}");
    }
}

fn agree(seeds: std::ops::Range<u64>) {
    for family in [Family::Integer, Family::Misere, Family::Ending, Family::Splitting] {
        let games = seeds.clone().flat_map(|seed| [family.game(seed), family.faulty_game(seed)]);
        let known = games.map(|game| {
            let fields = &game.rules.stages[0].fields;
            let side = [45, 12, 5][fields.len() - 1];
            let high = fields.iter().map(|field| if field.ty == grundy_lang::Type::Bool { 1 } else { side });
            check(&game.text, &game.rules, &high.collect::<Vec<_>>())
        });
        assert!(known.sum::<usize>() > 0, "{family:?}");
    }
}

#[test]
fn random_games_agree() {
    agree(0..3);
}

#[test]
#[ignore = "takes half a minute"]
fn many_random_games_agree() {
    agree(3..100);
}
