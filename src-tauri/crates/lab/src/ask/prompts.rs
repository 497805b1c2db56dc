//! What an investigating model is told. None of it comes from a trace.

use fathom_trace::text::{counted, one_line};

use super::library::{CELL_TIME, Tally};

const EVIDENCE: &str = include_str!("prompts/evidence.txt");

pub fn simple() -> String {
    format!("{}\n{EVIDENCE}", include_str!("prompts/simple.txt"))
}

pub fn recursive() -> String {
    format!("{}\n{EVIDENCE}", include_str!("prompts/recursive.txt"))
}

pub fn briefing(tally: &Tally, query: &str, calls: usize) -> String {
    let which = match query {
        "" => "the whole study".to_owned(),
        query => format!("those that match the query `{}`", one_line(query, 200)),
    };
    let Tally { runs, logs, scored, flagged, labelled, steps, most_steps, sub_calls } = *tally;
    format!(
        "`runs` holds {}: {which}.\n\
        With a log: {logs}. Bare result rows, with no steps: {}. With a score: {scored}. \
        Flagged: {flagged}. Labelled: {labelled}.\n\
        The logs have {} and {}. The longest has {}.\n\
        A block may run for {} seconds, and you may make {} in all.",
        counted(runs, "run"),
        runs - logs,
        counted(steps, "root step"),
        counted(sub_calls, "sub-call"),
        counted(most_steps, "step"),
        CELL_TIME.as_secs(),
        counted(calls, "helper call"),
    )
}
