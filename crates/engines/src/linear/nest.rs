//! Loops that visit the solutions of a system of inequalities, a straight run of cells at a time.

use super::form::{COUNTER, Form, Frame, Interval, SLOTS, Sum};
use super::system::System;

/// `sum / divisor`, rounded down.
struct Bound {
    sum: Sum,
    divisor: i64,
}

impl Bound {
    #[inline]
    fn value(&self, frame: &Frame) -> i64 {
        let sum = self.sum.value(frame);
        if self.divisor == 1 { sum } else { sum.div_euclid(self.divisor) }
    }

    /// Lowers each limit to the bound, as `slot` goes up by one from each to the next.
    #[inline]
    fn lower(&self, frame: &Frame, slot: usize, limits: &mut [i64]) {
        let (start, slope) = (self.sum.value(frame), self.sum.factor(slot));
        let lanes = limits.iter_mut().zip(0..).map(|(limit, lane)| (limit, start + slope * lane));
        match self.divisor {
            1 => lanes.for_each(|(limit, sum)| *limit = sum.min(*limit)),
            2 => lanes.for_each(|(limit, sum)| *limit = (sum >> 1).min(*limit)),
            divisor => lanes.for_each(|(limit, sum)| *limit = sum.div_euclid(divisor).min(*limit)),
        }
    }
}

/// One loop. Side 0 bounds minus its variable from above, and side 1 the variable.
struct Level {
    slot: usize,
    limits: [i64; 2],
    bounds: [Vec<Bound>; 2],
}

impl Level {
    /// None if the variable is not bounded, or its bounds do not fit a word.
    fn new(system: &System, slot: usize, slots: &[Interval]) -> Option<Self> {
        let side = |sign: i32| {
            let rows = system.rows.iter().filter(|row| row.terms[slot] * sign > 0);
            let rests = rows.map(|row| (row.with(slot, &Form::default()), i128::from(row.terms[slot].abs())));
            let limit =
                rests.clone().map(|(rest, divisor)| rest.interval(slots).1.div_euclid(divisor)).min()?;
            let needed = rests.filter(|(rest, divisor)| rest.interval(slots).0.div_euclid(*divisor) < limit);
            let bounds = needed
                .map(|(rest, divisor)| Some(Bound { sum: Sum::new(&rest, slots)?, divisor: divisor as i64 }));
            Some(((limit.abs() < 1 << 60).then_some(limit as i64)?, bounds.collect::<Option<_>>()?))
        };
        let (low, high) = (side(1)?, side(-1)?);
        Some(Self { slot, limits: [low.0, high.0], bounds: [low.1, high.1] })
    }

    #[inline]
    fn span(&self, frame: &Frame) -> (i64, i64) {
        let side = |side: usize| {
            self.bounds[side].iter().fold(self.limits[side], |most, b| most.min(b.value(frame)))
        };
        (-side(0), side(1))
    }
}

/// `count` cells from `first` on, each [`Nest::stride`] after the last.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub first: usize,
    pub count: usize,
}

/// A span that holds nothing.
pub const EMPTY: (i64, i64) = (1, 0);

pub struct Nest {
    /// What must not be negative for there to be any solution.
    tests: Vec<Sum>,
    outer: Vec<Level>,
    inner: Level,
    /// The cell of a solution, without the part of the inner variable.
    cell: Sum,
    step: i64,
}

impl Nest {
    /// Loops over `loops`, outermost first, while the other slots stay within `slots`. There are none if the
    /// system is loose or its numbers are too large.
    pub fn new(system: &System, loops: &[usize], slots: &[Interval; SLOTS], mut cell: Sum) -> Option<Self> {
        (!system.loose).then_some(())?;
        let once = System::default().and_zero(Form::slot(COUNTER));
        let (mut shadows, mut slots) = (vec![system.clone()], *slots);
        for &slot in loops.iter().rev() {
            shadows.push(shadows[shadows.len() - 1].shadow(slot).0);
        }
        let outermost = shadows.pop()?;
        let failing = outermost.rows.iter().filter(|row| row.interval(&slots).0 < 0);
        let mut tests = failing.map(|row| Sum::new(row, &slots)).collect::<Option<Vec<_>>>()?;
        let (mut levels, mut void) = (Vec::new(), outermost.void);
        for (&slot, shadow) in loops.iter().zip(shadows.iter().rev()) {
            if !void {
                let level = Level::new(shadow, slot, &slots)?;
                slots[slot] = ((-level.limits[0]).into(), level.limits[1].into());
                void = slots[slot].0 > slots[slot].1;
                levels.push(level);
            }
        }
        if void {
            tests = vec![Sum { terms: Vec::new(), constant: -1 }];
        }
        let inner = levels.pop().or_else(|| Level::new(&once, COUNTER, &slots))?;
        let step = cell.factor(inner.slot);
        cell.terms.retain(|term| term.0 != inner.slot);
        Some(Self { tests, outer: levels, inner, cell, step })
    }

    pub fn stride(&self) -> usize {
        self.step.unsigned_abs() as usize
    }

    /// By how many cells the line of a run moves when a slot goes up by one.
    pub fn slope(&self, slot: usize) -> usize {
        self.cell.factor(slot).unsigned_abs() as usize
    }

    /// Whether there is at most one run.
    pub fn is_single(&self) -> bool {
        self.outer.is_empty()
    }

    #[inline]
    fn admits(&self, frame: &Frame) -> bool {
        self.tests.iter().all(|test| test.value(frame) >= 0)
    }

    /// The first and the last value of the only variable.
    #[inline]
    pub fn span(&self, frame: &Frame) -> (i64, i64) {
        if self.admits(frame) { self.inner.span(frame) } else { EMPTY }
    }

    #[inline]
    fn run(&self, cell: i64, (low, high): (i64, i64)) -> Run {
        let first = cell.wrapping_add(self.step.wrapping_mul(if self.step < 0 { high } else { low }));
        let count = (high - low + 1).clamp(0, if self.step == 0 { 1 } else { i64::MAX });
        Run { first: first as usize, count: count as usize }
    }

    /// Visits the runs until the visitor fails. Some may be empty, so that it can watch the limits.
    #[inline]
    pub fn runs<E>(&self, frame: &mut Frame, visit: &mut impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        if self.admits(frame) { self.descend(&self.outer, frame, visit) } else { Ok(()) }
    }

    fn descend<E>(
        &self,
        levels: &[Level],
        frame: &mut Frame,
        visit: &mut impl FnMut(Run) -> Result<(), E>,
    ) -> Result<(), E> {
        let innermost = |frame: &Frame| self.run(self.cell.value(frame), self.inner.span(frame));
        let Some((level, rest)) = levels.split_first() else { return visit(innermost(frame)) };
        let (low, high) = level.span(frame);
        if low > high {
            return visit(Run::default());
        }
        for value in low..high + 1 {
            frame[level.slot] = value;
            if rest.is_empty() {
                visit(innermost(frame))?;
            } else {
                self.descend(rest, frame, visit)?;
            }
        }
        Ok(())
    }

    /// The only run of each of several frames, in which `slot` goes up by one from each to the next.
    #[inline]
    pub fn neighbours<const N: usize>(&self, frame: &Frame, slot: usize, count: usize, runs: &mut [Run; N]) {
        if let Some((mut run, change)) = self.progression(frame, slot, count) {
            for lane in &mut runs[..count] {
                *lane = run;
                run = Run {
                    first: run.first.wrapping_add(change.first),
                    count: run.count.wrapping_add(change.count),
                };
            }
            return;
        }
        let mut limits = [[0; N]; 2];
        for (side, limits) in limits.iter_mut().enumerate() {
            limits.fill(self.inner.limits[side]);
            self.inner.bounds[side].iter().for_each(|bound| bound.lower(frame, slot, &mut limits[..count]));
        }
        let (cell, slope) = (self.cell.value(frame), self.cell.factor(slot));
        for (lane, run) in runs[..count].iter_mut().enumerate() {
            *run = self
                .run(cell.wrapping_add(slope.wrapping_mul(lane as i64)), (-limits[0][lane], limits[1][lane]));
        }
        for test in &self.tests {
            let (start, slope) = (test.value(frame), test.factor(slot));
            for (run, lane) in runs[..count].iter_mut().zip(0..) {
                run.count = if start + slope * lane < 0 { 0 } else { run.count };
            }
        }
    }

    /// The first of those runs and the change to the next, modulo 2^64, if it is plain that it is always the same.
    #[inline]
    fn progression(&self, frame: &Frame, slot: usize, count: usize) -> Option<(Run, Run)> {
        let steps = count as i64 - 1;
        let line = |sum: &Sum| (sum.value(frame), sum.factor(slot));
        // A bound that is the least at both ends is the least all the way.
        let side = |side: usize| {
            let (mut least, mut last) = ((self.inner.limits[side], 0), self.inner.limits[side]);
            for bound in &self.inner.bounds[side] {
                let (start, slope) = (bound.divisor == 1).then(|| line(&bound.sum))?;
                (least, last) = (least.min((start, slope)), last.min(start + slope * steps));
            }
            (least.0 + least.1 * steps == last).then_some(least)
        };
        let (low, high, (cell, slope)) = (side(0)?, side(1)?, line(&self.cell));
        let holds = |(start, slope): (i64, i64)| start.min(start + slope * steps) >= 0;
        (holds((low.0 + high.0, low.1 + high.1)) && self.tests.iter().map(line).all(holds)).then_some(())?;
        let first = self.run(cell, (-low.0, high.0));
        let moved = slope.wrapping_add(self.step.wrapping_mul(if self.step < 0 { high.1 } else { -low.1 }));
        Some((
            first,
            Run { first: moved as usize, count: if self.step == 0 { 0 } else { (low.1 + high.1) as usize } },
        ))
    }

    /// About how many runs there are, and how long each is, judging by the middle of each loop.
    pub fn size(&self, frame: &Frame) -> (f64, f64) {
        let (mut frame, mut runs) = (*frame, f64::from(self.admits(frame)));
        for level in &self.outer {
            let (low, high) = level.span(&frame);
            runs *= (high - low + 1).max(1) as f64;
            frame[level.slot] = low.midpoint(high).clamp(-level.limits[0], level.limits[1]);
        }
        (runs, self.run(0, self.inner.span(&frame)).count as f64)
    }
}
