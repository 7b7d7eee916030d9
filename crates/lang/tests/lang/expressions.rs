use grundy_lang::{Error, NoLibrary, Program, Source, notation};
use grundy_theory::Budget;

const RULES: &str = "position n
def upto(k) = [] if k == 0 else upto(k - 1) + [k]
def twice(xs) = xs + xs
def depth(k) = 0 if k == 0 else 1 + depth(k - 1)
";

pub fn evaluate(text: &str) -> Result<String, Error> {
    let (source, budget) = (Source { name: "rules".into(), text: RULES.into() }, Budget::default());
    let query = Program::load(&source, &[], &[], &NoLibrary, &budget)?.query(text)?;
    Ok(notation::value(&query.constant(&budget)?, &query.expr.ty))
}

#[test]
fn expressions_have_their_values() {
    let mut wrong = Vec::new();
    for line in include_str!("expressions.txt").lines() {
        let (text, expected) = line.split_once(" => ").unwrap();
        let found = evaluate(text).unwrap_or_else(|error| error.to_string());
        if found != expected {
            wrong.push(format!("{line}, but found {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let nested = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let chained = vec!["1"; 100_000].join("+");
    for (text, cause) in [
        (nested.as_str(), "nested more than"),
        (chained.as_str(), "nested more than"),
        ("depth(10001)", "more than 10000 deep"),
        ("9 ** 9 ** 9", "at most 1048576 bits"),
        ("1e99999999999", "digits"),
        ("len(list(1..10**30))", "memory limit"),
    ] {
        let error = evaluate(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
