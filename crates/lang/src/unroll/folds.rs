//! Combining the branches of a comprehension.

use super::loops::{Branch, Branches, Purpose, is_loop, may_fail};
use super::symbol::{Run, SHUFFLED, Symbol};
use super::{Frame, Step, TOO_LARGE, Unroller, decline, under};
use crate::expr::{Arith, Clause, Expr, Fold, Kind};
use crate::value::Type;

/// The most branches of a fold that stops early, each of which nests in the one before.
const LONGEST_CHAIN: usize = 256;

impl Unroller<'_> {
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        clauses: &[Clause],
        body: &Expr,
        ty: &Type,
        frame: &mut Frame,
    ) -> Step<Symbol> {
        let stops = matches!(fold, Fold::Any | Fold::All | Fold::First);
        let purpose = if stops { Purpose::Some } else { Purpose::All };
        let Branches { branches, shuffled } =
            self.branches(clauses, purpose, frame, &mut |this, frame| {
                let value = this.eval(body, frame)?;
                let decides = value.number().is_some_and(|truth| (truth != 0) == (fold == Fold::Any));
                Ok((value, fold == Fold::First || (stops && decides)))
            })?;
        if shuffled && fold != Fold::List {
            return decline(SHUFFLED);
        }
        if stops {
            return self.chain(fold, branches, ty);
        }
        // A sum's only branch is written out whole, and so can fail by itself.
        let is_whole = fold != Fold::List && matches!(branches[..], [(_, Some(_))]);
        let mut runs = Vec::new();
        for (clauses, member) in branches {
            if !is_whole && clauses.iter().any(may_fail) {
                let check = self.test(Fold::All, clauses.clone(), Expr::bool(true, self.span));
                self.emit(check.kind, &Type::Bool)?;
            }
            runs.extend(member.map(|member| Run { clauses, member }));
        }
        match fold {
            Fold::List => Ok(Symbol::runs(runs, shuffled)),
            _ => self.combine(fold, runs, ty),
        }
    }

    /// A sum, a product, or the least or greatest member.
    fn combine(&mut self, fold: Fold, mut runs: Vec<Run>, ty: &Type) -> Step<Symbol> {
        let (op, mut result) = match fold {
            Fold::Sum => (Arith::Add, Some(Symbol::int(0))),
            Fold::Product => (Arith::Mul, Some(Symbol::int(1))),
            Fold::Min => (Arith::Min, None),
            _ => (Arith::Max, None),
        };
        // Adding up a loop apart from the other runs could hide an overflow.
        let is_step = |run: &Run| {
            if result.is_some() { !run.clauses.iter().any(is_loop) } else { run.clauses.is_empty() }
        };
        if !ty.is_scalar() || !runs.iter().all(is_step) {
            let run = if runs.len() == 1 {
                runs.remove(0)
            } else {
                let list = self.written(&Symbol::runs(runs, false), &Type::list(ty.clone()))?;
                self.run_through(list)
            };
            let member = self.written(&run.member, ty)?;
            return self.emit(Kind::Fold(fold, run.clauses, member.into()), ty);
        }
        for run in runs {
            let value = self.total(fold, run)?;
            result = Some(match result {
                Some(result) => self.arith(op, &result, &value)?,
                None => value,
            });
        }
        result.map_or_else(|| self.fail("`min` or `max` got no values"), Ok)
    }

    /// The sum or the product of a run.
    pub(super) fn total(&mut self, fold: Fold, run: Run) -> Step<Symbol> {
        let member = self.written(&run.member, &Type::Int)?;
        let kind = if run.clauses.iter().any(is_loop) {
            Kind::Fold(fold, run.clauses, member.into())
        } else {
            let nothing = Expr::int((fold == Fold::Product).into(), self.span);
            let total = run.clauses.into_iter().rfold(member, |inner, clause| match clause {
                Clause::If(test) => {
                    self.node(Kind::If(test.into(), inner.into(), nothing.clone().into()), &Type::Int)
                }
                clause => under(vec![clause], inner),
            });
            total.kind
        };
        self.emit(kind, &Type::Int)
    }

    /// `any` or `all` over one branch.
    fn test(&self, fold: Fold, clauses: Vec<Clause>, body: Expr) -> Expr {
        if clauses.iter().any(is_loop) {
            return self.node(Kind::Fold(fold, clauses, body.into()), &Type::Bool);
        }
        clauses.into_iter().rfold(body, |inner, clause| {
            let kind = match clause {
                Clause::If(test) if fold == Fold::Any => Kind::And(test.into(), inner.into()),
                Clause::If(test) => {
                    Kind::Or(self.node(Kind::Not(test.into()), &Type::Bool).into(), inner.into())
                }
                clause => return under(vec![clause], inner),
            };
            self.node(kind, &Type::Bool)
        })
    }

    /// `any`, `all` or `first`: each branch is evaluated only if those before it decide nothing.
    fn chain(&mut self, fold: Fold, branches: Vec<Branch<Symbol>>, ty: &Type) -> Step<Symbol> {
        let neutral = Symbol::int((fold == Fold::All).into());
        let is_idle = |(clauses, value): &Branch<Symbol>| {
            fold != Fold::First
                && value.as_ref().is_some_and(|value| value.is(&neutral))
                && !clauses.iter().any(may_fail)
        };
        let mut branches: Vec<_> = branches.into_iter().filter(|branch| !is_idle(branch)).collect();
        if let [(clauses, Some(value))] = &mut branches[..]
            && clauses.iter().all(|clause| matches!(clause, Clause::Let(..)))
        {
            self.block.append(clauses);
            return Ok(value.clone());
        }
        if branches.len() > LONGEST_CHAIN {
            return decline(TOO_LARGE);
        }
        let mut rest = match fold {
            Fold::First => self.node(Kind::Fail("`first` found nothing".into()), ty),
            _ => self.written(&neutral, ty)?,
        };
        for (clauses, value) in branches.into_iter().rev() {
            let kind = match (fold, value) {
                (Fold::First, Some(value)) => {
                    let value = self.written(&value, ty)?;
                    self.first_of(clauses, value, rest)
                }
                (Fold::First, None) => {
                    let check = self.test(Fold::Any, clauses, Expr::bool(false, self.span));
                    Kind::Let(self.fresh(), check.into(), rest.into())
                }
                (_, value) => {
                    let value = self.written(value.as_ref().unwrap_or(&neutral), ty)?;
                    let here = self.test(fold, clauses, value).into();
                    if fold == Fold::Any { Kind::Or(here, rest.into()) } else { Kind::And(here, rest.into()) }
                }
            };
            rest = self.node(kind, ty);
        }
        self.emit(rest.kind, ty)
    }

    fn first_of(&self, clauses: Vec<Clause>, value: Expr, otherwise: Expr) -> Kind {
        if clauses.iter().all(|clause| matches!(clause, Clause::Let(..))) {
            return under(clauses, value).kind;
        }
        let binds = self.test(Fold::Any, clauses.clone(), Expr::bool(true, self.span));
        let found = if clauses.iter().any(is_loop) {
            self.node(Kind::Fold(Fold::First, clauses, value.into()), &otherwise.ty)
        } else {
            under(clauses, value)
        };
        Kind::If(binds.into(), found.into(), otherwise.into())
    }
}
