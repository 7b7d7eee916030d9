//! The games that come with the program. They are ordinary rule files.

/// A game of the catalogue.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    name: &'static str,
    text: &'static str,
}

/// Every game of the catalogue, by name.
pub fn catalogue() -> &'static [Entry] {
    include!(concat!(env!("OUT_DIR"), "/catalogue.rs"))
}

/// Finds a game however its name is typed: `My Game`, `my_game`, `My's Game`.
pub(crate) fn find(name: &str) -> Option<&'static Entry> {
    let plain = |name: &str| {
        name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect::<String>()
    };
    catalogue().iter().find(|entry| plain(entry.name) == plain(name))
}

impl Entry {
    /// The name that opens the game.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the game is, in one line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or("").trim_start_matches('#').trim()
    }

    /// The rule file.
    pub fn source(&self) -> &'static str {
        self.text
    }
}
