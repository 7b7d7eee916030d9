//! Numbers at the edges of 64 bits, with and without the facts that let checks be left out.

use grundy_lang::flat;

use crate::{compare, parse};

const EDGES: [i64; 19] = [
    i64::MIN,
    i64::MIN + 1,
    -(1 << 32),
    -64,
    -7,
    -2,
    -1,
    0,
    1,
    2,
    3,
    10,
    62,
    63,
    64,
    3_037_000_500,
    (1 << 50) + 1,
    i64::MAX - 1,
    i64::MAX,
];

const OPERATORS: [&str; 11] = ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "xor"];

/// Compares a move rule at every pair of edges, and returns how many had options and how many an error.
fn at_edges(rule: &str) -> (usize, usize) {
    let text = format!("position a: int, b: int\nmove {rule}");
    let pairs = EDGES.iter().flat_map(|&a| EDGES.map(|b| flat::part(0, &[a.into(), b.into()])));
    compare(&text, &parse(&text), &pairs.collect::<Vec<_>>(), 0)
}

#[test]
fn operators_agree_at_the_edges() {
    for op in OPERATORS {
        for guard in ["true", "a >= 0 and b > 0", "0 <= a <= 64 and 0 <= b <= 3", "a < 0 and b >= 0"] {
            assert!(at_edges(&format!("(a {op} b, 0) if {guard}")).0 > 0);
        }
        for constant in ["(-1)", "1", "2", "3", "8", "63", "10_000_000_000"] {
            at_edges(&format!("(a {op} {constant}, 0) if b == 0\nmove ({constant} {op} a, 1) if b == 1"));
        }
    }
}

#[test]
fn functions_agree_at_the_edges() {
    for call in
        ["gcd(a, b)", "isqrt(a)", "popcount(a)", "abs(a)", "sum([a, b, 1])", "prod([a, b, 2])", "lcm(a, b)"]
    {
        let (moving, failing) = at_edges(&format!("({call}, max(min(a, b), 3))"));
        assert!(moving > 0 && failing > 0, "{call}");
    }
    at_edges("(len(divisors(a)), sum(prime_factors(a))) if b == 0 and not is_prime(a)");
}

#[test]
fn an_arm_that_is_not_taken_cannot_fail() {
    assert_eq!(at_edges("(a + 1 if a < 5 else a - 1, b * 2 if -9 < b < 9 else b)").1, 0);
    assert_eq!(at_edges("(a, b) if a < 0 or (b > 0 and a - b > 0)").1, 0);
    assert!(at_edges("(a + 1 if a > 5 else a, b)").1 > 0);
}

#[test]
fn loops_reach_the_ends_of_64_bits() {
    assert!(at_edges("(k, 0) if b > 1 << 62 and a > 1 << 62 for k in a..b").0 > 0);
    assert!(at_edges("(k, sum(j - b for j in a..b)) if b < -(1 << 62) for k in a..b").0 > 0);
}

/// Comparisons that the facts may settle wrongly show up as a missing or an extra option.
#[test]
fn random_arithmetic_agrees() {
    fn number(random: &mut fastrand::Rng, depth: usize) -> String {
        const LEAVES: [&str; 12] = ["a", "a", "b", "b", "k", "k", "0", "1", "2", "3", "(-5)", "(1 << 62)"];
        if depth == 0 {
            return random.choice(LEAVES).unwrap().into();
        }
        let [x, y] = [depth - 1, random.usize(..depth)].map(|depth| number(random, depth));
        match random.usize(..20) {
            op @ ..11 => format!("({x} {} {y})", OPERATORS[op]),
            11 | 12 => format!("({x} - {y})"),
            13 => format!("min({x}, {y})"),
            14 => format!("max({x}, {y})"),
            15 => format!("isqrt({x})"),
            16 => format!("sum({x} for j in 0..{y} % 4)"),
            17 => format!("[{x}, 4, {y}][k]"),
            _ => format!("({x} if {} else {y})", condition(random, depth - 1)),
        }
    }
    fn condition(random: &mut fastrand::Rng, depth: usize) -> String {
        let op = random.choice(["<", "<=", "==", "!=", ">", ">="]).unwrap();
        format!("{} {op} {}", number(random, depth), number(random, depth.min(1)))
    }
    let random = &mut fastrand::Rng::with_seed(1);
    let mut moving = 0;
    for _ in 0..120 {
        let guard = random.choice(["true", "a >= 0", "0 < a < 70 and -8 < b < 70", "a > b > 0"]).unwrap();
        let range =
            random.choice(["0..2", "1..min(a, 3)", "max(b, -2)..min(a, 2)", "0..isqrt(a % 20)"]).unwrap();
        let (test, value, shown) = (condition(random, 1), number(random, 3), condition(random, 2));
        moving +=
            at_edges(&format!("({value}, 1 if {shown} else 0) if {guard} for k in {range} if {test}")).0;
    }
    assert!(moving > 1000);
}
