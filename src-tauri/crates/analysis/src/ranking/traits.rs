//! Traits: small facts about a run's steps, which are stored at import so that ranking reads no log.
//!
//! Unlike habits, they are never tested or counted, so they may overlap and may depend on the expected answer.

use fathom_trace::{Cell, Habit, Habits, Recorded, Run, Step, Traits, settings};

use super::{Feature, Kind, StepKind, Subject};
use crate::code::RunCode;
use crate::detect::DETECTORS;
use crate::first_mention::whole_words;
use crate::reading_map::ReadingMap;
use crate::words::lowered;

/// An answer is looked for by its opening.
const SOUGHT_BYTES: usize = 200;

struct Facts<'a> {
    run: &'a Run,
    code: &'a RunCode,
    reading: Option<&'a ReadingMap>,
    shown: Recorded,
    answer: Option<&'a str>,
    expected: Option<&'a str>,
}

impl Facts<'_> {
    /// Those before the last `left_out`.
    fn early_steps(&self, left_out: usize) -> &[Step] {
        &self.run.steps[..self.run.steps.len().saturating_sub(left_out)]
    }

    fn any_output(&self, holds: impl Fn(&Cell) -> bool) -> Option<bool> {
        let mut cells = self.early_steps(1).iter().flat_map(|step| &step.cells);
        let is_whole = self.shown.output && cells.clone().all(|cell| !cell.output_is_missing);
        Some(cells.any(holds)).filter(|found| *found || is_whole)
    }

    fn is_in_a_reply(&self, text: &str) -> Option<bool> {
        let mut calls = self.run.steps.iter().flat_map(Step::calls);
        StepKind::Asks.is_logged_in(self.run, self.shown).then(|| calls.any(|call| has(&call.response, text)))
    }
}

fn has(text: &str, words: &str) -> bool {
    whole_words(text, words).next().is_some()
}

enum Test {
    /// At least this many steps are of the kind.
    AtLeast(StepKind, usize),
    /// At least two are, and half of all.
    Most(StepKind),
    Length(usize),
    /// With the aspect of the answer that it is about.
    OfAnswer(&'static str, fn(&Facts, &str) -> Option<bool>),
    Other(&'static str, fn(&Facts) -> Option<bool>),
}

/// A study stores them by their order, so a change here needs a new `DERIVED_VERSION`.
#[rustfmt::skip]
const TRAITS: &[(Test, [&str; 2])] = {
    use StepKind::*;
    use Test::{AtLeast, Length, Most, OfAnswer, Other};
    &[
        (AtLeast(Idle, 1), ["had a step with no code", "had no step without code"]),
        (AtLeast(Idle, 3), ["had 3 or more steps with no code", "had under 3 steps with no code"]),
        (Most(Idle), ["ran no code in half of its steps or more", "seldom went without code"]),
        (AtLeast(UnrunCode, 1), ["wrote code that was not run", "wrote no code that was left unrun"]),
        (AtLeast(Silent, 1), ["ran code that printed nothing", "had no step that came to nothing"]),
        (AtLeast(Silent, 3), ["printed nothing in 3 or more steps", "had under 3 steps that came to nothing"]),
        (Most(Silent), ["printed nothing in half of its steps or more", "seldom ran code that came to nothing"]),
        (AtLeast(Failed, 1), ["met an error", "met no error"]),
        (AtLeast(Failed, 3), ["met errors in 3 or more steps", "met errors in under 3 steps"]),
        (Most(Failed), ["met errors in half of its steps or more", "seldom met an error"]),
        (AtLeast(UnknownName, 1), ["failed on a name that nothing defines", "failed on no unknown name"]),
        (AtLeast(FailedHandIn, 1), ["tried to hand in an answer, and failed", "made no failed try to hand in"]),
        (AtLeast(Stopped, 1), ["had a reply stopped short", "had no reply logged as stopped short"]),
        (AtLeast(RepeatedMessage, 1), ["repeated a reply", "repeated no reply"]),
        (AtLeast(RepeatedMessage, 2), ["repeated its replies", "repeated at most one reply"]),
        (AtLeast(RepeatedCode, 1), ["ran the same code twice", "never ran the same code twice"]),
        (AtLeast(RepeatedCode, 2), ["kept running the same code", "repeated its code at most once"]),
        (AtLeast(RepeatedOutput, 1), ["got the same output twice", "never got the same output twice"]),
        (AtLeast(RepeatedOutput, 2), ["kept getting the same output", "had at most one output repeated"]),
        (AtLeast(RepeatedError, 1), ["met the same error twice", "never met the same error twice"]),
        (AtLeast(RepeatedError, 2), ["kept meeting the same error", "had at most one error repeated"]),
        (AtLeast(Asks, 3), ["asked helpers in 3 or more steps", "asked helpers in under 3 steps"]),
        (AtLeast(ShortPrompt, 1), ["sent a helper only a few lines", "sent no helper a short prompt"]),
        (AtLeast(EmptyReply, 1), ["got an empty reply from a helper", "got no empty reply from a helper"]),
        (AtLeast(TestsKeywords, 1), ["tested text for words of its own choosing", "tested for no keywords"]),
        (AtLeast(ScansInput, 1), ["ran code over the whole input", "was not seen to run code over the whole input"]),
        (AtLeast(SlicesInput, 3), ["took slices of the input in 3 or more steps", "seldom took a slice of the input"]),
        (AtLeast(Tallies, 1), ["tallied items in code", "made no tally in code"]),
        (Length(4), ["took 4 or more steps", "took at most 3 steps"]),
        (Length(10), ["took 10 or more steps", "took under 10 steps"]),
        (Length(20), ["took 20 or more steps", "took under 20 steps"]),
        (Other("ending", uses_all_steps), ["used all of its steps", "had steps to spare"]),
        (Other("code", |it| it.shown.code.then(|| it.run.steps.iter().all(|step| step.cells.is_empty()))),
            ["ran no code at all", "ran code"]),
        (Other("output", |it| it.any_output(|cell| !cell.stdout.trim().is_empty()).map(|any| !any)),
            ["never saw anything printed", "saw something printed"]),
        (Other("shown", |it| it.reading?.seen_share.map(|share| share == 0.0)),
            ["showed its models none of the input", "showed its models some of the input"]),
        (Other("last step", |it| it.shown.code.then_some(!it.run.steps.last()?.cells.is_empty())),
            ["ran code in its last step", "ran no code in its last step"]),
        (Other("last error", ends_in_an_error), ["met an error in its last two steps", "met no error near its end"]),
        (Other("expected", |it| it.expected.and_then(|text| it.any_output(|cell| has(&cell.stdout, text)))),
            ["printed the expected answer", "never printed the expected answer"]),
        (Other("expected", |it| it.is_in_a_reply(it.expected?)),
            ["got the expected answer from a helper", "got the expected answer from no helper"]),
        (OfAnswer("input", |it, answer| Some(!has(&it.run.sample.context.as_ref()?.text, answer))),
            ["its answer is nowhere in the input", "its answer occurs in the input"]),
        (OfAnswer("output", |it, answer| it.any_output(|cell| has(&cell.stdout, answer)).map(|any| !any)),
            ["its answer is in no earlier output", "its answer is in an earlier output"]),
        (OfAnswer("helper", |it, answer| it.is_in_a_reply(answer)),
            ["its answer is in a helper’s reply", "its answer is in no helper’s reply"]),
        (OfAnswer("early", |it, answer| Some(it.early_steps(3).iter().any(|step| has(&step.message, answer)))),
            ["wrote its answer 3 or more steps before the end", "did not write its answer early on"]),
        (OfAnswer("shape", |it, answer| it.shown.code.then(|| it.code.variable(answer).is_some())),
            ["its answer is a variable’s name", "its answer is no variable’s name"]),
        (OfAnswer("made", |it, _| Some(it.code.handed_in(it.run)?.made_in == Some(it.run.steps.len() - 1))),
            ["worked out its answer in the step that handed it in", "had its answer before its last step"]),
        (OfAnswer("made", |it, _| Some(it.code.handed_in(it.run)?.text().is_some())),
            ["typed its answer out in code", "handed in what its code had worked out"]),
    ]
};
const _: () = assert!(TRAITS.len() < i64::BITS as usize);

fn uses_all_steps(facts: &Facts) -> Option<bool> {
    let most: usize = facts.run.settings.value(settings::MAX_STEPS)?.parse().ok()?;
    Some(facts.run.steps.len() >= most)
}

fn ends_in_an_error(facts: &Facts) -> Option<bool> {
    let mut last = facts.run.steps.iter().rev().take(2);
    facts.shown.output.then(|| last.any(|step| crate::action::failure(step).is_some()))
}

/// A bare result row has none.
pub fn traits(run: &Run, reading: Option<&ReadingMap>, code: &RunCode) -> Traits {
    fn opening(text: &str) -> Option<&str> {
        let text = text.trim();
        Some(&text[..text.floor_char_boundary(SOUGHT_BYTES)]).filter(|it| !it.is_empty())
    }
    if run.steps.is_empty() {
        return Traits::default();
    }
    let answer = run.answer.as_deref().and_then(opening);
    let expected = run.sample.expected.as_ref().and_then(|it| opening(it.values.first()?));
    let facts = Facts { run, code, reading, shown: run.shown(), answer, expected };
    // The tests of one kind of step stand together.
    let mut last: Option<(StepKind, Option<usize>)> = None;
    let mut count = |kind: StepKind| {
        if last.is_none_or(|(counted, _)| counted != kind) {
            last = Some((kind, kind.is_logged_in(run, facts.shown).then(|| kind.steps(run, code).count())));
        }
        last?.1
    };
    let mut traits = Traits::default();
    for (bit, (test, _)) in TRAITS.iter().enumerate() {
        let value = match *test {
            Test::AtLeast(kind, least) => count(kind).map(|count| count >= least),
            Test::Most(kind) => count(kind).map(|count| count >= 2 && 2 * count >= run.steps.len()),
            Test::Length(least) => Some(run.steps.len() >= least),
            Test::OfAnswer(_, test) => facts.answer.and_then(|answer| test(&facts, answer)),
            Test::Other(_, test) => test(&facts),
        };
        traits.known |= i64::from(value.is_some()) << bit;
        traits.present |= i64::from(value == Some(true)) << bit;
    }
    traits
}

/// `runs` are those that have any, out of `count`.
pub fn of_traits(count: usize, runs: &[(usize, Traits)]) -> Vec<Feature> {
    let feature = |(bit, (test, wording)): (usize, &(Test, [&str; 2]))| {
        let subject = match *test {
            Test::AtLeast(kind, _) | Test::Most(kind) => Subject::Steps(kind),
            Test::Length(_) => Subject::Other("length".into()),
            Test::OfAnswer(aspect, _) => Subject::Answer(aspect),
            Test::Other(name, _) => Subject::Other(name.into()),
        };
        let known = runs.iter().filter(|(_, traits)| traits.known & (1 << bit) != 0);
        let values = known.map(|(run, traits)| (*run, traits.present & (1 << bit) != 0));
        Feature::new(Kind::Behaviour, subject, *wording, count, values)
    };
    TRAITS.iter().enumerate().map(feature).collect()
}

/// Without those that only repeat a flag or the run's ending.
pub fn of_habits(count: usize, runs: &[(usize, Habits)]) -> Vec<Feature> {
    let is_own =
        |habit: &&Habit| **habit != Habit::Forced && DETECTORS.iter().all(|it| it.code != habit.name());
    let feature = |&habit: &Habit| {
        let (title, other) = (lowered(habit.title()), |name: &str| Subject::Other(name.into()));
        let never = format!("never {title}");
        let (subject, lacking) = match habit {
            Habit::NeverSplit => (other("split"), "split the input".into()),
            _ if habit.name().starts_with("split") => (other("split"), format!("did not {title}")),
            Habit::ShownAll => (other("shown"), "showed its models only part of the input".into()),
            Habit::ShownLittle => (other("shown"), "showed its models a tenth of the input or more".into()),
            Habit::AnsweredAtOnce => (other("length"), "answered after its first step".into()),
            Habit::CodeError | Habit::SyntaxError => (Subject::Steps(StepKind::Failed), never),
            Habit::AskedHelper | Habit::ManyHelpers => (Subject::Steps(StepKind::Asks), never),
            _ => (other(habit.name()), never),
        };
        let values = runs.iter().filter_map(|(run, habits)| Some((*run, habits.has(habit)?)));
        Feature::new(Kind::Behaviour, subject, [&title, &lacking], count, values)
    };
    Habit::ALL.iter().filter(is_own).map(feature).collect()
}
