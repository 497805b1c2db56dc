//! Stores one text. What the file's earlier version already held is neither compressed nor stored again.

use std::io::Read;

use super::Sources;
use super::frames::{extent_at, extents};
use super::hash::{self, BLOCK_BYTES, Hash};
use super::layout::Layout;
use super::sweep;
use crate::{Result, db};

pub struct Stored {
    pub source: i64,
    /// Why the text could not be read to its end.
    pub fault: Option<String>,
    /// The source that was last seen at its path, if the text begins with all of that.
    pub grown_from: Option<i64>,
}

/// The version that was last seen at a path.
struct Earlier {
    source: i64,
    bytes: u64,
    hash: Hash,
    /// Empty unless it has several.
    blocks: Vec<u8>,
}

impl Earlier {
    fn at(path: &str, sources: &Sources) -> Result<Option<Self>> {
        let sql = "SELECT number, bytes, hash, coalesce(blocks, x'') FROM source
            WHERE number = (SELECT source FROM sighting WHERE path = ? ORDER BY number DESC)";
        let read = |row: &rusqlite::Row| {
            let (source, bytes, hash, blocks): (_, i64, _, _) = row.try_into()?;
            Ok(Self { source, bytes: bytes as u64, hash, blocks })
        };
        Ok(db::rows(&sources.db, sql, [path], read)?.pop())
    }

    /// How many bytes it has of the block that begins at `start`.
    fn block_bytes(&self, start: u64) -> usize {
        self.bytes.saturating_sub(start).min(BLOCK_BYTES as u64) as usize
    }

    fn has_block(&self, index: usize, hash: Hash) -> bool {
        match self.blocks.as_chunks().0 {
            [] => hash::of_blocks(&[hash]) == self.hash,
            blocks => blocks.get(index) == Some(&hash),
        }
    }
}

pub fn store(sources: &Sources, path: &str, mut text: impl Read) -> Result<Stored> {
    let (earlier, mut layout) = (Earlier::at(path, sources)?, Layout::new(sources));
    let (mut blocks, mut kept_bytes, mut fault) = (Vec::new(), 0, None);
    // Most files are far smaller than a block, and reading zeroes all the room that it is given.
    let mut block = Vec::with_capacity(1 << 17);
    while fault.is_none() {
        block.clear();
        fault = text.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut block).err().map(|it| it.to_string());
        if block.is_empty() {
            break;
        }
        let (start, mut hasher) = (layout.bytes(), blake3::Hasher::new());
        let shared = earlier.as_ref().map_or(0, |earlier| earlier.block_bytes(start)).min(block.len());
        let shared_hash = hasher.update(&block[..shared]).finalize().into();
        let hash = hasher.update(&block[shared..]).finalize().into();
        // A copy of a short file need not be laid out at all.
        if start == 0
            && block.len() < BLOCK_BYTES
            && let Some(source) = source_with(sources, hash::of_blocks(&[hash]))?
        {
            return Ok(Stored { source, fault, grown_from: None });
        }
        match earlier.as_ref().filter(|earlier| shared > 0 && earlier.has_block(blocks.len(), shared_hash)) {
            Some(earlier) => {
                copy_extents(sources, earlier.source, shared, &mut layout)?;
                kept_bytes += shared as u64;
                if shared < block.len() {
                    layout.reopen_last_frame()?;
                    layout.add(&block[shared..])?;
                }
            }
            None => layout.add_block(&mut block, hash)?,
        }
        blocks.push(hash);
    }
    let grown_from = earlier.filter(|earlier| earlier.bytes == kept_bytes).map(|earlier| earlier.source);
    Ok(Stored { source: source_of(sources, &blocks, layout)?, fault, grown_from })
}

/// Carries `layout` on with so many bytes from the same place in `source`.
fn copy_extents(sources: &Sources, source: i64, mut bytes: usize, layout: &mut Layout) -> Result<()> {
    while bytes > 0 {
        let mut extent = extent_at(&sources.db, source, layout.bytes())?.ok_or_else(|| sources.broken())?;
        extent.bytes = extent.bytes.min(bytes);
        bytes -= extent.bytes;
        layout.push(extent);
    }
    Ok(())
}

fn source_with(sources: &Sources, hash: Hash) -> Result<Option<i64>> {
    Ok(db::column(&sources.db, "SELECT number FROM source WHERE hash = ?", (hash,))?.pop())
}

fn source_of(sources: &Sources, blocks: &[Hash], layout: Layout) -> Result<i64> {
    let (db, hash, bytes) = (&sources.db, hash::of_blocks(blocks), layout.bytes() as i64);
    let own = layout.finish()?;
    if let Some(known) = source_with(sources, hash)? {
        if own != extents(db, known)? {
            sources.finish_frames()?;
            sweep::erase(db, &sources.frames, own)?;
        }
        return Ok(known);
    }
    let listed = (blocks.len() > 1).then_some(blocks.as_flattened());
    let source = sources.insert("INSERT INTO source VALUES (NULL, ?, ?, ?)", (hash, bytes, listed))?;
    let mut start = 0;
    for extent in own {
        let values = (source, start, extent.frame, extent.frame_start as i64, extent.bytes as i64);
        db::run(db, "INSERT INTO source_frame VALUES (?, ?, ?, ?, ?)", values)?;
        start += extent.bytes as i64;
    }
    Ok(source)
}
