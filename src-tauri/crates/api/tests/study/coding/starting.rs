//! The user's codes come first: their order, their keys, and a study with no starting codes.

use fathom_api::{CodeDraft, CodeUsage, ExportFormat};

use super::answering;
use crate::support::Bench;

impl Bench {
    fn keys(&self) -> Vec<String> {
        let codes = self.codebook().unwrap().into_iter();
        codes.filter_map(|code| Some(format!("{} {}", code.key?, code.name))).collect()
    }

    pub(super) fn code_names(&self) -> Vec<String> {
        self.codebook().unwrap().into_iter().map(|code| code.name).collect()
    }
}

#[test]
fn the_users_codes_come_first_then_those_used_and_flagged() {
    let bench = answering(&["FINAL_VAR(x)", "b"]);
    bench.code(1, "cut-off", "x");
    bench.add_code("mine");
    let codes = bench.code_choices().unwrap().codes;
    let first = Vec::from_iter(codes.iter().take(4).map(|it| (&*it.code.name, it.usage)));
    use CodeUsage::*;
    assert_eq!(
        first,
        [("mine", Own), ("cut-off", Used), ("format-collapse", Flagged), ("hallucination", Unused)]
    );
}

#[test]
fn a_key_that_was_used_outlasts_new_codes_and_undoing() {
    let bench = answering(&["a"]);
    bench.add_code("old");
    bench.edit_code("old", CodeDraft { retired: Some(true), ..CodeDraft::default() });
    bench.edit_code("stall", CodeDraft { definition: Some("Waits.".into()), ..CodeDraft::default() });
    for (code, key) in [("stall", "1"), ("stall", "2"), ("cut-off", "1"), ("cut-off", "j")] {
        bench.keep_key(code, key).unwrap();
    }
    bench.add_code("new");
    assert_eq!(bench.keys(), ["1 stall", "2 new"]);
    for _ in 0..3 {
        bench.undo_codebook_change().unwrap();
    }
    assert_eq!(bench.keys(), ["1 stall"]);
    bench.merge_codes("stall", "cut-off");
    assert_eq!(bench.keys(), ["1 cut-off"]);
}

#[test]
fn a_study_with_no_codes_stays_so_and_still_says_why_runs_failed() {
    let [mut own, other] = [(); 2].map(|()| answering(&["FINAL_VAR(x)", "b"]));
    own.drop_starting_codes().unwrap();
    other.edit_code("stall", CodeDraft { key: Some("1".into()), ..CodeDraft::default() });
    own.app.ingest.merge_labels(&other.exported(ExportFormat::Exchange, None)).unwrap();
    own.reopen();
    assert_eq!(own.code_names(), [""; 0]);
    assert_eq!(own.only("cause:format-collapse").id, own.run_of(0));

    // This review did not look for the code that the flag then brings in.
    own.find_nothing(1, "x");
    own.accept_flag(&own.run_of(0), "format-collapse", Some("x")).unwrap();
    let verdicts = own.verdicts("format-collapse").unwrap();
    assert_eq!((verdicts.yes.len(), verdicts.no.len()), (1, 0));

    other.code(1, "gave-up", "y");
    own.app.ingest.merge_labels(&other.exported(ExportFormat::Exchange, None)).unwrap();
    own.add_code("Hallucination");
    assert_eq!(own.code_names(), ["hallucination", "format-collapse", "gave-up"]);
    assert_eq!(own.keys(), ["1 hallucination"]);
}

#[test]
fn dropping_spares_what_is_used_and_can_be_undone() {
    let bench = answering(&["a"]);
    bench.code(0, "stall", "x");
    bench.edit_code("refused", CodeDraft { title: Some("Said no".into()), ..CodeDraft::default() });
    bench.merge_codes("filtered", "cut-off");
    let before = bench.codes().unwrap().0;
    assert_eq!(bench.drop_starting_codes().unwrap(), "Dropped 28 unused starting codes");
    assert_eq!(bench.code_names(), ["stall", "cut-off", "refused"]);
    assert!(bench.drop_starting_codes().is_err());
    bench.undo_codebook_change().unwrap();
    assert_eq!(bench.codes().unwrap().0, before);
    bench.drop_starting_codes().unwrap();
    bench.restore_starting_codes().unwrap();
    assert_eq!(bench.codes().unwrap().0, before);
}

#[test]
fn a_later_releases_code_does_not_join_a_study_with_none() {
    let mut bench = answering(&["a"]);
    bench.drop_starting_codes().unwrap();
    std::fs::remove_file(bench.folder().join("last-saved.json")).unwrap();
    let edits = rusqlite::Connection::open(bench.folder().join("edits.sqlite")).unwrap();
    edits.execute_batch("DELETE FROM code WHERE name = 'empty-result'").unwrap();
    drop(edits);
    bench.reopen();
    assert_eq!((bench.code_names().len(), bench.full_codebook().unwrap().dropped), (0, 32));
}
