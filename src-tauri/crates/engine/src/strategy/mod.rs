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

use crate::log::Iteration;
use crate::runner::Runner;
use crate::{RunEnd, Strategy, rlm};
pub use forecast::{Forecast, forecast};
use stage::Steps;

/// A strategy's work ends only with the run's outcome, so that `?` passes on an answer and a stop alike.
type Ended = Result<std::convert::Infallible, RunEnd>;

/// Answers the job's question, and hands over each root step as it ends.
pub(crate) fn run(runner: &Runner, record: &mut dyn FnMut(Iteration)) -> RunEnd {
    let work: fn(&mut Steps) -> Ended = match runner.job.effective_strategy() {
        Strategy::Rlm => return rlm::run(runner, record),
        Strategy::Plain => return plain::run(runner, record),
        Strategy::Chunking => chunking::run,
        Strategy::Rag => rag::run,
        Strategy::Vote => vote::run,
        Strategy::Refine => refine::run,
        Strategy::Branch => branch::run,
    };
    let Err(outcome) = work(&mut Steps::new(runner, record));
    outcome
}
