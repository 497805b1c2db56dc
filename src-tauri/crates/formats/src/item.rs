//! One JSON object or table row, and where it lies in its file.

use std::cell::OnceCell;
use std::ops::Range;

use crate::json::Object;
use crate::row::Row;

pub struct Item<'a> {
    pub object: Option<Object<'a>>,
    pub row: OnceCell<Row>,
    /// The object as it was written; empty for a table's row.
    pub written: &'a str,
    pub header: Option<&'a Header<'a>>,
    /// A table's heading line.
    pub head: Range<u64>,
    pub range: Range<u64>,
    pub line: u64,
    pub origin: Origin<'a>,
}

/// What a file says of all the items in one of its lists.
pub struct Header<'a> {
    pub object: &'a Object<'a>,
    pub row: Row,
    pub list: &'a str,
}

impl<'a> Header<'a> {
    pub fn new(object: &'a Object<'a>, list: &'a str) -> Self {
        Self { object, row: Row::of_scalars(object), list }
    }
}

/// The text that an object was parsed from, the bytes that were decoded to it, and where they begin in the file.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub text: &'a str,
    pub bytes: &'a [u8],
    pub offset: u64,
}

impl Origin<'_> {
    pub fn start_of(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.text.as_ptr() as usize
    }

    /// The offset in the file of an offset in `text`, where each invalid stretch has grown to three bytes.
    pub fn in_file(&self, offset: usize) -> u64 {
        let (mut left, mut passed) = (offset, 0);
        let damaged = if self.text.len() == self.bytes.len() { &[] } else { self.bytes };
        for chunk in damaged.utf8_chunks() {
            if left <= chunk.valid().len() {
                break;
            }
            left -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            passed += chunk.valid().len() + chunk.invalid().len();
        }
        self.offset + (passed + left) as u64
    }

    pub fn bytes_of(&self, part: &str) -> Range<u64> {
        self.in_file(self.start_of(part))..self.in_file(self.start_of(part) + part.len())
    }
}

impl<'a> Item<'a> {
    /// One that lies in no file.
    pub fn of(object: Object<'a>) -> Self {
        let (row, origin) = Default::default();
        Self {
            object: Some(object),
            row,
            written: "",
            header: None,
            head: 0..0,
            range: 0..0,
            line: 0,
            origin,
        }
    }

    pub fn object(&self) -> Option<&Object<'a>> {
        self.object.as_ref()
    }

    pub fn row(&self) -> &Row {
        self.row.get_or_init(|| self.object().map(Row::of_object).unwrap_or_default())
    }

    /// A table's; None for JSON.
    pub fn separator(&self) -> Option<u8> {
        self.row.get().and_then(|row| row.separator)
    }

    /// The JSON list that is its whole line or file, if it is that list's first item.
    pub fn opened_list(&self) -> Option<&'a str> {
        let written = Some(self.written).filter(|written| !written.is_empty())?;
        let before = self.origin.text[..self.origin.start_of(written)].trim();
        (before == "[").then_some(self.origin.text)
    }

    /// Where a part of this item lies in the file's decoded text.
    pub fn range_of(&self, part: &str) -> Range<u64> {
        let start = self.origin.offset + self.origin.start_of(part) as u64;
        start..start + part.len() as u64
    }

    /// Where a part of this item lies in the file's bytes.
    pub fn bytes_of(&self, part: &str) -> Range<u64> {
        self.origin.bytes_of(part)
    }
}
