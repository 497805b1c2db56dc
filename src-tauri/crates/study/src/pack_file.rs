//! Recognises a file that `fathom pack` wrote.

use std::fs::File;
use std::path::Path;

use fathom_store::{Edition, PACKED_FILES};
use zip::ZipArchive;

/// None if the file is no pack. One of an earlier release has no edition.
pub fn edition_of(path: &Path) -> Option<Option<Edition>> {
    let zip = ZipArchive::new(File::open(Some(path).filter(|it| it.is_file())?).ok()?).ok()?;
    let is_pack = PACKED_FILES.iter().all(|name| zip.index_for_name(name).is_some());
    is_pack.then(|| serde_json::from_slice(zip.comment()).ok())
}

pub fn is_pack(path: &Path) -> bool {
    edition_of(path).is_some()
}
