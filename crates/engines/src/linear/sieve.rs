//! Outcomes by a sieve: each losing position marks those that can move to it, and the next unmarked one loses.

use std::ops::Range;

use grundy_theory::{Budget, Lease, Stop};

use super::bits::{self, Pattern};
use super::form::{Frame, LENGTH, OPTION, SLOTS};
use super::model::Model;
use super::nest::Nest;
use super::offsets::{End, Group, Offsets};
use super::space::Space;
use super::work::{Halt, Meter, Rest, TOO_LARGE, lengthen, list_offsets};

/// This many losing positions in a row mark together.
const SEVERAL: usize = 3;

/// Offsets that lie closer than this on average are marked a word at a time.
const CLOSE: usize = 48;

/// One kind of linear move, taken back from a losing position and from several in a row.
struct Backward {
    from_one: Nest,
    from_several: Option<Nest>,
}

pub struct Sieve<'a> {
    space: &'a Space,
    misere: bool,
    /// Moves that may stay in a row, and must be marked before the next position is looked at.
    near: Vec<Nest>,
    far: Vec<Backward>,
    /// With a pattern for each group whose offsets lie close.
    listed: Vec<(Offsets, Vec<Option<Pattern>>)>,
    /// The linear moves forward, in misere play.
    forward: Vec<Nest>,
    rest: Rest,
    /// Whether the rest of the rules are run at every position, and whether at those that are not marked.
    examines_all: bool,
    examines_unmarked: bool,
    meter: Meter,
    _lease: Lease,
}

impl<'a> Sieve<'a> {
    pub fn new(model: &Model, space: &'a Space, misere: bool, budget: &Budget) -> Result<Self, Halt> {
        let (mut near, mut far, mut forward, mut listed) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for piece in &model.linear {
            let from_one = space.predecessors(piece, false).ok_or(TOO_LARGE)?;
            if space.stays_in_row(piece) {
                near.push(from_one);
            } else {
                far.push(Backward { from_one, from_several: space.predecessors(piece, true) });
            }
            if misere {
                forward.push(space.options(piece).ok_or(TOO_LARGE)?);
            }
        }
        let mut lease = budget.lease();
        for offsets in list_offsets(model, space, budget)? {
            let patterns =
                offsets.groups.iter().map(|group| pattern(group, &mut lease)).collect::<Result<_, _>>()?;
            listed.push((offsets, patterns));
        }
        let (rest, meter) = (Rest::new(model, budget)?, Meter::new(budget));
        let (examines_all, examines_unmarked) = (model.has_rest(), misere || model.has_other_ends());
        Ok(Self {
            space,
            misere,
            near,
            far,
            listed,
            forward,
            rest,
            examines_all,
            examines_unmarked,
            meter,
            _lease: lease,
        })
    }

    /// Settles some more cells after the first `done`. A set bit is a win, and stays one.
    pub fn advance(&mut self, wins: &mut [u64], done: &mut usize) -> Result<(), Halt> {
        let (cells, mut point) = (self.space.layout.cells(), [0; SLOTS]);
        self.meter.is_due = false;
        while *done < cells && !self.meter.is_due {
            let start = if self.examines_all { *done } else { bits::find(wins, *done..cells, false) };
            self.meter.add(32 + (start - *done) / 64)?;
            *done = start;
            if start < cells {
                let (row, next) = self.space.row_from(start, &mut point);
                let stopped = self.row(wins, row.clone(), &mut point)?;
                *done = if stopped == row.end { next } else { stopped };
            }
        }
        Ok(())
    }

    /// Settles cells of one row, the first of which is at `point`, and returns where it stopped.
    fn row(&mut self, wins: &mut [u64], row: Range<usize>, point: &mut Frame) -> Result<usize, Halt> {
        let inner = self.space.inner();
        let origin = row.start as i64 - point[inner];
        let singly =
            self.examines_all || self.examines_unmarked || !self.near.is_empty() || !self.listed.is_empty();
        // The latest losing cells, whose far moves are yet to be marked.
        let (mut losses, mut at) = (row.start..row.start, row.start);
        loop {
            at = if self.examines_all { at } else { bits::find(wins, at..row.end, false) };
            let stops = at == row.end || self.meter.is_due && at > row.start;
            if stops || at > losses.end {
                point[inner] = losses.start as i64 - origin;
                self.mark_far(wins, point, losses.len())?;
                losses = at..at;
            }
            if stops {
                return Ok(at);
            }
            point[inner] = at as i64 - origin;
            if !singly {
                at = bits::find(wins, at..row.end, true);
                losses.end = at;
                continue;
            }
            if self.loses(wins, point, at)? {
                self.mark_near(wins, point)?;
                losses.end = at + 1;
            }
            at += 1;
        }
    }

    /// Settles a cell that all earlier ones have had their chance to mark.
    #[inline]
    fn loses(&mut self, wins: &mut [u64], point: &Frame, cell: usize) -> Result<bool, Halt> {
        if !self.examines_all && !self.examines_unmarked {
            return Ok(true);
        }
        let (mut won, mut moves) = (bits::get(wins, cell), false);
        let ended = self.rest.examine((point, cell), self.space, &mut self.meter, |option| {
            (won, moves) = (won || !bits::get(wins, option), true);
        })?;
        let won = match ended {
            Some(verdict) => verdict,
            None => won || self.misere && !moves && !self.has_move(point)?,
        };
        // Moves are marked with no regard to an `end` that is not linear.
        wins[cell / 64] = wins[cell / 64] & !(1 << (cell % 64)) | u64::from(won) << (cell % 64);
        Ok(!won)
    }

    fn has_move(&mut self, point: &Frame) -> Result<bool, Stop> {
        let mut frame = *point;
        for nest in &self.forward {
            // The search ends at a move, or at a limit.
            let ended = nest.runs(&mut frame, &mut |run| {
                if run.count > 0 { Err(Ok(true)) } else { self.meter.add(8).map_err(Err) }
            });
            if let Err(result) = ended {
                return result;
            }
        }
        Ok(self.listed.iter().any(|(offsets, _)| offsets.has_move(point, self.space)))
    }

    fn mark_near(&mut self, wins: &mut [u64], point: &Frame) -> Result<(), Stop> {
        let (mut frame, here) = (option_frame(point, self.space, 1), point[self.space.inner()]);
        self.near.iter().try_for_each(|nest| mark(nest, &mut frame, wins, &mut self.meter))?;
        for (offsets, patterns) in &self.listed {
            let (low, high) = offsets.span(End::Option, point);
            for (group, pattern) in
                offsets.groups.iter().zip(patterns).filter(|_| (low..=high).contains(&here))
            {
                let ((low, high), origin) = offsets.far_span(End::Position, group, point, self.space);
                let (taken, cell) = (group.between(low - here, high - here), origin + here);
                if let (Some(pattern), [least, .., most]) = (pattern, taken) {
                    let place = |taken: i64| (taken - group.inner[0]) as usize;
                    pattern.stamp(wins, (cell + least) as usize, place(*least), place(*most));
                } else {
                    taken.iter().for_each(|taken| bits::set(wins, (cell + taken) as usize));
                }
                self.meter.add(16 + taken.len())?;
            }
        }
        Ok(())
    }

    /// Marks for `length` losing positions, from `point` on along its row.
    fn mark_far(&mut self, wins: &mut [u64], point: &Frame, length: usize) -> Result<(), Stop> {
        if length == 0 || self.far.is_empty() {
            return Ok(());
        }
        let (mut frame, inner) = (option_frame(point, self.space, length), self.space.inner());
        for Backward { from_one, from_several } in &self.far {
            let (nest, times) = from_several
                .as_ref()
                .filter(|_| length >= SEVERAL)
                .map_or((from_one, length), |nest| (nest, 1));
            for along in 0..times as i64 {
                frame[OPTION + inner] = point[inner] + along;
                mark(nest, &mut frame, wins, &mut self.meter)?;
            }
        }
        Ok(())
    }
}

#[inline]
fn option_frame(point: &Frame, space: &Space, length: usize) -> Frame {
    let mut frame = *point;
    frame.copy_within(..=space.inner(), OPTION);
    frame[LENGTH] = length as i64;
    frame
}

#[inline]
fn mark(nest: &Nest, frame: &mut Frame, wins: &mut [u64], meter: &mut Meter) -> Result<(), Stop> {
    let stride = nest.stride();
    nest.runs(frame, &mut |run| meter.add(16 + bits::set_run(wins, run.first, run.count, stride)))
}

/// The offsets of a group as bits, counted from the least, if they lie close.
fn pattern(group: &Group, lease: &mut Lease) -> Result<Option<Pattern>, Stop> {
    let place = |taken: i64| (taken - group.inner[0]) as usize;
    let (largest, mut pattern) = (place(group.inner[group.inner.len() - 1]), Pattern(Vec::new()));
    if group.inner.len() < 8 || largest > CLOSE * group.inner.len() {
        return Ok(None);
    }
    lengthen(&mut pattern.0, Pattern::words(largest), lease)?;
    group.inner.iter().for_each(|&taken| pattern.insert(place(taken)));
    Ok(Some(pattern))
}
