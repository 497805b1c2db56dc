//! `fathom watch`

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use fathom_api::trace::Problem;
use fathom_api::trace::text::counted;
use fathom_api::{ImportReport, WatchEvent};
use serde_json::json;

use super::Shell;
use super::import::{nearby, warn};
use crate::{Host, Result};

#[derive(Default)]
struct Tally {
    has_begun: bool,
    files: BTreeSet<String>,
    runs_added: u64,
    /// Each file's latest, as a half-written line is a problem only until its rest arrives.
    problems: BTreeMap<String, Vec<Problem>>,
}

pub(super) fn run(shell: &Shell, folder: &Path, host: &Host) -> Result {
    let (tally, cancel) = (RefCell::new(Tally::default()), (host.catch_interrupt)());
    let failure = RefCell::new(None);
    let tell = |event: WatchEvent| match event {
        WatchEvent::Missing => {
            shell.terminal.note("warning: the folder is gone; waiting for it to come back")
        }
        WatchEvent::Imported(report) => {
            if let Err(error) = tally.borrow_mut().take_in(shell, folder, report) {
                failure.replace(Some(error));
                cancel.cancel();
            }
        }
    };
    shell.ingest.watch(folder, &tell, &cancel)?;
    failure.take().map_or(Ok(()), Err)?;
    let Tally { files, runs_added, problems, .. } = tally.take();
    let problems: Vec<_> = problems.into_values().flatten().collect();
    warn(shell.terminal, &problems);
    let (read, added) = (counted(files.len(), "file"), counted(runs_added as usize, "run"));
    let value = json!({"files": files.len(), "runs_added": runs_added, "problems": problems});
    shell.tell(&value, &format!("Stopped. Read {read} and added {added}."))
}

impl Tally {
    fn take_in(&mut self, shell: &Shell, folder: &Path, report: &ImportReport) -> io::Result<()> {
        // With --json, standard output is kept for the one value at the end.
        let say = |line: &str| match shell.json {
            true => {
                shell.terminal.note(line);
                Ok(())
            }
            false => shell.terminal.line(line).and_then(|()| shell.terminal.flush()),
        };
        if std::mem::replace(&mut self.has_begun, true) {
            for file in report.read.iter().filter(|file| !file.unchanged) {
                let runs = shell.study.runs_in(Path::new(&file.path)).unwrap_or_default();
                let last = runs.last().filter(|run| run.step_count > 0);
                let last = last.map(|run| {
                    format!("; {} is at step {}, {}", &run.id[..6], run.step_count, run.ending.name())
                });
                say(&format!("{}: {}{}", nearby(&file.path), file.summary, last.unwrap_or_default()))?;
            }
        } else {
            let (files, added) =
                (counted(report.files as usize, "file"), counted(report.runs_added as usize, "run"));
            say(&format!("Watching {}: read {files} and added {added}. Ctrl-C stops.", folder.display()))?;
        }
        for path in report.unknown_tables.iter().filter(|path| !self.problems.contains_key(*path)) {
            shell.terminal.note(&format!("warning: skipped, until it has a mapping: {}", nearby(path)));
        }
        for file in &report.read {
            self.problems.remove(&file.path);
            self.files.insert(file.path.clone());
        }
        for of_file in
            report.problems.chunk_by(|a, b| a.path == b.path).filter(|it| !Path::new(&it[0].path).is_dir())
        {
            self.problems.insert(of_file[0].path.clone(), of_file.to_vec());
        }
        self.runs_added += report.runs_added;
        Ok(())
    }
}
