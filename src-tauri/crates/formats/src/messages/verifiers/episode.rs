//! A line of `traces.jsonl`, with a trace for each agent. Each attempt at the task is a run.

use fathom_trace::text::clip;
use fathom_trace::{Ending, EntryKind, Expected, Run, settings};

use super::graph;
use super::setup::{self, Setup};
use crate::agents::hand_in;
use crate::fields::fields_of;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::MAX_FIELD_CHARS;
use crate::messages::build;
use crate::messages::chat::verdict;
use crate::messages::config::Group;
use crate::messages::opening::Opening;
use crate::messages::scale::Logged;
use crate::record::Record;
use crate::table::columns::{self, Names, is_among};

/// What every task has, or Fathom shows elsewhere.
const STANDARD_DATA: Names = "idx id prompt system_prompt answer artifact_max_bytes timeout resources";

fn is_trace(object: &Object) -> bool {
    ["nodes", "rewards", "task"].iter().all(|name| object.has(name))
}

/// One that failed may have no trace.
pub fn is_episode(object: &Object) -> bool {
    is_trace(object)
        || ["traces", "task", "ok", "errors"].iter().all(|name| object.has(name))
        || object.items("traces").any(|trace| is_trace(&trace.object()))
}

pub fn read(item: &Item, episode: &Object, setup: &mut Setup) -> Vec<(Record, Logged)> {
    let own = is_trace(episode).then(|| Object(episode.0.clone()));
    let traces: Vec<_> =
        own.into_iter().chain(episode.items("traces").map(Json::object).filter(is_trace)).collect();
    let first = first_identity(episode, &traces);
    let (attempts, others) = by_role(&traces);
    if attempts.is_empty() {
        let mut run = build(Vec::new());
        read_task(episode, &mut run);
        read_ending(episode, &mut run);
        run.settings = setup.latest.clone().unwrap_or_else(|| setup.model.clone());
        setup.complete(&mut run.settings);
        let mut record = Record::new(EntryKind::Log, run, item, first);
        record.leave_out("it ended in an error");
        return vec![(record, Logged::default())];
    }
    let read = |(number, trace): (usize, &&Object)| {
        let mut run = attempt(item, episode, trace, &others);
        setup.complete(&mut run.settings);
        setup.latest = Some(run.settings.clone());
        let identity = if number == 0 { first.clone() } else { format!("{first}\0{number}") };
        let mut record = Record::new(EntryKind::Log, run, item, identity);
        if has_failed(trace) {
            record.leave_out("it ended in an error");
            return (record, Logged::default());
        }
        let logged = read_rewards(trace, &mut record.run);
        (record, logged)
    };
    attempts.iter().enumerate().map(read).collect()
}

/// What the id of the episode's first run is made from: all that was said up to any agent's first turn.
fn first_identity(episode: &Object, traces: &[Object]) -> String {
    let mut opening = Opening::default();
    for node in traces.iter().flat_map(|trace| trace.items("nodes")).map(Json::object) {
        opening.push(&node.object("message"), !node.is_true("sampled"));
    }
    opening.identity(&episode.text("id").unwrap_or_default())
}

fn name_of(trace: &Object) -> String {
    trace.object("agent").text("name").unwrap_or_else(|| "agent".into())
}

/// The traces of the agents under test, and those of judges, simulated users and the like.
fn by_role<'t, 'a>(traces: &'t [Object<'a>]) -> (Vec<&'t Object<'a>>, Vec<&'t Object<'a>>) {
    let standing = |trace: &Object| {
        let agent = trace.object("agent");
        (
            agent.get("trainable").is_none() || agent.is_true("trainable"),
            !trace.object("rewards").0.is_empty(),
        )
    };
    let standings: Vec<_> = traces.iter().map(|trace| (standing(trace), name_of(trace))).collect();
    let best = standings.iter().map(|(standing, _)| *standing).max();
    let tested: Vec<_> = standings.iter().filter(|(it, _)| Some(*it) == best).map(|(_, name)| name).collect();
    traces.iter().partition(|trace| tested.contains(&&name_of(trace)))
}

fn attempt(item: &Item, episode: &Object, trace: &Object, others: &[&Object]) -> Run {
    let mut run = graph::run(item, trace);
    read_task(episode, &mut run);
    // A harness's own system prompt holds the rollout's surroundings.
    run.settings.remove(settings::SYSTEM_PROMPT);
    let called = std::mem::replace(&mut run.settings, setup::of_agent(&trace.object("agent")));
    run.settings.offer_all(&called);
    let mut group = Group("task", &mut run.settings);
    group.only(&episode.object("task").object("data"), "system_prompt");
    for other in others {
        let (name, model) = (name_of(other), other.object("agent").object("config").text("model"));
        group.set(&format!("{name}_model"), &model.unwrap_or_default());
        let reply = other.string(&["root_reply"]).or_else(|| graph::run(item, other).answer);
        run.fields.extend(reply.map(|reply| (format!("{name}.reply"), clip(&reply, MAX_FIELD_CHARS))));
    }
    let is_kept = |(name, _): &&(String, Json)| is_among(name, "metrics info stop_condition");
    run.fields.extend(fields_of(trace.0.iter().filter(is_kept), ""));
    let span = trace.object("timing").object("agent");
    let seconds = span.seconds("end").zip(span.seconds("start")).map(|(end, start)| end - start);
    run.seconds = seconds.filter(|seconds| *seconds > 0.0).or(run.seconds);
    trace.string(&["root_reply"]).into_iter().for_each(|reply| hand_in(&mut run, reply));
    read_ending(trace, &mut run);
    if let Some(error) = last_error(episode).filter(|_| has_failed(episode) && !has_failed(trace)) {
        run.fields.insert("episode_error".into(), error);
    }
    run
}

fn read_task(episode: &Object, run: &mut Run) {
    let data = episode.object("task").object("data");
    run.sample.id = data.first(&["id", "idx"]).map(Json::text);
    run.sample.question = run.sample.question.take().or_else(|| data.string(&["prompt"]));
    let expected =
        data.get("answer").or_else(|| data.first(&Vec::from_iter(columns::EXPECTED.split_whitespace())));
    run.sample.expected = expected.map(Json::text).filter(|it| !it.trim().is_empty()).map(Expected::new);
    run.sample.dataset = episode.object("env").string(&["name", "id"]);
    run.fields.extend(fields_of(data.0.iter().filter(|(name, _)| !is_among(name, STANDARD_DATA)), "task."));
}

/// Its errors may be those of tries that were made good.
fn has_failed(trace: &Object) -> bool {
    if trace.has("ok") { !trace.is_true("ok") } else { last_error(trace).is_some() }
}

fn last_error(trace: &Object) -> Option<String> {
    let error = trace.items("errors").last()?.object();
    let parts: Vec<_> = ["type", "message"].iter().filter_map(|name| error.string(&[name])).collect();
    Some(clip(&parts.join(": "), 2000))
}

fn read_ending(trace: &Object, run: &mut Run) {
    let reason = trace.text("stop_condition").unwrap_or_default();
    let limit = match reason.as_str() {
        "max_turns" => Some("turns"),
        "max_input_tokens" | "max_output_tokens" | "max_total_tokens" => Some("tokens"),
        "agent_timeout" => Some("time"),
        _ => None,
    };
    if let Some(limit) = limit {
        (run.ending, run.ending_detail) = (Ending::Budget, Some(format!("It used all of its {limit}.")));
    } else if has_failed(trace) || reason == "compaction_failed" {
        let stopped = || (!reason.is_empty()).then(|| format!("It stopped with “{}”.", clip(&reason, 80)));
        (run.ending, run.ending_detail) = (Ending::Error, last_error(trace).or_else(stopped));
    } else {
        return;
    }
    // Its last words may have been scored, but it did not hand them in.
    let is_cut_short = run.ending == Ending::Budget;
    run.steps.iter_mut().filter(|_| is_cut_short).for_each(|step| step.answer = None);
}

/// The reward is the weighted sum of those that were given.
fn read_rewards(trace: &Object, run: &mut Run) -> Logged {
    let rewards = trace.object("rewards");
    let given = rewards.0.iter().filter_map(|(name, reward)| {
        let part = |name| reward.object().get(name).and_then(Json::number);
        Some((name, reward.number().or_else(|| part("score"))?, part("weight").unwrap_or(1.0)))
    });
    let given: Vec<_> = given.collect();
    run.fields.extend(given.iter().map(|(name, score, _)| (format!("rewards.{name}"), score.to_string())));
    // Weights such as 0.7, 0.2 and 0.1 do not quite add up to 1.
    let sum = given.iter().map(|(_, score, weight)| score * weight).reduce(|a, b| a + b);
    Logged {
        score: sum.map(|sum| (sum * 1e12).round() / 1e12),
        verdict: verdict(given.iter().map(|(name, score, _)| (*name, *score))),
    }
}
