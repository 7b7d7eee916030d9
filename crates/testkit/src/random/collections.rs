//! Games on collections. Their rules keep every symmetry that they declare.

use std::ops::RangeInclusive;

use grundy_lang::Value;

use super::Starts;
use super::template::Writer;

/// Moves that treat every heap alike, wherever it lies.
const ANY_HEAP: &[&str] = &[
    "move xs.put(i, xs[i] - k) for i in indices(xs), k in 1..xs[i]<+xs[i]><+k><guard>",
    "move xs.take(i, k) for i in indices(xs), k in <amounts><+k><guard>",
    "move xs.put(i, h // 2) for i, h in enumerate(xs) if h > 0<+h><guard>",
    "move [h - k for h in xs] for k in 1..<c> if len(xs) > 0<+k><guard>",
    "move [max(h - 1, 0) for h in xs] if any(h > 0 for h in xs)<guard>",
    "move xs[:i] + xs[i + 1:] for i in indices(xs)<+xs[i]><guard>",
];

const LIST: &[&str] = &[
    "move xs[1:] if len(xs) > 0<+xs[0]><guard>",
    "move xs[:-1] if len(xs) > 0<+xs[-1]><guard>",
    "move xs.take([i - 1, i], [-1, 2]) for i in 1..len(xs) - 1<+i><guard>",
    "move reverse(xs.take(0, <c>)) if len(xs) > 0",
    "move rotate(xs, 1).take(0, 1) if len(xs) > 0<guard>",
    "move xs[:i] + [abs(xs[i] - xs[i + 1])] + xs[i + 2:] for i in 0..len(xs) - 2<+i><guard>",
    "move [xs[j] if j < r else min(xs[j], c) for j in indices(xs)] for r in indices(xs), c in 0..xs[r] - 1<+r><+c><guard>",
];

const BAG: &[&str] = &[
    "move xs.replace(h, h - k) for h in xs, k in 1..h<+h><+k><guard>",
    "move xs.replace(h, h - k) for h in set(xs), k in <amounts><+h><guard>",
    "move xs.remove(h) for h in xs<+h><+count(xs, h)><guard>",
    "move xs.remove(h) + [a, h - 1 - a] for h in xs, a in 1..(h - 1) // 2<+a><guard>",
    "move (xs - two).add(max(two)) for two in subsets(xs, 2)<+sum(two)><guard>",
    "move xs.replace(max(xs), min(xs) - 1) if len(xs) > 0<guard>",
    "move xs.take(at, [1, 1]) for at in subsets(indices(xs), 2)<guard>",
];

const RING: &[&str] = &[
    "move xs.take([i, (i + 1) % len(xs)], [k, k]) for i in indices(xs), k in 1..<c><+k><guard>",
    "move xs.take([i, (i + 1) % len(xs)], ks) for i in indices(xs), ks in product(0..1 for j in 0..1) if sum(ks) > 0<+sum(ks)><guard>",
    "move xs.take([i, (i + 1) % len(xs)], [a, b]) for i in indices(xs), a in 0..2, b in 0..2 if a + b > 0<+(a + b)><guard>",
    "move xs.take(i, 1) for i in indices(xs) let beside = xs[(i + 1) % len(xs)] + xs[(i - 1) % len(xs)]<+beside> if <cond>",
];

const SET: &[&str] = &[
    "move s - {x} for x in s<+x><guard>",
    "move s - {x, x + <c>} for x in s<+x><guard>",
    "move {y for y in s if y % x != 0} for x in s if x > 0<+x><guard>",
    "move s - set(divisors(x)) for x in s if x > 0<+x><guard>",
    "move (s - {x}) | {x - k} for x in s, k in <amounts> if x - k not in s",
    "move s xor {x, x // 2} for x in s if x > 0<+x><guard>",
    "move s & set(0..x - 1) for x in s<+x><guard>",
    "move s - set(two) for two in subsets(s, 2)<+sum(two)><guard>",
    "move s - {x, x + 1} for x in s if {x, x + 1} <= s",
];

/// Moves that survive reversal and renaming.
const ANY_WORD: &[&str] = &[
    "move s[:i] + s[i + k:] for i, n in runs(s), k in 1..n<+n><+k><guard>",
    "move s[:i] + s[i + n:] for i, n in runs(s)<+n><guard>",
    "move s[:i] + s[i + 1:] for i in indices(s)<+count(s, s[i])><guard>",
    "move s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]<guard>",
    "move s[:i] + s[j:] for i in indices(s), j in i + 1..len(s) if s[i:j] == reverse(s[i:j])<+(j - i)><guard>",
    "move t for k in <amounts> if k <= len(s) for t in [s[k:], s[:len(s) - k]]",
];

const WORD: &[&str] = &[
    r#"move s[:i] + "b" + s[i + 2:] for i in 0..len(s) - 2 if s[i:i + 2] == "ab"<+i><guard>"#,
    r#"move s[:i] + "ba" + s[i + 2:] for i in 0..len(s) - 2 if s[i..i + 1] == "ab""#,
    r#"move s.put(i, "b") for i in indices(s) if s[i] == "a"<+i><guard>"#,
    r#"move s[1:] if len(s) > 0<+count(s, "a")><guard>"#,
];

/// What a move leaves of a grid, and its clauses. They survive turns and mirrors.
const ANY_GRID: &[(&str, &str)] = &[
    ("board - d", r###"for shape in ["##", "#/#"], d in placements(board, shape)<guard>"###),
    ("board - d", r####"for shape in ["###", "#/#/#", "##/##"], d in placements(board, shape)"####),
    ("board - d", r###"for shape in ["##/#.", "##/.#", "#./##", ".#/##"], d in placements(board, shape)"###),
    ("board - [cell]", "for cell in cells(board)<+sum(board[c] for c in neighbours(board, cell))><guard>"),
    ("board.put(cell, 0)", "for cell in cells(board)<guard>"),
    ("board - ([cell] + list(neighbours(board, cell)))", "for cell in cells(board)<guard>"),
];

const GRID: &[(&str, &str)] = &[
    ("board - d", r###"for d in placements(board, "##")<guard>"###),
    (
        "board - [(r, c) for r, c in cells(board) if r >= i and c >= j]",
        "for i, j in cells(board)<+i><+j><guard>",
    ),
    ("transpose(board.put((i, j), board[i, j] - 1))", "for i, j in cells(board)<+i><guard>"),
];

impl Writer {
    fn numbers(&mut self, length: RangeInclusive<usize>, high: i64) -> Value {
        (0..self.rng.usize(length)).map(|_| self.rng.i64(0..=high)).collect()
    }

    fn heaps(&mut self, types: &[&str], own: &[&str], length: RangeInclusive<usize>, high: i64) -> Starts {
        let ty = self.pick(types);
        self.stage(&format!("position xs: {ty}"), &["sum(xs)", "len(xs)"]);
        self.lines(1..=2, own);
        self.lines(0..=1, ANY_HEAP);
        self.starts(|writer| vec![writer.numbers(length.clone(), high)])
    }

    pub(super) fn list_game(&mut self) -> Starts {
        if self.one_in(4) {
            return self.heaps(&["list up to reflection", "list up to rotation"], ANY_HEAP, 1..=3, 4);
        }
        self.heaps(&["list", "list", "list in 0..4 + <c>"], LIST, 0..=4, 4)
    }

    pub(super) fn bag_game(&mut self) -> Starts {
        self.heaps(&["bag", "bag", "list up to order", "bag in 0..9"], BAG, 1..=3, 5)
    }

    pub(super) fn ring_game(&mut self) -> Starts {
        self.heaps(&["ring", "ring", "list up to rotation"], RING, 3..=4, 3)
    }

    pub(super) fn set_game(&mut self) -> Starts {
        self.stage("position s: set", &["len(s)", "sum(s)"]);
        self.lines(1..=3, SET);
        self.starts(|writer| vec![(0..8).filter(|_| writer.rng.bool()).map(Value::Int).collect()])
    }

    pub(super) fn word_game(&mut self) -> Starts {
        let symmetry =
            self.pick(&["", "", " up to reversal", " up to renaming", " up to reversal and renaming"]);
        self.stage(&format!("position s: word{symmetry}"), &["len(s)", "len(runs(s))"]);
        self.lines(1..=2, ANY_WORD);
        if symmetry.is_empty() {
            self.lines(1..=2, WORD);
        }
        self.starts(|writer| {
            let letters = (0..writer.rng.usize(2..=7)).map(|_| writer.pick(&['a', 'a', 'b', 'b', 'c']));
            vec![Value::word(&letters.collect::<String>())]
        })
    }

    pub(super) fn grid_game(&mut self) -> Starts {
        let symmetry =
            self.pick(&["", " up to reflection", " up to rotation", " up to rotation and reflection"]);
        self.stage(
            &format!("position board: grid{symmetry}"),
            &["len(cells(board))", "(height(board) + width(board))"],
        );
        let splits = self.rng.bool();
        for _ in 0..self.rng.usize(1..=2) {
            let rules = if symmetry.is_empty() && self.rng.bool() { GRID } else { ANY_GRID };
            let (left, clauses) = self.pick(rules);
            let result = if splits { format!("split(regions({left}))") } else { left.into() };
            self.line(&format!("move {result} {clauses}"));
        }
        self.starts(|writer| {
            let (rows, columns) = writer.pick(&[(1, 5), (2, 2), (2, 3), (3, 2), (2, 4)]);
            let mut row = |_| (0..columns).map(|_| !writer.one_in(6)).collect::<Value>();
            vec![(0..rows).map(&mut row).collect()]
        })
    }

    pub(super) fn nested_game(&mut self) -> Starts {
        if self.one_in(3) {
            return self.mixed_game();
        }
        let outer = self.pick(&["list", "bag", "ring"]);
        let total = "sum(sum(row) for row in rows)";
        self.stage(&format!("position rows: {outer} of list"), &["len(rows)", total]);
        let moves = [
            "move rows.put(i, row.take(j, k)) for i, row in enumerate(rows), j in indices(row), k in 1..<c><+k><guard>",
            "move rows.put(i, rows[i].remove(h)) for i in indices(rows), h in rows[i]<+h><guard>",
            "move rows[:i] + rows[i + 1:] for i in indices(rows)<+len(rows[i])><guard>",
            "move [[h // 2 for h in row] for row in rows] if any(h > 0 for row in rows for h in row)<guard>",
        ];
        self.lines(2..=3, &moves);
        self.starts(|writer| vec![(0..writer.rng.usize(1..=3)).map(|_| writer.numbers(0..=2, 2)).collect()])
    }

    fn mixed_game(&mut self) -> Starts {
        self.stage("position xs: bag, spare: bool, tilt: int", &["sum(xs)", "tilt"]);
        let moves = [
            "move (xs.replace(h, h - k), spare, tilt) for h in xs, k in <amounts><+h><+k><guard>",
            "move (xs.replace(h, h - 1), not spare, -tilt) for h in xs<+h><guard>",
            "move (xs.remove(h), <cond>, tilt - 1) for h in xs",
            "move (xs, false, <nat> % 3 - 1) if spare",
        ];
        self.lines(2..=3, &moves);
        self.starts(|writer| {
            vec![writer.numbers(1..=3, 3), writer.rng.bool().into(), writer.rng.i64(-2..=2).into()]
        })
    }
}
