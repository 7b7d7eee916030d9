//! The game that the rules describe, with its declared symmetries used and checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use grundy_lang::flat::{self, HEADER, Options};
use grundy_lang::rules::{Field, Verdict};
use grundy_lang::{Diagnostic, Error, Evaluator, Rules, notation};
use grundy_theory::{Budget, Player};

use super::packing::Packer;
use super::symmetry;
use super::{Game, Points};
use crate::key::Key;

/// Symmetries are checked at this many positions, the first that are met.
const FIRST_CHECKS: u64 = 200;

/// After those, one position in this many is checked. It is prime, so as not to fall in step with a search.
const CHECK_STRIDE: u64 = 1021;

pub struct Written {
    rules: Arc<Rules>,
    evaluator: Box<dyn Evaluator>,
    budget: Budget,
    has_ends: bool,
    /// For each stage: how many fields at its front are scalars, which are packed together, and the others.
    packers: Vec<(usize, Vec<Packer>)>,
    /// Positions left until the next check of symmetry, and checks so far.
    until_check: u64,
    checks: u64,
}

/// All that play can tell of a position in one step. Each option's sum is kept, to be shown.
struct Behaviour {
    ending: Option<Verdict>,
    points: Points,
    options: BTreeMap<(i64, Vec<Key>), Vec<i64>>,
}

impl Written {
    pub fn new(rules: Arc<Rules>, evaluator: Box<dyn Evaluator>, budget: Budget) -> Self {
        let packers = |fields: &[Field]| {
            let scalars = fields.iter().take_while(|field| field.ty.is_scalar()).count();
            (scalars, fields[scalars..].iter().map(Packer::new).collect())
        };
        Self {
            evaluator,
            budget,
            has_ends: rules.has_ends(),
            packers: rules.stages.iter().map(|stage| packers(&stage.fields)).collect(),
            until_check: if rules.has_symmetry() { 0 } else { u64::MAX },
            checks: 0,
            rules,
        }
    }

    fn behaviour(&mut self, part: &[i64], mover: Player) -> Result<Behaviour, Error> {
        let (ending, mut out) = (self.evaluator.ending(part)?, Options::new(&self.budget));
        if ending.is_none() {
            self.evaluator.options(part, mover, &mut out)?;
        }
        let points = if out.is_empty() { self.final_points(part, mover)? } else { [0, 0] };
        let mut options = BTreeMap::new();
        for (score, sum) in out.iter() {
            let key = |part| {
                let mut key = Key::default();
                self.key(part, &mut key);
                key
            };
            let mut keys: Vec<Key> = flat::parts(sum).map(key).collect();
            keys.sort_unstable();
            options.entry((score, keys)).or_insert_with(|| sum.to_vec());
        }
        Ok(Behaviour { ending, points, options })
    }

    /// Refuses rules that treat a position and one of its images differently.
    #[cold]
    fn check_symmetry(&mut self, part: &[i64], mover: Player) -> Result<(), Error> {
        self.checks += 1;
        self.until_check = if self.checks < FIRST_CHECKS { 0 } else { CHECK_STRIDE - 1 };
        let (rules, own, mut at) = (self.rules.clone(), self.behaviour(part, mover)?, HEADER);
        for field in &rules.stages[part[1] as usize].fields {
            let end = at + flat::size(&field.ty, &part[at..]);
            let symmetric = !field.symmetry.is_trivial();
            for image in symmetric
                .then(|| symmetry::images(&field.ty, field.symmetry, &part[at..end]))
                .into_iter()
                .flatten()
            {
                let mut twin = Vec::new();
                flat::record(&mut twin, part[1], |out| {
                    out.extend([&part[HEADER..at], &image, &part[end..]].concat())
                });
                let other = self.behaviour(&twin, mover)?;
                if let Some(difference) = self.difference((part, &own), (&twin, &other)) {
                    let (a, b) = (notation::sum(&rules, part), notation::sum(&rules, &twin));
                    let message = format!(
                        "the rules break the symmetry of `{}`: {a} and {b} should be the same position, but {difference}",
                        field.name
                    );
                    let help = "declare the field without that symmetry (a `list`, not a `bag` or `ring`), or mend the rule";
                    return Err(rules.sources.attach(Diagnostic::at(field.span, message).help(help)).into());
                }
            }
            at = end;
        }
        Ok(())
    }

    fn difference(&self, a: (&[i64], &Behaviour), b: (&[i64], &Behaviour)) -> Option<String> {
        if a.1.ending != b.1.ending {
            return Some("they do not end the game in the same way".into());
        }
        let extra = [(a, b), (b, a)].into_iter().find_map(|((from, own), (_, other))| {
            let (_, to) = own.options.iter().find(|(option, _)| !other.options.contains_key(*option))?;
            Some(format!(
                "only {} has a move like that to {}",
                notation::sum(&self.rules, from),
                notation::sum(&self.rules, to)
            ))
        });
        extra.or((a.1.points != b.1.points).then(|| "their final scores differ".into()))
    }

    #[inline]
    fn sample(&mut self, part: &[i64], mover: Player) -> Result<(), Error> {
        match self.until_check.checked_sub(1) {
            Some(left) => self.until_check = left,
            None => self.check_symmetry(part, mover)?,
        }
        Ok(())
    }
}

impl Game for Written {
    fn ending(&mut self, part: &[i64]) -> Result<Option<Verdict>, Error> {
        let ending = if self.has_ends { self.evaluator.ending(part)? } else { None };
        if ending.is_some() {
            self.sample(part, Player::Left)?;
        }
        Ok(ending)
    }

    fn options(&mut self, part: &[i64], mover: Player, out: &mut Options) -> Result<(), Error> {
        self.evaluator.options(part, mover, out)?;
        self.sample(part, mover)
    }

    fn final_points(&mut self, part: &[i64], mover: Player) -> Result<Points, Error> {
        let mut points = [0, 0];
        for (index, line) in self.rules.stages[part[1] as usize].final_scores.iter().enumerate() {
            points[usize::from(line.side != Some(mover))] +=
                i128::from(self.evaluator.final_score(part, index)?);
        }
        Ok(points)
    }

    fn key(&mut self, part: &[i64], key: &mut Key) {
        let stage = part[1] as usize;
        if self.packers.len() > 1 {
            key.count(stage);
        }
        let (scalars, packers) = &mut self.packers[stage];
        let (leading, mut words) = part[HEADER..].split_at(*scalars);
        if !leading.is_empty() {
            key.numbers(leading.iter().copied());
        }
        for packer in packers {
            words = &words[packer.pack(words, key)..];
        }
    }
}
