//! The labels and the "no" marks of a field's author. A change only ever adds one or takes one off.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_store::{CodeLists, CodebookWrite, Edits, FieldUndo, Judgements, StoredLabel};
use fathom_trace::{LabelOrigin, Mark, Remark, short_id};

use crate::Result;
use crate::labels::{Codes, after, now};

/// What the field says of one run.
pub(super) struct Said<'a> {
    pub number: i64,
    pub run: &'a str,
    /// The categories that apply. The others do not.
    pub keys: &'a BTreeSet<String>,
}

pub(super) struct Verdicts<'a> {
    pub author: &'a str,
    pub codes: &'a Codes,
    /// The code of each category.
    pub names: &'a BTreeMap<String, String>,
    pub said: &'a [Said<'a>],
}

impl Verdicts<'_> {
    /// What must be written for the runs that are covered to have these verdicts and no others.
    pub fn changes(
        &self,
        edits: &Edits,
        mut earlier: Judgements,
        is_covered: impl Fn(i64) -> bool,
    ) -> Result<CodebookWrite> {
        earlier.labels.retain(|(run, it)| it.author == self.author && is_covered(*run));
        earlier.marks.retain(|(run, it)| it.author == self.author && is_covered(*run));
        let keys = self.said.iter().map(|it| (it.number, it.keys)).collect();
        let mut code_lists = CodeLists::new();
        let labels = self.labels(&keys, earlier.labels, edits.all_labels()?);
        let marks = self.marks(&keys, earlier.marks, &mut code_lists);
        Ok(CodebookWrite { labels, marks, code_lists, ..CodebookWrite::default() })
    }

    /// A label is known by its id, so one that a split has moved to another code stays there.
    fn labels(
        &self,
        keys: &HashMap<i64, &BTreeSet<String>>,
        earlier: Vec<(i64, StoredLabel)>,
        all: Vec<StoredLabel>,
    ) -> Vec<StoredLabel> {
        let id = |run: &str, key: &str| short_id(&[run, self.author, key]);
        let (mut changes, mut known) = (Vec::new(), HashSet::new());
        for (number, label) in earlier {
            match keys.get(&number).and_then(|keys| keys.iter().find(|key| id(&label.run, key) == label.id)) {
                Some(key) if known.insert((number, key)) => {}
                _ => changes.push(flipped_label(label)),
            }
        }
        let mut removed: HashMap<_, _> =
            all.into_iter().filter(|it| it.removed).map(|it| (it.id.clone(), it)).collect();
        let time = now();
        for Said { number, run, keys } in self.said {
            for key in keys.iter().filter(|key| !known.contains(&(*number, *key))) {
                let (id, code) = (id(run, key), self.names[key].clone());
                changes.push(match removed.remove(&id) {
                    Some(label) => StoredLabel { code, ..flipped_label(label) },
                    None => StoredLabel {
                        id,
                        run: (*run).into(),
                        code,
                        author: self.author.into(),
                        created: time.clone(),
                        changed: time.clone(),
                        origin: LabelOrigin::Field,
                        ..StoredLabel::default()
                    },
                });
            }
        }
        changes
    }

    fn marks(
        &self,
        keys: &HashMap<i64, &BTreeSet<String>>,
        earlier: Vec<(i64, Mark)>,
        lists: &mut CodeLists,
    ) -> Vec<Mark> {
        let applies = |keys: &BTreeSet<String>, code: &str| keys.iter().any(|key| self.names[key] == code);
        let (mut changes, mut known) = (Vec::new(), HashSet::new());
        for (number, mark) in earlier {
            let Remark::Absent { code, .. } = &mark.remark else { continue };
            if keys.get(&number).is_some_and(|keys| !applies(keys, self.codes.current(code))) {
                known.insert((number, mark.codebook));
            } else {
                changes.push(flipped_mark(mark));
            }
        }
        let time = now();
        for code in BTreeSet::from_iter(self.names.values()) {
            // It changes when another code is merged into this one, and then each "no" is given anew.
            let codebook = Some(self.codes.record(lists, |it| it.current == *code));
            let absent = self.said.iter().filter(|it| !applies(it.keys, code));
            changes.extend(absent.filter(|it| !known.contains(&(it.number, codebook.clone()))).map(|it| {
                Mark {
                    run: it.run.into(),
                    author: self.author.into(),
                    remark: Remark::Absent { code: code.clone(), origin: LabelOrigin::Field },
                    removed: false,
                    changed: time.clone(),
                    codebook: codebook.clone(),
                }
            }));
        }
        changes
    }
}

pub(super) fn all_removed(author: &str, labels: &[StoredLabel], marks: Vec<Mark>) -> CodebookWrite {
    let labels = labels.iter().filter(|it| it.author == author && !it.removed).cloned();
    let marks = marks.into_iter().filter(|it| it.author == author && !it.removed);
    CodebookWrite {
        labels: labels.map(flipped_label).collect(),
        marks: marks.map(flipped_mark).collect(),
        ..CodebookWrite::default()
    }
}

/// Puts `labels` back as they were, and gives the labels and marks to write.
pub fn taken_back(
    undo: &FieldUndo,
    labels: &mut [StoredLabel],
    marks: &[Mark],
) -> (Vec<StoredLabel>, Vec<Mark>) {
    let (were_removed, mut written) = (HashMap::<_, _>::from_iter(undo.labels.iter().cloned()), Vec::new());
    for label in labels {
        if were_removed.get(&label.id).is_some_and(|was_removed| *was_removed != label.removed) {
            *label = flipped_label(label.clone());
            written.push(label.clone());
        }
    }
    let flipped: HashSet<_> =
        undo.marks.iter().flat_map(|(code, runs)| runs.iter().map(move |run| (Some(&**code), run))).collect();
    let marks = marks.iter().filter(|it| it.author == undo.author);
    let marks = marks.filter(|it| flipped.contains(&(it.remark.code(), &it.run)));
    (written, marks.cloned().map(flipped_mark).collect())
}

fn flipped_label(label: StoredLabel) -> StoredLabel {
    StoredLabel { removed: !label.removed, changed: after(&label.changed), ..label }
}

fn flipped_mark(mark: Mark) -> Mark {
    Mark { removed: !mark.removed, changed: after(&mark.changed), ..mark }
}
