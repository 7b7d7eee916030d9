//! Building and tidying lists of clauses. A chain of `Let` expressions is treated as one too.
//!
//! Going in, every value is taken apart into named pieces, so that each use can see what it needs. Coming out,
//! the names that were not needed are dropped, and those used once are put back in place.

use super::Simplifier;
use super::nodes::{is_false, take};
use super::order::{self, Steps, When};
use crate::expr::{Clause, Expr, Fold, Kind, Local};
use crate::value::{Type, Value};

/// The longest written list that is taken apart. Putting the pieces back takes quadratic time.
pub(super) const MOST_PIECES: usize = 64;

/// What is done with each binding of some clauses.
pub(super) struct Tail<'a> {
    pub steps: Steps<'a>,
    /// The pieces of a label, which play itself never evaluates.
    pub on_request: Vec<&'a mut Expr>,
    pub consumer: Consumer,
}

impl<'a> Tail<'a> {
    pub fn new(steps: Steps<'a>, consumer: Consumer) -> Self {
        Self { steps, on_request: Vec::new(), consumer }
    }
}

/// Whether what takes the results can end the loops early, by an error or by having its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Consumer {
    TakesAll,
    MayStop,
}

impl Simplifier<'_> {
    /// Appends the `Let`s that evaluate `value`, and returns a constant or a variable that stands for it.
    pub(super) fn push_let(&mut self, value: Expr, out: &mut Vec<Clause>) -> Expr {
        let mut value = self.float_lets(value, out);
        match value.kind {
            Kind::Const(_) | Kind::Local(_) => return value,
            Kind::List(ref members) if members.len() > MOST_PIECES => {}
            Kind::List(_) | Kind::Range(..) => {
                for piece in value.children_mut() {
                    *piece = self.push_let(take(piece), out);
                }
            }
            _ => {}
        }
        let local = self.slots.bind(&value);
        let atom = Expr::new(Kind::Local(local), value.ty.clone(), value.span);
        out.push(Clause::Let(local, value));
        atom
    }

    /// Appends a loop over `list`, and returns the constant or variable that stands for its member.
    pub(super) fn push_for(&mut self, list: Expr, out: &mut Vec<Clause>) -> Kind {
        let mut list = self.float_lets(list, out);
        match &self.slots.shape(&list).kind {
            Kind::List(members) if members.len() == 1 => return self.push_let(members[0].clone(), out).kind,
            Kind::Const(list) if list.members().len() == 1 => return Kind::Const(list.members()[0].clone()),
            Kind::Const(members) if *list.ty.member(0) == Type::Int => {
                if let Some(ends) = consecutive(members.members()) {
                    let [low, high] = ends.map(|end| Box::new(Expr::int(end, list.span)));
                    list = Expr::new(Kind::Range(low, Some(high)), Type::list(Type::Int), list.span);
                }
            }
            Kind::Range(..) if matches!(list.kind, Kind::Local(_)) => list = self.slots.shape(&list).clone(),
            _ => {}
        }
        let local = self.slots.bind_member(&list);
        out.push(Clause::For(local, list));
        Kind::Local(local)
    }

    pub(super) fn push_if(&mut self, test: Expr, out: &mut Vec<Clause>) {
        let test = self.float_lets(test, out);
        match test.kind {
            Kind::Const(truth) if truth.is_true() => {}
            Kind::And(a, b) => {
                self.push_if(*a, out);
                self.push_if(*b, out);
            }
            _ => out.push(Clause::If(test)),
        }
    }

    /// Turns the `Let`s around an expression into clauses.
    fn float_lets(&mut self, mut expr: Expr, out: &mut Vec<Clause>) -> Expr {
        while let Kind::Let(local, value, body) = expr.kind {
            self.again |= !value.ty.is_scalar();
            out.push(Clause::Let(local, *value));
            expr = Expr { ty: expr.ty, ..*body };
        }
        expr
    }

    /// Whether the clauses end without a binding or an error.
    pub(super) fn never_binds(&self, clauses: &[Clause]) -> bool {
        let blocks = |clause: &Clause| match clause {
            Clause::If(test) => is_false(test),
            Clause::For(_, list) => list.constant().is_some_and(|list| list.members().is_empty()),
            Clause::Let(..) => false,
        };
        let harmless = |before: &[Clause]| !before.iter().any(|clause| self.slots.can_fail(clause.expr()));
        clauses.iter().position(blocks).is_some_and(|at| harmless(&clauses[..at]))
    }

    /// `body` under those of `lets` that it needs.
    pub(super) fn wrap(&mut self, mut lets: Vec<Clause>, mut body: Expr) -> Expr {
        self.drop_lets(&mut lets, &mut Tail::new(vec![(When::Always, &mut body)], Consumer::TakesAll));
        lets.into_iter().rfold(body, |body, clause| {
            let Clause::Let(local, value) = clause else { unreachable!("only `Let`s are wrapped") };
            let (ty, span) = (body.ty.clone(), body.span);
            Expr::new(Kind::Let(local, value.into(), body.into()), ty, span)
        })
    }

    /// Improves finished clauses, now that all that depends on them is known.
    pub(super) fn tidy(&mut self, clauses: &mut Vec<Clause>, mut tail: Tail, outer: Local) {
        self.drop_lets(clauses, &mut tail);
        if !self.fuse(clauses, &mut tail) {
            self.hoist(clauses, &mut tail.steps, outer);
        }
    }

    fn drop_lets(&mut self, clauses: &mut Vec<Clause>, tail: &mut Tail) {
        for at in (0..clauses.len()).rev() {
            let [Clause::Let(local, value), rest @ ..] = &mut clauses[at..] else { continue };
            // Its pieces may be put back in place next, and then have no names.
            self.slots.forget_shape(*local);
            let mut steps = order::of_clauses(rest, &mut tail.steps);
            steps.extend(tail.on_request.iter_mut().map(|piece| (When::Maybe, &mut **piece)));
            if self.put_in_place(*local, value, steps) {
                clauses.remove(at);
            }
        }
    }

    /// Moves `value` to the one use of `local`, if that changes no error. True if the name is now needless.
    fn put_in_place(&mut self, local: Local, value: &mut Expr, mut steps: Steps) -> bool {
        let (uses, can_fail) = (order::uses(&mut steps, local), self.slots.can_fail(value));
        if uses != 1 {
            return uses == 0 && !can_fail;
        }
        let is_number = value.ty == Type::Int && !matches!(value.kind, Kind::Let(..));
        let mut put = |place: &mut Expr| {
            let found = matches!(place.kind, Kind::Local(used) if used == local);
            if found {
                *place = Expr { ty: place.ty.clone(), ..take(value) };
            }
            found
        };
        let moved = if can_fail {
            order::before_any_error(&self.slots, steps, &mut put)
        } else {
            steps.into_iter().any(|(_, step)| order::anywhere(step, &mut put))
        };
        self.again |= moved && !is_number;
        moved
    }

    /// Turns `for x in [e for ...]` into `for ..., let x = e`. That interleaves the two loops, so it is done
    /// only if the inner cannot fail, or the outer cannot stop before the inner has had its chance to.
    fn fuse(&mut self, clauses: &mut Vec<Clause>, tail: &mut Tail) -> bool {
        let mut fused = false;
        for at in (0..clauses.len()).rev() {
            let [Clause::For(local, list), rest @ ..] = &mut clauses[at..] else { continue };
            let Kind::Fold(Fold::List, inner, member) = &mut list.kind else { continue };
            let interleaved = inner.iter().skip_while(|clause| !matches!(clause, Clause::For(..))).skip(1);
            let inner_fails =
                interleaved.map(Clause::expr).chain([&**member]).any(|e| self.slots.can_fail(e));
            let outer_stops = tail.consumer == Consumer::MayStop
                || order::of_clauses(rest, &mut tail.steps).iter().any(|(_, step)| self.slots.can_fail(step));
            if !(inner_fails && outer_stops) {
                let mut inner = std::mem::take(inner);
                inner.push(Clause::Let(*local, take(member)));
                clauses.splice(at..=at, inner);
                fused = true;
            }
        }
        self.again |= fused;
        fused
    }
}

/// The ends of a list of numbers that counts up by ones.
fn consecutive(members: &[Value]) -> Option<[i64; 2]> {
    let (low, high) = (members.first()?.int()?, members.last()?.int()?);
    members.iter().map(Value::int).eq((low..=high).map(Some)).then_some([low, high])
}
