//! Writes a file whole or not at all, so that a full disk costs nothing that was there, and never over
//! one that cannot be made again.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use fathom_store::{Store, WorkFolder};
use fathom_study::pack_file::is_pack;
use fathom_study::{Error, Result};

use crate::Publisher;

const DRAFT: &str = "draft";

impl Publisher {
    pub(crate) fn write_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_file(path, |out| out.write_all(bytes).map_err(|error| Error::unwritable(path, error)))
    }

    pub(crate) fn write_file<T>(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
    ) -> Result<T> {
        self.check_replaceable(path)?;
        if is_pack(path) { Err(refusal(path, "is a packed study")) } else { write(path, fill) }
    }

    /// Refuses a file of any study, and one that was imported into this.
    pub(crate) fn check_replaceable(&self, path: &Path) -> Result<()> {
        self.study.files().check_write(path)?;
        let target = target_of(path)?;
        let is_owned =
            |folder: &Path| target.strip_prefix(folder).is_ok_and(Store::owns) && Store::exists(folder);
        if target.ancestors().any(is_owned) {
            return Err(refusal(path, "is part of a study"));
        }
        // An archive's files go by paths under its own.
        let sources = || self.study.store().read(|reader| reader.paths_with(&target.to_string_lossy()));
        if target.is_file() && sources()?.iter().any(|source| Path::new(source).starts_with(&target)) {
            return Err(refusal(path, "was imported into this study"));
        }
        Ok(())
    }
}

/// Where a link leads, or where a new file will be.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}

fn refusal(path: &Path, reason: &str) -> Error {
    Error::bad_input(format!(
        "{} {reason}, so Fathom does not write over it. Choose another name.",
        path.display()
    ))
}

/// `path` is not touched unless `fill` succeeds.
pub fn write<T>(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let failed = |error| Error::unwritable(path, error);
    let target = target_of(path).map_err(failed)?;
    let existing = fs::metadata(path).ok();
    // A pipe or a device is written to, and never replaced.
    let is_device = existing.as_ref().is_some_and(|existing| !existing.is_file());
    let folder = target.parent().filter(|_| !is_device).map_or_else(std::env::temp_dir, Path::to_owned);
    let work = WorkFolder::within(&folder).map_err(failed)?;
    let mut draft = File::create_new(work.join(DRAFT)).map_err(failed)?;
    let mut out = BufWriter::new(&draft);
    let written = fill(&mut out)?;
    out.into_inner().map_err(|error| failed(error.into_error()))?;
    let finish = || {
        if is_device {
            draft.rewind()?;
            return io::copy(&mut draft, &mut File::create(path)?).map(drop);
        }
        existing.map_or(Ok(()), |existing| draft.set_permissions(existing.permissions()))?;
        draft.sync_all()?;
        fs::rename(work.join(DRAFT), &target)
    };
    finish().map(|()| written).map_err(failed)
}
