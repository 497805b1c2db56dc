//! Each detector on what it should find, on a near miss, and on a run that lacks what it needs.

mod answers;
mod causes;
mod circles;
mod limits;
mod properties;
mod reading;

use fathom_analysis::detect::{Flag, Known, detect};
use fathom_trace::{Ending, Expected, Run};

use crate::build::*;

/// Every flag, after checking that it points at something.
#[track_caller]
fn checked(run: &Run, known: &Known) -> Vec<Flag> {
    let flags = detect(run, known);
    for flag in &flags {
        assert_eq!(flag.step.is_none(), run.steps.is_empty(), "{flag:?}");
        assert!(flag.step.as_ref().is_none_or(|step| run.step(step).is_some()), "{flag:?}");
        assert_eq!(flag.place.is_some(), flag.quote.is_some(), "{flag:?}");
        if let Some((place, quote)) = flag.place.as_ref().zip(flag.quote.as_ref()) {
            assert!(run.text_at(place).is_some_and(|text| text.contains(quote)), "{flag:?}");
            assert!((1..=200).contains(&quote.chars().count()), "{flag:?}");
        }
        assert!(flag.evidence.ends_with('.') && !flag.evidence.contains('\n'), "{flag:?}");
    }
    flags
}

#[track_caller]
fn flag(run: &Run, code: &str) -> Option<Flag> {
    checked(run, &Known::default()).into_iter().find(|flag| flag.code == code)
}

/// Asserts the flag's step, which is empty for a bare row, and some words of its sentence.
#[track_caller]
fn found(run: &Run, code: &str, step: &str, words: &str) {
    let flag = flag(run, code).unwrap_or_else(|| panic!("no {code} for {:?}", run.answer));
    assert_eq!(flag.step.map(|step| step.to_string()).unwrap_or_default(), step);
    assert!(flag.evidence.contains(words), "{}", flag.evidence);
}

#[track_caller]
fn silent(run: &Run, code: &str) {
    assert_eq!(flag(run, code), None);
}

/// A result row that was joined to its dataset.
fn row(answer: &str, expected: &str, score: f64) -> Run {
    let mut row =
        Run { answer: Some(answer.into()), ending: Ending::Answered, score: Some(score), ..run(1, vec![]) };
    row.sample.expected = Some(Expected::new(expected));
    row
}

fn without_context(mut run: Run) -> Run {
    run.sample.context = None;
    run
}

fn without_expected(mut run: Run) -> Run {
    (run.sample.expected, run.score) = (None, None);
    run
}

fn asked(mut run: Run, question: &str) -> Run {
    run.sample.question = Some(question.into());
    run
}

#[test]
fn a_sound_run_and_an_empty_one_have_no_flags() {
    let sound = scored(run(1, vec![read(), ask("open_locker"), answer("open_locker")]), "open_locker");
    assert_eq!(checked(&sound, &Known::default()), []);
    assert_eq!(checked(&Run::default(), &Known::default()), []);
}

#[test]
fn each_nested_run_has_flags_of_its_own() {
    let idle = || vec![talk("Soon."), talk("Soon."), talk("Soon."), forced("FINAL(7)")];
    let calls = vec![call("Hello", "Hello"), nested(CONTEXT, idle()), nested(CONTEXT, idle())];
    let root = run(2, vec![read(), calling("rlm_query(context)", calls), answer("7")]);
    let flags = checked(&root, &Known::default());
    let steps = |code| {
        let steps = flags.iter().filter(|flag| flag.code == code).filter_map(|flag| flag.step.as_ref());
        steps.map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(steps("stall"), ["2.2.1", "2.3.1"]);
    for code in ["format-collapse", "never-read", "out-of-steps"] {
        assert_eq!(steps(code), ["2.2.4", "2.3.4"]);
    }
}
