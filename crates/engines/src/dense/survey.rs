//! Guessing, from sampled play, which positions a question needs and in what order to solve them.
//!
//! Short random games show the steps that moves take. Weighted sums that no step raises fence play in, and
//! within the fences each field is pushed as far as it still moves. A bad guess costs only time: it leaves
//! cells unknown, and the move that it missed is then added to the survey.

use std::collections::BTreeSet;

use grundy_lang::expr::Expr;
use grundy_lang::{Rules, Type};
use grundy_native::Layout;

use super::order::Order;
use super::sampler::{Point, Sampler};
use super::shape::{Fence, Shape, Step, falling_sums};
use crate::engine::Declined;

/// The moves in one sampled game.
const WALK: usize = 10;

const CYCLES: &str = "play can cycle";

/// What to sweep, and how.
#[derive(Clone, Debug)]
pub struct Plan {
    pub shape: Shape,
    pub order: Order,
    /// Whether some options come after their position, so that one pass will not do.
    pub repeated: bool,
    /// About how many positions the shape holds, and how many operations the moves of one take.
    pub positions: f64,
    pub work: f64,
}

pub struct Survey {
    asked: Shape,
    /// The constant ends of the fields' ranges.
    declared: Shape,
    /// The box round all that play was seen to reach.
    reached: Shape,
    /// Positions of play, with the highest and lowest of each field among them.
    extremes: Vec<[Point; 2]>,
    steps: BTreeSet<Step>,
    /// How many guesses have failed.
    misses: u32,
}

impl Survey {
    pub fn new(rules: &Rules, asked: Shape) -> Self {
        let declared = declared(rules, &asked);
        let extremes = vec![[asked.low.clone(), asked.high.clone()]; asked.low.len()];
        Self { reached: asked.clone(), asked, declared, extremes, steps: BTreeSet::new(), misses: 0 }
    }

    /// The part of a box that the constant ends of the fields' ranges allow. `asked` lies in both.
    pub fn within_ranges(rules: &Rules, mut wider: Shape, asked: &Shape) -> Shape {
        let declared = declared(rules, asked);
        for field in wider.fields() {
            wider.low[field] = wider.low[field].max(declared.low[field]);
            wider.high[field] = wider.high[field].min(declared.high[field]);
        }
        wider
    }

    /// Plays some short games from the positions asked about.
    pub fn play(&mut self, sampler: &mut Sampler, games: usize) -> Result<(), Declined> {
        for game in 0..games {
            let start = match game {
                0 => self.asked.high.clone(),
                1 => self.asked.low.clone(),
                _ => scatter(sampler, &self.asked),
            };
            self.walk(sampler, start)?;
        }
        Ok(())
    }

    /// Takes in a move of real play that the last plan did not allow for.
    pub fn correct(&mut self, sampler: &mut Sampler, from: &[i64], to: &[i64]) -> Result<(), Declined> {
        self.misses += 1;
        self.note(from, to)?;
        (0..4).try_for_each(|_| self.walk(sampler, from.to_vec()).and(self.walk(sampler, to.to_vec())))
    }

    fn walk(&mut self, sampler: &mut Sampler, start: Point) -> Result<(), Declined> {
        let mut path = vec![start];
        while path.len() <= WALK {
            let here = &path[path.len() - 1];
            let options = sampler.sample(here).options;
            for option in &options {
                self.note(here, option)?;
                if path.contains(option) {
                    return Err(CYCLES.into());
                }
            }
            let Some(next) = sampler.random.choice(options) else { break };
            path.push(next);
        }
        Ok(())
    }

    fn note(&mut self, from: &[i64], to: &[i64]) -> Result<(), Declined> {
        if from == to {
            return Err(CYCLES.into());
        }
        self.steps.insert(step(from, to));
        self.reached.include(to);
        for (field, [lowest, highest]) in self.extremes.iter_mut().enumerate() {
            if to[field] < lowest[field] {
                *lowest = to.to_vec();
            } else if to[field] > highest[field] {
                *highest = to.to_vec();
            }
        }
        Ok(())
    }

    /// The best guess so far. `probes` positions all over the shape are sampled for their cost, and for moves
    /// that short games do not meet. Play may never reach those, so they count only if they leave an order.
    pub fn plan(&self, sampler: &mut Sampler, probes: usize) -> Plan {
        let played: Vec<Step> = self.steps.iter().cloned().collect();
        let mut shape = self.shape(sampler, &played);
        let (mut steps, mut inside, mut work) = (self.steps.clone(), 0, 0.0);
        for _ in 0..probes {
            let even: Point = shape
                .fields()
                .map(|field| sampler.random.i64(shape.low[field]..=shape.high[field]))
                .collect();
            for (point, counts) in [(even, true), (scatter(sampler, &shape), false)] {
                if shape.contains(&point) {
                    let sample = sampler.sample(&point);
                    steps.extend(
                        sample
                            .options
                            .iter()
                            .filter(|option| **option != point)
                            .map(|option| step(&point, option)),
                    );
                    if counts {
                        (inside, work) = (inside + 1, work + sample.work);
                    }
                }
            }
        }
        let work = (work + sampler.sample(&self.asked.high).work) / f64::from(inside + 1);
        let steps: Vec<Step> = steps.into_iter().collect();
        let mut order = Order::find(&steps, &shape);
        if order.is_some() && falling_sums(shape.low.len(), &steps) != falling_sums(shape.low.len(), &played)
        {
            let wider = self.shape(sampler, &steps);
            if wider.volume() <= 4.0 * shape.volume() {
                shape = wider;
            }
        }
        order = order.or_else(|| Order::find(&played, &shape));
        let positions = shape.volume() * f64::from(inside + 1) / (probes + 1) as f64;
        let repeated = order.is_none();
        Plan {
            order: order.unwrap_or_else(|| Order::rough(&steps, &shape)),
            shape,
            repeated,
            positions,
            work,
        }
    }

    fn shape(&self, sampler: &mut Sampler, steps: &[Step]) -> Shape {
        let fence = |weights: Vec<i128>| Fence { most: self.asked.sums(&weights).1, weights };
        let fences = falling_sums(self.asked.low.len(), steps).into_iter().map(fence).collect();
        let mut bounds = Shape { fences, ..self.declared.clone() };
        bounds.tighten();
        let mut shape = bounds.clone();
        for field in shape.fields() {
            let [low, high] = [-1, 1].map(|sign| self.push(sampler, &bounds, field, sign));
            // A fence that is not far off is safer than a sample.
            let (span, growth) = (high - low + 1, 4i128.pow(self.misses));
            let end = |seen: i128, bound: i64| {
                let gap = i128::from(bound) - seen;
                let margin = if gap.abs() <= (span + 2) * growth {
                    gap
                } else {
                    gap.signum() * (span / 4 + 1) * growth
                };
                (seen + margin) as i64
            };
            (shape.low[field], shape.high[field]) =
                (end(low, bounds.low[field]), end(high, bounds.high[field]));
        }
        shape.tighten();
        shape
    }

    /// About how far a field goes in one direction: to where no move takes it further, by doubling and halving.
    fn push(&self, sampler: &mut Sampler, bounds: &Shape, field: usize, sign: i128) -> i128 {
        let ends = |shape: &Shape| i128::from(if sign > 0 { shape.high[field] } else { shape.low[field] });
        let (mut far, bound) = (ends(&self.reached), ends(bounds));
        let beyond = |value: i128| (value - bound) * sign >= 0;
        // A field may move only when the others are large, or only when they are small.
        let floor =
            self.reached.low.iter().zip(&bounds.low).map(|(&seen, &low)| if low >= 0 { low } else { seen });
        let others =
            [self.extremes[field][usize::from(sign > 0)].clone(), self.asked.high.clone(), floor.collect()];
        let mut furthest = |value: i128| {
            others.iter().zip([0, 1, 0]).find_map(|(point, back)| {
                let mut point = point.clone();
                point[field] = i64::try_from(value - sign * back).ok()?;
                let options = sampler.sample(&point).options;
                let best = options.iter().map(|option| i128::from(option[field]) * sign).max()? * sign;
                ((best - i128::from(point[field])) * sign > 0).then_some(best)
            })
        };
        let moves = self.steps.iter().any(|step| step[field] * sign > 0);
        let (mut leap, mut growing) = (1, true);
        while moves && leap > 0 && !beyond(far) {
            let probe = if beyond(far + sign * leap) { bound - sign } else { far + sign * leap };
            match furthest(probe).filter(|&next| (next - far) * sign > 0) {
                Some(next) => far = next,
                None => growing = false,
            }
            // The last stretch is within the margin anyway.
            let close = leap * 16 < (far - ends(&self.asked)).abs();
            leap = if growing {
                leap * 8
            } else if close {
                0
            } else {
                leap / 2
            };
        }
        // A field that can rise anywhere need not rise for long, if other moves bring it back.
        let returns = self.steps.iter().any(|step| step[field] * sign < 0);
        if returns && (far - ends(&self.reached)).abs() > Layout::MAX_CELLS as i128 {
            return ends(&self.reached);
        }
        if beyond(far) { bound } else { far }
    }
}

/// The constant ends of the fields' ranges.
fn declared(rules: &Rules, asked: &Shape) -> Shape {
    let constant = |bound: &Option<Expr>| bound.as_ref()?.constant()?.int();
    let ends = rules.stages[0].fields.iter().map(|field| match field.ty {
        Type::Bool => (0, 1),
        _ => (constant(&field.low).unwrap_or(i64::MIN), constant(&field.high).unwrap_or(i64::MAX)),
    });
    let (low, high) = ends.unzip();
    let mut declared = Shape::boxed(low, high);
    declared.include(&asked.low);
    declared.include(&asked.high);
    declared
}

fn step(from: &[i64], to: &[i64]) -> Step {
    from.iter().zip(to).map(|(&from, &to)| i128::from(to) - i128::from(from)).collect()
}

fn scatter(sampler: &mut Sampler, shape: &Shape) -> Point {
    shape.fields().map(|field| sampler.scattered(shape.low[field], shape.high[field])).collect()
}
