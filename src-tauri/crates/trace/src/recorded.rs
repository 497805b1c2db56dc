//! What a log has a place for. Where it has none, an absence says nothing of the run.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text::pattern;
use crate::{Ending, Harness, Run, Step};

/// Each reader states this of its format. The default claims nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    /// Every block of code or tool call that ran.
    pub code: bool,
    /// What they printed or returned.
    pub output: bool,
    /// Every model call that they made.
    pub sub_calls: bool,
    /// The steps of a sub-call that had a loop of its own.
    pub nesting: bool,
    /// The long input.
    pub context: bool,
    /// What the root model was sent.
    pub prompts: bool,
    /// The act of handing in an answer.
    pub submit: bool,
}

impl Recorded {
    pub const ALL: Self = Self {
        code: true,
        output: true,
        sub_calls: true,
        nesting: true,
        context: true,
        prompts: true,
        submit: true,
    };
    /// Messages, tool calls and their results, but nothing of what a tool did inside.
    pub const MESSAGES: Self = Self { sub_calls: false, nesting: false, context: false, ..Self::ALL };
    /// A REPL's code and output, and the call that ends the run.
    pub const REPL: Self = Self { prompts: false, ..Self::MESSAGES };
}

impl Recorded {
    /// What it has no place for, in words.
    pub fn gaps(self) -> Vec<&'static str> {
        let parts = [
            (self.code, "code"),
            (self.output, "output"),
            (self.sub_calls, "sub-calls"),
            (self.nesting, "nested runs"),
            (self.context, "the context"),
            (self.prompts, "prompts"),
            (self.submit, "handing in the answer"),
        ];
        parts.into_iter().filter(|(is_recorded, _)| !is_recorded).map(|(_, name)| name).collect()
    }
}

/// Whether harnesses give this name to a function that calls a model: `llm_query`, `rlm`, `sub_llm`, `lm_call`.
pub fn is_model_call(name: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:\w*_)?(?:[lr]lm|[lr]?lm_?(?:query|call|batch|map)\w*)$"));
    NAME.is_match(name)
}

/// Whether `code` calls such a function, other than in a line of comment.
pub fn asks_a_model(code: &str) -> bool {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)(\w*lm\w*)\s*\("));
    let lines =
        code.lines().map(str::trim_start).filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    lines.flat_map(|line| CALL.captures_iter(line)).any(|call| is_model_call(&call[1]))
}

/// The line with which `code` hands in an answer, in any of the ways that harnesses offer.
pub fn submitting_line(code: &str) -> Option<&str> {
    static SUBMIT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?m)^(?:(?:FINAL|FINAL_VAR|FINAL_ANSWER|SUBMIT|final_answer|submit|submit_answer)\(|return[ (]|",
            r#"answer\[["']ready["']\] *= *True)[^\r\n]*"#
        ))
    });
    Some(SUBMIT.find(code)?.as_str())
}

impl Run {
    /// What its format records, and whatever else this log turns out to hold.
    pub fn shown(&self) -> Recorded {
        let (calls, stated) = (self.sub_call_count(), self.recorded);
        let ran_nothing = stated.code && self.steps.iter().all(|step| step.cells.is_empty());
        let sub_calls = calls > 0 || ran_nothing || (stated.sub_calls && !self.omits_sub_calls());
        Recorded {
            sub_calls,
            nesting: sub_calls
                && (stated.nesting
                    || calls == self.unlisted_calls.count as usize
                    || self.nested_run_count() > 0),
            context: stated.context || self.sample.context.is_some(),
            submit: stated.submit || self.steps.iter().any(|step| step.answer.is_some()),
            ..stated
        }
    }

    /// The deepest level at which a model was called, if the log can tell.
    pub fn known_level(&self) -> Option<usize> {
        (!self.steps.is_empty() && self.shown().nesting).then(|| self.deepest_level())
    }

    /// Its code asks for sub-calls, and its log holds none.
    pub fn omits_sub_calls(&self) -> bool {
        let cells = || self.steps.iter().flat_map(|step| &step.cells);
        self.harness != Harness::Reference
            && cells().all(|cell| cell.calls.is_empty())
            && cells().any(|cell| cell.stderr.is_empty() && asks_a_model(&cell.code))
    }

    /// The code of this run, or of one nested in it, asks for a sub-call that the log lacks.
    pub fn omits_some_sub_calls(&self) -> bool {
        let mut cells = self.steps.iter().flat_map(|step| &step.cells);
        let mut nested = self.steps.iter().flat_map(Step::calls).filter_map(|call| call.nested.as_deref());
        self.omits_sub_calls()
            || cells.any(|cell| cell.calls_are_missing && cell.stderr.is_empty())
            || nested.any(Self::omits_some_sub_calls)
    }

    /// The line with which its last step's code hands in an answer, where the log does not note that it did.
    pub fn submitting_line(&self) -> Option<&str> {
        let may_have = self.harness != Harness::Reference
            && matches!(self.ending, Ending::Answered | Ending::Incomplete);
        let last = self.steps.last().filter(|last| may_have && last.answer.is_none())?;
        let cell = last.cells.last().filter(|cell| cell.stderr.is_empty() && cell.tool.is_none())?;
        submitting_line(&cell.code)
    }

    /// The log shows its last step hand in an answer.
    pub fn last_step_submits(&self) -> bool {
        self.steps.last().is_some_and(|last| last.answer.is_some()) || self.submitting_line().is_some()
    }
}
