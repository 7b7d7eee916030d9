//! Retrograde analysis, for games in which play can cycle or positions grow without end.
//!
//! The positions are laid out as a [graph](graph), and results are worked backward from where play stops.
//! Endless play is a draw.

mod forced;
mod gamma;
mod graph;
mod margin;
mod remoteness;

pub use forced::Forced;
pub use margin::Lead;

use grundy_lang::Error;
use grundy_theory::{Budget, Grundy, Outcome, Play, Player};

use crate::positions::Positions;
use graph::Graph;

/// Values that need every position that play can reach. A graph grows only by whole such sets, so the values
/// of its old nodes never change, and each analysis extends its list to the new ones.
pub struct Retrograde {
    graph: Graph,
    /// Whether a failed exploration left nodes without their options.
    torn: bool,
    results: Vec<(Outcome, u32)>,
    gammas: Vec<Grundy>,
    margins: Vec<[Lead; 2]>,
}

impl Retrograde {
    pub fn new(play: Play, scored: bool, budget: &Budget) -> Self {
        let (results, gammas, margins) = Default::default();
        Self { graph: Graph::new(play, scored, budget), torn: false, results, gammas, margins }
    }

    /// Lays out all that can be reached from a position, unless that takes more than `allowance` options.
    pub fn explore(
        &mut self,
        positions: &mut Positions,
        sum: &[i64],
        mover: Player,
        allowance: u64,
    ) -> Result<Option<u32>, Error> {
        if std::mem::take(&mut self.torn) {
            *self = Self::new(self.graph.play, self.graph.scored, &self.graph.lease.budget().clone());
        }
        self.torn = true;
        let (mut next, until) = (self.graph.len() as u32, self.graph.work.saturating_add(allowance));
        let root = self.graph.node(positions, sum, mover)?;
        while (next as usize) < self.graph.len() {
            if self.graph.work > until {
                return Ok(None);
            }
            self.graph.expand(positions, next, until - self.graph.work, |_| false)?;
            if !self.graph.is_expanded(next) {
                return Ok(None);
            }
            next += 1;
        }
        self.torn = false;
        Ok(Some(root))
    }

    /// The result for the player to move at an explored node, and its remoteness unless it is a draw.
    pub fn remoteness(&mut self, node: u32) -> Result<(Outcome, u32), Error> {
        remoteness::extend(&self.graph, &mut self.results)?;
        Ok(self.results[node as usize])
    }

    /// The generalised Grundy value of an explored node.
    pub fn grundy(&mut self, node: u32) -> Result<Grundy, Error> {
        gamma::extend(&self.graph, &mut self.gammas)?;
        Ok(self.gammas[node as usize].clone())
    }

    /// The leads with which the mover and the other player can each force play to end at an explored node.
    pub fn margins(&mut self, node: u32) -> Result<[Lead; 2], Error> {
        margin::extend(&self.graph, &mut self.margins)?;
        Ok(self.margins[node as usize])
    }
}
