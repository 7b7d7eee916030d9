//! Operations on lists whose length, or whose runs, are known.

use super::symbol::{Run, Symbol};
use super::{Step, Unroller};
use crate::expr::{Arith, Clause, Compare, Expr, Fold, Kind, Local, Primitive};
use crate::value::Type;

const NO_INDEX: &str = "the collection has no such index";

impl Unroller<'_> {
    pub(super) fn range(&mut self, low: &Symbol, high: &Symbol) -> Step<Symbol> {
        let (low, high) = (self.written(low, &Type::Int)?, self.written(high, &Type::Int)?);
        let range = self.node(Kind::Range(low.into(), Some(high.into())), &Type::list(Type::Int));
        Ok(match self.constants.value(&range, Local(0)..Local(0), false) {
            Some(members) => Symbol::Const(members),
            None => Symbol::runs(vec![self.run_through(range)], false),
        })
    }

    pub(super) fn primitive(
        &mut self,
        op: Primitive,
        values: &[Symbol],
        arguments: &[Expr],
        ty: &Type,
    ) -> Step<Symbol> {
        if let Some(result) = self.shortcut(op, values, &arguments[0].ty, ty)? {
            return Ok(result);
        }
        let written = values.iter().zip(arguments).map(|(value, argument)| self.written(value, &argument.ty));
        let written = written.collect::<Step<_>>()?;
        self.emit(Kind::Primitive(op, written), ty)
    }

    /// The result, if it can be found without building a list.
    fn shortcut(&mut self, op: Primitive, values: &[Symbol], list: &Type, ty: &Type) -> Step<Option<Symbol>> {
        if op == Primitive::Concat {
            let (mut front, back) = (self.runs_of(&values[0], ty)?, self.runs_of(&values[1], ty)?);
            front.runs.extend(back.runs);
            return Ok(Some(Symbol::runs(front.runs, front.shuffled || back.shuffled)));
        }
        let Some(mut members) = values[0].members() else {
            return if op == Primitive::Len { self.length(&values[0]) } else { Ok(None) };
        };
        self.spend(members.len() / 16)?;
        let (length, number) = (members.len() as i64, |at: usize| values.get(at).and_then(Symbol::number));
        let is_constant = matches!(values[0], Symbol::Const(_));
        let has_numbers = list.member(0).is_scalar() && !is_constant;
        Ok(Some(match (op, number(1), number(2)) {
            (Primitive::Len, ..) => Symbol::int(length),
            (Primitive::Index | Primitive::Put, Some(index), _) if !(0..length).contains(&index) => {
                return self.fail(NO_INDEX);
            }
            (Primitive::Index, Some(index), _) => members.swap_remove(index as usize),
            (Primitive::Index, None, _) if !is_constant || !ty.is_scalar() => {
                self.pick(&members, &values[1], ty)?
            }
            (Primitive::Put, Some(index), _) => {
                members[index as usize] = values[2].clone();
                Symbol::list(members)
            }
            (Primitive::Put, None, _) => self.put(members, &values[1], &values[2], ty)?,
            (Primitive::Slice, Some(from), Some(to)) => {
                let [from, to] = [from, to].map(|end| end.clamp(0, length) as usize);
                Symbol::list(members[from..to.max(from)].to_vec())
            }
            (Primitive::Sort, ..) if has_numbers => Symbol::list(self.sorted(members)?),
            (Primitive::Distinct, ..) if has_numbers => self.distinct(members)?,
            _ => return Ok(None),
        }))
    }

    fn length(&mut self, list: &Symbol) -> Step<Option<Symbol>> {
        let Symbol::Runs(list) = list else { return Ok(None) };
        let mut length = Symbol::int(0);
        for run in &list.runs {
            let one = Run { clauses: run.clauses.clone(), member: Symbol::int(1) };
            let count = self.total(Fold::Sum, one)?;
            length = self.arith(Arith::Add, &length, &count)?;
        }
        Ok(Some(length))
    }

    /// Fails unless an unknown index lies in a list of this length.
    fn check_index(&mut self, index: &Symbol, length: usize) -> Step<()> {
        for (op, end) in [(Compare::Ge, 0), (Compare::Lt, length as i64)] {
            let inside = self.compare(op, index, &Symbol::int(end))?;
            self.choose(
                &inside,
                &Type::Int,
                |this, holds| if holds { Ok(Symbol::int(0)) } else { this.fail(NO_INDEX) },
            )?;
        }
        Ok(())
    }

    fn select(&mut self, test: &Symbol, [a, b]: [&Symbol; 2], ty: &Type) -> Step<Symbol> {
        self.choose(test, ty, |_, holds| Ok(if holds { a } else { b }.clone()))
    }

    /// The member at an unknown index.
    fn pick(&mut self, members: &[Symbol], index: &Symbol, ty: &Type) -> Step<Symbol> {
        self.check_index(index, members.len())?;
        let Some((last, earlier)) = members.split_last() else { return self.fail(NO_INDEX) };
        let mut picked = last.clone();
        for (at, member) in earlier.iter().enumerate().rev() {
            let here = self.compare(Compare::Eq, index, &Symbol::int(at as i64))?;
            picked = self.select(&here, [member, &picked], ty)?;
        }
        Ok(picked)
    }

    fn put(&mut self, mut members: Vec<Symbol>, index: &Symbol, new: &Symbol, ty: &Type) -> Step<Symbol> {
        self.check_index(index, members.len())?;
        for (at, member) in members.iter_mut().enumerate() {
            let here = self.compare(Compare::Eq, index, &Symbol::int(at as i64))?;
            *member = self.select(&here, [new, member], ty.member(at))?;
        }
        Ok(Symbol::list(members))
    }

    /// Insertion as a network, whose steps do not depend on the numbers.
    fn sorted(&mut self, mut members: Vec<Symbol>) -> Step<Vec<Symbol>> {
        for at in (1..members.len()).flat_map(|new| (0..new).rev()) {
            let low = self.arith(Arith::Min, &members[at], &members[at + 1])?;
            members[at + 1] = self.arith(Arith::Max, &members[at], &members[at + 1])?;
            members[at] = low;
        }
        Ok(members)
    }

    fn distinct(&mut self, members: Vec<Symbol>) -> Step<Symbol> {
        let (members, mut runs) = (self.sorted(members)?, Vec::new());
        for (at, member) in members.iter().enumerate() {
            let mut clauses = Vec::new();
            if at > 0 {
                let is_new = self.compare(Compare::Ne, member, &members[at - 1])?;
                clauses.push(Clause::If(self.written(&is_new, &Type::Bool)?));
            }
            runs.push(Run { clauses, member: member.clone() });
        }
        Ok(Symbol::runs(runs, false))
    }
}
