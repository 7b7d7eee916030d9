//! Typing operators, which mean different things for numbers, conditions and each kind of collection.

use super::scope::with_lets;
use super::types::primitive;
use super::{Checked, Checker, Scope};
use crate::expr::{Arith, Compare, Expr, Kind, Primitive};
use crate::source::{Diagnostic, Span};
use crate::syntax::tree::{Brackets, Form, Logic, Node, Relation};
use crate::value::Type;

/// `x in [a, b]` becomes comparisons, which analyses can read, up to this many members.
const MAX_SPELLED_OUT: usize = 32;

pub fn and(a: Expr, b: Expr) -> Expr {
    let span = a.span.to(b.span);
    Expr::new(Kind::And(a.into(), b.into()), Type::Bool, span)
}

fn or(a: Expr, b: Expr) -> Expr {
    let span = a.span.to(b.span);
    Expr::new(Kind::Or(a.into(), b.into()), Type::Bool, span)
}

fn not(a: Expr) -> Expr {
    let span = a.span;
    Expr::new(Kind::Not(a.into()), Type::Bool, span)
}

impl Checker {
    /// An operand of arithmetic. As in Python, a condition counts as 0 or 1.
    pub(super) fn number(&mut self, scope: &mut Scope, expr: Expr) -> Checked<Expr> {
        if expr.ty == Type::Bool {
            Ok(Expr { ty: Type::Int, ..expr })
        } else {
            self.coerce(scope, expr, &Type::Int)
        }
    }

    pub(super) fn logic(
        &mut self,
        scope: &mut Scope,
        op: Logic,
        a: &Node,
        b: &Node,
        span: Span,
    ) -> Checked<Expr> {
        let (a, b) = (self.typed(scope, a, &Type::Bool)?, self.typed(scope, b, &Type::Bool)?);
        let expr = match op {
            Logic::And => and(a, b),
            Logic::Or => or(a, b),
            Logic::Implies => or(not(a), b),
            Logic::Iff => Expr::compare(Compare::Eq, a, b),
        };
        Ok(Expr { span, ..expr })
    }

    pub(super) fn arithmetic(
        &mut self,
        scope: &mut Scope,
        op: Arith,
        a: Expr,
        b: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let is_number = |ty: &Type| matches!(ty, Type::Int | Type::Bool);
        let is_list = |ty: &Type| matches!(ty, Type::List(_) | Type::Word | Type::Letter);
        let helper = match (op, &a.ty, &b.ty) {
            (_, Type::Never, _) => return Ok(a),
            (_, _, Type::Never) => return Ok(b),
            (Arith::BitAnd | Arith::BitOr | Arith::BitXor, Type::Bool, Type::Bool) => {
                return Ok(Expr { ty: Type::Bool, ..Expr::arith(op, a, b) });
            }
            (_, left, right) if is_number(left) && is_number(right) => {
                return Ok(Expr::arith(op, self.number(scope, a)?, self.number(scope, b)?));
            }
            (Arith::Add, left, right) if is_list(left) && is_list(right) => {
                let (a, b) = (self.sequence(scope, a)?, self.sequence(scope, b)?);
                let (a, b, ty) = self.unify_pair(scope, a, b)?;
                return Ok(primitive(Primitive::Concat, vec![a, b], ty));
            }
            (Arith::Mul, Type::Int, list) if is_list(list) => return self.arithmetic(scope, op, b, a, span),
            (Arith::Mul, list, Type::Int) if is_list(list) => {
                let list = self.sequence(scope, a)?;
                return self.library(scope, "_repeat", vec![list, b], span);
            }
            (Arith::Sub, Type::Grid, right) if !right.is_scalar() => {
                let cells = self.coerce(scope, b, &Type::list(Type::Tuple(vec![Type::Int; 2])))?;
                return self.library(scope, "_grid_minus", vec![a, cells], span);
            }
            (Arith::Sub, Type::Word, Type::Letter)
            | (Arith::Sub, Type::Letter, Type::Word | Type::Letter) => {
                let words = vec![self.sequence(scope, a)?, self.sequence(scope, b)?];
                return self.library(scope, "_minus", words, span);
            }
            (Arith::Sub, Type::List(_) | Type::Word, Type::List(_) | Type::Word | Type::Set(_)) => "_minus",
            (Arith::Sub, Type::Set(_), Type::Set(_) | Type::List(_)) => "_difference",
            (Arith::BitAnd, Type::Set(_), Type::Set(_) | Type::List(_)) => "_intersection",
            (Arith::BitOr, Type::Set(_), Type::Set(_) | Type::List(_)) => "_union",
            (Arith::BitXor, Type::Set(_), Type::Set(_) | Type::List(_)) => "_either",
            (_, left, right) => {
                let error = Diagnostic::at(span, format!("this operator cannot combine {left} with {right}"));
                return Err(match (op, left, right) {
                    (Arith::Add, Type::Set(_), _) => {
                        error.help("the union of sets is `a | b`, as in `a | {x}`")
                    }
                    (Arith::Sub, Type::Set(_), _) => error.help("to take a member out, write `a - {x}`"),
                    (Arith::Add, Type::List(_), Type::Int) => error.help("to add a member, write `xs + [x]`"),
                    (Arith::Sub, Type::List(_), Type::Int) => {
                        error.help("`xs.remove(x)` takes a member out, and `xs.take(i, k)` lowers one")
                    }
                    (_, Type::Int, Type::List(_)) => {
                        error.help("to try each of the numbers, write `for k in ...`")
                    }
                    (_, Type::Tuple(_), _) => error.help("work on each member: `(x - 1, y - 1)`"),
                    _ => error,
                });
            }
        };
        self.library(scope, helper, vec![a, b], span)
    }

    /// `a < b <= c`, in which `b` is evaluated once, and `c` only if need be.
    pub(super) fn chain(
        &mut self,
        scope: &mut Scope,
        first: &Node,
        links: &[(Relation, Node)],
    ) -> Checked<Expr> {
        let first = self.expression(scope, first)?;
        self.links(scope, first, links)
    }

    fn links(&mut self, scope: &mut Scope, left: Expr, links: &[(Relation, Node)]) -> Checked<Expr> {
        let Some(((relation, node), rest)) = links.split_first() else {
            return Ok(Expr::bool(true, left.span));
        };
        let Relation::Compare(op) = *relation else {
            if let Some((_, next)) = rest.first() {
                return Err(
                    Diagnostic::at(next.span, "nothing can chain after `in`").help("join the two with `and`")
                );
            }
            let found = self.membership(scope, left, node)?;
            return Ok(if *relation == Relation::In { found } else { not(found) });
        };
        let right = self.expression(scope, node)?;
        if rest.is_empty() {
            return self.comparison(scope, op, left, right);
        }
        let mut lets = Vec::new();
        let (left, right) = (scope.share(left, &mut lets), scope.share(right, &mut lets));
        let test = and(self.comparison(scope, op, left, right.clone())?, self.links(scope, right, rest)?);
        Ok(with_lets(lets, test))
    }

    fn comparison(&mut self, scope: &mut Scope, op: Compare, a: Expr, b: Expr) -> Checked<Expr> {
        let span = a.span.to(b.span);
        if a.ty == Type::Never || b.ty == Type::Never {
            return Ok(if a.ty == Type::Never { a } else { b });
        }
        let mismatch = Diagnostic::at(span, format!("{} cannot be compared with {}", a.ty, b.ty));
        let (a, b, ty) = self.unify_pair(scope, a, b).map_err(|_| mismatch)?;
        match (ty, op) {
            (Type::Set(_), Compare::Le) => self.library(scope, "_is_subset", vec![a, b], span),
            (Type::Set(_), Compare::Ge) => self.library(scope, "_is_subset", vec![b, a], span),
            (Type::Set(_), Compare::Lt) => self.library(scope, "_is_proper_subset", vec![a, b], span),
            (Type::Set(_), Compare::Gt) => self.library(scope, "_is_proper_subset", vec![b, a], span),
            _ => Ok(Expr::compare(op, a, b)),
        }
    }

    fn membership(&mut self, scope: &mut Scope, needle: Expr, haystack: &Node) -> Checked<Expr> {
        let (span, mut lets) = (needle.span.to(haystack.span), Vec::new());
        let test = match &haystack.form {
            Form::Range(low, high) => {
                let needle = self.coerce(scope, needle, &Type::Int)?;
                let needle = scope.share(needle, &mut lets);
                let above = Expr::compare(Compare::Le, self.typed(scope, low, &Type::Int)?, needle.clone());
                match high {
                    Some(high) => {
                        and(above, Expr::compare(Compare::Le, needle, self.typed(scope, high, &Type::Int)?))
                    }
                    None => above,
                }
            }
            Form::Collection(Brackets::Round | Brackets::Square | Brackets::Curly, members)
                if members.len() <= MAX_SPELLED_OUT =>
            {
                let needle = scope.share(needle, &mut lets);
                let mut tests = Vec::new();
                for member in members {
                    let member = self.expression(scope, member)?;
                    tests.push(self.comparison(scope, Compare::Eq, needle.clone(), member)?);
                }
                tests.into_iter().reduce(or).unwrap_or(Expr::bool(false, span))
            }
            _ => {
                let haystack = self.iterable(scope, haystack, false)?;
                let occurs = needle.ty == Type::Word && haystack.ty == Type::Word;
                let message = format!("{} cannot be in {}", needle.ty, haystack.ty);
                self.library(
                    scope,
                    if occurs { "_occurs" } else { "_contains" },
                    vec![haystack, needle],
                    span,
                )
                .map_err(|_| Diagnostic::at(span, message))?
            }
        };
        Ok(with_lets(lets, test))
    }
}
