//! Cuts a stream into lines, and lines into server-sent events. Each byte is looked at once, however the stream is divided.

use std::mem::{replace, take};

#[derive(Default)]
pub struct Lines {
    unfinished: Vec<u8>,
    /// The last line ended with `\r`, to which a `\n` may belong.
    follows_return: bool,
}

impl Lines {
    /// The lines that `bytes` completes, without their ends.
    pub fn push(&mut self, mut bytes: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        while let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
            let follows_return = replace(&mut self.follows_return, bytes[end] == b'\r');
            self.unfinished.extend_from_slice(&bytes[..end]);
            if !(follows_return && bytes[end] == b'\n' && self.unfinished.is_empty()) {
                let line = String::from_utf8(take(&mut self.unfinished));
                lines.push(
                    line.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
                );
            }
            bytes = &bytes[end + 1..];
        }
        self.unfinished.extend_from_slice(bytes);
        lines
    }
}

#[derive(Default)]
pub struct Events {
    data: Option<String>,
}

impl Events {
    /// The data of the event that `line` ends. Chat APIs need no other field.
    pub fn push(&mut self, line: &str) -> Option<String> {
        if line.is_empty() {
            return self.data.take();
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        if field.trim_start_matches('\u{feff}') == "data" {
            let value = value.strip_prefix(' ').unwrap_or(value);
            match &mut self.data {
                Some(data) => data.extend(["\n", value]),
                None => self.data = Some(value.to_owned()),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_wherever_the_stream_is_divided() {
        let stream =
            "\u{feff}data: 天\r\n\r\n: ping\n\nevent: x\ndata:a\rdata\r\ndata:  b: c\n\r\rdata: cut off\n";
        for size in 1..=stream.len() {
            let (mut lines, mut events) = (Lines::default(), Events::default());
            let lines = stream.as_bytes().chunks(size).flat_map(|bytes| lines.push(bytes));
            assert_eq!(
                Vec::from_iter(lines.filter_map(|line| events.push(&line))),
                ["天", "a\n\n b: c"],
                "{size}"
            );
        }
    }
}
