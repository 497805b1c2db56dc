//! Importing a folder's files as another program writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use fathom_store::Store;
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::Cancel;
use notify::{Config, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher};

use super::as_imported;
use crate::import::TOOL_FOLDERS;
use crate::{ImportReport, Ingest};

/// How soon a stop, or a folder's return, is noticed.
const WAIT: Duration = Duration::from_millis(100);
/// One write comes as several events.
const SETTLING: Duration = Duration::from_millis(30);
/// A network drive tells nothing of what other machines write, so the files' times are looked at too.
const POLLING: Duration = Duration::from_secs(15);
/// How the names of files end that are about to be renamed.
const UNFINISHED: [&str; 5] = [".tmp", ".temp", ".part", ".swp", "~"];

pub enum WatchEvent<'a> {
    /// First the whole folder, and from then on what changed.
    Imported(&'a ImportReport),
    /// The folder is gone. It is watched again when it is back.
    Missing,
}

struct Changes {
    _watchers: (RecommendedWatcher, PollWatcher),
    events: Receiver<notify::Result<Event>>,
}

impl Changes {
    fn of(folder: &Path) -> notify::Result<Self> {
        let (sender, events) = channel();
        let polled = sender.clone();
        // A folder's time changes with its files', and one that cannot be listed is reported by the import.
        let of_files = move |event: notify::Result<Event>| {
            if event.as_ref().is_ok_and(|it| it.paths.iter().all(|path| path.is_file())) {
                // The watch has ended if no one receives it.
                let _ = polled.send(event);
            }
        };
        let mut poller = PollWatcher::new(of_files, Config::default().with_poll_interval(POLLING))?;
        // Not reads, or each import would set off the next.
        let mut watcher =
            RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))?;
        watcher.watch(folder, RecursiveMode::Recursive)?;
        poller.watch(folder, RecursiveMode::Recursive)?;
        Ok(Self { _watchers: (watcher, poller), events })
    }

    /// The paths that changed. None if it cannot tell, as the folder was replaced or events were lost.
    fn next(&self, folder: &Path) -> Option<BTreeSet<PathBuf>> {
        let first = self.events.recv_timeout(WAIT).ok().inspect(|_| std::thread::sleep(SETTLING));
        let mut paths = BTreeSet::new();
        for event in first.into_iter().chain(self.events.try_iter()) {
            paths.extend(event.ok().filter(|event| !event.need_rescan())?.paths);
        }
        (!paths.contains(folder) && folder.is_dir()).then_some(paths)
    }
}

impl Ingest {
    /// Imports `folder`, and then each file that changes in it, until it is cancelled.
    pub fn watch(&self, folder: &Path, tell: &dyn Fn(WatchEvent), cancel: &Cancel) -> Result<()> {
        self.follow(&existing_folder(folder)?, tell, cancel)
    }

    pub(super) fn follow(&self, folder: &Path, tell: &dyn Fn(WatchEvent), cancel: &Cancel) -> Result<()> {
        self.study.files().check_read(folder)?;
        let study = as_imported(self.study.folder())?;
        let _tables = self.tables.keep();
        let import = |paths: &[PathBuf]| {
            let report = self.import(paths, &|_| {}, cancel)?;
            if !report.cancelled {
                tell(WatchEvent::Imported(&report));
            }
            Ok::<_, Error>(())
        };
        while !cancel.is_cancelled() {
            let changes = match Changes::of(folder) {
                Ok(changes) => changes,
                Err(error) if folder.is_dir() => {
                    return Err(Error::new(
                        ErrorCode::Failed,
                        format!("{} cannot be watched: {error}", folder.display()),
                    ));
                }
                Err(_) => {
                    tell(WatchEvent::Missing);
                    while !folder.is_dir() && !cancel.is_cancelled() {
                        std::thread::sleep(WAIT);
                    }
                    continue;
                }
            };
            import(&[folder.to_owned()])?;
            while let Some(paths) = changes.next(folder).filter(|_| !cancel.is_cancelled()) {
                let mut paths = Vec::from_iter(paths);
                paths.retain(|path| is_wanted(path, folder, &study) && self.study.files().may_read(path));
                if !paths.is_empty() {
                    import(&paths)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn existing_folder(folder: &Path) -> Result<PathBuf> {
    if !folder.is_dir() {
        return Err(Error::bad_input(format!("There is no folder at {}.", folder.display())));
    }
    as_imported(folder)
}

/// What an import of the whole folder would read.
fn is_wanted(path: &Path, folder: &Path, study: &Path) -> bool {
    let is_passed_over = |name: &str| name.starts_with('.') || TOOL_FOLDERS.contains(&name);
    let is_studys = |name: &Path| !folder.starts_with(study) || Store::owns(name);
    path.strip_prefix(folder)
        .is_ok_and(|inside| !inside.iter().any(|name| is_passed_over(&name.to_string_lossy())))
        && !path.strip_prefix(study).is_ok_and(is_studys)
        && !UNFINISHED.iter().any(|ending| path.to_string_lossy().ends_with(ending))
        && path.exists()
}
