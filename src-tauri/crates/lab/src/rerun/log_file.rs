//! A re-run's log while it is written. It is locked, so that no other process takes it for a crash's leftover.
//!
//! A step is logged only when it ends, so each call is noted in a second file as soon as it is paid for.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use chrono::Utc;
use fathom_trace::short_id;

const FOLDER: &str = "reruns";
/// Each of its lines has the number of lines that the log had then, a blank, and the call.
const PAID: &str = "paid";

pub struct LogFile {
    file: File,
    folder: PathBuf,
    name: String,
    text: String,
    line_count: usize,
}

impl LogFile {
    pub fn create(study: &Path, prefix: &str) -> io::Result<Self> {
        let folder = study.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let now = Utc::now();
        let writer = format!("{} {:?}", std::process::id(), std::thread::current().id());
        let name =
            format!("{prefix}{}-{}", now.format("%Y%m%d-%H%M%S"), short_id(&[&now.to_rfc3339(), &writer]));
        // It gets the name that others look for only once it is locked.
        let unlocked = folder.join(format!("{name}.new"));
        let file = File::create_new(&unlocked)?;
        file.lock()?;
        let log = Self { file, folder, name, text: String::new(), line_count: 0 };
        fs::rename(unlocked, log.partial())?;
        Ok(log)
    }

    /// Where the log of that name is, once it is finished.
    pub fn path_of(study: &Path, name: &str) -> PathBuf {
        study.join(FOLDER).join(format!("{name}.jsonl"))
    }

    fn partial(&self) -> PathBuf {
        self.folder.join(format!("{}.jsonl.part", self.name))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.line_count
    }

    pub fn append(&mut self, line: &str) -> io::Result<()> {
        self.file.write_all(line.as_bytes())?;
        self.file.sync_data()?;
        self.text.push_str(line);
        self.line_count += 1;
        Ok(())
    }

    pub fn note_paid(&self, call: &str) -> io::Result<()> {
        let mut file = File::options().create(true).append(true).open(self.partial().with_extension(PAID))?;
        file.write_all(format!("{} {call}\n", self.line_count).as_bytes())
    }

    pub fn finish(self) -> io::Result<PathBuf> {
        let _ = fs::remove_file(self.partial().with_extension(PAID));
        let whole = self.partial().with_extension("");
        fs::rename(self.partial(), &whole)?;
        Ok(whole)
    }

    pub fn discard(self) -> io::Result<()> {
        let _ = fs::remove_file(self.partial().with_extension(PAID));
        fs::remove_file(self.partial())
    }
}

pub fn recover_all(study: &Path) -> io::Result<()> {
    for entry in fs::read_dir(study.join(FOLDER)).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "part") {
            recovered(&path);
        }
    }
    Ok(())
}

/// Gives an unfinished log its last line and its final name if its writer is gone, or deletes it if that wrote nothing.
pub fn recovered(part: &Path) -> Option<PathBuf> {
    let mut log =
        File::options().read(true).write(true).open(part).ok().filter(|log| log.try_lock().is_ok())?;
    if log.metadata().ok()?.len() == 0 {
        let _ = fs::remove_file(part);
        return None;
    }
    if let Ok(paid) = fs::read(part.with_extension(PAID)) {
        add_unlogged_calls(&mut log, &String::from_utf8_lossy(&paid)).ok()?;
        let _ = fs::remove_file(part.with_extension(PAID));
    }
    let whole = part.with_extension("");
    fs::rename(part, &whole).ok().map(|()| whole)
}

/// Doing it twice adds nothing, as the log then has a line more than any call saw.
fn add_unlogged_calls(log: &mut File, paid: &str) -> io::Result<()> {
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes)?;
    let lines = format!("{} ", memchr::memchr_iter(b'\n', &bytes).count());
    let Some(ending) =
        fathom_engine::killed_ending(paid.lines().filter_map(|line| line.strip_prefix(&lines)))
    else {
        return Ok(());
    };
    let line_break = if bytes.ends_with(b"\n") { "" } else { "\n" };
    log.write_all(format!("{line_break}{ending}").as_bytes())?;
    log.sync_data()
}
