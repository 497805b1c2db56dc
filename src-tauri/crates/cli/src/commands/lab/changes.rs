//! The flags of a re-run, as the study takes them.

use std::path::PathBuf;

use fathom_api::engine::Compaction;
use fathom_api::trace::ConfidenceBasis;
use fathom_api::{Address, Changes, ForkAt, History, OtherModel};

use crate::arguments::{ConfidenceBy, Lab};
use crate::{Failure, Result};

pub fn of(lab: &Lab) -> Result<Changes> {
    let (changed, others, options) = (&lab.changed, &lab.others, &lab.options);
    let elsewhere =
        Address { provider: others.helper_provider.clone(), base_url: others.helper_base_url.clone() };
    let address = Some(elsewhere).filter(|address| *address != Address::default());
    let (message, code) = (read(&lab.fork.message)?, read(&lab.fork.code)?);
    Ok(Changes {
        strategy: None,
        helper: others.helper_model.clone().map(|model| OtherModel {
            address,
            model,
            window: others.helper_window,
        }),
        embedder: others.embedder.clone().map(|model| OtherModel { model, ..OtherModel::default() }),
        no_helpers: changed.no_helpers.then_some(true),
        own_wording: changed.own_wording,
        default_sampling: changed.default_sampling,
        temperature: changed.temperature,
        default_temperature: changed.default_temperature,
        max_output_tokens: changed.max_output,
        window: changed.window,
        system_prompt: read(&changed.system_prompt)?.or(changed.own_prompt.then(String::new)),
        question: changed.question.clone(),
        expected: changed.expected.clone(),
        votes: options.votes,
        passages: options.passages,
        chunk_chars: options.chunk_chars,
        confidence_by: options.confidence.map(|by| match by {
            ConfidenceBy::SelfReported => ConfidenceBasis::SelfReported,
            ConfidenceBy::Voted => ConfidenceBasis::Voted,
        }),
        history: history(lab),
        budget: Some(lab.budget.budget()),
        max_sub_calls: lab.budget.max_sub_calls,
        fork: lab.fork.from_step.map(|step| ForkAt { step, message, code: code.map(|code| vec![code]) }),
    })
}

fn history(Lab { changed, .. }: &Lab) -> Option<History> {
    let usual = Compaction::default();
    let compaction = Compaction {
        turns: changed.keep_turns.unwrap_or(usual.turns),
        chars: changed.history_cap.unwrap_or(usual.chars),
    };
    let compacts = changed.compact || changed.keep_turns.is_some() || changed.history_cap.is_some();
    compacts.then_some(History::Compacted { compaction }).or(changed.whole_history.then_some(History::Whole))
}

fn read(path: &Option<PathBuf>) -> Result<Option<String>> {
    let Some(path) = path else { return Ok(None) };
    let text = std::fs::read_to_string(path);
    let text =
        text.map_err(|error| Failure::Failed(format!("{} cannot be read: {error}", path.display())))?;
    Ok(Some(text.trim_start_matches('\u{feff}').to_owned()))
}
