//! What each command prints.

use serde_json::json;

use crate::run;

#[test]
fn only_one_of_the_amc_walls_is_a_second_player_win() {
    let replies = run("solve kayles 6,1,1 6,2,1 6,2,2 6,3,1 6,3,2 --json").lines();
    let values: Vec<_> = replies.iter().map(|reply| json!([reply["outcome"], reply["grundy"]])).collect();
    assert_eq!(json!(values), json!([["N", 3], ["P", 0], ["N", 3], ["N", 1], ["N", 2]]));
}
