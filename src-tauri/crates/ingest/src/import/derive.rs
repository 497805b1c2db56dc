//! Reads the study's copies of files into entries and indexed text.

use std::io::BufRead;
use std::ops::ControlFlow;

use fathom_formats::{Blame, Describer, Format, Record, Sink, UnknownParts};
use fathom_store::{IndexedText, Location, SourceFile, Sources, Writer};
use fathom_study::{Error, Result};
use fathom_trace::{EntryKind, Facts, Field, Place, Reading, Run};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::shapes::Shapes;
use super::{Progress, Scratch};
use crate::ImportPhase;
use crate::demo::recognise as demo;

const MAX_PROBLEMS: usize = 1000;
/// A variable this long that is a piece of the context is a copy, and is not indexed again.
const COPY_BYTES: usize = 200;

/// Gives the judgements that came with the runs, by run id.
pub fn derive(
    unread: &[SourceFile],
    shapes: &Shapes,
    sources: &Sources,
    writer: &Writer,
    scratch: &mut Scratch,
    progress: &Progress,
) -> Result<Vec<(String, Blame)>> {
    let mut blames = Vec::new();
    let (mut done, total) = (0, unread.iter().map(|source_file| source_file.bytes).sum());
    for source_file in unread {
        let report =
            |bytes| progress.report(ImportPhase::Reading, Some(&source_file.path), done + bytes, total);
        let (first, shape) = (writer.next_entry()?, shapes[&source_file.number].as_ref());
        let key = shape.map(|(key, _)| *key);
        let reading = key.map(|key| writer.reading(key)).transpose()?.flatten();
        let mut file = FileReader {
            source_file,
            writer,
            scratch,
            next_entry: first,
            report: &report,
            describer: Describer::new(&source_file.path, key),
            waiting: None,
            kind: None,
            is_demo_table: key == Some(demo::table_shape()),
            has_own: false,
            unknown: UnknownParts::default(),
            problem_count: 0,
            failure: None,
            blames: &mut blames,
        };
        let format =
            match read(sources.text(source_file.source), &source_file.path, reading.as_ref(), &mut file) {
                Ok(format) => format.0,
                Err(fathom_formats::Error::Io(error)) => return Err(error.into()),
                // It changed between being recognised and being copied, or its mapping was forgotten.
                Err(error) => {
                    writer.add_problem(source_file, None, &error.to_string())?;
                    "file"
                }
            };
        std::mem::take(&mut file.unknown).report(|| sources.text(source_file.source), &mut file)?;
        file.finish()?;
        writer.add_file(
            source_file,
            format,
            file.kind,
            first,
            shape,
            file.kind.is_some() && !file.has_own,
        )?;
        report(source_file.bytes)?;
        done += source_file.bytes;
    }
    Ok(blames)
}

/// By the mapping of its shape, or else as a known format.
pub fn read(
    text: impl BufRead,
    path: &str,
    reading: Option<&Reading>,
    sink: &mut dyn Sink,
) -> std::result::Result<Format, fathom_formats::Error> {
    match reading {
        Some(reading) => fathom_formats::read_mapped(text, path, reading, sink),
        None => fathom_formats::read(text, sink),
    }
}

struct FileReader<'a> {
    source_file: &'a SourceFile,
    writer: &'a Writer,
    scratch: &'a mut Scratch,
    next_entry: i64,
    report: &'a dyn Fn(u64) -> Result<()>,
    describer: Describer,
    /// Held back until it is known whether it is alone in its file.
    waiting: Option<Record>,
    kind: Option<EntryKind>,
    /// The file is the demo's results table, whatever mapping the user gave it.
    is_demo_table: bool,
    /// Some record is not the demo's.
    has_own: bool,
    unknown: UnknownParts,
    problem_count: usize,
    failure: Option<Error>,
    blames: &'a mut Vec<(String, Blame)>,
}

impl FileReader<'_> {
    fn add(&mut self, record: &Record, is_alone: bool) -> Result<()> {
        self.kind = Some(record.kind);
        let (id, mut facts) = self.describer.describe(record, is_alone);
        facts.is_demo = self.is_demo_table || demo::is_record(&record.run, &facts);
        self.has_own |= !facts.is_demo;
        let at = Location { head: record.head.clone(), body: record.body.clone() };
        self.writer.add_entry(self.source_file, &id, &facts, &at)?;
        if record.kind == EntryKind::Log {
            self.scratch.put(self.next_entry, &record.run);
        }
        self.next_entry += 1;
        self.blames.extend(record.blame.clone().map(|blame| (id, blame)));
        index(&record.run, &facts, self.source_file, self.writer)?;
        (self.report)(record.body.end)
    }

    fn finish(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.waiting.take().map_or(Ok(()), |last| self.add(&last, self.kind.is_none()))?;
        let unlisted = self.problem_count.saturating_sub(MAX_PROBLEMS);
        let unlisted = (unlisted > 0).then(|| format!("{unlisted} more problems are not listed"));
        let cut =
            self.source_file.fault.iter().map(|fault| format!("it could be read only in part ({fault})"));
        Ok(cut
            .chain(unlisted)
            .try_for_each(|message| self.writer.add_problem(self.source_file, None, &message))?)
    }
}

impl Sink for FileReader<'_> {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        self.unknown.note(&record);
        if let Some(Err(error)) = self.waiting.replace(record).map(|earlier| self.add(&earlier, false)) {
            self.failure = Some(error);
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn problem(&mut self, line: u64, message: String) {
        self.problem_count += 1;
        if self.problem_count <= MAX_PROBLEMS
            && let Err(error) = self.writer.add_problem(self.source_file, Some(line), &message)
        {
            self.failure = Some(error.into());
        }
    }
}

fn index(run: &Run, facts: &Facts, source_file: &SourceFile, writer: &Writer) -> Result<()> {
    let own = [
        (Field::Question, facts.question),
        (Field::Context, facts.context),
        (Field::SystemPrompt, facts.system_prompt),
        (Field::Answer, run.answer.as_deref().map(|answer| Field::Answer.key(answer))),
        (Field::Expected, facts.expected),
    ];
    for (field, text_key) in own {
        if let Some((text_key, text)) = text_key.zip(run.text_at(&Place::of_run(field))) {
            writer.add_texts(source_file, text_key, [IndexedText::whole(0, field, text)])?;
        }
    }
    let Some(transcript) = facts.transcript else { return Ok(()) };
    let context = run.text_at(&Place::of_run(Field::Context)).unwrap_or_default();
    let mut said = FxHashSet::default();
    let passages = run.step_passages();
    let texts = passages.iter().enumerate().filter(|(_, passage)| {
        let is_long = passage.text.len() >= COPY_BYTES;
        let is_repeat = is_long && !said.insert(passage.text);
        let is_copy = || is_repeat || (is_long && is_piece_of(context, passage.text));
        passage.place.field != Field::Variable || !is_copy()
    });
    Ok(writer.add_texts(
        source_file,
        transcript,
        texts.flat_map(|(position, passage)| {
            IndexedText::whole(position, passage.place.field, passage.text)
                .in_parts(run.unshown_parts(&passage.place))
        }),
    )?)
}

/// Preparing to search for a long text costs more than the search, so its start is looked for first.
fn is_piece_of(context: &str, text: &str) -> bool {
    const START_BYTES: usize = 32;
    let (context, text) = (context.as_bytes(), text.as_bytes());
    let first = memmem::find(context, &text[..text.len().min(START_BYTES)]).map(|start| &context[start..]);
    first.is_some_and(|rest| rest.starts_with(text) || memmem::find(rest, text).is_some())
}
