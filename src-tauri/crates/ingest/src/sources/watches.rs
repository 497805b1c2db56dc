//! The folders that a window watches. They are remembered, and taken up again at its next start.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fathom_study::Result;
use fathom_study::load::locked;
use fathom_trace::Cancel;

use super::watch::{WatchEvent, existing_folder};
use crate::{ImportReport, Ingest, WatchView};

#[derive(Default)]
pub(crate) struct Watches {
    /// By folder. Each is cancelled once nothing is watching it any more.
    running: Mutex<BTreeMap<String, (Cancel, WatchView)>>,
    version: AtomicU64,
}

impl Watches {
    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Relaxed)
    }

    fn change(&self, folder: &str, change: impl FnOnce(&mut WatchView)) {
        if let Some((_, view)) = locked(&self.running).get_mut(folder) {
            let before = view.clone();
            change(view);
            self.version.fetch_add(u64::from(*view != before), Ordering::Relaxed);
        }
    }
}

impl Ingest {
    /// Remembers the folder, and gives its name for [`Self::keep_watching`].
    pub fn add_watch(&self, folder: &Path) -> Result<String> {
        let folder = existing_folder(folder)?.to_string_lossy().into_owned();
        self.study.store().edits()?.set_watched(&folder, true)?;
        Ok(folder)
    }

    /// Returns when the watch is removed or fails, and at once if it is under way already.
    pub fn keep_watching(&self, folder: &str) -> Result<()> {
        let cancel = Cancel::default();
        {
            let mut running = locked(&self.watches.running);
            let is_under_way = running.get(folder).is_some_and(|(other, _)| !other.is_cancelled());
            if is_under_way || !self.study.store().edits()?.watched()?.iter().any(|known| known == folder) {
                return Ok(());
            }
            running.insert(
                folder.into(),
                (cancel.clone(), WatchView { folder: folder.into(), ..WatchView::default() }),
            );
            self.watches.version.fetch_add(1, Ordering::Relaxed);
        }
        let tell = |event: WatchEvent| {
            self.watches.change(folder, |view| match event {
                WatchEvent::Imported(report) => take_in(view, report),
                WatchEvent::Missing => {
                    view.trouble = Some("The folder is missing. It is watched again when it is back.".into())
                }
            })
        };
        let outcome = self.follow(Path::new(folder), &tell, &cancel);
        cancel.cancel();
        outcome.inspect_err(|error| {
            self.watches.change(folder, |view| view.trouble = Some(error.message.clone()))
        })
    }

    /// Ends every [`Self::keep_watching`]. The folders stay remembered.
    pub fn stop_watching(&self) {
        locked(&self.watches.running).values().for_each(|(cancel, _)| cancel.cancel());
    }

    /// What was imported stays.
    pub fn remove_watch(&self, folder: &str) -> Result<()> {
        self.study.store().edits()?.set_watched(folder, false)?;
        locked(&self.watches.running).remove(folder).inspect(|(cancel, _)| cancel.cancel());
        Ok(())
    }

    pub fn watches(&self) -> Result<Vec<WatchView>> {
        let (folders, running) =
            (self.study.store().edits()?.watched()?, locked(&self.watches.running).clone());
        let view = |folder: String| {
            let mut view = running
                .get(&folder)
                .map_or(WatchView { folder, ..WatchView::default() }, |(_, view)| view.clone());
            // A mapping may have brought one in since.
            self.study.store().read(|reader| {
                let is_read = |path: &str| reader.has_seen(path).unwrap_or_default();
                view.skipped.retain(|file| Path::new(&file.path).exists() && !is_read(&file.path));
                Ok(())
            })?;
            view.unknown_tables.retain(|path| view.skipped.iter().any(|file| file.path == *path));
            Ok(view)
        };
        folders.into_iter().map(view).collect()
    }
}

fn take_in(view: &mut WatchView, report: &ImportReport) {
    let is_old = |path: &String| !report.skipped.iter().any(|file| file.path == *path);
    view.skipped.retain(|file| is_old(&file.path) && Path::new(&file.path).exists());
    view.unknown_tables.retain(is_old);
    // An empty folder is not worth listing as skipped.
    view.skipped.extend(report.skipped.iter().filter(|file| !Path::new(&file.path).is_dir()).cloned());
    view.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    view.unknown_tables.extend(report.unknown_tables.iter().cloned());
    view.trouble = None;
}
