//! Making and finding studies, and the list of recent ones.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use specta::Type;
use tempfile::NamedTempFile;

use crate::{Error, ErrorCode, Publisher, Result, Study};

const RECENT_FILE: &str = "recent-studies.json";
const RECENT_KEPT: usize = 12;
const LONGEST_FOLDER_NAME: usize = 48;

/// Where one user's studies and their list are kept. Either may be unknown, on a machine with no home folder.
pub struct Studies {
    /// Holds the list of recent studies.
    pub config_folder: Option<PathBuf>,
    /// New and unpacked studies go here, unless the user chooses a place.
    pub studies_folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub(crate) struct RecentStudy {
    name: String,
    folder: PathBuf,
    is_open: bool,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    name: String,
    folder: PathBuf,
}

impl Studies {
    pub fn of_user() -> Self {
        Self {
            config_folder: dirs::config_dir().map(|folder| folder.join("fathom")),
            studies_folder: dirs::data_dir().map(|folder| folder.join("fathom").join("studies")),
        }
    }

    /// Makes a study in a new folder within `parent`, and gives that folder.
    pub(crate) fn create(&self, name: &str, parent: Option<PathBuf>) -> Result<PathBuf> {
        let folder = self.new_folder(&Study::checked_name(name)?, parent)?;
        Study::open(&folder)?.rename(name)?;
        Ok(folder)
    }

    /// The folder of the study at `path`. A pack is left as it is. It is unpacked the first time, and from then on
    /// opens that copy, with what the user has added to it.
    pub(crate) fn find_or_unpack(&self, path: &Path) -> Result<PathBuf> {
        if path.is_file() {
            let hash = blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize().to_hex();
            let parent = self.parent(None)?.join(format!("unpacked-{}", &hash[..12]));
            let mut earlier = fs::read_dir(&parent).into_iter().flatten().flatten().map(|entry| entry.path());
            if let Some(folder) = earlier.find(|folder| Study::exists(folder)) {
                return Ok(folder);
            }
            let folder = self
                .new_folder(&path.file_stem().unwrap_or_default().to_string_lossy(), Some(parent.clone()))?;
            Publisher::unpack(path, &folder)
                .inspect_err(|_| drop(fs::remove_dir(&folder).and_then(|()| fs::remove_dir(&parent))))?;
            return Ok(folder);
        }
        Study::exists(path).then(|| path.to_owned()).ok_or_else(|| {
            let message =
                format!("There is no study in {}. If it holds logs, import it instead.", path.display());
            Error::new(ErrorCode::NotFound, message)
        })
    }

    fn parent(&self, chosen: Option<PathBuf>) -> Result<PathBuf> {
        chosen.or(self.studies_folder.clone()).ok_or_else(|| {
            Error::new(ErrorCode::BadInput, "There is no home folder for the study. Choose a folder.")
        })
    }

    fn new_folder(&self, name: &str, parent: Option<PathBuf>) -> Result<PathBuf> {
        let parent = self.parent(parent)?;
        let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = Vec::from_iter(words).join("-").to_lowercase();
        let stem = String::from_iter(stem.chars().take(LONGEST_FOLDER_NAME));
        let stem = if stem.is_empty() { "study" } else { &stem };
        let (mut folder, mut number) = (parent.join(stem), 1);
        while folder.symlink_metadata().is_ok() {
            number += 1;
            folder = parent.join(format!("{stem}-{number}"));
        }
        fs::create_dir_all(&folder).map_err(|error| {
            Error::new(ErrorCode::Failed, format!("{} cannot be made: {error}", folder.display()))
        })?;
        Ok(folder)
    }

    /// The latest first. One that is missing, as on a disk that is not plugged in, is left out but not forgotten.
    pub(crate) fn recent(&self, open: Option<&Path>) -> Vec<RecentStudy> {
        let present = self.remembered().into_iter().filter(|study| Study::exists(&study.folder));
        present
            .map(|Remembered { name, folder }| RecentStudy {
                is_open: open == Some(folder.as_path()),
                name,
                folder,
            })
            .collect()
    }

    pub(crate) fn last_open(&self) -> Option<PathBuf> {
        self.remembered().into_iter().next().map(|study| study.folder).filter(|folder| Study::exists(folder))
    }

    pub(crate) fn remember(&self, folder: &Path, name: String) {
        let Some(config) = &self.config_folder else { return };
        let mut all = self.remembered();
        all.retain(|study| study.folder != folder);
        all.insert(0, Remembered { name, folder: folder.to_owned() });
        all.truncate(RECENT_KEPT);
        let write = || -> io::Result<()> {
            fs::create_dir_all(config)?;
            let draft = NamedTempFile::new_in(config)?;
            fs::write(&draft, serde_json::to_vec_pretty(&all)?)?;
            Ok(draft.persist(config.join(RECENT_FILE)).map(drop)?)
        };
        // A list that cannot be written is no reason to refuse a study.
        let _ = write();
    }

    fn remembered(&self) -> Vec<Remembered> {
        let text = self.config_folder.as_ref().and_then(|config| fs::read(config.join(RECENT_FILE)).ok());
        text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
    }
}
