//! Outcomes that are forced by part of a game's graph, which may be all that fits or have no end.
//!
//! Light positions are expanded first, in rounds of doubling size. After each round, wins and losses are worked
//! backward twice: taking the unexplored positions as neither, which gives the results that are sure, and as
//! both, which gives all that are still possible. A position that can be neither won nor lost is a sure draw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_lang::Error;
use grundy_theory::{Budget, Outcome, Play, Player};
use hashbrown::HashMap;

use super::graph::{Graph, Parents};
use crate::game::weight;
use crate::positions::Positions;

pub struct Forced {
    graph: Graph,
    /// Each settled node's result, and when it was settled. A win rests on a loss that was settled earlier.
    results: Vec<Option<(Outcome, u64)>>,
    clock: u64,
}

impl Forced {
    pub fn new(play: Play, budget: &Budget) -> Self {
        Self { graph: Graph::new(play, false, budget), results: Vec::new(), clock: 0 }
    }

    /// The options generated so far.
    pub fn work(&self) -> u64 {
        self.graph.work
    }

    /// The result of a position and when it was settled, if it has been.
    pub fn known(&mut self, positions: &mut Positions, sum: &[i64], mover: Player) -> Option<(Outcome, u64)> {
        let node = self.graph.find(positions, sum, mover)?;
        result(&self.graph, &self.results, node)
    }

    /// The outcome, unless it is still open after about `allowance` options.
    pub fn outcome(
        &mut self,
        positions: &mut Positions,
        sum: &[i64],
        mover: Player,
        allowance: u64,
    ) -> Result<Option<Outcome>, Error> {
        let (root, until) =
            (self.graph.node(positions, sum, mover)?, self.graph.work.saturating_add(allowance));
        let mut round = 1 << 10;
        loop {
            if let Some((outcome, _)) = result(&self.graph, &self.results, root) {
                return Ok(Some(outcome));
            }
            if self.graph.work > until {
                return Ok(None);
            }
            let explored = self.explore(positions, root, round);
            explored.map_err(|error| {
                error.reached(|| format!("{} positions did not force the result", self.graph.len()))
            })?;
            self.settle(root);
            round *= 2;
        }
    }

    /// The unsettled nodes that play can reach from `root` through unsettled nodes.
    fn relevant(&self, root: u32) -> (Vec<u32>, HashMap<u32, usize>) {
        let (mut nodes, mut places, mut next) = (vec![root], HashMap::from([(root, 0)]), 0);
        while let Some(&node) = nodes.get(next) {
            for &option in self.graph.options(node) {
                if result(&self.graph, &self.results, option).is_none()
                    && places.try_insert(option, nodes.len()).is_ok()
                {
                    nodes.push(option);
                }
            }
            next += 1;
        }
        (nodes, places)
    }

    fn explore(&mut self, positions: &mut Positions, root: u32, round: u64) -> Result<(), Error> {
        let entry = |graph: &Graph, node: u32| {
            (!graph.is_expanded(node)).then(|| Reverse((weight(graph.position(node)), node)))
        };
        let mut frontier: BinaryHeap<_> =
            self.relevant(root).0.into_iter().filter_map(|node| entry(&self.graph, node)).collect();
        let until = self.graph.work.saturating_add(round);
        while let Some(Reverse((_, node))) = frontier.pop().filter(|_| self.graph.work < until) {
            if self.graph.is_expanded(node) {
                continue;
            }
            let is_loss = |(graph, option): (&Graph, u32)| {
                matches!(result(graph, &self.results, option), Some((Outcome::Loss, _)))
            };
            self.graph.expand(positions, node, round, is_loss)?;
            frontier.extend(self.graph.options(node).iter().filter_map(|&option| entry(&self.graph, option)));
        }
        Ok(())
    }

    fn settle(&mut self, root: u32) {
        if result(&self.graph, &self.results, root).is_some() {
            return;
        }
        let (nodes, places) = self.relevant(root);
        let options = |index: usize| {
            self.graph.options(nodes[index]).iter().filter_map(|option| places.get(option).copied())
        };
        let parents = Parents::new(nodes.len(), options);
        let (sure, possible) = (self.spread(&nodes, &parents, false), self.spread(&nodes, &parents, true));
        let mut open = vec![false; nodes.len()];
        possible.into_iter().for_each(|(index, _)| open[index] = true);
        let draws = (0..nodes.len()).filter(|&index| !open[index]).map(|index| (index, Outcome::Draw));
        self.results.resize(self.graph.len(), None);
        for (index, outcome) in sure.into_iter().chain(draws) {
            self.clock += 1;
            self.results[nodes[index] as usize] = Some((outcome, self.clock));
        }
    }

    /// The wins and losses among `nodes`, in the order in which they follow. If `hopeful`, an unexpanded node
    /// counts as both.
    fn spread(&self, nodes: &[u32], parents: &Parents, hopeful: bool) -> Vec<(usize, Outcome)> {
        let (mut found, mut won, mut unrefuted) =
            (Vec::new(), vec![false; nodes.len()], vec![0; nodes.len()]);
        for (index, &node) in nodes.iter().enumerate() {
            let options = self
                .graph
                .options(node)
                .iter()
                .map(|&option| result(&self.graph, &self.results, option).map(|(r, _)| r));
            let expanded = self.graph.is_expanded(node);
            won[index] =
                options.clone().any(|option| option == Some(Outcome::Loss)) || (hopeful && !expanded);
            unrefuted[index] = options.filter(|&option| option != Some(Outcome::Win)).count();
            found.extend(won[index].then_some((index, Outcome::Win)));
            found.extend((unrefuted[index] == 0 && (expanded || hopeful)).then_some((index, Outcome::Loss)));
        }
        let mut next = 0;
        while let Some(&(index, outcome)) = found.get(next) {
            for parent in parents.of(index) {
                let follows = if outcome == Outcome::Loss {
                    !std::mem::replace(&mut won[parent], true)
                } else {
                    unrefuted[parent] -= 1;
                    unrefuted[parent] == 0
                };
                found.extend(follows.then_some((parent, outcome.reversed())));
            }
            next += 1;
        }
        found
    }
}

fn result(graph: &Graph, results: &[Option<(Outcome, u64)>], node: u32) -> Option<(Outcome, u64)> {
    match graph.leaf(node) {
        Some((result, _)) => Some((result.unwrap_or(Outcome::Draw), 0)),
        None => results.get(node as usize).copied().flatten(),
    }
}
