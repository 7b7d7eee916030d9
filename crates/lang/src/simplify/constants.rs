//! Evaluating expressions that do not depend on the position.

use std::sync::Arc;

use grundy_theory::{Budget, Limits};

use super::nodes::number;
use crate::expr::{Expr, Kind, Local};
use crate::value::Value;
use crate::{Error, Interpreter, Rules, numbers};

/// The steps, and the bytes, that one expression may take.
const FUEL: u64 = 100_000;
const MEMORY: usize = 4 << 20;

/// How many expressions may prove too costly or too large before loops and calls are no longer tried.
const ATTEMPTS: usize = 6;

/// The most numbers and lists that a constant may hold.
const LARGEST: usize = 16_384;

/// The longest range that is written out. A loop over it turns it back into a range.
const LONGEST_RANGE: i64 = 256;

pub(crate) struct Constants<'a> {
    written: &'a Rules,
    /// Made when first needed, since it takes a copy of the rules.
    interpreter: Option<Interpreter>,
    attempts: usize,
}

impl<'a> Constants<'a> {
    pub fn new(written: &'a Rules) -> Self {
        Self { written, interpreter: None, attempts: ATTEMPTS }
    }

    /// The value of a node with simple children, if it has a small one that is quickly found. The variables
    /// bound inside the node take the slots `inner`.
    pub fn value(&mut self, expr: &Expr, inner: std::ops::Range<Local>, in_function: bool) -> Option<Value> {
        let known = |all: &[Expr]| all.iter().all(|expr| expr.constant().is_some());
        let reads_outside = &mut |node: &Expr| matches!(node.kind, Kind::Local(local) if local < inner.start);
        match &expr.kind {
            Kind::Not(a) => Some((!a.constant()?.is_true()).into()),
            Kind::Arith(op, a, b) => numbers::arith(*op, number(a)?, number(b)?).ok().map(Value::Int),
            Kind::Compare(op, a, b) => Some(op.holds(a.constant()?.cmp(b.constant()?)).into()),
            Kind::List(members) if known(members) => {
                let list = members.iter().filter_map(Expr::constant).cloned().collect();
                is_small(&list).then_some(list)
            }
            Kind::Range(low, Some(high)) => {
                let (low, high) = (number(low)?, number(high)?);
                (high.saturating_sub(low) < LONGEST_RANGE).then(|| (low..=high).collect())
            }
            Kind::Primitive(_, arguments) if known(arguments) => self.run(expr, 0),
            Kind::Call(_, arguments) if !known(arguments) => None,
            Kind::Call(..) | Kind::Fold(..) if self.attempts > 0 && !expr.contains(reads_outside) => {
                // Within a function, a recursion that ends here might pass the limit on depth there.
                if in_function && self.recurses(expr) { None } else { self.run(expr, inner.end.0) }
            }
            _ => None,
        }
    }

    fn run(&mut self, expr: &Expr, locals: usize) -> Option<Value> {
        let interpreter = self.interpreter.get_or_insert_with(|| {
            let budget = Budget::new(Limits { memory: Some(MEMORY), ..Limits::default() });
            Interpreter::new(Arc::new(self.written.clone()), budget)
        });
        interpreter.set_fuel(Some(FUEL));
        match interpreter.eval(expr, &mut vec![Value::FALSE; locals]) {
            Ok(value) if is_small(&value) => return Some(value),
            Ok(_) | Err(Error::Limit { .. }) => self.attempts = self.attempts.saturating_sub(1),
            Err(Error::Input(_)) => {}
        }
        None
    }

    /// Whether evaluating the expression may call a recursive function.
    fn recurses(&self, expr: &Expr) -> bool {
        let functions = &self.written.functions;
        let (mut seen, mut pending) = (vec![false; functions.len()], vec![expr]);
        while let Some(expr) = pending.pop() {
            if let Kind::Call(index, _) = expr.kind
                && !std::mem::replace(&mut seen[index], true)
            {
                if functions[index].recursive {
                    return true;
                }
                pending.push(&functions[index].body);
            }
            pending.extend(expr.children());
        }
        false
    }
}

/// Shared lists count each time they occur, as they do once a value is written out.
fn is_small(value: &Value) -> bool {
    fn fits(value: &Value, room: &mut usize) -> bool {
        *room > 0 && {
            *room -= 1;
            value.members().iter().all(|member| fits(member, room))
        }
    }
    fits(value, &mut { LARGEST })
}
