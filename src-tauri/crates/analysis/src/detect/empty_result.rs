//! Empty lists handed in where there was something to list.

use super::lookup::{quoted, tail};
use super::stops::END_QUOTED;
use super::{Detection, Detector, Role, Subject, format_collapse};
use crate::score::{gives_empty_collection, is_empty_collection};

pub(super) const DETECTOR: Detector = Detector {
    code: "empty-result",
    role: Role::HandIn,
    rule: "It is wrong, and its answer is an empty list or set where the expected one has items.",
    find,
};

pub(super) fn find(subject: &Subject) -> Option<Detection> {
    let answer =
        subject.scored_answer().filter(|answer| subject.is_wrong() && gives_empty_collection(answer))?;
    let evidence = match &subject.run.sample.expected {
        _ if format_collapse::find(subject).is_some() => return None,
        Some(expected) if is_empty_collection(&expected.text) => return None,
        Some(expected) => {
            format!("The answer is an empty list, but {} was expected.", quoted(&expected.text))
        }
        None => format!("The answer is an empty list, and the run {}.", subject.scoring()),
    };
    Some(subject.in_answer(tail(answer, END_QUOTED), evidence))
}
