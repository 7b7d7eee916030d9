//! Rewrites of one node whose children are already simple.

use super::Simplifier;
use super::clauses::{Consumer, MOST_PIECES, Tail};
use super::order::When;
use crate::expr::{Arith, Clause, Expr, Fold, Kind, Local, Primitive};
use crate::value::{Type, Value};

/// The number, if the expression is one.
pub(super) fn number(expr: &Expr) -> Option<i64> {
    expr.constant()?.int()
}

pub(super) fn is_false(expr: &Expr) -> bool {
    number(expr) == Some(0)
}

impl Simplifier<'_> {
    /// The variables bound outside the node have slots below `outer`.
    pub(super) fn reduce(&mut self, expr: Expr, outer: Local) -> Expr {
        let Expr { kind, ty, span } = expr;
        let node = |kind| Expr::new(kind, ty, span);
        match kind {
            Kind::And(a, b) => self.connective(false, a, b).unwrap_or_else(|(a, b)| node(Kind::And(a, b))),
            Kind::Or(a, b) => self.connective(true, a, b).unwrap_or_else(|(a, b)| node(Kind::Or(a, b))),
            Kind::Not(inner) => match inner.kind {
                Kind::Not(twice) => *twice,
                Kind::Compare(op, a, b) => node(Kind::Compare(op.negated(), a, b)),
                _ => node(Kind::Not(inner)),
            },
            Kind::Arith(op, a, b) => match (op, number(&a), number(&b)) {
                (Arith::Add | Arith::Sub | Arith::Shl | Arith::Shr, _, Some(0)) => *a,
                (Arith::Mul | Arith::Div | Arith::Pow, _, Some(1)) => *a,
                (Arith::Add, Some(0), _) | (Arith::Mul, Some(1), _) => *b,
                _ => node(Kind::Arith(op, a, b)),
            },
            Kind::Primitive(op, arguments) => self.primitive(op, arguments, node),
            Kind::Fold(fold, clauses, body) => self.fold(fold, clauses, *body, outer, node),
            kind => node(kind),
        }
    }

    /// `a and b` or `a or b`, which the truth value `decisive` settles; or both back, if neither is known.
    fn connective(&self, decisive: bool, a: Box<Expr>, b: Box<Expr>) -> Result<Expr, (Box<Expr>, Box<Expr>)> {
        let decides = |side: &Expr| side.constant().map(|truth| truth.is_true() == decisive);
        match (decides(&a), decides(&b)) {
            (Some(true), _) | (None, Some(false)) => Ok(*a),
            (Some(false), _) => Ok(*b),
            (None, Some(true)) if !self.slots.can_fail(&a) => Ok(*b),
            _ => Err((a, b)),
        }
    }

    /// Takes the length or a member of a list whose members are written out.
    fn primitive(
        &mut self,
        op: Primitive,
        mut arguments: Vec<Expr>,
        node: impl FnOnce(Kind) -> Expr,
    ) -> Expr {
        let Some(Kind::List(members)) = arguments.first().map(|list| &self.slots.shape(list).kind) else {
            return node(Kind::Primitive(op, arguments));
        };
        let length = members.len() as i64;
        let index = match (op, arguments.get(1).and_then(number)) {
            _ if members.len() > MOST_PIECES => return node(Kind::Primitive(op, arguments)),
            (Primitive::Len, _) => None,
            (Primitive::Index, Some(index)) if (0..length).contains(&index) => Some(index as usize),
            _ => return node(Kind::Primitive(op, arguments)),
        };
        // The members are named first, so that those that can fail are still evaluated, and in order.
        let mut lets = Vec::new();
        let list = self.push_let(arguments.swap_remove(0), &mut lets);
        let result = match (index, &self.slots.shape(&list).kind) {
            (None, _) => Kind::Const(length.into()),
            (Some(index), Kind::List(members)) => members[index].kind.clone(),
            (Some(_), _) => unreachable!("a variable bound to a written list keeps its shape"),
        };
        self.wrap(lets, node(result))
    }

    fn fold(
        &mut self,
        fold: Fold,
        mut clauses: Vec<Clause>,
        mut body: Expr,
        outer: Local,
        node: impl FnOnce(Kind) -> Expr,
    ) -> Expr {
        if let Some(value) = of_nothing(fold).filter(|_| self.never_binds(&clauses)) {
            return node(Kind::Const(value));
        }
        let consumer = match fold {
            Fold::List | Fold::Min | Fold::Max => Consumer::TakesAll,
            Fold::Sum | Fold::Product | Fold::Any | Fold::All | Fold::First => Consumer::MayStop,
        };
        self.tidy(&mut clauses, Tail::new(vec![(When::Always, &mut body)], consumer), outer);
        if clauses.iter().all(|clause| matches!(clause, Clause::Let(..))) {
            let single = if fold == Fold::List { node(Kind::List(vec![body])) } else { body };
            self.again = true;
            return self.wrap(clauses, single);
        }
        match (fold, &mut clauses[..], &body.kind) {
            (Fold::List, [Clause::For(member, list)], Kind::Local(used)) if member == used => take(list),
            _ => node(Kind::Fold(fold, clauses, body.into())),
        }
    }
}

/// Moves an expression out of its place.
pub(super) fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::new(Kind::Const(Value::FALSE), Type::Never, expr.span))
}

/// The result of a fold over no values, unless that is an error.
fn of_nothing(fold: Fold) -> Option<Value> {
    match fold {
        Fold::List => Some(Value::List([].into())),
        Fold::Sum | Fold::Any => Some(Value::Int(0)),
        Fold::Product | Fold::All => Some(Value::Int(1)),
        Fold::Min | Fold::Max | Fold::First => None,
    }
}
