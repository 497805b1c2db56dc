//! Zip archives. An Inspect `.eval` is one log; any other is a folder.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::path::Path;

use fathom_formats::limits::{EXPANDS_TOO_FAR, most_unpacked};
use fathom_formats::{Joiner, is_compressed};
use tempfile::TempDir;
use zip::ZipArchive;

use super::companions::rewound;

pub const NOT_TEXT: &str = "it is not text";
const MAX_ENTRIES: usize = 200_000;
/// A zip of a folder that holds a zip of `.eval` files.
pub const MAX_LEVELS: usize = 3;
/// A log that is still being written has only the second.
const INSPECT_HEADERS: [&str; 2] = ["header.json", "_journal/start.json"];

/// An entry's name, and why it was left out.
pub type LeftOut = Vec<(String, String)>;

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
}

impl Archive {
    /// `allowance` is how much more the outermost archive may expand to, and is set if this is that one.
    pub fn open(file: File, allowance: &mut Option<u64>) -> io::Result<Self> {
        let left = allowance.get_or_insert(most_unpacked(file.metadata()?.len()));
        let damaged =
            |error| io::Error::other(format!("it is a zip archive that is cut off or damaged ({error})"));
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(io::Error::other(
                "it is over the limit of 200,000 entries for one archive; unpack it first",
            ));
        }
        if zip.index_for_name("[Content_Types].xml").is_some() {
            return Err(io::Error::other("it is an Office document; save a spreadsheet as CSV"));
        }
        if fathom_store::PACKED_FILES.iter().all(|name| zip.index_for_name(name).is_some()) {
            return Err(io::Error::other(
                "it is a packed study; open it with fathom unpack and a new --study",
            ));
        }
        let sizes = (0..zip.len()).filter_map(|index| Some(zip.by_index_raw(index).ok()?.size()));
        *left = left
            .checked_sub(sizes.fold(0, u64::saturating_add))
            .ok_or_else(|| io::Error::other(EXPANDS_TOO_FAR))?;
        Ok(Self { zip })
    }

    fn names(&self) -> Vec<String> {
        let names = self.zip.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned());
        names.collect()
    }

    /// Never longer than the archive declares, which is what the limit was checked against.
    fn entry(&mut self, index: usize) -> io::Result<impl Read + '_> {
        let entry = self.zip.by_index(index)?;
        let size = entry.size();
        // One more byte, so that the checksum is reached.
        Ok(entry.take(size.saturating_add(1)))
    }

    /// The header and samples as one text, if this is an Inspect log.
    pub fn inspect_log(
        &mut self,
        left_out: &mut LeftOut,
        go_on: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<Option<File>> {
        let names = self.names();
        let is_inspect = names.iter().any(|name| name.starts_with("_journal/") || name == "summaries.json");
        let header =
            INSPECT_HEADERS.iter().find_map(|name| self.zip.index_for_name(name)).filter(|_| is_inspect);
        let Some(header) = header else { return Ok(None) };
        let mut joiner = Joiner::new(BufWriter::new(tempfile::tempfile()?), self.entry(header)?)?;
        let mut samples: Vec<_> =
            names.iter().zip(0..).filter(|(name, _)| name.starts_with("samples/")).collect();
        samples.sort_by_key(|(name, _)| (name.len(), *name));
        for (name, index) in samples {
            go_on()?;
            let epoch = name.rsplit_once("_epoch_").and_then(|(_, rest)| rest.strip_suffix(".json"));
            let added = match epoch {
                Some(epoch) if epoch.ends_with("/sample") => {
                    Err(io::Error::other("chunked samples are not read"))
                }
                Some(epoch) if !epoch.contains('/') => {
                    self.entry(index).and_then(|entry| joiner.add(name, entry))
                }
                _ => Ok(()),
            };
            left_out.extend(added.err().map(|error| (name.clone(), error.to_string())));
        }
        rewound(joiner).map(Some)
    }

    /// Writes out every entry that could be read as text, or unpacked to text.
    pub fn unpack(
        &mut self,
        left_out: &mut LeftOut,
        go_on: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("fathom-").tempdir()?;
        for (index, name) in self.names().into_iter().enumerate() {
            go_on()?;
            left_out
                .extend(self.write_out(index, folder.path()).err().map(|error| (name, error.to_string())));
        }
        Ok(folder)
    }

    fn write_out(&mut self, index: usize, folder: &Path) -> io::Result<()> {
        let (path, is_dir, is_link) = {
            let about = self.zip.by_index_raw(index)?;
            (about.enclosed_name(), about.is_dir(), about.is_symlink())
        };
        let path = path.ok_or_else(|| io::Error::other("its name leads out of the archive"))?;
        if is_dir || path.starts_with("__MACOSX") {
            return Ok(());
        }
        if is_link {
            return Err(io::Error::other("it is a link"));
        }
        let (mut entry, mut start) = (self.entry(index)?, Vec::new());
        entry.by_ref().take(256).read_to_end(&mut start)?;
        let is_utf16 = matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if start.contains(&0) && !is_utf16 && !is_zip(&start) && !is_compressed(&start) {
            return Err(io::Error::other(NOT_TEXT));
        }
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create_new(&path)?;
        let written = io::copy(&mut start.as_slice().chain(entry), &mut file);
        written.map(drop).inspect_err(|_| drop(fs::remove_file(&path)))
    }
}

/// The file, if it is a zip archive.
pub fn open_if_zip(path: &Path) -> io::Result<Option<File>> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(4).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(is_zip(&start).then_some(file))
}
