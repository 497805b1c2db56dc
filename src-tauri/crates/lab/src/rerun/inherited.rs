//! A run's settings as a re-run would take them over, and as its own log states them.

use std::ops::RangeInclusive;

use fathom_analysis::repl_needs;
use fathom_engine::{Compaction, Job, Limits, Options, ReplRules, Strategy, Tuning};
use fathom_study::LoadedRun;
use fathom_trace::{ConfidenceBasis, Harness, Protocol, Run, Settings, settings};

pub const DEPTHS: RangeInclusive<u32> = 0..=8;
pub const STEPS: RangeInclusive<u32> = 1..=1000;
const NO_HELPERS: &str = "none";
const VOTED: &str = "voted";

/// The original's, as far as they are known and allowed.
pub struct Inherited {
    pub strategy: Strategy,
    pub limits: Limits,
    pub options: Options,
    pub has_no_helpers: bool,
    pub tuning: Tuning,
    pub compaction: Option<Compaction>,
}

impl Inherited {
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
            has_no_helpers: logged.value(settings::HELPERS) == Some(NO_HELPERS),
            tuning: tuning(logged, ""),
            compaction: logged.value(settings::COMPACTION).and_then(|text| {
                let (turns, chars) = text.strip_suffix(" characters")?.split_once(" turns, ")?;
                Some(Compaction { turns: turns.parse().ok()?, chars: chars.parse().ok()? })
            }),
        }
    }
}

/// `prefix` says whose: the root model's, or with `sub_` the helper's.
pub fn tuning(logged: &Settings, prefix: &str) -> Tuning {
    let value = |name: &str| logged.value(&format!("{prefix}{name}"));
    let effort = value(settings::REASONING_EFFORT).unwrap_or_default();
    Tuning {
        temperature: value(settings::TEMPERATURE).and_then(|it| it.parse().ok()),
        top_p: value(settings::TOP_P).and_then(|it| it.parse().ok()),
        reasoning_effort: Tuning::EFFORTS.into_iter().find(|it| it.eq_ignore_ascii_case(effort)),
        max_output_tokens: value(settings::MAX_TOKENS)
            .and_then(|it| it.parse().ok())
            .filter(|limit| *limit > 0),
        window: value(settings::WINDOW).and_then(|it| it.parse().ok()),
    }
}

/// The settings that bear on the job's strategy, worded so that [`Inherited::of`] reads them back.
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
            vec![
                (settings::COMPACTION, job.compaction.map(words)),
                (settings::HELPERS, job.has_no_helpers.then(|| NO_HELPERS.to_owned())),
            ]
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
    stated.push((settings::TOP_P, tuning.top_p.map(|value| value.to_string())));
    stated.push((settings::REASONING_EFFORT, tuning.reasoning_effort.map(str::to_owned)));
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

/// The reference library gives its second model only the root's plain calls. Fathom gives a chosen one every level.
pub fn helper_was_for_root(original: &LoadedRun) -> bool {
    let (run, helper) = (&original.run, helper_of(original).unwrap_or_default());
    let nested = run.steps.iter().flat_map(|step| step.calls()).find(|call| call.nested.is_some());
    let model = nested.and_then(|call| call.model.as_deref());
    model.map_or(!run.is_made_by_fathom, |model| !is_same_model(model, helper))
}

/// In a log that holds its whole history, answers are found by the reference library's rules unless it shows otherwise.
pub fn repl_rules(run: &Run, protocol: Option<Protocol>, has_history: bool) -> ReplRules {
    let uses_tags = protocol == Some(Protocol::FinalTag);
    let undefined = repl_needs::undefined_functions(run);
    let is_presumed = has_history && !repl_needs::has_final_function(run);
    let lacks_final = uses_tags && (is_presumed || undefined.iter().any(|name| name == "FINAL"));
    let undefined = undefined.into_iter().chain(lacks_final.then(|| "FINAL".to_owned()));
    ReplRules {
        undefined: undefined.collect(),
        disabled: repl_needs::disabled_functions(run),
        reads_tags_in_code: lacks_final && !repl_needs::passed_over_a_tag_in_code(run),
        ignores_tag_calls: uses_tags && repl_needs::ignores_tag_calls(run),
        takes_error_as_answer: repl_needs::took_an_error_as_answer(run),
    }
}

/// A router puts the maker's name before the model's.
pub fn is_same_model(a: &str, b: &str) -> bool {
    let own = |name: &str| settings::model_spelling(name.rsplit('/').next().unwrap_or_default());
    own(a) == own(b)
}
