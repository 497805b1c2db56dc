//! What has to leave the derived data, and what has to be read into it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use fathom_analysis::link::link_keys;
use fathom_store::{File, SourceFile, Sources, Store, Writer};
use fathom_study::Result;
use fathom_trace::{EntryKind, Key};

use super::kept_claims::KeptClaims;
use super::shapes::Shapes;

/// The files that were derived and the source files, at every path where the two may differ or bear on each other.
pub fn to_compare(
    sources: &Sources,
    shapes: &Shapes,
    is_behind: bool,
    store: &Store,
) -> Result<(Vec<File>, Vec<SourceFile>)> {
    if !is_behind && shapes.values().all(Option::is_none) {
        let paths = sources.touched_paths();
        let (files, source_files) =
            (store.read(|reader| reader.files_at(&paths))?, sources.source_files_at(&paths)?);
        // A file in no known format has a say in how all the others of its shape are read.
        let changes = Changes::between(&files, source_files.clone());
        if changes.stale.iter().all(|file| file.shape.is_none())
            && changes.unread.iter().all(|source_file| shapes.contains_key(&source_file.number))
        {
            return Ok((files, source_files));
        }
    }
    Ok((store.read(|reader| reader.files())?, sources.source_files()?))
}

pub struct Changes<'a> {
    /// Removed, grown, or to be read in another way.
    pub stale: Vec<&'a File>,
    /// Oldest first.
    pub unread: Vec<SourceFile>,
    /// Unchanged.
    pub current: Vec<(&'a File, SourceFile)>,
}

impl<'a> Changes<'a> {
    pub fn between(files: &'a [File], source_files: Vec<SourceFile>) -> Self {
        let mut left: HashMap<_, _> = files.iter().map(|file| (file.number, file)).collect();
        let (mut unread, mut current) = (Vec::new(), Vec::new());
        for source_file in source_files {
            match left.get(&source_file.number).copied().filter(|file| file.is_of(&source_file)) {
                Some(file) => {
                    left.remove(&file.number);
                    current.push((file, source_file));
                }
                None => unread.push(source_file),
            }
        }
        Self { stale: left.into_values().collect(), unread, current }
    }

    pub fn is_empty(&self) -> bool {
        self.stale.is_empty() && self.unread.is_empty()
    }

    /// Has some current files read again, and gives their shapes by source file.
    pub fn read_again(&mut self, is_chosen: impl Fn(&File) -> bool) -> Vec<(i64, Option<(Key, String)>)> {
        let mut shapes = Vec::new();
        for (file, source_file) in self.current.extract_if(.., |(file, _)| is_chosen(file)) {
            shapes.push((source_file.number, file.shape.clone()));
            self.stale.push(file);
            self.unread.push(source_file);
        }
        self.unread.sort_by_key(|source_file| source_file.number);
        shapes
    }
}

/// What removed files were connected to.
#[derive(Default)]
pub struct Affected {
    /// Entries whose runs are out of date.
    pub entries: BTreeSet<i64>,
    /// Those of them that may take over the id of a removed entry.
    pub id_successors: BTreeSet<i64>,
    /// Folders that have lost a log.
    pub folders: BTreeSet<PathBuf>,
    pub has_lost_a_table: bool,
    /// If there are any, no claim has to be made afresh.
    pub kept_claims: Option<KeptClaims>,
}

pub fn remove(files: &[&File], writer: &Writer) -> Result<Affected> {
    let (mut affected, mut keys) = (Affected::default(), Vec::new());
    for file in files {
        writer.each_entry(file, |entry| {
            let own = link_keys(&entry);
            keys.extend(&own);
            writer.remove_link_keys(entry.number, &own)
        })?;
        let claims = writer.take_claims(file)?;
        affected.entries.extend(claims.iter().flat_map(|claim| [claim.subject, claim.target]));
        affected.entries.extend(writer.remove_file(file)?);
        affected.has_lost_a_table |= file.kind == Some(EntryKind::Row);
        let folder = Path::new(&file.path).parent().filter(|_| file.kind == Some(EntryKind::Log));
        affected.folders.extend(folder.map(Path::to_owned));
    }
    affected.id_successors = writer.entries_with_keys(&keys)?.into_iter().collect();
    affected.entries.extend(&affected.id_successors);
    Ok(affected)
}
