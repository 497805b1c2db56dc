//! Finds the files to import, and copies those that can be read into the study.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use fathom_formats::limits::MAX_SAMPLED_FIELDS;
use fathom_formats::{ATIF, Error as Refusal, RLMFLOW};
use fathom_store::{Sources, Store};
use fathom_study::{FileAccess, Result, canonical_path};
use fathom_trace::{Content, MappedTable};
use walkdir::{DirEntry, WalkDir};

use super::archive::{self, Archive, Room};
use super::companions::{self, Companions};
use super::kinds::{state_by_name, state_of};
use super::progress::Progress;
use super::shapes::{self, FileShape, Recognised};
use crate::sources::MAPPING_FILE;
use crate::{FileState, ImportPhase, Ingest, SkippedFile};

/// Folders that an import skips, as it does hidden ones.
pub const TOOL_FOLDERS: [&str; 3] = ["node_modules", "__pycache__", "site-packages"];

type Skippable = std::result::Result<(), Refusal>;

#[derive(Default)]
pub struct Copied {
    pub source_files: Vec<i64>,
    /// Of each of `source_files`, unless it was passed over as unchanged.
    pub shapes: Vec<Option<FileShape>>,
    pub skipped: Vec<SkippedFile>,
}

pub fn copy(paths: &[PathBuf], owner: &Ingest, sources: &Sources, progress: &Progress) -> Result<Copied> {
    let (mut copied, study) = (Copied::default(), canonical_path(owner.study.folder())?);
    let files = find_files(paths, owner.study.files(), &study, &mut copied.skipped, progress)?;
    let total = files.iter().filter(|(path, _)| !is_mapping_file(path)).map(|(_, it)| it.len()).sum();
    let (companions, mappings) = (Companions::among(owner.study.files().clone()), Vec::new());
    let mut copier = Copier { owner, study, mappings, sources, progress, copied, companions, done: 0, total };
    copier.copy_all(files, None)?;
    sources.finish_frames()?;
    Ok(copier.copied)
}

struct Copier<'a> {
    owner: &'a Ingest,
    study: PathBuf,
    mappings: Vec<MappedTable>,
    sources: &'a Sources,
    progress: &'a Progress<'a>,
    copied: Copied,
    companions: Companions,
    done: u64,
    total: u64,
}

enum Opened {
    Log(File),
    Folder(tempfile::TempDir),
}

/// An archive's files, which go by their paths within it.
struct Unpacked<'a> {
    folder: &'a Path,
    archive: &'a Path,
    level: usize,
}

fn shown(file: &Path, within: Option<&Unpacked>) -> PathBuf {
    let inside = within.and_then(|it| Some(it.archive.join(file.strip_prefix(it.folder).ok()?)));
    inside.map_or(file.to_owned(), |path| path.components().collect())
}

impl Copier<'_> {
    fn copy_all(&mut self, mut files: BTreeMap<PathBuf, Metadata>, within: Option<&Unpacked>) -> Result<()> {
        for (file, _) in files.extract_if(.., |file, _| is_mapping_file(file)) {
            let path = shown(&file, within);
            let refusal = self.owner.adopt_mapping_file(self.companions.files().open(&file), &path).err();
            self.copied.skipped.extend(refusal.map(|error| skipped(&path, error.message)));
        }
        self.mappings = self.owner.study.store().read(|reader| reader.mappings())?;
        // Importing any file of a workspace imports the whole workspace.
        let mut manifests = BTreeSet::new();
        files.retain(|file, _| self.companions.manifest_over(file).map(|it| manifests.insert(it)).is_none());
        // A sub-agent's trajectory is joined to its parent's only if that is imported too.
        let led = files.keys().filter_map(|file| Some((file.clone(), self.companions.leader_of(file)?)));
        let led: Vec<_> = led.collect();
        let imported = if led.is_empty() { Vec::new() } else { self.sources.source_files()? };
        let imported =
            BTreeSet::from_iter(imported.into_iter().map(|source_file| PathBuf::from(source_file.path)));
        for (file, leader) in led {
            if files.contains_key(&leader) || imported.contains(&shown(&leader, within)) {
                files.remove(&file);
                manifests.insert(leader);
            }
        }
        files.extend(manifests.into_iter().filter_map(|path| Some((path.clone(), path.metadata().ok()?))));
        for (file, metadata) in files {
            let path = shown(&file, within);
            if let Err(reason) = self.copy(&file, &metadata, within)? {
                self.copied.skipped.push(skipped(&path, reason));
            }
            if within.is_none() {
                self.done += metadata.len();
            }
            self.report(&path, 0)?;
        }
        Ok(())
    }

    fn report(&self, path: &Path, bytes: u64) -> Result<()> {
        let done = self.total.min(self.done + bytes);
        self.progress.report(ImportPhase::Copying, Some(&path.to_string_lossy()), done, self.total)
    }

    /// The inner error is the reason for skipping the file.
    fn copy(&mut self, file: &Path, metadata: &Metadata, within: Option<&Unpacked>) -> Result<Skippable> {
        let path = shown(file, within);
        let signature =
            file_signature(metadata).filter(|_| within.is_none() && !self.companions.may_add_to(file));
        if let Some(source_file) =
            self.sources.unchanged(&path.to_string_lossy(), signature.as_deref().unwrap_or_default())?
        {
            self.copied.source_files.push(source_file);
            self.copied.shapes.push(None);
            return Ok(Ok(()));
        }
        match self.companions.files().open(file).and_then(archive::if_zip) {
            Ok(Some(zip)) => self.copy_archive(zip, &path, signature, within.map_or(1, |it| it.level + 1)),
            Ok(None) => self.copy_file(file, signature, within),
            Err(error) => Ok(Err(error.into())),
        }
    }

    fn copy_file(
        &mut self,
        file: &Path,
        signature: Option<String>,
        within: Option<&Unpacked>,
    ) -> Result<Skippable> {
        let (path, files) = (shown(file, within), self.companions.files().clone());
        let open = || fathom_formats::open_text(files.open(file)?);
        let (format, shape) = match shapes::recognise(&path.to_string_lossy(), open) {
            Ok(Recognised::Known(format)) => (Some(format), None),
            Ok(Recognised::Other(sample, shape)) => {
                let samples = [*sample];
                if !shape.content.is_read()
                    && shapes::users_mapping(&self.mappings, &[&shape.columns], &samples).is_none()
                {
                    let state = state_of(&path, shape.content);
                    self.copied.skipped.push(SkippedFile { state, ..skipped(&path, reason_for(&shape)) });
                    return Ok(Ok(()));
                }
                (None, Some((shape.key, shape.columns)))
            }
            Err(Refusal::Unrecognised(reason)) => {
                self.copied
                    .skipped
                    .push(SkippedFile { state: state_by_name(&path), ..skipped(&path, reason) });
                return Ok(Ok(()));
            }
            Err(reason) => return Ok(Err(reason)),
        };
        let parts = format.and_then(|format| self.companions.of(file, format));
        let is_joined = parts.is_some();
        let left_out =
            |companion: &Path, error| self.copied.skipped.push(skipped(&shown(companion, within), error));
        let text = match parts {
            None => {
                files.open(file).and_then(fathom_formats::check_expansion).and_then(|()| files.open(file))
            }
            Some(parts) => companions::join(&files, file, &parts, left_out),
        };
        // Companion files can change while this file's time and size do not.
        let signature = signature.filter(|_| !is_joined && ![Some(ATIF), Some(RLMFLOW)].contains(&format));
        self.keep(text, &path, signature, shape)
    }

    fn keep(
        &mut self,
        file: io::Result<File>,
        path: &Path,
        signature: Option<String>,
        shape: FileShape,
    ) -> Result<Skippable> {
        let report = |bytes| self.report(path, bytes);
        let source_file = match file
            .and_then(|file| fathom_formats::open_text(Watched { file, bytes: 0, report: &report }))
        {
            Ok(text) => self.sources.add(&path.to_string_lossy(), signature.as_deref(), text)?,
            Err(error) => return Ok(Err(error.into())),
        };
        self.copied.source_files.push(source_file);
        self.copied.shapes.push(Some(shape));
        Ok(Ok(()))
    }

    fn copy_archive(
        &mut self,
        zip: File,
        path: &Path,
        signature: Option<String>,
        level: usize,
    ) -> Result<Skippable> {
        if level > archive::MAX_LEVELS {
            let limit = archive::MAX_LEVELS;
            return Ok(Err(Refusal::Unrecognised(format!(
                "it is over the limit of {limit} archives inside one another"
            ))));
        }
        let (progress, done, total, mut left_out) = (self.progress, self.done, self.total, Vec::new());
        let go_on = || {
            progress
                .report(ImportPhase::Copying, Some(&path.to_string_lossy()), done, total)
                .map_err(io::Error::other)
        };
        let mut room = Room::for_archive(zip.metadata()?.len());
        let opened = Archive::open(zip).and_then(|mut archive| {
            if level == 1 {
                archive.measure(&mut room, level, &go_on)?;
            }
            Ok(match archive.inspect_log(&mut left_out, &go_on)? {
                Some(log) => Opened::Log(log),
                None => Opened::Folder(archive.unpack(&mut left_out, &go_on)?),
            })
        });
        let (earlier_files, earlier_skips) = (self.copied.source_files.len(), self.copied.skipped.len());
        let signature = signature.filter(|_| left_out.is_empty());
        let entries = left_out.into_iter().map(|(name, reason)| {
            let entry = path.join(name.trim_start_matches('/'));
            let state =
                if reason == archive::NOT_TEXT { state_by_name(&entry) } else { FileState::Unreadable };
            SkippedFile { state, ..skipped(&entry, reason) }
        });
        self.copied.skipped.extend(entries);
        match opened {
            Err(error) => return Ok(Err(error.into())),
            Ok(Opened::Log(log)) => return self.keep(Ok(log), path, signature, None),
            Ok(Opened::Folder(unpacked)) => {
                let (folder, mut passed) = (canonical_path(unpacked.path())?, Vec::new());
                let access = self.companions.files().and(&folder);
                let files =
                    find_files(std::slice::from_ref(&folder), &access, &self.study, &mut passed, progress)?;
                let outer = std::mem::replace(&mut self.companions, Companions::among(access));
                self.copy_all(files, Some(&Unpacked { folder: &folder, archive: path, level }))?;
                self.companions = outer;
            }
        }
        if self.copied.source_files.len() > earlier_files {
            return Ok(Ok(()));
        }
        // One line will do for an archive that has nothing to do with runs.
        let first = self.copied.skipped.drain(earlier_skips..).next();
        let example = first.map(|it| {
            format!(" ({}: {})", it.path.rsplit(['/', '\\']).next().unwrap_or_default(), it.reason)
        });
        Ok(Err(Refusal::Unrecognised(format!(
            "no file in this archive can be read{}",
            example.unwrap_or_default()
        ))))
    }
}

fn reason_for(shape: &fathom_formats::Shape) -> String {
    let fields = fathom_trace::text::one_line(&shape.columns.replace(' ', ", "), 120);
    match shape.content {
        Content::Totals => "it holds totals, and no single runs".into(),
        _ if shape.columns.split(' ').count() > MAX_SAMPLED_FIELDS => format!(
            "no answers, scores or steps were found within the limit of {MAX_SAMPLED_FIELDS} fields (fields: {fields})"
        ),
        _ => format!("no answers, scores or steps were found in it (fields: {fields})"),
    }
}

fn is_mapping_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with(MAPPING_FILE)
}

fn is_archive(access: &FileAccess, path: &Path) -> bool {
    access.open(path).and_then(archive::if_zip).is_ok_and(|zip| zip.is_some())
}

/// Compared with the stored value to skip a file that has not changed.
pub fn file_signature(metadata: &Metadata) -> Option<String> {
    let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(format!("{} {}", metadata.len(), changed.as_nanos()))
}

fn skipped(path: &Path, reason: impl ToString) -> SkippedFile {
    SkippedFile { path: path.display().to_string(), reason: reason.to_string(), state: FileState::Unreadable }
}

fn find_files(
    paths: &[PathBuf],
    access: &FileAccess,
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
        // A path into an archive stands for the archive.
        let path = path
            .ancestors()
            .skip(1)
            .find(|above| above.is_file())
            .filter(|above| is_archive(access, above))
            .unwrap_or(path);
        let Some(root) = canonical_path(path).ok().filter(|root| root.exists()) else {
            left_out.push(skipped(
                &std::path::absolute(path).unwrap_or_default(),
                "there is no such file or folder",
            ));
            continue;
        };
        let mut is_empty = true;
        let mut refused = Vec::new();
        let mut is_allowed = |entry: &DirEntry| {
            let reason = access.reason_to_skip(entry.path());
            refused.extend(reason.map(|reason| skipped(entry.path(), reason)));
            reason.is_none()
        };
        let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| !is_passed_over(it) && is_allowed(it)) {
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
        left_out
            .extend((is_empty && refused.is_empty()).then(|| skipped(&root, "the folder holds no files")));
        left_out.extend(refused);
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
