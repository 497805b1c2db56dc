//! Re-runs of the demo's samples by its scripted model, with the real Python.

use fathom_api::{App, Page, RerunEvent, RerunRequest, Result, Sort};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Ending, RunSummary};

/// Re-runs one of the sample traces in a new study.
fn rerun(log: &str, request: RerunRequest, cancels: bool) -> Result<RunSummary> {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), Cancel::default());
    let app = App::open(folder.path()).unwrap();
    app.ingest.import_samples(&|_| {}).unwrap();
    let run =
        app.study.runs(&format!("source:{log}.jsonl"), Sort::default(), Page::ALL).unwrap().runs.remove(0);
    assert_eq!(app.lab.rerun_plan(&run.id).unwrap().demo_model.as_deref(), Some("scripted-demo"));
    let hear = |event| {
        if cancels && matches!(event, RerunEvent::StepLogged) {
            cancel.cancel();
        }
    };
    app.lab.rerun(RerunRequest { run: run.id, demo: true, ..request }, &PythonSandbox::new(), &hear, &cancel)
}

#[test]
fn the_demo_model_recurses_as_deep_as_it_is_allowed() {
    for (depth, nested) in [(0, 0), (1, 0), (4, 3)] {
        let request = RerunRequest { depth: Some(depth), ..RerunRequest::default() };
        let run = rerun("minutes_depth0", request, false).unwrap();
        assert_eq!((run.answer.as_deref(), run.nested_run_count), (Some("Facilities"), nested));
        assert!(run.scripted && run.parent.is_some());
    }
}

#[test]
fn it_plays_the_repeat_that_is_rerun() {
    let run = rerun("mileage_depth2_repeat2", RerunRequest::default(), false).unwrap();
    assert_eq!((run.answer.as_deref(), run.nested_run_count), (Some("0.38"), 0));
}

#[test]
fn it_can_be_cut_short_by_the_step_cap_or_by_the_user() {
    let request = RerunRequest { max_steps: Some(1), ..RerunRequest::default() };
    let run = rerun("lease_depth1", request, false).unwrap();
    assert!(run.ending == Ending::Forced && run.answer.unwrap().contains("ran out of turns"));
    assert_eq!(rerun("lease_depth1", RerunRequest::default(), true).unwrap().ending, Ending::Cancelled);
}

#[test]
fn it_refuses_another_document() {
    let context_file = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml").to_owned());
    let refused = rerun("lease_depth1", RerunRequest { context_file, ..RerunRequest::default() }, false);
    assert!(refused.unwrap_err().message.contains("no script"));
}
