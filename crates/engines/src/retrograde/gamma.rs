//! Generalised Grundy values (Smith; Fraenkel and Perl).
//!
//! At level i, a node gets the value i if it has no option of that value, and each of its options that has
//! no finite value yet can be answered by a move to the value i. A node that neither gets i nor has an option
//! of that value is infinite.

use grundy_theory::{Grundy, Stop};

use super::graph::{Graph, Parents};

/// Extends `gammas` to every node of the graph.
pub fn extend(graph: &Graph, gammas: &mut Vec<Grundy>) -> Result<(), Stop> {
    let (first, count) = (gammas.len(), graph.len() - gammas.len());
    let parents = Parents::from(graph, first);
    let options = |index: usize| graph.options((first + index) as u32).iter().map(|&option| option as usize);
    let mut finite: Vec<Option<u64>> = vec![None; count];
    let mut candidate = vec![true; count];
    for level in 0.. {
        if !candidate.contains(&true) {
            break;
        }
        graph.lease.budget().check()?;
        let mut reaches: Vec<bool> = (0..count)
            .map(|index| {
                finite[index].is_none()
                    && options(index).any(|option| gammas.get(option) == Some(&Grundy::Finite(level)))
            })
            .collect();
        // An older node with a larger finite value has an option of this one, so it is always answered.
        let is_unanswered = |option: usize| match gammas.get(option) {
            Some(Grundy::Finite(_)) => false,
            Some(Grundy::Infinite(exits)) => !exits.contains(&level),
            None => finite[option - first].is_none() && !reaches[option - first],
        };
        let count_unanswered = |index: usize| {
            if candidate[index] { options(index).filter(|&o| is_unanswered(o)).count() } else { 0 }
        };
        let mut unanswered: Vec<usize> = (0..count).map(count_unanswered).collect();
        let mut ready: Vec<usize> =
            (0..count).filter(|&index| candidate[index] && unanswered[index] == 0).collect();
        while let Some(index) = ready.pop() {
            if reaches[index] {
                continue;
            }
            finite[index] = Some(level);
            for parent in parents.of(index) {
                if finite[parent].is_some() || std::mem::replace(&mut reaches[parent], true) {
                    continue;
                }
                for grandparent in parents.of(parent).filter(|&node| candidate[node]) {
                    unanswered[grandparent] -= 1;
                    ready.extend((unanswered[grandparent] == 0).then_some(grandparent));
                }
            }
        }
        (0..count).for_each(|index| candidate[index] &= reaches[index]);
    }
    let value = |node: usize| match gammas.get(node) {
        Some(Grundy::Finite(value)) => Some(*value),
        Some(Grundy::Infinite(_)) => None,
        None => finite[node - first],
    };
    let gamma = |index: usize| {
        finite[index].map(Grundy::Finite).unwrap_or_else(|| {
            let mut exits: Vec<u64> = options(index).filter_map(value).collect();
            exits.sort_unstable();
            exits.dedup();
            Grundy::Infinite(exits)
        })
    };
    let mut found = (0..count).map(gamma).collect();
    gammas.append(&mut found);
    Ok(())
}
