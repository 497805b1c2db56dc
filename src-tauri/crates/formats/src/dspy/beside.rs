//! The settings and the tokens that users save beside a trajectory.

use fathom_trace::{Basis, Charge, Run, Spend, Usage, settings};

use crate::arguments;
use crate::json::{Json, Object};

/// The arguments of `dspy.RLM` and `dspy.LM`, under their own names and some others.
pub fn read_settings(about: &Object, run: &mut Run) {
    let known: [(_, &[_]); 11] = [
        (settings::SUB_MODEL, &["sub_model", "sub_lm"]),
        (settings::MAX_STEPS, &["max_iters", "max_iterations"]),
        (settings::MAX_OUTPUT_CHARS, &["max_output_chars"]),
        ("max_llm_calls", &["max_llm_calls", "max_calls"]),
        ("tools", &["tools"]),
        ("signature", &["signature"]),
        (settings::MODEL, &["model", "lm"]),
        (settings::TEMPERATURE, &["temperature"]),
        (settings::MAX_TOKENS, &["max_tokens"]),
        (settings::TOP_P, &["top_p"]),
        (settings::REASONING_EFFORT, &["reasoning_effort"]),
    ];
    for (setting, names) in known {
        about.first(names).into_iter().for_each(|value| arguments::offer(run, "", setting, value));
    }
}

/// One total, or one for each model as `get_lm_usage()` gives them, in the order of their first calls.
pub fn read_tokens(logged: &Object, run: &mut Run) {
    if let Some((usage, charge)) = counted(logged) {
        (run.usage, run.charge) = (Some(usage), charge);
        return;
    }
    let mut models =
        Vec::from_iter(logged.0.iter().filter_map(|(name, it)| Some((name, counted(&it.object())?))));
    let root = models.iter().position(|(name, _)| run.settings.value(settings::MODEL) == Some(name.as_str()));
    if models.is_empty() {
        run.charge = logged.charge();
        return;
    }
    let (name, (usage, charge)) = models.remove(root.unwrap_or(0));
    run.settings.offer(settings::MODEL, name, Basis::Results);
    (run.usage, run.charge) = (Some(usage), charge);
    let helper = |(name, (usage, charge)): (&String, _)| Spend {
        level: Some(1),
        model: Some(name.clone()),
        usage,
        charge,
    };
    run.unfinished_calls = models.into_iter().map(helper).collect();
}

fn counted(logged: &Object) -> Option<(Usage, Charge)> {
    let details = logged.first(&["prompt_tokens_details", "input_tokens_details"]).map(Json::object);
    let (charge, cached) = (logged.charge(), details.and_then(|details| details.count("cached_tokens")));
    Some((logged.usage()?, Charge { cached: cached.unwrap_or_default().max(charge.cached), ..charge }))
}
