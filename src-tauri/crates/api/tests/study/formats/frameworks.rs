use fathom_api::trace::{ConfidenceBasis, Ending, TokenBasis};
use serde_json::{Value, json};

use super::{captions, file, imported, run, text};
use crate::support::{Bench, lines};

#[test]
fn fast_rlm_children_go_under_the_step_that_follows_them() {
    let bench = imported("fast-rlm.jsonl");
    let summary = bench.only("ending:answered");
    assert_eq!((summary.step_count, summary.nested_run_count, summary.deepest_level), (3, 3, Some(2)));
    assert_eq!((summary.input_tokens, summary.token_basis), (Some(600), TokenBasis::Measured));
    let run = run(&bench, "ending:answered");
    assert_eq!(run.sample.question.as_deref(), Some("Which ship sailed last?"));
    let calls: Vec<_> = run.steps[1].calls().map(|call| (&*call.prompt, &*call.response)).collect();
    assert_eq!(calls, [("North quay", "null"), ("South quay", "Wren")]);
    assert_eq!(run.steps[0].cells[0].stdout, "1\n\n");
    assert_eq!(captions(&bench, "ending:answered")[0], "1 Runs code that fails with NameError");
    assert!(run.steps[2].cells[0].output_is_missing);
}

#[test]
fn a_step_that_was_never_logged_holds_its_children_and_is_not_counted() {
    let bench = imported("fast-rlm.jsonl");
    let summary = bench.only("ending:incomplete");
    assert_eq!(
        (summary.step_count, summary.sub_call_count, summary.token_basis),
        (1, 1, TokenBasis::Partial)
    );
    assert_eq!(captions(&bench, "ending:incomplete")[1], "2 Starts a nested run (step not logged)");
}

#[test]
fn agents_nested_past_the_limit_or_in_a_circle_are_reported() {
    let agent = |id: u32, parent: Option<u32>| json!({"event_type": "code_generated", "run_id": id, "parent_run_id": parent, "depth": id, "step": 1, "code": "x"});
    let bench = Bench::new();
    let report = bench.add_file("deep", lines((0..500).map(|id| agent(id, id.checked_sub(1)))));
    assert!(report.problems[0].message.contains("nested more than 64 deep"));
    assert_eq!(bench.only("").deepest_level, Some(64));
    let report = bench.add_file("circle", lines([agent(1, Some(2)), agent(2, Some(1))]));
    assert!(report.problems[0].message.contains("one another as parents"));
}

#[test]
fn dspy_rows_give_steps_answers_and_scores() {
    let bench = imported("dspy-rows.jsonl");
    let (right, forced) = (bench.only("sample:1"), bench.only("sample:2"));
    assert_eq!(
        (right.answer.as_deref(), right.score, right.model.as_deref()),
        (Some("Wren"), Some(1.0), Some("tiny-1"))
    );
    assert_eq!((forced.answer.as_deref(), forced.ending), (Some("Leith"), Ending::Forced));
    assert_eq!(right.deepest_level, None, "its code asks a helper, which DSPy does not log");
    assert_eq!(
        captions(&bench, "sample:1"),
        ["1 Runs code that fails with IndexError", "2 Runs code that asks a helper", "3 Hands in an answer"]
    );
    assert_eq!(run(&bench, "sample:1").steps[0].cells[0].code, "print(ships[9])");
}

#[test]
fn a_dspy_trajectory_is_found_however_it_is_wrapped() {
    let turns = |answer: &str| {
        let last = json!({"reasoning": answer, "code": "SUBMIT(a)", "output": format!("FINAL: {{'answer': '{answer}'}}")});
        json!([{"reasoning": answer, "code": "print(1)", "output": "1"}, last])
    };
    let (a, b) = (turns("Lark"), turns("Wren"));
    let whole: [Value; 5] = [
        json!([a, b]),
        json!({"first": a, "second": b}),
        json!({"results": [{"trajectory": a}, {"trajectory": b}]}),
        json!({"by_id": {"x": {"out": {"steps": a}}, "y": {"out": {"steps": b}}}}),
        json!([{"rlm_trajectory": a}, {"rlm_trajectory": b}]),
    ];
    let bare = lines([&a, &b].into_iter().flat_map(|turns| turns.as_array().unwrap().clone()));
    let texts = whole.iter().flat_map(|value| [value.to_string(), format!("{value:#}")]);
    for text in texts.chain([bare, lines([a.clone(), b.clone()])]) {
        let bench = Bench::with(&[("log", text.clone())]);
        assert_eq!(bench.answers("steps:2"), ["Lark", "Wren"], "{text}");
        assert_eq!(run(&bench, "Wren").steps[1].answer.as_deref(), Some("Wren"), "{text}");
    }
}

#[test]
fn dspy_turns_may_follow_the_end_of_their_run() {
    let bench = imported("dspy-events.jsonl");
    let first = bench.only("ship");
    assert_eq!((first.step_count, first.input_tokens, first.seconds), (2, Some(300), Some(9.0)));
    assert!(bench.view(&first.id).unwrap().ending.contains("only the beginning of the answer"));
    assert_eq!(bench.only("port").ending, Ending::Incomplete);
}

#[test]
fn a_workspace_is_one_run_whichever_of_its_files_is_given() {
    for part in ["", "graph.json", "session/root.quay/session.jsonl"] {
        let bench = Bench::new();
        assert_eq!(bench.add(&[file("workspace").join(part)]).problems, []);
        let run = run(&bench, "depth:2 model:tiny-1 dusk in:context");
        assert_eq!(run.steps[0].feedback.as_deref(), Some("Write a code block."));
        assert_eq!(run.steps[1].calls().map(|call| &*call.response).collect::<Vec<_>>(), ["Wren"]);
        assert_eq!((bench.all("").len(), run.steps.len(), run.answer.as_deref()), (1, 3, Some("Wren")));
    }
}

#[test]
fn a_workspace_that_grows_stays_one_run_and_names_the_file_with_a_bad_line() {
    let bench = Bench::new();
    for name in ["graph.json", "session/root/agent.json"] {
        bench.write(name, text(&format!("workspace/{name}")));
    }
    let session = text("workspace/session/root/session.jsonl");
    let report = bench.add_file("session/root/session.jsonl", &session[..session.find("n_root3").unwrap()]);
    let problem = &report.problems[0];
    assert!(
        problem.line == Some(4) && problem.message.starts_with("in session/root/session.jsonl,"),
        "{problem:?}"
    );
    let id = bench.only("steps:1").id;
    bench.write("session/root/session.jsonl", session);
    bench.add(&[bench.path("")]);
    assert_eq!((bench.only("").id, bench.only("").step_count), (id, 3));
}

#[test]
fn a_trace_is_its_last_snapshot_and_the_twin_of_its_workspace() {
    let bench = imported("rlmflow-trace.json");
    assert_eq!((bench.only("").step_count, bench.only("").nested_run_count), (3, 1));
    assert_eq!(bench.add(&[file("workspace")]).runs_added, 0);
}

#[test]
fn recursive_think_has_a_confidence_only_where_one_was_given() {
    let bench = imported("recursive-think.jsonl");
    let run = run(&bench, "");
    let figures: Vec<_> =
        run.steps.iter().map(|step| step.confidence.map(|it| (it.value, it.basis))).collect();
    let own = |value| Some((value, ConfidenceBasis::SelfReported));
    assert_eq!(figures, [own(0.4), None, own(0.5), Some((0.8, ConfidenceBasis::Voted))]);
    assert_eq!((run.answer.as_deref(), run.seconds), (Some("Wren"), Some(20.0)));
}
