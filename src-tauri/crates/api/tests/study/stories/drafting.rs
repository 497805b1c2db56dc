use fathom_api::story::SlideBody;
use fathom_api::trace::{Field, Place, Remark, Span};
use fathom_api::{NewLabel, SlideRequest};

use super::*;
use crate::support::{corpus, nesting_cell};

const NOT_GIVEN: &str = "The second attempt asked a helper without sending it what it needed.";
const NEVER_USED: &str = "In the second attempt, the extra depth was never used.";
const NO_PLAIN_ANSWER: &str = "The second attempt handed in something other than a plain answer.";
const FOUND: &str = "Both found the answer. Only one had a turn left to hand it in.";

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_pairs_are_told_with_no_help_from_the_user() {
    let bench = Bench::new();
    bench.add(&[corpus("rlm-pairs")]);
    for (sample, headings) in [("s13", [NO_PLAIN_ANSWER, NEVER_USED]), ("s7", [FOUND, NO_PLAIN_ANSWER])] {
        let ids =
            ["base_depth1", "exp2_depth2"].map(|name| bench.only(&format!("source:{sample}_{name}")).id);
        headings.iter().for_each(|heading| assert_says(&draft(&bench, &ids), heading));
    }
}

#[test]
fn a_helper_without_the_document_is_shown_beside_one_with_it() {
    let (bench, ids) = starved_pair();
    let story = draft(&bench, &ids);
    assert_says(&story, NOT_GIVEN);
    assert_says(&story, NEVER_USED);
    let shown = text_of(&story);
    assert!(shown.contains(r#"{context}","marked":true}"#) && shown.contains("holds the whole document"));
    assert!(shown.contains(r#""presence":"unused""#) && shown.contains(r#"["Cost","Not recorded"]"#));
}

#[test]
fn an_answer_found_on_the_last_turn_is_told_as_lost() {
    let mut noting = cell(&format!("ship = '{ANSWER}'"), "");
    noting["result"]["locals"]["ship"] = json!(ANSWER);
    let late =
        Log::new(2, 0, DOCUMENT, "FINAL_VAR('ship')").steps([cell("print(context)", DOCUMENT), noting]);
    let mut records = Vec::from_iter([late.metadata()].into_iter().chain(late.iterations()));
    (records[0]["max_iterations"], records[3]["response"]) = (json!(2), json!("FINAL_VAR('ship')"));
    let (bench, ids) = pair_of([fed().text(), lines(records)], [ANSWER, "FINAL_VAR('ship')"]);
    let story = draft(&bench, &ids);
    assert_says(&story, FOUND);
    assert!(text_of(slide(&story, "The likeliest cause")).contains(ANSWER));
    assert!(story.slides[0].small_print.contains("also differ in the limit on turns"));
}

#[test]
fn a_rejected_flag_is_not_used_and_a_pinned_step_is_told() {
    let (bench, ids) = starved_pair();
    bench
        .app
        .ingest
        .mark(&ids[1], Remark::DecisiveStep { step: "2".parse().unwrap(), tested: None }, true, None)
        .unwrap();
    let story = draft(&bench, &ids);
    assert_says(&story, "A reviewer puts the turning point of the second attempt on turn 2.");
    bench.reject_flag(&ids[1], "starved-helper", None).unwrap();
    let shown = text_of(&draft(&bench, &ids).slides);
    for claim in ["without sending", "leaving out", "Not sent", "without the text", r#""is_troubled":true"#] {
        assert!(!shown.contains(claim), "{claim}");
    }
}

#[test]
fn slides_are_made_of_a_step_a_selection_and_labels() {
    let (bench, [_, run]) = starved_pair();
    let step = |step: &str| {
        bench.app.publish.make_slide(&SlideRequest::Step { run: run.clone(), step: step.parse().unwrap() })
    };
    assert_eq!(step("1").unwrap().heading, "The model asks a helper, leaving out the text.");
    assert!(step("1.1").is_ok() && step("1.2").is_err() && step("9").is_err());

    let quote = |start, end| {
        let span = Span { place: Place::of_run(Field::Context), start, end };
        bench.app.publish.make_slide(&SlideRequest::Quote { run: run.clone(), span })
    };
    assert!(text_of(&quote(27, 33).unwrap()).contains(r#"{"text":"Petrel","marked":true}"#));
    assert!(quote(33, 27).is_err() && quote(900, 999).is_err());

    let gallery =
        || bench.app.publish.make_slide(&SlideRequest::Gallery { query: String::new(), code: None });
    assert!(gallery().is_err());
    for (code, is_example) in [("stall", false), ("silent-repl", true)] {
        let label = bench.add_label(NewLabel { run: run.clone(), code: code.into(), ..NewLabel::default() });
        bench.set_label_example(&label.unwrap().id, is_example).unwrap();
    }
    let SlideBody::Gallery { cards } = gallery().unwrap().body else { panic!() };
    assert_eq!(Vec::from_iter(cards.iter().map(|card| &card.title)), ["Silent commands"]);
}

#[test]
fn a_replay_ties_helpers_to_their_turns_and_caps_a_huge_run() {
    let mut many = asking("Count.", "1");
    many["result"]["rlm_calls"] = json!(vec![many["result"]["rlm_calls"][0].clone(); 400]);
    let logs = [fed().steps([nesting_cell(&fed())]).text(), starved().steps([many]).text()];
    let (bench, ids) = pair_of(logs, [ANSWER, "Petrel"]);
    let slide = bench.app.publish.make_slide(&SlideRequest::Replay { runs: ids.into() }).unwrap();
    let SlideBody::Replay { tracks } = slide.body else { panic!() };
    for moments in tracks.iter().map(|track| &track.moments) {
        assert!(moments.is_sorted_by(|a, b| a.start <= b.start));
        for moment in moments {
            assert_eq!(moment.parent.map(|at| moments[at as usize].level), moment.level.checked_sub(1));
        }
    }
    assert!(tracks[0].moments.iter().any(|moment| moment.level == 2));
    assert!(tracks[1].small_print.starts_with("Only 300 of its 402 "));
    assert!(bench.app.publish.make_slide(&SlideRequest::Replay { runs: Vec::new() }).is_err());
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_replay_counts_up_to_the_runs_own_total() {
    let bench = Bench::new();
    // A truth file would give its log tokens that no step records.
    let files = std::fs::read_dir(corpus("rlm-scripted")).unwrap().map(|entry| entry.unwrap().path());
    let logs = files.filter(|path| path.extension().is_some_and(|it| it == "jsonl"));
    bench.add(&Vec::from_iter(logs.chain([corpus("rlm-completion")])));
    let runs = bench.all("is:log tokens:>0");
    assert!(runs.iter().any(|run| run.nested_run_count > 1));
    for run in runs {
        let slide =
            bench.app.publish.make_slide(&SlideRequest::Replay { runs: vec![run.id.clone()] }).unwrap();
        let SlideBody::Replay { tracks } = slide.body else { panic!("{slide:?}") };
        let counted = tracks[0].moments.iter().filter_map(|moment| moment.tokens).sum::<u64>();
        assert_eq!(
            Some(counted),
            run.input_tokens.zip(run.output_tokens).map(|(a, b)| a + b),
            "{}",
            run.source
        );
    }
}
