//! A run's facts in a few words.

use fathom_api::RunCause;
use fathom_api::analysis::action::{Action, ActionKind, Outcome};
pub use fathom_api::analysis::words::seconds;
use fathom_api::trace::text::counted;
use fathom_api::trace::{CauseBasis, Expected, RunSummary, ScoreBasis, TokenBasis};

use crate::table::Cell;
use crate::terminal::Tone;

pub fn score(run: &RunSummary) -> Cell {
    let whose = match run.score_basis {
        Some(ScoreBasis::Fathom) => " (ours)",
        Some(ScoreBasis::Verdict) => " (verdict)",
        _ => "",
    };
    match run.score {
        None => Cell::new(Tone::Faint, ""),
        Some(score) if score >= 1.0 => Cell::new(Tone::Good, format!("✓ right{whose}")),
        Some(score) if score <= 0.0 => Cell::new(Tone::Bad, format!("✗ wrong{whose}")),
        Some(score) => Cell::new(Tone::Marked, format!("~ {:.2}{whose}", score.clamp(0.01, 0.99))),
    }
}

/// A suggestion has a question mark.
pub fn cause_code(run: &RunSummary) -> Cell {
    match (&run.cause, run.cause_basis) {
        (Some(code), Some(CauseBasis::Label)) => Cell::new(Tone::Accent, code),
        (Some(code), _) => Cell::new(Tone::Marked, format!("{code}?")),
        (None, _) => String::new().into(),
    }
}

/// A wrong run's likeliest cause, who says so, and the evidence. None for any other run.
pub fn cause(run: &RunSummary, cause: Option<&RunCause>) -> Option<String> {
    let Some(cause) = cause else {
        let why = if run.step_count == 0 { ": no steps were logged" } else { "" };
        return run.is_wrong().then(|| format!("No cause found{why}."));
    };
    let standing = match cause.basis {
        CauseBasis::Label => format!("confirmed by {}", cause.by),
        CauseBasis::Field => format!("from {}", cause.by),
        CauseBasis::Rule => "suggested by a rule".into(),
        CauseBasis::Judge => format!("suggested by {}", cause.by),
        CauseBasis::Query => "suggested by a saved query".into(),
    };
    let step = cause.step.as_ref().map_or(String::new(), |step| format!(" at step {step}"));
    Some(format!(
        "{}{step} ({standing}). {}",
        cause.title,
        cause.evidence.as_ref().unwrap_or(&cause.definition)
    ))
}

/// The depth allowed, then the level reached where a log shows it.
pub fn depth(run: &RunSummary) -> String {
    let allowed = run.depth.map(|depth| depth.to_string());
    match run.deepest_level {
        Some(level) => format!("{} ({level})", allowed.as_deref().unwrap_or("?")),
        None => allowed.unwrap_or_default(),
    }
}

/// "sample 7 · depth 2 · gpt-4o"
pub fn condition(run: &RunSummary) -> String {
    dotted([
        run.dataset.clone(),
        run.sample.as_ref().map(|sample| format!("sample {sample}")),
        run.depth.map(|depth| if depth == 0 { "plain call".to_owned() } else { format!("depth {depth}") }),
        run.model.clone(),
        run.parent.as_ref().map(|_| "re-run".to_owned()),
        run.scripted.then(|| "scripted".to_owned()),
        run.is_demo.then(|| "part of the demo".to_owned()),
    ])
}

/// "9 steps · 2 sub-calls · 24 s"
pub fn effort(run: &RunSummary) -> String {
    let count = |count: u32, noun| (count > 0).then(|| counted(count as usize, noun));
    dotted([
        count(run.step_count, "step").or(Some("no logged steps".to_owned())),
        count(run.sub_call_count, "sub-call"),
        count(run.nested_run_count, "nested run"),
        run.seconds.map(seconds),
    ])
}

pub fn tokens(run: &RunSummary) -> String {
    let counts =
        match [run.input_tokens, run.output_tokens].map(|count| Some(counted(count? as usize, "token"))) {
            [Some(input), Some(output)] => format!("{input} in and {output} out"),
            [Some(input), None] => return format!("{input} in; the output is unknown"),
            [None, Some(output)] => return format!("{output} out; the input is unknown"),
            [None, None] => return "unknown".to_owned(),
        };
    match run.token_basis {
        _ if run.tokens_omit_root => format!("at least {counts} (the root model's calls were not logged)"),
        TokenBasis::Partial => format!("at least {counts} (some calls were not logged)"),
        TokenBasis::Estimated => format!("about {counts} (estimated)"),
        TokenBasis::Measured | TokenBasis::Unknown => counts,
    }
}

/// A list as its values, without the brackets and line breaks of its file.
pub fn expected(run: &RunSummary) -> Option<String> {
    Some(Expected::new(run.expected.as_deref()?).values.join(", "))
}

pub fn tone(action: &Action) -> Tone {
    match (action.kind, action.outcome) {
        (_, Outcome::Error) => Tone::Bad,
        (_, Outcome::Starved | Outcome::Forced) => Tone::Marked,
        (ActionKind::Talk, _) | (_, Outcome::Empty) => Tone::Faint,
        _ => Tone::Plain,
    }
}

pub fn dotted(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
