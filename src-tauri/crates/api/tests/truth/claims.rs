//! What is said of a run, against what its log shows.

use fathom_api::analysis::action::Outcome;
use fathom_api::story::{SlideBody, Story};
use fathom_api::trace::{Ending, Loss, QuestionSource, TokenBasis};
use fathom_api::{RunView, StorySubject};
use serde_json::{Value, json};

use crate::figures::{conditions, imported, opened};
use crate::support::{Bench, Log, cell, corpus, lines, row};

fn view(bench: &Bench, query: &str) -> RunView {
    bench.view(&bench.only(query).id).unwrap()
}

fn story(bench: &Bench, query: &str) -> Story {
    bench.app.publish.draft_story(&StorySubject::Run { run: bench.only(query).id }).unwrap()
}

/// All the words of its story.
fn told(bench: &Bench, query: &str) -> String {
    serde_json::to_string(&story(bench, query)).unwrap()
}

fn findings(bench: &Bench) -> Vec<String> {
    bench.findings("").unwrap().into_iter().map(|it| it.kind).collect()
}

fn table(rows: impl IntoIterator<Item = Value>) -> Bench {
    Bench::with(&[("rows.jsonl", lines(rows))])
}

#[test]
fn a_rows_error_gives_the_ending() {
    let bench = opened("no-answer-called-empty-answer");
    let [capped, outage] = ["sample:ferry-1", "sample:ferry-2"].map(|query| bench.only(query));
    assert_eq!(
        (capped.ending, capped.answer, capped.flags),
        (Ending::Budget, None, vec!["out-of-steps".into()])
    );
    assert_eq!((outage.lost, outage.flags), (Some(Loss::Outage), vec!["provider-error".into()]));
    for query in ["sample:ferry-1", "sample:ferry-2"] {
        let told = told(&bench, query);
        assert!(!told.contains("handed in an answer") && !told.contains("answer is empty"), "{told}");
    }
    assert!(told(&bench, "sample:ferry-1").contains("Its turns ran out."));
    let last = view(&bench, "sample:ferry-3").outline.pop().unwrap();
    assert_eq!(last.action.caption.to_string(), "Hands in an answer");
}

#[test]
fn a_results_file_says_why_a_log_stops() {
    let log = Log { answer: None, ..Log::new(1, 0, "Harbour log.", "") };
    let row = json!({"sample": 0, "predicted": "", "ground_truth": "Petrel", "correct": false, "error": "Hit max_iterations"});
    let bench = Bench::with(&[("depth1/sample_0.jsonl", log.text()), ("depth1/results.jsonl", lines([row]))]);
    let run = bench.only("");
    assert_eq!((run.step_count, run.ending, run.flags), (1, Ending::Budget, vec!["out-of-steps".into()]));
}

#[test]
fn a_field_that_names_a_limit_gives_the_ending() {
    let ends =
        [("4", "max_turns"), ("", "max_turns"), ("", "token budget"), ("4", "done"), ("4", "max_tokens")];
    let row = |((answer, why), id)| json!({"id": id, "answer": answer, "score": 0, "stop_reason": why});
    let bench = table(ends.into_iter().zip(0..).map(row));
    let endings = Vec::from_iter((0..5).map(|id| bench.only(&format!("sample:{id}")).ending));
    assert_eq!(endings, [Ending::Forced, Ending::Budget, Ending::Budget, Ending::Answered, Ending::Answered]);
}

#[test]
fn calls_that_a_log_has_no_place_for_are_not_said_to_be_absent() {
    let bench = opened("unlogged-calls-called-never-recursed");
    assert_eq!(findings(&bench), [""; 0]);
    let (view, told) = (view(&bench, "sample:ferry-1"), told(&bench, "sample:ferry-1"));
    assert_eq!(view.summary.deepest_level, None);
    assert_eq!(view.outline[0].action.caption.to_string(), "Runs code that asks a helper");
    assert!(view.not_recorded.contains(&"sub-calls".to_owned()));
    assert!(!told.contains("never used") && !told.contains("used none"), "{told}");
}

#[test]
fn tokens_are_partial_where_code_makes_calls_that_are_not_logged() {
    let step = |code| json!({"thought": "So.", "code": code, "output": "4", "usage": {"input_tokens": 9, "output_tokens": 1}});
    let run =
        |id, code| json!({"id": id, "answer": "4", "score": 1, "trace": [step(code), step("print(n)")]});
    let bench = table([run(1, "n = sub_llm(context)"), run(2, "n = len(context)")]);
    let bases = ["sample:1", "sample:2"].map(|query| bench.only(query).token_basis);
    assert_eq!(bases, [TokenBasis::Partial, TokenBasis::Measured]);
}

#[test]
fn two_spellings_are_one_model() {
    let bench = imported("model-spelling-called-confound").0;
    assert!(!findings(&bench).contains(&"confounded".to_owned()));
    assert_eq!(conditions(&bench).len(), 2);
    let [a, b] = ["depth:1 sample:s0", "depth:2 sample:s0"].map(|query| bench.only(query).id);
    let differing = bench.diff(&a, &b).unwrap().diff.settings;
    assert!(differing.iter().all(|setting| setting.name != "model"));
}

#[test]
fn these_answers_do_not_get_the_flag_that_they_resemble() {
    for (case, code) in [
        ("caveat-called-gave-up", "gave-up"),
        ("empty-set-called-format-collapse", "format-collapse"),
        ("never-read-on-computed-answer", "never-read"),
    ] {
        let runs = opened(case).all("");
        assert!(!runs.is_empty() && runs.iter().all(|run| !run.flags.contains(&code.into())), "{runs:#?}");
    }
}

#[test]
fn a_denial_is_giving_up_only_if_the_answer_commits_to_nothing() {
    let answers = [
        "I could not find the depot.",
        "The text does not mention a depot.\nAnswer: not found",
        "I could not find a total, so I used the daily rows: Quay.",
        "The text does not state it outright. Answer: Quay",
    ];
    let row = |(answer, id)| json!({"id": id, "answer": answer, "expected": "Harbour", "score": 0});
    assert_eq!(table(answers.into_iter().zip(0..).map(row)).answers("flag:gave-up"), answers[..2]);
}

#[test]
fn a_silent_repl_is_shown_where_it_hid_the_data() {
    let bench = opened("silent-repl-points-at-wrong-step");
    let flags = bench.review_of(&bench.only("").id).unwrap().flags;
    let flag = flags.iter().find(|flag| flag.detector == "silent-repl").unwrap();
    assert_eq!(flag.step, Some("3".parse().unwrap()));
}

#[test]
fn noise_on_standard_error_is_no_failure() {
    let first = view(&opened("stderr-noise-called-failure"), "").outline.remove(0).action;
    assert_eq!((first.outcome, first.caption.to_string().as_str()), (Outcome::Ok, "Asks a helper"));
}

#[test]
fn a_list_is_first_seen_however_it_is_quoted() {
    let seen = view(&opened("right-set-scored-wrong"), "").expected_first_seen.unwrap();
    assert_eq!(seen.place.step, Some("2".parse().unwrap()));
}

#[test]
fn a_right_set_that_was_scored_wrong_has_the_scorer_as_its_cause() {
    let run = opened("right-set-scored-wrong").only("flag:scorer-mismatch");
    assert_eq!((run.own_score, run.cause.as_deref()), (Some(1.0), Some("scorer-mismatch")));
}

#[test]
fn a_question_that_is_not_given_apart_lies_in_the_document() {
    let told = told(&opened("question-called-not-recorded"), "");
    assert!(
        told.contains("Which pier closed in May?") && !told.contains("question was not recorded"),
        "{told}"
    );
}

#[test]
fn an_answer_that_no_step_submitted_was_not_handed_in() {
    let bench = opened("no-submit-called-handed-in");
    let view = view(&bench, "");
    assert!(view.ending.contains("extracted afterwards"), "{}", view.ending);
    assert!(view.outline.iter().all(|row| !row.action.caption.to_string().contains("ands in")));
    assert!(!told(&bench, "").contains("It handed in"));
}

#[test]
fn an_answer_given_in_code_is_an_answer_though_its_value_is_not_logged() {
    let bench = opened("final-in-code-called-no-answer");
    let view = view(&bench, "");
    assert_eq!((view.summary.ending, view.summary.answer), (Ending::Answered, None));
    assert_eq!(view.ending, "It answered at step 2 with FINAL(n), whose value was not logged.");
    assert!(told(&bench, "").contains("It handed in an answer after 2 turns. The log does not say"));
}

#[test]
fn the_answer_that_a_results_file_parsed_is_the_one_that_was_scored() {
    let flags = |stored: &str| {
        let log = Log::new(1, 0, "Harbour log.", "FINAL(Petrel)").text();
        let bench = Bench::with(&[
            ("depth1/sample_0.jsonl", log),
            ("depth1/results.jsonl", lines([row(0, stored, "Tern")])),
        ]);
        bench.only("").flags
    };
    assert!(!flags("Petrel").contains(&"format-collapse".to_owned()));
    assert!(flags("FINAL(Petrel)").contains(&"format-collapse".to_owned()));
}

#[test]
fn a_question_from_a_dataset_is_marked_so() {
    let sample = |id| json!({"id": id, "question": format!("Which ship left on day {id}?"), "context": "Harbour log. ".repeat(99), "answer": "Tern"});
    let bench = Bench::with(&[
        ("ships/validation.jsonl", lines(["a", "b"].map(sample))),
        ("ships/results.jsonl", lines(["a", "b"].map(|id| row(id, "Petrel", "Tern")))),
    ]);
    assert_eq!(view(&bench, "sample:a").question_source, Some(QuestionSource::Dataset));
    assert!(told(&bench, "sample:a").contains("taken from the dataset"));
}

/// The seconds and tokens at which its replay ends.
fn end_of_replay(story: &Story) -> (f64, u64) {
    let SlideBody::Replay { tracks } = &story.slides.last().unwrap().body else { panic!("it has no replay") };
    (tracks[0].seconds, tracks[0].moments.iter().filter_map(|moment| moment.tokens).sum())
}

#[test]
fn a_log_that_stops_inside_a_nested_run_keeps_its_time_and_tokens() {
    let line = |id: &str, parent: Option<&str>, step: u32, minute: u32| {
        json!({
            "event_type": "execution_result", "run_id": id, "parent_run_id": parent, "depth": id.len() - 1, "step": step,
            "time": format!("2026-02-01T10:{minute:02}:00Z"), "code": "print(1)", "output": "1",
            "usage": {"prompt_tokens": 90, "completion_tokens": 10},
        })
    };
    let bench = table([
        line("a", None, 0, 0),
        line("a", None, 1, 1),
        line("ab", Some("a"), 0, 2),
        line("abc", Some("ab"), 0, 3),
        line("abc", Some("ab"), 1, 9),
    ]);
    let view = view(&bench, "");
    let timeline = view.timeline.unwrap();
    assert_eq!((view.summary.seconds, timeline.seconds), (Some(540.0), 540.0));
    assert_eq!(timeline.bars.iter().map(|bar| bar.level).max(), Some(2));
    assert_eq!(end_of_replay(&story(&bench, "")), (540.0, 200));
}

#[test]
fn a_storys_slides_give_one_time_and_one_count_of_tokens() {
    let mut result = row(0, "Tern", "Tern");
    for (name, value) in [("input_tokens", 900), ("output_tokens", 100)] {
        result[name] = json!(value);
    }
    let mut log = Log::new(1, 0, "Harbour log.", "Tern").text();
    // Its steps take 3 seconds, with a long pause between them.
    log = log.replace("01:00:02", "01:00:40");
    let bench = Bench::with(&[("depth1/sample_0.jsonl", log), ("depth1/results.jsonl", lines([result]))]);
    assert_eq!(end_of_replay(&story(&bench, "")), (40.5, 1000));
    assert!(told(&bench, "").contains(r#"["Time","41 seconds"]"#));
}

#[test]
#[ignore = "needs ../shared"]
fn real_deep_runs_are_told_whole() {
    let bench = Bench::new();
    bench.add(&[corpus("fast-rlm")]);
    let (run, (seconds, tokens)) = (bench.only("Fjord"), end_of_replay(&story(&bench, "Fjord")));
    assert_eq!([seconds, run.seconds.unwrap()].map(|it| (it / 60.0).round()), [22.0, 22.0]);
    assert_eq!(tokens, run.input_tokens.unwrap() + run.output_tokens.unwrap());
    assert_eq!(view(&bench, "Fjord").timeline.unwrap().bars.iter().map(|bar| bar.level).max(), Some(3));
    let opening = serde_json::to_string(&story(&bench, "Tegmark").slides[0]).unwrap();
    assert!(opening.contains("Find what the first 10"), "{opening}");
    let SlideBody::Course { lanes } = story(&bench, "Tegmark").slides.remove(1).body else { panic!() };
    let beats = Vec::from_iter(lanes[0].beats.iter().map(|beat| beat.text.to_lowercase()));
    assert!(!beats.iter().any(|beat| beat.contains("asks 3 helpers")), "{beats:#?}");
}

#[test]
fn a_caption_names_a_steps_main_work() {
    let outline = view(&opened("caption-names-incidental-line"), "").outline;
    let captions = Vec::from_iter(outline.iter().take(3).map(|row| row.action.caption.to_string()));
    let reads = "Reads characters 0 to 600";
    assert_eq!(captions, [reads, reads, "Runs code that fails with AttributeError"]);
}

#[test]
fn an_error_that_is_an_object_is_a_steps_failure() {
    let error = json!({"type": "KeyError", "message": "'a'", "traceback": "Traceback (most recent call last):\nKeyError: 'a'"});
    let step = |code, error: &Value| json!({"thought": "So.", "code": code, "result": {"stdout": "", "error": error}});
    let steps = [step("rows['a']", &error), step("submit(4)", &Value::Null), step("submit(5)", &Value::Null)];
    let bench = table([json!({"id": 1, "answer": "5", "score": 1, "trace": steps})]);
    let captions =
        Vec::from_iter(view(&bench, "").outline.into_iter().map(|row| row.action.caption.to_string()));
    assert_eq!(
        captions,
        ["Runs code that fails with KeyError", "Runs code that submits an answer", "Hands in an answer"]
    );
}

#[test]
fn code_that_prints_its_own_words_does_not_read_the_context() {
    let steps = [
        cell("all = context\nprint('Ready to go')", "Ready to go"),
        cell("print('Start:', context[:24])", "Start: Harbour log. The Petrel"),
    ];
    let log =
        Log::new(1, 0, "Harbour log. The Petrel left for Oslo on Monday, with coal.", "Petrel").steps(steps);
    let outline = view(&Bench::with(&[("run.jsonl", log.text())]), "").outline;
    assert_eq!([0, 1].map(|at| outline[at].action.caption.to_string().starts_with("Reads")), [false, true]);
}

#[test]
fn an_outage_in_the_raw_reply_is_one_though_no_answer_was_parsed() {
    let row = |id, response, pred: Value| json!({"_id": id, "answer": "D", "response": response, "pred": pred, "judge": false});
    let bench =
        table([row(1, "API error: 429 RESOURCE_EXHAUSTED", Value::Null), row(2, "It is (B).", json!("B"))]);
    assert_eq!(bench.only("is:outage").sample.as_deref(), Some("1"));
}

#[test]
fn a_row_whose_log_is_missing_stays_in_its_tables_condition() {
    let log = |minute, answer| Log::new(1, minute, &format!("Harbour log {minute}."), answer).text();
    let rows = lines([row(0, "Tern", "Tern"), row(1, "Wren", "Auk"), row(2, "Gull", "Gull")]);
    let bench = Bench::with(&[
        ("sample_0.jsonl", log(0, "Tern")),
        ("sample_1.jsonl", log(1, "Wren")),
        ("results.jsonl", rows),
    ]);
    assert_eq!((bench.all("").len(), conditions(&bench).len()), (3, 1));
}

#[test]
fn a_failed_row_that_names_no_model_stays_in_its_arm() {
    let arm = |model| json!({"model": model, "answer": "Tern", "f1": 1.0});
    let row = |id, ours: Value| json!({"id": id, "gold_answer": "Tern", "results": {"base": arm("big"), "ours": ours}});
    let failed = json!({"answer": "", "f1": 0.0, "error": "Error code: 429"});
    let bench = table([row(1, arm("small")), row(2, arm("small")), row(3, failed)]);
    assert_eq!((bench.all("").len(), conditions(&bench).len()), (6, 2));
}

#[test]
fn a_right_answer_inside_the_parsers_pair_is_underscored() {
    let row =
        |id, said| json!({"id": id, "gold": "Tern", "answer": format!("('FINAL', '{said}')"), "score": 0});
    assert_eq!(table([row(1, "Tern"), row(2, "Wren")]).only("is:underscored").sample.as_deref(), Some("1"));
}

#[test]
fn the_scores_screen_counts_runs_that_reached_a_limit_with_no_answer() {
    let [scores] = &opened("no-answer-called-empty-answer").scores("", &[]).unwrap()[..] else {
        panic!("one dataset")
    };
    assert_eq!((scores.runs, scores.logged_mean), (2, Some(0.5)));
}

#[test]
fn a_diff_counts_a_silent_stretch_whatever_its_code_was_for() {
    let silent = ["context", "context.find('Tern')", "1 + 1", "context[:9]"].map(|code| cell(code, ""));
    let logs = [Log::new(1, 0, "Harbour log.", "Tern"), Log::new(2, 0, "Harbour log.", "Auk").steps(silent)];
    let bench = Bench::with(&[("a.jsonl", logs[0].text()), ("b.jsonl", logs[1].text())]);
    let summary = bench.diff(&bench.only("depth:1").id, &bench.only("depth:2").id).unwrap().diff.summary;
    assert!(summary.contains("printed nothing for 4 steps in a row"), "{summary}");
}

#[test]
fn two_runs_of_a_sample_with_other_contexts_are_not_said_to_share_one() {
    let files = [(1, "Harbour log."), (2, "Harbour log, with much padding.")].map(|(depth, context)| {
        [Log::new(depth, 0, context, "Tern").text(), lines([row(0, "Tern", "Tern")])]
    });
    let names =
        ["depth1/sample_0.jsonl", "depth1/results.jsonl", "depth2/sample_0.jsonl", "depth2/results.jsonl"];
    let bench = Bench::with(&Vec::from_iter(names.into_iter().zip(files.into_iter().flatten())));
    let [a, b] = ["depth:1", "depth:2"].map(|query| bench.only(query).id);
    assert!(
        bench
            .diff(&a, &b)
            .unwrap()
            .diff
            .caveats
            .contains(&"Their contexts differ: 12 characters against 31.".into())
    );
    let opening = bench.app.publish.draft_story(&StorySubject::Pair { a, b }).unwrap().slides.remove(0);
    assert!(
        opening.text.starts_with("The first attempt has a document of 12 characters"),
        "{}",
        opening.text
    );
}

#[test]
fn parsing_is_no_search_and_nor_is_a_comment() {
    let codes = [
        "for line in context.splitlines():\n    if '||' in line:\n        print(len(line))",
        "// Look for \"ships\" in the grid\nconst grid = JSON.parse(context);\nconsole.log(grid.length)",
        "print(context.count('Tern'))",
    ];
    let log = Log::new(1, 0, "Harbour log.", "Tern").steps(codes.map(|code| cell(code, "3")));
    let outline = view(&Bench::with(&[("run.jsonl", log.text())]), "").outline;
    assert_eq!(
        [0, 1, 2].map(|at| outline[at].action.caption.to_string().starts_with("Searches")),
        [false, false, true]
    );
}

#[test]
fn a_question_that_two_samples_share_pairs_by_its_row() {
    let rows = |score: u32| {
        let row = |question| json!({"question": question, "expected": "Tern", "answer": format!("No. {score}"), "score": score});
        lines(["Which ship?", "Which boat?", "Which ship?"].map(row))
    };
    let bench = Bench::with(&[("base.jsonl", rows(0)), ("ours.jsonl", rows(1))]);
    assert_eq!(bench.overview("").unwrap().samples, 3);
}
