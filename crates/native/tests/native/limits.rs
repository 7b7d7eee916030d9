//! Generated code stops at every limit, and needs no particular stack.

use grundy_lang::flat::{self, Options};
use grundy_lang::rules::MAX_CALL_DEPTH;
use grundy_lang::{Error, Evaluator};
use grundy_native::Native;
use grundy_theory::{Budget, Limits, Player, Stop};

use crate::{compare, parse};

fn options(text: &str, limits: Limits) -> Result<Vec<i64>, Error> {
    let budget = Budget::new(limits);
    let (mut native, mut out) = (Native::new(parse(text), budget.clone())?, Options::new(&budget));
    native.options(&flat::part(0, &[1.into()]), Player::Left, &mut out)?;
    Ok(out.words)
}

#[test]
fn endless_work_stops_at_the_time_limit() {
    for text in [
        "position n\nmove n - 1 for k in 1..10**18 if false",
        "position n\nmove 0 for a in 1..999, b in 1..999, c in 1..999, d in 1..999, e in 1..999 if a + e < n",
        "position n\nmove first(k for k in 1..10**18 if k < n)",
        "def f(n) = 0 if n == 0 else f(n - 1) + f(n - 1)\nposition n\nmove f(200)",
        "position n\nmove 0 for k in 1..10**6 if len(list(1..10**6 + k)) < n",
        "position n\nmove 0 for k in 1..10**6 if len(divisors(10**18 + k)) < n",
    ] {
        let limit = std::time::Duration::from_millis(40);
        let result = options(text, Limits { time: Some(limit), ..Limits::default() });
        assert!(matches!(result, Err(Error::Limit { stop: Stop::Time(_), .. })), "{text}: {result:?}");
    }
}

#[test]
fn long_work_is_finished() {
    let text = "position n\nmove count(k % 3 == n for k in 1..9_000_000)\nmove first(k for k in 5..10**18)";
    assert_eq!(options(text, Limits::default()).unwrap(), [5, 0, 3, 0, 3_000_000, 5, 0, 3, 0, 5]);
}

#[test]
fn large_lists_and_many_options_stop_at_the_memory_limit() {
    let limits = || Limits { memory: Some(1 << 20), ..Limits::default() };
    for rule in ["k for k in 1..10**18", "len(list(-10**18..9 * 10**18))", "len([[k] for k in 1..10**6])"] {
        let result = options(&format!("position n\nmove {rule}"), limits());
        assert!(matches!(result, Err(Error::Limit { stop: Stop::Memory(_), .. })), "{rule}: {result:?}");
    }
    let freed = "position n\nmove sum(len([k, j] + [n]) for k in 1..1000, j in [k, n] + list(1..998))";
    assert_eq!(options(freed, limits()).unwrap()[4], 3_000_000);
}

#[test]
fn recursion_has_the_same_depth_on_any_stack() {
    let text = "def f(n) = 0 if n == 0 else 1 + f(n - 1)\nposition n\nmove f(n)";
    let starts = [MAX_CALL_DEPTH - 1, MAX_CALL_DEPTH].map(|n| flat::part(0, &[(n as i64).into()]));
    let rules = parse(text);
    let small = std::thread::Builder::new().stack_size(96 << 10);
    let counts = small.spawn(move || compare(text, &rules, &starts, 0)).unwrap().join().unwrap();
    assert_eq!(counts, (2, 2));
}
