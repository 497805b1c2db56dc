use std::fs;
use std::ops::{ControlFlow, Deref};
use std::path::{Path, PathBuf};

use fathom_api::trace::{Cancel, RunSummary};
use fathom_api::{App, ImportReport, Study};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A study, and a folder of files beside it.
pub struct Bench {
    pub app: App,
    folder: TempDir,
}

impl Deref for Bench {
    type Target = Study;

    fn deref(&self) -> &Study {
        &self.app.study
    }
}

impl Bench {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("bench.").rand_bytes(12).tempdir().unwrap();
        Self { app: App::open(&folder.path().join("study")).unwrap(), folder }
    }

    pub fn with(files: &[(&str, String)]) -> Self {
        let bench = Self::new();
        for (name, text) in files {
            bench.write(name, text);
        }
        bench.add(&[bench.path("")]);
        bench
    }

    /// Deep enough that the temporary folder's random name is not read for settings.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("a/b/c").join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn add(&self, paths: &[PathBuf]) -> ImportReport {
        self.app.ingest.import(paths, &|_| {}, &Cancel::default()).unwrap()
    }

    pub fn add_file(&self, name: &str, bytes: impl AsRef<[u8]>) -> ImportReport {
        self.add(&[self.write(name, bytes)])
    }

    pub fn reopen(&mut self) {
        self.app = App::open(self.folder()).unwrap();
        self.app.catch_up(&|_| {}).unwrap();
    }

    pub fn all(&self, query: &str) -> Vec<RunSummary> {
        let mut runs = Vec::new();
        let mut keep = |run| {
            runs.push(run);
            ControlFlow::Continue(())
        };
        self.each_run(query, &mut keep).unwrap();
        runs
    }

    #[track_caller]
    pub fn only(&self, query: &str) -> RunSummary {
        let mut runs = self.all(query);
        assert_eq!(runs.len(), 1, "{query}: {runs:#?}");
        runs.remove(0)
    }

    pub fn answers(&self, query: &str) -> Vec<String> {
        let mut answers: Vec<_> =
            self.all(query).into_iter().map(|run| run.answer.unwrap_or_default()).collect();
        answers.sort();
        answers
    }
}

pub fn corpus(part: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus").join(part).canonicalize().unwrap()
}

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// A run as the reference library logs it.
#[derive(Clone)]
pub struct Log {
    pub depth: u32,
    pub minute: u32,
    pub question: &'static str,
    pub context: String,
    /// The `code_blocks` of each step before the one that answers.
    pub steps: Vec<Value>,
    pub answer: Option<Value>,
}

impl Log {
    pub fn new(depth: u32, minute: u32, context: &str, answer: &str) -> Self {
        let (context, answer) = (context.to_owned(), Some(json!(answer)));
        Self { depth, minute, question: "Which ship?", context, steps: vec![cell("print(1)", "1\n")], answer }
    }

    pub fn steps(self, steps: impl IntoIterator<Item = Value>) -> Self {
        Self { steps: steps.into_iter().collect(), ..self }
    }

    pub fn metadata(&self) -> Value {
        json!({"type": "metadata", "root_model": "tiny-1", "max_depth": self.depth, "max_iterations": 10})
    }

    pub fn iterations(&self) -> Vec<Value> {
        let task = format!(
            "Answer the following: {}\n\nYour context is a str of {} total characters.",
            self.question,
            self.context.chars().count()
        );
        let mut history = vec![
            json!({"role": "system", "content": "Use the REPL wisely."}),
            json!({"role": "user", "content": task}),
        ];
        let blocks = self.steps.iter().cloned().map(Some).chain(self.answer.is_some().then_some(None));
        let records = blocks.zip(1..).map(|(mut block, number)| {
            let response = match &mut block {
                Some(block) => {
                    block["result"]["locals"]["context"] = json!(self.context);
                    format!("Let me look.\n```repl\n{}\n```", block["code"].as_str().unwrap())
                }
                None => "Done.".into(),
            };
            let record = json!({
                "type": "iteration", "iteration": number, "prompt": history, "response": response,
                "timestamp": format!("2026-03-01T{:02}:{:02}:{number:02}", self.depth, self.minute),
                "final_answer": self.answer.as_ref().filter(|_| block.is_none()),
                "code_blocks": Vec::from_iter(&block), "iteration_time": 1.5,
            });
            history.push(json!({"role": "assistant", "content": response}));
            history.extend(block.map(|block| json!({"role": "user", "content": block["result"]["stdout"]})));
            record
        });
        records.collect()
    }

    pub fn text(&self) -> String {
        file_of(std::slice::from_ref(self))
    }
}

/// Several runs under one metadata line.
pub fn file_of(logs: &[Log]) -> String {
    lines([logs[0].metadata()].into_iter().chain(logs.iter().flat_map(Log::iterations)))
}

pub fn cell(code: &str, stdout: &str) -> Value {
    json!({"code": code, "result": {"stdout": stdout, "stderr": "", "locals": {}, "rlm_calls": []}})
}

/// A cell whose second sub-call holds `nested`.
pub fn nesting_cell(nested: &Log) -> Value {
    let mut cell = cell("a = llm_query('hi'); b = rlm_query(part)", "");
    cell["result"]["rlm_calls"] = json!([
        {"root_model": "tiny-1", "prompt": "hi", "response": "hello"},
        {"root_model": "tiny-1", "prompt": nested.context, "response": nested.answer,
         "metadata": {"run_metadata": nested.metadata(), "iterations": nested.iterations()}},
    ]);
    cell
}

pub fn row(id: impl Into<Value>, answer: &str, expected: &str) -> Value {
    json!({"sample": id.into(), "predicted": answer, "ground_truth": expected, "correct": answer == expected})
}
