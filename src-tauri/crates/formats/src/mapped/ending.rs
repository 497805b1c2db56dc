//! The ending that a record states in a field of its own, such as `"stop_reason": "max_turns"`.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Ending, Run, names_the_step_cap};
use regex::Regex;

use crate::row::column_name;
use crate::table::columns::is_among;

const NAMES: &str = "reason status termination terminated outcome stop stopped ending ended exit cause";
/// A longer value is an explanation, such as a judge's, which may mention anything.
const MOST_WORDS: usize = 6;

/// Only a limit is read. The words for success and failure are as often about the score.
pub fn read_stated(run: &mut Run) {
    if !matches!(run.ending, Ending::Answered | Ending::Incomplete) {
        return;
    }
    let tells_the_ending = |name: &str| {
        let own = column_name(name.rsplit('.').next().unwrap_or(name));
        own.split('_').any(|word| is_among(word, NAMES))
    };
    let mut stated = run
        .fields
        .iter()
        .filter(|(name, value)| value.split_whitespace().nth(MOST_WORDS).is_none() && tells_the_ending(name));
    let has_answer = run.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty());
    let is_a_limit = |value: &str| names_the_step_cap(value) || (!has_answer && names_a_limit(value));
    if let Some((name, value)) = stated.find(|(_, value)| is_a_limit(value)) {
        run.ending = if has_answer { Ending::Forced } else { Ending::Budget };
        run.ending_detail = Some(format!("{name}: {value}"));
        run.answer.take_if(|_| !has_answer);
    }
}

fn names_a_limit(reason: &str) -> bool {
    static LIMIT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(?:^|[^a-z])(?:max[ _-][a-z]|budget|forced)|(?:time|token|cost)[ _-]?limit")
    });
    LIMIT.is_match(reason)
}
