//! Figures, exports, stories and packs: the only crate that writes for other people.

mod export;
mod figures;
mod mappings;
mod pack;
mod stories;
pub mod types;
mod whole_file;

use std::sync::Arc;

use fathom_ingest::Ingest;
use fathom_redact::{Hiding, MOST_HIDDEN_CHARS, Redactor, Secrets};
use fathom_study::{Error, Result, Study};

pub use types::*;

/// Makes files and slides from a study, with its secrets blanked.
pub struct Publisher {
    study: Arc<Study>,
    /// Knows how the sources are read, for packs and mapping files.
    ingest: Arc<Ingest>,
    /// The user's API keys, which are blanked wherever they occur.
    known_keys: Box<dyn Fn() -> Vec<String> + Send + Sync>,
}

impl Publisher {
    pub fn new(
        study: Arc<Study>,
        ingest: Arc<Ingest>,
        known_keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        Self { study, ingest, known_keys: Box::new(known_keys) }
    }

    fn redactor(&self, secrets: Secrets, hiding: &Hiding) -> Result<Redactor> {
        Redactor::new(&self.study.with_own_secrets(secrets, (self.known_keys)()), hiding).map_err(|_| {
            Error::bad_input(format!("A hidden text may have up to {MOST_HIDDEN_CHARS} characters."))
        })
    }
}
