//! Search that asks "is the value of this part k?", and not "what is it?".
//!
//! One option of value k shows that it is not, just as one winning move settles an outcome. It is k if no option
//! has that value and each smaller value is ruled out. Where an option is a sum, all parts but the hardest are
//! solved in full, and the question passes to that one. Every value that is ruled out on the way is remembered.

use grundy_lang::Error;

use super::bits::{Bits, Board};
use super::layout::{Layout, MOVE_WEIGHT};
use super::memo::Facts;
use super::options::{Node, Open, only};
use super::store::Store;

/// Options of a value this large are so scarce that it is cheaper to find the part's own value, which is
/// usually smaller, than to look for one.
const SCARCE: u32 = 4;

/// The weight that doubles the cost of a part.
const DOUBLING: f32 = 3.0 * MOVE_WEIGHT as f32;

/// The rank of an option that does not have the value looked for.
const RULED_OUT: u32 = u32::MAX;

/// The options that were made in searching parts of one size, and how many such parts there were.
#[derive(Clone, Copy)]
pub struct Effort {
    options: u64,
    parts: u64,
}

impl Default for Effort {
    /// A size that has not been met is taken to be hard.
    fn default() -> Self {
        Self { options: 50_000, parts: 1 }
    }
}

impl Effort {
    /// Whether making the options of each option is cheap beside the search that it will guide.
    fn repays_a_look_ahead(self, options: usize) -> bool {
        self.options > self.parts.saturating_mul(3 * (options as u64).pow(2))
    }
}

pub struct Prover<'a, B> {
    pub layout: &'a Layout<B>,
    pub store: &'a mut Store<B>,
}

impl<B: Bits> Prover<'_, B> {
    #[inline(always)]
    fn board(&self, cells: B) -> Board<B> {
        Board { cells, width: self.layout.width() }
    }

    /// The value of a part, or none as soon as it is seen to differ from `guess`. Each level of the recursion
    /// takes a cell off the board.
    pub fn solve(&mut self, part: B, guess: Option<u32>) -> Result<Option<u32>, Error> {
        let facts = self.store.memo.get(self.board(part));
        if facts.value().is_some() || guess.is_some_and(|guess| facts.is(guess).is_some()) {
            return Ok(facts.value());
        }
        let mut node = self.expand(part, facts, guess)?;
        let before = self.store.options.count;
        let value = self.mex(&mut node, guess)?;
        let (effort, spent) = (&mut self.store.efforts[node.size], self.store.options.count - before);
        *effort = Effort { options: effort.options + spent, parts: effort.parts + u64::from(spent > 0) };
        self.store.memo.set(self.board(part), value.map_or(node.facts(), Facts::exactly));
        self.store.options.release(node);
        Ok(value)
    }

    fn expand(&mut self, part: B, facts: Facts, guess: Option<u32>) -> Result<Node, Error> {
        self.store.tick()?;
        let Store { options, memo, .. } = self.store;
        Ok(options.expand(self.layout, memo, part, facts.ruled_out().into(), guess.map_or(0, only))?)
    }

    /// The least value that no option has, or none once an option is seen to have the value `guess`.
    fn mex(&mut self, node: &mut Node, guess: Option<u32>) -> Result<Option<u32>, Error> {
        let first = guess.filter(|&guess| guess < SCARCE);
        if let Some(guess) = first
            && self.reaches(node, guess)?
        {
            return Ok(None);
        }
        while node.seen & guess.map_or(0, only) == 0 {
            let value = node.seen.trailing_ones();
            if Some(value) == first || !self.reaches(node, value)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Whether some option has this value.
    fn reaches(&mut self, node: &mut Node, value: u32) -> Result<bool, Error> {
        if node.seen & only(value) != 0 {
            return Ok(true);
        }
        self.order(node, value)?;
        for index in node.open.clone() {
            let option = self.store.options.open[index];
            if option.rank == RULED_OUT {
                break;
            }
            let rest = self.rest(option)?;
            if let Some(found) = self.solve(self.store.options.hardest(option), Some(value ^ rest))? {
                node.seen |= only(found ^ rest);
                if found ^ rest == value {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The value of all of an option but its hardest part.
    fn rest(&mut self, option: Open) -> Result<u32, Error> {
        option.others().try_fold(option.rest, |rest, index| {
            Ok(rest ^ self.solve(self.store.options.parts[index], None)?.unwrap_or(0))
        })
    }

    /// Puts first the options that should be cheapest to show to have this value.
    fn order(&mut self, node: &Node, value: u32) -> Result<(), Error> {
        let careful = self.store.efforts[node.size].repays_a_look_ahead(node.open.len());
        for index in node.open.clone() {
            let option = self.store.options.open[index];
            self.store.options.open[index].rank = match option.rules_out(value) {
                true => RULED_OUT,
                false if careful => self.look_ahead(option, value)?,
                false => rank(self.weight(option), option.facts, value ^ option.rest),
            };
        }
        self.store.options.open[node.open.clone()].sort_unstable_by_key(|option| option.rank);
        Ok(())
    }

    #[inline(always)]
    fn weight(&self, option: Open) -> u32 {
        self.layout.weight(self.store.options.hardest(option))
    }

    /// A rank from the option's own options: showing that it has a value means refuting each that is still open.
    fn look_ahead(&mut self, option: Open, value: u32) -> Result<u32, Error> {
        let (part, wanted) = (self.store.options.hardest(option), value ^ self.rest(option)?);
        let facts = self.store.memo.get(self.board(part));
        if let Some(has_it) = facts.is(wanted) {
            return Ok(if has_it { 0 } else { RULED_OUT });
        }
        let node = self.expand(part, facts, Some(wanted))?;
        let rank = if node.seen & only(wanted) != 0 {
            self.store.memo.set(self.board(part), node.facts());
            RULED_OUT
        } else {
            let own = self.weight(option) as f32;
            let open =
                self.store.options.open[node.open.clone()].iter().filter(|next| !next.rules_out(wanted));
            let cost: f32 = open.map(|&next| ((self.weight(next) as f32 - own) / DOUBLING).exp2()).sum();
            rank((own + cost.log2() * DOUBLING) as u32, node.facts(), wanted)
        };
        self.store.options.release(node);
        Ok(rank)
    }
}

/// Each value that is ruled out makes `wanted` likelier, and each smaller one that is not is more to prove.
#[inline(always)]
fn rank(weight: u32, facts: Facts, wanted: u32) -> u32 {
    let (below, out) = ((1 << wanted.min(Facts::RANGE)) - 1, facts.ruled_out());
    let doubts = 2 * (below & !out).count_ones() + 3 * (Facts::RANGE - out.count_ones());
    weight.min(RULED_OUT / 2) + doubts * MOVE_WEIGHT / 2
}
