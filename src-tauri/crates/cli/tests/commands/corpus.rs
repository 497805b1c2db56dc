use serde_json::json;

use crate::shell::*;

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_pairs_are_diffed_with_no_help_from_the_user() {
    let shell = Shell::new();
    assert_eq!(shell.json(&["import", &in_project("../shared/corpus/rlm-pairs")])["runs_added"], 65);
    for (sample, a, b, telling) in
        [("s7", 5, 8, "held the expected answer"), ("s13", 5, 5, "234 characters against 2,066")]
    {
        let runs =
            ["base_depth1", "exp2_depth2"].map(|condition| shell.id(&format!("source:{sample}_{condition}")));
        let diff = shell.json(&["diff", &runs[0], &runs[1]]);
        assert_eq!(diff["first_difference"], json!({"a": a, "b": b}));
        assert!(diff["summary"].as_str().unwrap().contains(telling));
    }
}
