//! A study that cannot be written to, as on a read-only disk or without the permission.

use std::fs;
use std::io::{self, ErrorKind};

use crate::files::{EDITS, Files, LAST_SAVED, LOCK, RUNS, SOURCES, beside};
use crate::{Result, WorkFolder};

pub fn is_read_only(files: &Files) -> bool {
    let is_refused = |error: io::Error| {
        matches!(error.kind(), ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied)
    };
    // Asked of SQLite, as closing a handle of our own on a database would drop this process's locks on it.
    let opens_read_only =
        |name| files.connect(name).is_ok_and(|db| db.is_readonly(rusqlite::MAIN_DB) == Ok(true));
    // SQLite tries again for reading if a file is missing, and by then another process may have made it.
    let is_locked = |name| files.path(name).exists() && opens_read_only(name);
    tempfile::tempfile_in(&files.folder).is_err_and(is_refused)
        || fs::File::options().write(true).open(files.path(LOCK)).is_err_and(is_refused)
        || [EDITS, SOURCES, RUNS].into_iter().any(is_locked)
}

/// A copy among the temporary files, in which an upgrade or a rebuild can be made.
pub fn private_copy(files: &Files) -> Result<WorkFolder> {
    let copy = WorkFolder::within(&std::env::temp_dir())?;
    // The note comes first, so that it is not ahead of the databases if someone is writing.
    for name in [LAST_SAVED, EDITS, SOURCES] {
        for ending in ["", "-wal"] {
            let [from, to] = [files.path(name), copy.join(name)].map(|path| beside(&path, ending));
            if from.exists() {
                // `fs::copy` would copy the permissions too.
                io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
            }
        }
    }
    Ok(copy)
}
