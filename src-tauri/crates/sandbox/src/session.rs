//! A REPL that outlives its Python: after a crash the next cell gets a new one.

use std::time::Duration;

use fathom_engine::{CellResult, HelperRequest, Helpers, Library, Repl, SandboxError};
use fathom_trace::{Cancel, Context, Protocol};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Limits;
use crate::instance::{Answered, Instance, Interruption};

const VARIABLES_LOST: &str = "Python was restarted and your variables are lost; `context` is still there.";

#[derive(Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request<'a> {
    Start { context: &'a str, is_json: bool, answer_dict: bool },
    Install { source: &'a str },
    Withhold { undefined: &'a [&'a str], disabled: &'a [String] },
    Run { code: &'a str },
    Variable { name: &'a str },
}

impl Request<'_> {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and booleans always serialise")
    }
}

/// What running code asks of the host.
#[derive(Deserialize)]
#[serde(untagged)]
enum Asked {
    Helpers(HelperRequest),
    Library { look_up: Value },
}

#[derive(Default, Deserialize)]
struct Ran {
    variables: Map<String, Value>,
    data_names: Vec<String>,
    answer: Option<String>,
}

/// What came of a request, whether or not Python survived it.
struct Outcome<T> {
    /// The reply, or what to tell the model.
    reply: Result<T, String>,
    stdout: String,
    stderr: String,
}

/// Python's replies, such as `{"ok": …}`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply<T> {
    Ok(T),
    Error(String),
    Interrupted(T),
    /// Too little memory is left to go on.
    Full,
}

pub struct Session {
    /// The requests that make a new Python ready.
    setup: Vec<String>,
    limits: Limits,
    cancel: Cancel,
    instance: Option<Instance>,
}

impl Session {
    pub fn start(
        context: &Context,
        protocol: Protocol,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Self, SandboxError> {
        let answer_dict = protocol == Protocol::AnswerDict;
        let start = Request::Start { context: &context.text, is_json: context.is_json, answer_dict };
        let mut session =
            Self { setup: vec![start.to_json()], limits, cancel: cancel.clone(), instance: None };
        session.instance = Some(session.new_instance()?);
        Ok(session)
    }

    fn new_instance(&self) -> Result<Instance, SandboxError> {
        let mut instance = Instance::spawn(self.limits.memory_bytes).map_err(failed_to_start)?;
        self.setup.iter().try_for_each(|request| set_up(&mut instance, request, &self.cancel))?;
        Ok(instance)
    }

    /// For this Python and any that replaces it.
    fn add_to_setup(&mut self, request: &Request) -> Result<(), SandboxError> {
        let request = request.to_json();
        if let Some(instance) = &mut self.instance {
            set_up(instance, &request, &self.cancel)?;
        }
        self.setup.push(request);
        Ok(())
    }

    /// Sends a request under which model-written code may run.
    fn send<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        ask: &mut dyn FnMut(&str) -> Option<Answered>,
    ) -> Result<Outcome<T>, SandboxError> {
        let mut instance = self.instance.take().map_or_else(|| self.new_instance(), Ok)?;
        let handled = instance.handle(request.to_json(), self.limits.cell_time, &self.cancel, ask);
        let interruption = handled.interruption.map(|interruption| self.explain(interruption));
        let mut stderr = handled.stderr;
        let reply = parse(handled.reply);
        if !matches!(reply, Err(_) | Ok(Reply::Full)) {
            self.instance = Some(instance);
        }
        let reply = match reply {
            Ok(Reply::Ok(reply)) => Ok(reply),
            Ok(Reply::Error(message)) => Err(message),
            Ok(Reply::Interrupted(reply)) => {
                stderr.extend(["\n", interruption.as_deref().unwrap_or("Interrupted.")]);
                Ok(reply)
            }
            Ok(Reply::Full) => Err(format!("MemoryError: the memory is full. {VARIABLES_LOST}")),
            Err(reason) => {
                let cause =
                    interruption.unwrap_or_else(|| format!("SystemError: Python crashed ({reason})."));
                Err(format!("{cause} {VARIABLES_LOST}"))
            }
        };
        Ok(Outcome { reply, stdout: handled.stdout, stderr })
    }

    fn explain(&self, interruption: Interruption) -> String {
        match interruption {
            Interruption::OutOfTime => {
                let seconds = self.limits.cell_time.as_secs_f64();
                format!("TimeoutError: the code ran for more than {seconds} s and was stopped.")
            }
            Interruption::RunOver => "Interrupted: the run was stopped.".to_owned(),
        }
    }
}

fn failed_to_start(reason: String) -> SandboxError {
    SandboxError(format!("Python could not start: {reason}."))
}

/// No time limit: only our own code runs, perhaps after the one-off compile.
fn set_up(instance: &mut Instance, request: &str, cancel: &Cancel) -> Result<(), SandboxError> {
    let handled = instance.handle(request.to_owned(), Duration::MAX, cancel, &mut |_| None);
    match parse::<()>(handled.reply).map_err(failed_to_start)? {
        Reply::Error(reason) => Err(failed_to_start(reason)),
        Reply::Full => Err(failed_to_start("the context does not fit in its memory".to_owned())),
        _ => Ok(()),
    }
}

/// Model-written code can tamper with the REPL, so a reply that makes no sense counts as a crash.
fn parse<T: DeserializeOwned>(reply: Result<String, String>) -> Result<Reply<T>, String> {
    serde_json::from_str(&reply?).map_err(|_| "its reply was unreadable".to_owned())
}

impl Repl for Session {
    fn run(&mut self, code: &str, helpers: &mut dyn Helpers) -> Result<CellResult, SandboxError> {
        let mut ask = |request: &str| {
            Some(match serde_json::from_str(request).ok()? {
                Asked::Helpers(request) => {
                    Answered { reply: Value::from(helpers.ask(request)?).to_string(), stops_the_clock: true }
                }
                Asked::Library { look_up } => Answered {
                    reply: serde_json::to_string(&helpers.look_up(look_up)).ok()?,
                    stops_the_clock: false,
                },
            })
        };
        let Outcome { reply, stdout, mut stderr } = self.send(&Request::Run { code }, &mut ask)?;
        let Ran { variables, data_names, answer } = reply.unwrap_or_else(|message| {
            stderr.extend(["\n", &message]);
            Ran::default()
        });
        Ok(CellResult { stdout, stderr, variables, data_names, answer })
    }

    fn variable(&mut self, name: &str) -> Result<String, String> {
        self.send(&Request::Variable { name }, &mut |_| None).map_err(|error| error.0)?.reply
    }

    fn install(&mut self, library: &dyn Library) -> Result<(), SandboxError> {
        self.limits.cell_time = self.limits.cell_time.min(library.cell_time());
        self.add_to_setup(&Request::Install { source: library.source() })
    }

    fn withhold(&mut self, undefined: &[&str], disabled: &[String]) -> Result<(), SandboxError> {
        self.add_to_setup(&Request::Withhold { undefined, disabled })
    }
}
