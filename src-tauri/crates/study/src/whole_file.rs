//! Writes a file whole or not at all, so that a full disk costs nothing that was there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use fathom_store::WorkFolder;

use crate::{Error, Result};

const DRAFT: &str = "draft";

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, |out| out.write_all(bytes).map_err(|error| Error::unwritable(path, error)))
}

/// `path` is not touched unless `fill` succeeds.
pub fn write<T>(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let failed = |error| Error::unwritable(path, error);
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let held = fs::metadata(path).ok();
    // A pipe or a device is written to, and never replaced.
    let is_device = held.as_ref().is_some_and(|held| !held.is_file());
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
        held.map_or(Ok(()), |held| draft.set_permissions(held.permissions()))?;
        draft.sync_all()?;
        fs::rename(work.join(DRAFT), &target)
    };
    finish().map(|()| written).map_err(failed)
}
