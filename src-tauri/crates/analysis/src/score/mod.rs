//! Scoring an answer against the expected one. These scores stand beside a logged score, which is never altered.

mod choice;
mod collection;
mod date;
mod likeness;
mod number;
mod numeric;
mod oolong;
mod outage;
mod suited;
mod sure;
mod terms;
mod text;

use std::fmt;
use std::str::FromStr;

use fathom_trace::{Expected, Key};
use serde::{Deserialize, Serialize};
use specta::Type;

pub(crate) use likeness::{
    gives_empty_collection, is_empty_collection, is_expected_value, is_far_too_short, items_given, overlap,
};
pub use outage::{is_outage, is_outage_error, loss};
pub use sure::is_empty;
pub(crate) use terms::is_filler;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum Scorer {
    Exact,
    Contains,
    Oolong,
    KeyTerms { pass_mark: f64 },
    Choice,
    Numeric,
    AnyOf,
    Set,
    Pairs,
    Grid,
    OolongReal,
    Ruler,
    RulerQa,
}

/// What else is known of a sample.
#[derive(Debug, Clone, Copy, Default)]
pub struct Task<'a> {
    pub question: Option<&'a str>,
    /// The value of its field [`Task::ANSWER_TYPE`].
    pub answer_type: Option<&'a str>,
}

impl Task<'_> {
    pub const ANSWER_TYPE: &'static str = "answer_type";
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
    pub const ALL: [Self; 13] = [
        Self::Exact,
        Self::Contains,
        Self::Oolong,
        Self::KEY_TERMS,
        Self::Choice,
        Self::Numeric,
        Self::AnyOf,
        Self::Set,
        Self::Pairs,
        Self::Grid,
        Self::OolongReal,
        Self::Ruler,
        Self::RulerQa,
    ];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Contains => "contains",
            Self::Oolong => "oolong",
            Self::KeyTerms { .. } => "key-terms",
            Self::Choice => "choice",
            Self::Numeric => "numeric",
            Self::AnyOf => "any-of",
            Self::Set => "set",
            Self::Pairs => "pairs",
            Self::Grid => "grid",
            Self::OolongReal => "oolong-real",
            Self::Ruler => "ruler",
            Self::RulerQa => "ruler-qa",
        }
    }

    pub fn definition(&self) -> &'static str {
        match self {
            Self::Exact => {
                "Right if the answer, or the one that it ends by stating, is the expected one, but for case, spacing, quotes and a full stop."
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
            Self::AnyOf => "Right if any one of the expected values appears in the answer as whole words.",
            Self::Set => "Right if the answer lists the expected items and no others, in any order.",
            Self::Pairs => "The F1 of the answer’s pairs against the expected ones.",
            Self::Grid => "Right if the answer’s last grid is the expected one, cell for cell.",
            Self::OolongReal => {
                "As OOLONG-real scores the first box: a text, a count, or the share of a list’s items."
            }
            Self::Ruler => "As RULER does: the share of the expected values found anywhere in the answer.",
            Self::RulerQa => {
                "As RULER’s QA tasks do: right if any expected value is found anywhere in the answer."
            }
        }
    }

    pub fn grade(&self, answer: &str, expected: &Expected) -> Grade {
        self.grade_in(&Task::default(), answer, expected)
    }

    /// Only for these is [`Task::question`] worth looking up.
    pub fn reads_question(&self) -> bool {
        matches!(self, Self::Oolong | Self::Set)
    }

    pub fn grade_in(&self, task: &Task, answer: &str, expected: &Expected) -> Grade {
        if answer.trim().is_empty() {
            return Grade::right_if(false, None);
        }
        match *self {
            Self::Exact => Grade::right_if(text::is_exact(answer, expected), None),
            Self::Contains => terms::grade_contains(answer, expected),
            Self::Oolong => oolong::grade_synth(answer, expected, task),
            Self::KeyTerms { pass_mark } => terms::grade_key_terms(answer, expected, pass_mark),
            Self::Choice => choice::grade(answer, expected),
            Self::Numeric => numeric::grade(answer, expected),
            Self::AnyOf => terms::grade_any_of(answer, expected),
            Self::Set => collection::grade_set(answer, expected),
            Self::Pairs => collection::grade_pairs(answer, expected),
            Self::Grid => collection::grade_grid(answer, expected),
            Self::OolongReal => oolong::grade_real(answer, expected),
            Self::Ruler => terms::grade_ruler(answer, expected),
            Self::RulerQa => terms::grade_ruler_qa(answer, expected),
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
        Scorer::Exact => {
            return Some(Key::of(&["whole", &text::stated(answer).map_or(whole, |it| text::plain(&it))]));
        }
        Scorer::AnyOf | Scorer::RulerQa => {
            expected.filter(|it| scorer.grade(answer, it).score >= 1.0).map(|it| it.text.clone())
        }
        Scorer::Set => Some(collection::set_said(answer)),
        Scorer::Pairs => collection::pairs_said(answer, expected),
        Scorer::Grid => collection::grids_given(answer).map(|grids| format!("{grids:?}")),
        Scorer::OolongReal => oolong::real_said(answer),
        Scorer::Contains | Scorer::Ruler => {
            expected.and_then(|expected| terms::values_said(answer, expected))
        }
        Scorer::KeyTerms { pass_mark } => terms::terms_said(answer, expected, pass_mark),
        Scorer::Oolong => oolong::synth_said(answer, expected),
        Scorer::Choice => choice::picked(answer).map(String::from),
        Scorer::Numeric => numeric::said(answer, expected),
    };
    Some(said.map_or_else(|| Key::of(&["whole", &whole]), |said| Key::of(&["extracted", &said])))
}
