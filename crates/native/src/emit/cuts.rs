//! The rank of an option that cuts many places of a chain back to one number, several places at a time.
//!
//! A place's terms are in the order of its numbers, so the term of the earlier of two numbers is the least of their
//! terms. One vector holds the cell's own terms and another those of the number, and no place needs a look-up.

use cranelift_codegen::ir::types::{I8X16, I32X4, I64};
use cranelift_codegen::ir::{
    ConstantData, Endianness, InstBuilder, MemFlagsData, Opcode, StackSlotData, StackSlotKind, Value,
};
use grundy_lang::expr::Arith;

use super::Emitter;
use crate::ranks::{Chain, LANES, Rows};

const LANE_BYTES: usize = size_of::<i32>();
const VECTOR_BYTES: usize = LANES * LANE_BYTES;

/// Fewer places than this are quicker one by one.
const FEWEST_PLACES: usize = 3;

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

/// The places of a chain that go no further than one number, and otherwise stay as they were.
pub(super) struct Cut {
    number: Value,
    pub places: Vec<bool>,
}

impl Emitter<'_, '_> {
    /// The terms of a chain in vectors. They go through memory, so that they are put together only once.
    pub(super) fn lanes(&mut self, chain: &Chain, terms: &[Value]) -> Vec<Value> {
        let vectors = chain.places.len().div_ceil(LANES);
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, (vectors * VECTOR_BYTES) as u32, 4);
        let slot = self.b.create_sized_stack_slot(slot);
        let (address, zero) = (self.b.ins().stack_addr(I64, slot, 0), self.int(0));
        for lane in 0..vectors * LANES {
            let term = chain.places.get(lane).map_or(zero, |place| terms[place.field]);
            self.b.ins().istore32(UNALIGNED, term, address, (lane * LANE_BYTES) as i32);
        }
        (0..vectors)
            .map(|at| self.b.ins().load(I32X4, UNALIGNED, address, (at * VECTOR_BYTES) as i32))
            .collect()
    }

    pub(super) fn cut(&self, chain: &Chain, old: &[Value], new: &[Value]) -> Option<Cut> {
        let earlier = if chain.rising { Opcode::Smax } else { Opcode::Smin };
        let bound = |field: usize| {
            let (_, [a, b]) = self.extreme_of(new[field]).filter(|extreme| extreme.0 == earlier)?;
            [(a, b), (b, a)].into_iter().find_map(|(own, bound)| (own == old[field]).then_some(bound))
        };
        let number = chain.places.iter().find_map(|place| bound(place.field))?;
        let is_cut = |field: usize| {
            let (later, sooner) = if chain.rising { (number, old[field]) } else { (old[field], number) };
            bound(field) == Some(number)
                || (new[field] == number && number != old[field] && self.is_at_least(later, sooner))
        };
        let places: Vec<bool> = chain.places.iter().map(|place| is_cut(place.field)).collect();
        (places.iter().filter(|&&is_cut| is_cut).count() >= FEWEST_PLACES).then_some(Cut { number, places })
    }

    /// The sum of the terms of the places that are cut.
    pub(super) fn cut_terms(&mut self, rows: &Rows, lanes: &[Value], cut: &Cut) -> Value {
        let [low, high] = [rows.low, rows.high].map(|end| self.int(end));
        let number = self.arith(Arith::Max, cut.number, low);
        let number = self.arith(Arith::Min, number, high);
        let size = (rows.width * LANE_BYTES) as i64;
        let first = self.int((rows.terms.as_ptr() as i64).wrapping_sub(rows.low.wrapping_mul(size)));
        let row = self.b.ins().imul_imm_s(number, size);
        let row = self.b.ins().iadd(first, row);
        let mut sum = None;
        for (at, places) in cut.places.chunks(LANES).enumerate().filter(|(_, places)| places.contains(&true))
        {
            let mut own = lanes[at];
            if places.contains(&false) {
                let bytes = (0..VECTOR_BYTES)
                    .map(|byte| if places.get(byte / LANE_BYTES) == Some(&true) { 0xff } else { 0 });
                let mask = self.b.func.dfg.constants.insert(bytes.collect());
                let mask = self.b.ins().vconst(I32X4, mask);
                own = self.b.ins().band(own, mask);
            }
            let theirs = self.b.ins().load(I32X4, UNALIGNED, row, (at * VECTOR_BYTES) as i32);
            let terms = self.b.ins().smin(own, theirs);
            sum = Some(sum.map_or(terms, |sum| self.b.ins().iadd(sum, terms)));
        }
        self.sum_of_lanes(sum.expect("a cut has places"))
    }

    fn sum_of_lanes(&mut self, mut vector: Value) -> Value {
        let little = MemFlagsData::new().with_endianness(Endianness::Little);
        for distance in [2, 1] {
            let order: ConstantData =
                (0..VECTOR_BYTES).map(|byte| (byte ^ (distance * LANE_BYTES)) as u8).collect();
            let (order, bytes) =
                (self.b.func.dfg.immediates.push(order), self.b.ins().bitcast(I8X16, little, vector));
            let swapped = self.b.ins().shuffle(bytes, bytes, order);
            let swapped = self.b.ins().bitcast(I32X4, little, swapped);
            vector = self.b.ins().iadd(vector, swapped);
        }
        let sum = self.b.ins().extractlane(vector, 0);
        self.b.ins().uextend(I64, sum)
    }
}
