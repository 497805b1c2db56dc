//! Separates a reply's `<think>` tags from its message. Tags inside code are code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

/// The thoughts, and the reply without them.
pub fn split(reply: &str) -> (Vec<String>, String) {
    let (mut thoughts, mut message, mut done) = (Vec::new(), String::new(), 0);
    for (tagged, thought) in find(reply) {
        message.push_str(&reply[done..tagged.start]);
        thoughts.push(thought.trim().to_owned());
        done = tagged.end;
    }
    message.push_str(&reply[done..]);
    (thoughts, if done > 0 { message.trim().to_owned() } else { message })
}

/// What follows the last thought, trimmed. Nothing follows one that was cut off.
pub fn after_thoughts(reply: &str) -> &str {
    let after_last = |text: &str| find(text).last().map_or(0, |(tagged, _)| tagged.end);
    // A thought with no closing tag is only recognised at the start of a text.
    let rest = &reply[after_last(reply)..];
    rest[after_last(rest)..].trim()
}

/// Each thought's bytes with its tags, and its text without them.
fn find(reply: &str) -> Vec<(Range<usize>, &str)> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let closed = r"<think(?:ing)?>(?<closed>.*?)</think(?:ing)?>";
        let cut_off = r"\A\s*<think(?:ing)?>(?<open>.*)";
        pattern(&format!(
            r"(?is)\A\s*<think(?:ing)?>(?<first>.*?)</think(?:ing)?>|{cut_off}|```.*?```|`[^`\n]*`|{closed}|(?<end></think(?:ing)?>)"
        ))
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)</?think"));
    let mut thoughts = Vec::new();
    for found in TAG.is_match(reply).then(|| PART.captures_iter(reply)).into_iter().flatten() {
        let whole = found.get_match();
        if let Some(thought) = ["first", "open", "closed"].iter().find_map(|name| found.name(name)) {
            thoughts.push((whole.range(), thought.as_str()));
        } else if found.name("end").is_some() && thoughts.is_empty() {
            // Some chat templates put the opening tag in the prompt.
            thoughts.push((0..whole.end(), &reply[..whole.start()]));
        }
    }
    thoughts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_thinking_is_set_apart() {
        for reply in
            ["<think>a</think>\nb", "\n<THINKING>\na\n</THINKING>b", "a</think>\n\nb", "b <think>a</think>"]
        {
            assert_eq!(split(reply), (vec!["a".into()], "b".into()), "{reply}");
        }
        assert_eq!(split("<think>cut o"), (vec!["cut o".into()], String::new()));
    }

    #[test]
    fn only_what_follows_the_last_thought_is_said() {
        let replies = [" b ", "x <THINKING>a</THINKING> b", "a</think>b", "<think>a</think><think>cut o"];
        assert_eq!(replies.map(after_thoughts), ["b", "b", "b", ""]);
    }

    #[test]
    fn tags_in_code_stay() {
        let reply = "Strip `</think>`:\n```repl\nre.sub('<think>.*</think>', '', s)\n```\n";
        assert_eq!(split(reply), (vec![], reply.into()));
    }
}
