//! An order of positions in which options come first, and the straight lines that a shape falls into under it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_native::Line;

use super::shape::{Shape, Step, dot, falling_sums};

/// A field shorter than this makes poor lines.
const SHORT: i128 = 8;

/// Positions are ordered as in a dictionary: by a weighted sum if there is one, and then by fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    sum: Option<Sum>,
    /// The fields but the sum's pivot, outermost first, with 1 for ascending and -1 for descending.
    axes: Vec<(usize, i64)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Sum {
    weights: Vec<i128>,
    /// A field of weight 1 or -1, which follows from the sum and the other fields.
    pivot: usize,
}

impl Order {
    /// An order in which each of the steps goes back, if a simple one exists.
    pub fn find(steps: &[Step], shape: &Shape) -> Option<Self> {
        let (axes, all) = by_fields(steps, shape, None);
        if all {
            return Some(Self { sum: None, axes });
        }
        falling_sums(shape.low.len(), steps).into_iter().find_map(|weights| {
            let pivot = weights.iter().position(|weight| weight.abs() == 1).filter(|_| weights.len() > 1)?;
            let level: Vec<Step> = steps.iter().filter(|step| dot(&weights, step) == 0).cloned().collect();
            let (axes, all) = by_fields(&level, shape, Some(pivot));
            all.then_some(Self { sum: Some(Sum { weights, pivot }), axes })
        })
    }

    /// An order in which most of the steps go back.
    pub fn rough(steps: &[Step], shape: &Shape) -> Self {
        Self { sum: None, axes: by_fields(steps, shape, None).0 }
    }

    /// The fields in the order for storing them.
    pub fn storage(&self) -> Vec<usize> {
        self.sum.iter().map(|sum| sum.pivot).chain(self.axes.iter().map(|axis| axis.0)).collect()
    }

    /// What positions are sorted by.
    pub fn key(&self, point: &[i64]) -> Vec<i128> {
        let fields = self.axes.iter().map(|&(field, sign)| i128::from(sign) * i128::from(point[field]));
        self.sum.iter().map(|sum| dot(&sum.weights, point)).chain(fields).collect()
    }

    /// The order in words, given the fields' names.
    pub fn describe(&self, names: &[&str]) -> String {
        let sum = self.sum.iter().map(|sum| {
            let terms = sum.weights.iter().zip(names).filter(|term| *term.0 != 0);
            let terms = terms.map(
                |(weight, name)| if *weight == 1 { name.to_string() } else { format!("{weight} * {name}") },
            );
            terms.collect::<Vec<_>>().join(" + ")
        });
        let fields = self
            .axes
            .iter()
            .map(|&(field, sign)| format!("{}{}", names[field], if sign < 0 { " downward" } else { "" }));
        sum.chain(fields).collect::<Vec<_>>().join(", then ")
    }

    /// From one position of a line to the next.
    pub fn step(&self) -> Vec<i64> {
        let (inner, sign) = self.axes[self.axes.len() - 1];
        let mut step = vec![0; self.storage().len()];
        step[inner] = sign;
        if let Some(Sum { weights, pivot }) = &self.sum {
            step[*pivot] = -sign * (weights[inner] * weights[*pivot]) as i64;
        }
        step
    }

    /// Visits the lines of a shape in order. Some may be empty, so that the visitor can watch the limits.
    pub fn lines<B>(&self, shape: &Shape, mut visit: impl FnMut(Line) -> ControlFlow<B>) -> ControlFlow<B> {
        let ends = |(field, sign): (usize, i64)| {
            let (low, high) = (shape.low[field], shape.high[field]);
            if sign > 0 { (low, high) } else { (high, low) }
        };
        let (step, mut start) = (self.step(), shape.low.clone());
        let mut origin = vec![0i128; step.len()];
        self.axes.iter().for_each(|&axis| origin[axis.0] = ends(axis).0.into());
        let (least, most) = self.sum.as_ref().map_or((0, 0), |sum| shape.sums(&sum.weights));
        for level in least..=most {
            loop {
                if let Some(Sum { weights, pivot }) = &self.sum {
                    origin[*pivot] += (level - dot(weights, &origin)) * weights[*pivot];
                }
                let (first, last) = clip(shape, &origin, &step);
                for field in shape.fields().filter(|_| first <= last) {
                    start[field] = (origin[field] + first * i128::from(step[field])) as i64;
                }
                visit(Line { start: &start, length: (last - first + 1).max(0) as u64 })?;
                let advanced = self.axes.iter().rev().skip(1).any(|&axis| {
                    let room = origin[axis.0] != ends(axis).1.into();
                    origin[axis.0] =
                        if room { origin[axis.0] + i128::from(axis.1) } else { ends(axis).0.into() };
                    room
                });
                if !advanced {
                    break;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The first and last `t` for which `origin + t * step` is in the shape. The step is not zero.
#[inline]
fn clip(shape: &Shape, origin: &[i128], step: &[i64]) -> (i128, i128) {
    let (mut first, mut last) = (0, i128::from(i64::MAX));
    // Keeps the `t` with `t * rate <= room`.
    let mut keep = |rate: i128, room: i128| match rate {
        0 if room < 0 => last = -1,
        0 => {}
        1 => last = last.min(room),
        -1 => first = first.max(-room),
        2.. => last = last.min(room.div_euclid(rate)),
        _ => first = first.max(-room.div_euclid(-rate)),
    };
    for field in shape.fields() {
        keep(step[field].into(), i128::from(shape.high[field]) - origin[field]);
        keep((-step[field]).into(), origin[field] - i128::from(shape.low[field]));
    }
    for fence in &shape.fences {
        keep(dot(&fence.weights, step), fence.most - dot(&fence.weights, origin));
    }
    (first, last)
}

/// Orders the fields but `pivot`, outermost first, each against as few of the steps left as it can be.
/// Also says whether all the steps then go back.
fn by_fields(steps: &[Step], shape: &Shape, pivot: Option<usize>) -> (Vec<(usize, i64)>, bool) {
    // Lines should be long, and run where a position's options lie close together.
    let merit = |field: usize| {
        let changes: BTreeSet<i128> = steps.iter().map(|step| step[field]).collect();
        (shape.extent(field) >= SHORT, changes.len() > 3)
    };
    let mut fields: Vec<usize> = shape.fields().filter(|&field| Some(field) != pivot).collect();
    fields.sort_by_cached_key(|&field| merit(field));
    let (mut left, mut axes, mut all): (Vec<&Step>, _, _) = (steps.iter().collect(), Vec::new(), true);
    loop {
        let against = |&(field, sign): &(usize, i64)| {
            left.iter().filter(|step| step[field] * i128::from(sign) > 0).count()
        };
        let choices = fields.iter().flat_map(|&field| [(field, 1), (field, -1)]);
        let Some(axis) = choices.min_by_key(against) else { return (axes, all && left.is_empty()) };
        all &= against(&axis) == 0;
        left.retain(|step| step[axis.0] == 0);
        fields.retain(|&field| field != axis.0);
        axes.push(axis);
    }
}
