use grundy_lang::Error;

use crate::expressions::evaluate;
use crate::moves::options;

const BAD_RULES: &[&str] = &[
    "",
    "# only a comment",
    "move n - 1",
    "postion n",
    "position n\nposition m",
    "position n, n",
    "position if",
    "position stones\nmove stone - 1",
    "position n\nmove n / 2",
    "position n\nmove n ^ 2",
    "position n\nmove 2n",
    "position n\nmove n - 0.5",
    "position n\nmove n - 1 if n = 3",
    "position n\nmove n - 1 if n % 2",
    "position n\nmove n - 1 if n > 1 && n < 5",
    "position n\nmove n - k for k in range(1, n + 1)",
    "position n\nmove n - k for k in n",
    "position n\nmove n - k for k in 1..",
    "position n\nmove n - k\nfor k in 1..3",
    "position n\nmove n - [1, 2]",
    "position n\nmove (n - 1\nmove n - 2",
    "position n\nmove (1, n - 1)",
    "position x, y, z\nmove (x - 1, y)",
    "position x, y\nmove x - 1",
    "position n\nmove n - 1 if isprime(n)",
    "position n\nmove n - 1 if losing(n - 1)",
    "position n\nmove abs(n, 1)",
    "position n\nmove reverse(n)",
    "position n\nmove n - 1 for a, b in 1..3",
    "position n\nmove split(1, n - 2)\nend if n == 0: last mover wins",
    "position n\nend if n == 0: I win",
    "position n\nplay misery",
    "position n\ndef f(k) = g(k)\ndef g(k) = k\nmove f(n)",
    "position n\ndef f(k) = f([k])\nmove f(n)",
    "position n\ndef f(k) = k + m",
    "position n\nAlice move n - 1",
    "position heaps: bga",
    "position s: set\nmove s + [1]",
    "position n\nmove n - 1 as \"take {k\"",
    "position n\nmove 99999999999999999999",
    "position n = 3\nmove n * 2**62",
    "position n = 3\nmove n // (n - 3)",
    "position xs = [1]\nmove xs.remove(2)",
    "position xs = [1]\nmove [xs[i - 1] for i in indices(xs)]",
    "position n in 1..5 = 9",
    "use nim",
];

const BAD_QUERIES: &[&str] =
    &["winning(n)", "winning(1, 2)", "winning(1, k = 2)", "count(k for k in 1..)", "1 +"];

#[test]
fn errors_name_their_cause() {
    let rules = BAD_RULES.iter().map(|text| (text, options(text)));
    let queries = BAD_QUERIES.iter().map(|text| (text, evaluate(text)));
    let report =
        rules.chain(queries).map(|(text, result)| format!("{text:?}\n    {}\n", result.unwrap_err()));
    insta::assert_snapshot!(report.collect::<String>());
}

#[test]
fn an_error_quotes_and_marks_the_source() {
    let Err(Error::Input(error)) = options("position stones\r\nmove stones − é") else {
        panic!("no error")
    };
    insta::assert_snapshot!(error.render("error"));
}

/// Whatever is cut from a file or doubled in it, the result is rules or a message.
#[test]
fn damaged_files_never_panic() {
    let clean = "param k = [1, 2]\nposition xs: bag in 0..9 = [3, 1], s = \"ab\"\ndef f(a) = a if a < 2 else f(a - 2)\n\
        move (xs.replace(h, f(h) - d), s[1:]) for h in xs, d in k if {h} <= {1, 3} scores d as \"take {d}\"\n\
        end if len(s) == 0: left wins\n";
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let from = random.usize(..clean.len());
        let to = clean.len().min(from + random.usize(1..8));
        let (head, tail) = if random.bool() { (from, to) } else { (to, from) };
        if let Err(Error::Input(error)) = options(&format!("{}{}", &clean[..head], &clean[tail..])) {
            refused += usize::from(error.render("error").starts_with("error: "));
        }
    }
    assert!(options(clean).is_ok() && refused > 3000, "{refused}");
}
