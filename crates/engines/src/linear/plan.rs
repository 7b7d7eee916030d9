//! The table that a question needs, what it would cost, and how to describe it.

use grundy_theory::Budget;

use super::domain::Steps;
use super::form::{Form, SLOTS};
use super::model::Model;
use super::offsets::{bindings, variables};
use super::space::Space;
use crate::dense::sampler::Sampler;
use crate::dense::shape::Shape;
use crate::engine::{Declined, Want};

/// Rough costs in nanoseconds: of setting up, of a position's mex, of a run of cells, of running the rest of
/// the rules and of each operation in them, and of trying a binding for a list of offsets.
const SETUP_TIME: f64 = 5e5;
const MEX_TIME: f64 = 10.0;
const RUN_TIME: f64 = 8.0;
const REST_TIME: f64 = 25.0;
const OPERATION_TIME: f64 = 1.5;
const BINDING_TIME: f64 = 30.0;

/// The cost of one listed offset at one position, by what is wanted.
const SIEVED_OFFSET_TIME: f64 = 0.02;
const GATHERED_OFFSET_TIME: f64 = 0.2;

pub struct Plan {
    pub space: Space,
    /// About how many operations the moves that were not read take at a position.
    rest: f64,
}

impl Plan {
    /// The same question always gets the same plan.
    pub fn new(model: &Model, asked: &Shape, budget: &Budget) -> Result<Self, Declined> {
        let steps = Steps::new(model, asked, &mut Sampler::new(&model.rest, budget));
        let (domain, rest) = (steps.domain(model, asked)?, steps.work);
        let space = Space::new(&domain, &steps.order(&domain)?);
        let space = space.ok_or("play ranges over too many positions for a table")?;
        if !model.is_safe(&space.field_box) {
            return Err("a move may fail, as by overflow, at some position of the table".into());
        }
        Ok(Self { space, rest })
    }

    /// A rough number of nanoseconds for filling the table, judging by the moves at its middle.
    pub fn time(&self, model: &Model, want: Want) -> f64 {
        let (space, mut middle) = (&self.space, [0; SLOTS]);
        for (at, (low, high)) in middle.iter_mut().zip(space.layout.low().iter().zip(space.layout.high())) {
            *at = low.midpoint(*high);
        }
        let sizes = model.linear.iter().filter_map(|piece| Some(space.options(piece)?.size(&middle)));
        let (runs, moves) =
            sizes.fold((0.0, 0.0), |sum, (runs, length)| (sum.0 + runs.max(1.0), sum.1 + runs * length));
        let cells = space.layout.cells() as f64;
        let tried: f64 = model
            .listed
            .iter()
            .map(|(rule, case)| bindings(case, &variables(model, *rule, case, space)))
            .sum();
        // Where a long loop is tried, few of its values tend to give an offset that fits.
        let offsets = if tried > cells / 2.0 { tried.powf(0.75) } else { tried } / 2.0;
        let each = match want {
            // The more moves there are, the fewer positions lose.
            Want::Outcome => {
                let marks = 3.0 * RUN_TIME * (1.0 + runs + model.listed.len() as f64) + moves / 4.0;
                0.05 + marks / (2.0 + moves + offsets) + offsets * SIEVED_OFFSET_TIME
            }
            Want::Grundy => MEX_TIME + runs * RUN_TIME + offsets * GATHERED_OFFSET_TIME,
        };
        let rest = if model.has_rest() { REST_TIME + self.rest * OPERATION_TIME } else { 0.0 };
        SETUP_TIME + tried * BINDING_TIME + cells * (each + rest)
    }
}

/// What a table holds, in what order it is filled, and what slows that down.
pub fn describe(model: &Model, space: &Space) -> Vec<String> {
    let fields = &model.stage().fields;
    let ranges = fields
        .iter()
        .zip(&space.field_box)
        .map(|(field, (low, high))| format!("{} in {low}..{high}", field.name));
    let axis = |sum: &Form| {
        let term = |(field, weight): (usize, i128)| match weight {
            1 => fields[field].name.clone(),
            -1 if sum.factors().count() == 1 => format!("{} downward", fields[field].name),
            _ => format!("{weight} * {}", fields[field].name),
        };
        sum.factors().map(term).collect::<Vec<_>>().join(" + ")
    };
    let mut notes = vec![
        format!("a table for {}", ranges.collect::<Vec<_>>().join(", ")),
        format!("filled by {}", space.axes.iter().map(axis).collect::<Vec<_>>().join(", then ")),
    ];
    match model.rest.stages[0].moves.len() {
        0 => {}
        1 => notes.push("one move rule is not linear, and is run at every position".into()),
        rules => notes.push(format!("{rules} move rules are not linear, and are run at every position")),
    }
    notes.extend(
        (!model.linear_ends).then(|| "an `end` is not linear, and is tested at every position".into()),
    );
    notes
}
