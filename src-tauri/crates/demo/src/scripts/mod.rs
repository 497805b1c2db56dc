//! One module for each sample: its document, and every reply about it.

mod budget;
mod diary;
mod door_code;
mod lease;
mod mileage;
mod minutes;
mod outage;
mod refunds;
mod supplier;

pub const REPEATS: usize = 3;

pub static SCRIPTS: [Script; 9] = [
    refunds::SCRIPT,
    lease::SCRIPT,
    outage::SCRIPT,
    door_code::SCRIPT,
    budget::SCRIPT,
    mileage::SCRIPT,
    supplier::SCRIPT,
    minutes::SCRIPT,
    diary::SCRIPT,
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

    /// Where its runs at the two depths differ in one step alone, the other depth's code for that step.
    pub fn suggested_edit(&self, code: &[String]) -> Option<Vec<String>> {
        let code_of = |reply: &str| {
            let blocks = reply.split("```repl").skip(1).filter_map(|rest| rest.split("```").next());
            Vec::from_iter(blocks.map(|block| block.trim().to_owned()))
        };
        let mut takes = self.shallow.iter().zip(&self.deep).filter(|(a, b)| a.len() == b.len());
        takes.find_map(|(shallow, deep)| {
            let differing = Vec::from_iter(shallow.iter().zip(*deep).filter(|(a, b)| a != b));
            let [(shallow, deep)] = differing[..] else { return None };
            let [shallow, deep] = [code_of(shallow), code_of(deep)];
            (code == deep).then(|| shallow.clone()).or((code == shallow).then_some(deep))
        })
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
