//! Code that took nothing, or the wrong thing, out of the input, and a run that built on it.

use std::collections::BTreeSet;

use fathom_trace::text::one_line;
use fathom_trace::{Field, Variable};

use super::lookup::{has_word, line_at, quoted};
use super::{Detection, Detector, Role, Subject, denial, empty_result};
use crate::score::is_empty_collection;
use crate::text::{pattern, words};

pub(super) const DETECTOR: Detector = Detector {
    code: "bad-parse",
    role: Role::Work,
    rule: "It is wrong: code that went through the input came up empty and the run then handed in nothing or gave up, \
        or it handed in words from the input where every expected item has digits.",
    find,
};

/// Each costs a pass over the context.
const WORDS_LOOKED_UP: usize = 8;

fn find(subject: &Subject) -> Option<Detection> {
    let answer =
        subject.scored_answer().filter(|_| subject.is_wrong() && subject.cells().next().is_some())?;
    if empty_result::find(subject).is_some() || denial::gave_up(subject).is_some() {
        empty_variable(subject).or_else(|| empty_output(subject))
    } else {
        wrong_field(subject, answer)
    }
}

/// Each logged value that code worked out from the input's text, with its step and its number in that step.
fn extracted<'a>(subject: &Subject<'a>) -> Vec<(usize, usize, &'a Variable)> {
    let mut found = Vec::new();
    for (index, step) in subject.run.steps.iter().enumerate() {
        let sets = Vec::from_iter(subject.code().step(index).iter().flat_map(|cell| &cell.assignments));
        // A loop's own variable holds whatever came last.
        let is_extracted = |name: &str| {
            sets.iter().any(|set| {
                set.name == name && set.value.origin.context && (set.is_update || !set.site.in_loop)
            })
        };
        let variables = step.cells.iter().flat_map(|cell| &cell.changed).enumerate();
        found.extend(
            variables.filter(|(_, it)| is_extracted(&it.name)).map(|(number, it)| (index, number, it)),
        );
    }
    found
}

fn empty_variable(subject: &Subject) -> Option<Detection> {
    let is_nothing = |value: &str| is_empty_collection(value) || matches!(value.trim(), "" | "null" | "None");
    let (step, number, variable) = extracted(subject)
        .into_iter()
        .find(|(.., it)| is_nothing(&it.value) && subject.value_of(&it.name).is_some_and(is_nothing))?;
    let evidence = format!(
        "Step {} takes “{}” from the input and gets nothing, no later step fills it, and the run answers {}.",
        subject.step(step),
        one_line(&variable.name, 40),
        quoted(subject.scored_answer()?)
    );
    Some(subject.in_step(step, (Field::Variable, number), &variable.value, evidence))
}

/// Where variables are not logged, the last scan of the input may print that it found nothing.
fn empty_output(subject: &Subject) -> Option<Detection> {
    let (step, index, _) = subject.code().cells().rfind(|(.., code)| code.scans_whole_context())?;
    let output = &subject.run.steps[step].cells[index].stdout;
    let nothing =
        pattern!(r"(?im)(?:found|parsed|extracted|matched):? 0(?-u:\b)|(?:^|: )(?:0|\[\]|\{\}|set\(\))\r?$");
    let line = line_at(output, nothing.find(output)?.range());
    let evidence = format!(
        "Step {} goes through the input and prints {}, and the run answers {}.",
        subject.step(step),
        quoted(line),
        quoted(subject.scored_answer()?)
    );
    Some(subject.in_step(step, (Field::Stdout, index), line, evidence))
}

/// A list of the input's words, such as months, where ids or numbers were expected.
fn wrong_field(subject: &Subject, answer: &str) -> Option<Detection> {
    let (expected, context) = (&subject.run.sample.expected.as_ref()?.text, subject.context()?);
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let wants_ids = words(expected).nth(1).is_some() && words(expected).all(has_digit);
    let list =
        answer.rsplit(':').next().filter(|list| wants_ids && !pattern!(r"[0-9]|\w \w").is_match(list))?;
    let given = BTreeSet::from_iter(words(list));
    if given.len() < 2 || !given.iter().take(WORDS_LOOKED_UP).all(|word| has_word(context, word)) {
        return None;
    }
    let (step, number, variable, word) =
        extracted(subject).into_iter().find_map(|(step, number, variable)| {
            let word = given
                .iter()
                .take(WORDS_LOOKED_UP)
                .find(|word| variable.value.contains(&format!("\"{word}\"")))?;
            Some((step, number, variable, *word))
        })?;
    let evidence = format!(
        "Step {} takes {} from the input into “{}”, and the answer lists such words where items like {} were expected.",
        subject.step(step),
        quoted(word),
        one_line(&variable.name, 40),
        quoted(words(expected).next()?)
    );
    let start = variable.value.find(&format!("\"{word}\""))?;
    Some(subject.in_step(step, (Field::Variable, number), &variable.value[start..], evidence))
}
