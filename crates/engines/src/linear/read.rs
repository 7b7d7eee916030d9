//! Reading a move rule as linear inequalities, with an affine result.
//!
//! Loop variables and quotients by constants become unknowns. `or`, `if`, `min` and `max` divide a rule into
//! cases, which may overlap. What is not linear but reads no field, such as `k * k`, becomes an unknown too;
//! the inequalities then say only what is known of it, and its values are listed later.

use grundy_lang::expr::{Arith, Clause, Compare, Expr, Kind, Local, Primitive, Target};
use grundy_lang::rules::{Move, Stage};
use grundy_lang::{Type, Value};

use super::form::{CHOICES, FIELDS, Form};
use super::intervals::{ANY, Intervals, members};
use super::system::System;

/// The most cases of a rule, members of a list that become cases, and nodes of an expression.
const MAX_CASES: usize = 48;
const MAX_UNROLLED: usize = 8;
const MAX_NODES: usize = 400;

/// What an unknown stands for.
#[derive(Clone, Debug)]
pub enum Origin {
    /// A variable that runs through a range, or else through the given numbers.
    Loop(Local, Option<Vec<i64>>),
    Quotient(Form, i128),
    Opaque(Expr),
}

/// Some of the moves of a rule.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub system: System,
    pub result: Vec<Form>,
    /// One for each slot of [`CHOICES`] in use.
    pub origins: Vec<Origin>,
    /// Conditions that are not linear and read no field, with the truth that they must have.
    pub tests: Vec<(Expr, bool)>,
    /// The variables that have one value in this case.
    fixed: Vec<(Local, i64)>,
}

impl Case {
    pub fn within(ranges: &System) -> Self {
        Self { system: ranges.clone(), ..Self::default() }
    }

    fn and(mut self, row: Form) -> Self {
        self.system.require(row);
        self
    }

    fn unknown(&mut self, origin: Origin) -> Option<Form> {
        let slot = CHOICES.clone().nth(self.origins.len())?;
        self.origins.push(origin);
        Some(Form::slot(slot))
    }

    fn variable(&self, local: Local) -> Option<Form> {
        let place =
            self.origins.iter().position(|origin| matches!(origin, Origin::Loop(l, _) if *l == local));
        let fixed = self.fixed.iter().find(|fixed| fixed.0 == local).map(|fixed| Form::number(fixed.1));
        fixed.or(place.map(|place| Form::slot(CHOICES.start + place)))
    }
}

/// Reads the rules of one stage. Its methods give `None` for what they cannot read.
pub struct Reader<'a> {
    pub stage: &'a Stage,
    /// Whether what is not linear is allowed, where it reads no field.
    pub opaque: bool,
}

/// Whether expressions are small enough to recurse over.
pub fn is_small<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> bool {
    let (mut open, mut nodes) = (Vec::from_iter(exprs), 0);
    while let Some(expr) = open.pop().filter(|_| nodes <= MAX_NODES) {
        open.extend(expr.children());
        nodes += 1;
    }
    nodes <= MAX_NODES
}

/// The expression with the values of its `let`s, and of those in `lets`, in place of their names.
fn inline(expr: &Expr, lets: &mut Vec<(Local, Expr)>) -> Option<Expr> {
    match &expr.kind {
        Kind::Let(local, value, body) => {
            let value = inline(value, lets)?;
            lets.push((*local, value));
            inline(body, lets)
        }
        Kind::Local(local) => {
            Some(lets.iter().find(|bound| bound.0 == *local).map_or(expr, |b| &b.1).clone())
        }
        _ => {
            let mut copy = expr.clone();
            for (slot, child) in copy.children_mut().into_iter().zip(expr.children()) {
                *slot = inline(child, lets)?;
            }
            is_small([&copy]).then_some(copy)
        }
    }
}

/// Carries each case on by one step.
fn each<T, U>(cases: Vec<T>, mut step: impl FnMut(T) -> Option<Vec<U>>) -> Option<Vec<U>> {
    let mut all = Vec::new();
    for case in cases {
        all.extend(step(case)?);
        if all.len() > MAX_CASES {
            return None;
        }
    }
    Some(all)
}

fn either<T>(a: Vec<T>, b: Vec<T>) -> Option<Vec<T>> {
    each(vec![a, b], Some)
}

impl Reader<'_> {
    /// The positions whose fields are in range.
    pub fn ranges(&self) -> Option<System> {
        let mut cases = vec![Case::default()];
        for (index, field) in self.stage.fields.iter().enumerate() {
            let name = Expr::new(Kind::Local(Local(index)), Type::Int, field.span);
            let truth = |number| (field.ty == Type::Bool).then(|| Expr::int(number, field.span));
            for (bound, low) in
                [(field.low.clone().or(truth(0)), true), (field.high.clone().or(truth(1)), false)]
            {
                let Some(bound) = bound else { continue };
                let bound = inline(is_small([&bound]).then_some(&bound)?, &mut Vec::new())?;
                let (a, b) = if low { (&bound, &name) } else { (&name, &bound) };
                cases = each(cases, |case| self.at_most(a, 0, b, case))?;
            }
        }
        let [case] = &cases[..] else { return None };
        (case.origins.is_empty() && !case.system.loose).then(|| case.system.clone())
    }

    /// The positions in range at which no `end` holds.
    pub fn unended(&self, ranges: &System) -> Option<Vec<Case>> {
        let mut cases = vec![Case::within(ranges)];
        for end in &self.stage.ends {
            let condition = inline(is_small([&end.condition]).then_some(&end.condition)?, &mut Vec::new())?;
            cases = each(cases, |case| self.holds(&condition, false, case))?;
        }
        Some(cases)
    }

    /// The moves of a rule from the positions of `cases` to those in `ranges`.
    pub fn rule(&self, rule: &Move, mut cases: Vec<Case>, ranges: &System) -> Option<Vec<Case>> {
        let mut lets = Vec::new();
        is_small(rule.clauses.iter().map(Clause::expr).chain(rule.target.children())).then_some(())?;
        for clause in &rule.clauses {
            let expr = inline(clause.expr(), &mut lets)?;
            match clause {
                Clause::Let(local, _) => lets.push((*local, expr)),
                Clause::If(_) => cases = each(cases, |case| self.holds(&expr, true, case))?,
                Clause::For(local, _) => cases = each(cases, |case| self.looped(*local, &expr, case))?,
            }
        }
        let mut cases = self.target(&rule.target, cases, &mut lets)?;
        for case in &mut cases {
            ranges.rows.iter().for_each(|row| case.system.require(row.at(&case.result)));
        }
        let exact = |case: &Case| !case.system.loose && case.result.iter().all(|form| !form.wild);
        cases.retain(|case| !case.system.is_void());
        cases.iter().all(exact).then_some(cases)
    }

    fn target(
        &self,
        target: &Target,
        mut cases: Vec<Case>,
        lets: &mut Vec<(Local, Expr)>,
    ) -> Option<Vec<Case>> {
        match target {
            Target::Part { fields, .. } => {
                for field in fields {
                    let field = inline(field, lets)?;
                    cases = each(each(cases, |case| self.value(&field, case))?, |(mut case, form)| {
                        case.result.push(form);
                        Some(vec![case])
                    })?;
                }
                Some(cases)
            }
            Target::If(test, a, b) => {
                let test = inline(test, lets)?;
                let [yes, no] =
                    [true, false].map(|truth| each(cases.clone(), |c| self.holds(&test, truth, c)));
                either(self.target(a, yes?, lets)?, self.target(b, no?, lets)?)
            }
            Target::Sum(_) | Target::Each(..) => None,
        }
    }

    fn looped(&self, local: Local, list: &Expr, mut case: Case) -> Option<Vec<Case>> {
        if let Kind::Range(low, Some(high)) = &list.kind {
            case.unknown(Origin::Loop(local, None))?;
            let name = Expr::new(Kind::Local(local), Type::Int, list.span);
            return each(self.at_most(low, 0, &name, case)?, |case| self.at_most(&name, 0, high, case));
        }
        let members = members(list)?;
        if self.opaque {
            let (least, most) = (Form::number(*members.iter().min()?), Form::number(*members.iter().max()?));
            let member = case.unknown(Origin::Loop(local, Some(members)))?;
            return Some(vec![case.and(member - least).and(most - member)]);
        }
        let with = |member| Case { fixed: [&case.fixed[..], &[(local, member)]].concat(), ..case.clone() };
        (members.len() <= MAX_UNROLLED).then(|| members.into_iter().map(with).collect())
    }

    fn reads_fields(&self, expr: &Expr) -> bool {
        expr.contains(
            &mut |expr| matches!(expr.kind, Kind::Local(local) if local.0 < self.stage.fields.len()),
        )
    }

    /// The cases in which a condition has a given truth.
    fn holds(&self, test: &Expr, truth: bool, mut case: Case) -> Option<Vec<Case>> {
        match &test.kind {
            Kind::Not(a) => self.holds(a, !truth, case),
            Kind::And(a, b) | Kind::Or(a, b) if matches!(test.kind, Kind::And(..)) == truth => {
                each(self.holds(a, truth, case)?, |case| self.holds(b, truth, case))
            }
            Kind::And(a, b) | Kind::Or(a, b) => {
                either(self.holds(a, truth, case.clone())?, self.holds(b, truth, case)?)
            }
            Kind::Compare(op, a, b) if a.ty.is_scalar() => match (op, truth) {
                (Compare::Le, true) | (Compare::Gt, false) => self.at_most(a, 0, b, case),
                (Compare::Lt, true) | (Compare::Ge, false) => self.at_most(a, 1, b, case),
                (Compare::Ge, true) | (Compare::Lt, false) => self.at_most(b, 0, a, case),
                (Compare::Gt, true) | (Compare::Le, false) => self.at_most(b, 1, a, case),
                (Compare::Eq, true) | (Compare::Ne, false) => {
                    self.compare(a, b, case, |case, gap| vec![case.and(gap).and(-gap)])
                }
                (Compare::Ne, true) | (Compare::Eq, false) => self.compare(a, b, case, |case, gap| {
                    vec![case.clone().and(gap - Form::number(1)), case.and(-gap - Form::number(1))]
                }),
            },
            Kind::Const(_) | Kind::Local(_) | Kind::If(..) => {
                let wanted = Expr::int(truth.into(), test.span);
                self.compare(test, &wanted, case, |case, gap| vec![case.and(if truth { -gap } else { gap })])
            }
            _ => (self.opaque && !self.reads_fields(test)).then(|| {
                case.tests.push((test.clone(), truth));
                vec![case]
            }),
        }
    }

    /// The cases that `decide` makes of `b - a`.
    fn compare(
        &self,
        a: &Expr,
        b: &Expr,
        case: Case,
        decide: impl Fn(Case, Form) -> Vec<Case>,
    ) -> Option<Vec<Case>> {
        let possible = |cases: Vec<Case>| Some(cases.into_iter().filter(|case| !case.system.void).collect());
        each(self.pairs(a, b, case)?, |(case, a, b)| possible(decide(case, b - a)))
    }

    /// The cases in which `a + gap <= b`.
    fn at_most(&self, a: &Expr, gap: i64, b: &Expr, case: Case) -> Option<Vec<Case>> {
        match (&a.kind, &b.kind) {
            (Kind::Arith(Arith::Max, x, y), _) => {
                each(self.at_most(x, gap, b, case)?, |case| self.at_most(y, gap, b, case))
            }
            (_, Kind::Arith(Arith::Min, x, y)) => {
                each(self.at_most(a, gap, x, case)?, |case| self.at_most(a, gap, y, case))
            }
            (_, Kind::Primitive(Primitive::Isqrt, arguments)) if self.reads_fields(b) => {
                let root = Expr::arith(Arith::Add, a.clone(), Expr::int(gap, a.span));
                let square = Expr::arith(Arith::Mul, root.clone(), root.clone());
                each(self.value(&root, case)?, |(case, root)| {
                    case.system.keeps_down(-root).then(|| self.at_most(&square, 0, &arguments[0], case))?
                })
            }
            _ => self.compare(a, b, case, |case, room| vec![case.and(room - Form::number(gap))]),
        }
    }

    fn pairs(&self, a: &Expr, b: &Expr, case: Case) -> Option<Vec<(Case, Form, Form)>> {
        each(self.value(a, case)?, |(case, a)| {
            each(self.value(b, case)?, |(case, b)| Some(vec![(case, a, b)]))
        })
    }

    /// The value of an expression, case by case.
    fn value(&self, expr: &Expr, case: Case) -> Option<Vec<(Case, Form)>> {
        let branches = |test: &Expr, a: &Expr, b: &Expr| {
            let branch =
                |truth, value| each(self.holds(test, truth, case.clone())?, |c| self.value(value, c));
            either(branch(true, a)?, branch(false, b)?)
        };
        let linear = match &expr.kind {
            Kind::Const(Value::Int(number)) => Some(vec![(case.clone(), Form::number(*number))]),
            Kind::Local(local) if local.0 < self.stage.fields.len() => {
                Some(vec![(case.clone(), Form::slot(local.0))])
            }
            Kind::Local(local) => case.variable(*local).map(|form| vec![(case.clone(), form)]),
            Kind::Const(_) => None,
            Kind::If(test, a, b) => branches(test, a, b),
            Kind::Arith(op, a, b) => self
                .pairs(a, b, case.clone())
                .and_then(|pairs| each(pairs, |(case, a, b)| arith(*op, a, b, case))),
            _ if expr.ty == Type::Bool => branches(expr, &Expr::int(1, expr.span), &Expr::int(0, expr.span)),
            _ => None,
        };
        linear.or_else(|| self.unlisted(expr, case))
    }

    /// A new unknown for an expression that reads no field, with the bounds that can be told.
    fn unlisted(&self, expr: &Expr, mut case: Case) -> Option<Vec<(Case, Form)>> {
        (self.opaque && expr.ty == Type::Int && !self.reads_fields(expr)).then_some(())?;
        let mut intervals = Intervals::new(self.stage, &[]);
        for (slot, origin) in CHOICES.zip(&case.origins) {
            if let Origin::Loop(local, _) = origin {
                let most = |form| case.system.most(form).unwrap_or(ANY.1).clamp(-ANY.1, ANY.1);
                intervals.locals[local.0] = (-most(-Form::slot(slot)), most(Form::slot(slot)));
            }
        }
        let ((least, most), form) = (intervals.of(expr), case.unknown(Origin::Opaque(expr.clone()))?);
        Some(vec![(case.and(form - Form::number(least)).and(Form::number(most) - form), form)])
    }
}

fn arith(op: Arith, a: Form, b: Form, mut case: Case) -> Option<Vec<(Case, Form)>> {
    let shift = || b.as_number().filter(|shift| (0..16).contains(shift)).map(|shift| 1 << shift);
    let form = match op {
        Arith::Add => a + b,
        Arith::Sub => a - b,
        Arith::Mul => b.as_number().map(|b| a * b).or(a.as_number().map(|a| b * a))?,
        Arith::Shl => a * shift()?,
        Arith::Div | Arith::Mod | Arith::Shr => {
            let divisor = if op == Arith::Shr { shift()? } else { b.as_number().filter(|&b| b > 0)? };
            let quotient = case.unknown(Origin::Quotient(a, divisor))?;
            let rest = a - quotient * divisor;
            case = case.and(rest).and(Form::number(divisor - 1) - rest);
            if op == Arith::Mod { rest } else { quotient }
        }
        Arith::Min | Arith::Max => {
            let lead = if op == Arith::Min { b - a } else { a - b };
            let cases = [(case.clone().and(lead), a), (case.and(-lead - Form::number(1)), b)];
            return Some(cases.into_iter().filter(|(case, _)| !case.system.void).collect());
        }
        _ => return None,
    };
    (!form.wild && !case.system.loose).then(|| vec![(case, form)])
}

/// Whether each move of a case adds to the position something that does not depend on it.
pub fn is_translation(case: &Case) -> bool {
    let shifted = |(field, form): (usize, &Form)| !(*form - Form::slot(field)).reads(0..FIELDS);
    let listed = |origin: &Origin| !matches!(origin, Origin::Quotient(form, _) if form.reads(0..FIELDS));
    case.result.iter().enumerate().all(shifted) && case.origins.iter().all(listed)
}
