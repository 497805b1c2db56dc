//! Several files as one text, for runs that are spread over them: JSON Lines, with a line that names each
//! file after the first.

use std::io::{self, BufRead, Read, Write};
use std::ops::ControlFlow;

use serde_json::json;

use super::bounded;
use crate::json::{Object, with_json};
use crate::record::{Record, Sink};
use crate::{open_text, size};

const MARKER: &str = "fathom_file";

/// Writes a joined text.
pub struct Joiner<W> {
    out: W,
}

impl<W: Write> Joiner<W> {
    /// `first` is a JSON document, which names the format.
    pub fn new(mut out: W, first: impl Read) -> io::Result<Self> {
        write_on_one_line(&mut out, &whole(first)?)?;
        Ok(Self { out })
    }

    /// The same where `first` is JSON Lines.
    pub fn of_lines(mut out: W, first: impl Read) -> io::Result<Self> {
        out.write_all(whole(first)?.trim_ascii_end())?;
        writeln!(out)?;
        Ok(Self { out })
    }

    /// A `.jsonl` file stays as it is, a `.txt` file becomes `{"text": …}`, and any other is a JSON document.
    /// Nothing is added of a file that cannot be read.
    pub fn add(&mut self, name: &str, file: impl Read) -> io::Result<()> {
        let text = whole(file)?;
        writeln!(self.out, "{}", json!({MARKER: name}))?;
        match name.rsplit('.').next() {
            Some("jsonl") => self.out.write_all(&text).and_then(|()| writeln!(self.out)),
            Some("txt") => writeln!(self.out, "{}", json!({"text": String::from_utf8_lossy(&text)})),
            _ => write_on_one_line(&mut self.out, &text),
        }
    }

    /// Adds JSON Lines of any length, as far as they can be read.
    pub fn add_lines(&mut self, name: &str, file: impl Read) -> io::Result<()> {
        writeln!(self.out, "{}", json!({MARKER: name}))?;
        io::copy(&mut open_text(file)?, &mut self.out).map(drop)
    }

    pub fn finish(self) -> W {
        self.out
    }
}

fn whole(file: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    bounded::read_all(&mut open_text(file)?, &mut text)?
        .map_err(|limit| io::Error::new(io::ErrorKind::FileTooLarge, limit))?;
    Ok(text)
}

/// A line break is never inside a JSON string.
fn write_on_one_line(out: &mut impl Write, document: &[u8]) -> io::Result<()> {
    for line in BufRead::split(document, b'\n') {
        let line = line?;
        let line = line.trim_ascii();
        out.write_all(line)?;
        out.write_all(if line.ends_with(b",") { b" " } else { b"" })?;
    }
    writeln!(out)
}

/// The name of the file that follows, if this is the line that gives it.
pub fn file_named_by(object: &Object) -> Option<String> {
    object.text(MARKER).filter(|_| object.0.len() == 1)
}

/// Passes problems on with the file and line that they came from.
pub struct Locating<'s> {
    pub sink: &'s mut dyn Sink,
    /// The current file, and the line that named it.
    pub file: Option<(String, u64)>,
    /// The last that was read.
    pub line: u64,
}

impl<'s> Locating<'s> {
    pub fn new(sink: &'s mut dyn Sink) -> Self {
        Self { sink, file: None, line: 1 }
    }

    /// Notes the file that a line names, if it is one that does.
    pub fn follow(&mut self, bytes: &[u8], line: u64) {
        if bytes.get(2..).is_some_and(|rest| rest.starts_with(MARKER.as_bytes())) {
            let name = with_json(&String::from_utf8_lossy(bytes), |it| file_named_by(&it.object()));
            self.file = name.map(|name| (name, line)).or(self.file.take());
        }
    }
}

impl Sink for Locating<'_> {
    fn record(&mut self, mut record: Record) -> ControlFlow<()> {
        if let Some(message) = size::cut_to_limit(&mut record.run) {
            self.problem(self.line, message);
        }
        self.sink.record(record)
    }

    fn problem(&mut self, line: u64, message: String) {
        match self.file.as_ref().filter(|(_, named_at)| line > *named_at) {
            Some((name, named_at)) => {
                let name = fathom_trace::text::one_line(name, 120);
                self.sink.problem(line - named_at, format!("in {name}, {message}"));
            }
            None => self.sink.problem(line, message),
        }
    }
}
