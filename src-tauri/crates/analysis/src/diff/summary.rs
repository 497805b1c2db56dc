//! The sentence on top of a diff.

use fathom_trace::text::counted;
use fathom_trace::{Ending, Run};

use super::moves::Move;
use super::names::{Name, gives_expected};
use super::rows::Side;
use super::story::{ending, fits_a_quote, mishaps, quoted};
use crate::action::Outcome;
use crate::reply;
use crate::text::pattern;
use crate::words::{listed, lowered};

pub(super) fn sentence(sides: [&Side; 2], names: &[Name; 2], parting: Option<usize>) -> String {
    let runs = sides.map(|side| side.root);
    if runs.iter().any(|run| run.steps.is_empty()) {
        return answers(sides, names) + ".";
    }
    if let Some(shared) = sides[0].fork {
        let is_edited = runs.iter().any(|run| run.steps.get(shared).is_some_and(super::fork::is_edited));
        let how = if is_edited { "which was edited" } else { "which the model wrote anew" };
        return format!("{}; they part at step {}, {how}.", answers(sides, names), shared + 1);
    }
    let told = |side: usize, most| {
        let mut clauses = mishaps(sides[side], sides[1 - side], most);
        let has_mishap = !clauses.is_empty() || ends_oddly(runs[side]);
        clauses.push(ending(runs[side]));
        (listed(&clauses, ", then "), has_mishap)
    };
    if same_answer(runs).is_none() {
        if let Some(side) = worse(runs) {
            if let (story, true) = told(side, 2) {
                return format!("{} {story}.", names[side].subject());
            }
        } else if let [(a, true), (b, _)] | [(a, _), (b, true)] = [told(0, 1), told(1, 1)]
            && a != b
        {
            return format!("{} {a}; {} {b}.", names[0].subject(), names[1].noun);
        }
    }
    format!("{}; {}.", answers(sides, names), course(sides, names, parting))
}

/// The run that did worse, where that is known.
fn worse(runs: [&Run; 2]) -> Option<usize> {
    let merit = |run: &Run| run.score.or(gives_expected(run).then_some(1.0));
    match runs.map(merit) {
        [Some(a), Some(b)] => (a != b).then_some(usize::from(b < a)),
        _ => None,
    }
}

fn ends_oddly(run: &Run) -> bool {
    run.ending != Ending::Answered
        || run.answer.as_deref().is_none_or(|answer| reply::shape(run, answer).is_some())
}

fn same_answer(runs: [&Run; 2]) -> Option<&str> {
    let [a, b] = runs.map(|run| run.scored_answer().map(str::trim));
    a.filter(|_| a == b)
}

fn answers(sides: [&Side; 2], names: &[Name; 2]) -> String {
    let runs = sides.map(|side| side.root);
    let [a, b] = sides.map(answer);
    let scored_apart = runs[0].score.zip(runs[1].score).is_some_and(|(a, b)| a != b);
    if same_answer(runs).is_some() && scored_apart {
        "Both runs gave the same answer, yet were scored differently".to_owned()
    } else if a != b {
        format!("{} {a}, while {} {b}", names[0].subject(), names[1].noun)
    } else if same_answer(runs).is_none() && a.starts_with("answered in") {
        format!("Each run {a}, and the two answers differ")
    } else if same_answer(runs).is_some() || !a.starts_with("answered “") {
        format!("Each run {a}")
    } else {
        "The two answers begin alike and differ later on".to_owned()
    }
}

/// The opening of a long answer says little, so it is described where it can be.
fn answer(side: &Side) -> String {
    let run = side.root;
    let is_long = run.scored_answer().is_some_and(|answer| !fits_a_quote(answer)) && !ends_oddly(run);
    let long = run.answer.as_deref().filter(|_| is_long);
    let (Some(answer), Some(seeker), Some(expected)) = (long, &side.seeker, &run.sample.expected) else {
        return ending(run);
    };
    let length = counted(answer.chars().count(), "character");
    let last_line = answer.trim_end().lines().next_back().unwrap_or_default().trim_matches(['*', ' ']);
    if fits_a_quote(last_line) && pattern!(r"(?i)^(?:final )?(?:answer|label|result)\**:").is_match(last_line)
    {
        return format!("answered in {length} that end {}", quoted(last_line));
    }
    let expected = expected.values.join(", ");
    // A long expected answer may be there in another layout.
    match (seeker.is_anywhere_in(answer), fits_a_quote(&expected)) {
        (true, true) => format!("answered in {length} that contain {}", quoted(&expected)),
        (true, false) => format!("answered in {length} that contain the expected answer"),
        (false, true) => format!("answered in {length} without the expected {}", quoted(&expected)),
        (false, false) => format!("answered in {length}"),
    }
}

fn course(sides: [&Side; 2], names: &[Name; 2], parting: Option<usize>) -> String {
    let Some(parting) = parting else {
        return match sides.map(|side| side.root.steps.len()) {
            [a, b] if a == b => "they take the same kinds of action in the same order".to_owned(),
            [a, b] => {
                format!("they take the same kinds of action but for idle steps, in {a} steps and in {b}")
            }
        };
    };
    let [a, b] = [&names[0].noun, &names[1].noun];
    match sides.map(|side| side.course.moves.get(parting)) {
        [Some(move_a), Some(move_b)] => {
            let steps = match (move_a.numbers()[0], move_b.numbers()[0]) {
                (a, b) if a == b => format!("step {a}"),
                (a, b) => format!("steps {a} and {b}"),
            };
            match (doing(move_a), doing(move_b)) {
                _ if move_a.first().answer.is_some() && move_a.action == move_b.action => {
                    format!("they take the same kinds of action until they answer, at {steps}")
                }
                (does_a, does_b) if does_a != does_b => {
                    let comma = if does_a.contains(", ") { "," } else { "" };
                    format!(
                        "their kinds of action part at {steps}, where {a} {does_a}{comma} and {b} {does_b}"
                    )
                }
                _ if move_a.first().calls().any(|call| call.nested.is_some()) => {
                    format!("they part inside the runs nested in {steps}")
                }
                _ if move_a.action == move_b.action => {
                    format!("they part at {steps}, where their code differs")
                }
                _ => format!("they part at {steps}"),
            }
        }
        [Some(next), None] => {
            format!("they act alike until {b} ends and {a} goes on to step {}", next.numbers()[0])
        }
        [None, Some(next)] => {
            format!("they act alike until {a} ends and {b} goes on to step {}", next.numbers()[0])
        }
        [None, None] => unreachable!("runs part at a move of at least one of them"),
    }
}

/// A caption, to follow the run's name.
fn doing(step: &Move) -> String {
    let mut caption = step.action.caption.clone();
    let speaker = caption.speaker.take().map(|speaker| format!(" (as {speaker})")).unwrap_or_default();
    match step.action.outcome {
        Outcome::Forced => "is forced to answer".to_owned(),
        _ if step.is_idle() && step.first().cells.is_empty() => "runs no code".to_owned(),
        _ if step.is_idle() => "runs code that prints nothing".to_owned(),
        _ => lowered(&caption.to_string()) + &speaker,
    }
}
