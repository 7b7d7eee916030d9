//! Closing the gaps that simplifying leaves among the slots of a frame and among the functions.

use super::order::anywhere;
use crate::expr::{Clause, Expr, Kind, Local, Target};
use crate::rules::{Function, Operator, Rules, Stage};

/// Fills `rules.functions` with the functions that are still called, each made from its old index by `make`.
pub(super) fn keep_called(rules: &mut Rules, mut make: impl FnMut(usize) -> Function) {
    let mut kept = Vec::new();
    let operands = rules.operators.iter_mut().flat_map(|operator| match operator {
        Operator::Pass { available: only } | Operator::Building { tokens: only } => vec![only],
        Operator::Quantum { ruleset, width } => vec![ruleset, width],
    });
    for root in rules.stages.iter_mut().flat_map(roots).chain(operands) {
        renumber_calls(root, &mut kept);
    }
    while let Some(&old) = kept.get(rules.functions.len()) {
        let mut function = make(old);
        renumber_calls(&mut function.body, &mut kept);
        rules.functions.push(function);
    }
}

fn renumber_calls(root: &mut Expr, kept: &mut Vec<usize>) {
    anywhere(root, &mut |expr| {
        if let Kind::Call(index, _) = &mut expr.kind {
            *index = kept.iter().position(|old| old == index).unwrap_or_else(|| {
                kept.push(*index);
                kept.len() - 1
            });
        }
        false
    });
}

/// The outermost expressions of a stage.
fn roots(stage: &mut Stage) -> Vec<&mut Expr> {
    let mut roots = Vec::new();
    for field in &mut stage.fields {
        roots.extend([&mut field.low, &mut field.high, &mut field.default].into_iter().flatten());
    }
    roots.extend(stage.ends.iter_mut().map(|end| &mut end.condition));
    roots.extend(stage.final_scores.iter_mut().map(|score| &mut score.points));
    roots.extend(stage.entry.iter_mut().flat_map(Target::children_mut));
    for rule in &mut stage.moves {
        roots.extend(rule.clauses.iter_mut().map(Clause::expr_mut).chain(rule.target.children_mut()));
        roots.extend(rule.score.iter_mut().chain(rule.label.iter_mut().flatten()));
    }
    roots
}

pub(super) fn renumber_stage(stage: &mut Stage) {
    let mut slots = Renumbering::new(stage.fields.len(), stage.locals);
    for rule in &mut stage.moves {
        slots.binders(&mut rule.clauses);
        slots.target_binders(&mut rule.target);
    }
    stage.entry.iter_mut().for_each(|entry| slots.target_binders(entry));
    roots(stage).into_iter().for_each(|root| slots.expr(root));
    stage.locals = slots.count;
}

pub(super) fn renumber_function(function: &mut Function) {
    let mut slots = Renumbering::new(function.arguments.len(), function.locals);
    slots.expr(&mut function.body);
    function.locals = slots.count;
}

/// Numbers slots in the order in which they are met.
struct Renumbering {
    new: Vec<Option<usize>>,
    count: usize,
}

impl Renumbering {
    fn new(given: usize, locals: usize) -> Self {
        Self { new: (0..locals).map(|slot| (slot < given).then_some(slot)).collect(), count: given }
    }

    fn local(&mut self, local: &mut Local) {
        local.0 = *self.new[local.0].get_or_insert_with(|| {
            self.count += 1;
            self.count - 1
        });
    }

    fn binders(&mut self, clauses: &mut [Clause]) {
        for clause in clauses {
            if let Clause::For(local, _) | Clause::Let(local, _) = clause {
                self.local(local);
            }
        }
    }

    fn target_binders(&mut self, target: &mut Target) {
        match target {
            Target::Part { .. } => {}
            Target::Sum(parts) => parts.iter_mut().for_each(|part| self.target_binders(part)),
            Target::Each(clauses, part) => {
                self.binders(clauses);
                self.target_binders(part);
            }
            Target::If(_, a, b) => [a, b].into_iter().for_each(|branch| self.target_binders(branch)),
        }
    }

    fn expr(&mut self, root: &mut Expr) {
        anywhere(root, &mut |expr| {
            match &mut expr.kind {
                Kind::Local(local) | Kind::Let(local, ..) => self.local(local),
                Kind::Fold(_, clauses, _) => self.binders(clauses),
                _ => {}
            }
            false
        });
    }
}
