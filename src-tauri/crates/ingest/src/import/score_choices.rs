//! What the user chose to count in place of the logged scores: a field, Fathom's own, or verdicts.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use fathom_store::{Edits, StoredCorrection, Writer};
use fathom_study::Result;
use fathom_trace::fields::{self, folded};
use fathom_trace::{Amendment, ChosenScore, JoinedRun, Mark, Remark};

pub struct ScoreChoices {
    /// Oldest first.
    choices: Vec<Choice>,
    /// By entry, if they count. A mark of an earlier release does not say which way it goes.
    pub verdicts: HashMap<i64, Option<bool>>,
}

struct Choice {
    /// None for Fathom's own score.
    field: Option<String>,
    scope: Scope,
}

enum Scope {
    /// The entries of the files that have the field, in order.
    Files(Vec<RangeInclusive<i64>>),
    Entries(HashSet<i64>),
    Dataset(Option<String>),
}

impl ScoreChoices {
    pub fn of(corrections: &[StoredCorrection], edits: &Edits, writer: &Writer) -> Result<Self> {
        let (mut choices, mut verdicts) = (Vec::<Choice>::new(), HashMap::new());
        for correction in corrections.iter().filter(|it| !it.removed).map(|it| &it.correction) {
            match &correction.amendment {
                Amendment::Score { field } => {
                    let scope = match &correction.runs[..] {
                        [] => Scope::Files(writer.files_with_field(field)?),
                        runs => Scope::Entries(with_successors(runs, writer)?),
                    };
                    choices.push(Choice { field: Some(field.clone()), scope });
                }
                Amendment::Scorer { dataset, in_figures, .. } => {
                    choices.retain(|it| !matches!(&it.scope, Scope::Dataset(other) if other == dataset));
                    choices.extend(
                        in_figures.then(|| Choice { field: None, scope: Scope::Dataset(dataset.clone()) }),
                    );
                }
                Amendment::Verdicts => {
                    for (entry, mark) in ever_marked(edits, writer)? {
                        if let (Remark::ScoreIsWrong { is_right }, false) = (mark.remark, mark.removed) {
                            verdicts.insert(entry, is_right);
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(Self { choices, verdicts })
    }

    /// A run that lacks what was chosen is left unscored, so that two measures are never averaged.
    pub fn apply(&self, run: &mut JoinedRun) {
        let choice = self.choices.iter().rfind(|choice| choice.scope.holds(run));
        let (facts, assessment) = (&run.lead.facts, &mut run.assessment);
        assessment.chosen = choice.map(|choice| match &choice.field {
            Some(field) => {
                let (own, wanted) = (&facts.fields, folded(field));
                let value =
                    own.get(field).or_else(|| Some(own.iter().find(|(name, _)| folded(name) == wanted)?.1));
                ChosenScore::Field(field.clone(), value.and_then(|value| fields::score(value)))
            }
            // No answer is wrong by every scorer.
            None if facts.answer.is_none() && assessment.lost.is_none() && facts.score == Some(0.0) => {
                ChosenScore::Blank
            }
            None => ChosenScore::Own,
        });
        if let Some(verdict) = run.members.iter().find_map(|entry| self.verdicts.get(entry)) {
            let opposite = assessment.counting(facts.score).0.map(|score| score < 1.0);
            assessment.verdict = verdict.or(opposite);
        }
    }
}

/// Every mark of a wrong score, taken back or not, with its entry. Oldest first.
pub fn ever_marked(edits: &Edits, writer: &Writer) -> Result<Vec<(i64, Mark)>> {
    let mut marked = Vec::new();
    for mark in edits.all_marks()?.into_iter().filter(|it| matches!(it.remark, Remark::ScoreIsWrong { .. })) {
        marked.extend(writer.entry_named(&mark.run)?.map(|entry| (entry, mark)));
    }
    Ok(marked)
}

impl Scope {
    fn holds(&self, run: &JoinedRun) -> bool {
        match self {
            Self::Dataset(dataset) => run.lead.facts.dataset == *dataset,
            Self::Entries(entries) => run.members.iter().any(|entry| entries.contains(entry)),
            Self::Files(files) => run.members.iter().any(|entry| {
                let file = files.get(files.partition_point(|file| file.end() < entry));
                file.is_some_and(|file| file.contains(entry))
            }),
        }
    }
}

/// The entries of `runs`, and those that took their places when their files were written again.
fn with_successors(runs: &[String], writer: &Writer) -> Result<HashSet<i64>> {
    let mut next = Vec::new();
    for id in runs {
        next.extend(writer.entry_named(id)?);
    }
    let mut entries = HashSet::from_iter(next.iter().copied());
    while !next.is_empty() {
        next = writer.fates(&next)?.into_iter().filter_map(|(_, fate)| fate.later()).collect();
        next.retain(|entry| entries.insert(*entry));
    }
    Ok(entries)
}
