//! Finds the files to import, and copies those in a known format into the study.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use fathom_store::{Sources, Store};
use walkdir::{DirEntry, WalkDir};

use super::progress::Progress;
use crate::{ImportPhase, Result, SkippedFile};

/// Besides hidden ones.
const TOOL_FOLDERS: [&str; 3] = ["node_modules", "__pycache__", "site-packages"];

#[derive(Default)]
pub struct Copied {
    pub sightings: Vec<i64>,
    pub skipped: Vec<SkippedFile>,
}

/// One spelling for each path. A link to a file keeps its own name, which may state its settings.
pub fn settled(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) {
        Some((folder, name)) => Ok(folder.canonicalize()?.join(name)),
        None => path.canonicalize(),
    }
}

pub fn copy(paths: &[PathBuf], study: &Path, sources: &Sources, progress: &Progress) -> Result<Copied> {
    let mut copied = Copied::default();
    let files = find_files(paths, &settled(study)?, &mut copied.skipped, progress)?;
    let (mut done, total) = (0, files.values().map(Metadata::len).sum());
    for (file, metadata) in files {
        let path = file.to_string_lossy();
        let report = |bytes| progress.report(ImportPhase::Copying, Some(&path), done + bytes, total);
        let changed = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let stamp = changed.map(|time| format!("{} {}", metadata.len(), time.as_nanos()));
        if let Some(sighting) = sources.unchanged(&path, stamp.as_deref().unwrap_or_default())? {
            copied.sightings.push(sighting);
        } else {
            let open =
                || fathom_formats::open_text(Watched { file: File::open(&file)?, bytes: 0, report: &report });
            let recognised =
                open().map_err(Into::into).and_then(fathom_formats::recognise).and_then(|_| Ok(open()?));
            match recognised {
                Ok(text) => copied.sightings.push(sources.add(&path, stamp.as_deref(), text)?),
                Err(reason) => copied.skipped.push(skipped(&file, reason)),
            }
        }
        report(metadata.len())?;
        done += metadata.len();
    }
    Ok(copied)
}

fn skipped(path: &Path, reason: impl ToString) -> SkippedFile {
    SkippedFile { path: path.display().to_string(), reason: reason.to_string() }
}

fn find_files(
    paths: &[PathBuf],
    study: &Path,
    left_out: &mut Vec<SkippedFile>,
    progress: &Progress,
) -> Result<BTreeMap<PathBuf, Metadata>> {
    let is_passed_over = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // Closing a second handle on a database would drop this process's locks on it.
        entry.path().strip_prefix(study).is_ok_and(Store::owns)
            || entry.depth() > 0
                && (name.starts_with('.') || TOOL_FOLDERS.contains(&&*name) || entry.path() == study)
    };
    let mut files = BTreeMap::new();
    for path in paths {
        let Some(root) = settled(path).ok().filter(|root| root.exists()) else {
            left_out.push(skipped(
                &std::path::absolute(path).unwrap_or_default(),
                "there is no such file or folder",
            ));
            continue;
        };
        let mut is_empty = true;
        for entry in WalkDir::new(&root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|it| !is_passed_over(it))
        {
            progress.report(ImportPhase::Copying, None, 0, 0)?;
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok((metadata, _)) if metadata.is_dir() => continue,
                Ok((metadata, path)) if metadata.is_file() => drop(files.insert(path, metadata)),
                Ok((_, path)) => left_out.push(skipped(&path, "it is not an ordinary file")),
                Err(error) => {
                    let reason = error
                        .io_error()
                        .map_or("it is a link to a folder above it".into(), ToString::to_string);
                    left_out.push(skipped(error.path().unwrap_or(&root), reason));
                }
            }
            is_empty = false;
        }
        left_out.extend(is_empty.then(|| skipped(&root, "the folder holds no files")));
    }
    Ok(files)
}

/// Reports as it is read, and stops when the import is cancelled.
struct Watched<'a> {
    file: File,
    bytes: u64,
    report: &'a dyn Fn(u64) -> Result<()>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.report)(self.bytes).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|length| self.bytes += *length as u64)
    }
}
