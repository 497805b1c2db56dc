//! A run's settings as a re-run would take them over, and as its own log states them.

use std::ops::RangeInclusive;

use fathom_engine::{Compaction, Job, Limits, Options, Strategy, Tuning};
use fathom_study::LoadedRun;
use fathom_trace::{ConfidenceBasis, Harness, settings};

pub const DEPTHS: RangeInclusive<u32> = 0..=8;
pub const STEPS: RangeInclusive<u32> = 1..=1000;
const VOTED: &str = "voted";

/// The original's, as far as they are known and allowed.
pub struct Usual {
    pub strategy: Strategy,
    pub limits: Limits,
    pub options: Options,
    pub tuning: Tuning,
    pub compaction: Option<Compaction>,
}

impl Usual {
    pub fn of(original: &LoadedRun) -> Self {
        let (summary, logged) = (&original.summary, &original.run.settings);
        let (limits, options) = (Limits::default(), Options::default());
        let within = |logged: u32, range: RangeInclusive<u32>| logged.clamp(*range.start(), *range.end());
        let is_voted = logged.value(settings::CONFIDENCE_BY) == Some(VOTED);
        let strategy = strategy_of(original);
        let depth = summary.depth.unwrap_or(if strategy == Strategy::Plain { 0 } else { limits.depth });
        Self {
            strategy,
            limits: Limits {
                depth: within(depth, DEPTHS),
                steps: within(summary.max_steps.unwrap_or(limits.steps), STEPS),
                ..limits
            },
            options: Options {
                votes: logged.number(settings::VOTES).unwrap_or(options.votes),
                passages: logged.number(settings::PASSAGES).unwrap_or(options.passages),
                chunk_chars: logged.number(settings::CHUNK_CHARS),
                rounds: logged.number(settings::ROUNDS).unwrap_or(options.rounds),
                confidence_by: if is_voted { ConfidenceBasis::Voted } else { options.confidence_by },
            },
            tuning: Tuning {
                temperature: logged.value(settings::TEMPERATURE).and_then(|value| value.parse().ok()),
                max_output_tokens: logged.number(settings::MAX_TOKENS).filter(|limit| *limit > 0),
                window: logged.number(settings::WINDOW).map(u64::from),
            },
            compaction: logged.value(settings::COMPACTION).and_then(|text| {
                let (turns, chars) = text.strip_suffix(" characters")?.split_once(" turns, ")?;
                Some(Compaction { turns: turns.parse().ok()?, chars: chars.parse().ok()? })
            }),
        }
    }
}

/// The settings that bear on the job's strategy, worded so that [`Usual::of`] reads them back.
pub fn stated(job: &Job, tuning: Tuning) -> Vec<(&'static str, Option<String>)> {
    let (options, number) = (job.options, |value: u32| Some(value.to_string()));
    let is_voted = options.confidence_by == ConfidenceBasis::Voted;
    let cutting = [
        (settings::CHUNK_CHARS, options.chunk_chars.and_then(number)),
        (settings::WINDOW, tuning.window.map(|tokens| tokens.to_string())),
    ];
    let mut stated = match job.effective_strategy() {
        Strategy::Rlm => {
            let words = |it: Compaction| format!("{} turns, {} characters", it.turns, it.chars);
            vec![(settings::COMPACTION, job.compaction.map(words))]
        }
        Strategy::Plain => Vec::new(),
        Strategy::Chunking => cutting.into(),
        Strategy::Rag => {
            cutting.into_iter().chain([(settings::PASSAGES, number(options.passages))]).collect()
        }
        Strategy::Vote | Strategy::Branch => vec![(settings::VOTES, number(options.votes))],
        Strategy::Refine => vec![
            (settings::ROUNDS, number(options.rounds)),
            (settings::CONFIDENCE_BY, Some(if is_voted { VOTED } else { "self-reported" }.to_owned())),
            (settings::VOTES, number(options.votes).filter(|_| is_voted)),
        ],
    };
    stated.push((settings::TEMPERATURE, tuning.temperature.map(|value| value.to_string())));
    stated.push((settings::MAX_TOKENS, tuning.max_output_tokens.and_then(number)));
    stated
}

pub fn strategy_of(original: &LoadedRun) -> Strategy {
    match original.summary.method.as_deref().and_then(Strategy::from_name).unwrap_or_default() {
        Strategy::Rlm if original.summary.depth == Some(0) => Strategy::Plain,
        strategy => strategy,
    }
}

/// A prompt about the REPL would mislead a plain call, and the other way round.
/// Another harness's prompt names tools that Fathom's REPL does not have.
pub fn kept_prompt(original: &LoadedRun, strategy: Strategy) -> Option<&str> {
    let run = &original.run;
    let is_ours = run.harness == Harness::Reference || run.settings.value(settings::RERUN).is_some();
    let is_same_kind = (strategy == Strategy::Rlm) == (strategy_of(original) == Strategy::Rlm);
    run.system_prompt.as_deref().filter(|_| is_ours && is_same_kind)
}

pub fn helper_of(original: &LoadedRun) -> Option<&str> {
    let logged = original.run.settings.value(settings::SUB_MODEL);
    logged.filter(|helper| original.summary.model.as_deref().is_none_or(|root| !is_same_model(root, helper)))
}

/// A router puts the maker's name before the model's.
pub fn is_same_model(a: &str, b: &str) -> bool {
    let own = |name: &str| settings::model_spelling(name.rsplit('/').next().unwrap_or_default());
    own(a) == own(b)
}
