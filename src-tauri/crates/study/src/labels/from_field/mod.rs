//! Taking a field of the user's files as labels. Each time, its author's labels are made to say what the field says.

mod author;
mod values;
mod verdicts;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use fathom_analysis::words::capitalised;
use fathom_store::{CodebookUndo, CodebookWrite, Edits, FieldUndo, StoredLabel};
use fathom_trace::fields::folded;
use fathom_trace::text::{counted, grouped, one_line};
use fathom_trace::{LabelOrigin, short_id};

use super::codebook::write;
use super::codes::MAX_NAME_CHARS;
use super::{Codes, code_name, now};
use crate::fields::bad_name;
use crate::{CodeDraft, Error, FieldCode, FieldLabels, FieldLabelsRequest, Result, Study};
use values::{Categories, Category, spelt};
pub(super) use verdicts::taken_back;
use verdicts::{Said, Verdicts};

/// A yes or a no is kept for each run and code.
const MOST_VERDICTS: usize = 250_000;

impl Study {
    /// What [`Self::take_field_labels`] would do.
    pub fn preview_field_labels(&self, request: &FieldLabelsRequest) -> Result<FieldLabels> {
        Ok(self.plan_field_labels(&self.store.edits()?, request)?.0)
    }

    /// It is a change to the codebook, and is undone like one.
    pub fn take_field_labels(&self, request: &FieldLabelsRequest) -> Result<FieldLabels> {
        let (edits, mut taken) = (self.store.edits()?, FieldLabels::default());
        edits.change_codebook(|| -> Result<_> {
            let planned;
            (taken, planned) = self.plan_field_labels(&edits, request)?;
            Ok(planned)
        })?;
        Ok(taken)
    }

    /// Takes a field's labels off, with the codes that were made for it and that nobody has used since.
    pub fn remove_field_labels(&self, typed: &str) -> Result<String> {
        // The field may have left the study.
        let field =
            self.field_spellings(typed).map_or_else(|_| typed.to_owned(), |mut all| all.swap_remove(0));
        let (edits, mut summary) = (self.store.edits()?, String::new());
        edits.change_codebook(|| -> Result<_> {
            let none = || Error::not_found(format!("No label came from “{}”.", one_line(&field, 60)));
            let (before, labels) = (Codes(edits.codes()?), edits.all_labels()?);
            let standing = labels.iter().filter(|label| !label.removed);
            let author = &standing.clone().find(|it| is_from(it, &field)).ok_or_else(none)?.author;
            let planned = verdicts::all_removed(author, &labels, edits.all_marks()?);
            let used: HashSet<_> =
                standing.filter(|it| it.author != *author).map(|it| before.current(&it.code)).collect();
            let mut codes = before.clone();
            for it in codes.0.iter_mut().filter(|it| it.code.group == group(&field)) {
                it.dropped |= it.code.key.is_none() && !used.contains(it.code.name.as_str());
            }
            summary = format!("Took off {} from {field}", counted(planned.labels.len(), "label"));
            Ok(undoable(&before, codes, planned, author, &summary))
        })?;
        Ok(summary)
    }

    /// There is at least one.
    fn field_spellings(&self, typed: &str) -> Result<Vec<String>> {
        let fields = self.store.read(|reader| reader.named(typed)).map_err(bad_name)?.fields;
        let setting = || Error::bad_input(format!("“{}” is a setting, and no field.", one_line(typed, 60)));
        (!fields.is_empty()).then_some(fields).ok_or_else(setting)
    }

    fn plan_field_labels(
        &self,
        edits: &Edits,
        request: &FieldLabelsRequest,
    ) -> Result<(FieldLabels, CodebookWrite)> {
        let (spellings, [selection]) =
            (self.field_spellings(&request.field)?, self.select([&request.query])?);
        let (field, trials, mut texts) = (&spellings[0], selection.trials(), HashMap::new());
        let (files, earlier) = self.store.read(|reader| {
            reader.each_value(&spellings, |run, text| drop(texts.insert(run, text.to_owned())))?;
            Ok((reader.field_files(&spellings)?, reader.judgements()?))
        })?;
        let mut counts = BTreeMap::new();
        for text in trials.iter().filter_map(|trial| texts.get(&trial.number)) {
            *counts.entry(text.as_str()).or_default() += 1;
        }
        if counts.is_empty() {
            return Err(Error::not_found(format!("No run that matches has “{}”.", one_line(field, 60))));
        }
        let Categories { all, of_text, negatives } = values::categories(field, &counts)?;
        let before = Codes(edits.codes()?);
        let (mut codes, mut names) = (before.clone(), BTreeMap::new());
        let mut report = FieldLabels { field: field.clone(), negatives, ..FieldLabels::default() };
        for (key, category) in all {
            let row = code_for(&mut codes, field, &key, &category)?;
            let (code, is_new) = (codes.0[row].code.clone(), before.0.get(row).is_none_or(|it| it.dropped));
            names.insert(key, code.name.clone());
            report.codes.push(FieldCode { code, is_new, values: category.spellings, runs: category.runs });
        }
        report.codes.sort_by_key(|it| Reverse(it.runs));

        let (nothing, mut said) = (Default::default(), Vec::new());
        for trial in &trials {
            let keys = texts.get(&trial.number).and_then(|text| of_text.get(text));
            let is_empty = keys.is_none() && files.runs.contains(trial.number);
            report.negative_runs += u32::from(keys == Some(&nothing));
            report.empty_runs += u32::from(is_empty);
            let keys = keys.or((is_empty && request.empty_means_no).then_some(&nothing));
            said.extend(keys.map(|keys| Said { number: trial.number, run: &trial.id, keys }));
        }
        if said.len() * names.len() > MOST_VERDICTS {
            return Err(Error::bad_input(format!(
                "{} by {} is over the limit of {} verdicts. Choose fewer runs with a query: \
                fathom label from-field FIELD QUERY",
                counted(said.len(), "run"),
                counted(names.len(), "code"),
                grouped(MOST_VERDICTS)
            )));
        }

        // The first author stays, so that more files add to one set of labels.
        let first = earlier.labels.iter().map(|(_, label)| label).find(|label| is_from(label, field));
        report.is_repeat = first.is_some();
        report.author = first.map_or_else(|| author::author(&files.paths, field), |it| it.author.clone());
        let chosen: HashSet<_> = trials.iter().map(|trial| trial.number).collect();
        let is_covered = |run: i64| request.query.trim().is_empty() || chosen.contains(&run);
        let verdicts = Verdicts { author: &report.author, codes: &codes, names: &names, said: &said };
        let planned = verdicts.changes(edits, earlier, is_covered)?;
        let runs = planned.labels.iter().map(|it| &it.run).chain(planned.marks.iter().map(|it| &it.run));
        report.runs_changed = HashSet::<_>::from_iter(runs).len() as u32;
        report.labels_removed = planned.labels.iter().filter(|label| label.removed).count() as u32;
        report.labels_added = planned.labels.len() as u32 - report.labels_removed;
        report.summary = summary(&report);
        let planned = undoable(&before, codes, planned, &report.author, &report.summary);
        Ok((report, planned))
    }
}

fn is_from(label: &StoredLabel, field: &str) -> bool {
    label.origin == LabelOrigin::Field && author::is_author_of(&label.author, field)
}

fn group(field: &str) -> String {
    one_line(&format!("From {field}"), 60)
}

/// The row of the code that has this name or title in any spelling, or else of a new one.
fn code_for(codes: &mut Codes, field: &str, key: &str, category: &Category) -> Result<usize> {
    let mut name = code_name(&spelt(&category.title));
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name == "any" {
        let start = String::from_iter(name.chars().take(MAX_NAME_CHARS - 5));
        name = code_name(&format!("{start} {}", &short_id(&[key, &category.title.to_lowercase()])[..4]));
    }
    let by_name = codes.0.iter().find(|it| folded(&it.code.name) == folded(&name));
    let by_title =
        || codes.0.iter().find(|it| folded(&spelt(&it.code.title)) == folded(&spelt(&category.title)));
    if let Some(row) = by_name.or_else(by_title).and_then(|it| codes.row(&it.current)) {
        codes.0[row].dropped = false;
        return Ok(row);
    }
    let draft = CodeDraft {
        name: Some(name),
        title: Some(capitalised(&category.title)),
        definition: Some(format!("The field {} is “{}”.", one_line(field, 200), category.spellings[0])),
        group: Some(group(field)),
        // There may be dozens. Each gets a key when it is first applied by hand.
        key: Some(String::new()),
        ..CodeDraft::default()
    };
    let row = codes.add(&draft, &now())?;
    codes.0[row].changed = now();
    Ok(row)
}

/// Adds the changes to the codebook to those of the labels and marks, and how to take them all back.
fn undoable(
    before: &Codes,
    codes: Codes,
    planned: CodebookWrite,
    author: &str,
    summary: &str,
) -> CodebookWrite {
    let mut field = FieldUndo { author: author.into(), ..FieldUndo::default() };
    field.labels.extend(planned.labels.iter().map(|label| (label.id.clone(), !label.removed)));
    for mark in &planned.marks {
        field.marks.entry(mark.remark.code().unwrap_or_default().into()).or_default().push(mark.run.clone());
    }
    let field = (!field.labels.is_empty() || !field.marks.is_empty()).then_some(field);
    let undo = CodebookUndo { summary: summary.into(), field, ..CodebookUndo::default() };
    let CodebookWrite { codes, undo, .. } = write(before, codes, undo);
    CodebookWrite { codes, undo, ..planned }
}

fn summary(it: &FieldLabels) -> String {
    let (field, count) = (&it.field, |count: u32, noun| counted(count as usize, noun));
    let added = format!("Added {} from {field}", count(it.labels_added, "label"));
    match (it.labels_added, it.labels_removed, it.runs_changed) {
        (.., 0) => format!("The labels from {field} are up to date"),
        (0, 0, runs) => format!("Updated {} from {field}", count(runs, "run")),
        (_, 0, _) => added,
        (_, removed, _) => format!("{added}, and took off {removed}"),
    }
}
