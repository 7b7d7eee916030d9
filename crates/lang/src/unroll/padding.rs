//! A list that may shrink, as a fixed number of fields of which the last hold a mark for "no member".
//!
//! The moves are unrolled once for each length, behind a test for that length.

use super::symbol::{Run, SHUFFLED, Symbol};
use super::{Frame, Step, Unroller, decline};
use crate::expr::{Arith, Clause, Compare, Expr, Kind, Local};
use crate::rules::{Field, Stage};
use crate::value::Type;

pub(super) struct Padding {
    /// The written field.
    pub field: usize,
    pub mark: i64,
    /// Whether the mark is in the field's range, so that a member could be mistaken for it.
    is_in_range: bool,
    /// The unrolled fields that stand for the list.
    places: Vec<Symbol>,
    /// How many of them are members in the rules being written.
    length: usize,
}

impl Padding {
    pub fn new(field: usize, mark: i64) -> Self {
        Self { field, mark, is_in_range: false, places: Vec::new(), length: 0 }
    }
}

fn number(bound: &Option<Expr>) -> Option<i64> {
    bound.as_ref()?.constant()?.int()
}

impl Unroller<'_> {
    /// Widens the ranges of a stage's fields to hold the mark, and writes its lines for each length.
    pub(super) fn padded_lines(
        &mut self,
        mut padding: Padding,
        stage: &mut Stage,
        frame: &mut Frame,
    ) -> Step<()> {
        let mut bounds = stage.fields.iter().flat_map(|field| field.low.iter().chain(&field.high));
        if !bounds.all(|bound| bound.constant().is_some()) || !self.stage.final_scores.is_empty() {
            return decline("a list may shrink, and a range or a score depends on the position");
        }
        padding.places = frame[padding.field].members().unwrap_or_default();
        let (mark, places) = (padding.mark, padding.places.clone());
        for Field { low, high, ty, .. } in &mut stage.fields[padding.field..][..places.len()] {
            let gap = number(low).and_then(|low| low.checked_sub(mark)).filter(|gap| (0..=1).contains(gap));
            if gap.is_none()
                || *ty != Type::Int
                || mark == i64::MIN
                || number(high).is_some_and(|high| high < mark)
            {
                return decline("a list may shrink, and its numbers have no least value");
            }
            (padding.is_in_range, *low) = (gap == Some(0), Some(Expr::int(mark, self.span)));
        }
        let field = padding.field;
        self.padding = Some(padding);
        for length in 0..=places.len() {
            self.padding.iter_mut().for_each(|padding| padding.length = length);
            frame[field] = Symbol::list(places[..length].to_vec());
            let edges = [(places[..length].last(), Compare::Gt), (places.get(length), Compare::Le)];
            let mut tests = Vec::new();
            for (place, op) in edges {
                if let Some(place) = place {
                    tests.push(Expr::compare(
                        op,
                        self.written(place, &Type::Int)?,
                        Expr::int(mark, self.span),
                    ));
                }
            }
            self.lines(&tests, stage, frame)?;
        }
        Ok(())
    }

    /// The fields for a list in an option, if it is sure to fit them.
    pub(super) fn padded(&mut self, list: &Symbol, ty: &Type) -> Step<Option<Vec<Symbol>>> {
        let runs = self.runs_of(list, ty)?;
        let Some(Padding { mark, places, length, .. }) = &self.padding else { return Ok(None) };
        let has_loop = |run: &Run| run.clauses.iter().any(super::loops::is_loop);
        if runs.shuffled {
            return decline(SHUFFLED);
        } else if runs.runs.len() > places.len() || runs.runs.iter().any(has_loop) {
            return Ok(None);
        }
        // A field that holds the mark already is best left as it is.
        let mut fields = places.clone();
        fields[..*length].fill(Symbol::int(*mark));
        for (field, run) in fields.iter_mut().zip(runs.runs) {
            *field = self.member_or_mark(&run.clauses, &run.member)?;
        }
        Ok(Some(fields))
    }

    fn member_or_mark(&mut self, clauses: &[Clause], member: &Symbol) -> Step<Symbol> {
        let Some(Padding { mark, is_in_range, places, length, .. }) = &self.padding else {
            return Ok(member.clone());
        };
        let (below, mark, is_in_range) = (Symbol::int(mark - 1), Symbol::int(*mark), *is_in_range);
        let is_old = places[..*length].iter().any(|old| old.is(member));
        match clauses {
            [Clause::If(test)]
                if is_in_range
                    && self.extreme(test, member, &mark) == Some(Arith::Max)
                    && self.is_strict(test) =>
            {
                self.arith(Arith::Max, member, &mark)
            }
            [Clause::If(test), rest @ ..] => {
                let test = self.emit(test.kind.clone(), &Type::Bool)?;
                self.choose(&test, &Type::Int, |this, holds| {
                    if holds { this.member_or_mark(rest, member) } else { Ok(mark.clone()) }
                })
            }
            [binding, rest @ ..] => {
                self.block.push(binding.clone());
                self.member_or_mark(rest, member)
            }
            [] if is_old => Ok(member.clone()),
            // A member that equals the mark either has no form, or puts the option out of range.
            [] => {
                let is_mark = self.compare(Compare::Eq, member, &mark)?;
                self.choose(&is_mark, &Type::Int, |this, holds| match holds {
                    true if is_in_range => this.fail("a member looks like the end of its list"),
                    true => Ok(below.clone()),
                    false => Ok(member.clone()),
                })
            }
        }
    }

    fn is_strict(&self, test: &Expr) -> bool {
        matches!(self.definition(test), Some(Kind::Compare(Compare::Lt | Compare::Gt, ..)))
    }

    /// What the block binds a variable to.
    pub(super) fn definition(&self, variable: &Expr) -> Option<&Kind> {
        let is_it = |bound: &Local| matches!(variable.kind, Kind::Local(read) if read == *bound);
        self.block.iter().rev().find_map(|clause| match clause {
            Clause::Let(bound, value) if is_it(bound) => Some(&value.kind),
            _ => None,
        })
    }
}
