//! An open study, with the three services that work on it.

use std::path::Path;
use std::sync::Arc;

use fathom_ingest::{ImportProgress, ImportReport, Ingest};
use fathom_lab::{KeyStore, Lab, SystemKeys};
use fathom_publish::Publisher;
use fathom_study::{Result, Study};

/// Every method of its parts blocks, and any number of threads and processes may use one study at once.
pub struct App {
    pub study: Arc<Study>,
    pub ingest: Arc<Ingest>,
    pub lab: Arc<Lab>,
    pub publish: Publisher,
}

impl App {
    /// Follow it with [`Self::catch_up`].
    pub fn new(study: Study, keys: Arc<dyn KeyStore>) -> Self {
        let study = Arc::new(study);
        let ingest = Arc::new(Ingest::new(study.clone()));
        let lab = Arc::new(Lab::new(study.clone(), ingest.clone(), keys));
        let key_owner = lab.clone();
        let publish = Publisher::new(study.clone(), ingest.clone(), move || key_owner.known_keys());
        Self { study, ingest, lab, publish }
    }

    /// Creates the study if it is new. Keys come from the environment only, and no backup thread is started.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::new(Study::open(folder)?, Arc::new(SystemKeys::default())))
    }

    /// Finishes what a crash, a damaged index, a restore, a move or an older Fathom left undone.
    pub fn catch_up(&self, progress: &dyn Fn(ImportProgress)) -> Result<()> {
        self.lab.recover_logs()?;
        self.ingest.catch_up(progress)
    }

    /// Adds the demo's runs, labels and story. What the user has since changed or removed stays so.
    pub fn import_demo(&self, progress: &dyn Fn(ImportProgress)) -> Result<ImportReport> {
        let report = self.ingest.import_labelled_samples(progress)?;
        self.publish.add_demo_story()?;
        Ok(report)
    }
}
