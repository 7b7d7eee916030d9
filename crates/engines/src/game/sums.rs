//! Whole positions: any number of parts, played side by side.

use grundy_lang::Error;
use grundy_lang::flat::{self, Options};
use grundy_lang::rules::Verdict;
use grundy_theory::{Budget, Compound, Player};

use super::{Game, Points};
use crate::key::Key;
use crate::table::Table;

/// The sums of a game's parts under one [`Compound`].
pub struct Sums {
    game: Box<dyn Game>,
    compound: Compound,
    /// Whether a part in which neither player can move makes no difference to the game.
    can_prune: bool,
    /// Whether each part met so far has a move.
    alive: Table,
    part_options: Options,
    keys: Vec<Key>,
    scratch: Vec<i64>,
    budget: Budget,
}

impl Sums {
    /// `inert_when_stuck` says that the game has no `end` and no final score.
    pub fn new(game: Box<dyn Game>, compound: Compound, inert_when_stuck: bool, budget: &Budget) -> Self {
        Self {
            game,
            compound,
            can_prune: inert_when_stuck && compound != Compound::Conjunctive,
            alive: Table::new(budget),
            part_options: Options::new(budget),
            keys: Vec::new(),
            scratch: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// The game of single parts.
    pub fn game(&mut self) -> &mut dyn Game {
        &mut *self.game
    }

    /// The verdict of an `end`. A game that has one is never summed.
    #[inline]
    pub fn ending(&mut self, sum: &[i64]) -> Result<Option<Verdict>, Error> {
        if is_single(sum) { self.game.ending(sum) } else { Ok(None) }
    }

    pub fn final_points(&mut self, sum: &[i64], mover: Player) -> Result<Points, Error> {
        flat::parts(sum).try_fold([0, 0], |[own, other], part| {
            let points = self.game.final_points(part, mover)?;
            Ok([own + points[0], other + points[1]])
        })
    }

    /// Appends the mover's options. With `prune`, parts that no longer matter may be left out of them.
    #[inline]
    pub fn options(
        &mut self,
        sum: &[i64],
        mover: Player,
        prune: bool,
        out: &mut Options,
    ) -> Result<(), Error> {
        if is_single(sum) {
            return self.game.options(sum, mover, out);
        }
        let mut parts = Vec::new();
        for part in flat::parts(sum) {
            if !(prune && self.can_prune) || self.is_alive(part)? {
                parts.push(part);
            }
        }
        match self.compound {
            Compound::Disjunctive => self.in_one_part(&parts, mover, prune, out),
            _ => self.in_several_parts(&parts, mover, out),
        }
    }

    fn in_one_part(
        &mut self,
        parts: &[&[i64]],
        mover: Player,
        prune: bool,
        out: &mut Options,
    ) -> Result<(), Error> {
        let mut moves = std::mem::replace(&mut self.part_options, Options::new(&self.budget));
        for (index, &part) in parts.iter().enumerate() {
            if prune && parts[..index].contains(&part) {
                continue;
            }
            moves.clear();
            self.game.options(part, mover, &mut moves)?;
            for (score, result) in moves.iter() {
                self.scratch.clear();
                parts[..index].iter().for_each(|other| self.scratch.extend_from_slice(other));
                for piece in flat::parts(result) {
                    if !(prune && self.can_prune) || self.is_alive(piece)? {
                        self.scratch.extend_from_slice(piece);
                    }
                }
                parts[index + 1..].iter().for_each(|other| self.scratch.extend_from_slice(other));
                out.push(score, &self.scratch)?;
            }
            self.budget.check()?;
        }
        self.part_options = moves;
        Ok(())
    }

    fn in_several_parts(&mut self, parts: &[&[i64]], mover: Player, out: &mut Options) -> Result<(), Error> {
        let selective = self.compound == Compound::Selective;
        let mut choices = Vec::new();
        for part in parts {
            let mut moves = Options::new(&self.budget);
            if selective {
                moves.push(0, part)?;
            }
            self.game.options(part, mover, &mut moves)?;
            choices.push(moves);
        }
        if choices.is_empty() || choices.iter().any(Options::is_empty) {
            return Ok(());
        }
        // An odometer of offsets into each part's options. In a selective sum it starts at standing still.
        let mut offsets = vec![0; parts.len()];
        for count in 0u64.. {
            let chosen = || {
                choices.iter().zip(&offsets).flat_map(|(moves, &at)| flat::options(&moves.words[at..]).next())
            };
            self.scratch.clear();
            // A part that vanishes has no move left, which stops a conjunctive sum.
            if selective || chosen().all(|(_, sum)| !sum.is_empty()) {
                chosen().for_each(|(_, sum)| self.scratch.extend_from_slice(sum));
            }
            let score = chosen().try_fold(0i64, |total, (score, _)| total.checked_add(score));
            let score =
                score.ok_or_else(|| Error::input("overflow: the score of a move does not fit in 64 bits"))?;
            if count > 0 || !selective {
                out.push(score, &self.scratch)?;
            }
            if count % 4096 == 0 {
                self.budget.check()?;
            }
            let advanced = offsets.iter_mut().zip(&choices).any(|(at, moves)| {
                *at = (*at + moves.words[*at] as usize) % moves.words.len();
                *at != 0
            });
            if !advanced {
                break;
            }
        }
        Ok(())
    }

    /// Whether either player can move in a part.
    pub fn is_alive(&mut self, part: &[i64]) -> Result<bool, Error> {
        let mut key = Key::default();
        self.game.key(part, &mut key);
        if let Some(alive) = self.alive.get(&key) {
            return Ok(alive != 0);
        }
        let mut moves = Options::new(&self.budget);
        for mover in [Player::Left, Player::Right] {
            if moves.is_empty() {
                self.game.options(part, mover, &mut moves)?;
            }
        }
        self.alive.insert(&key, u32::from(!moves.is_empty()))?;
        Ok(!moves.is_empty())
    }

    /// Appends a code that two sums share only if they have the same parts, in any order.
    #[inline]
    pub fn key(&mut self, sum: &[i64], key: &mut Key) {
        if is_single(sum) {
            key.bits(0, 1);
            return self.game.key(sum, key);
        }
        let mut count = 0;
        for part in flat::parts(sum) {
            if self.keys.len() == count {
                self.keys.push(Key::default());
            }
            self.keys[count].clear();
            self.game.key(part, &mut self.keys[count]);
            count += 1;
        }
        self.keys[..count].sort_unstable();
        key.bits(1, 1);
        key.count(count);
        self.keys[..count].iter().for_each(|part| key.append(part));
    }
}

#[inline]
fn is_single(sum: &[i64]) -> bool {
    sum.first() == Some(&(sum.len() as i64))
}
