use fathom_api::trace::{Field, Place, Span};
use fathom_api::{ErrorCode, NewLabel, Page};

use crate::support::{Bench, Log, cell, lines, nesting_cell, row};

fn log() -> Log {
    let nested = Log::new(2, 5, "part", "inner").steps([cell("print(2)", "no\n  ship here")]);
    Log::new(2, 0, "ships", "Wren").steps([cell("print(1)", &"😀 same ".repeat(40)), nesting_cell(&nested)])
}

fn stall(bench: &Bench) -> NewLabel {
    NewLabel { run: bench.only("").id, code: "stall".into(), ..NewLabel::default() }
}

#[test]
fn a_span_label_survives_restart_reimport_renaming_and_a_rebuild() {
    let mut bench = Bench::with(&[("log.jsonl", log().text())]);
    let span = Span {
        place: Place { step: "1".parse().ok(), field: Field::Stdout, index: 0 },
        start: 163,
        end: 167,
    };
    let note = Some("waits, \"again\"\n答案错误".into());
    let label = bench.add_label(NewLabel { span: Some(span.clone()), note, ..stall(&bench) }).unwrap();
    assert_eq!((label.quote.as_deref(), label.span.as_ref()), (Some("same"), Some(&span)));
    bench.add_file("renamed.jsonl", log().text());
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(bench.labels("").unwrap(), [label]);
    assert_eq!(bench.only("label:stall").labels, ["stall"]);
    assert_eq!(bench.search("错误", Page::ALL).unwrap().hits[0].field, "note");
}

#[test]
fn a_label_on_a_row_follows_it_to_its_log() {
    let bench = Bench::with(&[("rows.jsonl", lines([row(3, "Wren", "Lark")]))]);
    bench.add_label(NewLabel { quote: Some("Wren".into()), ..stall(&bench) }).unwrap();
    bench.add_file("sample_3.jsonl", log().text());
    let label = bench.labels("is:log").unwrap().remove(0);
    assert_eq!((label.run, label.detached), (bench.only("").id, false));
}

#[test]
fn a_quote_that_the_log_does_not_hold_is_shown_as_detached() {
    let bench = Bench::with(&[("rows.jsonl", lines([row(3, "wren", "Lark")]))]);
    bench.add_label(NewLabel { quote: Some("wren".into()), ..stall(&bench) }).unwrap();
    bench.add_file("sample_3.jsonl", log().text());
    let label = bench.labels("").unwrap().remove(0);
    assert_eq!((label.quote.as_deref(), label.detached), (Some("wren"), true));
}

#[test]
fn a_typed_quote_is_found_whatever_its_spacing() {
    let bench = Bench::with(&[("log.jsonl", log().text())]);
    let quoting = |step: &str, quote: &str| {
        bench.add_label(NewLabel { step: step.parse().ok(), quote: Some(quote.into()), ..stall(&bench) })
    };
    assert_eq!(quoting("", "no ship").unwrap().step.unwrap().to_string(), "2.2.1");
    assert_eq!(quoting("2.1", "hello").unwrap().span.unwrap().place.field, Field::CallReply);
    assert!(!quoting("1", "look.\n```repl").unwrap().detached);
    assert_eq!(quoting("1", "no ship").unwrap_err().code, ErrorCode::BadInput);
    assert_eq!(quoting("7", "same").unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn removing_can_be_undone_and_repeating_adds_nothing() {
    let bench = Bench::with(&[("log.jsonl", log().text())]);
    let label = bench.add_label(stall(&bench)).unwrap();
    assert_eq!(bench.add_label(NewLabel { code: "STALL".into(), ..stall(&bench) }).unwrap(), label);
    bench.remove_label(&label.id).unwrap();
    assert_eq!((bench.all("label:any").len(), bench.status().unwrap().labels), (0, 0));
    bench.restore_label(&label.id).unwrap();
    bench.set_label_note(&label.id, Some("idle")).unwrap();
    assert_eq!(bench.labels("idle").unwrap()[0].id, label.id);
}

#[test]
fn a_code_that_is_not_in_the_codebook_is_refused() {
    let bench = Bench::with(&[("log.jsonl", log().text())]);
    let refused = bench.add_label(NewLabel { code: "stal".into(), ..stall(&bench) }).unwrap_err();
    assert!(refused.message.contains("format-collapse"));
}
