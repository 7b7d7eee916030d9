//! Arithmetic on 64-bit numbers, shared by the interpreter and native code. Nothing wraps.

use num_integer::Integer;
use num_prime::nt_funcs::{factorize64, is_prime64};

use crate::expr::Arith;

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
    /// The operation needs a natural number here; the text names the place.
    Negative(&'static str),
}

/// Applies `op`, with Python's rounding.
#[inline]
pub fn arith(op: Arith, a: i64, b: i64) -> Result<i64, Undefined> {
    let result = match op {
        Arith::Add => a.checked_add(b),
        Arith::Sub => a.checked_sub(b),
        Arith::Mul => a.checked_mul(b),
        Arith::Div | Arith::Mod if b == 0 => return Err(Undefined::DivisionByZero),
        Arith::Div if b == -1 => a.checked_neg(),
        Arith::Mod if b == -1 => Some(0),
        Arith::Div => Some(Integer::div_floor(&a, &b)),
        Arith::Mod => Some(a.mod_floor(&b)),
        Arith::Pow if b < 0 => return Err(Undefined::Negative("an exponent")),
        // Only -1, 0 and 1 survive an exponent past 64, and for those only its parity matters.
        Arith::Pow => a.checked_pow(b.min(64 + b % 2) as u32),
        Arith::Shl | Arith::Shr if b < 0 => return Err(Undefined::Negative("a shift")),
        Arith::Shl => i64::try_from(i128::from(a) << b.min(64)).ok(),
        Arith::Shr => Some(a >> b.min(63)),
        Arith::BitAnd => Some(a & b),
        Arith::BitOr => Some(a | b),
        Arith::BitXor => Some(a ^ b),
        Arith::Min => Some(a.min(b)),
        Arith::Max => Some(a.max(b)),
        Arith::Gcd => i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok(),
    };
    result.ok_or(Undefined::Overflow)
}

fn natural(number: i64, place: &'static str) -> Result<u64, Undefined> {
    u64::try_from(number).map_err(|_| Undefined::Negative(place))
}

/// The square root, rounded down.
pub fn isqrt(number: i64) -> Result<i64, Undefined> {
    Ok(natural(number, "the argument of `isqrt`")?.isqrt() as i64)
}

/// The number of ones in binary.
pub fn popcount(number: i64) -> Result<i64, Undefined> {
    Ok(natural(number, "the argument of `popcount`")?.count_ones().into())
}

/// Exact for every 64-bit number. Nothing below 2 is prime.
pub fn is_prime(number: i64) -> bool {
    u64::try_from(number).is_ok_and(is_prime64)
}

/// Replaces `out` with the prime factors, ascending and with repeats. 0 and 1 have none.
pub fn prime_factors(number: i64, out: &mut Vec<i64>) -> Result<(), Undefined> {
    let mut rest = natural(number, "a number to factorise")?;
    out.clear();
    // Trial division settles the numbers that games meet most, and allocates nothing.
    let mut trial = 2;
    while trial < 1 << 10 && trial * trial <= rest {
        while rest % trial == 0 {
            out.push(trial as i64);
            rest /= trial;
        }
        trial += 1 + trial % 2;
    }
    if trial * trial <= rest {
        for (prime, power) in factorize64(rest) {
            out.extend(std::iter::repeat_n(prime as i64, power));
        }
    } else if rest > 1 {
        out.push(rest as i64);
    }
    Ok(())
}

/// Replaces `out` with the divisors, ascending, 1 and the number included. 0 has none.
pub fn divisors(number: i64, out: &mut Vec<i64>) -> Result<(), Undefined> {
    prime_factors(number, out)?;
    if number == 0 {
        return Ok(());
    }
    let factors = out.len();
    out.push(1);
    let mut fresh = factors;
    for index in 0..factors {
        // A repeated prime multiplies only the divisors that its last copy made.
        let from = if index > 0 && out[index - 1] == out[index] { fresh } else { factors };
        fresh = out.len();
        for old in from..fresh {
            out.push(out[old] * out[index]);
        }
    }
    out.drain(..factors);
    out.sort_unstable();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divisors_match_trial() {
        let mut found = Vec::new();
        for n in (0..400).chain([720_720, 1_048_576, 1_031 * 1_033]) {
            divisors(n, &mut found).unwrap();
            assert_eq!(found, (1..=n).filter(|d| n % d == 0).collect::<Vec<_>>(), "{n}");
        }
    }

    #[test]
    fn edges_round_down_or_fail() {
        use Arith::*;
        assert_eq!(arith(Div, -7, 2), Ok(-4));
        assert_eq!(arith(Mod, -7, 2), Ok(1));
        assert_eq!(arith(Mod, 7, -2), Ok(-1));
        assert_eq!(arith(Mod, i64::MIN, -1), Ok(0));
        assert_eq!(arith(Div, i64::MIN, -1), Err(Undefined::Overflow));
        assert_eq!(arith(Pow, -1, i64::MAX), Ok(-1));
        assert_eq!(arith(Pow, 2, 63), Err(Undefined::Overflow));
        assert_eq!(arith(Shl, 0, 500), Ok(0));
        assert_eq!(arith(Shl, 1, 63), Err(Undefined::Overflow));
        assert_eq!(arith(Shl, -1, 63), Ok(i64::MIN));
        assert_eq!(arith(Shr, -5, 500), Ok(-1));
        assert_eq!(arith(Gcd, i64::MIN, 0), Err(Undefined::Overflow));
    }
}
