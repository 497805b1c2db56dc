//! Two runs of which one is a fork: they part where it was forked, whatever they did there.

use fathom_trace::text::clip;
use fathom_trace::{Field, Run, Step, Voice, settings};

use super::{DiffRow, Evidence, words};

const EDIT_CHARS: usize = 1200;

/// How many steps the two share because a fork replayed them. None if neither is a fork of the other's steps.
pub(super) fn shared_steps(runs: [&Run; 2]) -> Option<usize> {
    let forks = runs.into_iter().filter(|run| run.settings.get(settings::FORK).is_some());
    let shared =
        forks.map(|run| run.steps.iter().take_while(|step| step.voice == Voice::Replayed).count()).min()?;
    let [a, b] = runs.map(|run| run.steps.get(..shared));
    let is_shared = a?.iter().zip(b?).all(|(a, b)| code(a) == code(b));
    let has_edit = runs.iter().any(|run| run.steps.get(shared).is_some_and(is_edited));
    let goes_on = runs.iter().any(|run| run.steps.len() > shared);
    (is_shared && goes_on && (shared > 0 || has_edit)).then_some(shared)
}

pub(super) fn is_edited(step: &Step) -> bool {
    step.voice == Voice::Edited
}

fn code(step: &Step) -> String {
    Vec::from_iter(step.cells.iter().map(|cell| cell.code.trim())).join("\n\n")
}

/// Puts the lines that differ at the head of the fork's row, if the user edited that step.
pub(super) fn show_edit(row: &mut DiffRow, steps: [Option<&Step>; 2]) {
    if !steps.into_iter().flatten().any(is_edited) {
        return;
    }
    let (field, [a, b]) = match steps.map(|step| step.map(code).unwrap_or_default()) {
        [a, b] if a == b => {
            (Field::Message, steps.map(|step| step.map(|it| it.message.clone()).unwrap_or_default()))
        }
        texts => (Field::Code, texts),
    };
    let [a, b] = [&a, &b].map(|text| Vec::from_iter(text.lines()));
    let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|lines| clip(&lines[head..lines.len() - tail].join("\n"), EDIT_CHARS));
    let edit = words::diff(&a, &b);
    for (side, segments) in [(&mut row.side_a, edit.a), (&mut row.side_b, edit.b)] {
        if let Some(side) = side.as_mut().filter(|_| !segments.is_empty()) {
            side.evidence.retain(|it| it.field != field);
            side.evidence.insert(0, Evidence { field, segments });
        }
    }
}
