//! Seeded random rule files, each with some small starts.
//!
//! A file is a few moves of shapes that keep its family's promises (an end to play, a true symmetry), with
//! random expressions in their amounts and guards. The same family and seed always give the same text.

mod collections;
mod expressions;
mod integers;
mod template;

use std::fmt;
use std::sync::Arc;

use grundy_lang::{Rules, Value, flat};

use template::Writer;

/// A kind of game. Unless its entry says otherwise, it is impartial, in normal play, and always ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// One to three integer fields.
    Integer,
    /// As `Integer`, in misère play.
    Misere,
    /// As `Integer`, with `end` lines of every impartial kind, in normal or misère play.
    Ending,
    /// One or two integer fields, with moves that split.
    Splitting,
    /// Integer fields in small ranges, with moves that may cycle.
    Cyclic,
    List,
    Bag,
    Ring,
    Set,
    Word,
    /// Some of these split.
    Grid,
    /// Collections of collections, and collections beside numbers and flags.
    Nested,
    /// Several stages. Some split.
    Stages,
    /// Integer games in which the players differ. Some split and some have `end` lines.
    Partizan,
    /// Integer games with scores, in scoring, normal or misère play. Some are partizan and some split.
    Scoring,
}

impl Family {
    pub const ALL: [Self; 15] = [
        Self::Integer,
        Self::Misere,
        Self::Ending,
        Self::Splitting,
        Self::Cyclic,
        Self::List,
        Self::Bag,
        Self::Ring,
        Self::Set,
        Self::Word,
        Self::Grid,
        Self::Nested,
        Self::Stages,
        Self::Partizan,
        Self::Scoring,
    ];

    pub const COLLECTIONS: [Self; 7] =
        [Self::List, Self::Bag, Self::Ring, Self::Set, Self::Word, Self::Grid, Self::Nested];

    /// A game whose rules fail nowhere near its starts.
    pub fn game(self, seed: u64) -> Game {
        self.write(seed, false)
    }

    /// A game whose rules may fail at some positions, which play may or may not reach: by overflow, division by
    /// zero, a bad index, an empty `min` and the like.
    pub fn faulty_game(self, seed: u64) -> Game {
        self.write(seed, true)
    }

    /// The games of the first `count` seeds.
    pub fn games(self, count: u64) -> impl Iterator<Item = Game> {
        (0..count).map(move |seed| self.game(seed))
    }

    /// The faulty games of the first `count` seeds.
    pub fn faulty_games(self, count: u64) -> impl Iterator<Item = Game> {
        (0..count).map(move |seed| self.faulty_game(seed))
    }

    fn write(self, seed: u64, faulty: bool) -> Game {
        let mut writer = Writer::new(seed ^ ((self as u64) << 48), faulty);
        let starts = match self {
            Self::Integer | Self::Misere | Self::Ending => writer.integer_game(self),
            Self::Splitting => writer.splitting_game(),
            Self::Cyclic => writer.cyclic_game(),
            Self::List => writer.list_game(),
            Self::Bag => writer.bag_game(),
            Self::Ring => writer.ring_game(),
            Self::Set => writer.set_game(),
            Self::Word => writer.word_game(),
            Self::Grid => writer.grid_game(),
            Self::Nested => writer.nested_game(),
            Self::Stages => writer.staged_game(),
            Self::Partizan => writer.partizan_game(),
            Self::Scoring => writer.scoring_game(),
        };
        let text = format!("# {self:?} game {seed}{}\n{}", if faulty { ", faulty" } else { "" }, writer.text);
        let rules = grundy_lang::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        Game {
            text,
            rules: Arc::new(rules),
            starts: starts.iter().map(|fields| flat::part(0, fields)).collect(),
        }
    }
}

/// The fields of each start.
type Starts = Vec<Vec<Value>>;

/// A random game. It prints as its text, whose first line gives the family and the seed.
#[derive(Clone)]
pub struct Game {
    pub text: String,
    pub rules: Arc<Rules>,
    /// A few [flat](grundy_lang::flat) parts of the first stage, in range, and small enough to solve plainly.
    pub starts: Vec<Vec<i64>>,
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
