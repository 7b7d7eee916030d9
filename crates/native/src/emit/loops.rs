//! Loops, their fuel, and the clauses of comprehensions and moves.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_lang::expr::{Clause, Compare, Expr, Kind, Local, Target};
use grundy_lang::rules::Move;

use super::facts::Interval;
use super::lists::Run;
use super::{Emitter, FUEL};
use crate::helpers;
use crate::kernel::Blueprint;
use crate::runtime::{Status, WORD};

/// Writes the code for one binding of some clauses. It may go to the block to skip the rest of that code.
pub type Body<'b, 'a, 'r> = &'b mut dyn FnMut(&mut Emitter<'a, 'r>, Block);

/// What a `for` runs through.
#[derive(Clone, Copy)]
pub enum Source {
    /// Both ends are included.
    Range(Value, Value),
    Members(Run),
}

/// The most rounds that nested loops in a kernel may take without paying for fuel.
const PREPAID: i128 = 1 << 14;

/// The most operations that a move may grow to when its loops are unrolled: for any table, and for one with so
/// many cells that the time to compile does not matter.
const UNROLLED_SIZE: usize = 200;
const LARGE_UNROLLED_SIZE: usize = 1000;
const LARGE_TABLE: usize = 1 << 20;

/// How many rounds of a long loop are written side by side, and how long it must be able to get.
const GROUP: i64 = 4;
const LONG: i128 = 32;

/// How the rounds of loops are written.
#[derive(Clone, Copy)]
pub enum Rounds {
    /// The lists made in a round outlive it.
    Keeping,
    Freeing,
    /// As `Freeing`, for the moves in a kernel. They run so often that longer code pays, and in any order.
    Moves(Tuning),
}

#[derive(Clone, Copy)]
pub struct Tuning {
    /// How many copies of the move may still be written.
    copies: usize,
    /// Whether the move's only loops are its own clauses.
    simple: bool,
    descending: bool,
}

impl Tuning {
    pub fn new(rule: &Move, blueprint: &Blueprint) -> Self {
        let (mut size, mut simple) = (4, !matches!(rule.target, Target::Each(..)));
        for expr in rule.clauses.iter().map(Clause::expr).chain(rule.target.children()) {
            expr.contains(&mut |expr| {
                size += 1;
                simple &= !matches!(expr.kind, Kind::Fold(..) | Kind::Call(..));
                false
            });
        }
        let most = if blueprint.layout.cells() < LARGE_TABLE { UNROLLED_SIZE } else { LARGE_UNROLLED_SIZE };
        Self { copies: most / size, simple, descending: blueprint.descending }
    }
}

impl<'a, 'r> Emitter<'a, 'r> {
    /// Burns one more unit of fuel than `amount`, which has no sign.
    pub(super) fn burn(&mut self, amount: Value) {
        let fuel = self.load(self.context, FUEL);
        let (paid, enough) =
            (self.b.create_block(), self.b.ins().icmp(IntCC::UnsignedLessThan, amount, fuel));
        let empty = if self.unit.patient { self.b.create_block() } else { self.exit(Status::OutOfFuel) };
        self.continue_if(enough, true, empty);
        let rest = self.b.ins().isub(fuel, amount);
        let rest = self.offset(rest, -1);
        self.store(rest, self.context, FUEL);
        self.jump(paid);
        if self.unit.patient {
            self.b.set_cold_block(empty);
            self.b.switch_to_block(empty);
            self.helper(helpers::refuel, &[]);
            self.jump(paid);
        }
        self.b.switch_to_block(paid);
    }

    /// Writes `body` for each number from `low` to `high`.
    fn repeat(&mut self, low: Value, high: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        self.repeat_in_steps(low, high, &[1], body);
    }

    /// As `repeat`, downward if the steps are negative. Each step is a loop with that many copies of `body`,
    /// which takes as many of the numbers left as it can. The last step is 1 or -1.
    fn repeat_in_steps(
        &mut self,
        low: Value,
        high: Value,
        steps: &[i64],
        body: &mut dyn FnMut(&mut Self, Value),
    ) {
        let done = self.b.create_block();
        let (scope, outer) = (self.facts.scope(), (self.trips, self.prepaid));
        self.require_order(Compare::Le, low, high, done);
        if self.facts.difference(high, low).high <= 0 {
            body(self, low);
        } else {
            self.pay(low, high);
            self.stepped(low, high, steps, body);
        }
        self.enter(done);
        self.facts.leave(scope);
        (self.trips, self.prepaid) = outer;
    }

    /// The loops over a range that is not empty.
    fn stepped(&mut self, low: Value, high: Value, steps: &[i64], body: &mut dyn FnMut(&mut Self, Value)) {
        // Loops that end by an inequality get better code, but their counters must not wrap.
        let roomy = self.facts.interval(low).low > (i64::MIN + GROUP).into()
            && self.facts.interval(high).high < (i64::MAX - GROUP).into();
        let steps = if roomy { steps } else { &steps[steps.len() - 1..] };
        let mut from = if steps[0] > 0 { low } else { high };
        for &step in steps {
            let (to, within) = if step > 0 {
                (high, IntCC::SignedLessThanOrEqual)
            } else {
                (low, IntCC::SignedGreaterThanOrEqual)
            };
            let (within, stop) = match roomy {
                true => (within, self.offset(to, step.signum() - step)),
                false => (IntCC::NotEqual, self.offset(to, step)),
            };
            let (round, after) = (self.b.create_block(), self.b.create_block());
            let some = if steps.len() > 1 { self.b.ins().icmp(within, from, stop) } else { self.int(1) };
            self.b.ins().brif(some, round, &[from.into()], after, &[from.into()]);
            let counter = self.b.append_block_param(round, I64);
            self.b.switch_to_block(round);
            self.scoped(|this| this.round(counter, step, low, high, body));
            let next = self.offset(counter, step);
            let more = self.b.ins().icmp(within, next, stop);
            self.b.ins().brif(more, round, &[next.into()], after, &[next.into()]);
            from = self.b.append_block_param(after, I64);
            self.b.switch_to_block(after);
        }
    }

    /// Counts the rounds of a loop that is not empty, and pays for them if that is not done elsewhere.
    fn pay(&mut self, low: Value, high: Value) {
        let most = self.facts.difference(high, low).high.max(0) + 1;
        self.trips = self.trips.saturating_mul(most);
        let rounds = self.prepaid.map(|outer| i128::from(outer) * most).filter(|&rounds| rounds <= PREPAID);
        self.prepaid = rounds.map(|rounds| rounds as i64);
        self.unpaid += self.prepaid.unwrap_or(0);
        if self.prepaid.is_none() && !self.unit.patient {
            let span = self.b.ins().isub(high, low);
            self.burn(span);
        }
    }

    /// Writes `body` for each number from `counter` up to, but without, `counter + step`.
    fn round(
        &mut self,
        counter: Value,
        step: i64,
        low: Value,
        high: Value,
        body: &mut dyn FnMut(&mut Self, Value),
    ) {
        self.facts.atom(counter, Interval::new(self.facts.interval(low).low, self.facts.interval(high).high));
        let reach = i128::from(step - step.signum());
        self.facts.assume(reach.min(0), &[(1, counter), (-1, low)]);
        self.facts.assume(-reach.max(0), &[(1, high), (-1, counter)]);
        if self.unit.patient && self.prepaid.is_none() {
            let nothing = self.int(0);
            self.burn(nothing);
        }
        body(self, counter);
        for copy in 1..step.abs() {
            let offset = self.int(copy * step.signum());
            let number = self.small_sum(&[(1, counter), (1, offset)]);
            body(self, number);
        }
    }

    /// Writes `body` for each number from 0 up to, but without, a natural number.
    pub(super) fn times(&mut self, count: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        let (zero, one) = (self.int(0), self.int(1));
        let last = self.small_sum(&[(1, count), (-1, one)]);
        self.repeat(zero, last, body);
    }

    /// Writes `body` for each member of a run, with its index.
    pub(super) fn each(&mut self, run: Run, body: &mut dyn FnMut(&mut Self, Value, Value)) {
        self.times(run.length, &mut |this, index| {
            let address = this.slot(run.before, index);
            let member = this.load(address, WORD as i32);
            this.facts.atom(member, run.members);
            body(this, member, index);
        });
    }

    pub(super) fn source(&mut self, expr: &Expr) -> Source {
        match &expr.kind {
            Kind::Range(low, Some(high)) => Source::Range(self.expr(low), self.expr(high)),
            _ => Source::Members(self.run(expr)),
        }
    }

    /// Writes `body` under each binding of the clauses.
    pub(super) fn clauses(&mut self, clauses: &[Clause], rounds: Rounds, body: Body<'_, 'a, 'r>) {
        let (skip, scope) = (self.b.create_block(), self.facts.scope());
        let mut rest = clauses;
        grundy_lang::with_stack(|| {
            while let Some((clause, later)) = rest.split_first() {
                rest = later;
                match clause {
                    Clause::If(test) => self.require(test, true, skip),
                    Clause::Let(local, value) => self.frame[local.0] = Some(self.expr(value)),
                    Clause::For(local, source) => {
                        let source = self.source(source);
                        return self.iterate(*local, source, rest, rounds, body);
                    }
                }
            }
            body(self, skip);
        });
        self.enter(skip);
        self.facts.leave(scope);
    }

    /// Writes a `for` and the clauses after it.
    pub(super) fn iterate(
        &mut self,
        local: Local,
        source: Source,
        rest: &[Clause],
        rounds: Rounds,
        body: Body<'_, 'a, 'r>,
    ) {
        let mut round = |this: &mut Self, value: Value, rounds: Rounds| {
            this.frame[local.0] = Some(value);
            match rounds {
                Rounds::Keeping => this.clauses(rest, rounds, body),
                _ => this.freeing(|this| this.clauses(rest, rounds, body)),
            }
        };
        if let Rounds::Moves(tuning) = rounds
            && let Some(mut values) = self.few_constants(source, tuning.copies)
        {
            let rounds = Rounds::Moves(Tuning { copies: tuning.copies / values.len().max(1), ..tuning });
            if tuning.descending {
                values.reverse();
            }
            for value in values {
                let value = self.constant(&value);
                round(self, value, rounds);
            }
            return;
        }
        match (source, rounds) {
            (Source::Range(low, high), Rounds::Moves(Tuning { copies, simple, descending })) => {
                let innermost = simple && !rest.iter().any(|clause| matches!(clause, Clause::For(..)));
                let long = copies > GROUP as usize && self.facts.difference(high, low).high >= LONG;
                let steps = [GROUP, 1].map(|step| if descending { -step } else { step });
                let steps = &steps[usize::from(!(innermost && long))..];
                self.repeat_in_steps(low, high, steps, &mut |this, number| round(this, number, rounds));
            }
            (Source::Range(low, high), _) => {
                self.repeat(low, high, &mut |this, number| round(this, number, rounds))
            }
            (Source::Members(run), _) => self.each(run, &mut |this, member, _| round(this, member, rounds)),
        }
    }

    /// The values of a source, if they are constants and there are at most so many.
    fn few_constants(&self, source: Source, most: usize) -> Option<Vec<grundy_lang::Value>> {
        match source {
            Source::Range(low, high) => {
                let range = self.facts.constant(low)?..=self.facts.constant(high)?;
                range.clone().nth(most).is_none().then(|| range.map(Into::into).collect())
            }
            Source::Members(run) => {
                let list = self.constant_list(run.before)?;
                let members = list.members().get(..self.facts.constant(run.length)? as usize)?;
                (members.len() <= most).then(|| members.to_vec())
            }
        }
    }
}
