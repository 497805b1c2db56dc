//! Every run of the experiment, cut down to what statistics need.

use fathom_trace::{Ending, Key, Loss, ScoreBasis, Scoring, Setup, Signs, Trial};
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
        let sql = format!("SELECT number, id, setup, sample_key, sample, sure_key, score, score_basis, answer_group, ending,
                lost, deepest_level, nested_run_count > 0, seconds, day, ledger, step_count > 0,
                logged_score, own_score, coalesce(scorer, ''), is_plainly_right, is_denial, is_unsure, fits_any_scale
            FROM run WHERE {is_wanted} ORDER BY sample_order, sample_key");
        let mut samples: FxHashMap<String, usize> = FxHashMap::default();
        let (mut sample, mut sure_key, mut scorer) =
            (Repeated::default(), Repeated::default(), Repeated::default());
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
                scoring: Scoring {
                    basis: ScoreBasis::from_name(db::text(row, 7)?),
                    logged: row.get(17)?,
                    own: row.get(18)?,
                    scorer: scorer.of(db::text(row, 19)?, |name| (!name.is_empty()).then(|| name.into())),
                    signs: Signs {
                        is_plainly_right: row.get(20)?,
                        is_denial: row.get(21)?,
                        is_unsure: row.get(22)?,
                        fits_any_scale: row.get(23)?,
                    },
                    ..Scoring::default()
                },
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

impl<T: Clone> Repeated<T> {
    fn of(&mut self, text: &str, make: impl FnOnce(&str) -> T) -> T {
        match &self.0 {
            Some((last, made)) if last == text => made.clone(),
            _ => self.0.insert((text.to_owned(), make(text))).1.clone(),
        }
    }
}
