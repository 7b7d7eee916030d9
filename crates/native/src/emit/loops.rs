//! Loops, their fuel, and the clauses of comprehensions and moves.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_lang::expr::{Clause, Compare, Expr, Kind, Local};

use super::facts::Interval;
use super::lists::Run;
use super::{Emitter, FUEL};
use crate::helpers;
use crate::runtime::{Status, WORD};

/// Writes the code for one binding of some clauses. It may go to the block to skip the rest of that code.
pub type Body<'b, 'a, 'r> = &'b mut dyn FnMut(&mut Emitter<'a, 'r>, Block);

/// What a `for` runs through.
#[derive(Clone, Copy)]
pub enum Source {
    /// Both ends are included.
    Range(Value, Value),
    Members(Run),
}

/// What becomes of the lists made in one round of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    Freed,
    Kept,
}

impl<'a, 'r> Emitter<'a, 'r> {
    /// Burns one more unit of fuel than `amount`, which has no sign.
    pub(super) fn burn(&mut self, amount: Value) {
        let fuel = self.load(self.context, FUEL);
        let (paid, enough) = (self.b.create_block(), self.b.ins().icmp(IntCC::UnsignedLessThan, amount, fuel));
        let empty = if self.unit.patient { self.b.create_block() } else { self.exit(Status::OutOfFuel) };
        self.continue_if(enough, true, empty);
        let rest = self.b.ins().isub(fuel, amount);
        let rest = self.offset(rest, -1);
        self.store(rest, self.context, FUEL);
        self.jump(paid);
        if self.unit.patient {
            self.b.set_cold_block(empty);
            self.b.switch_to_block(empty);
            self.helper(helpers::refuel, &[]);
            self.jump(paid);
        }
        self.b.switch_to_block(paid);
    }

    /// Writes `body` for each number from `low` to `high`.
    pub(super) fn repeat(&mut self, low: Value, high: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        let (round, done) = (self.b.create_block(), self.b.create_block());
        let (scope, outer) = (self.facts.scope(), self.trips);
        self.require_order(Compare::Le, low, high, done);
        self.trips = outer.saturating_mul(self.facts.difference(high, low).high.max(0) + 1);
        if !self.unit.patient {
            let span = self.b.ins().isub(high, low);
            self.burn(span);
        }
        let end = self.offset(high, 1);
        self.b.ins().jump(round, &[low.into()]);
        let counter = self.b.append_block_param(round, I64);
        self.b.switch_to_block(round);
        self.facts.atom(counter, Interval::new(self.facts.interval(low).low, self.facts.interval(high).high));
        self.facts.assume_ordered(low, counter);
        self.facts.assume_ordered(counter, high);
        if self.unit.patient {
            let nothing = self.int(0);
            self.burn(nothing);
        }
        body(self, counter);
        let next = self.offset(counter, 1);
        let more = self.b.ins().icmp(IntCC::NotEqual, next, end);
        self.b.ins().brif(more, round, &[next.into()], done, &[]);
        self.b.switch_to_block(done);
        self.facts.leave(scope);
        self.trips = outer;
    }

    /// Writes `body` for each number from 0 up to, but without, a natural number.
    pub(super) fn times(&mut self, count: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        let (zero, one) = (self.int(0), self.int(1));
        let last = self.small_sum(&[(1, count), (-1, one)]);
        self.repeat(zero, last, body);
    }

    /// Writes `body` for each member of a run, with its index.
    pub(super) fn each(&mut self, run: Run, body: &mut dyn FnMut(&mut Self, Value, Value)) {
        self.times(run.length, &mut |this, index| {
            let address = this.slot(run.before, index);
            let member = this.load(address, WORD as i32);
            this.facts.atom(member, run.members);
            body(this, member, index);
        });
    }

    pub(super) fn source(&mut self, expr: &Expr) -> Source {
        match &expr.kind {
            Kind::Range(low, Some(high)) => Source::Range(self.expr(low), self.expr(high)),
            _ => Source::Members(self.run(expr)),
        }
    }

    /// Writes `body` under each binding of the clauses.
    pub(super) fn clauses(&mut self, clauses: &[Clause], lists: Lists, body: Body<'_, 'a, 'r>) {
        let (skip, scope) = (self.b.create_block(), self.facts.scope());
        let mut rest = clauses;
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            while let Some((clause, later)) = rest.split_first() {
                rest = later;
                match clause {
                    Clause::If(test) => self.require(test, true, skip),
                    Clause::Let(local, value) => self.frame[local.0] = Some(self.expr(value)),
                    Clause::For(local, source) => {
                        let source = self.source(source);
                        return self.iterate(*local, source, rest, lists, body);
                    }
                }
            }
            body(self, skip);
        });
        self.enter(skip);
        self.facts.leave(scope);
    }

    /// Writes a `for` and the clauses after it.
    pub(super) fn iterate(
        &mut self,
        local: Local,
        source: Source,
        rest: &[Clause],
        lists: Lists,
        body: Body<'_, 'a, 'r>,
    ) {
        let mut round = |this: &mut Self, value: Value| {
            this.frame[local.0] = Some(value);
            match lists {
                Lists::Freed => this.freeing(|this| this.clauses(rest, lists, body)),
                Lists::Kept => this.clauses(rest, lists, body),
            }
        };
        match source {
            Source::Range(low, high) => self.repeat(low, high, &mut round),
            Source::Members(run) => self.each(run, &mut |this, member, _| round(this, member)),
        }
    }
}
