//! Model providers, and the strategies that run a sample.

mod calls;
mod cast;
mod job;
mod log;
mod meter;
mod model;
mod provider;
mod rlm;
mod runner;
mod sandbox;
mod spare;
mod strategy;
pub mod tokens;

pub use cast::{Cast, Library, Normaliser, Priced};
pub use job::{Compaction, Event, Fork, Job, Limits, Options, Outcome, RerunStatus};
pub use log::killed_ending;
pub use meter::{Budget, Meter, Refusal, Spent, cannot_hold_dollars};
pub use model::{Completion, Embedder, Embeddings, Model, ModelError, Progress, message};
pub use provider::{
    Endpoint, EndpointError, ListedModel, Location, OpenAiModel, PRESETS, Pace, Preset, ProviderModel,
    Tuning, clean_key,
};
pub use rlm::system_prompt;
pub use runner::{run, run_with};
pub use sandbox::{CellResult, HelperRequest, Helpers, Repl, Sandbox, SandboxError};
pub use strategy::{Forecast, Strategy, forecast};
