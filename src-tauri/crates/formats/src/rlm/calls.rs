//! A cell's `rlm_calls`.

use fathom_trace::{Charge, SubCall, Usage};

use super::builder::{RunBuilder, clock, stop, trajectory_of};
use super::prompt;
use crate::json::Object;

pub fn read(result: &Object, level: usize, problems: &mut Vec<String>) -> Vec<SubCall> {
    let mut calls: Vec<_> =
        result.items("rlm_calls").map(|entry| call(&entry.object(), level, problems)).collect();
    // The logger gives each call of a batch the same share of the time and the last finisher's usage.
    let logged_alike = |a: &SubCall, b: &SubCall| {
        let is_plain = |call: &SubCall| call.nested.is_none() && call.started.is_none();
        is_plain(a) && is_plain(b) && a.seconds.is_some() && (a.seconds, a.usage) == (b.seconds, b.usage)
    };
    for batch in calls.chunk_by_mut(logged_alike).filter(|batch| batch.len() > 1) {
        let size = batch.len() as u32;
        batch.iter_mut().for_each(|call| call.batch_of = Some(size));
    }
    calls
}

fn call(entry: &Object, level: usize, problems: &mut Vec<String>) -> SubCall {
    let nested = trajectory_of(entry)
        .map(|_| Box::new(RunBuilder::of_returned(entry, level, None, problems).finish()));
    let response = entry.text("response").unwrap_or_default();
    let (usage, _, charge) = usage_summary(entry);
    // A call that fails comes back to the code as a string, with no usage.
    let failed = usage.is_none() && nested.is_none() && response.starts_with("Error: ");
    SubCall {
        model: entry.text("root_model"),
        prompt: entry.get("prompt").map(prompt::as_text).unwrap_or_default(),
        error: entry.text("error").or_else(|| failed.then(|| response.clone())),
        response,
        stop: stop(entry),
        seconds: entry.seconds("execution_time"),
        started: entry.text("started_at").as_deref().and_then(clock),
        usage: usage.filter(|_| nested.is_none()),
        charge,
        batch_of: None,
        nested,
    }
}

/// Tokens, number of calls and cost, over all models. No call takes zero input, so zero means that none was reported.
pub fn usage_summary(completion: &Object) -> (Option<Usage>, Option<u32>, Charge) {
    let summary = completion.object("usage_summary");
    let models = summary.object("model_usage_summaries");
    let models = match models.0.is_empty() {
        true => vec![summary],
        false => models.0.iter().map(|(_, model)| model.object()).collect(),
    };
    let total =
        |name| models.iter().try_fold(0u64, |sum, model| Some(sum.saturating_add(model.count(name)?)));
    let usage = total("total_input_tokens").filter(|input| *input > 0).zip(total("total_output_tokens"));
    let dollars = models.iter().map(|model| model.get("total_cost")?.number()).sum();
    (
        usage.map(|(input, output)| Usage { input, output }),
        total("total_calls").map(|calls| calls as u32),
        Charge::logged(dollars, total("total_cached_tokens")),
    )
}
