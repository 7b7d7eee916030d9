//! Operations on numbers. Each checks only what the facts leave open, and adds to them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use grundy_lang::expr::{Arith, Compare};
use grundy_lang::numbers;

use super::Emitter;
use super::facts::{Interval, Operation};
use crate::{helpers, primes};

impl Emitter<'_, '_> {
    pub(super) fn arith(&mut self, op: Arith, a: Value, b: Value) -> Value {
        let constants = (self.facts.constant(a), self.facts.constant(b));
        if let (Some(a), Some(b)) = constants
            && let Ok(result) = numbers::arith(op, a, b)
        {
            return self.int(result);
        }
        match (op, constants) {
            (Arith::Add, _) => self.linear(op, a, b, &[(1, a), (1, b)]),
            (Arith::Sub, _) => self.linear(op, a, b, &[(1, a), (-1, b)]),
            (Arith::Mul, (Some(factor), _)) => self.linear(op, a, b, &[(factor.into(), b)]),
            (Arith::Mul, (_, Some(factor))) => self.linear(op, a, b, &[(factor.into(), a)]),
            (Arith::Pow, (_, Some(exponent @ 1..=4))) => {
                (1..exponent).fold(a, |power, _| self.arith(Arith::Mul, power, a))
            }
            (Arith::Pow, (Some(2), _)) => {
                let one = self.int(1);
                self.arith(Arith::Shl, one, b)
            }
            _ => self.once(Operation::Arith(op), &[a, b], |this| this.nonlinear(op, a, b)),
        }
    }

    /// Writes an operation, unless it was done on the way here.
    pub(super) fn once(
        &mut self,
        operation: Operation,
        arguments: &[Value],
        write: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        self.facts.recall(operation, arguments).unwrap_or_else(|| {
            let result = write(self);
            self.facts.remember(operation, arguments, result);
            result
        })
    }

    fn linear(&mut self, op: Arith, a: Value, b: Value, terms: &[(i128, Value)]) -> Value {
        let (x, y) = (self.facts.interval(a), self.facts.interval(b));
        let plain = x.corners(y, |x, y| match op {
            Arith::Add => x + y,
            Arith::Sub => x - y,
            _ => x * y,
        });
        let Some(form) = self.facts.sum(0, terms) else {
            let result = self.checked(op, a, b, plain.fits());
            return self.facts.atom(result, plain);
        };
        if let (true, Ok(constant)) = (form.terms.is_empty(), i64::try_from(form.constant)) {
            return self.int(constant);
        }
        let result = self.checked(op, a, b, plain.fits() || self.facts.bounds(&form).fits());
        // A constant that does not fit has faulted, and must not be mistaken for its wrapped value.
        if form.terms.is_empty() { result } else { self.facts.define(result, form) }
    }

    /// Adds, subtracts or multiplies.
    pub(super) fn checked(&mut self, op: Arith, a: Value, b: Value, fits: bool) -> Value {
        let ins = self.b.ins();
        let (result, overflow) = match op {
            Arith::Add if fits => return ins.iadd(a, b),
            Arith::Sub if fits => return ins.isub(a, b),
            _ if fits => return ins.imul(a, b),
            Arith::Add => ins.sadd_overflow(a, b),
            Arith::Sub => ins.ssub_overflow(a, b),
            _ => ins.smul_overflow(a, b),
        };
        self.fault_if(overflow);
        result
    }

    fn nonlinear(&mut self, op: Arith, a: Value, b: Value) -> Value {
        let (x, y) = (self.facts.interval(a), self.facts.interval(b));
        match op {
            Arith::Add | Arith::Sub | Arith::Mul => {
                let product = x.corners(y, |x, y| x * y);
                let result = self.checked(op, a, b, product.fits());
                if x.low >= 0 && self.facts.form(a) == self.facts.form(b) {
                    self.facts.assume_square(a, result);
                }
                self.facts.atom(result, product)
            }
            Arith::Div | Arith::Mod if y.low > 0 => self.divide_by_positive(op, a, b),
            Arith::Div | Arith::Mod => self.divide(op, a, b),
            Arith::Pow => {
                let most =
                    numbers::arith(op, x.magnitude().clamp(1, Interval::ANY.high) as i64, y.high as i64);
                let most = most.ok().filter(|_| y.low >= 0 && x.low > Interval::ANY.low);
                self.unit.may_fault |= most.is_none();
                let result = self.helper(helpers::arith(op), &[a, b]);
                let high = most.unwrap_or(i64::MAX);
                let low = if x.low >= 0 { x.low.min(1) } else { -i128::from(high) - 1 };
                self.facts.atom(result, Interval::new(low, high))
            }
            Arith::Gcd => {
                self.unit.may_fault |= x.low.min(y.low) == Interval::ANY.low;
                let result = self.helper(helpers::arith(op), &[a, b]);
                let low = i128::from(x.low > 0 || y.low > 0);
                self.facts.atom(result, Interval::new(low, x.magnitude().max(y.magnitude())))
            }
            Arith::Shl | Arith::Shr => self.shift(op, a, b),
            Arith::BitAnd | Arith::BitOr | Arith::BitXor => self.bitwise(op, a, b, x, y),
            Arith::Min | Arith::Max => self.extreme(op, a, b, x, y),
        }
    }

    fn divide_by_positive(&mut self, op: Arith, a: Value, b: Value) -> Value {
        let (x, y) = (self.facts.interval(a), self.facts.interval(b));
        let constant = self.facts.constant(b).filter(|&divisor| divisor > 0);
        let quotient = match constant {
            Some(divisor) if divisor.count_ones() == 1 => {
                self.b.ins().sshr_imm_u(a, i64::from(divisor.trailing_zeros()))
            }
            _ if x.low >= 0 => self.natural_quotient(a, x.high, b),
            _ => {
                // For a negative number, rounding down is `!(!a / b)`.
                let sign = self.b.ins().sshr_imm_u(a, 63);
                let natural = self.b.ins().bxor(a, sign);
                let quotient = self.natural_quotient(natural, x.magnitude(), b);
                self.b.ins().bxor(quotient, sign)
            }
        };
        let result = if op == Arith::Div {
            if let Some(divisor) = constant.map(i128::from) {
                self.facts.assume(0, &[(1, a), (-divisor, quotient)]);
                self.facts.assume(divisor - 1, &[(-1, a), (divisor, quotient)]);
            }
            self.facts.atom(quotient, x.corners(y, |x, y| x.div_euclid(y.max(1))))
        } else {
            let remainder = match constant {
                Some(divisor) if divisor.count_ones() == 1 => self.b.ins().band_imm_s(a, divisor - 1),
                _ => {
                    let multiple = self.product(quotient, b);
                    self.b.ins().isub(a, multiple)
                }
            };
            self.facts.assume(-1, &[(1, b), (-1, remainder)]);
            self.facts.atom(remainder, Interval::new(0, y.high - 1))
        };
        if x.low >= 0 {
            self.facts.assume_ordered(result, a);
        }
        result
    }

    /// Wrapping multiplication. Processors have few multipliers, so a shift and a sum are used if they will do.
    fn product(&mut self, a: Value, b: Value) -> Value {
        let factor = self.facts.constant(b).filter(|factor| (3..i64::MAX).contains(factor));
        for (near, op) in [(-1, Arith::Add), (1, Arith::Sub)] {
            if let Some(power) = factor.map(|factor| factor + near).filter(|power| power.count_ones() == 1) {
                let shifted = self.b.ins().ishl_imm_u(a, i64::from(power.trailing_zeros()));
                return self.checked(op, shifted, a, true);
            }
        }
        self.b.ins().imul(a, b)
    }

    /// `a // b`, for `a` in `0..=most` and a positive `b` that is not a constant power of two.
    fn natural_quotient(&mut self, a: Value, most: i128, b: Value) -> Value {
        let most = most.clamp(1, i64::MAX.into()) as u64;
        if let Some(divisor @ 3..) = self.facts.constant(b) {
            let (factor, shift) = reciprocal(divisor as u64, most);
            let factor = self.int(factor as i64);
            let product =
                if shift < 64 { self.b.ins().imul(a, factor) } else { self.b.ins().umulhi(a, factor) };
            return self.b.ins().ushr_imm_u(product, i64::from(shift % 64));
        }
        if most > u32::MAX.into() || !self.facts.interval(b).within(1, u32::MAX) {
            return self.b.ins().udiv(a, b);
        }
        let (a, b) = (self.b.ins().ireduce(I32, a), self.b.ins().ireduce(I32, b));
        let quotient = self.b.ins().udiv(a, b);
        self.b.ins().uextend(I64, quotient)
    }

    /// Leaves the rare divisors that are not positive to a helper.
    fn divide(&mut self, op: Arith, a: Value, b: Value) -> Value {
        if self.facts.interval(b).low == 0 {
            self.insist_at_least(b, 1);
            return self.divide_by_positive(op, a, b);
        }
        self.unit.may_fault = true;
        self.choose(
            |this, otherwise| {
                this.b.set_cold_block(otherwise);
                let zero = this.int(0);
                this.require_order(Compare::Gt, b, zero, otherwise);
                this.divide_by_positive(op, a, b)
            },
            |this| this.helper(helpers::arith(op), &[a, b]),
        )
    }

    fn shift(&mut self, op: Arith, a: Value, b: Value) -> Value {
        self.insist_at_least(b, 0);
        let (x, y, most) = (self.facts.interval(a), self.facts.interval(b), self.int(63));
        let by = self.arith(Arith::Min, b, most);
        if op == Arith::Shr {
            let result = self.b.ins().sshr(a, by);
            if x.low >= 0 {
                self.facts.assume_ordered(result, a);
            }
            return self.facts.atom(result, x.corners(y, |x, y| x >> y.clamp(0, 63)));
        }
        let (result, shifted) = (self.b.ins().ishl(a, by), x.corners(y, |x, y| x << y.clamp(0, 63)));
        if !shifted.fits() || y.high > 63 {
            let back = self.b.ins().sshr(result, by);
            let lost = self.b.ins().icmp(IntCC::NotEqual, back, a);
            let far = self.b.ins().icmp(IntCC::SignedGreaterThan, b, most);
            let nonzero = self.b.ins().icmp_imm_s(IntCC::NotEqual, a, 0);
            let too_far = self.b.ins().band(far, nonzero);
            let overflow = self.b.ins().bor(lost, too_far);
            self.fault_if(overflow);
        }
        self.facts.atom(result, shifted)
    }

    fn bitwise(&mut self, op: Arith, a: Value, b: Value, x: Interval, y: Interval) -> Value {
        let result = match op {
            Arith::BitAnd => self.b.ins().band(a, b),
            Arith::BitOr => self.b.ins().bor(a, b),
            _ => self.b.ins().bxor(a, b),
        };
        let power = (x.magnitude().max(y.magnitude()) as u128 + 1).next_power_of_two() as i128;
        let mut interval = Interval::new(if x.low.min(y.low) >= 0 { 0 } else { -power }, power - 1);
        for (side, known) in [(a, x), (b, y)] {
            if op == Arith::BitAnd && known.low >= 0 {
                interval.low = 0;
                self.facts.assume_ordered(result, side);
            }
        }
        self.facts.atom(result, interval)
    }

    fn extreme(&mut self, op: Arith, a: Value, b: Value, x: Interval, y: Interval) -> Value {
        let (gap, least) = (self.facts.difference(a, b), op == Arith::Min);
        if gap.high <= 0 || gap.low >= 0 {
            return if (gap.high <= 0) == least { a } else { b };
        }
        let result = if least { self.b.ins().smin(a, b) } else { self.b.ins().smax(a, b) };
        let sign = if least { 1 } else { -1 };
        for side in [a, b] {
            self.facts.assume(0, &[(sign, side), (-sign, result)]);
        }
        self.facts.atom(result, x.corners(y, if least { i128::min } else { i128::max }))
    }

    pub(super) fn isqrt(&mut self, number: Value) -> Value {
        self.once(Operation::Root, &[number], |this| {
            this.insist_at_least(number, 0);
            let known = this.facts.interval(number);
            let root = this.choose(
                |this, otherwise| {
                    // Up to here, a rounded square root is never a whole number too large.
                    let exact = this.int(1 << 50);
                    this.b.set_cold_block(otherwise);
                    this.require_order(Compare::Le, number, exact, otherwise);
                    let real = this.b.ins().fcvt_from_sint(F64, number);
                    let root = this.b.ins().sqrt(real);
                    this.b.ins().fcvt_to_sint_sat(I64, root)
                },
                |this| this.helper(helpers::isqrt, &[number]),
            );
            this.facts.assume_ordered(root, number);
            this.facts.atom(root, Interval::new(known.low.max(0).isqrt(), known.high.max(0).isqrt()))
        })
    }

    /// A kernel looks up numbers that it knows to be small.
    pub(super) fn is_prime(&mut self, number: Value) -> Value {
        let known = self.facts.interval(number);
        let sieve = u64::try_from(known.high).ok().filter(|_| self.in_kernel).and_then(primes::sieve);
        let truth = if let Some(sieve) = sieve {
            let (zero, sieve) = (self.int(0), self.int(sieve.as_ptr() as i64));
            let number = self.arith(Arith::Max, number, zero);
            let word = self.b.ins().ushr_imm_u(number, 6);
            let address = self.slot(sieve, word);
            let word = self.load(address, 0);
            let bits = self.b.ins().ushr(word, number);
            self.b.ins().band_imm_s(bits, 1)
        } else {
            self.helper(helpers::is_prime, &[number])
        };
        self.facts.atom(truth, Interval::BOOL)
    }

    pub(super) fn popcount(&mut self, number: Value) -> Value {
        self.insist_at_least(number, 0);
        let count = self.b.ins().popcnt(number);
        self.facts.assume_ordered(count, number);
        self.facts.atom(count, Interval::new(0, 63))
    }
}

/// A factor and a shift for which `a * factor >> shift` is `a / divisor` for every `a` up to `most`, which is
/// below 2^63. If the shift is under 64, the product fits 64 bits.
fn reciprocal(divisor: u64, most: u64) -> (u64, u32) {
    let (divisor, most) = (u128::from(divisor), u128::from(most));
    let exact = |shift: u32| {
        // Rounding the factor up adds less than 1 / divisor to the quotient, if the excess is this small.
        let factor = (1u128 << shift).div_ceil(divisor);
        let close = (factor * divisor - (1 << shift)) * most < 1 << shift;
        let factor = u64::try_from(factor).ok().filter(|_| close)?;
        (shift >= 64 || u128::from(factor) * most <= u64::MAX.into()).then_some((factor, shift))
    };
    (0..128).find_map(exact).expect("63 more than the bits of the divisor is such a shift")
}
