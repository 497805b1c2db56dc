//! Reads the labelled lines that the strategies ask for.

use std::sync::LazyLock;

use fathom_trace::thinking::after_thoughts;
use regex::Regex;

pub const HOW_TO_ANSWER: &str =
    "Think it through briefly, then end with one line of the form `Answer: <your answer>`.";

/// What follows the last line that begins with `label` and a colon, up to the next labelled line.
fn labelled<'a>(reply: &'a str, label: &str) -> Option<&'a str> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)^[ \t*_#>`-]*(?:final )?(answer|confidence|verdict)[*_ ]*:(?:\*\*|__)?")
            .expect("a valid pattern")
    });
    let labels: Vec<_> = LABEL.captures_iter(reply).collect();
    let at = labels.iter().rposition(|found| found[1].eq_ignore_ascii_case(label))?;
    let end = labels.get(at + 1).map_or(reply.len(), |next| next.get_match().start());
    let said = without_afterword(reply[labels[at].get_match().end()..end].trim());
    let unbolded = match said.matches("**").count() {
        // The bold type began before the label.
        1 => said.strip_suffix("**"),
        2 => said.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")),
        _ => None,
    };
    Some(unbolded.unwrap_or(said).trim_matches('`').trim())
}

/// Up to the first blank line that is not within a list or a block of code.
fn without_afterword(text: &str) -> &str {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A\s*([-*•]|\d+[.)])\s").expect("a valid pattern"));
    let goes_on = |(before, after): (&str, &str)| {
        let before = before.trim_end();
        before.ends_with(':')
            || before.matches("```").count() % 2 == 1
            || ITEM.is_match(after) && before.lines().any(|line| ITEM.is_match(line))
    };
    let end = text.match_indices("\n\n").map(|(at, _)| at).find(|at| !goes_on(text.split_at(*at)));
    text[..end.unwrap_or(text.len())].trim()
}

pub fn has_answer_line(reply: &str) -> bool {
    labelled(after_thoughts(reply), "answer").is_some()
}

/// A reply with no answer line is taken whole. None if that leaves nothing.
pub fn answer(reply: &str) -> Option<&str> {
    let reply = after_thoughts(reply);
    Some(labelled(reply, "answer").unwrap_or(reply)).filter(|answer| !answer.is_empty())
}

/// `0.8` or `80%`. A bare `8` could be on any scale, and is left unknown.
pub fn confidence(reply: &str) -> Option<f64> {
    let text = labelled(after_thoughts(reply), "confidence")?;
    let (number, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let scale = match rest.trim_start().chars().next() {
        Some('%') => 100.0,
        Some('/' | ',') => return None,
        _ => 1.0,
    };
    Some(number.trim_end_matches('.').parse::<f64>().ok()? / scale)
        .filter(|value| (0.0..=1.0).contains(value))
}

/// Whether a check found the answer correct, if it says.
pub fn verdict(reply: &str) -> Option<bool> {
    let word = labelled(after_thoughts(reply), "verdict")?
        .split(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())?;
    match word.to_lowercase().as_str() {
        "correct" | "right" => Some(true),
        "wrong" | "incorrect" | "not" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_however_it_is_dressed() {
        for reply in [
            "So.\nAnswer: 4 2",
            "<think>Answer: 1</think>4 2",
            "Answer: 1\nNo, wait.\n**Final answer:** 4 2\nConfidence: 1",
            "**Answer: 4 2**\n\nI hope that helps.",
            "answer:\n`4 2`",
            "Answer: **4 2**",
        ] {
            assert_eq!(answer(reply), Some("4 2"), "{reply}");
        }
        assert_eq!(["", "Answer:", "<think>x</think> ", "<think>Answer: 1"].map(answer), [None; 4]);
    }

    #[test]
    fn an_answer_of_several_parts_is_kept_whole() {
        for said in ["1. Ash\n\n2. Elm", "These:\n\n- Ash\n- Elm", "**Ash** and **Elm**", "2**3**4"] {
            assert_eq!(answer(&format!("Answer: {said}\n\nI hope that helps.")), Some(said));
        }
        assert_eq!(answer("Answer:\n```\na = 1\n\nb = 2\n```\n\nDone."), Some("a = 1\n\nb = 2"));
    }

    #[test]
    fn a_confidence_on_an_unknown_scale_is_unknown() {
        let read = |text| confidence(&format!("Confidence: {text}"));
        assert_eq!(["0.8", "80%", "0.8."].map(read), [Some(0.8); 3]);
        assert_eq!(["8", "1/10", "0,8", "high"].map(read), [None; 4]);
    }
}
