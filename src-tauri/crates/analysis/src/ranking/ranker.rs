//! Weighs features by a few examples, and scores every run.
//!
//! With ten examples and hundreds of features, a fitted model learns noise. So each feature is taken as a rival
//! account of the code, and weighs more the less likely the examples would be to agree on it by chance.

use super::{Feature, Kind, Runs, Subject};
use crate::experiment::Experiment;
use crate::words::listed;

/// The rate among all runs counts as this many examples beside the "no" examples, and as one beside the "yes".
const PRIOR_NOES: f64 = 3.0;
/// Features overlap, so their likelihood ratios are raised to this power, and to a lower one with more examples.
const TEMPERING: f64 = 0.5;
const FEW_EXAMPLES: f64 = 3.0;
/// To lack something says less than to have it.
const LACKING: f64 = 0.5;
/// Words come in phrases, and a phrase must not count once for each of them.
const MOST_WORDS: usize = 5;
/// The examples whose conditions and samples are looked at.
const MOST_PEER_GROUPS: usize = 32;
const MOST_REASONS: usize = 3;
/// A reason adds at least this share of what the first adds.
const LEAST_REASON: f64 = 0.2;

/// Each run's condition and sample.
pub struct Population {
    pub conditions: Vec<usize>,
    pub samples: Vec<usize>,
}

impl Population {
    pub fn of(experiment: &Experiment) -> Self {
        let (conditions, samples) =
            experiment.trials.iter().map(|it| (experiment.condition_of(it), it.sample)).unzip();
        Self { conditions, samples }
    }
}

pub struct Examples {
    pub yes: Runs,
    no: Runs,
    /// The other runs of each "yes" example's condition, and of its sample.
    peers: [Vec<Runs>; 2],
}

impl Examples {
    pub fn new(population: &Population, yes: &[usize], no: &[usize]) -> Self {
        let count = population.samples.len();
        let set = |runs: &mut dyn Iterator<Item = usize>| {
            let mut set = Runs::with_capacity(count);
            set.extend(runs);
            set
        };
        let peers = [&population.conditions, &population.samples].map(|groups| {
            let spread = yes.iter().step_by(yes.len().div_ceil(MOST_PEER_GROUPS).max(1));
            spread
                .map(|own| set(&mut (0..count).filter(|run| groups[*run] == groups[*own] && run != own)))
                .collect()
        });
        Self { yes: set(&mut yes.iter().copied()), no: set(&mut no.iter().copied()), peers }
    }

    /// The other runs of the "yes" examples' samples.
    pub fn same_sample(&self) -> Runs {
        let mut all = Runs::with_capacity(self.yes.len());
        self.peers[1].iter().for_each(|peers| all.union_with(peers));
        all
    }
}

/// How far a kind of feature is trusted.
struct Trust {
    prior: f64,
    /// How much is discounted of what the examples' conditions or samples would give them anyway.
    discount: f64,
    /// Among thousands of words, some rare ones are shared by chance.
    least_rate: f64,
    /// Runs that are taken to lack it, as notes are few and on chosen runs.
    unseen: f64,
}

impl Kind {
    fn trust(self, yes: f64, sharing: f64) -> Trust {
        let usual = Trust { prior: 1.0, discount: 0.5, least_rate: 0.002, unseen: 0.0 };
        let of_words = Trust { discount: 1.0, least_rate: 0.02, ..usual };
        match self {
            Self::Behaviour | Self::Flag => usual,
            Self::Value => Trust { prior: 0.5, discount: 1.0, ..usual },
            Self::OwnFlag => Trust { prior: 3.0, discount: 0.0, ..usual },
            Self::Word if yes < 2.0 => Trust { prior: 0.05, ..of_words },
            Self::Word => Trust { prior: 0.2 * (sharing / yes).powi(2), ..of_words },
            Self::QuotedWord => Trust { prior: 0.5, ..of_words },
            Self::Note => Trust { prior: 3.0, discount: 0.0, unseen: 10.0, ..of_words },
        }
    }
}

struct Weighted<'a> {
    feature: &'a Feature,
    /// The examples tend to have it, and not to lack it.
    is_for: bool,
    /// The share of all runs that are on the examples' side of it.
    rate: f64,
    /// Its logarithm, until all are known.
    weight: f64,
}

impl<'a> Weighted<'a> {
    /// None if it tells nothing.
    fn new(feature: &'a Feature, examples: &Examples) -> Option<Self> {
        let (having, known) = (feature.has.count_ones(..) as f64, feature.known.count_ones(..) as f64);
        let ((in_yes, yes), (in_no, no)) = (feature.count_in(&examples.yes), feature.count_in(&examples.no));
        let trust = feature.kind.trust(yes, in_yes);
        let rate =
            ((having + 0.5) / (known + 1.0 + trust.unseen)).clamp(trust.least_rate, 1.0 - trust.least_rate);
        let gap = (in_yes + rate) / (yes + 1.0) - (in_no + PRIOR_NOES * rate) / (no + PRIOR_NOES);
        let is_for = gap > 0.0;
        let side = |part: f64, whole: f64| if is_for { part } else { whole - part };
        let (in_yes, in_no, rate) = (side(in_yes, yes), side(in_no, no), side(rate, 1.0));
        let is_word = matches!(feature.subject, Subject::Words | Subject::Notes);
        let is_constant = having == known && feature.kind != Kind::Note || having == 0.0;
        if in_yes == 0.0 || is_constant || (is_word && (!is_for || having == in_yes + in_no)) {
            return None;
        }
        let among = |groups: &Vec<Runs>| {
            let counts = groups.iter().map(|peers| feature.count_in(peers));
            counts.map(|(has, known)| (side(has, known) + rate) / (known + 1.0)).sum::<f64>()
                / groups.len() as f64
        };
        let of_peers = examples.peers.iter().map(among).fold(rate, f64::max);
        let by_design = rate + trust.discount * (of_peers - rate);
        let of_noes = (in_no + PRIOR_NOES * rate) / (no + PRIOR_NOES);
        let chance = by_design.max(of_noes);
        let of_yeses = (in_yes + chance) / (yes + 1.0);
        let evidence = log_ratio(in_yes, yes, of_yeses.max(chance), chance)
            + log_ratio(in_no, no, of_noes.min(rate), rate);
        let size =
            gap.abs() * trust.prior * (1.0 - by_design) / (1.0 - rate) * if is_for { 1.0 } else { LACKING };
        let power = TEMPERING * (FEW_EXAMPLES / examples.yes.count_ones(..) as f64).min(1.0).sqrt();
        Some(Self { feature, is_for, rate, weight: size.ln() + power * evidence })
            .filter(|it| it.weight.is_finite())
    }

    fn term(&self, run: usize) -> f64 {
        self.feature.of(run).map_or(0.0, |has| self.weight * (f64::from(has == self.is_for) - self.rate))
    }
}

/// How much likelier `hits` of `tries` are at `rate` than at `other`, as a logarithm.
fn log_ratio(hits: f64, tries: f64, rate: f64, other: f64) -> f64 {
    hits * (rate / other).ln() + (tries - hits) * ((1.0 - rate) / (1.0 - other)).ln()
}

/// One thing that a run has in common with the examples.
pub struct Reason<'a> {
    /// Of one subject, the weightiest first.
    pub features: Vec<&'a Feature>,
    /// The run has the first of them, and does not lack it.
    pub is_present: bool,
    adds: f64,
}

impl Reason<'_> {
    pub fn text(&self) -> String {
        let words = || {
            let quoted = self.features.iter().take(MOST_REASONS).map(|it| format!("“{}”", it.wording[0]));
            listed(&Vec::from_iter(quoted), " and ")
        };
        match self.features[0].subject {
            Subject::Words => format!("has {} in its text", words()),
            Subject::Notes => format!("has {} in a note", words()),
            _ => self.features[0].wording[usize::from(!self.is_present)].clone(),
        }
    }
}

pub struct Ranker<'a> {
    /// The weightiest first.
    weighted: Vec<Weighted<'a>>,
}

impl<'a> Ranker<'a> {
    pub fn new(features: impl IntoIterator<Item = &'a Feature>, examples: &Examples) -> Self {
        let mut weighted = Vec::from_iter(features.into_iter().filter_map(|it| Weighted::new(it, examples)));
        weighted.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for subject in [Subject::Words, Subject::Notes] {
            let mut places = 0..MOST_WORDS;
            weighted.retain(|it| it.feature.subject != subject || places.next().is_some());
        }
        let most = weighted.first().map_or(0.0, |it| it.weight);
        weighted.iter_mut().for_each(|it| it.weight = (it.weight - most).exp());
        Self { weighted }
    }

    /// Above 0 for a run that is more like the examples than the usual run is.
    pub fn score(&self, run: usize) -> f64 {
        self.weighted.iter().map(|it| it.term(run)).sum()
    }

    /// What adds most to a run's score, the largest first.
    pub fn reasons(&self, run: usize) -> Vec<Reason<'a>> {
        let mut terms =
            Vec::from_iter(self.weighted.iter().map(|it| (it.term(run), it)).filter(|it| it.0 > 0.0));
        let largest = terms.iter().map(|it| it.0).fold(0.0, f64::max);
        terms.retain(|it| it.0 >= LEAST_REASON * largest);
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut reasons: Vec<Reason> = Vec::new();
        for (adds, &Weighted { feature, is_for, .. }) in terms {
            match reasons.iter_mut().find(|it| it.features[0].subject == feature.subject) {
                Some(reason) => {
                    reason.features.push(feature);
                    reason.adds += adds;
                }
                None => reasons.push(Reason { features: vec![feature], is_present: is_for, adds }),
            }
        }
        reasons.sort_by(|a, b| b.adds.total_cmp(&a.adds));
        let least = reasons.first().map_or(0.0, |first| LEAST_REASON * first.adds);
        reasons.into_iter().take_while(|it| it.adds >= least).take(MOST_REASONS).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const COUNT: usize = 60;

    /// Three conditions of twenty samples.
    fn examples(yes: &[usize], no: &[usize]) -> Examples {
        let (conditions, samples) = (0..COUNT).map(|run| (run / 20, run % 20)).unzip();
        Examples::new(&Population { conditions, samples }, yes, no)
    }

    fn feature(name: &str, has: impl Fn(usize) -> Option<bool>) -> Feature {
        let values = (0..COUNT).filter_map(|run| Some((run, has(run)?)));
        Feature::new(
            Kind::Behaviour,
            Subject::Other(name.into()),
            [name, &format!("not {name}")],
            COUNT,
            values,
        )
    }

    fn why(ranker: &Ranker, run: usize) -> Vec<String> {
        ranker.reasons(run).iter().map(Reason::text).collect()
    }

    #[test]
    fn what_the_examples_condition_gives_them_anyway_counts_less() {
        let features = [feature("style", |run| Some(run < 20)), feature("slip", |run| Some(run % 3 == 0))];
        let ranker = Ranker::new(&features, &examples(&[0, 3, 6], &[]));
        assert!(ranker.score(42) > ranker.score(1));
        assert_eq!(why(&ranker, 9)[0], "slip");
    }

    #[test]
    fn a_no_turns_the_ranking_away_from_what_it_shares_with_the_yes() {
        let features =
            [feature("rare", |run| Some(run % 7 == 0)), feature("usual", |run| Some(run % 3 == 0))];
        let leads = |no: &[usize]| {
            let ranker = Ranker::new(&features, &examples(&[0], no));
            ranker.score(49) > ranker.score(51)
        };
        assert!(leads(&[]) && !leads(&[7, 14]));
    }

    #[test]
    fn what_a_log_cannot_tell_is_no_reason_and_ranks_between() {
        let features = [feature("asked", |run| (run < 50).then_some(run % 7 > 0))];
        let ranker = Ranker::new(&features, &examples(&[0, 7], &[1]));
        assert!(ranker.score(14) > ranker.score(55) && ranker.score(55) > ranker.score(2));
        assert_eq!([14, 55].map(|run| why(&ranker, run)), [vec!["not asked"], vec![]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn a_reason_is_true_of_the_run_and_of_an_example(
            table in prop::collection::vec(prop::collection::vec(any::<Option<bool>>(), COUNT), 1..8),
            yes in 1..30_usize,
            no in 0..30_usize,
        ) {
            let features = Vec::from_iter(table.iter().enumerate().map(|(at, it)| feature(&at.to_string(), |run| it[run])));
            let (yes, no) = (Vec::from_iter(0..yes), Vec::from_iter(30..30 + no));
            let ranker = Ranker::new(&features, &examples(&yes, &no));
            for run in 0..COUNT {
                prop_assert!(ranker.score(run).is_finite());
                for Reason { features, is_present, .. } in ranker.reasons(run) {
                    prop_assert_eq!(features[0].of(run), Some(is_present));
                    prop_assert!(yes.iter().any(|example| features[0].of(*example) == Some(is_present)));
                }
            }
        }
    }
}
