//! Lays a text out in frames, and refers to what any frame already holds of its long lines.
//!
//! The compressor finds repeats only within a frame, so it would store a long context again for each step and each
//! run. Long lines are therefore cut into chunks at places that their content decides. Where a chunk begins as an
//! earlier one did, the two texts are compared, and all that they have in common becomes one extent.

use std::collections::VecDeque;

use fastcdc::v2020::{FastCDC, Normalization};
use rustc_hash::FxHashMap;

use super::Sources;
use super::frames::{Extent, FRAME_BYTES, KEPT_FRAMES};
use super::hash::{self, Hash};
use crate::{Result, db};

/// Shorter lines are left to the compressor.
const LONG_LINE_BYTES: usize = 64 << 10;
/// The least, the usual and the most.
const CHUNK_BYTES: [usize; 3] = [1 << 10, 8 << 10, 32 << 10];
/// A chunk is known by this much of its start.
pub const KEY_BYTES: usize = 256;
/// A shorter repeat is not worth an extent.
const SHORTEST_REPEAT: usize = 32 << 10;
/// A reader unpacks a whole frame for any part of it. So after its first few, a text may turn to a frame that it has
/// not used lately only once in this many bytes.
const BYTES_PER_TURN: u64 = 512 << 10;
/// A growing file's last frame is compressed again with each addition, until it is this long.
const LONGEST_REOPENED: usize = 1 << 20;
/// Stands for the number of a frame that has none yet.
const NEW_FRAME: i64 = 0;

pub struct Layout<'a> {
    sources: &'a Sources,
    extents: Vec<Extent>,
    bytes: u64,
    open: OpenFrame,
    /// The frames that a reader would have at hand here, the latest first.
    at_hand: VecDeque<i64>,
    turns: u64,
}

/// The frame that new text is added to.
#[derive(Default)]
struct OpenFrame {
    number: i64,
    text: Vec<u8>,
    /// How much of it is in the database already.
    stored_bytes: usize,
    /// Where its new chunks begin, by key.
    chunks: FxHashMap<i64, usize>,
}

/// What a frame holds of the text ahead.
struct Repeat {
    extent: Extent,
    ends_its_frame: bool,
}

impl<'a> Layout<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let (extents, open, at_hand) = Default::default();
        Self { sources, extents, bytes: 0, open, at_hand, turns: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn push(&mut self, extent: Extent) {
        self.bytes += extent.bytes as u64;
        self.at_hand.retain(|frame| *frame != extent.frame);
        self.at_hand.truncate(KEPT_FRAMES - 1);
        self.at_hand.push_front(extent.frame);
        match self.extents.last_mut() {
            Some(last) if (last.frame, last.range().end) == (extent.frame, extent.frame_start) => {
                last.bytes += extent.bytes
            }
            _ => self.extents.push(extent),
        }
    }

    /// Most blocks become a frame as they are, which empties `block`.
    pub fn add_block(&mut self, block: &mut Vec<u8>, hash: Hash) -> Result<()> {
        if !self.open.text.is_empty() || short_lines(block) < block.len() {
            return self.add(block);
        }
        let bytes = block.len();
        let frame = self.sources.frame_with(hash)?;
        let frame = frame.map_or_else(|| self.sources.put_frame(None, hash, std::mem::take(block)), Ok)?;
        self.push(Extent::whole(frame, bytes));
        Ok(())
    }

    pub fn add(&mut self, mut text: &[u8]) -> Result<()> {
        // A repeat may go on from the block before.
        let last = self.extents.last().map(|last| (last.frame, last.range().end));
        if let Some((frame, end)) = last.filter(|(_, end)| *end < FRAME_BYTES && short_lines(text) == 0)
            && let Some(repeat) = self.repeat_at(frame, end, text)?.filter(|it| it.extent.bytes >= KEY_BYTES)
        {
            self.push(repeat.extent);
            text = &text[repeat.extent.bytes..];
        }
        while !text.is_empty() {
            let (short, rest) = text.split_at(short_lines(text));
            let (line, rest) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
            self.add_new(short, None)?;
            self.add_long_line(line)?;
            text = rest;
        }
        Ok(())
    }

    fn add_long_line(&mut self, mut line: &[u8]) -> Result<()> {
        while !line.is_empty() {
            let key = line.get(..KEY_BYTES).map(key_of);
            let repeat = key.map(|key| self.repeat_of(key, line)).transpose()?.flatten();
            let bytes = match repeat {
                // It reaches the text just added, as where one phrase fills a line. The compressor does better.
                Some(Repeat { extent, ends_its_frame: true }) if extent.frame == self.open.number => {
                    self.add_new(&line[..extent.bytes], None)?
                }
                Some(Repeat { extent, ends_its_frame })
                    if ends_its_frame || extent.bytes >= SHORTEST_REPEAT =>
                {
                    self.push(extent);
                    extent.bytes
                }
                _ => self.add_new(&line[..first_chunk(line)], key)?,
            };
            line = &line[bytes..];
        }
        Ok(())
    }

    fn repeat_of(&mut self, key: i64, text: &[u8]) -> Result<Option<Repeat>> {
        let place = match self.open.chunks.get(&key) {
            Some(start) => Some((self.open.number, *start as i64)),
            None => {
                let sql = "SELECT frame, frame_start FROM chunk WHERE key = ?";
                db::rows(&self.sources.db, sql, [key], |row| Ok(row.try_into()?))?.pop()
            }
        };
        let Some((frame, start)) = place else { return Ok(None) };
        Ok(self.repeat_at(frame, start as usize, text)?.filter(|it| it.extent.bytes >= CHUNK_BYTES[0]))
    }

    fn repeat_at(&mut self, frame: i64, frame_start: usize, text: &[u8]) -> Result<Option<Repeat>> {
        let compare = |held: &[u8]| {
            let held = held.get(frame_start..)?;
            let bytes = common_start(held, text);
            Some(Repeat { extent: Extent { frame, frame_start, bytes }, ends_its_frame: bytes == held.len() })
        };
        if frame == self.open.number {
            return Ok(compare(&self.open.text));
        }
        if !self.at_hand.contains(&frame) {
            if self.turns >= KEPT_FRAMES as u64 + self.bytes / BYTES_PER_TURN {
                return Ok(None);
            }
            self.turns += 1;
            self.at_hand.truncate(KEPT_FRAMES - 1);
            self.at_hand.push_back(frame);
        }
        Ok(self.sources.sound_frame(frame)?.and_then(|held| compare(&held)))
    }

    /// Gives its length. With a key, it is a chunk that later text may refer to.
    fn add_new(&mut self, text: &[u8], key: Option<i64>) -> Result<usize> {
        if self.open.text.len() + text.len() > FRAME_BYTES {
            self.close_frame()?;
        }
        let extent = Extent { frame: self.open.number, frame_start: self.open.text.len(), bytes: text.len() };
        if !text.is_empty() {
            self.open.chunks.extend(key.map(|key| (key, extent.frame_start)));
            self.open.text.extend_from_slice(text);
            self.push(extent);
        }
        Ok(text.len())
    }

    /// A line that is added to a log repeats the lines before it, so it should share their frame.
    pub fn reopen_last_frame(&mut self) -> Result<()> {
        let last = self.extents.iter().map(|extent| extent.frame).max().filter(|_| self.open.text.is_empty());
        if let Some(number) = last
            && let Some(text) = self.sources.sound_frame(number)?.filter(|text| text.len() < LONGEST_REOPENED)
        {
            self.open =
                OpenFrame { number, text: text.to_vec(), stored_bytes: text.len(), ..OpenFrame::default() };
        }
        Ok(())
    }

    fn close_frame(&mut self) -> Result<()> {
        let OpenFrame { number: open, text, stored_bytes, chunks } = std::mem::take(&mut self.open);
        if text.len() == stored_bytes {
            return Ok(());
        }
        let hash = hash::of_bytes(&text);
        let number = match self.sources.frame_with(hash)? {
            Some(known) => known,
            None => self.sources.put_frame(Some(open).filter(|it| *it != NEW_FRAME), hash, text.clone())?,
        };
        self.sources.frames.keep(number, text);
        for (key, start) in chunks {
            db::run(&self.sources.db, "REPLACE INTO chunk VALUES (?, ?, ?)", (key, number, start as i64))?;
        }
        let mentions = self.extents.iter_mut().map(|extent| &mut extent.frame).chain(&mut self.at_hand);
        mentions.filter(|frame| **frame == open).for_each(|frame| *frame = number);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Extent>> {
        self.close_frame().map(|()| self.extents)
    }
}

/// How much of `text` comes before its first long line.
fn short_lines(text: &[u8]) -> usize {
    let mut start = 0;
    while let Some(ahead) = text.get(start..start + LONG_LINE_BYTES) {
        let Some(end) = memchr::memrchr(b'\n', ahead) else { return start };
        start += end + 1;
    }
    text.len()
}

fn first_chunk(text: &[u8]) -> usize {
    let [least, usual, most] = CHUNK_BYTES;
    // Without normalising, two texts soonest fall into the same cuts.
    FastCDC::with_level(text, least, usual, most, Normalization::Level0).cut(0, text.len()).1
}

fn key_of(start: &[u8]) -> i64 {
    let hash = hash::of_bytes(start);
    i64::from_le_bytes(std::array::from_fn(|at| hash[at]))
}

fn common_start(a: &[u8], b: &[u8]) -> usize {
    const STRIDE: usize = 1024;
    let strides = a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE)).take_while(|(a, b)| a == b).count();
    let same = strides * STRIDE;
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}
