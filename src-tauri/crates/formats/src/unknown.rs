//! Reports the parts of a file's records that their reader does not know, each kind once.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::ops::Range;

use fathom_trace::text::one_line;
use memchr::memmem;

use crate::container::Locating;
use crate::record::{Record, Sink};

const MOST_KINDS: usize = 50;
const NAME_CHARS: usize = 40;

/// Such as `content of type “hologram”`.
pub fn phrase(what: &str, name: &str) -> String {
    format!("{what} “{}”", one_line(name, NAME_CHARS))
}

#[derive(Default)]
pub struct UnknownParts {
    /// Each with the bytes of the first record that has it.
    first_in: BTreeMap<String, Range<u64>>,
    /// Where the first record begins that had more than the limit.
    more_at: Option<u64>,
}

/// A problem whose line is being looked for.
struct Sought {
    message: String,
    /// The name that it quotes, as a JSON string.
    name: Option<String>,
    within: Range<u64>,
    /// The line on which its record begins, which serves if the name is not found.
    first_line: Option<u64>,
}

impl UnknownParts {
    pub fn note(&mut self, record: &Record) {
        let steps = record.run.walk();
        let nested =
            steps.iter().flat_map(|(_, step)| step.calls()).filter_map(|call| call.nested.as_deref());
        for part in [&record.run].into_iter().chain(nested).flat_map(|run| &run.unknown_parts) {
            if self.first_in.contains_key(part) {
                continue;
            }
            match self.first_in.len() < MOST_KINDS {
                true => drop(self.first_in.insert(part.clone(), record.body.clone())),
                false => self.more_at = self.more_at.or(Some(record.body.start)),
            }
        }
    }

    /// Gives each to `sink`, at the line where it first occurs. `open` gives the file's text, if that is needed.
    pub fn report<R: BufRead>(self, open: impl FnOnce() -> R, sink: &mut dyn Sink) -> io::Result<()> {
        let mut sought = self.sought();
        if sought.is_empty() {
            return Ok(());
        }
        let (mut text, mut sink) = (open(), Locating::new(sink));
        let (mut bytes, mut start, mut line) = (Vec::new(), 0, 0);
        while !sought.is_empty() {
            bytes.clear();
            // A cut-off archive has been reported already.
            let length = match text.read_until(b'\n', &mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
                result => result? as u64,
            };
            line += 1;
            sink.follow(&bytes, line);
            sought.retain_mut(|it| {
                let found = it.line_if_known(&bytes, start..start + length, line);
                found.map(|line| sink.problem(line, std::mem::take(&mut it.message))).is_none()
            });
            start += length;
        }
        Ok(())
    }

    fn sought(self) -> Vec<Sought> {
        let each = self.first_in.into_iter().map(|(part, within)| Sought {
            name: part.split(['“', '”']).nth(1).map(|name| format!("\"{name}\"")),
            message: format!("{part} is not known, and may be left out or misread here and further on"),
            within,
            first_line: None,
        });
        let more = self.more_at.map(|at| Sought {
            message: format!(
                "it is over the limit of {MOST_KINDS} kinds of unknown part; the rest are not listed"
            ),
            name: None,
            within: at..at,
            first_line: None,
        });
        each.chain(more).collect()
    }
}

impl Sought {
    /// `bytes` are those of `line`, and lie `at` that place. There are none at the end of the text.
    fn line_if_known(&mut self, bytes: &[u8], at: Range<u64>, line: u64) -> Option<u64> {
        if at.end <= self.within.start && !bytes.is_empty() {
            return None;
        }
        let first_line = *self.first_line.get_or_insert(line);
        match &self.name {
            Some(name) if memmem::find(bytes, name.as_bytes()).is_some() => Some(line),
            Some(_) if at.end < self.within.end && !bytes.is_empty() => None,
            _ => Some(first_line),
        }
    }
}
