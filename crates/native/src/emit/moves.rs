//! The targets of moves, and the ranges of their fields.

use cranelift_codegen::ir::{Block, Value};
use grundy_lang::Type;
use grundy_lang::expr::{Compare, Expr, Target};
use grundy_lang::rules::{Field, Stage};

use super::loops::Rounds;
use super::{Emitter, frame};
use crate::runtime::WORD;

/// Takes one part of a move's target: its stage and its fields, whose ranges are yet to be tested.
pub type Sink<'s, 'a, 'r> = &'s mut dyn FnMut(&mut Emitter<'a, 'r>, usize, &[Value]);

/// A field's bounds, each with the comparison that its numbers must pass.
pub fn bounds(field: &Field) -> impl Iterator<Item = (Compare, &Expr)> {
    let ends = [(Compare::Ge, &field.low), (Compare::Le, &field.high)];
    ends.into_iter().filter_map(|(op, bound)| Some((op, bound.as_ref()?)))
}

impl<'a, 'r> Emitter<'a, 'r> {
    /// Starts a stage's frame, with the fields at an address.
    pub fn load_fields(&mut self, stage: &Stage, address: Value) {
        let slots = 0..stage.fields.len() as i32;
        let fields: Vec<Value> = slots.map(|slot| self.load(address, slot * WORD as i32)).collect();
        self.frame = frame(stage.locals, &fields);
    }

    /// The index of the first `end` that holds, or their number.
    pub fn ending(&mut self, stage: &Stage) -> Value {
        let (first, done) = (self.int(0), self.b.create_block());
        let index = self.variable(first);
        self.scoped(|this| {
            for (passed, end) in (1..).zip(&stage.ends) {
                this.require(&end.condition, false, done);
                let passed = this.int(passed);
                this.b.def_var(index, passed);
            }
        });
        self.enter(done);
        self.b.use_var(index)
    }

    /// Hands each part of a target to the sink, which must be done with its lists when it returns.
    pub(super) fn target(&mut self, target: &Target, sink: Sink<'_, 'a, 'r>) {
        grundy_lang::with_stack(|| match target {
            Target::Part { stage, fields } => {
                let fields = self.exprs(fields);
                sink(self, *stage, &fields);
            }
            Target::Sum(parts) => parts.iter().for_each(|part| self.target(part, sink)),
            Target::Each(clauses, part) => {
                self.clauses(clauses, Rounds::Freeing, &mut |this, _| this.target(part, sink));
            }
            Target::If(test, a, b) => {
                let (otherwise, join) = (self.b.create_block(), self.b.create_block());
                self.scoped(|this| {
                    this.require(test, true, otherwise);
                    this.target(a, sink);
                });
                self.jump(join);
                self.b.switch_to_block(otherwise);
                self.scoped(|this| this.target(b, sink));
                self.enter(join);
            }
        });
    }

    /// Goes to `outside` unless every field is in its range.
    pub(super) fn require_ranges(&mut self, stage: &Stage, fields: &[Value], outside: Block) {
        let outer = std::mem::replace(&mut self.frame, frame(stage.locals, fields));
        for (field, &value) in stage.fields.iter().zip(fields) {
            for (op, bound) in bounds(field) {
                let bound = self.expr(bound);
                self.numbers(&field.ty, value, &mut |this, number| {
                    this.require_order(op, number, bound, outside)
                });
            }
        }
        self.frame = outer;
    }

    /// Writes `body` for each number of type `Int` in a value.
    fn numbers(&mut self, ty: &Type, value: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        match ty {
            Type::Int => body(self, value),
            Type::Never | Type::Bool | Type::Letter | Type::Word => {}
            _ => self.members(ty, value, &mut |this, ty, member| this.numbers(ty, member, body)),
        }
    }

    /// Writes `body` for each member of a list or tuple, with its type.
    pub(super) fn members(&mut self, ty: &Type, list: Value, body: &mut dyn FnMut(&mut Self, &Type, Value)) {
        if let Type::Tuple(types) = ty {
            for (slot, ty) in (1..).zip(types) {
                let member = self.load(list, slot * WORD as i32);
                body(self, ty, member);
            }
        } else {
            let run = self.whole(list);
            self.each(run, &mut |this, member, _| body(this, ty.member(0), member));
        }
    }
}
