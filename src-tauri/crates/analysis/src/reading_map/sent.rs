//! Every text of a run that a model was sent, or that was printed for one.

use std::ops::Range;

use fathom_trace::{Cell, QuestionSource, Run, StepPath, SubCall};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Shown,
    /// Printed, and left out of the next prompt.
    Cut,
    /// Printed at a last step.
    Unread,
    /// Sent in a call that failed.
    Failed,
    /// Handed to a nested run as its context, of which its model sees only what it prints.
    Given,
}

pub(super) struct Sent<'a> {
    pub text: &'a str,
    pub fate: Fate,
    /// The step that printed it, or the call that sent it. For a run's first prompt, the run's own path.
    pub path: StepPath,
}

/// Texts that one piece of code made, in order: a cell's output, or the prompts of its calls.
#[derive(Default)]
pub(super) struct Batch<'a> {
    pub texts: Vec<Sent<'a>>,
    /// Of a root step: its number and the cell's, from 0.
    pub cell: Option<(usize, usize)>,
}

/// In order of time.
pub(super) fn batches(run: &Run) -> Vec<Batch<'_>> {
    let mut batches = Vec::new();
    add_run(run, &StepPath::default(), &mut batches);
    batches
}

fn add_run<'a>(run: &'a Run, prefix: &StepPath, batches: &mut Vec<Batch<'a>>) {
    let told = |text: &'a str, path: &StepPath| Batch {
        texts: vec![Sent { text, fate: Fate::Shown, path: path.clone() }],
        cell: None,
    };
    batches.extend(run.system_prompt.as_deref().into_iter().chain(opening(run)).map(|it| told(it, prefix)));
    for (index, step) in run.steps.iter().enumerate() {
        let (path, mut numbers) = (prefix.child(index), 0..);
        batches.extend(step.feedback.as_deref().map(|text| told(text, &path)));
        for (number, cell) in step.cells.iter().enumerate() {
            let calls =
                Vec::from_iter(cell.calls.iter().zip(&mut numbers).map(|(it, n)| (it, path.child(n))));
            let of_root = prefix.is_empty().then_some((index, number));
            batches.push(Batch {
                texts: calls.iter().map(|(it, path)| prompt(it, path)).collect(),
                cell: of_root,
            });
            for (call, path) in &calls {
                own_loop(call).into_iter().for_each(|nested| add_run(nested, path, batches));
            }
            batches.push(Batch { texts: output(cell, &path, run.reads_output_of(index)), cell: of_root });
        }
    }
}

/// Where prompts are not logged, a question that the run's own record states is taken to have been asked.
fn opening(run: &Run) -> Option<&str> {
    let is_own = matches!(run.sample.question_source, None | Some(QuestionSource::Input));
    run.first_prompt.as_deref().or(run.sample.question.as_deref().filter(|_| is_own))
}

fn own_loop(call: &SubCall) -> Option<&Run> {
    call.nested.as_deref().filter(|nested| !nested.steps.is_empty())
}

fn prompt<'a>(call: &'a SubCall, path: &StepPath) -> Sent<'a> {
    let (text, fate) = match own_loop(call) {
        Some(nested) => (nested.sample.context.as_ref().map_or(&call.prompt, |it| &it.text), Fate::Given),
        None if call.error.is_some() => (&call.prompt, Fate::Failed),
        None => (&call.prompt, Fate::Shown),
    };
    Sent { text, fate, path: path.clone() }
}

fn output<'a>(cell: &'a Cell, path: &StepPath, is_read: bool) -> Vec<Sent<'a>> {
    let mut texts = Vec::new();
    for (text, uncut) in [(&cell.stdout, cell.uncut_stdout()), (&cell.stderr, cell.uncut_stderr())] {
        let mut add = |bytes: Range<usize>, fate| {
            let fate = if is_read { fate } else { Fate::Unread };
            texts.extend((!bytes.is_empty()).then(|| Sent { text: &text[bytes], fate, path: path.clone() }));
        };
        let mut passed = 0;
        for part in uncut {
            add(passed..part.start, Fate::Cut);
            passed = part.end;
            add(part, Fate::Shown);
        }
        add(passed..text.len(), Fate::Cut);
    }
    texts
}
