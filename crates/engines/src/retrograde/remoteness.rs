//! Wins, losses and draws, with the length of best play.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_theory::{Outcome, Stop};

use super::graph::{Graph, Parents};

/// Extends `results` to every node of the graph.
///
/// Results are handed to parents in order of remoteness. So the first loss that a node hears of is its fastest
/// win, and the last win that it hears of is its slowest loss.
pub fn extend(graph: &Graph, results: &mut Vec<(Outcome, u32)>) -> Result<(), Stop> {
    let (first, count) = (results.len(), graph.len() - results.len());
    let parents = Parents::from(graph, first);
    let mut found = vec![(Outcome::Draw, 0); count];
    let mut unrefuted: Vec<usize> =
        (first..graph.len()).map(|node| graph.options(node as u32).len()).collect();
    // Each event says that a node has an option with some result, or, at remoteness 0, that it is a leaf.
    let mut events = BinaryHeap::new();
    for (index, unrefuted) in unrefuted.iter_mut().enumerate() {
        let node = (first + index) as u32;
        if let Some((Some(result), _)) = graph.leaf(node) {
            *unrefuted = 1;
            events.push(Reverse((0, index, result.reversed())));
        }
        for &(result, moves) in graph.options(node).iter().filter_map(|&option| results.get(option as usize))
        {
            events.push(Reverse((moves + 1, index, result)));
        }
    }
    while let Some(Reverse((moves, index, option))) = events.pop() {
        if found[index].0 != Outcome::Draw || option == Outcome::Draw {
            continue;
        }
        unrefuted[index] -= 1;
        if option == Outcome::Loss || unrefuted[index] == 0 {
            found[index] = (option.reversed(), moves);
            let open = parents.of(index).filter(|&parent| found[parent].0 == Outcome::Draw);
            events.extend(open.map(|parent| Reverse((moves + 1, parent, option.reversed()))));
            if index % 1024 == 0 {
                graph.lease.budget().check()?;
            }
        }
    }
    results.append(&mut found);
    Ok(())
}
