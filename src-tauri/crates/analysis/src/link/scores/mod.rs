//! Claims that a result row scores a log: by file name, sample id, path, question or the order of answers.

mod candidates;

use std::collections::{BTreeMap, HashMap, HashSet};

use fathom_trace::{Claim, JoinBasis, Key, answers_agree, settings};

use super::batch::{Batch, Brief, differ};
use super::condition::ModelFit;
use super::nearness::{Nearness, components};
use super::order::{DISTINCTIVE_BYTES, Orders};
use candidates::tail;

// A claim's strength is the sum of its evidence. Nearness on disk outweighs all but a file's name, as two
// experiments often share ids and right answers.
const NAMED: i64 = 1 << 24;
const SHARED_FOLDER: i64 = 1 << 16;
const ANSWER_AGREES: i64 = 1 << 12;
const SAME_ID: i64 = 1 << 11;
const SAME_QUESTION: i64 = 1 << 10;
const ID_IN_PATH: i64 = 1 << 9;
const EXPERIMENT_IN_PATH: i64 = 1 << 8;
const SHARED_WORD: i64 = 1 << 4;
const IN_ORDER: i64 = 1 << 3;
const SAME_MODEL: i64 = 1 << 2;
const SAME_ANSWER: i64 = 1 << 1;
const REFUSED: i64 = -1;

/// It takes this many agreeing answers to overrule a file's name.
const CORROBORATING: usize = 3;

/// One file's result rows, ready to be compared with many folders of logs.
pub struct ResultsTable {
    rows: Batch,
    by_sample: HashMap<Box<str>, Vec<usize>>,
    by_question: HashMap<Key, Vec<usize>>,
    by_run_id: HashMap<Key, Vec<usize>>,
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
type JoinStrengths = BTreeMap<(usize, usize), (JoinBasis, i64)>;

impl ResultsTable {
    pub fn new(rows: Batch) -> Self {
        Self {
            by_sample: rows.index(|row| row.sample.clone()),
            by_question: rows.index(|row| row.question),
            by_run_id: rows.index(|row| row.run_id),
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
        for (pair, (basis, strength)) in in_order
            .chain(self.by_name(logs, &fits))
            .chain(self.by_question(logs, &fits))
            .chain(self.by_folder(logs))
        {
            let held = evidence.entry(pair).or_insert((basis, 0));
            *held = (held.0.min(basis), held.1 | strength);
        }
        let pair = |(row, log): (usize, usize)| (&self.rows.briefs[row], &logs.briefs[log]);
        let agreeing = evidence
            .keys()
            .map(|key| pair(*key))
            .filter(|(row, log)| self.compare(row, log) == Answers::Agree);
        let is_corroborated = agreeing.count() >= CORROBORATING;
        let claims = evidence.into_iter().filter_map(|(key, (basis, strength))| {
            let (row, log) = pair(key);
            let fit = fits[log.condition][row.condition];
            let more = self.weigh(row, log, logs, (basis, fit, is_corroborated))?;
            let strength = if more == REFUSED { REFUSED } else { strength + more };
            Some(Claim { subject: row.number, target: log.number, basis, strength })
        });
        claims.collect()
    }

    /// What the answers, settings and paths add to a claim; None if they rule it out.
    fn weigh(
        &self,
        row: &Brief,
        log: &Brief,
        logs: &Batch,
        (basis, fit, is_corroborated): (JoinBasis, Option<ModelFit>, bool),
    ) -> Option<i64> {
        let (of_row, of_log) = (&self.rows.conditions[row.condition], &logs.conditions[log.condition]);
        let path = &logs.files[log.file].path;
        let nearness = Nearness::of(&self.rows.files[row.file].path, path);
        let names_arm = of_row
            .others
            .iter()
            .any(|(_, it)| it.value.len() > 2 && components(path).any(|part| part == it.value));
        let names_experiment =
            of_row.settings.value(settings::EXPERIMENT).is_some_and(|name| path.contains(name));
        let is_named = basis == JoinBasis::FileName;
        // A harness may word a question otherwise for the model, but not as another row's.
        let asks_otherwise = differ(&row.question, &log.question);
        let is_of_another_row = differ(&row.sample, &log.sample)
            || (asks_otherwise
                && log.question.is_some_and(|question| self.by_question.contains_key(&question)));
        let is_doubtful = fit == Some(ModelFit::NamedOtherwise) || differ(&of_row.dataset, &of_log.dataset);
        let is_distinctive = row.answer.as_ref().is_some_and(|answer| answer.len() >= DISTINCTIVE_BYTES);
        let is_related = nearness.is_adjacent
            || nearness.shared_words > 0
            || names_experiment
            || fit == Some(ModelFit::Same);
        let answers = match self.compare(row, log) {
            _ if is_of_another_row && !is_named => return None,
            Answers::Agree if is_doubtful && !(is_named || is_corroborated || is_distinctive) => return None,
            Answers::Agree => ANSWER_AGREES + if row.answer == log.answer { SAME_ANSWER } else { 0 },
            Answers::Differ if is_named && row.answer.as_ref().is_none_or(|it| is_drawn_from(it, log)) => 0,
            Answers::Differ => return (is_named || names_experiment).then_some(REFUSED),
            // More likely an attempt that crashed than the one that was scored.
            Answers::LogUnfinished if basis > JoinBasis::SampleId => return None,
            // With no answers to check, an id is not enough: every experiment has a sample 0.
            _ if !is_named && (is_doubtful || asks_otherwise || !is_related) => return None,
            _ => 0,
        };
        let marks =
            [(names_experiment || names_arm, EXPERIMENT_IN_PATH), (fit == Some(ModelFit::Same), SAME_MODEL)];
        let marks: i64 = marks.into_iter().map(|(holds, weight)| i64::from(holds) * weight).sum();
        Some(answers + marks + nearness.shared_folders * SHARED_FOLDER + nearness.shared_words * SHARED_WORD)
    }

    fn compare(&self, row: &Brief, log: &Brief) -> Answers {
        match (&log.answer, &row.answer) {
            (Some(logged), Some(stated)) if answers_agree(logged, stated) => Answers::Agree,
            (Some(_), Some(_)) => Answers::Differ,
            (Some(logged), None) if self.has_answers && !logged.is_empty() => Answers::Differ,
            (None, Some(stated)) if !row.failed && !log.omits_answer && !says_there_is_none(stated) => {
                Answers::LogUnfinished
            }
            _ => Answers::Unknown,
        }
    }
}

/// As a harness writes "[no answer]" in an answer's place.
fn says_there_is_none(stated: &str) -> bool {
    let words = stated.trim_start_matches(['[', '(', '<']).to_lowercase();
    words.len() < 40
        && ["no answer", "no output", "no response", "no result"].iter().any(|it| words.starts_with(it))
}

/// A harness may sort, or write anew, the items that it takes from an answer.
fn is_drawn_from(stated: &str, log: &Brief) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let logged: HashSet<_> = words(log.answer.as_deref().unwrap_or_default()).collect();
    words(stated).all(|word| logged.contains(word))
}
