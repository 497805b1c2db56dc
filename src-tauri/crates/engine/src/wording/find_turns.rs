//! Finds the question, the context and the counts of turns in logged openings and asks.

use fathom_trace::overlap::find_start;

use super::stream;
use super::template::{Count, Slot, Span, Template, commonest, round_limit};
use super::transcript::Transcript;
use super::turns::{Ask, Task, TurnWording};

/// In the order in which they are tried for a number that fits several.
const COUNTS: [Count; 6] =
    [Count::Turn, Count::TurnCap, Count::ContextChars, Count::TurnsLeft, Count::TurnsAfter, Count::TurnsDone];

/// An ask whose numbers are not yet understood.
struct Seen<'a> {
    ask: Ask,
    task: &'a Task<'a>,
    /// With a slot for every number, so that it is the same for asks that differ only in those.
    outline: Template,
    numbers: Vec<usize>,
}

/// From runs of one kind: the root, or those nested in it. None if there are none.
pub fn wording(transcripts: &[Transcript]) -> Option<TurnWording> {
    let seen = Vec::from_iter(transcripts.iter().flat_map(asks_of));
    let opening = |it: &Transcript| with_sizes(with_texts(&it.opening, &it.run.task), &it.run.task);
    Some(TurnWording {
        opening: commonest(transcripts.iter().map(opening))?,
        asks: seen.iter().map(|it| with_counts(it, &seen)).collect(),
        // One turn does not show it, and an ask that is dropped may hold the only copy of the question.
        keeps_asks: transcripts.iter().find_map(|it| it.keeps_asks).unwrap_or(true),
    })
}

/// A long prompt holds many numbers by chance, so they are slots only if something shows it to be filled in for each run.
pub fn system_prompt(transcript: &Transcript, differs_among_runs: bool) -> Option<Template> {
    let task = &transcript.run.task;
    let question = task.question.filter(|question| question.split_whitespace().count() > 1);
    let template =
        with_texts(&stream::escaped(transcript.system_prompt?), &Task { question, context: "", ..*task });
    let is_filled_in = differs_among_runs || template.slots().next().is_some();
    Some(if is_filled_in { with_sizes(template, task) } else { template })
}

fn with_sizes(template: Template, task: &Task) -> Template {
    template.with_numbers(|number| {
        [Count::ContextChars, Count::TurnCap].into_iter().find(|it| task.count(*it, 0) == number)
    })
}

fn asks_of<'a>(transcript: &'a Transcript) -> impl Iterator<Item = Seen<'a>> {
    let task = &transcript.run.task;
    let later = transcript.turns.iter().map(|turn| (&turn.next_ask, !turn.step.cells.is_empty()));
    let asks = [(&transcript.first_ask, false)].into_iter().chain(later).zip(transcript.run.steps);
    asks.enumerate().map(move |(done, ((text, follows_code), step))| {
        let (template, mut numbers) = (with_texts(text, task), Vec::new());
        let outline = template.clone().with_numbers(|number| {
            numbers.push(number);
            Some(Count::Turn)
        });
        let ask = Ask { done, turn_cap: task.turn_cap, follows_code, is_forced: step.forced, template };
        Seen { ask, task, outline, numbers }
    })
}

/// A number is a count if that count gives it in every ask that is worded alike.
fn with_counts(own: &Seen, all: &[Seen]) -> Ask {
    let alike = Vec::from_iter(all.iter().filter(|other| other.outline == own.outline));
    let mut meanings: Vec<Option<Count>> = Vec::new();
    let template = own.ask.template.clone().with_numbers(|_| {
        let place = meanings.len();
        let fits = COUNTS.into_iter().filter(|count| {
            alike.iter().all(|it| it.numbers.get(place) == Some(&it.task.count(*count, it.ask.done)))
        });
        meanings.push(fits.min_by_key(|count| meanings.contains(&Some(*count))));
        meanings[place]
    });
    Ask { template, ..own.ask.clone() }
}

fn with_texts(text: &str, task: &Task) -> Template {
    let question = stream::escaped(task.question.unwrap_or_default());
    let asked = |text: &str| Vec::from_iter(as_words(text, &question).map(|at| (at, Slot::Question)));
    Template::text(text).with_slots(asked).with_slots(|text| Vec::from_iter(context_in(text, task.context)))
}

/// Where `wanted` stands, and is no part of a longer word.
fn as_words<'a>(text: &'a str, wanted: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let is_joined = |before: &str, after: &str| {
        before.ends_with(|it: char| it.is_ascii_alphanumeric())
            && after.starts_with(|it: char| it.is_ascii_alphanumeric())
    };
    let found =
        text.match_indices(wanted).filter(|_| !wanted.trim().is_empty()).map(|(at, _)| at..at + wanted.len());
    found.filter(move |at| !is_joined(&text[..at.start], wanted) && !is_joined(wanted, &text[at.end..]))
}

/// Some harnesses show the start of the context.
fn context_in(text: &str, context: &str) -> Option<Span> {
    let found = find_start(text, context)?;
    if found.len() == context.len() {
        return Some((found, Slot::ContextStart(usize::MAX)));
    }
    let chars = round_limit(text[found.clone()].chars().count());
    let bytes: usize = context.chars().take(chars).map(char::len_utf8).sum();
    Some((found.start..found.start + bytes, Slot::ContextStart(chars)))
}
