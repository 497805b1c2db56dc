//! Every scorer beside the logged score, to show where they disagree.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use fathom_analysis::score::{Scorer, Task};
use fathom_store::StoredCorrection;
use fathom_trace::text::one_line;
use fathom_trace::{Amendment, Expected, RunSummary, SCORE_ROUNDING, ScoreBasis};

use crate::{DatasetScores, Disagreement, Error, Result, ScorerResult, Study};

const MOST_LISTED: usize = 200;

/// The user's choice of scorer for each dataset.
pub type Scorers = HashMap<Option<String>, Scorer>;

pub fn chosen_scorers(corrections: &[StoredCorrection]) -> Scorers {
    let mut chosen = Scorers::new();
    for stored in corrections.iter().filter(|stored| !stored.removed) {
        if let Amendment::Scorer { dataset, scorer, .. } = &stored.correction.amendment {
            chosen.remove(dataset);
            chosen.extend(scorer.as_ref().and_then(|name| Some((dataset.clone(), name.parse().ok()?))));
        }
    }
    chosen
}

fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= SCORE_ROUNDING
}

impl Study {
    /// Disagreements are among the logged score, the scorers in use, and those in `shown`.
    pub fn scores(&self, query: &str, shown: &[String]) -> Result<Vec<DatasetScores>> {
        let shown = shown.iter().map(|name| name.parse::<Scorer>().map_err(Error::bad_input));
        let (shown, chosen) =
            (shown.collect::<Result<Vec<_>>>()?, chosen_scorers(&self.store.edits()?.corrections()?));
        let mut datasets: BTreeMap<_, Tally> = BTreeMap::new();
        self.each_run(query, &mut |run| {
            let has_expected = run.expected.as_ref().is_some_and(|it| !it.trim().is_empty());
            // Leaving out the runs that failed to answer would flatter every mean.
            if has_expected && (run.answer.is_some() || run.score.is_some()) && run.lost.is_none() {
                let new = || Tally::new(run.dataset.clone(), chosen.get(&run.dataset), &shown);
                datasets.entry((run.dataset.is_none(), run.dataset.clone())).or_insert_with(new).add(run);
            }
            ControlFlow::Continue(())
        })?;
        Ok(datasets.into_values().map(Tally::finish).collect())
    }
}

struct Tally {
    scorers: Vec<Scorer>,
    /// Its means are sums until the end.
    scores: DatasetScores,
    /// Disagreements in which Fathom's own score is not the logged one.
    disputes: Vec<Disagreement>,
}

impl Tally {
    fn new(dataset: Option<String>, chosen: Option<&Scorer>, shown: &[Scorer]) -> Self {
        let mut scorers = Scorer::ALL.to_vec();
        for scorer in chosen.into_iter().chain(shown) {
            scorers.extend(Some(*scorer).filter(|scorer| !scorers.contains(scorer)));
        }
        let result = |scorer: &Scorer| ScorerResult {
            name: scorer.to_string(),
            definition: scorer.definition().into(),
            in_use: 0,
            is_shown: shown.contains(scorer),
            mean: 0.0,
            agreeing: 0,
        };
        let scores = DatasetScores {
            dataset,
            runs: 0,
            logged: 0,
            unsure: 0,
            in_figures: false,
            logged_mean: None,
            chosen: chosen.map(Scorer::to_string),
            scorers: scorers.iter().map(result).collect(),
            disagreement_count: 0,
            disagreements: Vec::new(),
        };
        Self { scorers, scores, disputes: Vec::new() }
    }

    fn add(&mut self, run: RunSummary) {
        let (answer, expected) =
            (run.answer.as_deref(), Expected::new(run.expected.clone().unwrap_or_default()));
        let answer_type = run.fields.get(Task::ANSWER_TYPE).map(|value| value.0.as_str());
        let task = Task { question: run.question.as_deref(), answer_type };
        let grades: Vec<_> =
            self.scorers.iter().map(|it| it.grade_in(&task, answer.unwrap_or_default(), &expected)).collect();
        let (logged, own, scores) = (run.logged_score, run.own_score, &mut self.scores);
        scores.runs += 1;
        scores.unsure += u32::from(own.is_none() && answer.is_some());
        scores.in_figures |= logged.is_some() && run.score_basis == Some(ScoreBasis::Fathom);
        if let Some(logged) = logged {
            scores.logged += 1;
            *scores.logged_mean.get_or_insert_default() += logged;
        }
        let mut differs = false;
        for (result, grade) in scores.scorers.iter_mut().zip(&grades) {
            result.mean += grade.score;
            result.agreeing += u32::from(logged.is_some_and(|logged| agree(logged, grade.score)));
            result.in_use += u32::from(run.scorer.as_ref() == Some(&result.name));
            differs |= result.is_shown && own.or(logged).is_some_and(|score| !agree(score, grade.score));
        }
        let is_disputed = logged.zip(own).is_some_and(|(logged, own)| !agree(logged, own));
        scores.disagreement_count += u32::from(differs || is_disputed);
        let list = if is_disputed { &mut self.disputes } else { &mut scores.disagreements };
        if (differs || is_disputed) && list.len() < MOST_LISTED {
            let extracted =
                grades.iter().map(|grade| Some(one_line(grade.extracted.as_ref()?, 80))).collect();
            list.push(Disagreement {
                run: run.clipped(),
                scores: grades.iter().map(|it| it.score).collect(),
                extracted,
            });
        }
    }

    fn finish(self) -> DatasetScores {
        let mut scores = self.scores;
        scores.logged_mean = scores.logged_mean.map(|sum| sum / f64::from(scores.logged));
        for result in &mut scores.scorers {
            result.mean /= f64::from(scores.runs);
            result.is_shown |= result.in_use > 0;
        }
        scores.disagreements.splice(..0, self.disputes);
        scores.disagreements.truncate(MOST_LISTED);
        scores
    }
}
