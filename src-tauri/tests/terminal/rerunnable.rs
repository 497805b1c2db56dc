//! A study with one right run whose sample is known, and replies for re-running it.

use std::ops::Deref;
use std::process::{Command, Stdio};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Fathom;
use crate::support::server::{Reply, Request, Server};

pub struct Rerunnable {
    fathom: Fathom,
    pub run: String,
}

impl Deref for Rerunnable {
    type Target = Fathom;

    fn deref(&self) -> &Fathom {
        &self.fathom
    }
}

pub fn sample() -> Value {
    json!({ "id": "a", "dataset": "gate", "question": "What is the gate code?", "context": "The gate code is 5812.", "expected": "5812" })
}

pub fn step(answer: Option<&str>) -> Value {
    json!({
        "type": "iteration", "iteration": 1, "timestamp": "2026-03-01T10:00:00", "response": "```repl\nprint(context)\n```",
        "code_blocks": [{ "code": "print(context)", "result": { "stdout": "The gate code is 5812." } }],
        "final_answer": answer, "usage": { "input_tokens": 1_000_000, "output_tokens": 0 },
    })
}

impl Rerunnable {
    pub fn new() -> Self {
        let mut study = Self { fathom: Fathom::new(), run: String::new() };
        let head = json!({ "type": "metadata", "root_model": "m", "max_depth": 1, "max_iterations": 9, "fathom": { "sample": sample() } });
        study.run = study.import("one.jsonl", &[head, step(Some("5812"))])["id"].as_str().unwrap().to_owned();
        study
    }

    /// Gives the log's run.
    pub fn import(&self, name: &str, lines: &[Value]) -> Value {
        std::fs::write(self.path(name), String::from_iter(lines.iter().map(|line| format!("{line}\n"))))
            .unwrap();
        self.json(&["import", &self.path(name)]);
        self.list(&["runs", &format!("source:{name}")]).remove(0)
    }

    pub fn rerunning<'a>(&'a self, server: &'a Server, more: &'a str) -> Vec<&'a str> {
        [vec!["rerun", &self.run], served_by(server, more)].concat()
    }

    pub fn sweeping<'a>(&'a self, server: &'a Server, more: &'a str) -> Vec<&'a str> {
        [vec!["sweep", "start", "--run", &self.run], served_by(server, more)].concat()
    }

    #[track_caller]
    pub fn rerun(&self, server: &Server, more: &str) -> Value {
        self.list(&self.rerunning(server, more)).remove(0)
    }

    pub fn text(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.for_people(arguments).output().unwrap().stdout).unwrap()
    }
}

/// The model is `mock`, unless `more` names one.
pub fn served_by<'a>(server: &'a Server, more: &'a str) -> Vec<&'a str> {
    let model = if more.contains("--model") { "" } else { "--model mock" };
    ["--base-url", &server.url]
        .into_iter()
        .chain(model.split_whitespace())
        .chain(more.split_whitespace())
        .collect()
}

pub fn kill_when(mut command: Command, is_due: &Receiver<()>) {
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while is_due.recv_timeout(Duration::from_millis(100)).is_err() {
        assert_eq!(process.try_wait().unwrap(), None);
    }
    process.kill().unwrap();
    process.wait().unwrap();
}

pub fn cell(code: &str) -> String {
    format!("```repl\n{code}\n```")
}

pub fn finish(expression: &str) -> String {
    cell(&format!("answer['content'] = {expression}\nanswer['ready'] = True"))
}

pub fn with_usage(text: &str, usage: Value) -> Reply {
    Reply::json(
        200,
        json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }], "usage": usage }),
    )
}

pub fn costing(text: &str, cost: f64) -> Reply {
    with_usage(text, json!({ "prompt_tokens": 100, "completion_tokens": 10, "cost": cost }))
}

pub fn last_message(request: &Request) -> &str {
    request.body["messages"].as_array().and_then(|all| all.last()?["content"].as_str()).unwrap_or_default()
}

/// `helper` answers prompts that begin with HELP, and the root always says `root`.
pub fn with_helpers(root: String, helper: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Server {
    Server::new(move |_, request| match last_message(request) {
        prompt if prompt.starts_with("HELP") => helper(prompt),
        _ => Reply::says(&root),
    })
}
