//! Positions whose one list may shrink: its missing members are [marks](grundy_lang::unroll_padded), which sort last.

use std::ops::Range;

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::{Evaluator, Interpreter, Rules, unroll_padded};
use grundy_native::Ranks;
use grundy_theory::Player;

use crate::dense::sampler::Point;
use crate::engine::Setup;
use crate::unrolled::shape::Shape;

/// The interpreter's steps for one probe.
const FUEL: u64 = 100_000;

pub struct Padding {
    /// The list's places among the numbers.
    places: Range<usize>,
    pub mark: i64,
}

impl Padding {
    /// The padding for lists no longer than the one in `part`, and the rules that go with it.
    pub fn new(setup: &Setup, shape: &Shape, part: &[i64]) -> Option<(Self, Rules)> {
        let [longest] = shape.lengths[..] else { return None };
        let field = shape.fields.iter().position(|(_, is_list)| *is_list)?;
        let least = setup.rules.stages[0].fields[field].low.as_ref()?.constant()?.int()?;
        let mut padding = Self { places: field..field + longest, mark: least };
        if part[HEADER + field + 1..][..longest].contains(&least) || padding.is_met(setup, part) {
            padding.mark = least.checked_sub(1)?;
        }
        let rules = unroll_padded(&setup.written, longest, padding.mark).ok()?;
        Some((padding, rules))
    }

    /// Whether a move from small members leaves the mark as a member. Most games that drop members never do, and
    /// their tables are smaller with the mark in the range.
    fn is_met(&self, setup: &Setup, part: &[i64]) -> bool {
        let mut interpreter = Interpreter::new(setup.rules.clone(), setup.budget.clone());
        let (mut part, mut options) = (part.to_vec(), Options::new(&setup.budget));
        interpreter.set_fuel(Some(FUEL));
        (1..=4).any(|above| {
            part[HEADER + self.places.start + 1..][..self.places.len()].fill(self.mark.saturating_add(above));
            let is_listed = interpreter.is_in_range(&part).unwrap_or(false)
                && interpreter.options(&part, Player::Left, &mut options).is_ok();
            let mut parts = options.iter().flat_map(|(_, sum)| flat::parts(sum));
            is_listed && parts.any(|option| self.members(option).contains(&self.mark))
        })
    }

    fn members<'a>(&self, part: &'a [i64]) -> &'a [i64] {
        let at = HEADER + self.places.start;
        &part[at + 1..][..part[at] as usize]
    }

    /// Appends the numbers of a part, and returns whether its list fits.
    #[inline]
    pub fn numbers(&self, part: &[i64], out: &mut Point) -> bool {
        let (members, at) = (self.members(part), HEADER + self.places.start);
        let Some(missing) = self.places.len().checked_sub(members.len()) else { return false };
        out.extend(part[HEADER..at].iter().chain(members));
        out.extend(std::iter::repeat_n(self.mark, missing));
        out.extend(&part[at + 1 + members.len()..]);
        members.iter().all(|&member| member > self.mark)
    }

    /// Whether the marks come last in every position that has a rank, as the rules take for granted.
    pub fn suits(&self, ranks: &Ranks) -> bool {
        ranks.chains().iter().any(|chain| {
            let fields = chain.places.iter().map(|place| place.field);
            fields.filter(|field| self.places.contains(field)).eq(self.places.clone())
        })
    }
}
