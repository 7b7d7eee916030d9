//! The cells of a table, of which some first ones are finished: reading, counting, saving and restoring them.

use std::io;

use grundy_lang::Error;
use grundy_theory::{Budget, Lease, Stop};

use super::bits;
use super::form::SLOTS;
use super::nest::Run;
use super::space::Space;
use super::work::lengthen;
use crate::checkpoint::{Decoder, Encoder};
use crate::dense::shape::Shape;
use crate::engine::{Tally, Want};

/// A Grundy value in a table.
pub trait Cell: Copy + Default {
    fn new(value: usize) -> Option<Self>;
    fn value(self) -> usize;
    #[cfg(target_arch = "x86_64")]
    fn narrow(_cells: &[Self]) -> Option<&[u16]> {
        None
    }
}

impl Cell for u16 {
    fn new(value: usize) -> Option<Self> {
        value.try_into().ok()
    }

    fn value(self) -> usize {
        self.into()
    }

    #[cfg(target_arch = "x86_64")]
    fn narrow(cells: &[Self]) -> Option<&[u16]> {
        Some(cells)
    }
}

impl Cell for u32 {
    fn new(value: usize) -> Option<Self> {
        value.try_into().ok()
    }

    fn value(self) -> usize {
        self as usize
    }
}

pub enum Cells {
    /// A bit for each position that is known to win. Among the finished cells, the others lose.
    Wins(Vec<u64>),
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

pub struct Table {
    /// The positions that it was planned for.
    pub asked: Shape,
    pub space: Space,
    pub contents: Contents,
}

pub struct Contents {
    pub cells: Cells,
    /// How many cells are finished. Those outside the domain mean nothing.
    pub done: usize,
    lease: Lease,
}

impl Contents {
    pub fn new(want: Want, budget: &Budget) -> Self {
        let cells = if want == Want::Outcome { Cells::Wins(Vec::new()) } else { Cells::Narrow(Vec::new()) };
        Self { cells, done: 0, lease: budget.lease() }
    }

    /// The least memory that a table takes.
    pub fn bytes(want: Want, cells: usize) -> usize {
        if want == Want::Outcome { cells / 8 } else { cells * 2 }
    }

    pub fn size(&self) -> usize {
        self.lease.bytes()
    }

    pub fn lengthen(&mut self, length: usize) -> Result<(), Stop> {
        match &mut self.cells {
            Cells::Wins(words) => lengthen(words, length.div_ceil(64), &mut self.lease),
            Cells::Narrow(cells) => lengthen(cells, length, &mut self.lease),
            Cells::Wide(cells) => lengthen(cells, length, &mut self.lease),
        }
    }

    /// Makes room for larger values. False if cells are as wide as they get.
    pub fn widen(&mut self) -> Result<bool, Stop> {
        let Cells::Narrow(narrow) = &self.cells else { return Ok(false) };
        let (mut wide, mut lease) = (Vec::new(), self.lease.budget().lease());
        lengthen(&mut wide, narrow.len(), &mut lease)?;
        wide.iter_mut().zip(&narrow[..self.done]).for_each(|(wide, &value)| *wide = u32::from(value));
        (self.cells, self.lease) = (Cells::Wide(wide), lease);
        Ok(true)
    }

    #[inline]
    fn value(&self, cell: usize) -> u64 {
        match &self.cells {
            Cells::Wins(words) => bits::get(words, cell).into(),
            Cells::Narrow(cells) => cells[cell].into(),
            Cells::Wide(cells) => cells[cell].into(),
        }
    }

    /// Counts a run of neighbouring cells, if they are finished.
    pub fn count(&self, Run { first, count }: Run, tally: &mut Tally) -> Option<()> {
        if count == 0 {
            return Some(());
        }
        let range = (first + count <= self.done).then_some(first..first + count)?;
        tally.positions += count as u64;
        match &self.cells {
            Cells::Wins(words) => {
                let wins = bits::count(words, range);
                (tally.zeros, tally.sum) = (tally.zeros + count as u64 - wins, tally.sum + u128::from(wins));
                tally.max = tally.max.max(wins.min(1));
            }
            Cells::Narrow(cells) => count_values(&cells[range], tally),
            Cells::Wide(cells) => count_values(&cells[range], tally),
        }
        Some(())
    }

    /// Writes the number of finished cells, and then every word of wins or each finished value.
    pub fn save(&self, out: &mut Encoder) -> io::Result<()> {
        out.number(self.done as u64)?;
        match &self.cells {
            Cells::Wins(words) => words.iter().try_for_each(|word| out.bytes(&word.to_le_bytes())),
            _ => (0..self.done).try_for_each(|cell| out.number(self.value(cell))),
        }
    }

    /// Reads what was saved of a table with so many cells.
    pub fn restore(&mut self, input: &mut Decoder, length: usize) -> Result<(), Error> {
        let done = usize::try_from(input.number()?)
            .ok()
            .filter(|&done| done <= length)
            .ok_or_else(|| input.damaged())?;
        self.lengthen(length)?;
        if let Cells::Wins(words) = &mut self.cells {
            for word in words {
                let mut bytes = [0; 8];
                input.bytes(&mut bytes)?;
                *word = u64::from_le_bytes(bytes);
            }
            self.done = done;
        }
        while self.done < done {
            let value = u32::try_from(input.number()?).map_err(|_| input.damaged())?;
            if value > u16::MAX.into() {
                self.widen()?;
            }
            match &mut self.cells {
                Cells::Narrow(cells) => cells[self.done] = value as u16,
                Cells::Wide(cells) => cells[self.done] = value,
                Cells::Wins(_) => {}
            }
            self.done += 1;
        }
        Ok(())
    }
}

impl Table {
    #[inline]
    pub fn value(&self, fields: &[i64]) -> Option<u64> {
        self.space
            .locate(fields)
            .filter(|&cell| cell < self.contents.done)
            .map(|cell| self.contents.value(cell))
    }

    /// The counts over a box of fields, if all of it is known.
    pub fn tally(&self, shape: &Shape) -> Option<Tally> {
        let (mut tally, cells) = (Tally::default(), self.space.layout.cells());
        let volume =
            shape.fields().try_fold(1i128, |volume, field| volume.checked_mul(shape.extent(field)))?;
        self.space.locate(&shape.low).and(self.space.locate(&shape.high))?;
        let holds =
            |field: usize| self.space.field_box[field] == (shape.low[field].into(), shape.high[field].into());
        if self.space.walls.is_empty() && volume == cells as i128 && shape.fields().all(holds) {
            self.contents.count(Run { first: 0, count: cells }, &mut tally)?;
        } else {
            let runs = self.space.cells_in(shape)?;
            runs.runs(&mut [0; SLOTS], &mut |run| self.contents.count(run, &mut tally).ok_or(())).ok()?;
        }
        (i128::from(tally.positions) == volume).then_some(tally)
    }
}

/// Counts in blocks whose sums cannot overflow, so that the compiler can use vectors.
fn count_values<T: Cell + Ord>(cells: &[T], tally: &mut Tally) {
    for block in cells.chunks(1 << 15) {
        tally.zeros += u64::from(block.iter().map(|&cell| u16::from(cell == T::default())).sum::<u16>());
        tally.sum += block.iter().map(|cell| cell.value() as u64).sum::<u64>() as u128;
        tally.max = tally.max.max(block.iter().copied().max().unwrap_or_default().value() as u64);
    }
}
