//! The table as the window uses it, on real studies. `src-tauri/tests/terminal/serving/` has the server's tests.

mod calls;
mod layers;
mod studies;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::engine::{Repl, Sandbox, SandboxError};
use crate::trace::{Cancel, Context, Protocol};
use crate::{Pages, Resources, Result, Session, Studies, Subscription, SystemKeys};

struct NoPython;

impl Sandbox for NoPython {
    fn is_prepared(&self) -> bool {
        true
    }

    fn start(
        &self,
        _: &Context,
        _: Protocol,
        _: &Cancel,
    ) -> std::result::Result<Box<dyn Repl>, SandboxError> {
        Err(SandboxError("these tests run no code".into()))
    }
}

struct Window {
    session: Arc<Session>,
    events: Receiver<Value>,
    _subscription: Subscription,
    home: Arc<TempDir>,
}

impl Window {
    fn new() -> Self {
        let home = Arc::new(tempfile::Builder::new().prefix("home").tempdir().unwrap());
        Self::start(Some(home.path().join("first")), home)
    }

    fn with_a_run() -> (Self, String) {
        let window = Self::new();
        window.call("import_paths", json!({ "paths": [window.log_at("logs/a.jsonl")] }));
        let runs =
            window.session.current().app().unwrap().study.runs_in(&window.path("logs/a.jsonl")).unwrap();
        window.changed();
        (window, runs[0].id.clone())
    }

    fn start(study: Option<PathBuf>, home: Arc<TempDir>) -> Self {
        let [config_folder, studies_folder] = ["config", "studies"].map(|name| Some(home.path().join(name)));
        let resources =
            Resources { sandbox: &NoPython, keys: Arc::new(SystemKeys::default()), pages: Pages(|_| None) };
        let session =
            Session::for_window(study, Vec::new(), Studies { config_folder, studies_folder }, resources);
        let (sender, events) = channel();
        let _subscription = session.listen(move |event| drop(sender.send(json!(event))));
        Self { session, events, _subscription, home }
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.home.path().canonicalize().unwrap().join(name)
    }

    fn log_at(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let step = json!({"type": "iteration", "iteration": 1, "response": name, "code_blocks": [], "final_answer": "7"});
        fs::write(
            &path,
            format!("{}\n{step}\n", json!({"type": "metadata", "root_model": "tiny", "max_depth": 1})),
        )
        .unwrap();
        path
    }

    fn attempt(&self, name: &str, request: Value) -> Result<Value> {
        self.session.call(name, request.to_string().as_bytes(), None).map(|answer| json!(answer))
    }

    #[track_caller]
    fn call(&self, name: &str, request: Value) -> Value {
        self.attempt(name, request).unwrap()
    }

    fn status(&self) -> Value {
        self.call("status", json!({}))
    }

    /// The topics that were announced since this was last asked.
    fn changed(&self) -> Vec<Value> {
        let topics = self.events.try_iter().filter_map(|event| event["topics"].as_array().cloned());
        topics.flatten().collect()
    }

    #[track_caller]
    fn wait_for(&self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        let mut events = std::iter::from_fn(|| self.events.recv_timeout(Duration::from_secs(120)).ok());
        events.find(is_awaited).expect("the event should come")
    }
}
