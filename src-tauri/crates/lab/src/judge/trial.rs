//! The judge against the runs that people have reviewed.

use fathom_analysis::coding::{Accuracy, Coded};
use fathom_analysis::stats::cohens_kappa;
use fathom_study::experiment::Selection;
use fathom_study::review::Coding;
use fathom_study::verdict::Verdict;
use fathom_trace::text::counted;
use fathom_trace::{Key, Trial};

use super::Subject;
use super::setup::Judge;
use crate::{JudgeAccuracy, JudgeDisagreement, JudgeTrial};

/// With fewer runs than this, the notes say that the figures are rough.
const FEW_RUNS: usize = 30;

/// The reviewed runs that a judge may be tried on.
pub struct Reviews<'a> {
    judge: &'a Judge,
    selection: &'a Selection,
    author: Option<&'a str>,
    codes: Vec<&'a str>,
    runs: Vec<(&'a Trial, &'a Coded)>,
    /// Runs that are left out because the judge is shown an example from them.
    pub examples: usize,
}

impl<'a> Reviews<'a> {
    /// Runs that match the query come first, in an order that no import and no label changes.
    pub fn new(
        judge: &'a Judge,
        selection: &'a Selection,
        coding: &'a Coding,
        author: Option<&'a str>,
    ) -> Self {
        let mut codes = coding.codes.names();
        codes.retain(|it| judge.rubric.codes.iter().any(|code| code == it));
        // The demo's reviews measure a judge only for the demo.
        let trials = &selection.experiment.trials;
        let is_demo = trials.iter().any(|it| it.is_demo) && selection.trials().iter().all(|it| it.is_demo);
        let all = Vec::from_iter(trials.iter().filter(|it| it.is_demo == is_demo));
        let reviewed = all.iter().copied().zip(coding.of(&all)).filter(|(_, coded)| {
            coded.is_reviewed(author) && codes.iter().any(|code| coded.reference(code, author).is_some())
        });
        let (examples, mut runs): (Vec<_>, Vec<_>) =
            reviewed.partition(|(run, _)| judge.rubric.example_runs.contains(&run.id));
        runs.sort_by_cached_key(|(run, _)| (!selection.contains(run), Key::of(&["trial", &run.id])));
        Self { judge, selection, author, codes, runs, examples: examples.len() }
    }

    pub fn subjects(&self, most: usize) -> Vec<Subject> {
        self.runs.iter().take(most).map(|(run, _)| Subject::of(&self.selection.experiment, run)).collect()
    }

    /// Measured against the reviews as they stand now. None if the judge has not been tried.
    pub fn trial(&self) -> Option<JudgeTrial> {
        let tried = self.runs.iter().filter_map(|(run, coded)| {
            let saved = self.judge.saved.get(&run.number).filter(|saved| saved.in_trial)?;
            Some(Tried { run, coded, verdict: &saved.verdict })
        });
        let (read, unreadable): (Vec<_>, Vec<_>) = tried.partition(|it| it.verdict.error.is_none());
        if read.is_empty() && unreadable.is_empty() {
            return None;
        }
        let (mut codes, mut all_cases, mut disagreements) = (Vec::new(), Vec::new(), Vec::new());
        for code in &self.codes {
            let (mut cases, mut followed) = (Vec::new(), 0);
            for Tried { run, coded, verdict } in &read {
                let Some(applies) = coded.reference(code, self.author) else { continue };
                let suggestion = verdict.suggestions.iter().find(|it| it.verified && it.code == *code);
                cases.push((suggestion.is_some(), applies));
                let has_followed = coded.followed(&self.judge.model, code, self.author);
                followed += u32::from(suggestion.is_some() && applies && has_followed);
                if suggestion.is_some() != applies {
                    let Subject { id, title, .. } = Subject::of(&self.selection.experiment, run);
                    let (code, suggestion) = ((*code).into(), suggestion.cloned());
                    disagreements.push(JudgeDisagreement { run: id, title, code, suggestion });
                }
            }
            if cases.iter().any(|case| *case != (false, false)) {
                codes.push(measured(Some(code), &cases, followed));
            }
            all_cases.extend(cases);
        }
        let followed = codes.iter().map(|it| it.after_suggestion).sum();
        Some(JudgeTrial {
            runs: read.len() as u32,
            unreadable: unreadable.len() as u32,
            overall: measured(None, &all_cases, followed),
            codes,
            disagreements,
            notes: self.notes(&read, unreadable.len(), followed as usize),
        })
    }

    fn notes(&self, read: &[Tried], unreadable: usize, followed: usize) -> Vec<String> {
        let count = |holds: &dyn Fn(&Tried) -> bool| read.iter().filter(|it| holds(it)).count();
        let unverified = read.iter().flat_map(|it| &it.verdict.suggestions).filter(|it| !it.verified).count();
        let counts = [
            (unreadable, "run", "Left out, as the reply could not be read"),
            (self.examples, "run", "Left out, as the judge is shown their examples"),
            (unverified, "suggestion", "Unverified, and so counted as not made"),
            (count(&|it| it.verdict.shortened), "run", "Shortened to fit the window"),
            (count(&|it| !self.selection.contains(it.run)), "run", "Taken from outside the query"),
            (followed, "label", "Given only after this model suggested them, which flatters it"),
            (count(&|it| it.run.is_demo), "run", "Of the demo, whose runs and reviews are invented"),
        ];
        let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let counts = counts.map(|(count, noun, what)| format!("{what}: {}.", counted(count, noun)));
        let rough = (1..FEW_RUNS).contains(&read.len());
        let rough = rough.then(|| format!("With {}, these figures are rough.", counted(read.len(), "run")));
        rough.into_iter().chain(counts).collect()
    }
}

struct Tried<'a> {
    run: &'a Trial,
    coded: &'a Coded,
    verdict: &'a Verdict,
}

fn measured(code: Option<&str>, cases: &[(bool, bool)], after_suggestion: u32) -> JudgeAccuracy {
    JudgeAccuracy {
        code: code.map(Into::into),
        accuracy: Accuracy::of(cases),
        kappa: cohens_kappa(cases),
        after_suggestion,
    }
}
