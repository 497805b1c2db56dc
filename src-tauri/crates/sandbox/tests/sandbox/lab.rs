//! A study to re-run in.

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use fathom_api::{Address, App, Changes, ModelChoice, Page, RerunEvent, RerunRequest, Result, Sort};
use fathom_engine::Strategy;
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Price, Run, RunSummary};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::CONTEXT;
use crate::server::{Reply, Request, Server};

pub const OLD_PROMPT: &str = "Use llm_query, and finish with FINAL(text).";

/// Every re-run of the one-step log below is warned of this.
const ONE_STEP_SHOWS_LITTLE: &str =
    "The log does not show the output of code, turns after the first or the forced";

/// A study with one run, logged as the reference library's older versions do.
pub struct Lab {
    pub folder: TempDir,
    pub app: App,
    pub original: RunSummary,
}

impl Deref for Lab {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Lab {
    pub fn new(locals: Value) -> Self {
        let prompt = json!([
            { "role": "system", "content": OLD_PROMPT },
            { "role": "user", "content": "Answer the following: Which word?\n\nYour context is a str of 13 total characters." },
        ]);
        let block = json!({ "code": "pass", "result": { "stdout": "", "stderr": "", "locals": locals } });
        let metadata =
            json!({ "type": "metadata", "root_model": "tiny", "max_depth": 1, "max_iterations": 9 });
        let step = json!({
            "type": "iteration", "iteration": 1, "timestamp": "2026-01-02T03:04:05", "prompt": prompt,
            "response": "FINAL(beta)", "code_blocks": [block], "final_answer": "beta",
        });
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log.jsonl");
        fs::write(&log, format!("{metadata}\n{step}\n")).unwrap();
        let app = App::open(&folder.path().join("study")).unwrap();
        app.ingest.import(std::slice::from_ref(&log), &|_| {}, &Cancel::default()).unwrap();
        let original = app.study.runs_in(&log).unwrap().remove(0);
        Self { folder, app, original }
    }

    pub fn with_context() -> Self {
        Self::new(json!({ "context": CONTEXT }))
    }

    pub fn request(&self, server: &Server) -> RerunRequest {
        RerunRequest {
            run: self.original.id.clone(),
            model: model_at(&server.url, "tiny"),
            ..RerunRequest::default()
        }
    }

    /// The result, and the warnings on the way.
    pub fn rerun(&self, request: RerunRequest) -> (Result<RunSummary>, Vec<String>) {
        let warnings = Mutex::new(Vec::new());
        let hear = |event| {
            if let RerunEvent::Warning { text } = event
                && !text.starts_with(ONE_STEP_SHOWS_LITTLE)
            {
                warnings.lock().unwrap().push(text);
            }
        };
        let result = self.app.lab.rerun(request, &PythonSandbox::new(), &hear, &Cancel::default());
        (result, warnings.into_inner().unwrap())
    }

    pub fn logs(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.study.folder().join("reruns")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    pub fn run_count(&self) -> usize {
        self.study.runs("", Sort::default(), Page::ALL).unwrap().runs.len()
    }

    pub fn changed(&self, server: &Server, changes: Changes) -> RerunRequest {
        RerunRequest { changes, ..self.request(server) }
    }

    /// A question about a new file, whose right answer is `beta`.
    pub fn asking(&self, server: &Server, context: &str, changes: Changes) -> RerunRequest {
        let file = self.folder.path().join("notes.txt");
        fs::write(&file, context).unwrap();
        let question = changes.question.clone().or(Some("Which is the secret word?".into()));
        RerunRequest {
            run: String::new(),
            context_file: Some(file.display().to_string()),
            ..self.changed(server, Changes { question, expected: Some("beta".into()), ..changes })
        }
    }

    pub fn done(&self, request: RerunRequest) -> (RunSummary, Arc<Run>) {
        let summary = self.rerun(request).0.unwrap();
        let run = self.study.load(&summary.id).unwrap().run.clone();
        (summary, run)
    }

    /// Dollars for a million tokens of input, with output free. A reply of `Reply::says` has 100.
    pub fn price(&self, model: &str, input: f64) {
        let (model, date) = (model.to_owned(), "2020-01-01".to_owned());
        let price = Price {
            model,
            date,
            input,
            cached_input: Some(input / 10.0),
            output: 0.0,
            note: None,
            edited: true,
        };
        self.study.set_price(price).unwrap();
    }
}

pub fn model_at(url: &str, name: &str) -> ModelChoice {
    let address = Address { provider: None, base_url: Some(url.into()) };
    ModelChoice { address, model: name.into(), api_key: Some("none".into()) }
}

pub fn by(strategy: Strategy) -> Changes {
    Changes { strategy: Some(strategy), ..Changes::default() }
}

/// All that a request's messages say.
pub fn text_of(request: &Request) -> String {
    let messages = request.body["messages"].as_array().into_iter().flatten();
    Vec::from_iter(messages.filter_map(|message| message["content"].as_str())).join("\n")
}

/// A server that replies to the text of each request, and lists no models.
pub fn replying(script: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Server {
    Server::new(move |_, request| match request.route() {
        "GET /v1/models" => Reply::error(404, "No list."),
        _ => script(&text_of(request)),
    })
}

pub fn prompts(server: &Server) -> Vec<String> {
    server
        .requests()
        .iter()
        .filter(|request| request.route().ends_with("/chat/completions"))
        .map(text_of)
        .collect()
}
