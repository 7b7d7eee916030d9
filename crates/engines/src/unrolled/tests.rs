use std::sync::Arc;

use grundy_lang::{Rules, Value, flat, simplify};
use grundy_testkit::Plain;
use grundy_theory::{Budget, Play};

use super::Unrolled;
use crate::checkpoint::Checkpoint;
use crate::engine::{Engine, Region, Setup, Tally, Want};

fn setup(text: &str) -> (Arc<Rules>, Unrolled) {
    let written = Arc::new(grundy_lang::parse(text).unwrap());
    let (rules, budget, checkpoint) =
        (Arc::new(simplify(&written)), Budget::default(), Checkpoint::default());
    let setup = Setup { written: written.clone(), rules, play: Play::Normal, budget, checkpoint };
    (written, Unrolled::new(&setup).unwrap())
}

fn part(first: &[i64], second: &[i64]) -> Vec<i64> {
    let list = |members: &[i64]| members.iter().copied().collect::<Value>();
    flat::part(0, &[list(first), true.into(), list(second)])
}

#[test]
fn regions_of_each_shape_are_kept_apart() {
    let (rules, mut engine) = setup(
        "position xs: bag, on: bool, ys: list\nmove (xs.replace(x, x - k), on, ys) for x in xs, k in 1..2\n\
         move (xs, not on, ys.take(i, 1)) for i in indices(ys)",
    );
    let regions = [
        Region { low: part(&[0, 0], &[0]), high: part(&[4, 5], &[3]) },
        Region { low: part(&[0], &[0, 1]), high: part(&[4], &[2, 3]) },
    ];
    for region in &regions {
        assert_eq!(engine.known(&region.high, Want::Grundy), None);
        assert_eq!(engine.cover(region, Want::Grundy).unwrap(), Ok(()));
    }
    let mut plain = Plain::new(&rules);
    for region in &regions {
        let (mut part, mut tally) = (region.low.clone(), Tally::default());
        loop {
            let value = plain.grundy(&part).unwrap();
            assert_eq!(engine.known(&part, Want::Grundy), Some(value), "{part:?}");
            tally.add(value);
            if !region.advance(&mut part) {
                break;
            }
        }
        assert_eq!(engine.tally(region, Want::Grundy), Some(tally));
    }
}

#[test]
fn a_move_that_changes_a_length_is_named() {
    let (_, mut engine) = setup("position xs: list, on: bool, ys: list\nmove (xs, on, ys[1:])");
    let declined = engine.estimate(&Region::single(&part(&[900], &[70])), Want::Grundy).unwrap_err();
    assert_eq!(declined.0, "a move may change the length of `ys`");
}
