//! Wrong answers that are almost right.

use fathom_trace::Expected;
use fathom_trace::text::{counted, grouped};

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject};
use crate::score::{Scorer, overlap};
use crate::text::pattern;
use crate::words::percent;

pub(super) const DETECTOR: Detector = Detector {
    code: "near-miss",
    role: Role::HandIn,
    rule: "It is wrong, but 95% of its grid’s cells or its list’s items are right, or its count is within 5%.",
    find,
};

const LARGEST_ERROR: f64 = 0.05;

fn find(subject: &Subject) -> Option<Detection> {
    let (answer, expected) = (subject.scored_answer()?, subject.run.sample.expected.as_ref()?);
    if !subject.is_wrong() {
        return None;
    }
    let evidence = of_a_count(subject, answer, expected).or_else(|| of_a_collection(answer, expected))?;
    Some(subject.in_answer(answer, evidence))
}

fn of_a_collection(answer: &str, expected: &Expected) -> Option<String> {
    let overlap = overlap(answer, expected)?;
    let differing = overlap.total - overlap.equal;
    (differing > 0 && differing as f64 <= LARGEST_ERROR * overlap.total as f64).then(|| {
        let total = counted(overlap.total, overlap.noun);
        format!("The answer differs from the expected one in only {} of {total}.", grouped(differing))
    })
}

/// A year or a serial number that is one out is not close.
fn of_a_count(subject: &Subject, answer: &str, expected: &Expected) -> Option<String> {
    let asks_for_a_count = pattern!(r"(?i)(?-u:\b)(?:how (?:many|much)|count|total|sum|average)(?-u:\b)");
    subject.run.sample.question.as_deref().filter(|question| asks_for_a_count.is_match(question))?;
    let [wanted] = &expected.values[..] else { return None };
    let number = |text: &str| text.replace(',', "").parse::<f64>().ok();
    let target = number(wanted)?;
    let given = Scorer::Numeric.grade(answer, expected).extracted?;
    let error = ((number(&given)? - target) / target).abs();
    (error > 0.0 && error <= LARGEST_ERROR).then(|| {
        format!(
            "The answer, {}, is {} away from the expected {}.",
            quoted(&given),
            percent(error),
            quoted(wanted)
        )
    })
}
