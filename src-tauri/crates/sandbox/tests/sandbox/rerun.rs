//! `Lab::rerun`, with the real Python.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use fathom_api::{App, ErrorCode, RerunEvent, RerunRequest};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Ending, TokenBasis};
use serde_json::json;

use crate::lab::{Lab, OLD_PROMPT};
use crate::server::{Reply, Server};
use crate::{CONTEXT, answers, code, told};

#[test]
fn a_rerun_can_be_read_step_by_step_and_then_beside_its_parent() {
    let lab = Lab::with_context();
    let plan = lab.app.lab.rerun_plan(&lab.original.id).unwrap();
    assert_eq!(
        (plan.context_chars, plan.depth, plan.max_steps, plan.system_prompt.is_some()),
        (Some(13), 1, 9, true)
    );

    let server = Server::playing([code("word = context[:5]"), Reply::says("FINAL_VAR(word)")]);
    let (live, seen, finished) = (Mutex::new(String::new()), Mutex::new(Vec::new()), Mutex::new(None));
    let hear = |event| {
        match event {
            RerunEvent::Started { live_id } => *live.lock().unwrap() = live_id,
            RerunEvent::StepLogged => {}
            RerunEvent::Finished { run } => return *finished.lock().unwrap() = Some(run),
            _ => return,
        }
        let id = live.lock().unwrap().clone();
        let replay = lab.app.publish.make_slide(&fathom_api::SlideRequest::Replay { runs: vec![id.clone()] });
        assert_eq!(replay.unwrap().heading, "Watch it as it runs.");
        lab.study.view(&id).unwrap();
        seen.lock().unwrap().push(lab.study.load(&id).unwrap().run.steps.len());
        // Another process that opens the study meanwhile must leave the growing log alone.
        App::open(lab.study.folder()).unwrap().catch_up(&|_| {}).unwrap();
        assert_eq!(lab.run_count(), 1);
    };
    let run =
        lab.app.lab.rerun(lab.request(&server), &PythonSandbox::new(), &hear, &Cancel::default()).unwrap();

    assert_eq!(seen.into_inner().unwrap(), [0, 1, 2, 2]);
    assert_eq!(finished.into_inner().unwrap().as_ref(), Some(&run));
    assert_eq!(
        (run.answer.as_deref(), run.model.as_deref(), run.max_steps),
        (Some("alpha"), Some("tiny"), Some(9))
    );
    assert_eq!((run.parent.as_ref(), run.token_basis), (Some(&lab.original.id), TokenBasis::Measured));
    assert_eq!(server.requests()[0].body["messages"][0]["content"], OLD_PROMPT);
    assert!(lab.study.diff(&lab.original.id, &run.id).unwrap().pairing.is_some());
    assert_eq!(lab.study.load(&live.into_inner().unwrap()).err().unwrap().code, ErrorCode::NotFound);
    assert_eq!(lab.logs(), [Path::new(&run.source)]);
}

#[test]
fn an_unknown_context_is_asked_for_and_a_doubtful_one_is_warned_of() {
    let (lab, server) = (Lab::new(json!({})), Server::playing([Reply::says("```repl\nFINAL(context)\n```")]));
    let plan = lab.app.lab.rerun_plan(&lab.original.id).unwrap();
    assert_eq!((plan.context_chars, plan.stated_context_chars), (None, Some(13)));
    let error = lab.rerun(lab.request(&server)).0.unwrap_err();
    assert_eq!(error.code, ErrorCode::ContextUnknown);
    assert!(error.message.contains("13 characters") && error.message.contains("attach"), "{error}");
    assert!(server.requests().is_empty());

    let file = lab.folder.path().join("context.txt");
    let attached = || RerunRequest { context_file: Some(file.display().to_string()), ..lab.request(&server) };
    assert_eq!(lab.rerun(attached()).0.unwrap_err().code, ErrorCode::BadInput);
    fs::write(&file, b"\xff").unwrap();
    assert!(lab.rerun(attached()).0.unwrap_err().message.contains("not UTF-8"));
    fs::File::create(&file).unwrap().set_len(50_000_001).unwrap();
    assert!(lab.rerun(attached()).0.unwrap_err().message.contains("limit of 50 MB"));

    fs::write(&file, CONTEXT).unwrap();
    let (run, warnings) = lab.rerun(attached());
    assert_eq!((run.unwrap().answer.as_deref(), warnings), (Some(CONTEXT), vec![]));
    fs::write(&file, "short").unwrap();
    assert_eq!(
        lab.rerun(attached()).1,
        ["The context has 5 characters, but the original run's had 13 characters."]
    );
}

#[test]
fn the_logged_prompt_is_used_only_where_it_fits() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::says("FINAL(a)")]));
    let plain = lab.rerun(RerunRequest { depth: Some(0), ..lab.request(&server) }).0.unwrap();
    assert_eq!(server.requests()[0].body["messages"].as_array().unwrap().len(), 1);
    assert_eq!((plain.method.as_deref(), plain.depth), (Some("plain"), Some(0)));

    let (_, warnings) = lab.rerun(RerunRequest { depth: Some(2), ..lab.request(&server) });
    assert!(warnings[0].contains("may never recurse"));

    let server = Server::playing([answers("context")]);
    let from_plain =
        lab.rerun(RerunRequest { run: plain.id, depth: Some(1), ..lab.request(&server) }).0.unwrap();
    assert_eq!(from_plain.answer.as_deref(), Some(CONTEXT));
    assert!(told(&server, 0).contains("Which word?"));
}

#[test]
fn a_rerun_that_cannot_begin_is_an_error_and_leaves_nothing() {
    let (lab, server) = (Lab::with_context(), Server::playing([Reply::error(401, "Who are you?")]));
    let cases = [
        (RerunRequest { run: "unheard-of".into(), ..lab.request(&server) }, ErrorCode::NotFound),
        (RerunRequest { depth: Some(9), ..lab.request(&server) }, ErrorCode::BadInput),
        (RerunRequest { max_steps: Some(0), ..lab.request(&server) }, ErrorCode::BadInput),
        (
            RerunRequest { model: crate::lab::model_at("nowhere", "tiny"), ..lab.request(&server) },
            ErrorCode::BadInput,
        ),
        (lab.request(&server), ErrorCode::Failed),
    ];
    for (request, code) in cases {
        assert_eq!(lab.rerun(request).0.unwrap_err().code, code);
    }
    assert_eq!((lab.run_count(), lab.logs(), server.requests().len()), (1, vec![], 1));
}

#[test]
fn a_rerun_that_fails_or_is_cancelled_is_stored() {
    let (lab, server) = (Lab::with_context(), Server::playing([code("pass"), Reply::error(400, "too long")]));
    let (run, warnings) = lab.rerun(lab.request(&server));
    assert_eq!(run.map(|run| (run.ending, run.step_count)).unwrap(), (Ending::Error, 1));
    assert!(warnings[0].contains("too long"));

    let cancel = Cancel::default();
    let cancels = cancel.clone();
    let silent = Server::new(move |_, _| {
        cancels.cancel();
        Reply::chunks(&[]).stalled()
    });
    let run = lab.app.lab.rerun(lab.request(&silent), &PythonSandbox::new(), &|_| {}, &cancel).unwrap();
    assert_eq!((run.ending, run.step_count, lab.run_count()), (Ending::Cancelled, 0, 3));
}
