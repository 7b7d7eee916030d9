//! Games on lists whose moves keep their lengths, solved by the engines for plain numbers.
//!
//! For each [shape] that is asked about, the rules are [unrolled](grundy_lang::unroll) and offered to every
//! engine. Those know nothing of symmetry, so they solve each order of a bag or a ring apart.

pub(crate) mod shape;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use grundy_lang::{Error, unroll};

use self::shape::{Shape, is_tiny};
use crate::engine::{Declined, Engine, Region, Setup, Tally, Want};
use crate::planner::ENGINES;

/// The engines that unroll rules themselves.
const OWN_UNROLLING: [&str; 2] = ["unrolled", "ranked"];

/// The most shapes that are tried. A game whose lists grow would otherwise bring new ones without end.
pub const MOST_SHAPES: usize = 64;
pub const TOO_MANY_SHAPES: &str = "lists of too many lengths were asked about";

/// A box with more sides than this has too many corners for any table.
const MOST_NUMBERS: usize = 40;

/// The estimate for a tiny question, whose rules are not even unrolled. It is high enough to let search try
/// for about as long as unrolling and compiling take.
pub const UNTRIED: u64 = 160_000_000;

/// How many times slower than a table search is for one position, at the least, and the factor on an estimate
/// that lets search try for as long as the table would take.
const SEARCH_SLOWDOWN: f64 = 16.0;
const EQUAL_TRIAL: f64 = 16.0;

/// The engines for one shape.
struct Offered {
    shape: Shape,
    engines: Result<Vec<Box<dyn Engine>>, Declined>,
    /// Whether any of them has been asked to solve anything.
    is_used: bool,
}

pub struct Unrolled {
    setup: Setup,
    shapes: Vec<Offered>,
    notes: Vec<String>,
    plain: RefCell<Vec<i64>>,
}

impl Unrolled {
    pub fn new(setup: &Setup) -> Result<Self, Declined> {
        Shape::objection(&setup.written)?;
        if setup.written.stages[0].fields.iter().all(|field| field.ty.is_scalar()) {
            return Err("no field is a list".into());
        }
        Ok(Self { setup: setup.clone(), shapes: Vec::new(), notes: Vec::new(), plain: RefCell::default() })
    }

    fn engines(&self, shape: &Shape) -> Result<Vec<Box<dyn Engine>>, Declined> {
        shape.at_most(MOST_NUMBERS)?;
        let rules = Arc::new(unroll(&self.setup.written, &shape.lengths)?);
        let checkpoint = self.setup.checkpoint.within(&shape.name());
        let setup = Setup { written: rules.clone(), rules, checkpoint, ..self.setup.clone() };
        let (mut engines, mut reason) = (Vec::new(), Declined(String::new()));
        for (name, build) in ENGINES.iter().filter(|(name, _)| !OWN_UNROLLING.contains(name)) {
            match build(&setup) {
                Ok(engine) => engines.push(engine),
                // The most general engine has the reason that matters.
                Err(declined) if *name == "dense" => reason = declined,
                Err(_) => {}
            }
        }
        if engines.is_empty() { Err(reason) } else { Ok(engines) }
    }

    /// The engines for a region's shape, and the region as they know it.
    fn offer(&mut self, region: &Region) -> Result<(&mut Offered, Region), Declined> {
        let shape = Shape::of(&self.setup.written, &region.high);
        let plain = shape.plain_region(region).ok_or("the lists asked about differ in length")?;
        let known = self.shapes.iter().position(|offered| offered.shape == shape);
        if known.is_none() {
            if self.shapes.len() == MOST_SHAPES {
                return Err(TOO_MANY_SHAPES.into());
            }
            self.shapes.push(Offered { engines: self.engines(&shape), shape, is_used: false });
        }
        let at = known.unwrap_or(self.shapes.len() - 1);
        Ok((&mut self.shapes[at], plain))
    }

    /// How many positions of a box search would treat as one, at the most.
    fn symmetry(&self, shape: &Shape) -> f64 {
        let fields = self.setup.written.stages[0].fields.iter().zip(&shape.fields);
        let images = fields.map(|(field, (places, _))| match field.symmetry {
            symmetry if symmetry.order => (1..=places.len()).map(|count| count as f64).product(),
            symmetry => {
                let turns = if symmetry.rotation { places.len().max(1) } else { 1 };
                (turns << usize::from(symmetry.reflection)) as f64
            }
        });
        images.product()
    }

    fn used(&self) -> impl Iterator<Item = (&Shape, &[Box<dyn Engine>])> {
        let used = self.shapes.iter().filter(|offered| offered.is_used);
        used.filter_map(|offered| Some((&offered.shape, offered.engines.as_deref().ok()?)))
    }
}

/// The engines that accept a question, with their estimates, cheapest first.
fn bids(engines: &mut [Box<dyn Engine>], region: &Region, want: Want) -> Result<Vec<(u64, usize)>, Declined> {
    let (mut bids, mut reason) = (Vec::new(), None);
    for (index, engine) in engines.iter_mut().enumerate() {
        match engine.estimate(region, want) {
            Ok(estimate) => bids.push((estimate, index)),
            Err(declined) if reason.is_none() || engine.name() == "dense" => reason = Some(declined),
            Err(_) => {}
        }
    }
    bids.sort_unstable();
    match reason {
        Some(reason) if bids.is_empty() => Err(reason),
        _ => Ok(bids),
    }
}

impl Engine for Unrolled {
    fn name(&self) -> &'static str {
        "unrolled"
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn estimate(&mut self, region: &Region, want: Want) -> Result<u64, Declined> {
        let shape = Shape::of(&self.setup.written, &region.high);
        let refused = self.shapes.iter().find(|offered| offered.shape == shape && offered.engines.is_err());
        if refused.is_none() && shape.plain_region(region).is_some_and(|plain| is_tiny(&plain)) {
            return Ok(UNTRIED);
        }
        let waste = (self.symmetry(&shape) / SEARCH_SLOWDOWN).clamp(1.0, EQUAL_TRIAL);
        let (offered, plain) = self.offer(region)?;
        let engines = offered.engines.as_mut().map_err(|declined| declined.clone())?;
        Ok((bids(engines, &plain, want)?[0].0 as f64 * waste) as u64)
    }

    fn cover(&mut self, region: &Region, want: Want) -> Result<Result<(), Declined>, Error> {
        let chosen = self.offer(region).and_then(|(offered, plain)| {
            let engines = offered.engines.as_mut().map_err(|declined| declined.clone())?;
            let mut bids = bids(engines, &plain, want)?;
            // Play from a tiny position may range far, and the planner was promised little work.
            bids.retain(|(estimate, _)| *estimate <= UNTRIED || !is_tiny(&plain));
            offered.is_used |= !bids.is_empty();
            Ok((engines, bids, plain))
        });
        let (engines, bids, plain) = match chosen {
            Ok(chosen) => chosen,
            Err(declined) => return Ok(Err(declined)),
        };
        let mut result = Err("play ranges far beyond the position".into());
        for (_, index) in bids {
            let engine = &mut engines[index];
            result = engine.cover(&plain, want)?;
            if result.is_ok() {
                let first = format!("each member of a list as a number of its own, for {}", engine.name());
                self.notes = [first].into_iter().chain(engine.notes()).collect();
                break;
            }
        }
        Ok(result)
    }

    #[inline]
    fn known(&self, part: &[i64], want: Want) -> Option<u64> {
        let plain = &mut *self.plain.borrow_mut();
        let (_, engines) = self.used().find(|(shape, _)| shape.plain(part, plain))?;
        engines.iter().find_map(|engine| engine.known(plain, want))
    }

    fn save(&mut self) -> Result<(), Error> {
        let used = self.shapes.iter_mut().filter(|offered| offered.is_used);
        used.flat_map(|offered| offered.engines.iter_mut().flatten()).try_for_each(|engine| engine.save())
    }

    fn tally(&self, region: &Region, want: Want) -> Option<Tally> {
        let (plain, engines) =
            self.used().find_map(|(shape, engines)| Some((shape.plain_region(region)?, engines)))?;
        let mut holders = engines.iter().filter(|engine| engine.known(&plain.high, want).is_some());
        holders.find_map(|engine| engine.tally(&plain, want))
    }
}
