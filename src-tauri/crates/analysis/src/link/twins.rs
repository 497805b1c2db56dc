//! Records that are one run seen twice: a copy, a file that has grown, a CSV beside its JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_trace::{Claim, Entry, EntryKind, Key, normalise_answer};

use super::batch::differ;
use super::condition::{ModelFit, model_fit, own_settings_agree, settings_agree};
use super::key;

/// Why two records may be twins, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    SameRunId,
    SameTime,
    SameFileName,
    /// Their tables tell of the same runs.
    CopiedTable,
    SameId,
}

/// Positions in `ranked` of the records that share each sign.
fn buckets(ranked: &[&Entry], claims: &[Claim]) -> BTreeSet<(Sign, Vec<usize>)> {
    let mut buckets: BTreeMap<(Sign, Key), Vec<usize>> = BTreeMap::new();
    for (index, entry) in ranked.iter().enumerate() {
        let signatures = match entry.kind {
            EntryKind::Row => row_signatures(entry),
            _ => log_signatures(entry),
        };
        signatures.into_iter().for_each(|signature| buckets.entry(signature).or_default().push(index));
    }
    let index_of: HashMap<_, _> =
        ranked.iter().enumerate().map(|(index, entry)| (entry.number, index)).collect();
    let copies = claims.iter().filter_map(|claim| {
        let (a, b) = (*index_of.get(&claim.subject)?, *index_of.get(&claim.target)?);
        Some((Sign::CopiedTable, vec![a.min(b), a.max(b)]))
    });
    let shared = buckets.into_iter().filter(|(_, bucket)| bucket.len() > 1);
    shared.map(|((sign, _), bucket)| (sign, bucket)).chain(copies).collect()
}

/// Groups of twins, each with its best witness first.
pub fn group<'a>(entries: &'a [Entry], kind: EntryKind, claims: &[Claim]) -> Vec<Vec<&'a Entry>> {
    let mut ranked: Vec<_> = entries.iter().filter(|entry| entry.kind == kind).collect();
    ranked.sort_by_cached_key(|entry| rank(entry));
    // No two records of one file are twins.
    if ranked.windows(2).all(|two| is_one_file(two[0], two[1])) {
        return ranked.into_iter().map(|entry| vec![entry]).collect();
    }
    let mut groups: Vec<Vec<usize>> = (0..ranked.len()).map(|index| vec![index]).collect();
    let mut group_of: Vec<usize> = (0..ranked.len()).collect();
    for (sign, bucket) in &buckets(&ranked, claims) {
        let mut met: Vec<usize> = Vec::new();
        for index in bucket {
            let own = group_of[*index];
            let fits = |other: &usize| {
                let are_twins =
                    |a: &usize| groups[own].iter().all(|b| could_be_twins(ranked[*a], ranked[*b], *sign));
                *other == own || groups[*other].iter().all(are_twins)
            };
            match met.iter().copied().find(fits) {
                Some(other) if other == own => {}
                Some(other) => {
                    let moved = std::mem::take(&mut groups[own]);
                    moved.iter().for_each(|index| group_of[*index] = other);
                    groups[other].extend(moved);
                    met.retain(|group| *group != own);
                }
                None => met.push(own),
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.into_iter().map(|group| group.into_iter().map(|index| ranked[index]).collect()).collect()
}

/// The longest log leads, and JSON beats CSV; then the path that says most, and its latest version.
fn rank(entry: &Entry) -> impl Ord + '_ {
    let facts = &entry.facts;
    let said = (
        facts.score.is_some(),
        facts.path_sample_is_marked,
        facts.dataset.is_some(),
        facts.settings.iter().count(),
    );
    let completeness = (
        facts.steps.len(),
        facts.answer.is_some(),
        facts.ending != fathom_trace::Ending::Incomplete,
        !facts.is_flat,
    );
    (
        Reverse((completeness, said)),
        entry.path.len(),
        &entry.path,
        Reverse(entry.number - i64::from(entry.position)),
        entry.position,
    )
}

/// Rows that share a signature may be twins.
pub fn row_signatures(row: &Entry) -> Vec<(Sign, Key)> {
    let facts = &row.facts;
    let said = key((&facts.sample, facts.answer.as_deref().map(normalise_answer)));
    let path = row.path.trim_end_matches(".gz");
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    // Among many rows, two runs may well take 2.537 s each, but not 2.53719 s.
    let scale = if facts.file_name.holds_one_run { 1e2 } else { 1e4 };
    let exact_seconds =
        facts.seconds.filter(|seconds| (seconds * scale - (seconds * scale).round()).abs() > 1e-4);
    let signatures = [
        facts.run_id.as_ref().map(|id| (Sign::SameRunId, key(("run", id)))),
        exact_seconds.map(|seconds| (Sign::SameTime, key(("time", said, seconds)))),
        Some((Sign::SameFileName, key(("name", stem, said, facts.occurrence)))),
    ];
    signatures.into_iter().flatten().collect()
}

/// A harness may save one transcript in several files, each with other fields around it.
pub fn log_signatures(log: &Entry) -> Vec<(Sign, Key)> {
    let facts = &log.facts;
    let timed = facts.seconds.filter(|_| facts.shape.is_some());
    let timed = timed.map(|seconds| (Sign::SameTime, key(("log", facts.transcript, seconds))));
    let ids = facts.part_ids.iter().chain([&log.id]).map(|id| (Sign::SameId, Key::of(&[id])));
    timed.into_iter().chain(ids).collect()
}

/// Where a log has no timestamps, a repeat or another arm may well give the same one.
fn is_a_copied_log(a: &Entry, b: &Entry) -> bool {
    let (x, y) = (&a.facts, &b.facts);
    let is_same_file = a.path == b.path || x.file_name == y.file_name;
    let is_same_bytes = a.file_content == b.file_content && (!x.file_name.holds_one_run || x.steps.len() > 1);
    let is_timed = x.seconds.is_some_and(|seconds| seconds.fract() != 0.0 || x.steps.len() > 1);
    let is_alike = settings_agree(&x.settings, &y.settings)
        && own_settings_agree(&x.settings, &y.settings)
        && model_fit(&x.settings, &y.settings) >= ModelFit::Possible;
    is_alike
        && ((is_timed && x.seconds == y.seconds)
            || (x.repeat_marks == y.repeat_marks && (is_same_file || is_same_bytes)))
}

fn is_one_file(a: &Entry, b: &Entry) -> bool {
    a.file_content == b.file_content && a.path == b.path
}

fn could_be_twins(a: &Entry, b: &Entry, sign: Sign) -> bool {
    let (x, y) = (&a.facts, &b.facts);
    if is_one_file(a, b) || differ(&x.sample, &y.sample) {
        return false;
    }
    if a.kind == EntryKind::Log {
        let (shorter, longer) = if x.steps.len() < y.steps.len() { (x, y) } else { (y, x) };
        // A part with steps stays a run, as its labels count those from its own first.
        if x.shape.is_none() && a.id != b.id && !shorter.steps.is_empty() {
            return false;
        }
        let held: HashSet<_> = longer.steps.iter().collect();
        return shorter.steps.iter().all(|step| held.contains(step))
            && if x.shape.is_none() { !differ(&x.run_id, &y.run_id) } else { is_a_copied_log(a, b) };
    }
    if a.path == b.path {
        // `versions` has matched the rows of one file's versions already.
        return false;
    }
    // One id may well be used again in another arm's folder.
    let is_elsewhere =
        sign == Sign::SameRunId && (x.shape == y.shape || !super::are_neighbours(&a.path, &b.path));
    if sign == Sign::CopiedTable || is_elsewhere {
        return !is_elsewhere;
    }
    // A CSV may round what its JSON holds in full.
    let is_near =
        |a: Option<f64>, b: Option<f64>, within: f64| a.zip(b).is_none_or(|(a, b)| (a - b).abs() <= within);
    let rounding = if x.is_flat == y.is_flat { 1e-9 } else { 0.5 };
    let least_fit = if sign <= Sign::SameFileName { ModelFit::NamedOtherwise } else { ModelFit::Possible };
    let is_other_dataset = x.dataset_from_path == y.dataset_from_path && differ(&x.dataset, &y.dataset);
    let answer = |facts: &fathom_trace::Facts| facts.answer.as_deref().map(normalise_answer);
    is_near(x.seconds, y.seconds, rounding)
        && is_near(x.score, y.score, rounding / 50.0)
        && !differ(&answer(x), &answer(y))
        && !differ(&x.ledger.total().usage, &y.ledger.total().usage)
        && !differ(&x.question_words, &y.question_words)
        && !differ(&x.expected_values, &y.expected_values)
        && !is_other_dataset
        && settings_agree(&x.settings, &y.settings)
        && own_settings_agree(&x.settings, &y.settings)
        && model_fit(&x.settings, &y.settings) >= least_fit
}
