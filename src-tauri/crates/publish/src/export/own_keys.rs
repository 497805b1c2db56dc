//! Keeps the user's own keys out of an export, whatever its format.

use std::io::{self, Write};

use fathom_redact::Redactor;

/// Holds each line back until it is whole, as no key has a line break.
pub(super) struct WithoutKeys<'a> {
    pub out: &'a mut dyn Write,
    pub redactor: Redactor,
    pub line: Vec<u8>,
}

impl WithoutKeys<'_> {
    fn release(&mut self, length: usize) -> io::Result<()> {
        let mut text = String::from_utf8(self.line.drain(..length).collect()).map_err(io::Error::other)?;
        self.redactor.blank_whole(&mut text);
        self.out.write_all(text.as_bytes())
    }
}

impl Write for WithoutKeys<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let buffered = self.line.len();
        self.line.extend(bytes);
        if let Some(end) = bytes.iter().rposition(|byte| *byte == b'\n') {
            self.release(buffered + end + 1)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.release(self.line.len())?;
        self.out.flush()
    }
}
