//! The ranks of the recent common heaps, laid out so that one split is made for a whole block of heaps at once.
//!
//! A plane stands for 16 ranks, and has one byte for each heap: the low four bits of its rank if that lies in the
//! plane, and otherwise a blank. A byte shuffle turns such bytes into single bits, and its table absorbs the xor
//! with the split's other part.

use super::BLOCK;
use crate::heap::scan::Scanner;

/// How many ranks a plane stands for.
pub const PLANE: usize = 16;

/// A shuffle makes 0 of this byte.
const BLANK: u8 = 0x80;

/// Room after the last column, for blocks that lie ahead. It also keeps the planes off each other's cache sets.
const MARGIN: usize = 9 * 64;

/// For each column of a block, one bit for each rank of some plane.
pub type Row = [u16; BLOCK];

/// One part of a split, which goes with the heaps at a fixed distance before a block.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Where those heaps are, counted from the start of the window.
    offset: u32,
    /// The low four bits of the part's rank.
    low: u8,
}

#[derive(Clone)]
pub struct Planes {
    scanner: Scanner,
    bytes: Vec<u8>,
    /// How many of the last heaps are kept. Heaps below 0 are blank.
    window: usize,
    /// The column of the first of them.
    start: usize,
}

impl Planes {
    pub fn new(scanner: Scanner, count: usize, window: usize) -> Self {
        Self { scanner, bytes: vec![BLANK; Self::size(count, window)], window, start: 0 }
    }

    /// The bytes that so many planes take.
    pub fn size(count: usize, window: usize) -> usize {
        count * (2 * window + MARGIN)
    }

    /// The longest window at which so many planes fit in `bytes`.
    pub fn longest_window(count: usize, bytes: usize) -> usize {
        (bytes / count).saturating_sub(MARGIN) / 2
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.stride()
    }

    pub fn window(&self) -> usize {
        self.window
    }

    fn stride(&self) -> usize {
        Self::size(1, self.window)
    }

    /// Adds at most a window of heaps.
    #[inline(always)]
    pub fn append(&mut self, ranks: &[u16]) {
        let (stride, window) = (self.stride(), self.window);
        if self.start + ranks.len() > window {
            let kept = self.start..self.start + window;
            self.bytes.chunks_exact_mut(stride).for_each(|plane| plane.copy_within(kept.clone(), 0));
            self.start = 0;
        }
        for (index, plane) in self.bytes.chunks_exact_mut(stride).enumerate() {
            for (byte, rank) in plane[self.start + window..].iter_mut().zip(ranks) {
                let low = rank.wrapping_sub((index * PLANE) as u16);
                *byte = if low < PLANE as u16 { low as u8 } else { BLANK };
            }
        }
        self.start += ranks.len();
    }

    /// The entry for a part of this rank, whose partners lie `distance` heaps before the block, and `plane` planes
    /// after the one that is marked from. The distance is at least a block, and at most the window.
    pub fn entry(&self, rank: usize, distance: usize, plane: usize) -> Entry {
        Entry { offset: (plane * self.stride() + self.window - distance) as u32, low: (rank % PLANE) as u8 }
    }

    /// How far before the block the partners of an entry lie.
    pub fn distance(&self, entry: Entry) -> usize {
        self.window - entry.offset as usize % self.stride()
    }

    /// Marks the splits of some entries, for the block that starts `ahead` heaps after the last.
    pub fn mark(&self, plane: usize, ahead: usize, entries: &[Entry], row: &mut Row) {
        let bytes = &self.bytes[plane * self.stride() + self.start + ahead..];
        match self.scanner {
            Scanner::Portable => mark(bytes, entries, row),
            // SAFETY: this variant holds the proof that the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Scanner::Avx2(_) => unsafe { avx2::mark(bytes, entries, row) },
        }
    }

    /// Marks the splits of parts that are grouped by their plane, into as many planes as there are rows.
    pub fn mark_groups(&self, groups: &[Vec<Entry>], ahead: usize, rows: &mut [Row]) {
        // Going by the partners' plane keeps that plane in the nearest cache.
        for plane in 0..self.count() {
            for (group, entries) in groups.iter().enumerate().filter(|(_, entries)| !entries.is_empty()) {
                if let Some(row) = rows.get_mut(plane ^ group) {
                    self.mark(plane, ahead, entries, row);
                }
            }
        }
    }
}

fn mark(bytes: &[u8], entries: &[Entry], row: &mut Row) {
    for entry in entries {
        for (marks, byte) in row.iter_mut().zip(&bytes[entry.offset as usize..][..BLOCK]) {
            *marks |= 1u16.unbounded_shl(u32::from(byte ^ entry.low));
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{BLOCK, Entry, PLANE, Row};
    use crate::heap::scan::avx2::{load, store};

    const LANES: usize = 32;

    /// For each `low`, the two bytes of `1 << (index ^ low)`.
    static BITS: [[[u8; LANES]; 2]; PLANE] = {
        let mut bits = [[[0; LANES]; 2]; PLANE];
        let mut cell = 0;
        while cell < PLANE * LANES {
            let (low, index) = (cell / LANES, cell % LANES);
            let bit = (index % PLANE) ^ low;
            bits[low][bit / 8][index] = 1 << (bit % 8);
            cell += 1;
        }
        bits
    };

    #[target_feature(enable = "avx2")]
    pub fn mark(bytes: &[u8], entries: &[Entry], row: &mut Row) {
        let mut sums = [[_mm256_setzero_si256(); 2]; BLOCK / LANES];
        for entry in entries {
            let [first, second] = &BITS[usize::from(entry.low) % PLANE];
            let (first, second) = (load(first), load(second));
            let offset = entry.offset as usize;
            for (sum, partners) in sums.iter_mut().zip(bytes[offset..offset + BLOCK].chunks_exact(LANES)) {
                let partners = load(partners);
                sum[0] = _mm256_or_si256(sum[0], _mm256_shuffle_epi8(first, partners));
                sum[1] = _mm256_or_si256(sum[1], _mm256_shuffle_epi8(second, partners));
            }
        }
        for ([first, second], marks) in sums.into_iter().zip(row.chunks_exact_mut(LANES)) {
            let (even, odd) = (_mm256_unpacklo_epi8(first, second), _mm256_unpackhi_epi8(first, second));
            let (front, back) = marks.split_at_mut(LANES / 2);
            store(_mm256_or_si256(load(front), _mm256_permute2x128_si256::<0x20>(even, odd)), front);
            store(_mm256_or_si256(load(back), _mm256_permute2x128_si256::<0x31>(even, odd)), back);
        }
    }
}
