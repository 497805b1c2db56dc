//! A file that is imported again after it has changed.

use fathom_api::Page;
use serde_json::json;

use super::under_way;
use crate::support::{Bench, Log, cell, lines, row};

#[test]
fn a_log_that_grows_is_stored_once_and_its_label_stays_put() {
    let mut bench = Bench::with(&[("log.jsonl", under_way(1).text())]);
    let label = bench.stall("", Some("seen 1"));
    for steps in 2..=6 {
        let text = under_way(steps).text();
        assert_eq!(bench.add_file("log.jsonl", &text[..text.len() - 20]).problems.len(), 1);
        assert_eq!(bench.only("").step_count as usize, steps - 1);
        assert_eq!(bench.add_file("log.jsonl", text).problems, []);
    }
    // The text before the last stays until the next import, as someone may be reading it.
    assert_eq!(["sighting", "source", "frame"].map(|table| bench.stored(table)), [1, 2, 1]);
    for _ in 0..2 {
        assert_eq!((bench.only("").step_count, bench.source("log.jsonl").problems), (6, 0));
        assert_eq!(bench.labels("").unwrap(), std::slice::from_ref(&label));
        assert_eq!(bench.search("seen in:output", Page::ALL).unwrap().total, 6);
        bench.rebuild();
    }
}

#[test]
fn a_document_that_is_written_afresh_is_stored_once_even_if_it_is_caught_half_written() {
    let bench = Bench::new();
    for count in 1..=4 {
        let rows = Vec::from_iter((0..count).map(|id| row(id, "Wren", "Wren")));
        let text = format!("{:#}", json!({"n": count, "results": rows}));
        bench.add_file("results.json", &text[..text.len() / 2]);
        assert!(bench.all("").len() >= count - 1);
        bench.add_file("results.json", text);
        assert_eq!((bench.all("").len(), bench.source("results.json").versions), (count, 1));
    }
}

#[test]
fn a_conversation_whose_last_step_gets_its_output_stays_one_run() {
    let call = |id| json!({"role": "assistant", "tool_calls": [{"id": id, "function": {"name": "look", "arguments": "{}"}}]});
    let result = |id| json!({"role": "tool", "tool_call_id": id, "content": "High tide"});
    let [question, answer] = [("user", "Which ship?"), ("assistant", "Wren")]
        .map(|(role, text)| json!({"role": role, "content": text}));
    let (messages, bench) =
        ([question, call("a"), result("a"), call("b"), result("b"), answer], Bench::new());
    let ids = (2..=messages.len()).map(|count| {
        bench.add_file("chat.json", json!({"messages": &messages[..count]}).to_string());
        bench.only("").id
    });
    assert_eq!(std::collections::BTreeSet::from_iter(ids).len(), 1);
    assert_eq!((bench.only("").step_count, bench.source("chat.json").versions), (3, 1));
}

#[test]
fn rows_that_are_filled_in_replace_their_blanks_unless_one_is_labelled() {
    let bench = Bench::new();
    let save = |rows: &str| bench.add_file("table.csv", format!("id,prediction,gold\n{rows}"));
    save("1,,a\n2,,b\n3,,c\n");
    save("1,a,a\n2,,b\n3,,c\n");
    save("1,a,a\n2,x,b\n3,,c\n");
    assert_eq!((bench.answers("").join("|"), bench.source("table.csv").versions), ("|a|x".into(), 1));
    bench.stall("sample:3", None);
    save("1,a,a\n2,x,b\n3,c,c\n");
    assert_eq!((bench.labels("").unwrap().len(), bench.source("table.csv").versions), (1, 2));
}

#[test]
fn a_file_that_is_written_over_keeps_its_earlier_runs() {
    let mut bench = Bench::with(&[("log.jsonl", Log::new(1, 0, "ships", "Wren").text())]);
    let label = bench.stall("", None);
    bench.add_file("log.jsonl", "");
    let next = Log::new(1, 7, "boats", "Lark").steps([cell("a", "b"), cell("c", "d")]).text();
    for (end, _) in next.match_indices('\n') {
        bench.add_file("log.jsonl", &next[..=end]);
    }
    for _ in 0..2 {
        assert_eq!(
            (bench.answers("").join(" "), bench.source("log.jsonl").versions),
            ("Lark Wren".into(), 2)
        );
        assert_eq!(bench.labels("").unwrap(), std::slice::from_ref(&label));
        bench.rebuild();
    }
}

#[test]
fn a_growing_table_joins_each_log_as_it_comes() {
    let (bench, answers) = (Bench::new(), ["Wren", "Lark", "Kite"]);
    for (id, answer) in (0..).zip(answers) {
        bench.add_file(&format!("sample_{id}.jsonl"), Log::new(1, id, &format!("sea {id}"), answer).text());
        bench
            .add_file("rows.jsonl", lines((0..=id).zip(answers).map(|(id, answer)| row(id, answer, "Wren"))));
    }
    assert_eq!(bench.rows(), ["0|Wren|Wren|1", "1|Lark|Wren|0", "2|Kite|Wren|0"]);
    assert_eq!(bench.all("is:log").len(), 3);
}
