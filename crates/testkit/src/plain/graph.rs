//! The graph of whole sums, and recursion over it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use grundy_lang::flat::{self, Options};
use grundy_lang::rules::{Convention, Verdict};
use grundy_lang::{Evaluator, Interpreter, Rules};
use grundy_theory::{Budget, Compound, Outcome, Play, Player};

use super::{Answer, Unsolved, if_stuck};

type Part = Vec<i64>;

/// What an empty split leaves in a conjunctive sum: a part with no move, which stops play.
const STUCK: Part = Vec::new();

/// A sum with its parts in order, and whose turn it is. In an impartial game that is always Left.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub parts: Vec<Part>,
    pub mover: Player,
}

impl State {
    /// Each part on its own.
    pub fn singles(&self) -> Vec<Self> {
        self.parts.iter().map(|part| Self { parts: vec![part.clone()], mover: self.mover }).collect()
    }
}

pub struct Node {
    /// Each with the points that the mover gains.
    pub options: Vec<(i64, State)>,
    /// The mover's result and lead if there is no option.
    pub if_stuck: Outcome,
    pub final_lead: i64,
}

impl Node {
    pub fn successors(&self) -> Vec<State> {
        self.options.iter().map(|(_, option)| option.clone()).collect()
    }
}

pub struct Graph {
    pub convention: Convention,
    pub limit: usize,
    rules: Arc<Rules>,
    partizan: bool,
    interpreter: Interpreter,
    nodes: HashMap<State, Arc<Node>>,
    moves: HashMap<(Part, Player), Arc<[Move]>>,
}

/// The points gained and the parts left.
type Move = (i64, Vec<Part>);

impl Graph {
    pub fn new(rules: &Arc<Rules>, convention: Convention) -> Self {
        Self {
            convention,
            limit: 200_000,
            rules: rules.clone(),
            partizan: rules.is_partizan(),
            interpreter: Interpreter::new(rules.clone(), Budget::default()),
            nodes: HashMap::new(),
            moves: HashMap::new(),
        }
    }

    pub fn scores_decide(&self) -> bool {
        let mut ends = self.rules.stages.iter().flat_map(|stage| &stage.ends);
        self.convention.play == Play::Scoring || ends.any(|end| end.verdict == Verdict::HigherScoreWins)
    }

    pub fn state(&self, sum: &[i64], mover: Player) -> State {
        self.sorted(flat::parts(sum).map(<[i64]>::to_vec).collect(), mover)
    }

    fn sorted(&self, mut parts: Vec<Part>, mover: Player) -> State {
        parts.sort();
        State { parts, mover: if self.partizan { mover } else { Player::Left } }
    }

    pub fn node(&mut self, state: &State) -> Answer<Arc<Node>> {
        if let Some(node) = self.nodes.get(state) {
            return Ok(node.clone());
        }
        if self.nodes.len() >= self.limit {
            return Err(Unsolved::TooLarge);
        }
        // A game with an `end` has no sums.
        let verdict = match &state.parts[..] {
            [part] if *part != STUCK => self.interpreter.ending(part)?,
            _ => None,
        };
        let moves = if verdict.is_some() { Vec::new() } else { self.moves_of_sum(state)? };
        let after = |(score, parts)| (score, self.sorted(parts, state.mover.opponent()));
        let mut options: Vec<(i64, State)> = moves.into_iter().map(after).collect();
        options.sort_by(|a, b| (a.0, &a.1.parts).cmp(&(b.0, &b.1.parts)));
        options.dedup();
        let final_lead = if options.is_empty() { self.final_lead(state)? } else { 0 };
        let if_stuck = if_stuck(verdict, self.convention.play, state.mover);
        let node = Arc::new(Node { options, if_stuck, final_lead });
        self.nodes.insert(state.clone(), node.clone());
        Ok(node)
    }

    /// Goes through the parts, choosing for each a move or, where the compound allows, none.
    fn moves_of_sum(&mut self, state: &State) -> Answer<Vec<Move>> {
        let compound = self.convention.compound;
        let mut choices = vec![(false, (0, Vec::new()))];
        for part in &state.parts {
            let (moves, mut longer) = (self.moves_of_part(part, state.mover)?, Vec::new());
            for (moved, (score, parts)) in choices {
                if !(moved && compound == Compound::Disjunctive) {
                    let then = |(gain, left): &Move| (true, (score + gain, [&parts[..], left].concat()));
                    longer.extend(moves.iter().map(then));
                }
                if compound != Compound::Conjunctive {
                    longer.push((moved, (score, [&parts[..], std::slice::from_ref(part)].concat())));
                }
            }
            if longer.len() > self.limit {
                return Err(Unsolved::TooLarge);
            }
            choices = longer;
        }
        Ok(choices.into_iter().filter_map(|(moved, choice)| moved.then_some(choice)).collect())
    }

    fn moves_of_part(&mut self, part: &Part, mover: Player) -> Answer<Arc<[Move]>> {
        let key = (part.clone(), mover);
        if let Some(moves) = self.moves.get(&key) {
            return Ok(moves.clone());
        }
        let mut options = Options::new(&Budget::default());
        if *part != STUCK {
            self.interpreter.options(part, mover, &mut options)?;
        }
        let parts = |sum: &[i64]| match self.convention.compound {
            Compound::Conjunctive if sum.is_empty() => vec![STUCK],
            _ => flat::parts(sum).map(<[i64]>::to_vec).collect(),
        };
        let moves: Arc<[Move]> = options.iter().map(|(score, sum)| (score, parts(sum))).collect();
        self.moves.insert(key, moves.clone());
        Ok(moves)
    }

    fn final_lead(&mut self, state: &State) -> Answer<i64> {
        let mut lead = 0;
        for part in state.parts.iter().filter(|part| **part != STUCK) {
            for (index, award) in self.rules.stages[part[1] as usize].final_scores.iter().enumerate() {
                let points = self.interpreter.final_score(part, index)?;
                lead += if award.side == Some(state.mover) { points } else { -points };
            }
        }
        Ok(lead)
    }

    pub fn reachable(&mut self, start: State) -> Answer<Vec<State>> {
        let (mut seen, mut states, mut next) = (HashSet::from([start.clone()]), vec![start], 0);
        while let Some(state) = states.get(next) {
            let successors = self.node(state)?.successors();
            states.extend(successors.into_iter().filter(|option| seen.insert(option.clone())));
            next += 1;
        }
        Ok(states)
    }

    /// The value that `combine` makes of the values of the options.
    pub fn fold<T: Clone>(
        &mut self,
        known: &mut HashMap<State, T>,
        sum: &[i64],
        mover: Player,
        combine: impl Fn(&Node, Vec<T>) -> T,
    ) -> Answer<T> {
        self.recurse(known, self.state(sum, mover), Node::successors, combine)
    }

    /// Recursion with a memo, on a stack of its own so that long games fit.
    pub fn recurse<T: Clone>(
        &mut self,
        known: &mut HashMap<State, T>,
        start: State,
        needs: impl Fn(&Node) -> Vec<State>,
        combine: impl Fn(&Node, Vec<T>) -> T,
    ) -> Answer<T> {
        let (mut stack, mut path) = (vec![(start.clone(), false)], HashSet::new());
        while let Some((state, returning)) = stack.pop() {
            if known.contains_key(&state) {
                continue;
            }
            let node = self.node(&state)?;
            if returning {
                let values = needs(&node).iter().map(|need| known[need].clone()).collect();
                path.remove(&state);
                known.insert(state, combine(&node, values));
            } else if path.insert(state.clone()) {
                stack.push((state, true));
                stack.extend(needs(&node).into_iter().map(|need| (need, false)));
            } else {
                return Err(Unsolved::Cycle);
            }
        }
        Ok(known[&start].clone())
    }
}
