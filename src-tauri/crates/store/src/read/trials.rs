//! Every run of the experiment, cut down to what statistics need.

use fathom_trace::{Ending, Key, Loss, Setup, Trial};
use rustc_hash::FxHashMap;

use crate::query::{DEMO, OF_THE_EXPERIMENT};
use crate::{Reader, Result, db};

impl Reader {
    /// The demo's, or else the user's own. A sample's trials stand together, in the order of the runs table.
    pub fn trials(&self, is_demo: bool) -> Result<(Vec<Setup>, Vec<Trial>)> {
        let is_wanted =
            format!("{OF_THE_EXPERIMENT} AND run.number {} {DEMO}", if is_demo { "IN" } else { "NOT IN" });
        let sql = format!(
            "SELECT * FROM setup WHERE EXISTS (SELECT 1 FROM run WHERE setup = key AND {is_wanted}) ORDER BY key"
        );
        let setups = db::rows(&self.db, &sql, [], |row| {
            let table = row.get::<_, Option<i64>>("results")?.map(Key);
            let (settings, (file_names, shape, is_anonymous)) =
                (db::unpack(row, "settings")?, db::unpack(row, "files")?);
            Ok(Setup { key: Key(row.get("key")?), settings, table, file_names, shape, is_anonymous })
        })?;
        let sql = format!("SELECT number, id, setup, sample_key, sample, sure_key, score, is_own_score, answer_group, ending,
                lost, deepest_level, nested_run_count > 0, seconds, day, ledger, step_count > 0
            FROM run WHERE {is_wanted} ORDER BY sample_order, sample_key");
        let mut samples: FxHashMap<String, usize> = FxHashMap::default();
        let (mut sample, mut sure_key) = (Repeated::default(), Repeated::default());
        let mut trials = db::rows(&self.db, &sql, [], |row| {
            let setup = Key(row.get(2)?);
            Ok(Trial {
                number: row.get(0)?,
                id: row.get(1)?,
                setup: setups.partition_point(|known| known.key < setup),
                sample: sample.of(db::text(row, 3)?, |key| {
                    let next = samples.len();
                    *samples.entry(key.to_owned()).or_insert(next)
                }),
                sample_id: row.get(4)?,
                sure_key: sure_key.of(db::text(row, 5)?, |key| Key::of(&[key])),
                score: row.get(6)?,
                is_own_score: row.get(7)?,
                answer: row.get::<_, Option<i64>>(8)?.map(Key),
                ending: Ending::from_name(db::text(row, 9)?).unwrap_or_default(),
                lost: row.get::<_, Option<String>>(10)?.as_deref().and_then(Loss::from_name),
                has_steps: row.get(16)?,
                is_demo,
                deepest_level: row.get(11)?,
                recursed: row.get(12)?,
                seconds: row.get(13)?,
                day: row.get(14)?,
                ledger: db::unpack(row, 15)?,
            })
        })?;
        trials.sort_by_key(|trial| trial.sample);
        trials
            .chunk_by_mut(|a, b| a.sample == b.sample)
            .for_each(|sample| sample.sort_by(|a, b| a.id.cmp(&b.id)));
        Ok((setups, trials))
    }
}

/// What was made of a column's last value, which the next row is likely to have too.
#[derive(Default)]
struct Repeated<T>(Option<(String, T)>);

impl<T: Copy> Repeated<T> {
    fn of(&mut self, text: &str, make: impl FnOnce(&str) -> T) -> T {
        match &self.0 {
            Some((last, made)) if last == text => *made,
            _ => self.0.insert((text.to_owned(), make(text))).1,
        }
    }
}
