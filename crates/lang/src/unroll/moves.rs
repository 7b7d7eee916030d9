//! Move rules and their targets, whose lists must keep their lengths.

use super::loops::Purpose;
use super::symbol::{SHUFFLED, Symbol};
use super::{Frame, Step, Unroller, decline};
use crate::expr::{Clause, Expr, Fold, Kind, Local, Primitive, Target};
use crate::rules::Move;
use crate::value::Type;

/// What a rule costs in fuel beyond its own size, since it will be simplified and compiled.
const RULE_COST: usize = 400;

impl Unroller<'_> {
    pub(super) fn rule(&mut self, rule: &Move, frame: &mut Frame) -> Step<Vec<Move>> {
        self.span = rule.span;
        let found = self.branches(&rule.clauses, Purpose::Moves, frame, &mut |this, frame| {
            this.spend(RULE_COST)?;
            let target = this.target(&rule.target, frame)?;
            let score = rule.score.as_ref().map(|score| this.whole(score, frame)).transpose()?;
            Ok(((target, score), false))
        })?;
        let moves = found.branches.into_iter().map(|(clauses, result)| {
            let (target, score) = result.unwrap_or_else(|| (self.unreached(), None));
            Move { side: rule.side, clauses, target, score, label: None, span: rule.span }
        });
        Ok(moves.collect())
    }

    /// A target for clauses that never bind, which does not make the game look like one that splits.
    fn unreached(&self) -> Target {
        let mut fields = Vec::new();
        for (field, length) in self.stage.fields.iter().zip(&self.lengths) {
            let ty = if length.is_some() { field.ty.member(0) } else { &field.ty };
            fields.extend(vec![self.node(Kind::Const(0.into()), ty); length.unwrap_or(1)]);
        }
        Target::Part { stage: 0, fields }
    }

    /// A target that evaluates its own `let`s.
    pub(super) fn whole_target(&mut self, target: &Target, frame: &mut Frame) -> Step<Target> {
        let (lets, target) = self.apart(|this| this.target(target, frame))?;
        Ok(Target::Each(lets, target.unwrap_or_else(|| self.unreached()).into()))
    }

    fn target(&mut self, target: &Target, frame: &mut Frame) -> Step<Target> {
        match target {
            Target::Part { fields, .. } => self.part(fields, frame),
            Target::Sum(parts) => {
                Ok(Target::Sum(parts.iter().map(|part| self.whole_target(part, frame)).collect::<Step<_>>()?))
            }
            Target::Each(clauses, part) => {
                let found = self.branches(clauses, Purpose::Some, frame, &mut |this, frame| {
                    Ok((this.target(part, frame)?, false))
                })?;
                if found.shuffled {
                    return decline(SHUFFLED);
                }
                let each = |(clauses, part): (Vec<Clause>, Option<Target>)| {
                    Target::Each(clauses, part.unwrap_or_else(|| self.unreached()).into())
                };
                Ok(Target::Sum(found.branches.into_iter().map(each).collect()))
            }
            Target::If(test, a, b) => match self.eval(test, frame)? {
                Symbol::Const(truth) => self.target(if truth.is_true() { a } else { b }, frame),
                test => {
                    let (a, b) = (self.whole_target(a, frame)?, self.whole_target(b, frame)?);
                    Ok(Target::If(self.written(&test, &Type::Bool)?, a.into(), b.into()))
                }
            },
        }
    }

    fn part(&mut self, written: &[Expr], frame: &mut Frame) -> Step<Target> {
        let mut values = Vec::new();
        for (expr, field) in written.iter().zip(&self.stage.fields) {
            values.push(if field.symmetry.order { self.bag(expr, frame)? } else { self.eval(expr, frame)? });
        }
        let mut fields = Vec::new();
        for (at, (value, field)) in values.iter().zip(&self.stage.fields).enumerate() {
            let is_padded = self.padding.as_ref().is_some_and(|padding| padding.field == at);
            let members = if is_padded { self.padded(value, &field.ty)? } else { value.members() };
            match (self.lengths[at], members) {
                (None, _) => fields.push(self.written(value, &field.ty)?),
                (Some(length), Some(members)) if members.len() == length => {
                    for member in &members {
                        fields.push(self.written(member, field.ty.member(0))?);
                    }
                }
                _ => return decline(format!("a move may change the length of `{}`", field.name)),
            }
        }
        Ok(Target::Part { stage: 0, fields })
    }

    /// A list with the same members as `expr`, in any order. So it does not matter which copy of a member goes.
    fn bag(&mut self, expr: &Expr, frame: &mut Frame) -> Step<Symbol> {
        match &expr.kind {
            Kind::Let(local, value, body) => {
                frame[local.0] = self.eval(value, frame)?;
                self.bag(body, frame)
            }
            Kind::If(test, a, b) => {
                let test = self.eval(test, frame)?;
                self.choose(&test, &expr.ty, |this, holds| this.bag(if holds { a } else { b }, frame))
            }
            Kind::Primitive(Primitive::Sort, list) => self.bag(&list[0], frame),
            Kind::Primitive(Primitive::Concat, lists) => {
                let values = [self.bag(&lists[0], frame)?, self.bag(&lists[1], frame)?];
                self.primitive(Primitive::Concat, &values, lists, &expr.ty)
            }
            Kind::Fold(Fold::List, clauses, body) => {
                let [Clause::For(member, source), rest @ ..] = &clauses[..] else {
                    return self.eval(expr, frame);
                };
                let list = self.bag(source, frame)?;
                frame.push(list);
                let first = Clause::For(*member, self.node(Kind::Local(Local(frame.len() - 1)), &source.ty));
                let result = self.fold(Fold::List, &[&[first], rest].concat(), body, &expr.ty, frame);
                frame.pop();
                result
            }
            Kind::Call(index, arguments) => {
                let function = &self.rules.functions[*index];
                let is_known = ["replace", "remove", "add", "_minus"].contains(&function.name.as_str());
                if !(function.library && is_known && matches!(arguments[0].ty, Type::List(_))) {
                    return self.eval(expr, frame);
                }
                let mut values = vec![self.bag(&arguments[0], frame)?];
                values.extend(self.eval_all(&arguments[1..], frame)?);
                edited(&function.name, &values).map_or_else(|| self.call(*index, values), Ok)
            }
            _ => self.eval(expr, frame),
        }
    }
}

/// The result of a library function on a bag, if the members that it takes out are plainly there.
fn edited(function: &str, arguments: &[Symbol]) -> Option<Symbol> {
    let mut members = arguments[0].members()?;
    let place = |members: &[Symbol], old: &Symbol| members.iter().position(|member| member.is(old));
    match function {
        "replace" => {
            let at = place(&members, &arguments[1])?;
            members[at] = arguments[2].clone();
        }
        "remove" => _ = members.remove(place(&members, &arguments[1])?),
        "_minus" => {
            for old in arguments[1].members()? {
                members.remove(place(&members, &old)?);
            }
        }
        _ => return None,
    }
    Some(Symbol::list(members))
}
