//! What a re-run takes from the original run, and where it may fall short of it.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;

use fathom_engine::{Job, Limits};
use fathom_trace::text::counted;
use fathom_trace::{Context, PairBasis, Protocol, Run, RunSummary};

use crate::{Error, ErrorCode, LoadedRun, RerunRequest, Result};

const DEPTHS: RangeInclusive<u32> = 0..=8;
const STEPS: RangeInclusive<u32> = 1..=1000;
const LARGEST_CONTEXT_BYTES: u64 = 50_000_000;

/// The original's limits, as far as they are known and allowed.
pub fn usual_limits(original: &RunSummary) -> Limits {
    let usual = Limits::default();
    let within = |logged: u32, range: RangeInclusive<u32>| logged.clamp(*range.start(), *range.end());
    let depth = within(original.depth.unwrap_or(usual.depth), DEPTHS);
    Limits { depth, steps: within(original.max_steps.unwrap_or(usual.steps), STEPS), ..usual }
}

pub fn build(loaded: &LoadedRun, request: &RerunRequest) -> Result<Job> {
    let (summary, original) = (&loaded.summary, &loaded.run);
    let usual = usual_limits(summary);
    let depth = checked("depth", request.depth.unwrap_or(usual.depth), DEPTHS)?;
    let steps = checked("step cap", request.max_steps.unwrap_or(usual.steps), STEPS)?;
    let context = match &request.context_file {
        Some(path) => read_context(path)?,
        None => original.sample.context.clone().ok_or_else(|| context_unknown(original))?,
    };
    // A prompt about the REPL would mislead a plain call, and the other way round.
    let is_same_kind = (depth == 0) == (usual.depth == 0);
    let system_prompt = original.system_prompt.clone().filter(|_| is_same_kind);
    Ok(Job {
        question: original.sample.question.clone(),
        context,
        protocol: system_prompt.as_ref().and_then(|_| original.protocol.or_else(|| protocol_used(original))),
        system_prompt,
        limits: Limits { depth, steps, ..usual },
        parent: Some(summary.id.clone()),
        sample_id: summary.sample.clone(),
        dataset: summary.dataset.clone(),
        expected: original.sample.expected.as_ref().map(|expected| expected.text.clone()),
    })
}

fn checked(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let message = || format!("The {name} must be from {} to {}, not {value}.", range.start(), range.end());
    range.contains(&value).then_some(value).ok_or_else(|| Error::new(ErrorCode::BadInput, message()))
}

/// For a system prompt that does not say how to answer.
fn protocol_used(original: &Run) -> Option<Protocol> {
    let last = original.steps.last().filter(|step| step.answer.is_some() && !step.forced)?;
    (last.message.contains("FINAL(") || last.message.contains("FINAL_VAR(")).then_some(Protocol::FinalTag)
}

fn context_unknown(original: &Run) -> Error {
    let size = original.sample.context_size.as_ref().map(|size| counted(size.chars as usize, "character"));
    let size = size.map(|size| format!(" of {size}")).unwrap_or_default();
    let message = format!(
        "This run's context{size} is not in its log or in any imported dataset. \
         Import the dataset, or attach the context as a text file."
    );
    Error::new(ErrorCode::ContextUnknown, message)
}

fn read_context(path: &str) -> Result<Context> {
    let refuse = |why: String| Error::new(ErrorCode::BadInput, format!("The context file {path} {why}."));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_CONTEXT_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| refuse(format!("cannot be read: {error}")))? as u64 > LARGEST_CONTEXT_BYTES {
        return Err(refuse(format!("is over the limit of {} MB", LARGEST_CONTEXT_BYTES / 1_000_000)));
    }
    let text = String::from_utf8(bytes).map_err(|_| refuse("is not UTF-8 text".to_owned()))?;
    Ok(Context { text, is_json: false })
}

pub fn warnings(loaded: &LoadedRun, job: &Job) -> Vec<String> {
    let (original, mut warnings) = (&loaded.run, Vec::new());
    if let Some(origin) = &loaded.context_origin
        && loaded.summary.pairing == Some(PairBasis::Probable)
        && original.sample.context.as_ref() == Some(&job.context)
    {
        warnings.push(format!("The context is taken from {origin}."));
    }
    let length = |context: &Context| (!context.is_json).then(|| context.text.chars().count());
    let stated = original.sample.context_size.as_ref().map(|size| size.chars as usize);
    let stated = stated.or_else(|| length(original.sample.context.as_ref()?));
    if let Some((given, stated)) = length(&job.context).zip(stated).filter(|(given, stated)| given != stated)
    {
        let [given, stated] = [given, stated].map(|count| counted(count, "character"));
        warnings.push(format!("The context has {given}, but the original run's had {stated}."));
    }
    if job.question.is_none() && original.steps.is_empty() {
        warnings.push("The question is unknown, so the model is given only the context.".to_owned());
    }
    if job.limits.depth > 1 && job.system_prompt.as_ref().is_some_and(|prompt| !prompt.contains("rlm_query"))
    {
        warnings.push(
            "The logged system prompt does not mention rlm_query, so the model may never recurse.".to_owned(),
        );
    }
    warnings
}
