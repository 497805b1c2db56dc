//! Runs whose result says nothing of the model, and the signs of that in a log.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::text::clip;
use crate::{Ending, Run, Stop, SubCall, Usage, Voice, settings};

/// The limit on a reply that Fathom sends where a provider demands one and the user set none.
pub const FALLBACK_OUTPUT_TOKENS: u32 = 16_384;
/// Fathom words every failed request in this way.
const SERVER_ERROR_OPENING: &str = "The server at ";
const ERRORS_KEPT: usize = 8;
const ERROR_CHARS: usize = 1000;

/// Fathom gives such a run no score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// One of Fathom's own limits stopped it, or it was cancelled or killed.
    Limit,
    /// A provider or the network failed.
    Outage,
    /// A request of Fathom's outgrew the model's window, which ended the run.
    Window,
}

impl Loss {
    pub fn name(self) -> &'static str {
        match self {
            Self::Limit => "limit",
            Self::Outage => "outage",
            Self::Window => "window",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Limit, Self::Outage, Self::Window].into_iter().find(|loss| loss.name() == name)
    }

    /// Follows "It was lost to".
    pub fn cause(self) -> &'static str {
        match self {
            Self::Limit => "one of Fathom’s own budgets or limits",
            Self::Outage => "an outage of the provider or the network",
            Self::Window => "a full context window",
        }
    }
}

/// What got in a run's way, apart from how it ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacles {
    pub met_own_limit: bool,
    /// The provider filtered or broke off a reply of the run's, or that of one of its [`Run::missed_calls`].
    pub is_withheld: bool,
    /// The first few different errors of those calls.
    pub helper_errors: Vec<String>,
}

impl SubCall {
    /// The provider gave an error, or withheld the reply.
    fn is_unanswered(&self) -> bool {
        self.error.is_some() || self.is_withheld()
    }

    pub fn is_withheld(&self) -> bool {
        self.last_stop().is_some_and(Stop::is_the_providers)
    }

    /// That of its own reply, or of the last one in its nested run.
    pub fn last_stop(&self) -> Option<Stop> {
        self.stop.or_else(|| self.nested.as_ref()?.last_stop())
    }
}

impl Run {
    pub fn last_stop(&self) -> Option<Stop> {
        self.steps.last()?.stop
    }

    pub fn obstacles(&self) -> Obstacles {
        let (missed, mut helper_errors) = (self.missed_calls(), Vec::new());
        for error in missed.iter().filter_map(|call| Some(clip(call.error.as_ref()?, ERROR_CHARS))) {
            if helper_errors.len() < ERRORS_KEPT && !helper_errors.contains(&error) {
                helper_errors.push(error);
            }
        }
        Obstacles {
            met_own_limit: self.is_made_by_fathom && (self.was_stopped() || self.met_fallback_output_limit()),
            is_withheld: self.steps.iter().filter_map(|step| step.stop).any(Stop::is_the_providers)
                || missed.iter().any(|call| call.is_withheld()),
            helper_errors,
        }
    }

    /// The sub-calls, at any level, whose replies the run had to do without.
    ///
    /// How another harness copes with a few failures is part of its experiment, so there they count only if all failed.
    pub fn missed_calls(&self) -> Vec<&SubCall> {
        let steps = self.walk().into_iter().map(|(_, step)| step);
        let calls = steps.flat_map(|step| step.calls().map(|call| (step.voice, call)));
        // A fork replays the failures that another harness met as part of the experiment, and Fathom's as an outage.
        let is_others =
            |call: &SubCall| call.error.as_ref().is_some_and(|it| !it.contains(SERVER_ERROR_OPENING));
        let calls = calls.filter(|(voice, call)| *voice != Voice::Replayed || !is_others(call));
        let (failed, answered): (Vec<_>, Vec<_>) = calls.partition(|(_, call)| call.is_unanswered());
        if failed.is_empty() || !(self.is_made_by_fathom || answered.is_empty()) {
            return Vec::new();
        }
        let mut last_answered = HashMap::new();
        for (_, call) in answered {
            let last = last_answered.entry(call.prompt.as_str()).or_insert(f64::MIN);
            *last = call.started.unwrap_or(f64::MIN).max(*last);
        }
        // A strategy sends one prompt several times for a vote, and never to try again.
        let is_made_good = |voice: Voice, call: &SubCall| {
            let ended = call.started.zip(call.seconds).map(|(started, seconds)| started + seconds);
            let asked_again = last_answered.get(call.prompt.as_str());
            voice != Voice::Fathom && asked_again.zip(ended).is_some_and(|(again, ended)| *again >= ended)
        };
        failed.into_iter().filter(|(voice, call)| !is_made_good(*voice, call)).map(|(_, call)| call).collect()
    }

    /// Whatever stops a nested run in this way stops the whole tree.
    fn was_stopped(&self) -> bool {
        matches!(self.ending, Ending::Budget | Ending::Cancelled | Ending::Incomplete)
    }

    fn met_fallback_output_limit(&self) -> bool {
        let met = |stop: Option<Stop>, usage: Option<Usage>| {
            stop == Some(Stop::CutOff)
                && usage.is_some_and(|it| it.output == u64::from(FALLBACK_OUTPUT_TOKENS))
        };
        self.settings.get(settings::MAX_TOKENS).is_none()
            && self.walk().iter().any(|(_, step)| {
                met(step.stop, step.usage) || step.calls().any(|call| met(call.stop, call.usage))
            })
    }
}
