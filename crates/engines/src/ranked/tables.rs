//! The ranked tables for lists of one shape: planning them, filling them, and mending a guess that was wrong.

use std::ops::Range;
use std::sync::Arc;

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::{Error, Evaluator};
use grundy_native::{Content, Layout, Line, Native, Ranks};
use grundy_theory::Player;

use super::padding::Padding;
use super::store;
use super::survey::{Survey, sort_bags, with_margin};
use crate::dense;
use crate::dense::order::Order;
use crate::dense::sampler::{Point, Sampler};
use crate::dense::shape::Shape;
use crate::dense::sweep::Sweep;
use crate::dense::table::Table;
use crate::engine::{Declined, Setup, Want};

/// How many plans are tried for one question, and how many times larger than the first a later one may be.
const ATTEMPTS: usize = 5;
const OVERRUN: usize = 8;
const SMALL_TABLE: usize = 100_000;

/// The plays that are sampled.
const PLAYS: usize = 4;

/// The positions between two chances to save.
const STRETCH: usize = if cfg!(test) { 1 << 6 } else { 1 << 12 };

/// Outcomes take a byte each, which is faster to read, up to this many.
const UNPACKED_CELLS: usize = if cfg!(test) { 1 << 7 } else { 1 << 21 };

/// Rough costs in nanoseconds: of compiling, of that for each pair of fields in a rule, of a cell, and of one
/// operation in a move.
const SETUP_TIME: f64 = 3e6;
const FIELD_TIME: f64 = 3e3;
const CELL_TIME: f64 = 8.0;
const OPERATION_TIME: f64 = 0.3;

const ESCAPES: &str = "play keeps leaving the table";

pub struct Tables {
    /// With the unrolled rules.
    setup: Setup,
    bags: Vec<Range<usize>>,
    pub padding: Option<Padding>,
    sampler: Sampler,
    /// The outcomes, and the Grundy values.
    tables: [Option<Table>; 2],
    /// Whether each was looked for in the checkpoint, and whether it has changed since it was saved.
    restored: [bool; 2],
    changed: [bool; 2],
    pub notes: Vec<String>,
}

impl Tables {
    pub fn new(setup: Setup, bags: Vec<Range<usize>>, padding: Option<Padding>) -> Self {
        let sampler = Sampler::new(&setup.rules, &setup.budget);
        Self {
            setup,
            bags,
            padding,
            sampler,
            tables: [None, None],
            restored: [false; 2],
            changed: [false; 2],
            notes: Vec::new(),
        }
    }

    /// The value of a position, whose bags it sorts.
    #[inline]
    pub fn known(&self, point: &mut [i64], want: Want) -> Option<u64> {
        let [outcomes, values] = &self.tables;
        (outcomes.is_some() || values.is_some()).then(|| sort_bags(&self.bags, point))?;
        let read = |table: &Option<Table>| value(table.as_ref()?, point);
        match want {
            Want::Grundy => read(values),
            Want::Outcome => read(outcomes).or_else(|| Some(read(values)?.min(1))),
        }
    }

    fn survey(&mut self, mut corners: [Point; 2]) -> Survey {
        corners.iter_mut().for_each(|corner| sort_bags(&self.bags, corner));
        Survey::new(&self.bags, corners, &mut self.sampler, PLAYS)
    }

    fn ranks(&self, survey: &Survey) -> Result<Ranks, Declined> {
        let ranks = survey.ranks(&self.setup.rules)?;
        match &self.padding {
            Some(padding) if !padding.suits(&ranks) => {
                Err("a list may shrink, and does not stay in descending order".into())
            }
            _ => Ok(ranks),
        }
    }

    pub fn estimate(&mut self, corners: [Point; 2], want: Want) -> Result<f64, Declined> {
        let survey = self.survey(corners);
        let layout = Layout::ranked(self.ranks(&survey)?.into());
        self.content(&layout, want)?;
        // Search had its trial before a saved table was begun. `cover` reports a checkpoint that cannot be read.
        let is_begun = |table: &Table| *table.layout() == layout;
        if self.restore(want).is_ok() && self.tables[want as usize].as_ref().is_some_and(is_begun) {
            return Ok(SETUP_TIME);
        }
        let stage = &self.setup.rules.stages[0];
        // Most positions are won, and by one of their earlier moves. A bag's new members are sorted in.
        let sorting = self.bags.iter().map(|bag| bag.len() as f64 / 2.0).fold(1.0, f64::max);
        let work = survey.work * sorting / if want == Want::Outcome { 4.0 } else { 1.0 };
        let setup = SETUP_TIME
            + FIELD_TIME * (stage.moves.len() * stage.fields.len() * (8 + stage.fields.len())) as f64;
        Ok(setup + layout.cells() as f64 * (CELL_TIME + work * OPERATION_TIME))
    }

    fn restore(&mut self, want: Want) -> Result<(), Error> {
        let (Setup { checkpoint, rules, budget, .. }, slot) = (&self.setup, want as usize);
        if !self.restored[slot] {
            self.tables[slot] = store::restore(checkpoint, rules.stages[0].fields.len(), want, budget)?;
            self.restored[slot] = true;
        }
        Ok(())
    }

    fn content(&self, layout: &Layout, want: Want) -> Result<Content, Declined> {
        let old = self.tables[want as usize].as_ref();
        dense::content(layout, want, UNPACKED_CELLS, old, self.setup.budget.available())
    }

    /// Solves the positions between two corners. `unknown` finds one of those that a table lacks.
    pub fn cover(
        &mut self,
        corners: [Point; 2],
        want: Want,
        unknown: impl Fn(&Self) -> Result<Option<Point>, Error>,
    ) -> Result<Result<(), Declined>, Error> {
        self.restore(want)?;
        if unknown(self)?.is_none() {
            return Ok(Ok(()));
        }
        let (mut survey, mut most) = (self.survey(corners), None);
        for attempt in 0..ATTEMPTS {
            // A sample that was cut short by a limit is no ground for declining.
            self.setup.budget.check()?;
            let planned = self.ranks(&survey).and_then(|ranks| {
                let most = *most.get_or_insert((ranks.count() * OVERRUN).max(SMALL_TABLE));
                if ranks.count() > most { Err(ESCAPES.into()) } else { self.plan(ranks, want, attempt == 0) }
            });
            let (layout, content) = match planned {
                Ok(planned) => planned,
                Err(declined) => return Ok(Err(declined)),
            };
            self.fill(layout, content, want)?;
            let Some(point) = unknown(self)? else { return Ok(Ok(())) };
            match self.missed_move(point, want)? {
                Ok((from, to)) => survey.add(from, to),
                Err(declined) => return Ok(Err(declined)),
            }
        }
        Ok(Err(ESCAPES.into()))
    }

    fn plan(&self, ranks: Ranks, want: Want, is_first: bool) -> Result<(Layout, Content), Declined> {
        let old = self.tables[want as usize].as_ref().and_then(|table| table.layout().ranks());
        let wider = old.filter(|_| is_first).and_then(|old| with_margin(&ranks, old));
        let stored = |ranks: Ranks| {
            let layout = Layout::ranked(Arc::new(ranks));
            Ok((self.content(&layout, want)?, layout)).map(|(content, layout)| (layout, content))
        };
        wider.and_then(|wider| stored(wider).ok()).map_or_else(|| stored(ranks), Ok)
    }

    /// Sweeps a table once. If it is the one at hand, as after a checkpoint, its known cells are kept.
    fn fill(&mut self, layout: Layout, content: Content, want: Want) -> Result<(), Error> {
        let (setup, slot, cells) = (&self.setup, want as usize, layout.cells());
        let table = match self.tables[slot].take().filter(|old| *old.layout() == layout) {
            Some(old) => old,
            None => Table::new(layout, content, &setup.budget)?,
        };
        let table = self.tables[slot].insert(table);
        self.changed[slot] = true;
        let order = Order::rough(&[], &Shape::boxed(vec![0], vec![cells as i64]));
        let mut sweep = Sweep::new(setup, table, &order, cells as u64)?;
        for start in (0..cells).step_by(STRETCH) {
            let line = Line { start: &[start as i64], length: STRETCH.min(cells - start) as u64 };
            let reached = || format!("a table was filled to {start} of {cells} positions");
            sweep.line(line).map_err(|error| error.reached(reached))?;
            if setup.checkpoint.is_due() {
                store::save(&setup.checkpoint, sweep.table(), want)?;
            }
        }
        self.notes = notes(setup, sweep.table());
        self.notes.extend(
            (want == Want::Outcome && sweep.is_eager()).then(|| "a stop at the first winning move".into()),
        );
        Ok(())
    }

    /// Follows unknown options back to a move that leaves the table or goes against its order.
    fn missed_move(&self, mut point: Point, want: Want) -> Result<Result<(Point, Point), Declined>, Error> {
        let table = self.tables[want as usize].as_ref().expect("a table was just filled");
        let rank = |point: &Point| table.layout().ranks()?.rank(point);
        let mut native = Native::new(self.setup.rules.clone(), self.setup.budget.clone())?;
        let mut options = Options::new(&self.setup.budget);
        sort_bags(&self.bags, &mut point);
        loop {
            self.setup.budget.check()?;
            let mut part = Vec::new();
            flat::record(&mut part, 0, |part| part.extend(&point));
            options.clear();
            match native.ending(&part).and_then(|end| match end {
                Some(_) => Ok(()),
                None => native.options(&part, Player::Left, &mut options),
            }) {
                Err(Error::Input(_)) => {
                    return Ok(Err("the rules fail at a position that play can reach".into()));
                }
                result => result?,
            }
            let points = options.iter().flat_map(|(_, sum)| flat::parts(sum)).map(|part| {
                let mut option = part[HEADER..].to_vec();
                sort_bags(&self.bags, &mut option);
                option
            });
            let Some(option) = points.filter(|option| value(table, option).is_none()).min_by_key(rank) else {
                return Ok(Err("play can reach a position that has no such value".into()));
            };
            if rank(&option).is_none_or(|earlier| Some(earlier) >= rank(&point)) {
                return Ok(Ok((point, option)));
            }
            point = option;
        }
    }

    pub fn forget(&mut self, want: Want) {
        self.tables[want as usize] = None;
    }

    pub fn save(&mut self) -> Result<(), Error> {
        for want in [Want::Outcome, Want::Grundy] {
            if let Some(table) = self.tables[want as usize].as_ref().filter(|_| self.changed[want as usize]) {
                store::save(&self.setup.checkpoint, table, want)?;
                self.changed[want as usize] = false;
            }
        }
        Ok(())
    }
}

#[inline]
fn value(table: &Table, point: &[i64]) -> Option<u64> {
    table.value(&[table.layout().ranks()?.rank(point)? as i64])
}

fn notes(setup: &Setup, table: &Table) -> Vec<String> {
    let name = |field: usize| setup.rules.stages[0].fields[field].name.as_str();
    let chains =
        table.layout().ranks().map_or(&[][..], Ranks::chains).iter().filter(|chain| chain.places.len() > 1);
    let mut notes = vec![format!("a table of {} positions", table.layout().cells())];
    notes.extend(chains.map(|chain| {
        let (first, last) = (name(chain.places[0].field), name(chain.places[chain.places.len() - 1].field));
        format!("{first} to {last} {}", if chain.is_bag { "sorted" } else { "stay in order" })
    }));
    notes
}
