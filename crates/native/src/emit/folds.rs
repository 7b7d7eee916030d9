//! Comprehensions, and the other ways of combining the values under some clauses.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use grundy_lang::expr::{Arith, Clause, Expr, Fold, Kind, Primitive};

use super::facts::Interval;
use super::loops::Rounds;
use super::{END, Emitter};
use crate::runtime::{Status, WORD};

impl Emitter<'_, '_> {
    pub(super) fn fold(&mut self, fold: Fold, clauses: &[Clause], body: &Expr) -> Value {
        let outer = std::mem::replace(&mut self.trips, 1);
        let result = match (fold, clauses) {
            (Fold::List, [Clause::For(..), rest @ ..])
                if body.ty.is_scalar() && rest.iter().all(keeps_no_list) =>
            {
                self.list_in_place(clauses, body)
            }
            (Fold::List, _) => self.list_by_stack(clauses, body),
            (Fold::Sum, _) => self.accumulate(Arith::Add, clauses, body),
            (Fold::Product, _) => self.accumulate(Arith::Mul, clauses, body),
            (Fold::Min, _) => self.best(IntCC::SignedLessThan, clauses, body),
            (Fold::Max, _) => self.best(IntCC::SignedGreaterThan, clauses, body),
            (Fold::Any | Fold::All, _) => self.search(fold == Fold::Any, clauses, body),
            (Fold::First, _) => self.first(clauses, body),
        };
        self.trips = outer;
        result
    }

    /// Writes the members straight onto the top of the arena, where nothing else stays meanwhile.
    fn list_in_place(&mut self, clauses: &[Clause], body: &Expr) -> Value {
        let [Clause::For(local, source), rest @ ..] = clauses else { unreachable!("it begins with a `for`") };
        let (source, zero) = (self.source(source), self.int(0));
        let (list, end, mut members) = (self.allocate(zero), self.load(self.context, END), Interval::EMPTY);
        self.iterate(*local, source, rest, Rounds::Keeping, &mut |this, _| {
            let member = this.expr(body);
            members = this.facts.interval(member);
            let top = this.b.use_var(this.top);
            this.exit_if(Status::ArenaFull, IntCC::Equal, top, end);
            this.store(member, top, 0);
            let top = this.offset(top, WORD);
            this.b.def_var(this.top, top);
        });
        let (top, first) = (self.b.use_var(self.top), self.offset(list, WORD));
        let length = self.words_between(first, top);
        self.store(length, list, 0);
        // A new name for the list, since the old one is known to be empty.
        let list = self.offset(first, -WORD);
        self.facts.set_members(list, members)
    }

    /// Stacks the members at the far end of the arena, and copies them once their number is known.
    fn list_by_stack(&mut self, clauses: &[Clause], body: &Expr) -> Value {
        let (bottom, mut members) = (self.load(self.context, END), Interval::EMPTY);
        let rounds = if body.ty.is_scalar() { Rounds::Freeing } else { Rounds::Keeping };
        self.clauses(clauses, rounds, &mut |this, _| {
            let member = this.expr(body);
            members = this.facts.interval(member);
            let (top, end) = (this.b.use_var(this.top), this.load(this.context, END));
            this.exit_if(Status::ArenaFull, IntCC::Equal, top, end);
            let end = this.offset(end, -WORD);
            this.store(member, end, 0);
            this.store(end, this.context, END);
        });
        let end = self.load(self.context, END);
        let length = self.words_between(end, bottom);
        let list = self.allocate(length);
        self.times(length, &mut |this, index| {
            let back = this.b.ins().ineg(index);
            let (from, to) = (this.slot(bottom, back), this.slot(list, index));
            let member = this.load(from, -WORD as i32);
            this.store(member, to, WORD as i32);
        });
        self.store(bottom, self.context, END);
        self.facts.set_members(list, members)
    }

    fn accumulate(&mut self, op: Arith, clauses: &[Clause], body: &Expr) -> Value {
        let start = self.int((op == Arith::Mul).into());
        let (total, mut interval) = (self.variable(start), Interval::ANY);
        self.clauses(clauses, Rounds::Freeing, &mut |this, _| {
            let term = this.expr(body);
            if op == Arith::Add {
                interval =
                    this.facts.interval(term).corners(Interval::new(0, this.trips), i128::saturating_mul);
            }
            let before = this.b.use_var(total);
            let after = this.checked(op, before, term, op == Arith::Add && interval.fits());
            this.b.def_var(total, after);
        });
        let total = self.b.use_var(total);
        self.fresh(total, interval)
    }

    /// A new atom with the value of a variable, which may itself be a value with other facts.
    pub(super) fn fresh(&mut self, value: Value, interval: Interval) -> Value {
        let copy = self.offset(value, 0);
        self.facts.atom(copy, interval)
    }

    fn best(&mut self, better: IntCC, clauses: &[Clause], body: &Expr) -> Value {
        let scalar = body.ty.is_scalar();
        let worst = self.int(if better == IntCC::SignedLessThan { i64::MAX } else { i64::MIN });
        let (no, mut interval) = (self.int(0), Interval::ANY);
        let (best, found) = (self.variable(worst), self.variable(no));
        self.clauses(clauses, if scalar { Rounds::Freeing } else { Rounds::Keeping }, &mut |this, _| {
            let (value, old) = (this.expr(body), this.b.use_var(best));
            interval = this.facts.interval(value);
            let wins = if scalar {
                this.b.ins().icmp(better, value, old)
            } else {
                let found = this.b.use_var(found);
                let beats = |this: &mut Self, otherwise| {
                    this.continue_if(found, true, otherwise);
                    let order = this.compare_lists(&body.ty, value, old);
                    let wins = this.b.ins().icmp_imm_s(better, order, 0);
                    this.b.ins().uextend(I64, wins)
                };
                this.choose(beats, |this| this.int(1))
            };
            let (new, yes) = (this.b.ins().select(wins, value, old), this.int(1));
            this.b.def_var(best, new);
            this.b.def_var(found, yes);
        });
        let (found, exit) = (self.b.use_var(found), self.exit(Status::Fault));
        self.continue_if(found, true, exit);
        let best = self.b.use_var(best);
        self.fresh(best, interval)
    }

    /// `any` stops at a true value, and `all` at a false one.
    fn search(&mut self, stop_at: bool, clauses: &[Clause], body: &Expr) -> Value {
        self.choose(
            |this, stopped| {
                this.clauses(clauses, Rounds::Freeing, &mut |this, _| this.require(body, !stop_at, stopped));
                this.int((!stop_at).into())
            },
            |this| this.int(stop_at.into()),
        )
    }

    fn first(&mut self, clauses: &[Clause], body: &Expr) -> Value {
        let (found, mut interval) = (self.b.create_block(), Interval::ANY);
        let result = self.b.declare_var(I64);
        self.clauses(clauses, Rounds::Freeing, &mut |this, _| {
            let value = this.expr(body);
            interval = this.facts.interval(value);
            this.b.def_var(result, value);
            this.divert(found);
        });
        let exit = self.exit(Status::Fault);
        self.jump(exit);
        self.b.switch_to_block(found);
        let result = self.b.use_var(result);
        self.fresh(result, interval)
    }
}

/// Whether a clause leaves the arena as it found it.
fn keeps_no_list(clause: &Clause) -> bool {
    fn is_free(expr: &Expr) -> bool {
        expr.ty.is_scalar()
            || match &expr.kind {
                Kind::Const(_) | Kind::Local(_) | Kind::Param(_) => true,
                Kind::Primitive(Primitive::Index, arguments) => is_free(&arguments[0]),
                _ => false,
            }
    }
    matches!(clause, Clause::For(_, Expr { kind: Kind::Range(..), .. })) || is_free(clause.expr())
}
