//! From a flat part to the values that generated code reads.

use grundy_lang::Type;
use grundy_lang::flat::HEADER;
use grundy_lang::rules::Field;
use grundy_theory::{Budget, Lease, Stop};

/// The fields of one part, followed by its lists of lists. A list of scalars already has the right form, so
/// it stays in the part.
pub struct Input {
    words: Vec<i64>,
    lease: Lease,
}

impl Input {
    pub fn new(budget: &Budget) -> Self {
        Self { words: Vec::new(), lease: budget.lease() }
    }

    /// The address of one value for each field, good while `part` and this buffer stay as they are.
    /// Generated code trusts what it gets, so this panics if the part does not have the fields' shape.
    #[inline]
    pub fn read(&mut self, fields: &[Field], part: &[i64]) -> Result<*const i64, Stop> {
        let mut rest = &part[HEADER..];
        if fields.iter().all(|field| field.ty.is_scalar()) {
            return Ok(rest[..fields.len()].as_ptr());
        }
        self.words.clear();
        // A word of the part needs at most a slot in its parent and one for its length.
        self.lease.reserve(&mut self.words, 2 * part.len())?;
        self.slots(fields.len());
        for (slot, field) in fields.iter().enumerate() {
            self.words[slot] = self.value(&field.ty, &mut rest);
        }
        Ok(self.words.as_ptr())
    }

    fn value(&mut self, ty: &Type, rest: &mut &[i64]) -> i64 {
        let (start, first) = (*rest, rest[0]);
        *rest = &rest[1..];
        if ty.is_scalar() {
            return first;
        }
        let length = first as usize;
        assert!(length <= rest.len(), "a list lies inside its part");
        if let Type::Tuple(members) = ty {
            assert_eq!(length, members.len(), "a tuple has its type's length");
        } else if ty.member(0).is_scalar() {
            assert!(length == 0 || *ty.member(0) != Type::Never, "a list of nothing is empty");
            *rest = &rest[length..];
            return start.as_ptr() as i64;
        }
        let list = self.slots(1 + length);
        self.words[list] = first;
        for index in 0..length {
            self.words[list + 1 + index] = self.value(ty.member(index), rest);
        }
        self.words.as_ptr().wrapping_add(list) as i64
    }

    /// Adds words without moving the buffer, and returns the index of the first.
    fn slots(&mut self, count: usize) -> usize {
        let start = self.words.len();
        assert!(count <= self.words.capacity() - start, "the members of a part lie inside it");
        self.words.resize(start + count, 0);
        start
    }
}
