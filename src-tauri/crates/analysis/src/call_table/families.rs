//! Which prompts were made from one template.

use std::cmp::Reverse;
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
    let phrases = Vec::from_iter(prompts.iter().copied().map(phrases));
    let (mut families, mut rest) = (Vec::new(), Vec::new());
    for mut group in alike(&phrases, &Vec::from_iter(0..prompts.len()), usize::MAX) {
        if families.len() + 1 < MOST_FAMILIES
            && let Some(family) = best_family(prompts, &phrases, &group)
        {
            group.retain(|index| family.0.binary_search(index).is_err());
            families.push(family);
        }
        rest.extend(group);
    }
    // These may yet share an instruction that stands in their middle.
    rest.sort_unstable();
    families.extend(family(prompts, &rest));
    families.sort_by_key(|(members, _)| members[0]);
    families
}

/// One stray prompt can spoil the template of many, so most of a group is tried without the rest.
fn best_family<'a>(prompts: &[&'a str], phrases: &[Vec<u64>], group: &[usize]) -> Option<Family<'a>> {
    let most = alike(phrases, group, group.len() - 1).into_iter().next();
    let most = most.filter(|most| most.len() * 2 > group.len()).and_then(|most| family(prompts, &most));
    let clarity = |(_, template): &Family| bytes_saved(template) / template.parts[0].len().max(1);
    match (family(prompts, group), most) {
        (Some(all), Some(most)) if clarity(&most) * 2 > clarity(&all) * 3 => Some(most),
        (all, most) => all.or(most),
    }
}

fn family<'a>(prompts: &[&'a str], members: &[usize]) -> Option<Family<'a>> {
    if members.len() < 2 {
        return None;
    }
    let template = Template::of(&Vec::from_iter(members.iter().map(|index| prompts[*index])));
    let has_words = template.shared.iter().any(|text| text.contains(char::is_alphanumeric));
    (has_words && bytes_saved(&template) >= LEAST_BYTES_SAVED).then(|| (members.to_vec(), template))
}

fn bytes_saved(template: &Template) -> usize {
    template.shared.iter().map(|text| text.trim().len()).sum::<usize>() * (template.parts.len() - 1)
}

/// Each phrase is held by a set of prompts. A prompt joins the set that is largest and shares most phrases with it.
/// Sets of over `most_holders` do not count. The largest group comes first.
fn alike(phrases: &[Vec<u64>], members: &[usize], most_holders: usize) -> Vec<Vec<usize>> {
    // A set is known by its size and a hash of its members.
    let mut holders = FxHashMap::<u64, (usize, u64)>::default();
    for index in members {
        for phrase in &phrases[*index] {
            let set = holders.entry(*phrase).or_default();
            *set = (set.0 + 1, FxBuildHasher.hash_one((set.1, index + 1)));
        }
    }
    let mut groups = FxHashMap::<(usize, u64), Vec<usize>>::default();
    for index in members {
        let mut counts = FxHashMap::<(usize, u64), usize>::default();
        let sets = phrases[*index].iter().map(|phrase| holders[phrase]).filter(|set| set.0 <= most_holders);
        sets.for_each(|set| *counts.entry(set).or_default() += 1);
        let weight = |(set, count): &((usize, u64), usize)| {
            ((set.0 - 1).pow(2) * MOST_PHRASES_COUNTED.min(*count), *set)
        };
        if let Some((set, _)) = counts.into_iter().max_by_key(weight) {
            groups.entry(set).or_default().push(*index);
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
    groups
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
