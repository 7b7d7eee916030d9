//! Random expressions and functions. Each template is safe to use as an operand.

use super::template::Writer;

const NUMBERS: &[&str] = &[
    "(<num> + <num>)",
    "(<num> - <num>)",
    "(<var> + <c> - 1)",
    "(<c> * <num>)",
    "(<var> * <num>)",
    "(-<var>)",
    "(<num> // <c>)",
    "(<num> // (<nat> + 1))",
    "(<num> // -<c>)",
    "(<num> % (<c> + 1))",
    "(<num> % -<c>)",
    "(<var> ** 2)",
    "(2 ** <nat>)",
    "(<var> << <nat>)",
    "(<num> >> <nat>)",
    "(<num> & <num>)",
    "(<num> | <num>)",
    "(<num> xor <num>)",
    "(<num> if <cond> else <num>)",
    "min(<num>, <num>)",
    "max(<num>, <num>, <c>)",
    "abs(<num>)",
    "gcd(<num>, <num>)",
    "lcm(<nat> + 1, <c>)",
    "isqrt(abs(<num>))",
    "popcount(abs(<num>))",
    "bit_length(abs(<num>))",
    "valuation(abs(<num>) + 1, 2)",
    "choose(<nat>, <c>)",
    "factorial(<nat> % 5)",
    "len(<list>)",
    "sum(<list>)",
    "max(<list> + [<c>])",
    "min([<var>] + <list>)",
    "nim_sum(<list>)",
    "mex(<list>)",
    "count(<list>, <nat>)",
    "[<num>, <num>, <c>][<var> % 3]",
    "[<num>, <num>][1]",
    "(<num>, <cond>)[0]",
    "(<list> + [<var>])[-1]",
    "sum(<+<new>><num> for <new> in 1..3)",
    "sum(<new> * <var> for <new> in <list><+<new>><guard>)",
    "count(<new> > <num> for <new> in <list>)",
    "prod(<new> % 2 + 1 for <new> in <list>)",
    "first(<new> for <new> in 0..9 if <new> == 7 or <+<new>><cond>)",
];

/// Numbers that fail for some values in scope.
const FAULTS: &[&str] = &[
    "(12 // (<var> - <c> * <c>))",
    "(<num> % (<var> - 7))",
    "(<c> // <var>)",
    "(2 ** (<var> + 52) % 7)",
    "(2 ** (9 - <var>) % 5)",
    "((<var> << 60) % 5)",
    "(<var> * 1_000_000_000_000_000_000 % 7)",
    "((9_223_372_036_854_775_800 + <var>) % 3)",
    "((-9_223_372_036_854_775_800 - <var>) % 3)",
    "(sum([<var>, 9_223_372_036_854_775_797]) % 3)",
    "isqrt(11 - <var>)",
    "popcount(<var> - 1)",
    "len(divisors(13 - <var>))",
    "len(digits(10 - <var>))",
    "[1, 0, 2, 5, 3, 1, 4, 2, 2][<var>]",
    "<list>[<nat> // 3]",
    "min(<list>)",
    "first(<new> for <new> in 1..12 if <new> > <var>)",
    "(1 // 0 if <var> == 9 else <c>)",
];

const CONDITIONS: &[&str] = &[
    "(<num> < <num>)",
    "(<var> >= <num>)",
    "(<num> != <num>)",
    "(<num> % 2 == 0)",
    "(<num> % 3 != <c> % 3)",
    "(0 < <num> <= <var>)",
    "(<c> > 2)",
    "(<cond> and <cond>)",
    "(<cond> or <cond>)",
    "(not <cond>)",
    "(<cond> implies <cond>)",
    "(<cond> iff <cond>)",
    "(<num> in <list>)",
    "(<var> not in [1, 4, <num>])",
    "(<var> in <c>..<num>)",
    "(<list> < <list>)",
    "is_prime(<num>)",
    "is_square(abs(<num>))",
    "any(<new> == <num> for <new> in <list>)",
    "all(<new> != 3 or <var> > 2 for <new> in <list><+<new>><guard>)",
];

const SIMPLE_CONDITIONS: &[&str] =
    &["(<var> > <c>)", "(<var> % 2 == 1)", "(<var> != <c>)", "(<var> % 3 < 2)"];

const LISTS: &[&str] = &[
    "[<num>]",
    "[<num>, <num>]",
    "(1..<nat>)",
    "(<nat>..4)",
    "[<+<new>><num> for <new> in 0..2]",
    "[<new> + <num> for <new> in <list><+<new>><guard>]",
    "[<new> * <new>b for <new> in 1..<nat> // 2 for <new>b in <new>..3<+<new>><guard>]",
    "[<new>b for <new> in <list> let <new>b = <+<new>><num> if <new>b != <c>]",
    "[<new> * <new>b for <new>, <new>b in enumerate(<list>)]",
    "[<new> - <new>b for <new>, <new>b in zip(<list>, <list>)]",
    "digits(abs(<num>))",
    "divisors(<num> % 30)",
    "prime_factors(<num> % 50 + 1)",
    "(<list> + <list>)",
    "(<list> - [<nat>])",
    "<list>[<nat> // 2:<c>]",
    "sorted(<list>)",
    "reverse(<list>)",
    "list(set(<list>))",
    "indices(<list>)",
];

const SIMPLE_LISTS: &[&str] = &["[1, 3, 4]", "[<var>, <c>]", "(1..<c>)", "(0..<var> % 4)"];

const AMOUNTS: &[&str] = &[
    "1..<c>",
    "<c>..5",
    "[1, <c> + 1]",
    "[<c>, <c> + 2, 7]",
    "1..<nat>",
    "1..<nat> + 1",
    "[1, <nat> + 2]",
    "[<nat> + 1]",
    "[<new> * <new> for <new> in 1..<c>]",
    "[2 ** <new> for <new> in 0..<nat> // 2]",
    "[<new> % 5 + 1 for <new> in <list>]",
    "[<new> for <new> in 1..6<+<new>> if <cond>]",
    "divisors(<nat> + 1)",
];

/// The definition and the call of a function named `F`.
const FUNCTIONS: &[(&str, &str)] = &[
    ("def F(p) = <+p><num> % 23", "F(<num>)"),
    ("def F(p, q) = <+p><+q><num> % 17", "F(<num>, <num>)"),
    ("def F(p) = <+p><cond>", "(<c> if F(<num>) else 0)"),
    ("def F(ps) = sum(p % 7 for p in ps<+p><guard>)", "F(<list>)"),
    ("def F(ps) = sum(ps[p] * p for p in indices(ps)) % 19", "F(<list>)"),
    ("def F(p) = <+p><list>", "sum(<new> % 3 for <new> in F(<nat>))"),
    ("def F(p) = <+p>(<nat>, <nat>)", "F(<var>)[1]"),
    ("def F(p) = <c> if p <= 0 else (F(p - 1) + <+p><num>) % 11", "F(<nat>)"),
    ("def F(p, q) = q if p == 0 else F(p // 2, <+p><+q><nat>)", "F(<nat>, <c>)"),
];

impl Writer {
    fn nested(&mut self, simple: &[&str], compound: &[&str]) -> String {
        if self.depth == 0 || self.one_in(4) {
            return self.fill_one(simple);
        }
        self.depth -= 1;
        let text = self.fill_one(compound);
        self.depth += 1;
        text
    }

    pub(super) fn number(&mut self) -> String {
        const SIMPLE: &[&str] = &["<var>", "<var>", "<c>"];
        if self.faulty && self.one_in(6) {
            self.nested(&FAULTS[..1], FAULTS)
        } else if !self.calls.is_empty() && self.one_in(4) {
            let call = self.pick(&self.calls.clone());
            self.nested(SIMPLE, &[&call])
        } else {
            self.nested(SIMPLE, NUMBERS)
        }
    }

    pub(super) fn natural(&mut self) -> String {
        format!("({} % {})", self.number(), self.rng.u8(3..=7))
    }

    pub(super) fn condition(&mut self) -> String {
        self.nested(SIMPLE_CONDITIONS, CONDITIONS)
    }

    pub(super) fn list(&mut self) -> String {
        self.nested(SIMPLE_LISTS, LISTS)
    }

    pub(super) fn amounts(&mut self) -> String {
        self.fill_one(AMOUNTS)
    }

    pub(super) fn guard(&mut self) -> String {
        let bare = if self.faulty { 1 } else { 0 };
        self.fill_one(&["", "", " if <cond>", " if <cond> or <cond>", " if <num> % 4 != 0"][bare..])
    }

    /// Defines up to three functions. Some read the position.
    pub(super) fn functions(&mut self) {
        for _ in 0..self.rng.usize(0..=3) {
            let name = self.fresh("f");
            let (definition, call) =
                if self.one_in(6) { ("def F = <nat>", "F") } else { self.pick(FUNCTIONS) };
            let hidden = if self.one_in(3) { Vec::new() } else { std::mem::take(&mut self.scope) };
            self.line(&definition.replace('F', &name));
            self.scope.extend(hidden);
            self.calls.push(call.replace('F', &name));
        }
    }
}
