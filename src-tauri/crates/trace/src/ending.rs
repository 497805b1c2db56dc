//! How a run ended.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Run;
use crate::text::pattern;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Answered,
    /// The steps ran out, and an answer was then asked for or extracted.
    Forced,
    Error,
    Budget,
    Cancelled,
    /// The log stops, with no answer and no reason.
    #[default]
    Incomplete,
}

impl Ending {
    pub const ALL: [Self; 6] =
        [Self::Answered, Self::Forced, Self::Error, Self::Budget, Self::Cancelled, Self::Incomplete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Forced => "forced",
            Self::Error => "error",
            Self::Budget => "budget",
            Self::Cancelled => "cancelled",
            Self::Incomplete => "incomplete",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ending| ending.name().eq_ignore_ascii_case(name))
    }
}

/// Whether a harness's reason for ending a run is that its steps were used up.
pub fn names_the_step_cap(reason: &str) -> bool {
    static CAP: LazyLock<Regex> = LazyLock::new(|| {
        let steps = "(?:iter(?:ation)?|step|turn|round)s?";
        pattern(&format!(
            r"(?i)(?:max(?:imum)?|out of|too many|used all its)[ _-]?(?:number of )?{steps}|{steps}[ _-]?(?:limit|cap|budget)"
        ))
    });
    CAP.is_match(reason)
}

impl Run {
    /// It stopped at its step cap, and no answer was forced from it.
    pub fn stopped_at_step_cap(&self) -> bool {
        self.ending == Ending::Budget && self.ending_detail.as_deref().is_some_and(names_the_step_cap)
    }
}
