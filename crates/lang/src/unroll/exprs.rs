//! Evaluating expressions on symbols.

use std::collections::HashSet;

use super::symbol::{Run, Symbol};
use super::{Frame, Halt, Step, Unroller, decline, under};
use crate::expr::{Arith, Clause, Compare, Expr, Kind, Local};
use crate::value::Type;

/// How deep a recursion is inlined.
const DEEPEST: usize = 300;

/// One side of a choice: its `let`s, and its value unless it always fails.
type Side = (Vec<Clause>, Option<Symbol>);

impl Unroller<'_> {
    pub(super) fn eval(&mut self, expr: &Expr, frame: &mut Frame) -> Step<Symbol> {
        self.spend(1)?;
        crate::with_stack(|| self.eval_node(expr, frame))
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr], frame: &mut Frame) -> Step<Vec<Symbol>> {
        exprs.iter().map(|expr| self.eval(expr, frame)).collect()
    }

    fn eval_node(&mut self, expr: &Expr, frame: &mut Frame) -> Step<Symbol> {
        let ty = &expr.ty;
        match &expr.kind {
            Kind::Const(value) => Ok(Symbol::Const(value.clone())),
            Kind::Local(local) => Ok(frame[local.0].clone()),
            Kind::Param(index) => Ok(Symbol::Const(self.rules.params[*index].value.clone())),
            Kind::Let(local, value, body) => {
                frame[local.0] = self.eval(value, frame)?;
                self.eval(body, frame)
            }
            Kind::If(test, a, b) => {
                let test = self.eval(test, frame)?;
                self.choose(&test, ty, |this, holds| this.eval(if holds { a } else { b }, frame))
            }
            Kind::And(a, b) | Kind::Or(a, b) => {
                let (decisive, a) = (matches!(expr.kind, Kind::Or(..)), self.eval(a, frame)?);
                self.choose(&a, ty, |this, holds| match holds == decisive {
                    true => Ok(Symbol::int(decisive.into())),
                    false => this.eval(b, frame),
                })
            }
            Kind::Not(a) => {
                let a = self.eval(a, frame)?;
                self.not(&a)
            }
            Kind::Arith(op, a, b) => {
                let (a, b) = (self.eval(a, frame)?, self.eval(b, frame)?);
                self.arith(*op, &a, &b)
            }
            Kind::Compare(op, a, b) => {
                let sides = [self.eval(a, frame)?, self.eval(b, frame)?];
                self.compare_any(*op, &sides, [&a.ty, &b.ty])
            }
            Kind::List(members) => Ok(Symbol::list(self.eval_all(members, frame)?)),
            Kind::Range(low, Some(high)) => {
                let (low, high) = (self.eval(low, frame)?, self.eval(high, frame)?);
                self.range(&low, &high)
            }
            Kind::Fold(fold, clauses, body) => self.fold(*fold, clauses, body, ty, frame),
            Kind::Primitive(op, arguments) => {
                let values = self.eval_all(arguments, frame)?;
                self.primitive(*op, &values, arguments, ty)
            }
            Kind::Call(index, arguments) => {
                let arguments = self.eval_all(arguments, frame)?;
                self.call(*index, arguments)
            }
            Kind::Fail(message) => self.fail(message),
            Kind::Range(_, None) | Kind::Ask(_) => unreachable!("the checker keeps these out of rules"),
        }
    }

    pub(super) fn not(&mut self, truth: &Symbol) -> Step<Symbol> {
        let truth = self.written(truth, &Type::Bool)?;
        self.emit(Kind::Not(truth.into()), &Type::Bool)
    }

    pub(super) fn arith(&mut self, op: Arith, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        match (op, a.number(), b.number()) {
            (Arith::Add | Arith::Sub | Arith::BitXor, _, Some(0)) | (Arith::Mul, _, Some(1)) => Ok(a.clone()),
            (Arith::Add | Arith::BitXor, Some(0), _) | (Arith::Mul, Some(1), _) => Ok(b.clone()),
            (Arith::Mul, Some(0), _) | (Arith::Mul, _, Some(0)) => Ok(Symbol::int(0)),
            (Arith::Min | Arith::Max, ..) if a.is(b) => Ok(a.clone()),
            _ => {
                let (a, b) = (self.written(a, &Type::Int)?, self.written(b, &Type::Int)?);
                self.emit(Kind::Arith(op, a.into(), b.into()), &Type::Int)
            }
        }
    }

    /// Compares two numbers.
    pub(super) fn compare(&mut self, op: Compare, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        self.compare_any(op, &[a.clone(), b.clone()], [&Type::Int; 2])
    }

    fn compare_any(&mut self, op: Compare, [a, b]: &[Symbol; 2], types: [&Type; 2]) -> Step<Symbol> {
        if a.is(b) {
            return Ok(Symbol::int(op.holds(std::cmp::Ordering::Equal).into()));
        }
        if let (Compare::Eq | Compare::Ne, Some(a), Some(b)) = (op, a.members(), b.members()) {
            let mut equal = Symbol::int((a.len() == b.len()).into());
            for (at, (a, b)) in a.into_iter().zip(b).enumerate() {
                let (pair, types) = ([a, b], types.map(|ty| ty.member(at)));
                equal = self.choose(&equal, &Type::Bool, |this, holds| match holds {
                    true => this.compare_any(Compare::Eq, &pair, types),
                    false => Ok(Symbol::int(0)),
                })?;
            }
            return if op == Compare::Eq { Ok(equal) } else { self.not(&equal) };
        }
        let (a, b) = (self.written(a, types[0])?, self.written(b, types[1])?);
        self.emit(Kind::Compare(op, a.into(), b.into()), &Type::Bool)
    }

    /// The value of the side that a test picks.
    pub(super) fn choose(
        &mut self,
        test: &Symbol,
        ty: &Type,
        mut side: impl FnMut(&mut Self, bool) -> Step<Symbol>,
    ) -> Step<Symbol> {
        if let Some(truth) = test.number() {
            return side(self, truth != 0);
        }
        let test = self.written(test, &Type::Bool)?;
        self.tests += 1;
        let sides = [true, false].map(|holds| self.apart(|this| side(this, holds)));
        self.tests -= 1;
        let [a, b] = sides;
        self.merge(&test, a?, b?, ty)
    }

    fn merge(&mut self, test: &Expr, a: Side, b: Side, ty: &Type) -> Step<Symbol> {
        let nothing = || Some(Symbol::int(0));
        let ((mut a_lets, a), (mut b_lets, b)) = match (a, b) {
            ((a_lets, Some(a)), (b_lets, Some(b))) => ((a_lets, a), (b_lets, b)),
            // What follows a side that always fails runs only if the other was taken.
            ((failing, None), (lets, value)) => {
                self.merge(test, (failing, nothing()), (Vec::new(), nothing()), &Type::Int)?;
                self.block.extend(lets);
                return value.ok_or(Halt::Fails);
            }
            ((lets, value), (failing, None)) => {
                self.merge(test, (Vec::new(), nothing()), (failing, nothing()), &Type::Int)?;
                self.block.extend(lets);
                return value.ok_or(Halt::Fails);
            }
        };
        if a_lets.is_empty() && b_lets.is_empty() {
            if a.is(&b) {
                return Ok(a);
            } else if let Some(op) = self.extreme(test, &a, &b).filter(|_| *ty == Type::Int) {
                return self.arith(op, &a, &b);
            }
        }
        if let Some((a, b)) = a.members().zip(b.members()).filter(|(a, b)| a.len() != b.len()) {
            return self.merge_unequal(test, [(a_lets, a), (b_lets, b)], ty);
        }
        let pairs = a.members().zip(b.members()).filter(|(a, b)| a.len() == b.len() && !a.is_empty());
        let Some((a_members, b_members)) = pairs else {
            let (a, b) = (under(a_lets, self.written(&a, ty)?), under(b_lets, self.written(&b, ty)?));
            let kind = match (ty, a.constant(), b.constant()) {
                (Type::Bool, _, Some(b)) if !b.is_true() => Kind::And(test.clone().into(), a.into()),
                (Type::Bool, Some(a), _) if a.is_true() => Kind::Or(test.clone().into(), b.into()),
                _ => Kind::If(test.clone().into(), a.into(), b.into()),
            };
            return self.emit(kind, ty);
        };
        // Each member takes the `let`s that it needs, and the first also takes those that none needs.
        let mut members = Vec::new();
        let spare = [(&a_lets, &a), (&b_lets, &b)].map(|(lets, value)| unneeded(lets, value));
        for (at, (a, b)) in a_members.into_iter().zip(b_members).enumerate() {
            let [a, b] =
                [(&mut a_lets, a, &spare[0]), (&mut b_lets, b, &spare[1])].map(|(lets, value, spare)| {
                    (needed(lets, &value, if at == 0 { spare } else { &[] }), Some(value))
                });
            self.spend(a_lets.len() + b_lets.len())?;
            members.push(self.merge(test, a, b, ty.member(at))?);
        }
        Ok(Symbol::list(members))
    }

    /// Two lists of different lengths: the members that both have, and then the rest of the longer under its test.
    fn merge_unequal(
        &mut self,
        test: &Expr,
        mut sides: [(Vec<Clause>, Vec<Symbol>); 2],
        ty: &Type,
    ) -> Step<Symbol> {
        let longer = usize::from(sides[0].1.len() < sides[1].1.len());
        let (shared, mut applies) = (sides[1 - longer].1.len(), self.emit(test.kind.clone(), &Type::Bool)?);
        if longer == 1 {
            applies = self.not(&applies)?;
        }
        let (applies, mut rest) = (Clause::If(self.written(&applies, &Type::Bool)?), Vec::new());
        for member in sides[longer].1.split_off(shared) {
            let clauses = [vec![applies.clone()], needed(&sides[longer].0, &member, &[])].concat();
            rest.push(Run { clauses, member });
        }
        let front =
            |members: Vec<Symbol>| Some(if shared == 0 { Symbol::int(0) } else { Symbol::list(members) });
        let [a, b] = sides.map(|(lets, members)| (lets, front(members)));
        let front =
            self.merge(test, a, b, if shared == 0 { &Type::Int } else { ty })?.members().unwrap_or_default();
        let front = front.into_iter().map(|member| Run { clauses: Vec::new(), member });
        Ok(Symbol::runs(front.chain(rest).collect(), false))
    }

    /// `min` or `max`, if that is what `a if test else b` spells.
    pub(super) fn extreme(&self, test: &Expr, a: &Symbol, b: &Symbol) -> Option<Arith> {
        let Kind::Compare(op, left, right) = self.definition(test)? else { return None };
        let symbol = |side: &Expr| match &side.kind {
            Kind::Local(local) => Some(Symbol::Variable(*local)),
            _ => side.constant().cloned().map(Symbol::Const),
        };
        let (least, most) = match op {
            Compare::Lt | Compare::Le => (symbol(left)?, symbol(right)?),
            Compare::Gt | Compare::Ge => (symbol(right)?, symbol(left)?),
            Compare::Eq | Compare::Ne => return None,
        };
        let choices = [(Arith::Min, a, b), (Arith::Max, b, a)];
        choices.into_iter().find_map(|(op, a, b)| (a.is(&least) && b.is(&most)).then_some(op))
    }

    /// Inlines a function where that works, and otherwise calls it.
    pub(super) fn call(&mut self, index: usize, arguments: Vec<Symbol>) -> Step<Symbol> {
        let function = &self.rules.functions[index];
        let is_shaped = |argument: &Symbol| matches!(argument, Symbol::List(_) | Symbol::Runs(_));
        let is_constant = arguments.iter().all(|argument| matches!(argument, Symbol::Const(_)));
        let stays = function.recursive && (is_constant || !arguments.iter().any(is_shaped));
        if !self.recursion.is_empty() {
            // A call that stayed would start counting its depth afresh.
            return self.inline(index, arguments);
        }
        if !stays {
            let start = self.block.len();
            match self.inline(index, arguments.clone()) {
                Err(Halt::Declined(_)) => self.block.truncate(start),
                result => return result,
            }
        }
        let written = arguments.iter().zip(&function.arguments).map(|(value, ty)| self.written(value, ty));
        let written = written.collect::<Step<_>>()?;
        self.emit(Kind::Call(index, written), &function.body.ty)
    }

    fn inline(&mut self, index: usize, mut frame: Frame) -> Step<Symbol> {
        let (function, depth) = (&self.rules.functions[index], self.recursion.len());
        if function.recursive {
            if depth > DEEPEST || self.recursion.last().is_some_and(|&tests| tests < self.tests) {
                return decline(format!("`{}` calls itself an unknown number of times", function.name));
            }
            self.recursion.push(self.tests);
        }
        frame.resize(function.locals.max(frame.len()), Symbol::int(0));
        let result = self.eval(&function.body, &mut frame);
        self.recursion.truncate(depth);
        result
    }
}

fn note_reads(expr: &Expr, reads: &mut HashSet<Local>) {
    expr.contains(&mut |node| {
        if let Kind::Local(local) = node.kind {
            reads.insert(local);
        }
        false
    });
}

fn note_symbol(symbol: &Symbol, reads: &mut HashSet<Local>) {
    match symbol {
        Symbol::Const(_) => {}
        Symbol::Variable(local) => _ = reads.insert(*local),
        Symbol::List(members) => members.iter().for_each(|member| note_symbol(member, reads)),
        Symbol::Runs(list) => list.runs.iter().for_each(|run| {
            run.clauses.iter().for_each(|clause| note_reads(clause.expr(), reads));
            note_symbol(&run.member, reads);
        }),
    }
}

/// The `let`s that `value` and the variables `also` depend on.
fn needed(lets: &[Clause], value: &Symbol, also: &[Local]) -> Vec<Clause> {
    let mut reads: HashSet<Local> = also.iter().copied().collect();
    note_symbol(value, &mut reads);
    let mut kept = Vec::new();
    for clause in lets.iter().rev() {
        if matches!(clause, Clause::Let(local, _) if reads.contains(local)) {
            note_reads(clause.expr(), &mut reads);
            kept.push(clause.clone());
        }
    }
    kept.reverse();
    kept
}

/// The variables of `lets` that neither `value` nor another of them reads.
fn unneeded(lets: &[Clause], value: &Symbol) -> Vec<Local> {
    let mut reads = HashSet::new();
    note_symbol(value, &mut reads);
    let mut spare = Vec::new();
    for clause in lets.iter().rev() {
        if let Clause::Let(local, _) = clause
            && !reads.contains(local)
        {
            spare.push(*local);
        }
        note_reads(clause.expr(), &mut reads);
    }
    spare
}
