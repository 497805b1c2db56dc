//! Settles rival claims, and merges each run's log, row and dataset sample.

use std::collections::{BTreeMap, HashMap};

use fathom_trace::{
    Amendment, Assessment, Claim, Ending, Entry, EntryKind, Facts, JoinBasis, JoinedRun, Key, Links,
    Override, Pairing, TokenBasis, is_parsed_from, short_id,
};

use super::twins;

/// Two figures for the same calls differ by less than this factor.
const UNLOGGED_COST: f64 = 1.25;

/// The records of one run. Each list holds twins, best first, and at least one is not empty.
#[derive(Default)]
pub struct Parts<'a> {
    pub logs: Vec<&'a Entry>,
    pub rows: Vec<&'a Entry>,
    pub sample: Option<&'a Entry>,
    links: Links,
}

pub fn join<'a>(entries: &'a [Entry], claims: &[Claim], overrides: &[Override]) -> Vec<Parts<'a>> {
    let logs =
        twins::group(entries, EntryKind::Log, &[]).into_iter().map(|logs| Parts { logs, ..Parts::default() });
    let rows = twins::group(entries, EntryKind::Row, claims)
        .into_iter()
        .map(|rows| Parts { rows, ..Parts::default() });
    let mut runs: Vec<_> = logs.chain(rows).collect();
    join_rows(&mut runs, claims, overrides);
    runs.retain(|run| run.members().next().is_some());
    join_samples(&mut runs, entries, claims);
    runs
}

fn run_of_each_entry(runs: &[Parts]) -> HashMap<i64, usize> {
    let runs = runs.iter().enumerate();
    runs.flat_map(|(index, run)| run.members().map(move |entry| (entry.number, index))).collect()
}

/// The user's latest word first, then the strongest claims. Rivals of equal strength block each other.
fn join_rows(runs: &mut [Parts], claims: &[Claim], overrides: &[Override]) {
    let run_of = run_of_each_entry(runs);
    let mut levels: BTreeMap<i64, BTreeMap<(usize, usize), JoinBasis>> = BTreeMap::new();
    for claim in claims {
        let Some((row, log)) = run_of.get(&claim.subject).zip(run_of.get(&claim.target)) else { continue };
        if runs[*log].logs.is_empty() {
            continue;
        }
        let basis = levels.entry(claim.strength).or_default().entry((*row, *log)).or_insert(claim.basis);
        *basis = claim.basis.min(*basis);
    }
    let mut is_joined = vec![false; runs.len()];
    for edit in overrides.iter().rev().filter(|edit| matches!(edit.amendment, Amendment::Join { .. })) {
        let Some(log) = run_of.get(&edit.entry).copied() else { continue };
        let row = edit.other.and_then(|row| run_of.get(&row).copied());
        if !std::mem::replace(&mut is_joined[log], true)
            && let Some(row) = row.filter(|row| !is_joined[*row] && !runs[*row].rows.is_empty())
        {
            is_joined[row] = true;
            attach(runs, row, log, JoinBasis::User);
        }
    }
    let named = levels.iter().filter(|(strength, _)| **strength >= 0).flat_map(|(_, level)| level);
    let named: Vec<_> =
        named.filter(|(_, basis)| **basis == JoinBasis::FileName).map(|(pair, _)| *pair).collect();
    let is_joined_by_user = is_joined.clone();
    for (strength, mut level) in levels.into_iter().rev() {
        level.retain(|(row, log), _| !is_joined[*row] && !is_joined[*log]);
        let mut claim_counts: HashMap<usize, usize> = HashMap::new();
        level
            .keys()
            .flat_map(|(row, log)| [*row, *log])
            .for_each(|run| *claim_counts.entry(run).or_default() += 1);
        for ((row, log), basis) in level {
            (is_joined[row], is_joined[log]) = (true, true);
            if strength < 0 {
                runs[row].links.refused = true;
            } else if claim_counts[&row] > 1 || claim_counts[&log] > 1 {
                runs[row].links.tied = true;
            } else {
                attach(runs, row, log, basis);
            }
        }
    }
    // Several kinds of file may each name a log: one with its answer, say, and one with its score.
    for (row, log) in
        named.into_iter().rev().filter(|(row, log)| !is_joined_by_user[*row] && !is_joined_by_user[*log])
    {
        let is_new_kind =
            |row: &&Entry| runs[log].rows.iter().all(|held| held.facts.shape != row.facts.shape);
        if runs[row].rows.first().is_some_and(is_new_kind) && runs[log].links.row.is_some() {
            let rows = std::mem::take(&mut runs[row].rows);
            runs[log].rows.extend(rows);
        }
    }
}

fn attach(runs: &mut [Parts], row: usize, log: usize, basis: JoinBasis) {
    runs[log].rows = std::mem::take(&mut runs[row].rows);
    runs[log].links.row = Some((runs[log].rows[0].number, basis));
}

fn join_samples<'a>(runs: &mut [Parts<'a>], entries: &'a [Entry], claims: &[Claim]) {
    let run_of = run_of_each_entry(runs);
    let samples = entries.iter().filter(|entry| entry.kind == EntryKind::Sample);
    let samples: HashMap<_, _> = samples.map(|entry| (entry.number, entry)).collect();
    let mut offers: HashMap<usize, Vec<(&Claim, &Entry)>> = HashMap::new();
    for claim in claims {
        let Some((run, sample)) = run_of.get(&claim.subject).zip(samples.get(&claim.target)) else {
            continue;
        };
        offers.entry(*run).or_default().push((claim, sample));
    }
    for (run, mut offers) in offers {
        offers
            .sort_by_key(|(claim, sample)| (-claim.strength, claim.basis, &sample.path, sample.file_content));
        let (best, sample) = offers[0];
        let text = |sample: &Entry| (sample.facts.question, sample.facts.context);
        if offers.iter().all(|(claim, other)| claim.strength < best.strength || text(other) == text(sample)) {
            (runs[run].sample, runs[run].links.sample) = (Some(sample), Some((sample.number, best.basis)));
        }
    }
}

impl<'a> Parts<'a> {
    pub fn members(&self) -> impl Iterator<Item = &'a Entry> {
        self.logs.iter().chain(&self.rows).copied()
    }

    pub fn lead(&self) -> &'a Entry {
        self.logs.first().unwrap_or_else(|| &self.rows[0])
    }

    pub fn merged(&self) -> JoinedRun {
        let mut lead = self.lead().clone();
        let facts = &mut lead.facts;
        for other in self.members().skip(1) {
            add_task(facts, &other.facts);
            add_outcome(facts, other);
            if (self.logs.is_empty() || facts.omits_answer) && facts.answer.is_none() {
                facts.answer.clone_from(&other.facts.answer);
            }
            add_ending(facts, &other.facts);
        }
        let scored =
            self.rows.iter().find_map(|row| row.facts.answer.as_ref()).filter(|_| !self.logs.is_empty());
        let logged = facts.answer.as_deref();
        facts.parsed_answer = scored.filter(|row| logged.is_some_and(|it| is_parsed_from(row, it))).cloned();
        self.sample.iter().for_each(|sample| add_task(facts, &sample.facts));
        let in_path = self.logs.iter().map(|log| &log.facts).find(|facts| facts.path_sample_is_marked);
        facts.sample = facts.sample.take().or_else(|| in_path?.path_samples.first().cloned());
        let table = self.rows.iter().min_by_key(|row| row.facts.file_name.holds_one_run);
        // A file of many logs with their scores is their table too.
        let listed =
            self.logs.first().filter(|log| log.facts.shape.is_some() && !log.facts.file_name.holds_one_run);
        let table = listed.or(table);
        JoinedRun {
            file_names: [table, self.logs.first()].map(|entry| entry.map(|it| it.facts.file_name.clone())),
            shape: table.or(self.logs.first()).and_then(|entry| entry.facts.shape),
            id: lead.id.clone(),
            lead,
            members: self.members().map(|entry| entry.number).collect(),
            aliases: Vec::new(),
            links: self.links.clone(),
            table: table.map(|row| Key::of(&[&row.path])),
            pairing: Pairing::default(),
            assessment: Assessment::default(),
            is_corrected: false,
        }
    }
}

fn add_task(facts: &mut Facts, other: &Facts) {
    facts.sample = facts.sample.take().or_else(|| other.sample.clone());
    // One path may say `oolong` where the other says `oolong_pairs`.
    let says_more =
        facts.dataset.as_ref().zip(other.dataset.as_ref()).is_some_and(|(own, it)| it.starts_with(own));
    if other.dataset.is_some()
        && (facts.dataset.is_none() || (facts.dataset_from_path && (says_more || !other.dataset_from_path)))
    {
        (facts.dataset, facts.dataset_from_path) = (other.dataset.clone(), other.dataset_from_path);
    }
    facts.question = facts.question.or(other.question);
    facts.context = facts.context.or(other.context);
    facts.context_chars = facts.context_chars.or(other.context_chars);
    facts.expected = facts.expected.or(other.expected);
    facts.expected_values = facts.expected_values.or(other.expected_values);
}

fn add_outcome(facts: &mut Facts, other: &Entry) {
    facts.settings.offer_all(&other.facts.settings);
    for (name, value) in &other.facts.fields {
        facts.fields.entry(name.clone()).or_insert_with(|| value.clone());
    }
    facts.score = facts.score.or(other.facts.score);
    facts.seconds = facts.seconds.or(other.facts.seconds);
    // A harness sees the root's tokens, which a log leaves out.
    let [own, stated] = [&facts.ledger, &other.facts.ledger].map(|ledger| ledger.total());
    if own.basis() != TokenBasis::Measured
        && stated.basis() == TokenBasis::Measured
        && stated.usage.map(|usage| usage.input) >= own.usage.map(|usage| usage.input)
    {
        facts.ledger = facts.ledger.within(&other.facts.ledger);
    }
    // A harness that paid much more than the log's calls cost made calls that the log lacks.
    let lines = facts.ledger.lines.iter().map(|line| line.charge.dollars).sum::<Option<f64>>();
    let logged = facts.ledger.stated_dollars.or(lines).filter(|dollars| *dollars > 0.0);
    if logged
        .zip(other.facts.ledger.stated_dollars)
        .is_some_and(|(logged, paid)| paid > logged * UNLOGGED_COST)
    {
        (facts.ledger.is_undercounted, facts.ledger.stated_dollars) = (true, None);
    }
    facts.ledger.stated_dollars = facts.ledger.stated_dollars.or(other.facts.ledger.stated_dollars);
    facts.ledger.half = facts.ledger.half.or(other.facts.ledger.half);
}

/// A harness's row knows why a log stops.
fn add_ending(facts: &mut Facts, other: &Facts) {
    let has_answer = facts.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty());
    let is_open = facts.ending == Ending::Incomplete || (facts.ending == Ending::Answered && !has_answer);
    let knows_better = match other.ending {
        Ending::Error | Ending::Budget | Ending::Cancelled => is_open,
        Ending::Forced => is_open || facts.ending == Ending::Answered,
        Ending::Answered => facts.omits_answer && facts.ending == Ending::Incomplete,
        Ending::Incomplete => false,
    };
    if knows_better {
        (facts.ending, facts.ending_detail) = (other.ending, other.ending_detail.clone());
    }
}

/// Two runs can hash alike, such as equal rows of two experiments. Each then shows an id that includes its path.
pub fn name(runs: &mut [JoinedRun], entries: &[Entry]) {
    let with_path = |entry: &Entry| {
        short_id(&[&entry.id, &entry.path, &entry.file_content.0.to_string(), &entry.position.to_string()])
    };
    let by_number: HashMap<_, _> = entries.iter().map(|entry| (entry.number, entry)).collect();
    let mut runs_by_id: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, run) in runs.iter().enumerate() {
        run.members
            .iter()
            .for_each(|member| runs_by_id.entry(&by_number[member].id).or_default().push(index));
    }
    for (index, run) in runs.iter_mut().enumerate() {
        let members = run.members.iter().map(|member| by_number[member]);
        let shared = members.filter(|entry| runs_by_id[entry.id.as_str()].len() > 1);
        run.aliases = shared.map(|entry| (with_path(entry), entry.number)).collect();
        let former = |member: &i64| Some((by_number[member].facts.former_id.clone()?, *member));
        run.aliases.extend(run.members.iter().filter_map(former));
        for member in &run.members {
            run.aliases.extend(by_number[member].facts.part_ids.iter().map(|id| (id.clone(), *member)));
        }
        if runs_by_id[run.lead.id.as_str()].iter().any(|run_at| *run_at != index) {
            run.id = with_path(&run.lead);
        }
    }
}
