//! Each value by its definition, on the interpreter: no symmetry, no cuts, and a sum is one position.

mod cyclic;
mod graph;

use std::collections::HashMap;
use std::sync::Arc;

use grundy_lang::rules::{Convention, Verdict};
use grundy_lang::{Error, Rules};
use grundy_theory::{Grundy, Outcome, Play, Player};

use graph::{Graph, Node, State};

/// Why the plain solver has no answer.
#[derive(Clone, Debug)]
pub enum Unsolved {
    /// The rules fail at a position that play can reach. A solver that cuts its search may never meet it.
    Rules(Error),
    /// Play can return to a position; only the `cyclic_` methods allow that.
    Cycle,
    /// There are more positions than [`Plain::limit`] allows.
    TooLarge,
}

impl From<Error> for Unsolved {
    fn from(error: Error) -> Self {
        Self::Rules(error)
    }
}

type Answer<T> = Result<T, Unsolved>;

/// A solver for one game, which remembers what it has found.
///
/// Positions are [flat](grundy_lang::flat) sums: one part, or several laid end to end. The methods that take no
/// mover are for impartial games.
pub struct Plain {
    graph: Graph,
    decided: HashMap<State, (Outcome, u64)>,
    scores: HashMap<State, (Outcome, i64)>,
    grundy: HashMap<State, u64>,
    grundy_of_parts: HashMap<State, u64>,
    birthdays: HashMap<State, u64>,
    payoffs: HashMap<State, usize>,
    safe: HashMap<State, Vec<usize>>,
    cyclic_decided: HashMap<State, Option<(Outcome, u64)>>,
    cyclic_grundy: HashMap<State, Grundy>,
}

impl Plain {
    /// A solver under the file's own convention.
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self::under(rules, rules.convention)
    }

    /// A solver under another convention. Operators such as `with pass` are not applied.
    pub fn under(rules: &Arc<Rules>, convention: Convention) -> Self {
        Self {
            graph: Graph::new(rules, convention),
            decided: HashMap::new(),
            scores: HashMap::new(),
            grundy: HashMap::new(),
            grundy_of_parts: HashMap::new(),
            birthdays: HashMap::new(),
            payoffs: HashMap::new(),
            safe: HashMap::new(),
            cyclic_decided: HashMap::new(),
            cyclic_grundy: HashMap::new(),
        }
    }

    /// Sets how many positions may be met in all. The default is 200,000.
    #[must_use]
    pub fn limit(mut self, positions: usize) -> Self {
        self.graph.limit = positions;
        self
    }

    /// The score and the sum of each option, with its parts sorted; ascending and without repeats.
    pub fn options(&mut self, sum: &[i64], mover: Player) -> Answer<Vec<(i64, Vec<i64>)>> {
        let node = self.graph.node(&self.graph.state(sum, mover))?;
        Ok(node.options.iter().map(|(score, option)| (*score, option.parts.concat())).collect())
    }

    /// Every sum that play can reach, `sum` first, with the player to move there.
    pub fn reachable(&mut self, sum: &[i64], mover: Player) -> Answer<Vec<(Vec<i64>, Player)>> {
        let states = self.graph.reachable(self.graph.state(sum, mover))?;
        Ok(states.into_iter().map(|state| (state.parts.concat(), state.mover)).collect())
    }

    /// Who wins. Where the scores decide, the sign of [`Self::score`].
    pub fn outcome(&mut self, sum: &[i64], mover: Player) -> Answer<Outcome> {
        if !self.graph.scores_decide() {
            return Ok(self.decide(sum, mover)?.0);
        }
        Ok(match self.contest(sum, mover)? {
            (Outcome::Draw, 1..) => Outcome::Win,
            (Outcome::Draw, ..=-1) => Outcome::Loss,
            (outcome, _) => outcome,
        })
    }

    /// The moves left when the winner hurries and the loser delays; `None` in a draw.
    pub fn remoteness(&mut self, sum: &[i64], mover: Player) -> Answer<Option<u64>> {
        let (outcome, moves) = self.decide(sum, mover)?;
        Ok((outcome != Outcome::Draw).then_some(moves))
    }

    fn decide(&mut self, sum: &[i64], mover: Player) -> Answer<(Outcome, u64)> {
        self.graph.fold(&mut self.decided, sum, mover, |node, options| {
            let Some(outcome) = options.iter().map(|(outcome, _)| outcome.reversed()).max() else {
                return (node.if_stuck, 0);
            };
            let best = options.iter().filter(|option| option.0 == outcome.reversed()).map(|option| option.1);
            (outcome, 1 + if outcome == Outcome::Win { best.min() } else { best.max() }.unwrap_or(0))
        })
    }

    /// The mover's lead under best play. In normal and misère play each player puts the win first.
    pub fn score(&mut self, sum: &[i64], mover: Player) -> Answer<i64> {
        Ok(self.contest(sum, mover)?.1)
    }

    /// The outcome apart from the scores, and then the lead.
    fn contest(&mut self, sum: &[i64], mover: Player) -> Answer<(Outcome, i64)> {
        self.graph.fold(&mut self.scores, sum, mover, |node, options| {
            let gains = node.options.iter().map(|(gain, _)| gain);
            let results = gains.zip(options).map(|(gain, (outcome, lead))| (outcome.reversed(), gain - lead));
            results.max().unwrap_or((node.if_stuck, node.final_lead))
        })
    }

    /// The mex of the options' values, with no use of xor.
    pub fn grundy(&mut self, sum: &[i64]) -> Answer<u64> {
        self.graph.fold(&mut self.grundy, sum, Player::Left, |_, options| mex(&options))
    }

    /// The Grundy value of a disjunctive sum as the xor of its parts', for games whose sums are too many.
    pub fn grundy_by_parts(&mut self, sum: &[i64]) -> Answer<u64> {
        let parts_of_options = |node: &Node| node.options.iter().flat_map(|(_, sum)| sum.singles()).collect();
        let mut total = 0;
        for part in self.graph.state(sum, Player::Left).singles() {
            total ^=
                self.graph.recurse(&mut self.grundy_of_parts, part, parts_of_options, |node, values| {
                    let mut values = values.into_iter();
                    let xor =
                        |(_, sum): &(i64, State)| values.by_ref().take(sum.parts.len()).fold(0, |a, b| a ^ b);
                    mex(&node.options.iter().map(xor).collect::<Vec<_>>())
                })?;
        }
        Ok(total)
    }

    /// The moves in the longest play.
    pub fn birthday(&mut self, sum: &[i64], mover: Player) -> Answer<u64> {
        let longest = |_: &Node, options: Vec<u64>| options.into_iter().max().map_or(0, |moves| moves + 1);
        self.graph.fold(&mut self.birthdays, sum, mover, longest)
    }

    /// The mover's result in ranked play, in which the player who is stuck gets 0 and the next seat 1.
    pub fn payoff(&mut self, sum: &[i64]) -> Answer<usize> {
        let players = self.graph.convention.players;
        self.graph.fold(&mut self.payoffs, sum, Player::Left, |_, options| {
            options.into_iter().map(|next| (next + players - 1) % players).max().unwrap_or(0)
        })
    }

    /// The seats, counted from the mover, that can avoid being the only loser against all the others.
    pub fn safe(&mut self, sum: &[i64]) -> Answer<Vec<usize>> {
        let players = self.graph.convention.players;
        self.graph.fold(&mut self.safe, sum, Player::Left, |_, options| {
            let is_safe = |&seat: &usize| match seat {
                0 => options.iter().any(|safe| safe.contains(&(players - 1))),
                _ => options.iter().all(|safe| safe.contains(&(seat - 1))),
            };
            (0..players).filter(is_safe).collect()
        })
    }
}

/// The result for a player with no move, scores apart.
fn if_stuck(verdict: Option<Verdict>, play: Play, mover: Player) -> Outcome {
    match (verdict, play) {
        (Some(verdict), _) => verdict.outcome(mover).unwrap_or(Outcome::Draw),
        (None, Play::Misere) => Outcome::Win,
        (None, Play::Scoring) => Outcome::Draw,
        (None, _) => Outcome::Loss,
    }
}

fn mex(values: &[u64]) -> u64 {
    (0..=values.len() as u64).find(|value| !values.contains(value)).expect("n values miss one of 0..=n")
}
