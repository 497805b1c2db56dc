//! The files that a study was made from: listing them, reading them again, and taking them out.

mod mapping;
mod mapping_files;
mod only_copies;
mod questions;
mod watch;
mod watches;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fathom_analysis::words::some_of;
use fathom_store::{File, Sources, Texts};
use fathom_study::canonical_path;
use fathom_study::demo::AUTHORS;
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::text::counted;
use fathom_trace::{Amendment, Cancel, EntryKind, Problem};

use crate::import::file_signature;
use crate::{EarlierVersions, ImportProgress, ImportReport, Ingest, OnDisk, Removal, SourceView};
pub(crate) use mapping::leaves_out;
pub use mapping_files::MAPPING_FILE;
pub use watch::WatchEvent;
pub(crate) use watches::Watches;

/// The path as an import stores it, even if the file or its folders are gone.
fn as_imported(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let found =
        path.ancestors().find_map(|part| Some((canonical_path(part).ok()?, path.strip_prefix(part).ok()?)));
    Ok(found.map_or(path.clone(), |(known, rest)| known.components().chain(rest.components()).collect()))
}

/// The file itself, or the archive that holds it.
fn file_on_disk(path: &str) -> Option<(&Path, fs::Metadata)> {
    let nearest = Path::new(path).ancestors().find_map(|part| Some((part, fs::metadata(part).ok()?)));
    nearest.filter(|(_, metadata)| metadata.is_file())
}

impl Ingest {
    /// By path.
    pub fn sources(&self) -> Result<Vec<SourceView>> {
        let sources = self.study.store().read(|reader| reader.sources())?;
        let views = sources.into_iter().map(|source| {
            let File { path, format, kind, entries, shape, is_demo, .. } = source.file;
            SourceView {
                on_disk: match file_on_disk(&path) {
                    None => OnDisk::Missing,
                    Some(_) if source.signature.is_none() => OnDisk::Present,
                    Some((_, metadata)) if file_signature(&metadata) == source.signature => OnDisk::Same,
                    Some(_) => OnDisk::Changed,
                },
                is_demo,
                is_table: shape.is_some(),
                samples: if kind == Some(EntryKind::Sample) { entries.count() as u32 } else { 0 },
                path,
                format,
                bytes: source.bytes,
                versions: source.versions,
                runs: source.runs,
                replaced: source.replaced,
                left_over: source.left_over,
                labels: source.labels,
                problems: source.problems,
            }
        });
        Ok(views.collect())
    }

    /// What could not be read of the latest version.
    pub fn source_problems(&self, path: &Path) -> Result<Vec<Problem>> {
        let path = as_imported(path)?.to_string_lossy().into_owned();
        let found = self
            .study
            .store()
            .read(|reader| reader.latest_file(&path)?.map(|file| reader.problems(&file)).transpose())?;
        Ok(found
            .into_iter()
            .flatten()
            .map(|(line, message)| Problem { path: path.clone(), line, message })
            .collect())
    }

    /// Every version of the sources at or under `paths`, by path.
    fn files_under(&self, paths: &[PathBuf]) -> Result<Vec<File>> {
        let roots = paths.iter().map(|path| as_imported(path)).collect::<Result<BTreeSet<_>>>()?;
        let (mut files, mut unmet) = (self.study.store().read(|reader| reader.files())?, roots.clone());
        files.retain(|file| {
            let met = Path::new(&file.path).ancestors().filter(|part| roots.contains(*part));
            met.map(|root| unmet.remove(root)).count() > 0
        });
        match unmet.first() {
            Some(root) => {
                Err(Error::not_found(format!("This study has no source at or under {}.", root.display())))
            }
            None => Ok(files),
        }
    }

    /// Imports the sources at or under `paths` again, even if they seem unchanged. It drops nothing.
    pub fn reread_sources(
        &self,
        paths: &[PathBuf],
        progress: &dyn Fn(ImportProgress),
        cancel: &Cancel,
    ) -> Result<ImportReport> {
        let files = self.files_under(paths)?;
        let on_disk = |path| file_on_disk(path).map_or(Path::new(path), |(found, _)| found).to_owned();
        let paths = Vec::from_iter(BTreeSet::from_iter(files.iter().map(|file| on_disk(&file.path))));
        let forget =
            |sources: &Sources| Ok(files.iter().try_for_each(|file| sources.forget_signature(&file.path))?);
        self.import_after(&forget, &paths, progress, cancel)
    }

    /// What [`Self::drop_earlier_versions`] would do.
    pub fn earlier_versions(&self, paths: &[PathBuf]) -> Result<EarlierVersions> {
        let files = self.files_under(paths)?;
        let left_over = self.study.store().read(|reader| reader.left_over(&files))?.len() as u32;
        let of_paths = files.chunk_by(|a, b| a.path == b.path).filter(|versions| versions.len() > 1);
        Ok(EarlierVersions { files: of_paths.map(|versions| versions[0].path.clone()).collect(), left_over })
    }

    /// Leaves only the runs of the latest version of each source at or under `paths`. An earlier version that an
    /// edit needs stays readable, but its runs leave the experiment too.
    pub fn drop_earlier_versions(&self, paths: &[PathBuf]) -> Result<EarlierVersions> {
        let earlier = self.earlier_versions(paths)?;
        if earlier.files.is_empty() {
            return Ok(earlier);
        }
        self.take_out(&|| {
            let files = self.files_under(paths)?;
            Ok(self.study.store().read(|reader| {
                let mut unneeded = Vec::new();
                for file in files {
                    let latest = reader.latest_file(&file.path)?.filter(|latest| *latest != file);
                    if latest.map(|latest| reader.is_needed(&file, &latest)).transpose()? == Some(false) {
                        unneeded.push(file);
                    }
                }
                Ok(unneeded)
            })?)
        })?;
        let files = self.files_under(paths)?;
        let ids: Vec<_> = self.study.store().read(|reader| {
            reader
                .left_over(&files)?
                .into_iter()
                .map(|run| Ok(reader.summary(run, Texts::Clipped)?.id))
                .collect()
        })?;
        if !ids.is_empty() {
            self.add_correction(Amendment::Drop, ids)?;
        }
        Ok(earlier)
    }

    /// What [`Self::remove_sources`] would do.
    pub fn removal(&self, paths: &[PathBuf]) -> Result<Removal> {
        let files = self.files_under(paths)?;
        let numbers: Vec<_> = files.iter().map(|file| file.number).collect();
        let (runs, judges) = self
            .study
            .store()
            .read(|reader| Ok((reader.runs_only_in(&numbers)?, reader.judges_of(&numbers)?)))?;
        let by_people =
            |authors: Vec<String>| authors.iter().filter(|it| !AUTHORS.contains(&it.as_str())).count();
        let [labels, marks, notes] = judges.map(|authors| by_people(authors) as u32);
        let only_copies = self.only_copies(&files)?;
        let files = BTreeSet::from_iter(files.into_iter().map(|file| file.path)).into_iter().collect();
        Ok(Removal { files, runs, labels, marks, notes, only_copies })
    }

    /// Takes the sources at or under `paths` out of the study. The user's own files are not touched. Without
    /// consent, it refuses those that carry labels or may be the only copy.
    pub fn remove_sources(&self, paths: &[PathBuf], has_consent: bool) -> Result<Removal> {
        self.study.store().check_writable()?;
        let removal = self.removal(paths)?;
        let carried = [(removal.labels, "label"), (removal.marks, "review mark"), (removal.notes, "note")];
        let carried = carried
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(*count as usize, noun));
        let carried = carried.collect::<Vec<_>>().join(" and ");
        let risks = [
            (!removal.only_copies.is_empty()).then(|| {
                format!("The study may hold the only copy of {}.", some_of(&removal.only_copies, 3))
            }),
            (!carried.is_empty()).then(|| {
                format!("Its runs carry {carried}, which would be out of sight until you import it again.")
            }),
        ];
        let risks = Vec::from_iter(risks.into_iter().flatten());
        if !risks.is_empty() && !has_consent {
            return Err(Error::new(ErrorCode::NeedsConsent, risks.join(" ")));
        }
        let had_demo = self.has_demo()?;
        self.set_reruns_aside(&removal.files)?;
        self.take_out(&|| {
            let files = self.files_under(paths)?;
            let numbers = Vec::from_iter(files.iter().map(|file| file.number));
            self.study
                .store()
                .edits()?
                .remember_ids(&self.study.store().read(|reader| reader.ids_to_remember(&numbers))?)?;
            Ok(files)
        })?;
        if had_demo && !self.has_demo()? {
            self.forget_demo()?;
        }
        Ok(removal)
    }

    /// `chosen` is called once the write lock is taken.
    fn take_out(&self, chosen: &dyn Fn() -> Result<Vec<File>>) -> Result<()> {
        let remove =
            |sources: &Sources| Ok(chosen()?.iter().try_for_each(|file| sources.remove(file.number))?);
        self.import_after(&remove, &[], &|_| {}, &Cancel::default())?;
        // The next import sweeps their text away.
        self.apply_edits()
    }

    /// The next start would import a re-run's log again if it stayed where it is.
    fn set_reruns_aside(&self, files: &[String]) -> Result<()> {
        let (reruns, aside) =
            (as_imported(&self.study.folder().join("reruns"))?, self.study.folder().join("removed-reruns"));
        for log in files.iter().map(Path::new).filter(|log| log.parent() == Some(&reruns) && log.exists()) {
            fs::create_dir_all(&aside)?;
            fs::rename(log, aside.join(log.file_name().unwrap_or_default()))?;
        }
        Ok(())
    }
}
