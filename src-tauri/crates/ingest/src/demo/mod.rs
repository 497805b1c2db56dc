//! The demo study: the sample traces, with labels and a story. It adds each thing once.

mod apart;
mod labels;
pub(crate) mod recognise;
mod story;

use std::path::PathBuf;

use crate::{Error, ImportProgress, ImportReport, Result, Study};
pub(crate) use labels::AUTHORS;

const RUNS: &str = "is:demo -is:rerun";
/// Under a figure or a table that has any of the demo in it.
pub(crate) const NOTE: &str =
    "It includes the demo's runs, which are invented and say nothing about any real model.";

/// One of the sample traces: its sample, depth and repeat.
type Take = (&'static str, u32, usize);

impl Study {
    /// What the user has since changed or removed stays so.
    pub fn import_demo(&self, progress: &dyn Fn(ImportProgress)) -> Result<ImportReport> {
        let report = self.import_samples(progress)?;
        self.add_demo_labels()?;
        self.add_demo_story()?;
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

    /// Re-runs aside.
    pub(crate) fn has_demo(&self) -> Result<bool> {
        let query = self.query(RUNS)?;
        Ok(!self.store.read(|reader| reader.matching(&query))?.is_empty())
    }

    /// Once its runs are gone. What the user made of them stays, and so does the story if they edited it.
    pub(crate) fn forget_demo(&self) -> Result<()> {
        let edits = self.store.edits()?;
        edits.forget_scripted(&AUTHORS)?;
        Ok(edits.forget_unedited_story(&story::id())?)
    }

    fn demo_run(&self, (sample, depth, repeat): Take) -> Result<String> {
        let log = fathom_demo::log_path(sample, depth, repeat);
        let run = self.runs_in(&self.samples_folder().join(&log))?.pop();
        run.map(|run| run.id).ok_or_else(|| Error::not_found(format!("The demo's {log} was not imported.")))
    }
}
