//! A list of messages as one text, in which a marker begins each message.
//!
//! Some harnesses put a cell's output and the next turn's request in one message, and others in two. In a stream that
//! is only a difference in the text between them.

use fathom_trace::Message;

use crate::model::message;

pub const USER: char = '\u{FDD0}';
pub const ASSISTANT: char = '\u{FDD1}';
/// Unicode sets these characters aside for a program's own use.
const ROLES: [(char, &str); 4] =
    [(USER, "user"), (ASSISTANT, "assistant"), ('\u{FDD2}', "system"), ('\u{FDD3}', "developer")];

pub fn is_marker(character: char) -> bool {
    ROLES.iter().any(|(marker, _)| *marker == character)
}

/// Text from a log, a model or its code can never begin a message.
pub fn escaped(text: &str) -> String {
    text.replace(is_marker, "\u{FFFD}")
}

pub fn of(messages: &[Message]) -> String {
    let marker = |role: &str| ROLES.iter().find(|(_, name)| *name == role).map_or(USER, |(it, _)| *it);
    messages.iter().map(|it| format!("{}{}", marker(&it.role), escaped(&it.content))).collect()
}

/// `text` where no message is open for it to continue.
pub fn begun(text: &str) -> String {
    match text.trim_start() {
        rest if rest.is_empty() || rest.starts_with(is_marker) => rest.to_owned(),
        rest => format!("{USER}{rest}"),
    }
}

pub fn messages(stream: &str) -> Vec<Message> {
    let roles = stream.chars().filter_map(|it| ROLES.iter().find(|(marker, _)| *marker == it));
    roles.zip(stream.split(is_marker).skip(1)).map(|((_, role), content)| message(role, content)).collect()
}

/// Where the message that holds byte `at` ends.
pub fn message_end(stream: &str, at: usize) -> usize {
    stream[at..].find(is_marker).map_or(stream.len(), |length| at + length)
}
