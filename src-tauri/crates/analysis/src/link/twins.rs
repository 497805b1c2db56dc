//! Records that are one run seen twice: a copy, a file that has grown, a CSV beside its JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use fathom_trace::{Entry, EntryKind, Key, normalise_answer};

use super::batch::differ;
use super::condition::{ModelFit, model_fit, settings_agree};
use super::key;

/// Groups of twins, each with its best witness first.
pub fn group(entries: &[Entry], kind: EntryKind) -> Vec<Vec<&Entry>> {
    let mut ranked: Vec<_> = entries.iter().filter(|entry| entry.kind == kind).collect();
    ranked.sort_by_key(|entry| rank(entry));
    let mut buckets: BTreeMap<(Reverse<ModelFit>, Key), Vec<usize>> = BTreeMap::new();
    for (index, entry) in ranked.iter().enumerate() {
        let signatures = match kind {
            EntryKind::Row => row_signatures(entry),
            _ => vec![(Key::of(&[&entry.id]), ModelFit::Different)],
        };
        signatures
            .into_iter()
            .for_each(|(key, fit)| buckets.entry((Reverse(fit), key)).or_default().push(index));
    }
    let mut groups: Vec<Vec<usize>> = (0..ranked.len()).map(|index| vec![index]).collect();
    let mut group_of: Vec<usize> = (0..ranked.len()).collect();
    // The surest signatures, which ask least of the model's name, go first.
    for ((Reverse(least_fit), _), bucket) in buckets.iter().rev().filter(|(_, bucket)| bucket.len() > 1) {
        let mut met: Vec<usize> = Vec::new();
        for index in bucket {
            let own = group_of[*index];
            let fits = |other: &usize| {
                let are_twins = |a: &usize| {
                    groups[own].iter().all(|b| could_be_twins(ranked[*a], ranked[*b], *least_fit))
                };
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

/// The longest log leads, and JSON beats CSV; then the path that says most.
fn rank(entry: &Entry) -> impl Ord + '_ {
    let facts = &entry.facts;
    let said = (
        facts.score.is_some(),
        facts.path_sample_is_marked,
        facts.dataset.is_some(),
        facts.settings.iter().count(),
    );
    let completeness = (facts.steps.len(), facts.ending != fathom_trace::Ending::Incomplete, !facts.is_flat);
    (Reverse((completeness, said)), entry.path.len(), &entry.path, entry.file_content, entry.position)
}

/// Rows that share a signature may be twins, if their models fit at least as well as it asks.
pub fn row_signatures(row: &Entry) -> Vec<(Key, ModelFit)> {
    let facts = &row.facts;
    let said = key((&facts.sample, facts.answer.as_deref().map(normalise_answer)));
    let path = row.path.trim_end_matches(".gz");
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    // Two runs may well take 2.5 s each, but not 2.5371 s.
    let exact_seconds =
        facts.seconds.filter(|seconds| (seconds * 100.0 - (seconds * 100.0).round()).abs() > 1e-6);
    let signatures = [
        Some((key(("name", stem, said, facts.occurrence)), ModelFit::NamedOtherwise)),
        exact_seconds.map(|seconds| (key(("time", said, seconds)), ModelFit::NamedOtherwise)),
        facts.tokens.usage.map(|_| (key(("row", &row.id)), ModelFit::Possible)),
        Some((key(("file", row.file_fingerprint, row.position)), ModelFit::Possible)),
    ];
    signatures.into_iter().flatten().collect()
}

fn could_be_twins(a: &Entry, b: &Entry, least_fit: ModelFit) -> bool {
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
    let rounding = if x.is_flat || y.is_flat { 0.5 } else { 0.0 };
    // A file that was written over with other results keeps both sets.
    (a.path != b.path || a.id == b.id || a.file_fingerprint == b.file_fingerprint)
        && is_near(x.seconds, y.seconds, rounding)
        && is_near(x.score, y.score, rounding / 50.0)
        && !differ(&x.tokens.usage, &y.tokens.usage)
        && !differ(&x.expected_values, &y.expected_values)
        && !(x.dataset_from_path == y.dataset_from_path && differ(&x.dataset, &y.dataset))
        && settings_agree(&x.settings, &y.settings)
        && model_fit(&x.settings, &y.settings) >= least_fit
}
