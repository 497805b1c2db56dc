//! A cell's `rlm_calls`.

use fathom_trace::{Charge, Run, Stop, SubCall, Usage};

use super::prompt;
use crate::clock::clock;
use crate::json::{Json, Object};

/// `nested_run` reads the run that an entry holds, if it holds one.
pub fn read(result: &Object, mut nested_run: impl FnMut(&Object) -> Option<Run>) -> Vec<SubCall> {
    let mut calls: Vec<_> =
        result.items("rlm_calls").map(Json::object).map(|entry| call(&entry, nested_run(&entry))).collect();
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

fn call(entry: &Object, nested: Option<Run>) -> SubCall {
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
        nested: nested.map(Box::new),
    }
}

pub fn stop(reply: &Object) -> Option<Stop> {
    Stop::from_reason(&reply.text("finish_reason")?)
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
