//! The condition that each is read against.

use std::collections::HashMap;

use super::keys::{Meetings, Values};
use super::{Condition, Factor, Group, naming, order};

/// How many candidates are tried in each search, so that thousands of conditions cost no more each than a few.
pub(crate) const MOST_TRIED: usize = 64;

/// `chosen` are the settings of the user's own baselines, oldest first.
pub(super) fn choose(
    conditions: &mut [Condition],
    groups: &mut [Group],
    meetings: &Meetings,
    condition_of_setup: &[usize],
    chosen: &[Values],
) {
    for at in Vec::from_iter(chosen.iter().filter_map(|settings| naming::find(conditions, settings))) {
        groups[conditions[at].group].chosen_baseline = Some(at);
    }
    let mut attended = vec![Vec::new(); conditions.len()];
    for (number, meeting) in meetings.iter().enumerate() {
        meeting.iter().for_each(|setup| attended[condition_of_setup[*setup]].push(number));
    }
    for group in groups {
        let members: Vec<_> = group.conditions.clone().filter(|at| !conditions[*at].is_rerun).collect();
        let baselines = match group.chosen_baseline {
            Some(chosen) => members.iter().filter(|at| **at != chosen).map(|at| (*at, chosen)).collect(),
            None => nearest(conditions, &members, &group.factors, &attended),
        };
        baselines.into_iter().for_each(|(at, baseline)| conditions[at].baseline = Some(baseline));
    }
}

/// One that shares a sample and differs in one factor, or else the earlier one that differs least.
fn nearest(
    conditions: &[Condition],
    members: &[usize],
    factors: &[Factor],
    attended: &[Vec<usize>],
) -> HashMap<usize, usize> {
    // A plain call is another method, and so a last resort.
    let is_sole_rlm = members.iter().filter(|at| !conditions[**at].is_plain()).count() == 1;
    let suits = |at: usize, other: usize| {
        (!conditions[other].is_plain() || conditions[at].is_plain() || is_sole_rlm)
            && attended[at].iter().any(|meeting| attended[other].binary_search(meeting).is_ok())
    };
    // For each factor, the sets of conditions that differ in it alone.
    let lines = factors.iter().map(|factor| {
        let mut lines: HashMap<Vec<_>, Vec<usize>> = HashMap::new();
        for at in members {
            let others = factors.iter().filter(|other| other.name != factor.name);
            lines.entry(others.map(|it| it.value(&conditions[*at])).collect()).or_default().push(*at);
        }
        (factor, Vec::from_iter(lines.into_values()))
    });
    let lines: Vec<_> = lines.collect();
    // For each condition and factor: whether its value is an amount, and those before and after it in its set.
    let mut places: HashMap<usize, Vec<_>> = HashMap::new();
    for (factor, lines) in &lines {
        for (line, place) in lines.iter().flat_map(|line| (0..line.len()).map(move |place| (line, place))) {
            let is_amount = factor.value(&conditions[line[place]]).and_then(order::amount).is_some();
            places.entry(line[place]).or_default().push((is_amount, &line[..place], &line[place + 1..]));
        }
    }
    let places = |at: usize| places.get(&at).into_iter().flatten();

    // An amount is read against the next smaller one, and a word against the first.
    let earlier = |at: usize| {
        places(at).find_map(|(is_amount, earlier, _)| {
            let suited = |other: &&usize| suits(at, **other);
            match is_amount {
                true => earlier.iter().rev().take(MOST_TRIED).find(suited),
                false => earlier.iter().take(MOST_TRIED).find(suited),
            }
        })
    };
    let mut baselines: HashMap<_, _> = members.iter().filter_map(|at| Some((*at, *earlier(*at)?))).collect();
    for (place, at) in members.iter().copied().enumerate() {
        if baselines.contains_key(&at) {
            continue;
        }
        let is_free = |other: &&usize| {
            let mut chain = std::iter::successors(Some(*other), |it| baselines.get(*it));
            suits(at, **other) && chain.all(|it| *it != at)
        };
        let earlier = members[..place].iter().rev().take(MOST_TRIED).filter(is_free);
        let Some(least) = earlier.min_by_key(|other| conditions[at].distance(&conditions[**other])) else {
            continue;
        };
        let later = places(at).flat_map(|(.., later)| later.iter().take(MOST_TRIED)).find(is_free);
        baselines.insert(at, *later.unwrap_or(least));
    }
    baselines
}
