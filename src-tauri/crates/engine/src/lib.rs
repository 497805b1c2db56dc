//! Model providers, and the strategies that run a sample.

mod sandbox;

pub use sandbox::{CellResult, HelperRequest, Helpers, Repl, Sandbox, SandboxError};
