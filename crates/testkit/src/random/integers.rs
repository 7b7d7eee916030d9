//! Games of integer fields.

use grundy_lang::Value;

use super::template::Writer;
use super::{Family, Starts};

/// A `position` line with the moves that suit it, and the bounds of each field of a start.
#[derive(Clone, Copy)]
struct Layout {
    position: &'static str,
    numbers: &'static [&'static str],
    starts: &'static [(i64, i64)],
    moves: &'static [&'static str],
}

const ONE_HEAP: &[&str] = &[
    "n - <c><guard>",
    "n - 1 - <nat><guard>",
    "n - k for k in <amounts><+k><guard>",
    "n - k for k in <amounts><+k><guard>",
    "n - k for k in 1..n<+k><guard>",
    "n - k for k in 1..n // 2<+k><guard>",
    "n - k * k for k in 1..isqrt(n)<+k><guard>",
    "n - d for d in divisors(n)<+d><guard>",
    "n - d for d in digits(n) if d > 0",
    "m for m in n // <c>..n - 1<+m><guard>",
    "n // (<c> + 1) if n > 0",
    "n - j - k for j in <amounts> for k in 0..<+j><nat><+k><guard>",
    "n - k let k = <num> if k > 0",
    "(n - 1 if <cond> else n - 1 - <c>)",
];

const TWO_HEAPS: &[&str] = &[
    "(x - k, y) for k in 1..x<+k><guard>",
    "(x, y - k) for k in 1..y<+k><guard>",
    "(x - k, y) for k in <amounts><+k><guard>",
    "(x, y - k) for k in <amounts><+k><guard>",
    "(x - k, y - k) for k in 1..min(x, y)<+k><guard>",
    "(x - k, y - <c> * k) for k in 1..x<+k><guard>",
    "(x - j, y - k) for j in 0..<c>, k in 0..<nat> if j + k > 0<+j><+k><guard>",
    "(x - <c>, y - <nat>)<guard>",
    "(x - 2, y + 1)<guard>",
    "(y, x - <c>)<guard>",
    "(x - k * y, y) for k in 1..x if y > 0",
];

const THREE_HEAPS: &[&str] = &[
    "(x - k, y, z) for k in 1..x<+k><guard>",
    "(x, y - k, z) for k in <amounts><+k><guard>",
    "(x, y, z - k) for k in 1..z<+k><guard>",
    "(x - k, y - k, z - k) for k in 1..x<+k><guard>",
    "(x, y - j, z - k) for j in 0..y, k in 0..z if j + k > 0<+j><+k><guard>",
    "(x - 1, y - <nat>, z)<guard>",
    "(y, z, x - <c>)<guard>",
    "(x - 2, y, z + 1)<guard>",
];

const LAYOUTS: &[Layout] = &[
    Layout { position: "n", numbers: &["n"], starts: &[(0, 40)], moves: ONE_HEAP },
    Layout { position: "n", numbers: &["n"], starts: &[(0, 40)], moves: ONE_HEAP },
    Layout { position: "n in <c> - 1..", numbers: &["n"], starts: &[(3, 40)], moves: ONE_HEAP },
    Layout { position: "x, y", numbers: &["x", "y"], starts: &[(0, 10), (0, 10)], moves: TWO_HEAPS },
    Layout { position: "x, y", numbers: &["x", "y"], starts: &[(0, 10), (0, 10)], moves: TWO_HEAPS },
    Layout {
        position: "x, y in 0..x + <c>",
        numbers: &["x", "y"],
        starts: &[(6, 12), (0, 7)],
        moves: TWO_HEAPS,
    },
    Layout { position: "x, y, z", numbers: &["x", "y", "z"], starts: &[(0, 5); 3], moves: THREE_HEAPS },
    Layout {
        position: "n in 0..25 + <c> = 0",
        numbers: &["n"],
        starts: &[(0, 12)],
        moves: &["n + k for k in <amounts><+k><guard>", "n + 1 + <nat><guard>", "2 * n if n > 0", "n + <c>"],
    },
    Layout {
        position: "n in -9 - <c>..30",
        numbers: &["n"],
        starts: &[(-10, 25)],
        moves: &["n - k for k in <amounts><+k><guard>", "n - 1 - <nat><guard>", "-n if n > 0"],
    },
    Layout {
        position: "n, cap = <c>",
        numbers: &["n", "cap"],
        starts: &[(0, 18), (1, 4)],
        moves: &[
            "(n - k, <c> * k) for k in 1..min(cap, n)<+k><guard>",
            "(n - k, cap + 1) for k in 1..min(cap, n)<+k><guard>",
            "(n - k, k) for k in <amounts> if k != cap",
            "(n - 1, <nat>)",
        ],
    },
];

const SPLITTING: &[Layout] = &[
    Layout {
        position: "n",
        numbers: &["n"],
        starts: &[(0, 11)],
        moves: &[
            "split(a, n - k - a) for k in <amounts> for a in 0..n - k<+k><guard>",
            "split(a, n - k - a) for k in 1..<c> for a in 1..(n - k) // 2<+a><guard>",
            "split(a, n - a) for a in 1..n - 1<+a><guard>",
            "split(a, n - a) for a in 1..n - 1 if 2 * a != n",
            "split(a, b, n - 1 - a - b) for a in 1..n, b in a..n - a - 2<+b><guard>",
            "split(n // k for i in 1..k) for k in 2..min(n, 3)<+k><guard>",
            "split([n // 2, n // 3]) if n > <c>",
            "(split(n - 3, 1) if <cond> else n - 1)",
            "split() if n == <c>",
            "n - k for k in <amounts><+k><guard>",
        ],
    },
    Layout {
        position: "x in 1.., y in 1..",
        numbers: &["x", "y"],
        starts: &[(1, 4), (1, 3)],
        moves: &[
            "split((a, y), (x - a, y)) for a in 1..x - 1<+a><guard>",
            "split((x, a), (x, y - a)) for a in 1..y // 2<+a><guard>",
            "split((a, y), (x - a - 1, y)) for a in 1..x",
            "(x - 1, y - <nat> % 2)<guard>",
            "split() if x == y",
        ],
    },
];

const CYCLIC: &[Layout] = &[
    Layout {
        position: "n in 0..14 + <c>",
        numbers: &["n"],
        starts: &[(0, 15)],
        moves: &[
            "n - k for k in <amounts><+k><guard>",
            "n - <c>",
            "n + <c> if n > 3 and <cond>",
            "<num> % 15 if n % 3 == 2",
            "(n * <c> + 1) % 13 if n > <c><guard>",
            "n if n % 5 == <c>",
        ],
    },
    Layout {
        position: "x in 0..5, y in 0..3",
        numbers: &["x", "y"],
        starts: &[(0, 5), (0, 3)],
        moves: &[
            "(x - k, y) for k in <amounts><+k><guard>",
            "(x, y - 1)<guard>",
            "(x - 1, y + 1)<guard>",
            "(x + 1, y - 1)<guard>",
            "(y, x) if x > 0<guard>",
            "(x, <nat>) if x > <c>",
        ],
    },
];

const ENDS: &[&str] = &[
    "end if <var> == <c>: last mover wins",
    "end if <var> == <c> - 1: last mover loses",
    "end if <var> % 7 == <c> and <cond>: last mover wins",
    "end if <num> % 11 == 7: last mover loses",
    "end if <var> == <c> + 1 and <cond>: draw",
];

impl Writer {
    /// Writes a position and its moves, each in one of `forms`, where `MOVE` stands for its result and clauses.
    fn layout(&mut self, layouts: &[Layout], forms: &[&str]) -> Starts {
        let layout = self.pick(layouts);
        self.stage(&format!("position {}", layout.position), layout.numbers);
        for form in forms {
            let rule = self.pick(layout.moves);
            self.line(&form.replace("MOVE", rule));
        }
        self.starts(|writer| {
            layout.starts.iter().map(|&(low, high)| writer.rng.i64(low..=high).into()).collect()
        })
    }

    fn impartial(&mut self, layouts: &[Layout], least: usize) -> Starts {
        let count = least + self.rng.usize(0..=2);
        self.layout(layouts, &vec!["move MOVE"; count])
    }

    pub(super) fn integer_game(&mut self, family: Family) -> Starts {
        let least = self.rng.usize(1..=2);
        let starts = self.impartial(LAYOUTS, least);
        if family == Family::Ending {
            self.lines(1..=2, ENDS);
        }
        if family == Family::Misere || family == Family::Ending && self.one_in(4) {
            self.line("play misere");
        }
        starts
    }

    pub(super) fn splitting_game(&mut self) -> Starts {
        self.impartial(SPLITTING, 2)
    }

    pub(super) fn cyclic_game(&mut self) -> Starts {
        self.impartial(CYCLIC, 3)
    }

    pub(super) fn partizan_game(&mut self) -> Starts {
        let shared = self.pick(&["move MOVE", "left move MOVE", "right move MOVE"]);
        let forms = &["left move MOVE", "right move MOVE", shared][..self.rng.usize(2..=3)];
        if self.one_in(4) {
            return self.layout(SPLITTING, forms);
        }
        let starts = self.layout(LAYOUTS, forms);
        let ends =
            ["end if <var> == <c>: left wins", "end if <num> % 11 == 7: right wins", ENDS[4], "play misere"];
        self.lines(0..=1, &ends);
        starts
    }

    pub(super) fn scoring_game(&mut self) -> Starts {
        let other = self.pick(&["move MOVE", "move MOVE scores <nat> - 2", "left move MOVE scores <c>"]);
        let layouts = self.pick(&[LAYOUTS, LAYOUTS, SPLITTING]);
        let starts = self.layout(layouts, &["move MOVE scores <nat> + 1", other]);
        let awards = [
            "last mover scores <nat> at the end",
            "last mover scores <var> - <c> at the end",
            "left scores <nat> at the end",
            "right scores <c> at the end",
        ];
        self.lines(0..=1, &awards);
        self.lines(0..=1, &["play scoring", "play normal", "play misere"]);
        starts
    }

    pub(super) fn staged_game(&mut self) -> Starts {
        // Every stage calls the functions, so they must not read the fields of this one.
        self.stage("position n", &[]);
        self.scope.push("n".into());
        let entries = [
            "move pair(n // 2, <nat>)<guard>",
            "move pair(k, n - k) for k in 1..<c><+k><guard>",
            "move pile([n // 3, <c>])<guard>",
            "move split(pair(n // 3, 1), pile([<c>])) if n > 2<guard>",
        ];
        self.lines(1..=2, &entries);
        self.line("move n - k for k in <amounts><+k><guard>");
        self.stage("stage pair(x, y)", &["x", "y"]);
        self.lines(0..=1, &["becomes pile([x, y]) if x == y", "becomes pile([y]) if x < 2"]);
        for _ in 0..2 {
            let rule = self.pick(TWO_HEAPS);
            self.line(&format!("move {rule}"));
        }
        self.stage("stage pile(heaps: bag)", &["sum(heaps)"]);
        self.line("move heaps.replace(h, h - k) for h in heaps, k in <amounts><+h><+k><guard>");
        self.starts(|writer| vec![Value::Int(writer.rng.i64(0..=9))])
    }
}
