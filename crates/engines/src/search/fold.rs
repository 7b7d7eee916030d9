//! The values that search can find. Each is a fold: a position's value follows from those of its options.

use grundy_lang::rules::{Convention, Verdict};
use grundy_theory::{Budget, Lease, Mex, Outcome, Play, Player, Stop};

use crate::game::Points;

/// Which value is folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// See [`outcome`].
    Outcome,
    Grundy,
    /// See [`remoteness`].
    Remoteness,
    Birthday,
    /// The mover's payoff in ranked play.
    Payoff,
    /// A bit for each safe seat in unique-loser play.
    Safe,
    /// See [`Fold::standing`].
    Scores,
}

const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];

/// Reads a value of [`Measure::Outcome`].
pub fn outcome(code: u32) -> Outcome {
    OUTCOMES[code as usize]
}

/// Reads a value of [`Measure::Remoteness`]: the result, and the number of moves to it.
pub fn remoteness(code: u32) -> (Outcome, u32) {
    (outcome(code % 4), code / 4)
}

/// The result for a player who has no move, or `None` if the scores decide.
pub fn stopped(ending: Option<Verdict>, play: Play, mover: Player) -> Option<Outcome> {
    match (ending, play) {
        (Some(verdict), _) => verdict.outcome(mover),
        (None, Play::Scoring) => None,
        (None, Play::Misere) => Some(Outcome::Win),
        (None, _) => Some(Outcome::Loss),
    }
}

/// How a scoring game ends for the player to move. Better is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    /// The result apart from the scores; a draw where they decide.
    pub verdict: Outcome,
    pub lead: i128,
    /// The mover's own total, which breaks ties.
    pub own: i128,
}

impl Standing {
    /// The standing of the player who moves here and gains `score` by it.
    pub fn before(self, score: i64) -> Self {
        let score = i128::from(score);
        Self { verdict: self.verdict.reversed(), lead: score - self.lead, own: score + self.own - self.lead }
    }
}

/// One measure under one convention. Values are 32-bit codes.
pub struct Fold {
    pub measure: Measure,
    convention: Convention,
    mex: Mex,
    standings: Vec<Standing>,
    lease: Lease,
}

impl Fold {
    pub fn new(measure: Measure, convention: Convention, budget: &Budget) -> Self {
        Self { measure, convention, mex: Mex::default(), standings: Vec::new(), lease: budget.lease() }
    }

    /// Reads a value of [`Measure::Scores`].
    pub fn standing(&self, code: u32) -> Standing {
        self.standings[code as usize]
    }

    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// Whether a code can be a value of this measure.
    pub fn is_value(&self, code: u32) -> bool {
        match self.measure {
            Measure::Outcome => code <= Outcome::Win as u32,
            Measure::Remoteness => code % 4 <= Outcome::Win as u32 && code < u32::MAX - 8,
            Measure::Payoff => (code as usize) < self.convention.players,
            Measure::Scores => (code as usize) < self.standings.len(),
            Measure::Grundy | Measure::Birthday | Measure::Safe => code < 1 << 31,
        }
    }

    /// The code of a standing.
    pub fn store(&mut self, standing: Standing) -> Result<u32, Stop> {
        let code = u32::try_from(self.standings.len() + 2).map_err(|_| Stop::Memory(self.lease.bytes()))? - 2;
        self.lease.reserve(&mut self.standings, 1)?;
        self.standings.push(standing);
        Ok(code)
    }

    /// Whether one option with this value settles the position, whatever the others are.
    #[inline]
    pub fn is_decisive(&self, option: u32) -> bool {
        self.measure == Measure::Outcome && option == Outcome::Loss as u32
    }

    /// The value of a position where play stops.
    pub fn leaf(&mut self, ending: Option<Verdict>, mover: Player, points: Points) -> Result<u32, Stop> {
        let result = stopped(ending, self.convention.play, mover).unwrap_or(Outcome::Draw);
        Ok(match self.measure {
            Measure::Outcome | Measure::Remoteness => result as u32,
            Measure::Grundy | Measure::Birthday | Measure::Payoff => 0,
            Measure::Safe => (1 << self.convention.players) - 2,
            Measure::Scores => {
                self.store(Standing { verdict: result, lead: points[0] - points[1], own: points[0] })?
            }
        })
    }

    /// The value of a position from the score and value of each of its options, of which there is at least one.
    pub fn node(&mut self, options: &[(i64, u32)]) -> Result<u32, Stop> {
        let values = options.iter().map(|&(_, value)| value);
        let players = self.convention.players as u32;
        Ok(match self.measure {
            Measure::Outcome => Outcome::Win as u32 - values.min().unwrap_or(0),
            Measure::Grundy => self.mex.of(values.map(u64::from)) as u32,
            Measure::Birthday => 1 + values.max().unwrap_or(0),
            Measure::Remoteness => {
                let best =
                    values.map(remoteness).max_by_key(|&(result, moves)| preference(result, moves.into()));
                best.map_or(0, |(result, moves)| 4 * (moves + 1) + result.reversed() as u32)
            }
            Measure::Payoff => {
                values.map(|payoff| payoff.checked_sub(1).unwrap_or(players - 1)).max().unwrap_or(0)
            }
            Measure::Safe => {
                let (any, all) = values.fold((0, u32::MAX), |(any, all), seats| (any | seats, all & seats));
                (all << 1 | any >> (players - 1)) & ((1 << players) - 1)
            }
            Measure::Scores => {
                let best = options.iter().map(|&(score, value)| self.standing(value).before(score)).max();
                best.map_or(Ok(0), |best| self.store(best))?
            }
        })
    }
}

/// How much a player likes an option with this result and remoteness: win fast, or else lose slowly.
pub fn preference(option: Outcome, moves: i64) -> (Outcome, i64) {
    (option.reversed(), if option == Outcome::Loss { -moves } else { moves })
}
