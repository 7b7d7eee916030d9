//! Finite games in which play can cycle. Endless play is a draw.

use std::collections::HashMap;

use grundy_theory::{Grundy, Outcome, Player};

use super::graph::State;
use super::{Answer, Plain};

/// A position's options, by number, and the mover's result if there is none.
type Vertex = (Vec<usize>, Outcome);

impl Plain {
    /// As [`Self::outcome`], with cycles allowed and scores ignored.
    pub fn cyclic_outcome(&mut self, sum: &[i64], mover: Player) -> Answer<Outcome> {
        Ok(self.cyclic_decide(sum, mover)?.map_or(Outcome::Draw, |(outcome, _)| outcome))
    }

    /// As [`Self::remoteness`], with cycles allowed.
    pub fn cyclic_remoteness(&mut self, sum: &[i64], mover: Player) -> Answer<Option<u64>> {
        Ok(self.cyclic_decide(sum, mover)?.map(|(_, moves)| moves))
    }

    fn cyclic_decide(&mut self, sum: &[i64], mover: Player) -> Answer<Option<(Outcome, u64)>> {
        let start = self.graph.state(sum, mover);
        if !self.cyclic_decided.contains_key(&start) {
            let (states, vertices) = self.numbered(&start)?;
            self.cyclic_decided.extend(states.into_iter().zip(fixpoint(&vertices)));
        }
        Ok(self.cyclic_decided[&start])
    }

    /// The size of the Nim heap beside which the position is lost in normal play; or, if there is none, the
    /// finite values of its options.
    pub fn cyclic_grundy(&mut self, sum: &[i64]) -> Answer<Grundy> {
        let start = self.graph.state(sum, Player::Left);
        if !self.cyclic_grundy.contains_key(&start) {
            let (states, vertices) = self.numbered(&start)?;
            self.cyclic_grundy.extend(states.into_iter().zip(generalised_values(&vertices)));
        }
        Ok(self.cyclic_grundy[&start].clone())
    }

    fn numbered(&mut self, start: &State) -> Answer<(Vec<State>, Vec<Vertex>)> {
        let states = self.graph.reachable(start.clone())?;
        let numbers: HashMap<&State, usize> = states.iter().zip(0..).collect();
        let mut vertices = Vec::new();
        for state in &states {
            let node = self.graph.node(state)?;
            vertices.push((node.options.iter().map(|(_, option)| numbers[option]).collect(), node.if_stuck));
        }
        Ok((states, vertices))
    }
}

/// Round `r` labels the positions that are decided in exactly `r` moves. What stays unlabelled is drawn.
fn fixpoint(vertices: &[Vertex]) -> Vec<Option<(Outcome, u64)>> {
    let mut labels: Vec<Option<(Outcome, u64)>> = vec![None; vertices.len()];
    for round in 0.. {
        let is = |vertex: usize, outcome| labels[vertex].is_some_and(|label| label.0 == outcome);
        let decide = |(options, if_stuck): &Vertex| match &options[..] {
            [] => Some(*if_stuck).filter(|outcome| *outcome != Outcome::Draw),
            _ if options.iter().any(|&option| is(option, Outcome::Loss)) => Some(Outcome::Win),
            _ => options.iter().all(|&option| is(option, Outcome::Win)).then_some(Outcome::Loss),
        };
        let next: Vec<_> = labels
            .iter()
            .zip(vertices)
            .map(|(old, vertex)| old.or_else(|| Some((decide(vertex)?, round))))
            .collect();
        if next == labels {
            break;
        }
        labels = next;
    }
    labels
}

fn generalised_values(vertices: &[Vertex]) -> Vec<Grundy> {
    // A position worth k has an option of each lower value, so no larger heap need be tried.
    let heaps = 1 + vertices.iter().map(|(options, _)| options.len()).max().unwrap_or(0);
    let beside = |vertex: usize, heap: usize| vertex * heaps + heap;
    let mut sums = Vec::new();
    for (vertex, (options, _)) in vertices.iter().enumerate() {
        for heap in 0..heaps {
            let in_game = options.iter().map(|&option| beside(option, heap));
            let in_heap = (0..heap).map(|smaller| beside(vertex, smaller));
            sums.push((in_game.chain(in_heap).collect(), Outcome::Loss));
        }
    }
    let labels = fixpoint(&sums);
    let is_lost = |label: &Option<(Outcome, u64)>| matches!(label, Some((Outcome::Loss, _)));
    let finite: Vec<_> =
        labels.chunks(heaps).map(|row| row.iter().position(is_lost).map(|k| k as u64)).collect();
    let infinite = |options: &[usize]| {
        let mut exits: Vec<u64> = options.iter().filter_map(|&option| finite[option]).collect();
        exits.sort_unstable();
        exits.dedup();
        Grundy::Infinite(exits)
    };
    vertices
        .iter()
        .zip(&finite)
        .map(|(vertex, value)| value.map_or_else(|| infinite(&vertex.0), Grundy::Finite))
        .collect()
}
