//! Packing a field into a key, in the form that stands for all its images under its symmetry.

use grundy_lang::rules::{Field, Symmetry};
use grundy_lang::{Type, flat};

use super::symmetry::{Canonical, number_letters};
use crate::key::Key;

/// Packs the values of one field.
pub struct Packer {
    ty: Type,
    symmetry: Symmetry,
    /// Whether the field is a sequence of scalars whose symmetry can be worked on inside one machine word.
    sequence: bool,
    canonical: Canonical,
    /// A word with its letters numbered, and the letters.
    numbered: [Vec<i64>; 2],
}

/// A sequence as digits of `width` bits, the first highest, each `base` less than its member.
struct Digits {
    base: i64,
    width: u32,
    bits: u64,
}

impl Packer {
    pub fn new(Field { ty, symmetry, .. }: &Field) -> Self {
        let sequence = matches!(ty, Type::List(_) | Type::Word)
            && ty.member(0).is_scalar()
            && !symmetry.order
            && !(symmetry.rotation && symmetry.renaming);
        Self {
            ty: ty.clone(),
            symmetry: *symmetry,
            sequence,
            canonical: Canonical::default(),
            numbered: Default::default(),
        }
    }

    /// Appends the value at the front of `words`, and returns its size.
    #[inline]
    pub fn pack(&mut self, words: &[i64], key: &mut Key) -> usize {
        if self.sequence {
            let members = &words[1..=words[0] as usize];
            // Whether a sequence fits is the same for all its images, so each has one code.
            let digits =
                if self.symmetry.renaming { self.renamed(members) } else { turned(members, self.symmetry) };
            if let Some(Digits { base, width, bits }) = digits {
                key.bits(1 | (members.len() as u64) << 1, 7);
                key.count(width as usize);
                key.count(base as usize);
                key.bits(bits, width * members.len() as u32);
                return 1 + members.len();
            }
            key.bits(0, 1);
        }
        if self.symmetry.is_trivial() {
            return key.value(&self.ty, words, false);
        }
        let size = flat::size(&self.ty, words);
        key.value(&self.ty, self.canonical.of(&self.ty, self.symmetry, &words[..size]), self.symmetry.order)
    }

    /// The least of a word and, if need be, its reverse, with letters numbered by their first appearance.
    #[inline]
    fn renamed(&mut self, word: &[i64]) -> Option<Digits> {
        let (first, length) = (word.first().copied().unwrap_or(0), word.len() as u32);
        if word.len() > 63 {
            return None;
        }
        let (mut others, mut differences, mut total) = (0u64, 0, 0);
        for letter in word {
            others = others << 1 | u64::from(*letter != first);
            differences |= letter ^ first;
            total += letter ^ first;
        }
        // With two letters at most, every difference from the first letter is 0 or the same.
        if total == differences * i64::from(others.count_ones()) {
            let reversed = others.reverse_bits() >> 1 >> (63 - length);
            let reversed = reversed ^ (((1 << length) - 1) * (others & 1));
            return Some(Digits {
                base: 0,
                width: 1,
                bits: if self.symmetry.reflection { others.min(reversed) } else { others },
            });
        }
        let [numbered, letters] = &mut self.numbered;
        let word = if differences < 64 {
            word
        } else {
            numbered.clear();
            numbered.extend_from_slice(word);
            number_letters(numbered, letters);
            numbered
        };
        let count = word.iter().fold(0u64, |seen, letter| seen | 1 << (letter & 63)).count_ones();
        let width = (count - 1).ilog2() + 1;
        if width * length > 63 {
            return None;
        }
        let forward = numbered_digits(word.iter(), width);
        let bits = if self.symmetry.reflection {
            forward.min(numbered_digits(word.iter().rev(), width))
        } else {
            forward
        };
        Some(Digits { base: 0, width, bits })
    }
}

/// For letters that differ in their lowest six bits.
#[inline]
fn numbered_digits<'a>(word: impl Iterator<Item = &'a i64>, width: u32) -> u64 {
    let (mut numbers, mut count) = ([0u8; 64], 0);
    word.fold(0, |bits, letter| {
        let number = &mut numbers[(letter & 63) as usize];
        if *number == 0 {
            count += 1;
            *number = count;
        }
        bits << width | u64::from(*number - 1)
    })
}

/// The least rotation and reflection of a sequence of natural numbers.
#[inline]
fn turned(members: &[i64], symmetry: Symmetry) -> Option<Digits> {
    let (least, most) =
        members.iter().fold((i64::MAX, 0), |(least, most), &member| (least.min(member), most.max(member)));
    let base = least.min(most);
    if base < 0 || members.len() > 63 {
        return None;
    }
    let (width, length) = (64 - (most - base).leading_zeros(), members.len() as u32);
    if width * length > 63 {
        return None;
    }
    let digit = |bits: u64, member: &i64| bits << width | (member - base) as u64;
    let least_turn = |bits: u64| {
        let (mask, highest) = ((1 << (width * length)) - 1, width * length.saturating_sub(1));
        let turns = std::iter::successors(Some(bits), |bits| Some((bits << width | bits >> highest) & mask));
        turns.take(if symmetry.rotation { members.len() } else { 1 }).min().unwrap_or(0)
    };
    let forward = least_turn(members.iter().fold(0, digit));
    let bits = if symmetry.reflection {
        forward.min(least_turn(members.iter().rev().fold(0, digit)))
    } else {
        forward
    };
    Some(Digits { base, width, bits })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// Two sequences must share a key exactly when they share a plain canonical form.
    #[test]
    fn keys_match_canonical_forms() {
        let mut random = fastrand::Rng::with_seed(5);
        for field in [
            "word",
            "word up to reversal",
            "word up to renaming",
            "word up to reversal and renaming",
            "word up to rotation and renaming",
            "list of int",
            "ring of int",
            "list up to rotation",
            "bag of int",
        ] {
            let field = &grundy_lang::parse(&format!("position x: {field}")).unwrap().stages[0].fields[0];
            let (mut packer, mut plain) = (Packer::new(field), Canonical::default());
            let (mut forms, mut keys) = (HashMap::new(), HashMap::new());
            for _ in 0..20_000 {
                let letters =
                    if field.ty == Type::Word { [97, 98, 99, 1000, 35] } else { [0, 1, 5, -1, 1 << 40] };
                let length = if random.u8(..) < 30 { random.usize(..70) } else { random.usize(..6) };
                let (from, kinds) = (random.usize(..5), random.usize(1..=5));
                let mut words = vec![length as i64];
                words.extend((0..length).map(|_| letters[(from + random.usize(..kinds)) % 5]));
                let images = super::super::symmetry::images(&field.ty, field.symmetry, &words);
                for words in images.into_iter().chain([words]) {
                    let (mut key, form) =
                        (Key::default(), plain.of(&field.ty, field.symmetry, &words).to_vec());
                    assert_eq!(packer.pack(&words, &mut key), words.len());
                    assert_eq!(*forms.entry(key.clone()).or_insert(form.clone()), form, "{words:?}");
                    assert_eq!(*keys.entry(form).or_insert(key.clone()), key, "{words:?}");
                }
            }
        }
    }
}
