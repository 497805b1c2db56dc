//! The ways to run a sample. Each is a function of one module, and writes an ordinary log.

mod branch;
mod chunking;
mod forecast;
mod pieces;
mod plain;
mod rag;
mod ranking;
mod refine;
mod reply;
mod stage;
mod subgoals;
mod vote;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::log::Iteration;
use crate::runner::Runner;
use crate::{Outcome, rlm};
pub use forecast::{Forecast, forecast};
use stage::Steps;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Rlm,
    Plain,
    Chunking,
    Rag,
    Vote,
    Refine,
    Branch,
}

/// A strategy's work ends only with the run's outcome, so that `?` passes on an answer and a stop alike.
type Ended = Result<std::convert::Infallible, Outcome>;

impl Strategy {
    pub const ALL: [Self; 7] =
        [Self::Rlm, Self::Plain, Self::Chunking, Self::Rag, Self::Vote, Self::Refine, Self::Branch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rlm => "rlm",
            Self::Plain => "plain",
            Self::Chunking => "chunking",
            Self::Rag => "rag",
            Self::Vote => "vote",
            Self::Refine => "refine",
            Self::Branch => "branch",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name().eq_ignore_ascii_case(name))
    }

    /// Its requests hold the whole context, which must then fit the window.
    pub fn sends_whole_context(self) -> bool {
        !matches!(self, Self::Rlm | Self::Chunking | Self::Rag)
    }

    /// Answers the job's question, and hands over each root step as it ends.
    pub(crate) fn run(self, runner: &Runner, record: &mut dyn FnMut(Iteration)) -> Outcome {
        let work: fn(&mut Steps) -> Ended = match self {
            Self::Rlm => return rlm::run(runner, record),
            Self::Plain => return plain::run(runner, record),
            Self::Chunking => chunking::run,
            Self::Rag => rag::run,
            Self::Vote => vote::run,
            Self::Refine => refine::run,
            Self::Branch => branch::run,
        };
        let Err(outcome) = work(&mut Steps::new(runner, record));
        outcome
    }
}
