//! Filling a table line by line with generated code that tries every move.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use grundy_lang::Error;
use grundy_native::{Blueprint, Kernel, Line};
use grundy_theory::Play;

use super::order::Order;
use super::shape::Shape;
use super::table::Table;
use crate::engine::Setup;

/// The positions between two reports of progress.
const STRETCH: u64 = 4096;

/// The most positions on which two kernels are timed, and how much longer than that the work between takes.
const TRIAL: u64 = 48;
const TRIAL_SHARE: u32 = 48;

/// No second kernel is compiled for a sweep shorter than this.
const FIRST_TRIAL: Duration = Duration::from_millis(4);

/// Sweeps one table in one order.
pub struct Sweep<'a> {
    setup: &'a Setup,
    table: &'a mut Table,
    /// The question, if the table is to be saved with it when that is due.
    asked: Option<&'a Shape>,
    order: &'a Order,
    kernel: Kernel,
    race: Race,
    /// The positions visited, and about how many there are to visit.
    done: u64,
    total: u64,
    next_report: u64,
    start: Vec<i64>,
}

/// Some games are won soonest by the smallest moves and some by the largest, by a factor of a hundred. So now
/// and then the same cells are timed with a rival kernel that tries moves the other way round.
struct Race {
    rival: Option<Kernel>,
    /// The seconds of the kernel and of its rival, with older trials counting less.
    times: [f64; 2],
    next: Instant,
}

impl<'a> Sweep<'a> {
    pub fn new(setup: &'a Setup, table: &'a mut Table, order: &'a Order, total: u64) -> Result<Self, Error> {
        let (layout, content) = (table.layout().clone(), table.content());
        let misere = setup.play == Play::Misere;
        let blueprint = Blueprint { layout, content, misere, step: order.step(), descending: false };
        let kernel = Kernel::new(setup.rules.clone(), blueprint, &setup.budget)?;
        let race = Race { rival: None, times: [0.0; 2], next: Instant::now() + FIRST_TRIAL };
        Ok(Self {
            setup,
            table,
            asked: None,
            order,
            kernel,
            race,
            done: 0,
            total,
            next_report: 0,
            start: Vec::new(),
        })
    }

    /// Makes the sweep save its table, as the answer to `asked`.
    pub fn saving(self, asked: &'a Shape) -> Self {
        Self { asked: Some(asked), ..self }
    }

    pub fn table(&self) -> &Table {
        self.table
    }

    /// Whether a position's first winning move settles it.
    pub fn is_eager(&self) -> bool {
        self.kernel.is_eager()
    }

    /// Solves what it can of a shape in one pass, and returns how many of its positions stay unknown.
    pub fn pass(&mut self, shape: &Shape) -> Result<u64, Error> {
        let mut missed = 0;
        (self.done, self.next_report) = (0, 0);
        let flow = self.order.lines(shape, |line| match self.line(line) {
            Ok(more) => {
                missed += more;
                Continue(())
            }
            Err(error) => Break(error),
        });
        flow.break_value().map_or(Ok(missed), |error| {
            Err(error.reached(|| {
                format!(
                    "a table was filled to {} of about {} positions",
                    self.done,
                    self.total.max(self.done)
                )
            }))
        })
    }

    /// A position of the shape that is in range and stays unknown, if there is one.
    pub fn first_unknown(&mut self, shape: &Shape) -> Result<Option<Vec<i64>>, Error> {
        let step = self.order.step();
        let flow = self.order.lines(shape, |line| {
            let mut search = || {
                if self.line(line)? == 0 {
                    return Ok(None);
                }
                for at in 0..line.length {
                    let point: Vec<i64> =
                        line.start.iter().zip(&step).map(|(start, step)| start + step * at as i64).collect();
                    if self.line(Line { start: &point, length: 1 })? > 0 {
                        return Ok(Some(point));
                    }
                }
                Ok(None)
            };
            search().transpose().map_or(Continue(()), Break)
        });
        flow.break_value().transpose()
    }

    /// Solves what it can of one line, and returns how many of its positions stay unknown.
    pub fn line(&mut self, line: Line) -> Result<u64, Error> {
        let (mut at, mut missed) = (0, 0);
        // An empty line takes time too.
        self.next_report = self.next_report.saturating_sub(1);
        loop {
            let length = (line.length - at).min(STRETCH);
            if length > 0 {
                self.seek(line, at);
                let swept =
                    self.kernel.solve(self.table.bytes_mut(), Line { start: &self.start, length }, false)?;
                (at, missed, self.done) = (at + swept.done, missed + swept.missed, self.done + swept.done);
                if swept.done < length {
                    // A value that fits no cell stays unknown.
                    let stays = u64::from(!self.widen()?);
                    (at, missed) = (at + stays, missed + stays);
                }
            }
            if self.done >= self.next_report {
                self.next_report = self.done + STRETCH;
                self.setup.budget.report("positions", self.done, Some(self.total.max(self.done)))?;
                if let Some(asked) = self.asked.filter(|_| self.setup.checkpoint.is_due()) {
                    super::saved::save(self.setup, asked, self.table)?;
                }
                if length > 0 && self.kernel.is_eager() && Instant::now() >= self.race.next {
                    self.trial(line, at, length)?;
                }
            }
            if at == line.length {
                return Ok(missed);
            }
        }
    }

    fn seek(&mut self, line: Line, at: u64) {
        let steps = line.start.iter().zip(&self.kernel.blueprint().step);
        self.start.clear();
        self.start.extend(steps.map(|(start, step)| start + step * at as i64));
    }

    fn widen(&mut self) -> Result<bool, Error> {
        let widened = self.table.widen()?;
        if widened {
            let blueprint = Blueprint { content: self.table.content(), ..self.kernel.blueprint().clone() };
            self.kernel = Kernel::new(self.setup.rules.clone(), blueprint, &self.setup.budget)?;
        }
        Ok(widened)
    }

    /// Times both kernels on some of the `solved` cells that end at `end`, and goes on with the faster.
    fn trial(&mut self, line: Line, end: u64, solved: u64) -> Result<(), Error> {
        let length = solved.min(TRIAL);
        let back = fastrand::Rng::with_seed(self.done).u64(length..=solved);
        self.seek(line, end - back);
        let Self { setup, kernel, race, table, start, .. } = self;
        let rival = match &mut race.rival {
            Some(rival) => rival,
            None => {
                let blueprint = Blueprint { descending: true, ..kernel.blueprint().clone() };
                race.rival.insert(Kernel::new(setup.rules.clone(), blueprint, &setup.budget)?)
            }
        };
        let began = Instant::now();
        for (kernel, time) in [&mut *kernel, &mut *rival].into_iter().zip(&mut race.times) {
            let clock = Instant::now();
            kernel.solve(table.bytes_mut(), Line { start, length }, true)?;
            *time = *time * 0.97 + clock.elapsed().as_secs_f64();
        }
        // The kernel has just solved these cells, so the processor has learned its branches there.
        if race.times[1] < race.times[0] {
            std::mem::swap(kernel, rival);
            race.times.reverse();
        }
        race.next = Instant::now() + began.elapsed() * TRIAL_SHARE;
        Ok(())
    }
}
