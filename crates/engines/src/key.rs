//! Keys: positions packed into as few bits as is cheap. Every code is prefix-free, so equal keys mean equal
//! positions, and keys can be joined.

use grundy_lang::Type;

/// A string of bits, lowest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    full: Vec<u64>,
    last: u64,
    /// The bits of `last` in use: fewer than 64.
    used: u32,
}

impl Key {
    #[inline]
    pub fn clear(&mut self) {
        self.full.clear();
        (self.last, self.used) = (0, 0);
    }

    /// The whole words, and the bits that remain.
    #[inline]
    pub fn words(&self) -> (&[u64], u64) {
        (&self.full, self.last)
    }

    /// Appends `value`, which must fit in `width` bits.
    #[inline]
    pub fn bits(&mut self, value: u64, width: u32) {
        self.last |= value << self.used;
        let total = self.used + width;
        if total >= 64 {
            self.full.push(self.last);
            self.last = value >> 1 >> (63 - self.used);
        }
        self.used = total % 64;
    }

    /// Appends a length or other small number, in Elias's gamma code.
    #[inline(always)]
    pub fn count(&mut self, count: usize) {
        let (number, width) = (count as u64 + 1, (count as u64 + 1).ilog2());
        if width < 32 {
            return self.bits((number << 1 | 1) << width ^ 2 << (2 * width), 2 * width + 1);
        }
        self.bits(1 << width, width + 1);
        self.bits(number ^ (1 << width), width);
    }

    /// Appends a known number of numbers, all at the width of the widest.
    #[inline]
    pub fn numbers(&mut self, numbers: impl Iterator<Item = i64> + Clone) {
        let width = 64 - numbers.clone().fold(0, |all, number| all | number).leading_zeros();
        // Widths past 62, which negative numbers have, are followed by a width for the zigzag code.
        self.bits(width.min(63).into(), 6);
        if width < 63 {
            numbers.for_each(|number| self.bits(number as u64, width));
        } else {
            let zigzag = numbers.map(|number| ((number << 1) ^ (number >> 63)) as u64);
            let width = 64 - zigzag.clone().fold(1, |all, number| all | number).leading_zeros();
            self.bits((width - 1).into(), 6);
            zigzag.for_each(|number| self.bits(number, width));
        }
    }

    pub fn append(&mut self, other: &Self) {
        other.full.iter().for_each(|&word| self.bits(word, 64));
        self.bits(other.last, other.used);
    }

    /// Appends the flat value at the front of `words`, and returns its size. A list that is `ascending` is
    /// stored as its steps.
    pub fn value(&mut self, ty: &Type, words: &[i64], ascending: bool) -> usize {
        if ty.is_scalar() {
            self.numbers(words[..1].iter().copied());
            return 1;
        }
        let length = words[0] as usize;
        self.count(length);
        if matches!(ty, Type::Grid) {
            let width = if length == 0 { 0 } else { words[1] as usize };
            self.count(width);
            let rows = words[1..1 + length * (width + 1)].chunks_exact(width + 1);
            self.numbers(rows.flat_map(|row| &row[1..]).copied());
            return 1 + length * (width + 1);
        }
        if matches!(ty, Type::Tuple(_)) || !ty.member(0).is_scalar() {
            return (0..length).fold(1, |at, index| at + self.value(ty.member(index), &words[at..], false));
        }
        let members = &words[1..=length];
        if ascending || matches!(ty, Type::Set(_)) {
            let before = std::iter::once(&0).chain(members);
            self.numbers(members.iter().zip(before).map(|(member, before)| member.wrapping_sub(*before)));
        } else if matches!(ty, Type::Word) {
            let least = members.iter().copied().min().unwrap_or(0);
            self.count(least as usize);
            self.numbers(members.iter().map(|letter| letter - least));
        } else {
            self.numbers(members.iter().copied());
        }
        1 + length
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn different_values_have_different_keys() {
        let edges = [0, 1, 2, -1, 1 << 61, 1 << 62, i64::MAX, i64::MIN];
        let mut random = fastrand::Rng::with_seed(7);
        let mut seen = HashMap::new();
        for _ in 0..50_000 {
            let (mut words, mut key) = (Vec::new(), Key::default());
            for _ in 0..2 {
                let (start, length) = (words.len(), random.usize(0..4));
                words.push(length as i64);
                words.extend((0..length).map(|_| edges[random.usize(..edges.len())]));
                assert_eq!(key.value(&Type::list(Type::Int), &words[start..], start == 0), 1 + length);
            }
            // A table sees no length, only the words with their padding.
            let stored = (key.words().0.to_vec(), key.words().1);
            assert_eq!(*seen.entry(stored).or_insert(words.clone()), words);
        }
    }
}
