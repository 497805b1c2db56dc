//! Joined runs as rows that can be filtered and sorted.

use std::collections::{HashMap, HashSet};

use fathom_trace::{Basis, ChosenScore, Field, JoinedRun, Key, Loss, PairBasis, TokenBasis, settings};
use rusqlite::params;
use rusqlite::vtab::array::Array;

use crate::{Details, Result, Writer, db};

impl Writer {
    /// Puts `runs` in the place of whatever runs their entries belonged to.
    pub fn replace_runs(&self, runs: &[JoinedRun]) -> Result<()> {
        let members = db::list(runs.iter().flat_map(|run| run.members.iter().copied()));
        let seen = self.seen_by_detectors(&members)?;
        db::run(&self.db, "DELETE FROM run WHERE number IN rarray(?)", (members.clone(),))?;
        db::run(&self.db, "DELETE FROM added_fields WHERE entry IN rarray(?)", (members.clone(),))?;
        db::run(&self.db, "UPDATE state SET detectors = NULL", [])?;
        let orders: Vec<_> = runs.iter().map(sample_order).collect();
        let mut first_of_sample: HashMap<&str, &str> = HashMap::new();
        for (run, order) in runs.iter().zip(&orders) {
            let first = first_of_sample.entry(&run.pairing.sample_key).or_insert(order);
            *first = order.as_str().min(first);
        }
        for (run, order) in runs.iter().zip(&orders) {
            let has_id = run.lead.facts.sample.is_some();
            self.insert(run, if has_id { order } else { first_of_sample[&*run.pairing.sample_key] })?;
            self.add_run_fields(run)?;
            for member in &run.members {
                db::run(&self.db, "REPLACE INTO member VALUES (?, ?)", (member, run.lead.number))?;
            }
            for (id, entry) in &run.aliases {
                db::run(&self.db, "INSERT OR IGNORE INTO name VALUES (?, ?)", (id, entry))?;
            }
        }
        // A table that grows by a row would otherwise have every run of it read and flagged again.
        let now = self.seen_by_detectors(&members)?;
        let changed = db::list(seen.difference(&now).map(|(run, _)| *run));
        db::run(&self.db, "DELETE FROM detected WHERE run IN rarray(?)", (changed.clone(),))?;
        db::run(&self.db, "DELETE FROM flag WHERE run IN rarray(?)", (changed,)).map(drop)
    }

    /// For those of `runs` that have been flagged: all that other files can change of what the detectors see.
    fn seen_by_detectors(&self, runs: &Array) -> Result<HashSet<(i64, String)>> {
        let sql = "SELECT number, json_array(sample, dataset, score, score_basis, ending, seconds, setup, lost, question, context,
                expected, is_replaced, hex(ledger), CASE WHEN context IS NULL THEN
                    (SELECT group_concat(DISTINCT context) FROM run AS other WHERE other.sample_key = run.sample_key) END)
            FROM detected JOIN run ON run.number = detected.run WHERE detected.run IN rarray(?)";
        Ok(db::rows(&self.db, sql, (runs.clone(),), |row| Ok(row.try_into()?))?.into_iter().collect())
    }

    /// A re-run is of its parent's sample, and is compared with its parent alone. One of a demo run is the demo's.
    pub fn place_reruns(&self) -> Result<()> {
        let sql = "UPDATE run SET (sample_key, sure_key, partner, sample_order, is_confirmed, is_demo) =
                (original.sample_key, original.sure_key, original.number, original.sample_order, 1,
                    original.is_demo OR run.scripted)
            FROM name JOIN member USING (entry) JOIN run AS original ON original.number = member.run
            WHERE run.parent IS NOT NULL AND name.id = run.parent
                AND (run.sample_key, run.sure_key, run.partner, run.sample_order, run.is_demo)
                IS NOT (original.sample_key, original.sure_key, original.number, original.sample_order,
                    original.is_demo OR run.scripted)";
        // Each pass reaches one more generation of re-runs. Forged logs could name each other for ever.
        let reruns: i64 = db::value(&self.db, "SELECT count(*) FROM run WHERE parent IS NOT NULL", [])?;
        for _ in 0..reruns.min(100) {
            if db::run(&self.db, sql, [])? == 0 {
                break;
            }
        }
        Ok(())
    }

    fn add_setup(&self, run: &JoinedRun) -> Result<i64> {
        let (facts, mut held) = (&run.lead.facts, run.lead.facts.settings.clone());
        let basis = if facts.dataset_from_path { Basis::Path } else { Basis::Results };
        facts.dataset.iter().for_each(|dataset| held.offer(settings::DATASET, dataset, basis));
        let files = (&run.file_names, run.shape, facts.sample.is_none() && facts.question.is_none());
        let (settings, files) = (postcard::to_allocvec(&held)?, postcard::to_allocvec(&files)?);
        let table = run.table.map(|table| table.0);
        let hash = blake3::Hasher::new()
            .update(&settings)
            .update(&files)
            .update(&postcard::to_allocvec(&table)?)
            .finalize();
        let key = i64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
        db::run(&self.db, "INSERT OR IGNORE INTO setup VALUES (?, ?, ?, ?)", (key, settings, table, files))
            .map(|_| key)
    }

    fn insert(&self, run: &JoinedRun, sample_order: &str) -> Result<()> {
        let JoinedRun { lead, links, pairing, assessment, .. } = run;
        let (facts, held) = (&lead.facts, &lead.facts.settings);
        let details = Details {
            settings: held.clone(),
            links: links.clone(),
            ending_detail: facts.ending_detail.clone(),
            parsed_answer: facts.parsed_answer.clone(),
        };
        let number = |key: Option<Key>| key.map(|key| key.0);
        let count = |tokens: u64| i64::try_from(tokens).unwrap_or(i64::MAX);
        let (tokens, (scorer, own_score)) = (facts.ledger.total(), assessment.own_score.clone().unzip());
        let [input, output] = facts.ledger.counts();
        let (score, score_basis) = assessment.counting(facts.score);
        let score_field = match &assessment.chosen {
            Some(ChosenScore::Field(name, _)) => Some(name),
            _ => None,
        };
        let is_day = |day: &&str| day.split('-').map(str::len).eq([4, 2, 2]);
        let values = params![
            lead.number,
            run.id,
            lead.position,
            facts.dataset,
            facts.sample,
            sample_order.to_owned(),
            held.value(settings::EXPERIMENT).map(str::to_owned),
            held.value(settings::MODEL).map(str::to_owned),
            held.value(settings::METHOD).map(str::to_owned),
            held.number(settings::DEPTH),
            held.number(settings::MAX_STEPS),
            facts.deepest_level,
            facts.nested_run_count,
            facts.steps.len() as i64,
            facts.sub_call_count,
            facts.has_cut_output,
            facts.has_compacted_history,
            score,
            facts.ending.name().to_owned(),
            facts.seconds,
            input.map(count),
            output.map(count),
            tokens.basis() != TokenBasis::Measured && input.or(output).is_some(),
            pairing.sample_key,
            pairing.sure_key,
            pairing.basis.map(|basis| basis == PairBasis::Confirmed),
            pairing.partner,
            pairing.is_deeper,
            facts.parent,
            held.get(settings::SCRIPTED).is_some(),
            facts.is_demo,
            links.row.map(|(entry, _)| entry),
            links.sample.map(|(entry, _)| entry),
            links.tied,
            links.refused,
            pairing.clashes,
            self.add_setup(run)?,
            score_basis.name(),
            assessment.signs.is_plainly_right,
            assessment.signs.is_denial,
            assessment.signs.is_unsure,
            assessment.signs.fits_any_scale,
            own_score,
            scorer,
            number(assessment.answer),
            assessment.lost.map(Loss::name),
            run.is_corrected,
            score_field,
            facts.score,
            pairing.is_replaced,
            pairing.replaced_by,
            facts.ledger.omits_root(),
            facts.started.as_deref().and_then(|time| time.get(..10)).filter(is_day).map(str::to_owned),
            postcard::to_allocvec(&facts.ledger)?,
            number(facts.question),
            number(facts.context),
            number(facts.system_prompt),
            number(facts.transcript),
            number(facts.answer.as_deref().map(|answer| Field::Answer.key(answer))),
            number(facts.expected),
            postcard::to_allocvec(&details)?,
            facts.answer,
        ];
        let rest = ", ?".repeat(values.len() - 2);
        // OR FAIL spares each row a journal of its own. A failure undoes the whole import anyway.
        let sql = format!(
            "INSERT OR FAIL INTO run VALUES (?1, ?2, (SELECT file FROM entry WHERE number = ?1){rest})"
        );
        db::run(&self.db, &sql, values).map(drop)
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
