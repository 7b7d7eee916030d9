use std::sync::Arc;

use grundy_lang::flat::Options;
use grundy_lang::{Error, Evaluator, Interpreter, notation, parse};
use grundy_theory::{Budget, Player};

/// The options of the position in which every field has its default.
pub fn options(text: &str) -> Result<String, Error> {
    let (rules, budget) = (Arc::new(parse(text)?), Budget::default());
    let mut interpreter = Interpreter::new(rules.clone(), budget.clone());
    let (start, mut out) = (interpreter.start(0, Vec::new())?, Options::new(&budget));
    interpreter.ending(&start)?;
    interpreter.options(&start, Player::Left, &mut out)?;
    Ok(out.iter().map(|(_, sum)| notation::sum(&rules, sum)).collect::<Vec<_>>().join("; "))
}

#[test]
fn rules_give_their_options() {
    for (text, expected) in [
        ("position n = 3\nmove n - 4\nmove n - 1", "2"),
        ("position n = 2\nmove split(a, n - k - a) for k in 1..2, a in 0..n-k", "0 + 1; 1 + 0; 0 + 0"),
        (
            "position left = 5, turn = 2\nmove (left - k, turn + 1) for k in 1..min(turn, left)",
            "(4, 3); (3, 3)",
        ),
        ("param top = 4\nposition x in 0..top = 3\nmove x + 1\nmove 2 * x if x > 0", "4"),
        ("position a = 2, b in 0..a = a\nmove (a - 1, b)\nmove (a - 1, b - 1)", "(1, 1)"),
        ("position n = 5\nmove n // 2 if n % 2 == 0 else n - 1", "4"),
        ("position x = 2, y = 1\nmove p for p in [(x - 1, y), (x, y - 2)]", "(1, 1)"),
        ("position x = 2, y = 1\ndef w = 2 * x + y\ndef half(k) = w // k\nmove (half(2), 0)", "(2, 0)"),
        (
            "position n = 3\nmove split([1, 2])\nmove split(k for k in 1..n)\nmove split()",
            "1 + 2; 1 + 2 + 3; (nothing)",
        ),
        ("position n: int = 0\nmove n - 1", "-1"),
        ("position xs: bag = [1, 0]\nmove xs.take(i, 1) for i in indices(xs)", "[0, 0]"),
        ("position s: set = 1..2\nmove s - {x} for x in s", "{2}; {1}"),
        ("position s = \"abb\"\nmove s[:i] + s[i+k:] for i, n in runs(s), k in 1..n", "bb; ab; a"),
        ("position b: grid = \"###\"\nmove split(regions(b - [c])) for c in cells(b)", "##; # + #; ##"),
        ("position n = 2\nleft move n - 1\nright move n - 2", "1"),
        ("position n = 2\nmove late(n)\nstage late(a, b = a + 1)\nmove (a, 0)", "late(2, 3)"),
        (
            "position n = 2\nmove n - k for k in 1..3\nbecomes split(heap(1), heap(2)) if n <= 0\nstage heap(h)",
            "1; heap(1) + heap(2)",
        ),
        ("position end = 2, first = 1, move = 0\nmove (end - first, first([0]), move)", "(1, 0, 0)"),
    ] {
        assert_eq!(options(text).unwrap_or_else(|error| error.to_string()), expected, "{text}");
    }
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let clean = "# A game.\nposition n = 5\n\nmove n - k\n  for k in 1..3 if k != 2";
    for text in [
        format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("  ", "\t").replace(' ', "\u{a0}"),
        clean.replace('-', "−").replace("!=", "≠"),
        clean.lines().map(|line| format!("    {line}  \n")).collect(),
        clean.replace("\nmove", "\n move"),
    ] {
        assert_eq!(options(&text).unwrap(), "4; 2", "{text:?}");
    }
}
