//! Writes Cranelift instructions for typed rules, in one pass that also tracks [facts](facts) about numbers.
//!
//! This file holds the emitter and its smallest steps: blocks, memory, exits and calls.

mod arith;
mod cuts;
mod exprs;
mod facts;
mod folds;
mod lists;
mod loops;
mod moves;
mod options;
mod ranked;
mod sweep;

use std::collections::HashMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use cranelift_module::Module;
use grundy_lang::expr::Compare;
use grundy_lang::rules::Function;

use self::facts::{Facts, Interval, Linear};
use crate::helpers::Helper;
use crate::program::Unit;
use crate::runtime::{Context, Status};

const STATUS: i32 = offset_of!(Context, status) as i32;
const FUEL: i32 = offset_of!(Context, fuel) as i32;
const DEPTH: i32 = offset_of!(Context, depth) as i32;
const TOP: i32 = offset_of!(Context, top) as i32;
const END: i32 = offset_of!(Context, end) as i32;

/// The fuel that a call of a function burns.
const CALL_COST: i64 = 8;

/// Writes one function.
pub struct Emitter<'a, 'r> {
    b: FunctionBuilder<'a>,
    unit: &'a mut Unit<'r>,
    context: Value,
    /// The top of the arena. The context has it only during calls.
    top: Variable,
    /// The value in each slot of the rule or function being written.
    frame: Vec<Option<Value>>,
    facts: Facts,
    /// The block that returns with each status. `Done` stands for one that a callee has set.
    exits: Vec<(Status, Block)>,
    /// While both sides of a choice are evaluated: whether this side is the one that counts.
    guard: Option<Value>,
    /// How often the loops of the innermost fold can reach this point.
    trips: i128,
    in_kernel: bool,
    /// In a kernel, while every loop round this point is too short to pay for fuel: their rounds in all.
    prepaid: Option<i64>,
    /// The rounds of all such loops so far.
    unpaid: i64,
    /// The constant lists, by address.
    constants: HashMap<i64, grundy_lang::Value>,
}

impl<'a, 'r> Emitter<'a, 'r> {
    /// Writes a whole function, whose `body` gets the arguments after the context.
    pub fn function(
        mut b: FunctionBuilder<'a>,
        unit: &'a mut Unit<'r>,
        body: impl FnOnce(&mut Emitter, &[Value]) -> Value,
    ) {
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        let (arguments, top) = (b.block_params(entry).to_vec(), b.declare_var(I64));
        let context = arguments[0];
        let mut this = Self {
            b,
            unit,
            context,
            top,
            frame: Vec::new(),
            facts: Facts::default(),
            exits: Vec::new(),
            guard: None,
            trips: 1,
            in_kernel: false,
            prepaid: None,
            unpaid: 0,
            constants: HashMap::new(),
        };
        this.fetch_top();
        let result = body(&mut this, &arguments[1..]);
        this.b.ins().return_(&[result]);
        for (status, block) in std::mem::take(&mut this.exits) {
            this.b.switch_to_block(block);
            let code = this.int(status as i64);
            if status != Status::Done {
                this.store(code, context, STATUS);
            }
            this.b.ins().return_(&[code]);
        }
        this.b.seal_all_blocks();
        this.b.finalize(this.unit.code.module().target_config());
    }

    /// The body of a function of the rules.
    pub fn function_body(&mut self, function: &Function, arguments: &[Value]) -> Value {
        self.frame = frame(function.locals, arguments);
        let cost = self.int(CALL_COST);
        self.burn(cost);
        let depth = function.recursive.then(|| self.load(self.context, DEPTH));
        if let Some(depth) = depth {
            let exit = self.exit(Status::TooDeep);
            self.continue_if(depth, true, exit);
            let less = self.offset(depth, -1);
            self.store(less, self.context, DEPTH);
        }
        let result = self.expr(&function.body);
        if let Some(depth) = depth {
            self.store(depth, self.context, DEPTH);
        }
        self.publish_top();
        result
    }

    fn int(&mut self, number: i64) -> Value {
        let value = self.b.ins().iconst(I64, number);
        self.facts.define(value, Linear { terms: Vec::new(), constant: number.into() })
    }

    /// Wrapping addition, of which no facts are kept.
    fn offset(&mut self, value: Value, by: i64) -> Value {
        self.b.ins().iadd_imm_s(value, by)
    }

    fn load(&mut self, address: Value, offset: i32) -> Value {
        self.b.ins().load(I64, MemFlagsData::trusted(), address, offset)
    }

    fn store(&mut self, value: Value, address: Value, offset: i32) {
        self.b.ins().store(MemFlagsData::trusted(), value, address, offset);
    }

    fn variable(&mut self, first: Value) -> Variable {
        let variable = self.b.declare_var(I64);
        self.b.def_var(variable, first);
        variable
    }

    fn jump(&mut self, block: Block) {
        self.b.ins().jump(block, &[]);
    }

    /// Falls through into `block`.
    fn enter(&mut self, block: Block) {
        self.jump(block);
        self.b.switch_to_block(block);
    }

    /// Goes to `otherwise` unless `condition` has this truth.
    fn continue_if(&mut self, condition: Value, truth: bool, otherwise: Block) {
        let next = self.b.create_block();
        let (yes, no) = if truth { (next, otherwise) } else { (otherwise, next) };
        self.b.ins().brif(condition, yes, &[], no, &[]);
        self.b.switch_to_block(next);
    }

    /// Goes to `block`. What is written next never runs, but Cranelift sees it as reachable.
    fn divert(&mut self, block: Block) {
        let never = self.int(0);
        self.continue_if(never, true, block);
    }

    /// Writes a branch, and then forgets what was learned in it.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.facts.scope();
        let result = write(self);
        self.facts.leave(scope);
        result
    }

    fn exit(&mut self, status: Status) -> Block {
        self.unit.may_fault |= matches!(status, Status::Fault | Status::TooDeep);
        if let Some(&(_, block)) = self.exits.iter().find(|exit| exit.0 == status) {
            return block;
        }
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        self.exits.push((status, block));
        block
    }

    /// Returns with `status` if `a` and `b` compare so.
    fn exit_if(&mut self, status: Status, condition: IntCC, a: Value, b: Value) {
        let (holds, exit) = (self.b.ins().icmp(condition, a, b), self.exit(status));
        self.continue_if(holds, false, exit);
    }

    /// Takes a flag of one byte.
    fn fault_if(&mut self, mut failed: Value) {
        if let Some(guard) = self.guard {
            failed = self.b.ins().band(failed, guard);
        }
        let exit = self.exit(Status::Fault);
        self.continue_if(failed, false, exit);
    }

    /// Faults unless `low <= value`.
    fn insist_at_least(&mut self, value: Value, low: i64) {
        if self.facts.interval(value).low < low.into() {
            let (low, exit) = (self.int(low), self.exit(Status::Fault));
            self.require_order(Compare::Ge, value, low, exit);
        }
    }

    fn publish_top(&mut self) {
        let top = self.b.use_var(self.top);
        self.store(top, self.context, TOP);
    }

    fn fetch_top(&mut self) {
        let top = self.load(self.context, TOP);
        self.b.def_var(self.top, top);
    }

    /// Returns if the callee has set a status.
    fn pass_on_status(&mut self) {
        let (status, exit) = (self.load(self.context, STATUS), self.exit(Status::Done));
        self.continue_if(status, false, exit);
    }

    /// Calls a helper that makes no list. If it can fault, the caller must say so in the unit.
    fn helper(&mut self, helper: Helper, arguments: &[Value]) -> Value {
        let signature = self.unit.signature(3);
        let (signature, address) = (self.b.import_signature(signature), self.int(helper as usize as i64));
        let mut all = [self.context; 4];
        all[1..=arguments.len()].copy_from_slice(arguments);
        let call = self.b.ins().call_indirect(signature, address, &all);
        self.pass_on_status();
        self.b.inst_results(call)[0]
    }

    /// Calls a helper that makes a list.
    fn list_helper(&mut self, helper: Helper, arguments: &[Value], members: Interval) -> Value {
        self.publish_top();
        let list = self.helper(helper, arguments);
        self.fetch_top();
        self.facts.set_members(list, members)
    }

    fn call(&mut self, index: usize, arguments: &[Value]) -> Value {
        // The callee is compiled later, and for any arguments.
        self.unit.may_fault = true;
        let id = self.unit.function(index);
        let callee = self.unit.code.module().declare_func_in_func(id, self.b.func);
        self.publish_top();
        let call = self.b.ins().call(callee, &[&[self.context], arguments].concat());
        self.pass_on_status();
        self.fetch_top();
        self.b.inst_results(call)[0]
    }
}

/// A frame whose first slots are filled.
fn frame(locals: usize, first: &[Value]) -> Vec<Option<Value>> {
    (0..locals.max(first.len())).map(|slot| first.get(slot).copied()).collect()
}
