//! Judgements that come with a published dataset, as labels under their authors' name.

use fathom_formats::Blame;
use fathom_store::{CodebookWrite, StoredLabel};
use fathom_study::labels::{Codes, now};
use fathom_study::{CodeDraft, Result};
use fathom_trace::{LabelOrigin, Mark, Remark, short_id};

use crate::Ingest;

const CODE: &str = "decisive-error";

impl Ingest {
    /// Each is added once, so one that the user has changed or removed stays so. `blames` go by run id.
    pub(super) fn keep_blames(&self, blames: Vec<(String, Blame)>) -> Result<()> {
        let (edits, mut write) = (self.study.store().edits()?, CodebookWrite::default());
        for (run, Blame { author, step, note }) in blames {
            let (id, author) = (short_id(&["blame", &run, author, &note]), author.to_owned());
            if edits.label(&id)?.is_some() {
                continue;
            }
            // Never changed, so that any change by a person wins when studies are merged.
            let changed = String::new();
            write.marks.extend(step.clone().map(|step| Mark {
                run: run.clone(),
                author: author.clone(),
                remark: Remark::DecisiveStep { step, tested: None },
                removed: false,
                changed: changed.clone(),
                codebook: None,
            }));
            write.labels.push(StoredLabel {
                id,
                run,
                code: CODE.into(),
                step: step.map(|step| step.to_string()),
                note: Some(note),
                author,
                created: now(),
                changed,
                origin: LabelOrigin::Field,
                ..StoredLabel::default()
            });
        }
        if write.labels.is_empty() {
            return Ok(());
        }
        edits.change_codebook(|| {
            let mut codes = Codes(edits.codes()?);
            if codes.row(CODE).is_none() {
                let draft = CodeDraft {
                    name: Some(CODE.into()),
                    definition: Some(
                        "The earliest mistake that, had it been put right, would have saved the run.".into(),
                    ),
                    group: Some("From datasets".into()),
                    key: Some(String::new()),
                    ..CodeDraft::default()
                };
                let row = codes.add(&draft, &now())?;
                write.codes.push(codes.0.swap_remove(row));
            }
            Ok(write)
        })
    }
}
