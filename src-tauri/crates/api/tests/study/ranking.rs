//! Find the rest: what the ranking goes by, and what it says.

use fathom_api::trace::{LabelOrigin, Remark};
use fathom_api::{
    Candidate, CodeDraft, CodebookChange, ErrorCode, NewLabel, NewNote, SimilarRequest, SimilarRun,
};
use serde_json::{Value, json};

use crate::support::{Bench, Log, cell, file_of, lines, row};

/// A code that no detector knows.
pub fn add_own_code(bench: &Bench) -> SimilarRequest {
    let draft = CodeDraft { name: Some("mine".into()), ..CodeDraft::default() };
    bench.change_codebook(&CodebookChange::Add { draft }).unwrap();
    SimilarRequest { code: "mine".into(), ..SimilarRequest::default() }
}

fn id(bench: &Bench, answer: &str) -> String {
    bench.all("").into_iter().find(|run| run.answer.as_deref() == Some(answer)).unwrap().id
}

fn say_yes(bench: &Bench, run: String) {
    let label = NewLabel { run, code: "mine".into(), origin: LabelOrigin::Suggestion, ..NewLabel::default() };
    bench.add_label(label).unwrap();
}

fn answers(candidates: &[Candidate]) -> Vec<&str> {
    let mut answers = Vec::from_iter(candidates.iter().filter_map(|it| it.summary.answer.as_deref()));
    answers.sort();
    answers
}

/// Its step, and its marked words.
fn marked(candidate: &Candidate) -> (String, String) {
    let excerpt = candidate.excerpt.as_ref().unwrap();
    let words = excerpt.segments.iter().filter(|it| it.marked).map(|it| it.text.as_str());
    (excerpt.step.as_ref().map(ToString::to_string).unwrap_or_default(), words.collect())
}

/// Twenty runs, each of its own sample, that answer `a0` to `a19`.
fn study_of(steps: impl Fn(u32) -> Vec<Value>, context: impl Fn(u32) -> String) -> (Bench, SimilarRequest) {
    let logs =
        (0..20).map(|n| Log::new(1, n, &format!("{} {n}", context(n)), &format!("a{n}")).steps(steps(n)));
    let bench = Bench::with(&[("log.jsonl", file_of(&Vec::from_iter(logs)))]);
    let request = add_own_code(&bench);
    (bench, request)
}

#[test]
fn one_example_finds_the_runs_that_worked_alike_and_a_no_takes_a_run_out() {
    let steps =
        |n| Vec::from_iter((0..3).map(|at| cell(&format!("x + {at}"), if n % 5 == 0 { "" } else { "1\n" })));
    let (bench, request) = study_of(steps, |_| "ships".into());
    assert_eq!(bench.similar(&request).unwrap_err().code, ErrorCode::BadInput);
    say_yes(&bench, id(&bench, "a0"));
    let request = SimilarRequest { without_flags: true, ..request };
    let found = bench.candidates(&request, 3, 1).unwrap();
    assert_eq!((answers(&found.runs), found.total), (vec!["a10", "a15", "a5"], 19));
    assert!(found.runs[0].why.contains("printed nothing") && !found.runs[0].why.contains("flagged"));
    assert_eq!(marked(&found.runs[0]).0, "1");

    let no = Remark::Absent { code: "mine".into(), origin: LabelOrigin::Suggestion };
    bench.app.ingest.mark(&id(&bench, "a1"), no, true, None).unwrap();
    bench.app.ingest.mark(&id(&bench, "a2"), Remark::Reviewed, true, None).unwrap();
    let skipping = SimilarRequest { skipped: vec![id(&bench, "a5")], ..request.clone() };
    let found = bench.candidates(&skipping, 2, 1).unwrap();
    assert_eq!((answers(&found.runs), found.total, found.yes, found.no), (vec!["a10", "a15"], 16, 1, 2));
    assert_eq!(found.recent, [true, false]);
    let among = bench.similar(&SimilarRequest { query: "in:answer a7 OR a15".into(), ..request }).unwrap();
    assert_eq!(Vec::from_iter(among.into_iter().map(|it| it.run)), ["a15", "a7"].map(|it| id(&bench, it)));
}

#[test]
fn a_word_that_the_examples_share_counts_unless_it_comes_from_their_input() {
    let topic = |n| if n < 6 { "walrus" } else { "heron" };
    let remark = |n| if [0, 1, 2, 11, 12].contains(&n) { "apologies" } else { "onwards" };
    let steps = |n| vec![cell(&format!("print(1)  # {}, {}", remark(n), topic(n)), "1\n")];
    let (bench, request) = study_of(steps, |n| topic(n).into());
    ["a0", "a1", "a2"].into_iter().for_each(|answer| say_yes(&bench, id(&bench, answer)));
    let found = bench.candidates(&request, 2, 1).unwrap().runs;
    assert_eq!(answers(&found), ["a11", "a12"]);
    assert_eq!(found[0].why, "Like your examples: has “apologies” in its text.");
    assert_eq!(marked(&found[0]), ("1".into(), "apologies".into()));
    assert!(bench.similar(&request).unwrap().iter().all(|it| !it.why.contains("walrus")));
}

#[test]
fn a_note_in_other_words_leads_to_its_run() {
    let (bench, request) = study_of(|_| vec![cell("print(1)", "1\n")], |_| "ships".into());
    for (answer, text) in
        [("a0", "Solves the example"), ("a7", "Numbers come from examples"), ("a8", "Gives up")]
    {
        bench.add_note(NewNote { run: id(&bench, answer), text: text.into(), ..NewNote::default() }).unwrap();
    }
    say_yes(&bench, id(&bench, "a0"));
    let found = bench.candidates(&request, 1, 1).unwrap().runs;
    assert_eq!((answers(&found), marked(&found[0]).1.as_str()), (vec!["a7"], "examples"));
    assert_eq!(found[0].reasons, ["has “example” in a note"]);
}

#[test]
fn bare_rows_are_ranked_by_their_answers_and_fields_but_not_by_what_describes_their_sample() {
    let rows = |arm: u32| {
        lines((0..12_u32).map(move |n| {
            let mut row = row(
                n,
                &if (n + arm).is_multiple_of(6) { format!("[{n}, {arm}]") } else { format!("x{n}y{arm}") },
                "z",
            );
            row["topic"] = json!(if n < 3 { "birds" } else { "ships" });
            row["cache"] = json!(if (n + arm).is_multiple_of(3) { "cold" } else { "warm" });
            row
        }))
    };
    let bench = Bench::with(&[("depth_1.jsonl", rows(0)), ("depth_2.jsonl", rows(1))]);
    let request = add_own_code(&bench);
    say_yes(&bench, id(&bench, "[0, 0]"));
    let found = bench.candidates(&request, 7, 1).unwrap().runs;
    assert_eq!(answers(&found[..3]), ["[11, 1]", "[5, 1]", "[6, 0]"]);
    assert!(found[0].why.contains("its answer is a list") && found[6].why.contains("its cache is “cold”"));
    assert!(bench.similar(&request).unwrap().iter().all(|SimilarRun { why, .. }| !why.contains("topic")));
}
