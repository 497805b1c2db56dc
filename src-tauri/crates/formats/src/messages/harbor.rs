//! A Harbor trial: its result, joined with its agent's log for each step. A log may be in any known format.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::{EntryKind, Run, Usage, settings};

use super::atif::ATIF;
use super::build;
use super::harbor_trial::{Trial, is_trial};
use crate::agents::repl_run;
use crate::item::Item;
use crate::json::with_json;
use crate::record::{Format, Reader, Recogniser, Record, Sink};
use crate::table::known::RowIdentity;

/// `recognise_log` gives the reader for an agent's log.
pub fn recognise(item: &Item, recognise_log: Recogniser) -> Option<Box<dyn Reader>> {
    let harbor = Harbor {
        recognise_log,
        open: None,
        reader: None,
        next_file: None,
        is_in_log: false,
        logs: Vec::new(),
    };
    is_trial(item.object()?).then(|| Box::new(harbor) as _)
}

/// The names of its steps in order, if `text` is the result of one trial.
pub fn harbor_steps(text: &str) -> Option<Vec<String>> {
    with_json(text, |document| {
        let trial = Some(document.object()).filter(is_trial)?;
        Some(trial.items("step_results").filter_map(|step| step.object().text("step_name")).collect())
    })
}

struct Harbor {
    recognise_log: Recogniser,
    /// The record is the trial's without its logs.
    open: Option<(Trial, Record)>,
    /// The reader of the log that is being read.
    reader: Option<Box<dyn Reader>>,
    /// A file has begun, under this name.
    next_file: Option<String>,
    is_in_log: bool,
    logs: Vec<Record>,
}

/// Keeps the records, and passes on the problems.
struct Keeping<'s>(&'s mut Vec<Record>, &'s mut dyn Sink);

impl Sink for Keeping<'_> {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        self.0.push(record);
        Continue(())
    }

    fn problem(&mut self, line: u64, message: String) {
        self.1.problem(line, message);
    }
}

impl Harbor {
    fn close_log(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(mut reader) = self.reader.take() else { return Continue(()) };
        reader.finish(&mut Keeping(&mut self.logs, sink))?;
        // Trials that failed before they wrote a trajectory must fall in the same condition.
        if let Some(last) = self.logs.last_mut().filter(|_| reader.format() == ATIF) {
            let logged = std::mem::take(&mut last.run.settings);
            for (name, it) in
                logged.iter().filter(|(name, _)| [settings::MODEL, settings::FRAMEWORK].contains(name))
            {
                last.run.settings.offer(name, &it.value, it.basis);
            }
        }
        Continue(())
    }
}

impl Reader for Harbor {
    fn format(&self) -> Format {
        Format("Harbor trial")
    }

    fn begin_file(&mut self, name: &str) {
        self.next_file = Some(name.into());
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        if let Some(trial) = item.object().filter(|object| is_trial(object)).map(Trial::read) {
            self.finish(sink)?;
            let agent = trial.settings.value(settings::FRAMEWORK).filter(|agent| agent.contains("rlm"));
            let run = agent.map_or_else(|| build(Vec::new()), repl_run);
            let mut record = Record::new(EntryKind::Log, run, item, format!("harbor\0{}", trial.name));
            record.former = Some(RowIdentity::of(item.row(), item.header.map(|header| &header.row)));
            self.open = Some((trial, record));
            return Continue(());
        }
        match self.next_file.take() {
            // Any other file is one that a log refers to.
            Some(name) if name.starts_with("agent/") || name.starts_with("steps/") => {
                self.close_log(sink)?;
                self.is_in_log = true;
            }
            Some(name) => self.reader.iter_mut().for_each(|reader| reader.begin_file(&name)),
            None => {}
        }
        let Some((_, record)) = self.open.as_mut().filter(|_| self.is_in_log) else {
            sink.problem(item.line, "it is not a Harbor trial, as the others in this file are".into());
            return Continue(());
        };
        record.body.end = item.range.end;
        self.reader = self.reader.take().or_else(|| (self.recognise_log)(item));
        match &mut self.reader {
            Some(reader) => reader.push(item, &mut Keeping(&mut self.logs, sink)),
            None => {
                sink.problem(item.line, "it is not a record of a known format".into());
                Continue(())
            }
        }
    }

    fn lost_line(&mut self) {
        self.reader.iter_mut().for_each(|reader| reader.lost_line());
    }

    fn end_list(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(reader) = &mut self.reader else { return Continue(()) };
        reader.end_list(&mut Keeping(&mut self.logs, sink))
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.close_log(sink)?;
        self.is_in_log = false;
        let Some((trial, bare)) = self.open.take() else { return Continue(()) };
        let (head, body, id) = (bare.head.clone(), bare.body.clone(), bare.own_id());
        let whole = self.logs.drain(..).reduce(|mut whole, next| {
            whole.part_ids.push(next.own_id());
            whole.part_ids.extend(next.part_ids);
            carry_on(&mut whole.run, next.run);
            whole
        });
        let former = bare.former.clone();
        let mut record = whole.map_or(bare, |mut whole| {
            whole.part_ids.push(id);
            Record { head, body, former: whole.former.take().or(former), ..whole }
        });
        trial.annotate(&mut record);
        sink.record(record)
    }
}

/// Adds the next step of a task that has several.
fn carry_on(run: &mut Run, mut next: Run) {
    let own = |run: &Run| {
        run.usage.or_else(|| run.steps.iter().try_fold(Usage::default(), |sum, it| Some(sum.plus(it.usage?))))
    };
    let has_total = run.usage.is_some() || next.usage.is_some();
    run.usage = own(run).zip(own(&next)).map(|(a, b)| a.plus(b)).filter(|_| has_total);
    run.charge.dollars = run.charge.dollars.zip(next.charge.dollars).map(|(a, b)| a + b);
    run.charge.cached = run.charge.cached.saturating_add(next.charge.cached);
    if let Some((last, task)) = run.steps.last_mut().zip(next.sample.question.as_ref()) {
        super::append(last.feedback.get_or_insert_default(), task, "\n\n");
    }
    run.steps.append(&mut next.steps);
    run.unknown_parts.append(&mut next.unknown_parts);
    run.seconds = run.seconds.zip(next.seconds).map(|(a, b)| a + b);
    (run.answer, run.ending, run.ending_detail) = (next.answer, next.ending, next.ending_detail);
}
