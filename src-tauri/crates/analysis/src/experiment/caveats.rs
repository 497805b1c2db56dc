//! What a reader should know before quoting a comparison.

use fathom_trace::text::{counted, one_line};
use fathom_trace::{Trial, settings};
use rustc_hash::FxHashSet;

use super::matching::Match;
use super::{Comparison, Difference, Experiment, Trials};
use crate::words::{self, grouped, listed, percent, some_of};

impl Difference {
    /// "step cap (10 against 30)"
    pub fn phrase(&self) -> String {
        let values =
            |values: &[String]| some_of(&Vec::from_iter(values.iter().map(|it| one_line(it, 40))), 2);
        match self.name.as_str() {
            settings::SYSTEM_PROMPT => words::setting(&self.name),
            name => format!("{} ({} against {})", words::setting(name), values(&self.a), values(&self.b)),
        }
    }
}

/// `named` are the settings that chose the sides.
pub(super) fn of_settings(it: &Comparison, named: &[String]) -> Vec<String> {
    let (certain, doubtful): (Vec<_>, Vec<_>) = it.differences.iter().partition(|it| it.is_certain);
    let phrases: Vec<_> = certain.iter().map(|it| it.phrase()).collect();
    let differing = certain.first().and_then(|subject| {
        if named.contains(&subject.name) {
            let (subject, others) = (words::setting(&subject.name), listed(&phrases[1..], " and "));
            (!others.is_empty()).then(|| format!("Besides {subject}, the sides differ in {others}."))
        } else {
            Some(format!("The sides differ in {}.", listed(&phrases, " and ")))
        }
    });
    let doubtful = listed(&Vec::from_iter(doubtful.iter().map(|it| words::setting(&it.name))), " and ");
    let doubtful = (!doubtful.is_empty()).then(|| format!("Only one side records its {doubtful}."));
    let depths = certain.iter().filter(|it| it.name == settings::DEPTH).flat_map(|it| [&it.a, &it.b]);
    let unused = [&it.a, &it.b].into_iter().zip(depths).filter(|(side, depths)| {
        depths.iter().all(|depth| depth.parse().is_ok_and(|depth: u32| depth >= 2))
            && side.totals.logged > 0
            && side.totals.recursed == 0
    });
    let unused = unused.map(|(side, _)| {
        let logs = counted(side.totals.logged as usize, "logged run");
        format!("{} started no nested run in {logs}, so its extra depth went unused.", side.name)
    });
    differing.into_iter().chain(doubtful).chain(unused).collect()
}

pub(super) fn of_tests(it: &Comparison) -> Vec<String> {
    let (pairs, samples) = (it.scored_pairs() as usize, it.scored_samples as usize);
    let pooled = (samples < pairs).then(|| {
        let (pairs, samples) = (counted(pairs, "pair"), counted(samples, "sample"));
        format!(
            "The {pairs} are of {samples} under several conditions, and the test counts each sample once."
        )
    });
    let whole = it.a.totals.score.zip(it.b.totals.score).filter(|_| pairs > 0 && it.unpaired_runs > 0);
    let caveats = [
        pooled,
        (pairs == 0 && it.test.is_some())
            .then(|| "No sample is scored on both sides, so the gap may come from the samples.".into()),
        (samples == 1).then(|| "This is one sample, and says nothing of others.".into()),
        whole.map(|(a, b)| {
            let (a, b) = (percent(a.mean), percent(b.mean));
            format!("With the unpaired runs, {} scores {a} and {} {b}.", it.a.name, it.b.name)
        }),
    ];
    caveats.into_iter().flatten().collect()
}

pub(super) fn of_runs(
    experiment: &Experiment,
    matches: &[Match],
    unpaired: &Trials,
    reruns: usize,
) -> Vec<String> {
    let side = |side: usize| matches.iter().flat_map(move |sides| &sides[side]);
    let numbers: FxHashSet<_> = side(0).map(|trial| trial.number).collect();
    let samples: FxHashSet<_> = side(0).map(|trial| trial.sample).collect();
    let has_pair = |trial: &&&Trial| samples.contains(&trial.sample);
    let is_probable = |[a, b]: &&Match| a.iter().chain(b).any(|trial| trial.sure_key != a[0].sure_key);
    let is_mixed = |side: &Vec<&Trial>| {
        side.iter().any(|it| experiment.condition_of(it) != experiment.condition_of(side[0]))
    };
    let is_rerun = |trial: &Trial| experiment.conditions[experiment.condition_of(trial)].is_rerun;
    let is_of_reruns = |at: usize| experiment.has_reruns && side(at).any(|trial| is_rerun(trial));
    let told = |count: usize, text: &str| (count > 0).then(|| format!("{text}: {}.", grouped(count)));
    let caveats = [
        matches.iter().flatten().any(|repeats| repeats.len() > 1).then(|| {
            "A sample's repeats count once: by majority for broke and fixed, and by their mean for the score.".into()
        }),
        told(
            matches.iter().filter(|sides| sides.iter().any(is_mixed)).count(),
            "Pairs in which runs of several conditions count as repeats",
        ),
        told(side(1).filter(|trial| numbers.contains(&trial.number)).count(), "Runs that are on both sides"),
        told(unpaired.iter().filter(has_pair).count(), "Runs left unpaired as a closer condition has their sample"),
        told(matches.iter().filter(is_probable).count(), "Pairs that are only probably of one sample"),
        told(reruns, "Re-runs left out"),
        (is_of_reruns(0) != is_of_reruns(1)).then(|| {
            "A side is made of re-runs. If failures were picked to run again, chance alone will fix some.".into()
        }),
    ];
    caveats.into_iter().flatten().collect()
}
