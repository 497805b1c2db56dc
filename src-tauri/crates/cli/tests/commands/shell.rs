//! A study in a temporary folder, and a way to type commands at it.

use std::fs;
use std::io::Write;
use std::path::Path;

use fathom_api::Pages;
use fathom_api::engine::{Repl, Sandbox, SandboxError};
use fathom_api::trace::{Cancel, Context, Protocol};
use fathom_cli::{Host, Screen, Terminal};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct NoPython;

impl Sandbox for NoPython {
    fn is_prepared(&self) -> bool {
        true
    }

    fn start(&self, _: &Context, _: Protocol, _: &Cancel) -> Result<Box<dyn Repl>, SandboxError> {
        Err(SandboxError("these tests run no code".into()))
    }
}

pub struct Shell {
    pub folder: TempDir,
    pub screen: Screen,
    pub cancel: Cancel,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: u8,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), screen: Screen::default(), cancel: Cancel::default() }
    }

    /// One run of each short sample at depth 1 and at depth 2.
    pub fn with_samples() -> Self {
        let (shell, mut rows) = (Self::new(), String::new());
        let read = |name: &str| fs::read_to_string(in_project(&format!("sample-traces/{name}"))).unwrap();
        fs::create_dir(shell.folder.path().join("logs")).unwrap();
        for line in read("results.jsonl").lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            if row["repeat"] == 1 && row["depth"] != 0 && row["id"] != "diary" {
                let log = row["trace_path"].as_str().unwrap();
                shell.file(log, &read(log));
                rows += &format!("{line}\n");
            }
        }
        let logs = shell.folder.path().join("logs");
        shell.json(&["import", logs.to_str().unwrap(), &shell.file("results.jsonl", &rows)]);
        shell
    }

    pub fn run_into(&self, words: &[&str], out: &mut (dyn Write + Send)) -> (u8, String) {
        let study = self.folder.path().join("study");
        let words = ["fathom", "--study", study.to_str().unwrap()].into_iter().chain(words.iter().copied());
        let host = Host {
            sandbox: &NoPython,
            pages: Pages(|_| Some(b"<script>__FATHOM_DATA__</script>".to_vec())),
            catch_interrupt: &|| self.cancel.clone(),
        };
        let mut err = Vec::new();
        let code = fathom_cli::run(words, &Terminal::new(out, &mut err, self.screen), &host);
        (code, String::from_utf8(err).unwrap())
    }

    pub fn run(&self, words: &[&str]) -> Outcome {
        let mut out = Vec::new();
        let (code, err) = self.run_into(words, &mut out);
        Outcome { code, out: String::from_utf8(out).unwrap(), err }
    }

    pub fn text(&self, words: &[&str]) -> String {
        let outcome = self.run(words);
        assert_eq!(outcome.code, 0, "{words:?}: {outcome:?}");
        outcome.out
    }

    pub fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[words, &["--json"]].concat())).unwrap()
    }

    pub fn count(&self, words: &[&str]) -> usize {
        self.json(words).as_array().unwrap().len()
    }

    /// The one run that matches.
    pub fn id(&self, query: &str) -> String {
        let runs = self.json(&["runs", query]);
        assert_eq!(runs.as_array().unwrap().len(), 1, "{query}");
        runs[0]["id"].as_str().unwrap().to_owned()
    }

    pub fn file(&self, name: &str, text: &str) -> String {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    }
}

pub fn in_project(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path).to_str().unwrap().to_owned()
}

/// A log of one step that says, prints and answers `text`.
pub fn log_of(text: &str) -> String {
    let metadata = json!({"type": "metadata", "root_model": text, "max_depth": 1, "max_iterations": 5});
    let result = json!({"stdout": text, "stderr": text, "locals": {"context": "Harbour log.", text: text}, "rlm_calls": []});
    let step = json!({
        "type": "iteration", "iteration": 1, "timestamp": "2026-01-01T00:00:00", "prompt": [], "response": text,
        "code_blocks": [{"code": format!("print('{text}')"), "result": result}], "final_answer": text,
    });
    format!("{metadata}\n{step}\n")
}

#[track_caller]
pub fn assert_has(value: &Value, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(value.get(field).is_some(), "no {field} in {value}");
    }
}
