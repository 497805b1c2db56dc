//! A trajectory inside an object of the user's own.

use fathom_trace::{Context, Ending, EntryKind};

use super::turn;
use crate::agents::{hand_in, repl_run};
use crate::container::Item;
use crate::json::{Json, Object};
use crate::record::Record;
use crate::table;

/// How far inside its wrapper a trajectory is looked for.
const MAX_WRAPPERS: usize = 5;
const ANSWERS: [&str; 6] =
    ["predicted", "prediction", "pred", "model_answer", "predicted_answer", "response"];

fn is_trajectory(value: Json) -> bool {
    value.items().next().is_some_and(|first| turn::is_turn(&first.object()))
}

fn may_hold_one(value: Json) -> bool {
    (value.is_array() || value.is_object()) && value.written.contains("\"reasoning\"")
}

fn parts(value: Json<'_>) -> Vec<Json<'_>> {
    let members = if value.is_object() { value.object().0 } else { Vec::new() };
    value.items().chain(members.into_iter().map(|(_, member)| member)).collect()
}

/// The largest parts of `value` that hold one trajectory each: an object, or the bare list.
pub fn runs_within(value: Json<'_>) -> Vec<Json<'_>> {
    fn search(value: Json<'_>, wrappers: usize) -> Vec<Json<'_>> {
        if is_trajectory(value) {
            return vec![value];
        }
        if wrappers == 0 || !may_hold_one(value) {
            return Vec::new();
        }
        let runs: Vec<_> = parts(value).into_iter().flat_map(|part| search(part, wrappers - 1)).collect();
        // A wrapper may hold its trajectory twice.
        let is_one = !runs.is_empty() && runs.iter().all(|run| run.written == runs[0].written);
        if is_one && value.is_object() { vec![value] } else { runs }
    }
    search(value, MAX_WRAPPERS)
}

/// The first trajectory among `values`, and the object that it is a member of, if that is among them too.
fn find<'a>(values: Vec<Json<'a>>, wrappers: usize) -> Option<(Json<'a>, Option<Json<'a>>)> {
    let nested = || {
        values.iter().filter(|value| wrappers > 1 && may_hold_one(**value)).find_map(|value| {
            let (trajectory, holder) = find(parts(*value), wrappers - 1)?;
            Some((trajectory, holder.or(Some(*value))))
        })
    };
    values.iter().find(|value| is_trajectory(**value)).map(|trajectory| (*trajectory, None)).or_else(nested)
}

fn find_in<'a>(object: &Object<'a>) -> Option<(Json<'a>, Option<Json<'a>>)> {
    let is_empty_list = |value: &Json| value.is_array() && value.items().next().is_none();
    // A run that failed at once has a question and no turns.
    let empty = || object.first(&["trajectory"]).filter(is_empty_list).filter(|_| object.has("question"));
    find(object.0.iter().map(|(_, value)| *value).collect(), MAX_WRAPPERS).or_else(|| Some((empty()?, None)))
}

pub fn is_wrapper(item: &Item) -> bool {
    item.object().and_then(find_in).is_some()
}

pub fn read(item: &Item, outer: &Object, problems: &mut Vec<String>) -> Option<Record> {
    let named =
        || outer.0.iter().find(|(name, _)| name.ends_with("trajectory")).map(|(_, list)| (*list, None));
    let Some((trajectory, holder)) = find_in(outer).or_else(named) else {
        problems.push("it holds no DSPy trajectory, as the others in this file do".into());
        return None;
    };
    let holder = holder.map(Json::object);
    let inner = holder.as_ref().unwrap_or(outer);
    let string = |names: &[&str]| inner.string(names).or_else(|| outer.string(names));
    let mut run = repl_run("dspy");
    for entry in trajectory.items().filter(|entry| entry.is_object()) {
        turn::add(&mut run, &entry.object(), item.range_of(entry.written));
    }
    let identity = turn::identity(&outer.scalars(), &run);
    let mut record = Record::new(EntryKind::Log, run, item, identity);
    table::known::annotate(&mut record.run, item.row(), problems);
    table::known::annotate_from_header(&mut record.run, item.header);
    let run = &mut record.run;
    run.fields = crate::mapped::fields_beside(outer);
    run.sample.question = run.sample.question.take().or_else(|| string(&["question", "query", "task"]));
    run.sample.context = string(&["context"]).map(|text| Context { text, is_json: false });
    // Beside DSPy's own `final_reasoning`, or an expected answer, `answer` is the model's.
    let own =
        || inner.text("answer").filter(|_| inner.has("final_reasoning") || run.sample.expected.is_some());
    let stated =
        string(&["final_answer"]).or_else(|| run.answer.clone()).or_else(|| string(&ANSWERS)).or_else(own);
    match stated {
        Some(answer) if inner.says("final_reasoning", "Extract forced final output") => {
            (run.answer, run.ending) = (Some(answer), Ending::Forced);
        }
        Some(answer) if run.answer.is_some() => hand_in(run, answer),
        Some(answer) => (run.answer, run.ending) = (Some(answer), Ending::Answered),
        None => {
            run.ending_detail = string(&["error", "exception"]);
            run.ending = if run.ending_detail.is_some() { Ending::Error } else { Ending::Incomplete };
        }
    }
    let usage = outer.first(&["total_tokens", "usage", "lm_usage"]).map(Json::object).unwrap_or_default();
    (run.usage, run.charge) = (usage.usage(), usage.charge());
    let seconds = ["execution_time", "elapsed_s", "elapsed_seconds", "duration_s", "latency_s", "seconds"];
    run.seconds = seconds.iter().find_map(|name| outer.seconds(name));
    Some(record)
}

/// What the id of a run is made from whose steps have DSPy's names, but are not DSPy's.
pub fn identity_of_lookalike(outer: &Object, steps: Json) -> Option<String> {
    let first = steps.items().next().map(Json::object).filter(turn::is_like_a_turn)?;
    let mut run = repl_run("dspy");
    turn::add(&mut run, &first, 0..0);
    Some(turn::identity(&outer.scalars(), &run))
}
