//! Joined runs as rows that can be filtered and sorted.

use std::collections::{HashMap, HashSet};

use fathom_trace::{ChosenScore, CompactLedger, Field, JoinedRun, Key};
use rusqlite::params;
use rustc_hash::FxHashMap;

use super::adding::parsed_id;
use super::setups::{Standing, share_a_setup};
use crate::bits::Bits;
use crate::{Details, Result, Writer, db};

/// How many of the latest setups a run is compared with, which is quicker than to hash its own.
const RECENT_SETUPS: usize = 32;

/// A re-run and its sample's name; its parent's order, sample key, sure key and number; and whether it is the demo's.
type Move = (i64, Option<String>, String, String, String, i64, bool);

impl Writer {
    /// Puts `runs` in the place of whatever runs their entries belonged to.
    pub fn replace_runs(&self, runs: &[JoinedRun]) -> Result<()> {
        let members = (db::list(runs.iter().flat_map(|run| run.members.iter().copied())),);
        let former: Vec<i64> =
            db::column(&self.db, "SELECT number FROM run_row WHERE number IN rarray(?)", members)?;
        let seen = self.seen_by_detectors(&former)?;
        self.remove_runs(&former)?;
        db::run(&self.db, "UPDATE state SET detectors = NULL", [])?;
        self.insert_all(runs)?;
        // A table that grows by a row would otherwise have every run of it read and flagged again.
        let now = self.seen_by_detectors(&former)?;
        let kept: HashSet<_> = seen.intersection(&now).map(|(run, _)| *run).collect();
        let changed = (db::list(former.into_iter().filter(|run| !kept.contains(run))),);
        db::run(&self.db, "DELETE FROM detected WHERE run IN rarray(?)", changed.clone())?;
        db::run(&self.db, "DELETE FROM flag WHERE run IN rarray(?)", changed)?;
        let unflagged =
            runs.iter().filter(|run| !run.assessment.has_nothing_to_flag).map(|run| run.lead.number);
        let unflagged = (db::list(unflagged.filter(|run| !kept.contains(run))),);
        db::run(&self.db, "INSERT OR IGNORE INTO unflagged SELECT value FROM rarray(?)", unflagged).map(drop)
    }

    /// Leaves their flags and their members.
    pub(super) fn remove_runs(&self, runs: &[i64]) -> Result<()> {
        let (samples, numbers) = (self.note_standings(runs, false)?, (db::list(runs.iter().copied()),));
        db::run(&self.db, "DELETE FROM run_row WHERE number IN rarray(?)", numbers.clone())?;
        db::run(&self.db, "DELETE FROM added_fields WHERE entry IN rarray(?)", numbers.clone())?;
        db::run(&self.db, "DELETE FROM unflagged WHERE run IN rarray(?)", numbers)?;
        self.drop_unused_samples(samples)
    }

    /// For those of `runs` that have been flagged: all that other files can change of what the detectors see.
    fn seen_by_detectors(&self, runs: &[i64]) -> Result<HashSet<(i64, String)>> {
        let sql = "SELECT number, json_array(sample, dataset, score, score_basis, ending, seconds, setup, lost, question, context,
                expected, answer_key, is_replaced, input_tokens, output_tokens, hex(ledger), CASE WHEN context IS NULL THEN
                    (SELECT group_concat(DISTINCT other.context ORDER BY other.context)
                    FROM sample CROSS JOIN run_row AS other ON other.sample_serial = serial
                    WHERE key = run.sample_key AND other.context IS NOT NULL) END)
            FROM detected CROSS JOIN run ON run.number = detected.run WHERE detected.run IN rarray(?)";
        let runs = (db::list(runs.iter().copied()),);
        Ok(db::rows(&self.db, sql, runs, |row| Ok(row.try_into()?))?.into_iter().collect())
    }

    /// A re-run is of its parent's sample, and is compared with its parent alone. One of a demo run is the demo's.
    pub fn place_reruns(&self) -> Result<()> {
        let misplaced = "SELECT run.number, run.sample, original.sample_order, original.sample_key, original.sure_key,
                original.number, original.is_demo OR run.scripted
            FROM run CROSS JOIN name ON name.id = run.parent CROSS JOIN member USING (entry)
                CROSS JOIN run AS original ON original.number = member.run
            WHERE run.parent IS NOT NULL AND (run.sample_key, run.sure_key, run.partner, run.sample_order, run.is_demo)
                IS NOT (original.sample_key, original.sure_key, original.number, original.sample_order,
                    original.is_demo OR run.scripted)";
        let place =
            "UPDATE run_row SET (sample_serial, sure_key, to_partner, is_demo, bits) = (?, ?, ? - number, ?, bits | ?)
            WHERE number = ?";
        // Each pass reaches one more generation of re-runs. Forged logs could name each other for ever.
        let reruns: i64 = db::value(&self.db, "SELECT count(*) FROM run_row WHERE parent IS NOT NULL", [])?;
        for _ in 0..reruns.min(100) {
            let moves: Vec<Move> = db::rows(&self.db, misplaced, [], |row| Ok(row.try_into()?))?;
            if moves.is_empty() {
                break;
            }
            let numbers = Vec::from_iter(moves.iter().map(|(number, ..)| *number));
            let left = self.note_standings(&numbers, false)?;
            for (number, name, order, key, sure_key, original, is_demo) in moves {
                let (sample, sure_key) =
                    (self.add_sample(&order, &key, name.as_deref())?, Some(sure_key).filter(|it| *it != key));
                db::run(&self.db, place, (sample, sure_key, original, is_demo, Bits::CONFIRMED, number))?;
            }
            self.note_standings(&numbers, true)?;
            self.drop_unused_samples(left)?;
        }
        Ok(())
    }

    /// In the order of their numbers, as SQLite then fills its pages.
    fn insert_all(&self, runs: &[JoinedRun]) -> Result<()> {
        let mut placed = Vec::from_iter(runs.iter().zip(self.add_samples(runs)?));
        placed.sort_by_key(|(run, _)| run.lead.number);
        let mut recent: Vec<(&JoinedRun, i64)> = Vec::new();
        let mut add_member = self.db.prepare_cached("REPLACE INTO member VALUES (?, ?)")?;
        for (run, sample) in placed {
            let known = recent.iter().rev().take(RECENT_SETUPS).find(|(other, _)| share_a_setup(run, other));
            let setup = match known {
                Some((_, setup)) => *setup,
                None => self.add_setup(run).inspect(|setup| recent.push((run, *setup)))?,
            };
            self.insert(run, setup, sample)?;
            self.add_run_fields(run)?;
            for member in &run.members {
                add_member.execute((member, run.lead.number))?;
            }
        }
        for (id, entry) in runs.iter().flat_map(|run| &run.aliases) {
            db::run(&self.db, "INSERT OR IGNORE INTO name VALUES (?, ?)", (id, entry))?;
        }
        Ok(())
    }

    /// Gives the serial number of each run's.
    fn add_samples(&self, runs: &[JoinedRun]) -> Result<Vec<i64>> {
        let mut first_of_sample: HashMap<&str, Option<String>> = HashMap::new();
        first_of_sample.extend(
            runs.iter()
                .filter(|run| run.lead.facts.sample.is_none())
                .map(|run| (&*run.pairing.sample_key, None)),
        );
        for run in runs {
            if let Some(first) = first_of_sample.get_mut(&*run.pairing.sample_key) {
                *first = first.take().into_iter().chain([sample_order(run)]).min();
            }
        }
        let (mut known, mut serials) = (FxHashMap::default(), Vec::new());
        for run in runs {
            let (key, name) = (&*run.pairing.sample_key, run.lead.facts.sample.as_deref());
            let naming = (key, name, &run.lead.facts.dataset);
            let serial = match known.get(&naming) {
                Some(serial) => *serial,
                None => {
                    let borrowed = first_of_sample.get(key).filter(|_| name.is_none()).cloned().flatten();
                    self.add_sample(&borrowed.unwrap_or_else(|| sample_order(run)), key, name)?
                }
            };
            known.insert(naming, serial);
            serials.push(serial);
        }
        Ok(serials)
    }

    fn insert(&self, run: &JoinedRun, setup: i64, sample: i64) -> Result<()> {
        let JoinedRun { lead, links, pairing, assessment, .. } = run;
        let facts = &lead.facts;
        // Its settings are its setup's.
        let details = Details {
            links: links.clone(),
            ending_detail: facts.ending_detail.clone(),
            parsed_answer: facts.parsed_answer.clone(),
            ..Details::default()
        };
        let details = (details != Details::default()).then(|| postcard::to_allocvec(&details)).transpose()?;
        let is_short = CompactLedger::short(&facts.ledger).is_some();
        let ledger = (!is_short).then(|| postcard::to_allocvec(&facts.ledger)).transpose()?;
        let number = |key: Option<Key>| key.map(|key| key.0);
        let [input, output] =
            facts.ledger.counts().map(|it| it.map(|it| i64::try_from(it).unwrap_or(i64::MAX)));
        let (scorer, own_score) =
            assessment.own_score.as_ref().map(|(scorer, score)| (scorer, *score)).unzip();
        let score_field = match &assessment.chosen {
            Some(ChosenScore::Field(name, _)) => Some(name),
            _ => None,
        };
        let is_day = |day: &&str| day.split('-').map(str::len).eq([4, 2, 2]);
        let values = params![
            lead.number,
            parsed_id(&run.id)?.0,
            lead.position,
            setup,
            sample,
            Bits::of(run).0,
            facts.is_demo,
            pairing.is_replaced,
            assessment.counting(facts.score).0,
            facts.score,
            own_score,
            scorer,
            facts.seconds,
            input,
            output,
            facts.deepest_level,
            facts.nested_run_count,
            facts.steps.len() as i64,
            facts.sub_call_count,
            pairing.partner.map(|partner| partner - lead.number),
            assessment.answer.map(|key| key.0 >> 32),
            number(facts.question),
            number(facts.context),
            number(facts.system_prompt),
            number(facts.transcript),
            number(facts.answer.as_deref().map(|answer| Field::Answer.key(answer))),
            number(facts.expected),
            Some(&pairing.sure_key).filter(|key| **key != pairing.sample_key),
            facts.parent,
            links.row.map(|(entry, _)| entry),
            links.sample.map(|(entry, _)| entry),
            pairing.replaced_by,
            score_field,
            facts.started.as_deref().and_then(|time| time.get(..10)).filter(is_day),
            ledger,
            details,
        ];
        // OR FAIL spares each row a journal of its own. A failure undoes the whole import anyway.
        let sql = "INSERT OR FAIL INTO run_row
            VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
        db::run(&self.db, sql, values)?;
        let (is_demo, is_replaced) = (facts.is_demo, pairing.is_replaced);
        let (sample_key, sample) = (&*pairing.sample_key, facts.sample.as_deref());
        self.changed.borrow_mut().note(&Standing { setup, sample_key, sample, is_demo, is_replaced }, true);
        Ok(())
    }
}

/// By dataset, then by id, or else by place in the files. What is unknown comes last.
fn sample_order(run: &JoinedRun) -> String {
    const LAST: char = char::MAX;
    let (lead, facts) = (&run.lead, &run.lead.facts);
    let dataset = facts.dataset.as_deref().map_or(LAST.into(), natural_order);
    match &facts.sample {
        Some(id) => format!("{dataset}\t{}", natural_order(id)),
        None => format!("{dataset}\t{LAST}{}", natural_order(&format!("{}\t{}", lead.path, lead.position))),
    }
}

/// Sorts `s2` before `s10`: each number is preceded by its length.
fn natural_order(id: &str) -> String {
    let characters: Vec<_> = id.to_lowercase().chars().take(500).collect();
    let parts = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|part| {
        let text = String::from_iter(part);
        let digits = text.trim_start_matches('0');
        if part[0].is_ascii_digit() { format!("{:02}{digits}", digits.len()) } else { text }
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_ids_sort_by_value() {
        let mut ids = ["s10", "11_0_4", "s2", "6_0_12", "6_0_4", "0"];
        ids.sort_by_key(|id| super::natural_order(id));
        assert_eq!(ids, ["0", "6_0_4", "6_0_12", "11_0_4", "s2", "s10"]);
    }
}
