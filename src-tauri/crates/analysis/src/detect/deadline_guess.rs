//! Answers handed in at the last moment by a run that knew them to be unsound.

use fathom_trace::{Ending, Field, settings};

use super::lookup::{line_at, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "deadline-guess",
    role: Role::Work,
    rule: "It answers in the last tenth of its steps and is not right, \
        and its latest check of its own work failed or it calls the answer a guess.",
    find,
};

/// Under a lower cap, every step is near it.
const LOWEST_CAP: usize = 8;
/// An older check was of other code.
const STEPS_LOOKED_AT: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let cap: usize = subject.run.settings.value(settings::MAX_STEPS)?.parse().ok()?;
    let used = subject.run.steps.len();
    let is_late = cap >= LOWEST_CAP && used <= cap && used + (cap / 10).max(1) >= cap;
    if !is_late || subject.run.ending != Ending::Answered || subject.is_right() {
        return None;
    }
    let when = format!("It answers at step {used} of the {cap} allowed");
    let (at, line, evidence) = match failed_check(subject) {
        Some((step, cell, line)) => {
            let evidence = format!(
                "{when}, though its own check at step {} prints {}.",
                subject.step(step),
                quoted(line)
            );
            if step + 1 < used {
                return Some(subject.at_end(evidence));
            }
            ((Field::Stdout, cell), line, evidence)
        }
        None => {
            let (at, line) = admission(subject)?;
            (at, line, format!("{when}, with the words {}.", quoted(line)))
        }
    };
    Some(subject.in_step(used - 1, at, line, evidence))
}

/// The step, cell and line of a failure in the latest output that reports on checks.
fn failed_check<'a>(subject: &Subject<'a>) -> Option<(usize, usize, &'a str)> {
    let fails = pattern!(
        r"(?-u:\b)(?:FAIL(?:ED|S)?|MISMATCH|WRONG)(?-u:\b)|[✗❌]|(?i:(?:match|correct|pass)\w*[:=] *false)"
    );
    let passes = pattern!(
        r"(?-u:\b)(?:PASS(?:ED|ES)?|MATCH|CORRECT)(?-u:\b)|[✓✅]|(?i:(?:match|correct|pass)\w*[:=] *true)"
    );
    let steps = subject.run.steps.iter().enumerate().rev().take(STEPS_LOOKED_AT);
    let mut cells =
        steps.flat_map(|(index, step)| step.cells.iter().enumerate().rev().map(move |it| (index, it)));
    let (step, (number, cell)) =
        cells.find(|(_, (_, cell))| fails.is_match(&cell.stdout) || passes.is_match(&cell.stdout))?;
    Some((step, number, line_at(&cell.stdout, fails.find(&cell.stdout)?.range())))
}

fn admission<'a>(subject: &Subject<'a>) -> Option<((Field, usize), &'a str)> {
    let guesses = pattern!(
        r"(?i)(?-u:\b)(?:best[- ](?:effort|attempt|available)|guess(?:ing)?|fall ?back|not sure)(?-u:\b)"
    );
    let last = subject.run.steps.last()?;
    let prose = last.prose().into_iter().enumerate().map(|(index, text)| ((Field::Message, index), text));
    let code = last.cells.iter().enumerate().map(|(index, cell)| ((Field::Code, index), cell.code.as_str()));
    prose.chain(code).find_map(|(at, text)| Some((at, line_at(text, guesses.find(text)?.range()))))
}
