use fathom_api::ExportFormat::{Csv, Exchange, Jsonl};
use fathom_api::trace::Remark;
use fathom_api::{CodeDraft, CodebookChange, ExportContent, NewLabel};

use super::{answering, named};
use crate::support::{Bench, Log, cell, lines, row};

fn log() -> String {
    Log::new(1, 0, "sea", "Wren").steps([cell("print(1)", "a lone gull")]).text()
}

fn quoting(bench: &Bench, code: &str, note: &str) -> NewLabel {
    let (run, code, author) = (bench.only("").id, code.into(), Some("x".into()));
    NewLabel {
        run,
        code,
        author,
        quote: Some("lone gull".into()),
        note: Some(note.into()),
        ..NewLabel::default()
    }
}

#[test]
fn a_label_and_its_definitions_reach_an_empty_study() {
    let (own, other) = (Bench::with(&[("a.jsonl", log())]), Bench::new());
    own.change_codebook(&CodebookChange::Add {
        draft: CodeDraft { definition: Some("Birds.".into()), ..named("gull") },
    })
    .unwrap();
    own.edit_code("stall", CodeDraft { definition: Some("Waits.".into()), ..CodeDraft::default() });
    own.add_label(quoting(&own, "gull", "see")).unwrap();
    own.add_file("renamed.jsonl", log());
    let report = other.app.ingest.merge_labels(&own.exported(Exchange, None)).unwrap();
    assert_eq!(
        (report.labels_added, report.labels_waiting, report.codes_changed),
        (1, 1, vec!["stall".to_owned()])
    );
    other.add_file("elsewhere.jsonl", log());
    assert_eq!(other.labels("label:gull").unwrap(), own.labels("").unwrap());
    assert_eq!(other.codebook().unwrap(), own.codebook().unwrap());
}

#[test]
fn a_run_counts_once_for_a_code_and_a_second_import_adds_nothing() {
    let [own, other] = [(); 2].map(|()| Bench::with(&[("a.jsonl", log())]));
    for step in [None, "1".parse().ok()] {
        own.add_label(NewLabel { run: own.only("").id, code: "stall".into(), step, ..NewLabel::default() })
            .unwrap();
    }
    let file = own.exported(Exchange, None);
    assert_eq!([(); 2].map(|()| other.app.ingest.merge_labels(&file).unwrap().labels_added), [2, 0]);
    let results = other.label_results("", None).unwrap();
    let stall = results.codes.iter().find(|it| it.code.name == "stall").unwrap().total.labelled.unwrap();
    assert_eq!((other.only("").labels.len(), stall.count, stall.of), (1, 1, 1));
}

#[test]
fn later_changes_travel_and_an_old_file_undoes_nothing() {
    let [own, other] = [(); 2].map(|()| answering(&["a", "b", "c"]));
    let [kept, dropped] = [0, 1].map(|sample| own.code(sample, "stall", "x").id);
    own.set_label_note(&dropped, Some("private")).unwrap();
    own.find_nothing(2, "x");
    let old = other.write("old.json", std::fs::read(own.exported(Exchange, None)).unwrap());
    other.app.ingest.merge_labels(&old).unwrap();
    own.remove_label(&dropped).unwrap();
    own.set_label_note(&kept, Some("clear")).unwrap();
    own.edit_code("stall", named("idle"));
    let new = own.exported(Exchange, None);
    assert!(!std::fs::read_to_string(&new).unwrap().contains("private"));
    for file in [&new, &old] {
        other.app.ingest.merge_labels(file).unwrap();
        assert_eq!(other.labels("").unwrap(), own.labels("").unwrap());
    }
    assert_eq!(other.answers("author:x"), ["a", "c"]);
}

#[test]
fn opposite_merges_lose_no_label() {
    let [own, other] = [(); 2].map(|()| answering(&["a", "b"]));
    own.code(0, "stall", "x");
    other.code(1, "cut-off", "y");
    own.merge_codes("stall", "cut-off");
    other.merge_codes("cut-off", "stall");
    own.app.ingest.merge_labels(&other.exported(Exchange, None)).unwrap();
    let codes = own.label_codes();
    assert!(
        codes.len() == 2
            && codes[0] == codes[1]
            && own.codebook().unwrap().iter().any(|it| it.name == codes[0])
    );
}

#[test]
fn a_label_finds_its_run_by_any_of_its_ids() {
    let rows = ("rows.jsonl", lines([row(3, "Wren", "Lark")]));
    let (own, other) = (Bench::with(&[rows.clone(), ("sample_3.jsonl", log())]), Bench::with(&[rows]));
    own.code(3, "stall", "x");
    other.app.ingest.merge_labels(&own.exported(Exchange, None)).unwrap();
    assert_eq!(other.only("is:row").labels, ["stall"]);
}

#[test]
fn a_codebook_file_holds_only_the_pinned_labels() {
    let [own, other] = [(); 2].map(|()| answering(&["a", "b"]));
    own.set_label_example(&own.code(0, "stall", "x").id, true).unwrap();
    own.code(1, "cut-off", "x");
    other.app.ingest.merge_labels(&own.exported(Exchange, Some(ExportContent::Codebook))).unwrap();
    assert_eq!(other.label_codes(), ["stall"]);
}

#[test]
fn exported_labels_import_back_unchanged() {
    for format in [Csv, Jsonl] {
        let [own, other] = [(); 2].map(|()| Bench::with(&[("a.jsonl", log())]));
        for note in ["答案错误 é", "a, \"b\"\nc", "=1+1", "'=1+1", "'plain", "-5"] {
            own.add_label(quoting(&own, "stall", note)).unwrap();
        }
        let file = own.exported(format, Some(ExportContent::Labels));
        other.app.ingest.merge_labels(&file).unwrap();
        assert_eq!(other.labels("").unwrap(), own.labels("").unwrap());
        assert_eq!(own.app.ingest.merge_labels(&file).unwrap().labels_known, 6);
    }
}

#[test]
fn a_table_typed_in_a_spreadsheet_is_read() {
    let bench = answering(&["a"]);
    let table = format!(
        "\u{feff}My labels\r\n\r\nRun;Code;Note\r\n{};Format collapse;a, b\r\n;;\r\n",
        bench.run_of(0)
    );
    let file = bench.write("../labels.csv", table);
    assert_eq!([(); 2].map(|()| bench.app.ingest.merge_labels(&file).unwrap().labels_added), [1, 0]);
    assert_eq!(bench.labels("label:format-collapse").unwrap()[0].note.as_deref(), Some("a, b"));
}

#[test]
fn a_bad_file_is_refused_whole_with_its_cause() {
    let bench = answering(&["a"]);
    let run = bench.run_of(0);
    for (text, cause) in [
        (format!("run,code\n{run},stall\n{run},nonesuch\n"), "not in the codebook"),
        (format!("run,code\n{run},stall\n{run},\n"), "record 2"),
        (format!("run,code,step\n{run},stall,first\n"), "step"),
        (r#"{"fathom_labels": 99}"#.into(), "newer Fathom"),
        (r#"{"fathom_labels": 1, "codes": ["#.into(), "broken"),
        (String::new(), "columns run and code"),
    ] {
        let message = bench.app.ingest.merge_labels(&bench.write("../bad", text)).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
    assert!(bench.label_codes().is_empty());
}

#[test]
fn a_merge_keeps_the_note_definition_and_mark_that_lose_on_either_side() {
    let [early, late] = [(); 2].map(|()| Bench::with(&[("a.jsonl", log())]));
    let label = early.add_label(quoting(&early, "stall", "shared")).unwrap();
    late.app.ingest.merge_labels(&early.exported(Exchange, None)).unwrap();
    for (bench, words, step) in [(&early, "careful", "1"), (&late, "short", "2")] {
        // Changes are timed to the millisecond.
        std::thread::sleep(std::time::Duration::from_millis(2));
        bench.set_label_note(&label.id, Some(&format!("{words} note"))).unwrap();
        bench.edit_code(
            "stall",
            CodeDraft { definition: Some(format!("{words} definition")), ..CodeDraft::default() },
        );
        bench
            .app
            .ingest
            .mark(
                &label.run,
                Remark::DecisiveStep { step: step.parse().unwrap(), tested: None },
                true,
                Some("x"),
            )
            .unwrap();
    }
    let kept = |bench: &Bench| Vec::from_iter(bench.replaced_texts().unwrap().into_iter().map(|it| it.text));
    let first = late.write("first.json", std::fs::read(early.exported(Exchange, None)).unwrap());
    for newly_kept in [3, 0] {
        assert_eq!(
            late.app.ingest.merge_labels(&early.exported(Exchange, None)).unwrap().texts_kept,
            newly_kept
        );
        assert_eq!(
            early.app.ingest.merge_labels(&late.exported(Exchange, None)).unwrap().texts_kept,
            newly_kept
        );
        for bench in [&early, &late] {
            assert_eq!(bench.labels("").unwrap()[0].note.as_deref(), Some("short note"));
            assert_eq!(kept(bench), ["careful definition", "careful note", "Decided at step 1 · x"]);
        }
    }
    late.replaced_texts().unwrap().iter().for_each(|it| late.dismiss_replaced_text(&it.id, true).unwrap());
    late.app.ingest.merge_labels(&first).unwrap();
    assert_eq!(kept(&late), [""; 0]);
}

#[test]
fn a_label_that_a_merge_takes_off_is_named_and_keeps_its_note() {
    let [own, other] = [(); 2].map(|()| Bench::with(&[("a.jsonl", log())]));
    let label = own.add_label(quoting(&own, "stall", "careful")).unwrap();
    other.app.ingest.merge_labels(&own.exported(Exchange, None)).unwrap();
    other.remove_label(&label.id).unwrap();
    assert_eq!(
        own.app.ingest.merge_labels(&other.exported(Exchange, None)).unwrap().labels_removed,
        [&*label.id]
    );
    assert_eq!(own.restore_label(&label.id).unwrap(), label);
}
