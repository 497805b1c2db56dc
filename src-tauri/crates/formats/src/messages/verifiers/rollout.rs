//! A line of `results.jsonl`: a prompt, a completion and its rewards.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, Ending, EntryKind, Expected, Run, Stop, UnlistedCalls, Usage, settings};
use regex::Regex;

use super::setup::Setup;
use crate::agents::hand_in;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::messages::chat::{holds_messages, transcript, verdict};
use crate::messages::scale::Logged;
use crate::record::Record;
use crate::table::{self, columns};

/// One that failed may have no completion at all.
pub fn is_rollout(object: &Object) -> bool {
    object.has("completion")
        && object.has("reward")
        && object.get("prompt").is_some_and(|it| holds_messages(&it))
}

pub fn read(item: &Item, rollout: &Object, setup: &Setup, problems: &mut Vec<String>) -> (Record, Logged) {
    let (mut run, identity) = transcript(item, rollout, rollout.get("completion"));
    run.fields = crate::fields::fields_beside(rollout);
    run.settings.offer_all(&setup.model);
    setup.complete(&mut run.settings);
    run.sample.dataset = setup.dataset.clone();
    // A score on another scale is reported once for the file, and not for each row.
    table::known::annotate(&mut run, item.row(), &mut Vec::new());
    table::known::annotate_from_header(&mut run, item.header);
    table::known::read_amounts(&mut run, item.row(), problems);
    // A number under a name such as `correct_answer` is a measure.
    let named = || rollout.string(&Vec::from_iter(columns::EXPECTED.split_whitespace()));
    let answer = |parent: &Object| parent.text("answer").filter(|text| !text.trim().is_empty());
    let expected = answer(rollout).or_else(named).or_else(|| answer(&rollout.object("info")));
    run.sample.expected = expected.map(Expected::new);
    let metrics = rollout.object("metrics");
    read_rlm(rollout, &metrics, &mut run);
    read_stop(rollout, &mut run);
    let measures =
        rollout.0.iter().chain(&metrics.0).filter_map(|(name, value)| Some((name, value.number()?)));
    let score = rollout.first(&["reward", "score"]).and_then(Json::number);
    // Two evaluations may well hold rollouts that read the same.
    let timing = rollout.object("timing").scalars();
    let stated = || setup.model.iter().chain(setup.environment.iter()).map(|(_, it)| &*it.value).collect();
    let run_id = Some(if timing.is_empty() { stated() } else { timing }).filter(|id: &String| !id.is_empty());
    let record = Record { run_id, ..Record::new(EntryKind::Log, run, item, identity) };
    (record, Logged { score, verdict: verdict(measures) })
}

fn read_stop(rollout: &Object, run: &mut Run) {
    let reason = rollout.text("stop_condition").unwrap_or_default();
    let limit = match reason.as_str() {
        // Every rollout of one turn ends so.
        "max_turns_reached" if run.ending != Ending::Answered => Some("It used all of its turns."),
        "max_total_completion_tokens_reached" => Some("It used all of its tokens."),
        "prompt_too_long" => Some("Its prompt outgrew the model’s window."),
        "timeout_reached" => Some("It used all of its time."),
        _ => None,
    };
    if let Some(limit) = limit.filter(|_| run.ending != Ending::Error) {
        (run.ending, run.ending_detail) = (Ending::Budget, Some(limit.into()));
    }
    // The rollout's own mark does not say which of several turns it was.
    let mut are_cut: Vec<_> =
        rollout.items("trajectory").map(|it| it.object().is_true("is_truncated")).collect();
    if are_cut.is_empty() && limit.is_none() {
        are_cut.push(rollout.is_true("is_truncated"));
    }
    if are_cut.len() == run.steps.len() {
        let cut = run.steps.iter_mut().zip(are_cut).filter(|(_, is_cut)| *is_cut);
        cut.for_each(|(step, _)| step.stop = Some(Stop::CutOff));
    }
}

/// `RLMEnv` only counts its sub-calls, and takes its answer from a variable.
fn read_rlm(rollout: &Object, metrics: &Object, run: &mut Run) {
    static READY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"ready\\?["']\]?\s*[=:]\s*True|ANSWER_READY="#));
    let count = |name: &str| metrics.count(name).or_else(|| rollout.count(name));
    let Some(calls) = count("sub_llm_call_count") else { return };
    let tokens = count("sub_llm_prompt_tokens").zip(count("sub_llm_completion_tokens"));
    let usage = tokens.map(|(input, output)| Usage { input, output }).filter(|usage| usage.input > 0);
    run.unlisted_calls = UnlistedCalls { count: u32::try_from(calls).unwrap_or(u32::MAX), usage };
    run.settings.offer(settings::METHOD, "rlm", Basis::Log);
    let own =
        |side: &str| ["root_llm", "main_rlm"].iter().find_map(|root| count(&format!("{root}_{side}_tokens")));
    let own = own("prompt").zip(own("completion")).map(|(input, output)| Usage { input, output });
    run.usage = own.filter(|usage| usage.input > 0).or(run.usage);
    let last = run.steps.last().into_iter().flat_map(|step| &step.cells);
    let code = last.map(|cell| cell.code.as_str()).collect::<Vec<_>>().join("\n");
    let is_ready = rollout.says("stop_condition", "answer_ready")
        || (rollout.says("stop_condition", "has_final_env_response") && READY.is_match(&code));
    let saved = rollout.string(&["final_answer"]);
    if !is_ready || run.ending == Ending::Error {
        run.answer = saved.or(run.answer.take());
    } else if let Some(answer) = saved.or_else(|| literal_answer(&code)) {
        hand_in(run, answer);
    } else {
        run.ending = Ending::Answered;
        run.ending_detail = Some("It answered from a variable, whose value was not logged.".into());
    }
}

/// The value in `answer["content"] = "12"`, if nothing else in the code sets it.
fn literal_answer(code: &str) -> Option<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"answer\[\\?["']content\\?["']\]"#));
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"\A *= *(?:'([^'\\\n]*)'|\\?"([^"\\\n]*)\\?"|(-?\d[\d.]*)) *(?:[;\n]|"+\)\z)"#)
    });
    let [name] = NAME.find_iter(code).collect::<Vec<_>>()[..] else { return None };
    Some(VALUE.captures(&code[name.end()..])?.iter().skip(1).flatten().next()?.as_str().into())
}
