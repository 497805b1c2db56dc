//! What holds for every draft.

use fathom_api::story::Quote;
use fathom_api::trace::text::byte_offset;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::properties::seeded;
use crate::support::{corpus, nesting_cell};

const JARGON: [&str; 12] = [
    "repl",
    "iteration",
    "stdout",
    "stderr",
    "json",
    "variable",
    "sub",
    "context",
    "prompt",
    "nested",
    "python",
    "step",
];

fn check(bench: &Bench, value: &Value) {
    match value {
        Value::Object(fields) if fields.contains_key("segments") => {
            check(bench, &fields["caption"]);
            check_quote(bench, serde_json::from_value(value.clone()).unwrap());
        }
        Value::Object(fields) => {
            let is_shown = |name: &str| !["notes", "source", "figure", "drawings"].contains(&name);
            fields.iter().filter(|(name, _)| is_shown(name)).for_each(|(_, value)| check(bench, value));
        }
        Value::Array(items) => items.iter().for_each(|item| check(bench, item)),
        Value::String(text) => {
            // What stands in quotation marks is the log's.
            let own = Vec::from_iter(text.split(['“', '”']).step_by(2)).join(" ").to_lowercase();
            let mut words = own.split(|c: char| !c.is_alphanumeric());
            assert!(!words.any(|word| JARGON.contains(&word.trim_end_matches('s'))), "{text}");
        }
        _ => {}
    }
}

fn check_quote(bench: &Bench, quote: Quote) {
    let source = quote.source.as_ref().unwrap();
    let (run, span) = (bench.load(&source.run).unwrap().run.clone(), source.span.as_ref().unwrap());
    let text = run.text_at(&span.place).unwrap();
    let shown = String::from_iter(quote.segments.iter().map(|segment| segment.text.as_str()));
    let pointed_at = &text[byte_offset(text, span.start)..byte_offset(text, span.end)];
    assert!(text.contains(shown.trim_matches('…')) && shown.contains(pointed_at), "{quote:?}");
    assert!(!pointed_at.is_empty() && shown.chars().count() <= 242, "{quote:?}");
    assert!(span.place.step.is_none() || span.place.step == source.step);
}

fn check_all(bench: &Bench) {
    let runs = bench.all("");
    // Rows with no steps are many, and much alike.
    let runs = Vec::from_iter(
        runs.iter().enumerate().filter(|(at, run)| run.step_count > 0 || at % 7 == 0).map(|it| it.1),
    );
    let alone = runs.iter().map(|run| StorySubject::Run { run: run.id.clone() });
    let pairs = runs.iter().filter_map(|run| {
        Some(StorySubject::Pair { a: run.id.clone(), b: bench.view(&run.id).unwrap().partner?.id })
    });
    let findings = (0..bench.findings("").unwrap().len() as u32)
        .map(|place| StorySubject::Finding { query: String::new(), place });
    for subject in alone.chain(pairs).chain(findings) {
        let story = bench.app.publish.draft_story(&subject).unwrap();
        assert!((2..=12).contains(&story.slides.len()), "{subject:?}");
        check(bench, &json!(story.slides));
        for slide in &story.slides {
            if let fathom_api::story::SlideBody::Course { lanes } = &slide.body {
                assert!(lanes.iter().all(|lane| (1..=6).contains(&lane.beats.len())));
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_drafts_are_in_plain_words_and_quote_truly() {
    for part in ["rlm-pairs", "rlm-scripted", "rlm-logger", "paper-results", "results-tables"] {
        let bench = Bench::new();
        bench.add(&[corpus(part)]);
        check_all(&bench);
        let whole = bench.app.publish.draft_story(&StorySubject::Experiment { query: String::new() });
        check(&bench, &json!(whole.unwrap().slides));
    }
}

fn text() -> impl Strategy<Value = String> {
    let long = "x".repeat(300);
    let pieces = vec![
        " ".into(),
        "\n".into(),
        "天气😀".into(),
        "a ship? ".repeat(12),
        long,
        format!(" {ANSWER} "),
        "{context}".into(),
    ];
    prop::collection::vec(select(pieces), 0..10).prop_map(|pieces| pieces.concat())
}

fn step() -> impl Strategy<Value = Value> {
    (0..6, text(), text()).prop_map(|(kind, a, b)| match kind {
        0 => asking(&a, &b),
        1 => cell("print(context)", &a),
        2 => cell("context", ""),
        3 => nesting_cell(&fed()),
        _ => {
            let mut cell = cell("found = work()", "");
            (cell["result"]["stderr"], cell["result"]["locals"]["found"]) =
                (json!(if kind == 4 { a } else { String::new() }), json!(b));
            cell
        }
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_draft_is_in_plain_words_and_quotes_truly(
        steps in prop::array::uniform2(prop::collection::vec(step(), 1..10)),
        answers in prop::array::uniform2(prop_oneof![Just(ANSWER.to_owned()), text()]),
        document in text(),
    ) {
        let log = |side: usize| Log::new(side as u32 + 1, 0, &document, &answers[side]).steps(steps[side].clone());
        let rows = |side: usize| lines([row(0, &answers[side], ANSWER)]);
        check_all(&Bench::with(&[
            ("depth1/s0.jsonl", log(0).text()),
            ("depth1/results.jsonl", rows(0)),
            ("depth2/s0.jsonl", log(1).text()),
            ("depth2/results.jsonl", rows(1)),
        ]));
    }
}
