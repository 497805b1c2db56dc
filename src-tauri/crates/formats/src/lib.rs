//! Bytes to runs, result rows, samples and problems. Formats are recognised by content, never by name.
//!
//! A file in a known format has a reader of its own. Any other is read by a mapping, which `infer` proposes.

mod agents;
mod arguments;
mod clock;
mod compressed;
mod container;
mod dspy;
mod escapes;
mod facts;
mod fast_rlm;
mod fields;
mod infer;
mod item;
mod json;
mod known;
mod leaves;
pub mod limits;
mod long_values;
mod mapped;
mod messages;
mod names;
mod record;
mod recursive_think;
mod repeats;
mod rlm;
mod rlmflow;
mod row;
mod size;
mod table;
mod unknown;
mod words;

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

use fathom_trace::{EntryKind, Mapping, Run};

pub use compressed::{check_expansion, is_compressed, limited, unpacked};
pub use container::{Joiner, read_table};
pub use dspy::estimate_cuts;
pub use facts::{Describer, transcript_key};
pub use infer::{FieldPreview, Sample, Shape, fields, infer, missing_fields, run_places};
pub use mapped::{format_of, read_mapped, reread_mapped};
pub use messages::atif::{ATIF, AtifLinks, atif_links};
pub use messages::claude_code::CLAUDE_CODE;
pub use messages::harbor::harbor_steps;
pub use messages::verifiers::{VERIFIERS, verifiers_heading};
pub use record::{Blame, Error, Format, Record, Sink};
pub use rlm::{PromptHistory, prompt_history};
pub use rlmflow::RLMFLOW;
pub use unknown::UnknownParts;

use known::KnownFormats;

/// A file's text: unpacked if it is gzip or zstd, and without a byte-order mark.
pub fn open_text<'a>(file: impl Read + 'a) -> io::Result<impl BufRead + 'a> {
    let bytes = compressed::unpacked(file)?;
    let text =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(BufReader::with_capacity(1 << 16, text))
}

/// Reads all that can be read of a file in a known format. A bad line is a problem for `sink`, and costs no other line.
pub fn read(text: impl BufRead, sink: &mut dyn Sink) -> Result<Format, Error> {
    container::read(text, &KnownFormats, sink, false)
}

/// Reads only as far as it takes to name the format.
pub fn recognise(text: impl BufRead) -> Result<Format, Error> {
    container::read(text, &KnownFormats, &mut Collect(Vec::new()), true)
}

/// Every record in `text`, by its known format or else by the mapping that it alone suggests.
pub fn read_records(text: &[u8]) -> Vec<Record> {
    stream_records(|| text)
}

/// The same for a text that `open` gives as often as it is needed.
pub fn stream_records<R: BufRead>(open: impl Fn() -> R) -> Vec<Record> {
    let mut records = Collect(Vec::new());
    let format = read(open(), &mut records).or_else(|_| {
        let reading = infer(&[Sample::of("", open())?], &Mapping::default());
        read_mapped(open(), "", &reading, &mut records)
    });
    format.map(|_| records.0).unwrap_or_default()
}

/// The logged runs in a file's bytes.
pub fn read_runs(bytes: &[u8]) -> Vec<Run> {
    let mut text = Vec::new();
    let _ = open_text(bytes).and_then(|mut opened| opened.read_to_end(&mut text));
    read_records(&text)
        .into_iter()
        .filter(|record| record.kind == EntryKind::Log)
        .map(|record| record.run)
        .collect()
}

/// What an unfinished log's metadata line says of the run that is about to start.
pub fn read_unstarted(text: &[u8]) -> Option<Run> {
    rlm::logger::unstarted(&String::from_utf8_lossy(text))
}

struct Collect(Vec<Record>);

impl Sink for Collect {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        self.0.push(record);
        ControlFlow::Continue(())
    }

    fn problem(&mut self, _line: u64, _message: String) {}
}
