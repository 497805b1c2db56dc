//! What the study holds of an import's files, which changes as the user corrects how they are read.

use std::collections::{BTreeMap, HashSet};

use fathom_study::Result;

use super::copy::Copied;
use super::report::report;
use crate::{ImportSummary, Ingest, SkippedFile};

impl Ingest {
    /// Of the sources whose paths begin with `within`. The study keeps no record of the files that were `skipped`.
    pub fn import_summary(&self, within: &str, mut skipped: Vec<SkippedFile>) -> Result<ImportSummary> {
        let (report, is_all) = self.study.store().read(|reader| {
            let mut files = reader.files()?;
            files.sort_by_key(|file| file.number);
            let latest = BTreeMap::from_iter(files.into_iter().map(|file| (file.path, file.number)));
            skipped.retain(|file| !latest.contains_key(&file.path));
            let own = latest.iter().filter(|(path, _)| path.starts_with(within));
            let source_files = Vec::from_iter(own.map(|(_, number)| *number));
            let is_all = source_files.len() == latest.len();
            let copied = Copied { source_files, skipped, ..Copied::default() };
            Ok((report(reader, copied, &HashSet::new(), 0)?, is_all))
        })?;
        let within = if is_all { "" } else { within };
        let skipped: HashSet<_> = report.skipped.iter().map(|file| &file.path).collect();
        let is_of_a_source = |path: &String| !skipped.contains(path);
        Ok(ImportSummary {
            query: self.study.reaching_demo(query_within(within))?,
            questions: self.questions_within(within)?,
            problems: report.problems.iter().filter(|it| is_of_a_source(&it.path)).cloned().collect(),
            samples: report.read.iter().map(|file| file.samples).sum(),
            kinds: report.kinds,
        })
    }
}

/// A query for the runs of files whose paths begin with `start`. It is split at quotation marks, which a query cannot hold.
pub fn query_within(start: &str) -> String {
    let parts = start.split('"').filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(|part| format!("source:\"{part}\""))).join(" ")
}
