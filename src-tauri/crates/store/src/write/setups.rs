//! What runs share: their setups and their samples. Also the conditions that the setups were last found to form.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use fathom_trace::{Basis, JoinedRun, Key, settings};
use rusqlite::params;

use crate::{Result, Writer, db};

/// How the runs have changed since the writer began.
#[derive(Default)]
pub(super) struct Changed {
    setups: BTreeSet<i64>,
    /// The sum of the hashes of the places that were filled, less those that were left. A run that only changed its
    /// figures, as a growing log does, adds nothing.
    places: u64,
}

/// All of a run that decides which conditions there are.
#[derive(Hash)]
pub(super) struct Standing<'a> {
    pub setup: i64,
    pub sample_key: &'a str,
    pub sample: Option<&'a str>,
    pub is_demo: bool,
    pub is_replaced: bool,
}

impl Changed {
    pub fn note(&mut self, standing: &Standing, is_added: bool) {
        let mut hasher = DefaultHasher::new();
        standing.hash(&mut hasher);
        let hash = hasher.finish();
        self.places = self.places.wrapping_add(if is_added { hash } else { hash.wrapping_neg() });
        self.setups.insert(standing.setup);
    }
}

/// Whether two runs have the same setup.
pub(super) fn share_a_setup(a: &JoinedRun, b: &JoinedRun) -> bool {
    let (x, y) = (&a.lead.facts, &b.lead.facts);
    (&x.settings, &x.dataset, x.dataset_from_path, &a.file_names, a.shape, a.table, is_anonymous(a))
        == (&y.settings, &y.dataset, y.dataset_from_path, &b.file_names, b.shape, b.table, is_anonymous(b))
}

fn is_anonymous(run: &JoinedRun) -> bool {
    run.lead.facts.sample.is_none() && run.lead.facts.question.is_none()
}

impl Writer {
    /// Gives its number.
    pub(super) fn add_setup(&self, run: &JoinedRun) -> Result<i64> {
        let (facts, own, mut held) =
            (&run.lead.facts, &run.lead.facts.settings, run.lead.facts.settings.clone());
        let basis = if facts.dataset_from_path { Basis::Path } else { Basis::Results };
        facts.dataset.iter().for_each(|dataset| held.offer(settings::DATASET, dataset, basis));
        let files = postcard::to_allocvec(&(&run.file_names, run.shape, is_anonymous(run)))?;
        let (packed, table) = (postcard::to_allocvec(&held)?, run.table.map(|table| table.0));
        let mut hasher = blake3::Hasher::new();
        hasher.update(&packed).update(&files).update(&postcard::to_allocvec(&table)?);
        if let Some(stated) = own.get(settings::DATASET) {
            hasher.update(&postcard::to_allocvec(&(stated, &facts.dataset))?);
        }
        let hash = hasher.finalize();
        let key = i64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
        if let Some(number) = db::column(&self.db, "SELECT number FROM setup WHERE key = ?", [key])?.pop() {
            return Ok(number);
        }
        let values = params![
            key,
            facts.dataset,
            own.value(settings::EXPERIMENT).map(str::to_owned),
            own.value(settings::MODEL).map(str::to_owned),
            own.value(settings::METHOD).map(str::to_owned),
            own.number(settings::DEPTH),
            own.number(settings::MAX_STEPS),
            own.get(settings::SCRIPTED).is_some(),
            table,
            packed,
            postcard::to_allocvec(own)?,
            files,
        ];
        db::run(&self.db, "INSERT INTO setup VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
        Ok(self.db.last_insert_rowid())
    }

    /// Gives its serial number.
    pub(super) fn add_sample(&self, place: &str, key: &str, name: Option<&str>) -> Result<i64> {
        let sql = "SELECT serial FROM sample WHERE place = ? AND key = ? AND name IS ?";
        if let Some(serial) = db::column(&self.db, sql, (place, key, name))?.pop() {
            return Ok(serial);
        }
        db::run(&self.db, "INSERT OR FAIL INTO sample VALUES (NULL, ?, ?, ?)", (place, key, name))?;
        Ok(self.db.last_insert_rowid())
    }

    /// Notes that these runs are about to leave their places, or have just taken them. Gives their samples.
    pub(super) fn note_standings(&self, runs: &[i64], are_added: bool) -> Result<Vec<i64>> {
        let sql = "SELECT setup, sample_key, sample, is_demo, is_replaced, sample_serial FROM run WHERE number IN rarray(?)";
        db::rows(&self.db, sql, (db::list(runs.iter().copied()),), |row| {
            let (setup, key, name, is_demo, is_replaced, serial): (_, String, Option<String>, _, _, _) =
                row.try_into()?;
            let standing =
                Standing { setup, sample_key: &key, sample: name.as_deref(), is_demo, is_replaced };
            self.changed.borrow_mut().note(&standing, are_added);
            Ok(serial)
        })
    }

    pub(super) fn drop_unused_samples(&self, serials: Vec<i64>) -> Result<()> {
        let sql = "DELETE FROM sample
            WHERE serial IN rarray(?) AND NOT EXISTS (SELECT 1 FROM run_row WHERE sample_serial = serial)";
        db::run(&self.db, sql, (db::list(serials),)).map(drop)
    }

    pub(super) fn save_changed_setups(&self) -> Result<()> {
        let Changed { setups, places } = self.changed.take();
        if places != 0 {
            db::run(&self.db, "DELETE FROM grouping", [])?;
        }
        db::run(
            &self.db,
            "INSERT OR IGNORE INTO changed_setup SELECT value FROM rarray(?)",
            (db::list(setups),),
        )
        .map(drop)
    }

    /// Keeps the conditions until a run changes its place among them. All count as changed until flagging ends.
    pub fn keep_conditions(&self, conditions: &[KeptCondition]) -> Result<()> {
        db::run(&self.db, "DELETE FROM grouping", [])?;
        for (number, KeptCondition { setups, is_demo, stand_in }) in (0_i64..).zip(conditions) {
            let sql = "INSERT INTO grouping SELECT ?, number, ?, ? FROM setup WHERE key IN rarray(?)";
            let keys = db::list(setups.iter().map(|key| key.0));
            db::run(&self.db, sql, (number, is_demo, stand_in.map(|tokens| tokens as i64), keys))?;
        }
        db::run(&self.db, "INSERT OR IGNORE INTO changed_setup SELECT setup FROM grouping", []).map(drop)
    }
}

/// A condition as Fathom forms it when the user has no say.
pub struct KeptCondition {
    pub setups: BTreeSet<Key>,
    pub is_demo: bool,
    /// The output length that all of its runs have in place of a count, if they do.
    pub stand_in: Option<u64>,
}
