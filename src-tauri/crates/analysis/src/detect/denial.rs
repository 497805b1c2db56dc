//! Answers that commit to nothing: wrongly scored right, or given when there was something to find.

use std::ops::Range;

use fathom_trace::Expected;
use fathom_trace::text::counted;
use regex::Regex;

use super::lookup::{has_word, head, line_at, lists, quoted, tail};
use super::{Detection, Detector, Role, Subject};
use crate::first_mention::whole_words;
use crate::text::pattern;

pub(super) const GAVE_UP: Detector = Detector {
    code: "gave-up",
    role: Role::HandIn,
    rule: "The answer says that nothing was found or can be told, commits to nothing else, and lacks the expected answer, \
        which is not itself a “none”; or it says that the task cannot be done.",
    find: gave_up,
};

pub(super) const LUCKY_PASS: Detector = Detector {
    code: "lucky-pass",
    role: Role::Symptom,
    rule: "It was scored right, though the answer opens or concludes by saying that nothing was found, \
        or lists the expected answer among three or more options.",
    find: lucky_pass,
};

/// A verdict stands at the start or the end. In between, a denial is about some detail.
const VERDICT_BYTES: usize = 300;
/// A first line of no more words, with no full stop, is the answer itself.
const VALUE_WORDS: usize = 6;
const FEWEST_OPTIONS: usize = 3;

pub(super) fn gave_up(subject: &Subject) -> Option<Detection> {
    let answer = subject.answer().filter(|_| !subject.is_scored_right())?;
    let expected = subject.run.sample.expected.as_ref();
    // To find nothing may be right. To say that the task cannot be done never is.
    let was_there = expected.map_or(subject.is_scored_wrong(), is_to_be_found);
    let is_judged = expected.is_some() || subject.is_scored_wrong();
    let denial = verdict_of_nothing(answer).filter(|_| was_there);
    let denial = denial.or_else(|| inability(answer).filter(|_| is_judged))?;
    let lower = answer.to_lowercase();
    let mut values = expected.iter().flat_map(|expected| &expected.values);
    if values.any(|value| has_word(&lower, &value.to_lowercase())) || is_a_caveat(answer, &denial) {
        return None;
    }
    let but = match expected {
        Some(expected) => format!("{} was expected", quoted(&expected.values.join(", "))),
        None => format!("the run {}", subject.scoring()),
    };
    let evidence = format!("The answer says that it found nothing or cannot tell, but {but}.");
    Some(subject.in_answer(line_at(answer, denial), evidence))
}

/// Where a short answer says that the task cannot be done, or asks for the input.
fn inability(answer: &str) -> Option<Range<usize>> {
    let cannot = pattern!(concat!(
        r"(?i)(?-u:\b)(?:(?:cannot|can['’]t|could not|unable to) (?:be )?",
        r"(?:proceed|continue|execute|perform|complete|compute|solve|carr(?:y|ied) out)|",
        r"please (?:provide|share|supply) the|(?:input|context|data|question|task) (?:is|was) (?:missing|incomplete))"
    ));
    Some(cannot.find(answer).filter(|_| answer.len() <= 2 * VERDICT_BYTES)?.range())
}

/// The answer commits to something all the same: before the denial, or after it.
fn is_a_caveat(answer: &str, denial: &Range<usize>) -> bool {
    let (before, after) = (answer[..denial.start].trim_start(), &answer[denial.end..]);
    let opens_with_a_value = before.split_once('\n').is_some_and(|(line, _)| {
        let line = line.trim_matches(['*', ' ', '\r']);
        line.split_whitespace().nth(VALUE_WORDS).is_none()
            && !line.starts_with('#')
            && !line.ends_with([':', '.'])
    });
    let works_around =
        pattern!(r"(?i)^[^.\n]*[,;] (?:so|but) (?:I|we) (?:used?|took|counted|went|chose|assumed)");
    let gives = pattern!(
        r"(?i)(?:answer (?:is|would be)|(?:answer|label|result)\**:|best guess(?: is|:))[\s*:]*([^\n]+)"
    );
    let is_a_value = |given: regex::Captures| {
        let is_nothing = pattern!(r"(?i)^\W*(?:that )?(?:no|not|none|there (?:is|are) no|unknown)(?-u:\b)");
        !is_nothing.is_match(&given[1]) && !self::denial().is_match(&given[1])
    };
    // "She did not know" is part of a story.
    let is_of_another = pattern!(r"(?i)^(?:can|could|did|do|unable|not able|failed)")
        .is_match(&answer[denial.clone()])
        && pattern!(r"(?:(?-u:\b)(?i:he|she|they|who)|[a-z,] [A-Z][a-z]+)(?: (?:is|was|were|still))? $")
            .is_match(before);
    opens_with_a_value
        || is_of_another
        || pattern!(r"(?i)^\W*(?:note|caveat|n\.?b)(?-u:\b)").is_match(line_at(answer, denial.clone()))
        || works_around.is_match(after)
        || gives.captures_iter(answer).last().is_some_and(is_a_value)
}

fn lucky_pass(subject: &Subject) -> Option<Detection> {
    let (answer, expected) = (subject.answer()?, something_to_find(subject)?);
    if !subject.is_scored_right() || expected.is_exactly(answer) {
        return None;
    }
    denied(subject, answer, expected).or_else(|| hedged(subject, answer, expected))
}

/// Whether the answer's verdict is that it found nothing, though there was something to find.
pub fn denies(answer: &str, expected: &Expected) -> bool {
    !expected.is_exactly(answer) && denial_of(answer, expected).is_some() && is_to_be_found(expected)
}

pub(crate) fn says_nothing_was_found(answer: &str) -> bool {
    verdict_of_nothing(answer).is_some()
}

/// An answer that gives the value first and then says what else it did not find has still given it.
fn denial_of(answer: &str, expected: &Expected) -> Option<Range<usize>> {
    let given_at = expected.values.iter().filter_map(|value| whole_words(answer, value).next());
    let given_at = given_at.map(|at| at.start).min();
    let is_verdict = |at: &Range<usize>| {
        given_at.is_some_and(|given| at.end <= given && ends_sentence(&answer[at.start..given]))
    };
    opening_denial(answer).filter(is_verdict).or_else(|| concluding_denial(answer))
}

fn denied(subject: &Subject, answer: &str, expected: &Expected) -> Option<Detection> {
    let denial = denial_of(answer, expected)?;
    let evidence = "It was scored right, though the answer says that what was asked for is not there.";
    Some(subject.in_answer(line_at(answer, denial), evidence.into()))
}

/// "I could not find a date, but the code is 7" is one sentence, and an answer.
fn ends_sentence(text: &str) -> bool {
    pattern!(r#"\n|[.!]["'*]*\s"#).is_match(text)
}

fn hedged(subject: &Subject, answer: &str, expected: &Expected) -> Option<Detection> {
    let [value] = expected.values.as_slice() else { return None };
    let list = answer.rsplit(':').next().filter(|_| answer.len() <= VERDICT_BYTES * 2)?;
    let items = pattern!(r"[,;\n|/]| or ").split(list);
    let items = items.map(|item| item.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    items.sort_unstable();
    items.dedup();
    // Commas also join the parts of one answer, such as an address.
    let is_option = |item: &&str| subject.instructions().any(|text| lists(text, item));
    let is_hedge = items.len() >= FEWEST_OPTIONS
        && items.iter().any(|item| item.eq_ignore_ascii_case(value))
        && (list.contains(" or ") || items.iter().all(is_option));
    is_hedge.then(|| {
        let options = counted(items.len(), "option");
        let evidence =
            format!("It was scored right, though the answer lists {} as one of {options}.", quoted(value));
        subject.in_answer(list, evidence)
    })
}

/// None where finding nothing may be the right answer.
fn something_to_find<'a>(subject: &Subject<'a>) -> Option<&'a Expected> {
    subject.run.sample.expected.as_ref().filter(|expected| is_to_be_found(expected))
}

fn is_to_be_found(expected: &Expected) -> bool {
    let is_nothing = pattern!(concat!(
        r"(?i)^[\s\[\]{}()]*$|^(?:no|none|not|nothing|null|n/a|false|0|zero|unknown|unanswerable|insufficient)",
        r"(?:$|[ .,](?:$|[^0-9]))"
    ));
    let is_something = |value: &String| !is_nothing.is_match(value) && verdict_of_nothing(value).is_none();
    expected.values.iter().all(is_something)
}

/// Where the answer says, as its verdict, that it found nothing.
pub(super) fn verdict_of_nothing(answer: &str) -> Option<Range<usize>> {
    opening_denial(answer).or_else(|| concluding_denial(answer))
}

fn opening_denial(answer: &str) -> Option<Range<usize>> {
    Some(denial().find(head(answer, VERDICT_BYTES))?.range())
}

fn concluding_denial(answer: &str) -> Option<Range<usize>> {
    let concludes = pattern!(r"(?i)(?-u:\b)(?:conclusion|answer|therefore)(?-u:\b)");
    let start = answer.len() - tail(answer, VERDICT_BYTES).len();
    let start = start + concludes.find_iter(&answer[start..]).last()?.end();
    let found = denial().find(&answer[start..])?;
    let between = answer[start..start + found.start()].trim_start_matches([':', '*', ' ', '\n']);
    (!ends_sentence(between)).then(|| start + found.start()..start + found.end())
}

fn denial() -> &'static Regex {
    pattern!(concat!(
        r"(?i)^\W*(?:none|nothing|not found|unknown|n/a)(?:\W*$| found| -)|(?-u:\b)(?:",
        r"(?:no|zero)\** (?:[^\s.,;]+ ){1,8}?\**(?:found|mentioned|provided|given|stated|specified|available|exists?|",
        r"in the (?:[a-z]+ )?(?:text|context|document|input|data))|",
        r"(?:not|n['’]t) (?:be )?(?:found|mentioned|stated|specified|determined)|",
        r"(?:cannot|can['’]t|(?:could|did|do)(?: not|n['’]t)|unable to|not able to|impossible to|failed to) ",
        r"(?:find|determine|locate|identify|answer|know)|",
        r"(?:text|context|document|input|data) does(?: not|n['’]t) (?:contain|mention|say|state|specify|include|provide)|",
        r"(?:not enough|insufficient) (?:information|evidence|context|data)|found (?:no|nothing)",
        r")(?-u:\b)"
    ))
}
