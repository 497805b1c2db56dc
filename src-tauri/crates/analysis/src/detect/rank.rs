//! Which of a run's flags may have made it wrong, and which of those is the likeliest.

use super::Flag;

/// What a code can explain, the strongest explanation first. Of two flags in one role, the earlier is the likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// The answer is right, so nothing that the model did made it wrong.
    Scoring,
    /// The provider ended the run or spoilt its answer.
    Outside,
    /// It answered something other than what was asked.
    Task,
    /// It had the right answer, so whatever went wrong before that did no harm.
    Replaced,
    /// The work could not have given the answer.
    Work,
    /// What it handed in was no answer, or not quite the right one.
    HandIn,
    /// The right answer was there to be taken.
    Overlooked,
    /// It says how the run ended, where nothing says why it came to that.
    Ending,
    /// Worth knowing, and never a reason for a wrong answer.
    Symptom,
}

/// Numbers the causes from 0, the likeliest first.
pub(super) fn ranked(mut flags: Vec<(Flag, Role)>) -> Vec<Flag> {
    let mut causes = Vec::from_iter(flags.iter_mut().filter(|(_, role)| *role != Role::Symptom));
    causes.sort_by(|(a, a_role), (b, b_role)| (a_role, &a.step).cmp(&(b_role, &b.step)));
    causes.into_iter().zip(0..).for_each(|((flag, _), rank)| flag.rank = Some(rank));
    flags.into_iter().map(|(flag, _)| flag).collect()
}
