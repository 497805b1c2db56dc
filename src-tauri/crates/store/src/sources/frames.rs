//! Frames hold the text, compressed. A source is a list of extents, each a stretch of one frame.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::sync::Arc;

use rusqlite::{Connection, Row};

use crate::files::SOURCES;
use crate::{Error, Result, db};

/// Each line of a log repeats the ones before it, so frames are long, and the compressor sees all of one.
pub const FRAME_BITS: u32 = 22;
pub const FRAME_BYTES: usize = 1 << FRAME_BITS;
/// How many stay unpacked. Neighbouring records share a frame, and each line of a log goes back to its context's.
pub const KEPT_FRAMES: usize = 6;

pub type Frame = Arc<Vec<u8>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub frame: i64,
    pub frame_start: usize,
    pub bytes: usize,
}

impl Extent {
    /// From a row of `source_frame`. Before format 8 each was a whole frame, and a restore reads those too.
    pub fn of(row: &Row) -> Result<Self> {
        let size = |name, whole| row.get::<_, u32>(name).map_or(whole, |size| size as usize);
        Ok(Self {
            frame: row.get("frame")?,
            frame_start: size("frame_start", 0),
            bytes: size("bytes", FRAME_BYTES),
        })
    }

    pub fn whole(frame: i64, bytes: usize) -> Self {
        Self { frame, frame_start: 0, bytes }
    }

    pub fn range(&self) -> Range<usize> {
        self.frame_start..self.frame_start + self.bytes
    }

    /// Its part of its frame's text, as far as that goes.
    pub fn within<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let rest = text.get(self.frame_start..).unwrap_or_default();
        &rest[..self.bytes.min(rest.len())]
    }
}

/// In their order.
pub fn extents(db: &Connection, source: i64) -> Result<Vec<Extent>> {
    db::rows(db, "SELECT * FROM source_frame WHERE source = ? ORDER BY start", [source], Extent::of)
}

/// The extent that holds the byte at `offset`, from there on.
pub fn extent_at(db: &Connection, source: i64, offset: u64) -> Result<Option<Extent>> {
    let sql = "SELECT frame, frame_start + ?2 - start, bytes - (?2 - start) FROM source_frame
        WHERE source = ?1 AND start <= ?2 ORDER BY start DESC LIMIT 1";
    let found =
        db::rows(db, sql, (source, offset as i64), |row| Ok(<(i64, i64, i64)>::try_from(row)?))?.pop();
    Ok(found.filter(|(.., bytes)| *bytes > 0).map(|(frame, frame_start, bytes)| Extent {
        frame,
        frame_start: frame_start as usize,
        bytes: bytes as usize,
    }))
}

fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::Corrupt(format!("{SOURCES}: {cause}"))
}

/// Fails unless the frame matches its checksum.
fn unpacked(db: &Connection, frame: i64) -> Result<Vec<u8>> {
    let mut found = db::rows(db, "SELECT data FROM frame WHERE number = ?", [frame], |row| {
        let data = row.get_ref(0)?.as_blob().map_err(rusqlite::Error::from)?;
        zstd::bulk::decompress(data, FRAME_BYTES).map_err(corrupt)
    })?;
    found.pop().ok_or_else(|| corrupt("a frame is missing"))
}

/// The frames that were last used in one transaction.
#[derive(Default)]
pub struct RecentFrames {
    frames: RefCell<VecDeque<(i64, Frame)>>,
    /// Some readers pass over a text that they cannot read, so the failure is kept for their caller.
    failure: RefCell<Option<Error>>,
}

impl RecentFrames {
    pub fn held(&self, number: i64) -> Option<Frame> {
        let mut frames = self.frames.borrow_mut();
        let place = frames.iter().position(|(held, _)| *held == number)?;
        let (_, frame) = frames.remove(place)?;
        frames.push_front((number, frame.clone()));
        Some(frame)
    }

    pub fn get(&self, db: &Connection, number: i64) -> Result<Frame> {
        self.held(number).map_or_else(|| Ok(self.keep(number, unpacked(db, number)?)), Ok)
    }

    pub fn keep(&self, number: i64, text: Vec<u8>) -> Frame {
        self.forget(number);
        let (mut frames, frame) = (self.frames.borrow_mut(), Arc::new(text));
        frames.truncate(KEPT_FRAMES - 1);
        frames.push_front((number, frame.clone()));
        frame
    }

    pub fn forget(&self, number: i64) {
        self.frames.borrow_mut().retain(|(held, _)| *held != number);
    }

    /// Why a [`Text`] could not be read, if one could not.
    pub fn take_failure(&self) -> Option<Error> {
        self.failure.take()
    }

    /// As much of `range` as the source has.
    pub fn text<'a>(&'a self, db: &'a Connection, source: i64, range: Range<u64>) -> Text<'a> {
        Text { db, recent: self, source, rest: range, frame: Frame::default(), ready: 0..0 }
    }
}

/// Part of a source, read an extent at a time.
pub struct Text<'a> {
    db: &'a Connection,
    recent: &'a RecentFrames,
    source: i64,
    /// What follows `ready`, in the source.
    rest: Range<u64>,
    frame: Frame,
    /// What has yet to be read of `frame`.
    ready: Range<usize>,
}

impl Text<'_> {
    fn advance(&mut self) -> Result<()> {
        let Some(extent) = extent_at(self.db, self.source, self.rest.start)? else { return Ok(()) };
        let frame = self.recent.get(self.db, extent.frame)?;
        if extent.within(&frame).len() < extent.bytes {
            return Err(corrupt("a frame is too short"));
        }
        let bytes = (extent.bytes as u64).min(self.rest.end - self.rest.start);
        self.rest.start += bytes;
        (self.frame, self.ready) = (frame, Extent { bytes: bytes as usize, ..extent }.range());
        Ok(())
    }
}

impl BufRead for Text<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready.is_empty()
            && !self.rest.is_empty()
            && let Err(error) = self.advance()
        {
            self.recent.failure.replace(Some(match &error {
                Error::Corrupt(cause) => Error::Corrupt(cause.clone()),
                other => io::Error::other(other.to_string()).into(),
            }));
            return Err(io::Error::other(error));
        }
        Ok(&self.frame[self.ready.clone()])
    }

    fn consume(&mut self, amount: usize) {
        self.ready.start += amount;
    }
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
