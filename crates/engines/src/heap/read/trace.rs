//! An interpreter whose numbers are linear forms. It follows one [`Path`] through a rule.

use std::rc::Rc;

use grundy_lang::expr::{Arith, Clause, Compare, Expr, Fold, Kind, Primitive, Target};
use grundy_lang::numbers::{self, Undefined};
use grundy_lang::rules::Move;
use grundy_lang::{Rules, Value};

use super::Halt;
use super::linear::Linear;
use super::path::Path;
use crate::heap::game::Game;

/// How deep expressions and calls may nest.
const MOST_DEPTH: usize = 128;
/// A loop of a move over at most this many constants is unrolled, and any other becomes a variable.
const UNROLLED: i128 = 16;

#[derive(Clone)]
enum Term {
    Number(Linear),
    /// A list that is the same for every heap.
    Constant(Value),
    List(Rc<[Term]>),
}

impl Term {
    fn new(value: &Value) -> Self {
        value
            .int()
            .map_or_else(|| Self::Constant(value.clone()), |number| Self::Number(Linear::number(number)))
    }

    fn truth(holds: bool) -> Self {
        Self::Number(Linear::number(holds))
    }

    fn len(&self) -> usize {
        match self {
            Self::Number(_) => 0,
            Self::Constant(list) => list.members().len(),
            Self::List(members) => members.len(),
        }
    }

    fn member(&self, index: usize) -> Result<Self, Halt> {
        match self {
            Self::Number(_) => None,
            Self::Constant(list) => list.members().get(index).map(Self::new),
            Self::List(members) => members.get(index).cloned(),
        }
        .ok_or(Halt::FAILS)
    }

    fn number(self) -> Result<Linear, Halt> {
        if let Self::Number(form) = self { Ok(form) } else { Err(Halt::NOT_LINEAR) }
    }
}

/// What to do under each binding of some clauses. It returns whether to go on.
type Body<'a, T> = &'a mut dyn FnMut(&mut T) -> Result<bool, Halt>;

pub struct Trace<'a> {
    game: &'a Game,
    rules: &'a Rules,
    path: &'a mut Path,
    frame: Vec<Term>,
    depth: usize,
}

impl<'a> Trace<'a> {
    /// A trace from the heap whose number is `heap`.
    pub fn new(game: &'a Game, rules: &'a Rules, path: &'a mut Path, heap: Linear) -> Result<Self, Halt> {
        let mut frame = vec![Term::truth(false); rules.stages[0].locals];
        path.spend(1 + frame.len() / 16)?;
        frame[0] = Term::Number(path.fit(heap + game.first)?);
        Ok(Self { game, rules, path, frame, depth: 0 })
    }

    /// The numbers of the heaps that a move leaves.
    pub fn parts(&mut self, rule: &Move) -> Result<Vec<Linear>, Halt> {
        for clause in &rule.clauses {
            match clause {
                Clause::For(local, source) => self.frame[local.0] = self.any_member(source)?,
                Clause::Let(local, value) => self.frame[local.0] = self.eval(value)?,
                Clause::If(test) if self.holds(test)? => {}
                Clause::If(_) => return Err(Halt::Empty),
            }
        }
        let mut parts = Vec::new();
        self.target(&rule.target, &mut parts)?;
        parts.into_iter().map(|part| self.path.resolve(part)).collect()
    }

    fn any_member(&mut self, source: &Expr) -> Result<Term, Halt> {
        let Kind::Range(low, Some(high)) = &source.kind else {
            let list = self.eval(source)?;
            return list.member(self.path.choose(list.len())?);
        };
        let (low, high) = (self.number(low)?, self.number(high)?);
        Ok(Term::Number(match (high - low).as_constant() {
            Some(width) if width < UNROLLED => low + self.path.choose((width + 1).max(0) as usize)? as i64,
            _ => self.path.variable(low, high)?,
        }))
    }

    fn target(&mut self, target: &Target, parts: &mut Vec<Linear>) -> Result<(), Halt> {
        self.nested(|this| match target {
            Target::Part { fields, .. } => {
                let size = this.number(&fields[0])?;
                parts.push(size - this.game.first);
                this.path.assume(size - this.game.first)?;
                this.game.high.map_or(Ok(()), |high| this.path.assume(-size + high))
            }
            Target::Sum(targets) => targets.iter().try_for_each(|target| this.target(target, parts)),
            Target::Each(clauses, target) => {
                this.each(clauses, &mut |this| this.target(target, parts).map(|()| true)).map(drop)
            }
            Target::If(test, then, otherwise) => {
                let branch = if this.holds(test)? { then } else { otherwise };
                this.target(branch, parts)
            }
        })
    }

    /// Runs `body` under every binding in turn, within this one path. False if it stopped early.
    fn each(&mut self, clauses: &[Clause], body: Body<Self>) -> Result<bool, Halt> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        self.nested(|this| match clause {
            Clause::For(local, source) => {
                let list = this.eval(source)?;
                for index in 0..list.len() {
                    this.frame[local.0] = list.member(index)?;
                    if !this.each(rest, body)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Clause::Let(local, value) => {
                this.frame[local.0] = this.eval(value)?;
                this.each(rest, body)
            }
            Clause::If(test) => Ok(!this.holds(test)? || this.each(rest, body)?),
        })
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        self.path.spend(1)?;
        if self.depth == MOST_DEPTH {
            return Err(Halt::TOO_LARGE);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn holds(&mut self, test: &Expr) -> Result<bool, Halt> {
        let truth = self.number(test)?;
        self.path.test(truth - 1)
    }

    fn number(&mut self, expr: &Expr) -> Result<Linear, Halt> {
        let form = self.eval(expr)?.number()?;
        self.path.resolve(form)
    }

    fn constant(&mut self, form: Linear) -> Result<i64, Halt> {
        let number = self.path.settle(form, Halt::NOT_LINEAR)?.as_constant().ok_or(Halt::NOT_LINEAR)?;
        i64::try_from(number).map_err(|_| Halt::Overflow)
    }

    fn value(&mut self, term: &Term) -> Result<Value, Halt> {
        match term {
            Term::Number(form) => self.constant(*form).map(Value::Int),
            Term::Constant(list) => Ok(list.clone()),
            Term::List(members) => {
                self.nested(|this| members.iter().map(|member| this.value(member)).collect())
            }
        }
    }

    fn eval(&mut self, expr: &Expr) -> Result<Term, Halt> {
        self.nested(|this| this.node(expr))
    }

    fn all(&mut self, exprs: &[Expr]) -> Result<Vec<Term>, Halt> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn node(&mut self, expr: &Expr) -> Result<Term, Halt> {
        Ok(match &expr.kind {
            Kind::Const(value) => Term::new(value),
            Kind::Local(local) => self.frame[local.0].clone(),
            Kind::Param(index) => Term::new(&self.rules.params[*index].value),
            Kind::Let(local, value, body) => {
                self.frame[local.0] = self.eval(value)?;
                self.eval(body)?
            }
            Kind::If(test, then, otherwise) => {
                let branch = if self.holds(test)? { then } else { otherwise };
                self.eval(branch)?
            }
            Kind::And(a, b) => Term::truth(self.holds(a)? && self.holds(b)?),
            Kind::Or(a, b) => Term::truth(self.holds(a)? || self.holds(b)?),
            Kind::Not(a) => Term::truth(!self.holds(a)?),
            Kind::Arith(op, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                Term::Number(self.arith(*op, a, b)?)
            }
            Kind::Compare(op, a, b) => {
                let (a, b) = (self.eval(a)?, self.eval(b)?);
                Term::truth(self.compare(*op, &a, &b)?)
            }
            Kind::List(members) => Term::List(self.all(members)?.into()),
            Kind::Range(low, Some(high)) => {
                let (low, high) = (self.number(low)?, self.number(high)?);
                let count = self.constant(high - low)?.saturating_add(1).max(0);
                self.path.spend(count as usize)?;
                Term::List((0..count).map(|offset| Term::Number(low + offset)).collect())
            }
            Kind::Fold(fold, clauses, body) => self.fold(*fold, clauses, body)?,
            Kind::Primitive(primitive, arguments) => self.primitive(*primitive, arguments, expr)?,
            Kind::Call(index, arguments) => {
                let function = &self.rules.functions[*index];
                let mut frame = self.all(arguments)?;
                frame.resize(function.locals, Term::truth(false));
                let outer = std::mem::replace(&mut self.frame, frame);
                let result = self.eval(&function.body);
                self.frame = outer;
                result?
            }
            Kind::Range(_, None) | Kind::Fail(_) | Kind::Ask(_) => return Err(Halt::FAILS),
        })
    }

    fn compare(&mut self, op: Compare, a: &Term, b: &Term) -> Result<bool, Halt> {
        let (&Term::Number(a), &Term::Number(b)) = (a, b) else {
            return Ok(op.holds(self.value(a)?.cmp(&self.value(b)?)));
        };
        Ok(match op {
            Compare::Ge => self.path.test(a - b)?,
            Compare::Le => self.path.test(b - a)?,
            Compare::Lt => !self.path.test(a - b)?,
            Compare::Gt => !self.path.test(b - a)?,
            Compare::Eq | Compare::Ne => {
                (self.path.test(a - b)? && self.path.test(b - a)?) == (op == Compare::Eq)
            }
        })
    }

    fn arith(&mut self, op: Arith, a: Linear, b: Linear) -> Result<Linear, Halt> {
        let result = match op {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Min | Arith::Max if self.path.test(a - b)? == (op == Arith::Max) => a,
            Arith::Min | Arith::Max => b,
            Arith::Mul | Arith::BitAnd if a.as_constant().is_some() || b.slope != 0 => {
                self.by_constant(op, b, a)?
            }
            _ => self.by_constant(op, a, b)?,
        };
        self.path.fit(result)
    }

    /// An operation that is linear, if at all, only when `b` is a constant.
    fn by_constant(&mut self, op: Arith, a: Linear, b: Linear) -> Result<Linear, Halt> {
        match (op, self.constant(b)?) {
            (Arith::Mul, factor) => a.times(factor.into()),
            (Arith::Shl, bits @ 0..63) => a.times(1 << bits),
            (Arith::Shr, bits @ 0..63) => self.divide(a, 1 << bits).map(|(quotient, _)| quotient),
            (Arith::Div, divisor @ 1..) => self.divide(a, divisor).map(|(quotient, _)| quotient),
            (Arith::Mod, divisor @ 1..) => self.divide(a, divisor).map(|(_, rest)| Linear::number(rest)),
            (Arith::BitAnd, mask @ 0..0x1000) => {
                let (_, rest) = self.divide(a, (mask as u64 + 1).next_power_of_two() as i64)?;
                Ok(Linear::number(rest & mask))
            }
            (_, b) => match numbers::arith(op, self.constant(a)?, b) {
                Ok(result) => Ok(Linear::number(result)),
                Err(Undefined::Overflow) => Err(Halt::Overflow),
                Err(_) => Err(Halt::FAILS),
            },
        }
    }

    /// The quotient and the remainder by a positive number.
    fn divide(&mut self, mut form: Linear, divisor: i64) -> Result<(Linear, i64), Halt> {
        if form.weights.iter().any(|weight| weight % divisor != 0) {
            form = self.path.settle(form, Halt::Obstacle("divides a number that a loop runs through"))?;
        }
        Ok((form.over(divisor)?, form.constant.rem_euclid(divisor.into()) as i64))
    }

    fn fold(&mut self, fold: Fold, clauses: &[Clause], body: &Expr) -> Result<Term, Halt> {
        let op = match fold {
            Fold::Any | Fold::All => {
                let all = fold == Fold::All;
                let finished = self.each(clauses, &mut |this| Ok(this.holds(body)? == all))?;
                return Ok(Term::truth(finished == all));
            }
            Fold::List | Fold::First => {
                let mut terms = Vec::new();
                self.each(clauses, &mut |this| {
                    terms.push(this.eval(body)?);
                    Ok(fold == Fold::List)
                })?;
                return if fold == Fold::List {
                    Ok(Term::List(terms.into()))
                } else {
                    terms.pop().ok_or(Halt::FAILS)
                };
            }
            Fold::Sum => Arith::Add,
            Fold::Product => Arith::Mul,
            Fold::Min => Arith::Min,
            Fold::Max => Arith::Max,
        };
        let mut total =
            matches!(fold, Fold::Sum | Fold::Product).then(|| Linear::number(fold == Fold::Product));
        self.each(clauses, &mut |this| {
            let next = this.number(body)?;
            total = Some(total.map_or(Ok(next), |total| this.arith(op, total, next))?);
            Ok(true)
        })?;
        total.map(Term::Number).ok_or(Halt::FAILS)
    }

    fn primitive(&mut self, primitive: Primitive, arguments: &[Expr], call: &Expr) -> Result<Term, Halt> {
        match (primitive, &self.all(arguments)?[..]) {
            (Primitive::Len, [list]) => Ok(Term::Number(Linear::number(list.len() as i64))),
            (Primitive::Index, [list, Term::Number(index)]) => {
                list.member(usize::try_from(self.constant(*index)?).map_err(|_| Halt::FAILS)?)
            }
            (_, terms) => {
                let mut constants = Vec::new();
                for (term, argument) in terms.iter().zip(arguments) {
                    self.path.spend(8 + term.len())?;
                    constants.push(Expr::new(
                        Kind::Const(self.value(term)?),
                        argument.ty.clone(),
                        argument.span,
                    ));
                }
                let call = Expr::new(Kind::Primitive(primitive, constants), call.ty.clone(), call.span);
                self.game.constant(&call, 0).as_ref().map(Term::new).ok_or(Halt::FAILS)
            }
        }
    }
}
