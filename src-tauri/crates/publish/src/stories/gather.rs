//! Gathers what a draft is made from.

use std::collections::HashSet;

use fathom_analysis::detect::DETECTORS;
use fathom_analysis::experiment::{Experiment, Lost, Shift};
use fathom_story::draft::{Cause, FindingInput, PairInput, Peers, RunInput, Share};
use fathom_study::labels::starting_codebook;
use fathom_study::{Error, FlagView, FullComparison, LoadedRun, Result};
use fathom_trace::text::counted;
use fathom_trace::{CauseBasis, Remark, ScoreBasis, Trial};

use crate::{FigureKind, Publisher};

fn condition_of(experiment: &Experiment, run: &str) -> Option<usize> {
    experiment.trials.iter().find(|trial| trial.id == run).map(|trial| experiment.condition_of(trial))
}

fn count(trials: &[&Trial], holds: impl Fn(&Trial) -> bool) -> u32 {
    trials.iter().filter(|trial| holds(trial)).count() as u32
}

/// The name by which a draft looks up a code's lay words. Those do not hold once the user has retitled it.
pub(super) fn told_as<'a>(code: &'a str, title: &str) -> &'a str {
    let is_retitled = starting_codebook().iter().any(|it| it.name == code && it.title != title);
    if is_retitled { "" } else { code }
}

impl Publisher {
    pub(super) fn input(&self, id: &str) -> Result<RunInput> {
        let (loaded, review, codes) = (self.study.load(id)?, self.study.review_of(id)?, self.study.codes()?);
        let all = self.study.whole_experiment()?;
        let marks = Vec::from_iter(review.marks.iter().filter(|mark| !mark.removed));
        let dismissed = Vec::from_iter(marks.iter().filter_map(|mark| match &mark.remark {
            Remark::FlagRejected { code }
            | Remark::Absent { code, .. }
            | Remark::Ruling { code, applies: false } => Some(codes.current(code)),
            _ => None,
        }));
        // A draft knows the detectors by their first names, whatever their codes are called now.
        let detectors = || DETECTORS.iter().map(|detector| detector.code);
        let rejected =
            Vec::from_iter(detectors().filter(|it| dismissed.contains(&codes.current(it))).map(String::from));
        let flags = review
            .flags
            .iter()
            .filter(|it| !it.is_judged)
            .filter(|it| detectors().any(|name| name == it.detector) && !rejected.contains(&it.detector));
        let flags = Vec::from_iter(flags);
        let is_overruled = |code: &str| {
            marks.iter().any(|it| matches!(&it.remark, Remark::Ruling { code: ruled, applies: false } if codes.current(ruled) == code))
        };
        let labels =
            self.study.labels_of(&loaded)?.into_iter().filter(|it| !it.detached && !is_overruled(&it.code));
        let labels =
            Vec::from_iter(labels.filter_map(|it| Some((codes.0[codes.row(&it.code)?].code.clone(), it))));
        let causes = self.causes(&loaded, &flags)?;
        let pins = marks.iter().filter_map(|mark| match &mark.remark {
            Remark::DecisiveStep { step, tested } => Some((mark.author == review.author, step, *tested)),
            _ => None,
        });
        let pin = pins.max_by_key(|(is_own, _, tested)| (*is_own, tested.is_some()));
        let colour = |run: &str| Some(all.conditions[condition_of(&all, run)?].colour);
        // A live re-run has no condition yet, and must not look like the run that it is watched beside.
        let beside_parent = || Some(colour(loaded.summary.parent.as_deref()?)? + 1);
        Ok(RunInput {
            summary: loaded.summary.clone(),
            run: loaded.run.clone(),
            is_live: loaded.number.is_none(),
            colour: colour(&loaded.summary.id).or_else(beside_parent).unwrap_or_default(),
            spending: self.study.spent(&loaded)?,
            flags: flags.iter().map(|it| it.detector.clone()).collect(),
            causes,
            reading: loaded.reading_map().cloned(),
            evidence: loaded.evidence.clone(),
            labels,
            decisive_step: pin.map(|(_, step, _)| step.clone()),
            step_test: pin.and_then(|(.., tested)| tested),
            is_score_disputed: marks.iter().any(|mark| matches!(mark.remark, Remark::ScoreIsWrong { .. })),
            peers: Peers::default(),
            rejected,
        })
    }

    /// Its likeliest cause, and then those of the rules' `flags` that are ranked as causes.
    fn causes(&self, run: &LoadedRun, flags: &[&FlagView]) -> Result<Vec<Cause>> {
        let (likeliest, codes) = (self.study.cause(run)?, self.study.codes()?);
        if likeliest.is_none() && run.summary.score.is_some() {
            return Ok(Vec::new());
        }
        let mut others =
            Vec::from_iter(flags.iter().filter(|flag| {
                flag.rank.is_some() && likeliest.as_ref().is_none_or(|it| it.code != flag.code)
            }));
        others.sort_by_key(|flag| flag.rank);
        let others = others.into_iter().filter_map(|flag| {
            let code = &codes.0[codes.row(&flag.code)?].code;
            Some(Cause {
                step: flag.step.clone(),
                span: flag.span.clone(),
                evidence: Some(flag.evidence.clone()),
                ..Cause::of_code(&flag.detector, &code.title, &code.definition)
            })
        });
        let others = Vec::from_iter(others);
        let likeliest = likeliest.map(|it| {
            let name = if it.basis == CauseBasis::Rule { &it.by } else { told_as(&it.code, &it.title) };
            Cause {
                basis: it.basis,
                step: it.step.clone(),
                span: it.span.clone(),
                evidence: it.evidence.clone(),
                ..Cause::of_code(name, &it.title, &it.definition)
            }
        });
        Ok(likeliest.into_iter().chain(others).collect())
    }

    pub(super) fn input_with_peers(&self, id: &str) -> Result<RunInput> {
        let (mut input, experiment) = (self.input(id)?, &*self.study.whole_experiment()?);
        let Some(at) = condition_of(experiment, &input.summary.id) else { return Ok(input) };
        let trials = Vec::from_iter(experiment.trials.iter().filter(|it| experiment.condition_of(it) == at));
        let same_cause = match &input.summary.cause {
            Some(code) => {
                let [alike] =
                    self.study.select([&format!("cause:{code} {}", experiment.query_for(&[at]))])?;
                count(&trials, |it| alike.contains(it))
            }
            None => 0,
        };
        input.peers = Peers {
            title: experiment.conditions[at].title.clone(),
            scored: count(&trials, |it| it.score.is_some()),
            right: count(&trials, |it| it.score >= Some(1.0)),
            own_scored: count(&trials, Trial::is_own_score),
            verdicts: count(&trials, |it| it.scoring.basis == Some(ScoreBasis::Verdict)),
            lost: Lost::among(&trials),
            same_cause,
        };
        Ok(input)
    }

    pub(super) fn pair_input(&self, a: &str, b: &str) -> Result<PairInput> {
        let (view, experiment) = (self.study.diff(a, b)?, &*self.study.whole_experiment()?);
        // People re-run failures, so a comparison with re-runs would mislead.
        let condition = |run| condition_of(experiment, run).filter(|at| !experiment.conditions[*at].is_rerun);
        let sides = condition(a).zip(condition(b)).filter(|(a, b)| a != b);
        let compared =
            sides.map(|(a, b)| self.study.compare(&experiment.query_for(&[a]), &experiment.query_for(&[b])));
        let (comparison, pairs) = compared.transpose()?.map(|it| (it.comparison, it.pairs)).unzip();
        let holds = |ids: &[String], run: &str| ids.iter().any(|id| id == run);
        let own_sample = pairs.into_iter().flatten().find(|pair| holds(&pair.a, a) && holds(&pair.b, b));
        Ok(PairInput { diff: view.diff, basis: view.pairing, comparison, own_sample })
    }

    pub(super) fn finding_input(&self, query: &str, place: u32) -> Result<FindingInput> {
        let findings = self.study.findings(query)?;
        let missing = || {
            Error::not_found(format!(
                "There is no such finding: these runs have {}.",
                counted(findings.len(), "finding")
            ))
        };
        let finding = findings.get(place as usize).ok_or_else(missing)?.clone();
        let [selection] = self.study.select([query])?;
        let (experiment, own) = (&selection.experiment, HashSet::<&String>::from_iter(&finding.runs));
        let mut conditions = experiment.by_condition(&selection.trials());
        conditions.retain(|_, trials| trials.iter().any(|trial| own.contains(&trial.id)));
        let shares = conditions.iter().map(|(at, trials)| Share {
            title: experiment.conditions[*at].title.clone(),
            colour: experiment.conditions[*at].colour,
            count: count(trials, |it| own.contains(&it.id)),
            runs: trials.len() as u32,
            logged: count(trials, |it| it.has_steps),
            showing_depth: count(trials, |it| it.deepest_level.is_some()),
        });
        // These put first the comparison that their words are about.
        let most_links = if finding.settings.is_empty() { usize::MAX } else { 1 };
        let compared = finding
            .comparisons
            .iter()
            .take(most_links)
            .map(|link| Ok((link.title.clone(), self.study.compare(&link.a, &link.b)?)));
        let gap =
            |(_, it): &(String, FullComparison)| it.comparison.test.map_or(0.0, |test| test.difference.abs());
        let widest =
            compared.collect::<Result<Vec<_>>>()?.into_iter().rev().max_by(|a, b| gap(a).total_cmp(&gap(b)));
        let sides = finding.comparisons.iter().flat_map(|link| [&link.a, &link.b]);
        let (figure, examples) = match (finding.kind.as_str(), &widest) {
            ("outlier", _) => {
                let kind =
                    if finding.title.ends_with("time") { FigureKind::Time } else { FigureKind::Tokens };
                let mut shown = Vec::new();
                for side in sides {
                    let [side] = self.study.select([side])?;
                    shown.extend(experiment.by_condition(&side.trials()).into_keys());
                }
                let query = fathom_study::experiment::within(query, &experiment.query_for(&shown));
                (Some((self.plot(kind, &query)?.figure, Vec::new())), finding.runs.clone())
            }
            (_, Some((_, widest))) => {
                // An example of a gap must go the same way.
                let is_lower = widest.comparison.test.is_some_and(|test| test.difference < 0.0);
                let wanted = if is_lower { Shift::Broke } else { Shift::Fixed };
                let fits = |it: Shift| it == wanted || (it != Shift::Same && finding.kind != "gap");
                let changed = widest.pairs.iter().find(|pair| pair.change.is_some_and(fits));
                let runs = changed.map(|pair| vec![pair.cell_a.run.clone(), pair.cell_b.run.clone()]);
                (
                    self.plot_and_scoring(FigureKind::Score, &finding.query)
                        .ok()
                        .map(|(plot, scoring)| (plot.figure, scoring)),
                    runs.unwrap_or_default(),
                )
            }
            (_, None) => (None, Vec::from_iter(finding.runs.first().cloned())),
        };
        Ok(FindingInput {
            shares: shares.collect(),
            scoring: experiment.scoring_notes(&Vec::from_iter(
                selection
                    .trials()
                    .into_iter()
                    .filter(|it| conditions.contains_key(&experiment.condition_of(it))),
            )),
            is_cut_off: findings
                .iter()
                .any(|it| it.kind == "token-cap" && it.runs.iter().any(|run| own.contains(run))),
            comparison: widest.map(|(title, it)| (title, it.comparison)),
            figure,
            examples: examples.iter().map(|run| self.input(run)).collect::<Result<_>>()?,
            finding: finding.clone(),
        })
    }
}
