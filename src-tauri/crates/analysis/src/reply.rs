//! The shape of what a model wrote where an answer was due.

use fathom_trace::{Ending, Harness, Run, Step};

use crate::code::CellCode;
use crate::text::{is_name, pattern};

/// A longer text has gone on to do what it announced.
const LONGEST_PLAN: usize = 1000;

/// Something that was handed in as an answer and is not one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `FINAL_VAR(...)`, which should have been replaced by a variable's value.
    Unparsed,
    VariableName,
    Plan,
    Code,
}

impl Shape {
    pub fn description(self) -> &'static str {
        match self {
            Self::Unparsed => "the wrapper itself, returned unparsed",
            Self::VariableName => "a variable’s name, not its value",
            Self::Plan => "an announcement of what it will do next",
            Self::Code => "a block of code",
        }
    }
}

/// None for what may well be an answer. Of an answer that a results file parsed, it is the shape of the result.
pub fn shape(run: &Run, answer: &str) -> Option<Shape> {
    let is_the_runs = run.answer.as_deref().map(str::trim) == Some(answer.trim());
    let answer = run.scored_answer().filter(|_| is_the_runs).unwrap_or(answer).trim();
    let is_expected = run.sample.expected.as_ref().is_some_and(|expected| expected.is_exactly(answer));
    if is_expected || run.harness == Harness::Conversation || run.score.is_some_and(|score| score >= 1.0) {
        None
    } else if pattern!(r#"^(?:FINAL_VAR\([^\n]*\)|[\[(]["']FINAL(?:_VAR)?["'],[^\n]*[\])])$"#)
        .is_match(answer)
    {
        Some(Shape::Unparsed)
    } else if names_a_variable(run, answer) {
        Some(Shape::VariableName)
    } else if is_plan(run, answer) {
        Some(Shape::Plan)
    } else {
        answer.contains("```repl").then_some(Shape::Code)
    }
}

/// A plain word may be both a label and a variable by chance, so it must also have been handed in bare.
fn names_a_variable(run: &Run, answer: &str) -> bool {
    let is_handed_in_bare = |step: &Step| step.message.contains(&format!("FINAL({answer})"));
    if !is_name(answer) || !(answer.contains('_') || run.steps.last().is_some_and(is_handed_in_bare)) {
        return false;
    }
    // A cell that fails has its variables left out of the log, so its code is read too.
    run.steps.iter().flat_map(|step| &step.cells).any(|cell| {
        match cell.changed.iter().find(|set| set.name == answer) {
            Some(variable) => variable.value != answer,
            None => {
                cell.code.contains(answer)
                    && CellCode::of(cell)
                        .assignments
                        .iter()
                        .any(|set| set.name == answer && set.value.text() != Some(answer))
            }
        }
    })
}

/// Whether the text is still wrapped in `FINAL(...)` or `FINAL_VAR(...)`.
pub fn is_wrapped(text: &str) -> bool {
    pattern!(r"(?s)^\s*FINAL(?:_VAR)?\(.*\)\s*$").is_match(text)
}

pub(crate) fn has_final_line(text: &str) -> bool {
    pattern!(r"(?m)^\s*FINAL(?:_VAR)?\(").is_match(text)
}

pub(crate) fn has_code_fence(text: &str) -> bool {
    pattern!(r"```(?i:repl|python|py)(?-u:\b)").is_match(text)
}

/// Whether it announces work that it does not go on to do.
pub(crate) fn is_plan(run: &Run, answer: &str) -> bool {
    let states_a_result =
        pattern!(r"(?i)answer(?: is|\**:)|(?-u:\b)(?:therefore|in conclusion)|^I can(?:not|['’]t)");
    if answer.len() > LONGEST_PLAN || states_a_result.is_match(answer) {
        return false;
    }
    let announcement = pattern!(concat!(
        r"(?i)(?-u:\b)(?:I will|I['’]ll|I need to|I am going to|let me|let['’]s|",
        r"(?:next|first) (?:step|action) (?:is|will be) to) (?:(?:now|first|next|then|directly) ){0,2}",
        r"(?:begin|start|proceed|continue|analy[sz]e|inspect|examine|explore|check|look|read|review|search|",
        r"extract|display|print|view|load|retrieve|query|run|execute|do (?:that|this))(?-u:\b)"
    ));
    // A reply may announce its work and then do it, so its end decides.
    let last_sentence = pattern!(r"[.!?]\s+|\n").split(answer).last().unwrap_or_default();
    let looks_ahead =
        pattern!(r"(?i)(?-u:\b)(?:(?:I|we|this|that)(?: will|['’]ll)|we can then|then,? we can) ");
    let asserts = pattern!(r"(?i)[0-9:]|(?-u:\b)(?:is|are|was|were|be|says)(?-u:\b)");
    let stays_undone = looks_ahead.is_match(last_sentence)
        || (run.ending == Ending::Forced && last_sentence.contains(' ') && !asserts.is_match(last_sentence));
    announcement.is_match(last_sentence) || (stays_undone && announcement.is_match(answer))
}

/// The name inside the last step's `FINAL_VAR(...)`, or on the right of its `answer["content"] =`.
pub(crate) fn handed_in_name(run: &Run) -> Option<&str> {
    let last = run.steps.last()?;
    let hand_in =
        pattern!(r#"(?m)FINAL_VAR\(\s*["']?([^\s"'()]+)["']?\s*\)|answer\[["']content["']\] *= *(\S+)$"#);
    let mut texts = last.cells.iter().map(|cell| &cell.code).chain([&last.message]);
    let found = texts.find_map(|text| hand_in.captures(text))?;
    Some(found.get(1).or(found.get(2))?.as_str()).filter(|name| is_name(name))
}

/// Early versions of the reference library returned the answer as the second of a pair, as in `('FINAL', 'Tern')`.
pub fn unpaired(answer: &str) -> &str {
    let pair = pattern!(r#"(?s)^\s*[\[(]["']FINAL["'], *["'](.*)["'][\])]\s*$"#).captures(answer);
    pair.and_then(|pair| pair.get(1)).map_or(answer, |inner| inner.as_str())
}
