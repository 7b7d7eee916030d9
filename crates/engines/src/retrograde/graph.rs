//! Positions as numbered nodes, with their options as edges.

use std::ops::Range;

use grundy_lang::Error;
use grundy_lang::flat::Options;
use grundy_theory::{Budget, Lease, Outcome, Play, Player, Stop};

use crate::key::Key;
use crate::positions::Positions;
use crate::search::fold::stopped;
use crate::table::Table;

/// What the analyses need for each node and each edge, beyond the graph itself.
const NODE_OVERHEAD: usize = 112;
const EDGE_OVERHEAD: usize = 4;

#[derive(Clone, PartialEq)]
enum State {
    Unexpanded,
    /// Its options, in `edges`.
    Inner(Range<usize>),
    /// Play stops, with this result (`None` if the scores decide) and this final lead for the mover.
    Leaf(Option<Outcome>, i64),
}

struct Node {
    words: Range<usize>,
    mover: Player,
    state: State,
}

pub struct Graph {
    pub play: Play,
    pub scored: bool,
    table: Table,
    nodes: Vec<Node>,
    words: Vec<i64>,
    edges: Vec<u32>,
    /// One for each edge, if the graph is `scored`.
    scores: Vec<i64>,
    key: Key,
    /// The options generated so far.
    pub work: u64,
    pub lease: Lease,
}

impl Graph {
    pub fn new(play: Play, scored: bool, budget: &Budget) -> Self {
        let (nodes, words, edges, scores, key) = Default::default();
        Self {
            play,
            scored,
            table: Table::new(budget),
            nodes,
            words,
            edges,
            scores,
            key,
            work: 0,
            lease: budget.lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn position(&self, node: u32) -> &[i64] {
        &self.words[self.nodes[node as usize].words.clone()]
    }

    pub fn is_expanded(&self, node: u32) -> bool {
        self.nodes[node as usize].state != State::Unexpanded
    }

    /// The result and the mover's final lead, if play stops at the node.
    pub fn leaf(&self, node: u32) -> Option<(Option<Outcome>, i64)> {
        if let State::Leaf(result, lead) = self.nodes[node as usize].state {
            Some((result, lead))
        } else {
            None
        }
    }

    fn edge_range(&self, node: u32) -> Range<usize> {
        if let State::Inner(edges) = &self.nodes[node as usize].state { edges.clone() } else { 0..0 }
    }

    pub fn options(&self, node: u32) -> &[u32] {
        &self.edges[self.edge_range(node)]
    }

    /// The score of each of the node's options.
    pub fn scores(&self, node: u32) -> &[i64] {
        &self.scores[self.edge_range(node)]
    }

    /// The node of a position, if it has one.
    pub fn find(&mut self, positions: &mut Positions, sum: &[i64], mover: Player) -> Option<u32> {
        positions.key(sum, mover, &mut self.key);
        self.table.get(&self.key)
    }

    /// The node of a position, made if need be.
    pub fn node(&mut self, positions: &mut Positions, sum: &[i64], mover: Player) -> Result<u32, Error> {
        if let Some(node) = self.find(positions, sum, mover) {
            return Ok(node);
        }
        let node = u32::try_from(self.nodes.len()).map_err(|_| Stop::Memory(self.lease.bytes()))?;
        let state = match positions.sums.ending(sum)? {
            Some(verdict) => self.stop(positions, sum, mover, stopped(Some(verdict), self.play, mover))?,
            None => State::Unexpanded,
        };
        self.lease.grow(NODE_OVERHEAD)?;
        self.lease.reserve(&mut self.nodes, 1)?;
        self.lease.reserve(&mut self.words, sum.len())?;
        self.table.insert(&self.key, node)?;
        self.nodes.push(Node { words: self.words.len()..self.words.len() + sum.len(), mover, state });
        self.words.extend_from_slice(sum);
        if node % 4096 == 0 {
            self.lease.budget().report("positions", node.into(), None)?;
        }
        Ok(node)
    }

    fn stop(
        &self,
        positions: &mut Positions,
        sum: &[i64],
        mover: Player,
        result: Option<Outcome>,
    ) -> Result<State, Error> {
        let [own, other] = if self.scored { positions.sums.final_points(sum, mover)? } else { [0, 0] };
        let lead = i64::try_from(own - other)
            .map_err(|_| Error::input("overflow: a final score does not fit in 64 bits"))?;
        Ok(State::Leaf(result, lead))
    }

    /// Finds a node's options, unless they are far more than `allowance`. An option that is `enough` is kept as
    /// the only one.
    pub fn expand(
        &mut self,
        positions: &mut Positions,
        node: u32,
        allowance: u64,
        enough: impl Fn((&Self, u32)) -> bool,
    ) -> Result<(), Error> {
        if self.is_expanded(node) {
            return Ok(());
        }
        let (sum, mover, budget) =
            (self.position(node).to_vec(), self.nodes[node as usize].mover, self.lease.budget().clone());
        let cap =
            usize::try_from(allowance).ok().and_then(|options| options.checked_mul(64 * (sum.len() + 2)));
        let cap = cap.map(|bytes| bytes.max(1 << 20)).filter(|&bytes| bytes < budget.available() / 2);
        let mut options = Options::new(&cap.map_or(budget.clone(), Budget::capped));
        match positions.sums.options(&sum, mover, true, &mut options) {
            Err(Error::Limit { stop: Stop::Memory(_), .. }) if cap.is_some() => {
                self.work = self.work.saturating_add(allowance).saturating_add(1);
                return Ok(());
            }
            result => result?,
        }
        let start = self.edges.len();
        for (score, option) in options.iter() {
            self.work += 1;
            let next = self.node(positions, option, mover.opponent())?;
            let settles = enough((self, next));
            if settles {
                self.edges.truncate(start);
            }
            self.lease.reserve(&mut self.edges, 1)?;
            self.edges.push(next);
            if self.scored {
                self.lease.reserve(&mut self.scores, 1)?;
                self.scores.push(score);
            }
            if settles {
                break;
            }
        }
        self.lease.grow(EDGE_OVERHEAD * (self.edges.len() - start))?;
        self.nodes[node as usize].state = if options.is_empty() {
            self.stop(positions, &sum, mover, stopped(None, self.play, mover))?
        } else {
            State::Inner(start..self.edges.len())
        };
        Ok(budget.check()?)
    }
}

/// The edges among some nodes, reversed. Those nodes are numbered from 0.
pub struct Parents {
    starts: Vec<usize>,
    parents: Vec<u32>,
}

impl Parents {
    /// `options(index)` lists the numbers of a node's options that are among the `count` nodes.
    pub fn new<I: Iterator<Item = usize>>(count: usize, options: impl Fn(usize) -> I) -> Self {
        let mut starts = vec![0; count + 2];
        (0..count).flat_map(&options).for_each(|option| starts[option + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut parents = vec![0; starts[count + 1]];
        for parent in 0..count {
            for option in options(parent) {
                parents[starts[option + 1]] = parent as u32;
                starts[option + 1] += 1;
            }
        }
        Self { starts, parents }
    }

    /// For the nodes of a graph from `first` on.
    pub fn from(graph: &Graph, first: usize) -> Self {
        let options = |index: usize| graph.options((first + index) as u32).iter();
        Self::new(graph.len() - first, |index| {
            options(index).filter_map(|&option| (option as usize).checked_sub(first))
        })
    }

    /// The nodes with an edge to this one, once for each edge.
    pub fn of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.parents[self.starts[index]..self.starts[index + 1]].iter().map(|&parent| parent as usize)
    }
}
