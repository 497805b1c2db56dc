//! The versions of a file. A file that has grown replaces its earlier version, so that a study holds it once.
//! A version that was written over is kept, and each of its records is matched with the new version's.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, BufRead};
use std::ops::ControlFlow;

use fathom_analysis::link::Versions;
use fathom_formats::{Describer, Record, Sink};
use fathom_store::{Edits, File, SourceFile, Sources, Store, Writer};
use fathom_study::Result;
use fathom_trace::{Ending, EntryKind, Key, Reading};

use super::changes::Changes;

/// Matches the records of each changed file's versions, and gives the entries whose runs this changes.
pub fn renew_fates(changes: &Changes, writer: &Writer) -> Result<Vec<i64>> {
    let paths = changes.stale.iter().map(|file| &file.path).chain(changes.unread.iter().map(|it| &it.path));
    let mut touched = Vec::new();
    for path in BTreeSet::from_iter(paths) {
        let (mut files, mut versions) = (writer.versions(path)?, Versions::default());
        files.retain(|file| file.kind != Some(EntryKind::Sample));
        for file in files.iter().filter(|_| files.len() > 1) {
            writer.each_entry(file, |entry| {
                versions.push(entry);
                Ok(())
            })?;
            versions.end_version();
        }
        touched.extend(writer.replace_fates(&files, &versions.fates())?);
    }
    Ok(touched)
}

/// A row's id depends on its file's name. So the ids that edits name go back to their records when a removed file's
/// bytes are in the study under any name. Gives the entries that gained or lost one.
pub fn restore_ids(files: &[File], new: &HashSet<i64>, edits: &Edits, writer: &Writer) -> Result<Vec<i64>> {
    let (remembered, mut touched) = (edits.remembered_ids()?, Vec::new());
    let mut by_hash: HashMap<&str, Vec<_>> = HashMap::new();
    remembered.iter().for_each(|id| by_hash.entry(&id.hash).or_default().push(id));
    for file in files.iter().filter(|file| !remembered.is_empty() && file.kind != Some(EntryKind::Sample)) {
        if new.contains(&file.number) {
            touched.extend(writer.reclaim_names(file)?);
        }
        for id in by_hash.get(&*file.hash).into_iter().flatten() {
            touched.extend(writer.restore_name(id, file)?);
        }
    }
    Ok(touched)
}

/// If a file goes back to an earlier content, that version becomes the latest.
fn bring_back(copied: &mut [i64], paths: &[String], sources: &Sources) -> Result<()> {
    let source_files = sources.source_files_at(paths)?;
    let latest: HashMap<_, _> = source_files.iter().map(|it| (&it.path, it.number)).collect();
    let latest: HashSet<_> = latest.into_values().collect();
    let mut moved = HashMap::new();
    for number in copied.iter_mut().filter(|number| !latest.contains(number)) {
        let new = moved.get(number).map_or_else(|| sources.renumber(*number), |new| Ok(*new))?;
        moved.insert(std::mem::replace(number, new), new);
    }
    Ok(())
}

/// Each of `copied` becomes the number of the source file that stands for it.
pub fn merge_outgrown(copied: &mut [i64], sources: &Sources, store: &Store) -> Result<()> {
    let paths = sources.touched_paths();
    bring_back(copied, &paths, sources)?;
    let (files, source_files) =
        (store.read(|reader| reader.files_at(&paths))?, sources.source_files_at(&paths)?);
    let known: HashSet<_> = files.iter().map(|file| file.number).collect();
    let mut by_path: HashMap<&str, Vec<&SourceFile>> = HashMap::new();
    source_files
        .iter()
        .for_each(|source_file| by_path.entry(&source_file.path).or_default().push(source_file));
    for versions in by_path.values() {
        let Some((latest, earlier)) = versions.split_last() else { continue };
        if earlier.is_empty() || known.contains(&latest.number) {
            continue;
        }
        let Some(number) = copied.iter_mut().find(|number| **number == latest.number) else { continue };
        let shape =
            files.iter().rev().find(|file| file.path == latest.path).and_then(|file| file.shape.as_ref());
        let reading = shape.map(|(key, _)| store.read(|reader| reader.reading(*key))).transpose()?.flatten();
        let reading = reading.as_ref();
        let (mut outgrown, mut latest_records) = (Vec::new(), None);
        for version in earlier.iter().rev() {
            let is_carried_on = sources.has_grown(version, latest)
                || begins_with(sources.text(latest.source), sources.text(version.source))?
                || {
                    let latest_records =
                        latest_records.get_or_insert_with(|| Records::of(latest, reading, sources));
                    latest_records.include(
                        &Records::of(version, reading, sources),
                        &store.read(|it| it.ids_in_edits())?,
                    )
                };
            if !is_carried_on {
                break;
            }
            outgrown.push(version.number);
        }
        if let Some(oldest) = outgrown.pop() {
            outgrown.into_iter().try_for_each(|between| sources.remove(between))?;
            sources.carry_on(oldest, latest)?;
            *number = oldest;
        }
    }
    Ok(())
}

pub fn begins_with(mut text: impl BufRead, mut start: impl BufRead) -> io::Result<bool> {
    loop {
        let (own, wanted) = (text.fill_buf()?, start.fill_buf()?);
        let length = own.len().min(wanted.len());
        if length == 0 || own[..length] != wanted[..length] {
            return Ok(wanted.is_empty());
        }
        text.consume(length);
        start.consume(length);
    }
}

/// What a version holds, for a file that is written afresh whenever it grows.
struct Records {
    describer: Describer,
    by_id: HashMap<String, Vec<RecordState>>,
    samples: HashSet<String>,
    is_readable: bool,
}

struct RecordState {
    /// How many steps can no longer change. The last step of an unfinished run may still get its output.
    finished_steps: usize,
    steps: Vec<Key>,
    /// The sample of a row that has no outcome yet.
    awaits: Option<String>,
}

impl RecordState {
    fn continues(&self, earlier: &Self) -> bool {
        self.steps.len() >= earlier.steps.len()
            && self.steps.starts_with(&earlier.steps[..earlier.finished_steps])
    }
}

impl Records {
    fn of(version: &SourceFile, reading: Option<&Reading>, sources: &Sources) -> Self {
        let describer = Describer::new(&version.path, None);
        let mut records =
            Self { describer, by_id: HashMap::new(), samples: HashSet::new(), is_readable: false };
        records.is_readable =
            super::derive::read(sources.text(version.source), &version.path, reading, &mut records).is_ok();
        records
    }

    /// A row that was filled in since need not be kept, unless its id is among the `edited`.
    fn include(&self, earlier: &Self, edited: &HashSet<String>) -> bool {
        let is_filled_in =
            |record: &RecordState| record.awaits.as_ref().is_some_and(|it| self.samples.contains(it));
        earlier.is_readable
            && earlier.by_id.iter().all(|(id, runs)| match self.by_id.get(id) {
                Some(own) => {
                    own.len() >= runs.len() && own.iter().zip(runs).all(|(own, run)| own.continues(run))
                }
                None => runs.iter().all(is_filled_in) && !edited.contains(id),
            })
    }
}

impl Sink for Records {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        let ((id, facts), run) = (self.describer.describe(&record, false), &record.run);
        let is_unfinished = run.ending == Ending::Incomplete;
        let is_blank = record.kind == EntryKind::Row && is_unfinished && run.score.is_none();
        let sample = run.sample.id.as_ref().or(run.sample.question.as_ref());
        self.samples.extend(sample.cloned());
        self.by_id.entry(id).or_default().push(RecordState {
            finished_steps: facts.steps.len().saturating_sub(usize::from(is_unfinished)),
            steps: facts.steps,
            awaits: sample.filter(|_| is_blank).cloned(),
        });
        ControlFlow::Continue(())
    }

    fn problem(&mut self, _: u64, _: String) {}
}
