//! The forms that simplified moves take, which engines rely on to recognise them.

use grundy_lang::expr::{Clause, Expr, Kind, Target};
use grundy_lang::{Rules, notation, simplify};

use crate::rules;

/// Writes rules much as the language does, with the slots named a, b, c and so on.
struct Printer(Rules);

fn name(slot: usize) -> char {
    char::from(b'a' + slot as u8)
}

impl Printer {
    fn all<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> String {
        exprs.into_iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    fn expr(&self, expr: &Expr) -> String {
        let head = match &expr.kind {
            Kind::Const(value) => return notation::value(value, &expr.ty),
            Kind::Local(local) => return name(local.0).into(),
            Kind::Fold(fold, clauses, body) => {
                return format!("{fold:?}({}{})", self.expr(body), self.clauses(clauses));
            }
            Kind::Let(local, ..) => format!("Let {}", name(local.0)),
            Kind::Arith(op, ..) => format!("{op:?}"),
            Kind::Compare(op, ..) => format!("{op:?}"),
            Kind::Primitive(op, _) => format!("{op:?}"),
            Kind::Call(index, _) => self.0.functions[*index].name.clone(),
            other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        format!("{head}({})", self.all(expr.children()))
    }

    fn clauses(&self, clauses: &[Clause]) -> String {
        let clause = |clause: &Clause| match clause {
            Clause::For(local, list) => format!(" for {} in {}", name(local.0), self.expr(list)),
            Clause::Let(local, value) => format!(" let {} = {}", name(local.0), self.expr(value)),
            Clause::If(test) => format!(" if {}", self.expr(test)),
        };
        clauses.iter().map(clause).collect()
    }

    fn target(&self, target: &Target) -> String {
        match target {
            Target::Part { fields, .. } => self.all(fields),
            Target::Each(clauses, part) => format!("each({}{})", self.target(part), self.clauses(clauses)),
            _ => format!("split({})", self.all(target.children())),
        }
    }
}

pub fn moves(rules: Rules) -> String {
    let printer = Printer(rules);
    let moves = printer.0.moves().map(|rule| printer.target(&rule.target) + &printer.clauses(&rule.clauses));
    moves.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(moves(simplify(&rules(text))), expected);
}

#[test]
fn constants_are_folded_and_dead_moves_dropped() {
    check(
        "param k = 2\nposition n\nmove n - (k - 1) * j for j in 1..k + 1",
        "Sub(a, b) for b in Range(1, 3)",
    );
    check("param k = 2\nposition n\nmove 0 if k > 2\nmove n - k if k == 2 or n > 5", "Sub(a, 2)");
    check("position n\nmove n - j for j in 1..0\nmove n - j for j in [4]", "Sub(a, 4)");
    check(
        "def fib(i) = i if i < 2 else fib(i - 1) + fib(i - 2)\nposition n\nmove n - k for k in [fib(i) for i in 3..6]",
        "Sub(a, b) for b in [2, 3, 5, 8]",
    );
}

#[test]
fn functions_of_ranges_become_loops() {
    check(
        "def f(xs) = sum(x for x in xs)\nposition n\nmove f(1..n - 1)",
        "Sum(b for b in Range(1, Sub(a, 1)))",
    );
    check(
        "position xs: list\nmove xs.put(i, 0) for i in indices(xs)",
        "Put(a, b, 0) for b in Range(0, Sub(Len(a), 1))",
    );
    check(
        "position xs: list\nmove xs.put(i, h - 1) for i, h in enumerate(xs)",
        "Put(a, b, Sub(Index(a, b), 1)) for b in Range(0, Sub(Len(a), 1))",
    );
}

#[test]
fn clauses_are_split_and_fused() {
    check("position n\nmove 0 if 1 < n < 9 and not n == 4", "0 if Lt(1, a) if Lt(a, 9) if Ne(a, 4)");
    check(
        "def squares(n) = [k * k for k in 1..isqrt(n)]\nposition n\nmove n - s for s in squares(n)",
        "Sub(a, Mul(b, b)) for b in Range(1, Isqrt(a))",
    );
    check("def step(x, y) = (x - 1, y // 2)\nposition x, y\nmove step(y, x)", "Sub(b, 1), Div(a, 2)");
}

#[test]
fn costly_invariants_leave_loops() {
    check(
        "position n\nmove k * d for k in 1..n, d in divisors(n)",
        "Mul(c, d) let b = Divisors(a) for c in Range(1, a) for d in b",
    );
    check(
        "position n\nmove k * d for k in 1..n, d in divisors(n - 5)",
        "Mul(c, d) if Le(1, a) let b = Divisors(Sub(a, 5)) for c in Range(1, a) for d in b",
    );
    check(
        "position n\nmove split(a, n - k - a) for k in 1..2, a in 0..n - k",
        "split(c, Sub(Sub(a, b), c)) for b in Range(1, 2) for c in Range(0, Sub(a, b))",
    );
}

#[test]
fn what_engines_know_by_name_stays_a_call() {
    check(
        "position board: grid\nmove split(regions(board - d)) for d in placements(board, \"##\")",
        "each(c for c in Regions(_grid_minus(a, b))) for b in placements(a, \"##\")",
    );
}

#[test]
fn only_called_functions_are_kept() {
    let text = "def f(k) = k + 1\ndef g(k) = 0 if k < 2 else f(g(k // 2))\ndef h(k) = 0 if k < 2 else h(k - 1)\n\
                position n\nmove g(n) + h(5)";
    let names: Vec<String> =
        simplify(&rules(text)).functions.into_iter().map(|function| function.name).collect();
    assert_eq!(names, ["g"]);
}
