//! Whole runs: HTTP, the loop, Python, the log and its reader.

use std::sync::Barrier;

use fathom_engine::{Event, Job};
use fathom_trace::{Context, Ending, Protocol, TokenBasis, Usage, settings};
use serde_json::json;

use crate::server::{Reply, Server, delta};
use crate::{CONTEXT, answers, code, job, run, run_until, told};

/// Every run hands its context to two nested runs and one plain helper, then answers with their replies.
fn recursing() -> Server {
    Server::new(|_, request| match request.body["messages"].as_array().unwrap().as_slice() {
        [prompt] => Reply::says(&format!("<{}>", prompt["content"].as_str().unwrap())),
        [_, _] => code(
            "name = context[:3]\nparts = rlm_query_batched([name[2:] + 'a', name[2:] + 'b'])\nparts.append(llm_query('x'))",
        ),
        _ => answers("context[:2] + '(' + ' '.join(parts) + ')'"),
    })
}

#[test]
fn the_log_reads_back_with_exact_counts_at_every_depth() {
    let cases = [
        (1, "al(<pa> <pb> <x>)", 3, 0),
        (2, "al(pa(<a> <b> <x>) pb(<a> <b> <x>) <x>)", 9, 2),
        (3, "al(pa(a(<a> <b> <x>) b(<a> <b> <x>) <x>) pb(a(<a> <b> <x>) b(<a> <b> <x>) <x>) <x>)", 21, 6),
    ];
    for (depth, answer, sub_calls, nested_runs) in cases {
        let server = recursing();
        let run = run(&job(depth), &server);
        assert_eq!((run.answer.as_deref(), run.ending, run.steps.len()), (Some(answer), Ending::Answered, 2));
        assert_eq!((run.sub_call_count(), run.nested_run_count()), (sub_calls, nested_runs));
        assert_eq!(
            (run.deepest_level(), run.settings.number(settings::DEPTH)),
            (depth as usize, Some(depth))
        );
        let requests = server.requests().len() as u64;
        assert_eq!(run.tokens().usage, Some(Usage { input: 100 * requests, output: 10 * requests }));
        assert_eq!(run.tokens().basis(), TokenBasis::Measured);
    }
}

#[test]
fn the_log_holds_the_sample_and_the_model_is_not_shown_it() {
    let text = |text: &str| Some(text.to_owned());
    let job = Job {
        parent: text("abc"),
        sample_id: text("007"),
        dataset: text("words"),
        expected: text("gamma"),
        ..job(2)
    };
    let server = recursing();
    let (run, events) = run_until(&job, &server, |_| false);
    assert_eq!(
        (&run.parent, &run.sample.id, &run.sample.dataset),
        (&job.parent, &job.sample_id, &job.dataset)
    );
    assert_eq!((&run.sample.question, run.sample.context.as_ref()), (&job.question, Some(&job.context)));
    assert_eq!(run.sample.expected.as_ref().unwrap().text, "gamma");
    assert_eq!(run.sample.context_size.as_ref().unwrap().chars, 13);
    assert_eq!((run.protocol, run.settings.value(settings::SCRIPTED)), (Some(Protocol::AnswerDict), None));
    assert_eq!(run.nested(&"1.2".parse().unwrap()).unwrap().sample.context.as_ref().unwrap().text, "pb");
    assert!(run.steps[0].calls().all(|call| call.started.is_some() && call.batch_of.is_none()));

    let sent = format!("{:?}", server.requests());
    assert!(!sent.contains("gamma") && !sent.contains("alpha beta"));
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Writing { step, .. } if step.to_string() == "1.2.2"))
    );
}

#[test]
fn a_list_context_is_measured_by_its_items_and_logged_as_it_was_written() {
    let context = Context { text: "[\"ab\",\n \"cde\", 9007199254740993]".into(), is_json: true };
    let server = Server::playing([answers("context[2]")]);
    let run = run(&Job { context, ..job(1) }, &server);
    assert!(told(&server, 0).contains("a list of 21 total characters"));
    assert_eq!(run.answer.unwrap(), "9007199254740993");
    assert_eq!(
        run.sample.context,
        Some(Context { text: "[\"ab\",  \"cde\", 9007199254740993]".into(), is_json: true })
    );
}

#[test]
fn depth_0_is_one_plain_call() {
    let server = Server::playing([Reply::says("beta")]);
    let run = run(&job(0), &server);
    assert_eq!(
        server.requests()[0].body["messages"],
        json!([{ "role": "user", "content": format!("{CONTEXT}\n\nWhich word?") }])
    );
    assert_eq!((run.answer.as_deref(), run.ending, run.steps.len()), (Some("beta"), Ending::Answered, 1));
    assert_eq!(
        (run.settings.value(settings::METHOD), run.tokens().basis()),
        (Some("plain"), TokenBasis::Measured)
    );
}

#[test]
fn a_batch_runs_at_once_and_keeps_its_order() {
    let all_in_flight = Barrier::new(16);
    let server = Server::new(move |number, request| match number {
        0 => answers("''.join(llm_query_batched(list('abcdefghijklmnop')))"),
        _ => {
            all_in_flight.wait();
            Reply::says(request.body["messages"][0]["content"].as_str().unwrap())
        }
    });
    assert_eq!(run(&job(1), &server).answer.unwrap(), "abcdefghijklmnop");
}

#[test]
fn every_block_runs_and_its_output_goes_back_cut_to_size() {
    let blocks = Reply::says("```repl\n1 / 0\n```\n```repl\nprint('x' * 30_000)\n```");
    let server = Server::playing([blocks, answers("1")]);
    assert_eq!(run(&job(1), &server).steps[0].cells[1].stdout.len(), 30_001);
    let told = told(&server, 1);
    assert!(
        told.starts_with("REPL output (block 1):\n\n\nZeroDivisionError")
            && told.contains("(block 2):\n\nxxx")
    );
    assert!(told.len() < 21_000 && told.ends_with(" chars...]\n\nTurn 2/30:"));
}

#[test]
fn a_logged_prompt_and_its_protocol_are_used_at_every_level() {
    let prompt = "Finish with FINAL(text).";
    let job = Job { system_prompt: Some(prompt.into()), protocol: Some(Protocol::FinalTag), ..job(2) };
    let replies = ["FINAL_VAR(x)", "```repl\nx = rlm_query('a')\n```\nFINAL_VAR(x)", "FINAL(f(1, 2) + g(3))"];
    let server = Server::playing(replies.map(Reply::says));
    let run = run(&job, &server);
    assert_eq!((run.answer.as_deref(), run.nested_run_count()), (Some("f(1, 2) + g(3)"), 1));
    assert!(told(&server, 1).contains("no variable named 'x'"));
    assert!(server.requests().iter().all(|request| request.body["messages"][0]["content"] == prompt));
}

#[test]
fn a_prompt_that_does_not_say_how_to_answer_is_completed() {
    let server = Server::playing([answers("1")]);
    run(&Job { system_prompt: Some("Be brief.".into()), ..job(1) }, &server);
    assert!(told(&server, 0).contains(r#"answer["ready"] = True"#));
}

#[test]
fn nothing_zero_and_false_are_answers() {
    for (value, answer) in [("None", "None"), ("0", "0"), ("False", "False"), ("''", "")] {
        let run = run(&job(1), &Server::playing([answers(value)]));
        assert_eq!((run.answer.as_deref(), run.ending, run.steps.len()), (Some(answer), Ending::Answered, 1));
    }
}

#[test]
fn an_empty_turn_is_recorded_and_the_run_goes_on() {
    let empty = Reply::chunks(&[delta(json!({ "content": null, "reasoning": "hm" }))]).done();
    let run = run(&job(1), &Server::playing([empty, code("context = ''"), answers("len(context)")]));
    assert_eq!((&*run.steps[0].message, run.steps[0].thinking.as_deref()), ("", Some("hm")));
    assert_eq!((run.answer.as_deref(), run.tokens().basis()), (Some("13"), TokenBasis::Partial));
}

#[test]
fn tokens_that_were_never_reported_are_unknown() {
    let reply = Reply::chunks(&[delta(
        json!({ "content": "```repl\nanswer['ready'] = rlm_query('a')[:0] == ''\n```" }),
    )]);
    let run = run(&job(2), &Server::playing([reply.done()]));
    assert_eq!(
        (run.sub_call_count(), run.tokens().usage, run.tokens().basis()),
        (2, None, TokenBasis::Unknown)
    );
}
