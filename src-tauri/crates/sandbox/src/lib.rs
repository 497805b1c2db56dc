//! CPython in WebAssembly, for model-written code: no files, no network, capped time and memory.

mod compile;
mod host;
mod instance;
mod output;
mod session;

use std::time::Duration;

use fathom_engine::{Repl, Sandbox, SandboxError};
use fathom_trace::{Cancel, Context, Protocol};

/// What one Python session may use.
#[derive(Debug, Clone, Copy)]
struct Limits {
    /// For one cell, not counting the time spent waiting for helpers.
    cell_time: Duration,
    memory_bytes: usize,
}

#[derive(Debug, Clone)]
pub struct PythonSandbox {
    limits: Limits,
}

impl PythonSandbox {
    /// Cheap: Python is compiled when it is first needed, and kept in the user's cache folder.
    pub fn new() -> Self {
        Self { limits: Limits { cell_time: Duration::from_secs(60), memory_bytes: 512 << 20 } }
    }

    pub fn with_cell_time(mut self, cell_time: Duration) -> Self {
        self.limits.cell_time = cell_time;
        self
    }

    pub fn with_memory_bytes(mut self, memory_bytes: usize) -> Self {
        self.limits.memory_bytes = memory_bytes;
        self
    }
}

impl Default for PythonSandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox for PythonSandbox {
    fn is_prepared(&self) -> bool {
        compile::is_done()
    }

    fn start(
        &self,
        context: &Context,
        protocol: Protocol,
        cancel: &Cancel,
    ) -> Result<Box<dyn Repl>, SandboxError> {
        Ok(Box::new(session::Session::start(context, protocol, self.limits, cancel)?))
    }
}
