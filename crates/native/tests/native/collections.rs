//! Lists of every shape, ranges at any depth, stages, sides and scores.

use grundy_lang::Interpreter;
use grundy_theory::Budget;

use crate::{compare, parse};

/// Compares the evaluators on play from the default start, and returns how many parts had an error.
fn from_start(text: &str) -> usize {
    let rules = parse(text);
    let defaults = vec![None; rules.stages[0].fields.len()];
    let start = Interpreter::new(rules.clone(), Budget::default()).start(0, defaults).unwrap();
    let (moving, failing) = compare(text, &rules, &[start], 60);
    assert!(moving + failing > 0, "{text}");
    failing
}

#[test]
fn list_operations_agree() {
    for result in [
        "xs[i:j] + [i] + xs[j:] + []",
        "xs[i:][:j] if i < j else []",
        "sorted(xs + xs)[j:j + 3]",
        "list(set(xs + [i * i]))[:4]",
        "[x + 1 for x in xs[i:] if x != j]",
        "[x for x in xs[:j] + xs[:i], y in divisors(x) if y == 2]",
        "[sum([x, len(reverse(xs))]) % 7 for x in xs][:j]",
        "[p[1] for p in zip(xs, reverse(xs)), q in [[p[0], 1]] if q < xs]",
        "max([xs[:i], xs[j:], [2, 2]]) + min(xs[t:] for t in 0..1)",
        "first((xs[:t] + [t] for t in i..j if t > 1), default = [])",
        "join(sorted([xs[i:], [], xs[:j]]))[:5]",
        "list(i..j)",
        "join(subsets(xs[:3], i))[:j]",
    ] {
        assert_eq!(
            from_start(&format!(
                "position xs: list = [3, 0, 4, 4]\nmove ({result}) for i in -1..3, j in -1..5"
            )),
            0
        );
    }
}

#[test]
fn list_errors_agree() {
    for result in
        ["[xs[i]]", "put(xs, i - 2, 1)", "[min(xs[i:])]", "xs.remove(i)", "[first(x for x in xs if x > i)]"]
    {
        assert!(from_start(&format!("position xs: list = [1, 2]\nmove {result} for i in 1..2")) > 0);
    }
}

#[test]
fn games_of_every_kind_agree() {
    for text in [
        "position s: word = \"abbba\"\nmove s[:i] + s[i+k:] for i, n in runs(s), k in 1..n\nend if s == \"aa\": draw",
        "position board: grid = \"###/#.#/#23\"\nmove split(regions(board - d)) for shape in [\"##\", \"#/#\"], d in placements(board, shape)",
        "position xss: list of list in 1..4 = [[1, 2], [], [4]]\nmove put(xss, i, [x + d for x in xss[i]] + [1]) for i in indices(xss), d in -1..1",
        "position top = 3, xs: list in 1..top = [1, 3], on: bool = true\nmove (top + d, xs + [2], not on) for d in -1..1",
        "position top = 2, xs: list in 0..6 // top = [1]\nmove (top - 1, xs)",
        "position n = 9\nleft move n - 1 scores n\nright move split(a, n - a) for a in 1..n - 1 scores -a\nleft scores 6 // n at the end",
        "position n = 4\nmove n - 1\nmove pile([n, 1], n) if n % 2 == 0\nstage pile(xs: bag, m in 1..3)\nmove (xs[1:], m - 1)\nend if m == 1: last mover loses",
        "position n = 7\nmove split(k - 1 for k in 1..n if k % 3 == 0)\nmove split()\nmove (split(n - 1, n - 3) if n > 1 else n - 1)",
        "param steps = [[1, 2], [3]]\ndef f(n) = n if n < 2 else f(n - 1) + f(n - 2)\nposition n = 12\nmove n - f(s + 2) for ss in steps, s in ss",
    ] {
        from_start(text);
    }
}

#[test]
fn buffers_grow_as_needed() {
    from_start("position n = 1\nmove len([[k, k] for k in 1..50_000 * n]) // 50_000 - 1");
    from_start("position n = 3000, xs: list = []\nmove (0, list(1..k % 9)) for k in 1..n");
}
