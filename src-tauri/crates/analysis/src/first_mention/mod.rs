//! Where a run first held the expected answer.

mod seeker;

use std::ops::Range;

use fathom_trace::{Field, Occurrence, Passage, Place, Run, Span, Step, StepPath, Variable};

pub(crate) use seeker::{Seeker, is_listed, line_around, whole_words};

/// The first place that the run itself produced the expected answer; the context and echoes of it do not count, nor does
/// output that was cut.
pub fn first_mention(run: &Run) -> Option<Span> {
    let mention = find_mention(run, &Seeker::new(run)?)?;
    Some(Span::of_bytes(mention.place, mention.text, mention.bytes))
}

/// The first output that holds the expected answer only where no model read it, unless the run had it earlier.
pub fn first_unshown(run: &Run) -> Option<Occurrence> {
    let seeker = Seeker::new(run)?;
    let mention = find_mention(run, &seeker).map(|mention| mention.place);
    for Passage { place, text } in run.step_passages() {
        if place.field.is_output() {
            let parts = run.unshown_parts(&place);
            let reason = |bytes: &Range<usize>| parts.as_ref()?.reason_at(bytes);
            let found = seeker.in_output(place.field, text);
            if found.iter().any(|bytes| reason(bytes).is_none()) {
                return None;
            }
            if let Some(bytes) = found.into_iter().next() {
                return Some(Occurrence {
                    unshown: reason(&bytes),
                    span: Span::of_bytes(place, text, bytes),
                });
            }
        }
        if mention.as_ref() == Some(&place) {
            return None;
        }
    }
    None
}

/// The first variable that was set to exactly the expected answer.
pub fn first_stored(run: &Run) -> Option<Place> {
    let seeker = Seeker::new(run)?;
    run.walk().into_iter().find_map(|(path, step)| {
        let index = step.variables().position(|variable| seeker.is_stored_in(variable))?;
        Some(Place { step: Some(path), field: Field::Variable, index: index as u32 })
    })
}

/// The bytes of the text at `place` that state the expected answer.
pub fn stated_at(run: &Run, place: &Place) -> Option<Range<usize>> {
    Seeker::new(run)?.find(place.field, run.text_at(place)?)
}

pub(crate) struct Mention<'a> {
    pub place: Place,
    pub text: &'a str,
    pub bytes: Range<usize>,
}

pub(crate) fn find_mention<'a>(run: &'a Run, seeker: &Seeker) -> Option<Mention<'a>> {
    in_steps(run, &StepPath::default(), seeker).or_else(|| {
        let text = run.answer.as_deref()?;
        Some(Mention { place: Place::of_run(Field::Answer), text, bytes: seeker.find(Field::Answer, text)? })
    })
}

/// A variable that the step set to exactly the expected answer.
pub(crate) fn variable_with_answer<'a>(step: &'a Step, seeker: &Seeker) -> Option<&'a Variable> {
    step.variables().find(|variable| seeker.is_stored_in(variable))
}

/// In order of time: a nested run comes before its reply.
fn in_steps<'a>(run: &'a Run, prefix: &StepPath, seeker: &Seeker) -> Option<Mention<'a>> {
    run.steps.iter().enumerate().find_map(|(index, step)| {
        let path = prefix.child(index);
        let (calls, variables) = (Vec::from_iter(step.calls()), Vec::from_iter(step.variables()));
        step.passages(&path).into_iter().find_map(|passage| {
            let index = passage.place.index as usize;
            let bytes = match passage.place.field {
                Field::CallPrompt => {
                    return in_steps(calls[index].nested.as_ref()?, &path.child(index), seeker);
                }
                Field::Variable => seeker.find_in_variable(variables[index]),
                Field::Stdout => {
                    let is_uncut = |at: &Range<usize>| {
                        step.cells[index]
                            .uncut_stdout()
                            .iter()
                            .any(|it| it.start <= at.start && at.end <= it.end)
                    };
                    seeker.find(Field::Stdout, passage.text).filter(is_uncut)
                }
                field => seeker.find(field, passage.text),
            };
            Some(Mention { place: passage.place, text: passage.text, bytes: bytes? })
        })
    })
}
