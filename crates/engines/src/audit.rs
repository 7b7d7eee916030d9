//! Looks at the positions first met for ranges that drop moves which the author may have meant to keep.

use std::collections::BTreeMap;
use std::sync::Arc;

use grundy_lang::expr::Expr;
use grundy_lang::flat::{self, HEADER};
use grundy_lang::{Diagnostic, Dropped, Evaluator, Interpreter, Rules, Value, notation};
use grundy_theory::{Budget, Player};
use hashbrown::HashSet;

use crate::game::weight;

/// The interpreter's steps for one position, and the positions looked at in each direction.
const FUEL: u64 = 400;
const POSITIONS: usize = 24;

/// Warnings about the rules, at most one for each rule, from the positions near `start`.
pub fn audit(rules: &Arc<Rules>, start: &[i64], budget: &Budget) -> Vec<Diagnostic> {
    let declares_ranges =
        rules.stages.iter().flat_map(|stage| &stage.fields).any(|field| field.declared_range);
    if !(rules.has_ends() || declares_ranges && rules.splits()) {
        return Vec::new();
    }
    let interpreter = || Interpreter::new(rules.clone(), budget.clone());
    let mut audit =
        Audit { mover: interpreter(), judge: interpreter(), seen: HashSet::new(), warnings: BTreeMap::new() };
    for part in flat::parts(start).take(4) {
        audit.walk(part, true);
        audit.walk(part, false);
        // A long game meets the edges of its ranges only after many moves, so they are visited directly.
        audit.edges(part).iter().for_each(|edge| drop(audit.visit(edge)));
    }
    audit.warnings.into_values().map(|warning| rules.sources.attach(warning)).collect()
}

struct Audit {
    mover: Interpreter,
    judge: Interpreter,
    seen: HashSet<Vec<i64>>,
    /// By stage and rule.
    warnings: BTreeMap<(i64, usize), Diagnostic>,
}

impl Audit {
    /// Visits positions from `part` on, always the lightest or the heaviest that has been met.
    fn walk(&mut self, part: &[i64], lightest: bool) {
        let mut met = vec![part.to_vec()];
        self.seen.remove(part);
        for _ in 0..POSITIONS {
            met.sort_by_cached_key(|part| if lightest { u64::MAX - weight(part) } else { weight(part) });
            met.drain(..met.len().saturating_sub(POSITIONS));
            let Some(next) = met.pop() else { return };
            met.extend(self.visit(&next));
            met.retain(|part| !self.seen.contains(part));
        }
    }

    /// Copies of a part with one number close to an end of its range.
    fn edges(&mut self, part: &[i64]) -> Vec<Vec<i64>> {
        let rules = self.judge.rules().clone();
        let ((stage, mut frame), mut edges) = (flat::fields(&rules, part), Vec::new());
        frame.resize(rules.stages[stage].locals, Value::FALSE);
        for (index, field) in
            rules.stages[stage].fields.iter().take_while(|field| field.ty.is_scalar()).enumerate()
        {
            for (bound, inward) in [(&field.low, 1), (&field.high, -1)] {
                self.judge.set_fuel(Some(FUEL));
                let value = |bound: &Expr| self.judge.eval(bound, &mut frame).ok()?.int();
                let Some(bound) = bound.as_ref().and_then(value) else { continue };
                for distance in 0..8 {
                    let mut edge = part.to_vec();
                    edge[HEADER + index] = bound.saturating_add(distance * inward);
                    edges.extend(self.judge.is_in_range(&edge).unwrap_or(false).then_some(edge));
                }
            }
        }
        edges
    }

    /// Checks the moves from a part, and returns its options' parts. Errors are left for the engines to find.
    fn visit(&mut self, part: &[i64]) -> Vec<Vec<i64>> {
        let mut options = Vec::new();
        self.judge.set_fuel(Some(4 * FUEL));
        if !self.seen.insert(part.to_vec()) || !matches!(self.judge.ending(part), Ok(None)) {
            return options;
        }
        let rules = self.judge.rules().clone();
        for player in [Player::Left, Player::Right].into_iter().take(1 + usize::from(rules.is_partizan())) {
            self.mover.set_fuel(Some(FUEL));
            let _ = self.mover.attempts(part, player, false, &mut |attempt| {
                match attempt.result {
                    Ok(sum) => options.extend(flat::parts(sum).map(<[i64]>::to_vec)),
                    Err(_) if self.warnings.contains_key(&(part[1], attempt.rule)) => {}
                    Err(dropped) => {
                        let warning = judge(&mut self.judge, part, attempt.rule, &dropped);
                        self.warnings.extend(warning.map(|warning| ((part[1], attempt.rule), warning)));
                    }
                }
                Ok(())
            });
        }
        options
    }
}

fn judge(interpreter: &mut Interpreter, from: &[i64], rule: usize, dropped: &Dropped) -> Option<Diagnostic> {
    let rules = interpreter.rules().clone();
    let (rule, field) =
        (&rules.stages[from[1] as usize].moves[rule], &rules.stages[dropped.stage].fields[dropped.field]);
    let describe = |fate: &str| {
        let (from, to) =
            (notation::sum(&rules, from), notation::fields(&rules, dropped.stage, &dropped.fields));
        Diagnostic::at(
            rule.span,
            format!("from {from}, {fate} {to} is outside the range of `{}`, so it is no move", field.name),
        )
    };
    if rule.target.splits() && field.declared_range {
        return Some(
            describe("a split with the part")
                .help("if it should be one, widen the range; if not, rule it out with `if`"),
        );
    }
    interpreter.ending(&flat::part(dropped.stage, &dropped.fields)).ok().flatten().map(|_| {
        describe("the result").help(
            "it would have met an `end`: to allow the overshoot, widen the range (a signed field is `NAME: int`); \
             to forbid it without this warning, rule it out with `if`",
        )
    })
}
