//! Runs a logged step's code again, and answers its sub-calls from the log.

use fathom_trace::text::{counted, one_line};
use fathom_trace::{Cell, Run, Step, StepPath, SubCall, Voice, settings};
use serde_json::Value;

use super::{Recorded, Session, Tree, reply};
use crate::log::{self, Call, CodeBlock, CodeResult, End, Iteration, NestedRun, RunSettings};
use crate::{HelperRequest, Helpers, Prompt, RunEnd};

const NOT_LOGGED: &str = "Error: The log has no reply for this call, and a replay asks no model.";
const QUOTED_CHARS: usize = 80;

/// The step's message, with each cell in a fence that this loop would have run.
pub fn message_of(logged: &Step) -> String {
    let code = || logged.cells.iter().map(|cell| cell.code.trim());
    if reply::code_blocks(&logged.message).into_iter().eq(code()) {
        logged.message.clone()
    } else {
        logged.with_code(code())
    }
}

impl Tree<'_> {
    pub(super) fn replay(
        &self,
        path: &StepPath,
        logged: &Step,
        step: &mut Iteration,
        session: &mut Session,
    ) -> Result<(), RunEnd> {
        let mut helpers =
            LoggedHelpers { unused: logged.calls().collect(), calls: Vec::new(), reworded: 0, unlogged: 0 };
        let blocks = logged.cells.iter().map(|cell| cell.code.clone()).collect();
        self.run_cells(path, blocks, step, session, &mut helpers)?;
        let mut cells = logged.cells.iter().zip(&step.code_blocks);
        let differences = [
            cells.find_map(|(cell, block)| difference(cell, &block.result)),
            (helpers.reworded > 0).then(|| {
                format!("{} got the logged reply to another prompt.", counted(helpers.reworded, "sub-call"))
            }),
            (helpers.unlogged > 0)
                .then(|| format!("The log has no reply for {}.", counted(helpers.unlogged, "sub-call"))),
        ];
        differences.iter().flatten().for_each(|sentence| step.add_note(sentence));
        if let Some(note) = &step.note {
            self.runner.warn(format!("Step {path}: {note}"));
        }
        Ok(())
    }
}

/// The first line at which the two outputs part.
fn difference(logged: &Cell, now: &CodeResult) -> Option<String> {
    if logged.output_is_missing {
        return None;
    }
    let lines = |stdout: &str, stderr: &str| -> Vec<String> {
        let lines = stdout.lines().chain(stderr.lines()).map(str::trim_end);
        lines.filter(|line| !line.is_empty()).map(str::to_owned).collect()
    };
    let (then, now) = (lines(&logged.stdout, &logged.stderr), lines(&now.stdout, &now.stderr));
    let at = (0..then.len().max(now.len())).find(|at| then.get(*at) != now.get(*at))?;
    let quoted = |lines: &[String]| {
        lines.get(at).map_or("nothing".to_owned(), |line| format!("“{}”", one_line(line, QUOTED_CHARS)))
    };
    Some(format!(
        "The replay's output differs from the log's, at line {}: it has {}, where the log has {}.",
        at + 1,
        quoted(&now),
        quoted(&then)
    ))
}

struct LoggedHelpers<'a> {
    unused: Vec<&'a SubCall>,
    calls: Vec<Call>,
    reworded: usize,
    unlogged: usize,
}

impl Recorded for LoggedHelpers<'_> {
    fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.calls)
    }
}

impl Helpers for LoggedHelpers<'_> {
    /// A batch may have been logged in the order that it finished, so prompts are matched before order is.
    fn ask(&mut self, request: HelperRequest) -> Option<Vec<String>> {
        let take_same = |prompt: &Prompt| {
            let text = prompt.text();
            self.unused.iter().position(|call| call.prompt == text).map(|at| self.unused.remove(at))
        };
        let same: Vec<_> = request.prompts.iter().map(take_same).collect();
        let reply = |(prompt, same): (Prompt, Option<&SubCall>)| {
            let logged = same.or_else(|| (!self.unused.is_empty()).then(|| self.unused.remove(0)));
            self.reworded += usize::from(same.is_none() && logged.is_some());
            self.unlogged += usize::from(logged.is_none());
            self.calls.extend(logged.map(|logged| Call { prompt, ..copied_call(logged) }));
            logged.map_or(NOT_LOGGED.to_owned(), |logged| logged.response.clone())
        };
        Some(request.prompts.into_iter().zip(same).map(reply).collect())
    }
}

/// With no tokens and no time, as it took none.
fn copied_call(logged: &SubCall) -> Call {
    Call {
        root_model: logged.model.clone(),
        prompt: logged.prompt.clone().into(),
        response: logged.response.clone(),
        finish_reason: logged.stop.map(|stop| stop.reason().to_owned()),
        usage_summary: Value::Null,
        execution_time: 0.0,
        started_at: log::now(),
        error: logged.error.clone(),
        metadata: logged.nested.as_deref().map(copied_run),
    }
}

fn copied_run(logged: &Run) -> NestedRun {
    let block = |cell: &Cell| CodeBlock {
        code: cell.code.clone(),
        result: CodeResult {
            stdout: cell.stdout.clone(),
            stderr: cell.stderr.clone(),
            rlm_calls: cell.calls.iter().map(copied_call).collect(),
            ..CodeResult::default()
        },
    };
    let iteration = |(step, number): (&Step, usize)| {
        let mut copy = Iteration::by(Voice::Replayed, number, &[], step.message.clone());
        (copy.timestamp, copy.final_answer, copy.forced) = (log::now(), step.answer.clone(), step.forced);
        copy.finish_reason = step.stop.map(|stop| stop.reason().to_owned());
        copy.code_blocks = step.cells.iter().map(block).collect();
        copy
    };
    NestedRun {
        run_metadata: RunSettings {
            root_model: logged.settings.value(settings::MODEL).map(str::to_owned),
            ..RunSettings::default()
        },
        iterations: logged.steps.iter().zip(1..).map(iteration).collect(),
        ending: End { ending: logged.ending, detail: logged.ending_detail.clone() },
    }
}
