//! The fields that the user chose as scores.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fathom_store::{StoredCorrection, Writer};
use fathom_trace::fields::{self, LOGGED_SCORE, folded};
use fathom_trace::{Amendment, JoinedRun};

use crate::Result;

/// Oldest first.
pub struct ScoreFields(Vec<Choice>);

struct Choice {
    field: String,
    scope: Scope,
}

enum Scope {
    /// The entries of the files that have the field, in order.
    Files(Vec<RangeInclusive<i64>>),
    Entries(HashSet<i64>),
}

impl ScoreFields {
    pub fn of(corrections: &[StoredCorrection], writer: &Writer) -> Result<Self> {
        let mut choices = Vec::new();
        for correction in corrections.iter().filter(|it| !it.removed).map(|it| &it.correction) {
            let Amendment::Score { field } = &correction.amendment else { continue };
            let scope = match &correction.runs[..] {
                [] => Scope::Files(writer.files_with_field(field)?),
                runs => Scope::Entries(with_successors(runs, writer)?),
            };
            choices.push(Choice { field: field.clone(), scope });
        }
        Ok(Self(choices))
    }

    /// A run whose field is missing or no score is left unscored, so that two measures are never averaged.
    pub fn apply(&self, run: &mut JoinedRun) {
        let holds = |choice: &&Choice| run.members.iter().any(|entry| choice.scope.holds(*entry));
        let Some(Choice { field, .. }) = self.0.iter().rfind(holds) else { return };
        let (facts, wanted) = (&mut run.lead.facts, folded(field));
        if let Some(logged) = facts.score {
            facts.fields.entry(LOGGED_SCORE.into()).or_insert(logged.to_string());
        }
        let value = facts.fields.get(field);
        let value = value.or_else(|| Some(facts.fields.iter().find(|(name, _)| folded(name) == wanted)?.1));
        facts.score = value.and_then(|value| fields::score(value));
        run.assessment.score_field = Some(field.clone());
    }
}

impl Scope {
    fn holds(&self, entry: i64) -> bool {
        match self {
            Self::Entries(entries) => entries.contains(&entry),
            Self::Files(files) => {
                let file = files.get(files.partition_point(|file| *file.end() < entry));
                file.is_some_and(|file| file.contains(&entry))
            }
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
