//! Whose scores a figure holds. Scores that measure in different ways are never averaged or set against each other.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::text::counted;
use fathom_trace::{Rescaled, SCORE_ROUNDING, ScoreBasis, Trial, settings};

use super::{Experiment, Trials, mean};
use crate::words::{grouped, listed, percent, some_of};

const MOST_NAMED: usize = 6;

/// What puts some trials on one scale.
#[derive(Clone, Copy)]
struct Remedy {
    /// Which scores give way, where logged ones and Fathom's are not known to agree.
    yielding: Option<Source>,
    /// Several of Fathom's scorers are in use, and one gave partial credit.
    only_full_marks: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Files,
    Fathom,
}

fn source(trial: &Trial) -> Option<Source> {
    match trial.scoring.basis.filter(|_| trial.score.is_some())? {
        ScoreBasis::Logged | ScoreBasis::Field => Some(Source::Files),
        ScoreBasis::Fathom => Some(Source::Fathom),
        ScoreBasis::Verdict => None,
    }
}

/// No answer is wrong on every scale.
fn own_score(trial: &Trial) -> Option<f64> {
    let is_blank = trial.answer.is_none() && trial.lost.is_none();
    trial.scoring.own.or(trial.score.filter(|score| is_blank && *score == 0.0))
}

impl Remedy {
    /// With `may_rescore`, Fathom's scores take the place of the files' if it has them for most.
    fn of(trials: &Trials, may_rescore: bool) -> Option<Self> {
        let from = |wanted| trials.iter().filter(move |trial| source(trial) == Some(wanted));
        from(Source::Fathom).next()?;
        let gaps = from(Source::Files).filter_map(|it| Some((it.score? - it.scoring.own?).abs()));
        let (checked, all) = (gaps.clone().count(), from(Source::Files).count());
        let agree = all == 0 || (checked > 0 && gaps.clone().all(|gap| gap <= SCORE_ROUNDING));
        let yielding = (!agree).then_some(if may_rescore && checked * 2 >= all {
            Source::Files
        } else {
            Source::Fathom
        });
        let own = trials.iter().filter_map(|it| match (source(it)?, yielding) {
            (Source::Files, Some(Source::Files)) => Some((&it.scoring, it.scoring.own?)),
            (Source::Files, _) | (_, Some(Source::Fathom)) => None,
            (Source::Fathom, _) => Some((&it.scoring, it.score?)),
        });
        let scorers = own.clone().filter(|(it, _)| !it.signs.fits_any_scale).map(|(it, _)| &it.scorer);
        let only_full_marks =
            own.clone().any(|(_, score)| score.fract() != 0.0) && BTreeSet::from_iter(scorers).len() > 1;
        (yielding.is_some() || only_full_marks).then_some(Self { yielding, only_full_marks })
    }

    fn apply(self, trial: &mut Trial) {
        match source(trial).filter(|source| Some(*source) == self.yielding) {
            Some(Source::Files) => {
                trial.score = own_score(trial);
                (trial.scoring.basis, trial.scoring.rescaled) =
                    (Some(ScoreBasis::Fathom), Some(Rescaled::ByFathom));
            }
            Some(Source::Fathom) => (trial.score, trial.scoring.rescaled) = (None, Some(Rescaled::LeftOut)),
            None => {}
        }
        if self.only_full_marks && source(trial).is_some() && trial.score.is_some_and(|it| it.fract() != 0.0)
        {
            (trial.score, trial.scoring.lost_credit) = (Some(0.0), true);
        }
    }

    fn applied(self, trial: &Trial) -> Trial {
        let mut trial = trial.clone();
        self.apply(&mut trial);
        trial
    }
}

/// Within a condition, the logged scores stand.
pub(super) fn settle(trials: &mut [Trial], condition_of_setup: &[usize]) {
    let mut conditions: BTreeMap<_, Vec<&Trial>> = BTreeMap::new();
    trials.iter().for_each(|it| conditions.entry(condition_of_setup[it.setup]).or_default().push(it));
    let remedies = conditions.into_iter().filter_map(|(at, trials)| Some((at, Remedy::of(&trials, false)?)));
    let remedies = BTreeMap::from_iter(remedies);
    for trial in trials {
        if let Some(remedy) = remedies.get(&condition_of_setup[trial.setup]) {
            remedy.apply(trial);
        }
    }
}

/// What [`Experiment::new`] does to the scores of one condition's trials.
pub fn settle_condition(trials: &mut [Trial]) {
    if let Some(remedy) = Remedy::of(&Vec::from_iter(&*trials), false) {
        trials.iter_mut().for_each(|trial| remedy.apply(trial));
    }
}

impl Experiment {
    fn has_own_score<'s, 't: 's>(&self, mut trials: impl Iterator<Item = &'s &'t Trial>) -> bool {
        self.has_own_scores && trials.any(|trial| trial.is_own_score())
    }

    /// The sides of a comparison on one scale. None if they are on one already.
    pub(super) fn on_one_scale(&self, sides: [&Trials; 2]) -> Option<[Vec<Trial>; 2]> {
        self.has_own_score(sides.iter().copied().flatten()).then_some(())?;
        let remedy = Remedy::of(&sides.map(|side| self.without_reruns(side)).concat(), true)?;
        Some(sides.map(|side| side.iter().map(|trial| remedy.applied(trial)).collect()))
    }

    /// The trials of a figure, with each dataset's on one scale. None if they are already. A re-run rescores nothing.
    pub fn each_dataset_on_one_scale(&self, trials: &Trials) -> Option<Vec<Trial>> {
        self.has_own_score(trials.iter()).then_some(())?;
        let condition = |trial: &Trial| &self.conditions[self.condition_of(trial)];
        let mut datasets: BTreeMap<_, Vec<&Trial>> = BTreeMap::new();
        trials
            .iter()
            .for_each(|it| datasets.entry(condition(it).value(settings::DATASET)).or_default().push(it));
        let remedies = BTreeMap::from_iter(datasets.into_iter().filter_map(|(dataset, trials)| {
            let may_rescore = trials.iter().any(|it| it.is_own_score() && !condition(it).is_rerun);
            Some((dataset, Remedy::of(&trials, may_rescore)?))
        }));
        let rescaled = |trial: &&Trial| match remedies.get(&condition(trial).value(settings::DATASET)) {
            Some(remedy) => remedy.applied(trial),
            None => Trial::clone(trial),
        };
        (!remedies.is_empty()).then(|| trials.iter().map(rescaled).collect())
    }

    /// For a table with a mean for each condition.
    pub fn scoring_notes_by_condition(&self, trials: &Trials) -> Vec<String> {
        let mut notes = self.scoring_notes(trials);
        notes.extend(Remedy::of(trials, true).map(|_| {
            "These conditions are not all scored in one way. A comparison or a figure puts them on one scale first.".into()
        }));
        notes
    }

    /// Which of the scores are not the logged ones, and which runs a mean lacks for that reason.
    pub fn scoring_notes(&self, trials: &Trials) -> Vec<String> {
        if !trials.iter().any(|trial| needs_a_note(trial)) {
            return Vec::new();
        }
        let told = |holds: &dyn Fn(&Trial) -> bool, text: &dyn Fn(String) -> String| {
            let count = trials.iter().filter(|trial| holds(trial)).count();
            (count > 0).then(|| text(counted(count, "run")))
        };
        let is_rescored = |it: &Trial| it.scoring.rescaled == Some(Rescaled::ByFathom);
        let is_own = |it: &Trial| it.is_own_score() && !is_rescored(it);
        let is_chosen = |it: &Trial| is_own(it) && it.scoring.logged.is_some();
        let is_from = |it: &Trial, basis| it.score.is_some() && it.scoring.basis == Some(basis);
        let scorers = || {
            let names =
                trials.iter().filter(|it| is_chosen(it)).filter_map(|it| it.scoring.scorer.as_deref());
            listed(&Vec::from_iter(BTreeSet::from_iter(names).into_iter().map(str::to_owned)), " and ")
        };
        let notes = [
            told(&|it| is_own(it) && !is_chosen(it), &|runs| {
                format!("Fathom scored {runs} that had no logged score.")
            }),
            told(&is_chosen, &|runs| {
                format!("By choice, Fathom’s scores ({}) count for {runs} with a logged score.", scorers())
            }),
            told(&|it| is_from(it, ScoreBasis::Field), &|runs| {
                format!("By choice, a field is the score of {runs}.")
            }),
            told(&|it| is_from(it, ScoreBasis::Verdict), &|runs| {
                format!("A reviewer’s verdict is the score of {runs}.")
            }),
            told(&is_rescored, &|runs| {
                format!(
                    "To keep to one scale, Fathom also scored {runs} with a logged score, as the two ways of scoring disagree."
                )
            }),
            self.as_logged(trials),
            told(&|it| it.scoring.rescaled == Some(Rescaled::LeftOut), &|runs| {
                format!(
                    "Fathom’s own score is left out for {runs}, as it is not known to agree with the logged ones."
                )
            }),
            told(&|it| it.scoring.lost_credit, &|runs| {
                format!(
                    "Several scorers are in use, so only full marks count, and not the partial credit of {runs}."
                )
            }),
            told(&|it| it.score.is_none() && it.scoring.signs.is_unsure, &|runs| {
                format!(
                    "Fathom cannot be sure of the answer of {runs}, which no mean includes. Choose a scorer to score all."
                )
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    fn as_logged(&self, trials: &Trials) -> Option<String> {
        trials.iter().find(|trial| is_replaced(trial))?;
        let conditions = self.by_condition(trials);
        let groups = BTreeSet::from_iter(conditions.keys().map(|at| self.conditions[*at].group));
        let figures = Vec::from_iter(conditions.iter().filter_map(|(at, trials)| {
            let (condition, logged) = (&self.conditions[*at], percent(logged_mean(trials)?));
            let name = if groups.len() == 1 { &condition.label } else { &condition.title };
            Some(if conditions.len() == 1 { logged } else { format!("{logged} for {name}") })
        }));
        Some(match figures.len() > MOST_NAMED {
            true => format!(
                "As logged, {} conditions score: {}.",
                grouped(figures.len()),
                some_of(&figures, MOST_NAMED)
            ),
            false => format!("As logged: {}.", listed(&figures, " and ")),
        })
    }
}

/// False of a trial that no note on scoring would count.
pub(super) fn needs_a_note(trial: &Trial) -> bool {
    let scoring = &trial.scoring;
    scoring.basis != Some(ScoreBasis::Logged)
        || scoring.rescaled.is_some()
        || scoring.lost_credit
        || (scoring.signs.is_unsure && trial.score.is_none())
}

fn is_replaced(trial: &Trial) -> bool {
    trial.scoring.logged.is_some() && trial.scoring.basis != Some(ScoreBasis::Logged)
}

/// The mean of the logged scores, if another score has taken the place of one.
pub(super) fn logged_mean(trials: &Trials) -> Option<f64> {
    trials.iter().find(|trial| is_replaced(trial))?;
    mean(super::totals::independent(trials, |trial| trial.scoring.logged))
}
