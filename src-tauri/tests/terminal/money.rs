//! Limits in dollars hold or are refused, and all that was spent is counted.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::rerunnable::{
    Rerunnable, cell, costing, finish, kill_when, last_message, sample, served_by, step, with_usage,
};
use crate::support::server::{Reply, Server};

const REFUSED: &str = "cannot hold to a limit in dollars";

fn chats(server: &Server) -> usize {
    server.requests().iter().filter(|request| request.route().starts_with("POST")).count()
}

fn huge() -> Reply {
    with_usage("5812", json!({ "prompt_tokens": 2_000_000, "completion_tokens": 100_000 }))
}

#[test]
fn a_limit_in_dollars_stops_at_the_first_reply_of_unknown_cost() {
    let study = Rerunnable::new();
    let (rerun, sweep) = (["rerun", &study.run], ["sweep", "start", "--run", &study.run]);
    for (command, more) in [
        (&rerun[..], "--max-dollars 2"),
        (&rerun, "--max-dollars 1 --from-step 1"),
        (&rerun, "--max-dollars 1 --depth 0 --repeat 5"),
        (&rerun, "--max-dollars 1 --strategy vote"),
        (&sweep, "--repeat 20 --total-dollars 0.01 --max-dollars 0.01"),
        (&sweep, "--repeat 20 --depths 0 --total-dollars 10"),
        (&["ask", "Why?"], "--max-dollars 1"),
        (&["judge"], "--max-dollars 1"),
    ] {
        let server = Server::playing([huge()]);
        let refusal = study.refusal(&[command, &served_by(&server, more)].concat());
        assert!(refusal.contains(REFUSED), "{more}: {refusal}");
        assert_eq!(chats(&server), 1, "{more}");
    }
}

#[test]
fn an_unpriced_helper_stops_the_run_and_a_price_of_zero_lets_it_go_on() {
    let study = Rerunnable::new();
    let server = Server::new(|_, request| match last_message(request) {
        "HELP" => Reply::says("5812"),
        _ => costing(&finish("llm_query_batched(['HELP'] * 9)[0]"), 0.01),
    });
    let limited = "--max-dollars 1 --helper-model small";
    assert!(study.refusal(&study.rerunning(&server, limited)).contains("small has no price"));
    assert_eq!(chats(&server), 2);
    study.json(&["prices", "set", "small", "--input", "0", "--output", "0"]);
    assert_eq!(study.rerun(&server, limited)["score"], 1.0);
}

#[test]
fn nothing_is_sent_where_the_server_is_known_to_report_no_cost() {
    let (study, server) = (Rerunnable::new(), Server::playing([huge()]));
    for command in
        [&["rerun", &study.run][..], &["sweep", "start", "--run", &study.run], &["ask", "Why?"], &["judge"]]
    {
        let arguments =
            [command, &served_by(&server, "--provider ollama --model gpt-5 --max-dollars 1")].concat();
        assert!(study.refusal(&arguments).contains(REFUSED), "{command:?}");
    }
    assert_eq!((chats(&server), study.list(&["sweep", "list"]).len()), (0, 0));
}

#[test]
fn a_sweep_with_no_price_pauses_at_a_total_of_tokens() {
    let (study, server) = (Rerunnable::new(), Server::playing([huge()]));
    assert!(study.refusal(&study.sweeping(&server, "--depths 0 --repeat 20")).contains("25,000,000 tokens"));
    assert_eq!(chats(&server), 11);
    let sweep = study.json(&["sweep", "resume", "1", "--total-tokens", "50000000"]);
    assert_eq!((&sweep["done"], &sweep["tokens"]), (&json!(20), &json!(42_000_000)));
}

/// Kills a sweep at its fourth request, after three that cost a quarter each.
fn killed_after_three_calls(first: String) {
    let (study, (due, is_due)) = (Rerunnable::new(), mpsc::channel());
    let server = Server::new(move |number, _| match number {
        0..3 => costing(&first, 0.25),
        3 => {
            due.send(()).unwrap();
            Reply::chunks(&[]).stalled()
        }
        _ => costing(&finish("'5812'"), 0.25),
    });
    kill_when(study.command(&study.sweeping(&server, "")), &is_due);
    let killed = study.json(&["compare", "-is:rerun", "is:rerun"])["b"].take();
    assert_eq!((&killed["spending"]["dollars"], &killed["lost"]["to_limits"]), (&json!(0.75), &json!(1)));
    let sweep = study.json(&["sweep", "resume", "1"]);
    assert_eq!((&sweep["dollars"], &sweep["tokens"]), (&json!(1.0), &json!(440)));
}

#[test]
fn the_finished_steps_of_a_killed_run_count() {
    killed_after_three_calls(cell("print(1)"));
}

#[test]
fn so_do_the_calls_of_the_step_that_was_under_way() {
    killed_after_three_calls(cell("for n in range(9): llm_query('a')"));
}

#[test]
fn a_model_on_the_users_own_server_has_no_list_price() {
    let study = Rerunnable::new();
    let cost = |query: &str| study.json(&["compare", "model:m", query])["b"]["spending"]["dollars"].take();
    let dear = with_usage(
        &cell("llm_query('a')"),
        json!({ "prompt_tokens": 100_000, "completion_tokens": 100_000 }),
    );
    let run = study.rerun(&Server::playing([dear]), "--model gpt-5-pro --helper-model gpt-5.5 --max-steps 1");
    assert_eq!((&run["ending"], cost("is:rerun")), (&json!("forced"), Value::Null));

    for (model, backend, address, dollars) in [
        ("gpt-4o", "192.168.1.7:8000", None, None),
        ("gpt-5.1", "ollama", None, None),
        ("gpt-5.2", "openai", Some("http://localhost:4000/v1"), None),
        ("kimi-k2", "moonshot", None, Some(0.6)),
    ] {
        let head = json!({
            "type": "metadata", "root_model": model, "backend": backend, "backend_kwargs": { "base_url": address },
            "fathom": { "sample": sample() },
        });
        study.import(&format!("{model}.jsonl"), &[head, step(Some("5812"))]);
        assert_eq!(cost(&format!("model:{model}")), json!(dollars), "{backend}");
    }
    study.json(&["prices", "set", "gpt-4o", "--input", "0.1", "--output", "0"]);
    assert_eq!(cost("model:gpt-4o"), 0.1);
}

#[test]
fn a_batch_of_dear_helpers_is_not_sent_at_the_price_of_the_root() {
    let server = Server::new(|_, request| match crate::rerunnable::last_message(request) {
        "HELP" => costing("1", 0.5),
        _ => costing(&finish("str(llm_query_batched(['HELP'] * 40))"), 0.01),
    });
    let run = Rerunnable::new().rerun(&server, "--max-dollars 1");
    assert_eq!((&run["ending"], chats(&server)), (&json!("budget"), 2));
}
