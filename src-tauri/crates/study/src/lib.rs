//! Reading a study, and keeping the user's labels and notes. It uses no network and holds no keys.
//!
//! Shells see [`Study`] and [`types`]. The other public modules are for `fathom_ingest`, `fathom_lab` and
//! `fathom_publish`.

mod compare;
pub mod demo;
mod error;
pub mod experiment;
mod failures;
mod fields;
mod file_access;
mod flags;
pub mod labels;
mod list;
pub mod load;
mod name;
mod notes;
mod overview;
pub mod pack_file;
pub mod quote;
mod reading;
mod record;
pub mod recovery;
pub mod review;
pub mod scoring;
mod search;
mod secrets;
mod similar;
mod spending;
pub mod types;
pub mod verdict;
pub mod view;

use std::path::{Path, PathBuf};

use fathom_store::Store;

pub use error::{Error, ErrorCode, Result};
pub use file_access::FileAccess;
pub use list::canonical_path;
pub use load::LoadedRun;
pub use types::*;

/// What was imported into one folder, and what the user made of it. Every method blocks, and any number of
/// threads and processes may use one study at once.
pub struct Study {
    store: Store,
    files: FileAccess,
    runs: load::Runs,
    experiment: experiment::Cache,
    ranking: similar::Cache,
    secrets: secrets::Cache,
}

impl Study {
    /// `FATHOM_STUDY`, or else a folder among the user's application data.
    pub fn default_folder() -> Result<PathBuf> {
        let chosen = std::env::var_os("FATHOM_STUDY").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::data_dir()?.join("fathom").join("study")));
        folder.ok_or_else(|| {
            Error::bad_input("There is no home folder for the study. Choose one with --study.")
        })
    }

    /// Creates the study if it is new. Follow it with `App::catch_up`.
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Store::open(folder, &labels::starting_codebook()).map_err(|error| {
            let Error { code, message } = error.into();
            Error::new(code, format!("The study in {} cannot be opened. {message}", folder.display()))
        })?;
        Ok(Self {
            store,
            files: FileAccess::default(),
            runs: load::Runs::default(),
            experiment: experiment::Cache::default(),
            ranking: similar::Cache::default(),
            secrets: secrets::Cache::default(),
        })
    }

    /// Whether `folder` has a study, even an empty or a damaged one.
    pub fn exists(folder: &Path) -> bool {
        Store::exists(folder)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    pub fn status(&self) -> Result<Status> {
        let [runs, sources, labels] = self.store.read(|reader| reader.counts())?;
        let folder = self.folder().display().to_string();
        let demo =
            self.store.read(|reader| reader.sets_demo_apart()?.then(|| reader.demo_counts()).transpose())?;
        let demo = demo.map(|[runs, sources, labels]| DemoCounts { runs, sources, labels });
        let (is_read_only, backup_failure) = (self.store.is_read_only(), self.store.backup_failure());
        Ok(Status {
            name: self.name()?,
            folder,
            runs,
            sources,
            labels,
            demo,
            author: self.author(None)?,
            is_read_only,
            backup_failure,
        })
    }
}
