//! Moves by a list of offsets that does not depend on the position, such as the squares or the primes.

use std::collections::BTreeMap;

use grundy_lang::expr::{Expr, Kind, Primitive};
use grundy_lang::{Error, Interpreter, Value, numbers};
use grundy_theory::{Budget, Lease};

use super::form::{CHOICES, FIELDS, Form, Frame, Interval, SLOTS};
use super::intervals::{ANY, Intervals};
use super::model::Model;
use super::nest::Nest;
use super::read::{Case, Origin};
use super::space::Space;

/// The offsets that lead to one other row, or stay in the same.
pub struct Group {
    /// What a move takes from each coordinate but the last.
    outer: Vec<i64>,
    /// What it may take from the last, ascending.
    pub inner: Vec<i64>,
}

/// One end of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Position,
    Option,
}

/// A move goes by any of the offsets, from a position that meets some inequalities to an option that meets others.
pub struct Offsets {
    pub groups: Vec<Group>,
    /// By [`End`].
    rows: [Nest; 2],
    _lease: Lease,
}

/// The values of a rule's variables, with each loop cut short where the amounts outgrow the table.
pub fn variables(model: &Model, rule: usize, case: &Case, space: &Space) -> Vec<Interval> {
    let mut variables = model.variables(rule, &space.field_box);
    for origin in &case.origins {
        let Origin::Loop(local, None) = origin else { continue };
        let (mut kept, high) = variables[local.0];
        let mut dropped = high + 1;
        while dropped - kept > 1 {
            let (middle, mut tail) = (kept.midpoint(dropped), variables.clone());
            tail[local.0] = (middle, high);
            *if outgrows(case, tail, space) { &mut dropped } else { &mut kept } = middle;
        }
        variables[local.0].1 = kept;
    }
    variables
}

/// True only if, for such values of the variables, every move changes some field by more than it can change.
fn outgrows(case: &Case, locals: Vec<Interval>, space: &Space) -> bool {
    let (mut intervals, mut slots) = (Intervals { locals, safe: true }, [(0, 0); SLOTS]);
    for (slot, origin) in CHOICES.zip(&case.origins) {
        slots[slot] = match origin {
            Origin::Loop(local, _) => intervals.locals[local.0],
            Origin::Opaque(expr) => intervals.of(expr),
            Origin::Quotient(form, divisor) => {
                let ends = <[i128; 2]>::from(form.interval(&slots));
                ends.map(|end| end.div_euclid(*divisor).clamp(ANY.0, ANY.1)).into()
            }
        };
    }
    case.result.iter().zip(&space.field_box).any(|(result, (low, high))| {
        let (least, most) = result.interval(&slots);
        least > high - low || most < low - high
    })
}

/// How many bindings of its loops must be tried to list the offsets of a case.
pub fn bindings(case: &Case, variables: &[Interval]) -> f64 {
    let values = |origin: &Origin| match origin {
        Origin::Loop(_, Some(members)) => members.len() as f64,
        Origin::Loop(local, None) => (variables[local.0].1 - variables[local.0].0 + 1) as f64,
        _ => 1.0,
    };
    case.origins.iter().map(values).product()
}

impl Offsets {
    /// None if the conditions of the moves do not fall apart into those on the position and those on the option.
    pub fn new(
        model: &Model,
        rule: usize,
        case: &Case,
        space: &Space,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let (of_position, of_choice): (Vec<Form>, Vec<Form>) =
            case.system.rows.iter().partition(|row| !row.reads(CHOICES));
        let (mixed, conditions): (Vec<Form>, Vec<Form>) =
            of_choice.iter().partition(|row| row.reads(0..FIELDS));
        let taken: Vec<Form> = case.result.iter().enumerate().map(|(at, to)| Form::slot(at) - *to).collect();
        // With the option in the slots of the fields, a row reads the same wherever the rest of it is constant.
        let before: Vec<Form> = taken.iter().enumerate().map(|(at, taken)| Form::slot(at) + *taken).collect();
        let mixed: Vec<Form> = mixed.iter().map(|row| row.at(&before)).collect();
        let steps: Vec<Form> = space.axes.iter().map(|axis| axis.at(&taken)).collect();
        if mixed.iter().chain(&steps).any(|form| form.wild) {
            return Ok(None);
        }
        let (mut rests, mut lease) = (vec![(i128::MAX, i128::MIN); mixed.len()], budget.lease());
        let (mut groups, mut offset) = (BTreeMap::<Vec<i64>, Vec<i64>>::new(), Vec::new());
        let spans: Vec<u128> =
            space.layout.low().iter().zip(space.layout.high()).map(|(a, b)| (b - a) as u128).collect();
        let listed = Lister::new(model, rule, case, space, budget).list(0, &mut |lister| {
            let fits = steps.iter().zip(&spans).all(|(step, &span)| lister.form(step).unsigned_abs() <= span);
            if !fits || conditions.iter().any(|row| lister.form(row) < 0) || !lister.passes()? {
                return Ok(());
            }
            for (rest, row) in rests.iter_mut().zip(&mixed) {
                *rest = (rest.0.min(lister.form(row)), rest.1.max(lister.form(row)));
            }
            offset.clear();
            offset.extend(steps.iter().map(|step| lister.form(step) as i64));
            let outer = &offset[..space.inner()];
            if !groups.contains_key(outer) {
                lease.grow(2 * size_of::<Group>() + size_of_val(outer))?;
            }
            let inner = groups.entry(outer.to_vec()).or_default();
            lease.reserve(inner, 1)?;
            inner.push(offset[space.inner()]);
            Ok(())
        });
        match listed {
            Err(Error::Input(_)) => return Ok(None),
            other => other?,
        }
        let Some(of_option) = on_option(&mixed, &rests, &space.field_box) else { return Ok(None) };
        let group = |(outer, mut inner): (Vec<i64>, Vec<i64>)| {
            inner.sort_unstable();
            inner.dedup();
            Group { outer, inner }
        };
        let (groups, rows) = (groups.into_iter().map(group).collect(), space.rows_where(&of_position));
        Ok(rows.zip(space.rows_where(&of_option)).map(|rows| Self {
            groups,
            rows: rows.into(),
            _lease: lease,
        }))
    }

    /// The part of the row through `point` where moves may have the given end.
    #[inline]
    pub fn span(&self, end: End, point: &Frame) -> (i64, i64) {
        self.rows[end as usize].span(point)
    }

    /// The same for the row that a group links with that of `point`, and the cell of its coordinate 0.
    #[inline]
    pub fn far_span(&self, end: End, group: &Group, point: &Frame, space: &Space) -> ((i64, i64), i64) {
        let (mut far, sign) = (*point, if end == End::Option { -1 } else { 1 });
        far.iter_mut().zip(&group.outer).for_each(|(at, taken)| *at += sign * taken);
        space.part_of_row(&self.rows[end as usize], &mut far)
    }

    pub fn has_move(&self, point: &Frame, space: &Space) -> bool {
        let (here, (low, high)) = (point[space.inner()], self.span(End::Position, point));
        (low..=high).contains(&here)
            && self.groups.iter().any(|group| {
                let ((low, high), _) = self.far_span(End::Option, group, point, space);
                !group.between(here - high, here - low).is_empty()
            })
    }
}

impl Group {
    #[inline]
    pub fn between(&self, least: i64, most: i64) -> &[i64] {
        let above = &self.inner[self.inner.partition_point(|&taken| taken < least)..];
        &above[..above.partition_point(|&taken| taken <= most)]
    }
}

/// The rows whose rest, the part that is not of the option, is the same for every offset. None unless they imply
/// the other rows.
fn on_option(rows: &[Form], rests: &[Interval], fields: &[Interval]) -> Option<Vec<Form>> {
    let (mut fixed, mut varying) = (Vec::new(), Vec::new());
    for (row, &(least, most)) in rows.iter().zip(rests).filter(|(_, rest)| rest.0 <= rest.1) {
        let mut strictest = Form { constant: least, ..*row };
        strictest.terms[CHOICES].fill(0);
        if least == most { &mut fixed } else { &mut varying }.push(strictest);
    }
    let implied = |row: &Form| {
        row.interval(fields).0 >= 0
            || fixed.iter().any(|known| known.terms == row.terms && known.constant <= row.constant)
    };
    varying.iter().all(implied).then_some(fixed)
}

/// Runs through the values of the unknowns of a case.
struct Lister<'a> {
    case: &'a Case,
    variables: Vec<Interval>,
    /// The unknowns by slot, and the loop variables by their place in the rule's frame.
    unknowns: [i128; SLOTS],
    frame: Vec<Value>,
    interpreter: Interpreter,
    budget: &'a Budget,
    tried: u64,
}

type Visit<'v, 'a> = dyn FnMut(&mut Lister<'a>) -> Result<(), Error> + 'v;

impl<'a> Lister<'a> {
    fn new(model: &Model, rule: usize, case: &'a Case, space: &Space, budget: &'a Budget) -> Self {
        let variables = variables(model, rule, case, space);
        let (frame, interpreter) =
            (vec![Value::FALSE; variables.len()], Interpreter::new(model.rules.clone(), budget.clone()));
        Self { case, variables, unknowns: [0; SLOTS], frame, interpreter, budget, tried: 0 }
    }

    /// Visits each binding of the unknowns from the given one on.
    fn list(&mut self, place: usize, visit: &mut Visit<'_, 'a>) -> Result<(), Error> {
        let Some(origin) = self.case.origins.get(place) else {
            self.tried += 1;
            if self.tried.is_multiple_of(1 << 12) {
                self.budget.check()?;
            }
            return visit(self);
        };
        let mut with = |this: &mut Self, value: i128| {
            if let Origin::Loop(local, _) = origin {
                this.frame[local.0] = Value::Int(value as i64);
            }
            this.unknowns[CHOICES.start + place] = value;
            this.list(place + 1, visit)
        };
        match origin {
            Origin::Loop(_, Some(members)) => {
                members.iter().try_for_each(|&member| with(self, member.into()))
            }
            Origin::Loop(local, None) => {
                let (low, high) = self.variables[local.0];
                (low..=high).try_for_each(|value| with(self, value))
            }
            Origin::Quotient(form, divisor) => with(self, self.form(form).div_euclid(*divisor)),
            Origin::Opaque(expr) => self.value(expr).and_then(|value| with(self, value.into())),
        }
    }

    /// The value of a form when every field is zero.
    fn form(&self, form: &Form) -> i128 {
        let slots = CHOICES.take(self.case.origins.len());
        slots.fold(form.constant, |sum, slot| sum + i128::from(form.terms[slot]) * self.unknowns[slot])
    }

    fn passes(&mut self) -> Result<bool, Error> {
        for (test, truth) in &self.case.tests {
            if (self.value(test)? != 0) != *truth {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn value(&mut self, expr: &Expr) -> Result<i64, Error> {
        match self.quickly(expr) {
            Some(value) => Ok(value),
            None => Ok(self.interpreter.eval(expr, &mut self.frame)?.int().unwrap_or_default()),
        }
    }

    /// Plain arithmetic, without the cost of starting the interpreter.
    fn quickly(&self, expr: &Expr) -> Option<i64> {
        match &expr.kind {
            Kind::Const(value) => value.int(),
            Kind::Local(local) => self.frame[local.0].int(),
            Kind::Arith(op, a, b) => numbers::arith(*op, self.quickly(a)?, self.quickly(b)?).ok(),
            Kind::Primitive(Primitive::Isqrt, of) => numbers::isqrt(self.quickly(&of[0])?).ok(),
            Kind::Primitive(Primitive::IsPrime, of) => Some(numbers::is_prime(self.quickly(&of[0])?).into()),
            _ => None,
        }
    }
}
