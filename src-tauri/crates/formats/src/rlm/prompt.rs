//! What a step's `prompt` reveals: the log has no fields for the question or the size of the context.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, ContextSize, Message, Protocol, Run, settings};
use regex::Regex;

use crate::json::{Json, Object};

const SIZE_LINE: &str = r"Your context is an? \w+ (?:with|of) (\d+) total characters(?:[^\n\[]*(\[[^\n]*))?";

pub fn messages<'a>(step: &Object<'a>) -> impl Iterator<Item = Message> + use<'a> {
    let lone = step.get("prompt").filter(|prompt| prompt.is_string());
    let lone = lone.map(|prompt| Message { role: "user".into(), content: prompt.text() });
    lone.into_iter().chain(step.items("prompt").map(message))
}

fn message(value: Json) -> Message {
    let object = value.object();
    let content = match object.get("content") {
        Some(parts) if parts.is_array() => {
            let texts = parts.items().map(|part| part.object().text("text").unwrap_or_else(|| part.text()));
            texts.collect::<Vec<_>>().join("\n")
        }
        content => content.map(Json::text).unwrap_or_default(),
    };
    Message { role: object.text("role").unwrap_or_default(), content }
}

/// A sub-call's prompt, which may be a list of messages.
pub fn as_text(prompt: Json) -> String {
    if prompt.items().next().is_some_and(|first| first.object().has("role")) {
        return prompt.items().map(|item| message(item).content).collect::<Vec<_>>().join("\n\n");
    }
    prompt.text()
}

pub fn context_size(step: &Object) -> Option<ContextSize> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(SIZE_LINE));
    let opening = message(step.items("prompt").nth(1)?).content;
    // The question comes first, and may itself quote such a line.
    let found = LINE.captures_iter(&opening).last()?;
    Some(ContextSize {
        chars: found[1].parse().ok()?,
        chunks: found.get(2).map(|chunks| chunks.as_str().into()),
    })
}

/// Reads a run's first prompt.
pub fn read_opening(step: &Object, run: &mut Run) {
    static QUESTION: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            pattern(r"(?s)\AAnswer the following: (.*?)(?:\n\nYour context is an? \w+ (?:with|of) \d|\z)"),
            pattern(r#"(?s)to answer the original (?:prompt|query): "(.*)""#),
        ]
    });
    let messages: Vec<_> = messages(step).collect();
    run.sample.context_size = context_size(step);
    if run.sample.question.is_none() {
        let asked = messages.iter().filter(|message| message.role == "user");
        let mut found =
            asked.flat_map(|message| QUESTION.iter().filter_map(|form| form.captures(&message.content)));
        run.sample.question = found.next().map(|question| question[1].to_owned());
    }
    if let Some(system) = messages.into_iter().next().filter(|message| message.role == "system") {
        let text = system.content;
        run.settings.offer(settings::SYSTEM_PROMPT, settings::fingerprint(&text), Basis::Log);
        run.protocol = Protocol::asked_for_in(&text).or(run.protocol);
        run.system_prompt = Some(text);
    }
}
