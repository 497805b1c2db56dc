//! What judges made of the runs that people reviewed, and which labels came only after their suggestions.

use std::collections::HashMap;

use fathom_analysis::coding::{Coded, Opinion};
use fathom_store::{StoredFlag, StoredLabel};

use crate::labels::Codes;
use crate::verdict::Verdict;

struct Suggestion {
    model: String,
    quote: Option<String>,
    time: Option<String>,
}

impl Suggestion {
    /// Where the time is not known, a label that was accepted from a flag still has its quote.
    fn came_before(&self, label: &StoredLabel) -> bool {
        match &self.time {
            // A label's making is known to the second, and its last change to the millisecond.
            Some(time) => label.created.get(..19) >= time.get(..19) && label.changed >= *time,
            None => label.anchor.as_ref().is_some_and(|it| Some(&it.quote) == self.quote.as_ref()),
        }
    }
}

/// `verdicts` come oldest first, and a model's latest on a code stands.
pub(super) fn add(
    runs: &mut HashMap<i64, Coded>,
    verdicts: &[(i64, String)],
    flags: &[StoredFlag],
    labels: &[(i64, StoredLabel)],
    codes: &Codes,
) {
    let mut suggestions: HashMap<(i64, String), Vec<Suggestion>> = HashMap::new();
    for (run, json) in verdicts {
        let verdict = serde_json::from_str::<Verdict>(json).ok().filter(|it| it.error.is_none());
        let Some(Verdict { asked: Some(asked), suggestions: made, .. }) = verdict else { continue };
        for code in asked.codes.iter().map(|code| codes.current(code)) {
            let made = made.iter().find(|it| it.verified && codes.current(&it.code) == code);
            let opinion = match made {
                _ if asked.was_example => Opinion::WasExample,
                Some(_) => Opinion::Applies,
                None => Opinion::Absent,
            };
            runs.entry(*run).or_default().opinions.insert((code.into(), asked.model.clone()), opinion);
            suggestions.entry((*run, code.into())).or_default().extend(made.map(|it| Suggestion {
                model: asked.model.clone(),
                quote: it.quote.clone(),
                time: asked.time.clone(),
            }));
        }
    }
    for StoredFlag { run, code, detector: model, evidence, .. } in flags.iter().filter(|it| it.is_judged) {
        runs.entry(*run).or_default().opinions.entry((code.clone(), model.clone())).or_insert_with(|| {
            let quote = evidence.as_ref().and_then(|it| it.quote.clone());
            let suggestion = Suggestion { model: model.clone(), quote, time: None };
            suggestions.entry((*run, code.clone())).or_default().push(suggestion);
            Opinion::FlagAlone
        });
    }
    // Only an author's first label with a code says whether they found it themselves.
    let mut firsts = HashMap::new();
    for (run, label) in labels {
        firsts.entry((*run, codes.current(&label.code), &label.author)).or_insert(label);
    }
    for ((run, code, author), label) in firsts {
        let earlier = suggestions.get(&(run, code.into())).into_iter().flatten();
        let earlier =
            earlier.filter(|it| it.came_before(label)).map(|it| (code.to_owned(), it.model.clone()));
        runs.entry(run)
            .or_default()
            .readings
            .entry(author.clone())
            .or_default()
            .after_suggestion
            .extend(earlier);
    }
}
