//! The unchanged runs that a change is tested against.

use fathom_study::LoadedRun;
use serde::{Deserialize, Serialize};

use crate::{Changes, ForkAt, RerunRequest};

/// What is being tested. A control is the same request without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The model writes the fork's step itself.
    Edit,
    /// Everything is as in the original, from the same step.
    Settings,
    /// The run starts from its first step.
    Fork,
}

impl Change {
    /// The first that makes a difference is the one under test.
    pub const IN_ORDER: [Self; 3] = [Self::Edit, Self::Settings, Self::Fork];
}

pub fn without(change: Change, request: RerunRequest, original: &LoadedRun) -> RerunRequest {
    let unedited = request.changes.fork.as_ref().map(|at| ForkAt { step: at.step, ..ForkAt::default() });
    let changes = request.changes.clone();
    match change {
        Change::Edit => RerunRequest { changes: Changes { fork: unedited, ..changes }, ..request },
        Change::Fork => RerunRequest { changes: Changes { fork: None, ..changes }, ..request },
        Change::Settings => {
            let sample = &original.run.sample;
            let question = changes.question.clone().filter(|_| sample.question.is_none());
            let is_same_task = changes.question.is_none() || question.is_some() || sample.expected.is_none();
            let logged_helper = original.run.settings.get(fathom_trace::settings::SUB_MODEL);
            // What the run needs in order to be made at all is no change.
            let changes = Changes {
                fork: unedited,
                question,
                expected: changes.expected.filter(|_| is_same_task),
                helper: changes.helper.filter(|_| logged_helper.is_some()),
                default_temperature: changes.default_temperature,
                default_sampling: changes.default_sampling,
                window: changes.window,
                budget: changes.budget,
                max_sub_calls: changes.max_sub_calls,
                ..Changes::default()
            };
            let context_file = request.context_file.filter(|_| sample.context.is_none());
            RerunRequest { depth: None, max_steps: None, context_file, changes, ..request }
        }
    }
}
