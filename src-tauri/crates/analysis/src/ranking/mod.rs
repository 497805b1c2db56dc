//! Ranks runs by how like a code's examples they are, and says why.
//!
//! Everything known of a run becomes yes-or-no [`Feature`]s. A run's score is a weighted sum of them, so the reasons
//! that are given are the largest terms of that sum.

mod feature;
mod fields;
mod ranker;
mod results;
mod steps;
mod traits;

pub use feature::{Feature, Kind, Runs, Subject};
pub use fields::FieldValues;
pub use ranker::{Examples, Population, Ranker, Reason};
pub use results::{AnswerText, of_results, same_answers};
pub use steps::{StepKind, first_of_kind};
pub use traits::{of_habits, of_traits, traits};
