//! Reading and changing the codebook. No change loses a label, and each can be undone.

use std::collections::HashMap;

use fathom_analysis::detect::DETECTORS;
use fathom_store::{CodebookUndo, CodebookWrite, Edits, StoredCode, StoredLabel};
use fathom_trace::text::counted;
use fathom_trace::{Code, SavedQuery};

use super::starting::keys;
use super::usage::can_restore;
use super::{Codes, from_field, missing_label, now};
use crate::{CodeView, Codebook, CodebookChange, CodebookChanged, DetectorView, Error, Result, Study};

impl Study {
    /// The codes that are in use.
    pub fn codebook(&self) -> Result<Vec<Code>> {
        Ok(self.codes()?.standing().map(|it| it.code.clone()).filter(|code| !code.retired).collect())
    }

    /// Retired codes too, each with its examples and detectors.
    pub fn full_codebook(&self) -> Result<Codebook> {
        let (edits, codes, saved) = (self.store.edits()?, self.codes()?, self.saved_queries()?);
        let (labels, mut of_code) = (self.stored_labels(&self.query("")?)?, HashMap::<_, Vec<_>>::new());
        labels.iter().for_each(|label| of_code.entry(codes.current(&label.code)).or_default().push(label));
        let usage = self.usage(&codes)?;
        let view = |stored: &StoredCode| {
            let name = stored.code.name.as_str();
            let labels = of_code.get(name).map_or(&[][..], Vec::as_slice);
            let examples = labels.iter().filter(|label| label.is_example).map(|label| (*label).clone());
            let former = codes.0.iter().filter(|it| it.current == name && !it.stands());
            Ok(CodeView {
                code: stored.code.clone(),
                usage: usage.of(stored),
                former_names: former.map(|it| it.code.name.clone()).collect(),
                label_count: labels.len() as u32,
                examples: self.place(self.with_runs(examples.collect())?, &codes)?,
                detectors: codes.detectors(name, &saved),
            })
        };
        Ok(Codebook {
            codes: codes.standing().map(view).collect::<Result<_>>()?,
            keys: keys().collect(),
            droppable: self.droppable(&codes, &usage)?.len() as u32,
            dropped: codes.0.iter().filter(|it| can_restore(it)).count() as u32,
            last_change: edits.latest_codebook_undo()?.map(|undo| undo.summary),
        })
    }

    pub fn change_codebook(&self, change: &CodebookChange) -> Result<CodebookChanged> {
        let (edits, mut changed) = (self.store.edits()?, None);
        edits.change_codebook(|| -> Result<_> {
            let (before, mut undo, mut labels) = (Codes(edits.codes()?), CodebookUndo::default(), Vec::new());
            let mut after = before.clone();
            let row = apply(change, &mut after, &mut undo, &mut labels, &edits)?;
            changed =
                Some(CodebookChanged { summary: undo.summary.clone(), code: after.0[row].code.clone() });
            after
                .0
                .iter_mut()
                .filter(|it| !before.0.contains(it))
                .for_each(|it| it.changed = super::after(&it.changed));
            Ok(CodebookWrite { labels, ..write(&before, after, undo) })
        })?;
        changed.ok_or_else(|| Error::bad_input("Nothing was changed."))
    }

    /// Takes back the latest change, and says what it was. Labels given since then stay.
    pub fn undo_codebook_change(&self) -> Result<String> {
        let (edits, saved, mut summary) = (self.store.edits()?, self.saved_queries()?, String::new());
        edits.change_codebook(|| -> Result<_> {
            let nothing = || Error::not_found("There is no change to the codebook to undo.");
            let undo = edits.latest_codebook_undo()?.ok_or_else(nothing)?;
            let (before, mut labels, mut moved) = (Codes(edits.codes()?), edits.all_labels()?, Vec::new());
            for label in &mut labels {
                if let Some((_, code)) = undo.moved.iter().find(|(id, _)| *id == label.id) {
                    (label.code, label.changed) = (code.clone(), super::after(&label.changed));
                    moved.push(label.clone());
                }
            }
            let mut after = before.clone();
            after.0.retain(|it| undo.codes.iter().all(|old| old.code.name != it.code.name));
            // They come last, so a key that another code has gained by use stays with that one.
            for mut old in undo.codes {
                if let Some(row) =
                    before.row(&old.code.name).filter(|_| undo.same_keys.contains(&old.code.name))
                {
                    old.code.key =
                        before.0[row].code.key.clone().filter(|_| !old.dropped && !old.code.retired);
                }
                after.0.push(old);
            }
            let marks = edits.all_marks()?;
            let (field_labels, field_marks) = undo
                .field
                .as_ref()
                .map(|it| from_field::taken_back(it, &mut labels, &marks))
                .unwrap_or_default();
            moved.extend(field_labels);
            let is_labelled = |code: &str| labels.iter().any(|label| !label.removed && label.code == code);
            let used = labels.iter().map(|label| label.code.as_str());
            let used = used.chain(marks.iter().filter_map(|mark| mark.remark.code()));
            let used: Vec<_> = used.chain(saved.iter().filter_map(|it| it.code.as_deref())).collect();
            let (kept, deleted): (Vec<_>, Vec<_>) =
                undo.added.into_iter().partition(|it| used.contains(&&**it));
            after.0.retain(|it| !deleted.contains(&it.code.name));
            for it in after.0.iter_mut().filter(|it| kept.contains(&it.code.name)) {
                match &undo.labels_go_to {
                    Some(labels_go_to) => it.current = labels_go_to.clone(),
                    None if undo.field.is_some() => {
                        it.dropped = !is_labelled(&it.code.name);
                        it.code.key = it.code.key.take().filter(|_| !it.dropped);
                    }
                    None => (it.code.retired, it.code.key) = (true, None),
                }
            }
            after.repair_after_merge();
            after.0.retain(|it| !before.0.contains(it));
            after
                .0
                .iter_mut()
                .filter(|it| is_edited(&before, it))
                .for_each(|it| it.changed = super::after(&it.changed));
            summary = undo.summary;
            Ok(CodebookWrite {
                codes: after.0,
                deleted,
                labels: moved,
                marks: field_marks,
                is_undoing: true,
                ..CodebookWrite::default()
            })
        })?;
        Ok(summary)
    }
}

impl Codes {
    pub fn detectors(&self, code: &str, saved: &[SavedQuery]) -> Vec<DetectorView> {
        let built_in = DETECTORS.iter().map(|it| (it.code, it.code, it.rule, false));
        let own = saved.iter().filter_map(|it| Some((it.code.as_deref()?, &*it.name, &*it.query, true)));
        let all = built_in.chain(own).filter(|(named, ..)| self.current(named) == code);
        all.map(|(_, name, rule, is_own)| DetectorView { name: name.into(), rule: rule.into(), is_own })
            .collect()
    }
}

/// Gives the row of the code that comes of it.
fn apply(
    change: &CodebookChange,
    codes: &mut Codes,
    undo: &mut CodebookUndo,
    moved: &mut Vec<StoredLabel>,
    edits: &Edits,
) -> Result<usize> {
    let name = |codes: &Codes, row: usize| codes.0[row].code.name.clone();
    let row;
    undo.summary = match change {
        CodebookChange::Add { draft } => {
            row = codes.add(draft, &now())?;
            format!("Added {}", name(codes, row))
        }
        CodebookChange::Edit { code, draft } => {
            let old = codes.find(code)?;
            let was = undo.labels_go_to.insert(name(codes, old));
            let was_retired =
                codes.0[old].code.retired || (codes.0[old].dropped && draft.retired == Some(false));
            row = draft.name.as_ref().map_or(Ok(old), |typed| codes.rename(old, typed))?;
            codes.describe(row, draft)?;
            match draft.retired.filter(|retired| *retired != was_retired) {
                _ if row != old => format!("Renamed {was} to {}", name(codes, row)),
                Some(true) => format!("Retired {was}"),
                Some(false) => format!("Brought back {was}"),
                None => format!("Edited {was}"),
            }
        }
        CodebookChange::Merge { code, into } => {
            let old = codes.find(code)?;
            row = codes.find(&codes.in_use(into)?.name)?;
            if row == old {
                return Err(Error::bad_input("A code cannot be merged into itself."));
            }
            codes.merge(old, row);
            // Whoever pressed the key for the one now gets the other.
            codes.0[row].code.key = codes.0[row].code.key.take().or(codes.0[old].code.key.clone());
            codes.0[row].dropped = false;
            format!("Merged {} into {}", name(codes, old), name(codes, row))
        }
        CodebookChange::Split { code, draft, labels } => {
            let parent = codes.0[codes.find(code)?].clone();
            // Whoever reviewed a run for the whole has reviewed it for the part.
            row = codes.add(draft, &parent.created)?;
            codes.0[row].ancestors = [parent.ancestors, vec![parent.code.name]].concat();
            if draft.group.is_none() {
                codes.0[row].code.group = parent.code.group;
            }
            for id in labels {
                let label = edits.label(id)?.ok_or_else(|| missing_label(id))?;
                if codes.current(&label.code) != parent.current {
                    return Err(Error::bad_input(format!(
                        "The label {id} does not have the code {}.",
                        parent.current
                    )));
                }
                undo.moved.push((id.clone(), label.code.clone()));
                moved.push(StoredLabel {
                    code: name(codes, row),
                    changed: super::after(&label.changed),
                    ..label
                });
            }
            let was = undo.labels_go_to.insert(parent.current);
            format!("Split {} off {was}, with {}", name(codes, row), counted(labels.len(), "label"))
        }
    };
    Ok(row)
}

/// Dropping a code or bringing it back is no edit, so it outweighs no colleague's in a merge.
fn is_edited(before: &Codes, it: &StoredCode) -> bool {
    !before.0.contains(&StoredCode { dropped: !it.dropped, ..it.clone() })
}

/// The rows that differ, and how to put them back.
pub(super) fn write(before: &Codes, mut after: Codes, mut undo: CodebookUndo) -> CodebookWrite {
    after.0.retain(|it| !before.0.contains(it));
    for it in &after.0 {
        match before.row(&it.code.name) {
            Some(row) => {
                undo.same_keys.extend((before.0[row].code.key == it.code.key).then(|| it.code.name.clone()));
                undo.codes.push(before.0[row].clone());
            }
            None => undo.added.push(it.code.name.clone()),
        }
    }
    let is_change = !after.0.is_empty() || undo.field.is_some();
    CodebookWrite { undo: is_change.then_some(undo), codes: after.0, ..CodebookWrite::default() }
}
