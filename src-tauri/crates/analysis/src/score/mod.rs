//! Scoring an answer against the expected one. These scores stand beside a logged score, never in its place.

mod choice;
mod date;
mod number;
mod numeric;
mod oolong;
mod outage;
mod suited;
mod terms;
mod text;

use std::fmt;
use std::str::FromStr;

use fathom_trace::{Expected, Key};
use serde::{Deserialize, Serialize};
use specta::Type;

pub use outage::{is_outage, is_outage_error, loss};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum Scorer {
    Exact,
    Contains,
    Oolong,
    KeyTerms { pass_mark: f64 },
    Choice,
    Numeric,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Grade {
    /// From 0 to 1.
    pub score: f64,
    /// The part of the answer that was judged, where the scorer picks one out and found it.
    pub extracted: Option<String>,
}

impl Grade {
    fn right_if(is_right: bool, extracted: Option<String>) -> Self {
        Self { score: is_right.into(), extracted }
    }
}

impl Scorer {
    pub const DEFAULT_PASS_MARK: f64 = 0.7;
    const KEY_TERMS: Self = Self::KeyTerms { pass_mark: Self::DEFAULT_PASS_MARK };
    pub const ALL: [Self; 6] =
        [Self::Exact, Self::Contains, Self::Oolong, Self::KEY_TERMS, Self::Choice, Self::Numeric];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Contains => "contains",
            Self::Oolong => "oolong",
            Self::KeyTerms { .. } => "key-terms",
            Self::Choice => "choice",
            Self::Numeric => "numeric",
        }
    }

    pub fn definition(&self) -> &'static str {
        match self {
            Self::Exact => {
                "Right if the answer is the expected one, but for case, spacing, quotes and a full stop."
            }
            Self::Contains => "The share of the expected values that appear in the answer as whole words.",
            Self::Oolong => {
                "Right if what follows the last colon is the expected answer; a count scores 0.75 to the power of its error."
            }
            Self::KeyTerms { .. } => {
                "Right if the share of the expected answer’s key terms in the answer reaches the pass mark."
            }
            Self::Choice => "Right if the letter that the answer picks is the expected one.",
            Self::Numeric => {
                "Right if the boxed answer, or else the stated or last number, has the expected value."
            }
        }
    }

    pub fn grade(&self, answer: &str, expected: &Expected) -> Grade {
        if answer.trim().is_empty() {
            return Grade::right_if(false, None);
        }
        match *self {
            Self::Exact => Grade::right_if(text::is_exact(answer, expected), None),
            Self::Contains => terms::grade_contains(answer, expected),
            Self::Oolong => oolong::grade(answer, expected),
            Self::KeyTerms { pass_mark } => terms::grade_key_terms(answer, expected, pass_mark),
            Self::Choice => choice::grade(answer, expected),
            Self::Numeric => numeric::grade(answer, expected),
        }
    }
}

impl fmt::Display for Scorer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::KeyTerms { pass_mark } => formatter.pad(&format!("{}:{pass_mark}", self.name())),
            _ => formatter.pad(self.name()),
        }
    }
}

impl FromStr for Scorer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, mark) =
            text.split_once(':').map_or((text, None), |(name, mark)| (name, Some(mark.trim())));
        match (Self::ALL.into_iter().find(|scorer| scorer.name().eq_ignore_ascii_case(name.trim())), mark) {
            (Some(scorer), None) => Ok(scorer),
            (Some(Self::KeyTerms { .. }), Some(mark)) => match mark.parse() {
                Ok(pass_mark) if pass_mark > 0.0 && pass_mark <= 1.0 => Ok(Self::KeyTerms { pass_mark }),
                _ => Err(format!(
                    "“{mark}” is not a pass mark. Give a number above 0 and up to 1, as in key-terms:0.6."
                )),
            },
            _ => {
                let names = Self::ALL.map(|scorer| scorer.name()).join(", ");
                Err(format!("“{text}” is not a scorer. The scorers are {names}."))
            }
        }
    }
}

/// Equal for answers that say the same, as far as `scorer` reads them. None for an empty answer.
pub fn answer_key(scorer: &Scorer, answer: &str, expected: Option<&Expected>) -> Option<Key> {
    let whole = Some(text::plain(answer)).filter(|whole| !whole.is_empty())?;
    let said = match *scorer {
        Scorer::Exact => None,
        Scorer::Contains => expected.and_then(|expected| terms::values_said(answer, expected)),
        Scorer::KeyTerms { pass_mark } => terms::terms_said(answer, expected, pass_mark),
        Scorer::Oolong => oolong::said(answer, expected),
        Scorer::Choice => choice::picked(answer).map(String::from),
        Scorer::Numeric => numeric::said(answer, expected),
    };
    Some(said.map_or_else(|| Key::of(&["whole", &whole]), |said| Key::of(&["extracted", &said])))
}
