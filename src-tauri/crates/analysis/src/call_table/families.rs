//! Which prompts were made from one template.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::template::{Template, tokens};

const MOST_FAMILIES: usize = 8;
/// Prompts are compared by this much of each end, where instructions stand.
const END_BYTES: usize = 600;
/// More phrases in common than this make two prompts no more alike.
const MOST_PHRASES_COUNTED: usize = 50;
/// A template must save the reader this much repeated text.
const LEAST_BYTES_SAVED: usize = 24;

/// The places of some prompts, and their template.
type Family<'a> = (Vec<usize>, Template<'a>);

/// In the order of their first prompts. A prompt that is like no other is in none.
pub(super) fn families<'a>(prompts: &[&'a str]) -> Vec<Family<'a>> {
    let mut groups = alike(prompts);
    groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
    let (mut families, mut rest) = (Vec::new(), Vec::new());
    for group in groups {
        match (families.len() + 1 < MOST_FAMILIES).then(|| family(prompts, &group)).flatten() {
            Some(family) => families.push(family),
            None => rest.extend(group),
        }
    }
    // These may yet share an instruction that stands in their middle.
    rest.sort_unstable();
    families.extend(family(prompts, &rest));
    families.sort_by_key(|(members, _)| members[0]);
    families
}

fn family<'a>(prompts: &[&'a str], members: &[usize]) -> Option<Family<'a>> {
    let repeats = members.len().checked_sub(1).filter(|repeats| *repeats > 0)?;
    let template = Template::of(&Vec::from_iter(members.iter().map(|index| prompts[*index])));
    let shared: usize = template.shared.iter().map(|text| text.trim().len()).sum();
    let has_words = template.shared.iter().any(|text| text.contains(char::is_alphanumeric));
    (has_words && shared * repeats >= LEAST_BYTES_SAVED).then(|| (members.to_vec(), template))
}

/// Each phrase is held by a set of prompts. A prompt joins the set that is largest and shares most phrases with it.
fn alike(prompts: &[&str]) -> Vec<Vec<usize>> {
    let phrases = Vec::from_iter(prompts.iter().copied().map(phrases));
    // A set is known by its size and a hash of its members.
    let mut holders = FxHashMap::<u64, (usize, u64)>::default();
    for (index, own) in phrases.iter().enumerate() {
        for phrase in own {
            let set = holders.entry(*phrase).or_default();
            *set = (set.0 + 1, FxBuildHasher.hash_one((set.1, index + 1)));
        }
    }
    let mut groups = BTreeMap::<(usize, u64), Vec<usize>>::new();
    for (index, own) in phrases.iter().enumerate() {
        let mut counts = FxHashMap::<(usize, u64), usize>::default();
        own.iter().for_each(|phrase| *counts.entry(holders[phrase]).or_default() += 1);
        let weight = |(set, count): &((usize, u64), usize)| {
            ((set.0 - 1).pow(2) * MOST_PHRASES_COUNTED.min(*count), *set)
        };
        if let Some((set, _)) = counts.into_iter().max_by_key(weight) {
            groups.entry(set).or_default().push(index);
        }
    }
    groups.into_values().collect()
}

/// The hash of every three words in a row at either end, each once. The first word counts by itself too.
fn phrases(prompt: &str) -> Vec<u64> {
    let head = prompt.floor_char_boundary(END_BYTES);
    let tail = prompt.ceil_char_boundary(prompt.len().saturating_sub(END_BYTES));
    let ends = if tail <= head { [prompt, ""] } else { [&prompt[..head], &prompt[tail..]] };
    let words = ends.into_iter().flat_map(tokens).map(|(_, word)| word);
    let words = Vec::from_iter(["", ""].into_iter().chain(words));
    let mut hashes = Vec::from_iter(words.windows(3).map(|phrase| FxBuildHasher.hash_one(phrase)));
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
