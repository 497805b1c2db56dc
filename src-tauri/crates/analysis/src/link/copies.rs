//! Whether two tables tell of the same runs: as copies, or as answers in one and their scores in the other.
//!
//! Two arms or two repeats often give the same answer, so a likeness counts only if it holds for the tables as wholes.

use std::collections::{HashMap, HashSet};

use fathom_trace::{Claim, Entry, JoinBasis, Key, answers_agree, normalise_answer};

use super::batch::{Batch, Brief, differ};
use super::key;
use super::nearness::Nearness;
use super::order::DISTINCTIVE_BYTES;

/// Fewer rows may agree by chance.
const FEWEST_ROWS: usize = 3;
/// So many significant digits of equal times, over all rows, do not recur by chance.
const SURE_DIGITS: usize = 4;
const PARTIAL_NAMES: [&str; 7] =
    ["checkpoint", "ckpt", "partial", "backup", "copy", "progress", "intermediate"];

/// What a table's first rows show of it.
pub struct Outline {
    pub has_answers: bool,
    pub has_scores: bool,
    /// Tables that may be copies share one of these.
    pub marks: Vec<Key>,
}

impl Outline {
    pub fn of(first: &[Entry]) -> Self {
        let mark = |row: &Entry| {
            let facts = &row.facts;
            let sample = facts.sample.as_ref().map(key).or(facts.question_words);
            let said = facts
                .answer
                .as_deref()
                .map(normalise_answer)
                .map(|it| it.chars().take(20).collect::<String>());
            [said.map(|said| key((sample, said))), facts.seconds.map(|seconds| key((sample, seconds)))]
        };
        let bytes = first.first().map(|row| row.file_content);
        Self {
            has_answers: first.iter().any(|row| row.facts.answer.is_some()),
            has_scores: first.iter().any(|row| row.facts.score.is_some()),
            marks: first.iter().flat_map(mark).flatten().chain(bytes).collect(),
        }
    }
}

fn answers_differ(a: &Brief, b: &Brief) -> bool {
    a.answer
        .as_ref()
        .zip(b.answer.as_ref())
        .is_some_and(|(a, b)| !answers_agree(a, b) && !answers_agree(b, a))
}

/// One may be the other, rounded.
fn numbers_differ(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).is_some_and(|(a, b)| (a - b).abs() > 0.51 * 10f64.powi(-decimals(a).min(decimals(b)).max(1)))
}

fn decimals(number: f64) -> i32 {
    number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32)
}

fn conflicts(a: &Brief, b: &Brief) -> bool {
    answers_differ(a, b)
        || differ(&a.expected, &b.expected)
        || numbers_differ(a.seconds, b.seconds)
        || numbers_differ(a.score, b.score)
        || differ(&a.tokens, &b.tokens)
}

/// Each row of `a` with the row of `b` that is of its sample and could be its run.
fn matched<'t>(a: &'t Batch, b: &'t Batch) -> Vec<(&'t Brief, &'t Brief)> {
    let has_ids = [a, b].iter().all(|table| table.briefs.iter().any(|row| row.sample.is_some()));
    let sample = |row: &Brief| if has_ids { row.sample.as_ref().map(key) } else { row.question };
    let mut by_sample = b.index(|row| Some(sample(row)));
    let fits: Vec<Vec<_>> =
        a.conditions.iter().map(|own| b.conditions.iter().map(|it| own.is_like(it)).collect()).collect();
    let partner = |row: &'t Brief| {
        let rivals = by_sample.get_mut(&sample(row))?;
        let could_be = |at: &usize| {
            let other = &b.briefs[*at];
            fits[row.condition][other.condition]
                && !differ(&row.repeat, &other.repeat)
                && (has_ids || !differ(&row.expected, &other.expected))
        };
        let near = || rivals.iter().enumerate().take(64).filter(|(_, at)| could_be(at));
        let (place, _) = near().find(|(_, at)| !conflicts(row, &b.briefs[**at])).or_else(|| near().next())?;
        Some((row, &b.briefs[rivals.remove(place)]))
    };
    a.briefs.iter().filter_map(partner).collect()
}

fn claim((a, b): (&Brief, &Brief), basis: JoinBasis) -> Claim {
    Claim { subject: a.number.min(b.number), target: a.number.max(b.number), basis, strength: 0 }
}

/// Claims between the rows of two tables, if one is a copy, a checkpoint or a digest of the other.
pub fn copy_claims(a: &Batch, b: &Batch) -> Vec<Claim> {
    let Some((file_a, file_b)) = a.files.first().zip(b.files.first()) else { return Vec::new() };
    let pairs = matched(a, b);
    let (agreeing, conflicting): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(a, b)| !conflicts(a, b));
    let digits = |(a, b): &(&Brief, &Brief)| {
        let seconds = a.seconds.zip(b.seconds).map(|(a, b)| if decimals(a) < decimals(b) { a } else { b });
        seconds.map(|it| it.to_string().replace('.', "").trim_matches('0').len()).unwrap_or_default()
    };
    let is_whole = conflicting.len() * if file_a.shape == file_b.shape { 10 } else { 5 } <= agreeing.len()
        && agreeing.len() * 2 >= a.briefs.len().min(b.briefs.len());
    if !is_whole {
        // A run that was resumed keeps some rows and makes others anew.
        let timed: Vec<_> = agreeing.into_iter().filter(|pair| digits(pair) >= SURE_DIGITS).collect();
        let is_regraded = conflicting
            .iter()
            .any(|pair| digits(pair) >= SURE_DIGITS && !numbers_differ(pair.0.seconds, pair.1.seconds));
        let is_sure = timed.len() >= FEWEST_ROWS && timed.len() * 4 >= conflicting.len() && !is_regraded;
        return timed.into_iter().filter(|_| is_sure).map(|pair| claim(pair, JoinBasis::Order)).collect();
    }
    let times: HashMap<_, _> =
        agreeing.iter().map(|pair| (pair.0.seconds.map(f64::to_bits), digits(pair))).collect();
    let is_timed = times.values().filter(|digits| **digits > 1).sum::<usize>() >= SURE_DIGITS;
    let is_several = agreeing.len() >= FEWEST_ROWS && conflicting.is_empty();
    let is_said = agreeing.iter().any(|(a, b)| a.answer.is_some() && b.answer.is_some());
    let is_long = |answer: &Option<Box<str>>| answer.as_ref().is_some_and(|it| it.len() >= DISTINCTIVE_BYTES);
    let is_distinctive = (conflicting.is_empty() || file_a.shape != file_b.shape)
        && agreeing.iter().filter(|(a, b)| is_long(&a.answer) && is_long(&b.answer)).count() * 2
            > agreeing.len();
    let is_partial = |path: &str| {
        PARTIAL_NAMES
            .iter()
            .any(|name| path.rsplit(['/', '\\']).take(2).any(|it| it.to_lowercase().contains(name)))
    };
    let is_near = are_neighbours(&file_a.path, &file_b.path);
    let is_other_form = file_a.shape != file_b.shape
        && (is_said || agreeing.iter().any(|(a, b)| a.score.is_some() && b.score.is_some()));
    let marks = [
        file_a.content == file_b.content && a.briefs.len() > 1,
        is_distinctive && (is_several || file_a.shape != file_b.shape),
        is_several && is_other_form && is_near,
        is_several && is_said && (is_partial(&file_a.path) || is_partial(&file_b.path)),
    ];
    // Two arms are often right together, but seldom wrong in the same words.
    let is_a_mistake = |(a, b): &&(&Brief, &Brief)| {
        a.score.or(b.score) == Some(0.0) && a.answer.is_some() && b.answer.is_some()
    };
    let mistakes = agreeing.iter().filter(is_a_mistake).count();
    let is_graded =
        file_a.shape != file_b.shape && mistakes >= FEWEST_ROWS && conflicting.len() * 4 <= mistakes;
    // Runs with no randomness repeat exactly, in all but their times.
    let is_copy =
        is_timed || is_graded || (file_a.repeat_marks == file_b.repeat_marks && marks.contains(&true));
    // A few rows of a copy may have been touched up since.
    let touched_up = conflicting.into_iter().filter(|_| is_distinctive || is_graded);
    agreeing
        .into_iter()
        .chain(touched_up)
        .filter(|_| is_copy)
        .map(|pair| claim(pair, JoinBasis::Order))
        .collect()
}

/// A table of scores as the grading of a table of answers.
pub struct Grading {
    /// Higher is likelier.
    fit: (i64, i64, i64),
    claims: Vec<Claim>,
}

impl Grading {
    pub fn of(scores: &Batch, answers: &Batch) -> Option<Self> {
        let nearness = Nearness::of(&scores.files.first()?.path, &answers.files.first()?.path);
        let pairs = matched(scores, answers);
        let is_named = pairs.iter().all(|(row, _)| row.sample.is_some() || row.question.is_some());
        let is_whole = pairs.len() * 2 > scores.briefs.len().min(answers.briefs.len());
        if !is_named || !is_whole || pairs.iter().any(|(a, b)| conflicts(a, b)) {
            return None;
        }
        let errors: Vec<_> =
            pairs.iter().filter_map(|(a, b)| Some((a.score? - f64::from(b.overlap?)).abs())).collect();
        let error = errors.iter().sum::<f64>() / errors.len().max(1) as f64;
        let fit = (nearness.shared_folders, nearness.shared_words, -(error * 1000.0) as i64);
        Some(Self { fit, claims: pairs.into_iter().map(|pair| claim(pair, JoinBasis::SampleId)).collect() })
    }

    /// The likeliest gradings, so that no row is in two. Rivals that fit equally well block each other.
    pub fn settle(mut all: Vec<Self>) -> Vec<Claim> {
        all.sort_by_key(|grading| std::cmp::Reverse(grading.fit));
        let (mut taken, mut certain) = (HashSet::new(), Vec::new());
        for rivals in all.chunk_by(|a, b| a.fit == b.fit) {
            let open = rivals.iter().flat_map(|grading| &grading.claims);
            let open: Vec<_> =
                open.filter(|it| !taken.contains(&it.subject) && !taken.contains(&it.target)).collect();
            let mut counts: HashMap<i64, usize> = HashMap::new();
            open.iter()
                .flat_map(|it| [it.subject, it.target])
                .for_each(|row| *counts.entry(row).or_default() += 1);
            certain.extend(open.iter().filter(|it| counts[&it.subject] + counts[&it.target] == 2).copied());
            taken.extend(counts.into_keys());
        }
        certain
    }
}

/// Whether one file lies beside the other, in a folder beside the other's, or under it.
pub fn are_neighbours(a: &str, b: &str) -> bool {
    Nearness::of(a, b).is_adjacent || Nearness::of(b, a).is_adjacent
}
