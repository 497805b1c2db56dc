//! One module for each sample: its document, and every reply about it.

mod budget;
mod door_code;
mod lease;
mod mileage;
mod minutes;
mod outage;
mod refunds;
mod supplier;

pub const REPEATS: usize = 3;

pub static SCRIPTS: [Script; 8] = [
    refunds::SCRIPT,
    lease::SCRIPT,
    outage::SCRIPT,
    door_code::SCRIPT,
    budget::SCRIPT,
    mileage::SCRIPT,
    supplier::SCRIPT,
    minutes::SCRIPT,
];

/// A run's replies, one for each step.
type Replies = &'static [&'static str];

pub struct Script {
    pub id: &'static str,
    pub question: &'static str,
    pub expected: &'static str,
    pub context: fn() -> String,
    /// Each repeat's reply at depth 0.
    pub(crate) plain: [&'static str; REPEATS],
    /// The root's replies in each repeat at depth 1.
    pub(crate) shallow: [Replies; REPEATS],
    /// The same at depth 2 and beyond.
    pub(crate) deep: [Replies; REPEATS],
    /// The replies of every nested run.
    pub(crate) nested: Replies,
    /// A plain helper's reply to a prompt.
    pub(crate) helper: fn(&str) -> String,
}

impl Script {
    pub fn named(dataset: Option<&str>, id: Option<&str>) -> Option<&'static Self> {
        SCRIPTS.iter().find(|script| dataset == Some(crate::DATASET) && id == Some(script.id))
    }

    /// An id would not do: the replies make sense only of this very question and document.
    pub fn of(question: Option<&str>, context: &str) -> Option<&'static Self> {
        SCRIPTS.iter().find(|script| question == Some(script.question) && context == (script.context)())
    }
}

/// For a script whose code calls no plain helper.
fn unasked(_: &str) -> String {
    String::new()
}
