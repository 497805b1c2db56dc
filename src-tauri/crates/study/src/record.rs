//! A run's log as it was written. Each step may repeat the context, so it is never held whole.

use std::io::{BufRead, Read};
use std::ops::Range;

use fathom_formats::{PromptHistory, prompt_history};
use fathom_store::StoredRecord;
use fathom_trace::{Run, StepPath};

#[derive(Clone, Copy)]
pub enum RunRecord<'a> {
    Stored(&'a StoredRecord<'a>),
    /// Of a re-run under way.
    Live(&'a [u8]),
}

impl<'a> RunRecord<'a> {
    fn text(self, range: Range<u64>) -> Box<dyn BufRead + 'a> {
        match self {
            Self::Stored(record) => Box::new(record.text(range)),
            Self::Live(log) => {
                let rest = log.get(range.start as usize..).unwrap_or_default();
                Box::new(rest.take(range.end - range.start))
            }
        }
    }

    /// Visits each line of `range`, with its line break.
    pub fn each_line(self, range: Range<u64>, mut visit: impl FnMut(&str)) {
        let (mut text, mut line) = (self.text(range), Vec::new());
        while let Ok(1..) = text.read_until(b'\n', &mut line) {
            visit(&String::from_utf8_lossy(&line));
            line.clear();
        }
    }

    /// The messages that were sent at `step`, if the log holds any.
    pub fn prompt(self, run: &Run, step: &StepPath) -> Option<PromptHistory> {
        let mut bytes = Vec::new();
        self.text(root_record(run, step)?).read_to_end(&mut bytes).ok()?;
        prompt_history(&String::from_utf8_lossy(&bytes), step).filter(|history| !history.messages.is_empty())
    }
}

/// Where the root step that holds `path` lies in its run's record.
pub fn root_record(run: &Run, path: &StepPath) -> Option<Range<u64>> {
    run.steps.get(*path.numbers().first()? as usize - 1)?.record.clone()
}
