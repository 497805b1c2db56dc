//! Stories: their drafts, keeping them, and what is kept out of them.

mod drafting;
mod experiments;
mod hiding;
mod keeping;
mod reading;
mod secrets;
mod truth;
mod why;

use fathom_api::StorySubject;
use fathom_api::story::{Slide, Story};
use serde_json::{Value, json};

use crate::support::{Bench, Log, cell, lines, row};

const DOCUMENT: &str = "Harbour log. On Monday the Petrel took on coal. On Tuesday a ship left for Oslo.";
const ANSWER: &str = "kittiwake_04";

fn asking(prompt: &str, reply: &str) -> Value {
    let mut cell = cell("print(llm_query(request))", reply);
    cell["result"]["rlm_calls"] =
        json!([{"root_model": "tiny-1", "prompt": prompt, "response": reply, "execution_time": 0.5}]);
    cell
}

fn fed() -> Log {
    Log::new(1, 0, DOCUMENT, ANSWER).steps([asking(&format!("Name the ship: {DOCUMENT}"), ANSWER)])
}

fn starved() -> Log {
    Log::new(2, 0, DOCUMENT, "Petrel").steps([asking("Name the ship: {context}", "Which text?")])
}

/// A study of one sample at depths 1 and 2, and the two ids.
fn pair_of(logs: [String; 2], answers: [&str; 2]) -> (Bench, [String; 2]) {
    let mut files = Vec::new();
    for ((log, answer), names) in logs
        .into_iter()
        .zip(answers)
        .zip([["depth1/s0.jsonl", "depth1/results.jsonl"], ["depth2/s0.jsonl", "depth2/results.jsonl"]])
    {
        files.extend([(names[0], log), (names[1], lines([row(0, answer, ANSWER)]))]);
    }
    let bench = Bench::with(&files);
    let ids = ["depth:1", "depth:2"].map(|query| bench.only(query).id);
    (bench, ids)
}

fn starved_pair() -> (Bench, [String; 2]) {
    pair_of([fed().text(), starved().text()], [ANSWER, "Petrel"])
}

fn draft(bench: &Bench, [a, b]: &[String; 2]) -> Story {
    bench.app.publish.draft_story(&StorySubject::Pair { a: a.clone(), b: b.clone() }).unwrap()
}

fn draft_alone(bench: &Bench, run: &str) -> Story {
    bench.app.publish.draft_story(&StorySubject::Run { run: run.into() }).unwrap()
}

#[track_caller]
fn slide<'a>(story: &'a Story, kicker: &str) -> &'a Slide {
    let found = story.slides.iter().find(|slide| slide.kicker.starts_with(kicker));
    found.unwrap_or_else(|| panic!("{:#?}", Vec::from_iter(story.slides.iter().map(|it| &it.kicker))))
}

#[track_caller]
fn assert_says(story: &Story, heading: &str) {
    let headings = Vec::from_iter(story.slides.iter().map(|slide| slide.heading.as_str()));
    assert!(headings.contains(&heading), "{headings:#?}");
}

fn text_of(it: &impl serde::Serialize) -> String {
    serde_json::to_string(it).unwrap()
}
