//! The rules of a game, sorted by what can be done with them.

use std::sync::Arc;

use grundy_lang::Rules;
use grundy_lang::rules::{Move, Stage, Verdict};
use grundy_native::Kernel;

use super::form::{CHOICES, FIELDS, Form, Interval};
use super::intervals::Intervals;
use super::read::{Case, Reader, is_translation};
use super::system::{Piece, System};
use crate::engine::Declined;

/// The most pieces that a game may have, which keeps planning quick.
const MAX_PIECES: usize = 256;

/// A box in which rules that are worth reading cannot fail.
const SMALL_BOX: Interval = (0, 3);

pub struct Model {
    pub rules: Arc<Rules>,
    /// The positions in range.
    pub ranges: System,
    /// Moves that the inequalities describe exactly. The image is the option.
    pub linear: Vec<Piece>,
    /// Moves by offsets that must be listed, each with the index of its rule.
    pub listed: Vec<(usize, Case)>,
    /// The game with only the other moves.
    pub rest: Arc<Rules>,
    /// Whether the moves above know to stop at the `end`s.
    pub linear_ends: bool,
    /// The indices of the rules that were read.
    read: Vec<usize>,
}

impl Model {
    pub fn new(rules: &Arc<Rules>) -> Result<Self, Declined> {
        if let Some(objection) = Kernel::objection(rules) {
            return Err(objection.into());
        }
        let stage = &rules.stages[0];
        if rules.splits() {
            return Err("positions split".into());
        }
        if stage.fields.len() > FIELDS {
            return Err(format!("a position has more than {FIELDS} fields").into());
        }
        let [exact, opaque] = [false, true].map(|opaque| Reader { stage, opaque });
        let ranges = exact.ranges().ok_or("the range of a field is not linear in the others")?;
        let unended = exact.unended(&ranges).filter(|cases| cases.iter().all(|case| case.origins.is_empty()));
        let linear_ends = unended.is_some();
        let starts = unended.unwrap_or_else(|| vec![Case::within(&ranges)]);
        let (mut linear, mut listed, mut read, mut rest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, rule) in stage.moves.iter().enumerate() {
            let room = linear.len() + listed.len() < MAX_PIECES;
            let cases = |reader: &Reader| {
                let cases = room.then(|| reader.rule(rule, starts.clone(), &ranges))??;
                look_at(rule, stage, &vec![SMALL_BOX; stage.fields.len()]).safe.then_some(cases)
            };
            if let Some(pieces) = cases(&exact).and_then(pieces) {
                linear.extend(pieces);
            } else if let Some(cases) = cases(&opaque).filter(|cases| cases.iter().all(is_translation)) {
                listed.extend(cases.into_iter().map(|case| (index, case)));
            } else {
                rest.push(rule.clone());
                continue;
            }
            read.push(index);
        }
        if linear.is_empty() && listed.is_empty() {
            return Err("no move is linear in the fields, or takes amounts that do not depend on them".into());
        }
        let rest =
            Arc::new(Rules { stages: vec![Stage { moves: rest, ..stage.clone() }], ..(**rules).clone() });
        Ok(Self { rules: rules.clone(), ranges, linear, listed, rest, linear_ends, read })
    }

    pub fn stage(&self) -> &Stage {
        &self.rules.stages[0]
    }

    /// Whether the rules must be run at every position.
    pub fn has_rest(&self) -> bool {
        !self.linear_ends || !self.rest.stages[0].moves.is_empty()
    }

    /// Whether an `end` can be anything but a loss for the player to move.
    pub fn has_other_ends(&self) -> bool {
        self.stage().ends.iter().any(|end| end.verdict != Verdict::LastMoverWins)
    }

    /// Inequalities that every move of some kind keeps, with its option, for each kind that was read.
    pub fn moves(&self) -> impl Iterator<Item = (&System, &[Form])> {
        let listed = self.listed.iter().map(|(_, case)| (&case.system, &case.result[..]));
        self.linear.iter().map(|piece| (&piece.system, &piece.image[..])).chain(listed)
    }

    /// The values that the variables of a rule take in a box.
    pub fn variables(&self, rule: usize, fields: &[Interval]) -> Vec<Interval> {
        look_at(&self.stage().moves[rule], self.stage(), fields).locals
    }

    /// Whether the rules that were read, and so will not be run, fail nowhere in a box.
    pub fn is_safe(&self, fields: &[Interval]) -> bool {
        let (stage, mut ends) = (self.stage(), Intervals::new(self.stage(), fields));
        stage.ends.iter().filter(|_| self.linear_ends).for_each(|end| _ = ends.of(&end.condition));
        ends.safe && self.read.iter().all(|&rule| look_at(&stage.moves[rule], stage, fields).safe)
    }
}

fn look_at(rule: &Move, stage: &Stage, fields: &[Interval]) -> Intervals {
    let mut intervals = Intervals::new(stage, fields);
    intervals.clauses(&rule.clauses);
    intervals.target(&rule.target, stage);
    intervals
}

fn pieces(cases: Vec<Case>) -> Option<Vec<Piece>> {
    let free: Vec<usize> = CHOICES.collect();
    let layers = |case: Case| Piece { system: case.system, image: case.result }.layers(&free);
    let pieces: Vec<Piece> = cases.into_iter().flat_map(layers).collect();
    (pieces.len() <= MAX_PIECES && pieces.iter().all(Piece::is_exact)).then_some(pieces)
}
