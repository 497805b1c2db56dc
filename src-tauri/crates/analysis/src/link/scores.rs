//! Claims that a result row scores a log: by file name, sample id, path or the order of answers.

use std::collections::{BTreeMap, HashMap};

use fathom_trace::{Claim, JoinBasis, answers_agree, settings};

use super::batch::{Batch, Brief, components, differ};
use super::condition::ModelFit;
use super::order::Orders;

// A claim's strength is the sum of its evidence. Nearness on disk outweighs all but a file's name, as two
// experiments often share ids and right answers.
const NAMED: i64 = 1 << 16;
const NEARNESS: i64 = 1 << 8;
const ANSWER_AGREES: i64 = 1 << 7;
const SAME_ID: i64 = 1 << 6;
const ID_IN_PATH: i64 = 1 << 5;
const EXPERIMENT_IN_PATH: i64 = 1 << 4;
const IN_ORDER: i64 = 1 << 3;
const SAME_MODEL: i64 = 1 << 2;
const SAME_ANSWER: i64 = 1 << 1;
const REFUSED: i64 = -1;

/// A name or id that fits more rows than this points at none of them.
const MAX_RIVALS: usize = 64;

/// One file's result rows, ready to be compared with many folders of logs.
pub struct ResultsTable {
    rows: Batch,
    by_sample: HashMap<Box<str>, Vec<usize>>,
    by_log_name: HashMap<String, Vec<usize>>,
    by_log_folder_and_name: HashMap<String, Vec<usize>>,
    has_answers: bool,
    orders: Orders,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answers {
    Agree,
    Differ,
    /// The row has an answer that the log never reached.
    LogUnfinished,
    Unknown,
}

/// The evidence so far for each row and log, by position.
type Evidence = BTreeMap<(usize, usize), (JoinBasis, i64)>;

impl ResultsTable {
    pub fn new(rows: Batch) -> Self {
        Self {
            by_sample: rows.index(|row| row.sample.clone()),
            by_log_name: rows.index(|row| Some(tail(row.log_name.as_deref()?, 1))),
            by_log_folder_and_name: rows.index(|row| Some(tail(row.log_name.as_deref()?, 2))),
            has_answers: rows.briefs.iter().any(|row| row.answer.is_some()),
            orders: Orders::default(),
            rows,
        }
    }

    pub fn rows(&self) -> &Batch {
        &self.rows
    }

    /// What these rows claim of one folder's logs.
    pub fn claims(&mut self, logs: &Batch) -> Vec<Claim> {
        let fit = |log| self.rows.conditions.iter().map(|row| row.fit(log)).collect();
        let fits: Vec<Vec<_>> = logs.conditions.iter().map(fit).collect();
        let mut evidence = self.by_id(logs, &fits);
        let in_order = self.orders.matches(&self.rows, logs, &fits);
        let in_order = in_order.into_iter().map(|pair| (pair, (JoinBasis::Order, IN_ORDER)));
        for (pair, (basis, strength)) in in_order.chain(self.by_name(logs, &fits)) {
            let held = evidence.entry(pair).or_insert((basis, 0));
            *held = (held.0.min(basis), held.1 | strength);
        }
        let nearness = self.rows.closeness(logs) * NEARNESS;
        let claims = evidence.into_iter().filter_map(|((row, log), (basis, strength))| {
            let (row, log) = (&self.rows.briefs[row], &logs.briefs[log]);
            let strength = self
                .weigh(row, log, logs, basis, fits[log.condition][row.condition])
                .map(|more| if more == REFUSED { REFUSED } else { strength + nearness + more })?;
            Some(Claim { subject: row.number, target: log.number, basis, strength })
        });
        claims.collect()
    }

    /// What the answers and settings add to a claim; None if they rule it out.
    fn weigh(
        &self,
        row: &Brief,
        log: &Brief,
        logs: &Batch,
        basis: JoinBasis,
        fit: Option<ModelFit>,
    ) -> Option<i64> {
        let (of_row, of_log) = (&self.rows.conditions[row.condition], &logs.conditions[log.condition]);
        let path = &logs.files[log.file].path;
        let names_experiment =
            of_row.settings.value(settings::EXPERIMENT).is_some_and(|name| path.contains(name));
        let is_named = basis == JoinBasis::FileName;
        let doubtful = fit == Some(ModelFit::NamedOtherwise) || differ(&of_row.dataset, &of_log.dataset);
        let answers = match self.compare(row, log) {
            _ if differ(&row.sample, &log.sample) && !is_named => return None,
            Answers::Agree => ANSWER_AGREES + if row.answer == log.answer { SAME_ANSWER } else { 0 },
            Answers::Differ if is_named && row.answer.is_none() => 0,
            Answers::Differ => return (is_named || names_experiment).then_some(REFUSED),
            // More likely an attempt that crashed than the one that was scored.
            Answers::LogUnfinished if basis > JoinBasis::SampleId => return None,
            _ if doubtful && !is_named => return None,
            _ => 0,
        };
        let experiment = if names_experiment { EXPERIMENT_IN_PATH } else { 0 };
        Some(answers + experiment + if fit == Some(ModelFit::Same) { SAME_MODEL } else { 0 })
    }

    fn compare(&self, row: &Brief, log: &Brief) -> Answers {
        match (&log.answer, &row.answer) {
            (Some(logged), Some(stated)) if answers_agree(logged, stated) => Answers::Agree,
            (Some(_), Some(_)) => Answers::Differ,
            (Some(logged), None) if self.has_answers && !logged.is_empty() => Answers::Differ,
            (None, Some(_)) if !row.failed => Answers::LogUnfinished,
            _ => Answers::Unknown,
        }
    }

    fn by_id(&self, logs: &Batch, fits: &[Vec<Option<ModelFit>>]) -> Evidence {
        let mut evidence = Evidence::new();
        let mut agreed: HashMap<&str, bool> = HashMap::new();
        for (position, log) in logs.briefs.iter().enumerate() {
            let stated = log.sample.iter().map(|id| (&**id, (JoinBasis::SampleId, SAME_ID)));
            let in_path = log.path_samples.iter().map(|id| (id.as_str(), (JoinBasis::Path, ID_IN_PATH)));
            for (id, found) in stated.chain(in_path) {
                let rows =
                    self.by_sample.get(id).into_iter().flatten().map(|row| (*row, &self.rows.briefs[*row]));
                let fitting = |row: &Brief| {
                    fits[log.condition][row.condition].is_some() && !differ(&row.repeat, &log.repeat)
                };
                let rows: Vec<_> = rows.filter(|(_, row)| fitting(row)).take(MAX_RIVALS + 1).collect();
                for (row_position, row) in rows.iter().filter(|_| rows.len() <= MAX_RIVALS) {
                    evidence.entry((*row_position, position)).or_insert(found);
                    let answers = self.compare(row, log);
                    if matches!(answers, Answers::Agree | Answers::Differ) {
                        *agreed.entry(id).or_default() |= answers == Answers::Agree;
                    }
                }
            }
        }
        // Another run of the same samples agrees wherever both were right. Many differing answers give it away.
        let differing = agreed.values().filter(|agreed| !**agreed).count();
        if differing >= 3 && differing * 4 > agreed.len() {
            evidence.retain(|(row, log), _| {
                self.compare(&self.rows.briefs[*row], &logs.briefs[*log]) == Answers::Differ
            });
        }
        evidence
    }

    fn by_name(&self, logs: &Batch, fits: &[Vec<Option<ModelFit>>]) -> Evidence {
        let mut evidence = Evidence::new();
        for (position, log) in logs.briefs.iter().enumerate().filter(|_| !self.by_log_name.is_empty()) {
            let path = &logs.files[log.file].path;
            let in_place = self.by_log_folder_and_name.get(&tail(path, 2));
            // A log that was moved is known by its name alone, if that name stands for one file.
            let name_of = |row: &usize| &self.rows.briefs[*row].log_name;
            let is_one_file = |rows: &&Vec<usize>| rows.iter().all(|row| name_of(row) == name_of(&rows[0]));
            let rows = in_place.or_else(|| self.by_log_name.get(&tail(path, 1)).filter(is_one_file));
            for row in rows.filter(|rows| rows.len() <= MAX_RIVALS).into_iter().flatten() {
                let name = name_of(row).as_deref().unwrap_or_default();
                let shared =
                    (1..=components(name).count().min(16)).take_while(|n| tail(name, *n) == tail(path, *n));
                if in_place.is_some() || fits[log.condition][self.rows.briefs[*row].condition].is_some() {
                    evidence.insert((*row, position), (JoinBasis::FileName, NAMED * shared.count() as i64));
                }
            }
        }
        evidence
    }
}

/// A path's last parts, without the extensions that a log may gain or lose.
fn tail(path: &str, parts: usize) -> String {
    let path = [".gz", ".jsonl", ".json"].iter().fold(path, |path, ending| path.trim_end_matches(ending));
    components(path).rev().take(parts).collect::<Vec<_>>().join("/")
}
