//! Scores on a graph with cycles: the greatest lead with which a player can force play to end.
//!
//! This is a min-cost reachability game (Brihaye, Geeraerts, Haddad and Monmege), solved by value iteration
//! from below. A finite lead is earned on a line without repeats, so a lead beyond what any such line can give
//! comes from a cycle that gains points, and has no bound.

use std::collections::VecDeque;

use grundy_theory::{Outcome, Stop};

use super::graph::{Graph, Parents};

/// A lead that a player can force. Better is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// The player cannot force play to end, or, where a win comes first, cannot force a win.
    Unreachable,
    Points(i128),
    Unbounded,
}

impl Lead {
    #[must_use]
    pub fn plus(self, points: i128) -> Self {
        if let Self::Points(lead) = self { Self::Points(lead + points) } else { self }
    }
}

/// Extends `margins`, the leads of the mover and of the other player, to every node of the graph.
pub fn extend(graph: &Graph, margins: &mut Vec<[Lead; 2]>) -> Result<(), Stop> {
    let (first, count) = (margins.len(), graph.len() - margins.len());
    let (parents, nodes) = (Parents::from(graph, first), first as u32..graph.len() as u32);
    let size = |lead: &Lead| if let Lead::Points(points) = lead { points.abs() } else { 0 };
    let exits =
        nodes.clone().flat_map(|node| graph.options(node)).filter_map(|&option| margins.get(option as usize));
    let finals = nodes.clone().filter_map(|node| graph.leaf(node)).map(|(_, lead)| i128::from(lead).abs());
    let largest_score =
        |node| graph.scores(node).iter().map(|&score| i128::from(score).abs()).max().unwrap_or(0);
    // Each node can stand on such a line once with each player to move.
    let bound = exits.flatten().map(size).chain(finals).max().unwrap_or(0)
        + 2 * nodes.map(largest_score).sum::<i128>();

    let mut found = vec![[Lead::Unreachable; 2]; count];
    let (mut queue, mut queued): (VecDeque<usize>, _) = ((0..count).rev().collect(), vec![true; count]);
    for step in 0u64.. {
        let Some(index) = queue.pop_front() else { break };
        queued[index] = false;
        let node = (first + index) as u32;
        let leads = if let Some((result, lead)) = graph.leaf(node) {
            let unless = |bad: Outcome, lead: i128| {
                if result.is_some_and(|result| result == bad || result == Outcome::Draw) {
                    Lead::Unreachable
                } else {
                    Lead::Points(lead)
                }
            };
            [unless(Outcome::Loss, lead.into()), unless(Outcome::Win, -i128::from(lead))]
        } else {
            let options = graph.options(node).iter().zip(graph.scores(node));
            options.fold([Lead::Unreachable, Lead::Unbounded], |[own, other], (&option, &score)| {
                let next =
                    margins.get(option as usize).copied().unwrap_or_else(|| found[option as usize - first]);
                [own.max(next[1].plus(score.into())), other.min(next[0].plus(-i128::from(score)))]
            })
        };
        let leads = leads.map(|lead| if lead > Lead::Points(bound) { Lead::Unbounded } else { lead });
        if leads != std::mem::replace(&mut found[index], leads) {
            queue.extend(parents.of(index).filter(|&parent| !std::mem::replace(&mut queued[parent], true)));
        }
        if step % 4096 == 0 {
            graph.lease.budget().check()?;
        }
    }
    margins.append(&mut found);
    Ok(())
}
