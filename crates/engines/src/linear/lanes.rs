//! Listed offsets, applied to a block of neighbouring positions at once.
//!
//! An offset that is at least a block long leads from the whole block to cells that are known and lie side by side.

use super::form::Frame;
use super::offsets::{End, Offsets};
use super::space::Space;
use super::table::Cell;

/// The positions of a block.
pub const LANES: usize = 32;

/// For each lane, which of 64 values were seen.
pub type Seen = [u64; LANES];

/// Vector code takes a pass for every 64 values. Beyond this many, it is quicker to take the cells one by one.
const MOST_PASSES: usize = 6;

/// An offset, and the first and last cell of a row that can move by it.
#[derive(Clone, Copy)]
pub struct Reach {
    pub back: usize,
    pub first: usize,
    pub last: usize,
}

/// The offsets of one row, sorted as a block moves along it.
#[derive(Default)]
pub struct Reaches {
    /// Those that no block has got to, the next last.
    waiting: Vec<Reach>,
    /// Those to be applied position by position.
    pub partial: Vec<Reach>,
    /// Those that serve every block to the end of the row.
    pub whole: Vec<usize>,
}

impl Reaches {
    /// The most bytes that it takes for each offset.
    pub const SIZE: usize = 4 * (size_of::<Reach>() + size_of::<usize>());

    /// Starts on the row in which `point` has the given cell.
    pub fn begin(&mut self, listed: &[Offsets], space: &Space, point: &Frame, cell: usize) {
        self.waiting.clear();
        self.partial.clear();
        self.whole.clear();
        let origin = cell as i64 - point[space.inner()];
        for offsets in listed {
            let (low, high) = offsets.span(End::Position, point);
            for group in offsets.groups.iter().filter(|_| low <= high) {
                let (far, far_origin) = offsets.far_span(End::Option, group, point, space);
                let reach = |&taken: &i64| Reach {
                    back: (origin - far_origin + taken) as usize,
                    first: (origin + low.max(far.0 + taken)) as usize,
                    last: (origin + high.min(far.1 + taken)) as usize,
                };
                if far.0 <= far.1 {
                    self.waiting.extend(group.between(low - far.1, high - far.0).iter().rev().map(reach));
                }
            }
        }
        self.waiting.sort_by_key(|reach| usize::MAX - reach.first);
    }

    /// Moves on to the block that starts at `cell`, in a row that ends before `end`.
    pub fn move_to(&mut self, cell: usize, end: usize) {
        while let Some(reach) = self.waiting.pop_if(|reach| reach.first < cell + LANES) {
            self.partial.push(reach);
        }
        self.partial.retain(|reach| {
            let whole = reach.back >= LANES && reach.first <= cell && reach.last + 1 >= end;
            self.whole.extend(whole.then_some(reach.back));
            !whole && reach.last >= cell
        });
    }
}

/// A way of collecting the values that the offsets lead to.
#[derive(Clone, Copy)]
pub struct Gatherer {
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Gatherer {
    /// Those that this machine can run, the fastest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        return [true, false]
            .into_iter()
            .filter(|&avx2| !avx2 || is_x86_feature_detected!("avx2"))
            .map(|avx2| Self { avx2 })
            .collect();
        #[cfg(not(target_arch = "x86_64"))]
        vec![Self {}]
    }

    /// Finds the values that lie each of `backs` before the block at `cell`. None is above `largest`, and `seen`
    /// has room for just that many.
    pub fn gather<T: Cell>(
        self,
        cells: &[T],
        cell: usize,
        backs: &[usize],
        largest: usize,
        seen: &mut [Seen],
    ) {
        #[cfg(target_arch = "x86_64")]
        if let Some(cells) = T::narrow(cells).filter(|_| self.avx2 && seen.len() <= MOST_PASSES) {
            // SAFETY: `avx2` is set only where the processor has been seen to support it.
            return unsafe { avx2::gather(&cells[..cell], backs, largest, seen) };
        }
        debug_assert_eq!(seen.len(), largest / 64 + 1);
        seen.fill([0; LANES]);
        for back in backs {
            for (lane, value) in cells[cell - back..][..LANES].iter().map(|cell| cell.value()).enumerate() {
                seen[value / 64][lane] |= 1 << (value % 64);
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{LANES, Seen};

    /// `before` ends where the block starts.
    #[target_feature(enable = "avx2")]
    pub fn gather(before: &[u16], backs: &[usize], largest: usize, seen: &mut [Seen]) {
        for (base, seen) in (0..).step_by(64).zip(seen) {
            match largest - base {
                ..16 => pass::<2>(before, backs, base, seen),
                16..32 => pass::<4>(before, backs, base, seen),
                32..48 => pass::<6>(before, backs, base, seen),
                _ => pass::<8>(before, backs, base, seen),
            }
        }
    }

    /// Looks for the values from `base` on, eight in each plane: a byte for each lane, with a bit for each value.
    #[target_feature(enable = "avx2")]
    fn pass<const PLANES: usize>(before: &[u16], backs: &[usize], base: usize, seen: &mut Seen) {
        let (base, mut planes) = (_mm256_set1_epi16(base as i16), [_mm256_setzero_si256(); PLANES]);
        let bit_of = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        for back in backs {
            let halves = before[before.len() - back..][..LANES].as_ptr().cast::<__m256i>();
            // SAFETY: the slice has `LANES` cells, which make two vectors.
            let (low, high) = unsafe { (_mm256_loadu_si256(halves), _mm256_loadu_si256(halves.add(1))) };
            // Values far from the base saturate, and so fall in no plane.
            let values = _mm256_packs_epi16(_mm256_sub_epi16(low, base), _mm256_sub_epi16(high, base));
            let (bits, eights) =
                (_mm256_shuffle_epi8(bit_of, values), _mm256_and_si256(values, _mm256_set1_epi8(!7)));
            for (place, plane) in planes.iter_mut().enumerate() {
                let here = _mm256_cmpeq_epi8(eights, _mm256_set1_epi8(8 * place as i8));
                *plane = _mm256_or_si256(*plane, _mm256_and_si256(here, bits));
            }
        }
        // Packing interleaved the quarters of the block.
        let planes = planes.map(|plane| {
            // SAFETY: both types are 32 plain bytes.
            unsafe {
                std::mem::transmute::<__m256i, [u8; LANES]>(_mm256_permute4x64_epi64::<0b1101_1000>(plane))
            }
        });
        for (lane, seen) in seen.iter_mut().enumerate() {
            *seen = planes.iter().rev().fold(0, |word, plane| word << 8 | u64::from(plane[lane]));
        }
    }
}
