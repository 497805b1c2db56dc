//! A whole study as one file, for a colleague or a backup.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use fathom_store::{LeftOut, PACKED_FILES, Shown, Store, WorkFolder, time_for_name};
use fathom_study::pack_file::edition_of;
use fathom_study::{Error, Result, recovery};
use fathom_trace::text::counted;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::{Packed, Publisher, whole_file};

impl Publisher {
    /// A damaged study is refused. A pack that is at `path` already is replaced only by a later one of the same
    /// study; any other is kept beside it.
    pub fn pack(&self, path: &Path) -> Result<Packed> {
        self.study.store().check_fully()?;
        if !self.study.store().is_read_only() && self.study.store().read(|reader| reader.is_behind())? {
            self.ingest.apply_edits()?;
        }
        let room = if self.study.store().is_read_only() {
            std::env::temp_dir()
        } else {
            self.study.folder().to_owned()
        };
        let copies = WorkFolder::within(&room)?;
        let (edition, left_out) = self.study.store().copy_for_packing(copies.path(), &self.shown()?)?;
        self.check_replaceable(path)?;
        let is_other = match edition_of(path) {
            Some(Some(earlier)) => !self.study.store().follows(&earlier)?,
            pack => pack.is_some(),
        };
        let earlier = whole_file::write(path, |out| {
            let mut zip = ZipWriter::new(out);
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
            let write = || {
                zip.set_comment(serde_json::to_string(&edition)?)?;
                for name in PACKED_FILES {
                    zip.start_file(name, options.compression_level(Some(1)).large_file(true))?;
                    io::copy(&mut File::open(copies.join(name))?, &mut zip)?;
                }
                io::Write::flush(zip.finish()?)?;
                is_other.then(|| set_aside(path)).transpose()
            };
            write().map_err(|error| Error::unwritable(path, error))
        })?;
        let [runs, _, labels] = self.study.store().read(|reader| reader.counts())?;
        Ok(Packed { file: path.display().to_string(), runs, labels, remarks: remarks(left_out, earlier) })
    }

    fn shown(&self) -> Result<Shown> {
        let mut quotes = self.study.notes_with_attached_quotes()?;
        for label in self
            .study
            .store()
            .edits()?
            .all_labels()?
            .into_iter()
            .filter(|it| !it.removed && it.anchor.is_some())
        {
            quotes.extend(self.study.is_attached(&label)?.then_some(label.id));
        }
        let replaced_texts = self.study.replaced_texts()?.into_iter().map(|it| it.id).collect();
        Ok(Shown { quotes, replaced_texts, mappings: self.ingest.mappings_in_use()? })
    }

    /// Makes a study in `folder`, which must have none. Follow it with [`fathom_study::Study::open`].
    pub fn unpack(path: &Path, folder: &Path) -> Result<()> {
        if Store::exists(folder) {
            return Err(Error::bad_input(format!(
                "There is a study in {} already. Choose a new folder with --study.",
                folder.display()
            )));
        }
        let unpack = || -> fathom_store::Result<()> {
            let mut zip = ZipArchive::new(File::open(path)?).map_err(|_| not_packed())?;
            fs::create_dir_all(folder)?;
            let unpacked = WorkFolder::within(folder)?;
            for name in PACKED_FILES {
                let mut entry = zip.by_name(name).map_err(|_| not_packed())?;
                if entry.size() > fathom_formats::limits::most_unpacked(entry.compressed_size()) {
                    return Err(io::Error::other("it expands too far to be a study").into());
                }
                let size = entry.size();
                let mut out = File::create(unpacked.join(name))?;
                io::copy(&mut io::Read::take(&mut entry, size + 1), &mut out).map_err(|error| {
                    let is_of_the_disk = error.raw_os_error().is_some();
                    if is_of_the_disk { error } else { io::Error::other(format!("it is damaged ({error})")) }
                })?;
            }
            Store::take_in(unpacked.path(), folder)
        };
        unpack().map_err(|error| Error::bad_input(format!("{} cannot be unpacked: {error}", path.display())))
    }
}

/// Gives the pack's new name.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let kept = path.with_extension(format!("before-{}.fathom", time_for_name()));
    fs::rename(path, &kept).map(|()| kept)
}

fn remarks(LeftOut { quotes, stories }: LeftOut, earlier: Option<PathBuf>) -> Vec<String> {
    let remarks = [
        (quotes > 0).then(|| {
            format!("Left out {} that no source of the study holds any more.", counted(quotes, "quote"))
        }),
        (stories > 0)
            .then(|| format!("Left out {} with quotes of removed sources.", recovery::stories(stories))),
        earlier.map(|kept| {
            format!("The pack that was there may hold work that this one lacks. It is now {}", kept.display())
        }),
    ];
    remarks.into_iter().flatten().collect()
}

fn not_packed() -> io::Error {
    io::Error::other("it is not a whole file from fathom pack")
}
