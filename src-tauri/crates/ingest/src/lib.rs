//! Importing, sources, watching and flagging: the only writer of derived data.

mod corrections;
mod demo;
mod edits;
mod import;
mod sources;
pub mod types;

use std::sync::Arc;

use fathom_study::Study;

pub use sources::{MAPPING_FILE, WatchEvent};
pub use types::*;

/// Brings files into a study, and keeps its runs and flags in step with them and with the user's corrections.
pub struct Ingest {
    study: Arc<Study>,
    watches: sources::Watches,
    tables: import::KeptTables,
}

impl Ingest {
    pub fn new(study: Arc<Study>) -> Self {
        Self { study, watches: sources::Watches::default(), tables: import::KeptTables::default() }
    }

    /// Changes whenever a watched folder has news.
    pub fn watches_version(&self) -> u64 {
        self.watches.version()
    }
}
