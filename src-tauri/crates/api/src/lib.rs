//! The table of commands, jobs and change events that every shell uses.

mod app;

pub use app::App;
pub use fathom_ingest::types::*;
pub use fathom_ingest::{Ingest, MAPPING_FILE, WatchEvent};
pub use fathom_lab::types::*;
pub use fathom_lab::{KeyStore, Lab, SystemKeys};
pub use fathom_publish::Publisher;
pub use fathom_publish::types::*;
pub use fathom_study::types::*;
pub use fathom_study::{Error, ErrorCode, LoadedRun, Result, Study};
pub use {
    fathom_analysis as analysis, fathom_engine as engine, fathom_redact as redact, fathom_report as report,
    fathom_story as story, fathom_trace as trace,
};
