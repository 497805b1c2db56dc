//! Splits a file into items (JSON objects or table rows) and hands them to the reader of their format.

mod bounded;
mod delimited;
mod joined;
mod objects;
mod resume;
mod spans;

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use crate::item::Item;
use crate::json::{Json, Object};
use crate::record::{Error, Format, Reader, Sink};
use crate::row::Row;
pub use delimited::read_table;
pub use joined::Joiner;
pub use joined::Locating;
pub use objects::{is_document, is_lines};

/// How much of a file decides its layout.
const PEEK_BYTES: u64 = 1 << 16;
/// A file is given up after this many items in no known format.
const MAX_UNKNOWN_ITEMS: usize = 200;

/// A heading that is read as an item itself, and the list of the items that follow it.
pub type Headed<'a> = (Json<'a>, Option<Json<'a>>);

/// What counts as a record, and where in a file to look for them.
pub trait Layout {
    fn reader_for(&self, item: &Item) -> Option<Box<dyn Reader>>;

    /// Whether the item shows that no reader will be found further on.
    fn rules_out(&self, _item: &Item) -> bool {
        false
    }

    /// Whether a row of cells is surely a table's headings. None if no table is wanted.
    fn is_headings(&self, _row: &Row) -> Option<bool> {
        None
    }

    /// Whether a table is read even if its headings are not sure.
    fn guesses_headings(&self) -> bool {
        true
    }

    /// Whether a document's member of this name may hold its records.
    fn is_list(&self, _name: &str, _is_damaged: bool) -> bool {
        false
    }

    fn headed<'a>(&self, _document: &Object<'a>) -> Option<Headed<'a>> {
        None
    }

    fn headed_if_damaged<'a>(&self, _document: Json<'a>) -> Option<Headed<'a>> {
        None
    }

    /// The records, or lists of them, inside a file's first object.
    fn wrapped<'a>(&self, _document: Json<'a>) -> Vec<Json<'a>> {
        Vec::new()
    }
}

pub fn read(
    mut text: impl BufRead,
    layout: &dyn Layout,
    sink: &mut dyn Sink,
    only_recognise: bool,
) -> Result<Format, Error> {
    let mut start = Vec::with_capacity(1 << 13);
    let mut rest = u64::MAX;
    match text.by_ref().take(PEEK_BYTES).read_to_end(&mut start) {
        // A cut-off archive still gives the records before the cut.
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && !start.is_empty() => rest = 0,
        result => drop(result?),
    }
    if let Some(kind) = other_archive(&start) {
        return Err(Error::Unrecognised(format!(
            "it is a {kind} archive; unpack it, or use zip, gzip or zstd"
        )));
    }
    if start.trim_ascii().is_empty() {
        return Err(Error::Unrecognised("it is empty".into()));
    }
    let (peek, _) = encoding_rs::UTF_8.decode_without_bom_handling(&start);
    let text = start.as_slice().chain(text.take(rest));
    let sink = Locating::new(sink);
    let mut dispatch =
        Dispatch { layout, sink, reader: None, only_recognise, early: Vec::new(), first_fields: None };
    let flow = if let Some(head) = spans::opening(&start) {
        spans::read(text, head, &mut dispatch)?
    } else if objects::is_document(&peek) {
        objects::read_document(text, &mut dispatch)?
    } else if let Some(dialect) = delimited::Dialect::find(&start, layout) {
        delimited::read(text, &dialect, &mut dispatch)?
    } else if objects::is_lines(&peek) {
        objects::read_lines(text, &mut dispatch)?
    } else {
        return Err(Error::Unrecognised("it is neither JSON nor a table".into()));
    };
    dispatch.finish(flow)
}

fn other_archive(start: &[u8]) -> Option<&'static str> {
    let marks: [(usize, &[u8], _); 3] =
        [(257, b"ustar\0", "tar"), (257, b"ustar  \0", "tar"), (0, b"7z\xbc\xaf", "7z")];
    let is_marked = |at: usize, mark| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
    marks.into_iter().find(|(at, mark, _)| is_marked(*at, *mark)).map(|(.., kind)| kind)
}

struct Dispatch<'s> {
    layout: &'s dyn Layout,
    sink: Locating<'s>,
    reader: Option<Box<dyn Reader>>,
    only_recognise: bool,
    /// Problems met before the format is known, which matter only if it becomes known.
    early: Vec<(u64, String)>,
    first_fields: Option<String>,
}

impl Dispatch<'_> {
    fn item(&mut self, item: &Item) -> ControlFlow<()> {
        self.sink.line = item.line;
        if let Some((reader, name)) = self.reader.as_mut().zip(item.object().and_then(joined::file_named_by))
        {
            reader.begin_file(&name);
            self.sink.file = Some((name, item.line));
            return ControlFlow::Continue(());
        }
        if self.reader.is_none() {
            self.reader = self.layout.reader_for(item);
        }
        let Some(reader) = &mut self.reader else {
            self.first_fields.get_or_insert_with(|| item.row().names(8));
            if self.layout.rules_out(item) {
                return ControlFlow::Break(());
            }
            return self.problem(item.line, "it is not a record of this file's format".into());
        };
        if self.only_recognise {
            return ControlFlow::Break(());
        }
        self.early.drain(..).for_each(|(line, message)| self.sink.problem(line, message));
        reader.push(item, &mut self.sink)
    }

    fn end_list(&mut self) -> ControlFlow<()> {
        self.reader.as_mut().map_or(ControlFlow::Continue(()), |reader| reader.end_list(&mut self.sink))
    }

    fn lost(&mut self, line: u64, message: String) -> ControlFlow<()> {
        if let Some(reader) = &mut self.reader {
            reader.lost_line();
        }
        self.problem(line, message)
    }

    fn problem(&mut self, line: u64, message: String) -> ControlFlow<()> {
        match self.reader {
            Some(_) => self.sink.problem(line, message),
            None => self.early.push((line, message)),
        }
        if self.early.len() < MAX_UNKNOWN_ITEMS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Text with its invalid bytes replaced, which is reported.
    fn decode<'b>(&mut self, bytes: &'b [u8], line: u64) -> std::borrow::Cow<'b, str> {
        let (text, had_errors) = encoding_rs::UTF_8.decode_without_bom_handling(bytes);
        if had_errors {
            let _ =
                self.problem(line, "some bytes are not UTF-8 and show as �; save the file as UTF-8".into());
        }
        text
    }

    fn finish(mut self, flow: ControlFlow<()>) -> Result<Format, Error> {
        let Some(mut reader) = self.reader else {
            return Err(Error::Unrecognised(match (self.first_fields, self.early.first()) {
                (Some(fields), _) => format!("it is in no known format (fields: {fields})"),
                (None, Some((line, message))) => format!("line {line}: {message}"),
                (None, None) => "it holds no records".into(),
            }));
        };
        if self.only_recognise || (flow.is_continue() && reader.finish(&mut self.sink).is_continue()) {
            Ok(reader.format())
        } else {
            Err(Error::Stopped)
        }
    }
}
