//! What each command prints.

use serde_json::{Value, json};

use crate::{root, run, run_in, run_with};

fn only(run: crate::Run) -> Value {
    assert_eq!(run.status, 0, "{}", run.err);
    let [line] = <[Value; 1]>::try_from(run.lines()).unwrap();
    line
}

#[test]
fn only_one_of_the_amc_walls_is_a_second_player_win() {
    let replies = run("solve kayles 6,1,1 6,2,1 6,2,2 6,3,1 6,3,2 --json").lines();
    let values: Vec<_> = replies.iter().map(|reply| json!([reply["outcome"], reply["grundy"]])).collect();
    assert_eq!(json!(values), json!([["N", 3], ["P", 0], ["N", 3], ["N", 1], ["N", 2]]));
    let options = only(run("solve kayles 6,2,1 --value options --json"));
    assert_eq!(options["options"].as_array().unwrap().len(), 9);
}

#[test]
fn the_running_total_has_its_contest_answers() {
    assert!(run("solve running-total 8").out.contains("The second player wins"));
    assert!(run("solve running-total 17").out.contains("The first player wins"));
    assert_eq!(
        run("ask running-total 'first(m for m in 2022.. if winning(m) and losing(m + 1))'").out,
        "2069\n"
    );
}

#[test]
fn results_read_well() {
    let partizan = "players Ann, Ben\nposition n\nAnn move n - 1\nBen move n - 2";
    let scoring = "position n\nmove n - k for k in [1, 2, 3, 6] scores k as \"take {k}\"";
    let cyclic = "position v\nmove w for w in [[], [0], [1, 3], [2]][v]";
    let runs = [
        run("solve nim 3 4 5"),
        run("solve nim 0 --play misere"),
        run("solve wythoff 3,5 4,4"),
        run("solve nim 3,5,6,7 --players 3 --play ranked"),
        run("solve nim 1,1,2 --players 3 --play unique-loser"),
        run("solve nim 1,3 --with pass"),
        run("solve 0.77 1e18"),
        run_with(partizan, "solve rules.game 5"),
        run_with(scoring, "solve rules.game 11"),
        run_with(cyclic, "solve rules.game 2"),
        run("table wythoff 0..3 0..4"),
        run("table kayles 5..21 --value outcome"),
        run("table nim 0..1 2x1..2"),
        run("table kayles 0..3 --csv"),
        run("table kayles 1..4 --bfile"),
        run("table kayles 0..100 --summary"),
        run_with(partizan, "table rules.game 0..2 --csv"),
        run("period .137"),
        run("period nim"),
        run("ask kayles 'grundy(27)' '[n for n in 0..3 if winning(split(n, 1))]' 'options(3)' '2 ** 70'"),
    ];
    insta::assert_snapshot!(runs.map(|run| format!("{}{}[{}]\n\n", run.out, run.err, run.status)).concat());
}

#[test]
fn positions_are_echoed_as_they_were_understood() {
    let bag = "position heaps: bag, spare = 2\nmove (heaps.replace(h, h - 1), spare) for h in heaps";
    for (rules, typed, expected) in [
        ("use wythoff", "3,5 '(3, 5)' [3,5] 3, 5 y=5,x=3", json!([[3, 5], [3, 5], [3, 5], [3, 5], [3, 5]])),
        ("use wythoff", "3,5 + 1,2 '3,5 + 1,2'", json!([[[3, 5], [1, 2]], [[3, 5], [1, 2]]])),
        ("use kayles", "6 2 1", json!([[6, 2, 1]])),
        ("use kayles", "10**18+1", json!([1_000_000_000_000_000_001i64])),
        ("use kayles", "1e3,1_000 3x2 []", json!([[1000, 1000], [2, 2, 2], []])),
        ("position a: int, b: int", "-3,2 '(-1, -2)'", json!([[-3, 2], [-1, -2]])),
        ("use running-total", "8", json!([[8, 1]])),
        ("position x in 0..9 = 7\nmove x + 1", "", json!([7])),
        (bag, "2x3,1 [] '([1], 0)'", json!([[3, 3, 1], [], {"heaps": [1], "spare": 0}])),
        ("position s: word\nmove s[1:] if len(s) > 0", "abba 007 ''", json!(["abba", "007", ""])),
        ("position b: grid\nmove b - [c] for c in cells(b)", "2x3 '#./##'", json!(["###/###", "#./##"])),
    ] {
        let run = run_with(rules, &format!("solve rules.game --json --value outcome {typed}"));
        let echoed: Vec<_> = run.lines().iter().map(|reply| reply["position"].clone()).collect();
        assert_eq!(json!(echoed), expected, "{typed}: {}", run.err);
    }
}

#[test]
fn positions_come_from_standard_input_in_any_encoding() {
    let text = "6 2 1\r\n\r\n  7  \r\nsix\r\n1,1";
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for input in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
        let run = run_in(root(), &["solve", "kayles", "-", "--json", "--value", "grundy"], input);
        let values: Vec<_> = run.lines().iter().map(|reply| reply["grundy"].clone()).collect();
        assert_eq!((json!(values), run.status), (json!([0, 2, null, 0]), 2));
    }
}

#[test]
fn summaries_agree_between_engines() {
    for table in [
        "wythoff 0..30 5..20",
        "kayles 0..500",
        "running-total 1..60 --value outcome",
        "nim 3x0..7",
        "nim 0..9 --play misere",
    ] {
        let [fast, plain] = ["auto", "reference"]
            .map(|engine| only(run(&format!("table {table} --summary --json --engine {engine}"))));
        for key in ["positions", "losing", "sum", "max"] {
            assert_eq!(fast[key], plain[key], "{table}");
        }
        let rows = run(&format!("table {table} --json")).lines();
        assert_eq!(
            json!([rows.len(), rows.iter().filter(|row| row["outcome"] == "P").count()]),
            json!([fast["positions"], fast["losing"]])
        );
    }
}

#[test]
fn a_table_leaves_out_tuples_that_a_dependent_range_excludes() {
    let run =
        run_with("position a, b in 0..a\nmove (a - 1, b)", "table rules.game 0..2 0..2 --summary --json");
    assert_eq!(only(run)["positions"], 6);
}

#[test]
fn a_query_can_change_params() {
    let rules = "param target = 2004\nposition x in 0..target = 0\nmove x + 1\nmove 2 * x if x > 0\n\n\
        ask first(n for n in 2005.. if losing(0, target = n))";
    assert_eq!(only(run_with(rules, "ask rules.game --json"))["answer"], 2048);
    assert_eq!(only(run_with(rules, "solve rules.game -p target=2048 --json"))["outcome"], "P");
}

#[test]
fn a_period_is_never_taken_from_early_values() {
    for (code, period, preperiod) in [("0.4", 34, 54), ("0.77", 12, 71)] {
        let reply = only(run(&format!("period {code} --json")));
        assert_eq!(
            json!([reply["period"], reply["preperiod"], reply["status"]]),
            json!([period, preperiod, "proved"])
        );
    }
    assert_eq!(run("period 0.04 --memory-limit 200K").status, 3);
    let late = "position n\nmove n - 1\nmove n - 2 if n > 10**12";
    assert_eq!(run_with(late, "period rules.game").status, 3);
    let soon = only(run_with(late.replace("10**12", "5000"), "period rules.game --json"));
    assert_eq!(
        (soon["period"].as_u64(), soon["preperiod"].as_u64().is_some_and(|from| from > 4990)),
        (Some(3), true)
    );
}

#[test]
fn batch_answers_each_line_in_order() {
    let requests = [
        json!({"game": "0.77", "position": 27, "values": ["grundy"], "note": "ignored"}),
        json!({"game": "nowhere"}),
        json!({"game": "wythoff", "params": {"a": 2.0}, "position": {"x": 4.0, "y": 10}, "values": ["outcome"]}),
        json!({"game": "kayles", "values": ["period", "preperiod"]}),
        json!({"game": "nim", "position": "", "play": "misere", "values": ["outcome"]}),
        json!({"game": "0.007", "position": 1e15, "values": ["grundy"]}),
        json!({"game": "nim", "query": "grundy(split(1, 2))"}),
        json!({"game": "nim", "ranges": ["0..3"], "values": ["sum"]}),
    ];
    let input = requests.map(|request| format!("{request}\n")).concat() + "not json\n";
    let [one, three] = ["1", "3"].map(|threads| {
        run_in(root(), &["batch", "--memory-limit", "300K", "--threads", threads], input.as_bytes())
    });
    assert_eq!((&one.out, one.status), (&three.out, 2));
    let keys = ["grundy", "error", "outcome", "period", "outcome", "error", "answer", "sum", "error"];
    let found =
        one.lines().into_iter().zip(keys).map(|(reply, key)| {
            if key == "error" { json!(reply[key].is_string()) } else { reply[key].clone() }
        });
    assert_eq!(found.collect::<Value>(), json!([8, true, "P", 12, "N", true, 3, 6, true]));
}

#[test]
fn a_file_can_use_its_neighbour() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("games")).unwrap();
    std::fs::write(
        folder.path().join("games/step.game"),
        "param most = 1\nposition n\nmove n - k for k in 1..most",
    )
    .unwrap();
    std::fs::write(
        folder.path().join("games/top.game"),
        "use step(most = 3)\nuse nim\nposition n\nmove split(step(n), nim(1))",
    )
    .unwrap();
    let reply = only(run_in(folder.path(), &["solve", "games/top.game", "5", "--json"], b""));
    assert_eq!(reply["winning_moves"], json!([{"to": "step(5) + nim(1)"}]));
    let next = only(run_in(folder.path(), &["solve", "games/top.game", "step(5) + nim(1)", "--json"], b""));
    assert_eq!(next["outcome"], "P");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    let mut child = command
        .args(["table", "kayles", "0..1e15", "--csv"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
