//! Lists of runs.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use fathom_store::Texts;
use fathom_trace::RunSummary;

use crate::{Page, Result, RunPage, Sort, Study};

impl Study {
    pub fn runs(&self, query: &str, sort: Sort, page: Page) -> Result<RunPage> {
        let query = self.query(query)?;
        let (total, runs) = self.store.read(|reader| reader.runs(&query, sort, page))?;
        Ok(RunPage { total, has_text: query.phrases().next().is_some(), runs })
    }

    /// Every matching run with its texts whole, one at a time.
    pub fn each_run(&self, query: &str, visit: &mut dyn FnMut(RunSummary) -> ControlFlow<()>) -> Result<()> {
        let query = self.query(query)?;
        Ok(self.store.read(|reader| reader.each_run(&query, visit))?)
    }

    /// The runs that an imported file tells of, in its order.
    pub fn runs_in(&self, path: &Path) -> Result<Vec<RunSummary>> {
        let path = canonical_path(path)?;
        Ok(self.store.read(|reader| {
            let runs = reader.runs_in(&path.to_string_lossy())?;
            runs.into_iter().map(|run| reader.summary(run, Texts::Whole)).collect()
        })?)
    }
}

/// The one spelling of a path that the study stores. A link to a file keeps its own name, which may state its settings.
pub fn canonical_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
        Some((folder, name)) => Ok(folder.canonicalize()?.join(name)),
        None => path.canonicalize(),
    }
}
