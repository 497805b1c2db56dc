//! Replies that are unlike the others to the same prompt.

use super::tally::{Tally, json};

/// Among fewer replies, none is unusual.
const LEAST_REPLIES: usize = 4;
/// How many times longer or shorter than the median a reply must be.
const LENGTH_FACTOR: usize = 10;
/// Below this, a difference in length is only that of a word and a sentence.
const LONG_BYTES: usize = 150;

type HasForm = fn(&str) -> bool;

const FORMS: [(&str, HasForm); 2] = [
    ("JSON", |reply| json(reply).is_some()),
    ("numbers", |reply| reply.trim_matches(['*', '.']).replace(',', "").parse::<f64>().is_ok()),
];

/// For each reply, how it stands out, in a sentence.
pub(super) fn oddities(replies: &[Option<&str>]) -> Vec<Option<String>> {
    let mut lengths = Vec::from_iter(replies.iter().flatten().map(|reply| reply.len()));
    let total = lengths.len();
    if total < LEAST_REPLIES {
        return vec![None; replies.len()];
    }
    let median = *lengths.select_nth_unstable(total / 2).1;
    let is_rare = |count: usize| count == 1 || count * 5 <= total;
    let form = FORMS.iter().find(|(_, has)| is_rare(replies.iter().flatten().filter(|it| !has(it)).count()));
    let tally = Tally::of(replies);
    let majority = tally.groups.first().filter(|commonest| commonest.calls as usize * 3 >= total * 2);

    let oddity = |reply: &str, group: Option<u32>| {
        let alike = group.map_or(1, |group| tally.groups[group as usize].calls as usize);
        if let Some((name, _)) = form.filter(|(_, has)| !has(reply)) {
            Some(format!("Most replies are {name}, and this one is not."))
        } else if let Some(most) = majority.filter(|_| group != Some(0) && is_rare(alike)) {
            Some(format!("Most replies say “{}”.", most.text))
        } else if alike == 1 && tally.coverage >= 0.9 {
            Some("Most replies are one of a few, and this is none of them.".into())
        } else if !is_rare(alike) {
            None
        } else if median >= LONG_BYTES && reply.len() * LENGTH_FACTOR < median {
            Some("This reply is far shorter than most.".into())
        } else {
            let is_long = reply.len() >= LONG_BYTES && reply.len() > median * LENGTH_FACTOR;
            is_long.then(|| "This reply is far longer than most.".into())
        }
    };
    replies.iter().zip(&tally.group_of).map(|(reply, group)| oddity((*reply)?, *group)).collect()
}
