//! The options of the parts on the path of the search, on one stack.

use std::ops::Range;

use grundy_theory::{Budget, Lease, Stop};

use super::bits::{Bits, Board};
use super::layout::Layout;
use super::memo::{Facts, Memo};

/// How many options are made, and then looked up, together.
const LANES: usize = 8;

/// A set of values. None exceeds the number of cells, so 128 is never an option's.
pub type Values = u128;

#[inline(always)]
pub fn only(value: u32) -> Values {
    Values::checked_shl(1, value).unwrap_or(0)
}

/// An option whose value is not known.
#[derive(Clone, Copy)]
pub struct Open {
    /// Its unsolved parts in [`Options::parts`], the hardest first.
    start: u32,
    end: u32,
    /// The xor of the values of its solved parts.
    pub rest: u32,
    /// Those of the hardest part.
    pub facts: Facts,
    pub rank: u32,
}

impl Open {
    /// Its unsolved parts but the hardest.
    #[inline(always)]
    pub fn others(self) -> Range<usize> {
        self.start as usize + 1..self.end as usize
    }

    #[inline(always)]
    pub fn rules_out(self, value: u32) -> bool {
        self.others().is_empty() && self.facts.is(value ^ self.rest).is_some()
    }
}

/// A part whose options are on the stack.
pub struct Node {
    /// In [`Options::open`].
    pub open: Range<usize>,
    first_part: usize,
    /// Its number of cells.
    pub size: usize,
    /// Values that its options are known to have.
    pub seen: Values,
}

impl Node {
    pub fn facts(&self) -> Facts {
        Facts::none_of(self.seen as u32)
    }
}

pub struct Options<B> {
    pub parts: Vec<B>,
    pub open: Vec<Open>,
    /// How many options have been made.
    pub count: u64,
    /// The parts of the options in hand, each with its lane.
    fresh: Vec<(usize, B)>,
    #[cfg(target_arch = "x86_64")]
    vectors: bool,
    lease: Lease,
}

impl<B: Bits> Options<B> {
    /// Without `vectors`, it keeps to the instructions that every processor has.
    pub fn new(budget: &Budget, vectors: bool) -> Self {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = vectors;
        Self {
            parts: Vec::new(),
            open: Vec::new(),
            count: 0,
            fresh: Vec::new(),
            #[cfg(target_arch = "x86_64")]
            vectors: vectors
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt"),
            lease: budget.lease(),
        }
    }

    #[inline(always)]
    pub fn hardest(&self, option: Open) -> B {
        self.parts[option.start as usize]
    }

    /// Forgets a search that was stopped.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.open.clear();
    }

    /// Takes the topmost node off the stack.
    pub fn release(&mut self, node: Node) {
        self.parts.truncate(node.first_part);
        self.open.truncate(node.open.start);
    }

    /// Makes the options of a part and looks them up, adding their values to `seen`. It may stop once one of
    /// them has a value in `enough`.
    pub fn expand(
        &mut self,
        layout: &Layout<B>,
        memo: &Memo<B>,
        part: B,
        seen: Values,
        enough: Values,
    ) -> Result<Node, Stop> {
        #[cfg(target_arch = "x86_64")]
        if self.vectors {
            // SAFETY: `new` found each feature that the function is compiled for.
            return unsafe { self.expand_avx2(layout, memo, part, seen, enough) };
        }
        self.expand_portable(layout, memo, part, seen, enough)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn expand_avx2(
        &mut self,
        layout: &Layout<B>,
        memo: &Memo<B>,
        part: B,
        seen: Values,
        enough: Values,
    ) -> Result<Node, Stop> {
        self.expand_portable(layout, memo, part, seen, enough)
    }

    #[inline(always)]
    fn expand_portable(
        &mut self,
        layout: &Layout<B>,
        memo: &Memo<B>,
        part: B,
        mut seen: Values,
        enough: Values,
    ) -> Result<Node, Stop> {
        let (first_part, first, width) = (self.parts.len(), self.open.len(), layout.width());
        let mut moves = layout.placements(part);
        while seen & enough == 0 {
            let (mut boards, mut lanes) = ([B::NONE; LANES], 0);
            while lanes < LANES
                && let Some(cells) = moves.next()
            {
                boards[lanes] = part ^ cells;
                lanes += 1;
            }
            if lanes == 0 {
                break;
            }
            self.count += lanes as u64;
            self.fresh.clear();
            layout.split(
                boards,
                part.end() / 2,
                #[inline(always)]
                |lane, cells| {
                    memo.prefetch(Board { cells, width });
                    self.fresh.push((lane, cells));
                },
            );
            self.lease.reserve(&mut self.parts, self.fresh.len())?;
            self.lease.reserve(&mut self.open, LANES)?;
            let mut next = 0;
            for lane in 0..lanes {
                let start = self.parts.len() as u32;
                let mut option = Open { start, end: start, rest: 0, facts: Facts::default(), rank: 0 };
                while let Some(&(_, cells)) = self.fresh.get(next).filter(|fresh| fresh.0 == lane) {
                    self.add(&mut option, Board { cells, width }, memo);
                    next += 1;
                }
                match option.start == option.end {
                    true => seen |= only(option.rest),
                    false => self.open.push(option),
                }
            }
        }
        Ok(Node { open: first..self.open.len(), first_part, seen, size: part.count() as usize })
    }

    /// Adds a part to the topmost option, unless its value is known or it cancels an equal part.
    #[inline(always)]
    fn add(&mut self, option: &mut Open, part: Board<B>, memo: &Memo<B>) {
        let (facts, start) = (memo.get(part), option.start as usize);
        if let Some(value) = facts.value() {
            option.rest ^= value;
            return;
        }
        self.parts.push(part.cells);
        option.facts = facts;
        if option.start < option.end {
            let last = self.parts.len() - 1;
            if let Some(twin) = (start..last).find(|&other| self.parts[other] == part.cells) {
                self.parts.pop();
                self.parts.swap_remove(twin);
            }
            self.parts[start..].sort_unstable_by_key(|cells| B::CELLS - cells.count());
            option.facts = self.parts.get(start).map_or(facts, |&cells| memo.get(Board { cells, ..part }));
        }
        option.end = self.parts.len() as u32;
    }
}
