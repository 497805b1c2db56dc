//! Answers that rest on too little of the input.

use fathom_trace::text::{counted, grouped};

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject, never_read};
use crate::code::{CallKind, Value};
use crate::reading_map::ReadingMap;
use crate::words::whole_percent;

pub(super) const DETECTOR: Detector = Detector {
    code: "barely-read",
    role: Role::Work,
    rule: "It is not right, and models were shown under a third of the input and no result of code over the whole, \
        or no model was shown the one passage that holds the expected answer.",
    find,
};

const LARGEST_SHARE: f64 = 1.0 / 3.0;

pub(super) fn find(subject: &Subject) -> Option<Detection> {
    subject.answer().filter(|_| !subject.is_right())?;
    let map = subject.reading()?;
    let share = map.seen_share?;
    let detection = missed_passage(subject, map, share).or_else(|| small_part(subject, map, share))?;
    never_read::find(subject).is_none().then_some(detection)
}

fn small_part(subject: &Subject, map: &ReadingMap, share: f64) -> Option<Detection> {
    if share >= LARGEST_SHARE
        || !map.failed.is_empty()
        || (map.may_have_shown_more() && subject.code().scans_whole_context())
    {
        return None;
    }
    let code = subject.code();
    let is_over_the_whole =
        |value: &Value| value.origin.whole_context && !value.is_context_text() || value.origin.search;
    // A search whose result nobody is shown has read nothing.
    let shows_a_result = code.cells().any(|(step, cell, code)| {
        let (printed, sent) = (code.prints.iter().flat_map(|it| &it.values), code.calls_of(CallKind::Model));
        let is_printed = !subject.run.steps[step].cells[cell].stdout.trim().is_empty();
        printed.filter(|_| is_printed).chain(sent.flat_map(|it| &it.arguments)).any(is_over_the_whole)
    });
    let scans =
        code.scans_whole_context() && (shows_a_result || subject.handed_in().is_some_and(is_over_the_whole));
    // A tool may read the input in ways that its code does not show.
    if scans || code.is_partly_read() || subject.cells().any(|cell| cell.tool.is_some()) {
        return None;
    }
    Some(subject.at_end(format!(
        "Models were shown {} of the input’s {}, and no result of a search through the rest.",
        whole_percent(share),
        counted(map.characters as usize, "character")
    )))
}

fn missed_passage(subject: &Subject, map: &ReadingMap, share: f64) -> Option<Detection> {
    let passage = map
        .expected
        .iter()
        .find(|passage| !passage.is_shown() && passage.failed_call.is_none())
        .filter(|_| subject.is_wrong())?;
    let place = passage.places.first()?;
    let words = subject.context_at(place)?;
    // An option of the question is in the input by chance, and code needs no model to see what it works on.
    let is_computed = subject.handed_in().is_some_and(|it| it.origin.whole_context && !it.origin.helper);
    if is_computed || subject.instructions().any(|text| text.contains(words)) {
        return None;
    }
    let cut = match passage.cut_steps.first() {
        Some(step) => format!("; step {step} printed it in a part that was cut"),
        None => String::new(),
    };
    let evidence = format!(
        "Models were shown {} of the input, but not the expected {} at character {}{cut}.",
        whole_percent(share),
        quoted(words),
        grouped(place.start as usize)
    );
    Some(subject.at_end(evidence).quoting_context(words))
}
