//! A cell's sub-calls as its table shows them.

use std::collections::{HashMap, HashSet};

use fathom_analysis::action::{CallChecks, call_failed};
use fathom_analysis::call_table::CallRow;
use fathom_analysis::reading_map::{ReadingMap, Stretch};
use fathom_trace::text::clip;
use fathom_trace::{Field, Place, StepPath, SubCall};

use super::texts::opening;
use crate::{CallInput, CallView, TextSlice};

const ERROR_CHARS: usize = 2000;

/// What the reading map says of each call.
#[derive(Default)]
pub(super) struct CallInputs<'a> {
    stretches: HashMap<&'a StepPath, CallInput>,
    shown_the_question: Option<HashSet<&'a StepPath>>,
}

impl<'a> CallInputs<'a> {
    pub fn of(map: &'a ReadingMap) -> Self {
        let key = |sent: &Stretch| (sent.path.parent(), sent.start, sent.end);
        let (mut copies, mut by_call) = (HashMap::<_, u32>::new(), HashMap::<_, Vec<&Stretch>>::new());
        for sent in [&map.helpers, &map.failed, &map.given].into_iter().flatten() {
            *copies.entry(key(sent)).or_default() += 1;
            by_call.entry(&sent.path).or_default().push(sent);
        }
        // A stretch that every call of a step quotes says little about any one of them.
        let weight = |sent: &&&Stretch| (sent.end - sent.start) / copies[&key(sent)];
        let stretches = by_call.into_iter().filter_map(|(call, sent)| {
            let main = sent.iter().max_by_key(weight)?;
            Some((
                call,
                CallInput { start: main.start, end: main.end, other_stretches: sent.len() as u32 - 1 },
            ))
        });
        Self {
            stretches: stretches.collect(),
            shown_the_question: map.question.as_ref().map(|it| it.helpers.iter().collect()),
        }
    }
}

pub(super) fn call_view(
    checks: &CallChecks,
    call: &SubCall,
    path: StepPath,
    row: CallRow,
    inputs: &CallInputs,
) -> CallView {
    let error = call.error.as_ref().or(call_failed(call).then_some(&call.response));
    CallView {
        level: path.level() as u32,
        model: call.model.clone(),
        prompt: call_text(&path, Field::CallPrompt, &call.prompt),
        reply: call_text(&path, Field::CallReply, &call.response),
        row,
        input: inputs.stretches.get(&path).copied(),
        has_question: inputs.shown_the_question.as_ref().map(|calls| calls.contains(&path)),
        error: error.map(|error| clip(error, ERROR_CHARS)),
        stop: call.last_stop(),
        seconds: call.seconds,
        usage: call.usage.or_else(|| call.nested.as_ref()?.tokens().usage),
        batch_of: call.batch_of,
        starved: checks.starvation(call),
        nested_step_count: call.nested.as_ref().map(|nested| nested.steps.len() as u32),
        nested_ending: call.nested.as_ref().map(|nested| nested.ending),
        path,
    }
}

/// The opening of the prompt or the reply of the call at `path`.
pub(super) fn call_text(path: &StepPath, field: Field, text: &str) -> Option<TextSlice> {
    let place = Place { step: path.parent(), field, index: path.last_index()? as u32 };
    (!text.is_empty()).then(|| opening(place, text))
}
