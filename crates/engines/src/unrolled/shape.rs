//! The lengths of a position's lists, and where its numbers lie among the words of a flat part.

use std::ops::Range;

use grundy_lang::flat::HEADER;
use grundy_lang::{Rules, Type, list_lengths};

use crate::engine::{Declined, Region};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The length of each field that is a list.
    pub lengths: Vec<usize>,
    /// For each field: its places among the numbers, and whether it is a list.
    pub fields: Vec<(Range<usize>, bool)>,
    size: usize,
}

impl Shape {
    /// Why no position of these rules has a shape.
    pub fn objection(rules: &Rules) -> Result<(), Declined> {
        let [stage] = &rules.stages[..] else { return Err("the game has several stages".into()) };
        let is_plain = |ty: &Type| matches!(ty, Type::Int | Type::Bool);
        let fits = |ty: &Type| is_plain(ty) || matches!(ty, Type::List(member) if is_plain(member));
        match stage.fields.iter().find(|field| !fits(&field.ty)) {
            Some(field) => Err(format!("the field `{}` is {}", field.name, field.ty).into()),
            None => Ok(()),
        }
    }

    /// The rules must meet no [objection](Self::objection).
    pub fn of(rules: &Rules, part: &[i64]) -> Self {
        let lengths = list_lengths(rules, part).expect("the fields are numbers or lists of them");
        let (mut given, mut fields, mut at) = (lengths.iter(), Vec::new(), 0);
        for field in &rules.stages[0].fields {
            let length = if field.ty.is_scalar() { None } else { given.next() };
            let start = at;
            at += length.unwrap_or(&1);
            fields.push((start..at, length.is_some()));
        }
        Self { lengths, fields, size: part.len() }
    }

    /// Declines if a position has more than so many numbers.
    pub fn at_most(&self, most: usize) -> Result<(), Declined> {
        let numbers = self.size - HEADER - self.lengths.len();
        if numbers > most { Err(format!("a position has more than {most} numbers").into()) } else { Ok(()) }
    }

    /// A name that keeps its checkpoint sections apart.
    pub fn name(&self) -> String {
        format!("lengths {}", self.lengths.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
    }

    /// Appends the numbers of a part, and returns whether it has this shape.
    #[inline]
    pub fn numbers(&self, part: &[i64], out: &mut Vec<i64>) -> bool {
        let mut at = HEADER;
        part.len() == self.size
            && self.fields.iter().all(|(places, is_list)| {
                let fits = !is_list || part[at] == places.len() as i64;
                at += usize::from(*is_list);
                out.extend_from_slice(&part[at..at + places.len()]);
                at += places.len();
                fits
            })
    }

    /// Writes the part of the unrolled rules that stands for this one, and returns whether it has this shape.
    #[inline]
    pub fn plain(&self, part: &[i64], out: &mut Vec<i64>) -> bool {
        out.clear();
        out.extend([(self.size - self.lengths.len()) as i64, 0]);
        self.numbers(part, out)
    }

    pub fn plain_region(&self, region: &Region) -> Option<Region> {
        let (mut low, mut high) = (Vec::new(), Vec::new());
        (self.plain(&region.low, &mut low) && self.plain(&region.high, &mut high))
            .then_some(Region { low, high })
    }
}

/// Whether search is likely to answer before rules could be unrolled and compiled.
pub fn is_tiny(region: &Region) -> bool {
    const TINY: u64 = 3_000;
    let sides = region.low.iter().zip(&region.high).skip(HEADER);
    let sides = sides.map(|(low, high)| low.unsigned_abs().max(high.unsigned_abs()).saturating_add(1));
    sides.fold(1, u64::saturating_mul) <= TINY
}
