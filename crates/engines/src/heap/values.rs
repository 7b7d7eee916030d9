//! The values of the heaps from 0 up, in the narrowest cells that hold them.

use std::ops::{BitOr, BitXor, Range};

use grundy_theory::{Budget, Lease, Stop};

use crate::engine::{Tally, Want};

/// An unsigned integer of 1, 2 or 4 bytes that holds one value.
pub trait Cell: Copy + Ord + BitOr<Output = Self> + BitXor<Output = Self> {
    /// The value must fit.
    fn new(value: usize) -> Self;
    fn get(self) -> usize;
}

macro_rules! cell {
    ($($type:ty),+) => {$(
        impl Cell for $type {
            #[inline(always)]
            fn new(value: usize) -> Self {
                debug_assert!(Self::try_from(value).is_ok());
                value as Self
            }

            #[inline(always)]
            fn get(self) -> usize {
                self as usize
            }
        }
    )+};
}

cell!(u8, u16, u32);

pub enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates `$body` with `$table` bound to the vector inside some [`Cells`], whatever its width.
macro_rules! with_cells {
    ($cells:expr, $table:ident => $body:expr) => {
        match $cells {
            $crate::heap::values::Cells::U8($table) => $body,
            $crate::heap::values::Cells::U16($table) => $body,
            $crate::heap::values::Cells::U32($table) => $body,
        }
    };
}

pub(super) use with_cells;

/// A table that only grows.
pub struct Values {
    /// A kernel may append values below [`Self::bound`] itself, in room that it has [reserved](Self::reserve).
    pub cells: Cells,
    bound: usize,
    lease: Lease,
}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        Self { cells: Cells::U8(Vec::new()), bound: 2, lease: budget.lease() }
    }

    pub fn len(&self) -> usize {
        with_cells!(&self.cells, table => table.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> usize {
        with_cells!(&self.cells, table => table[heap].get())
    }

    /// A power of two above every value, and so above the value of every sum. All below it fit a cell.
    pub fn bound(&self) -> usize {
        self.bound
    }

    pub fn reserve(&mut self, extra: usize) -> Result<(), Stop> {
        with_cells!(&mut self.cells, table => self.lease.reserve(table, extra))
    }

    /// Appends any value, and widens the cells if it needs that.
    pub fn push(&mut self, value: usize) -> Result<(), Stop> {
        loop {
            self.cells = match &self.cells {
                Cells::U8(table) if value > u8::MAX.get() => Cells::U16(widen(table, &mut self.lease)?),
                Cells::U16(table) if value > u16::MAX.get() => Cells::U32(widen(table, &mut self.lease)?),
                Cells::U32(_) if value > u32::MAX.get() => return Err(self.lease.budget().out_of_memory()),
                _ => break,
            };
        }
        self.reserve(1)?;
        with_cells!(&mut self.cells, table => table.push(Cell::new(value)));
        self.bound = self.bound.max((value + 1).next_power_of_two());
        Ok(())
    }

    /// The counts over some heaps.
    pub fn tally(&self, heaps: Range<usize>, want: Want) -> Tally {
        let count = heaps.len();
        let (zeros, sum, max) = with_cells!(&self.cells, table => totals(&table[heaps]));
        let (sum, max) = if want == Want::Grundy { (sum, max) } else { (count - zeros, max.min(1)) };
        Tally { positions: count as u64, zeros: zeros as u64, sum: sum as u128, max: max as u64 }
    }
}

/// The number of zeros, the sum and the maximum.
fn totals<T: Cell>(table: &[T]) -> (usize, usize, usize) {
    let (mut zeros, mut sum, mut max) = (0, 0, T::new(0));
    // The counts of a short chunk fit narrow numbers, which makes for longer vectors.
    for chunk in table.chunks(u8::MAX.get() & !31) {
        zeros += usize::from(chunk.iter().map(|&cell| u8::from(cell == T::new(0))).sum::<u8>());
        sum += chunk.iter().map(|cell| cell.get()).sum::<usize>();
        max = chunk.iter().copied().fold(max, T::max);
    }
    (zeros, sum, max.get())
}

/// A wider copy of a table, which the lease then stands for.
fn widen<T: Cell, U: Cell>(table: &[T], lease: &mut Lease) -> Result<Vec<U>, Stop> {
    let mut wide = Vec::new();
    lease.reserve(&mut wide, table.len() + 1)?;
    wide.extend(table.iter().map(|cell| U::new(cell.get())));
    lease.resize(wide.capacity() * size_of::<U>())?;
    Ok(wide)
}
