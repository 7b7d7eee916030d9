//! Rule text from templates with holes.
//!
//! | hole | is filled with |
//! |---|---|
//! | `<num>`, `<cond>`, `<list>` | a number, a condition, a short list of numbers |
//! | `<nat>` | a number from 0 to at most 6 |
//! | `<amounts>` | a short list or range of positive numbers |
//! | `<c>` | a literal or a param from 1 to 4 |
//! | `<guard>` | nothing, or ` if` and a condition that mostly holds |
//! | `<var>` | a number in scope |
//! | `<new>` | the same fresh name throughout the template |
//! | `<+x>` | nothing; the number `x` is in scope for the rest of the template |

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Starts;

/// How many starts a game has.
const STARTS: usize = 4;

pub struct Writer {
    pub rng: Rng,
    pub text: String,
    /// Whether expressions may fail.
    pub faulty: bool,
    /// Small numbers that expressions may use. They respect the position's symmetry.
    pub scope: Vec<String>,
    pub params: Vec<String>,
    /// Templates for calls of the functions so far.
    pub calls: Vec<String>,
    /// How many more levels the expression being written may have.
    pub depth: usize,
    names: usize,
}

impl Writer {
    /// A file that opens with up to two params.
    pub fn new(seed: u64, faulty: bool) -> Self {
        let (text, scope, params, calls) = Default::default();
        let mut writer =
            Self { rng: Rng::with_seed(seed), text, faulty, scope, params, calls, depth: 2, names: 0 };
        for _ in 0..writer.rng.usize(0..=2) {
            let name = writer.fresh("p");
            writer.line(&format!("param {name} = <c>"));
            writer.params.push(name);
        }
        writer
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn line(&mut self, template: &str) {
        let line = self.fill(template);
        self.text += &line;
        self.text.push('\n');
    }

    /// Writes a few lines, each from one of the templates.
    pub fn lines(&mut self, count: RangeInclusive<usize>, templates: &[&str]) {
        for _ in 0..self.rng.usize(count) {
            let template = self.pick(templates);
            self.line(template);
        }
    }

    /// Writes the line that opens a stage, and for the first some functions. Expressions may then use `numbers`.
    pub fn stage(&mut self, template: &str, numbers: &[&str]) {
        self.scope.clear();
        self.line(template);
        self.scope = numbers.iter().map(ToString::to_string).collect();
        if template.starts_with("position") {
            self.functions();
        }
    }

    pub fn starts(&mut self, mut fields: impl FnMut(&mut Self) -> Vec<grundy_lang::Value>) -> Starts {
        (0..STARTS).map(|_| fields(self)).collect()
    }

    pub fn fill_one(&mut self, templates: &[&str]) -> String {
        let template = self.pick(templates);
        self.fill(template)
    }

    pub fn fill(&mut self, template: &str) -> String {
        let name = if template.contains("<new>") { self.fresh("v") } else { String::new() };
        let (template, outer) = (template.replace("<new>", &name), self.scope.len());
        let (mut text, mut rest) = (String::new(), template.as_str());
        while let Some((before, after)) = rest.split_once('<') {
            text += before;
            // A comparison or a shift is followed by a space, `=` or `<`, and a hole never is.
            match after.split_once('>').filter(|_| !after.starts_with([' ', '=', '<'])) {
                Some((hole, after)) => {
                    text += &self.hole(hole);
                    rest = after;
                }
                None => {
                    text.push('<');
                    rest = after;
                }
            }
        }
        self.scope.truncate(outer);
        text + rest
    }

    fn hole(&mut self, hole: &str) -> String {
        match hole {
            "num" => self.number(),
            "cond" => self.condition(),
            "list" => self.list(),
            "nat" => self.natural(),
            "amounts" => self.amounts(),
            "guard" => self.guard(),
            "c" if !self.params.is_empty() && self.one_in(3) => self.pick(&self.params.clone()),
            "var" if !self.scope.is_empty() => self.variable(),
            "c" | "var" => self.rng.u8(1..=4).to_string(),
            _ => {
                let number = hole.strip_prefix('+').unwrap_or_else(|| panic!("no such hole: {hole}"));
                self.scope.push(number.into());
                String::new()
            }
        }
    }

    /// The innermost is the likeliest, so that loop variables get used.
    fn variable(&mut self) -> String {
        let from = if self.one_in(3) { self.scope.len() - 1 } else { 0 };
        self.scope[self.rng.usize(from..self.scope.len())].clone()
    }
}
