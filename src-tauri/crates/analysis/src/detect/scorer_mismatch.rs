//! Right answers that the logged scorer did not accept.

use super::lookup::{quoted, tail};
use super::stops::END_QUOTED;
use super::{Detection, Detector, Role, Subject};

pub(super) const DETECTOR: Detector = Detector {
    code: "scorer-mismatch",
    role: Role::Scoring,
    rule: "It was scored wrong, though it gives the expected answer, but for quotes, order, spelling or a prefix.",
    find,
};

fn find(subject: &Subject) -> Option<Detection> {
    let (answer, expected) = (subject.scored_answer()?, subject.run.sample.expected.as_ref()?);
    (subject.is_scored_wrong() && !subject.is_wrong()).then(|| {
        let (given, expected) =
            (quoted(answer.lines().next_back().unwrap_or(answer)), quoted(&expected.text));
        let evidence =
            format!("The answer {given} gives the expected {expected}, but the run {}.", subject.scoring());
        subject.in_answer(tail(answer, 2 * END_QUOTED), evidence)
    })
}
