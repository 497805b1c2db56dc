//! The demo beside a user's own runs.

use crate::support::{Fathom, in_project};

/// Two of ten are right at depth 1, and eight at depth 2.
fn import_own(fathom: &Fathom) {
    for (depth, right) in [(1, 2), (2, 8)] {
        let rows = (0..10).map(|id| format!("{id},{depth}-{id},g{id},{}\n", u8::from(id < right)));
        let path = fathom.path(format!("r_depth{depth}.csv"));
        std::fs::write(&path, format!("id,prediction,gold,score\n{}", String::from_iter(rows))).unwrap();
        fathom.json(&["import", &path]);
    }
}

#[test]
fn adding_it_changes_no_comparison_and_the_terminal_says_that_it_is_left_out() {
    let (fathom, compare) = (Fathom::new(), ["compare", "depth:1", "depth:2"]);
    import_own(&fathom);
    let before = fathom.json(&compare);
    fathom.json(&["demo"]);
    assert_eq!(fathom.json(&compare), before);
    let told = |words: &[&str]| String::from_utf8(fathom.for_people(words).output().unwrap().stderr).unwrap();
    assert!(told(&compare).contains("left out (54 invented runs)"));
    assert!(told(&["findings", "is:demo"]).contains("includes 81 invented runs"));
    fathom.json(&["sources", "remove", "--demo"]);
    assert_eq!((fathom.json(&compare), told(&compare)), (before, String::new()));
}

#[test]
fn the_demo_of_each_released_format_is_known_with_its_rerun() {
    for format in [2, 5, 6] {
        let fathom = Fathom::new();
        fathom.json(&[
            "unpack",
            &in_project(&format!("src-tauri/tests/released/format-{format}/study.fathom")),
        ]);
        import_own(&fathom);
        let counts = ["", "is:demo", "is:demo is:rerun"].map(|query| fathom.list(&["runs", query]).len());
        assert_eq!((counts, fathom.list(&["label", "list"]).len()), ([20, 73, 1], 0), "{format}");
    }
}
