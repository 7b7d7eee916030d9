//! The inner loop over splits: find the first whose value is one of a few wanted ones.
//!
//! Loading the two parts costs as much as several comparisons, so one pass looks for [`WANTED`] values at once.

use super::values::Cell;

/// How many values one scan looks for.
pub const WANTED: usize = 4;

/// A way to scan that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Scanner {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Scanner {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable code",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
        }
    }

    pub fn is_portable(self) -> bool {
        matches!(self, Self::Portable)
    }

    /// Runs `work`. Whatever is inlined into it is compiled for these instructions.
    #[inline(always)]
    pub fn vectorise<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            Self::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.vectorise(work),
        }
    }

    /// The least `i` for which `small[i] ^ large[len - 1 - i]` is wanted. The slices are equally long.
    #[inline]
    pub fn find<T: Cell>(self, small: &[T], large: &[T], wanted: [T; WANTED]) -> Option<usize> {
        debug_assert_eq!(small.len(), large.len());
        let clear = match self {
            Self::Portable => skip(small, large, wanted),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.skip(small, large, wanted),
        };
        let mut rest = small[clear..].iter().zip(large[..large.len() - clear].iter().rev());
        rest.position(|(&a, &b)| is_wanted(a ^ b, wanted)).map(|index| clear + index)
    }
}

#[inline(always)]
fn is_wanted<T: Cell>(value: T, [a, b, c, d]: [T; WANTED]) -> bool {
    (value == a) | (value == b) | (value == c) | (value == d)
}

/// A number of leading splits that hold nothing wanted. A block has no branch, so the compiler vectorises it.
fn skip<T: Cell>(small: &[T], large: &[T], wanted: [T; WANTED]) -> usize {
    const BLOCK: usize = 32;
    let blocks = small.as_chunks::<BLOCK>().0.iter().zip(large.as_rchunks::<BLOCK>().1.iter().rev());
    let clear = blocks.take_while(|(a, b)| {
        !(0..BLOCK).fold(false, |hit, index| hit | is_wanted(a[index] ^ b[BLOCK - 1 - index], wanted))
    });
    clear.count() * BLOCK
}

#[cfg(target_arch = "x86_64")]
pub mod avx2 {
    use std::arch::x86_64::*;

    use super::{Cell, WANTED};

    /// Proof that the processor has AVX2, and the bit instructions that came with it.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
            (bits && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("avx2"))
                .then_some(Self(()))
        }

        #[inline(always)]
        pub fn vectorise<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn run<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: only `detect` makes a `Self`, and only where the processor has all of these.
            unsafe { run(work) }
        }

        /// A number of leading splits that hold nothing wanted: all of them, but for a short tail.
        #[inline]
        pub fn skip<T: Cell>(self, small: &[T], large: &[T], wanted: [T; WANTED]) -> usize {
            // SAFETY: only `detect` makes a `Self`, and only where the processor has AVX2.
            unsafe { skip(small, large, wanted) }
        }
    }

    #[target_feature(enable = "avx2")]
    fn skip<T: Cell>(small: &[T], large: &[T], wanted: [T; WANTED]) -> usize {
        let lanes = size_of::<__m256i>() / size_of::<T>();
        let [w, x, y, z] = [splat(wanted[0]), splat(wanted[1]), splat(wanted[2]), splat(wanted[3])];
        let hits = |a: &[T], b: &[T]| {
            let values = _mm256_xor_si256(load(a), reverse::<T>(load(b)));
            _mm256_or_si256(
                _mm256_or_si256(equal::<T>(values, w), equal::<T>(values, x)),
                _mm256_or_si256(equal::<T>(values, y), equal::<T>(values, z)),
            )
        };
        let bytes = |hits| u64::from(_mm256_movemask_epi8(hits) as u32);
        let mut clear = 0;
        for (a, b) in small.chunks_exact(2 * lanes).zip(large.rchunks_exact(2 * lanes)) {
            let (first, second) = (hits(&a[..lanes], &b[lanes..]), hits(&a[lanes..], &b[..lanes]));
            if bytes(_mm256_or_si256(first, second)) != 0 {
                return clear
                    + (bytes(first) | bytes(second) << 32).trailing_zeros() as usize / size_of::<T>();
            }
            clear += 2 * lanes;
        }
        clear
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn load<T: Cell>(cells: &[T]) -> __m256i {
        assert!(size_of_val(cells) == size_of::<__m256i>());
        // SAFETY: the slice holds one vector's worth of plain integers, and the load needs no alignment.
        unsafe { _mm256_loadu_si256(cells.as_ptr().cast()) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn store<T: Cell>(vector: __m256i, cells: &mut [T]) {
        assert!(size_of_val(cells) == size_of::<__m256i>());
        // SAFETY: the slice holds one vector's worth of plain integers, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(cells.as_mut_ptr().cast(), vector) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn splat<T: Cell>(cell: T) -> __m256i {
        match size_of::<T>() {
            1 => _mm256_set1_epi8(cell.get() as i8),
            2 => _mm256_set1_epi16(cell.get() as i16),
            _ => _mm256_set1_epi32(cell.get() as i32),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn equal<T>(a: __m256i, b: __m256i) -> __m256i {
        match size_of::<T>() {
            1 => _mm256_cmpeq_epi8(a, b),
            2 => _mm256_cmpeq_epi16(a, b),
            _ => _mm256_cmpeq_epi32(a, b),
        }
    }

    /// Reverses the cells in each half, and then swaps the halves.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn reverse<T>(cells: __m256i) -> __m256i {
        let order = match size_of::<T>() {
            1 => _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
            2 => _mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1),
            _ => _mm_setr_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3),
        };
        _mm256_permute4x64_epi64::<0b0100_1110>(_mm256_shuffle_epi8(
            cells,
            _mm256_broadcastsi128_si256(order),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<T: Cell>(bound: usize) {
        let mut rng = fastrand::Rng::with_seed(bound as u64);
        for _ in 0..3000 {
            let len = rng.usize(0..200);
            let mut cells = || (0..len).map(|_| T::new(rng.usize(..bound))).collect::<Vec<_>>();
            let (small, large) = (cells(), cells());
            let value = |index: usize| small[index] ^ large[len - 1 - index];
            let wanted = std::array::from_fn(|_| match rng.usize(..len * 4 + 1) {
                index if index < len => value(index),
                _ => T::new(rng.usize(..bound)),
            });
            let expected = (0..len).find(|&index| wanted.contains(&value(index)));
            for scanner in [Scanner::Portable, Scanner::fastest()] {
                assert_eq!(scanner.find(&small, &large, wanted), expected, "{scanner:?}");
            }
        }
    }

    #[test]
    fn every_path_finds_the_first_wanted_split() {
        agree::<u8>(1 << 8);
        agree::<u16>(1 << 16);
        agree::<u32>(1 << 32);
    }
}
