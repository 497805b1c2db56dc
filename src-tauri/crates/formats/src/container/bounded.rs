//! Reads a line or a document into memory, and stops as soon as it is past a limit.

use std::io::{self, BufRead, Read};

use crate::limits::{
    ITEMS_PER_OBJECT, MAX_ITEMS, MAX_LEVEL, MAX_TEXT_BYTES, MAX_VALUE_BYTES, TEXT_TOO_LONG, TOO_LONG,
    TOO_MANY_ITEMS,
};

/// Less than this cannot be past any limit, so most lines are not looked into.
const STRIDE_BYTES: usize = 2 << 20;

/// The error names the limit.
pub type Bounded = Result<(), &'static str>;

/// Adds the next line to `bytes`, or as much of it as showed it to be past a limit.
pub fn read_line(text: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<Bounded> {
    read(bytes, |bytes| {
        let length = text.by_ref().take(STRIDE_BYTES as u64).read_until(b'\n', bytes)?;
        Ok(length == STRIDE_BYTES && !bytes.ends_with(b"\n"))
    })
}

pub fn read_all(text: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<Bounded> {
    read(bytes, |bytes| Ok(text.by_ref().take(STRIDE_BYTES as u64).read_to_end(bytes)? == STRIDE_BYTES))
}

/// `read_on` says whether there may be more.
fn read(
    bytes: &mut Vec<u8>,
    mut read_on: impl FnMut(&mut Vec<u8>) -> io::Result<bool>,
) -> io::Result<Bounded> {
    let mut gauge = Gauge::default();
    loop {
        let goes_on = read_on(bytes)?;
        let bounded = if bytes.len() < STRIDE_BYTES { Ok(()) } else { gauge.measure(bytes) };
        if bounded.is_err() || !goes_on {
            return Ok(bounded);
        }
    }
}

/// Follows the strings and lists of JSON that has only partly arrived, and that may not be valid.
#[derive(Default)]
struct Gauge {
    measured: usize,
    /// Where the string began that is open.
    string: Option<usize>,
    /// For each list or object that is open, whether it is a list, and its items so far.
    open: Vec<(bool, usize)>,
    /// How many more are open within the last of those.
    deeper: usize,
}

impl Gauge {
    fn measure(&mut self, bytes: &[u8]) -> Bounded {
        if bytes.len() as u64 >= MAX_VALUE_BYTES {
            return Err(TOO_LONG);
        }
        while self.measured < bytes.len() {
            match self.string {
                Some(start) => self.pass_text(bytes, start)?,
                None => self.pass_mark(bytes[self.measured])?,
            }
        }
        Ok(())
    }

    fn pass_text(&mut self, bytes: &[u8], start: usize) -> Bounded {
        // No string goes on past its line, so a lost quotation mark misleads no further.
        let end = memchr::memchr2(b'"', b'\n', &bytes[self.measured..]).map(|gap| self.measured + gap);
        let is_escaped =
            |end: &usize| bytes[..*end].iter().rev().take_while(|it| **it == b'\\').count() % 2 == 1;
        self.string = self.string.filter(|_| end.as_ref().is_none_or(is_escaped));
        self.measured = end.map_or(bytes.len(), |end| end + 1);
        if end.unwrap_or(bytes.len()) - start > MAX_TEXT_BYTES { Err(TEXT_TOO_LONG) } else { Ok(()) }
    }

    fn pass_mark(&mut self, mark: u8) -> Bounded {
        self.measured += 1;
        if let Some((is_list, items)) = self.open.last_mut() {
            *items += match (mark, *is_list) {
                (b',', _) => 1,
                (b'{', true) | (b':', false) => ITEMS_PER_OBJECT - 1,
                _ => 0,
            };
            if *items >= MAX_ITEMS {
                return Err(TOO_MANY_ITEMS);
            }
        }
        match mark {
            b'"' => self.string = Some(self.measured),
            // A nested run lies eight levels below its parent.
            b'[' | b'{' if self.open.len() > 8 * MAX_LEVEL => self.deeper += 1,
            b'[' | b'{' => self.open.push((mark == b'[', 0)),
            b']' | b'}' if self.deeper > 0 => self.deeper -= 1,
            b']' | b'}' => _ = self.open.pop(),
            _ => {}
        }
        Ok(())
    }
}
