//! Files compressed with gzip or zstd.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use crate::container::{is_document, is_lines};
use crate::limits::{EXPANDS_TOO_FAR, TOO_MANY_LINES, most_unpacked, most_unpacked_lines};

/// As `zstd --long=31` writes, on a machine that can address it.
const LARGEST_WINDOW_BITS: u32 = if usize::BITS > 32 { 31 } else { 30 };

fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(&[0x1f, 0x8b])
}

/// A frame, or the skippable one that `pzstd` begins with.
fn is_zstd(start: &[u8]) -> bool {
    matches!(start, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

/// Whether a file that begins so is gzip or zstd.
pub fn is_compressed(start: &[u8]) -> bool {
    is_gzip(start) || is_zstd(start)
}

/// The file's bytes, unpacked if need be. Past the limit on expansion, reading fails with `FileTooLarge`.
pub fn unpacked<'a>(file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let packed_bytes = Rc::new(Cell::new(0));
    let mut file = BufReader::new(Counted { file, bytes: packed_bytes.clone() });
    let start = file.fill_buf()?;
    let decoder: Box<dyn Read> = if is_gzip(start) {
        Box::new(flate2::bufread::MultiGzDecoder::new(file))
    } else if is_zstd(start) {
        let mut decoder = zstd::Decoder::with_buffer(file)?;
        decoder.window_log_max(LARGEST_WINDOW_BITS)?;
        Box::new(decoder)
    } else {
        return Ok(Box::new(file));
    };
    Ok(Box::new(Limited::new(decoder, packed_bytes)))
}

/// What `decoder` unpacks from so many bytes, under the limits of [`unpacked`].
pub fn limited(decoder: impl Read, packed_bytes: u64) -> impl Read {
    Limited::new(decoder, Rc::new(Cell::new(packed_bytes)))
}

/// Fails if the file is compressed and expands past the limit. Damage is left for its reader to report.
pub fn check_expansion(file: impl Read) -> io::Result<()> {
    let mut file = BufReader::new(file);
    if !is_compressed(file.fill_buf()?) {
        return Ok(());
    }
    match io::copy(&mut unpacked(file)?, &mut io::sink()) {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(error),
        _ => Ok(()),
    }
}

struct Counted<R> {
    file: R,
    bytes: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|length| self.bytes.set(self.bytes.get() + *length as u64))
    }
}

struct Limited<R> {
    decoder: R,
    packed_bytes: Rc<Cell<u64>>,
    bytes: u64,
    lines: u64,
    /// Enough to tell an indented document, whose lines are not records.
    start: Vec<u8>,
}

impl<R> Limited<R> {
    const START_BYTES: usize = 256;

    fn new(decoder: R, packed_bytes: Rc<Cell<u64>>) -> Self {
        Self { decoder, packed_bytes, bytes: 0, lines: 0, start: Vec::new() }
    }

    fn limit_passed(&self) -> Option<&'static str> {
        let packed_bytes = self.packed_bytes.get();
        if self.bytes > most_unpacked(packed_bytes) {
            return Some(EXPANDS_TOO_FAR);
        }
        let start = String::from_utf8_lossy(&self.start);
        let start = start.trim_start_matches('\u{feff}');
        let is_over = |are_json| self.lines > most_unpacked_lines(packed_bytes, are_json);
        (is_over(true) && is_over(is_lines(start)) && !is_document(start)).then_some(TOO_MANY_LINES)
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(limit) = self.limit_passed() {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, limit));
        }
        let length = self.decoder.read(buffer)?;
        self.bytes += length as u64;
        self.lines += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
        self.start.extend_from_slice(&buffer[..length.min(Self::START_BYTES - self.start.len())]);
        Ok(length)
    }
}
