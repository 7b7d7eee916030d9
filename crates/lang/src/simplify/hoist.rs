//! Moving costly work that does not depend on a loop out of it.
//!
//! Plain arithmetic stays where it is written, since engines recognise rules by its shape.

use super::Simplifier;
use super::nodes::{number, take};
use super::order::{self, Steps};
use crate::expr::{Clause, Compare, Expr, Kind, Local, Primitive};
use crate::value::Type;

impl Simplifier<'_> {
    /// Works from the innermost loop outward, so that work can leave several loops. `outer` is the first slot
    /// that was not yet bound where the clauses begin.
    pub(super) fn hoist(&mut self, clauses: &mut Vec<Clause>, tail: &mut Steps, outer: Local) {
        for at in (0..clauses.len()).rev() {
            let (earlier, [Clause::For(_, list), rest @ ..]) = clauses.split_at_mut(at) else { continue };
            let fixed = |local| local < outer || earlier.iter().any(|clause| binder(clause) == Some(local));
            let movable = |expr: &Expr| is_costly(expr) && reads_only(expr, &fixed);
            let mut steps = order::of_clauses(rest, tail);

            let mut before = Vec::new();
            for (_, step) in &mut steps {
                order::anywhere(step, &mut |expr| {
                    if movable(expr) && is_bounded(expr) && !self.slots.can_fail(expr) {
                        *expr = self.push_let(take(expr), &mut before);
                    }
                    false
                });
            }
            // What a loop does first may move even if it can fail, behind a test that the loop runs at all.
            let (mut first, local) = (None, self.slots.next());
            order::before_any_error(&self.slots, steps, &mut |expr| {
                if movable(expr) {
                    let name = Expr::new(Kind::Local(local), expr.ty.clone(), expr.span);
                    first = Some(std::mem::replace(expr, name));
                }
                first.is_some()
            });
            if let Some(value) = first {
                let lifted = Clause::Let(self.slots.bind(&value), value);
                let guard = self.not_empty(list, &mut before);
                before.extend(guard.map(Clause::If).into_iter().chain([lifted]));
            }
            self.again |= !before.is_empty();
            clauses.splice(at..at, before);
        }
    }

    /// The test that `list` has a member, unless it surely has. What both read is named in `out`.
    fn not_empty(&mut self, list: &mut Expr, out: &mut Vec<Clause>) -> Option<Expr> {
        match &mut list.kind {
            Kind::List(members) if !members.is_empty() => {
                members.iter_mut().for_each(|member| *member = self.push_let(take(member), out));
                None
            }
            Kind::Const(members) if !members.members().is_empty() => None,
            Kind::Range(low, Some(high)) => {
                let [low, high] = [low, high].map(|end| {
                    **end = self.push_let(take(end), out);
                    (**end).clone()
                });
                let sure = number(&low).zip(number(&high)).is_some_and(|(low, high)| low <= high);
                (!sure).then(|| Expr::compare(Compare::Le, low, high))
            }
            _ => {
                *list = self.push_let(take(list), out);
                let length =
                    Expr::new(Kind::Primitive(Primitive::Len, vec![list.clone()]), Type::Int, list.span);
                Some(Expr::compare(Compare::Gt, length, Expr::int(0, list.span)))
            }
        }
    }
}

fn binder(clause: &Clause) -> Option<Local> {
    match clause {
        Clause::For(local, _) | Clause::Let(local, _) => Some(*local),
        Clause::If(_) => None,
    }
}

/// Whether every variable that the expression reads is `fixed` or bound inside it.
fn reads_only(expr: &Expr, fixed: &impl Fn(Local) -> bool) -> bool {
    let mut inside = Vec::new();
    !expr.contains(&mut |node| {
        match &node.kind {
            Kind::Let(local, ..) => inside.push(*local),
            Kind::Fold(_, clauses, _) => inside.extend(clauses.iter().filter_map(binder)),
            Kind::Local(local) => return !fixed(*local) && !inside.contains(local),
            _ => {}
        }
        false
    })
}

fn is_costly(expr: &Expr) -> bool {
    match expr.kind {
        Kind::Fold(..) | Kind::Call(..) => true,
        Kind::Primitive(op, _) => !matches!(op, Primitive::Len | Primitive::Index | Primitive::Popcount),
        _ => false,
    }
}

/// Whether the work is bounded by the size of lists that exist, so that doing it needlessly costs little.
fn is_bounded(expr: &Expr) -> bool {
    !expr.contains(&mut |node| matches!(node.kind, Kind::Range(..) | Kind::Call(..)))
}
