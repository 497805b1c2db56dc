//! Everything that needs the real Python, in one binary.

mod budgets;
mod changes;
mod controls;
mod demo;
mod faithful;
mod forks;
mod isolation;
#[path = "../../../api/tests/study/providers/key_store.rs"]
mod key_store;
mod lab;
mod opt_in;
mod repl;
mod rerun;
mod runs;
#[path = "../../../engine/tests/provider/server.rs"]
mod server;
mod stops;
mod strategies;
mod sweeps;

use std::sync::Mutex;
use std::time::Duration;

use fathom_engine::{
    CellResult, Event, HelperRequest, Helpers, Job, Limits, ProviderModel, Repl, RunResources, Sandbox,
};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Context, Protocol, Run};

use server::{Reply, Server};

const CONTEXT: &str = "alpha beta 天气";

fn context() -> Context {
    Context { text: CONTEXT.into(), is_json: false }
}

/// Helpers that reply in capitals.
struct Shouting;

impl Helpers for Shouting {
    fn ask(&mut self, request: HelperRequest) -> Option<Vec<String>> {
        Some(request.prompts.iter().map(|prompt| prompt.text().to_uppercase()).collect())
    }
}

struct Python(Box<dyn Repl>);

impl Python {
    fn new() -> Self {
        Self::within(PythonSandbox::new())
    }

    fn within(sandbox: PythonSandbox) -> Self {
        Self(sandbox.start(&context(), Protocol::AnswerDict, &Cancel::default()).unwrap())
    }

    fn run(&mut self, code: &str) -> CellResult {
        self.0.run(code, &mut Shouting).unwrap()
    }

    #[track_caller]
    fn prints(&mut self, code: &str, expected: &str) {
        let cell = self.run(code);
        assert_eq!((cell.stdout.trim_end(), &*cell.stderr), (expected, ""), "{code}");
    }

    #[track_caller]
    fn fails(&mut self, code: &str, expected: &str) -> CellResult {
        let cell = self.run(code);
        assert!(cell.stderr.contains(expected), "{code}\n{}", cell.stderr);
        cell
    }
}

fn job(depth: u32) -> Job {
    let limits = Limits { depth, ..Limits::default() };
    Job { question: Some("Which word?".into()), context: context(), limits, ..Job::default() }
}

fn code(code: &str) -> Reply {
    Reply::says(&format!("```repl\n{code}\n```"))
}

fn answers(expression: &str) -> Reply {
    code(&format!("answer['content'] = {expression}\nanswer['ready'] = True"))
}

/// Runs a job for real, and reads its log back.
fn run(job: &Job, server: &Server) -> Run {
    run_until(job, server, |_| false).0
}

/// The same, cancelled at the first event that `cancels`.
fn run_until(job: &Job, server: &Server, cancels: impl Fn(&Event) -> bool + Sync) -> (Run, Vec<Event>) {
    let model =
        ProviderModel::new(&server.url, "tiny", None).unwrap().with_first_back_off(Duration::from_millis(1));
    let (mut log, events, cancel) = (String::new(), Mutex::new(Vec::new()), Cancel::default());
    let mut write_line = |line: &str| {
        log.push_str(line);
        Ok(())
    };
    let hear = |event| {
        if cancels(&event) {
            cancel.cancel();
        }
        events.lock().unwrap().push(event);
    };
    let sandbox = PythonSandbox::new();
    let outcome =
        fathom_engine::run(job, &RunResources::of(&model, &sandbox), &mut write_line, &hear, &cancel)
            .unwrap();
    let [run] =
        <[Run; 1]>::try_from(fathom_formats::read_runs(log.as_bytes())).expect("the log holds one run");
    assert_eq!(
        (run.ending, &run.answer, &run.ending_detail),
        (outcome.ending, &outcome.answer, &outcome.detail)
    );
    (run, events.into_inner().unwrap())
}

/// The last message of request `number`.
fn told(server: &Server, number: usize) -> String {
    let messages = &server.requests()[number].body["messages"];
    messages.as_array().unwrap().last().unwrap()["content"].as_str().unwrap().to_owned()
}
