//! CSV and its kin, as spreadsheets save them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Read, Take};
use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use csv::{ByteRecord, ReaderBuilder};

use super::{Dispatch, Layout};
use crate::item::{Item, Origin};
use crate::limits::{MAX_TEXT_BYTES, ROW_TOO_LONG};
use crate::record::Error;
use crate::row::Row;

/// How many titles, notes or empty rows may stand above the headings.
const MAX_ROWS_ABOVE: usize = 20;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A longer cell is prose, and no heading.
const MAX_HEADING_BYTES: usize = 80;

pub struct Dialect {
    separator: u8,
    /// The writer puts a blank after each separator. Otherwise blanks belong to the values.
    is_padded: bool,
    headings_start: u64,
    headings_line: u64,
}

impl Dialect {
    /// The first row, under any common separator, that is surely the headings, or else that could be.
    pub fn find(start: &[u8], layout: &dyn Layout) -> Option<Self> {
        layout.is_headings(&Row::default())?;
        Self::find_by(start, |row, _| layout.is_headings(&row) == Some(true))
            .or_else(|| layout.guesses_headings().then(|| guess(start))?)
    }

    fn find_by(start: &[u8], is_known: impl Fn(Row, &Self) -> bool) -> Option<Self> {
        let is_old_mac = start.split(|byte| *byte == b'\n').next()?.trim_ascii().contains(&b'\r');
        let (mut offset, line_end) = (0, if is_old_mac { b'\r' } else { b'\n' });
        for (line, text) in (1..).zip(start.split_inclusive(|byte| *byte == line_end).take(MAX_ROWS_ABOVE)) {
            if text.trim_ascii_start().starts_with(b"{") {
                return None;
            }
            let mut dialects =
                SEPARATORS.into_iter().map(|separator| Self::at(text, separator, offset, line));
            let known = dialects.find(|dialect| {
                let headings = dialect.rows(text).next().unwrap_or_default();
                is_known(Row::of_cells(&headings.into(), Vec::new(), dialect.separator), dialect)
            });
            if known.is_some() {
                return known;
            }
            offset += text.len() as u64;
        }
        None
    }

    fn at(headings: &[u8], separator: u8, headings_start: u64, headings_line: u64) -> Self {
        let is_padded = headings.split(|byte| *byte == separator).skip(1).all(|it| it.starts_with(b" "));
        Self { separator, is_padded, headings_start, headings_line }
    }

    fn reader<'a>(&self, text: impl BufRead + 'a) -> csv::Reader<Take<Box<dyn Read + 'a>>> {
        let separator = self.separator;
        let text: Box<dyn Read> = match self.is_padded {
            true => Box::new(Unpadded { text, separator, is_quoted: false, owes_separator: false }),
            false => Box::new(text),
        };
        ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.take(u64::MAX))
    }

    fn cells(&self, record: &ByteRecord) -> Vec<String> {
        let cells = record.iter().map(|cell| if self.is_padded { cell.trim_ascii() } else { cell });
        cells.map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
    }

    fn rows<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Vec<String>> + 'a {
        self.reader(text).into_byte_records().map_while(Result::ok).map(|record| self.cells(&record))
    }
}

/// Swaps each separator with the blank after it, so that a quote opens its cell and every offset still holds.
struct Unpadded<R> {
    text: R,
    separator: u8,
    is_quoted: bool,
    owes_separator: bool,
}

impl<R: BufRead> Read for Unpadded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        let following = self.text.fill_buf()?.first().copied();
        for at in 0..length {
            let next = buffer[..length].get(at + 1).copied().or(following);
            self.is_quoted ^= buffer[at] == b'"';
            if std::mem::take(&mut self.owes_separator) {
                buffer[at] = self.separator;
            } else if buffer[at] == self.separator && next == Some(b' ') && !self.is_quoted {
                (buffer[at], self.owes_separator) = (b' ', true);
            }
        }
        Ok(length)
    }
}

/// Takes for the headings the first row of short, distinct cells that the rows below fit.
fn guess(start: &[u8]) -> Option<Dialect> {
    let is_blank = |cell: &String| cell.trim().is_empty();
    let is_table = |dialect: &Dialect, cell_count: usize| {
        let rows = dialect.rows(&start[dialect.headings_start as usize..]).skip(1);
        let widths: Vec<_> = rows.filter(|row| !row.iter().all(is_blank)).map(|row| row.len()).collect();
        let fitting = widths.iter().filter(|width| **width == cell_count).count();
        // The last row may be cut off.
        fitting > 0 && fitting * 5 >= (widths.len() - 1) * 4
    };
    Dialect::find_by(start, |row, dialect| {
        let headings = row.headings();
        let width = headings.iter().rposition(|heading| !is_blank(heading)).map_or(0, |last| last + 1);
        // A data frame's index has no heading.
        let names = &headings[usize::from(headings.first().is_some_and(is_blank)).min(width)..width];
        let is_name = |name: &String| {
            !is_blank(name)
                && name.len() <= MAX_HEADING_BYTES
                && !name.contains(['\0', char::REPLACEMENT_CHARACTER])
                && name.trim().parse::<f64>().is_err()
        };
        let is_distinct = names.iter().collect::<BTreeSet<_>>().len() == names.len();
        names.len() >= 2 && names.iter().all(is_name) && is_distinct && is_table(dialect, headings.len())
    })
}

/// The filled cells of each row, by column name; None unless the headings have all of `columns`.
pub fn read_table(text: &str, columns: &[&'static str]) -> Option<Vec<BTreeMap<String, String>>> {
    let dialect = Dialect::find_by(text.as_bytes(), |row, _| columns.iter().all(|column| row.has(column)))?;
    let mut rows = dialect.rows(&text.as_bytes()[dialect.headings_start as usize..]);
    let headings = rows.next()?.into();
    let named = |cells| {
        let row = Row::of_cells(&headings, cells, dialect.separator);
        row.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect::<BTreeMap<_, _>>()
    };
    Some(rows.map(named).filter(|row| !row.is_empty()).collect())
}

fn item(row: Row, line: u64) -> Item<'static> {
    Item {
        object: None,
        row: OnceCell::from(row),
        written: "",
        header: None,
        head: 0..0,
        range: 0..0,
        line,
        origin: Origin::default(),
    }
}

pub fn read(
    mut text: impl BufRead,
    dialect: &Dialect,
    dispatch: &mut Dispatch,
) -> Result<ControlFlow<()>, Error> {
    io::copy(&mut text.by_ref().take(dialect.headings_start), &mut io::sink())?;
    let mut reader = dialect.reader(text);
    let mut record = ByteRecord::new();
    let mut next = |record: &mut ByteRecord| {
        let start = reader.position().clone();
        reader.get_mut().set_limit(MAX_TEXT_BYTES as u64 + 1);
        let found = reader.read_byte_record(record).map_err(io::Error::from)?;
        let range = dialect.headings_start + start.byte()..dialect.headings_start + reader.position().byte();
        // The count after a row is exact; the one before it lags behind blank lines and CRLF.
        let breaks = memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
        let line = (reader.position().line() - breaks).saturating_sub(1).max(start.line());
        io::Result::Ok(found.then_some((range, dialect.headings_line + line - 1)))
    };
    let Some((head, _)) = next(&mut record)? else { return Ok(Continue(())) };
    let headings: Rc<[String]> = dialect.cells(&record).into();
    let named = headings.iter().rposition(|heading| !heading.trim().is_empty()).map_or(0, |last| last + 1);
    while let Some((range, line)) = next(&mut record)? {
        if range.end - range.start > MAX_TEXT_BYTES as u64 {
            return Ok(dispatch.lost(line, ROW_TOO_LONG.into()));
        }
        dispatch.decode(record.as_slice(), line);
        let values = dialect.cells(&record);
        let filled = values.iter().rposition(|value| !value.trim().is_empty()).map_or(0, |last| last + 1);
        let flow = if filled == 0 || values == *headings {
            Continue(())
        } else if values.len() < named || filled > headings.len() {
            let lines = record.as_slice().trim_ascii_end().split(|byte| *byte == b'\n').count();
            let swallowed = if lines > 1 {
                format!("; an unclosed quote may have cost {lines} lines")
            } else {
                String::new()
            };
            dispatch.lost(
                line,
                format!("it has {} cells, where the headings have {named}{swallowed}", values.len()),
            )
        } else {
            let row = Row::of_cells(&headings, values, dialect.separator);
            dispatch.item(&Item { head: head.clone(), range, ..item(row, line) })
        };
        if flow.is_break() {
            return Ok(flow);
        }
    }
    Ok(Continue(()))
}
