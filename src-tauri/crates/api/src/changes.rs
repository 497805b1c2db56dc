//! Works out which topics have changed, whichever process wrote to the study.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use specta::Type;

use crate::{App, Result};

/// A part of what a page shows, which changes as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Another study is open, or this one was restored. Every other topic comes with it.
    Study,
    /// The study's name, the author's name, and whether backups work.
    Status,
    /// Sources and all that is derived from them, with mappings and corrections.
    Runs,
    /// Conditions, baselines and prices.
    Preferences,
    /// Labels, marks, notes and judges' verdicts.
    Labels,
    Codebook,
    /// Review queues and saved queries.
    Queues,
    Stories,
    Sweeps,
    Watches,
    Keys,
    Jobs,
}

impl Topic {
    pub(crate) const ALL: &[Self] = {
        use Topic::*;
        &[Study, Status, Runs, Preferences, Labels, Codebook, Queues, Stories, Sweeps, Watches, Keys, Jobs]
    };

    /// All but [`Self::Study`], which makes a page start afresh.
    const CONTENTS: &[Self] = Self::ALL.split_at(1).1;

    /// `part` is a table of the edits, or one of the other names in [`Versions::parts`].
    pub(crate) fn of(part: &str) -> &'static [Self] {
        match part {
            "label" | "mark" | "note" | "note_group" | "verdict" | "judge_flag" | "replaced_text" => {
                &[Self::Labels]
            }
            "code" | "codebook_undo" => &[Self::Codebook],
            "queue" | "saved_query" => &[Self::Queues],
            "story" => &[Self::Stories],
            "sweep" | "sweep_run" => &[Self::Sweeps],
            "preference" => &[Self::Status, Self::Preferences],
            "condition_name" | "price" => &[Self::Preferences],
            RUNS | "correction" | "mapping" => &[Self::Runs],
            WATCHES | "watched" => &[Self::Watches],
            BACKUPS => &[Self::Status],
            _ => Self::CONTENTS,
        }
    }
}

const RUNS: &str = "(runs)";
const WATCHES: &str = "(watches)";
const BACKUPS: &str = "(backups)";
const UNREADABLE: &str = "(unreadable)";

/// The topics that changed up to and including a revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Changed {
    pub revision: u64,
    pub topics: Vec<Topic>,
}

/// How far each part of a study has come.
#[derive(Default)]
struct Versions {
    edits: Option<i64>,
    parts: BTreeMap<String, String>,
}

impl Versions {
    /// The versions of the edits' tables are read only if something was written to them since `earlier`.
    fn of(app: Result<&App>, earlier: &Self) -> Result<Self> {
        let app = app?;
        let (store, mut parts) = (app.study.store(), earlier.parts.clone());
        parts.remove(UNREADABLE);
        let edits = store.read(|reader| {
            let edits = Some(reader.edits_version()?);
            if edits != earlier.edits {
                parts.extend(
                    reader.edit_table_versions()?.into_iter().map(|(table, it)| (table, it.to_string())),
                );
            }
            parts.insert(RUNS.into(), reader.runs_version()?);
            Ok(edits)
        })?;
        parts.insert(WATCHES.into(), app.ingest.watches_version().to_string());
        parts.insert(BACKUPS.into(), store.backup_failure().unwrap_or_default());
        Ok(Self { edits, parts })
    }

    fn unreadable() -> Self {
        Self { edits: None, parts: [(UNREADABLE.into(), String::new())].into() }
    }
}

#[derive(Default)]
pub(crate) struct ChangeLog {
    revision: u64,
    last_changed: BTreeMap<Topic, u64>,
    seen: Versions,
}

impl ChangeLog {
    /// Records what changed in the study since the last look, together with `also`.
    pub fn look(&mut self, app: Result<&App>, also: &[Topic]) -> Option<Changed> {
        let now = Versions::of(app, &self.seen).unwrap_or_else(|_| Versions::unreadable());
        let (before, mut topics) = (&self.seen.parts, BTreeSet::from_iter(also));
        for part in now.parts.keys().chain(before.keys()) {
            if now.parts.get(part) != before.get(part) {
                topics.extend(Topic::of(part));
            }
        }
        self.seen = now;
        if topics.is_empty() {
            return None;
        }
        self.revision += 1;
        self.last_changed.extend(topics.iter().map(|topic| (**topic, self.revision)));
        Some(Changed { revision: self.revision, topics: topics.into_iter().copied().collect() })
    }

    /// Starts over with another study, recording no change.
    pub fn start_over(&mut self, app: Result<&App>) {
        self.seen = Versions::of(app, &Versions::default()).unwrap_or(Versions::unreadable());
    }

    /// With no revision, only the present one is given.
    pub fn since(&self, revision: Option<u64>) -> Changed {
        let later = self.last_changed.iter().filter(|(_, at)| revision.is_some_and(|seen| **at > seen));
        Changed { revision: self.revision, topics: later.map(|(topic, _)| *topic).collect() }
    }
}
