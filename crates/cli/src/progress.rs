//! A progress bar on standard error, for work that turns out to be long.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Work shorter than this shows nothing.
const DELAY: Duration = Duration::from_millis(400);

pub struct Bar(Mutex<State>);

struct State {
    quiet_since: Instant,
    /// The bar, with its unit and whether it has a total.
    shown: Option<(ProgressBar, &'static str, bool)>,
}

impl Bar {
    pub fn new() -> Self {
        Self(Mutex::new(State { quiet_since: Instant::now(), shown: None }))
    }

    /// Takes the bar off the screen, so that results can be printed.
    pub fn clear(&self) {
        if let Ok(mut state) = self.0.lock() {
            state.quiet_since = Instant::now();
            state.shown.take().inspect(|(bar, ..)| bar.finish_and_clear());
        }
    }
}

impl grundy::Progress for Bar {
    fn update(&self, unit: &'static str, done: u64, total: Option<u64>) {
        let Ok(mut state) = self.0.try_lock() else { return };
        if state.quiet_since.elapsed() < DELAY {
            return;
        }
        let (bar, shown_unit, bounded) =
            state.shown.get_or_insert_with(|| (ProgressBar::no_length(), "", false));
        if (*shown_unit, *bounded) != (unit, total.is_some()) {
            (*shown_unit, *bounded) = (unit, total.is_some());
            let template = match total {
                Some(_) => "{bar:30} {human_pos} of {human_len} {msg}, {elapsed}",
                None => "{spinner} {human_pos} {msg}, {elapsed}",
            };
            bar.set_style(
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner()),
            );
            bar.set_message(unit);
        }
        bar.set_length(total.unwrap_or(0));
        bar.set_position(done);
    }
}
