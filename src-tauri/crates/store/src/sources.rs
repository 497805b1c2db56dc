//! The text of imported files, kept whole as compressed frames.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use fathom_trace::Key;
use rusqlite::Connection;

use crate::compressing::{Packed, Packer};
use crate::files::{Files, SOURCES};
use crate::safety::tally::{Expected, Tally};
use crate::{Database, Error, FORMAT_VERSION, Fault, Result, db};

/// Each format that changed the sources, and the changes.
const MIGRATIONS: [(i64, &str); 3] = [
    (1, include_str!("schema/sources.sql")),
    (3, include_str!("schema/sources-3.sql")),
    (7, include_str!("schema/sources-7.sql")),
];
pub(crate) const SOURCES_FORMAT: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

/// Each line of a log repeats the ones before it, so frames are long, and the compressor sees all of one.
const FRAME_BITS: u32 = 22;
const FRAME_BYTES: u64 = 1 << FRAME_BITS;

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
    /// Some readers pass over a text that they cannot read, so damage is remembered until the commit.
    has_met_damage: Cell<bool>,
    /// The rows of the frames that it holds are still empty.
    packer: RefCell<Option<Packer>>,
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
        Ok(Self { db, files: files.clone(), has_met_damage: Cell::default(), packer: RefCell::default() })
    }

    pub fn commit(self) -> Result<()> {
        self.finish_frames()?;
        if self.has_met_damage.get() {
            return Err(self.files.damaged(Database::Sources, Fault::Broken));
        }
        if self.db.total_changes() > 0 {
            db::run(&self.db, "UPDATE state SET changes = changes + 1", [])?;
        }
        let tally = Tally::of(&self.db, Database::Sources)?;
        self.db.execute_batch("COMMIT")?;
        tally.note(&self.files, Database::Sources);
        Ok(())
    }

    /// The source file of a file that has not changed since.
    pub fn unchanged(&self, path: &str, signature: &str) -> Result<Option<i64>> {
        let sql = "SELECT number FROM sighting WHERE path = ? AND stamp = ? AND fault IS NULL";
        Ok(db::column(&self.db, sql, [path, signature])?.pop())
    }

    /// Keeps `text` as far as it can be read, and gives its source file's number.
    pub fn add(&self, path: &str, signature: Option<&str>, mut text: impl Read) -> Result<i64> {
        let (mut frames, mut hasher, mut bytes, mut fault) = (Vec::new(), blake3::Hasher::new(), 0, None);
        while fault.is_none() {
            // Most files are far smaller than a frame, and reading zeroes all the room that it is given.
            let mut frame = Vec::with_capacity(1 << 17);
            fault =
                text.by_ref().take(FRAME_BYTES).read_to_end(&mut frame).err().map(|error| error.to_string());
            if frame.is_empty() {
                break;
            }
            let (hash, length) = (*blake3::hash(&frame).as_bytes(), frame.len());
            let number = match db::column(&self.db, "SELECT number FROM frame WHERE hash = ?", (hash,))?.pop()
            {
                Some(number) => number,
                None => self.begin_frame(hash, frame)?,
            };
            hasher.update(&hash);
            frames.push((bytes, number));
            bytes += length as i64;
        }
        let source = self.source_of(*hasher.finalize().as_bytes(), bytes, &frames)?;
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

    fn begin_frame(&self, hash: [u8; 32], frame: Vec<u8>) -> Result<i64> {
        let number = self.insert("INSERT INTO frame VALUES (NULL, ?, x'')", (hash,))?;
        let mut packer = self.packer.take().map_or_else(|| Packer::new(FRAME_BITS), Ok)?;
        let earlier = packer.exchange(number, frame);
        self.packer.replace(Some(packer));
        earlier?.map_or(Ok(()), |packed| self.fill_frame(packed)).map(|()| number)
    }

    fn fill_frame(&self, (number, data): Packed) -> Result<()> {
        db::run(&self.db, "UPDATE frame SET data = ? WHERE number = ?", (data, number)).map(drop)
    }

    /// What was added can be read only after this.
    pub fn finish_frames(&self) -> Result<()> {
        let Some(mut packer) = self.packer.take() else { return Ok(()) };
        std::iter::from_fn(|| packer.take().transpose()).try_for_each(|packed| self.fill_frame(packed?))
    }

    fn source_of(&self, hash: [u8; 32], bytes: i64, frames: &[(i64, i64)]) -> Result<i64> {
        if let Some(known) = db::column(&self.db, "SELECT number FROM source WHERE hash = ?", (hash,))?.pop()
        {
            return Ok(known);
        }
        let source = self.insert("INSERT INTO source VALUES (NULL, ?, ?)", (hash, bytes))?;
        for (start, frame) in frames {
            db::run(&self.db, "INSERT INTO source_frame VALUES (?, ?, ?)", (source, start, frame))?;
        }
        Ok(source)
    }

    fn insert(&self, sql: &str, params: impl rusqlite::Params) -> Result<i64> {
        Ok(self.db.prepare_cached(sql)?.insert(params)?)
    }

    /// Oldest first, so the last at each path is the version that was last seen on disk.
    pub fn source_files(&self) -> Result<Vec<SourceFile>> {
        let sql = "SELECT sighting.number, path, source, hex(source.hash), hex(coalesce(first_hash.hash, source.hash)),
                bytes, fault
            FROM sighting JOIN source ON source.number = source LEFT JOIN first_hash ON sighting = sighting.number
            ORDER BY 1";
        db::rows(&self.db, sql, [], |row| {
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
        let sql = "UPDATE sighting SET number = (SELECT max(number) + 1 FROM sighting) WHERE number = ? RETURNING number";
        let number = db::value(&self.db, sql, [source_file])?;
        db::run(&self.db, "UPDATE first_hash SET sighting = ? WHERE sighting = ?", [number, source_file])?;
        Ok(number)
    }

    /// Its text stays until a [`Self::sweep`], as someone may be reading a run of it.
    pub fn remove(&self, source_file: i64) -> Result<()> {
        db::run(&self.db, "DELETE FROM first_hash WHERE sighting = ?", [source_file])?;
        db::run(&self.db, "DELETE FROM sighting WHERE number = ?", [source_file]).map(drop)
    }

    /// Gives the versions at one path another path. One that is there already stays as it is.
    pub fn relocate(&self, from: &str, to: &str) -> Result<()> {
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
        let sql =
            "SELECT number FROM source EXCEPT SELECT source FROM sighting EXCEPT SELECT value FROM rarray(?)";
        let unused = db::list(db::column(&self.db, sql, (db::list(in_use),))?);
        if !unused.is_empty() {
            db::run(&self.db, "DELETE FROM source_frame WHERE source IN rarray(?)", (unused.clone(),))?;
            db::run(&self.db, "DELETE FROM source WHERE number IN rarray(?)", (unused,))?;
            db::run(&self.db, "DELETE FROM frame WHERE number NOT IN (SELECT frame FROM source_frame)", [])?;
        }
        Ok(())
    }

    /// A source's text, one frame in memory at a time.
    pub fn text(&self, source: i64) -> impl BufRead + '_ {
        let (db, has_met_damage) = (&self.db, Some(&self.has_met_damage));
        Frames { db, source, next: 0, frame: Cursor::default(), has_met_damage }
    }
}

pub(crate) fn text(db: &Connection, source: i64) -> impl BufRead + '_ {
    Frames { db, source, next: 0, frame: Cursor::default(), has_met_damage: None }
}

pub(crate) fn frame(db: &Connection, number: i64) -> Result<Vec<u8>> {
    unpacked(&db::value::<Vec<u8>>(db, "SELECT data FROM frame WHERE number = ?", [number])?)
}

/// Fails unless the frame matches its checksum.
fn unpacked(data: &[u8]) -> Result<Vec<u8>> {
    zstd::bulk::decompress(data, FRAME_BYTES as usize)
        .map_err(|error| Error::Corrupt(format!("{SOURCES}: {error}")))
}

/// The frame that holds `offset`, and where it starts.
fn frame_at(db: &Connection, source: i64, offset: u64) -> Result<Option<(u64, Vec<u8>)>> {
    let sql = "SELECT start, data FROM source_frame JOIN frame ON frame.number = frame
        WHERE source = ?1 AND start <= ?2 AND ?2 < (SELECT bytes FROM source WHERE number = ?1)
        ORDER BY start DESC LIMIT 1";
    let mut frames = db::rows(db, sql, (source, offset as i64), |row| {
        let data = row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?;
        Ok((row.get::<_, i64>(0)? as u64, unpacked(data)?))
    })?;
    Ok(frames.pop())
}

/// The last few frames that were read, as neighbouring records share one.
#[derive(Default)]
pub(crate) struct RecentFrames(RefCell<VecDeque<(i64, u64, Vec<u8>)>>);

impl RecentFrames {
    /// Enough for a file's heading, a record, and its dataset.
    const KEPT: usize = 3;

    pub fn read(&self, db: &Connection, source: i64, mut range: Range<u64>) -> Result<Vec<u8>> {
        let (mut bytes, mut recent) = (Vec::new(), self.0.borrow_mut());
        while !range.is_empty() {
            let held = recent.iter().position(|(of, start, frame)| {
                *of == source && (*start..start + frame.len() as u64).contains(&range.start)
            });
            let found = match held {
                Some(held) => recent.remove(held).map(|(_, start, frame)| (start, frame)),
                None => frame_at(db, source, range.start)?,
            };
            let Some((start, frame)) = found else { break };
            let end = range.end.min(start + frame.len() as u64);
            bytes.extend_from_slice(&frame[(range.start - start) as usize..(end - start) as usize]);
            range.start = end;
            recent.push_front((source, start, frame));
            recent.truncate(Self::KEPT);
        }
        Ok(bytes)
    }
}

struct Frames<'a> {
    db: &'a Connection,
    source: i64,
    /// The offset that follows `frame`.
    next: u64,
    frame: Cursor<Vec<u8>>,
    has_met_damage: Option<&'a Cell<bool>>,
}

impl BufRead for Frames<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let noted = |error| {
            if let (Error::Corrupt(_), Some(has_met_damage)) = (&error, self.has_met_damage) {
                has_met_damage.set(true);
            }
            io::Error::other(error)
        };
        if self.frame.fill_buf()?.is_empty()
            && let Some((start, frame)) = frame_at(self.db, self.source, self.next).map_err(noted)?
        {
            let skipped = self.next - start;
            self.next = start + frame.len() as u64;
            self.frame = Cursor::new(frame);
            self.frame.set_position(skipped);
        }
        self.frame.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.frame.consume(amount);
    }
}

impl Read for Frames<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.frame.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources() -> Sources {
        let db = Connection::open_in_memory().unwrap();
        MIGRATIONS.iter().for_each(|(_, sql)| db.execute_batch(sql).unwrap());
        let files = Files::at(Path::new("unused")).unwrap();
        Sources { db, files, has_met_damage: Cell::default(), packer: RefCell::default() }
    }

    #[test]
    fn any_range_of_a_source_comes_back_exactly() {
        let text: Vec<u8> = (0..FRAME_BYTES * 2 + 100).map(|n| (n % 251) as u8).collect();
        let sources = sources();
        sources.add("/a", None, text.as_slice()).unwrap();
        sources.finish_frames().unwrap();
        let recent = RecentFrames::default();
        for range in [0..0, 5..9, FRAME_BYTES - 3..FRAME_BYTES + 3, 7..text.len() as u64] {
            let expected = &text[range.start as usize..range.end as usize];
            assert!(recent.read(&sources.db, 1, range.clone()).unwrap() == expected, "{range:?}");
        }
    }

    #[test]
    fn a_copy_and_a_grown_file_share_frames() {
        let text = vec![b'x'; FRAME_BYTES as usize + 1];
        let sources = sources();
        let added = [("/a", &text[1..]), ("/b", &text[1..]), ("/a", &text), ("/b", &text[1..])];
        assert_eq!(added.map(|(path, text)| sources.add(path, None, text).unwrap()), [1, 2, 3, 2]);
        assert_eq!(db::value::<i64>(&sources.db, "SELECT count(*) FROM frame", []).unwrap(), 2);
    }
}
