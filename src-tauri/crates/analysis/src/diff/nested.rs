//! Matching the sub-calls of two steps, so that their nested runs can be opened side by side.

use std::collections::{HashMap, VecDeque};

use fathom_trace::text::one_line;
use fathom_trace::{Step, StepPath, SubCall};

use super::{NestedPair, NestedSide};

/// A sub-call and its index in its step.
type Call<'a> = (usize, &'a SubCall);

/// The pairs with a nested run on at least one side. Equal prompts go together, and the rest in order.
pub(super) fn matched_calls<'a>(a: Option<&'a Step>, b: Option<&'a Step>) -> Vec<[Option<Call<'a>>; 2]> {
    let [a, b] = [a, b].map(|step| step.into_iter().flat_map(Step::calls).enumerate().collect::<Vec<Call>>());
    let nests = |(_, call): &Call| call.nested.is_some();
    if !a.iter().chain(&b).any(nests) {
        return Vec::new();
    }
    let mut by_prompt: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, call) in &b {
        by_prompt.entry(&call.prompt).or_default().push_back(*index);
    }
    let mut unmatched: Vec<Option<Call>> = b.into_iter().map(Some).collect();
    let mut twin = |call: &SubCall| unmatched[by_prompt.get_mut(call.prompt.as_str())?.pop_front()?].take();
    let mut pairs: Vec<_> = a.into_iter().map(|call| [Some(call), twin(call.1)]).collect();
    let mut rest = unmatched.into_iter().flatten();
    pairs.iter_mut().filter(|pair| pair[1].is_none()).for_each(|pair| pair[1] = rest.next());
    pairs.extend(rest.map(|call| [None, Some(call)]));
    pairs.retain(|pair| pair.iter().flatten().any(nests));
    pairs
}

pub(super) fn pairs(a: Option<(&StepPath, &Step)>, b: Option<(&StepPath, &Step)>) -> Vec<NestedPair> {
    let side = |step: Option<(&StepPath, &Step)>, call: Option<Call>| {
        let ((path, _), (index, call)) = step.zip(call)?;
        Some(NestedSide {
            path: path.child(index),
            step_count: call.nested.as_ref().map_or(0, |nested| nested.steps.len() as u32),
            task: one_line(&call.prompt, 160),
            reply: one_line(&call.response, 160),
        })
    };
    let calls = matched_calls(a.map(|(_, step)| step), b.map(|(_, step)| step));
    calls.into_iter().map(|[call_a, call_b]| NestedPair { a: side(a, call_a), b: side(b, call_b) }).collect()
}
