//! What the engine needs from a place to run model-written code.
//!
//! The implementation is a crate of its own, so that only the shells build a WebAssembly compiler.

use std::time::Duration;

use fathom_trace::{Cancel, Context, Protocol};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Prompt;

/// Whether code in the sandbox can import a top-level module.
pub fn has_module(name: &str) -> bool {
    MODULES.split_whitespace().any(|module| module == name)
}

/// The sandbox's tests hold this list to what it really has.
pub const MODULES: &str = include_str!("modules.txt");

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxError(pub String);

pub trait Sandbox: Send + Sync {
    /// False while the next `start` has slow, one-off work to do.
    fn is_prepared(&self) -> bool;

    /// A fresh Python session that holds `context`. Once `cancel` is set, all its work stops early.
    fn start(
        &self,
        context: &Context,
        protocol: Protocol,
        cancel: &Cancel,
    ) -> Result<Box<dyn Repl>, SandboxError>;
}

pub trait Repl {
    /// Runs one cell. Whatever the code does wrong is in the result; an error means that no code can run.
    fn run(&mut self, code: &str, helpers: &mut dyn Helpers) -> Result<CellResult, SandboxError>;

    /// `str()` of a variable, or what to tell the model instead.
    fn variable(&mut self, name: &str) -> Result<String, String>;

    /// Adds a library's names, which then outlast any cell and any crash.
    fn install(&mut self, _library: &dyn Library) -> Result<(), SandboxError> {
        Err(SandboxError("This sandbox takes no libraries.".to_owned()))
    }

    /// Takes functions of its own or of Python away for good, or leaves `None` in their place.
    fn withhold(&mut self, _undefined: &[&str], _disabled: &[String]) -> Result<(), SandboxError> {
        Err(SandboxError("This sandbox cannot do without any of its functions.".to_owned()))
    }
}

/// The models that a cell can call.
pub trait Helpers {
    /// One reply for each prompt, in order. `None` means that the run is over and the cell must stop.
    fn ask(&mut self, request: HelperRequest) -> Option<Vec<String>>;

    /// Answers an installed library's code.
    fn look_up(&mut self, _request: Value) -> Result<Value, String> {
        Err("There is nothing to look up.".to_owned())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct HelperRequest {
    /// It came through `rlm_query` or `rlm_query_batched`.
    pub recursive: bool,
    pub prompts: Vec<Prompt>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CellResult {
    pub stdout: String,
    pub stderr: String,
    /// Every variable but the context, with long values cut.
    pub variables: Map<String, Value>,
    /// The variables that hold plain data, which the model is told of.
    pub data_names: Vec<String>,
    /// The answer that the cell handed in.
    pub answer: Option<String>,
}

/// Data that the model's code can read, and that is too large to be its `context`.
pub trait Library: Sync {
    /// Python whose `__all__` joins the REPL's names. It reaches [`Self::look_up`] through `_look_up(request)`.
    fn source(&self) -> &str;
    /// The time for one cell, looking up included.
    fn cell_time(&self) -> Duration;
    /// An error is raised in the code, as a `LookupError`.
    fn look_up(&self, request: Value) -> Result<Value, String>;
}
