//! The positions that a question needs, and an order in which their options come first.
//!
//! Both are proved for the moves that were read. The other moves are only sampled here, and are checked as the
//! table is filled.

use super::form::{Form, Interval};
use super::model::Model;
use super::system::System;
use crate::dense::sampler::Sampler;
use crate::dense::shape::Shape;
use crate::engine::Declined;

/// The largest weight tried in a sum of two fields.
const MAX_WEIGHT: i128 = 4;

/// How many short games are sampled, and their length.
const WALKS: usize = 6;
const WALK: usize = 3;

/// A field with fewer values makes poor rows.
const SHORT: i128 = 8;

/// No field may be further from zero, so that sums of them fit a word.
const FARTHEST: i128 = 1 << 40;

/// What is known of the moves: the inequalities that they keep, with the change in each field.
#[derive(Clone)]
pub struct Steps {
    read: Vec<(System, Vec<Form>)>,
    sampled: Vec<Vec<Form>>,
    /// About how many operations the sampled moves of a position take.
    pub work: f64,
}

/// A set of positions that no move leaves.
pub struct Domain {
    pub system: System,
    /// The box round it.
    pub fields: Vec<Interval>,
}

impl Steps {
    pub fn new(model: &Model, asked: &Shape, sampler: &mut Sampler) -> Self {
        let change =
            |option: &[Form]| option.iter().enumerate().map(|(at, to)| *to - Form::slot(at)).collect();
        let read = model.moves().map(|(system, option)| (system.clone(), change(option))).collect();
        let mut steps = Self { read, sampled: Vec::new(), work: 0.0 };
        for walk in (0..WALKS).filter(|_| model.has_rest()) {
            let mut point = asked.high.clone();
            for field in asked.fields().filter(|_| walk > 0) {
                point[field] = sampler.scattered(asked.low[field].min(0), asked.high[field]);
            }
            for _ in 0..WALK {
                let sample = sampler.sample(&point);
                let gap = |(&to, &from): (&i64, &i64)| Form::number(to) - Form::number(from);
                steps
                    .sampled
                    .extend(sample.options.iter().map(|to| to.iter().zip(&point).map(gap).collect()));
                steps.work = steps.work.max(sample.work);
                let Some(next) = sampler.random.choice(sample.options) else { break };
                point = next;
            }
        }
        steps
    }

    fn samples_keep_down(&self, sum: &Form) -> bool {
        self.sampled.iter().all(|step| sum.at(step).as_number().is_some_and(|change| change <= 0))
    }

    /// Whether no move raises a weighted sum of the fields.
    fn keep_down(&self, sum: &Form) -> bool {
        self.samples_keep_down(sum) && self.read.iter().all(|(system, step)| system.keeps_down(sum.at(step)))
    }

    /// Keeps the moves that may leave a sum as it is.
    fn keep_level(&mut self, sum: &Form) {
        self.sampled.retain(|step| sum.at(step).as_number() == Some(0));
        self.read.retain_mut(|(system, step)| {
            system.require(sum.at(step));
            !system.is_void()
        });
    }

    /// Sums of `term` and other fields that no move raises.
    fn made_up_for(&self, term: Form, others: &[usize]) -> Vec<Form> {
        let signed = others.iter().flat_map(|&other| [Form::slot(other), -Form::slot(other)]);
        let pair =
            |other| (1..=MAX_WEIGHT).map(|weight| term.plus(weight, &other)).find(|sum| self.keep_down(sum));
        let all = |weight| others.iter().fold(term, |sum, &other| sum.plus(weight, &Form::slot(other)));
        let all = [1, 2].map(all).into_iter().find(|sum| others.len() > 1 && self.keep_down(sum));
        signed.filter_map(pair).chain(all).collect()
    }

    /// A set that holds the positions of `asked` that are in range.
    pub fn domain(&self, model: &Model, asked: &Shape) -> Result<Domain, Declined> {
        let corners: Vec<Interval> =
            asked.fields().map(|at| (asked.low[at].into(), asked.high[at].into())).collect();
        let fence = |sum: Form, most: i128| Form::number(most.max(sum.interval(&corners).1)) - sum;
        let (mut system, mut rising) = (model.ranges.clone(), Vec::new());
        for (field, sign) in asked.fields().flat_map(|field| [(field, 1), (field, -1)]) {
            let term = Form::slot(field) * sign;
            if self.keep_down(&term) {
                system.require(fence(term, i128::MIN));
                continue;
            }
            rising.push(term);
            if sign > 0 || model.ranges.most(term).is_none_or(|most| most > 0) {
                let others: Vec<usize> = asked.fields().filter(|&other| other != field).collect();
                system =
                    system.and(self.made_up_for(term, &others).into_iter().map(|sum| fence(sum, i128::MIN)));
            }
        }
        // A field also goes no further than a move can put it.
        for &term in rising.iter().filter(|term| self.samples_keep_down(term)) {
            if system.most(term).is_some_and(|most| most <= term.interval(&corners).1) {
                continue;
            }
            let reach = self.read.iter().try_fold(i128::MIN, |most, (moves, step)| {
                let raising =
                    [term.at(step) - Form::number(1)].into_iter().chain(system.rows.iter().copied());
                Some(most.max(moves.clone().and(raising).most(term + term.at(step))?))
            });
            system = system.and(reach.map(|most| fence(term, most)));
        }
        let fields = asked.fields().map(|field| extent(&system, Form::slot(field))).collect::<Option<_>>();
        Ok(Domain { fields: fields.ok_or("no bound was found on how far play takes the fields")?, system })
    }

    /// Sums by which every option comes before its position, as in a dictionary. Each comes with a field of
    /// weight 1 or -1 that no later sum reads.
    pub fn order(mut self, domain: &Domain) -> Result<Vec<(Form, usize)>, Declined> {
        self.read
            .iter_mut()
            .for_each(|(moves, _)| domain.system.rows.iter().for_each(|row| moves.require(*row)));
        self.read.retain(|(moves, _)| !moves.is_void());
        // Rows should be long, and run the way that a position's options do.
        let mut fields: Vec<usize> = (0..domain.fields.len()).collect();
        fields.sort_by_cached_key(|&field| {
            let along = |step: &[Form]| {
                step.iter().enumerate().all(|(at, change)| change.as_number().is_none() == (at == field))
            };
            let (low, high) = domain.fields[field];
            (high - low >= SHORT, self.read.iter().any(|(_, step)| along(step)), (high - low + 1).ilog2() / 2)
        });
        let mut axes = Vec::new();
        while !fields.is_empty() {
            let terms =
                fields.iter().flat_map(|&field| [1, -1].map(|sign| (Form::slot(field) * sign, field)));
            let with_others = |(term, field)| {
                let others: Vec<usize> = fields.iter().copied().filter(|&other| other != field).collect();
                Some((*self.made_up_for(term, &others).first()?, field))
            };
            let axis = terms
                .clone()
                .find(|axis| self.keep_down(&axis.0))
                .or_else(|| terms.clone().find_map(with_others));
            let Some(axis) = axis else { break };
            self.keep_level(&axis.0);
            fields.retain(|&field| field != axis.1);
            axes.push(axis);
        }
        let ordered = fields.is_empty() && self.read.is_empty() && self.sampled.is_empty();
        if ordered { Ok(axes) } else { Err("play can cycle, or follows no simple order of positions".into()) }
    }
}

/// Bounds on a form, unless they are far from zero.
pub fn extent(system: &System, form: Form) -> Option<Interval> {
    let (least, most) = (-system.most(-form)?, system.most(form)?);
    (-FARTHEST <= least && least <= most && most <= FARTHEST).then_some((least, most))
}
