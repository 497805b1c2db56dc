//! Which runs of two sides are compared. A side may span conditions, and then like is matched with like.

use std::collections::{BTreeSet, HashMap};

use fathom_trace::Trial;
use rustc_hash::FxHashMap;

use super::{Condition, Experiment, Trials};

/// The runs of one sample on each side.
pub(super) type Match<'a> = [Vec<&'a Trial>; 2];
/// Some conditions of each side.
type Conditions = [BTreeSet<usize>; 2];

struct Entrant<'a> {
    sample: usize,
    side: usize,
    condition: usize,
    trial: &'a Trial,
}

/// The matches, and the runs left over.
pub(super) fn of<'a>(experiment: &Experiment, sides: [&Trials<'a>; 2]) -> (Vec<Match<'a>>, Vec<&'a Trial>) {
    let entrant = |side, trial: &'a Trial| Entrant {
        sample: trial.sample,
        side,
        condition: experiment.condition_of(trial),
        trial,
    };
    let mut entrants: Vec<_> =
        (0..2).flat_map(|side| sides[side].iter().map(move |trial| entrant(side, trial))).collect();
    entrants.sort_by_key(|it| (it.sample, it.side, it.condition));
    let samples = Vec::from_iter(entrants.chunk_by(|a, b| a.sample == b.sample));
    // Most samples were run under the same conditions as their neighbours, and are matched alike.
    let places = |it: &Entrant| (it.side, it.condition);
    let alike = samples.chunk_by(|a, b| a.iter().map(places).eq(b.iter().map(places)));
    let conditions = |sample: &[Entrant]| -> Conditions {
        [0, 1].map(|side| sample.iter().filter(|it| it.side == side).map(|it| it.condition).collect())
    };
    let kinds: BTreeSet<_> = alike.clone().map(|samples| conditions(samples[0])).collect();
    let partners = partners(experiment, &kinds);
    let plans: HashMap<_, _> = kinds.iter().map(|kind| (kind, plan(kind, &partners))).collect();
    let (mut matches, mut unpaired) = (Vec::<Match>::new(), Vec::new());
    for samples in alike {
        let plan = &plans[&conditions(samples[0])];
        for sample in samples {
            let first = matches.len();
            matches.resize_with(first + plan.count, Match::default);
            for it in *sample {
                match plan.places.get(&(it.side, it.condition)) {
                    Some(place) => matches[first + place][it.side].push(it.trial),
                    None => unpaired.push(it.trial),
                }
            }
        }
    }
    (matches, unpaired)
}

/// How one sample's conditions are matched.
#[derive(Default)]
struct Plan {
    count: usize,
    /// Which match each side's condition goes to.
    places: FxHashMap<(usize, usize), usize>,
}

/// For each condition of the first side, those that it may be matched with, and their distance.
type Partners = HashMap<usize, Vec<(usize, usize)>>;

/// Nearest first. Conditions that fit a partner equally well count as its repeats.
fn plan([a, b]: &Conditions, partners: &Partners) -> Plan {
    let of = |a: &usize| {
        let (a, partners) = (*a, partners.get(a).into_iter().flatten());
        partners
            .filter(|(other, _)| b.contains(other))
            .map(move |(b, distance)| (*distance, [(0, a), (1, *b)]))
    };
    let mut open: Vec<_> = a.iter().flat_map(of).collect();
    open.sort_unstable();
    let mut plan = Plan::default();
    for tied in open.chunk_by(|a, b| a.0 == b.0) {
        let is_free = |ends: &[(usize, usize); 2]| ends.iter().all(|end| !plan.places.contains_key(end));
        let free: Vec<_> = tied.iter().map(|(_, ends)| *ends).filter(is_free).collect();
        let mut linked: HashMap<_, Vec<_>> = HashMap::new();
        for [a, b] in &free {
            linked.entry(*a).or_default().push(*b);
            linked.entry(*b).or_default().push(*a);
        }
        for [start, _] in free {
            if plan.places.contains_key(&start) {
                continue;
            }
            let mut reached = vec![start];
            while let Some(end) = reached.pop() {
                if plan.places.insert(end, plan.count).is_none() {
                    reached.extend(&linked[&end]);
                }
            }
            plan.count += 1;
        }
    }
    plan
}

/// The pairs of conditions that share a sample, and of which one has no nearer partner.
fn partners(experiment: &Experiment, kinds: &BTreeSet<Conditions>) -> Partners {
    let all = &experiment.conditions;
    let pairs = candidates(all, kinds).into_iter().map(|[a, b]| ([a, b], all[a].distance(&all[b])));
    let pairs: Vec<_> = pairs.collect();
    let mut nearest: HashMap<_, usize> = HashMap::new();
    for (pair, distance) in &pairs {
        for end in [(0, pair[0]), (1, pair[1])] {
            nearest.entry(end).and_modify(|least| *least = *distance.min(least)).or_insert(*distance);
        }
    }
    let mut partners = Partners::new();
    for ([a, b], distance) in pairs {
        if nearest[&(0, a)] == distance || nearest[&(1, b)] == distance {
            partners.entry(a).or_default().push((b, distance));
        }
    }
    partners
}

/// Twins differ only where any two conditions of the two sides do, so none is nearer. Only the rest need a search.
fn candidates(all: &[Condition], kinds: &BTreeSet<Conditions>) -> BTreeSet<[usize; 2]> {
    let sides = [0, 1].map(|side| BTreeSet::from_iter(kinds.iter().flat_map(|kind| &kind[side]).copied()));
    let always_differs = |name: &&String| {
        let [a, b] = sides
            .each_ref()
            .map(|side| BTreeSet::from_iter(side.iter().map(|at| all[*at].likely.get(*name))));
        a.is_disjoint(&b) && [a, b].iter().all(|values| values.len() == 1 || !values.contains(&None))
    };
    let mut names = BTreeSet::from_iter(sides.iter().flatten().flat_map(|at| all[*at].likely.keys()));
    names.retain(|name| !always_differs(name));
    let mut numbers = HashMap::new();
    let mut twin_number = |at: usize| {
        let next = numbers.len();
        *numbers.entry(Vec::from_iter(names.iter().map(|name| all[at].likely.get(*name)))).or_insert(next)
    };
    let twin_number: HashMap<_, _> = sides.iter().flatten().map(|at| (*at, twin_number(*at))).collect();

    let mut pairs = BTreeSet::new();
    for [a, b] in kinds {
        let mut twins: HashMap<_, Vec<usize>> = HashMap::new();
        b.iter().for_each(|b| twins.entry(twin_number[b]).or_default().push(*b));
        pairs.extend(
            a.iter().flat_map(|a| twins.get(&twin_number[a]).into_iter().flatten().map(|b| [*a, *b])),
        );
    }
    let twinned = [0, 1].map(|side| BTreeSet::from_iter(pairs.iter().map(|pair| pair[side])));
    for [a, b] in kinds {
        pairs.extend(a.difference(&twinned[0]).flat_map(|a| b.iter().map(|b| [*a, *b])));
        pairs.extend(b.difference(&twinned[1]).flat_map(|b| a.iter().map(|a| [*a, *b])));
    }
    pairs
}
