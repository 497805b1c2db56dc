//! A folder for files that are not finished. One that a killed process left is cleared by the next.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::files::lockable;

const PREFIX: &str = ".tmp-fathom-";
/// Held for as long as the folder is in use. The system lets go of it if the process dies.
const LOCK: &str = ".lock";

pub struct WorkFolder {
    _lock: File,
    folder: TempDir,
}

impl WorkFolder {
    pub fn within(parent: &Path) -> io::Result<Self> {
        Self::clear_abandoned(parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        // Until it is locked, another process may take it for abandoned.
        loop {
            let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
            let path = folder.path().join(LOCK);
            match lockable(&path) {
                // Where nothing can be locked, nothing is cleared either.
                Ok(lock) if lock.lock().is_err() || path.exists() => return Ok(Self { _lock: lock, folder }),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub(crate) fn clear_abandoned(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && let Ok(lock) = lockable(&entry.path().join(LOCK))
                && lock.try_lock().is_ok()
            {
                // What cannot be cleared now is tried again next time.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_abandoned_folder_is_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = WorkFolder::within(parent.path()).unwrap();
        let [abandoned, other] = [".tmp-fathom-abc", ".tmp-other"].map(|name| parent.path().join(name));
        for folder in [&abandoned, &other] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join("file"), "text").unwrap();
        }
        WorkFolder::clear_abandoned(parent.path());
        assert_eq!([in_use.path(), &abandoned, &other].map(Path::exists), [true, false, true]);
    }
}
