//! Which files a request may name. The window may name any. A server reads only under the paths that it was started
//! with and from uploads, and writes only downloads. The study holds the same [`FileAccess`], for the files that a
//! link, a log or a stored plan leads to.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use specta::Type;
use tempfile::{NamedTempFile, TempDir};

use crate::{Error, ErrorCode, FileAccess, Result, locked};

const UPLOADS: &str = "uploads";
const DOWNLOADS: &str = "downloads";
/// Older downloads that no one fetched are deleted.
const DOWNLOADS_KEPT: usize = 32;

/// A file or folder that a request wants read. Only [`Files::input`] makes a path of it.
#[derive(Deserialize, Type)]
#[serde(transparent)]
#[specta(inline)]
pub(crate) struct InputPath(PathBuf);

/// A file that a request wants written. Only [`Files::output`] makes a path of it.
#[derive(Deserialize, Type)]
#[serde(transparent)]
#[specta(inline)]
pub(crate) struct OutputPath(String);

#[derive(Debug, Clone, Serialize, Type)]
pub(crate) struct FolderEntry {
    path: String,
    name: String,
    is_folder: bool,
    /// Null for a folder.
    bytes: Option<u64>,
}

impl FolderEntry {
    fn at(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            path: path.to_str()?.into(),
            name: path.file_name().unwrap_or(path.as_os_str()).to_str()?.into(),
            is_folder: metadata.is_dir(),
            bytes: metadata.is_file().then_some(metadata.len()),
        })
    }
}

pub struct Files {
    access: FileAccess,
    served: Option<Served>,
}

struct Served {
    paths: Vec<PathBuf>,
    /// Holds the uploads and the downloads.
    temporary: TempDir,
    /// The id of each drop of uploads so far.
    drops: Mutex<Vec<String>>,
    downloads: Mutex<VecDeque<Download>>,
}

struct Download {
    address: String,
    file: PathBuf,
    _folder: TempDir,
}

/// 256 random bits, in hex.
pub fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

impl Files {
    pub(crate) fn anywhere() -> Self {
        Self { access: FileAccess::default(), served: None }
    }

    pub(crate) fn under(paths: &[PathBuf]) -> Result<Self> {
        let canonical = |path: &PathBuf| {
            let cannot = |why| format!("{} cannot be served: {why}", path.display());
            path.canonicalize().map_err(|error| Error::new(ErrorCode::NotFound, cannot(error)))
        };
        let paths = paths.iter().map(canonical).collect::<Result<Vec<_>>>()?;
        let mut builder = tempfile::Builder::new();
        // Other people may be logged in to the same machine.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let temporary = builder.prefix("fathom-").tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let [uploads, downloads] = [UPLOADS, DOWNLOADS].map(|name| temporary.path().join(name));
        fs::create_dir(&downloads)?;
        Ok(Self {
            access: FileAccess::limited([&paths[..], &[uploads]].concat(), downloads),
            served: Some(Served { paths, temporary, drops: Mutex::default(), downloads: Mutex::default() }),
        })
    }

    pub(crate) fn access(&self) -> &FileAccess {
        &self.access
    }

    pub(crate) fn input(&self, InputPath(path): InputPath) -> Result<PathBuf> {
        self.access.check_read(&path).map(|()| path)
    }

    pub(crate) fn inputs(&self, paths: Vec<InputPath>) -> Result<Vec<PathBuf>> {
        paths.into_iter().map(|path| self.input(path)).collect()
    }

    pub(crate) fn output(&self, OutputPath(name): OutputPath) -> Result<PathBuf> {
        let Some(served) = &self.served else { return Ok(name.into()) };
        let file = locked(&served.downloads).iter().find(|it| it.address == name).map(|it| it.file.clone());
        file.ok_or_else(|| {
            Error::new(ErrorCode::Refused, "A server writes only downloads. Get a path from new_download.")
        })
    }

    /// None in the window.
    pub(crate) fn served(&self) -> Option<Vec<FolderEntry>> {
        Some(self.served.as_ref()?.paths.iter().filter_map(|path| FolderEntry::at(path)).collect())
    }

    /// Folders first. It leaves out hidden files, and links that may not be followed.
    pub(crate) fn list(&self, folder: InputPath) -> Result<Vec<FolderEntry>> {
        let paths = fs::read_dir(self.input(folder)?)?.flatten().map(|entry| entry.path());
        let allowed = paths.filter(|path| self.access.may_read(path));
        let mut entries = Vec::from_iter(allowed.filter_map(|path| FolderEntry::at(&path)));
        entries.retain(|entry| !entry.name.starts_with('.'));
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        Ok(entries)
    }

    /// A secret address, which an export takes as its path, and from which the browser then fetches the file once.
    pub(crate) fn new_download(&self, name: &str) -> Result<String> {
        let served = self.of_server()?;
        let name = name.replace(|it: char| !it.is_alphanumeric() && !"._-".contains(it), "-");
        let name = Some(name.trim_matches('.')).filter(|name| !name.is_empty()).unwrap_or("download");
        let folder = TempDir::new_in(served.temporary.path().join(DOWNLOADS))?;
        let address = format!("/download/{}/{name}", random_token()?);
        let mut downloads = locked(&served.downloads);
        downloads.truncate(DOWNLOADS_KEPT - 1);
        downloads.push_front(Download {
            address: address.clone(),
            file: folder.path().join(name),
            _folder: folder,
        });
        Ok(address)
    }

    /// The file is deleted as soon as it is closed.
    pub fn take_download(&self, address: &str) -> Result<File> {
        let mut downloads = locked(&self.of_server()?.downloads);
        let download = downloads.iter().position(|it| it.address == address);
        let file = download.and_then(|at| File::open(&downloads.remove(at)?.file).ok());
        file.ok_or_else(|| Error::new(ErrorCode::NotFound, "This download is gone. Export it again."))
    }

    /// Keeps an uploaded file at `relative`, among the others of its `drop`. Gives the path of what was dropped: the
    /// file, or the folder that `relative` starts with.
    pub fn add_upload(&self, drop: &str, relative: &Path, mut content: impl Read) -> Result<PathBuf> {
        let served = self.of_server()?;
        let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
        let Some(dropped) = relative.iter().next().filter(|_| is_plain) else {
            return Err(Error::new(ErrorCode::Refused, "An upload needs a relative path with no “..”."));
        };
        let number = {
            let mut drops = locked(&served.drops);
            drops.iter().position(|known| known == drop).unwrap_or_else(|| {
                drops.push(drop.into());
                drops.len() - 1
            })
        };
        let mut draft = NamedTempFile::new_in(served.temporary.path())?;
        io::copy(&mut content, &mut draft)?;
        let folder = served.temporary.path().join(UPLOADS).join((number + 1).to_string());
        let file = folder.join(relative);
        fs::create_dir_all(file.parent().unwrap_or(&folder))?;
        draft.persist(file).map_err(|failure| failure.error)?;
        Ok(folder.join(dropped))
    }

    /// Deletes the uploads and downloads. A study has its own copy of what it imported.
    pub(crate) fn clear(&self) {
        if let Some(served) = &self.served {
            let _ = fs::remove_dir_all(served.temporary.path());
        }
    }

    fn of_server(&self) -> Result<&Served> {
        let served = self.served.as_ref();
        served.ok_or_else(|| Error::new(ErrorCode::Refused, "The window has no uploads or downloads."))
    }
}
