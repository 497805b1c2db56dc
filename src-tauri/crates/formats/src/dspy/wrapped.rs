//! A trajectory inside an object of the user's own.

use std::ops::Range;

use fathom_trace::{Basis, Context, Ending, EntryKind, Expected, Run, settings};

use super::beside;
use super::history::History;
use super::literal::written;
use super::turn::{self, Outputs};
use crate::agents::{hand_in, repl_run};
use crate::item::Item;
use crate::json::{Json, Object, with_json};
use crate::record::Record;
use crate::rlm::as_context;
use crate::table;
use crate::table::columns::{self, is_among};

/// How far inside its wrapper a trajectory is looked for.
const MAX_WRAPPERS: usize = 5;
const EXTRACTED: &str = "Extract forced final output";
const QUESTIONS: [&str; 3] = ["question", "query", "task"];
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
            let (trajectory, parent) = find(parts(*value), wrappers - 1)?;
            Some((trajectory, parent.or(Some(*value))))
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

pub fn has_turns(prediction: &Object) -> bool {
    prediction.get("trajectory").is_some_and(is_trajectory)
}

/// The names of an example's fields.
#[derive(Default)]
pub struct Signature {
    pub inputs: Vec<String>,
    pub expected: Option<String>,
}

/// `place` gives where a part of `outer` lies in the file.
pub fn read(
    item: &Item,
    outer: &Object,
    place: &dyn Fn(&str) -> Range<u64>,
    problems: &mut Vec<String>,
) -> Option<(Record, Signature)> {
    let named =
        || outer.0.iter().find(|(name, _)| name.ends_with("trajectory")).map(|(_, list)| (*list, None));
    let Some((trajectory, parent)) = find_in(outer).or_else(named) else {
        problems.push("it holds no DSPy trajectory, as the others in this file do".into());
        return None;
    };
    let parent = parent.map(Json::object);
    let inner = parent.as_ref().unwrap_or(outer);
    let mut run = repl_run("dspy");
    for entry in trajectory.items().filter(|entry| entry.is_object()) {
        turn::add(&mut run, &entry.object(), place(entry.written));
    }
    let identity = turn::identity(&outer.scalars(), &run);
    let mut record = Record::new(EntryKind::Log, run, item, identity);
    let (run, history) = (&mut record.run, History::of(inner));
    table::known::annotate(run, item.row(), problems);
    table::known::annotate_from_header(run, item.header);
    if let Some(cap) = history.max_steps {
        run.settings.offer(settings::MAX_STEPS, cap.to_string(), Basis::Log);
    }
    for about in [inner, outer, &outer.object("config")] {
        beside::read_settings(about, run);
    }
    run.fields = crate::fields::fields_beside(outer);
    read_inputs(&history.inputs, &[inner, outer], run);
    let expected = read_outcome(&history, inner, outer, run);
    let usage = outer.first(&["total_tokens", "usage", "lm_usage"]).map(Json::object).unwrap_or_default();
    beside::read_tokens(&usage, run);
    let seconds = ["execution_time", "elapsed_s", "elapsed_seconds", "duration_s", "latency_s", "seconds"];
    run.seconds = seconds.iter().find_map(|name| outer.seconds(name));
    turn::estimate_cuts(run);
    let inputs = history.inputs.0.into_iter().map(|(name, _)| name).collect();
    Some((record, Signature { inputs, expected }))
}

/// The question goes by its name. So does the context, unless the signature's other `inputs` are known.
pub fn read_inputs(inputs: &Object, parents: &[&Object], run: &mut Run) {
    let question = || parents.iter().chain([&inputs]).find_map(|parent| parent.string(&QUESTIONS));
    run.sample.question = run.sample.question.take().or_else(question);
    let others = Vec::from_iter(inputs.0.iter().filter(|(name, _)| !QUESTIONS.contains(&name.as_str())));
    let named = parents.iter().chain([&inputs]).find_map(|parent| parent.string(&["context"]));
    run.sample.context = match (named, &others[..]) {
        (Some(text), _) => Some(Context { text, is_json: false }),
        (None, []) => None,
        (None, [(_, only)]) => Some(as_context(*only)),
        (None, several) => {
            Some(with_json(&written(several.iter().map(|(name, it)| (&**name, it.written))), as_context))
        }
    };
    run.recorded.context = run.sample.context.is_some();
    run.fields.retain(|name, _| !matches!(others[..], [(only, _)] if only == name));
}

/// Gives the name of the example's field that holds the expected answer.
fn read_outcome(history: &History, inner: &Object, outer: &Object, run: &mut Run) -> Option<String> {
    let string = |names: &[&str]| inner.string(names).or_else(|| outer.string(names));
    let was_extracted = history.was_extracted || inner.says("final_reasoning", EXTRACTED);
    let submitted = turn::submitted(run).filter(|_| !was_extracted);
    let outputs = submitted.unwrap_or_else(|| history.outputs.clone());
    // `dspy.Evaluate` renames an output that the example has too.
    let paired = outer.0.iter().filter_map(|(name, value)| Some((name.strip_prefix("pred_")?, value)));
    let paired = paired.filter(|(name, _)| outer.has(&format!("example_{name}")));
    let paired = Outputs::from_iter(paired.map(|(name, value)| (name.to_owned(), value.text())));
    let pair = turn::answer_among(&paired);
    // With outputs of other names, `answer` is the example's.
    let is_the_examples = !outputs.is_empty() && outputs.iter().all(|(name, _)| name != "answer");
    let names_expected = outer.0.iter().any(|(name, _)| is_among(name, columns::EXPECTED));
    let expected = match pair {
        Some((name, _)) => outer.text(&format!("example_{name}")).map(|text| (name.clone(), text)),
        None if is_the_examples && !names_expected && outer.has("final_reasoning") => {
            outer.text("answer").map(|text| ("answer".to_owned(), text))
        }
        None => None,
    };
    if let Some((name, text)) = &expected {
        run.sample.expected = Some(Expected::new(text));
        run.fields.retain(|field, _| *field != format!("example_{name}") && *field != format!("pred_{name}"));
    }
    // Beside DSPy's own `final_reasoning`, or an expected answer, `answer` is the model's.
    let is_own = !is_the_examples && (inner.has("final_reasoning") || run.sample.expected.is_some());
    let all = || {
        let members = outputs.iter().map(|(name, text)| format!("{name}: {text}"));
        (!outputs.is_empty()).then(|| Vec::from_iter(members).join("\n"))
    };
    let stated = (pair.map(|(_, answer)| answer.clone()))
        .or_else(|| string(&["final_answer"]))
        .or_else(|| run.answer.clone().filter(|_| !was_extracted))
        .or_else(|| turn::answer_among(&outputs).map(|(_, answer)| answer.clone()))
        .or_else(|| string(&ANSWERS))
        .or_else(|| inner.text("answer").filter(|_| is_own))
        .or_else(all);
    match stated {
        _ if was_extracted => turn::force(run, stated),
        Some(answer) if inner.has("final_reasoning") => hand_in(run, answer),
        Some(answer) => turn::end_on(run, answer),
        None => {
            run.ending_detail = string(&["error", "exception"]);
            run.ending = if run.ending_detail.is_some() { Ending::Error } else { Ending::Incomplete };
        }
    }
    expected.map(|(name, _)| name)
}

/// What the id of a run is made from whose steps have DSPy's names, but are not DSPy's.
pub fn identity_of_lookalike(outer: &Object, steps: Json) -> Option<String> {
    let first = steps.items().next().map(Json::object).filter(turn::is_like_a_turn)?;
    let mut run = repl_run("dspy");
    turn::add(&mut run, &first, 0..0);
    Some(turn::identity(&outer.scalars(), &run))
}
