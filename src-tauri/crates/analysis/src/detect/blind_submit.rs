//! Answers handed in by the very turn that did the work, so that the model never saw how it came out.

use fathom_trace::text::counted;
use fathom_trace::{Field, Voice};

use super::{Detection, Detector, Role, Subject};
use crate::action::failure;

pub(super) const DETECTOR: Detector = Detector {
    code: "blind-submit",
    role: Role::Ending,
    rule: "The step that answers also goes through the input to make the answer, \
        or asks helpers and writes its answer before they reply.",
    find,
};

fn find(subject: &Subject) -> Option<Detection> {
    let last = subject.run.steps.len().checked_sub(1).filter(|_| subject.answer().is_some())?;
    let step = &subject.run.steps[last];
    if step.cells.is_empty() || step.voice == Voice::Fathom || step.forced || !subject.run.last_step_submits()
    {
        return None;
    }
    let path = subject.step(last);
    let Some(value) = subject.handed_in().filter(|value| value.origin.is_data()) else {
        let calls = Some(step.calls().count()).filter(|calls| *calls > 0)?;
        let prose = step.prose().pop()?;
        let is_written_out = prose.contains(subject.answer()?);
        let evidence = format!(
            "Step {path} writes its answer before it has seen the reply of the {} that it asks.",
            counted(calls, "helper")
        );
        return is_written_out
            .then(|| subject.in_step(last, (Field::Message, step.cells.len()), prose, evidence));
    };
    if value.made_in != Some(last) {
        return None;
    }
    let mut cells = subject.code().step(last).iter().enumerate();
    let (index, scan) = cells.find_map(|(index, code)| {
        Some((index, code.scans.iter().find(|scan| scan.over.is_context_text())?))
    })?;
    let evidence = format!(
        "Step {path} works the answer out from the input and hands it in, with no look at the result."
    );
    let code = step.cells[index].code.get(scan.site.bytes.clone())?;
    // Sound code needs no second look.
    Some(subject.in_step(last, (Field::Code, index), code, evidence).cause_if(failure(step).is_some()))
}
