//! Records that are one run seen twice: a copy, a file that has grown, a CSV beside its JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_trace::{Claim, Entry, EntryKind, JoinBasis, Key, normalise_answer};

use super::batch::differ;
use super::condition::{ModelFit, model_fit, settings_agree};
use super::key;

/// A shorter table that begins as a longer one does may do so by chance, unless it has this many rows.
const FEWEST_ROWS_OF_A_CHECKPOINT: u32 = 3;

/// Why two records may be twins, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    SameTime,
    SameFileName,
    /// Their tables hold the same answers in the same order.
    CopiedTable,
    SameId,
}

pub fn share_a_condition(a: &Entry, b: &Entry) -> bool {
    let (a, b) = (&a.facts.settings, &b.facts.settings);
    settings_agree(a, b) && model_fit(a, b) >= ModelFit::Possible
}

/// Claims between two tables' rows, given the last row of the shorter and the row at its place in the other.
pub fn copy_claims(a: &Entry, b: &Entry, are_equally_long: bool) -> Vec<Claim> {
    let is_enough = are_equally_long || a.path == b.path || a.position + 1 >= FEWEST_ROWS_OF_A_CHECKPOINT;
    let is_copy = is_enough && a.facts.answers_so_far == b.facts.answers_so_far;
    let claim = |back| Claim {
        subject: a.number - back,
        target: b.number - back,
        basis: JoinBasis::Order,
        strength: 0,
    };
    if is_copy { (0..=i64::from(a.position)).map(claim).collect() } else { Vec::new() }
}

/// Positions in `ranked` of the records that share each sign.
fn buckets(ranked: &[&Entry], claims: &[Claim]) -> BTreeSet<(Sign, Vec<usize>)> {
    let mut buckets: BTreeMap<(Sign, Key), Vec<usize>> = BTreeMap::new();
    for (index, entry) in ranked.iter().enumerate() {
        let signatures = match entry.kind {
            EntryKind::Row => row_signatures(entry),
            _ => vec![(Sign::SameId, Key::of(&[&entry.id]))],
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
    ranked.sort_by_key(|entry| rank(entry));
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
    let completeness = (facts.steps.len(), facts.ending != fathom_trace::Ending::Incomplete, !facts.is_flat);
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
    // Two runs may well take 2.5 s each, but not 2.5371 s.
    let exact_seconds =
        facts.seconds.filter(|seconds| (seconds * 100.0 - (seconds * 100.0).round()).abs() > 1e-6);
    let signatures = [
        exact_seconds.map(|seconds| (Sign::SameTime, key(("time", said, seconds)))),
        Some((Sign::SameFileName, key(("name", stem, said, facts.occurrence)))),
        facts.ledger.total().usage.map(|_| (Sign::SameId, key(("row", &row.id)))),
    ];
    signatures.into_iter().flatten().collect()
}

fn could_be_twins(a: &Entry, b: &Entry, sign: Sign) -> bool {
    let (x, y) = (&a.facts, &b.facts);
    if (a.path == b.path && a.file_content == b.file_content) || differ(&x.sample, &y.sample) {
        return false;
    }
    if a.kind == EntryKind::Log {
        let (shorter, longer) = if x.steps.len() < y.steps.len() { (x, y) } else { (y, x) };
        let held: HashSet<_> = longer.steps.iter().collect();
        return shorter.steps.iter().all(|step| held.contains(step));
    }
    // A CSV may round what its JSON holds in full.
    let is_near =
        |a: Option<f64>, b: Option<f64>, within: f64| a.zip(b).is_none_or(|(a, b)| (a - b).abs() <= within);
    let rounding = if x.is_flat == y.is_flat { 1e-9 } else { 0.5 };
    let least_fit = if sign <= Sign::SameFileName { ModelFit::NamedOtherwise } else { ModelFit::Possible };
    let is_other_dataset = x.dataset_from_path == y.dataset_from_path && differ(&x.dataset, &y.dataset);
    let is_one_attempt = is_near(x.seconds, y.seconds, rounding)
        && !differ(&x.ledger.total().usage, &y.ledger.total().usage)
        && !differ(&x.question_words, &y.question_words)
        && !is_other_dataset
        && settings_agree(&x.settings, &y.settings)
        && model_fit(&x.settings, &y.settings) >= least_fit;
    // `versions` has matched the rows of one file's versions already.
    if a.path == b.path {
        return false;
    }
    let is_contradicted =
        |(name, value): &(u16, u32)| y.columns.iter().any(|other| other.0 == *name && other.1 != *value);
    is_one_attempt
        && is_near(x.score, y.score, rounding / 50.0)
        && !differ(&x.expected_values, &y.expected_values)
        && (x.is_flat != y.is_flat || sign == Sign::SameTime || !x.columns.iter().any(is_contradicted))
}
