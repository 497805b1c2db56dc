//! Where a re-run may leave its original, and with what edit.

use fathom_demo::Script;
use fathom_engine::{Fork, Limits, Strategy};
use fathom_study::{Error, LoadedRun, Result};
use fathom_trace::{Harness, Step, settings};

use super::inherited;
use crate::{ForkAt, Lab, StepSource};

impl Lab {
    pub fn step_source(&self, id: &str, step: u32) -> Result<StepSource> {
        let loaded = self.study.load(id)?;
        let step = root_step(&loaded, step)?;
        let code: Vec<_> = step.cells.iter().map(|cell| cell.code.clone()).collect();
        let sample = &loaded.run.sample;
        let script = sample.context.as_ref().and_then(|it| Script::of(sample.question.as_deref(), &it.text));
        let suggested_code = script.and_then(|script| script.suggested_edit(&code));
        Ok(StepSource { message: step.with_code(code.iter().map(String::as_str)), code, suggested_code })
    }
}

fn root_step(loaded: &LoadedRun, number: u32) -> Result<&Step> {
    let step = number.checked_sub(1).and_then(|index| loaded.run.steps.get(index as usize));
    step.ok_or_else(|| Error::not_found(format!("This run has no step {number}.")))
}

/// A run that stopped with no answer can also be taken up after its last step.
pub fn last_step(original: &LoadedRun) -> u32 {
    let run = &original.run;
    if run.harness != Harness::Reference
        || inherited::strategy_of(original) != Strategy::Rlm
        || run.steps.is_empty()
    {
        return 0;
    }
    let goes_on = |step: &&Step| !step.is_missing && !step.forced && step.answer.is_none();
    run.steps.iter().take_while(goes_on).count() as u32 + 1
}

pub fn build(original: &LoadedRun, at: &ForkAt, strategy: Strategy, limits: Limits) -> Result<Fork> {
    let (last, step) = (last_step(original), at.step);
    let objection = if last == 0 {
        Some("Only a trajectory of the reference library or of Fathom's RLM loop can be forked.".to_owned())
    } else if strategy != Strategy::Rlm {
        Some("A fork goes on in the RLM loop, so it needs a depth of 1 or more.".to_owned())
    } else if !(1..=last).contains(&step) {
        Some(format!("This run can be forked at steps 1 to {last}, not at {step}."))
    } else if step > limits.steps + u32::from(at.message.is_none() && at.code.is_none()) {
        Some(format!("Step {step} is past the step cap of {}. Raise the cap.", limits.steps))
    } else {
        None
    };
    if let Some(objection) = objection {
        return Err(Error::bad_input(objection));
    }
    let (replayed, rest) = original.run.steps.split_at(step as usize - 1);
    let edited = match (&at.message, &at.code) {
        (Some(_), Some(_)) => return Err(Error::bad_input("Edit the step's message or its code, not both.")),
        (None, Some(code)) => {
            Some(rest.first().unwrap_or(&Step::default()).with_code(code.iter().map(String::as_str)))
        }
        (message, None) => message.clone(),
    };
    Ok(Fork { replayed: replayed.to_vec(), edited })
}

/// The value of the `fork` setting.
pub fn name(fork: &Fork) -> String {
    let edit = fork.edited.as_deref().map(|text| format!(", edit {}", settings::fingerprint(text)));
    format!("step {}{}", fork.replayed.len() + 1, edit.unwrap_or_default())
}
