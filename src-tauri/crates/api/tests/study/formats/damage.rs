//! Cut, spoiled and re-saved files.

use std::io::Write;

use fathom_api::trace::Run;
use fathom_formats::{Record, read_records, read_runs};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::text;
use crate::properties::seeded;
use crate::support::{Log, file_of};

/// Each line is a run.
const RUN_A_LINE: [&str; 3] = ["chat.jsonl", "verifiers.jsonl", "dspy-rows.jsonl"];
/// With what marks a line as a step.
const STEP_A_LINE: [(&str, &str); 5] = [
    ("fast-rlm.jsonl", "\"usage\""),
    ("dspy-events.jsonl", "\"code\""),
    ("recursive-think.jsonl", "\"model_output\""),
    ("workspace/session/root/session.jsonl", "\"llm_output\""),
    ("rlm", "\"code_blocks\""),
];
const OTHERS: [&str; 12] = [
    "inspect-agents.json",
    "otel-console.json",
    "responses.jsonl",
    "rlmflow-graph.json",
    "rlmflow-tree.json",
    "rlmkit-trace.json",
    "inspect.json",
    "otlp.jsonl",
    "rlmflow-trace.json",
    "who-and-when.json",
    "atif/trajectory.json",
    "verifiers-episodes.jsonl",
];

pub fn sample(name: &str) -> String {
    match name {
        "rlm" => file_of(&[Log::new(1, 0, "天气", "Wren"), Log::new(1, 1, "ships", "Lark")]),
        name => text(name),
    }
}

pub fn all_names() -> Vec<&'static str> {
    RUN_A_LINE.into_iter().chain(STEP_A_LINE.map(|(name, _)| name)).chain(OTHERS).collect()
}

fn ids(text: &[u8]) -> Vec<String> {
    read_records(text).iter().map(Record::own_id).collect()
}

fn steps(text: &[u8]) -> usize {
    let logged = |run: &Run| run.walk().iter().filter(|(_, step)| !step.is_missing).count();
    read_runs(text).iter().map(logged).sum()
}

/// The text with one line damaged, and the lines that are still whole.
fn spoiled(text: &str, line: Index, at: Index, junk: &[u8]) -> (Vec<u8>, String) {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let number = line.index(lines.len());
    let victim = lines.remove(number).as_bytes();
    let kept = &victim[..at.index(victim.len() - 2)];
    let (before, after) = lines.split_at(number);
    ([before.concat().as_bytes(), kept, junk, b"\n", after.concat().as_bytes()].concat(), lines.concat())
}

fn whole_lines(text: &str, cut: usize) -> &str {
    let ends = text.match_indices('\n').map(|(end, _)| end);
    &text[..ends.take_while(|end| *end <= cut).last().unwrap_or(0)]
}

fn junk() -> impl Strategy<Value = &'static [u8]> {
    select(vec![&b""[..], b"\xff\xfe", b"\0\0\0", b"<<<<<<< HEAD"])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cut_keeps_every_whole_line(name in select(all_names()), cut in any::<Index>()) {
        let text = sample(name);
        let cut = cut.index(text.len());
        let (kept, whole) = (&text.as_bytes()[..cut], whole_lines(&text, cut));
        if let Some((_, mark)) = STEP_A_LINE.iter().find(|(known, _)| *known == name) {
            prop_assert_eq!(steps(kept), whole.matches(mark).count());
        } else if RUN_A_LINE.contains(&name) {
            prop_assert_eq!(&ids(kept), &ids(text.as_bytes())[..whole.lines().count()]);
        } else if name == "inspect.json" {
            prop_assert_eq!(ids(kept).len(), String::from_utf8_lossy(kept).matches("6.5\n  }").count());
        } else {
            prop_assert!(steps(kept) >= steps(whole.as_bytes()));
        }
    }

    #[test]
    fn a_spoiled_line_costs_no_other(name in select(all_names()), line in any::<Index>(), at in any::<Index>(), junk in junk()) {
        let text = sample(name);
        if !name.ends_with(".json") {
            let (damaged, whole) = spoiled(&text, line, at, junk);
            match STEP_A_LINE.iter().find(|(known, _)| *known == name) {
                Some((_, mark)) => prop_assert_eq!(steps(&damaged), whole.matches(mark).count()),
                None => prop_assert!(ids(whole.as_bytes()).iter().all(|id| ids(&damaged).contains(id))),
            }
        }
    }
}

#[test]
fn a_spoiled_line_in_a_list_costs_only_its_own_item() {
    let chat = |answer| json!({"messages": [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": answer}]});
    let names = ["Lark", "Wren", "Kite"];
    let list = json!(names.map(chat));
    for (document, above) in [(format!("{list:#}"), 1), (format!("{:#}", json!({"results": list})), 2)] {
        let lines: Vec<_> = document.lines().collect();
        let item_lines = (lines.len() - 2 * above) / names.len();
        // The first item's opening line is part of what tells that the file is JSON.
        for (number, junk) in
            (above + 1..lines.len() - above).flat_map(|number| [(number, ""), (number, "<<< HEAD")])
        {
            let mut damaged = lines.clone();
            damaged[number] = junk;
            let answers: Vec<_> =
                read_runs(damaged.join("\n").as_bytes()).into_iter().flat_map(|run| run.answer).collect();
            let mut others =
                names.iter().enumerate().filter(|(item, _)| *item != (number - above) / item_lines);
            assert!(
                others.all(|(_, name)| answers.contains(&(*name).into())),
                "line {number} as {junk:?}: {answers:?}"
            );
        }
    }
}

#[test]
fn a_spoiled_heading_costs_no_sample() {
    assert_eq!(read_runs(text("inspect.json").replacen("\"task_id\":", "<<<", 1).as_bytes()).len(), 2);
}

#[test]
fn a_small_archive_that_is_cut_keeps_what_it_can() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(sample("chat.jsonl").as_bytes()).unwrap();
    let archive = encoder.finish().unwrap();
    assert_eq!(read_runs(&archive[..archive.len() - 50]).len(), 3);
}

#[test]
fn a_mark_crlf_blank_lines_and_utf_16_change_nothing() {
    let read = |bytes: &[u8]| {
        let mut runs = read_runs(bytes);
        runs.iter_mut().flat_map(|run| &mut run.steps).for_each(|step| step.record = None);
        runs
    };
    for name in all_names() {
        let text = sample(name);
        let windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n"));
        let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(!read(text.as_bytes()).is_empty(), "{name}");
        assert_eq!(read(windows.as_bytes()), read(text.as_bytes()), "{name}");
        assert_eq!(read(&wide), read(text.as_bytes()), "{name}");
    }
}

#[test]
fn json_nested_without_end_is_no_danger() {
    let deep = |inner: &str| format!("{}1{}", inner.repeat(100_000), "}".repeat(100_000));
    let wrapped =
        format!(r#"{{"messages": [{{"role": "assistant", "content": {}}}]}}"#, deep(r#"{"reasoning":"#));
    assert_eq!(read_runs(wrapped.as_bytes()).len(), 1);
    let refusal = fathom_formats::recognise(deep(r#"{"resourceSpans":"#).as_bytes()).unwrap_err();
    assert!(refusal.to_string().contains("limit of 64 levels"), "{refusal}");
}
