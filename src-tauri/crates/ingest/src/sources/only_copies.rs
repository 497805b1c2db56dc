//! Which of the study's copies could not be imported again.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use fathom_store::File;
use fathom_study::Result;

use crate::Ingest;
use crate::import::{begins_with, file_signature};

impl Ingest {
    /// The paths of those of `files` whose text Fathom finds neither on disk nor in a source that stays.
    pub(super) fn only_copies(&self, files: &[File]) -> Result<Vec<String>> {
        let going = HashSet::<_>::from_iter(files.iter().map(|it| it.number));
        Ok(self.study.store().read(|reader| {
            let staying = reader.files()?.into_iter().filter(|file| !going.contains(&file.number));
            let staying = HashSet::<_>::from_iter(staying.map(|file| file.source));
            let signatures = HashMap::<_, _>::from_iter(reader.signatures()?);
            let is_on_disk = |file: &File| -> std::io::Result<bool> {
                let metadata = fs::metadata(&file.path)?;
                if !metadata.is_file()
                    || file_signature(&metadata).is_some_and(|it| signatures.get(&file.number) == Some(&it))
                {
                    return Ok(metadata.is_file());
                }
                let text = fathom_formats::open_text(self.study.files().open(Path::new(&file.path))?)?;
                begins_with(text, reader.text_of_source(file.source))
            };
            let only = files.iter().filter(|file| {
                !staying.contains(&file.source) && !file.is_demo && !is_on_disk(file).unwrap_or(false)
            });
            let mut paths = Vec::from_iter(only.map(|file| file.path.clone()));
            paths.dedup();
            Ok(paths)
        })?)
    }
}
