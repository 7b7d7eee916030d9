//! Why a position stayed unknown: its unknown options are followed back to the cause.

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::{Error, Evaluator};
use grundy_native::Native;
use grundy_theory::Player;

use super::sampler::Point;
use super::survey::Plan;
use super::table::Table;
use crate::engine::{Declined, Setup};

/// A move that leaves the plan's shape or goes against its order, or a cause that no other plan would cure.
pub fn missed_move(
    setup: &Setup,
    plan: &Plan,
    table: &Table,
    mut point: Point,
) -> Result<Result<(Point, Point), Declined>, Error> {
    let mut native = Native::new(setup.rules.clone(), setup.budget.clone())?;
    let (mut options, mut part) = (Options::new(&setup.budget), Vec::new());
    loop {
        setup.budget.check()?;
        options.clear();
        part.clear();
        flat::record(&mut part, 0, |part| part.extend(&point));
        let listed = native.ending(&part).and_then(|end| match end {
            Some(_) => Ok(false),
            None => native.options(&part, Player::Left, &mut options).map(|()| true),
        });
        match listed {
            Ok(true) => {}
            Ok(false) => return Ok(Err("play can reach an `end` that gives no such value".into())),
            Err(Error::Input(_)) => {
                return Ok(Err("the rules fail at a position that play can reach".into()));
            }
            Err(limit) => return Err(limit),
        }
        let parts = options.iter().flat_map(|(_, sum)| flat::parts(sum)).map(|part| &part[HEADER..]);
        let unknown = parts.filter(|option| table.value(option).is_none());
        // Leaving the shape is the surest cause. Otherwise the earliest option leads down the fastest.
        let Some(option) =
            unknown.min_by_key(|option| plan.shape.contains(option).then(|| plan.order.key(option)))
        else {
            return Ok(Err("moves do not follow any simple order of positions".into()));
        };
        if !plan.shape.contains(option) || plan.order.key(option) >= plan.order.key(&point) {
            return Ok(Ok((point, option.to_vec())));
        }
        point = option.to_vec();
    }
}
