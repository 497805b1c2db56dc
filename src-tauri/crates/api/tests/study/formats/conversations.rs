use fathom_api::SlideRequest;
use fathom_api::trace::{Ending, TokenBasis, settings};
use serde_json::json;

use super::{captions, file, imported, run, text};
use crate::support::{Bench, lines};

#[test]
fn a_tool_call_is_a_cell_with_the_result_that_bears_its_id() {
    let bench = imported("chat.jsonl");
    let cells = &run(&bench, "sample:openai score:1").steps[0].cells;
    let cells: Vec<_> = cells.iter().map(|cell| (&*cell.code, &*cell.stdout)).collect();
    assert_eq!(
        cells,
        [(r#"search(query="last sailing")"#, "The Wren sailed at dusk."), ("tide(day=3)", "High")]
    );
    assert_eq!(captions(&bench, "sample:openai"), ["1 Calls search and tide", "2 Hands in an answer"]);
    assert_eq!(captions(&bench, "sample:anthropic")[0], "1 Calls bash: “cat ledger ls”, which fails");
    let step = SlideRequest::Step { run: bench.only("sample:anthropic").id, step: "1".parse().unwrap() };
    assert_eq!(
        bench.app.publish.make_slide(&step).unwrap().heading,
        "The model uses its “bash” tool, which fails."
    );
}

#[test]
fn what_is_said_between_steps_is_output_only_where_code_ran() {
    let bench = imported("chat.jsonl");
    assert_eq!(run(&bench, "\"Guess 2\" in:feedback").steps[1].feedback.as_deref(), Some("Guess 2"));
    let repl = run(&bench, "sample:repl");
    assert_eq!((&*repl.steps[0].cells[0].stdout, repl.answer.as_deref()), ("The Wren sailed.", Some("Wren")));
}

#[test]
fn bare_lists_of_messages_are_conversations() {
    let chat = |answer| json!([{"role": "user", "content": "Which ship?"}, {"role": "assistant", "content": answer}]);
    for text in [lines([chat("Lark"), chat("Wren")]), format!("{:#}", json!([chat("Lark"), chat("Wren")]))] {
        let bench = Bench::with(&[("log", text)]);
        assert_eq!(bench.answers("method:chat"), ["Lark", "Wren"]);
        assert_eq!(run(&bench, "Wren").steps[0].message, "Wren");
    }
}

#[test]
fn runs_in_two_formats_part_only_where_they_act_otherwise() {
    let bench = Bench::new();
    bench.add(&["inspect.json", "otlp.jsonl", "chat.jsonl"].map(file));
    let id = |query| bench.only(query).id;
    let summary = |a, b| bench.diff(&id(a), &id(b)).unwrap().diff.summary;
    let alike = summary("source:inspect score:1", "source:otlp model:tiny-1");
    assert!(alike.contains("same kinds of action in the same order"), "{alike}");
    let apart = summary("source:inspect score:1", "sample:openai");
    assert!(apart.contains("part at step 1") && apart.contains("calls search and tide"), "{apart}");
}

#[test]
fn a_reward_on_another_scale_is_never_a_score() {
    let bench = Bench::new();
    let report = bench.add_file("log", text("verifiers.jsonl"));
    assert!(report.problems[0].message.contains("correct_answer_reward_func is taken as the score"));
    assert_eq!(
        (bench.answers("score:0"), bench.answers("score:1")),
        (vec!["Lark".into()], vec!["Wren".into()])
    );
    let run = run(&bench, "score:0");
    assert_eq!((&*run.sample.expected.as_ref().unwrap().text, run.seconds), ("Wren", Some(2.5)));
    assert_eq!(run.steps[0].cells[0].stdout, "The Wren sailed at dusk.");
}

#[test]
fn an_episode_of_later_verifiers_is_a_run() {
    let run = imported("verifiers-episodes.jsonl").only("dataset:harbour sample:3 model:tiny-1");
    assert_eq!(
        (run.answer.as_deref(), run.logged_score, run.input_tokens),
        (Some("Wren"), Some(1.0), Some(100))
    );
}

#[test]
fn inspects_epochs_are_repeats_and_its_graders_tokens_are_left_out() {
    let bench = imported("inspect.json");
    let (right, wrong) = (bench.only("dataset:harbour sample:7 score:1"), bench.only("score:0"));
    assert_eq!((&right.sample_key, right.step_count), (&wrong.sample_key, 2));
    assert_eq!(
        (right.input_tokens, right.token_basis, right.seconds),
        (Some(200), TokenBasis::Measured, Some(6.5))
    );
    let run = run(&bench, "score:0");
    assert_eq!(
        (run.settings.value(settings::REPEAT), run.sample.question.as_deref()),
        (Some("2"), Some("Which ship?"))
    );
    let first = &run.steps[0];
    assert_eq!((first.thinking.as_deref(), first.seconds), (Some("The ledger will say."), Some(3.0)));
    assert_eq!(first.cells[0].stdout, "The Wren sailed at dusk.");
}

#[test]
fn an_inspect_sample_that_hit_a_limit_says_so() {
    let limited = text("inspect.json").replacen(
        r#""epoch": 2,"#,
        r#""epoch": 2, "limit": {"type": "token", "limit": 99},"#,
        1,
    );
    let bench = Bench::with(&[("log", limited)]);
    assert!(bench.view(&bench.only("ending:budget").id).unwrap().ending.contains("token limit was 99"));
}

#[test]
fn who_and_whens_blame_is_a_label_in_its_authors_name_that_stays_removed() {
    let mut bench = imported("who-and-when.json");
    let [label] = &bench.labels("label:decisive-error").unwrap()[..] else { panic!() };
    assert_eq!(
        (&*label.author, label.step.as_ref().unwrap().to_string()),
        ("Who&When (Zhang et al., 2025)", "2".into())
    );
    assert_eq!(
        label.note.as_deref(),
        Some("Éditeur, at entry 2 of the history: It took the first for the last.")
    );
    assert_eq!(captions(&bench, "score:0")[1], "2 Éditeur · Says “The first ship is the last.”");
    let run = run(&bench, "");
    assert_eq!((&*run.steps[0].cells[0].stdout, run.answer.as_deref()), ("Lark\n", None));
    bench.remove_label(&label.id).unwrap();
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    bench.add_file("copy", text("who-and-when.json"));
    assert_eq!(bench.labels("").unwrap(), []);
}

#[test]
fn an_atif_run_opens_with_its_helpers_and_its_sequel() {
    let bench = Bench::new();
    bench.add(&[file("atif/trajectory.json")]);
    let run = run(&bench, "");
    let calls: Vec<_> = run.steps[0].calls().map(|call| (&*call.prompt, call.nested.is_some())).collect();
    assert_eq!(calls, [("Read the ledger", true), ("Check it", true), ("", false)]);
    assert_eq!(
        (run.steps.len(), run.answer.as_deref(), run.ending),
        (2, Some("It was the Wren."), Ending::Answered)
    );
    assert_eq!((bench.only("").input_tokens, bench.only("").token_basis), (Some(400), TokenBasis::Partial));
}

#[test]
fn interleaved_traces_come_apart_and_a_call_in_two_spans_counts_once() {
    let bench = imported("otlp.jsonl");
    assert_eq!(captions(&bench, "model:tiny-1"), ["1 Calls search: “last sailing”", "2 Hands in an answer"]);
    let first = &run(&bench, "model:tiny-1").steps[0];
    assert_eq!(
        (&*first.cells[0].stdout, &first.feedback, first.seconds),
        ("The Wren sailed at dusk.", &None, Some(2.0))
    );
    let wrapped = bench.only("model:tiny-2");
    assert_eq!((wrapped.step_count, wrapped.input_tokens), (1, Some(100)));
    assert_eq!(run(&bench, "model:tiny-2").answer.as_deref(), Some("Hull"));
}

#[test]
fn a_failed_first_run_with_no_messages_costs_no_other_and_columns_are_read() {
    let messages =
        json!([{"role": "user", "content": "Which ship?"}, {"role": "assistant", "content": "Wren"}]);
    let chat =
        json!({"id": 1, "messages": messages, "execution_time": 2.5, "input_tokens": 70, "output_tokens": 7});
    let bench = Bench::new();
    let report = bench.add_file("log", lines([json!({"id": 0, "score": 0, "error": "timeout"}), chat]));
    assert_eq!((report.runs_added, report.problems), (2, vec![]));
    let (failed, run) = (bench.only("sample:0"), bench.only("sample:1"));
    assert_eq!((failed.ending, failed.score, failed.step_count), (Ending::Error, Some(0.0), 0));
    assert_eq!((run.answer.as_deref(), run.seconds, run.input_tokens), (Some("Wren"), Some(2.5), Some(70)));
}

#[test]
fn a_retrieval_before_the_first_model_call_is_shown_with_it() {
    let span = |id: u32, attributes: &[(&str, &str)]| {
        let attributes =
            attributes.iter().map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}));
        json!({
            "traceId": "t1", "spanId": id.to_string(), "name": "look", "attributes": Vec::from_iter(attributes),
            "startTimeUnixNano": format!("{id}000000000"), "endTimeUnixNano": format!("{id}500000000"),
        })
    };
    let spans = [
        span(
            1,
            &[
                ("openinference.span.kind", "TOOL"),
                ("input.value", "ships"),
                ("output.value", "The Wren sailed."),
            ],
        ),
        span(
            2,
            &[("openinference.span.kind", "LLM"), ("input.value", "Which ship?"), ("output.value", "Wren")],
        ),
    ];
    let bench =
        Bench::with(&[("trace", json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).to_string())]);
    let run = run(&bench, "sailed");
    assert_eq!((&*run.steps[0].cells[0].stdout, run.answer.as_deref()), ("The Wren sailed.", Some("Wren")));
    assert!(run.steps[0].note.as_ref().unwrap().starts_with("Before the model"));
}

#[test]
fn a_role_that_is_not_known_is_reported_once() {
    let chat = |id| json!({"id": id, "messages": [{"role": "user", "content": "Which?"}, {"role": "asistant", "content": "Wren"}]});
    let problems = Bench::new().add_file("log", lines([chat(1), chat(2)])).problems;
    assert!(problems.len() == 1 && problems[0].message.contains("“asistant” is not known"), "{problems:?}");
}
