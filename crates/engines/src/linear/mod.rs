//! Tables for games on a few numbers whose moves are linear, filled without trying the moves one by one.
//!
//! The moves are [read](read) as systems of inequalities ([`form`], [`system`], [`model`]). From these come a set of
//! positions that play cannot leave and an order for it ([`domain`], [`space`]), and loops over the options or the
//! predecessors of a position ([`nest`]). Moves by amounts such as the squares become lists ([`offsets`]). No move
//! that was read is ever run, so [`intervals`] must show that none could fail. The others are run as they stand.
//!
//! Outcomes come from a [`sieve`]. [`values`] come from sets kept along [`lines`], and from vector [`lanes`].

mod bits;
mod domain;
mod form;
mod intervals;
mod lanes;
mod lines;
mod model;
mod nest;
mod offsets;
mod plan;
mod read;
mod sieve;
mod space;
mod system;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod work;

use grundy_lang::Error;
use grundy_lang::flat::HEADER;
use grundy_theory::{Play, Stop};

use self::lanes::Gatherer;
use self::model::Model;
use self::nest::Run;
use self::plan::Plan;
use self::sieve::Sieve;
use self::space::Space;
use self::table::{Cells, Contents, Table};
use self::values::Values;
use self::work::Halt;
use crate::checkpoint::Decoder;
use crate::dense::is_near;
use crate::dense::shape::Shape;
use crate::engine::{Declined, Engine, Region, Setup, Tally, Want};

/// The engine for games of one stage whose fields are all numbers or conditions, and some of whose moves are linear.
pub struct Linear {
    setup: Setup,
    model: Model,
    gatherer: Gatherer,
    /// By [`Want`], as are the next.
    tables: [Option<Table>; 2],
    restored: [bool; 2],
    unsaved: [bool; 2],
    /// Earlier estimates, which also serve for questions close to theirs.
    estimates: Vec<(Shape, Want, Result<u64, Declined>)>,
    notes: Vec<String>,
}

/// A section has the corners of the question, the [signature](Space::signature) of its table, and the contents.
fn section(want: Want) -> &'static str {
    if want == Want::Outcome { "linear-outcomes/1" } else { "linear-values/1" }
}

impl Linear {
    pub fn new(setup: &Setup) -> Result<Self, Declined> {
        let (model, gatherer) = (Model::new(&setup.rules)?, Gatherer::available()[0]);
        let (tables, restored, unsaved, estimates, notes) = Default::default();
        Ok(Self { setup: setup.clone(), model, gatherer, tables, restored, unsaved, estimates, notes })
    }

    /// A plan whose table has room once the old table is gone.
    fn plan(&self, asked: &Shape, want: Want) -> Result<Plan, Declined> {
        if want == Want::Grundy && (self.setup.play != Play::Normal || self.model.has_other_ends()) {
            return Err("Grundy values need normal play".into());
        }
        let plan = Plan::new(&self.model, asked, &self.setup.budget)?;
        let (cells, old) = (plan.space.layout.cells(), self.tables[want as usize].as_ref());
        let room = self.setup.budget.available().saturating_add(old.map_or(0, |old| old.contents.size()));
        if Contents::bytes(want, cells) > room {
            return Err(format!("a table of {cells} positions does not fit in the memory limit").into());
        }
        Ok(plan)
    }

    /// What to solve when more is asked of a table: what it holds, and enough more that few tables are made in all.
    fn with_margin(&self, asked: &Shape, want: Want) -> Option<(Shape, Plan)> {
        let old = self.tables[want as usize].as_ref()?;
        let mut wider = old.asked.clone();
        wider.include(&asked.low);
        wider.include(&asked.high);
        for (field, (low, high)) in old.space.field_box.iter().enumerate() {
            let span = ((high - low) / (asked.low.len() as i128 + 1) + 2) as i64;
            if wider.low[field] < old.asked.low[field] {
                wider.low[field] = wider.low[field].min(old.asked.low[field].saturating_sub(span));
            }
            if wider.high[field] > old.asked.high[field] {
                wider.high[field] = wider.high[field].max(old.asked.high[field].saturating_add(span));
            }
        }
        let [least, plan] = [asked, &wider].map(|shape| self.plan(shape, want).ok());
        let most = 4 * (old.space.layout.cells() + least?.space.layout.cells()) + 10_000;
        plan.filter(|plan| plan.space.layout.cells() <= most).map(|plan| (wider, plan))
    }

    /// Fills a table, going on from the old one if that is the start of it.
    fn solve(&mut self, asked: Shape, space: Space, want: Want) -> Result<(), Halt> {
        let (new, old) = (space.signature(), self.tables[want as usize].take());
        let kept = old.filter(|old| {
            let (old, last) = (old.space.signature(), new.len() - 1);
            // The sieve has marked nothing beyond its table.
            old == new
                || want == Want::Grundy
                    && old.len() == new.len()
                    && old[..last] == new[..last]
                    && old[last] < new[last]
        });
        let mut contents = kept.map_or_else(|| Contents::new(want, &self.setup.budget), |old| old.contents);
        contents.lengthen(space.layout.cells())?;
        self.notes = plan::describe(&self.model, &space);
        self.unsaved[want as usize] = true;
        let Table { asked, space, contents } =
            self.tables[want as usize].insert(Table { asked, space, contents });
        let job = Job { setup: &self.setup, model: &self.model, asked, space, want };
        self.notes.extend(if want == Want::Outcome {
            job.sieve(contents)?
        } else {
            job.values(contents, self.gatherer)?
        });
        Ok(())
    }

    fn restore(&mut self, want: Want) -> Result<(), Error> {
        if std::mem::replace(&mut self.restored[want as usize], true) {
            return Ok(());
        }
        let fields = self.model.stage().fields.len();
        let table = self.setup.checkpoint.restore(section(want), |input| {
            let numbers = |input: &mut Decoder, count| {
                (0..count).map(|_| input.signed()).collect::<Result<Vec<_>, _>>()
            };
            let asked = Shape::boxed(numbers(input, fields as u64)?, numbers(input, fields as u64)?);
            let signature = input.number().and_then(|count| numbers(input, count))?;
            if asked.fields().any(|field| asked.low[field] > asked.high[field]) {
                return Err(input.damaged());
            }
            // A table that is laid out in another way is of no use.
            let plan = self.plan(&asked, want).ok().filter(|plan| plan.space.signature() == signature);
            let Some(Plan { space, .. }) = plan else { return Ok(None) };
            let mut contents = Contents::new(want, &self.setup.budget);
            contents.restore(input, space.layout.cells())?;
            Ok(Some(Table { asked, space, contents }))
        })?;
        self.tables[want as usize] = table.flatten();
        self.notes = self.tables[want as usize]
            .iter()
            .flat_map(|table| plan::describe(&self.model, &table.space))
            .collect();
        Ok(())
    }

    /// Solves a question with the table that was begun for it, with a margin, or failing that just as it is.
    fn answer(&mut self, asked: &Shape, want: Want) -> Result<(), Halt> {
        let begun = self.tables[want as usize].as_ref().map(|table| table.asked.clone());
        let wider = match begun.filter(|begun| begun.contains(&asked.low) && begun.contains(&asked.high)) {
            Some(begun) => self.plan(&begun, want).ok().map(|plan| (begun, plan)),
            None => self.with_margin(asked, want),
        };
        if let Some((wider, plan)) = wider {
            match self.solve(wider, plan.space, want) {
                Err(Halt::Declined(_) | Halt::Failed(Error::Limit { stop: Stop::Memory(_), .. })) => {}
                other => return other,
            }
        }
        let plan = self.plan(asked, want).map_err(Halt::Declined)?;
        self.solve(asked.clone(), plan.space, want)
    }
}

/// The filling of one table.
struct Job<'a> {
    setup: &'a Setup,
    model: &'a Model,
    asked: &'a Shape,
    space: &'a Space,
    want: Want,
}

impl Job<'_> {
    fn sieve(&self, contents: &mut Contents) -> Result<Vec<String>, Halt> {
        let mut sieve =
            Sieve::new(self.model, self.space, self.setup.play == Play::Misere, &self.setup.budget)?;
        self.fill(contents, |Contents { cells, done, .. }| match cells {
            Cells::Wins(wins) => sieve.advance(wins, done),
            _ => unreachable!("outcomes are kept as bits"),
        })?;
        Ok(vec!["a sieve, in which each losing position marks those that can move to it".into()])
    }

    fn values(&self, contents: &mut Contents, gatherer: Gatherer) -> Result<Vec<String>, Halt> {
        let mut so_far = Tally::default();
        contents.count(Run { first: 0, count: contents.done }, &mut so_far);
        let mut values =
            Values::new(self.model, self.space, so_far.max as usize, gatherer, &self.setup.budget)?;
        self.fill(contents, |contents| {
            let fits = match &mut contents.cells {
                Cells::Narrow(cells) => values.advance(cells, &mut contents.done)?,
                Cells::Wide(cells) => values.advance(cells, &mut contents.done)?,
                Cells::Wins(_) => unreachable!("values are not kept as bits"),
            };
            if fits || contents.widen()? { Ok(()) } else { Err("a value does not fit in 32 bits".into()) }
        })?;
        let [rays, windows] = values.rays_and_windows();
        let notes = [
            (rays, "a set of values along each ray"),
            (windows, "sliding windows"),
            (self.model.listed.len(), "listed amounts, taken from many positions at once"),
        ];
        Ok(notes.into_iter().filter(|note| note.0 > 0).map(|note| note.1.into()).collect())
    }

    fn fill(
        &self,
        contents: &mut Contents,
        mut advance: impl FnMut(&mut Contents) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let cells = self.space.layout.cells();
        while contents.done < cells {
            let step = advance(contents).and_then(|()| {
                Ok(self.setup.budget.report("positions", contents.done as u64, Some(cells as u64))?)
            });
            if let Err(Halt::Failed(error)) = step {
                return Err(Halt::Failed(
                    error.reached(|| format!("a table was filled to {} of {cells} positions", contents.done)),
                ));
            }
            step?;
            if self.setup.checkpoint.is_due() {
                self.save(contents).map_err(Halt::Failed)?;
            }
        }
        Ok(())
    }

    fn save(&self, contents: &Contents) -> Result<(), Error> {
        self.setup.checkpoint.save(section(self.want), |out| {
            let signature = self.space.signature();
            self.asked.low.iter().chain(&self.asked.high).try_for_each(|&end| out.signed(end))?;
            out.number(signature.len() as u64)?;
            signature.into_iter().try_for_each(|number| out.signed(number))?;
            contents.save(out)
        })
    }
}

impl Engine for Linear {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn estimate(&mut self, region: &Region, want: Want) -> Result<u64, Declined> {
        let asked = Shape::of(region);
        if let Some(near) = self.estimates.iter().rev().find(|old| old.1 == want && is_near(&old.0, &asked)) {
            return near.2.clone();
        }
        let estimate = self.plan(&asked, want).map(|plan| plan.time(&self.model, want) as u64);
        if self.estimates.len() >= 256 {
            self.estimates.drain(..128);
        }
        self.estimates.push((asked, want, estimate.clone()));
        estimate
    }

    fn cover(&mut self, region: &Region, want: Want) -> Result<Result<(), Declined>, Error> {
        let asked = Shape::of(region);
        let result = self.restore(want).map_err(Halt::Failed).and_then(|()| match self.tally(region, want) {
            Some(_) => Ok(()),
            None => self.answer(&asked, want),
        });
        match result {
            Ok(()) => Ok(Ok(())),
            Err(Halt::Declined(declined)) => {
                // Neither the memory nor, for a question like this one, the time should be spent again.
                self.tables[want as usize] = None;
                self.estimates.push((asked, want, Err(declined.clone())));
                Ok(Err(declined))
            }
            Err(Halt::Failed(error)) => {
                // Another engine may do with less memory, if it is given back.
                if matches!(error, Error::Limit { stop: Stop::Memory(_), .. }) {
                    self.save()?;
                    self.tables[want as usize] = None;
                }
                Err(error)
            }
        }
    }

    #[inline]
    fn known(&self, part: &[i64], want: Want) -> Option<u64> {
        let value = |want: Want| self.tables[want as usize].as_ref()?.value(&part[HEADER..]);
        value(want).or_else(|| Some((want == Want::Outcome).then(|| value(Want::Grundy))??.min(1)))
    }

    fn save(&mut self) -> Result<(), Error> {
        for want in [Want::Outcome, Want::Grundy] {
            let table = self.tables[want as usize].as_ref().filter(|_| self.unsaved[want as usize]);
            if let Some(Table { asked, space, contents }) = table {
                Job { setup: &self.setup, model: &self.model, asked, space, want }.save(contents)?;
            }
            self.unsaved[want as usize] = false;
        }
        Ok(())
    }

    fn tally(&self, region: &Region, want: Want) -> Option<Tally> {
        let tally = |want: Want| self.tables[want as usize].as_ref()?.tally(&Shape::of(region));
        tally(want).or_else(|| (want == Want::Outcome).then(|| tally(Want::Grundy))?.map(Tally::of_outcomes))
    }
}
