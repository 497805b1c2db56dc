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

pub fn message(value: Json) -> Message {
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

/// The message that states the context's size, as written.
pub fn opening<'a>(step: &Object<'a>) -> &'a str {
    step.items("prompt").nth(1).map_or("", |message| message.written)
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

/// The question, in the wording of any version.
pub fn question_in(text: &str) -> Option<String> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            pattern(r"(?s)\AAnswer the following: (.*?)(?:\n\nYour context is an? \w+ (?:with|of) \d|\z)"),
            pattern(r#"(?s)to answer the original (?:prompt|query): "(.*)""#),
        ]
    });
    FORMS.iter().find_map(|form| Some(form.captures(text)?[1].to_owned()))
}

/// A later prompt states the question in its opening or in its last message. Those between hold output.
pub fn restated_question(step: &Object) -> Option<String> {
    let ends = [step.items("prompt").nth(1), step.items("prompt").last()].into_iter().flatten().map(message);
    ends.filter(|message| message.role == "user").find_map(|message| question_in(&message.content))
}

/// What stands between the size of the context and the first turn.
fn prologue(messages: &[Message]) -> Option<&str> {
    static FIRST_TURN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^Turn 1/\d+:"));
    let [_, _, prologue, turn, ..] = messages else { return None };
    let is_prologue = prologue.role == "user" && turn.role == "user" && FIRST_TURN.is_match(&turn.content);
    is_prologue.then_some(prologue.content.as_str())
}

/// Reads a run's first prompt.
pub fn read_opening(step: &Object, run: &mut Run) {
    let messages: Vec<_> = messages(step).collect();
    run.sample.context_size = context_size(step);
    if run.sample.question.is_none() {
        let mut asked = messages.iter().filter(|message| message.role == "user");
        run.sample.question = asked.find_map(|message| question_in(&message.content));
    }
    // With none of the library's wording around it, a lone message is what was asked.
    if let ([only], None) = (&messages[..], &run.sample.question) {
        let is_listed = step.get("prompt").is_some_and(Json::is_array);
        run.sample.question = (is_listed && only.role == "user").then(|| only.content.clone());
    }
    if let Some(text) = prologue(&messages) {
        run.settings.offer(settings::PROLOGUE, settings::fingerprint(text), Basis::Log);
    }
    // Some versions log the run's final history at every step.
    let reply = step.text("response");
    let sent = messages.iter().take_while(|it| it.role != "assistant" || Some(&it.content) != reply.as_ref());
    let sent = Vec::from_iter(sent.filter(|it| it.role != "system").map(|it| it.content.as_str()));
    run.first_prompt = (!sent.is_empty()).then(|| sent.join("\n\n"));
    if let Some(system) = messages.into_iter().next().filter(|message| message.role == "system") {
        let text = system.content;
        run.settings.offer(settings::SYSTEM_PROMPT, settings::fingerprint(&text), Basis::Log);
        run.protocol = Protocol::asked_for_in(&text).or(run.protocol);
        run.system_prompt = Some(text);
    }
}
