//! Helpers that are asked about text that they were not sent.

use std::cell::RefCell;
use std::ops::Range;

use fathom_trace::text::counted;
use fathom_trace::{Harness, Run, Step, SubCall};
use memchr::memmem;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::code::{CellCode, is_context_name};
use crate::text::pattern;

/// A longer prompt may well hold its data, whatever else it holds.
const LONGEST_TEMPLATE: usize = 4000;
const LONGEST_BARE_REQUEST: usize = 400;
/// A smaller variable is a setting or a label, not the text to work on.
const SMALLEST_DATA: usize = 200;

pub struct Starved {
    /// The telling bytes of the prompt.
    pub evidence: Range<usize>,
    /// The evidence is a `{name}` that was never filled in, not a mention of absent text.
    pub is_placeholder: bool,
}

impl Starved {
    pub fn quote<'a>(&self, call: &'a SubCall) -> &'a str {
        &call.prompt[self.evidence.clone()]
    }

    /// What is missing is the context itself, and not a part of it or some other text.
    pub fn lacks_context(&self, call: &SubCall) -> bool {
        self.is_placeholder && is_context_name(self.quote(call).trim_matches(['{', '}']))
    }

    /// Whether the step's code shows why: the placeholder stands in a string that is not an f-string.
    pub fn lacks_f(&self, step: &Step, call: &SubCall) -> bool {
        let (field, cells) = (self.quote(call), Vec::from_iter(step.cells.iter().map(CellCode::of)));
        let mut calls = cells.iter().flat_map(|cell| &cell.calls);
        let mut strings = cells.iter().flat_map(|cell| &cell.strings);
        !calls.any(|call| matches!(&*call.name, "format" | "replace"))
            && strings.any(|string| string.contains(field) && !string.contains(&format!("{{{field}}}")))
    }

    pub fn sentence(&self, call: &SubCall) -> String {
        let (size, quote) = (counted(call.prompt.chars().count(), "character"), self.quote(call));
        if self.is_placeholder {
            format!("The prompt ({size}) holds a literal {quote} in place of the text.")
        } else {
            format!("The prompt ({size}) says “{quote}”, but no such text was sent.")
        }
    }
}

/// For several calls, use [`CallChecks`].
pub fn starved(run: &Run, call: &SubCall) -> Option<Starved> {
    CallChecks::of(run).starved(call)
}

/// Checks the sub-calls of one run. Those of a loop share a template, whose words are looked up in the run only once.
pub struct CallChecks<'a> {
    run: &'a Run,
    in_context: RefCell<FxHashMap<String, bool>>,
    large_variables: RefCell<FxHashMap<String, Option<&'a str>>>,
}

impl<'a> CallChecks<'a> {
    /// `run` is the run, root or nested, that made the calls.
    pub fn of(run: &'a Run) -> Self {
        Self { run, in_context: RefCell::default(), large_variables: RefCell::default() }
    }

    pub fn starved(&self, call: &SubCall) -> Option<Starved> {
        if call.prompt.len() > LONGEST_TEMPLATE || self.run.harness == Harness::Conversation {
            return None;
        }
        let placeholder = unfilled_placeholder(self, &call.prompt).map(|evidence| (evidence, true));
        // Other harnesses hand a helper its text beside the prompt.
        let mention = || absent_text(self, &call.prompt).filter(|_| self.run.harness == Harness::Reference);
        let found = placeholder.or_else(|| Some((mention()?, false)));
        found.map(|(evidence, is_placeholder)| Starved { evidence, is_placeholder })
    }

    /// Why it looks as if the helper was not sent its data, in a sentence. None when unsure.
    pub fn starvation(&self, call: &SubCall) -> Option<String> {
        self.starved(call).map(|starved| starved.sentence(call))
    }

    fn context(&self) -> Option<&'a str> {
        self.run.sample.context.as_ref().map(|context| context.text.as_str())
    }

    fn is_in_context(&self, words: &str) -> bool {
        let look = || self.context().is_some_and(|context| holds(context, words));
        *self.in_context.borrow_mut().entry(words.to_owned()).or_insert_with(look)
    }

    fn ends_in_context(&self, prompt: &str) -> bool {
        let prompt = prompt.trim_end();
        self.is_in_context(&prompt[prompt.floor_char_boundary(prompt.len().saturating_sub(24))..])
    }

    fn large_variable(&self, name: &str) -> Option<&'a str> {
        let look = || large_variable(self.run, name);
        *self.large_variables.borrow_mut().entry(name.to_owned()).or_insert_with(look)
    }
}

/// The part of [`starved`] that reads the prompt alone, and so costs nothing in a long run.
pub(crate) fn may_be_starved(call: &SubCall) -> bool {
    call.prompt.len() <= LONGEST_TEMPLATE
        && (placeholder().is_match(&call.prompt)
            || absent_text(&CallChecks::of(&Run::default()), &call.prompt).is_some())
}

fn placeholder() -> &'static Regex {
    pattern!(r"\{([A-Za-z_][A-Za-z0-9_]*)(?:\[[^\]\n]*\])*\}")
}

fn unfilled_placeholder(checks: &CallChecks, prompt: &str) -> Option<Range<usize>> {
    let mut placeholders = placeholder().captures_iter(prompt).take(8);
    let unfilled = placeholders.find(|found| {
        let data = if is_context_name(&found[1]) {
            Some(checks.context())
        } else {
            checks.large_variable(&found[1]).map(Some)
        };
        let is_missing = match data {
            Some(text) => text.is_none_or(|text| !holds_start_of(prompt, text)),
            // A comprehension's variable is never logged.
            None => matches!(&found[1], "chunk" | "document" | "passage") && !checks.ends_in_context(prompt),
        };
        is_missing && !checks.is_in_context(&found[0])
    });
    Some(unfilled?.get(0)?.range())
}

fn large_variable<'a>(run: &'a Run, name: &str) -> Option<&'a str> {
    let mut variables = run.steps.iter().flat_map(|step| &step.cells).flat_map(|cell| &cell.changed);
    let variable =
        variables.find(|variable| variable.name == name && variable.value.len() >= SMALLEST_DATA)?;
    // A template that holds its own name is the prompt, not its data.
    Some(variable.value.as_str()).filter(|value| !holds(value, &format!("{{{name}}}")))
}

/// A one-line request whose first sentence points at a text, with no room for that text to be in it.
fn absent_text(checks: &CallChecks, prompt: &str) -> Option<Range<usize>> {
    let request = prompt.trim();
    if request.len() > LONGEST_BARE_REQUEST
        || request.trim_end_matches(':').contains(['\n', ':', '"', '“', '[', '{'])
    {
        return None;
    }
    let citation = pattern!(concat!(
        r"(?i)(?-u:\b)(?:the|this) (?:(?:following|above|provided|given|attached) ",
        r"(?:context|text|document|conversation|passage|chunk|transcript)|",
        r"(?:context|text|document|conversation|passage|chunk|transcript) (?:above|below|provided)|",
        r"`context`|context variable)|(?-u:\b)(?:in|from) the context(?: of)?(?-u:\b)"
    ));
    // "In the context of" is a figure of speech.
    let found = citation.find_iter(prompt).find(|found| !found.as_str().ends_with(" of"))?;
    let is_instruction = pattern!(concat!(
        r"^(?:Analy[sz]e|Answer|Be|Consider|Do|Ensure|Explain|Focus|Give|Identify|Include|List|Only|Output|Please|",
        r"Provide|Reply|Respond|Return|Use) "
    ));
    let only_instructs =
        pattern!(r"[.?!]\s+").split(request).skip(1).all(|sentence| is_instruction.is_match(sentence));
    let leaves_no_room = only_instructs || request.ends_with(':');
    (leaves_no_room && !prompt[..found.start()].contains(". ") && !checks.ends_in_context(prompt))
        .then(|| found.range())
}

fn holds_start_of(prompt: &str, text: &str) -> bool {
    let text = text.trim_start();
    holds(prompt, &text[..text.floor_char_boundary(80)])
}

fn holds(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}
