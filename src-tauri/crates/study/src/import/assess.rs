//! Fathom's own score for each run, beside the logged one.

use std::collections::HashMap;
use std::path::Path;

use fathom_analysis::score::{self, Scorer};
use fathom_store::{StoredCorrection, Writer};
use fathom_trace::{Amendment, Assessment, Ending, Expected, JoinedRun, settings};

use crate::Result;

/// The user's choice of scorer for each dataset.
pub type Scorers = HashMap<Option<String>, Scorer>;

pub fn chosen_scorers(corrections: &[StoredCorrection]) -> Scorers {
    let mut chosen = Scorers::new();
    for stored in corrections.iter().filter(|stored| !stored.removed) {
        if let Amendment::Scorer { dataset, scorer } = &stored.correction.amendment {
            chosen.remove(dataset);
            chosen.extend(scorer.as_ref().and_then(|name| Some((dataset.clone(), name.parse().ok()?))));
        }
    }
    chosen
}

pub fn assess(run: &JoinedRun, chosen: &Scorers, writer: &Writer) -> Result<Assessment> {
    let facts = &run.lead.facts;
    let expected = facts.expected.map(|key| writer.text(key)).transpose()?.flatten().map(Expected::new);
    let lost = score::loss(facts);
    let file = Path::new(&run.lead.path).file_name().and_then(|name| name.to_str());
    let names = [facts.dataset.as_deref(), facts.settings.value(settings::EXPERIMENT), file];
    let suited = || Some(Scorer::suited(&Vec::from_iter(names.into_iter().flatten()), expected.as_ref()?));
    // A re-run's own file name says nothing of the task.
    let inherited = || facts.settings.value(settings::SCORED_BY)?.parse().ok();
    let scorer =
        chosen.get(&facts.dataset).copied().or_else(inherited).or_else(suited).unwrap_or(Scorer::Exact);
    let answer = facts.answer.as_deref().filter(|_| lost.is_none());
    // Another harness's limit is part of its experiment, so reaching it is a failure. Any other run with no answer may only be unfinished.
    let own_score = expected.as_ref().filter(|_| !facts.is_left_out).and_then(|expected| match answer {
        Some(answer) => Some(scorer.grade(answer, expected).score),
        None => (facts.ending == Ending::Budget && lost.is_none()).then_some(0.0),
    });
    Ok(Assessment {
        own_score: own_score.map(|score| (scorer.to_string(), score)),
        answer: answer.and_then(|answer| score::answer_key(&scorer, answer, expected.as_ref())),
        lost,
        field_score: None,
    })
}
