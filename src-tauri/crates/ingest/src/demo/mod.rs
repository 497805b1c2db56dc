//! The demo study: the sample traces, with labels. It adds each thing once.

mod labels;
use fathom_study::demo::{AUTHORS, RUNS, story_id};
use fathom_study::{Error, Result};

pub(crate) mod recognise;

use std::path::PathBuf;

use crate::{ImportProgress, ImportReport, Ingest};

/// One of the sample traces: its sample, depth and repeat.
pub type DemoRun = (&'static str, u32, usize);

impl Ingest {
    /// A label that the user has changed or removed is not put back.
    pub fn import_labelled_samples(&self, progress: &dyn Fn(ImportProgress)) -> Result<ImportReport> {
        let report = self.import_samples(progress)?;
        self.add_demo_labels()?;
        Ok(report)
    }

    /// The sources that hold only invented runs. A re-run by a real model was paid for, and is not among them.
    pub fn demo_files(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .sources()?
            .into_iter()
            .filter(|source| source.is_demo)
            .map(|source| source.path.into())
            .collect())
    }

    /// Re-runs of the demo's samples do not count.
    pub(crate) fn has_demo(&self) -> Result<bool> {
        let query = self.study.query(RUNS)?;
        Ok(!self.study.store().read(|reader| reader.matching(&query))?.is_empty())
    }

    /// Removes the scripted labels and story, once the demo's runs are gone. The user's own labels and edits stay.
    pub(crate) fn forget_demo(&self) -> Result<()> {
        let edits = self.study.store().edits()?;
        edits.forget_scripted(&AUTHORS)?;
        Ok(edits.forget_unedited_story(&story_id())?)
    }

    /// The id of the run.
    pub fn demo_run(&self, (sample, depth, repeat): DemoRun) -> Result<String> {
        let log = fathom_demo::log_path(sample, depth, repeat);
        let run = self.study.runs_in(&self.samples_folder().join(&log))?.pop();
        run.map(|run| run.id).ok_or_else(|| Error::not_found(format!("The demo's {log} was not imported.")))
    }
}
