//! Logs that Fathom itself puts into a study: the sample traces, and re-runs.

use std::fs;
use std::path::{Path, PathBuf};

use fathom_store::Sources;
use fathom_study::Result;
use fathom_study::canonical_path;
use fathom_trace::Cancel;
use include_dir::{Dir, include_dir};

use crate::{ImportProgress, ImportReport, Ingest};

static SAMPLE_TRACES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../sample-traces");

const SAMPLES: &str = "scripted-samples";

impl Ingest {
    pub(crate) fn samples_folder(&self) -> PathBuf {
        self.study.folder().join(SAMPLES)
    }

    /// The demo's runs, without its labels and story.
    pub fn import_samples(&self, progress: &dyn Fn(ImportProgress)) -> Result<ImportReport> {
        self.study.store().check_writable()?;
        let folder = self.samples_folder();
        fs::create_dir_all(&folder)?;
        SAMPLE_TRACES.extract(&folder)?;
        let logs = SAMPLE_TRACES.entries().iter().map(|entry| folder.join(entry.path()));
        let logs: Vec<_> = logs.filter(|path| !path.ends_with("README.md")).collect();
        // A folder of the user's may have the same name.
        let (demo, mut moves) = (self.demo_files()?, self.moved_files(SAMPLES)?);
        moves.retain(|(former, _)| demo.iter().any(|file| file == Path::new(former)));
        self.import_after(&|sources| relocate(sources, &moves), &logs, progress, &Cancel::default())
    }

    /// The former and the present path of each source in one of the study's own folders, if the study was moved or
    /// copied since it was imported.
    pub(super) fn moved_files(&self, folder: &str) -> Result<Vec<(String, String)>> {
        let Ok(own) = self.study.folder().join(folder).canonicalize() else { return Ok(Vec::new()) };
        let moved = |former: String| {
            let path = Path::new(&former);
            let old = path.ancestors().find(|above| above.ends_with(folder)).filter(|old| *old != own)?;
            let present = Some(own.join(path.strip_prefix(old).ok()?)).filter(|file| file.is_file())?;
            Some((former, present.to_string_lossy().into_owned()))
        };
        Ok(self
            .study
            .store()
            .read(|reader| reader.paths_with(folder))?
            .into_iter()
            .filter_map(moved)
            .collect())
    }

    /// Logs of re-runs that were never imported.
    pub(super) fn unimported_reruns(&self) -> Result<Vec<PathBuf>> {
        let mut logs = Vec::new();
        for entry in fs::read_dir(self.study.folder().join("reruns")).into_iter().flatten() {
            let path = canonical_path(&entry?.path())?;
            // These belong to a re-run that is still being written.
            if !path.extension().is_some_and(|it| it == "part" || it == "new" || it == "paid") {
                logs.push(path);
            }
        }
        Ok(self.study.store().read(|reader| {
            let unseen =
                logs.into_iter().map(|log| Ok((!reader.has_seen(&log.to_string_lossy())?).then_some(log)));
            unseen.filter_map(fathom_store::Result::transpose).collect()
        })?)
    }
}

pub(super) fn relocate(sources: &Sources, moves: &[(String, String)]) -> Result<()> {
    Ok(moves.iter().try_for_each(|(from, to)| sources.relocate(from, to))?)
}
