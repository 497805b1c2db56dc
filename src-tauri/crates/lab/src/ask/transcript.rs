//! A run written out for a model to read in one pass.

use fathom_trace::text::{clip, counted};
use fathom_trace::{Field, Passage};

use crate::secrets::SendableRun;

/// A helper's prompt is mostly a piece of the context.
const PROMPT_CHARS: usize = 2000;

pub fn of(loaded: &SendableRun) -> String {
    let run = &loaded.summary;
    let list = |codes: &[String]| (!codes.is_empty()).then(|| codes.join(", "));
    let of_log = |count: u32| (run.step_count > 0).then(|| count.to_string());
    let facts = [
        ("dataset", run.dataset.clone()),
        ("sample", run.sample.clone()),
        ("model", run.model.clone()),
        ("method", run.method.clone()),
        ("depth allowed", run.depth.map(|it| it.to_string())),
        ("deepest level reached", run.deepest_level.map(|it| it.to_string())),
        ("steps", of_log(run.step_count)),
        ("sub-calls", of_log(run.sub_call_count).filter(|_| loaded.run.shown().sub_calls)),
        ("score", Some(run.score.map_or("unknown".into(), |it| it.to_string()))),
        ("ending", Some(run.ending.name().into())),
        ("seconds", run.seconds.map(|it| format!("{it:.1}"))),
        ("input tokens", run.input_tokens.map(|it| it.to_string())),
        ("output tokens", run.output_tokens.map(|it| it.to_string())),
        ("flags", list(&run.flags)),
        ("labels", list(&run.labels)),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
    let texts: String = loaded.run.passages().iter().filter_map(section).collect();
    format!("<run id=\"{}\">\n{}\n{texts}</run>\n", run.id, Vec::from_iter(facts).join("; "))
}

fn section(Passage { place, text }: &Passage) -> Option<String> {
    let left_out = |chars: usize| format!("({} not shown)", counted(chars, "character"));
    let (chars, call) = (text.chars().count(), place.index + 1);
    let (name, text) = match place.field {
        Field::SystemPrompt | Field::Variable => return None,
        Field::Context if chars > PROMPT_CHARS => ("context".into(), left_out(chars)),
        Field::CallPrompt if chars > PROMPT_CHARS => (
            format!("sub-call {call} prompt"),
            format!("{} {}", clip(text, PROMPT_CHARS), left_out(chars - PROMPT_CHARS)),
        ),
        Field::CallPrompt => (format!("sub-call {call} prompt"), text.to_string()),
        Field::CallReply => (format!("sub-call {call} reply"), text.to_string()),
        Field::Stderr => ("error".into(), text.to_string()),
        field => (field.scope().to_owned(), text.to_string()),
    };
    let step = place.step.as_ref().map(|step| format!("step {step} ")).unwrap_or_default();
    Some(format!("## {step}{name}\n{text}\n"))
}
