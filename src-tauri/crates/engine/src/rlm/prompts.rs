//! Fathom's own system prompt and opening.
//!
//! The opening has the reference library's shape, which readers of its logs look for.

use fathom_trace::{Context, Protocol};
use serde_json::Value;

use crate::Job;

/// Some providers refuse a history with an empty message.
pub const EMPTY_REPLY: &str = "(no reply)";
const NO_HELPERS: &str = "In this run there are no other models to ask: `llm_query`, `rlm_query` and their batched forms \
    are not defined. Do all the work with your own code and reading.";

/// `given`, or else Fathom's own, and what the model must know of this REPL that the prompt may not say.
pub fn system(job: &Job, given: Option<&str>, protocol: Protocol) -> String {
    let own = || {
        let helpers = if job.has_no_helpers {
            include_str!("prompt_alone.txt")
        } else {
            include_str!("prompt_helpers.txt")
        };
        format!("{}\n{helpers}\n{}", include_str!("prompt_repl.txt"), how_to_answer(protocol))
    };
    let prompt = given.map_or_else(own, str::to_owned);
    let is_replaced = job.wording.as_ref().is_some_and(|logged| logged.has_other_system_prompt);
    let lacks = |packages: &[String]| {
        format!("This REPL has only Python's standard library. It lacks {}.", packages.join(", "))
    };
    let notes = [
        (job.has_no_helpers && prompt.contains("lm_query")).then(|| NO_HELPERS.to_owned()),
        (!job.missing_packages.is_empty()).then(|| lacks(&job.missing_packages)),
        (is_replaced && Protocol::asked_for_in(&prompt).is_none())
            .then(|| how_to_answer(protocol).to_owned()),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten().filter(|note| !prompt.contains(note)));
    [vec![prompt], notes].concat().join("\n\n")
}

fn how_to_answer(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::AnswerDict => {
            r#"To finish, run a block that sets `answer["content"]` to your answer and then `answer["ready"] = True`."#
        }
        Protocol::FinalTag => {
            "To finish, write FINAL(your answer) or FINAL_VAR(a variable's name) on a line of its own, outside code."
        }
    }
}

/// The paragraphs of the first user message.
pub fn opening(
    question: Option<&str>,
    context: &Context,
    system_prompt: &str,
    protocol: Protocol,
) -> Vec<String> {
    let (kind, characters) = measure(context);
    let mut parts = Vec::from_iter(question.map(|question| format!("Answer the following: {question}")));
    parts.push(format!("Your context is a {kind} of {characters} total characters."));
    parts.push("You have not seen it yet. Read `context` from a ```repl block before you answer.".to_owned());
    let sign = match protocol {
        Protocol::AnswerDict => "ready",
        Protocol::FinalTag => "FINAL",
    };
    if !system_prompt.contains(sign) {
        parts.push(how_to_answer(protocol).to_owned());
    }
    parts
}

/// For a run that reads a library: its short context tells what is there.
pub fn briefing(question: Option<&str>, context: &Context) -> Vec<String> {
    [context.text.clone()]
        .into_iter()
        .chain(question.map(|question| format!("Answer the following: {question}")))
        .collect()
}

/// Python's name for the context's type, and the characters in it or in its items.
fn measure(context: &Context) -> (&'static str, usize) {
    let size = |item: &Value| {
        item.as_str().map_or_else(|| item.to_string().chars().count(), |text| text.chars().count())
    };
    match context.is_json.then(|| serde_json::from_str(&context.text).ok()).flatten() {
        Some(Value::Array(items)) => ("list", items.iter().map(size).sum()),
        Some(Value::Object(items)) => ("dict", items.values().map(size).sum()),
        _ => (if context.is_json { "value" } else { "str" }, context.text.chars().count()),
    }
}
