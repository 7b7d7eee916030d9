//! The calling convention of generated code, and the loop that runs it.
//!
//! Every value is one word: a number, or the address of a list `[length, member...]`. Every function takes the
//! address of a [`Context`] first. Nothing traps: a function that cannot go on sets a [`Status`] and returns,
//! and so does each of its callers. Rules are pure, so the cure for a full buffer is to enlarge it and start
//! again. Buffers at least double, so all the repeats cost no more than the last run.
//!
//! Loops and calls burn fuel. Ordinary code pays for a whole loop before it begins, and gives up if it cannot,
//! which keeps calls and tests out of inner loops. Only then is a *patient* version compiled, which pays step
//! by step and looks at the clock whenever it needs more.

use grundy_lang::rules::MAX_CALL_DEPTH;
use grundy_lang::{Error, grid};
use grundy_theory::{Budget, Lease, Stop};

use crate::program::Program;

/// The bytes in a word.
pub const WORD: i64 = 8;

/// No list is longer, since neither the arena nor a position may be.
pub const MAX_LENGTH: i64 = 1 << 40;

/// About how many steps are taken between two looks at the clock.
pub const FUEL: i64 = 1 << 22;

/// The machine stack left over for helpers written in Rust.
const RED_ZONE: usize = 128 << 10;

/// Why generated code returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i64)]
pub enum Status {
    Done = 0,
    /// The rules have an error here. The interpreter can say which.
    Fault,
    ArenaFull,
    OutputFull,
    OutOfFuel,
    TooDeep,
    /// A helper met the limit in [`Context::stop`].
    Stopped,
}

/// What generated code and its helpers share. Addresses are kept as numbers.
#[repr(C)]
pub struct Context {
    pub status: Status,
    /// Never negative.
    pub fuel: i64,
    /// How many more calls of recursive functions may nest.
    pub depth: i64,
    /// The free part of the arena. Lists are made at `top`. The members of unfinished lists are stacked
    /// downward from `end`.
    pub top: usize,
    pub end: usize,
    /// The free part of the buffer of options.
    pub out: usize,
    pub out_end: usize,
    pub stop: Option<Stop>,
    pub budget: Budget,
    pub numbers: Vec<i64>,
    pub regions: grid::Scratch,
}

impl Context {
    /// Burns fuel, and checks the limits if that empties the tank.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Status> {
        self.fuel -= steps as i64;
        if self.fuel > 0 {
            return Ok(());
        }
        self.fuel = FUEL;
        self.budget.check().map_err(|stop| {
            self.stop = Some(stop);
            Status::Stopped
        })
    }

    /// Makes a list in the arena, and returns its address.
    pub fn list(&mut self, members: &[i64]) -> Result<i64, Status> {
        let bytes = size_of_val(members) + WORD as usize;
        if bytes > self.end - self.top {
            return Err(Status::ArenaFull);
        }
        let list = self.top as *mut i64;
        // SAFETY: the words from `top` to `end` belong to the arena and hold nothing yet, and the list fits.
        unsafe {
            list.write(members.len() as i64);
            list.add(1).copy_from_nonoverlapping(members.as_ptr(), members.len());
        }
        self.top += bytes;
        Ok(list as i64)
    }
}

/// A context with its arena.
pub struct Machine {
    pub context: Context,
    /// Only its capacity is used.
    arena: Vec<i64>,
    lease: Lease,
}

impl Machine {
    pub fn new(budget: &Budget) -> Self {
        let context = Context {
            status: Status::Done,
            fuel: FUEL,
            depth: 0,
            top: 0,
            end: 0,
            out: 0,
            out_end: 0,
            stop: None,
            budget: budget.clone(),
            numbers: Vec::new(),
            regions: grid::Scratch::default(),
        };
        Self { context, arena: Vec::new(), lease: budget.lease() }
    }

    /// Runs a program with at least half a tank, again and again while the arena or the stack is too small.
    /// The status is `Done`, `Fault`, `OutputFull` or `OutOfFuel`.
    ///
    /// # Safety
    /// `arguments` must be what the program was compiled to read, and if it writes options, the context's
    /// `out..out_end` must be writable.
    #[inline]
    pub unsafe fn run(&mut self, program: &Program, arguments: *const i64) -> Result<(Status, i64), Error> {
        loop {
            if self.context.fuel < FUEL / 2 {
                self.context.fuel = FUEL;
                self.context.budget.check()?;
            }
            let needed = RED_ZONE + program.frames;
            let mut call = |depth: usize| {
                let arena = self.arena.spare_capacity_mut().as_mut_ptr_range();
                (self.context.top, self.context.end) = (arena.start as usize, arena.end as usize);
                (self.context.status, self.context.depth) = (Status::Done, depth as i64);
                // SAFETY: the arena has just been set up, the stack has room for `depth` calls, and the
                // caller vouches for the rest.
                let result = unsafe { (program.entry)(&raw mut self.context, arguments) };
                (self.context.status, result)
            };
            // A stack for the deepest recursion is costly to map, so the one at hand is tried first.
            let room = stacker::remaining_stack().and_then(|room| room.checked_sub(needed));
            let depth = |room: usize| room.checked_div(program.recursive_frame).unwrap_or(0);
            let ended = match room.map(|room| call(depth(room).min(MAX_CALL_DEPTH))) {
                None | Some((Status::TooDeep, _)) => {
                    let size = needed + MAX_CALL_DEPTH * program.recursive_frame;
                    stacker::grow(size, || call(MAX_CALL_DEPTH))
                }
                Some(ended) => ended,
            };
            match ended.0 {
                Status::ArenaFull => self.enlarge()?,
                Status::TooDeep => return Ok((Status::Fault, 0)),
                Status::Stopped => return Err(self.context.stop.take().unwrap_or(Stop::Interrupted).into()),
                _ => return Ok(ended),
            }
        }
    }

    #[cold]
    fn enlarge(&mut self) -> Result<(), Stop> {
        let (budget, old) = (&self.context.budget, self.arena.capacity());
        budget.check()?;
        let most = (old + budget.available() / WORD as usize).min(MAX_LENGTH as usize);
        let words = (old * 2).max(512).min(most);
        if words <= old {
            return Err(budget.out_of_memory());
        }
        self.arena = Vec::new();
        self.lease.resize(0)?;
        self.lease.reserve(&mut self.arena, words)
    }
}
