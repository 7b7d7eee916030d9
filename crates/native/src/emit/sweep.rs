//! The body of a [kernel](crate::kernel): a loop over a line of cells, around the loops over moves.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I32X4, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;
use grundy_lang::expr::Compare;
use grundy_lang::rules::{Move, Stage, Verdict};

use super::facts::Interval;
use super::loops::{Rounds, Tuning};
use super::ranked::Ranked;
use super::{Emitter, frame};
use crate::kernel::{Blueprint, Slot};
use crate::layout::Content;
use crate::ranks::Ranks;
use crate::runtime::{Status, WORD};

/// The codes in a cell.
const LOSS: i64 = 1;
const WIN: i64 = 2;

/// Up to this ceiling, the codes of a position's options are bits of one register.
const MASK_CEILING: u32 = 32;

/// Cells may lie at any address.
const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

/// The cell being solved.
#[derive(Clone, Copy)]
struct Cell<'c> {
    blueprint: &'c Blueprint,
    stage: &'c Stage,
    arguments: Value,
    table: Value,
    /// Its address, or in a packed table the number of its first bit.
    place: Value,
    fields: &'c [Value],
    /// Where the table is in the order of ranks.
    ranked: Option<(&'c Ranks, &'c Ranked)>,
    /// Takes the cell's code.
    solved: Block,
    missed: Block,
}

/// Takes the code of an option. It may go to the block to be done with that option.
type Visit<'v, 'a, 'r> = &'v mut dyn FnMut(&mut Emitter<'a, 'r>, Value, Block);

impl<'a, 'r> Emitter<'a, 'r> {
    /// Writes a kernel. Returns its result, and the steps that a cell can take without paying for them.
    pub fn sweep(&mut self, blueprint: &Blueprint, eager: bool, arguments: Value) -> (Value, i64) {
        let (layout, stage) = (&blueprint.layout, &self.unit.rules.stages[0]);
        let [table, index, first, last, keep] = [Slot::Cells, Slot::Index, Slot::At, Slot::Last, Slot::Keep]
            .map(|slot| self.load(arguments, at(slot)));
        let starts = (0..blueprint.step.len() as i32).map(|field| at(Slot::Fields) + field * WORD as i32);
        let starts: Vec<Value> = starts.map(|offset| self.load(arguments, offset)).collect();
        let [round, solved, missed, next, done] = [(); 5].map(|()| self.b.create_block());
        self.b.ins().jump(round, &[first.into()]);
        let turn = self.b.append_block_param(round, I64);
        self.b.switch_to_block(round);
        self.store(turn, arguments, at(Slot::At));

        let (mut fields, mut stride) = (Vec::new(), 0i64);
        for (field, (&start, &step)) in starts.iter().zip(&blueprint.step).enumerate() {
            let value = self.add_multiple(start, step, turn);
            fields.push(self.facts.atom(value, Interval::new(layout.low()[field], layout.high()[field])));
            stride = stride.wrapping_add(step.wrapping_mul(layout.strides()[field] as i64));
        }
        let origin = if is_packed(blueprint) { self.int(0) } else { table };
        let start = self.add_multiple(origin, scale(blueprint), index);
        let place = self.add_multiple(start, stride.wrapping_mul(scale(blueprint)), turn);
        let position = self.offset(arguments, at(Slot::Fields).into());
        let ranked = layout.ranks().map(|ranks| self.ranked_position(ranks, position));
        let fields = ranked.as_ref().map_or(&fields, |ranked| &ranked.fields);
        let ranked = layout.ranks().zip(ranked.as_ref());
        let cell = Cell { blueprint, stage, arguments, table, place, fields, ranked, solved, missed };
        let old = self.read(cell, place, 0);
        let kept = self.b.ins().band(old, keep);
        self.continue_if(kept, false, next);
        (self.in_kernel, self.prepaid) = (true, Some(1));
        self.freeing(|this| {
            this.solve(cell, eager, next);
            this.finish(cell, next);
        });
        if let Some(ranks) = layout.ranks() {
            self.next_position(ranks, position);
        }

        let (after, more) = (self.offset(turn, 1), self.b.ins().icmp(IntCC::SignedLessThan, turn, last));
        self.b.ins().brif(more, round, &[after.into()], done, &[]);
        self.b.switch_to_block(done);
        (self.int(0), self.unpaid + 1)
    }

    /// Ends by going to one of the cell's blocks, or to `invalid` if it is no position.
    fn solve(&mut self, cell: Cell, eager: bool, invalid: Block) {
        self.frame = frame(cell.stage.locals, cell.fields);
        self.require_ranges(cell.stage, cell.fields, invalid);
        for end in &cell.stage.ends {
            let (ended, going_on) = (self.b.create_block(), self.b.create_block());
            self.require(&end.condition, false, ended);
            self.jump(going_on);
            self.b.switch_to_block(ended);
            match (end.verdict, cell.blueprint.content) {
                (Verdict::LastMoverWins, _) => self.conclude(cell, LOSS),
                (Verdict::LastMoverLoses, Content::Outcomes { .. }) => self.conclude(cell, WIN),
                _ => self.jump(cell.missed),
            }
            self.b.switch_to_block(going_on);
        }
        let code = match cell.blueprint.content {
            Content::Outcomes { .. } if eager => self.first_win(cell),
            Content::Outcomes { .. } => self.any_win(cell),
            Content::Values { ceiling } => {
                let code =
                    if ceiling <= MASK_CEILING { self.mex_by_mask(cell) } else { self.mex_by_stamps(cell) };
                let most = self.int(ceiling.into());
                self.exit_if(Status::OutputFull, IntCC::UnsignedGreaterThan, code, most);
                code
            }
        };
        self.b.ins().jump(cell.solved, &[code.into()]);
    }

    fn conclude(&mut self, cell: Cell, code: i64) {
        let code = self.int(code);
        self.b.ins().jump(cell.solved, &[code.into()]);
    }

    /// Fills the cell's blocks, and goes on in `next`.
    fn finish(&mut self, cell: Cell, next: Block) {
        self.b.set_cold_block(cell.missed);
        self.b.switch_to_block(cell.missed);
        self.bump(cell, Slot::Missed);
        self.jump(next);
        let code = self.b.append_block_param(cell.solved, I64);
        self.b.switch_to_block(cell.solved);
        match cell.blueprint.content.bits() {
            2 => {
                let address = self.word_of_bit(cell, cell.place);
                let (old, bits) =
                    (self.b.ins().load(I64, UNALIGNED, address, 0), self.b.ins().ishl(code, cell.place));
                let new = self.b.ins().bor(old, bits);
                self.b.ins().store(UNALIGNED, new, address, 0)
            }
            8 => self.b.ins().istore8(UNALIGNED, code, cell.place, 0),
            16 => self.b.ins().istore16(UNALIGNED, code, cell.place, 0),
            _ => self.b.ins().istore32(UNALIGNED, code, cell.place, 0),
        };
        self.enter(next);
    }

    /// Adds one to a slot, and returns what it held.
    fn bump(&mut self, cell: Cell, slot: Slot) -> Value {
        let old = self.load(cell.arguments, at(slot));
        let new = self.offset(old, 1);
        self.store(new, cell.arguments, at(slot));
        old
    }

    /// Stops at the first losing option. An unknown option matters only if there is none.
    fn first_win(&mut self, cell: Cell) -> Value {
        let (zero, won) = (self.int(0), self.b.create_block());
        let without_moves = self.int(if cell.blueprint.misere { WIN } else { LOSS });
        let otherwise = self.variable(without_moves);
        self.store(zero, cell.arguments, at(Slot::Doubt));
        self.visit_options(cell, &mut |this, code, skip| {
            if cell.blueprint.misere {
                let loss = this.int(LOSS);
                this.b.def_var(otherwise, loss);
            }
            let (rare, wins) = (this.b.create_block(), this.b.ins().band_imm_s(code, WIN));
            this.b.ins().brif(wins, skip, &[], rare, &[]);
            this.b.set_cold_block(rare);
            this.b.switch_to_block(rare);
            this.continue_if(code, false, won);
            if let Some(block) = this.b.current_block() {
                this.b.set_cold_block(block);
            }
            this.store(cell.arguments, cell.arguments, at(Slot::Doubt));
        });
        let (doubt, lost) = (self.load(cell.arguments, at(Slot::Doubt)), self.b.create_block());
        self.b.ins().brif(doubt, cell.missed, &[], lost, &[]);
        self.b.switch_to_block(won);
        self.conclude(cell, WIN);
        self.b.switch_to_block(lost);
        self.b.use_var(otherwise)
    }

    /// Looks at every option.
    fn any_win(&mut self, cell: Cell) -> Value {
        let seen = self.codes_seen(cell);
        let mut wins = self.b.ins().band_imm_s(seen, 1 << LOSS);
        if cell.blueprint.misere {
            let (moveless, one) = (self.b.ins().icmp_imm_s(IntCC::Equal, seen, 0), self.int(1));
            wins = self.b.ins().select(moveless, one, wins);
        }
        let (win, loss) = (self.int(WIN), self.int(LOSS));
        self.b.ins().select(wins, win, loss)
    }

    /// One bit for each code among the options, all of which are known if the code goes on.
    fn codes_seen(&mut self, cell: Cell) -> Value {
        let (none, one) = (self.int(0), self.int(1));
        let seen = self.variable(none);
        self.visit_options(cell, &mut |this, code, _| {
            let (old, bit) = (this.b.use_var(seen), this.b.ins().ishl(one, code));
            let new = this.b.ins().bor(old, bit);
            this.b.def_var(seen, new);
        });
        let seen = self.b.use_var(seen);
        let unknown = self.b.ins().band_imm_s(seen, 1);
        self.continue_if(unknown, false, cell.missed);
        seen
    }

    fn mex_by_mask(&mut self, cell: Cell) -> Value {
        let seen = self.codes_seen(cell);
        // With bit 0 clear, adding 2 carries up to the first gap.
        let carried = self.offset(seen, 2);
        self.b.ins().ctz(carried)
    }

    /// Each position has a stamp of its own, so that nothing need be cleared.
    fn mex_by_stamps(&mut self, cell: Cell) -> Value {
        let (stamps, now) = (self.load(cell.arguments, at(Slot::Stamps)), self.bump(cell, Slot::Now));
        let now = self.b.ins().ireduce(I32, now);
        // Whatever a cell holds, its stamp must lie in the array.
        let last = cell.blueprint.stamps() as i64 - 1;
        let sums = cell.stage.moves.iter().all(|rule| rule.target.splits());
        let bounded = last >= 1 << cell.blueprint.content.bits();
        self.visit_options(cell, &mut |this, mut code, _| {
            if !bounded {
                let last = this.int(last);
                code = this.b.ins().umin(code, last);
            }
            // A sum's code is its value plus one, which this folds into the address.
            let (index, offset) = if sums && bounded { (this.offset(code, -1), 4) } else { (code, 0) };
            let address = this.add_multiple(stamps, 4, index);
            this.b.ins().store(UNALIGNED, now, address, offset);
        });
        let unknown = self.b.ins().load(I32, UNALIGNED, stamps, 0);
        let unknown = self.b.ins().icmp(IntCC::Equal, unknown, now);
        self.continue_if(unknown, false, cell.missed);

        let (scan, found, before) = (self.b.create_block(), self.b.create_block(), self.int(1 - 4));
        let marked = self.b.ins().splat(I32X4, now);
        self.b.ins().jump(scan, &[before.into()]);
        let before = self.b.append_block_param(scan, I64);
        self.b.switch_to_block(scan);
        let code = self.offset(before, 4);
        let address = self.add_multiple(stamps, 4, code);
        let four = self.b.ins().load(I32X4, UNALIGNED, address, 0);
        let same = self.b.ins().icmp(IntCC::Equal, four, marked);
        let bits = self.b.ins().vhigh_bits(I32, same);
        let full = self.b.ins().icmp_imm_s(IntCC::Equal, bits, 0b1111);
        self.b.ins().brif(full, scan, &[code.into()], found, &[]);
        self.b.switch_to_block(found);
        let gaps = self.b.ins().bnot(bits);
        let gap = self.b.ins().ctz(gaps);
        let gap = self.b.ins().uextend(I64, gap);
        self.b.ins().iadd(code, gap)
    }

    fn visit_options(&mut self, cell: Cell, visit: Visit<'_, 'a, 'r>) {
        for rule in &cell.stage.moves {
            let rounds = Rounds::Moves(Tuning::new(rule, cell.blueprint));
            self.clauses(&rule.clauses, rounds, &mut |this, dropped| {
                let code = this.option_code(cell, rule, dropped);
                visit(this, code, dropped);
            });
        }
    }

    /// The code of the position that a move leads to: for a sum, that of the xor of its parts' values.
    fn option_code(&mut self, cell: Cell, rule: &Move, dropped: Block) -> Value {
        let zero = self.int(0);
        // An unknown part has the value -1, which the union of all the values keeps in its sign.
        let [result, union]: [Variable; 2] = [self.variable(zero), self.variable(zero)];
        self.target(&rule.target, &mut |this, _, fields| {
            this.require_ranges(cell.stage, fields, dropped);
            let code = this.look_up(cell, fields);
            if !rule.target.splits() {
                return this.b.def_var(result, code);
            }
            let (value, sum, all) = (this.offset(code, -1), this.b.use_var(result), this.b.use_var(union));
            let (sum, all) = (this.b.ins().bxor(sum, value), this.b.ins().bor(all, value));
            this.b.def_var(result, sum);
            this.b.def_var(union, all);
        });
        let result = self.b.use_var(result);
        if !rule.target.splits() {
            return result;
        }
        let union = self.b.use_var(union);
        let unknown = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, union, 0);
        self.continue_if(unknown, false, cell.missed);
        self.offset(result, 1)
    }

    /// The code of a position, which is 0 outside the box.
    fn look_up(&mut self, cell: Cell, fields: &[Value]) -> Value {
        if let Some((ranks, ranked)) = cell.ranked {
            let inside = |this: &mut Self, outside| {
                this.b.set_cold_block(outside);
                let rank = this.rank(ranks, ranked, fields, outside);
                let origin = if is_packed(cell.blueprint) { this.int(0) } else { cell.table };
                let place = this.add_multiple(origin, scale(cell.blueprint), rank);
                this.read(cell, place, 0)
            };
            return self.choose(inside, |this| this.int(0));
        }
        let layout = &cell.blueprint.layout;
        let sides = || fields.iter().zip(layout.low().iter().zip(layout.high()));
        if sides().all(|(&field, (&low, &high))| self.facts.interval(field).within(low, high)) {
            return self.read_neighbour(cell, fields);
        }
        self.choose(
            |this, outside| {
                this.b.set_cold_block(outside);
                for (&field, (&low, &high)) in sides() {
                    let (low, high) = (this.int(low), this.int(high));
                    this.require_order(Compare::Ge, field, low, outside);
                    this.require_order(Compare::Le, field, high, outside);
                }
                this.read_neighbour(cell, fields)
            },
            |this| this.int(0),
        )
    }

    /// Reads a position in the box by its offset from the cell, in which the fields that stay cancel out.
    fn read_neighbour(&mut self, cell: Cell, fields: &[Value]) -> Value {
        let (mut terms, mut constant) = (BTreeMap::<Value, i64>::new(), 0i64);
        for ((&new, &old), &stride) in fields.iter().zip(cell.fields).zip(cell.blueprint.layout.strides()) {
            let stride = stride as i64 * scale(cell.blueprint);
            for (factor, form) in [(stride, self.facts.form(new)), (-stride, self.facts.form(old))] {
                constant = constant.wrapping_add(factor.wrapping_mul(form.constant as i64));
                for (atom, coefficient) in form.terms {
                    let sum = terms.entry(atom).or_default();
                    *sum = sum.wrapping_add(factor.wrapping_mul(coefficient as i64));
                }
            }
        }
        // Oldest first, so that the sums that an inner loop does not change can be moved out of it.
        let place =
            terms.into_iter().fold(cell.place, |sum, (atom, factor)| self.add_multiple(sum, factor, atom));
        self.read(cell, place, constant)
    }

    fn read(&mut self, cell: Cell, place: Value, offset: i64) -> Value {
        let (place, offset) = match i32::try_from(offset) {
            Ok(offset) if !is_packed(cell.blueprint) => (place, offset),
            _ => (self.offset(place, offset), 0),
        };
        match cell.blueprint.content.bits() {
            2 => {
                let address = self.word_of_bit(cell, place);
                let word = self.b.ins().load(I64, UNALIGNED, address, 0);
                let shifted = self.b.ins().ushr(word, place);
                self.b.ins().band_imm_s(shifted, 3)
            }
            8 => self.b.ins().uload8(I64, UNALIGNED, place, offset),
            16 => self.b.ins().uload16(I64, UNALIGNED, place, offset),
            _ => self.b.ins().uload32(UNALIGNED, place, offset),
        }
    }

    fn word_of_bit(&mut self, cell: Cell, bit: Value) -> Value {
        let word = self.b.ins().ushr_imm_u(bit, 6);
        self.slot(cell.table, word)
    }

    /// `base + factor * value`, wrapping.
    fn add_multiple(&mut self, base: Value, factor: i64, value: Value) -> Value {
        let multiple = match factor.wrapping_abs() {
            0 => return base,
            1 => value,
            size => self.b.ins().imul_imm_s(value, size),
        };
        if factor > 0 { self.b.ins().iadd(base, multiple) } else { self.b.ins().isub(base, multiple) }
    }
}

fn at(slot: Slot) -> i32 {
    slot as i32 * WORD as i32
}

fn is_packed(blueprint: &Blueprint) -> bool {
    blueprint.content.bits() == 2
}

/// How far apart the places of neighbouring cells are.
fn scale(blueprint: &Blueprint) -> i64 {
    if is_packed(blueprint) { 2 } else { blueprint.content.bits() as i64 / 8 }
}
