//! What readers give, and what a format implements.

use std::ops::{ControlFlow, Range};

use fathom_trace::{EntryKind, Key, Run, StepPath, short_id};

use crate::item::Item;
use crate::table::known::RowIdentity;

/// A format's name for people.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format(pub &'static str);

/// A logged run, a result row (a run with no steps) or a dataset's sample (a run with only its sample).
#[derive(Debug, Clone)]
pub struct Record {
    pub kind: EntryKind,
    pub run: Run,
    /// The bytes of `head`, a line break and `body` read as this record again.
    pub head: Range<u64>,
    pub body: Range<u64>,
    /// Where its file's authors say that the run went wrong.
    pub blame: Option<Blame>,
    /// What its id is made from: a log's first step, or a sample's fields.
    pub(crate) identity: String,
    /// If there is one, the id is made from this instead, and from the settings that its path states.
    pub(crate) row: Option<RowIdentity>,
    /// The row as which an earlier release read the object that holds it.
    pub(crate) former: Option<RowIdentity>,
    /// Its file is a table of scored runs in a known format, and this is the same for all tables of its kind.
    pub(crate) shape: Option<Key>,
    /// The ids that the files which were joined to it would have alone.
    pub(crate) part_ids: Vec<String>,
    pub(crate) is_left_out: bool,
    /// The random name that its harness gave its file or folder. From there on, its path says nothing of its condition.
    pub(crate) random_name: Option<String>,
    pub(crate) log_name: Option<String>,
    pub(crate) run_id: Option<String>,
    pub(crate) is_flat: bool,
    /// Its steps are in a form of their own, so it is no chat even if it ran no code.
    pub(crate) has_own_steps: bool,
    /// Its format has no place for the answer.
    pub(crate) omits_answer: bool,
}

/// A published judgement of a failed run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blame {
    pub author: &'static str,
    pub step: Option<StepPath>,
    pub note: String,
}

impl Record {
    /// The id of a log or a dataset's sample. A row's also depends on its file.
    pub fn own_id(&self) -> String {
        short_id(&[if self.kind == EntryKind::Log { "log" } else { "sample" }, &self.identity])
    }

    /// Its maker's figures do not count it, so no score may stand in for the one that it lacks.
    pub(crate) fn leave_out(&mut self, reason: &str) {
        (self.is_left_out, self.run.score) = (true, None);
        self.run.fields.insert("left_out".into(), fathom_trace::text::one_line(reason, 200));
    }

    pub(crate) fn new(kind: EntryKind, run: Run, item: &Item, identity: String) -> Self {
        Self { identity, ..Self::at(kind, run, item.head.clone(), item.range.clone()) }
    }

    pub(crate) fn at(kind: EntryKind, run: Run, head: Range<u64>, body: Range<u64>) -> Self {
        Self {
            kind,
            run,
            head,
            body,
            blame: None,
            identity: String::new(),
            row: None,
            former: None,
            shape: None,
            part_ids: Vec::new(),
            is_left_out: false,
            random_name: None,
            log_name: None,
            run_id: None,
            is_flat: false,
            has_own_steps: false,
            omits_answer: false,
        }
    }
}

pub trait Sink {
    /// `Break` stops the reading.
    fn record(&mut self, record: Record) -> ControlFlow<()>;
    /// `line` counts from 1.
    fn problem(&mut self, line: u64, message: String);
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Unrecognised(String),
    #[error("reading was stopped")]
    Stopped,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Gives a reader for the whole file if `item` is of its format.
pub(crate) type Recogniser = fn(&Item) -> Option<Box<dyn Reader>>;

pub(crate) trait Reader {
    fn format(&self) -> Format;

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()>;

    /// A line could not be read at all.
    fn lost_line(&mut self) {}

    /// In a joined text, the items that follow came from the file `name`.
    fn begin_file(&mut self, _name: &str) {}

    /// The JSON list that held the last items has ended.
    fn end_list(&mut self, _sink: &mut dyn Sink) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn finish(&mut self, _sink: &mut dyn Sink) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
