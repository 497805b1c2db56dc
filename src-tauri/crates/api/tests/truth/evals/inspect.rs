use fathom_api::trace::{Stop, TokenBasis};
use serde_json::{Value, json};

use super::{told_apart_by_settings, with};
use crate::figures::{conditions, imported, logged_count, opened, run_of, scores};
use crate::support::Bench;

fn sample(id: u32, more: Value) -> Value {
    let messages = json!([{"role": "user", "content": "How many?"}, {"id": "last", "role": "assistant", "content": "12"}]);
    let scores = json!({"match": {"value": "C"}});
    with(
        json!({"id": id, "epoch": 1, "input": "How many?", "target": "12", "messages": messages, "scores": scores}),
        more,
    )
}

fn log(name: &str, more: Value) -> String {
    let eval =
        json!({"task": "rows", "task_id": name, "model": "root", "created": "", "dataset": {}, "config": {}});
    with(json!({"eval": eval, "samples": [sample(1, json!({}))]}), more).to_string()
}

fn call(reply: &str, more: Value) -> Value {
    let choice = json!({"message": {"id": reply, "role": "assistant", "content": reply}});
    let output = json!({"choices": [choice], "usage": {"input_tokens": 100, "output_tokens": 10}});
    with(json!({"event": "model", "model": "root", "output": output}), more)
}

fn study_of(samples: Value) -> Bench {
    Bench::with(&[("log", log("a", json!({"samples": samples})))])
}

#[test]
fn a_sample_that_the_headline_leaves_out_has_no_score() {
    for (case, percent, reason) in
        [("inspect-unscored", 0, "the judge failed"), ("inspect-excluded", 100, "excluded")]
    {
        let bench = opened(case);
        assert_eq!((scores(&bench), conditions(&bench)[0].totals.scored), (vec![(4, percent)], 1), "{case}");
        assert_eq!(bench.only("sample:2").fields["left_out"].0, reason);
    }
}

#[test]
fn invalidated_and_failed_samples_are_left_out() {
    let bench = study_of(json!([
        sample(1, json!({"invalidation": {"author": "A", "reason": "leaked"}})),
        sample(2, json!({"scores": null, "error": {"message": "ValueError()"}})),
        sample(3, json!({"scores": {"match": {"value": "I"}}})),
    ]));
    assert_eq!((scores(&bench), conditions(&bench)[0].totals.scored), (vec![(3, 0)], 1));
}

#[test]
fn a_log_that_was_never_scored_gets_fathoms_scores() {
    let run = study_of(json!([sample(1, json!({"scores": null}))])).only("");
    assert_eq!((run.logged_score, run.score), (None, Some(1.0)));
}

#[test]
fn the_headline_metric_names_the_score_and_the_others_are_fields() {
    let bench = opened("inspect-headline");
    assert_eq!(scores(&bench), [(2, 0)]);
    assert_eq!(bench.only("sample:1").fields["scores.well_formed"].0, "1");
    assert_eq!(opened("inspect-dict").only("").logged_score, Some(1.0));
}

#[test]
fn a_headline_that_is_no_mean_is_reported_beside_the_mean() {
    let score = json!({"name": "match", "scorer": "match", "reducer": "max", "metrics": {"accuracy": {"value": 1.0}}});
    let samples = [sample(1, json!({})), sample(1, json!({"epoch": 2, "scores": {"match": {"value": "I"}}}))];
    let text = log("a", json!({"results": {"total_samples": 2, "scores": [score]}, "samples": samples}));
    assert_eq!(
        Bench::new().add_file("log", text).problems[0].message,
        "its headline, “accuracy” by “max” over epochs, is 1.000; the mean of its runs’ scores is 0.500"
    );
}

#[test]
fn a_c_among_letter_grades_is_not_correct() {
    let (bench, report) = imported("inspect-letter-grades");
    assert!(report.problems[0].message.contains("grades such as “A”"), "{:?}", report.problems);
    let third = bench.only("sample:s2");
    assert_eq!((logged_count(&bench), third.score, &*third.fields["scores.grade"].0), (0, Some(0.0), "C"));
}

#[test]
fn any_one_of_several_targets_is_right() {
    let bench = opened("inspect-any-target");
    assert!(run_of(&bench, "score:1").sample.expected.as_ref().unwrap().is_any_of());
}

#[test]
fn temperatures_are_conditions() {
    let bench = opened("inspect-temperature");
    assert_eq!((scores(&bench), told_apart_by_settings(&bench)), (vec![(1, 0), (1, 100)], 2));
}

#[test]
fn every_setting_tells_conditions_apart_and_no_bookkeeping_does() {
    let count = |a: Value, b: Value| {
        let named = |id, more| (format!("2026-03-01T10-00-00_rows_{id}.json"), log(id, more));
        let [a, b] = [named("NpUZbZLS", a), named("nmxpnMpY", b)];
        conditions(&Bench::with(&[(&a.0, a.1), (&b.0, b.1)])).len()
    };
    let plan = |params| json!({"plan": {"steps": [{"solver": "react", "params": params}]}});
    let settings = [
        json!({"plan": {"config": {"reasoning_effort": "high"}}}),
        json!({"plan": {"config": {"extra_body": {"top_k": 5}}}}),
        json!({"eval": {"task_args": {"num_needles": 5}}}),
        json!({"eval": {"config": {"token_limit": 5}}}),
        json!({"eval": {"model_roles": {"helper": {"model": "small"}}}}),
        plan(json!({})),
    ];
    settings.into_iter().for_each(|more| assert_eq!(count(json!({}), more.clone()), 2, "{more}"));
    let prompt = |end: &str| plan(json!({"prompt": "Count. ".repeat(99) + end}));
    assert_eq!(count(prompt("Slowly."), prompt("Quickly.")), 2);
    let bookkeeping = json!({
        "plan": {"config": {"max_connections": 3, "max_retries": 1, "seed": 7, "timeout": 9}},
        "eval": {"config": {"max_samples": 2, "limit": 5}, "model_args": {"api_key": "k", "base_url": "u"}},
    });
    assert_eq!(count(json!({}), bookkeeping), 1);
}

#[test]
fn a_solvers_calls_to_a_helper_are_sub_calls_at_its_own_price() {
    let bench = opened("inspect-helper");
    let run = run_of(&bench, "\"Read part 2\"");
    let prompts: Vec<_> = run.steps[0].calls().map(|call| &*call.prompt).collect();
    assert_eq!(prompts, ["Read part 0", "Read part 1", "Read part 2"]);
    let spending = &conditions(&bench)[0].totals.spending;
    assert!((spending.dollars.unwrap() - 0.15).abs() < 0.001, "{spending:?}");
    assert_eq!((spending.input_tokens, spending.token_basis), (Some(3_000_100), TokenBasis::Measured));
}

#[test]
fn calls_inside_a_tool_are_its_cells_and_those_of_a_scorer_are_nobodys() {
    let tools = ["a", "b"].map(|id| json!({"id": id, "function": "ask", "arguments": {}}));
    let messages = json!([
        {"role": "user", "content": "How many?"},
        {"id": "first", "role": "assistant", "content": "", "tool_calls": tools},
        {"id": "last", "role": "assistant", "content": "12"},
    ]);
    let span = |id, kind| json!({"event": "span_begin", "id": id, "type": kind});
    let cut = json!({"output": {"choices": [{"message": {"id": "last"}, "stop_reason": "max_tokens"}]}});
    let events = json!([
        call("retried", json!({"error": "Overloaded", "output": {"usage": null}})),
        call("first", json!({})),
        span("s1", "tool"), {"event": "tool", "id": "a"},
        span("s2", "tool"), {"event": "tool", "id": "b", "events": [call("for b", json!({}))]},
        call("for a", json!({"span_id": "s1"})),
        span("s3", "scorer"), call("grade", json!({"span_id": "s3"})),
        {"event": "hologram"},
        call("last", cut),
    ]);
    let bench = study_of(json!([sample(1, json!({"messages": messages, "events": events}))]));
    let run = run_of(&bench, "");
    let replies: Vec<_> = run.steps[0].cells.iter().map(|cell| &*cell.calls[0].response).collect();
    assert_eq!((replies, run.sub_call_count()), (vec!["for a", "for b"], 2));
    assert_eq!((run.last_stop(), bench.only("").input_tokens), (Some(Stop::CutOff), Some(400)));
    assert!(run.recorded.sub_calls && run.unknown_parts.contains("event of type “hologram”"));
}
