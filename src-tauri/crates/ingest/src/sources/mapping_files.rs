//! Mappings as files: one mapping, or a list in which each says which columns it is `for`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use fathom_study::{Error, Result};
use fathom_trace::{MappedTable, Mapping, short_id};
use serde_json::{Map, Value};

use crate::Ingest;
use crate::import::{Member, UNDER, sample, users_mapping};

/// An import uses a file whose name ends so.
pub const MAPPING_FILE: &str = "fathom-mapping.json";
const FOR: &str = "for";

/// `path` is what the user calls `file`.
fn read(file: io::Result<File>, path: &Path) -> Result<Vec<(Option<String>, Mapping)>> {
    let parse = || -> std::result::Result<_, Box<dyn std::error::Error>> {
        let text = io::read_to_string(fathom_formats::open_text(file?)?)?;
        let all: Vec<Map<String, Value>> = if text.trim_start().starts_with('[') {
            serde_json::from_str(&text)?
        } else {
            vec![serde_json::from_str(&text)?]
        };
        let one = |mut members: Map<String, Value>| {
            let columns = members.remove(FOR).map(serde_json::from_value).transpose()?;
            Ok::<_, serde_json::Error>((columns, serde_json::from_value(members.into())?))
        };
        Ok(all.into_iter().map(one).collect::<std::result::Result<_, _>>()?)
    };
    parse().map_err(|why| Error::bad_input(format!("The mapping {} cannot be read: {why}", path.display())))
}

impl Ingest {
    /// For a file that is named on the command line.
    pub fn read_mappings(path: &Path) -> Result<Vec<Mapping>> {
        Ok(read(File::open(path), path)?.into_iter().map(|(_, mapping)| mapping).collect())
    }

    /// The keys of the user's mappings that some source is read by.
    pub fn mappings_in_use(&self) -> Result<Vec<String>> {
        Ok(self.study.store().read(|reader| {
            let (mappings, mut used) = (reader.mappings()?, Vec::new());
            let files = if mappings.is_empty() { Vec::new() } else { reader.files()? };
            let shapes = files.into_iter().filter_map(|file| file.shape);
            for (shape, _) in BTreeMap::from_iter(shapes) {
                let files = reader.files_of_shape(shape)?;
                let members = Vec::from_iter(files.iter().filter_map(|(file, bytes)| {
                    let (_, columns) = file.shape.as_ref()?;
                    Some(Member { path: &file.path, columns, source: file.source, bytes: *bytes })
                }));
                let columns = Vec::from_iter(members.iter().map(|it| it.columns));
                let samples = sample(&members, |source| reader.text_of_source(source));
                used.extend(users_mapping(&mappings, &columns, &samples).map(|it| it.columns.clone()));
            }
            Ok(used)
        })?)
    }

    /// The content of a mapping file that says how the sources at or under `paths` are read.
    pub fn mapping_file_for(&self, paths: &[PathBuf]) -> Result<Vec<Map<String, Value>>> {
        let (mut files, mut all) = (self.files_under(paths)?, Vec::new());
        files.sort_by(|a, b| a.shape.cmp(&b.shape));
        files.dedup_by_key(|file| file.shape.as_ref().map(|(key, _)| *key));
        for (key, columns) in files.into_iter().filter_map(|file| file.shape) {
            let mapping = self.study.store().read(|reader| reader.reading(key))?.unwrap_or_default().mapping;
            let mut members = Map::from_iter([(FOR.to_owned(), columns.into())]);
            if let Value::Object(own) = serde_json::to_value(mapping).map_err(io::Error::from)? {
                members.extend(own);
            }
            all.push(members);
        }
        if all.is_empty() {
            return Err(Error::bad_input("These files are all in known formats, which need no mapping."));
        }
        Ok(all)
    }

    /// Applies each version of a mapping file only once, so that it does not undo later changes in the window.
    pub(crate) fn adopt_mapping_file(&self, file: io::Result<File>, path: &Path) -> Result<()> {
        let folder = path.parent().unwrap_or(path).display();
        let tables = read(file, path)?.into_iter().enumerate().map(|(at, (columns, mapping))| MappedTable {
            // A path may end in any number of slashes, which keeps several mappings for one folder apart.
            columns: columns.unwrap_or_else(|| format!("{UNDER}{folder}{}", "/".repeat(at))),
            mapping,
        });
        let tables: Vec<_> = tables.collect();
        let version = short_id(&[&serde_json::to_string(&tables).map_err(io::Error::from)?]);
        Ok(self.study.store().edits()?.adopt_mappings(&path.to_string_lossy(), &version, &tables)?)
    }
}
