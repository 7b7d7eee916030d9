//! Sorts values into rare and common, so that a split into two heaps of one class has a rare value.
//!
//! The *side* of a value is the parity of its bits under a mask, so sides add up under xor. The common values of
//! a heap are those of one side. A value's *rank* is its place among the values of its side. It is the value with
//! the mask's lowest bit cut out, so ranks too add up under xor.

use crate::heap::values::Cell;

/// What stands for the rank of a heap that is not common.
pub const NO_RANK: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    /// Never 0.
    pub bits: usize,
    /// Where the common side alternates from heap to heap: the parity of every amount that a split takes.
    pub phase: Option<usize>,
}

impl Mask {
    #[inline(always)]
    pub fn side(self, value: usize) -> usize {
        (value & self.bits).count_ones() as usize & 1
    }

    /// The side of the common values of a heap. No split into two heaps of one class has a value on it.
    #[inline(always)]
    pub fn common_side(self, heap: usize) -> usize {
        self.phase.map_or(1, |phase| !(heap ^ phase) & 1)
    }

    #[inline(always)]
    pub fn is_common(self, heap: usize, value: usize) -> bool {
        self.side(value) == self.common_side(heap)
    }

    #[inline(always)]
    pub fn rank(self, value: usize) -> usize {
        let low = ((self.bits - 1) & !self.bits) as u16;
        usize::from(value as u16 & low | (value as u16 >> 1) & !low)
    }

    /// The rank of a common heap, or else [`NO_RANK`].
    #[inline(always)]
    pub fn common_rank(self, heap: usize, value: usize) -> u16 {
        if self.is_common(heap, value) { self.rank(value) as u16 } else { NO_RANK }
    }

    /// The [`Rung`] of a rank up to 64 under a mask of seven bits, in arithmetic that the compiler can vectorise.
    #[inline(always)]
    pub fn small_rung(self, rank: u8, side: u8) -> (u8, u8) {
        let (bits, lowest) = (self.bits as u8, (self.bits & self.bits.wrapping_neg()) as u8);
        let high = rank & !(lowest - 1);
        let even = rank.wrapping_add(high);
        // The values that agree above the lowest bit of the mask come in two runs, one on each side.
        let is_second = (even & bits).count_ones() as u8 & 1 != side;
        if is_second { (even | lowest, high.wrapping_add(lowest)) } else { (even, high) }
    }

    /// The values below `span`, by side and rank.
    pub fn ladders(self, span: usize) -> [Vec<Rung>; 2] {
        let mut ladders = [Vec::new(), Vec::new()];
        for value in 0..span {
            let side = self.side(value);
            let rung = Rung { value: value as u16, others: ladders[1 - side].len() as u16 };
            ladders[side].push(rung);
        }
        ladders
    }
}

/// A value, and how many values of the other side are less.
#[derive(Clone, Copy)]
pub struct Rung {
    pub value: u16,
    pub others: u16,
}

/// How many even and odd heaps have each value.
#[derive(Default)]
pub struct Census {
    counts: Vec<[u32; 2]>,
    heaps: usize,
}

impl Census {
    /// Counts the heaps that are new since the last call. Their values are below `bound`.
    pub fn update<T: Cell>(&mut self, table: &[T], bound: usize) {
        self.counts.resize(bound, [0; 2]);
        for (heap, cell) in table.iter().enumerate().skip(self.heaps) {
            self.counts[cell.get()][heap & 1] += 1;
        }
        self.heaps = table.len();
    }

    /// The mask with the fewest rare heaps, and their number. It has the given phase or none.
    pub fn best_mask(&self, phase: Option<usize>) -> (Mask, usize) {
        let [even, odd] = [0, 1].map(|parity| {
            walsh_hadamard(self.counts.iter().map(|counts| i64::from(counts[parity])).collect())
        });
        let masks = (1..self.counts.len()).flat_map(|bits| [None, phase].map(|phase| Mask { bits, phase }));
        let rare = |mask: Mask| {
            let lead = |heap, sum: i64| if mask.common_side(heap) == 1 { sum } else { -sum };
            (self.heaps as i64 + lead(0, even[mask.bits]) + lead(1, odd[mask.bits])) as usize / 2
        };
        masks.map(|mask| (mask, rare(mask))).min_by_key(|&(_, rare)| rare).expect("a bound is at least 2")
    }
}

/// For each mask, the counts on side 0 less those on side 1.
fn walsh_hadamard(mut counts: Vec<i64>) -> Vec<i64> {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for pair in counts.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_rungs_are_those_of_the_ladders() {
        for mask in (1..128).map(|bits| Mask { bits, phase: None }) {
            for (side, ladder) in mask.ladders(256).iter().enumerate() {
                for (rank, rung) in ladder[..=64].iter().enumerate() {
                    assert_eq!(mask.rank(rung.value.into()), rank);
                    assert_eq!(
                        mask.small_rung(rank as u8, side as u8),
                        (rung.value as u8, rung.others as u8)
                    );
                }
            }
        }
    }
}
