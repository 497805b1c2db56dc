//! Two sets of runs, sample by sample.

use std::collections::BTreeSet;

use fathom_trace::{PairBasis, Trial};
use serde::Serialize;
use specta::Type;

use super::matching::{self, Match};
use super::totals::independent;
use super::{
    ALPHA, Cell, Difference, Experiment, Lost, Shift, Standing, Totals, Trials, caveats, differences,
    factors, mean, mean_score, only, scales, side_names, verdict,
};
use crate::stats::{self, Successes, Test};

/// Two means that differ by less are equal.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Comparison {
    pub a: Side,
    pub b: Side,
    /// Counts of pairs. `same` includes the next two, and ties among repeats.
    pub broke: u32,
    pub fixed: u32,
    pub same: u32,
    pub both_right: u32,
    pub both_wrong: u32,
    pub unscored: u32,
    pub unpaired_runs: u32,
    /// The samples of the scored pairs, each counted once, and those whose mean score is lower or higher on side B.
    pub scored_samples: u32,
    pub samples_lower: u32,
    pub samples_higher: u32,
    /// Each side's scored runs, if the sides share one sample and repeat it. `broke` and `fixed` then say little.
    pub repeats: Option<[Successes; 2]>,
    /// Exact McNemar on `broke` and `fixed`; null without a scored pair. The p-value to show is that of `test`.
    pub p_value: Option<f64>,
    /// The test that suits the scores, with the difference of B from A.
    pub test: Option<Test>,
    pub is_significant: bool,
    /// The result in a sentence, and then whether it could be chance.
    pub headline: String,
    pub summary: String,
    /// What is being compared comes first.
    pub differences: Vec<Difference>,
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Side {
    pub name: String,
    /// Null if it spans several colours.
    pub colour: Option<u32>,
    /// Its mean over the samples that both sides scored, or over all if there are none.
    pub compared_score: Option<f64>,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SamplePair {
    /// The sample's id as written.
    pub sample: Option<String>,
    /// The title of the condition on side B.
    pub condition: String,
    pub a: Vec<String>,
    pub b: Vec<String>,
    /// Null if a side has no score.
    pub change: Option<Shift>,
    pub basis: PairBasis,
    pub cell_a: Cell,
    pub cell_b: Cell,
    /// Those of each side's runs.
    #[serde(skip)]
    pub conditions: [BTreeSet<usize>; 2],
}

pub struct Compared<'a> {
    pub comparison: Comparison,
    pub pairs: Vec<SamplePair>,
    pub unpaired: Vec<&'a Trial>,
}

impl Comparison {
    pub fn pair_count(&self) -> u32 {
        self.scored_pairs() + self.unscored
    }

    pub fn scored_pairs(&self) -> u32 {
        self.broke + self.fixed + self.same
    }
}

impl Experiment {
    /// `queries` chose the sides. They name a side that is no one condition, and show what it is about.
    pub fn compare<'a>(&self, chosen: [&Trials<'a>; 2], queries: [&str; 2]) -> Compared<'a> {
        let (pairs, unpaired) = self.pairs(chosen);
        Compared { comparison: self.comparison(chosen, queries), pairs, unpaired }
    }

    /// The statistics of [`Self::compare`], without its pairs.
    pub fn comparison(&self, chosen: [&Trials; 2], queries: [&str; 2]) -> Comparison {
        self.comparison_given(chosen.map(|trials| self.totals(&self.without_reruns(trials))), chosen, queries)
    }

    pub(crate) fn comparison_given(
        &self,
        totals: [Totals; 2],
        chosen: [&Trials; 2],
        queries: [&str; 2],
    ) -> Comparison {
        let Some(rescaled) = self.on_one_scale(chosen) else { return self.weigh(totals, chosen, queries) };
        let [a, b] = rescaled.each_ref().map(Vec::from_iter);
        self.weigh([&a, &b].map(|trials| self.totals(&self.without_reruns(trials))), [&a, &b], queries)
    }

    fn weigh(&self, totals: [Totals; 2], chosen: [&Trials; 2], queries: [&str; 2]) -> Comparison {
        let sides = chosen.map(|trials| self.without_reruns(trials));
        let (matches, unpaired) = matching::of(self, [&sides[0], &sides[1]]);
        let standings: Vec<_> = matches.iter().map(|[a, b]| (Standing::of(a), Standing::of(b))).collect();
        let [broke, fixed, same, unscored] =
            [Some(Shift::Broke), Some(Shift::Fixed), Some(Shift::Same), None]
                .map(|change| standings.iter().filter(|(a, b)| a.shift_to(*b) == change).count() as u32);
        let [both_right, both_wrong] = [Standing::Right, Standing::Wrong]
            .map(|both| standings.iter().filter(|pair| **pair == (both, both)).count() as u32);
        let scores = scores_by_sample(&matches);
        let are_chosen = self.has_chosen_originals(&matches);
        let test = test([&sides[0], &sides[1]], &matches, &scores).filter(|_| !are_chosen);
        let conditions = sides.each_ref().map(|side| {
            let places = BTreeSet::from_iter(side.iter().map(|trial| self.condition_of(trial)));
            Vec::from_iter(places.into_iter().map(|at| &self.conditions[at]))
        });
        let conditions = [&conditions[0][..], &conditions[1]];
        let filters = queries.iter().flat_map(|query| query.split_whitespace());
        let mut named: Vec<_> =
            filters.filter_map(|word| Some(word.split_once(':')?.0.to_lowercase())).collect();
        let is_by_condition = named.iter().any(|name| name == "condition");
        if is_by_condition || named.is_empty() {
            named.extend(factors::separating(conditions).into_iter().take(1).map(|factor| factor.name));
        }
        let is_unpaired = matches.is_empty() && sides.iter().all(|side| !side.is_empty());
        let compared = if is_unpaired { std::slice::from_ref(&sides) } else { &matches };
        let names = side_names(conditions, is_by_condition);
        let [of_a, of_b] = totals;
        let [a, b] = [(0, of_a), (1, of_b)].map(|(side, totals)| Side {
            name: match (&names, queries[side].trim()) {
                (Some(names), _) => names[side].clone(),
                (None, "") => "The whole study".into(),
                (None, query) => format!("“{}”", fathom_trace::text::one_line(query, 60)),
            },
            colour: only(conditions[side].iter().map(|condition| condition.colour)),
            compared_score: mean(scores.iter().map(|(a, b)| *[a, b][side]))
                .or(totals.score.map(|it| it.mean)),
            totals,
        });
        let mut comparison = Comparison {
            a,
            b,
            broke,
            fixed,
            same,
            both_right,
            both_wrong,
            unscored,
            unpaired_runs: unpaired.len() as u32,
            scored_samples: scores.len() as u32,
            samples_lower: scores.iter().filter(|(a, b)| a - b > ROUNDING).count() as u32,
            samples_higher: scores.iter().filter(|(a, b)| b - a > ROUNDING).count() as u32,
            repeats: lone_pair(&matches).and_then(repeats),
            p_value: (!scores.is_empty() && !are_chosen).then(|| stats::mcnemar(broke, fixed)),
            is_significant: test.and_then(|test| test.p_value).is_some_and(|p| p < ALPHA),
            test,
            headline: String::new(),
            summary: String::new(),
            differences: differences::of(self, compared, &named),
            caveats: Vec::new(),
        };
        verdict::write(&mut comparison, are_chosen);
        let reruns = chosen[0].len() + chosen[1].len() - sides[0].len() - sides[1].len();
        let has_notes = sides.iter().flatten().any(|trial| scales::needs_a_note(trial));
        let mut either_side = if has_notes { sides.concat() } else { Vec::new() };
        either_side.sort_by_key(|trial| (trial.sample, trial.number));
        either_side.dedup_by_key(|trial| trial.number);
        comparison.caveats = [
            Vec::from_iter(Lost::told(
                [&comparison.a, &comparison.b].map(|side| (&*side.name, side.totals.lost)),
            )),
            self.scoring_notes(&either_side),
            caveats::of_settings(&comparison, &named),
            caveats::of_tests(&comparison),
            caveats::of_runs(self, &matches, &unpaired, reruns),
        ]
        .concat();
        comparison
    }

    /// Whether re-runs stand against originals that may have been picked for their scores: all of them failed, all
    /// were right, or they are only some of their conditions' runs. Chance alone moves such scores toward the mean.
    pub(super) fn has_chosen_originals(&self, matches: &[Match]) -> bool {
        if !self.has_reruns {
            return false;
        }
        let side = |side: usize| Vec::from_iter(matches.iter().flat_map(|sides| sides[side].iter().copied()));
        let are_reruns =
            |trials: &Trials| trials.iter().all(|it| self.conditions[self.condition_of(it)].is_rerun);
        let originals = match [side(0), side(1)] {
            [a, b] if are_reruns(&a) == are_reruns(&b) => return false,
            [a, b] => {
                if are_reruns(&a) {
                    b
                } else {
                    a
                }
            }
        };
        let conditions = BTreeSet::from_iter(originals.iter().map(|it| self.condition_of(it)));
        let scores = Vec::from_iter(originals.iter().filter_map(|it| it.score));
        let all =
            self.trials.iter().filter(|it| it.score.is_some() && conditions.contains(&self.condition_of(it)));
        only(scores.iter().map(|score| *score >= 1.0)).is_some() || scores.len() < all.count()
    }

    /// The test of [`Self::compare`] alone, for sides with no re-runs.
    pub(crate) fn test(&self, sides: [&Trials; 2]) -> Option<Test> {
        let rescaled = self.on_one_scale(sides);
        let rescaled = rescaled.as_ref().map(|sides| sides.each_ref().map(Vec::from_iter));
        let sides = rescaled.as_ref().map_or(sides, |[a, b]| [a, b]);
        let (matches, _) = matching::of(self, sides);
        test(sides, &matches, &scores_by_sample(&matches))
    }

    /// The pairs and the unpaired runs of [`Self::compare`], without its statistics.
    pub fn pairs<'a>(&self, chosen: [&Trials<'a>; 2]) -> (Vec<SamplePair>, Vec<&'a Trial>) {
        let [a, b] = chosen.map(|trials| self.without_reruns(trials));
        let (matches, unpaired) = matching::of(self, [&a, &b]);
        let Some(rescaled) = self.on_one_scale([&a, &b]) else {
            return (matches.iter().filter_map(|sides| self.pair(sides)).collect(), unpaired);
        };
        let [a, b] = rescaled.each_ref().map(Vec::from_iter);
        let (matches, _) = matching::of(self, [&a, &b]);
        (matches.iter().filter_map(|sides| self.pair(sides)).collect(), unpaired)
    }

    fn pair(&self, [a, b]: &Match) -> Option<SamplePair> {
        let (cell_a, cell_b) = (Cell::of(a)?, Cell::of(b)?);
        let ids = |side: &Trials| side.iter().map(|trial| trial.id.clone()).collect();
        let is_sure = only(a.iter().chain(b).map(|trial| trial.sure_key)).is_some();
        Some(SamplePair {
            sample: a.iter().chain(b).find_map(|trial| trial.sample_name()),
            condition: self.conditions[self.condition_of(b[0])].title.clone(),
            a: ids(a),
            b: ids(b),
            change: cell_a.shift_to(&cell_b),
            basis: if is_sure { PairBasis::Confirmed } else { PairBasis::Probable },
            conditions: [a, b].map(|side| side.iter().map(|trial| self.condition_of(trial)).collect()),
            cell_a,
            cell_b,
        })
    }
}

/// The one that suits the scores.
fn test(sides: [&Trials; 2], matches: &[Match], scores: &[(f64, f64)]) -> Option<Test> {
    let welch = |sides: [&Trials; 2]| {
        let [a, b] = sides.map(|trials| independent(trials, |trial| trial.score));
        stats::welch_t(&a, &b)
    };
    let is_right_or_wrong =
        |pair: &Match| pair.iter().flatten().filter_map(|it| it.score).all(|it| it.fract() == 0.0);
    match lone_pair(matches).map(|pair| (pair, repeats(pair))) {
        _ if scores.is_empty() => welch(sides),
        Some((pair, Some(repeats))) if is_right_or_wrong(pair) => stats::right_wrong_repeats(repeats),
        Some(([a, b], _)) if a.len().min(b.len()) > 1 => welch([a, b]),
        _ if scores.iter().all(|(a, b)| a.fract() == 0.0 && b.fract() == 0.0) => {
            let [both, broke, fixed, neither] = [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0), (0.0, 0.0)]
                .map(|kind| scores.iter().filter(|scores| **scores == kind).count() as u32);
            stats::paired_right_wrong(both, broke, fixed, neither)
        }
        _ => stats::paired_t(scores),
    }
}

/// The scored pair, if there is just one.
fn lone_pair<'m, 'a>(matches: &'m [Match<'a>]) -> Option<&'m Match<'a>> {
    let mut scored = matches.iter().filter(|sides| sides.iter().all(|side| mean_score(side).is_some()));
    scored.next().filter(|_| scored.next().is_none())
}

/// None if each side has one scored run.
fn repeats(pair: &Match) -> Option<[Successes; 2]> {
    let sides: [Successes; 2] =
        pair.each_ref().map(|side| side.iter().filter_map(|it| it.score).map(Successes::of).sum());
    sides.iter().any(|side| side.tries > 1).then_some(sides)
}

/// Each scored sample's mean on each side. One that is paired under several conditions still counts once.
fn scores_by_sample(matches: &[Match]) -> Vec<(f64, f64)> {
    let scored: Vec<_> =
        matches.iter().filter_map(|[a, b]| Some((a[0].sample, mean_score(a)?, mean_score(b)?))).collect();
    let samples = scored.chunk_by(|a, b| a.0 == b.0);
    samples.filter_map(|all| mean(all.iter().map(|it| it.1)).zip(mean(all.iter().map(|it| it.2)))).collect()
}
