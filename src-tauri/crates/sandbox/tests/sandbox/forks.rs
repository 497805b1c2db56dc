//! Replaying a run up to a step, and going on live.

use std::path::Path;

use fathom_api::{Changes, ForkAt, Page, RerunRequest, Sort};
use fathom_trace::{Cancel, Voice, settings};

use crate::code;
use crate::lab::{Lab, prompts};
use crate::server::{Reply, Server};

fn fork(lab: &Lab, server: &Server, run: &str, at: ForkAt) -> RerunRequest {
    RerunRequest { run: run.into(), ..lab.changed(server, Changes { fork: Some(at), ..Changes::default() }) }
}

fn at(step: u32) -> ForkAt {
    ForkAt { step, ..ForkAt::default() }
}

fn three_steps(lab: &Lab, first_cell: &str) -> String {
    let replies =
        [code(first_cell), Reply::says("logged reply"), code("print('two')"), Reply::says("FINAL(old)")];
    lab.done(lab.request(&Server::playing(replies))).0.id
}

#[test]
fn earlier_steps_cost_nothing_and_leave_their_variables() {
    let lab = Lab::with_context();
    let original = three_steps(&lab, "x = llm_query('q')\nprint(x)");
    let server = Server::playing([Reply::says("FINAL_VAR(x)")]);
    let (summary, warnings) = lab.rerun(fork(&lab, &server, &original, at(3)));
    let (summary, sent) = (summary.unwrap(), prompts(&server));
    assert_eq!(
        (summary.answer.as_deref(), summary.input_tokens, warnings),
        (Some("logged reply"), Some(100), vec![])
    );
    assert!(sent.len() == 1 && sent[0].contains("logged reply") && sent[0].contains("two"));
    let run = lab.study.load(&summary.id).unwrap().run.clone();
    assert_eq!(
        Vec::from_iter(run.steps.iter().map(|step| step.voice)),
        [Voice::Replayed, Voice::Replayed, Voice::Model]
    );
    assert_eq!(run.settings.value(settings::FORK), Some("step 3"));
}

#[test]
fn an_edited_message_takes_the_models_turn() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::error(400, "unwanted")]));
    let original = three_steps(&lab, "x = llm_query('q')");
    let edit = ForkAt { message: Some("Enough.\n```repl\nFINAL(x.upper())\n```".into()), ..at(2) };
    let (summary, run) = lab.done(fork(&lab, &server, &original, edit));
    assert_eq!(
        (summary.answer.as_deref(), run.steps[1].voice, server.requests().len()),
        (Some("LOGGED REPLY"), Voice::Edited, 0)
    );
    for step in [0, 4] {
        assert!(
            lab.rerun(fork(&lab, &server, &original, at(step)))
                .0
                .unwrap_err()
                .message
                .contains("steps 1 to 3")
        );
    }
}

#[test]
fn a_replay_that_prints_something_else_says_so() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("FINAL(a)")]));
    let original = three_steps(&lab, "import time\nprint(llm_query('q'), time.time_ns())");
    let (summary, warnings) = lab.rerun(fork(&lab, &server, &original, at(3)));
    assert!(
        warnings.len() == 1 && warnings[0].starts_with("Step 1: The replay's output differs"),
        "{warnings:?}"
    );
    let run = lab.study.load(&summary.unwrap().id).unwrap().run.clone();
    assert_eq!([0, 1].map(|index| run.steps[index].note.is_some()), [true, false]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn adding_the_missing_f_to_s13_sends_the_helper_the_real_context() {
    let lab = Lab::with_context();
    let pairs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus/rlm-pairs");
    lab.app
        .ingest
        .import(&[pairs.join("taubench_logs/s13_exp2_depth2_iter10")], &|_| {}, &Cancel::default())
        .unwrap();
    let id = lab.study.runs("source:s13_exp2", Sort::default(), Page::ALL).unwrap().runs.remove(0).id;
    let context = lab.study.load(&id).unwrap().run.sample.context.clone().unwrap().text;
    let cell = lab.app.lab.step_source(&id, 5).unwrap().code.remove(0);
    let edit =
        ForkAt { code: Some(vec![cell.replacen("llm_query(\"\"\"", "llm_query(f\"\"\"", 1)]), ..at(5) };

    let server = Server::playing([Reply::says("a_tool"), Reply::says("FINAL_VAR(next_tool_call)")]);
    let (summary, run) = lab.done(fork(&lab, &server, &id, edit));
    let sent = prompts(&server);
    assert_eq!((sent.len(), summary.step_count, summary.answer.as_deref()), (2, 6, Some("a_tool")));
    assert!(sent[0].contains(&context) && !sent[0].contains("{context}"));
    assert!(run.steps[..4].iter().all(|step| step.voice == Voice::Replayed && step.note.is_none()));
}
