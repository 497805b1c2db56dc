//! The answer's trail, as one sentence: who was shown the evidence, what carried the answer, and where it was dropped.

use fathom_trace::text::{counted, grouped, one_line};
use fathom_trace::{EvidencePassage, Field, Run, StepPath};
use serde::Serialize;
use specta::Type;

use super::{Landmark, LandmarkKind, ReadingMap};
use crate::first_mention::Seeker;
use crate::words::{capitalised, listed, some_of, whole_percent};

/// A piece of a sentence, which may name a step or a sub-call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TrailPart {
    pub text: String,
    pub path: Option<StepPath>,
}

type Clause = Vec<TrailPart>;

fn say(text: impl Into<String>) -> TrailPart {
    TrailPart { text: text.into(), path: None }
}

fn link(path: &StepPath) -> TrailPart {
    TrailPart {
        text: format!("{} {path}", if path.is_step() { "step" } else { "helper" }),
        path: Some(path.clone()),
    }
}

/// Empty if there is nothing to tell.
pub fn trail(
    run: &Run,
    map: Option<&ReadingMap>,
    evidence: &[EvidencePassage],
    is_right: Option<bool>,
) -> Vec<TrailPart> {
    let mut clauses = Vec::new();
    if let Some(map) = map {
        let question = map.question.iter().filter(|it| is_question_missed(map, run, it));
        for landmark in question.chain(&map.least_seen_passage(run, evidence)) {
            clauses.push(
                [vec![say(format!("{} ", landmark_name(run, landmark)))], exposure(map, run, landmark)]
                    .concat(),
            );
        }
    }
    clauses.extend(Carriers::of(run).map(|carriers| carriers.clause(run, is_right)));
    let mut parts = clauses.join(&say("; "));
    if let Some(first) = parts.first_mut() {
        first.text = capitalised(&first.text);
        parts.push(say("."));
    }
    parts
}

fn is_question_missed(map: &ReadingMap, run: &Run, question: &Landmark) -> bool {
    (question.root_step.is_none() && map.knows_first_prompt) || is_uneven(run, question)
}

/// It is a question that some helpers got, and most did not.
fn is_uneven(run: &Run, landmark: &Landmark) -> bool {
    landmark.kind == LandmarkKind::Question
        && (1..run.sub_call_count().div_ceil(2)).contains(&landmark.helpers.len())
}

pub(super) fn landmark_name(run: &Run, landmark: &Landmark) -> String {
    let name = match landmark.kind {
        LandmarkKind::Question if landmark.is_guess && run.sample.question.is_some() => {
            "what looks like the input's own question"
        }
        LandmarkKind::Question if landmark.is_guess => "what looks like the question",
        LandmarkKind::Question => "the question",
        LandmarkKind::Expected => "the text of the expected answer",
        LandmarkKind::Evidence => "the evidence",
    };
    let options = if landmark.has_options { " with its options" } else { "" };
    match &landmark.places[..] {
        [only] => format!("{name}{options}, at character {},", grouped(only.start as usize)),
        _ => name.into(),
    }
}

/// Goes on from the landmark's name.
pub(super) fn exposure(map: &ReadingMap, run: &Run, landmark: &Landmark) -> Clause {
    let mut parts = Vec::new();
    if let [first, ..] = &landmark.cut_steps[..] {
        let steps = TrailPart { text: step_numbers(&landmark.cut_steps), path: Some(first.clone()) };
        parts.extend([say("was printed at "), steps, say(" but cut, and ")]);
    }
    if let Some(call) = landmark.failed_call.as_ref().filter(|_| !landmark.is_shown()) {
        parts.extend([say("was sent to "), link(call), say(", whose call failed, and ")]);
    }
    let calls = run.sub_call_count();
    let helpers = match &landmark.helpers[..] {
        [] => None,
        [only] if calls == 1 => Some(link(only)),
        all @ [first, ..] => {
            let some = if all.len() == calls { "all".into() } else { format!("{} of", grouped(all.len())) };
            Some(TrailPart {
                text: format!("{some} {}", counted(calls, "helper")),
                path: Some(first.clone()),
            })
        }
    };
    // A question may have been given in a prompt that the log lacks.
    let is_sure = map.knows_first_prompt || landmark.kind != LandmarkKind::Question;
    let partly = if landmark.root_share < 0.9 { "partly " } else { "" };
    match (&landmark.root_step, helpers) {
        (Some(step), Some(helpers)) if !step.is_empty() && map.is_passed_on(landmark) => {
            parts.extend([say("went to "), helpers]);
        }
        (Some(step), helpers) => {
            match step.last_index() {
                None => parts.push(say(format!("was {partly}in the main model's first prompt"))),
                Some(index) => parts.extend([
                    say(format!("{partly}reached the main model at step {}, from ", index + 2)),
                    link(step),
                    say("'s output"),
                ]),
            }
            let joint = if is_uneven(run, landmark) { ", but went to only " } else { ", and went to " };
            parts.extend(helpers.into_iter().flat_map(|it| [say(joint), it]));
        }
        (None, Some(helpers)) => {
            let but = match landmark.root_share {
                _ if !is_sure => String::new(),
                0.0 => ", but never to the main model".into(),
                share => format!(", but only {} of it to the main model", whole_percent(share)),
            };
            parts.extend([say("went to "), helpers, say(but)]);
        }
        (None, None) if !is_sure => parts.push(say("is in no output or sub-call that a model was shown")),
        (None, None) if landmark.root_share > 0.0 => {
            parts.push(say(format!(
                "was mostly unseen: the main model was shown {} of it",
                whole_percent(landmark.root_share)
            )));
        }
        (None, None) if map.seen_share.is_none() => parts.push(say("was never shown to the main model")),
        (None, None) => parts.push(say("was never shown to any model")),
    }
    parts
}

/// "step 2", "steps 2 and 5", "steps 8 to 12".
fn step_numbers(steps: &[StepPath]) -> String {
    let names = Vec::from_iter(steps.iter().map(StepPath::to_string));
    let is_unbroken =
        steps.windows(2).all(|pair| pair[0].last_index().map(|it| it + 1) == pair[1].last_index());
    match &names[..] {
        [only] => format!("step {only}"),
        [first, _, .., last] if is_unbroken => format!("steps {first} to {last}"),
        _ => format!("steps {}", some_of(&names, 3)),
    }
}

/// What stated the expected answer in the root run, before anything was handed in.
#[derive(Default)]
struct Carriers<'a> {
    replies: Vec<StepPath>,
    variables: Vec<&'a str>,
    /// The first step that stated it in any way, and the last.
    steps: Option<(usize, usize)>,
    /// The step that gave the last of those variables another value.
    replaced_at: Option<usize>,
}

impl<'a> Carriers<'a> {
    fn of(run: &'a Run) -> Option<Self> {
        let (seeker, mut found, mut holding) = (Seeker::new(run)?, Self::default(), Vec::new());
        for (index, step) in run.steps.iter().enumerate() {
            let path = StepPath::default().child(index);
            let replies = step
                .calls()
                .enumerate()
                .filter(|(_, it)| seeker.find(Field::CallReply, &it.response).is_some());
            let replies = Vec::from_iter(replies.map(|(number, _)| path.child(number)));
            let mut is_stated = !replies.is_empty()
                || step.cells.iter().any(|cell| seeker.find(Field::Stdout, &cell.stdout).is_some())
                || (step.answer.is_none() && seeker.find(Field::Message, &step.message).is_some());
            for variable in step.cells.iter().flat_map(|cell| &cell.changed) {
                let (name, held) = (variable.name.as_str(), holding.len());
                holding.retain(|other| *other != name);
                if seeker.find_in_variable(variable).is_some() {
                    holding.push(name);
                    found.variables.extend((!found.variables.contains(&name)).then_some(name));
                    (is_stated, found.replaced_at) = (true, None);
                } else if held > 0 && holding.is_empty() {
                    found.replaced_at = Some(index);
                }
            }
            found.replies.extend(replies);
            if is_stated {
                found.steps = Some((found.steps.map_or(index, |(first, _)| first), index));
            }
        }
        found.steps.map(|_| found)
    }

    fn clause(self, run: &Run, is_right: Option<bool>) -> Clause {
        let step = |index: usize| link(&StepPath::default().child(index));
        let (first, last) = self.steps.unwrap_or_default();
        let mut parts = vec![say("the expected answer ")];
        match &self.replies[..] {
            [] => parts.extend([say("came up at "), step(first)]),
            [only] => parts.extend([say("came back from "), link(only)]),
            all @ [first, ..] => {
                let helpers = TrailPart { text: counted(all.len(), "helper"), path: Some(first.clone()) };
                parts.extend([say("came back from "), helpers]);
            }
        }
        let names =
            Vec::from_iter(self.variables.iter().take(2).map(|name| format!("“{}”", one_line(name, 30))));
        let held = (!names.is_empty()).then(|| format!("was held in {}", listed(&names, " and ")));
        let end = run.steps.len() - 1;
        let is_in_answer = || Seeker::new(run)?.find(Field::Answer, run.answer.as_deref()?);
        let fate = match (is_right, self.replaced_at) {
            (Some(true), _) if run.answer.is_some() => vec![say(", and was handed in at "), step(end)],
            _ if is_right == Some(true) || is_in_answer().is_some() => Vec::new(),
            (_, Some(replaced)) => vec![say(", but "), step(replaced), say(" replaced it")],
            _ if run.answer.is_none() => vec![say(", but the log holds no answer")],
            _ if last + 1 >= end => vec![say(", but "), step(end), say(" handed in something else")],
            _ if first == last && self.replies.is_empty() => vec![say(", but no later step states it")],
            _ => vec![say(", but is not stated again after "), step(last)],
        };
        let joint = if is_right == Some(true) && !fate.is_empty() { "," } else { " and" };
        parts.extend(held.map(|held| say(format!("{joint} {held}"))));
        [parts, fate].concat()
    }
}
