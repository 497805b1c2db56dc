//! Logs that Fathom itself puts into a study: the sample traces, and re-runs.

use std::fs;
use std::path::PathBuf;

use fathom_trace::Cancel;
use include_dir::{Dir, include_dir};

use super::settled;
use crate::rerun::recovered;
use crate::{ImportProgress, ImportReport, Result, Study};

static SAMPLE_TRACES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../sample-traces");

impl Study {
    pub(crate) fn samples_folder(&self) -> PathBuf {
        self.folder().join("scripted-samples")
    }

    /// The demo's runs, without its labels and story.
    pub fn import_samples(&self, progress: &dyn Fn(ImportProgress)) -> Result<ImportReport> {
        let folder = self.samples_folder();
        fs::create_dir_all(&folder)?;
        SAMPLE_TRACES.extract(&folder)?;
        let logs = SAMPLE_TRACES.entries().iter().map(|entry| folder.join(entry.path()));
        let logs: Vec<_> = logs.filter(|path| !path.ends_with("README.md")).collect();
        self.import(&logs, progress, &Cancel::default())
    }

    /// Logs of re-runs that were never imported. One that a crash left unfinished is taken as it is.
    pub(super) fn unimported_reruns(&self) -> Result<Vec<PathBuf>> {
        let mut logs = Vec::new();
        for entry in fs::read_dir(self.folder().join("reruns")).into_iter().flatten() {
            let path = settled(&entry?.path())?;
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("part") => logs.extend(recovered(&path)),
                // One is about to become a part, and the other belongs to one.
                Some("new" | "paid") => {}
                _ => logs.push(path),
            }
        }
        Ok(self.store.read(|reader| {
            let unseen =
                logs.into_iter().map(|log| Ok((!reader.has_seen(&log.to_string_lossy())?).then_some(log)));
            unseen.filter_map(fathom_store::Result::transpose).collect()
        })?)
    }
}
