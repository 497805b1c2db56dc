//! Separates a reply's tagged thinking from its message.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

/// The thoughts, and the reply without them. Tags inside code are code.
pub fn split(reply: &str) -> (Vec<String>, String) {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let closed = r"<think(?:ing)?>(?<closed>.*?)</think(?:ing)?>";
        let cut_off = r"\A\s*<think(?:ing)?>(?<open>.*)";
        pattern(&format!(
            r"(?is)\A\s*<think(?:ing)?>(?<first>.*?)</think(?:ing)?>|{cut_off}|```.*?```|`[^`\n]*`|{closed}|(?<end></think(?:ing)?>)"
        ))
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)</?think"));
    if !TAG.is_match(reply) {
        return (Vec::new(), reply.to_owned());
    }
    let (mut thoughts, mut message, mut done) = (Vec::new(), String::new(), 0);
    for found in PART.captures_iter(reply) {
        let whole = found.get_match();
        if let Some(thought) = ["first", "open", "closed"].iter().find_map(|name| found.name(name)) {
            message.push_str(&reply[done..whole.start()]);
            thoughts.push(thought.as_str().trim().to_owned());
        } else if found.name("end").is_some() && done == 0 {
            // Some chat templates put the opening tag in the prompt.
            thoughts.push(reply[..whole.start()].trim().to_owned());
        } else {
            continue;
        }
        done = whole.end();
    }
    message.push_str(&reply[done..]);
    if done > 0 {
        message = message.trim().to_owned();
    }
    (thoughts, message)
}

#[cfg(test)]
mod tests {
    use super::split;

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
    fn tags_in_code_stay() {
        let reply = "Strip `</think>`:\n```repl\nre.sub('<think>.*</think>', '', s)\n```\n";
        assert_eq!(split(reply), (vec![], reply.into()));
    }
}
