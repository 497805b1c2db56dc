//! Telling a provider's or a network's failure from a model's.

use fathom_trace::{Ending, Facts, Loss};

use crate::text::pattern;

/// An error says what it is this early. Later text may be a quoted prompt.
const OPENING_BYTES: usize = 500;
const OVERFLOW: &str = "The request does not fit the model's window.";

/// Why the run's result says nothing of the model, if it does not.
pub fn loss(facts: &Facts) -> Option<Loss> {
    let obstacles = &facts.obstacles;
    let mut error = facts.ending_detail.iter().filter(|_| facts.ending == Ending::Error);
    let met_outage = obstacles.is_withheld
        || error.clone().chain(&obstacles.helper_errors).any(|error| is_outage_error(error))
        || match facts.answer.as_deref().filter(|answer| !answer.trim().is_empty()) {
            Some(answer) => is_outage(answer),
            // No answer could be parsed from an error, which then stands in the field of the raw reply.
            None => facts.steps.is_empty() && facts.fields.values().any(|value| is_outage(value)),
        };
    let is_overflow =
        |error: &String| error.contains(OVERFLOW) || error.starts_with("The request was not sent: it has");
    let losses = [
        (obstacles.met_own_limit, Loss::Limit),
        (met_outage, Loss::Outage),
        (error.any(is_overflow), Loss::Window),
    ];
    losses.into_iter().find_map(|(applies, loss)| applies.then_some(loss))
}

/// Whether a harness stored a provider or network error where the answer belongs.
///
/// The text must open as an error message does, so that an answer about errors is not taken for one.
pub fn is_outage(answer: &str) -> bool {
    let answer = answer.trim();
    let opens_as_error = pattern!(concat!(
        r"(?i-u)^[\[(<]?(?:",
        r"(?:(?:an?|api|llm|lm|rlm|model|provider|request|query|call|completion|http|network|connection|server|unexpected|fatal)[ _]){0,3}",
        r"(?:error|exception|failed|failure)(?: code| occurred| (?:calling|during|in|after|while) [a-z0-9_ .]{1,40})?",
        r" ?(?:[:\]>(]|- )",
        r"|[a-z0-9_.]+(?:error|exception|timeout)[:(]",
        r"|(?:http(?:/[0-9.]+| error)?|error) [45][0-9][0-9] ?[:-]",
        r"|[45][0-9][0-9] (?:client|server) error",
        r"|(?:client|server) error '[45]",
        r"|https?connectionpool\(",
        r"|errno -?[0-9]+\]",
        r#"|\{\s*(?:["']type["']:\s*)?["']error["']"#,
        r"|traceback \(most recent call last\)",
        r")"
    ));
    is_stock_message(answer) || (opens_as_error.is_match(answer) && is_outage_error(answer))
}

/// Whether a logged error came from the provider or the network, and not from the run's own code or limits.
pub fn is_outage_error(message: &str) -> bool {
    let message = message.trim();
    // Fathom words every failed request in this way. Only one that outgrew the window is the run's own doing.
    if pattern!(r"^(?:Error: )?The server at \S+ ").is_match(message) {
        return !message.contains(OVERFLOW);
    }
    let cause = if message.starts_with("Traceback") {
        message.lines().next_back().unwrap_or(message)
    } else {
        message
    };
    let cause = &cause[..cause.floor_char_boundary(OPENING_BYTES)];
    is_stock_message(cause) || has_outage_status(cause) || names_an_outage(cause) || is_network_timeout(cause)
}

fn is_stock_message(text: &str) -> bool {
    pattern!(concat!(
        r"(?i-u)^(?:(?:http(?:/[0-9.]+)? )?(?:404 not found|(?:429 )?too many requests|(?:500 )?internal server error",
        r"|(?:502 )?bad gateway|(?:503 )?service unavailable|(?:504 )?gateway time-?out)|http (?:404|429|5[0-9][0-9])",
        r"|connection (?:error|refused|reset by peer)|(?:request|connection|the read operation) timed out",
        r"|rate limit exceeded|insufficient (?:balance|credits?|quota))\.?$"
    ))
    .is_match(text)
}

/// A 400, 413 or 422 is left out: the request was at fault, as when a run outgrows its context window.
fn has_outage_status(text: &str) -> bool {
    pattern!(concat!(
        r#"(?i-u)(?:\bhttp(?:/[0-9.]+)?|\b(?:http|api)error|\berror|\bstatus|(?:\b|_)code)["':=( ]+"#,
        r"(?:40[12348]|429|50[0-4]|52[0-9])\b",
        r"|\b(?:40[12348]|429|5[0-9][0-9]) (?:client error|server error|not found)"
    ))
    .is_match(text)
}

fn names_an_outage(text: &str) -> bool {
    pattern!(concat!(
        r"(?i-u)rate[ _-]?limit|too many requests|overloaded|service ?unavailable|bad ?gateway|internal ?server ?error",
        r"|insufficient[ _](?:quota|balance|credit|funds)|exceeded[ _](?:your )?current[ _]quota|quota exceeded",
        r"|resource[ _]?exhausted|credit balance|(?:no|out of|more) credits?\b|payment required",
        r"|authentication_?error|(?:invalid|incorrect)[ _]api[ _]key|model_not_found|no endpoints found",
        r"|connect(?:ion)? ?(?:error|refused|reset|aborted|closed|failed)|(?:could not|failed to|cannot) connect",
        r"|(?:server|remote) ?disconnected|max retries exceeded with url|network (?:error|is unreachable)",
        r"|name resolution|name or service not known|econn(?:reset|refused)|etimedout",
        r"|fetch failed|failed to fetch|socket hang up|enotfound|eai_again|und_err_"
    ))
    .is_match(text)
}

/// A run that used up its own time, or whose code hung, is the model's failure.
fn is_network_timeout(text: &str) -> bool {
    pattern!(r"(?i-u)timed out|time-?out").is_match(text)
        && !pattern!(r"(?i-u)execut|\b(?:cell|repl|sandbox|command|budget|iteration|argument)|timeout ?exceeded|time limit")
            .is_match(text)
}
