//! The parts of a kernel that serve a table in the order of [ranks](crate::ranks).

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, InstructionData, Opcode, Value, ValueDef};
use grundy_lang::expr::{Arith, Compare};

use super::Emitter;
use super::facts::Interval;
use crate::ranks::{Chain, Digit, Ranks, Term};
use crate::runtime::WORD;

/// How many `min`s and `max`es one proof of an order may look through.
const EFFORT: usize = 24;

/// The position of the cell in hand, and what each field adds to its rank.
pub(super) struct Ranked {
    pub fields: Vec<Value>,
    terms: Vec<Value>,
    /// For each chain that has rows: its terms in vectors.
    lanes: Vec<Vec<Value>>,
}

impl Emitter<'_, '_> {
    /// Reads the position at an address, which must have a rank.
    pub(super) fn ranked_position(&mut self, ranks: &Ranks, address: Value) -> Ranked {
        let mut fields = vec![address; ranks.digits.len()];
        for chain in ranks.chains() {
            for (at, place) in chain.places.iter().enumerate() {
                let value = self.load(address, offset(place.field));
                fields[place.field] = self.facts.atom(value, Interval::new(place.low, place.high));
                if at > 0 {
                    self.facts.assume_ordered(value, fields[chain.places[at - 1].field]);
                }
            }
        }
        let mut terms = fields.clone();
        for digit in &ranks.digits {
            terms[digit.place.field] = self.term(ranks, digit, fields[digit.place.field]);
        }
        let chains = ranks.chains().iter().zip(&ranks.rows);
        let lanes =
            chains.map(|(chain, rows)| if rows.is_some() { self.lanes(chain, &terms) } else { Vec::new() });
        Ranked { lanes: lanes.collect(), fields, terms }
    }

    /// Changes the position at an address to that of the next rank.
    pub(super) fn next_position(&mut self, ranks: &Ranks, address: Value) {
        let done = self.b.create_block();
        for digit in ranks.digits.iter().rev() {
            let ((first, last), at) = (digit.ends(), offset(digit.place.field));
            let (number, mut end) = (self.load(address, at), self.int(last));
            if let Some(limit) = digit.limit {
                let limit = self.load(address, offset(limit));
                end =
                    if digit.rising { self.b.ins().smax(end, limit) } else { self.b.ins().smin(end, limit) };
            }
            let next = self.offset(number, if digit.rising { -1 } else { 1 });
            self.store(next, address, at);
            let carries = self.b.ins().icmp(IntCC::Equal, number, end);
            self.continue_if(carries, true, done);
            let first = self.int(first);
            self.store(first, address, at);
        }
        self.enter(done);
    }

    /// The rank of an option. Goes to `outside` if it has none.
    pub(super) fn rank(&mut self, ranks: &Ranks, cell: &Ranked, option: &[Value], outside: Block) -> Value {
        let mut fields = option.to_vec();
        for chain in ranks.chains() {
            if chain.is_bag {
                self.sort(chain, &cell.fields, &mut fields);
            }
            self.require_chain(chain, &cell.fields, &fields, outside);
        }
        // The terms that stay come first, so that their sum can be moved out of the loops.
        let mut rank = self.int(0);
        let mut is_added: Vec<bool> = fields.iter().zip(&cell.fields).map(|(new, old)| new == old).collect();
        for digit in ranks.digits.iter().filter(|digit| is_added[digit.place.field]) {
            rank = self.b.ins().iadd(rank, cell.terms[digit.place.field]);
        }
        for ((chain, rows), lanes) in ranks.chains().iter().zip(&ranks.rows).zip(&cell.lanes) {
            let Some((rows, cut)) = rows.as_ref().zip(self.cut(chain, &cell.fields, &fields)) else {
                continue;
            };
            let sum = self.cut_terms(rows, lanes, &cut);
            rank = self.b.ins().iadd(rank, sum);
            chain.places.iter().zip(cut.places).for_each(|(place, is_cut)| is_added[place.field] |= is_cut);
        }
        for digit in ranks.digits.iter().filter(|digit| !is_added[digit.place.field]) {
            let term = self.term(ranks, digit, fields[digit.place.field]);
            rank = self.b.ins().iadd(rank, term);
        }
        rank
    }

    /// The number must lie within the digit's bounds.
    fn term(&mut self, ranks: &Ranks, digit: &Digit, number: Value) -> Value {
        match digit.term {
            Term::Multiple(stride) => {
                let steps = self.offset(number, -digit.ends().0);
                self.b.ins().imul_imm_s(steps, if digit.rising { -stride } else { stride })
            }
            Term::Listed(start) => {
                // One base for all the digits takes one register.
                let (terms, shift) =
                    (ranks.terms.as_ptr() as i64, (start as i64 - digit.place.low).wrapping_mul(WORD));
                let (base, shift) =
                    i32::try_from(shift).map_or((terms.wrapping_add(shift), 0), |shift| (terms, shift));
                let base = self.int(base);
                let address = self.slot(base, number);
                self.load(address, shift)
            }
        }
    }

    /// Sorts a bag. The members that the move left alone are in order already, and the others are put among
    /// them, those of outer loops first.
    fn sort(&mut self, chain: &Chain, old: &[Value], fields: &mut [Value]) {
        let mut changed: Vec<Value> = chain.places.iter().map(|place| fields[place.field]).collect();
        let mut sorted = Vec::new();
        for place in &chain.places {
            let kept = changed.iter().position(|&member| member == old[place.field]);
            sorted.extend(kept.map(|at| changed.remove(at)));
        }
        changed.sort_by_key(|&member| self.facts.form(member).terms.last().map(|term| term.0));
        for mut member in changed {
            for other in &mut sorted {
                if !self.is_at_least(*other, member) {
                    (*other, member) =
                        (self.arith(Arith::Max, *other, member), self.arith(Arith::Min, *other, member));
                }
            }
            sorted.push(member);
        }
        chain.places.iter().zip(sorted).for_each(|(place, member)| fields[place.field] = member);
    }

    /// Goes to `outside` unless a chain is in order and within its bounds.
    fn require_chain(&mut self, chain: &Chain, old: &[Value], fields: &[Value], outside: Block) {
        for pair in chain.places.windows(2).filter(|_| !chain.is_bag) {
            let [a, b] = [pair[0].field, pair[1].field];
            let stays = fields[a] == old[a] && fields[b] == old[b];
            if !stays && !self.is_at_least(fields[a], fields[b]) {
                self.require_order(Compare::Ge, fields[a], fields[b], outside);
            }
        }
        // Of the places that share a bound, only the one nearest to it is tested.
        for (at, place) in
            chain.places.iter().enumerate().filter(|(_, place)| fields[place.field] != old[place.field])
        {
            let (number, [low, high]) =
                (fields[place.field], [place.low, place.high].map(|end| self.int(end)));
            let is_first = at == 0 || chain.places[at - 1].high > place.high;
            if is_first && !self.is_at_least(high, number) {
                self.require_order(Compare::Le, number, high, outside);
            }
            let is_last = chain.places.get(at + 1).is_none_or(|next| next.low < place.low);
            if is_last && !self.is_at_least(number, low) {
                self.require_order(Compare::Ge, number, low, outside);
            }
        }
    }

    /// Whether `a >= b` can be proved. The facts alone know only one side of a `min` or a `max`.
    pub(super) fn is_at_least(&self, a: Value, b: Value) -> bool {
        self.proves(a, b, &mut { EFFORT })
    }

    fn proves(&self, a: Value, b: Value, effort: &mut usize) -> bool {
        if a == b || self.facts.difference(a, b).low >= 0 {
            return true;
        }
        *effort = effort.saturating_sub(1);
        match (self.extreme_of(a), self.extreme_of(b)) {
            _ if *effort == 0 => false,
            (Some((Opcode::Smin, sides)), _) => sides.iter().all(|&a| self.proves(a, b, effort)),
            (_, Some((Opcode::Smax, sides))) => sides.iter().all(|&b| self.proves(a, b, effort)),
            (greatest, least) => {
                greatest.is_some_and(|(_, sides)| sides.iter().any(|&a| self.proves(a, b, effort)))
                    || least.is_some_and(|(_, sides)| sides.iter().any(|&b| self.proves(a, b, effort)))
            }
        }
    }

    /// The operation and its arguments, if a value is a `min` or a `max`.
    pub(super) fn extreme_of(&self, value: Value) -> Option<(Opcode, [Value; 2])> {
        let ValueDef::Result(instruction, _) = self.b.func.dfg.value_def(value) else { return None };
        match self.b.func.dfg.insts[instruction] {
            InstructionData::Binary { opcode: opcode @ (Opcode::Smin | Opcode::Smax), args } => {
                Some((opcode, args))
            }
            _ => None,
        }
    }
}

fn offset(field: usize) -> i32 {
    field as i32 * WORD as i32
}
