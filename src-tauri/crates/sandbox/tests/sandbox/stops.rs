//! Runs that meet a limit, a failure or a cancel keep all that they did.

use fathom_engine::{Event, Job, Limits};
use fathom_trace::{Ending, TokenBasis};
use serde_json::json;

use crate::server::{Reply, Server, delta};
use crate::{answers, code, job, run, run_until, told};

fn limited(limits: Limits) -> Job {
    Job { limits, ..job(1) }
}

#[test]
fn at_the_step_cap_an_answer_is_asked_for_and_its_code_does_not_run() {
    let server = Server::playing([code("print(1)")]);
    let run = run(&limited(Limits { steps: 2, ..Limits::default() }), &server);
    assert_eq!((run.ending, run.answer.as_deref()), (Ending::Forced, Some("```repl\nprint(1)\n```")));
    let steps: Vec<_> = run.steps.iter().map(|step| (step.cells.len(), step.forced)).collect();
    assert_eq!(steps, [(1, false), (1, false), (0, true)]);
    assert!(told(&server, 2).contains("no turns left"));
}

#[test]
fn the_cap_on_sub_calls_covers_the_whole_tree() {
    let greedy = code("while True:\n  try: llm_query('a')\n  except Exception: pass");
    let server = Server::playing([code("rlm_query('a')"), greedy, Reply::says("b")]);
    let run = run(&limited(Limits { depth: 2, sub_calls: 4, ..Limits::default() }), &server);
    assert_eq!((run.ending, run.sub_call_count(), server.requests().len()), (Ending::Budget, 4, 5));
    assert_eq!(run.nested(&"1.1".parse().unwrap()).unwrap().ending, Ending::Budget);
    assert_eq!(run.tokens().basis(), TokenBasis::Measured);
    assert!(run.ending_detail.unwrap().contains("the limit is 4"));
}

#[test]
fn a_batch_over_a_limit_makes_no_call() {
    for batch in ["['a'] * 1001", "['a' * 3000] * 2"] {
        let server = Server::playing([answers(&format!("llm_query_batched({batch})"))]);
        let run = run(&limited(Limits { sub_call_bytes: 5000, ..Limits::default() }), &server);
        assert_eq!((run.ending, server.requests().len()), (Ending::Budget, 1));
    }
}

#[test]
fn steps_before_a_lasting_error_are_kept() {
    let run =
        run(&job(1), &Server::playing([code("print(1)"), code("print(2)"), Reply::error(500, "on fire")]));
    assert_eq!((run.ending, run.steps.len(), &*run.steps[1].cells[0].stdout), (Ending::Error, 2, "2\n"));
    assert!(run.ending_detail.unwrap().contains("on fire"));
}

#[test]
fn a_failed_helper_is_text_to_the_code_and_an_error_in_the_log() {
    let refusal = Reply::error(400, "too long");
    let server = Server::playing([
        code("print(llm_query('a')[:6], rlm_query('b')[:6])"),
        refusal.clone(),
        refusal,
        answers("1"),
    ]);
    let run = run(&job(2), &server);
    assert_eq!((run.ending, &*run.steps[0].cells[0].stdout), (Ending::Answered, "Error: Error:\n"));
    assert_eq!(
        run.steps[0].calls().filter(|call| call.error.as_ref().unwrap().contains("too long")).count(),
        2
    );
    let nested = run.nested(&"1.2".parse().unwrap()).unwrap();
    assert_eq!((nested.ending, &nested.answer), (Ending::Error, &None));
}

#[test]
fn a_run_goes_on_after_python_crashed() {
    let server = Server::playing([code("import os\nos._exit(1)"), answers("context[:5]")]);
    assert_eq!(run(&job(1), &server).answer.unwrap(), "alpha");
    assert!(told(&server, 1).contains("variables are lost"));
}

#[test]
fn cancelling_inside_a_nested_request_keeps_the_tree_so_far() {
    let stalled = Reply::chunks(&[delta(json!({ "content": "Half a" }))]).stalled();
    let server = Server::playing([code("print('before')\nrlm_query('a')\nprint('after')"), stalled]);
    let (run, _) =
        run_until(&job(2), &server, |event| matches!(event, Event::Writing { text, .. } if text == "Half a"));
    assert_eq!((run.ending, &*run.steps[0].cells[0].stdout), (Ending::Cancelled, "before\n"));
    let nested = run.nested(&"1.1".parse().unwrap()).unwrap();
    assert_eq!((nested.ending, &*nested.steps[0].message), (Ending::Cancelled, "Half a"));
    assert_eq!((run.tokens().basis(), server.requests().len()), (TokenBasis::Partial, 2));
}

#[test]
fn cancelling_inside_a_cell_keeps_its_step() {
    let server = Server::playing([code("while True: pass")]);
    let (run, _) = run_until(
        &job(1),
        &server,
        |event| matches!(event, Event::Activity { text, .. } if text == "Running code"),
    );
    assert_eq!((run.ending, run.steps.len()), (Ending::Cancelled, 1));
    assert!(run.steps[0].cells[0].stderr.contains("the run was stopped"));
}
