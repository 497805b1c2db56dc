//! Features that even a bare result row has: its ending, its score, the shape of its answer and what it took.

use std::collections::BTreeSet;

use fathom_trace::{Ending, Trial};

use super::feature::at_quartiles;
use super::{Examples, Feature, Kind, Population, Subject};
use crate::words::{grouped, seconds};

/// With as many words, an answer is prose.
const SENTENCE_WORDS: usize = 8;
const LONG_BYTES: usize = 500;
const MOST_ANSWERS: usize = 16;

/// What ranking needs of an answer and of the expected one.
#[derive(Debug, Clone, Copy)]
pub struct AnswerText {
    given: Option<Form>,
    expected: Option<Form>,
    has_expected: bool,
}

#[derive(Debug, Clone, Copy)]
struct Form {
    shape: Shape,
    bytes: usize,
    number: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    Empty,
    Number,
    Word,
    Phrase,
    List,
    Code,
    Prose,
}

impl AnswerText {
    /// Each is a text's opening, and the length of the whole in bytes.
    pub fn new(given: Option<(&str, usize)>, expected: Option<(&str, usize)>) -> Self {
        let expected = expected.map(|(text, bytes)| (only_item(text), bytes));
        let holds = |((given, _), (expected, _)): ((&str, _), (&str, _))| {
            given.to_lowercase().contains(&expected.to_lowercase())
        };
        let has_expected = given.zip(expected).is_some_and(holds);
        Self { given: given.map(Form::of), expected: expected.map(Form::of), has_expected }
    }

    fn shape(self) -> Option<Shape> {
        Some(self.given?.shape)
    }

    fn both(self) -> Option<(Form, Form)> {
        self.given.zip(self.expected).filter(|(_, expected)| expected.shape != Shape::Empty)
    }

    fn numbers(self) -> Option<(f64, f64)> {
        self.given?.number.zip(self.expected?.number)
    }
}

/// Datasets often write one expected value as a list of one.
fn only_item(text: &str) -> &str {
    let inner = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    inner.filter(|it| !it.contains(',')).unwrap_or(text).trim().trim_matches(['"', '\''])
}

impl Form {
    fn of((text, bytes): (&str, usize)) -> Self {
        // A task may ask for a heading, as in `Answer: 7`.
        let headed = text.trim().split_once(": ").filter(|(heading, _)| crate::text::is_name(heading));
        let text = headed.map_or(text, |(_, value)| value).trim();
        let number = text.trim_matches(['$', '%']).parse().ok().filter(|it: &f64| it.is_finite());
        let is_call =
            text.split_once('(').is_some_and(|(name, _)| crate::text::is_name(name)) && text.ends_with(')');
        let shape = match text.split_whitespace().take(SENTENCE_WORDS).count() {
            _ if matches!(text, "" | "[]" | "{}" | "None" | "null") => Shape::Empty,
            _ if number.is_some() => Shape::Number,
            _ if is_call || text.contains("```") => Shape::Code,
            _ if text.starts_with(['[', '{', '(']) => Shape::List,
            1 => Shape::Word,
            SENTENCE_WORDS => Shape::Prose,
            _ => Shape::Phrase,
        };
        Self { shape, bytes, number }
    }
}

type OfAnswer = (&'static str, [&'static str; 2], fn(AnswerText) -> Option<bool>);

#[rustfmt::skip]
const OF_ANSWERS: &[OfAnswer] = &[
    ("shape", ["its answer is empty", "its answer is not empty"], |it| Some(it.shape()? == Shape::Empty)),
    ("shape", ["its answer is a number", "its answer is no number"], |it| Some(it.shape()? == Shape::Number)),
    ("shape", ["its answer is zero", "its answer is not zero"], |it| Some(it.given?.number == Some(0.0))),
    ("shape", ["its answer is one word", "its answer is no single word"], |it| Some(it.shape()? == Shape::Word)),
    ("shape", ["its answer is a list or an object", "its answer is no list"], |it| Some(it.shape()? == Shape::List)),
    ("shape", ["its answer looks like code", "its answer is no code"], |it| Some(it.shape()? == Shape::Code)),
    ("shape", ["its answer is prose", "its answer is not prose"], |it| Some(it.shape()? == Shape::Prose)),
    ("shape", ["its answer is prose or code", "its answer is a plain value"],
        |it| Some(matches!(it.shape()?, Shape::Code | Shape::Prose))),
    ("size", ["its answer is long", "its answer is not long"], |it| Some(it.given?.bytes > LONG_BYTES)),
    ("size", ["its answer is far shorter than expected", "its answer is not far shorter than expected"],
        |it| it.both().map(|(given, expected)| 2 * given.bytes + 10 < expected.bytes)),
    ("size", ["its answer is far longer than expected", "its answer is not far longer than expected"],
        |it| it.both().map(|(given, expected)| given.bytes > 2 * expected.bytes + 10)),
    ("expected", ["its answer is not of the expected form", "its answer is of the expected form"],
        |it| it.both().map(|(given, expected)| given.shape != expected.shape)),
    ("expected", ["its answer holds the expected one", "its answer lacks the expected one"],
        |it| it.both().filter(|(given, _)| given.bytes <= LONG_BYTES).map(|_| it.has_expected)),
    ("number", ["its number is too high", "its number is not too high"],
        |it| it.numbers().map(|(given, expected)| given > expected)),
    ("number", ["its number is too low", "its number is not too low"],
        |it| it.numbers().map(|(given, expected)| given < expected)),
    ("number", ["its number is only a little off", "its number is right or far off"],
        |it| it.numbers().map(|(given, expected)| given != expected && (given - expected).abs() <= (expected.abs() / 10.0).max(1.0))),
];

type OfTrial = (&'static str, [&'static str; 2], fn(&Trial) -> Option<bool>);

#[rustfmt::skip]
const OF_TRIALS: &[OfTrial] = &[
    ("ending", ["was forced to answer at the step limit", "was not forced to answer"], |it| ended(it, Ending::Forced)),
    ("ending", ["ended in an error", "did not end in an error"], |it| ended(it, Ending::Error)),
    ("ending", ["was stopped at a limit", "was not stopped at a limit"], |it| ended(it, Ending::Budget)),
    ("ending", ["its log breaks off", "its log has an ending"], |it| ended(it, Ending::Incomplete)),
    ("lost", ["was lost to a limit or an outage", "was not lost to a limit or an outage"], |it| Some(it.lost.is_some())),
    ("score", ["is not scored right", "is scored right"], |it| Some(it.score? < 1.0)),
    ("score", ["is partly right", "has no partial credit"], |it| it.score.map(|score| score > 0.0 && score < 1.0)),
    ("score", ["looks right, and is scored wrong", "does not look wrongly scored"],
        |it| Some(it.score? < 1.0 && it.scoring.signs.is_plainly_right)),
];

fn ended(trial: &Trial, ending: Ending) -> Option<bool> {
    (trial.has_steps || trial.ending != Ending::Incomplete).then_some(trial.ending == ending)
}

/// `answers` are of the runs that have an answer or an expected one.
pub fn of_results(
    trials: &[Trial],
    population: &Population,
    answers: &[(usize, AnswerText)],
) -> Vec<Feature> {
    let (count, runs) = (trials.len(), || trials.iter().enumerate());
    let mut features = Vec::from_iter(OF_TRIALS.iter().map(|(name, wording, test)| {
        let values = runs().filter_map(|(run, trial)| Some((run, test(trial)?)));
        Feature::new(Kind::Behaviour, Subject::Other((*name).into()), *wording, count, values)
    }));
    features.extend(OF_ANSWERS.iter().map(|(aspect, wording, test)| {
        let values = answers.iter().filter_map(|(run, answer)| Some((*run, test(*answer)?)));
        Feature::new(Kind::Behaviour, Subject::Answer(aspect), *wording, count, values)
    }));
    let answered = Vec::from_iter(answers.iter().filter(|(_, it)| it.given.is_some()).map(|(run, _)| *run));
    let judged = answers.iter().filter(|(_, answer)| answer.both().is_some());
    let denials = judged.map(|(run, _)| (*run, trials[*run].scoring.signs.is_denial));
    let wording = ["its answer says that there is none", "its answer is no denial"];
    features.push(Feature::new(Kind::Behaviour, Subject::Answer("denial"), wording, count, denials));
    // A table may have no column for answers.
    let logs_answers = BTreeSet::from_iter(answered.iter().map(|run| population.conditions[*run]));
    let told = runs().filter(|(run, it)| it.has_steps || logs_answers.contains(&population.conditions[*run]));
    let values = told.map(|(run, _)| (run, true)).chain(answered.iter().map(|run| (*run, false)));
    let wording = ["has no answer", "has an answer"];
    features.push(Feature::new(Kind::Behaviour, Subject::Other("answer".into()), wording, count, values));

    let times = Vec::from_iter(runs().filter_map(|(run, trial)| Some((run, trial.seconds?))));
    let took = |limit| ["at least", "under"].map(|side| format!("took {side} {}", seconds(limit)));
    features.extend(at_quartiles("time", count, &times, took));
    let tokens =
        Vec::from_iter(runs().filter_map(|(run, trial)| Some((run, trial.ledger.counts()[1]? as f64))));
    let wrote = |limit: f64| {
        ["at least", "under"].map(|side| format!("logged {side} {} output tokens", grouped(limit as usize)))
    };
    features.extend(at_quartiles("tokens", count, &tokens, wrote));
    features
}

/// For each of the examples' answers, the runs that gave it, unless those are simply the runs of its sample.
pub fn same_answers(trials: &[Trial], examples: &Examples) -> Vec<Feature> {
    let answers = BTreeSet::from_iter(examples.yes.ones().filter_map(|run| trials[run].answer));
    let features = answers.into_iter().take(MOST_ANSWERS).map(|answer| {
        let values =
            trials.iter().enumerate().filter_map(|(run, trial)| Some((run, trial.answer? == answer)));
        let wording = ["gave the same answer as one of them", "did not give a usual answer"];
        Feature::new(Kind::Value, Subject::Answer("same"), wording, trials.len(), values)
    });
    let same_sample = examples.same_sample();
    features.filter(|it| !it.follows(&same_sample, &examples.yes)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_has_one_shape() {
        let texts = [" [] ", "-3.5", "nan", "New York", "[1, 2]", "FINAL(x)", "a b c d e f g h i"];
        let shapes =
            [Shape::Empty, Shape::Number, Shape::Word, Shape::Phrase, Shape::List, Shape::Code, Shape::Prose];
        assert_eq!(texts.map(|text| Form::of((text, text.len())).shape), shapes);
        assert_eq!(AnswerText::new(Some(("Count: 7", 8)), Some(("['8']", 5))).numbers(), Some((7.0, 8.0)));
    }
}
