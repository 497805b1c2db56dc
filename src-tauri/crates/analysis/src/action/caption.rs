//! What a step does, as data. It is put into words here, and only when it is shown.

use std::fmt::{self, Display};

use fathom_trace::text::counted;
use fathom_trace::{Stop, Voice};
use serde::{Serialize, Serializer};

use super::Reading;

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
        is_silent: bool,
    },
    /// Tests text against lists of words that the model wrote.
    TestsKeywords,
    Splits {
        into_lines: bool,
        parts: Option<usize>,
    },
    ParsesContext {
        prints: bool,
    },
    TriesToRead,
    MeasuresContext {
        is_silent: bool,
    },
    Reads(Reading),

    StoresAnswer,
    Sets {
        name: String,
        value: String,
    },
    ListsVariables {
        is_silent: bool,
    },
    PrintsVariable(String),
    /// A part of the variable, or its size.
    PrintsFrom(String),
    /// Values that come from the context.
    PrintsData,
    PrintsOwnWords,
    /// With the exception's name.
    Fails(Option<String>),
    /// A function that its REPL does not have.
    CallsUndefined(String),
    RunsEmptyCell,
    /// The model's own words for what its code does, which may not be true of it.
    Comment(String),
    RunsFunction {
        name: String,
        is_new: bool,
    },
    Defines {
        name: String,
        has_more: bool,
    },
    Computes(String),
    PrintsNothing,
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
    Term { term: String, is_pattern: bool, has_more: bool },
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
    /// At least one. Each once, in their order.
    pub names: Vec<String>,
    /// None if a loop or a condition decides it.
    pub count: Option<usize>,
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

pub(super) const PRINTS_NOTHING: &str = ", but prints nothing";

impl Activity {
    /// Whether it looks at text, where other code works something out.
    pub(super) fn is_reading(&self) -> bool {
        match self {
            Self::CallsTools(calls) => calls.only_look_up(),
            Self::ParsesContext { prints } => *prints,
            _ => matches!(
                self,
                Self::Searches { .. } | Self::TriesToRead | Self::MeasuresContext { .. } | Self::Reads(_)
            ),
        }
    }

    fn words(&self) -> String {
        let sequel = |is_silent: &bool| if *is_silent { PRINTS_NOTHING } else { "" };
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
            Self::Searches { target, is_silent } => {
                &format!("Searches{}{}", target.words(), sequel(is_silent))
            }
            Self::TestsKeywords => "Tests text against its own lists of keywords",
            Self::Splits { into_lines, parts } => {
                let noun = if *into_lines { "line" } else { "part" };
                let parts = parts.map_or(format!("{noun}s"), |parts| counted(parts, noun));
                &format!("Splits the context into {parts}")
            }
            Self::ParsesContext { prints: true } => "Parses the context and prints from it",
            Self::ParsesContext { prints: false } => "Parses the context",
            Self::TriesToRead => "Tries to read the context",
            Self::MeasuresContext { is_silent } => {
                &format!("Checks the context’s size or type{}", sequel(is_silent))
            }
            Self::Reads(reading) => &reading.words(),
            Self::StoresAnswer => "Stores the answer",
            Self::Sets { name, value } => &format!("Sets {name} to “{value}”"),
            Self::ListsVariables { is_silent: false } => "Lists its variables",
            Self::ListsVariables { is_silent: true } => &format!("Asks for its variables{PRINTS_NOTHING}"),
            Self::PrintsFrom(name) => &format!("Prints from the variable {name}"),
            Self::PrintsData => "Prints data drawn from the context",
            Self::PrintsVariable(name) => &format!("Prints the variable {name}"),
            Self::PrintsOwnWords => "Prints its own words",
            Self::Fails(Some(exception)) => &format!("Runs code that fails with {exception}"),
            Self::Fails(None) => "Runs code that fails",
            Self::RunsEmptyCell => "Runs a cell with no code in it",
            Self::CallsUndefined(name) => &format!("Calls {name}, which is not defined"),
            Self::Comment(words) => &format!("Its comment: “{words}”"),
            Self::RunsFunction { name, is_new: true } => &format!("Defines and runs {name}"),
            Self::RunsFunction { name, is_new: false } => &format!("Runs its function {name}"),
            Self::Defines { name, has_more } => &format!("Defines {name}{}", and_more(*has_more)),
            Self::Computes(name) => &format!("Computes {name}"),
            Self::PrintsNothing => "Runs code that prints nothing",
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

pub(super) fn and_more(has_more: bool) -> &'static str {
    if has_more { " and more" } else { "" }
}

impl SearchTarget {
    fn words(&self) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::Context => " the context".to_owned(),
            Self::Pattern => " for a pattern".to_owned(),
            Self::Term { term, is_pattern, has_more } => {
                format!(
                    " for {}“{term}”{}",
                    if *is_pattern { "the pattern " } else { "" },
                    and_more(*has_more)
                )
            }
        }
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
            Some(SubCallProblem::CodeFailed) => ", but its code fails",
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
        let calls = match (self.names.as_slice(), &self.argument, self.count) {
            ([name], Some(argument), _) => format!("Calls {name}: “{argument}”"),
            ([name], None, Some(count @ 2..)) => format!("Calls {name} {count} times"),
            ([name], None, _) => format!("Calls {name}"),
            ([first, second], ..) => format!("Calls {first} and {second}"),
            (names, ..) => format!("Calls {} and more", names[..names.len().min(2)].join(", ")),
        };
        match self.failed {
            0 if self.got_nothing => calls + ", and gets nothing back",
            0 => calls,
            _ if self.count == Some(1) => calls + ", which fails",
            failed => format!("{calls}, with {failed} failing"),
        }
    }
}
