//! Applying failure codes to runs, steps and quotes.

pub(crate) mod anchor;
mod codebook;
mod codes;
mod exchange;
mod from_field;
pub(crate) mod looked_for;
mod marks;
mod merge;
mod placing;
pub(crate) mod replaced;
mod starting;
mod usage;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use fathom_store::{CodeLists, CodebookWrite, LabelledRun, Query, Reader, StoredLabel};
use fathom_trace::text::one_line;
use fathom_trace::{Label, LabelOrigin, Remark, Run, StepPath, short_id};

use crate::{Error, LoadedRun, NewLabel, Result, Study};
pub use codes::{Codes, code_name};
pub use exchange::Exchange;
use placing::placed;
pub use starting::starting_codebook;

const MAX_AUTHOR_CHARS: usize = 80;

/// To the millisecond, as the later of two changes wins when studies are merged.
pub fn now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// The time of a change to what was last changed at `earlier`, perhaps on a machine whose clock is ahead.
pub(crate) fn after(earlier: &str) -> String {
    let next = DateTime::parse_from_rfc3339(earlier).map(|it| it.to_utc() + TimeDelta::milliseconds(1));
    now().max(next.map(|it| it.to_rfc3339_opts(SecondsFormat::Millis, true)).unwrap_or_default())
}

fn filled(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.trim().is_empty())
}

/// The name that the user chose, or else their login name.
pub(crate) fn user(reader: &Reader) -> fathom_store::Result<String> {
    Ok(reader.author()?.or_else(|| whoami::fallible::username().ok()).unwrap_or("unknown".into()))
}

impl Study {
    /// `given`, or else the name that the user chose, or else their login name.
    pub fn author(&self, given: Option<&str>) -> Result<String> {
        match filled(given) {
            Some(name) => Ok(name.trim().to_owned()),
            None => Ok(self.store.read(user)?),
        }
    }

    /// For labels from now on. None goes back to the login name.
    pub fn set_author(&self, name: Option<&str>) -> Result<()> {
        let name = filled(name).map(|name| one_line(name, MAX_AUTHOR_CHARS));
        Ok(self.store.edits()?.set_author(name.as_deref())?)
    }

    /// Adding the very same label again gives the one that is there.
    pub fn add_label(&self, new: NewLabel) -> Result<Label> {
        let loaded = self.load(&new.run)?;
        let number =
            loaded.number.ok_or_else(|| Error::bad_input("A re-run can be labelled once it has ended."))?;
        let codes = self.codes()?;
        let code = codes.in_use(&new.code)?.name.clone();
        let (step, anchor) =
            anchor::target(&loaded.run, new.step.as_ref(), new.quote.as_deref(), new.span.as_ref())?;
        let (now, mut code_lists) = (Utc::now(), CodeLists::new());
        let label = StoredLabel {
            id: short_id(&[
                &loaded.summary.id,
                &code,
                &format!("{now:?} {step:?} {anchor:?} {}", std::process::id()),
            ]),
            run: loaded.summary.id.clone(),
            code,
            step: step.map(|step| step.to_string()),
            anchor,
            note: filled(new.note.as_deref()).map(Into::into),
            author: self.author(new.author.as_deref())?,
            created: now.to_rfc3339_opts(SecondsFormat::Secs, true),
            changed: self::now(),
            is_example: false,
            removed: false,
            origin: new.origin,
            from_note: new.from_note,
            codebook: (new.origin == LabelOrigin::Review).then(|| codes.record_in_use(&mut code_lists)),
        };
        let says_the_same = |other: &StoredLabel| {
            (codes.current(&other.code), &other.step, &other.anchor)
                == (&label.code, &label.step, &label.anchor)
                && (&other.note, &other.author) == (&label.note, &label.author)
                && (other.origin, &other.from_note) == (label.origin, &label.from_note)
        };
        let known = self.store.read(|reader| reader.labels_of(number))?.into_iter().find(says_the_same);
        if known.is_none() {
            let write = CodebookWrite { labels: vec![label.clone()], code_lists, ..CodebookWrite::default() };
            self.store.edits()?.change_codebook(|| Ok::<_, Error>(write))?;
        }
        // Whoever ruled against the code has now changed their mind.
        let against = Remark::Ruling { code: label.code.clone(), applies: false };
        let marks = self.store.read(|reader| reader.marks_of(number))?;
        if marks.into_iter().any(|it| it.author == label.author && codes.renamed(it.remark) == against) {
            self.store_mark(&label.run, against, false, Some(&label.author))?;
        }
        Ok(placed(known.unwrap_or(label), Some(&loaded.summary.id), Some(&loaded.run), &codes))
    }

    /// The labels of matching runs, oldest first. A query that names codes gives only those.
    pub fn labels(&self, query: &str) -> Result<Vec<Label>> {
        self.place(self.labels_by(query, None)?, &self.codes()?)
    }

    /// The same as they are stored, each with its run unless that is gone. No run is parsed.
    pub fn labels_by(
        &self,
        query: &str,
        author: Option<&str>,
    ) -> Result<Vec<(StoredLabel, Option<LabelledRun>)>> {
        let (query, codes) = (self.query(query)?, self.codes()?);
        let named: Vec<_> = query.codes().map(|code| codes.current(code)).collect();
        let labels = self.stored_labels(&query)?.into_iter();
        let labels = labels
            .filter(|label| named.is_empty() || named.contains(&codes.current(&label.code)))
            .filter(|label| author.is_none_or(|author| author == label.author));
        self.with_runs(labels.collect())
    }

    fn stored_labels(&self, query: &Query) -> Result<Vec<StoredLabel>> {
        let mut labels = self.store.read(|reader| reader.labels(query))?;
        if query.is_empty() {
            let left_out = self.left_out()?;
            labels.retain(|label| !left_out.covers(&label.run, &label.author));
        }
        Ok(labels)
    }

    /// The labels with a code, on the runs that match.
    pub fn label_ids(&self, code: &str, query: &str) -> Result<Vec<String>> {
        let (codes, query) = (self.codes()?, self.query(query)?);
        let (code, labels) = (&codes.0[codes.find(code)?].current, self.stored_labels(&query)?);
        Ok(labels
            .into_iter()
            .filter(|label| codes.current(&label.code) == code)
            .map(|label| label.id)
            .collect())
    }

    pub fn set_label_note(&self, label: &str, note: Option<&str>) -> Result<Label> {
        self.change_label(label, |label| label.note = filled(note).map(Into::into))
    }

    /// Pins it to its code as an example, or unpins it.
    pub fn set_label_example(&self, label: &str, is_example: bool) -> Result<Label> {
        self.change_label(label, |label| label.is_example = is_example)
    }

    /// [`Self::restore_label`] undoes it.
    pub fn remove_label(&self, label: &str) -> Result<Label> {
        self.change_label(label, |label| label.removed = true)
    }

    pub fn restore_label(&self, label: &str) -> Result<Label> {
        self.change_label(label, |label| label.removed = false)
    }

    pub fn labels_of(&self, loaded: &LoadedRun) -> Result<Vec<Label>> {
        let Some(number) = loaded.number else { return Ok(Vec::new()) };
        let (labels, codes) =
            self.store.read(|reader| Ok((reader.labels_of(number)?, Codes(reader.codes()?))))?;
        Ok(labels
            .into_iter()
            .map(|label| placed(label, Some(&loaded.summary.id), Some(&loaded.run), &codes))
            .collect())
    }

    fn change_label(&self, id: &str, change: impl FnOnce(&mut StoredLabel)) -> Result<Label> {
        let edits = self.store.edits()?;
        let mut label = edits.label(id)?.ok_or_else(|| missing_label(id))?;
        change(&mut label);
        label.changed = after(&label.changed);
        edits.put(std::slice::from_ref(&label), &[])?;
        self.with_run(label, &self.codes()?)
    }

    /// Whether its run, step and quote can all be found.
    pub fn is_attached(&self, label: &StoredLabel) -> Result<bool> {
        Ok(!self.with_run(label.clone(), &Codes(Vec::new()))?.detached)
    }

    fn with_run(&self, label: StoredLabel, codes: &Codes) -> Result<Label> {
        let id = label.id.clone();
        self.place(self.with_runs(vec![label])?, codes)?.pop().ok_or_else(|| missing_label(&id))
    }
}

fn missing_label(id: &str) -> Error {
    Error::not_found(format!("No label in this study has the id “{}”.", one_line(id, 40)))
}

/// `path` may name a step or a sub-call.
pub fn has_step(run: &Run, path: &StepPath) -> bool {
    if path.is_step() { run.step(path).is_some() } else { run.call(path).is_some() }
}
