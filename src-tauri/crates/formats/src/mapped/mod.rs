//! Reads a file by a mapping, whether that was worked out, edited or written by hand.

mod ending;
pub mod grouped;
pub mod locate;
mod reader;
mod roles;
pub mod steps;

use std::io::BufRead;

use fathom_trace::{Content, Mapping, Reading, Role};

use crate::Collect;
use crate::container::{self, Layout};
use crate::item::Item;
use crate::record::{Error, Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table::known;
use reader::Mapped;

pub fn format_of(content: Content) -> Format {
    Format(match content {
        Content::Logs => "log with steps",
        Content::Chats => "chat messages",
        Content::Results => "results table",
        Content::Dataset => "dataset",
        Content::Totals | Content::Unclear | Content::Other => "file",
    })
}

/// Whether a row of cells is surely a table's headings.
pub fn has_known_headings(row: &Row) -> bool {
    known::is_result(row) || known::is_sample(row)
}

struct ByMapping<'r> {
    reading: &'r Reading,
    path: &'r str,
    is_one_record: bool,
}

impl Layout for ByMapping<'_> {
    fn reader_for(&self, _: &Item) -> Option<Box<dyn Reader>> {
        Some(Box::new(Mapped::new(self.reading.clone(), self.path, self.is_one_record)))
    }

    fn is_headings(&self, row: &Row) -> Option<bool> {
        Some(has_known_headings(row))
    }

    fn is_list(&self, name: &str, is_damaged: bool) -> bool {
        is_damaged && self.reading.mapping.run_paths() == [name]
    }
}

/// Like [`crate::read`], for a file at `path` that is in no known format.
pub fn read_mapped(
    text: impl BufRead,
    path: &str,
    reading: &Reading,
    sink: &mut dyn Sink,
) -> Result<Format, Error> {
    if !reading.content.is_read() {
        return Err(Error::Unrecognised("no answers, scores or steps were found in it".into()));
    }
    container::read(text, &ByMapping { reading, path, is_one_record: false }, sink, false)
}

/// A run whose record is all that is needed to read it again.
fn stands_alone(mapping: &Mapping) -> bool {
    !mapping.records_are_steps() && !mapping.has(Role::Parent)
}

/// The records in one entry's head and body.
pub fn reread_mapped(text: impl BufRead, path: &str, reading: &Reading) -> Vec<Record> {
    let (mut records, is_one_record) = (Collect(Vec::new()), stands_alone(&reading.mapping));
    let read = container::read(text, &ByMapping { reading, path, is_one_record }, &mut records, false);
    read.map(|_| records.0).unwrap_or_default()
}
