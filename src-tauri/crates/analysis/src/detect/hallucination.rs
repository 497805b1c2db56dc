//! Answers that should have been copied from the input, and are not in it.

use std::ops::Range;

use fathom_trace::Expected;
use memchr::memmem;
use regex::RegexBuilder;

use super::lookup::{has_word, line_at, quoted};
use super::{Detection, Detector, Role, Subject, denial, format_collapse};
use crate::text::{pattern, words};

pub(super) const DETECTOR: Detector = Detector {
    code: "hallucination",
    role: Role::Work,
    rule: "The expected answer stands in the context, or the answer cites the text, \
        yet most of the answer’s numbers, or all words of a short answer, are nowhere in the context.",
    find,
};

/// Each costs a pass over the context.
const FIGURES_LOOKED_UP: usize = 16;
const FIGURES_NAMED: usize = 5;
/// A shorter number or word is in any long text by chance.
const SHORTEST_TELLING: usize = 4;
const LONGEST_NAME: usize = 60;

fn find(subject: &Subject) -> Option<Detection> {
    let (answer, context) = (subject.answer()?, subject.context()?);
    if subject.is_scored_right()
        || denial::verdict_of_nothing(answer).is_some()
        || format_collapse::find(subject).is_some()
    {
        return None;
    }
    match &subject.run.sample.expected {
        Some(expected) if !is_retrieval(expected, answer, context) => None,
        Some(expected) if expected.text.contains(|c: char| c.is_ascii_digit()) => {
            absent_figures(subject, answer, context, 1)
        }
        Some(_) => absent_name(subject, answer, context),
        None if cites_the_text(subject, answer) => absent_figures(subject, answer, context, SHORTEST_TELLING),
        None => None,
    }
}

/// The expected answer could have been copied from the context, and the answer does not have it.
fn is_retrieval(expected: &Expected, answer: &str, context: &str) -> bool {
    let can_be_copied = |value: &String| {
        value.len() >= SHORTEST_TELLING && !has_word(answer, value) && has_word(context, value)
    };
    expected.values.iter().take(FIGURES_LOOKED_UP).all(can_be_copied)
}

/// It claims to report what the text says, and not to have worked something out.
fn cites_the_text(subject: &Subject, answer: &str) -> bool {
    let cites = pattern!(concat!(
        r"(?i)(?:(?:mentioned|stated|given|listed) in|according to) the (?:[a-z]+ )?(?:text|context|document|passage)|",
        r"the (?:[a-z]+ )?(?:text|context|document|passage) (?:says|states|mentions|gives|lists)"
    ));
    let computes = pattern!(
        r"(?i)(?-u:\b)(?:total|sum|average|mean|count|difference|how many|about|approximately)(?-u:\b)"
    );
    cites.is_match(answer)
        && !subject
            .run
            .sample
            .question
            .as_deref()
            .into_iter()
            .chain([answer])
            .any(|text| computes.is_match(text))
}

fn absent_figures(subject: &Subject, answer: &str, context: &str, shortest: usize) -> Option<Detection> {
    let mut claimed: Vec<(&str, Range<usize>)> = Vec::new();
    for at in figures(answer).filter(|at| at.len() >= shortest).take(4 * FIGURES_LOOKED_UP) {
        if claimed.len() < FIGURES_LOOKED_UP
            && claimed.iter().all(|(figure, _)| *figure != &answer[at.clone()])
        {
            claimed.push((&answer[at.clone()], at));
        }
    }
    claimed
        .retain(|(figure, _)| !subject.run.sample.question.iter().any(|question| has_word(question, figure)));
    let is_absent = |figure: &str| {
        !spellings(figure).iter().any(|spelling| has_figure(context, spelling))
            && !is_computed(subject, figure)
    };
    let absent: Vec<_> = claimed.iter().filter(|(figure, _)| is_absent(figure)).collect();
    let (_, first) = absent.first().filter(|_| 2 * absent.len() > claimed.len())?;
    let named: Vec<_> = absent.iter().take(FIGURES_NAMED).map(|(figure, _)| quoted(figure)).collect();
    let more = if absent.len() > FIGURES_NAMED { " and more" } else { "" };
    let verb = if absent.len() == 1 { "is" } else { "are" };
    let evidence =
        format!("The answer gives {}{more}, which {verb} nowhere in the context.", named.join(", "));
    Some(subject.in_answer(line_at(answer, first.clone()), evidence))
}

/// Numbers and codes with digits, but for those that number a list or measure the input.
fn figures(answer: &str) -> impl Iterator<Item = Range<usize>> {
    let figure = pattern!(concat!(
        r"(?m)^[ *#]*[0-9]+[.)]\s|(?i:step|chunk|part|line) [0-9]+|[0-9][0-9,]*[ -](?:char|token|word|line|chunk)|",
        r"([0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?(?-u:\b)|[A-Za-z_]*[0-9][A-Za-z0-9_]*(?:[.-][0-9][A-Za-z0-9_]*)*)"
    ));
    figure.captures_iter(answer).filter_map(|found| Some(found.get(1)?.range()))
}

/// Looser than a whole word: `20` is in `20-25%` and `20th`, though not in `20,000`.
fn has_figure(text: &str, figure: &str) -> bool {
    fn goes_on(mut outwards: impl Iterator<Item = u8>) -> bool {
        let next = outwards.next();
        let next = if matches!(next, Some(b'.' | b',')) { outwards.next() } else { next };
        next.is_some_and(|byte| byte.is_ascii_digit())
    }
    memmem::find_iter(text.as_bytes(), figure)
        .any(|start| !goes_on(text[..start].bytes().rev()) && !goes_on(text[start + figure.len()..].bytes()))
}

/// As written, in either case, and with and without thousands separators.
fn spellings(figure: &str) -> Vec<String> {
    let mut spellings =
        vec![figure.to_owned(), figure.to_lowercase(), figure.to_uppercase(), figure.replace(',', "")];
    if figure.bytes().all(|byte| byte.is_ascii_digit()) {
        let groups: Vec<_> = figure.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        spellings.push(groups.join(","));
    }
    spellings.sort_unstable();
    spellings.dedup();
    spellings
}

/// What code printed or stored is not from memory, unless a helper said it or the model wrote it in.
fn is_computed(subject: &Subject, word: &str) -> bool {
    let first_source = subject.cells().find_map(|cell| {
        let is_from_model =
            has_word(&cell.code, word) || cell.calls.iter().any(|call| has_word(&call.response, word));
        let is_output =
            || has_word(&cell.stdout, word) || cell.changed.iter().any(|set| has_word(&set.value, word));
        (is_from_model || is_output()).then_some(!is_from_model)
    });
    first_source == Some(true)
}

fn absent_name(subject: &Subject, answer: &str, context: &str) -> Option<Detection> {
    let name = answer.rsplit(':').next().filter(|_| answer.len() <= LONGEST_NAME)?.trim();
    let telling: Vec<_> = words(name).filter(|word| word.len() >= SHORTEST_TELLING).collect();
    // The other choice of a yes or no need not be in the text.
    if telling.is_empty() || pattern!(r"(?i)^(?:true|false|none|null)$").is_match(name) {
        return None;
    }
    let any_word = RegexBuilder::new(&telling.join("|")).case_insensitive(true).build().ok()?;
    let is_given = subject.instructions().chain([context]).any(|text| any_word.is_match(text));
    (!is_given && !telling.iter().any(|word| is_computed(subject, word))).then(|| {
        subject.in_answer(
            name,
            format!("The answer gives {}, which is nowhere in the context or the prompt.", quoted(name)),
        )
    })
}
