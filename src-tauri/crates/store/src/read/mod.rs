//! Reading a study.

mod causes;
mod code_use;
mod connections;
mod demo;
pub(crate) mod edit_tables;
mod field_files;
mod fields;
mod files;
mod flags;
mod labels;
mod list;
mod pairs;
mod ranking;
mod record;
mod run;
mod search;
mod sorting;
mod sources;
mod trials;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fathom_trace::Habits;
use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rustc_hash::FxHashMap;

use crate::files::{EDITS, Files, INDEX, RUNS, SOURCES};
use crate::query::{Condition, Names, RunSet};
use crate::sources::RecentFrames;
use crate::{Memo, Query, Result, db};
pub use causes::{Causes, CodeSource, RunCode};
pub(crate) use connections::Connections;
pub use connections::KeptConnections;
pub use field_files::FieldFiles;
pub use fields::FieldFacts;
pub use files::FileJoins;
pub use flags::{FlagEvidence, StoredFlag};
pub use labels::{Judgements, LabelledRun};
pub use list::{Page, Sort, SortKey};
pub use pairs::PairCounts;
pub use record::StoredRecord;
pub use run::{Details, StoredRun, Texts};
pub use search::HitPlace;
pub(crate) use search::Occurrences;
pub use sources::SourceFacts;
pub use trials::ChangedCondition;

pub struct Reader {
    pub(crate) db: Connection,
    index: PathBuf,
    frames: RecentFrames,
    memory: Arc<Memory>,
}

/// What a study's readers share. Each part is kept under the versions that it was made from.
#[derive(Default)]
pub(crate) struct Memory {
    /// A screen asks for a query's runs, pairs and hits, and then for more pages of them.
    selections: Memo<(String, i64, Query), Selection, 4>,
    shelf: Memo<String, Vec<search::Shelved>>,
    pairs: Memo<String, Vec<pairs::Paired>>,
    /// The runs with a score, and the wrong ones.
    outcomes: Memo<String, (RunSet, RunSet)>,
    causes: Memo<(String, i64), Causes>,
    flag_counts: Memo<String, Vec<(String, u32)>>,
    habits: Memo<String, FxHashMap<i64, Habits>>,
    text_owners: Memo<String, ranking::TextOwners>,
    names: Memo<(String, bool), Names, 2>,
    field_facts: Memo<(String, Option<i64>, Query), Vec<FieldFacts>, 2>,
    ranks: Memo<(String, Option<i64>, sorting::Column), sorting::Ranks, 16>,
}

/// The runs that a query matches.
pub(crate) struct Selection {
    pub runs: RunSet,
    /// Of each phrase that is asked for.
    occurrences: Vec<Occurrences>,
    hit_count: OnceLock<u64>,
}

impl Reader {
    pub(crate) fn connect(files: &Files) -> Result<Connection> {
        let db = files.connect(RUNS)?;
        for (file, name) in [(EDITS, "edits"), (SOURCES, "sources")] {
            db.execute("ATTACH ? AS ?", (files.address(file), name))?;
        }
        // SQLite's LIKE knows the case of ASCII letters only.
        db.create_scalar_function("has", 2, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
            let [text, part] = [0, 1].map(|index| call.get_raw(index).as_str().ok());
            Ok(text.zip(part).is_some_and(|(text, part)| has(text, part)))
        })?;
        db.create_scalar_function("among", 2, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
            Ok(RunSet::is_in(call.get_raw(0).as_blob()?, call.get(1)?))
        })?;
        Ok(db)
    }

    pub(crate) fn begin(db: Connection, files: &Files, memory: Arc<Memory>) -> Result<Self> {
        db.execute_batch("BEGIN")?;
        // Both views are fixed now, before a later import can sweep away the text that these runs lie in.
        db::value::<i64>(&db, "SELECT generation FROM main.state", [])?;
        db::value::<bool>(&db, "SELECT EXISTS (SELECT 1 FROM sighting)", [])?;
        Ok(Self { db, index: files.path(INDEX), frames: RecentFrames::default(), memory })
    }

    /// Changes whenever runs are derived.
    pub fn runs_version(&self) -> Result<String> {
        db::value(&self.db, "SELECT build || '-' || generation FROM main.state", [])
    }

    pub fn edits_version(&self) -> Result<i64> {
        db::value(&self.db, "SELECT changes FROM edits.state", [])
    }

    /// How many runs, paths and labels there are.
    pub fn counts(&self) -> Result<[u64; 3]> {
        let sql =
            "SELECT (SELECT count(DISTINCT path) FROM file), (SELECT count(*) FROM label WHERE NOT removed)";
        let (paths, labels): (i64, i64) = self.db.query_row(sql, [], |row| row.try_into())?;
        Ok([self.run_count()?, paths as u64, labels as u64])
    }

    /// The numbers of the runs that match, lowest first.
    pub fn matching(&self, query: &Query) -> Result<Vec<i64>> {
        Ok(self.select(query)?.runs.numbers().collect())
    }

    pub(crate) fn select(&self, query: &Query) -> Result<Arc<Selection>> {
        let key = (self.runs_version()?, self.edits_version()?, query.clone());
        self.memory.selections.get_or_make(key, || self.evaluate(query))
    }

    /// The filters' scan runs while the index is searched for the first phrase.
    fn evaluate(&self, query: &Query) -> Result<Selection> {
        let (condition, mut filtered, mut phrases) = (Condition::of(query, self)?, None, Vec::new());
        for (phrase, is_negated) in query.lone_phrases() {
            let scan = || {
                if filtered.is_none() {
                    filtered = Some(condition.runs(&self.db)?);
                }
                Ok(())
            };
            phrases.push((self.occurrences_during(phrase, query, scan)?, is_negated));
        }
        let mut runs = filtered.map_or_else(|| condition.runs(&self.db), Ok)?;
        let mut occurrences = condition.occurrences;
        for (found, is_negated) in phrases {
            let with_it = self.runs_with(&found, |run| runs.contains(run))?;
            if is_negated {
                with_it.numbers().for_each(|run| runs.remove(run));
            } else {
                runs = with_it;
                occurrences.push(found);
            }
        }
        Ok(Selection { runs, occurrences, hit_count: OnceLock::new() })
    }
}

/// `part` is in lower case.
fn has(text: &str, part: &str) -> bool {
    text.contains(part) || (text.chars().any(char::is_uppercase) && text.to_lowercase().contains(part))
}
