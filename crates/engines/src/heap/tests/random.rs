//! Seeded rule files: codes in many spellings, and rules that only look like codes.

use fastrand::Rng;

/// Moves that leave at most one heap. `K`, `J` and `C` stand for small numbers, and `W` for a larger one.
pub const TAKES: &[&str] = &[
    "n - K",
    "split(n - K)",
    "split() if n == K",
    "0 if n == K",
    "n - K if n > K",
    "n - k for k in [K, J + 3, 7]",
    "n - k for k in K..W",
    "n - k for k in 1..min(W, n) if k != J",
    "n - k for k in 1..n if k in [1, K, W]",
    "n - k for k in 1..W if is_prime(k)",
    "n - k * k for k in 1..W",
    "n - 2 * k for k in 1..W",
    "m for m in 0..n if K <= n - m <= W",
    "m for m in [n - K, n - W]",
    "m for m in n - W..n - K if m > C",
    "m for m in C..W if m < n",
    "max(n - K, 0) if n > 0",
    "(n - K if n % 2 == 0 else n - J)",
    "n - 1 - n % 3",
    "n - k for k in 1..3 if (n - k) % 4 != C",
    "n - [K, J, 5][n % 3]",
    "n - K if any(n % 5 == r for r in [C, 4])",
];

/// Moves that take any amount.
pub const RUNS: &[&str] = &["n - k for k in K..n", "m for m in C..n - K", "n - k for k in 1..n if k != K"];

/// Moves that split.
pub const SPLITS: &[&str] = &[
    "split(a, n - k - a) for k in 1..K, a in 0..n-k",
    "split(a, n - K - a) for a in 0..n",
    "split(a, n - K - a) for a in 1..(n - K) // 2",
    "split(a, n - K - a) for a in 1..(n - K) >> 1",
    "split(i, n - i - K) for i in 0..n-K",
    "split(i - 1, n - i - 1) for i in 1..n-1",
    "split(a, b) for a in 0..n, b in 0..n if a + b == n - K",
    "split(a, b) for k in [K, J], a in 0..n, b in a..n if a + b + k == n",
    "split(a, b) for a in 1..n, b in 1..n if n - a - b in [C, J]",
    "split(a, b) for a in 1..n, b in 1..a if C <= n - a - b <= 3",
    "split(a, b) for a in 0..n let b = n - K - a if a <= b",
    "split(a, b) for a in 0..n let b = n - C - a if a > 0 and b > 0",
    "split(a, b) for a in 0..n let b = n - C - a if min(a, b) >= K",
    "split(a, b) for a in 1..n let b = n - C - a if b > 0 and abs(a - b) > J",
    "split(a, n - a) for a in 1..n if 2 * a < n",
    "split(a, n - a) for a in 1..n-1 if a != n - a",
    "split(a, n - k - a) for k in 1..4, a in 1..n if k != J",
    "split(a, n - k - a) for k in 1..n, a in 0..n if k <= K",
    "split(a, n - K - a) for a in 0..n if a != J",
    "split(a, n - K - a) for a in C..min(n, W)",
    "split(a, n - K - a) for a in (n - K) // 2..n",
    "split(p for p in [a, n - K - a]) for a in 0..n",
    "split([a, n - K - a]) for a in C..n",
    "split(C, n - K - C)",
    "split(1, 1, n - 2 - K)",
];

/// Guards that keep a code a code.
const GUARDS: &[&str] = &[
    "n >= K",
    "n == W",
    "n != W",
    "n < W",
    "n > W",
    "n % 2 == 0",
    "n % 3 != C",
    "n & 1 == 1",
    "n // 3 > K",
    "(n > W or is_prime(n))",
    "not (K < n < W)",
];

const POSITIONS: &[&str] = &["n", "n", "n", "n", "n in 1..", "n in 3..", "n in 0..9 * W"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn fill(rng: &mut Rng, pattern: &str) -> String {
    let numbers = [("K", 1..5), ("J", 1..5), ("C", 0..3), ("W", 10..40)];
    numbers
        .into_iter()
        .fold(pattern.into(), |text, (name, range)| text.replace(name, &rng.u32(range).to_string()))
}

/// A game that the engine must accept, with moves of the given kinds.
pub fn code(rng: &mut Rng, kinds: &[&[&str]]) -> String {
    let position = pick(rng, POSITIONS);
    let mut text = format!("position {}\n", fill(rng, position));
    for _ in 0..rng.usize(1..4) {
        let kind = kinds[rng.usize(..kinds.len())];
        let mut line = format!("move {}", pick(rng, kind));
        if rng.usize(..3) == 0 {
            line = format!("{line} if {}", pick(rng, GUARDS));
        }
        text += &(fill(rng, &line) + "\n");
    }
    text
}

fn term(rng: &mut Rng, names: &[&str]) -> String {
    let (x, y) = (pick(rng, names), pick(rng, names));
    let forms = [
        "X",
        "X",
        "X",
        "C",
        "W",
        "X + K",
        "X - K",
        "X - Y",
        "n - X - C",
        "X + Y",
        "2 * X",
        "3 * X - Y",
        "X // 2",
        "X % 3",
        "min(X, W)",
        "max(X, Y - K)",
        "abs(X - Y)",
        "W // (X - J)",
        "X * Y",
        "(X - W) // -2",
        "X & 5",
    ];
    let form = pick(rng, &forms);
    fill(rng, form).replace('X', x).replace('Y', y)
}

/// A game of arbitrary small arithmetic, which may or may not be a code, and may fail or grow.
pub fn near_miss(rng: &mut Rng) -> String {
    let position = pick(rng, &["n", "n", "n in 2..", "n in -2..", "n in 0..70"]);
    let mut text = format!("position {position}\n");
    for _ in 0..rng.usize(1..3) {
        let (mut names, mut clauses) = (vec!["n"], String::new());
        for name in ["a", "b"] {
            let mut end = |usual| if rng.bool() { fill(rng, usual) } else { term(rng, &names) };
            clauses += &format!(" for {name} in ({})..min(n, {})", end("C"), end("n"));
            names.push(name);
            for _ in 0..rng.usize(..2) {
                let relation = pick(rng, &["==", "!=", "<", "<=", ">", ">="]);
                clauses += &format!(" if ({}) {relation} ({})", term(rng, &names), term(rng, &names));
            }
        }
        let targets = [
            "split(a, n - K - a)",
            "split(b, n - C - b)",
            "split(a, b)",
            "n - K - a",
            "n - b",
            "b - K",
            "n - K",
        ];
        let target = pick(rng, &targets);
        text += &format!("move {}{clauses}\n", fill(rng, target));
    }
    text
}
