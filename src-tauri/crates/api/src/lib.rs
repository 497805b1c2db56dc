//! The table of commands, jobs and change events that every shell uses.

mod app;
#[cfg(test)]
mod bindings;
mod changes;
mod command;
mod events;
mod files;
mod jobs;
mod projects;
mod resources;
mod saved_answers;
mod session;
mod studies;
mod table;
#[cfg(test)]
mod tests;

pub use app::App;
pub use changes::{Changed, Topic};
pub use command::{Access, Command, Json};
pub use events::{Event, Subscription};
pub use fathom_ingest::types::*;
pub use fathom_ingest::{Ingest, MAPPING_FILE, WatchEvent};
pub use fathom_lab::types::*;
pub use fathom_lab::{KeyStore, Lab, SystemKeys};
pub use fathom_publish::Publisher;
pub use fathom_publish::types::*;
use fathom_study::load::locked;
pub use fathom_study::types::*;
pub use fathom_study::{Error, ErrorCode, FileAccess, LoadedRun, Result, Study};
pub use files::{Files, random_token};
#[cfg(feature = "sandbox")]
pub use resources::python_sandbox;
pub use resources::{Pages, Resources};
pub use session::{OpenStudy, Session};
pub use studies::Studies;
pub use table::COMMANDS;
pub use {
    fathom_analysis as analysis, fathom_engine as engine, fathom_redact as redact, fathom_report as report,
    fathom_story as story, fathom_trace as trace,
};
