//! Sound sources for a restore. They are too large to back up, so each copy that still matches its hash is saved,
//! and the other files are imported again from where they were.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Seek;
use std::path::Path;

use rusqlite::Connection;

use super::Fault;
use super::restore::{open_damaged, readable_rows};
use crate::files::{Files, RUNS, SOURCES};
use crate::sources::{Extent, FRAME_BYTES};
use crate::{Result, Sources, WorkFolder, sources};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourcesRemedy {
    /// How many files have a copy that is whole.
    pub saved: usize,
    /// Files whose copy is lost, and that are still on disk.
    pub to_import: BTreeSet<String>,
    /// Files, or earlier versions of them, of which no copy is left.
    pub lost: BTreeSet<String>,
}

/// A version of a file that the study is known to have had.
struct Known {
    number: i64,
    path: String,
    source: i64,
    hash: String,
}

/// Writes the sources into `work`. Without that, it only says what they would hold.
pub fn draft(files: &Files, fault: Option<Fault>, work: Option<&WorkFolder>) -> Result<SourcesRemedy> {
    let damaged = open_damaged(&files.path(SOURCES));
    let known = known_versions(files, damaged.as_ref().filter(|_| fault != Some(Fault::Foreign)));
    let latest: HashMap<_, _> = known.iter().map(|it| (&it.path, &it.hash)).collect();
    let begin = |work: &WorkFolder| {
        Sources::upgrade(&work.join(SOURCES))?;
        Sources::begin(&Files::at(work.path())?)
    };
    let (draft, remains) = (work.map(begin).transpose()?, damaged.as_ref().map(Remains::of));
    let (mut remedy, mut saved) = (SourcesRemedy::default(), HashSet::new());
    for version in &known {
        match remains.as_ref().and_then(|remains| Some((remains, remains.extents_of(version)?))) {
            Some((remains, extents)) => {
                saved.insert(&version.path);
                if let Some((draft, work)) = draft.as_ref().zip(work) {
                    remains.copy(version, &extents, draft, work)?;
                }
            }
            None if *latest[&version.path] == version.hash && is_on_disk(&version.path) => {
                remedy.to_import.insert(version.path.clone());
            }
            None => drop(remedy.lost.insert(version.path.clone())),
        }
    }
    if let Some(draft) = draft {
        remedy.to_import.iter().try_for_each(|path| draft.import_later(path))?;
        draft.commit()?;
    }
    Ok(SourcesRemedy { saved: saved.len(), ..remedy })
}

/// The file itself, or an archive that holds it.
fn is_on_disk(path: &str) -> bool {
    Path::new(path).ancestors().any(Path::is_file)
}

/// Oldest first. The derived data lists the files too, so either list may be lost.
fn known_versions(files: &Files, damaged: Option<&Connection>) -> Vec<Known> {
    let read = |db: &Connection, sql| {
        readable_rows(db, sql, |row| {
            let (number, path, source, hash) = row.try_into()?;
            Ok(Known { number, path, source, hash })
        })
    };
    let sql =
        "SELECT sighting.number, path, source, hex(hash) FROM sighting JOIN source ON source.number = source";
    let mut known = damaged.map(|db| read(db, sql)).unwrap_or_default();
    let derived = open_damaged(&files.path(RUNS));
    known.extend(derived.iter().flat_map(|db| read(db, "SELECT number, path, source, hash FROM file")));
    let mut seen = HashSet::new();
    known.retain(|it| seen.insert((it.path.clone(), it.hash.clone())));
    known.sort_by_key(|it| it.number);
    known
}

struct Remains<'a> {
    db: &'a Connection,
    /// The frames, by the hash of a source that has no other. Most sources have just one.
    lone_frames: OnceCell<HashMap<String, i64>>,
}

impl<'a> Remains<'a> {
    fn of(db: &'a Connection) -> Self {
        Self { db, lone_frames: OnceCell::new() }
    }

    /// None unless they add up to the very text.
    fn extents_of(&self, version: &Known) -> Option<Vec<Extent>> {
        let is_whole =
            |extents: &Vec<Extent>| sources::add_up_to(self.db, extents, &version.hash).unwrap_or(false);
        sources::extents(self.db, version.source).ok().filter(is_whole).or_else(|| {
            let lone = self.lone_frames.get_or_init(|| {
                let keyed = |row: &rusqlite::Row| {
                    Ok((blake3::hash(&row.get::<_, [u8; 32]>(0)?).to_hex().to_uppercase(), row.get(1)?))
                };
                let ways = ["", "NOT INDEXED"].map(|way| format!("SELECT hash, number FROM frame {way}"));
                ways.iter().flat_map(|sql| readable_rows(self.db, sql, keyed)).collect()
            });
            Some(vec![Extent::whole(*lone.get(&version.hash)?, FRAME_BYTES)]).filter(is_whole)
        })
    }

    fn copy(&self, version: &Known, extents: &[Extent], draft: &Sources, work: &WorkFolder) -> Result<()> {
        let mut text = tempfile::tempfile_in(work.path())?;
        sources::write_out(self.db, extents, &mut text)?;
        text.rewind()?;
        let sql = "SELECT stamp, fault, hash FROM sighting LEFT JOIN first_hash ON sighting = number
            WHERE number = ? AND path = ?";
        let details = self.db.query_row(sql, (version.number, &version.path), |row| row.try_into());
        let (signature, fault, first_hash): (Option<String>, _, _) = details.unwrap_or_default();
        draft.set_history(draft.add(&version.path, signature.as_deref(), text)?, fault, first_hash)
    }
}
