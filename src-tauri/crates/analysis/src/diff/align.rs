//! Where two runs part, and which of their later moves belong side by side.

use super::moves::{Course, Move};
use super::nested;
use crate::action::{ActionKind, Outcome};

/// How far ahead to look for a step that the other run has only put off.
const LOOKAHEAD: usize = 4;
/// Longer runs are aligned this many moves at a time, which keeps the work linear.
const WINDOW: usize = 200;

/// Indices of moves; none for a gap.
pub(super) type Match = (Option<usize>, Option<usize>);

/// The number of moves that the runs make in lock step. None if that is all of both, or if either has none.
///
/// It does not come from the best alignment, which can hide the fork by matching around it.
pub(super) fn parting(a: &Course, b: &Course) -> Option<usize> {
    let (a, b) = (&a.moves, &b.moves);
    let shorter = a.len().min(b.len());
    let parts = |at: &usize| {
        let (a, b) = (&a[*at..], &b[*at..]);
        !act_alike(&a[0], &b[0]) || is_put_off(&a[0], b) || is_put_off(&b[0], a)
    };
    (0..shorter).find(parts).or((shorter > 0 && a.len() != b.len()).then_some(shorter))
}

/// The same kind of action, outcome and answer, and the same course in every nested run.
pub(super) fn act_alike(a: &Move, b: &Move) -> bool {
    let nest_alike = || {
        nested::matched_calls(Some(a.first()), Some(b.first())).into_iter().all(|calls| {
            let [a, b] = calls.map(|call| call.and_then(|(_, call)| call.nested.as_deref()));
            let (a, b) = (Course::of(a), Course::of(b));
            a.moves.len() == b.moves.len() && parting(&a, &b).is_none()
        })
    };
    (a.action.kind, a.action.outcome) == (b.action.kind, b.action.outcome)
        && a.has_answer_of(b)
        && !a.differs_in_tools_from(b)
        && nest_alike()
}

/// Whether the other run does something else first, and this very thing a little later.
fn is_put_off(step: &Move, others: &[Move]) -> bool {
    let is_closer =
        |later: &Move| step.has_code_of(later) || step.overlap(later) > step.overlap(&others[0]) + 0.5;
    !step.is_idle() && !step.has_code_of(&others[0]) && others[1..].iter().take(LOOKAHEAD).any(is_closer)
}

/// Lock step up to the parting, and the best alignment after it. At a fork, the two tries stand side by side.
pub(super) fn matches(a: &[Move], b: &[Move], parting: Option<usize>, is_fork: bool) -> Vec<Match> {
    let together = parting.map_or(usize::MAX, |at| at + usize::from(is_fork)).min(a.len().min(b.len()));
    let mut matches: Vec<Match> = (0..together).map(|at| (Some(at), Some(at))).collect();
    let (mut i, mut j) = (together, together);
    let mut path = fork(&a[together..], &b[together..]);
    loop {
        for (takes_a, takes_b) in path {
            matches.push((takes_a.then_some(i), takes_b.then_some(j)));
            i += usize::from(takes_a);
            j += usize::from(takes_b);
        }
        if i == a.len() && j == b.len() {
            return matches;
        }
        let (end_a, end_b) = (a.len().min(i + WINDOW), b.len().min(j + WINDOW));
        path = best_path(&a[i..end_a], &b[j..end_b]);
        if end_a < a.len() || end_b < b.len() {
            // The far half of a window may have better matches beyond it.
            path.truncate(WINDOW / 2);
        }
    }
}

/// Where both runs try one thing and it goes two ways, the two tries are what a reader wants side by side.
/// A try that the very next step puts right stands alone instead.
fn fork(a: &[Move], b: &[Move]) -> Vec<(bool, bool)> {
    let (Some(first_a), Some(first_b)) = (a.first(), b.first()) else { return Vec::new() };
    let is_try = |step: &Move| !step.is_idle() && step.action.kind != ActionKind::Answer;
    let is_one_thing = is_try(first_a) && is_try(first_b) && first_a.action.kind == first_b.action.kind;
    let is_retried = |own: &[Move], other: &Move| {
        own[0].action.outcome != Outcome::Ok && own.get(1).is_some_and(|retry| act_alike(retry, other))
    };
    let is_insertion = first_a.action.outcome == first_b.action.outcome
        && (is_put_off(first_a, b) || is_put_off(first_b, a));
    if !is_one_thing || is_insertion {
        Vec::new()
    } else if is_retried(a, first_b) {
        vec![(true, false), (true, true)]
    } else if is_retried(b, first_a) {
        vec![(false, true), (true, true)]
    } else {
        vec![(true, true)]
    }
}

/// For each row of the order-preserving alignment of greatest worth, whether it takes a move of each side.
fn best_path(a: &[Move], b: &[Move]) -> Vec<(bool, bool)> {
    let mut best = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in (0..a.len()).rev() {
        for j in (0..b.len()).rev() {
            let matched = worth(&a[i], &b[j]).map_or(0, |worth| worth + best[i + 1][j + 1]);
            best[i][j] = matched.max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut path) = (0, 0, Vec::new());
    while i < a.len() || j < b.len() {
        let takes = if i == a.len() || j == b.len() {
            (i < a.len(), j < b.len())
        } else if worth(&a[i], &b[j]).is_some_and(|worth| worth + best[i + 1][j + 1] == best[i][j]) {
            (true, true)
        } else {
            (best[i + 1][j] == best[i][j], best[i + 1][j] != best[i][j])
        };
        i += usize::from(takes.0);
        j += usize::from(takes.1);
        path.push(takes);
    }
    path
}

/// What a match adds to an alignment, in thousandths. Gaps are free.
fn worth(a: &Move, b: &Move) -> Option<u32> {
    match (a.action.kind, b.action.kind) {
        (ActionKind::Talk, ActionKind::Talk) => Some(50),
        (kind_a, kind_b) if kind_a == kind_b => {
            let outcome = if a.action.outcome == b.action.outcome { 300 } else { 0 };
            let code = if a.has_code_of(b) { 200 } else { (100.0 * a.overlap(b)) as u32 };
            Some(300 + outcome + code)
        }
        _ => None,
    }
}
