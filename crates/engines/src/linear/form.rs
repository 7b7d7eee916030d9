//! Affine forms over a fixed set of numbered unknowns.

use std::ops::{Add, Mul, Neg, Range, Sub};

/// The most fields that a position may have. They take the first slots.
pub const FIELDS: usize = 10;

/// The slots of what a move chooses.
pub const CHOICES: Range<usize> = FIELDS..2 * FIELDS;

/// The slots of the option from which moves are taken back, of how many options in a row, and of a counter.
pub const OPTION: usize = 2 * FIELDS;
pub const LENGTH: usize = 3 * FIELDS;
pub const COUNTER: usize = LENGTH + 1;

pub const SLOTS: usize = COUNTER + 1;

/// Sums of products of these cannot overflow.
const MAX_FACTOR: i128 = 1 << 16;
const MAX_CONSTANT: i128 = 1 << 100;

/// A value for each slot.
pub type Frame = [i64; SLOTS];

/// The least and the greatest value of something.
pub type Interval = (i128, i128);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub terms: [i32; SLOTS],
    pub constant: i128,
    /// Its numbers grew too large. It then stands for nothing, and so does all that is made from it.
    pub wild: bool,
}

impl Form {
    pub fn number(constant: impl Into<i128>) -> Self {
        Self { constant: constant.into(), ..Self::default() }
    }

    pub fn slot(slot: usize) -> Self {
        let mut form = Self::default();
        form.terms[slot] = 1;
        form
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i128, other: &Self) -> Self {
        if other.wild || factor.abs() > MAX_FACTOR {
            return Self { wild: true, ..self };
        }
        self.constant += factor * other.constant;
        let mut largest = 0;
        for (term, &more) in self.terms.iter_mut().zip(&other.terms) {
            let sum = i64::from(*term) + factor as i64 * i64::from(more);
            (*term, largest) = (sum as i32, largest.max(sum.abs()));
        }
        if i128::from(largest) > MAX_FACTOR || self.constant.abs() > MAX_CONSTANT {
            return Self { wild: true, ..Self::default() };
        }
        self
    }

    /// The slots that it reads, with their factors.
    pub fn factors(&self) -> impl Iterator<Item = (usize, i128)> + '_ {
        self.terms.iter().enumerate().filter(|term| *term.1 != 0).map(|(slot, &term)| (slot, term.into()))
    }

    pub fn reads(&self, slots: Range<usize>) -> bool {
        self.terms[slots].iter().any(|&term| term != 0)
    }

    pub fn as_number(&self) -> Option<i128> {
        (!self.wild && !self.reads(0..SLOTS)).then_some(self.constant)
    }

    pub fn is_opposite(&self, other: &Self) -> bool {
        self.terms.iter().zip(&other.terms).all(|(a, b)| a + b == 0)
    }

    /// The form with `value` in place of a slot.
    pub fn with(mut self, slot: usize, value: &Self) -> Self {
        match std::mem::take(&mut self.terms[slot]) {
            0 => self,
            factor => self.plus(factor.into(), value),
        }
    }

    /// The form with `values` in place of the first slots, all at once.
    pub fn at(&self, values: &[Self]) -> Self {
        let mut rest = *self;
        rest.terms[..values.len()].fill(0);
        let terms = self.factors().take_while(|term| term.0 < values.len());
        terms.fold(rest, |sum, (slot, factor)| sum.plus(factor, &values[slot]))
    }

    /// Its values when each slot stays in its interval, whose ends fit 64 bits.
    pub fn interval(&self, slots: &[Interval]) -> Interval {
        self.factors().fold((self.constant, self.constant), |(least, most), (slot, factor)| {
            let (a, b) = (factor * slots[slot].0, factor * slots[slot].1);
            (least + a.min(b), most + a.max(b))
        })
    }
}

impl Add for Form {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(1, &other)
    }
}

impl Sub for Form {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(-1, &other)
    }
}

impl Mul<i128> for Form {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        Self::default().plus(factor, &self)
    }
}

impl Neg for Form {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

/// A form made ready for inner loops. It computes modulo 2^64, which is exact when the result fits.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub terms: Vec<(usize, i64)>,
    pub constant: i64,
}

impl Sum {
    /// None unless its values fit with room to spare.
    pub fn new(form: &Form, slots: &[Interval]) -> Option<Self> {
        let (least, most) = form.interval(slots);
        let terms = form.factors().map(|(slot, factor)| (slot, factor as i64)).collect();
        (!form.wild && most.max(-least) < 1 << 61).then_some(Self { terms, constant: form.constant as i64 })
    }

    #[inline]
    pub fn value(&self, frame: &[i64]) -> i64 {
        let products = self.terms.iter().map(|&(slot, factor)| factor.wrapping_mul(frame[slot]));
        products.fold(self.constant, i64::wrapping_add)
    }

    #[inline]
    pub fn factor(&self, slot: usize) -> i64 {
        self.terms.iter().find(|term| term.0 == slot).map_or(0, |term| term.1)
    }
}
