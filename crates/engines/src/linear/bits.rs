//! Runs of bits in a slice of words.

use std::ops::Range;

#[inline]
pub fn get(words: &[u64], at: usize) -> bool {
    words[at / 64] >> (at % 64) & 1 != 0
}

#[inline]
pub fn set(words: &mut [u64], at: usize) {
    words[at / 64] |= 1 << (at % 64);
}

/// The words that a range touches, and its bits in the first and in the last. It must not be empty.
#[inline]
fn edges(range: &Range<usize>) -> (Range<usize>, u64, u64) {
    let last = range.end - 1;
    (range.start / 64..last / 64 + 1, !0 << (range.start % 64), !0 >> (63 - last % 64))
}

/// Sets the bits of a range that `source` has, given the place of each word. It must not be empty.
#[inline]
fn merge(words: &mut [u64], range: Range<usize>, source: impl Fn(usize) -> u64) {
    let (span, head, tail) = edges(&range);
    match &mut words[span.clone()] {
        [] => {}
        [only] => *only |= source(span.start) & head & tail,
        [first, middle @ .., last] => {
            *first |= source(span.start) & head;
            middle.iter_mut().zip(span.start + 1..).for_each(|(word, place)| *word |= source(place));
            *last |= source(span.end - 1) & tail;
        }
    }
}

/// Sets `count` bits, from `first` on and `stride` apart. Returns how many words it wrote.
#[inline]
pub fn set_run(words: &mut [u64], first: usize, count: usize, stride: usize) -> usize {
    if stride != 1 || count == 0 {
        (0..count).for_each(|place| set(words, first + place * stride));
        return count;
    }
    merge(words, first..first + count, |_| !0);
    count / 64
}

/// A set of numbers from 0 up, with a spare word at each end so that it can be read at any shift.
pub struct Pattern(pub Vec<u64>);

impl Pattern {
    pub fn words(largest: usize) -> usize {
        largest / 64 + 4
    }

    pub fn insert(&mut self, number: usize) {
        set(&mut self.0, number + 64);
    }

    /// Sets bit `first + n - least` for each of its numbers from `least` to `most`.
    pub fn stamp(&self, words: &mut [u64], first: usize, least: usize, most: usize) {
        let start = least + 64 - first % 64;
        let (source, shift) = (&self.0[start / 64..], start % 64);
        let word = |place: usize| source[place] >> shift | source[place + 1] << 1 << (63 - shift);
        merge(words, first..first + most - least + 1, |place| word(place - first / 64));
    }
}

/// The first place in a range with the given bit, or the end of the range.
#[inline]
pub fn find(words: &[u64], range: Range<usize>, bit: bool) -> usize {
    let (flip, mut at) = (if bit { 0 } else { !0 }, range.start);
    while at < range.end {
        match (words[at / 64] ^ flip) >> (at % 64) {
            0 => at = (at | 63) + 1,
            word => return range.end.min(at + word.trailing_zeros() as usize),
        }
    }
    range.end
}

/// How many bits of a range are set. It must not be empty.
pub fn count(words: &[u64], range: Range<usize>) -> u64 {
    let (span, head, tail) = edges(&range);
    let outside = (words[span.start] & !head).count_ones() + (words[span.end - 1] & !tail).count_ones();
    words[span].iter().map(|word| u64::from(word.count_ones())).sum::<u64>() - u64::from(outside)
}
