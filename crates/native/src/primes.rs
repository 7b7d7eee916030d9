//! Tables of small primes, for rules that test a number in every move.

use std::sync::OnceLock;

use grundy_lang::numbers;

/// The sizes of the tables. Each is made when it is first needed, and the largest takes 2 MiB.
const SIZES: [usize; 3] = [1 << 16, 1 << 20, 1 << 24];

/// One bit for each number, at least up to `most`, which is set for a prime. Large numbers have no table.
pub fn sieve(most: u64) -> Option<&'static [u64]> {
    static SIEVES: [OnceLock<Vec<u64>>; SIZES.len()] = [const { OnceLock::new() }; SIZES.len()];
    let (&size, sieve) = SIZES.iter().zip(&SIEVES).find(|&(&size, _)| most < size as u64)?;
    Some(sieve.get_or_init(|| {
        let mut words = vec![0xaaaa_aaaa_aaaa_aaaa; size / 64];
        // Every odd number is marked so far, which is wrong of 1 and 2.
        words[0] ^= 0b110;
        for prime in (3..=size.isqrt()).step_by(2) {
            if words[prime / 64] >> (prime % 64) & 1 == 1 {
                for multiple in (prime * prime..size).step_by(2 * prime) {
                    words[multiple / 64] &= !(1 << (multiple % 64));
                }
            }
        }
        words
    }))
}

/// As [`numbers::is_prime`], with the smallest table.
pub fn is_prime(number: i64) -> bool {
    match sieve(0).and_then(|words| words.get(number as usize / 64)) {
        Some(word) => word >> (number % 64) & 1 == 1,
        None => numbers::is_prime(number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_hold_the_primes() {
        assert!((-70..70_000).all(|number| is_prime(number) == numbers::is_prime(number)));
        let count = |most| sieve(most).map(|words| words.iter().map(|word| word.count_ones()).sum::<u32>());
        assert_eq!([1 << 16, 1 << 20, 1 << 24].map(count), [Some(82_025), Some(1_077_871), None]);
    }
}
