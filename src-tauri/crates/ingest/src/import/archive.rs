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
const TOO_MANY_ENTRIES: &str = "it is over the limit of 200,000 entries for one archive; unpack it first";
/// Deep enough for a zip of a folder that holds a zip of `.eval` files.
pub const MAX_LEVELS: usize = 3;
/// Entries that mark an Inspect log. One that is still being written has only the second.
const INSPECT_HEADERS: [&str; 2] = ["header.json", "_journal/start.json"];

/// An entry's name, and why it was left out.
pub type LeftOut = Vec<(String, String)>;

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// How much more an archive may hold, at any depth.
pub struct Room {
    bytes: u64,
    entries: usize,
}

impl Room {
    pub fn for_archive(packed_bytes: u64) -> Self {
        Self { bytes: most_unpacked(packed_bytes), entries: MAX_ENTRIES }
    }

    fn fill(&mut self, bytes: u64) -> io::Result<()> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(|| io::Error::other(EXPANDS_TOO_FAR))?;
        Ok(())
    }

    /// With as much of `text` as can be read.
    fn fill_with(&mut self, mut text: impl Read, go_on: &dyn Fn() -> io::Result<()>) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 18];
        while let Ok(length @ 1..) = text.read(&mut buffer) {
            self.fill(length as u64).and_then(|()| go_on())?;
        }
        Ok(())
    }
}

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
}

impl Archive {
    pub fn open(file: File) -> io::Result<Self> {
        let damaged =
            |error| io::Error::other(format!("it is a zip archive that is cut off or damaged ({error})"));
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.index_for_name("[Content_Types].xml").is_some() {
            return Err(io::Error::other("it is an Office document; save a spreadsheet as CSV"));
        }
        if fathom_store::PACKED_FILES.iter().all(|name| zip.index_for_name(name).is_some()) {
            return Err(io::Error::other(
                "it is a packed study; open it with fathom unpack and a new --study",
            ));
        }
        Ok(Self { zip })
    }

    /// Counts it against the limits, with every archive and compressed file in it, and stops at the first that is
    /// passed. An entry that cannot be read is reported when it is unpacked.
    pub fn measure(
        &mut self,
        room: &mut Room,
        level: usize,
        go_on: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<()> {
        room.entries =
            room.entries.checked_sub(self.zip.len()).ok_or_else(|| io::Error::other(TOO_MANY_ENTRIES))?;
        let sizes = (0..self.zip.len()).filter_map(|index| Some(self.zip.by_index_raw(index).ok()?.size()));
        room.fill(sizes.fold(0, u64::saturating_add))?;
        for index in 0..self.zip.len() {
            go_on()?;
            let (Ok(mut entry), mut start) = (self.entry(index), Vec::new()) else { continue };
            let is_readable = entry.by_ref().take(4).read_to_end(&mut start).is_ok();
            let mut entry = start.as_slice().chain(entry);
            if is_readable && is_compressed(&start) {
                room.fill_with(fathom_formats::unpacked(entry)?, go_on)?;
            } else if is_zip(&start) && level < MAX_LEVELS {
                let mut inner = tempfile::tempfile()?;
                if let Ok(mut inner) = io::copy(&mut entry, &mut inner).and_then(|_| Self::open(inner)) {
                    inner.measure(room, level + 1, go_on)?;
                }
            }
        }
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        let names = self.zip.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned());
        names.collect()
    }

    /// Never longer than the archive declares, which is what the limit was checked against.
    fn entry(&mut self, index: usize) -> io::Result<impl Read + '_> {
        let entry = self.zip.by_index(index)?;
        let (size, packed_bytes) = (entry.size(), entry.compressed_size());
        // One more byte, so that the checksum is reached.
        Ok(fathom_formats::limited(entry.take(size.saturating_add(1)), packed_bytes))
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
pub fn if_zip(mut file: File) -> io::Result<Option<File>> {
    let mut start = Vec::new();
    file.by_ref().take(4).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(is_zip(&start).then_some(file))
}
