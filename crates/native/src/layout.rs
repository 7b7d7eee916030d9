//! How a table of positions lies in memory.

use std::sync::Arc;

use crate::ranks::Ranks;

/// What the cells of a table hold. Each has 0 while its position is unknown, and then its value plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The value 0 for a loss and 1 for a win, in a byte or, if `packed`, in two bits.
    Outcomes { packed: bool },
    /// Grundy values below `ceiling`, in as few of 1, 2 or 4 bytes as will do, least significant first.
    Values { ceiling: u32 },
}

impl Content {
    /// The size of a cell.
    pub fn bits(self) -> usize {
        match self {
            Self::Outcomes { packed: true } => 2,
            Self::Outcomes { packed: false } | Self::Values { ceiling: ..=0xff } => 8,
            Self::Values { ceiling: ..=0xffff } => 16,
            Self::Values { .. } => 32,
        }
    }
}

/// A box of positions, with one cell for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    low: Vec<i64>,
    high: Vec<i64>,
    strides: Vec<usize>,
    axes: Vec<usize>,
    cells: usize,
    ranks: Option<Arc<Ranks>>,
}

impl Layout {
    /// The most cells in a box.
    pub const MAX_CELLS: usize = 1 << 40;

    /// The box between two corners, both included. `axes` lists the fields, the one whose neighbours lie side
    /// by side last. There is none if it is empty or too large, or if `axes` does not list each field once.
    pub fn new(low: &[i64], high: &[i64], axes: &[usize]) -> Option<Self> {
        let (mut strides, mut cells) = (vec![0; low.len()], 1usize);
        for &axis in axes.iter().rev() {
            let span = usize::try_from(high.get(axis)?.checked_sub(*low.get(axis)?)?).ok()?;
            strides[axis] = cells;
            cells = cells.checked_mul(span + 1).filter(|&cells| cells <= Self::MAX_CELLS)?;
        }
        let whole = axes.len() == low.len() && high.len() == low.len() && !strides.contains(&0);
        whole.then(|| Self {
            low: low.to_vec(),
            high: high.to_vec(),
            strides,
            axes: axes.to_vec(),
            cells,
            ranks: None,
        })
    }

    /// One line of cells, whose only coordinate is the rank of a position.
    pub fn ranked(ranks: Arc<Ranks>) -> Self {
        let line = Self::new(&[0], &[ranks.count() as i64 - 1], &[0]).expect("ranks are few enough");
        Self { ranks: Some(ranks), ..line }
    }

    pub fn ranks(&self) -> Option<&Ranks> {
        self.ranks.as_deref()
    }

    pub fn low(&self) -> &[i64] {
        &self.low
    }

    pub fn high(&self) -> &[i64] {
        &self.high
    }

    /// How many cells apart neighbours are, for each field.
    pub fn strides(&self) -> &[usize] {
        &self.strides
    }

    pub fn axes(&self) -> &[usize] {
        &self.axes
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The size of the table: a whole number of words.
    pub fn bytes(&self, content: Content) -> usize {
        (self.cells * content.bits()).div_ceil(64) * 8
    }

    /// The cell of a position, if it is in the box.
    #[inline]
    pub fn index(&self, fields: &[i64]) -> Option<usize> {
        let mut index = 0;
        for (((field, low), high), stride) in fields.iter().zip(&self.low).zip(&self.high).zip(&self.strides)
        {
            if field < low || field > high {
                return None;
            }
            index += (field - low) as usize * stride;
        }
        (fields.len() == self.low.len()).then_some(index)
    }
}
