use fathom_api::{CodeDraft, CodebookChange, NewLabel};
use proptest::prelude::*;
use proptest::sample::select;

use super::{answering, named};
use crate::properties::seeded;

#[test]
fn a_new_code_gets_a_name_a_title_and_a_free_key() {
    let bench = answering(&["a"]);
    let add = |name| bench.change_codebook(&CodebookChange::Add { draft: named(name) });
    let code = add("Wrong  tool!").unwrap().code;
    assert_eq!((&*code.name, &*code.title, code.key.as_deref()), ("wrong-tool", "Wrong tool!", Some("1")));
    assert_eq!(bench.code(0, "WRONG_TOOL", "x").code, "wrong-tool");
    assert!(["wrong tool", "any", "!!", &"x".repeat(41)].map(add).iter().all(Result::is_err));
}

#[test]
fn a_key_belongs_to_one_code() {
    let bench = answering(&["a"]);
    bench.keep_key("gave-up", "1").unwrap();
    bench.edit_code("stall", CodeDraft { key: Some("1".into()), ..CodeDraft::default() });
    let holders = bench.codebook().unwrap().into_iter().filter(|code| code.key.as_deref() == Some("1"));
    assert_eq!(Vec::from_iter(holders.map(|code| code.name)), ["stall"]);
    let reserved = CodeDraft { key: Some("j".into()), ..CodeDraft::default() };
    assert!(bench.change_codebook(&CodebookChange::Edit { code: "stall".into(), draft: reserved }).is_err());
}

#[test]
fn labels_flags_and_queries_follow_a_renamed_code() {
    let bench = answering(&["FINAL_VAR(x)"]);
    bench.code(0, "format-collapse", "x");
    bench.edit_code("format-collapse", named("garbled"));
    let run = bench.only("label:garbled label:format-collapse flag:garbled");
    assert_eq!((run.labels, run.flags), (vec!["garbled".to_owned()], vec!["garbled".to_owned()]));
    assert_eq!(bench.codebook().unwrap()[1].title, "Garbled");
    bench.edit_code("garbled", named("format-collapse"));
    assert_eq!(bench.label_codes(), ["format-collapse"]);
}

#[test]
fn undoing_a_merge_parts_the_labels_and_keeps_later_ones() {
    let mut bench = answering(&["a", "b", "c"]);
    bench.code(0, "stall", "x");
    bench.code(1, "error-loop", "x");
    bench.merge_codes("stall", "error-loop");
    bench.code(2, "stall", "x");
    assert_eq!(bench.label_codes(), ["error-loop"; 3]);
    bench.reopen();
    assert_eq!(bench.undo_codebook_change().unwrap(), "Merged stall into error-loop");
    assert_eq!(bench.label_codes(), ["stall", "error-loop", "error-loop"]);
    assert!(bench.undo_codebook_change().is_err());
}

#[test]
fn a_split_moves_the_chosen_labels_and_can_be_made_again() {
    let bench = answering(&["a", "b"]);
    let labels = vec![bench.code(0, "stall", "x").id];
    bench.code(1, "stall", "x");
    for _ in 0..2 {
        let split =
            CodebookChange::Split { code: "stall".into(), draft: named("waits"), labels: labels.clone() };
        bench.change_codebook(&split).unwrap();
        assert_eq!(bench.label_codes(), ["waits", "stall"]);
        bench.undo_codebook_change().unwrap();
        assert_eq!(bench.label_codes(), ["stall"; 2]);
    }
}

#[test]
fn a_retired_code_keeps_its_labels_and_is_neither_offered_nor_flagged() {
    let bench = answering(&["FINAL_VAR(x)"]);
    let example = bench.set_label_example(&bench.code(0, "format-collapse", "x").id, true).unwrap();
    bench.edit_code("format-collapse", CodeDraft { retired: Some(true), ..CodeDraft::default() });
    assert_eq!(bench.only("label:format-collapse").flags, [""; 0]);
    assert_eq!(bench.full_codebook().unwrap().codes[1].examples, [example]);
    assert!(bench.codebook().unwrap().iter().all(|code| code.name != "format-collapse"));
    let again = NewLabel { run: bench.run_of(0), code: "format-collapse".into(), ..NewLabel::default() };
    assert!(bench.add_label(again).unwrap_err().message.contains("retired"));
    bench.edit_code("format-collapse", CodeDraft { retired: Some(false), ..CodeDraft::default() });
    assert_eq!(bench.codebook().unwrap()[1].key.as_deref(), Some("1"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_change_loses_a_label_and_undoing_them_all_restores_the_codebook(
        changes in prop::collection::vec((0..5, select(&NAMES[..]), select(&NAMES[..])), 1..8)
    ) {
        let bench = answering(&["a", "b"]);
        bench.code(0, "stall", "x");
        bench.code(1, "cut-off", "x");
        let before = (bench.codebook().unwrap(), bench.labels("").unwrap());
        for (kind, code, other) in changes {
            let (labels, code) = (bench.label_ids(code, "").unwrap_or_default(), code.to_owned());
            let _ = bench.change_codebook(&match kind {
                0 => CodebookChange::Add { draft: named(other) },
                1 => CodebookChange::Edit { code, draft: named(other) },
                2 => CodebookChange::Merge { code, into: other.into() },
                3 => CodebookChange::Split { code, draft: named(other), labels },
                _ => CodebookChange::Edit { code, draft: CodeDraft { retired: Some(true), ..CodeDraft::default() } },
            });
            let counts = bench.full_codebook().unwrap().codes.into_iter().map(|code| code.label_count);
            prop_assert_eq!(counts.sum::<u32>(), 2);
        }
        while bench.undo_codebook_change().is_ok() {}
        prop_assert_eq!((bench.codebook().unwrap(), bench.labels("").unwrap()), before);
    }
}

const NAMES: [&str; 4] = ["stall", "cut-off", "new", "newer"];

#[test]
fn an_older_study_gains_new_codes_and_keeps_the_users_names_and_keys() {
    let mut bench = answering(&["a"]);
    let own = CodeDraft { definition: Some("Mine.".into()), key: Some("b".into()), ..CodeDraft::default() };
    bench.edit_code("near-miss", own);
    bench.edit_code("bad-parse", named("garbled"));
    bench.edit_code("repeat-loop", CodeDraft { retired: Some(true), ..CodeDraft::default() });
    bench.merge_codes("barely-read", "never-read");
    let (mut expected, folder) = (bench.codebook().unwrap(), bench.folder().to_owned());

    // As a study that was made before there was such a code.
    std::fs::remove_file(folder.join("last-saved.json")).unwrap();
    let edits = rusqlite::Connection::open(folder.join("edits.sqlite")).unwrap();
    edits.execute_batch("DELETE FROM code WHERE name = 'empty-result'").unwrap();
    drop(edits);
    bench.reopen();

    let gained = expected.iter().position(|code| code.name == "empty-result").unwrap();
    expected[gained..].rotate_left(1);
    assert_eq!(bench.codebook().unwrap(), expected);
    let codes = bench.codes().unwrap();
    assert!(codes.standing().all(|it| it.created.is_empty() != (it.code.name == "empty-result")));
}
