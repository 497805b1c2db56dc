//! Runs a job from its log's first line to its last.

use std::io;
use std::time::Instant;

use fathom_trace::{Cancel, Ending};

use crate::log::{self, Added, End, FirstLine, LastLine, RunSettings};
use crate::runner::Runner;
use crate::{Event, Job, RunEnd, RunResources, strategy};

/// Runs `job`, handing each line of its log to `write_line` as soon as it is known.
/// Only a failure of `write_line` is an error; any other is the run's ending.
pub fn run(
    job: &Job,
    resources: &RunResources,
    write_line: &mut dyn FnMut(&str) -> io::Result<()>,
    events: &(dyn Fn(Event) + Sync),
    cancel: &Cancel,
) -> io::Result<RunEnd> {
    let (started, model) = (Instant::now(), resources.root.model);
    let (settings, fathom) = (RunSettings::new(job, model), Added::new(job, resources));
    write_line(&log::to_line(&FirstLine { timestamp: log::now(), settings, fathom }))?;

    let runner = Runner::new(job, resources, events, cancel);
    let mut written = Ok(());
    let outcome = strategy::run(&runner, &mut |step| {
        written = write_line(&log::to_line(&step));
        if let Err(error) = &written {
            runner.halt(RunEnd::stopped(Ending::Error, error));
        }
    });
    written?;
    runner.update(|status| status.has_answer = outcome.answer.is_some());

    let end = End { ending: outcome.ending, detail: outcome.detail.clone() };
    write_line(&log::to_line(&LastLine {
        timestamp: log::now(),
        end,
        seconds: started.elapsed().as_secs_f64(),
    }))?;
    Ok(outcome)
}
