//! The parameters of a request to a model that change how it answers.

use fathom_trace::text::clip;
use fathom_trace::{Basis, Settings, settings};

use crate::json::{Json, Object};
use crate::table::known::setting_value;

/// Each setting, and its names in the providers' requests. `a.b` is the member `b` of `a`.
const PARAMETERS: [(&str, &str); 13] = [
    (settings::TEMPERATURE, "temperature"),
    (settings::TOP_P, "top_p topP"),
    (
        settings::MAX_TOKENS,
        "max_tokens max_completion_tokens max_output_tokens maxOutputTokens maxTokens max_new_tokens",
    ),
    (
        settings::REASONING_EFFORT,
        "reasoning_effort reasoning.effort output_config.effort thinking_config.thinking_level thinkingConfig.thinkingLevel",
    ),
    (settings::REPEAT, "seed"),
    ("thinking", "thinking.type"),
    (
        "thinking_budget",
        "thinking.budget_tokens thinking_config.thinking_budget thinkingConfig.thinkingBudget",
    ),
    ("verbosity", "verbosity text.verbosity"),
    ("top_k", "top_k topK"),
    ("min_p", "min_p"),
    ("frequency_penalty", "frequency_penalty frequencyPenalty"),
    ("presence_penalty", "presence_penalty presencePenalty"),
    ("repetition_penalty", "repetition_penalty"),
];
/// Members that hold further parameters.
const GROUPS: [&str; 7] = [
    "config",
    "generation_config",
    "generationConfig",
    "inferenceConfig",
    "extra_body",
    "model_kwargs",
    "kwargs",
];

/// `value` gives the parameter of a name.
pub fn offer_named(settings: &mut Settings, value: impl Fn(&str) -> Option<String>) {
    for (setting, names) in PARAMETERS {
        // A client library stands a marker in for what was not given.
        let is_given =
            |text: &String| !text.starts_with('<') && !["", "NOT_GIVEN", "None"].contains(&&**text);
        if let Some(text) = names.split(' ').filter_map(&value).find(is_given) {
            let text = setting_value(setting, &text, None);
            let text = text.strip_suffix(".0").unwrap_or(&text);
            settings.offer(setting, clip(text, 200), Basis::Log);
        }
    }
}

pub fn offer_request(settings: &mut Settings, request: &Object) {
    let groups = GROUPS.map(|group| request.object(group));
    offer_named(settings, |name| {
        let mut found =
            [request].into_iter().chain(&groups).filter_map(|parent| match name.split_once('.') {
                Some((outer, inner)) => parent.object(outer).get(inner),
                None => parent.get(name),
            });
        found.find(|value| !value.is_object() && !value.is_array()).map(Json::text)
    });
}
