//! Answers to the worked example that the input opens with.

use std::ops::Range;

use fathom_trace::Field;

use super::lookup::{has_word, line_at, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::first_mention::whole_words;
use crate::score::items_given;
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "example-as-task",
    role: Role::Task,
    rule: "It is not right, and the items of its answer stand in the input only inside a worked example, \
        which gives them as its own answer.",
    find,
};

const MOST_ITEMS: usize = 12;
/// A shorter item is in any text by chance.
const SHORTEST_ITEM: usize = 3;
const LONGEST_ANSWER: usize = 1000;
/// From an example's heading to its end.
const LONGEST_EXAMPLE: usize = 3000;

fn find(subject: &Subject) -> Option<Detection> {
    let answer = subject.scored_answer().filter(|it| it.len() <= LONGEST_ANSWER && !subject.is_right())?;
    let (items, context) = (items_given(answer), subject.context()?);
    if !(1..=MOST_ITEMS).contains(&items.len()) || items.iter().any(|item| item.len() < SHORTEST_ITEM) {
        return None;
    }
    let example = example_in(context)?;
    let (lower, text) = (context.to_ascii_lowercase(), &context[example.clone()]);
    let is_only_there = |item: &String| {
        let mut places = whole_words(&lower, item).peekable();
        places.peek().is_some() && places.all(|at| example.contains(&at.start))
    };
    let answers = pattern!(r"(?i)(?:answer|output|result|label|response)\**:[^\n]+").find_iter(text);
    let is_given = |line: &str| items.iter().all(|item| has_word(&line.to_ascii_lowercase(), item));
    let given = answers.into_iter().find(|line| is_given(line.as_str()))?;
    if !items.iter().all(is_only_there) {
        return None;
    }
    let evidence = format!(
        "The answer, {}, is found in the input only in its worked example, which says {}.",
        quoted(answer),
        quoted(line_at(text, given.range()))
    );
    // The first step that took it out of the input.
    let taken = subject.run.steps.iter().enumerate().find_map(|(index, step)| {
        let mut variables = step.cells.iter().flat_map(|cell| &cell.changed).enumerate();
        let (number, variable) =
            variables.find(|(_, it)| it.value.len() <= LONGEST_ANSWER && has_word(&it.value, &items[0]))?;
        Some(subject.in_step(index, (Field::Variable, number), &variable.value, evidence.clone()))
    });
    taken.or_else(|| Some(subject.in_answer(answer, evidence)))
}

/// From the first heading of an example to a mark that ends it. With none, to the last answer that it gives.
fn example_in(context: &str) -> Option<Range<usize>> {
    let heading = pattern!(r"(?im)^(?:[^\n]{0,40}[ <#*])?examples?(?: ?[0-9]+)?\**(?:[:>]|[ \t\r]*$)");
    let start = heading.find(context)?.start();
    let near = &context[start..context.floor_char_boundary(start + LONGEST_EXAMPLE)];
    let end = pattern!(r"(?i)(?:end(?: of)?(?: the)? |</)examples?").find_iter(near).last();
    let end = end.or_else(|| {
        pattern!(r"(?i)(?:answer|output|result|label|response)\**:[^\n]+").find_iter(near).last()
    })?;
    Some(start..start + end.end())
}
