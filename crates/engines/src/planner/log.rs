//! What the planner chose and why, for `-v`.

/// More lines than this say nothing new.
const MAX_LINES: usize = 32;

#[derive(Default)]
pub struct Log {
    /// Each line, after the engine that it is about, if it is about one that was used.
    lines: Vec<(Option<&'static str>, String)>,
}

impl Log {
    pub fn say(&mut self, line: impl FnOnce() -> String) {
        if self.lines.len() < MAX_LINES {
            let line = (None, line());
            if !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
    }

    /// Records that an engine was used, in place of what was said of its last use.
    pub fn engine(&mut self, name: &'static str, notes: impl FnOnce() -> Vec<String>) {
        self.lines.retain(|(engine, _)| *engine != Some(name));
        let notes = notes();
        let line = if notes.is_empty() {
            format!("engine: {name}")
        } else {
            format!("engine: {name} ({})", notes.join("; "))
        };
        self.lines.push((Some(name), line));
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.iter().map(|(_, line)| line.clone()).collect()
    }
}
