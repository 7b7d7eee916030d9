//! Expressions, conditions and choices.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_lang::Value as Constant;
use grundy_lang::expr::{Arith, Compare, Expr, Kind};

use super::Emitter;
use super::facts::Interval;
use crate::helpers;
use crate::runtime::Status;

/// The most operations that are worth doing in vain to save a branch.
const SPECULATION: usize = 6;

impl Emitter<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) -> Value {
        grundy_lang::with_stack(|| {
            // No list made on the way to a scalar is needed after it.
            let frees = expr.ty.is_scalar()
                && (matches!(expr.kind, Kind::Fold(..) | Kind::Call(..))
                    || expr.children().iter().any(|child| !child.ty.is_scalar()));
            if frees { self.freeing(|this| this.kind(expr)) } else { self.kind(expr) }
        })
    }

    /// Frees the lists that `write` makes.
    pub(super) fn freeing<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.b.use_var(self.top);
        let result = write(self);
        self.b.def_var(self.top, top);
        result
    }

    pub(super) fn exprs(&mut self, all: &[Expr]) -> Vec<Value> {
        all.iter().map(|expr| self.expr(expr)).collect()
    }

    fn kind(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            Kind::Const(value) => self.constant(value),
            Kind::Param(index) => self.constant(&self.unit.rules.params[*index].value),
            Kind::Local(local) => self.frame[local.0].expect("a slot is bound before it is read"),
            Kind::Let(local, value, body) => {
                self.frame[local.0] = Some(self.expr(value));
                self.expr(body)
            }
            Kind::If(test, a, b) => self.conditional(test, a, b),
            Kind::And(a, b) => self.conditional(a, b, &Expr::bool(false, expr.span)),
            Kind::Or(a, b) => self.conditional(a, &Expr::bool(true, expr.span), b),
            Kind::Not(a) => {
                let (a, zero) = (self.expr(a), self.int(0));
                self.comparison(Compare::Eq, a, zero)
            }
            Kind::Arith(op, a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                self.arith(*op, a, b)
            }
            Kind::Compare(op, a, b) => {
                let (a, b) = self.comparands(a, b);
                self.comparison(*op, a, b)
            }
            Kind::List(_) => self.joined(expr),
            Kind::Range(low, Some(high)) => self.range_list(low, high),
            Kind::Fold(fold, clauses, body) => self.fold(*fold, clauses, body),
            Kind::Primitive(primitive, arguments) => self.primitive(*primitive, arguments, expr),
            Kind::Call(index, arguments) => {
                let arguments = self.exprs(arguments);
                self.call(*index, &arguments)
            }
            // The last two belong to queries, which only the interpreter runs.
            Kind::Fail(_) | Kind::Range(_, None) | Kind::Ask(_) => self.fail(),
        }
    }

    pub(super) fn fail(&mut self) -> Value {
        let exit = self.exit(Status::Fault);
        self.divert(exit);
        self.int(0)
    }

    pub(super) fn constant(&mut self, value: &Constant) -> Value {
        let Some(word) = self.intern(value) else { return self.fail() };
        let (address, word, members) = (word, self.int(word), value.members().iter());
        let members = members.map(|member| member.int().map_or(Interval::ANY, |n| Interval::new(n, n)));
        if let Constant::List(list) = value {
            self.constants.insert(address, value.clone());
            self.note_length(word, list.len() as i64);
            self.facts.set_members(word, members.fold(Interval::EMPTY, Interval::union));
        }
        word
    }

    /// The value of a list, if it is a constant.
    pub(super) fn constant_list(&self, list: Value) -> Option<Constant> {
        self.constants.get(&self.facts.constant(list)?).cloned()
    }

    fn intern(&mut self, value: &Constant) -> Option<i64> {
        let Constant::List(members) = value else { return value.int() };
        let members: Vec<i64> = members.iter().map(|member| self.intern(member)).collect::<Option<_>>()?;
        Some(self.unit.code.keep_list(members.into_iter()))
    }

    /// Two numbers that compare as the expressions do.
    fn comparands(&mut self, a: &Expr, b: &Expr) -> (Value, Value) {
        if a.ty.is_scalar() {
            return (self.expr(a), self.expr(b));
        }
        self.freeing(|this| {
            let (x, y) = (this.expr(a), this.expr(b));
            (this.compare_lists(&a.ty, x, y), this.int(0))
        })
    }

    /// -1, 0 or 1.
    pub(super) fn compare_lists(&mut self, ty: &grundy_lang::Type, a: Value, b: Value) -> Value {
        let ty = self.unit.code.keep_type(ty);
        let ty = self.int(ty);
        self.helper(helpers::compare, &[a, b, ty])
    }

    /// The result of a comparison, if the facts settle it.
    fn settled(&self, op: Compare, a: Value, b: Value) -> Option<bool> {
        let gap = self.facts.difference(a, b);
        let mut results = (gap.low.signum()..=gap.high.signum()).map(|sign| op.holds(sign.cmp(&0)));
        let first = results.next()?;
        results.all(|result| result == first).then_some(first)
    }

    fn comparison(&mut self, op: Compare, a: Value, b: Value) -> Value {
        if let Some(truth) = self.settled(op, a, b) {
            return self.int(truth.into());
        }
        let flag = self.b.ins().icmp(condition_code(op), a, b);
        let truth = self.b.ins().uextend(I64, flag);
        self.facts.atom(truth, Interval::BOOL)
    }

    /// Goes to `otherwise` unless `a op b`.
    pub(super) fn require_order(&mut self, op: Compare, a: Value, b: Value, otherwise: Block) {
        match self.settled(op, a, b) {
            Some(true) => return,
            Some(false) => self.divert(otherwise),
            None => {
                let flag = self.b.ins().icmp(condition_code(op), a, b);
                self.continue_if(flag, true, otherwise);
            }
        }
        // Where one order is already ruled out, "not equal" leaves the other.
        let op = match op {
            Compare::Ne if self.settled(Compare::Ge, a, b) == Some(true) => Compare::Gt,
            Compare::Ne if self.settled(Compare::Le, a, b) == Some(true) => Compare::Lt,
            _ => op,
        };
        if matches!(op, Compare::Lt | Compare::Le | Compare::Eq) {
            self.facts.assume(-i128::from(op == Compare::Lt), &[(1, b), (-1, a)]);
        }
        if matches!(op, Compare::Gt | Compare::Ge | Compare::Eq) {
            self.facts.assume(-i128::from(op == Compare::Gt), &[(1, a), (-1, b)]);
        }
    }

    /// Goes to `otherwise` unless the condition has this truth.
    pub(super) fn require(&mut self, test: &Expr, truth: bool, otherwise: Block) {
        grundy_lang::with_stack(|| match (&test.kind, truth) {
            (Kind::Not(a), _) => self.require(a, !truth, otherwise),
            (Kind::And(a, b), true) | (Kind::Or(a, b), false) => {
                self.require(a, truth, otherwise);
                self.require(b, truth, otherwise);
            }
            (Kind::Let(local, value, body), _) if value.ty.is_scalar() => {
                self.frame[local.0] = Some(self.expr(value));
                self.require(body, truth, otherwise);
            }
            (Kind::Compare(op, a, b), _) => {
                let (a, b) = self.comparands(a, b);
                self.require_order(if truth { *op } else { op.negated() }, a, b, otherwise);
            }
            _ => {
                let (value, zero) = (self.expr(test), self.int(0));
                self.require_order(if truth { Compare::Ne } else { Compare::Eq }, value, zero, otherwise);
            }
        });
    }

    /// The value of `first`, or of `second` if `first` goes to the block that it is given.
    pub(super) fn choose(
        &mut self,
        first: impl FnOnce(&mut Self, Block) -> Value,
        second: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (otherwise, join) = (self.b.create_block(), self.b.create_block());
        let arm = |this: &mut Self, value: Value| {
            this.b.ins().jump(join, &[value.into()]);
            (this.facts.interval(value), this.facts.members(value))
        };
        let a = self.scoped(|this| {
            let value = first(this, otherwise);
            arm(this, value)
        });
        self.b.switch_to_block(otherwise);
        let b = self.scoped(|this| {
            let value = second(this);
            arm(this, value)
        });
        let result = self.b.append_block_param(join, I64);
        self.b.switch_to_block(join);
        self.facts.set_members(result, a.1.union(b.1));
        self.facts.atom(result, a.0.union(b.0))
    }

    fn conditional(&mut self, test: &Expr, a: &Expr, b: &Expr) -> Value {
        let mut allowance = SPECULATION;
        if self.guard.is_some() || is_cheap(a, &mut allowance) && is_cheap(b, &mut allowance) {
            return self.select(test, a, b);
        }
        // A comparison of plain values costs nothing to repeat, and tells the second arm its opposite.
        let repeatable = is_cheap(test, &mut { SPECULATION });
        self.choose(
            |this, otherwise| {
                this.require(test, true, otherwise);
                this.expr(a)
            },
            |this| {
                if repeatable {
                    this.assume_false(test);
                }
                this.expr(b)
            },
        )
    }

    /// Notes what follows from a simple comparison's failure, without testing it.
    fn assume_false(&mut self, test: &Expr) {
        let Kind::Compare(op, a, b) = &test.kind else { return };
        if [a, b].iter().all(|side| matches!(side.kind, Kind::Local(_) | Kind::Const(_))) {
            let (a, b) = (self.expr(a), self.expr(b));
            let gap = self.facts.difference(a, b);
            match op {
                Compare::Lt | Compare::Le => {
                    self.facts.assume(-i128::from(*op == Compare::Le), &[(1, a), (-1, b)])
                }
                Compare::Gt | Compare::Ge => {
                    self.facts.assume(-i128::from(*op == Compare::Ge), &[(1, b), (-1, a)])
                }
                Compare::Eq if gap.low >= 0 => self.facts.assume(-1, &[(1, a), (-1, b)]),
                Compare::Eq | Compare::Ne => {}
            }
        }
    }

    /// Evaluates both arms, and picks one without a branch.
    fn select(&mut self, test: &Expr, a: &Expr, b: &Expr) -> Value {
        let truth = self.expr(test);
        if let Some(truth) = self.facts.constant(truth) {
            return self.expr(if truth != 0 { a } else { b });
        }
        let outer = self.guard;
        let [a, b] = [(a, IntCC::NotEqual), (b, IntCC::Equal)].map(|(arm, condition)| {
            let taken = self.b.ins().icmp_imm_s(condition, truth, 0);
            self.guard = Some(outer.map_or(taken, |outer| self.b.ins().band(outer, taken)));
            self.scoped(|this| {
                let value = this.expr(arm);
                (value, this.facts.interval(value))
            })
        });
        self.guard = outer;
        let result = self.b.ins().select(truth, a.0, b.0);
        self.facts.set_members(result, self.facts.members(a.0).union(self.facts.members(b.0)));
        self.facts.atom(result, a.1.union(b.1))
    }
}

/// Whether an expression takes few operations, none of which reads memory or fails but by overflow.
fn is_cheap(expr: &Expr, allowance: &mut usize) -> bool {
    use Arith::{Add, BitAnd, BitOr, BitXor, Max, Min, Mul, Sub};
    match &expr.kind {
        Kind::Const(_) | Kind::Local(_) | Kind::Param(_) => return true,
        Kind::Compare(_, a, _) if a.ty.is_scalar() => {}
        Kind::Arith(Add | Sub | Mul | BitAnd | BitOr | BitXor | Min | Max, ..) => {}
        Kind::Not(_) | Kind::And(..) | Kind::Or(..) | Kind::If(..) | Kind::Let(..) => {}
        _ => return false,
    }
    let Some(rest) = allowance.checked_sub(1) else { return false };
    *allowance = rest;
    expr.children().into_iter().all(|child| is_cheap(child, allowance))
}

fn condition_code(op: Compare) -> IntCC {
    match op {
        Compare::Eq => IntCC::Equal,
        Compare::Ne => IntCC::NotEqual,
        Compare::Lt => IntCC::SignedLessThan,
        Compare::Le => IntCC::SignedLessThanOrEqual,
        Compare::Gt => IntCC::SignedGreaterThan,
        Compare::Ge => IntCC::SignedGreaterThanOrEqual,
    }
}
