//! Model providers, and the strategies that run a sample.

mod allowance;
mod calls;
mod job;
mod log;
mod meter;
mod model;
mod provider;
mod resources;
mod rlm;
mod run;
mod runner;
mod sandbox;
mod strategy;
pub mod tokens;
mod wording;
mod workers;

pub use job::{Event, Fork, Job, Limits, Options, ReplRules, RerunStatus, RunEnd, Strategy};
pub use log::killed_ending;
pub use meter::{Budget, Meter, Refusal, Spent, cannot_hold_dollars};
pub use model::{Completion, Embedder, Embeddings, Model, ModelError, Progress, Prompt, message};
pub use provider::{
    Endpoint, EndpointError, ListedModel, Location, PRESETS, Pace, Preset, ProviderModel, Tuning, clean_key,
};
pub use resources::{Normaliser, Priced, RunResources};
pub use rlm::system_prompt;
pub use run::run;
pub use sandbox::{
    CellResult, HelperRequest, Helpers, Library, MODULES, Repl, Sandbox, SandboxError, has_module,
};
pub use strategy::{Forecast, forecast};
pub use wording::{Compaction, LoggedRun, Task, Wording};
