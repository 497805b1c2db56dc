//! The demo's invented samples, and a model that plays their scripts.
//! It wrote `sample-traces/`, and re-runs those samples with no key and no network.

mod model;
mod scripts;

pub use model::DemoModel;
pub use scripts::{REPEATS, SCRIPTS, Script};

/// The name that the demo's logs and results give its samples.
pub const DATASET: &str = "office-records";

/// A log's path in `sample-traces/`. Repeats count from 1.
pub fn log_path(sample: &str, depth: u32, repeat: usize) -> String {
    let suffix = if repeat > 1 { format!("_repeat{repeat}") } else { String::new() };
    format!("logs/{sample}_depth{depth}{suffix}.jsonl")
}
