//! Importing: copy the files into the study, read the copies, join what they hold, then flag the runs.
//!
//! A rebuild is all but the first step. All of an import is kept, or none of it.

mod archive;
mod assess;
mod blame;
mod changes;
mod companions;
mod copies;
mod copy;
mod derive;
mod flagging;
mod jobs;
mod kept_claims;
mod kept_tables;
mod kinds;
mod link;
mod overrides;
mod own_files;
mod progress;
mod report;
mod resolving;
mod score_choices;
mod scratch;
mod sessions;
mod shapes;
mod summary;
mod trials;
mod versions;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use fathom_store::{Sources, WriteLock};
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::Cancel;

use crate::{ImportPhase, ImportProgress, ImportReport, Ingest};
use changes::Changes;
pub use copy::{TOOL_FOLDERS, file_signature};
pub use kept_tables::KeptTables;
pub use kinds::{pattern, shared_folders};
use progress::Progress;
use scratch::Scratch;
use shapes::Shapes;
pub use shapes::{Member, Recognised, UNDER, recognise, sample, users_mapping};
pub use summary::query_within;
pub use versions::begins_with;

/// A change to the sources that is made together with an import.
type Prepare<'a> = &'a dyn Fn(&Sources) -> Result<()>;

impl Ingest {
    /// Files and folders, recognised by content. A report with no `files` means that nothing could be read.
    pub fn import(
        &self,
        paths: &[PathBuf],
        progress: &dyn Fn(ImportProgress),
        cancel: &Cancel,
    ) -> Result<ImportReport> {
        self.import_after(&|_| Ok(()), paths, progress, cancel)
    }

    pub(crate) fn import_after(
        &self,
        prepare: Prepare,
        paths: &[PathBuf],
        progress: &dyn Fn(ImportProgress),
        cancel: &Cancel,
    ) -> Result<ImportReport> {
        self.study.store().check_writable()?;
        let progress = Progress::new(progress, cancel);
        let imported = self
            .wait_for_lock(&progress)
            .and_then(|lock| self.import_locked(paths, prepare, &lock, &progress));
        match imported {
            Err(_) if cancel.is_cancelled() => {
                Ok(ImportReport { cancelled: true, ..ImportReport::default() })
            }
            imported => imported.map_err(|error| self.explained(error)),
        }
    }

    /// Brings the derived data up to date, unless another process is importing.
    pub fn catch_up(&self, progress: &dyn Fn(ImportProgress)) -> Result<()> {
        let _connections = self.study.store().keep_connections();
        let (mut paths, mut moves) = (Vec::new(), Vec::new());
        if !self.study.store().is_read_only() {
            (paths, moves) = (self.unimported_reruns()?, self.moved_files("reruns")?);
            paths
                .extend(self.study.store().read(|reader| reader.to_import())?.into_iter().map(PathBuf::from));
        }
        if paths.is_empty() && moves.is_empty() && !self.study.store().is_behind()? {
            return Ok(());
        }
        let Some(lock) = self.study.store().try_lock()? else { return Ok(()) };
        let prepare = |sources: &Sources| {
            own_files::relocate(sources, &moves)?;
            // What a server may not read is left for the next command or window.
            let reads_all = paths.iter().all(|path| self.study.files().may_read(path));
            Ok(if reads_all { sources.clear_to_import() } else { Ok(()) }?)
        };
        let imported =
            self.import_locked(&paths, &prepare, &lock, &Progress::new(progress, &Cancel::default()));
        imported.map(drop).map_err(|error| self.explained(error))
    }

    /// An import writes to all three databases, and SQLite does not say which one is damaged.
    fn explained(&self, error: Error) -> Error {
        match error.code {
            ErrorCode::Damaged => {
                self.study.store().explain(fathom_store::Error::Corrupt("an import failed".into())).into()
            }
            _ => error,
        }
    }

    /// Brings runs and flags up to date with the corrections and the user's own detectors.
    pub fn apply_edits(&self) -> Result<()> {
        self.import(&[], &|_| {}, &Cancel::default()).map(drop)
    }

    fn wait_for_lock(&self, progress: &Progress) -> Result<WriteLock> {
        loop {
            if let Some(lock) = self.study.store().try_lock()? {
                return Ok(lock);
            }
            progress.report(ImportPhase::Waiting, None, 0, 0)?;
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn import_locked(
        &self,
        paths: &[PathBuf],
        prepare: Prepare,
        lock: &WriteLock,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let _connections = self.study.store().keep_connections();
        let (in_use, runs_before) = self.study.store().read(|reader| {
            // Otherwise the runs lie only in sources that a file has.
            let files = if reader.is_behind()? { reader.files()? } else { Vec::new() };
            Ok((files, reader.run_count()?))
        })?;
        let sources = self.study.store().sources(lock)?;
        sources.sweep(in_use.iter().map(|file| file.source))?;
        prepare(&sources)?;
        let mut copied = copy::copy(paths, self, &sources, progress)?;
        versions::merge_outgrown(&mut copied.source_files, &sources, self.study.store())?;
        // A source file may have another number by now.
        let shapes = copied.source_files.iter().zip(&copied.shapes);
        let shapes = shapes.filter_map(|(source_file, shape)| Some((*source_file, shape.clone()?))).collect();
        let mut scratch = Scratch::within(self.study.folder());
        let read = self.derive_and_commit(sources, shapes, &mut scratch, lock, progress)?;
        self.flag_runs(&scratch, lock, progress)?;
        Ok(self.study.store().read(|reader| report::report(reader, copied, &read, runs_before))?)
    }

    /// Gives the source files that were read.
    fn derive_and_commit(
        &self,
        sources: Sources,
        mut shapes: Shapes,
        scratch: &mut Scratch,
        lock: &WriteLock,
        progress: &Progress,
    ) -> Result<HashSet<i64>> {
        let (is_behind, mappings) = self.study.store().read(|it| Ok((it.is_behind()?, it.mappings()?)))?;
        let (files, source_files) = changes::to_compare(&sources, &shapes, is_behind, self.study.store())?;
        let mut changes = Changes::between(&files, source_files);
        if changes.is_empty() && !is_behind {
            sources.commit()?;
            return Ok(HashSet::new());
        }
        let (writer, edits) = (self.study.store().writer(lock)?, self.study.store().edits()?);
        shapes::renew(&mut changes, &mut shapes, &mappings, (&sources, &writer), progress)?;
        let to_pin = if changes.stale.is_empty() {
            Vec::new()
        } else {
            self.study.store().read(|it| it.ids_to_pin())?
        };
        if !to_pin.is_empty() {
            edits.pin_ids(&to_pin)?;
        }
        let earlier_logs = kept_claims::earlier_logs(&changes, &writer)?;
        let mut affected = changes::remove(&changes.stale, &writer)?;
        let blames = derive::derive(&changes.unread, &shapes, &sources, &writer, scratch, progress)?;
        affected.entries.extend(versions::renew_fates(&changes, &writer)?);
        affected.kept_claims = earlier_logs.map_or(Ok(None), |logs| kept_claims::kept(logs, &writer))?;
        let read = changes.unread.iter().map(|source_file| source_file.number).collect();
        link::link(&read, affected, &self.tables, &edits, &writer, progress)?;
        self.keep_blames(blames)?;
        // Sources first: after a crash between the two, `catch_up` reads them again.
        writer.note_sources(sources.commit()?)?;
        writer.commit()?;
        Ok(read)
    }
}
