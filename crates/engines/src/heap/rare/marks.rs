//! The values that splits without a near part reach, for a block of totals at once.
//!
//! A split's *total* is the sum of its parts. All families of splits share the marks of a total, so a code with
//! several costs no more here than a code with one. The common marks are complete: every rare heap is tried with
//! its partner. The rare marks come from *witnesses*, parts that have served before, and only spare scans.

use grundy_theory::Budget;

use super::BLOCK;
use super::classes::{Mask, NO_RANK};
use super::planes::{Entry, PLANE, Planes, Row};
use super::shape::Shape;
use super::worker::Worker;
use crate::heap::values::Cell;

/// How many ranks a word of marks holds.
pub const WORD: usize = 64;

/// A plane learns while its scans take more cycles in a block than this for each witness, which is about a third
/// of what the witnesses take. Beyond that, another witness costs more than it saves.
const UPKEEP: usize = 2;
const LEAST_UPKEEP: usize = 100;
const MOST_LESSONS: usize = 32;

/// The witnesses for the rare values of one plane.
#[derive(Clone, Default)]
struct Witnesses {
    entries: Vec<Entry>,
    /// Those whose partners have left the planes.
    distant: Vec<usize>,
    /// Roughly the cycles that scans took in this block, and in the usual block.
    cost: usize,
    usual_cost: usize,
    /// How many more witnesses this block may add.
    lessons: usize,
    /// How many lessons there have been. Those that gave no witness count too, so that they do not go on for ever.
    taught: usize,
}

impl Witnesses {
    fn start_block(&mut self) {
        self.usual_cost = (7 * self.usual_cost + self.cost) / 8;
        let upkeep = LEAST_UPKEEP + UPKEEP * (self.taught + BLOCK * self.distant.len());
        self.lessons = (self.usual_cost.min(self.cost) / upkeep).min(MOST_LESSONS);
        self.cost = 0;
    }
}

pub struct Marks {
    pub mask: Mask,
    pub shape: Shape,
    planes: Planes,
    /// The rare heaps that the planes reach, by the plane of their rank.
    groups: Vec<Vec<Entry>>,
    /// The rare heaps whose partners have left the planes.
    distant: Vec<usize>,
    /// One for each plane that is marked. The planes above hold the values of so few heaps that they are not.
    witnesses: Vec<Witnesses>,
    /// Rises with each heap that needs a higher plane, and falls with each block.
    shortfall: usize,
    worker: Option<Worker>,
    /// The rows of the common planes, and then those of the rare ones.
    rows: Vec<Row>,
    /// The same marks, in words. Column 0 is the least total of the block's first heap.
    pub common: Vec<[u64; BLOCK]>,
    pub rare: Vec<[u64; BLOCK]>,
}

impl Marks {
    /// Marks for the heaps after `table`, with no rare heap yet.
    pub fn new<T: Cell>(mask: Mask, shape: Shape, mut planes: Planes, marked: usize, table: &[T]) -> Self {
        let rank = |heap: usize| {
            if heap < shape.least { NO_RANK } else { mask.common_rank(heap, table[heap].get()) }
        };
        for start in (table.len().saturating_sub(planes.window())..table.len()).step_by(BLOCK) {
            planes.append(&(start..table.len()).take(BLOCK).map(rank).collect::<Vec<_>>());
        }
        // The last word holds the values that no split can have, so a search for an unmarked one ends there.
        let words = vec![[0; BLOCK]; planes.count() * PLANE / WORD + 1];
        Self {
            mask,
            shape,
            groups: vec![Vec::new(); planes.count()],
            planes,
            distant: Vec::new(),
            witnesses: vec![Witnesses::default(); marked],
            shortfall: 0,
            worker: None,
            rows: Vec::new(),
            common: words.clone(),
            rare: words,
        }
    }

    /// The ranks below this one are marked.
    #[inline(always)]
    pub fn ranks(&self) -> usize {
        self.witnesses.len() * PLANE
    }

    pub fn window(&self) -> usize {
        self.planes.window()
    }

    /// Takes in a rare heap that is not a near part.
    pub fn add_rare(&mut self, heap: usize, value: usize) {
        let (rank, distance) = (self.mask.rank(value), self.shape.most_taken + heap);
        if distance > self.planes.window() {
            return self.distant.push(heap);
        }
        let entry = self.planes.entry(rank, distance, 0);
        self.groups[rank / PLANE].push(entry);
        self.worker.iter_mut().for_each(|worker| worker.rest[rank / PLANE].push(entry));
    }

    /// Notes a heap whose value lay above the marks.
    pub fn fell_short(&mut self) {
        self.shortfall += 2;
    }

    /// Notes the cycles of a scan for a rare rank, and says whether its split should become a witness.
    #[inline(always)]
    pub fn charge(&mut self, rank: usize, cost: usize) -> bool {
        self.witnesses.get_mut(rank / PLANE).is_some_and(|witnesses| {
            witnesses.cost += cost;
            let learns = witnesses.lessons > 0;
            witnesses.lessons -= usize::from(learns);
            witnesses.taught += usize::from(learns);
            learns
        })
    }

    /// Makes the smaller part of a split a witness for the rare rank that the split has.
    pub fn learn(&mut self, rank: usize, heap: usize, value: usize) {
        let (own, distance) = (self.mask.rank(value), self.shape.most_taken + heap);
        // With the common partners that the planes hold, a rare part makes common values.
        if !self.mask.is_common(heap, value) {
            return;
        }
        let witnesses = &mut self.witnesses[rank / PLANE];
        if distance <= self.planes.window() {
            witnesses.entries.push(self.planes.entry(own, distance, (own ^ rank) / PLANE));
        } else {
            witnesses.distant.push(heap);
        }
    }

    pub fn forget(&mut self) {
        self.witnesses.fill(Witnesses::default());
    }

    /// Gives most of the rare heaps to a second thread, if there is one and they are enough work.
    pub fn share(&mut self, budget: &Budget) {
        if self.worker.is_none() && budget.threads() > 1 {
            self.worker =
                Worker::start(&self.planes, &self.groups, self.witnesses.len(), self.shape.stride(), budget);
        }
    }

    pub fn is_shared(&self) -> bool {
        self.worker.is_some()
    }

    /// Takes in the heaps of a finished block. The next block starts at heap `next`.
    #[inline(always)]
    pub fn append(&mut self, ranks: &[u16], next: usize) {
        self.planes.append(ranks);
        self.worker.iter_mut().for_each(|worker| worker.append(ranks, next));
        // Another plane pays once it serves about one heap in a hundred.
        self.shortfall = self.shortfall.saturating_sub(3);
        if self.shortfall > BLOCK && self.witnesses.len() < self.planes.count() {
            self.witnesses.push(Witnesses::default());
            (self.shortfall, self.worker) = (0, None);
        }
    }

    /// Marks the totals of the block after `table`.
    #[inline(always)]
    pub fn fill<T: Cell>(&mut self, table: &[T]) {
        let marked = self.witnesses.len();
        self.rows.clear();
        self.rows.resize(2 * marked, [0; BLOCK]);
        let (common, rare) = self.rows.split_at_mut(marked);
        for (witnesses, row) in self.witnesses.iter_mut().zip(rare) {
            witnesses.start_block();
            self.planes.mark(0, 0, &witnesses.entries, row);
        }
        let rest = self.worker.as_mut().and_then(|worker| worker.collect(table.len(), common));
        self.planes.mark_groups(rest.unwrap_or(&self.groups), 0, common);
        self.mark_distant(table);
        let (common, rare) = self.rows.split_at(marked);
        pack(common, &mut self.common);
        pack(rare, &mut self.rare);
    }

    #[inline(always)]
    fn mark_distant<T: Cell>(&mut self, table: &[T]) {
        let (mask, marked) = (self.mask, self.witnesses.len());
        let first = table.len() - self.shape.most_taken;
        for &heap in self.witnesses.iter().flat_map(|witnesses| &witnesses.distant).chain(&self.distant) {
            for column in (heap + self.shape.least).saturating_sub(first)..BLOCK {
                let partner = first + column - heap;
                let value = (table[heap] ^ table[partner]).get();
                let (rank, is_rare) = (mask.rank(value), !mask.is_common(table.len() + column, value));
                if rank / PLANE < marked && partner.abs_diff(heap) >= self.shape.gap {
                    self.rows[usize::from(is_rare) * marked + rank / PLANE][column] |= 1 << (rank % PLANE);
                }
            }
        }
    }

    /// The bytes that are held, but for the second thread's.
    pub fn bytes(&self) -> usize {
        let lists = self.groups.iter().chain(self.witnesses.iter().map(|witnesses| &witnesses.entries));
        let entries = lists.map(Vec::capacity).sum::<usize>() + self.distant.capacity();
        let count = self.planes.count();
        Planes::size(count, self.planes.window())
            + entries * size_of::<Entry>()
            + 4 * count * size_of::<Row>()
    }
}

/// Joins the rows of neighbouring planes into words.
#[inline(always)]
fn pack(rows: &[Row], words: &mut [[u64; BLOCK]]) {
    for (rows, words) in rows.chunks(WORD / PLANE).zip(words) {
        for (index, row) in rows.iter().enumerate() {
            for (word, marks) in words.iter_mut().zip(row.iter().map(|&marks| u64::from(marks))) {
                *word = if index == 0 { marks } else { *word | marks << (index * PLANE) };
            }
        }
    }
}
