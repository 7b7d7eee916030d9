//! A table in a checkpoint: the corners of the question and of the box, the order of the fields, the bits in a
//! cell, and the cells. Unknown cells are saved as such, so a table may be saved at any moment.

use grundy_lang::Error;
use grundy_native::{Content, Layout};

use super::shape::Shape;
use super::table::Table;
use crate::checkpoint::Decoder;
use crate::engine::{Setup, Want};

fn section(want: Want) -> &'static str {
    if want == Want::Outcome { "dense-outcomes/1" } else { "dense-values/1" }
}

pub fn save(setup: &Setup, asked: &Shape, table: &Table) -> Result<(), Error> {
    let (layout, content) = (table.layout(), table.content());
    let want = if matches!(content, Content::Outcomes { .. }) { Want::Outcome } else { Want::Grundy };
    setup.checkpoint.save(section(want), |out| {
        let corners = [&asked.low[..], &asked.high, layout.low(), layout.high()].concat();
        corners.into_iter().try_for_each(|end| out.signed(end))?;
        layout.axes().iter().chain([&content.bits()]).try_for_each(|&number| out.number(number as u64))?;
        out.bytes(table.bytes())
    })
}

/// The question and its table, if they were saved.
pub fn restore(setup: &Setup, want: Want) -> Result<Option<(Shape, Table)>, Error> {
    let fields = 0..setup.rules.stages[0].fields.len();
    setup.checkpoint.restore(section(want), |input| {
        let corner =
            |input: &mut Decoder| fields.clone().map(|_| input.signed()).collect::<Result<Vec<_>, _>>();
        let (asked, low, high) =
            (Shape::boxed(corner(input)?, corner(input)?), corner(input)?, corner(input)?);
        let axes = fields.clone().map(|_| Ok(input.number()? as usize)).collect::<Result<Vec<_>, Error>>()?;
        let content = match (want, input.number()?) {
            (Want::Outcome, bits @ (2 | 8)) => Content::Outcomes { packed: bits == 2 },
            (Want::Grundy, bits @ (8 | 16 | 32)) => Content::Values { ceiling: u32::MAX >> (32 - bits) },
            _ => return Err(input.damaged()),
        };
        let layout =
            Layout::new(&low, &high, &axes).filter(|_| asked.fields().all(|field| asked.extent(field) > 0));
        let mut table = Table::new(layout.ok_or_else(|| input.damaged())?, content, &setup.budget)?;
        input.bytes(table.bytes_mut())?;
        if table.fit_content() { Ok((asked, table)) } else { Err(input.damaged()) }
    })
}
