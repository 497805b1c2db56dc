//! A judge's verdicts as they are stored. `fathom_lab` makes them; flags and the counts of labels read them.

use fathom_store::FlagEvidence;
use fathom_trace::{Run, Usage};
use serde::{Deserialize, Serialize};

use crate::JudgeSuggestion;
use crate::quote::{self, QuoteMatch};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub suggestions: Vec<JudgeSuggestion>,
    /// Why the reply could not be read.
    pub error: Option<String>,
    pub shortened: bool,
    pub likely_input: u64,
    pub usage: Option<Usage>,
    /// As the provider reported it.
    pub dollars: Option<f64>,
    /// None in a verdict that an earlier release saved.
    pub asked: Option<Asked>,
}

/// What a verdict answers, which a judge's hash does not tell.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asked {
    pub model: String,
    pub codes: Vec<String>,
    /// The model was shown a label of this very run.
    pub was_example: bool,
    /// The most tokens of the run that it could be shown.
    pub room: u64,
    /// None if that was not recorded.
    pub time: Option<String>,
}

/// A judge's flag as it is shown. Its quote is looked for again, as the run may have changed.
pub(crate) fn evidence(run: &Run, model: &str, said: FlagEvidence) -> FlagEvidence {
    let sentence = match said.sentence.as_str() {
        "" => format!("{model} suggests this, and gives no reason."),
        reason => format!("{model} says: {reason}"),
    };
    match said.quote.and_then(|quote| quote::check(run, said.step.as_ref(), &quote).ok()) {
        Some(QuoteMatch { step, quote, span }) => FlagEvidence { step, quote: Some(quote), span, sentence },
        None => {
            let sentence = format!("{sentence} Its quote can no longer be verified.");
            FlagEvidence { step: None, quote: None, span: None, sentence }
        }
    }
}
