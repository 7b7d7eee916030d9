//! The files in `examples/` give the known answers to their problems.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cases::read;
use crate::{root, run};

#[test]
fn examples_give_their_answers_without_warnings() {
    for case in read("examples") {
        let name = case["example"].as_str().unwrap();
        let run = run(&format!("ask examples/{name}.game --json"));
        let answers: Value = run.lines().iter().map(|reply| reply["answer"].clone()).collect();
        assert_eq!(answers, case["answers"], "{name}: {}", run.out);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn every_example_has_answers_and_a_row_in_the_readme() {
    let folder = root().join("examples");
    let files =
        std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<String> = files.filter(|name| name.ends_with(".game")).collect();
    let cases = read("examples");
    let answered = cases.iter().filter(|case| !case["answers"].as_array().unwrap().is_empty());
    assert_eq!(files, answered.map(|case| format!("{}.game", case["example"].as_str().unwrap())).collect());
    let readme = std::fs::read_to_string(folder.join("README.md")).unwrap();
    for file in files {
        assert!(readme.contains(&format!("]({file})")), "{file}");
    }
}
