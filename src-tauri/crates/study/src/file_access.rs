//! Which files outside its databases a study may read and write. Every file that a user or a log names is opened
//! through this.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{Error, ErrorCode, Result, Study};

const NOT_SERVED: &str = "it is hidden, or outside the folders that fathom serve was started with";

/// The default allows every file.
#[derive(Debug, Clone, Default)]
pub struct FileAccess(Option<Arc<Limits>>);

#[derive(Debug)]
struct Limits {
    read: Vec<PathBuf>,
    write: PathBuf,
}

impl FileAccess {
    /// Reads only at or under one of `read`, and writes only under `write`. All must be canonical paths.
    pub fn limited(read: Vec<PathBuf>, write: PathBuf) -> Self {
        Self(Some(Arc::new(Limits { read, write })))
    }

    pub fn is_limited(&self) -> bool {
        self.0.is_some()
    }

    /// The same, with one more canonical folder to read.
    pub fn and(&self, folder: &Path) -> Self {
        let Some(limits) = &self.0 else { return self.clone() };
        Self::limited([&limits.read[..], &[folder.to_owned()]].concat(), limits.write.clone())
    }

    /// Links and `..` count by where they lead. Hidden files, such as `.env`, count as outside.
    pub fn may_read(&self, path: &Path) -> bool {
        let Some(limits) = &self.0 else { return true };
        let is_visible = |inside: &Path| !inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        resolved(path)
            .is_some_and(|path| limits.read.iter().any(|it| path.strip_prefix(it).is_ok_and(is_visible)))
    }

    pub fn check_read(&self, path: &Path) -> Result<()> {
        let refusal =
            || Error::new(ErrorCode::Refused, format!("{} is not read: {NOT_SERVED}.", path.display()));
        self.may_read(path).then_some(()).ok_or_else(refusal)
    }

    /// Like [`Self::check_read`], for a list of skipped files that names the path itself.
    pub fn reason_to_skip(&self, path: &Path) -> Option<&'static str> {
        (!self.may_read(path)).then_some(NOT_SERVED)
    }

    pub fn open(&self, path: &Path) -> io::Result<File> {
        match self.reason_to_skip(path) {
            Some(reason) => Err(io::Error::new(io::ErrorKind::PermissionDenied, reason)),
            None => File::open(path),
        }
    }

    pub fn check_write(&self, path: &Path) -> Result<()> {
        let is_allowed = |limits: &Limits| resolved(path).is_some_and(|path| path.starts_with(&limits.write));
        let refusal = || Error::new(ErrorCode::Refused, "fathom serve writes only downloads.");
        self.0.as_deref().is_none_or(is_allowed).then_some(()).ok_or_else(refusal)
    }
}

/// Where `path` leads, though its end may not exist. None if that cannot be told.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?.components();
    let is_plain = rest.clone().all(|part| matches!(part, Component::Normal(_)));
    Some(existing.canonicalize().ok().filter(|_| is_plain)?.components().chain(rest).collect())
}

impl Study {
    /// The logs that Fathom itself keeps in the study stay readable.
    pub fn with_file_access(self, access: &FileAccess) -> Result<Self> {
        let own = self.folder().canonicalize()?;
        Ok(Self { files: access.and(&own.join("reruns")).and(&own.join("scripted-samples")), ..self })
    }

    pub fn files(&self) -> &FileAccess {
        &self.files
    }
}
