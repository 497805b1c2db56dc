//! Re-runs, the judge, asking and providers: the only crate that sends to a model or spends money.

mod ask;
mod judge;
mod prices;
mod providers;
mod rerun;
mod secrets;
pub mod types;

use std::sync::Arc;

use fathom_ingest::Ingest;
use fathom_study::Study;

pub use providers::{KeyStore, SystemKeys};
pub use types::*;

/// Calls models about a study's runs. It holds the API keys.
pub struct Lab {
    study: Arc<Study>,
    /// Imports the log of each re-run and investigation.
    ingest: Arc<Ingest>,
    keys: providers::Keys,
    paces: providers::Paces,
}

impl Lab {
    pub fn new(study: Arc<Study>, ingest: Arc<Ingest>, keys: Arc<dyn KeyStore>) -> Self {
        let keys = providers::Keys::new(keys, study.files().is_limited());
        Self { study, ingest, keys, paces: providers::Paces::default() }
    }
}
