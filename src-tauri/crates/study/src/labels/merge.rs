//! Taking in a colleague's labels and codebook. Of two versions of a thing, the later one wins, and the words
//! of the other are kept beside it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use fathom_analysis::words::some_of;
use fathom_store::{CodebookUndo, CodebookWrite, StoredCode, StoredLabel};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Mark, Remark, ReplacedKind, ReplacedText};

use super::codes::checked_name;
use super::exchange::Exchange;
use super::replaced::replaced;
use super::{Codes, codebook};
use crate::notes::merge::merged_notes;
use crate::{Error, MergeReport, Result, Study};

impl Study {
    /// The part of `Ingest::merge_labels` that saves. Also tells whether the file brought new detectors.
    pub fn store_merged_labels(&self, path: &Path) -> Result<(MergeReport, bool)> {
        let mut theirs = Exchange::read(self.files(), path, &self.author(None)?)?;
        let mut report =
            MergeReport { labels_waiting: self.use_own_ids(&mut theirs)?, ..MergeReport::default() };
        let authors =
            theirs.labels.iter().map(|it| &it.author).chain(theirs.marks.iter().map(|it| &it.author));
        let authors = authors.chain(theirs.notes.iter().map(|it| &it.author));
        report.authors = authors.cloned().collect::<BTreeSet<_>>().into_iter().collect();
        let (edits, saved) = (self.store.edits()?, self.saved_queries()?);
        theirs.saved_queries.retain(|it| saved.iter().all(|own| own.name != it.name));
        let has_detectors = !theirs.saved_queries.is_empty();
        edits.change_codebook(|| -> Result<_> {
            let (before, mut replaced) = (Codes(edits.codes()?), Vec::new());
            let after = merged_codes(&before, theirs.codes, &mut replaced, &mut report)?;
            let labels =
                merged_labels(edits.all_labels()?, theirs.labels, &after, &mut replaced, &mut report)?;
            let marks = merged_marks(&edits.all_marks()?, theirs.marks, &mut replaced);
            let notes = merged_notes(edits.all_notes()?, theirs.notes, &mut replaced, &mut report)?;
            let mut kept = HashSet::<_>::from_iter(edits.replaced_texts()?.into_iter().map(|(it, _)| it.id));
            replaced.retain(|it| kept.insert(it.id.clone()));
            report.texts_kept = replaced.len() as u32;
            report.marks_added = marks.iter().filter(|mark| !mark.removed).count() as u32;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let undo = CodebookUndo {
                summary: format!("Took in the codebook of {name}"),
                ..CodebookUndo::default()
            };
            Ok(CodebookWrite {
                labels,
                marks,
                notes,
                replaced,
                code_lists: theirs.code_lists,
                saved_queries: theirs.saved_queries,
                ..codebook::write(&before, after, undo)
            })
        })?;
        Ok((MergeReport { summary: summary(&report), ..report }, has_detectors))
    }

    /// Gives the number of labels whose runs are not here.
    fn use_own_ids(&self, theirs: &mut Exchange) -> Result<u32> {
        Ok(self.store.read(|reader| {
            let mut waiting = 0;
            let labelled = theirs.labels.iter_mut().map(|it| (&mut it.run, !it.removed));
            let others = theirs.marks.iter_mut().map(|it| &mut it.run);
            let others = others.chain(theirs.notes.iter_mut().map(|it| &mut it.run));
            for (run, counts) in labelled.chain(others.map(|run| (run, false))) {
                let mut known = None;
                for id in [&*run].into_iter().chain(theirs.aliases.get(run).into_iter().flatten()) {
                    if known.is_none() && !reader.aliases(id)?.is_empty() {
                        known = Some(id.clone());
                    }
                }
                waiting += u32::from(counts && known.is_none());
                *run = known.unwrap_or(run.clone());
            }
            Ok(waiting)
        })?)
    }
}

fn merged_codes(
    before: &Codes,
    theirs: Vec<StoredCode>,
    lost: &mut Vec<ReplacedText>,
    report: &mut MergeReport,
) -> Result<Codes> {
    let (mut after, mut losers) = (before.clone(), Vec::new());
    for mut it in theirs {
        if checked_name(&it.code.name)? != it.code.name {
            return Err(Error::bad_input(format!(
                "“{}” cannot be a code's name.",
                one_line(&it.code.name, 40)
            )));
        }
        match after.row(&it.code.name) {
            None => {
                report.codes_added.extend((it.stands() && !it.dropped).then(|| it.code.name.clone()));
                after.0.push(it);
            }
            Some(row) if it.changed > after.0[row].changed => {
                // Each reviewer keeps their own shortcut keys and order.
                let own = &after.0[row];
                (it.code.key, it.position) =
                    (own.code.key.clone().filter(|_| !it.code.retired), own.position);
                // A code that was dropped here comes back only if they have reworded it.
                let is_reworded =
                    (&it.code.title, &it.code.definition) != (&own.code.title, &own.code.definition);
                it.dropped = own.dropped && (it.dropped || !is_reworded);
                it.created = it.created.min(own.created.clone());
                report.codes_changed.extend(
                    ((&it.code, &it.current) != (&own.code, &own.current)).then(|| it.code.name.clone()),
                );
                losers.push(std::mem::replace(&mut after.0[row], it));
            }
            Some(_) => losers.push(it),
        }
    }
    after.repair_after_merge();
    // Only a definition that a person wrote is worth keeping.
    for StoredCode { code, .. } in losers.iter().filter(|it| it.stands() && !it.changed.is_empty()) {
        let standing = after.row(after.current(&code.name)).map(|row| &after.0[row].code.definition);
        if !code.definition.is_empty() && standing != Some(&code.definition) {
            lost.push(replaced(ReplacedKind::Definition, &code.name, &code.definition));
        }
    }
    Ok(after)
}

fn merged_labels(
    own: Vec<StoredLabel>,
    theirs: Vec<StoredLabel>,
    codes: &Codes,
    lost: &mut Vec<ReplacedText>,
    report: &mut MergeReport,
) -> Result<Vec<StoredLabel>> {
    let content = |it: &StoredLabel| {
        let quote =
            it.anchor.as_ref().map(|anchor| (anchor.quote.clone(), anchor.before.clone(), anchor.occurrence));
        (
            it.run.clone(),
            codes.current(&it.code).to_owned(),
            it.step.clone(),
            quote,
            it.note.clone(),
            it.author.clone(),
            (it.origin, it.from_note.clone()),
        )
    };
    let mut said: HashSet<_> = own.iter().filter(|it| !it.removed).map(content).collect();
    let by_id: HashMap<_, _> = own.iter().map(|it| (&it.id, it)).collect();
    let mut writes = Vec::new();
    for mut it in theirs {
        codes.find(&it.code)?;
        let own = by_id.get(&it.id);
        if let Some(own) = own.filter(|own| !it.removed && it.note != own.note) {
            let loser = if it.changed >= own.changed { *own } else { &it };
            // A note that the user deleted with its label stays deleted.
            let note = loser.note.as_ref().filter(|_| !own.removed);
            lost.extend(note.map(|note| replaced(ReplacedKind::Note, &it.id, note)));
        }
        match own {
            None if it.removed => {}
            None if said.insert(content(&it)) => {
                report.labels_added += 1;
                writes.push(it);
            }
            Some(own) if it.changed >= own.changed => {
                if it.removed {
                    it.note = own.note.clone();
                }
                let state = |it: &StoredLabel| {
                    (codes.current(&it.code).to_owned(), it.note.clone(), it.is_example, it.removed)
                };
                let brings_quote = own.anchor.is_none() && it.anchor.is_some();
                if state(&it) == state(own) && !brings_quote {
                    report.labels_known += u32::from(!it.removed);
                    continue;
                }
                // The same time with other words: the file was edited by hand.
                if it.changed == own.changed && state(&it) != state(own) {
                    it.changed = super::after(&it.changed);
                }
                report.labels_changed += 1;
                report.labels_removed.extend((it.removed && !own.removed).then(|| it.id.clone()));
                writes.push(it);
            }
            _ => report.labels_known += u32::from(!it.removed),
        }
    }
    Ok(writes)
}

fn merged_marks(own: &[Mark], mut theirs: Vec<Mark>, lost: &mut Vec<ReplacedText>) -> Vec<Mark> {
    let key = |it: &Mark| {
        (
            it.run.clone(),
            it.author.clone(),
            std::mem::discriminant(&it.remark),
            it.remark.code().or(it.codebook.as_deref()).map(str::to_owned),
        )
    };
    let own: HashMap<_, _> = own.iter().map(|it| (key(it), it)).collect();
    theirs.retain(|it| {
        let Some(&own) = own.get(&key(it)) else { return true };
        let wins = it.changed > own.changed;
        let loser = if wins { own } else { it };
        let words = describe_mark(loser).filter(|_| !loser.removed && it.remark != own.remark);
        lost.extend(words.map(|words| replaced(ReplacedKind::Mark, &it.run, &words)));
        wins
    });
    theirs
}

/// None for a mark that carries no content, such as "reviewed".
fn describe_mark(Mark { remark, author, .. }: &Mark) -> Option<String> {
    match remark {
        Remark::DecisiveStep { step, .. } => Some(format!("Decided at step {step} · {author}")),
        Remark::Ruling { code, applies: true } => Some(format!("Ruled that {code} applies · {author}")),
        Remark::Ruling { code, applies: false } => Some(format!("Ruled that {code} is absent · {author}")),
        Remark::Evidence { .. }
        | Remark::Reviewed
        | Remark::Absent { .. }
        | Remark::ScoreIsWrong { .. }
        | Remark::FlagRejected { .. } => None,
    }
}

fn summary(it: &MergeReport) -> String {
    let count = |count: u32, noun| counted(count as usize, noun);
    let by = if it.labels_added > 0 { format!(" from {}", some_of(&it.authors, 3)) } else { String::new() };
    let names =
        |names: &[String], verb: &str| (!names.is_empty()).then(|| format!("{verb}: {}.", some_of(names, 6)));
    let sentences = [
        Some(format!("Added {}{by}.", count(it.labels_added, "label"))),
        (it.marks_added > 0).then(|| format!("Added {}.", count(it.marks_added, "review mark"))),
        (it.notes_added > 0).then(|| format!("Added {}.", count(it.notes_added, "note"))),
        (it.notes_changed > 0).then(|| format!("Updated {}.", count(it.notes_changed, "note"))),
        names(&it.notes_removed, "Notes that the file removed"),
        (it.labels_changed > 0).then(|| format!("Updated {}.", count(it.labels_changed, "label"))),
        names(&it.labels_removed, "Labels that the file took off"),
        (it.texts_kept > 0)
            .then(|| format!("Kept {} beside the later ones.", count(it.texts_kept, "replaced version"))),
        (it.labels_known > 0).then(|| format!("Already here: {}.", count(it.labels_known, "label"))),
        (it.labels_waiting > 0).then(|| {
            format!("Waiting for their runs to be imported: {}.", count(it.labels_waiting, "label"))
        }),
        names(&it.codes_added, "New codes"),
        names(&it.codes_changed, "Codes changed by the file"),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
