//! Play conventions: what the players want, who they are, and how the parts of a sum combine.

use std::fmt;

/// Gives an enum the names that rule files, flags and requests all share.
macro_rules! named {
    ($type:ident { $($variant:ident = $name:literal),+ }) => {
        impl $type {
            /// Every name that [`Self::from_name`] accepts.
            pub const NAMES: &'static [&'static str] = &[$($name),+];

            /// The choice with this name, if there is one.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),+ })
            }
        }
    };
}

/// What decides a game in which the player to move has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// That player loses.
    Normal,
    /// That player wins.
    Misere,
    /// The higher score wins.
    Scoring,
    /// That player is paid 0, the next seat 1, and so on.
    Ranked,
    /// That player is the only loser among any number of players.
    UniqueLoser,
}

named!(Play {
    Normal = "normal",
    Misere = "misere",
    Scoring = "scoring",
    Ranked = "ranked",
    UniqueLoser = "unique-loser"
});

/// How a move is made in a sum of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compound {
    /// Move in exactly one part.
    Disjunctive,
    /// Move in one or more parts.
    Selective,
    /// Move in every part.
    Conjunctive,
}

named!(Compound { Disjunctive = "disjunctive", Selective = "selective", Conjunctive = "conjunctive" });

/// One of the two players of a game in which their moves or goals differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player named first.
    Left,
    /// The player named second.
    Right,
}

named!(Player { Left = "left", Right = "right" });

impl Player {
    /// The other player.
    #[must_use]
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}
