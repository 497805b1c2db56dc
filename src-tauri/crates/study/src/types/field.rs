//! The user's own fields.

use serde::Serialize;
use specta::Type;

/// A field or a setting that some of the runs have.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FieldView {
    pub name: String,
    /// Every way in which the files spell it, as in a run's `fields`. Empty for a setting.
    pub spellings: Vec<String>,
    pub is_setting: bool,
    /// Its name before the colon in a query.
    pub filter: String,
    /// Its name among the keys that make a condition.
    pub key: String,
    /// The runs that have it.
    pub runs: u32,
    /// Different values. Counting stops at 1,000.
    pub value_count: u32,
    pub has_more_values: bool,
    /// The commonest values, cut to a line.
    pub examples: Vec<String>,
    /// Every value is a number, or true or false.
    pub is_numeric: bool,
    /// It has few enough values to make conditions of.
    pub can_split: bool,
    /// Its mean, if it can be the score: every number in it is from 0 to 1, and most values are numbers.
    pub score_mean: Option<f64>,
}
