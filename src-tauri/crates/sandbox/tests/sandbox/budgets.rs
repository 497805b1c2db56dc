//! Budgets hold over the whole tree, and a stop keeps what was done.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use fathom_api::{Changes, RerunRequest};
use fathom_engine::Budget;
use fathom_trace::Ending;
use serde_json::json;

use crate::code;
use crate::lab::{Lab, replying};
use crate::server::{Reply, Server, delta};

fn within(lab: &Lab, server: &Server, budget: Budget) -> RerunRequest {
    lab.changed(server, Changes { budget: Some(budget), ..Changes::default() })
}

fn billed(text: &str, usage: serde_json::Value) -> Reply {
    Reply::chunks(&[delta(json!({ "content": text })), json!({ "choices": [], "usage": usage })]).done()
}

#[test]
fn the_money_budget_counts_what_every_child_spent() {
    let lab = Lab::with_context();
    lab.price("tiny", 20.0);
    let root = "```repl\nfor n in range(5):\n    print(rlm_query('child'))\n```";
    let server = Server::playing([
        billed(root, json!({ "prompt_tokens": 0, "completion_tokens": 9 })),
        billed("FINAL(done)", json!({ "prompt_tokens": 1000, "completion_tokens": 9 })),
    ]);
    let request = within(&lab, &server, Budget { dollars: 0.05, ..Budget::default() });
    let (summary, run) = lab.done(RerunRequest { depth: Some(2), ..request });
    assert_eq!((summary.ending, summary.nested_run_count, server.requests().len()), (Ending::Budget, 2, 3));
    assert!(run.ending_detail.as_ref().unwrap().contains("$0.05"), "{:?}", run.ending_detail);
    let spent = lab.study.spending(&summary.id).unwrap().spending.dollars.unwrap();
    assert!((spent - 0.04).abs() < 1e-9, "{spent}");
}

#[test]
fn cached_input_is_counted_once_and_at_its_own_price() {
    let lab = Lab::with_context();
    lab.price("tiny", 10.0);
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 5, "prompt_tokens_details": { "cached_tokens": 900 } });
    let (summary, _) = lab.done(lab.request(&Server::playing([billed("FINAL(a)", usage)])));
    let spending = lab.study.spending(&summary.id).unwrap().spending;
    assert_eq!(spending.input_tokens, Some(1000));
    assert!((spending.dollars.unwrap() - (100.0 * 10.0 + 900.0) / 1e6).abs() < 1e-12);
}

#[test]
fn tokens_steps_and_time_each_stop_a_run_and_say_so() {
    let (lab, usual) = (Lab::with_context(), Budget::default());
    let endless = || Server::playing([code("pass")]);
    let stalling = Server::playing([code("pass"), Reply::chunks(&[]).stalled()]);
    let cases = [
        (endless(), Budget { tokens: 300, ..usual }, 2, "300 tokens"),
        (endless(), Budget { steps: 3, ..usual }, 3, "3 steps"),
        (stalling, Budget { seconds: 8.0, ..usual }, 1, "8 s"),
    ];
    for (server, budget, steps, reason) in cases {
        let (summary, run) = lab.done(within(&lab, &server, budget));
        assert_eq!((summary.ending, summary.step_count), (Ending::Budget, steps), "{reason}");
        assert!(run.ending_detail.as_ref().unwrap().contains(reason), "{:?}", run.ending_detail);
    }
}

#[test]
fn a_budget_too_small_for_one_call_sends_nothing() {
    let (lab, server) = (Lab::with_context(), Server::playing([code("pass")]));
    for (budget, reason) in [
        (Budget { tokens: 5, ..Budget::default() }, "5 tokens would be passed"),
        (Budget { dollars: f64::NAN, ..Budget::default() }, "above 0"),
    ] {
        assert!(lab.rerun(within(&lab, &server, budget)).0.unwrap_err().message.contains(reason));
    }
    assert_eq!((server.requests().len(), lab.run_count()), (0, 1));
}

#[test]
fn no_more_requests_are_open_than_allowed() {
    let counts = Arc::new((AtomicUsize::new(0), AtomicUsize::new(0)));
    let seen = counts.clone();
    let server = replying(move |prompt| {
        if prompt != "ask" {
            return code("FINAL(len(llm_query_batched(['ask'] * 12)))");
        }
        seen.1.fetch_max(seen.0.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(20));
        seen.0.fetch_sub(1, SeqCst);
        Reply::says("ok")
    });
    let lab = Lab::with_context();
    let (summary, _) = lab.done(within(&lab, &server, Budget { concurrency: 2, ..Budget::default() }));
    assert_eq!(summary.answer.as_deref(), Some("12"));
    assert!(counts.1.load(SeqCst) <= 2);
}

#[test]
fn a_short_question_with_a_long_reply_does_not_make_the_next_call_look_dear() {
    let lab = Lab::with_context();
    let costing = |text, output: u32| {
        billed(text, json!({ "prompt_tokens": 2, "completion_tokens": output, "cost": 0.01 }))
    };
    let server = Server::playing([
        costing("```repl\nllm_query('Why?')\n```", 9),
        costing("So.", 500),
        costing("FINAL(a)", 9),
    ]);
    let (summary, _) = lab.done(within(&lab, &server, Budget { dollars: 0.05, ..Budget::default() }));
    assert_eq!(summary.ending, Ending::Answered);
}
