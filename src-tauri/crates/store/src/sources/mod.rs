//! The text of imported files, kept whole and compressed.

mod frames;
mod hash;
mod layout;
mod storing;
mod sweep;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::io::{BufRead, Read, Write};
use std::path::Path;

use fathom_trace::Key;
use rusqlite::Connection;

use crate::compressing::{Packed, Packer};
use crate::files::{Files, SOURCES};
use crate::safety::tally::{Expected, Tally};
use crate::{Database, Error, FORMAT_VERSION, Fault, Result, db};
pub(crate) use frames::{Extent, FRAME_BYTES, RecentFrames, extents};
use frames::{FRAME_BITS, Frame};
use hash::{Hash, SourceHasher};
pub(crate) use sweep::delete_unseen;

/// Each format that changed the sources, and the changes.
const MIGRATIONS: [(i64, &str); 4] = [
    (1, include_str!("../schema/sources.sql")),
    (3, include_str!("../schema/sources-3.sql")),
    (7, include_str!("../schema/sources-7.sql")),
    (8, include_str!("../schema/sources-8.sql")),
];
pub(crate) const SOURCES_FORMAT: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

/// A source at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    pub number: i64,
    pub path: String,
    pub source: i64,
    pub hash: String,
    /// Tells apart the versions at one path, and stays the same as one of them grows.
    pub content: Key,
    pub bytes: u64,
    /// Why the file could not be read to its end.
    pub fault: Option<String>,
}

/// An open transaction: nothing is kept until [`Self::commit`].
pub struct Sources {
    db: Connection,
    files: Files,
    frames: RecentFrames,
    /// The rows of the frames that it holds are still empty.
    packer: RefCell<Option<Packer>>,
    /// The paths of the source files that were offered, changed or removed.
    touched: RefCell<BTreeSet<String>>,
    /// Pairs of sources of which the second was found to begin with the first.
    grown: RefCell<HashSet<(i64, i64)>>,
}

impl Sources {
    /// Brings the file to the current format, all or nothing.
    pub(crate) fn upgrade(path: &Path) -> Result<()> {
        let db = db::connect(path)?;
        let found = db::version(&db)?;
        let changes = MIGRATIONS.iter().filter(|(format, _)| *format > found).map(|(_, sql)| *sql);
        db::create(&db, &String::from_iter(changes), FORMAT_VERSION, || Ok(()))
    }

    pub(crate) fn begin(files: &Files) -> Result<Self> {
        let (expected, db) = (Expected::of(files, Database::Sources), files.connect(SOURCES)?);
        db.execute_batch("PRAGMA synchronous = FULL; BEGIN IMMEDIATE;")?;
        if let Some(fault) = expected.fault_of(&db, Database::Sources)? {
            return Err(files.damaged(Database::Sources, fault));
        }
        Ok(Self::of(db, files))
    }

    fn of(db: Connection, files: &Files) -> Self {
        let (frames, packer, touched, grown) = Default::default();
        Self { db, files: files.clone(), frames, packer, touched, grown }
    }

    fn broken(&self) -> Error {
        self.files.damaged(Database::Sources, Fault::Broken)
    }

    /// Gives a number that stands for the sources as they now are.
    pub fn commit(self) -> Result<i64> {
        self.finish_frames()?;
        if let Some(Error::Corrupt(_)) = self.frames.take_failure() {
            return Err(self.broken());
        }
        if self.db.total_changes() > 0 {
            db::run(&self.db, "UPDATE state SET changes = changes + 1", [])?;
        }
        let tally = Tally::of(&self.db, Database::Sources)?;
        self.db.execute_batch("COMMIT")?;
        tally.note(&self.files, Database::Sources);
        Ok(tally.token)
    }

    fn touch(&self, path: &str) {
        self.touched.borrow_mut().insert(path.to_owned());
    }

    /// Every path whose source files this transaction may have changed.
    pub fn touched_paths(&self) -> Vec<String> {
        self.touched.borrow().iter().cloned().collect()
    }

    /// The source file of a file that has not changed since.
    pub fn unchanged(&self, path: &str, signature: &str) -> Result<Option<i64>> {
        let sql = "SELECT number FROM sighting WHERE path = ? AND stamp = ? AND fault IS NULL";
        Ok(db::column(&self.db, sql, [path, signature])?.pop().inspect(|_| self.touch(path)))
    }

    /// Keeps `text` as far as it can be read, and gives its source file's number.
    pub fn add(&self, path: &str, signature: Option<&str>, text: impl Read) -> Result<i64> {
        let storing::Stored { source, fault, grown_from } = storing::store(self, path, text)?;
        self.grown.borrow_mut().extend(grown_from.map(|earlier| (earlier, source)));
        self.touch(path);
        self.forget_signature(path)?;
        let sql = "INSERT INTO sighting VALUES (NULL, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING number";
        let number = db::value(&self.db, sql, (path, source, signature, fault))?;
        // A file may start over, and be again what another version of it first was.
        let sql = "INSERT OR IGNORE INTO first_hash SELECT ?1, randomblob(32)
            FROM first_hash JOIN sighting ON sighting.number = sighting
            WHERE path = ?2 AND hash = (SELECT hash FROM source WHERE number = ?3)";
        db::run(&self.db, sql, (number, path, source)).map(|_| number)
    }

    /// Whether adding `later` showed that it begins with all of `earlier`. If not, it still may.
    pub fn has_grown(&self, earlier: &SourceFile, later: &SourceFile) -> bool {
        self.grown.borrow().contains(&(earlier.source, later.source))
    }

    fn frame_with(&self, hash: Hash) -> Result<Option<i64>> {
        Ok(db::column(&self.db, "SELECT number FROM frame WHERE hash = ?", (hash,))?.pop())
    }

    /// None if it is damaged or gone, so that no new text comes to rest on it.
    fn sound_frame(&self, number: i64) -> Result<Option<Frame>> {
        if let Some(frame) = self.frames.held(number) {
            return Ok(Some(frame));
        }
        self.finish_frame(number)?;
        match self.frames.get(&self.db, number) {
            Err(Error::Corrupt(_)) => Ok(None),
            frame => frame.map(Some),
        }
    }

    /// Makes a new frame, or gives one more text than it had.
    fn put_frame(&self, number: Option<i64>, hash: Hash, frame: Vec<u8>) -> Result<i64> {
        let number = match number {
            None => self.insert("INSERT INTO frame VALUES (NULL, ?, x'')", (hash,))?,
            Some(number) => {
                self.finish_frame(number)?;
                db::run(&self.db, "UPDATE frame SET hash = ?, data = x'' WHERE number = ?", (hash, number))?;
                number
            }
        };
        let mut packer = self.packer.take().map_or_else(|| Packer::new(FRAME_BITS), Ok)?;
        let earlier = packer.exchange(number, frame);
        self.packer.replace(Some(packer));
        earlier?.map_or(Ok(()), |packed| self.fill_frame(packed)).map(|()| number)
    }

    fn fill_frame(&self, (number, data): Packed) -> Result<()> {
        db::run(&self.db, "UPDATE frame SET data = ? WHERE number = ?", (data, number)).map(drop)
    }

    fn finish_frame(&self, number: i64) -> Result<()> {
        let sql = "SELECT EXISTS (SELECT 1 FROM frame WHERE number = ? AND length(data) = 0)";
        if db::value(&self.db, sql, [number])? { self.finish_frames() } else { Ok(()) }
    }

    /// What was added can be read only after this.
    pub fn finish_frames(&self) -> Result<()> {
        let Some(mut packer) = self.packer.take() else { return Ok(()) };
        std::iter::from_fn(|| packer.take().transpose()).try_for_each(|packed| self.fill_frame(packed?))
    }

    fn insert(&self, sql: &str, params: impl rusqlite::Params) -> Result<i64> {
        Ok(self.db.prepare_cached(sql)?.insert(params)?)
    }

    /// Oldest first, so the last at each path is the version that was last seen on disk.
    pub fn source_files(&self) -> Result<Vec<SourceFile>> {
        self.source_files_where("true", [])
    }

    /// Those of [`Self::source_files`] that are at any of `paths`.
    pub fn source_files_at(&self, paths: &[String]) -> Result<Vec<SourceFile>> {
        self.source_files_where("path IN rarray(?)", (db::texts(paths),))
    }

    fn source_files_where(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<SourceFile>> {
        let sql = format!("SELECT sighting.number, path, source, hex(source.hash), hex(coalesce(first_hash.hash, source.hash)),
                bytes, fault
            FROM sighting JOIN source ON source.number = source LEFT JOIN first_hash ON sighting = sighting.number
            WHERE {condition} ORDER BY 1");
        db::rows(&self.db, &sql, params, |row| {
            let (number, path, source, hash, first, bytes, fault): (_, _, _, _, String, i64, _) =
                row.try_into()?;
            Ok(SourceFile {
                number,
                path,
                source,
                hash,
                content: Key::of(&[&first]),
                bytes: bytes as u64,
                fault,
            })
        })
    }

    /// Gives an earlier source file the text of a later one, which it then stands for.
    pub fn carry_on(&self, earlier: i64, later: &SourceFile) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO first_hash
            SELECT sighting.number, hash FROM sighting JOIN source ON source.number = source WHERE sighting.number = ?";
        db::run(&self.db, sql, [earlier])?;
        let signature: Option<String> =
            db::value(&self.db, "SELECT stamp FROM sighting WHERE number = ?", [later.number])?;
        self.remove(later.number)?;
        let sql = "UPDATE sighting SET source = ?, stamp = ?, fault = ? WHERE number = ?";
        db::run(&self.db, sql, (later.source, signature, &later.fault, earlier)).map(drop)
    }

    /// Makes a source file the latest of all, and gives its new number.
    pub fn renumber(&self, source_file: i64) -> Result<i64> {
        let sql = "UPDATE sighting SET number = (SELECT max(number) + 1 FROM sighting) WHERE number = ?
            RETURNING number, path";
        let (number, path): (i64, String) = self.db.query_row(sql, [source_file], |row| row.try_into())?;
        self.touch(&path);
        db::run(&self.db, "UPDATE first_hash SET sighting = ? WHERE sighting = ?", [number, source_file])?;
        Ok(number)
    }

    /// Its text stays until a [`Self::sweep`], as someone may be reading a run of it.
    pub fn remove(&self, source_file: i64) -> Result<()> {
        db::run(&self.db, "DELETE FROM first_hash WHERE sighting = ?", [source_file])?;
        let sql = "DELETE FROM sighting WHERE number = ? RETURNING path";
        db::column::<String>(&self.db, sql, [source_file])?.iter().for_each(|path| self.touch(path));
        Ok(())
    }

    /// Gives the versions at one path another path. One that is there already stays as it is.
    pub fn relocate(&self, from: &str, to: &str) -> Result<()> {
        [from, to].into_iter().for_each(|path| self.touch(path));
        db::run(&self.db, "UPDATE OR IGNORE sighting SET path = ? WHERE path = ?", [to, from])?;
        let doubles = db::column(&self.db, "SELECT number FROM sighting WHERE path = ?", [from])?;
        doubles.into_iter().try_for_each(|source_file| self.remove(source_file))
    }

    /// What a restored source file had before: why it was cut short, and the hash that it first had.
    pub(crate) fn set_history(
        &self,
        source_file: i64,
        fault: Option<String>,
        first: Option<Vec<u8>>,
    ) -> Result<()> {
        db::run(&self.db, "UPDATE sighting SET fault = ? WHERE number = ?", (fault, source_file))?;
        db::run(&self.db, "REPLACE INTO first_hash SELECT ?1, ?2 WHERE ?2 NOT NULL", (source_file, first))
            .map(drop)
    }

    pub(crate) fn import_later(&self, path: &str) -> Result<()> {
        db::run(&self.db, "INSERT OR IGNORE INTO to_import VALUES (?)", [path]).map(drop)
    }

    pub fn clear_to_import(&self) -> Result<()> {
        db::run(&self.db, "DELETE FROM to_import", []).map(drop)
    }

    /// Has the file read again, even if its size and time say that it is unchanged.
    pub fn forget_signature(&self, path: &str) -> Result<()> {
        db::run(&self.db, "UPDATE sighting SET stamp = NULL WHERE path = ?", [path]).map(drop)
    }

    /// Deletes the texts that no source file has, but for those `in_use`.
    pub fn sweep(&self, in_use: impl Iterator<Item = i64>) -> Result<()> {
        let sql = "DELETE FROM released WHERE source NOT IN rarray(?) RETURNING source";
        delete_unseen(&self.db, &self.frames, db::column(&self.db, sql, (db::list(in_use),))?).map(drop)
    }

    /// A source's text, with a few frames in memory at a time.
    pub fn text(&self, source: i64) -> impl BufRead + '_ {
        self.frames.text(&self.db, source, 0..u64::MAX)
    }
}

/// Writes out the text of some extents, whatever the format of the database.
pub(crate) fn write_out(db: &Connection, extents: &[Extent], out: &mut dyn Write) -> Result<()> {
    let recent = RecentFrames::default();
    extents.iter().try_for_each(|extent| Ok(out.write_all(extent.within(&recent.get(db, extent.frame)?))?))
}

/// Whether the extents add up to the text that has this hash.
pub(crate) fn add_up_to(db: &Connection, extents: &[Extent], hash: &str) -> Result<bool> {
    let mut hasher = SourceHasher::default();
    write_out(db, extents, &mut hasher)?;
    Ok(blake3::Hash::from(hasher.finish()).to_hex().eq_ignore_ascii_case(hash))
}
