//! Finds the code and the answer in a model's reply, by the reference library's rules.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

static CODE_BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)```repl\s*\n(.*?)\n```"));
static FINAL_VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^\s*FINAL_VAR\((.*?)\)"));
static FINAL_TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^\s*FINAL\((.*)\)\s*$"));

#[derive(Debug, PartialEq, Eq)]
pub enum FinalTag {
    Text(String),
    Variable(String),
}

pub fn code_blocks(reply: &str) -> Vec<&str> {
    CODE_BLOCK.captures_iter(reply).filter_map(|block| Some(block.get(1)?.as_str().trim())).collect()
}

/// Unless the harness `reads_code`, a tag inside a code block is a call that Python has already run.
pub fn final_tag(reply: &str, reads_code: bool) -> Option<FinalTag> {
    let prose = if reads_code { reply.into() } else { CODE_BLOCK.replace_all(reply, "\n") };
    match FINAL_VARIABLE.captures(&prose) {
        Some(tag) => Some(FinalTag::Variable(tag[1].trim().trim_matches(['"', '\'']).to_owned())),
        None => FINAL_TEXT.captures(&prose).map(|tag| FinalTag::Text(tag[1].trim().to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_repl_fences_are_code() {
        let reply = "```python\na\n```\n```repl \r\n b\r\n```\ntext\n```repl\nc\nd\n```\n```repl\nunclosed";
        assert_eq!(code_blocks(reply), ["b", "c\nd"]);
    }

    #[test]
    fn an_answer_keeps_its_parentheses_and_lines() {
        let text = |text: &str| Some(FinalTag::Text(text.into()));
        assert_eq!(final_tag("So:\nFINAL(f(1, 2) + g(3))", false), text("f(1, 2) + g(3)"));
        assert_eq!(final_tag("FINAL(a\nb)\nDone.", false), text("a\nb"));
        assert_eq!(final_tag("FINAL()", false), text(""));
        assert_eq!(final_tag("FINAL(a)\n FINAL_VAR('b')", false), Some(FinalTag::Variable("b".into())));
    }

    #[test]
    fn a_tag_in_code_or_inside_a_sentence_is_no_answer() {
        assert_eq!(final_tag("```repl\nif False:\n  FINAL(result)\n```", false), None);
        assert_eq!(final_tag("I will call FINAL(x)", false), None);
        assert_eq!(final_tag("```repl\nFINAL(result)\n```", true), Some(FinalTag::Text("result".into())));
    }
}
