//! How a run ended, in words.

use fathom_trace::text::{counted, one_line};
use fathom_trace::{Ending, Run};

pub(super) fn ending(run: &Run, is_live: bool) -> String {
    let steps = run.logged_steps().count();
    let after = if steps == 0 { String::new() } else { format!(" after {}", counted(steps, "step")) };
    let sentence = match run.ending {
        Ending::Incomplete if is_live => "It is still running.".into(),
        Ending::Answered => answered(run, steps),
        Ending::Forced if run.steps.last().is_some_and(|last| last.forced) => format!(
            "It used up its {}, and its reply to one last request was taken as the answer.",
            counted(run.logged_steps().filter(|step| !step.forced).count(), "step")
        ),
        Ending::Forced if steps == 0 || run.last_step_submits() || !run.recorded.submit => {
            "It reached its step cap, and an answer was then taken from it.".into()
        }
        Ending::Forced => {
            format!(
                "None of its {} handed in an answer. One was extracted afterwards.",
                counted(steps, "step")
            )
        }
        Ending::Error => format!("It ended in an error{after}."),
        Ending::Budget if run.stopped_at_step_cap() => format!("It reached its step cap{after}."),
        Ending::Budget => format!("It reached a limit{after}."),
        Ending::Cancelled => format!("It was cancelled{after}."),
        Ending::Incomplete if steps == 0 => "No answer and no steps were recorded.".into(),
        Ending::Incomplete => format!("The log stops{after}, and holds no answer."),
    };
    let detail = run.ending_detail.as_ref().map(|detail| one_line(detail, 600));
    let stop = run.last_stop().map(|stop| stop.sentence().to_owned());
    let parsed = run.parsed_answer.as_ref();
    let parsed = parsed.map(|it| format!("Its results file read the answer as “{}”.", one_line(it, 200)));
    let lost = run.lost.filter(|_| run.score.is_none());
    let lost = lost.map(|loss| format!("It has no score, as it was lost to {}.", loss.cause()));
    Vec::from_iter([Some(sentence), detail, stop, parsed, lost].into_iter().flatten()).join(" ")
}

fn answered(run: &Run, steps: usize) -> String {
    match (&run.answer, run.submitting_line()) {
        (None, Some(line)) => {
            format!("It answered at step {steps} with {}, whose value was not logged.", one_line(line, 60))
        }
        (None, None) if steps == 0 => "Its score was recorded, but not its answer or its steps.".into(),
        (None, None) => "Its score was recorded, but not its answer.".into(),
        _ if steps == 0 => "Its answer was recorded, but not its steps.".into(),
        _ if run.last_step_submits() => format!("It answered at step {steps}."),
        _ => format!(
            "Its answer was recorded after {}. The log does not show it being handed in.",
            counted(steps, "step")
        ),
    }
}
