//! Deletes text that no source has any more, down to the last byte of it.

use std::ops::Range;

use rusqlite::Connection;

use super::frames::{Extent, FRAME_BITS, RecentFrames, extents};
use super::hash;
use super::layout::KEY_BYTES;
use crate::compressing::compressor;
use crate::{Result, db};

/// Deletes those of `sources` that no file has, and says whether there were any.
pub fn delete_unseen(db: &Connection, recent: &RecentFrames, sources: Vec<i64>) -> Result<bool> {
    let sql = "SELECT value FROM rarray(?) WHERE NOT EXISTS (SELECT 1 FROM sighting WHERE source = value)";
    let (unseen, mut freed) = (db::column::<i64>(db, sql, (db::list(sources),))?, Vec::new());
    for source in &unseen {
        freed.extend(extents(db, *source)?);
        db::run(db, "DELETE FROM source_frame WHERE source = ?", [source])?;
        db::run(db, "DELETE FROM source WHERE number = ?", [source])?;
    }
    erase(db, recent, freed).map(|()| !unseen.is_empty())
}

/// Erases what no source has of `freed`. In a frame that is still partly used, zeros take its place.
pub fn erase(db: &Connection, recent: &RecentFrames, mut freed: Vec<Extent>) -> Result<()> {
    freed.sort_by_key(|extent| extent.frame);
    let mut changed = Vec::new();
    for freed in freed.chunk_by(|a, b| a.frame == b.frame) {
        let frame = freed[0].frame;
        let used = merged(db::rows(db, "SELECT * FROM source_frame WHERE frame = ?", [frame], Extent::of)?);
        let is_used =
            |it: &Extent| used.iter().any(|used| used.start <= it.frame_start && it.range().end <= used.end);
        if freed.iter().all(is_used) {
            continue;
        }
        match used.is_empty() {
            true => db::run(db, "DELETE FROM frame WHERE number = ?", [frame]).map(drop)?,
            false => keep_only(db, frame, &recent.get(db, frame)?, &used)?,
        }
        recent.forget(frame);
        changed.push(frame);
    }
    if !changed.is_empty() {
        let sql = "DELETE FROM chunk WHERE frame IN rarray(?) AND NOT EXISTS (SELECT 1 FROM source_frame AS used
            WHERE used.frame = chunk.frame AND chunk.frame_start - used.frame_start BETWEEN 0 AND used.bytes - ?)";
        db::run(db, sql, (db::list(changed), KEY_BYTES as i64))?;
    }
    Ok(())
}

/// What they cover together, in order.
fn merged(mut extents: Vec<Extent>) -> Vec<Range<usize>> {
    extents.sort_by_key(|extent| extent.frame_start);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for range in extents.iter().map(Extent::range) {
        match ranges.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => ranges.push(range),
        }
    }
    ranges
}

fn keep_only(db: &Connection, frame: i64, text: &[u8], used: &[Range<usize>]) -> Result<()> {
    let mut kept = Vec::with_capacity(text.len());
    for range in used {
        kept.resize(range.start, 0);
        kept.extend_from_slice(Extent { frame, frame_start: range.start, bytes: range.len() }.within(text));
    }
    // Another frame may now have the same text, and so the same hash.
    let sql = "UPDATE frame SET data = ?1, hash = iif(EXISTS (SELECT 1 FROM frame WHERE hash = ?2), randomblob(32), ?2)
        WHERE number = ?3";
    db::run(db, sql, (compressor(FRAME_BITS)?.compress(&kept)?, hash::of_bytes(&kept), frame)).map(drop)
}
