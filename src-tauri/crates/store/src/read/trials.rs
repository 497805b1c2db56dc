//! Every run of the experiment, cut down to what statistics need.

use std::collections::BTreeSet;
use std::sync::Arc;

use fathom_trace::{CompactLedger, Key, Scoring, Setup, Trial, Usage};
use rusqlite::{Params, Row};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::Bits;
use crate::query::OF_THE_EXPERIMENT;
use crate::{Reader, Result, RunSet, db};

/// A kept condition whose runs have changed since flagging last ended.
pub struct ChangedCondition {
    pub trials: Vec<Trial>,
    /// As it was kept.
    pub stand_in: Option<u64>,
}

impl Reader {
    /// The demo's, or else the user's own. A sample's trials stand together, in the order of the runs table.
    pub fn trials(&self, is_demo: bool) -> Result<(Vec<Setup>, Vec<Trial>)> {
        self.trials_where(if is_demo { "is_demo" } else { "NOT is_demo" }, [])
    }

    /// The stand-ins of all kept conditions. None if no conditions are kept.
    pub fn kept_stand_ins(&self) -> Result<Option<BTreeSet<u64>>> {
        let all: Vec<Option<i64>> = db::column(&self.db, "SELECT DISTINCT stand_in FROM grouping", [])?;
        Ok((!all.is_empty()).then(|| all.into_iter().flatten().map(|tokens| tokens as u64).collect()))
    }

    pub fn changed_conditions(&self) -> Result<Vec<ChangedCondition>> {
        let sql = "SELECT DISTINCT condition, is_demo, stand_in FROM grouping WHERE setup IN changed_setup";
        db::rows(&self.db, sql, [], |row| {
            let (condition, is_demo, stand_in): (i64, bool, Option<i64>) = row.try_into()?;
            let wanted = "setup IN (SELECT setup FROM grouping WHERE condition = ?) AND +is_demo = ?";
            let (_, trials) = self.trials_where(wanted, (condition, is_demo))?;
            Ok(ChangedCondition { trials, stand_in: stand_in.map(|tokens| tokens as u64) })
        })
    }

    fn trials_where(&self, wanted: &str, params: impl Params) -> Result<(Vec<Setup>, Vec<Trial>)> {
        let sql = format!(
            "SELECT number, id, setup, sample_serial, bits, is_demo, score, logged_score, own_score, scorer, seconds,
                deepest_level, nested_run_count, step_count, answer_group, sure_key, day, input_tokens, output_tokens, ledger
            FROM run_row AS run WHERE {wanted} AND {OF_THE_EXPERIMENT}"
        );
        // A trial has the store's numbers for its setup and its sample until all are read.
        let (mut texts, mut unsure) = (SharedTexts::default(), RunSet::default());
        let mut trials = db::rows(&self.db, &sql, params, |row| {
            let (number, bits) = (row.get(0)?, Bits(row.get(4)?));
            let sure_key = row.get::<_, Option<String>>(15)?.inspect(|_| unsure.insert(number));
            Ok(Trial {
                number,
                id: Key(row.get(1)?).hex(),
                setup: row.get::<_, u32>(2)? as usize,
                sample: row.get::<_, u32>(3)? as usize,
                sample_id: None,
                sure_key: sure_key.and_then(|key| Key::from_hex(&key)).unwrap_or_default(),
                score: row.get(6)?,
                scoring: Scoring {
                    basis: Some(bits.score_basis()),
                    logged: row.get(7)?,
                    own: row.get(8)?,
                    scorer: texts.of(row, 9)?,
                    signs: bits.signs(),
                    ..Scoring::default()
                },
                answer: row.get::<_, Option<i64>>(14)?.map(Key),
                ending: bits.ending(),
                lost: bits.lost(),
                has_steps: row.get(13)?,
                is_demo: row.get(5)?,
                deepest_level: row.get(11)?,
                recursed: row.get(12)?,
                seconds: row.get(10)?,
                day: texts.of(row, 16)?,
                ledger: read_ledger(row, 17)?,
            })
        })?;
        let setups = self.place_among_setups(&mut trials)?;
        self.place_among_samples(&mut trials, &unsure)?;
        trials.sort_by_cached_key(|trial| (trial.sample, Key::from_hex(&trial.id).map(|id| id.0 as u64)));
        Ok((setups, trials))
    }

    /// Gives their setups, in the order of their keys.
    fn place_among_setups(&self, trials: &mut [Trial]) -> Result<Vec<Setup>> {
        let used = RunSet::from_iter(trials.iter().map(|trial| trial.setup as i64));
        let sql =
            "SELECT number, key, results, settings, files FROM setup WHERE number IN rarray(?) ORDER BY +key";
        let mut places = FxHashMap::default();
        let setups = db::rows(&self.db, sql, (db::list(used.numbers()),), |row| {
            places.insert(row.get::<_, u32>(0)? as usize, places.len());
            let (key, table) = (Key(row.get(1)?), row.get::<_, Option<i64>>(2)?.map(Key));
            let (settings, (file_names, shape, is_anonymous)) = (db::unpack(row, 3)?, db::unpack(row, 4)?);
            Ok(Setup { key, settings, table, file_names, shape, is_anonymous })
        })?;
        for trial in trials {
            trial.setup = *places.get(&trial.setup).ok_or_else(|| missing("setup"))?;
        }
        Ok(setups)
    }

    /// Numbers their samples in order. Those that are not `unsure` take their sample's key as their sure one.
    fn place_among_samples(&self, trials: &mut [Trial], unsure: &RunSet) -> Result<()> {
        let used = RunSet::from_iter(trials.iter().map(|trial| trial.sample as i64));
        let sql = "SELECT place, key, serial, name FROM sample WHERE serial IN rarray(?)";
        let mut namings = db::rows(&self.db, sql, (db::list(used.numbers()),), |row| {
            let key = Key::from_hex(db::text(row, 1)?).unwrap_or_default();
            let name = row.get_ref(3)?.as_str().ok().map(Arc::<str>::from);
            Ok((row.get::<_, String>(0)?, key, row.get::<_, u32>(2)? as usize, name))
        })?;
        namings.sort_by(|a, b| (&a.0, a.1.0 as u64).cmp(&(&b.0, b.1.0 as u64)));
        let (mut numbers, mut by_serial) = (FxHashMap::default(), FxHashMap::default());
        for (_, key, serial, name) in namings {
            let next = numbers.len();
            by_serial.insert(serial, (*numbers.entry(key).or_insert(next), key, name));
        }
        for trial in trials {
            let (number, key, name) = by_serial.get(&trial.sample).ok_or_else(|| missing("sample"))?;
            (trial.sample, trial.sample_id) = (*number, name.clone());
            if !unsure.contains(trial.number) {
                trial.sure_key = *key;
            }
        }
        Ok(())
    }
}

fn missing(what: &str) -> crate::Error {
    crate::Error::Corrupt(format!("a run's {what} is missing"))
}

/// From the input tokens in `column`, the output tokens in the next, and the ledger after them.
pub(super) fn read_ledger(row: &Row, column: usize) -> Result<CompactLedger> {
    if let Some(whole) = db::unpack_or_null(row, column + 2)? {
        return Ok(CompactLedger::Whole(Box::new(whole)));
    }
    let counts = row.get::<_, Option<i64>>(column)?.zip(row.get::<_, Option<i64>>(column + 1)?);
    let usage = counts.map(|(input, output)| Usage { input: input as u64, output: output as u64 });
    Ok(usage.map_or(CompactLedger::Unlogged, CompactLedger::Total))
}

/// One copy of each text that many rows have.
#[derive(Default)]
struct SharedTexts(FxHashSet<Arc<str>>);

impl SharedTexts {
    fn of(&mut self, row: &Row, column: usize) -> Result<Option<Arc<str>>> {
        let Ok(text) = row.get_ref(column)?.as_str() else { return Ok(None) };
        Ok(self.0.get(text).cloned().or_else(|| {
            self.0.insert(text.into());
            self.0.get(text).cloned()
        }))
    }
}
