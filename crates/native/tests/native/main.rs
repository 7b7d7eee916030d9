//! Native code against the interpreter: the same options in the same order, the same endings, the same errors.

mod arithmetic;
mod collections;
mod kernels;
mod limits;
mod random;

use std::collections::HashSet;
use std::sync::Arc;

use grundy_lang::flat::{self, Options};
use grundy_lang::rules::Verdict;
use grundy_lang::{Error, Evaluator, Interpreter, Rules, notation, simplify};
use grundy_native::Native;
use grundy_theory::{Budget, Player};

fn parse(text: &str) -> Arc<Rules> {
    Arc::new(grundy_lang::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

/// Everything that an evaluator says of a part.
#[derive(Debug, PartialEq)]
struct Account {
    ending: Result<Option<Verdict>, String>,
    options: [Result<Vec<i64>, String>; 2],
    scores: Vec<Result<i64, String>>,
}

fn account(evaluator: &mut dyn Evaluator, rules: &Rules, part: &[i64]) -> Account {
    let message = |error: Error| error.to_string();
    let options = [Player::Left, Player::Right].map(|mover| {
        let mut out = Options::new(&Budget::default());
        out.push(7, &[]).unwrap();
        let result = evaluator.options(part, mover, &mut out);
        assert!(out.words.starts_with(&[2, 7]) && (result.is_ok() || out.words.len() == 2));
        result.map(|()| out.words.split_off(2)).map_err(message)
    });
    let scores = 0..rules.stages[part[1] as usize].final_scores.len();
    let scores = scores.map(|index| evaluator.final_score(part, index).map_err(message)).collect();
    Account { ending: evaluator.ending(part).map_err(message), options, scores }
}

/// Compares the evaluators on the starts and on up to `more` parts that play reaches, for the rules as written
/// and as simplified. Returns how many parts had options, and how many an error.
fn compare(text: &str, written: &Arc<Rules>, starts: &[Vec<i64>], more: usize) -> (usize, usize) {
    let (mut moving, mut failing) = (0, 0);
    for rules in [written.clone(), Arc::new(simplify(written))] {
        let mut native = Native::new(rules.clone(), Budget::default()).unwrap();
        let mut interpreter = Interpreter::new(rules.clone(), Budget::default());
        let (mut pending, mut seen) = (starts.to_vec(), HashSet::new());
        while let Some(part) = pending.pop() {
            let expected = account(&mut interpreter, &rules, &part);
            let position = notation::sum(&rules, &part);
            assert_eq!(account(&mut native, &rules, &part), expected, "at {position} in\n{text}");
            moving += usize::from(expected.options[0].as_ref().is_ok_and(|words| !words.is_empty()));
            failing += usize::from(expected.options[0].is_err());
            let sums = expected.options.iter().flatten().flat_map(|words| flat::options(words));
            for part in sums.flat_map(|(_, sum)| flat::parts(sum)) {
                if seen.len() < more && seen.insert(part.to_vec()) {
                    pending.push(part.to_vec());
                }
            }
        }
    }
    (moving, failing)
}
