//! Writing a position's options in [flat](grundy_lang::flat) form.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Value};
use cranelift_frontend::Variable;
use grundy_lang::Type;
use grundy_lang::expr::Compare;
use grundy_lang::flat::HEADER;
use grundy_lang::rules::Stage;
use grundy_theory::Player;

use super::Emitter;
use super::loops::Rounds;
use super::moves::bounds;
use crate::runtime::{Context, Status, WORD};

/// The place where the option in hand is being written.
#[derive(Clone, Copy)]
struct Output {
    cursor: Variable,
    end: Value,
    /// Where to go to drop the option.
    dropped: Block,
}

impl Emitter<'_, '_> {
    /// Writes the mover's options, and returns the address after the last.
    pub fn options(&mut self, stage: &Stage, mover: Player) -> Value {
        let start = self.load(self.context, offset_of!(Context, out) as i32);
        let end = self.load(self.context, offset_of!(Context, out_end) as i32);
        let finished = self.variable(start);
        for rule in stage.moves.iter().filter(|rule| rule.side.is_none_or(|side| side == mover)) {
            let mut write = |this: &mut Self, dropped| {
                let option = this.b.use_var(finished);
                let parts = this.offset(option, HEADER as i64 * WORD);
                let output = Output { cursor: this.variable(parts), end, dropped };
                this.target(&rule.target, &mut |this, stage, fields| this.write_part(stage, fields, output));
                let score = match &rule.score {
                    Some(score) => this.expr(score),
                    None => this.int(0),
                };
                let after = this.b.use_var(output.cursor);
                // Making room for a part makes room for the header before it.
                if rule.target.splits() {
                    this.exit_if(Status::OutputFull, IntCC::UnsignedGreaterThan, after, end);
                }
                this.write_header(option, after, score);
                this.b.def_var(finished, after);
            };
            self.freeing(|this| this.clauses(&rule.clauses, Rounds::Freeing, &mut write));
        }
        self.b.use_var(finished)
    }

    fn write_header(&mut self, record: Value, after: Value, tag: Value) {
        let size = self.words_between(record, after);
        self.store(size, record, 0);
        self.store(tag, record, WORD as i32);
    }

    /// Moves the cursor on to `after`, if there is room.
    fn claim(&mut self, after: Value, output: Output) {
        self.exit_if(Status::OutputFull, IntCC::UnsignedGreaterThan, after, output.end);
        self.b.def_var(output.cursor, after);
    }

    fn write_part(&mut self, index: usize, fields: &[Value], output: Output) {
        let stage = &self.unit.rules.stages[index];
        let scalar = stage.fields.iter().all(|field| field.ty.is_scalar());
        // Constant bounds cannot fail, so lists may be tested against them as they are copied.
        let fused = !scalar && stage.fields.iter().flat_map(bounds).all(|bound| bound.1.constant().is_some());
        if !fused {
            self.require_ranges(stage, fields, output.dropped);
        }
        let (part, tag) = (self.b.use_var(output.cursor), self.int(index as i64));
        if scalar {
            let size = (HEADER + fields.len()) as i64;
            let (after, size) = (self.offset(part, size * WORD), self.int(size));
            self.claim(after, output);
            for (slot, &word) in (0..).zip([size, tag].iter().chain(fields)) {
                self.store(word, part, slot * WORD as i32);
            }
            return;
        }
        let body = self.offset(part, HEADER as i64 * WORD);
        self.b.def_var(output.cursor, body);
        for (field, &value) in stage.fields.iter().zip(fields) {
            let tests = bounds(field).filter(|_| fused).map(|(op, bound)| (op, self.expr(bound)));
            let tests: Vec<(Compare, Value)> = tests.collect();
            self.write_value(&field.ty, value, &tests, output);
        }
        let after = self.b.use_var(output.cursor);
        self.write_header(part, after, tag);
    }

    fn write_value(&mut self, ty: &Type, value: Value, tests: &[(Compare, Value)], output: Output) {
        let test = |this: &mut Self, ty: &Type, number: Value| {
            for &(op, bound) in tests.iter().filter(|_| *ty == Type::Int) {
                this.require_order(op, number, bound, output.dropped);
            }
        };
        let at = self.b.use_var(output.cursor);
        let next = self.offset(at, WORD);
        if ty.is_scalar() {
            test(self, ty, value);
            self.claim(next, output);
            return self.store(value, at, 0);
        }
        let run = self.whole(value);
        if matches!(ty, Type::Tuple(_)) || !ty.member(0).is_scalar() {
            self.claim(next, output);
            self.store(run.length, at, 0);
            return self
                .members(ty, value, &mut |this, ty, member| this.write_value(ty, member, tests, output));
        }
        let after = self.slot(next, run.length);
        self.claim(after, output);
        self.store(run.length, at, 0);
        self.each(run, &mut |this, member, index| {
            test(this, ty.member(0), member);
            let address = this.slot(at, index);
            this.store(member, address, WORD as i32);
        });
    }
}
