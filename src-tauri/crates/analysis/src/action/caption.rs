//! What a step does, as data. It is put into words here, and only when it is shown.

use std::fmt::{self, Display};

use fathom_trace::text::counted;
use fathom_trace::{Stop, Voice};
use serde::{Serialize, Serializer};

/// Shown and serialised as plain words: "Planner · Asks 4 helpers (replayed)".
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caption {
    pub activity: Activity,
    /// Which agent took the turn, where several take turns.
    pub speaker: Option<String>,
    pub stop: Option<Stop>,
    pub voice: Voice,
    /// The log holds the step's sub-calls, but not the step.
    pub is_missing: bool,
    /// How many like steps in a row it stands for.
    pub repeats: usize,
}

/// Texts in it come from the log, cut to a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Activity {
    /// The harness's own caption.
    Logged(String),
    /// A sub-call that holds a run, and the first line of its task.
    NestedRun(Option<String>),

    ForcedToAnswer,
    HandsIn {
        is_empty: bool,
        after: Option<SubCalls>,
    },
    TriesToHandIn,
    /// The log does not say whether the harness took the answer.
    RunsSubmit,

    Asks(SubCalls),
    TriesToAsk,
    /// The log has no place for the calls.
    RunsAsk,

    Searches {
        target: SearchTarget,
        fails: bool,
    },
    Splits {
        parts: Option<usize>,
        fails: bool,
    },
    TriesToRead,
    ReadsSilently,
    MeasuresContext,
    /// How much of it is not known.
    ReadsFromContext,
    ReadsPartOfContext,
    ReadsContext,

    StoresAnswer,
    Sets {
        name: String,
        value: String,
    },
    ListsVariables,
    PrintsVariable(String),
    PrintsOwnWords,
    /// With the exception's name.
    Fails(Option<String>),
    RunsEmptyCell,
    Computes(String),
    PrintsNothing,
    RunsOnContext,
    RunsCode,
    CallsTools(ToolCalls),

    Says(String),
    /// With how sure it is, as a percentage.
    WorksOnAnswer(String),
    UnloggedTurn,
    RunsNoCode,
    RepliesWithNothing {
        has_thought: bool,
    },
    WritesUnrunCode,
    Talks,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SearchTarget {
    Unknown,
    Context,
    Pattern,
    Term { term: String, has_more: bool },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SubCalls {
    pub plain: usize,
    pub nested: usize,
    /// This step is only the likeliest to have started the nested runs.
    pub are_guessed: bool,
    pub problem: Option<SubCallProblem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SubCallProblem {
    NoneSentText,
    SomeNotSentText,
    AllFailed,
    SomeFailed(usize),
    CodeFailed,
    Stopped(usize, Stop),
    NoReply,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolCalls {
    /// Without repeats in a row.
    pub names: Vec<String>,
    pub count: usize,
    /// The first text that a lone call was given.
    pub argument: Option<String>,
    pub failed: usize,
    pub got_nothing: bool,
}

impl From<Activity> for Caption {
    fn from(activity: Activity) -> Self {
        Self { activity, speaker: None, stop: None, voice: Voice::Model, is_missing: false, repeats: 1 }
    }
}

impl Serialize for Caption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Display for Caption {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let speaker = self.speaker.as_ref().map(|speaker| format!("{speaker} · "));
        let remarks = [
            self.stop.map(|stop| format!(" (reply {})", stop.word())),
            (self.voice == Voice::Replayed).then(|| " (replayed)".into()),
            (self.voice == Voice::Edited).then(|| " (edited)".into()),
            self.is_missing.then(|| " (step not logged)".into()),
            (self.repeats > 1).then(|| format!(" ×{}", self.repeats)),
        ];
        let mut parts =
            speaker.into_iter().chain([self.activity.words()]).chain(remarks.into_iter().flatten());
        parts.try_for_each(|part| out.write_str(&part))
    }
}

const CODE_FAILS: &str = ", but its code fails";

impl Activity {
    fn words(&self) -> String {
        let sequel = |fails: &bool| if *fails { CODE_FAILS } else { "" };
        let words = match self {
            Self::Logged(words) => words.as_str(),
            Self::NestedRun(Some(task)) => &format!("Nested run: “{task}”"),
            Self::NestedRun(None) => "Nested run",
            Self::ForcedToAnswer => "Out of steps: forced to answer",
            Self::HandsIn { is_empty, after } => {
                let what = if *is_empty { "an empty answer" } else { "an answer" };
                &match after {
                    Some(calls) => format!("{}, then hands in {what}", calls.words()),
                    None => format!("Hands in {what}"),
                }
            }
            Self::TriesToHandIn => "Tries to hand in an answer",
            Self::RunsSubmit => "Runs code that submits an answer",
            Self::Asks(calls) => &calls.words(),
            Self::TriesToAsk => "Tries to ask a helper",
            Self::RunsAsk => "Runs code that asks a helper",
            Self::Searches { target, fails } => {
                let target = match target {
                    SearchTarget::Unknown => "",
                    SearchTarget::Context => " the context",
                    SearchTarget::Pattern => " for a pattern",
                    SearchTarget::Term { term, has_more: false } => &format!(" for “{term}”"),
                    SearchTarget::Term { term, has_more: true } => &format!(" for “{term}” and more"),
                };
                &format!("Searches{target}{}", sequel(fails))
            }
            Self::Splits { parts, fails } => {
                let parts = parts.map_or("parts".into(), |parts| counted(parts, "part"));
                &format!("Splits the context into {parts}{}", sequel(fails))
            }
            Self::TriesToRead => "Tries to read the context",
            Self::ReadsSilently => "Looks at the context, but prints nothing",
            Self::MeasuresContext => "Checks the context’s size or type",
            Self::ReadsFromContext => "Reads from the context",
            Self::ReadsPartOfContext => "Reads part of the context",
            Self::ReadsContext => "Reads the context",
            Self::StoresAnswer => "Stores the answer",
            Self::Sets { name, value } => &format!("Sets {name} to “{value}”"),
            Self::ListsVariables => "Lists its variables",
            Self::PrintsVariable(name) => &format!("Prints the variable {name}"),
            Self::PrintsOwnWords => "Prints its own words",
            Self::Fails(Some(exception)) => &format!("Runs code that fails with {exception}"),
            Self::Fails(None) => "Runs code that fails",
            Self::RunsEmptyCell => "Runs a cell with no code in it",
            Self::Computes(name) => &format!("Computes {name}"),
            Self::PrintsNothing => "Runs code that prints nothing",
            Self::RunsOnContext => "Runs code on the context",
            Self::RunsCode => "Runs code",
            Self::CallsTools(calls) => &calls.words(),
            Self::Says(opening) => &format!("Says “{opening}”"),
            Self::WorksOnAnswer(percent) => &format!("Works on its answer, {percent} sure"),
            Self::UnloggedTurn => "Takes a turn whose content was not logged",
            Self::RunsNoCode => "Runs no code",
            Self::RepliesWithNothing { has_thought: true } => "Thinks, but replies with nothing",
            Self::RepliesWithNothing { has_thought: false } => "Replies with nothing",
            Self::WritesUnrunCode => "Writes code that is not run",
            Self::Talks => "Talks, runs no code",
        };
        words.to_owned()
    }
}

impl SubCalls {
    fn words(&self) -> String {
        let some = |count, noun| if count == 1 { format!("a {noun}") } else { counted(count, noun) };
        let (helpers, runs) = (some(self.plain, "helper"), some(self.nested, "nested run"));
        let asks = match (self.plain, self.nested) {
            _ if self.are_guessed => "Probably starts nested runs".to_owned(),
            (_, 0) => format!("Asks {helpers}"),
            (0, _) => format!("Starts {runs}"),
            _ => format!("Starts {runs} and asks {helpers}"),
        };
        let problem = match self.problem {
            None => "",
            Some(SubCallProblem::NoneSentText) => " without sending the text",
            Some(SubCallProblem::SomeNotSentText) => ", not always sending the text",
            Some(SubCallProblem::AllFailed) if self.plain + self.nested == 1 => ", but the call fails",
            Some(SubCallProblem::AllFailed) => ", but every call fails",
            Some(SubCallProblem::CodeFailed) => CODE_FAILS,
            Some(SubCallProblem::SomeFailed(count)) => &format!(", with {}", counted(count, "failed call")),
            Some(SubCallProblem::Stopped(1, stop)) => &format!(", with a reply {}", stop.word()),
            Some(SubCallProblem::Stopped(count, stop)) => &format!(", with {count} replies {}", stop.word()),
            Some(SubCallProblem::NoReply) => " and gets nothing back",
        };
        asks + problem
    }
}

impl ToolCalls {
    fn words(&self) -> String {
        let calls = match (self.names.as_slice(), &self.argument) {
            ([name], Some(argument)) => format!("Calls {name}: “{argument}”"),
            ([name], None) if self.count == 1 => format!("Calls {name}"),
            ([name], None) => format!("Calls {name} {} times", self.count),
            ([first, second], _) => format!("Calls {first} and {second}"),
            _ => format!("Makes {}", counted(self.count, "tool call")),
        };
        match self.failed {
            0 if self.got_nothing => calls + ", and gets nothing back",
            0 => calls,
            _ if self.count == 1 => calls + ", which fails",
            failed => format!("{calls}, with {failed} failing"),
        }
    }
}
