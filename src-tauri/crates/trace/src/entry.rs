//! What joining and pairing need to know of a record, without its text.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Ending, Fields, FileName, Key, Ledger, Loss, Obstacles, ScoreBasis, Settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EntryKind {
    Log,
    Row,
    Sample,
}

/// A logged run, result row or dataset sample, as seen at one path.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The store's number for it, which depends on import order and so decides nothing.
    pub number: i64,
    pub id: String,
    pub kind: EntryKind,
    pub path: String,
    /// A hash of the file's bytes, which tells apart the versions seen at one path.
    pub file_content: Key,
    /// Counts records of its kind in the file, from 0.
    pub position: u32,
    pub facts: Facts,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub sample: Option<String>,
    /// Ids that a log's path may be naming, likeliest first.
    pub path_samples: Vec<String>,
    /// The first of `path_samples` was marked as an id, as in `sample_7`.
    pub path_sample_is_marked: bool,
    pub dataset: Option<String>,
    pub dataset_from_path: bool,
    /// The path without its condition, equal for sibling files of one experiment.
    pub family: String,
    pub settings: Settings,
    /// The store keeps them apart, so that their names are not repeated for every row.
    #[serde(skip)]
    pub fields: Fields,
    /// What its path says that could be a condition's name.
    pub file_name: FileName,
    /// A hash of the dates, seeds and trial numbers in its path.
    pub repeat_marks: Key,
    /// The same for records of one shape that were read by a mapping.
    pub shape: Option<Key>,
    /// An id of this one run.
    pub run_id: Option<String>,
    /// The id under which an earlier release showed it, where that is another.
    pub former_id: Option<String>,
    /// The ids of the logs that were joined into it, each of which opens it.
    pub part_ids: Vec<String>,
    /// The figures of the harness that made it do not count it, so Fathom does not score it either.
    pub is_left_out: bool,
    /// How many of its answer's and its expected answer's words are in both, from 0 to 1.
    pub overlap: Option<f32>,
    /// It is a log whose format has no place for the answer, so one that it lacks may still have been given.
    pub omits_answer: bool,
    /// The log file that a row names.
    pub log_name: Option<String>,
    /// Shared texts go by [`Field::key`](crate::Field::key).
    pub question: Option<Key>,
    /// The question whatever its case and spacing, hashed.
    pub question_words: Option<Key>,
    pub expected: Option<Key>,
    /// The expected answer's normalised values, hashed.
    pub expected_values: Option<Key>,
    pub context: Option<Key>,
    pub context_chars: Option<u64>,
    pub context_chunks: Option<Key>,
    pub system_prompt: Option<Key>,
    pub answer: Option<String>,
    /// See [`Run::parsed_answer`](crate::Run::parsed_answer). Only a joined run has one.
    pub parsed_answer: Option<String>,
    pub ending: Ending,
    pub ending_detail: Option<String>,
    pub obstacles: Obstacles,
    pub score: Option<f64>,
    pub seconds: Option<f64>,
    pub ledger: Ledger,
    pub sub_call_count: u32,
    pub nested_run_count: u32,
    pub deepest_level: Option<u32>,
    pub has_cut_output: bool,
    pub has_compacted_history: bool,
    /// A hash of each root step, which tells a longer copy of a log from another run that began alike.
    pub steps: Vec<Key>,
    /// A hash of every text in its steps.
    pub transcript: Option<Key>,
    /// The first step's timestamp, as written.
    pub started: Option<String>,
    /// Counts earlier rows of its file that say the same.
    pub occurrence: u32,
    /// It came from CSV, which rounds numbers and has no header of settings.
    pub is_flat: bool,
    pub parent: Option<String>,
    /// It is one of the demo's invented records, which join and pair only with each other.
    pub is_demo: bool,
}

impl Facts {
    /// A re-run or an investigation, which joins and pairs with nothing.
    pub fn stands_apart(&self) -> bool {
        self.parent.is_some() || self.settings.is_investigation()
    }
}

/// The evidence that joined a row to a log or to a dataset's sample, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum JoinBasis {
    /// The row names the log's file.
    FileName,
    /// Both state the same sample id.
    SampleId,
    /// The log's path names the row's sample and condition.
    Path,
    /// Both hold the same answers in the same order.
    Order,
    /// Both have the same question or context.
    Text,
    /// The user said so.
    User,
}

/// How surely two runs are of one sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PairBasis {
    Confirmed,
    Probable,
}

/// Evidence that `subject` and `target` belong together: a row and its log, a row and its copy in another table,
/// or a row or log and a dataset's sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Claim {
    pub subject: i64,
    pub target: i64,
    pub basis: JoinBasis,
    /// Among rival claims the strongest wins. Below zero, the two name each other but their answers differ.
    pub strength: i64,
}

/// One run, as the entries that tell of it.
#[derive(Debug, Clone, PartialEq)]
pub struct JoinedRun {
    pub id: String,
    /// The log if there is one, else the best row, with what the other entries add to its facts.
    pub lead: Entry,
    /// Every log and row that is this run, by number.
    pub members: Vec<i64>,
    /// Ids beyond the members' own, each with the entry that it names.
    pub aliases: Vec<(String, i64)>,
    pub links: Links,
    /// A hash of the path of its result row.
    pub table: Option<Key>,
    /// The names of its results file and of its log.
    pub file_names: [Option<FileName>; 2],
    /// That of its results file, or else of its log.
    pub shape: Option<Key>,
    pub pairing: Pairing,
    pub assessment: Assessment,
    /// A correction by the user bears on it.
    pub is_corrected: bool,
}

/// What Fathom itself makes of a run's answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    /// The scorer's name, and its score.
    pub own_score: Option<(String, f64)>,
    /// Equal for answers that say the same.
    pub answer: Option<Key>,
    pub lost: Option<Loss>,
    pub signs: Signs,
    pub chosen: Option<ChosenScore>,
    /// Whether a reviewer holds it to be right, where the user lets verdicts count.
    pub verdict: Option<bool>,
    /// It is a bare result row, and no detector flags it unless its condition has an output cap.
    pub has_nothing_to_flag: bool,
}

/// What the user chose to count in place of the logged score.
#[derive(Debug, Clone, PartialEq)]
pub enum ChosenScore {
    /// Its name, and its value if that is a score.
    Field(String, Option<f64>),
    Own,
    /// Fathom's own, of a run that was logged as wrong and has no answer to score.
    Blank,
}

impl Assessment {
    /// The score that counts, and its basis even if it gives none.
    pub fn counting(&self, logged: Option<f64>) -> (Option<f64>, ScoreBasis) {
        let own = self.own_score.as_ref().map(|(_, score)| *score);
        match (self.verdict, &self.chosen) {
            (Some(is_right), _) => (Some(is_right.into()), ScoreBasis::Verdict),
            (None, Some(ChosenScore::Field(_, value))) => (*value, ScoreBasis::Field),
            (None, Some(ChosenScore::Blank)) => (Some(0.0), ScoreBasis::Fathom),
            (None, None) if logged.is_some() || own.is_none() => (logged, ScoreBasis::Logged),
            (None, _) => (own, ScoreBasis::Fathom),
        }
    }
}

/// What an answer shows beside the expected one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Signs {
    /// It is right beyond doubt, though its logged score says otherwise.
    pub is_plainly_right: bool,
    /// It says that it found nothing, though there was something.
    pub is_denial: bool,
    /// Fathom cannot tell whether it is right.
    pub is_unsure: bool,
    /// Nothing was to be listed, so every scorer would score it alike.
    pub fits_any_scale: bool,
}

/// Where a run stands among the others of its sample.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pairing {
    /// The same for all runs of one sample.
    pub sample_key: String,
    /// The same for those of them that surely belong together.
    pub sure_key: String,
    /// None if the sample has no other run.
    pub basis: Option<PairBasis>,
    /// The lead entry of the nearest run at another depth.
    pub partner: Option<i64>,
    /// The partner is an RLM run that was allowed less depth, so the two are listed as a pair.
    pub is_deeper: bool,
    /// Another run of its dataset has its id, but another question or expected answer.
    pub clashes: bool,
    /// It is of an earlier version of its file, and no longer part of the experiment.
    pub is_replaced: bool,
    /// The lead entry of the run that took its place.
    pub replaced_by: Option<i64>,
}

/// What became of a record when its file was written again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fate {
    /// This entry of a later version is the same record.
    Kept(i64),
    /// This entry of a later version took its place.
    Replaced(i64),
    /// Nothing took its place.
    LeftOver,
}

impl Fate {
    pub fn later(self) -> Option<i64> {
        match self {
            Self::Kept(entry) | Self::Replaced(entry) => Some(entry),
            Self::LeftOver => None,
        }
    }
}

/// The entries that a run takes its scores and texts from, besides its lead.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    pub row: Option<(i64, JoinBasis)>,
    pub sample: Option<(i64, JoinBasis)>,
    /// Several rows or logs fitted equally well, so none was joined.
    pub tied: bool,
    /// A row and a log name each other, but their answers differ, so they were not joined.
    pub refused: bool,
}
