//! The order in which expressions are evaluated, and how often.

use super::facts::Slots;
use crate::expr::{Clause, Expr, Kind, Local, Target};

/// How often a step is evaluated for each evaluation of what holds it, if nothing fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum When {
    /// Exactly once.
    Always,
    /// At most once.
    Maybe,
    /// Any number of times.
    Often,
}

/// Expressions in the order of their first evaluation.
pub(super) type Steps<'a> = Vec<(When, &'a mut Expr)>;

/// The steps directly inside an expression.
pub(super) fn of_expr(expr: &mut Expr) -> Steps<'_> {
    let later = match &expr.kind {
        Kind::If(..) | Kind::And(..) | Kind::Or(..) => When::Maybe,
        _ => When::Always,
    };
    if !matches!(expr.kind, Kind::Fold(..)) {
        return [When::Always].into_iter().chain(std::iter::repeat(later)).zip(expr.children_mut()).collect();
    }
    let mut steps = Vec::new();
    if let Kind::Fold(_, clauses, body) = &mut expr.kind {
        let when = push_clauses(clauses, When::Always, &mut steps);
        steps.push((when, body));
    }
    steps
}

/// The steps of some clauses, and then of `tail` under them.
pub(super) fn of_clauses<'a>(clauses: &'a mut [Clause], tail: &'a mut Steps) -> Steps<'a> {
    let mut steps = Vec::new();
    let under = push_clauses(clauses, When::Always, &mut steps);
    steps.extend(tail.iter_mut().map(|(when, step)| (under.max(*when), &mut **step)));
    steps
}

pub(super) fn of_target(target: &mut Target) -> Steps<'_> {
    let mut steps = Vec::new();
    push_target(target, When::Always, &mut steps);
    steps
}

/// Returns how often what follows the clauses is evaluated.
fn push_clauses<'a>(clauses: &'a mut [Clause], mut when: When, steps: &mut Steps<'a>) -> When {
    for clause in clauses {
        let next = match clause {
            Clause::Let(..) => When::Always,
            Clause::If(_) => When::Maybe,
            Clause::For(..) => When::Often,
        };
        steps.push((when, clause.expr_mut()));
        when = when.max(next);
    }
    when
}

fn push_target<'a>(target: &'a mut Target, mut when: When, steps: &mut Steps<'a>) {
    match target {
        Target::Part { fields, .. } => steps.extend(fields.iter_mut().map(|field| (when, field))),
        Target::Sum(parts) => {
            for part in parts {
                push_target(part, when, steps);
                // A part out of range drops the move before the next is evaluated.
                when = when.max(When::Maybe);
            }
        }
        Target::Each(clauses, part) => {
            let when = push_clauses(clauses, when, steps);
            push_target(part, when, steps);
        }
        Target::If(test, a, b) => {
            steps.push((when, test));
            push_target(a, when.max(When::Maybe), steps);
            push_target(b, when.max(When::Maybe), steps);
        }
    }
}

/// The uses of a variable. One in a loop counts twice.
pub(super) fn uses(steps: &mut Steps, local: Local) -> usize {
    let count = |(when, step): &mut (When, &mut Expr)| {
        let inside = match step.kind {
            Kind::Local(used) => usize::from(used == local),
            _ => uses(&mut of_expr(step), local),
        };
        if *when == When::Often { inside.min(1) * 2 } else { inside }
    };
    steps.iter_mut().map(count).sum()
}

/// Offers `act` each expression within `expr`, outermost first, until it returns true.
pub(super) fn anywhere(expr: &mut Expr, act: &mut impl FnMut(&mut Expr) -> bool) -> bool {
    act(expr) || expr.children_mut().into_iter().any(|child| anywhere(child, act))
}

/// As [`anywhere`], for the expressions that are sure to be evaluated, and before anything that can fail.
/// Code can move between such a place and the start of the steps, whether it can fail or not.
pub(super) fn before_any_error(slots: &Slots, steps: Steps, act: &mut impl FnMut(&mut Expr) -> bool) -> bool {
    for (when, step) in steps {
        if when != When::Always {
            return false;
        }
        if act(step) || before_any_error(slots, of_expr(step), act) {
            return true;
        }
        if slots.can_fail(step) {
            return false;
        }
    }
    false
}
