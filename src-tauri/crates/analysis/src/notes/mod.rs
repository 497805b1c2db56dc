//! Which notes look alike, by the words that they share.

mod terms;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

pub use terms::{Term, terms_of_each};

/// The work grows with the square of this.
pub const MOST_NOTES: usize = 1500;
/// The mean cosine between the notes of two groups that are joined.
const LEAST_LIKENESS: f32 = 0.25;
const MOST_WORDS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// Each note's place in the list, and where it has one of `words`.
    pub notes: Vec<(usize, Vec<Range<usize>>)>,
    /// What at least half of them say, as the first of them spells it.
    pub words: Vec<String>,
}

/// The largest first. A note is in at most one, and only the last [`MOST_NOTES`] are looked at.
pub fn groups(texts: &[&str]) -> Vec<Group> {
    let skipped = texts.len().saturating_sub(MOST_NOTES);
    let terms = terms_of_each(&texts[skipped..]);
    let weights = weights(&terms);
    let named = |members: Vec<usize>| {
        let stems = telling_stems(&members, &terms, &weights);
        let places = |note: usize| terms[note].iter().filter(|it| stems.contains(&it.stem.as_str()));
        let spelling = |stem: &&str| {
            members.iter().find_map(|&note| {
                let term = terms[note].iter().find(|it| it.stem == *stem)?;
                Some(texts[skipped + note][term.range.clone()].to_lowercase())
            })
        };
        let marked =
            |&note: &usize| (skipped + note, Vec::from_iter(places(note).map(|it| it.range.clone())));
        let notes = members.iter().map(marked).filter(|(_, places)| !places.is_empty()).collect();
        Group { notes, words: stems.iter().filter_map(spelling).collect() }
    };
    let mut groups = Vec::from_iter(clusters(&terms, &weights).into_iter().map(named));
    groups.retain(|group| group.notes.len() > 1);
    groups.sort_by_key(|group| (std::cmp::Reverse(group.notes.len()), group.notes[0].0));
    groups
}

fn stems(terms: &[Term]) -> HashSet<&str> {
    terms.iter().map(|it| it.stem.as_str()).collect()
}

/// Rare words weigh more. One that a single note has can link nothing, and is left out.
fn weights(notes: &[Vec<Term>]) -> BTreeMap<&str, f32> {
    let mut counts = BTreeMap::<_, f32>::new();
    notes.iter().flat_map(|terms| stems(terms)).for_each(|stem| *counts.entry(stem).or_default() += 1.0);
    let shared = counts.into_iter().filter(|(_, count)| *count > 1.0);
    shared.map(|(stem, count)| (stem, (notes.len() as f32 / count).ln_1p())).collect()
}

/// By average linkage over the cosines of the notes' weighted words.
fn clusters(notes: &[Vec<Term>], weights: &BTreeMap<&str, f32>) -> Vec<Vec<usize>> {
    let count = notes.len();
    if count < 2 {
        return Vec::new();
    }
    let mut holders = BTreeMap::<&str, Vec<(usize, f32)>>::new();
    for (note, terms) in notes.iter().enumerate() {
        let own =
            BTreeMap::from_iter(stems(terms).into_iter().filter_map(|it| Some((it, *weights.get(it)?))));
        let length = own.values().map(|weight| weight * weight).sum::<f32>().sqrt();
        own.into_iter()
            .for_each(|(stem, weight)| holders.entry(stem).or_default().push((note, weight / length)));
    }
    // The upper triangle, row by row.
    let mut distances = vec![1.0; count * (count - 1) / 2];
    for holders in holders.values() {
        for (at, (a, of_a)) in holders.iter().enumerate() {
            for (b, of_b) in &holders[at + 1..] {
                distances[a * (2 * count - a - 1) / 2 + b - a - 1] -= of_a * of_b;
            }
        }
    }
    let tree = kodama::linkage(&mut distances, count, kodama::Method::Average);
    let mut clusters = Vec::from_iter((0..count).map(|note| vec![note]));
    for step in tree.steps().iter().take_while(|step| step.dissimilarity <= 1.0 - LEAST_LIKENESS) {
        let mut joined = [step.cluster1, step.cluster2].map(|it| std::mem::take(&mut clusters[it])).concat();
        joined.sort_unstable();
        clusters.push(joined);
    }
    clusters.retain(|members| members.len() > 1);
    clusters
}

/// The weightiest of the words that at least half of the members have, in the order that they are first written.
fn telling_stems<'a>(
    members: &[usize],
    notes: &'a [Vec<Term>],
    weights: &BTreeMap<&str, f32>,
) -> Vec<&'a str> {
    let mut counts = HashMap::<_, usize>::new();
    members
        .iter()
        .flat_map(|&note| stems(&notes[note]))
        .for_each(|stem| *counts.entry(stem).or_default() += 1);
    let mut seen = HashSet::new();
    let written = members.iter().flat_map(|&note| &notes[note]).map(|it| it.stem.as_str());
    let mut shared = Vec::from_iter(
        written.filter(|stem| counts[stem] > 1 && counts[stem] * 2 >= members.len() && seen.insert(*stem)),
    );
    let mut best = shared.clone();
    let weight = |stem: &&str| (counts[stem] * counts[stem]) as f32 * weights[stem];
    best.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    best.truncate(MOST_WORDS);
    shared.retain(|stem| best.contains(stem));
    shared
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn members(texts: &[&str]) -> Vec<(Vec<usize>, String)> {
        let listed = |group: Group| (group.notes.iter().map(|it| it.0).collect(), group.words.join(" "));
        groups(texts).into_iter().map(listed).collect()
    }

    #[test]
    fn notes_go_together_by_their_telling_words_in_any_form() {
        let notes = [
            "Solves the example, not the task",
            "The model gives up after one empty search",
            "Parser stops at the worked examples",
            "Invents a tool that is not there",
            "The model took the first match: the Example",
            "Invented tools again",
            "It adds the header row to the count",
        ];
        assert_eq!(members(&notes), [(vec![0, 2, 4], "example".into()), (vec![3, 5], "invents tool".into())]);
    }

    #[test]
    fn other_languages_are_not_grouped_by_their_small_words() {
        let german = [
            "Die Antwort ist aus dem Beispiel",
            "Es zählt die Zeilen nicht",
            "Nimmt Zahlen von den Beispielen",
        ];
        assert_eq!(members(&german), [(vec![0, 2], "beispiel".into())]);
        assert_eq!(members(&["只读了开头", "它调用了工具", "开头之后放弃"]), [(vec![0, 2], "开头".into())]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn each_note_is_in_one_group_at_most_and_shows_why(texts in prop::collection::vec("([a-cé天地]{1,3}[ ,]){0,6}", 0..30)) {
            let (texts, mut seen) = (Vec::from_iter(texts.iter().map(String::as_str)), HashSet::new());
            for (note, places) in groups(&texts).into_iter().flat_map(|group| group.notes) {
                prop_assert!(seen.insert(note) && !places.is_empty());
                prop_assert!(places.into_iter().all(|place| texts[note].get(place).is_some()));
            }
        }
    }
}
