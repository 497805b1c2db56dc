//! A run's long texts on demand, and finding words in them.

use fathom_analysis::prompt_changes::prompt_changes;
use fathom_analysis::shown::{first_shown, prompt_loss};
use fathom_trace::text::{byte_offset, utf16_len};
use fathom_trace::{Field, Message, Occurrence, Place, Span, StepPath};
use regex::RegexBuilder;

use crate::record::root_record;
use crate::{Error, FindResults, FullPrompt, LoadedRun, RawRecord, Result, Study, TextSlice};

const MAX_MATCHES: usize = 5000;
const MAX_NEEDLE_CHARS: usize = 2000;

impl Study {
    pub fn text(&self, id: &str, place: &Place, start: u32, len: u32) -> Result<TextSlice> {
        let loaded = self.load(id)?;
        let text = loaded.run.text_at(place).ok_or_else(|| Error::not_found("This run has no such text."))?;
        Ok(slice(place.clone(), text, start, len))
    }

    /// For the run nested at each path, or the root: its steps' prompts, up to the first that the log lacks.
    pub fn logged_prompts(&self, loaded: &LoadedRun, runs: &[StepPath]) -> Result<Vec<Vec<Vec<Message>>>> {
        self.with_record(loaded, |record| {
            let prompt = |step: StepPath| Some(record.prompt(&loaded.run, &step)?.messages);
            let prompts = |run: &StepPath| {
                let steps = loaded.run.nested(run).map_or(0, |run| run.steps.len());
                (0..steps).map_while(|index| prompt(run.child(index))).collect()
            };
            runs.iter().map(prompts).collect()
        })
    }

    /// The messages that the model was sent at a step.
    pub fn full_prompt(&self, id: &str, step: &StepPath) -> Result<FullPrompt> {
        let loaded = self.load(id)?;
        root_record(&loaded.run, step).ok_or_else(|| missing_step(step))?;
        let before = step.parent().zip(step.last_index().and_then(|index| index.checked_sub(1)));
        let (history, earlier) = self.with_record(&loaded, |record| {
            let prompt = |step: &StepPath| record.prompt(&loaded.run, step);
            (prompt(step), before.and_then(|(run, index)| prompt(&run.child(index))))
        })?;
        let history =
            history.ok_or_else(|| Error::not_found(format!("The log holds no prompt for step {step}.")))?;
        let changes = step.parent().zip(earlier).and_then(|(run, earlier)| {
            let question = loaded.run.nested(&run)?.sample.question.as_deref();
            Some(prompt_changes(&earlier.messages, &history.messages, question))
        });
        let caveat = "The log holds the run's final history here. It is shown up to this step's reply.";
        Ok(FullPrompt {
            caveat: history.rebuilt.then(|| caveat.into()),
            loss: loaded.run.step(step).and_then(|it| prompt_loss(it, step)),
            messages: history.messages,
            changes,
        })
    }

    /// The record of the root step that holds `step`, or with no step the whole run's.
    pub fn raw_record(&self, id: &str, step: Option<&StepPath>, start: u32, len: u32) -> Result<RawRecord> {
        let loaded = self.load(id)?;
        let of_step = |step| root_record(&loaded.run, step).ok_or_else(|| missing_step(step));
        let range = step.map_or(Ok(0..u64::MAX), of_step)?;
        let mut raw =
            RawRecord { path: loaded.summary.source.clone(), text: String::new(), start: 0, total: 0 };
        let mut wanted = len;
        let add_line = |line: &str| {
            let (skipped, shown) = window(line, start.saturating_sub(raw.total), wanted);
            raw.start += skipped;
            raw.total = raw.total.saturating_add(utf16_len(line));
            raw.text.push_str(shown);
            wanted = wanted.saturating_sub(utf16_len(shown));
        };
        self.with_record(&loaded, |record| record.each_line(range, add_line))?;
        Ok(raw)
    }

    /// Every place that holds `needle`, in any case. The system prompt is searched only if it is asked for.
    pub fn find(&self, id: &str, needle: &str, only: Option<Field>) -> Result<FindResults> {
        let too_long = || Error::bad_input(format!("Find takes up to {MAX_NEEDLE_CHARS} characters."));
        let needle =
            Some(needle).filter(|needle| needle.chars().count() <= MAX_NEEDLE_CHARS).ok_or_else(too_long)?;
        let pattern = RegexBuilder::new(&regex::escape(needle))
            .case_insensitive(true)
            .build()
            .map_err(|_| too_long())?;
        let loaded = self.load(id)?;
        let mut results = FindResults { total: 0, matches: Vec::new(), first_shown: None };
        let is_wanted =
            |field| !needle.is_empty() && only.map_or(field != Field::SystemPrompt, |only| only == field);
        for passage in loaded.run.passages().into_iter().filter(|passage| is_wanted(passage.place.field)) {
            let (mut passed, mut end, parts) = (0, 0, loaded.run.unshown_parts(&passage.place));
            for found in pattern.find_iter(passage.text) {
                results.total += 1;
                if results.matches.len() < MAX_MATCHES {
                    let start = end + utf16_len(&passage.text[passed..found.start()]);
                    (passed, end) = (found.end(), start + utf16_len(found.as_str()));
                    let span = Span { place: passage.place.clone(), start, end };
                    let unshown = parts.as_ref().and_then(|parts| parts.reason_at(&found.range()));
                    results.matches.push(Occurrence { span, unshown });
                }
            }
        }
        if results.matches.iter().any(|found| found.unshown.is_some()) {
            let find = |text: &str| pattern.find_iter(text).map(|found| found.range()).collect();
            results.first_shown = first_shown(&loaded.run, find);
        }
        Ok(results)
    }
}

pub(crate) fn missing_step(path: &StepPath) -> Error {
    Error::not_found(format!("This run has no step {path}."))
}

/// As much of a text as is sent unasked. A step may have hundreds of calls and variables, so theirs are short.
pub fn opening(place: Place, text: &str) -> TextSlice {
    let len = if matches!(place.field, Field::Variable | Field::CallPrompt | Field::CallReply) {
        2000
    } else {
        8000
    };
    slice(place, text, 0, len)
}

fn slice(place: Place, text: &str, start: u32, len: u32) -> TextSlice {
    let (start, shown) = window(text, start, len);
    let (chars, lines) = (text.chars().count() as u32, text.lines().count() as u32);
    TextSlice { place, text: shown.into(), start, total: utf16_len(text), chars, lines }
}

/// Never splits a character, so the start that it gives may be one later.
fn window(text: &str, start: u32, len: u32) -> (u32, &str) {
    let (before, rest) = text.split_at(byte_offset(text, start));
    (utf16_len(before), &rest[..byte_offset(rest, len)])
}
