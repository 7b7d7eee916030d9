//! Quantum moves, under the five rulesets of Dorbec and Mhalla.
//!
//! A position is a set of classical positions, its realisations. A move plays a set of labels, and leads to
//! every result of one of them in a realisation where it is legal. Labels tie moves to places, so no symmetry
//! applies. The realisations are held as options are, in ascending order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_lang::rules::Verdict;
use grundy_lang::{Error, Evaluator, Interpreter, Rules, Value, flat};
use grundy_theory::{Budget, Compound, Lease, Player};
use hashbrown::HashMap;

use super::{Emit, Phase, Sums};
use crate::key::Key;

/// When a move may play a single label.
#[derive(Clone, Copy)]
enum Ruleset {
    /// Never.
    A,
    /// When it is the only label available.
    B,
    /// When it is legal in every realisation.
    C,
    /// When it is legal in every realisation that still has a move.
    CPrime,
    /// Always.
    D,
}

/// The part that a move is made in, and its text or else its rule and loop variables.
type Label = (usize, Result<String, (i64, usize, Vec<Value>)>);

/// A realisation's moves: the number of each one's label, and the sum that it leads to.
type Moves = Arc<[(usize, Vec<i64>)]>;

/// A set of results, as bits.
type Results = Vec<u64>;

pub struct Quantum {
    ruleset: Ruleset,
    /// The most labels in one move.
    width: usize,
    interpreter: Interpreter,
    labels: HashMap<Label, usize>,
    moves: HashMap<(Vec<i64>, Player), Moves>,
    lease: Lease,
}

/// What the quantum operator wraps, for these realisations.
pub fn superposition(realisations: impl IntoIterator<Item = Vec<i64>>) -> Vec<i64> {
    let mut words = Vec::new();
    for sum in realisations.into_iter().collect::<BTreeSet<_>>() {
        flat::record(&mut words, 0, |out| out.extend(sum));
    }
    words
}

impl Quantum {
    pub fn new(rules: &Arc<Rules>, ruleset: &Value, width: &Value, budget: &Budget) -> Result<Self, Error> {
        let ruleset = match ruleset.text().to_uppercase().as_str() {
            "A" => Ruleset::A,
            "B" => Ruleset::B,
            "C" => Ruleset::C,
            "C'" | "C’" | "C′" => Ruleset::CPrime,
            "D" => Ruleset::D,
            other => {
                return Err(Error::input(format!(
                    "there is no quantum ruleset `{other}`: choose A, B, C, C' or D"
                )));
            }
        };
        let width = match width.int() {
            Some(0) => usize::MAX,
            Some(width @ 2..) => width as usize,
            _ => {
                return Err(Error::input("the width of quantum moves must be at least 2, or 0 for no limit"));
            }
        };
        let mut ends = rules.stages.iter().flat_map(|stage| &stage.ends);
        if rules.has_scores() || ends.any(|end| end.verdict != Verdict::LastMoverWins) {
            return Err(Error::input(
                "quantum moves have no meaning for scores, or for an `end` other than `last mover wins`: the realisations could disagree",
            ));
        }
        if rules.convention.compound != Compound::Disjunctive {
            return Err(Error::input(
                "quantum moves need the disjunctive sum, in which a label names one part",
            ));
        }
        let (interpreter, lease) = (Interpreter::new(rules.clone(), budget.clone()), budget.lease());
        Ok(Self { ruleset, width, interpreter, labels: HashMap::new(), moves: HashMap::new(), lease })
    }

    fn moves_of(&mut self, sum: &[i64], mover: Player) -> Result<Moves, Error> {
        if let Some(moves) = self.moves.get(&(sum.to_vec(), mover)) {
            return Ok(moves.clone());
        }
        let (mut moves, mut start) = (Vec::new(), 0);
        for (index, part) in flat::parts(sum).enumerate() {
            if self.interpreter.ending(part)?.is_none() {
                self.interpreter.attempts(part, mover, true, &mut |attempt| {
                    let Ok(result) = attempt.result else { return Ok(()) };
                    let (label, fresh) =
                        (attempt.label.ok_or((part[1], attempt.rule, attempt.choices)), self.labels.len());
                    self.lease.grow(256 + 8 * (sum.len() + result.len()))?;
                    let number = *self.labels.entry((index, label)).or_insert(fresh);
                    moves.push((number, [&sum[..start], result, &sum[start + part.len()..]].concat()));
                    Ok(())
                })?;
            }
            start += part.len();
        }
        Ok(self.moves.entry((sum.to_vec(), mover)).or_insert(moves.into()).clone())
    }

    /// The distinct unions of two to `width` of the sets.
    fn unions(&self, sets: &[&Results]) -> Result<BTreeSet<Results>, Error> {
        let (mut fewest, mut lease) = (BTreeMap::<Results, usize>::new(), self.lease.budget().lease());
        for (index, set) in sets.iter().enumerate() {
            let earlier = sets[..index]
                .iter()
                .map(|&single| (single, 1))
                .chain(fewest.iter().map(|(union, &n)| (union, n)));
            let joined = |other: &Results| other.iter().zip(*set).map(|(a, b)| a | b).collect::<Results>();
            lease.resize((2 * fewest.len() + index) * (96 + 8 * set.len()))?;
            lease.budget().check()?;
            let more: Vec<_> =
                earlier.filter(|&(_, n)| n < self.width).map(|(other, n)| (joined(other), n + 1)).collect();
            for (union, count) in more {
                fewest.entry(union).and_modify(|known| *known = count.min(*known)).or_insert(count);
            }
        }
        Ok(fewest.into_keys().collect())
    }
}

impl Phase for Quantum {
    fn shows_inner(&self) -> bool {
        false
    }

    fn options(
        &mut self,
        _: &mut Sums,
        state: i64,
        inner: &[i64],
        mover: Player,
        emit: &mut Emit<'_>,
    ) -> Result<(), Error> {
        let all =
            flat::options(inner).map(|(_, sum)| self.moves_of(sum, mover)).collect::<Result<Vec<_>, _>>()?;
        let mut results: Vec<&[i64]> =
            all.iter().flat_map(|moves| moves.iter().map(|(_, sum)| sum.as_slice())).collect();
        results.sort_unstable();
        results.dedup();
        // For each label: its results, and the realisations where it is legal.
        let mut labels = BTreeMap::<usize, (Results, Vec<usize>)>::new();
        for (realisation, moves) in all.iter().enumerate() {
            for (label, sum) in moves.iter() {
                let (set, legal) =
                    labels.entry(*label).or_insert_with(|| (vec![0; results.len().div_ceil(64)], Vec::new()));
                let bit = results.partition_point(|result| *result < sum.as_slice());
                set[bit / 64] |= 1 << (bit % 64);
                legal.extend((legal.last() != Some(&realisation)).then_some(realisation));
            }
        }
        let mut options = self.unions(&labels.values().map(|(set, _)| set).collect::<Vec<_>>())?;
        let living = all.iter().filter(|moves| !moves.is_empty()).count();
        let may_stand_alone = |legal: usize| match self.ruleset {
            Ruleset::A => false,
            Ruleset::B => labels.len() == 1,
            Ruleset::C => legal == all.len(),
            Ruleset::CPrime => legal == living,
            Ruleset::D => true,
        };
        options.extend(
            labels.values().filter(|(_, legal)| may_stand_alone(legal.len())).map(|(set, _)| set.clone()),
        );
        let mut words = Vec::new();
        for set in options {
            words.clear();
            for (_, sum) in results.iter().enumerate().filter(|(bit, _)| set[bit / 64] >> (bit % 64) & 1 != 0)
            {
                flat::record(&mut words, 0, |out| out.extend_from_slice(sum));
            }
            emit(0, state, &words)?;
        }
        Ok(())
    }

    fn key(&mut self, _: &mut Sums, inner: &[i64], key: &mut Key) {
        key.count(inner.len());
        key.numbers(inner.iter().copied());
    }
}
