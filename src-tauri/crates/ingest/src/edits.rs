//! Edits that can change scores or flags, and so are followed by an update of the derived data.

use std::path::Path;

use fathom_analysis::detect::DETECTORS;
use fathom_study::{Error, MergeReport, Result};
use fathom_trace::text::one_line;
use fathom_trace::{Mark, Remark, SavedQuery};

use crate::Ingest;

const MAX_NAME_CHARS: usize = 60;

impl Ingest {
    /// Makes a remark, in place of the author's earlier one of its kind; with `stands` false, takes it back.
    pub fn mark(&self, run: &str, remark: Remark, stands: bool, author: Option<&str>) -> Result<Mark> {
        let mark = self.study.store_mark(run, remark, stands, author)?;
        if matches!(mark.remark, Remark::ScoreIsWrong { .. }) {
            self.renew_verdicts()?;
        }
        Ok(mark)
    }

    /// Takes in a colleague's file: all of it, or none. Taking it again adds nothing.
    pub fn merge_labels(&self, path: &Path) -> Result<MergeReport> {
        let (report, has_new_detectors) = self.study.store_merged_labels(path)?;
        self.renew_verdicts()?;
        if has_new_detectors {
            self.apply_edits()?;
        }
        Ok(report)
    }

    /// It replaces any of the same name. With a code it is a detector, and its flags are there on return.
    pub fn save_query(&self, saved: &SavedQuery) -> Result<SavedQuery> {
        let (name, query) = (one_line(&saved.name, MAX_NAME_CHARS), self.study.query(&saved.query)?);
        if name.is_empty() || query.is_empty() {
            return Err(Error::bad_input("A saved query needs a name and a query."));
        }
        if DETECTORS.iter().any(|detector| detector.code == name) {
            return Err(Error::bad_input(format!(
                "A built-in detector is called {name}. Choose another name."
            )));
        }
        let code = saved
            .code
            .as_ref()
            .map(|code| Ok::<_, Error>(self.study.codes()?.in_use(code)?.name.clone()))
            .transpose()?;
        if code.is_some() && query.of_logs_alone().is_none() {
            return Err(Error::bad_input(
                "A detector is measured against labels, so it cannot ask about labels, flags or reviews.",
            ));
        }
        let saved = SavedQuery { name, query: saved.query.trim().into(), code };
        self.study.store().edits()?.save_query(&saved)?;
        self.apply_edits().map(|()| saved)
    }

    pub fn remove_query(&self, name: &str) -> Result<()> {
        if !self.study.store().edits()?.remove_query(name)? {
            return Err(Error::not_found(format!(
                "No saved query is called “{}”.",
                one_line(name, MAX_NAME_CHARS)
            )));
        }
        self.apply_edits()
    }
}
