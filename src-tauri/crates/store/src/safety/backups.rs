//! Rolling backups of the edits. Each is checked before it gets its name, and only then are older ones let go.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use chrono::NaiveDateTime;

use super::check::{Depth, is_sound};
use super::tally::{Expected, Tally};
use crate::files::{BACKUPS, EDITS, Files, TIME_IN_NAME, lockable, time_for_name};
use crate::{Database, Fault, Result, WorkFolder, db};

/// The latest few are kept, and the last one of each of the latest hours and days that have any.
const LATEST: usize = 5;
const HOURS: usize = 4;
const DAYS: usize = 7;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause after a backup is this many times as long as it took, so large edits do not keep the disk busy.
const PAUSE_FACTOR: u32 = 20;

/// A file named `edits-TIME-CHANGES-CHECKSUM.sqlite`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Backup {
    pub path: PathBuf,
    /// In UTC.
    pub time: NaiveDateTime,
    pub changes: i64,
    checksum: String,
}

impl Backup {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_prefix("edits-")?.strip_suffix(".sqlite")?;
        let [checksum, changes, time] = Vec::from_iter(name.rsplitn(3, '-')).try_into().ok()?;
        let time = NaiveDateTime::parse_from_str(time, TIME_IN_NAME).ok()?;
        Some(Self { time, changes: changes.parse().ok()?, checksum: checksum.into(), path })
    }

    pub fn is_whole(&self) -> bool {
        checksum(&self.path).is_ok_and(|found| found == self.checksum)
    }
}

fn checksum(path: &Path) -> Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_hex()[..8].to_owned())
}

/// The one with the most changes first, whatever the clock said.
pub fn list(files: &Files) -> Vec<Backup> {
    let entries = fs::read_dir(files.path(BACKUPS)).into_iter().flatten().flatten();
    let mut backups = Vec::from_iter(entries.filter_map(|entry| Backup::at(entry.path())));
    backups.sort_by_key(|backup| Reverse((backup.changes, backup.time)));
    backups
}

/// Does nothing if the latest backup has every change.
pub fn back_up(files: &Files) -> Result<()> {
    let is_due = || {
        let saved = Tally::noted(files, Database::Edits).map(|it| it.changes);
        saved.is_none() || list(files).first().map(|backup| backup.changes) < saved
    };
    if !is_due() {
        return Ok(());
    }
    let folder = files.path(BACKUPS);
    // Not `create_dir_all`: the study may have been moved or deleted meanwhile.
    fs::create_dir(&folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
    let lock = lockable(&folder.join(".lock"))?;
    lock.lock()?;
    if !is_due() {
        return Ok(());
    }
    let work = WorkFolder::within(&files.folder)?;
    let draft = work.join(EDITS);
    let tally = checked_copy(files, &draft).or_else(|error| {
        files.check(Database::Edits, Depth::Full)?;
        Err(error)
    })?;
    lockable(&draft)?.sync_all()?;
    let name = format!("edits-{}-{}-{}.sqlite", time_for_name(), tally.changes, checksum(&draft)?);
    fs::rename(draft, folder.join(name))?;
    tally.note(files, Database::Edits);
    Ok(surplus(list(files)).iter().try_for_each(|backup| fs::remove_file(&backup.path))?)
}

fn checked_copy(files: &Files, to: &Path) -> Result<Tally> {
    let expected = Expected::of(files, Database::Edits);
    db::copy(&files.connect(EDITS)?, to)?;
    let copy = db::connect_to(&db::address(to, true))?;
    let tally = Tally::of(&copy, Database::Edits)?;
    let broken = (!is_sound(&copy, Database::Edits, Depth::Full)?).then_some(Fault::Broken);
    broken
        .or(expected.fault_of(&copy, Database::Edits)?)
        .map_or(Ok(tally), |it| Err(files.damaged(Database::Edits, it)))
}

fn surplus(mut backups: Vec<Backup>) -> Vec<Backup> {
    let (mut place, mut hours, mut days) = (0, HashSet::new(), HashSet::new());
    backups.retain(|Backup { time, .. }| {
        place += 1;
        let ends_an_hour = hours.len() < HOURS && hours.insert(time.and_utc().timestamp() / 3600);
        let ends_a_day = days.len() < DAYS && days.insert(time.date());
        !(place <= LATEST || ends_an_hour || ends_a_day)
    });
    backups
}

/// Backs up on a thread of its own until it is dropped, so that no edit waits for a backup.
pub struct Keeper {
    running: Option<(Sender<()>, JoinHandle<()>)>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Keeper {
    pub fn start(files: Files) -> Self {
        let ((stop, stopped), failure) = (channel(), Arc::new(Mutex::new(None)));
        let latest = failure.clone();
        let thread = thread::spawn(move || {
            let mut pause = SHORTEST_PAUSE;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let began = Instant::now();
                let failure = back_up(&files).err().map(|error| error.to_string());
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = failure;
                pause = SHORTEST_PAUSE.max(began.elapsed() * PAUSE_FACTOR);
            }
        });
        Self { running: Some((stop, thread)), failure }
    }

    /// Why the latest try failed.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_of_work_leaves_the_latest_and_a_few_hours_and_days() {
        let mut kept = Vec::new();
        for changes in 0..30 * 24 * 6 {
            let (day, hour, tens) = (changes / 144 + 1, changes / 6 % 24, changes % 6);
            let name = format!("edits-202603{day:02}-{hour:02}{tens}000.000-{changes}-0.sqlite");
            kept.insert(0, Backup::at(name.into()).unwrap());
            let surplus = surplus(kept.clone());
            kept.retain(|backup| !surplus.contains(backup));
        }
        let times = Vec::from_iter(kept.iter().map(|backup| backup.time.format("%d %H:%M").to_string()));
        let expected = "30 23:50, 30 23:40, 30 23:30, 30 23:20, 30 23:10, 30 22:50, 30 21:50, 30 20:50, \
            29 23:50, 28 23:50, 27 23:50, 26 23:50, 25 23:50, 24 23:50";
        assert_eq!(times.join(", "), expected);
    }
}
