//! Making and reading lists.
//!
//! Slices and concatenations are first gathered as [pieces](Piece), so that `s[:i] + s[j:]` is copied once, and
//! a loop over a slice copies nothing.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use grundy_lang::expr::{Arith, Compare, Expr, Kind, Primitive};

use super::facts::{Interval, Operation};
use super::{END, Emitter};
use crate::helpers::{self, Helper};
use crate::runtime::{MAX_LENGTH, Status, WORD};

/// Members that lie side by side in memory.
#[derive(Clone, Copy)]
pub struct Run {
    /// The address of the word before the first member, which for a whole list is the list.
    pub before: Value,
    pub length: Value,
    pub members: Interval,
}

/// A part of a list that is yet to be made.
enum Piece {
    One(Value),
    Run(Run),
}

impl Emitter<'_, '_> {
    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: &[Expr], whole: &Expr) -> Value {
        if matches!(primitive, Primitive::Slice | Primitive::Concat) {
            return self.joined(whole);
        }
        let values = self.exprs(arguments);
        let first = values[0];
        match primitive {
            Primitive::Slice | Primitive::Concat => unreachable!("they are joined from pieces"),
            Primitive::Len => self.length(first),
            Primitive::Index => {
                if let (Some(list), Some(index)) = (self.constant_list(first), self.facts.constant(values[1]))
                    && let Some(member) = list.members().get(index as usize)
                {
                    return self.constant(member);
                }
                self.check_index(first, values[1]);
                let address = self.slot(first, values[1]);
                let member = self.load(address, WORD as i32);
                self.facts.atom(member, self.facts.members(first))
            }
            Primitive::Put => {
                self.check_index(first, values[1]);
                let run = self.whole(first);
                let copy = self.join(&[Piece::Run(run)]);
                let address = self.slot(copy, values[1]);
                self.store(values[2], address, WORD as i32);
                self.facts.set_members(copy, run.members.union(self.facts.interval(values[2])))
            }
            Primitive::Sort | Primitive::Distinct => {
                let member = self.unit.code.keep_type(arguments[0].ty.member(0));
                let (member, distinct) =
                    (self.int(member), self.int((primitive == Primitive::Distinct).into()));
                self.list_helper(helpers::sort, &[first, member, distinct], self.facts.members(first))
            }
            Primitive::Isqrt => self.isqrt(first),
            Primitive::Popcount => self.popcount(first),
            Primitive::IsPrime => self.is_prime(first),
            Primitive::Divisors => self.factors(helpers::divisors, first),
            Primitive::PrimeFactors => self.factors(helpers::prime_factors, first),
            Primitive::Regions => self.list_helper(helpers::regions, &[first], Interval::ANY),
        }
    }

    fn factors(&mut self, helper: Helper, number: Value) -> Value {
        self.insist_at_least(number, 0);
        self.list_helper(helper, &[number], Interval::new(1, self.facts.interval(number).high))
    }

    /// The address `index` words after `base`.
    pub(super) fn slot(&mut self, base: Value, index: Value) -> Value {
        let bytes = self.b.ins().ishl_imm_u(index, 3);
        self.b.ins().iadd(base, bytes)
    }

    /// The length of a list with the members from one address up to another.
    pub(super) fn words_between(&mut self, from: Value, to: Value) -> Value {
        let bytes = self.b.ins().isub(to, from);
        let words = self.b.ins().ushr_imm_u(bytes, 3);
        self.facts.atom(words, Interval::new(0, MAX_LENGTH))
    }

    /// A sum, with signs, of lengths and indices, which cannot overflow.
    pub(super) fn small_sum(&mut self, terms: &[(i128, Value)]) -> Value {
        let mut sum = self.b.ins().iconst(cranelift_codegen::ir::types::I64, 0);
        for &(sign, term) in terms {
            sum = self.checked(if sign > 0 { Arith::Add } else { Arith::Sub }, sum, term, true);
        }
        match self.facts.sum(0, terms) {
            Some(form) => self.facts.define(sum, form),
            None => sum,
        }
    }

    fn length(&mut self, list: Value) -> Value {
        self.once(Operation::Length, &[list], |this| {
            let length = this.load(list, 0);
            this.facts.atom(length, Interval::new(0, MAX_LENGTH))
        })
    }

    pub(super) fn note_length(&mut self, list: Value, length: i64) {
        let length = self.int(length);
        self.facts.remember(Operation::Length, &[list], length);
    }

    pub(super) fn whole(&mut self, list: Value) -> Run {
        Run { before: list, length: self.length(list), members: self.facts.members(list) }
    }

    fn check_index(&mut self, list: Value, index: Value) {
        let length = self.length(list);
        if self.facts.interval(index).low < 0 || self.facts.difference(length, index).low < 1 {
            self.exit_if(Status::Fault, IntCC::UnsignedGreaterThanOrEqual, index, length);
            self.facts.assume(0, &[(1, index)]);
            self.facts.assume(-1, &[(1, length), (-1, index)]);
        }
    }

    /// Makes a list, whose members are yet to be written.
    pub(super) fn allocate(&mut self, length: Value) -> Value {
        let (top, end) = (self.b.use_var(self.top), self.load(self.context, END));
        let room = self.words_between(top, end);
        self.exit_if(Status::ArenaFull, IntCC::UnsignedGreaterThanOrEqual, length, room);
        // Lists made one after another may share an address, but not their facts.
        let list = self.fresh(top, Interval::ANY);
        self.store(length, list, 0);
        let last = self.slot(list, length);
        let top = self.offset(last, WORD);
        self.b.def_var(self.top, top);
        self.facts.remember(Operation::Length, &[list], length);
        list
    }

    pub(super) fn range_list(&mut self, low: &Expr, high: &Expr) -> Value {
        let (low, high) = (self.expr(low), self.expr(high));
        let members = Interval::new(self.facts.interval(low).low, self.facts.interval(high).high);
        let count = |this: &mut Self, empty| {
            this.require_order(Compare::Le, low, high, empty);
            // No arena has room for the longest length, so any longer one fails as it does.
            let (span, most) = (this.b.ins().isub(high, low), this.int(MAX_LENGTH - 1));
            let span = this.b.ins().umin(span, most);
            let length = this.offset(span, 1);
            this.facts.atom(length, Interval::new(1, MAX_LENGTH))
        };
        let length = self.choose(count, |this| this.int(0));
        let list = self.allocate(length);
        self.times(length, &mut |this, index| {
            let (member, address) = (this.b.ins().iadd(low, index), this.slot(list, index));
            this.store(member, address, WORD as i32);
        });
        self.facts.set_members(list, members)
    }

    /// The members of a list, copied only if they are not side by side already.
    pub(super) fn run(&mut self, expr: &Expr) -> Run {
        let Kind::Primitive(Primitive::Slice, arguments) = &expr.kind else {
            let list = self.expr(expr);
            return self.whole(list);
        };
        let run = grundy_lang::with_stack(|| self.run(&arguments[0]));
        let (start, end, zero) = (self.expr(&arguments[1]), self.expr(&arguments[2]), self.int(0));
        let mut clamp = |value: Value, low: Value| {
            let value = self.arith(Arith::Max, value, low);
            self.arith(Arith::Min, value, run.length)
        };
        let start = clamp(start, zero);
        let end = clamp(end, start);
        self.facts.assume_ordered(start, end);
        let length = self.small_sum(&[(1, end), (-1, start)]);
        Run { before: self.slot(run.before, start), length, members: run.members }
    }

    /// A list written out, a slice or a concatenation.
    pub(super) fn joined(&mut self, expr: &Expr) -> Value {
        let (mut pending, mut pieces) = (vec![expr], Vec::new());
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                Kind::Primitive(Primitive::Concat, halves) => pending.extend(halves.iter().rev()),
                Kind::List(members) => pieces.extend(self.exprs(members).into_iter().map(Piece::One)),
                _ => pieces.push(Piece::Run(self.run(expr))),
            }
        }
        self.join(&pieces)
    }

    fn join(&mut self, pieces: &[Piece]) -> Value {
        let ones = pieces.iter().filter(|piece| matches!(piece, Piece::One(_))).count();
        let mut terms = vec![(1, self.int(ones as i64))];
        terms.extend(pieces.iter().filter_map(|piece| match piece {
            Piece::One(_) => None,
            Piece::Run(run) => Some((1, run.length)),
        }));
        let length = self.small_sum(&terms);
        let list = self.allocate(length);
        let (mut before, mut members) = (list, Interval::EMPTY);
        for piece in pieces {
            match *piece {
                Piece::One(member) => {
                    before = self.offset(before, WORD);
                    self.store(member, before, 0);
                    members = members.union(self.facts.interval(member));
                }
                Piece::Run(run) => {
                    self.each(run, &mut |this, member, index| {
                        let address = this.slot(before, index);
                        this.store(member, address, WORD as i32);
                    });
                    before = self.slot(before, run.length);
                    members = members.union(run.members);
                }
            }
        }
        self.facts.set_members(list, members)
    }
}
