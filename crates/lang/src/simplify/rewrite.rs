//! The walk that copies rules into a fresh frame, putting in params, variables and functions as it goes.

use super::Simplifier;
use super::clauses::{Consumer, Tail};
use super::facts::Slots;
use super::nodes::is_false;
use super::order::{self, When};
use crate::expr::{Clause, Expr, Kind, Local, Target};
use crate::rules::{End, Field, FinalScore, Function, Move, Stage};
use crate::source::Span;

/// Library functions that stay calls, because an engine knows them by name.
const RECOGNISED: [&str; 2] = ["placements", "_grid_minus"];

/// Nothing is inlined this deep in an expression, so that inlining cannot nest expressions without bound.
const INLINE_DEPTH: usize = 100;

/// The frame being copied from.
struct Scope {
    /// The constant or new variable that each old variable stands for.
    atoms: Vec<Kind>,
    /// The user's call that library code is being inlined into.
    call: Option<Span>,
}

impl Scope {
    /// A frame in which each variable stands for itself, as fields and arguments do, until it is bound.
    fn new(locals: usize, call: Option<Span>) -> Self {
        Self { atoms: (0..locals).map(|slot| Kind::Local(Local(slot))).collect(), call }
    }

    fn span(&self, span: Span) -> Span {
        self.call.filter(|_| span.file == Span::LIBRARY).unwrap_or(span)
    }
}

impl Simplifier<'_> {
    pub(super) fn function(&mut self, function: &Function) -> Function {
        self.slots = Slots::new(function.arguments.len());
        let body = self.expr(&function.body, &mut Scope::new(function.locals, None));
        let (name, arguments) = (function.name.clone(), function.arguments.clone());
        Function { name, arguments, body, locals: self.slots.len(), ..*function }
    }

    pub(super) fn stage(&mut self, stage: &Stage) -> Stage {
        self.slots = Slots::new(stage.fields.len());
        let scope = &mut Scope::new(stage.locals, None);
        let fields: Vec<Field> = stage.fields.iter().map(|field| self.field(field, scope)).collect();
        let ends = (stage.ends.iter())
            .map(|end| End { condition: self.expr(&end.condition, scope), ..*end })
            .filter(|end| !is_false(&end.condition))
            .collect();
        let final_scores = (stage.final_scores.iter())
            .map(|score| FinalScore { points: self.expr(&score.points, scope), ..*score })
            .collect();
        let entry = stage.entry.as_ref().map(|entry| self.target(entry, scope));
        // The rest may be asked of a position that is out of range, but moves never are.
        self.slots.assume_ranges(&fields);
        let moves = stage.moves.iter().filter_map(|rule| self.rule(rule, scope)).collect();
        Stage { name: stage.name.clone(), fields, locals: self.slots.len(), ends, moves, final_scores, entry }
    }

    fn field(&mut self, field: &Field, scope: &mut Scope) -> Field {
        let [low, high, default] = [&field.low, &field.high, &field.default]
            .map(|expr| expr.as_ref().map(|expr| self.expr(expr, scope)));
        Field { name: field.name.clone(), ty: field.ty.clone(), low, high, default, ..*field }
    }

    /// The rule, unless it never gives a move or an error.
    fn rule(&mut self, rule: &Move, scope: &mut Scope) -> Option<Move> {
        let outer = self.slots.next();
        let mut clauses = self.clauses(&rule.clauses, scope);
        if self.never_binds(&clauses) {
            return None;
        }
        let mut target = match self.target(&rule.target, scope) {
            Target::Each(lets, target) if lets.iter().all(|clause| matches!(clause, Clause::Let(..))) => {
                clauses.extend(lets);
                *target
            }
            target => target,
        };
        let mut score = rule.score.as_ref().map(|score| self.expr(score, scope));
        let mut label = rule.label.as_ref().map(|pieces| self.all(pieces, scope));

        let mut steps = order::of_target(&mut target);
        steps.extend(score.iter_mut().map(|score| (When::Maybe, score)));
        let consumer = if self.ranges_cannot_fail() { Consumer::TakesAll } else { Consumer::MayStop };
        let on_request = label.iter_mut().flatten().collect();
        self.tidy(&mut clauses, Tail { steps, on_request, consumer }, outer);
        Some(Move { clauses, target, score, label, ..*rule })
    }

    fn ranges_cannot_fail(&self) -> bool {
        let fields = self.written.stages.iter().flat_map(|stage| &stage.fields);
        let mut bounds = fields.flat_map(|field| field.low.iter().chain(&field.high));
        bounds.all(|bound| matches!(bound.kind, Kind::Const(_) | Kind::Param(_) | Kind::Local(_)))
    }

    fn target(&mut self, target: &Target, scope: &mut Scope) -> Target {
        match target {
            Target::Part { stage, fields } => Target::Part { stage: *stage, fields: self.all(fields, scope) },
            Target::Sum(targets) => {
                let mut parts = Vec::new();
                for target in targets {
                    match self.target(target, scope) {
                        Target::Sum(inner) => parts.extend(inner),
                        part => parts.push(part),
                    }
                }
                if parts.len() == 1 { parts.remove(0) } else { Target::Sum(parts) }
            }
            Target::Each(clauses, part) => {
                let outer = self.slots.next();
                let mut clauses = self.clauses(clauses, scope);
                if self.never_binds(&clauses) {
                    return Target::Sum(Vec::new());
                }
                let mut part = self.target(part, scope);
                self.tidy(&mut clauses, Tail::new(order::of_target(&mut part), Consumer::MayStop), outer);
                if clauses.is_empty() { part } else { Target::Each(clauses, part.into()) }
            }
            Target::If(test, a, b) => {
                let test = self.expr(test, scope);
                match test.constant() {
                    Some(truth) => self.target(if truth.is_true() { a } else { b }, scope),
                    None => Target::If(test, self.target(a, scope).into(), self.target(b, scope).into()),
                }
            }
        }
    }

    fn clauses(&mut self, clauses: &[Clause], scope: &mut Scope) -> Vec<Clause> {
        let mut out = Vec::new();
        for clause in clauses {
            let expr = self.expr(clause.expr(), scope);
            match clause {
                Clause::For(local, _) => scope.atoms[local.0] = self.push_for(expr, &mut out),
                Clause::Let(local, _) => scope.atoms[local.0] = self.push_let(expr, &mut out).kind,
                Clause::If(_) => self.push_if(expr, &mut out),
            }
        }
        out
    }

    fn all(&mut self, exprs: &[Expr], scope: &mut Scope) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr, scope)).collect()
    }

    /// The result has the type of `expr`, whatever it was reduced to.
    fn expr(&mut self, expr: &Expr, scope: &mut Scope) -> Expr {
        self.depth += 1;
        let simple = crate::with_stack(|| self.node(expr, scope));
        self.depth -= 1;
        if simple.ty == expr.ty { simple } else { Expr { ty: expr.ty.clone(), ..simple } }
    }

    fn node(&mut self, expr: &Expr, scope: &mut Scope) -> Expr {
        let (span, outer) = (scope.span(expr.span), self.slots.next());
        let mut copy = |expr: &Expr| Box::new(self.expr(expr, scope));
        let kind = match &expr.kind {
            Kind::Const(_) | Kind::Fail(_) => expr.kind.clone(),
            Kind::Ask(_) => unreachable!("the checker keeps questions out of rules"),
            Kind::Local(local) => scope.atoms[local.0].clone(),
            Kind::Param(index) => Kind::Const(self.written.params[*index].value.clone()),
            Kind::Let(local, value, body) => {
                let (value, mut lets) = (copy(value), Vec::new());
                scope.atoms[local.0] = self.push_let(*value, &mut lets).kind;
                let body = self.expr(body, scope);
                return self.wrap(lets, body);
            }
            Kind::If(test, a, b) => {
                let test = copy(test);
                match test.constant() {
                    Some(truth) => return *copy(if truth.is_true() { a } else { b }),
                    None => Kind::If(test, copy(a), copy(b)),
                }
            }
            Kind::And(a, b) => Kind::And(copy(a), copy(b)),
            Kind::Or(a, b) => Kind::Or(copy(a), copy(b)),
            Kind::Not(a) => Kind::Not(copy(a)),
            Kind::Arith(op, a, b) => Kind::Arith(*op, copy(a), copy(b)),
            Kind::Compare(op, a, b) => Kind::Compare(*op, copy(a), copy(b)),
            Kind::Range(low, high) => Kind::Range(copy(low), high.as_deref().map(copy)),
            Kind::List(members) => Kind::List(self.all(members, scope)),
            Kind::Primitive(op, arguments) => Kind::Primitive(*op, self.all(arguments, scope)),
            Kind::Call(index, arguments) => Kind::Call(*index, self.all(arguments, scope)),
            Kind::Fold(fold, clauses, body) => {
                let clauses = self.clauses(clauses, scope);
                Kind::Fold(*fold, clauses, self.expr(body, scope).into())
            }
        };
        let mut expr = Expr::new(kind, expr.ty.clone(), span);
        if let Some(value) = self.constants.value(&expr, outer..self.slots.next(), self.in_function) {
            expr.kind = Kind::Const(value);
        }
        match expr.kind {
            Kind::Call(index, arguments) if self.make_room(index) => self.inline(index, arguments, span),
            _ => self.reduce(expr, outer),
        }
    }

    /// Whether a call of this function is to be inlined. If so, its size is charged to the frame.
    fn make_room(&mut self, index: usize) -> bool {
        let function = &self.written.functions[index];
        let recognised = function.library && RECOGNISED.contains(&function.name.as_str());
        if function.recursive || recognised || self.depth > INLINE_DEPTH {
            return false;
        }
        let mut size = 0;
        let too_large = function.body.contains(&mut |_| {
            size += 1;
            size > self.room
        });
        if !too_large {
            self.room -= size;
        }
        !too_large
    }

    fn inline(&mut self, index: usize, arguments: Vec<Expr>, call: Span) -> Expr {
        let function = &self.written.functions[index];
        let (mut scope, mut lets) = (Scope::new(function.locals, Some(call)), Vec::new());
        for (slot, argument) in arguments.into_iter().enumerate() {
            scope.atoms[slot] = self.push_let(argument, &mut lets).kind;
        }
        let body = self.expr(&function.body, &mut scope);
        self.wrap(lets, body)
    }
}
