//! Fathom's own limits and a provider's failures are not the model's.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::rerunnable::{Rerunnable, cell, costing, finish, sample, served_by, step, with_helpers};
use crate::support::server::{Reply, Server};

#[track_caller]
fn assert_lost(run: &Value, to: &str) {
    assert_eq!((&run["lost"], &run["score"]), (&json!(to), &Value::Null), "{run}");
}

fn limited() -> Reply {
    Reply::error(429, "Rate limit reached.").header("Retry-After", "0")
}

#[test]
fn a_run_that_the_default_budget_stops_has_no_score_and_every_comparison_says_so() {
    let (study, server) = (Rerunnable::new(), Server::playing([costing(&cell("print(1)"), 0.9)]));
    let sweep = study.json(&study.sweeping(&server, "--depths 2"));
    assert_eq!(
        sweep["lost"],
        json!({ "to_limits": 1, "to_outages": 0, "to_windows": 0, "scored": 0, "of": 1 })
    );
    let run = study.list(&["runs", "is:stopped"]).remove(0);
    assert_lost(&run, "limit");
    let compared = study.json(&["compare", "depth:1", "depth:2"]);
    assert_eq!((&compared["broke"], &compared["b"]["lost"]["to_limits"]), (&json!(0), &json!(1)));

    let (figure, paper) = (study.path("score.svg"), study.path("counts.md"));
    study.json(&["figure", "score", "-o", &figure]);
    study.json(&["export", "markdown", "is:rerun", "-o", &paper]);
    let [figure, paper] = [figure, paper].map(|path| std::fs::read_to_string(path).unwrap());
    let told = [
        study.text(&["compare", "depth:1", "depth:2"]),
        study.text(&["conditions"]),
        sweep["losses"].to_string(),
        figure,
        paper,
    ];
    for text in told {
        assert!(text.contains("budgets and limits: 1 of 1"), "{text}");
    }
    let diff = study.text(&["diff", &study.run, run["id"].as_str().unwrap()]);
    assert!(diff.contains("was lost to one of Fathom’s own budgets"), "{diff}");
}

#[test]
fn every_budget_leaves_a_run_unscored_at_any_level_but_the_step_cap_does_not() {
    let study = Rerunnable::new();
    let nesting =
        Server::playing([Reply::says(&cell("rlm_query('a')")), Reply::says(&cell("llm_query('b')"))]);
    assert_lost(&study.rerun(&nesting, "--depth 2 --max-sub-calls 2"), "limit");
    let endless = Server::playing([Reply::says(&cell("print(1)"))]);
    for limit in
        ["--max-total-steps 2", "--max-tokens 1500", "--strategy vote --max-tokens 200 --concurrency 1"]
    {
        assert_lost(&study.rerun(&endless, limit), "limit");
    }
    let capped = study.rerun(&endless, "--max-steps 1");
    assert_eq!(
        [&capped["ending"], &capped["score"], &capped["lost"]],
        [&json!("forced"), &json!(0.0), &Value::Null]
    );
}

#[test]
fn an_earlier_versions_log_is_unscored_and_another_harnesss_limit_stays_a_failure() {
    let study = Rerunnable::new();
    let log = |model: &str, fathom: Value| {
        let head = json!({ "type": "metadata", "root_model": model, "max_depth": 2, "fathom": fathom });
        study.import(
            &format!("{model}.jsonl"),
            &[head, step(None), json!({ "type": "ending", "ending": "budget" })],
        )
    };
    assert_lost(&log("ours", json!({ "format": 1, "sample": sample() })), "limit");
    assert_eq!(log("theirs", json!({ "sample": sample() }))["score"], 0.0);
}

#[test]
fn helpers_that_the_provider_fails_make_an_outage_even_if_only_some_do() {
    let study = Rerunnable::new();
    let counting = finish("str(sum(r == '1' for r in llm_query_batched([f'HELP {n}' for n in range(4)])))");
    let all = study.rerun(&with_helpers(counting.clone(), |_| limited()), "");
    assert_lost(&all, "outage");
    assert_eq!(all["flags"], json!(["provider-error"]));
    let one = with_helpers(counting.clone(), |prompt| {
        if prompt == "HELP 2" { Reply::error(401, "Who?") } else { Reply::says("1") }
    });
    assert_lost(&study.rerun(&one, ""), "outage");
    assert_eq!(study.list(&["runs", "is:outage"]).len(), 2);
    assert!(study.text(&["compare", "-is:rerun", "is:rerun"]).contains("Runs lost to outages: 2 of 2"));

    let too_long = with_helpers(counting, |_| Reply::error(400, "The prompt is too long."));
    assert_eq!(study.rerun(&too_long, "")["score"], 0.0);
}

#[test]
fn a_failed_call_that_the_code_makes_again_is_no_outage() {
    let calls = AtomicUsize::new(0);
    let server = with_helpers(finish("[llm_query('HELP'), llm_query('HELP')][1]"), move |_| {
        if calls.fetch_add(1, SeqCst) < 5 { limited() } else { Reply::says("5812") }
    });
    assert_eq!(Rerunnable::new().rerun(&server, "")["score"], 1.0);
}

#[test]
fn a_sweep_whose_helpers_keep_failing_pauses() {
    let (study, server) = (Rerunnable::new(), with_helpers(finish("llm_query('HELP')"), |_| limited()));
    assert!(study.refusal(&study.sweeping(&server, "--repeat 9")).contains("3 runs in a row failed"));
    assert_eq!(study.list(&["sweep", "list"])[0]["lost"]["to_outages"], 3);
}

#[test]
fn a_wait_in_an_errors_body_is_honoured() {
    let wait = json!({ "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.7s" });
    let busy =
        Reply::json(429, json!([{ "error": { "code": 429, "message": "Quota.", "details": [wait] } }]));
    let (study, server) = (Rerunnable::new(), Server::playing([busy, Reply::says("5812")]));
    let output = study.for_people(&study.rerunning(&server, "--depth 0")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Trying again in 0.7 s"));
}

#[test]
fn calls_slow_down_together_to_what_the_server_takes() {
    let open = AtomicUsize::new(0);
    let server =
        with_helpers(finish("set(llm_query_batched([f'HELP {n}' for n in range(32)])).pop()"), move |_| {
            if open.fetch_add(1, SeqCst) >= 2 {
                open.fetch_sub(1, SeqCst);
                return limited();
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
            open.fetch_sub(1, SeqCst);
            Reply::says("5812")
        });
    assert_eq!(Rerunnable::new().rerun(&server, "")["score"], 1.0);
}

#[test]
fn plain_http_needs_no_certificates_and_a_sweep_takes_azures_version() {
    let (study, mut server) = (Rerunnable::new(), Server::playing([Reply::says("5812")]));
    server.url += "?api-version=2025-04-01-preview";
    let mut sweep = study.command(&study.sweeping(&server, "--depths 0"));
    sweep.env("SSL_CERT_FILE", study.path("none")).env("SSL_CERT_DIR", study.path("none"));
    assert_eq!(crate::support::parsed(&sweep.output().unwrap())["done"], 1);
    assert_eq!(server.requests()[0].route(), "POST /v1/chat/completions?api-version=2025-04-01-preview");

    let base = server.url.split('?').next().unwrap().to_owned();
    for secret in
        ["?api-version=2024-10-21&api-key=sk-0123456789", "?api-version=sk-0123456789", "/sk-0123456789"]
    {
        server.url = format!("{base}{secret}");
        let output = study
            .command(&study.sweeping(&server, ""))
            .env("FATHOM_API_KEY", "sk-0123456789")
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("A sweep is stored"), "{secret}");
    }
    assert_eq!(study.list(&["sweep", "list"]).len(), 1);
}

#[test]
fn a_story_says_how_many_attempts_were_lost() {
    let study = Rerunnable::new();
    let head =
        json!({ "type": "metadata", "root_model": "ours", "fathom": { "format": 1, "sample": sample() } });
    let runs = [(1, Some("5812")), (2, Some("7")), (3, None)].map(|(day, answer)| {
        let mut step = step(answer);
        step["timestamp"] = format!("2026-04-0{day}T10:00:00").into();
        study.import(&format!("2026-04-0{day}.jsonl"), &[head.clone(), step])
    });
    let story = study.json(&["story", "draft", runs[0]["id"].as_str().unwrap()]).to_string();
    assert!(story.contains("Attempts lost to an outage or to Fathom’s own limits: 1 of 3"), "{story}");
}

#[test]
fn a_fork_that_replays_an_outage_is_one_too() {
    let study = Rerunnable::new();
    let server = Server::new(|_, request| match request.body["messages"].as_array().unwrap().len() {
        1 => limited(),
        2 => Reply::says(&cell("x = llm_query('HELP')")),
        _ => Reply::says(&finish("x[:3]")),
    });
    let lost = study.rerun(&server, "");
    let fork = [vec!["rerun", lost["id"].as_str().unwrap()], served_by(&server, "--from-step 2")].concat();
    assert_lost(&lost, "outage");
    assert_lost(&study.list(&fork)[0], "outage");
}

#[test]
fn a_reply_that_the_server_gave_up_on_or_filtered_on_the_way_is_an_outage() {
    let ended = |reason: &str| {
        Reply::json(
            200,
            json!({ "choices": [{ "message": { "content": "It is 58" }, "finish_reason": reason }] }),
        )
    };
    let study = Rerunnable::new();
    let aborted = study.rerun(&Server::playing([ended("abort")]), "--depth 0");
    assert_lost(&aborted, "outage");
    assert!(!aborted["flags"].to_string().contains("hallucination"));
    assert_lost(
        &study.rerun(&Server::playing([ended("content_filter"), ended("stop")]), "--max-steps 1"),
        "outage",
    );
}

#[test]
fn a_run_that_outgrows_its_window_is_told_of() {
    let study = Rerunnable::new();
    let server = Server::playing([Reply::says(&cell("print('word ' * 4000)"))]);
    study.refusal(&study.rerunning(&server, "--depth 2 --window 4000"));
    assert_lost(&study.list(&["runs", "depth:2"])[0], "window");
    for command in [&["compare", "depth:1", "depth:2"][..], &["findings"]] {
        assert!(study.text(command).contains("a full context window: 1 of 1"), "{}", study.text(command));
    }
}
