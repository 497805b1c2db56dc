//! How each run ends, with its time and cost.

use fathom_analysis::cost::CostBasis;
use fathom_analysis::first_mention::stated_at;
use fathom_analysis::reply::{Shape, shape};
use fathom_analysis::words::{capitalised, dollars, grouped, percent};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Ending, Field, Loss, Place, Stop, TokenBasis};

use super::story_run::{StoryRun, doubts, those};
use super::words::{TOKENS, duration, sentences};
use crate::{RunEnding, Slide, SlideBody, StoryVerdict};

const UNKNOWN: &str = "Not recorded";
/// Times that differ by less are much the same.
const TELLING_RATIO: f64 = 1.5;

pub(super) fn slide(attempts: &[StoryRun]) -> Slide {
    let has_cost = |it: &StoryRun| it.spending.dollars.is_some();
    let estimated = those(attempts, |it| has_cost(it) && it.spending.cost_basis == CostBasis::Estimated);
    let partial = those(attempts, |it| {
        it.spending.token_basis == TokenBasis::Partial || (has_cost(it) && it.spending.cost_is_partial)
    });
    let notes = attempts.iter().flat_map(|it| {
        let ending = format!(
            "{}: ending “{}”{}.",
            it.subject(),
            it.run.ending.name(),
            it.run
                .ending_detail
                .as_ref()
                .map_or(String::new(), |detail| format!(" ({})", one_line(detail, 200)))
        );
        [ending].into_iter().chain(it.spending.token_notes.iter().chain(&it.spending.cost_notes).cloned())
    });
    Slide {
        kicker: "How it ends".into(),
        heading: heading(attempts),
        body: SlideBody::Endings { endings: attempts.iter().map(ending).collect() },
        small_print: sentences([
            those(attempts, |it| tokens(it).is_some()).map(|_| TOKENS.into()),
            estimated.map(|_| "Costs marked as estimates are worked out from a price list.".into()),
            partial.map(|_| "“At least” means that part of the work was not counted, so such figures cannot be compared.".into()),
            Some(doubts(attempts)),
        ]),
        notes: sentences(notes.map(Some)),
        ..Slide::default()
    }
}

fn heading(attempts: &[StoryRun]) -> String {
    let result = |it: &StoryRun| match (it.card.verdict, it.ran_out()) {
        (StoryVerdict::Unscored, _) if it.run.lost == Some(Loss::Limit) => {
            "was stopped from outside".to_owned()
        }
        (StoryVerdict::Unscored, true) => "ran out of turns".to_owned(),
        (StoryVerdict::Unscored, _) if it.run.answer.is_some() || it.run.last_step_submits() => {
            "gave an answer".to_owned()
        }
        (StoryVerdict::Unscored, _) => "has no answer on record".to_owned(),
        (_, true) => format!("ran out of turns and was scored {}", it.outcome()),
        _ => format!("was scored {}", it.outcome()),
    };
    let [a, b] = attempts else { return format!("It {}.", result(&attempts[0])) };
    if result(a) != result(b) {
        return format!("The first {}. The second {}.", result(a), result(b));
    }
    let slower = match a.seconds().zip(b.seconds()).filter(|(a, b)| a.max(*b) >= 2.0) {
        Some((a, b)) if a > b * TELLING_RATIO => " The first took longer.",
        Some((a, b)) if b > a * TELLING_RATIO => " The second took longer.",
        _ => "",
    };
    format!("Each {}.{slower}", result(a))
}

fn ending(attempt: &StoryRun) -> RunEnding {
    let mut facts = vec![("Time", attempt.seconds().map(|it| capitalised(&duration(it))))];
    if attempt.is_logged() {
        let forced = if attempt.used_its_cap() { ", the limit" } else { "" };
        facts.push(("Turns", Some(format!("{}{forced}", attempt.turns()))));
    }
    facts.extend(tokens(attempt).map(|tokens| ("Tokens", Some(tokens))));
    let has_figures = attempt
        .run
        .walk()
        .iter()
        .any(|(_, step)| step.usage.is_some() || step.calls().any(|it| it.usage.is_some()));
    facts.push(("Cost", cost(attempt).or_else(|| has_figures.then(|| "Not known".into()))));
    RunEnding {
        attempt: attempt.card.clone(),
        remark: sentences([Some(how(attempt)), what(attempt)]),
        answer: attempt.quote(Place::of_run(Field::Answer)),
        facts: facts
            .into_iter()
            .map(|(name, value)| (name.into(), value.unwrap_or(UNKNOWN.into())))
            .collect(),
    }
}

fn how(attempt: &StoryRun) -> String {
    let words = match attempt.run.ending {
        _ if attempt.is_live => "It is still under way.",
        _ if is_outage(attempt) => "The service that runs the model failed, or could not be reached.",
        _ if attempt.run.last_stop() == Some(Stop::CutOff) => {
            "Its last reply was cut off at a limit on length."
        }
        _ if attempt.run.last_stop() == Some(Stop::Refused) => "The model refused to reply.",
        _ if attempt.run.last_stop() == Some(Stop::Filtered) => {
            "The service that runs the model withheld its reply."
        }
        Ending::Forced
            if attempt.is_logged() && attempt.run.recorded.submit && !attempt.run.last_step_submits() =>
        {
            "Its turns ran out with no answer handed in. One was drawn from its work afterwards."
        }
        Ending::Budget if attempt.ran_out() => "Its turns ran out.",
        Ending::Forced => "Its turns ran out, and it was made to answer.",
        Ending::Error => "It stopped with an error.",
        Ending::Budget => "It was stopped at a limit.",
        Ending::Cancelled => "It was cancelled.",
        _ if attempt.run.steps.last().is_some_and(|last| attempt.run.answers_in_words(last)) => {
            return format!(
                "It took {}, and its last message is shown as its answer.",
                counted(attempt.turns(), "turn")
            );
        }
        _ if attempt.run.last_step_submits() => {
            let unlogged =
                if attempt.run.answer.is_none() { " The log does not say what it was." } else { "" };
            return format!("It handed in an answer after {}.{unlogged}", counted(attempt.turns(), "turn"));
        }
        Ending::Incomplete if attempt.is_logged() => "The log stops, and holds no answer.",
        _ if attempt.run.answer.is_none() => "No answer was recorded.",
        _ if attempt.is_logged() => {
            return format!("An answer was recorded after {}.", counted(attempt.turns(), "turn"));
        }
        _ => "Only its result was recorded, not its turns.",
    };
    words.to_owned()
}

fn is_outage(attempt: &StoryRun) -> bool {
    attempt.flags.iter().any(|flag| flag == "provider-error")
}

/// What there is to see in the answer.
fn what(attempt: &StoryRun) -> Option<String> {
    let answer =
        attempt.run.answer.as_deref().filter(|_| !is_outage(attempt) && attempt.run.last_stop().is_none())?;
    let is_dismissed = attempt.rejects("format-collapse");
    let odd =
        shape(&attempt.run, answer).filter(|_| !is_dismissed && !attempt.is_right()).map(
            |shape| match shape {
                Shape::Unparsed => {
                    "What was recorded is still wrapped in the command for handing in an answer."
                }
                Shape::VariableName => "It gave the name of one of its notes, not what the note says.",
                Shape::Plan => "What was recorded opens with a plan of what to do next.",
                Shape::Code => "What was recorded holds a command, not a plain answer.",
            },
        );
    let is_inside = attempt.fell_short() && stated_at(&attempt.run, &Place::of_run(Field::Answer)).is_some();
    let is_lucky = attempt.flags.iter().any(|flag| flag == "lucky-pass");
    let partly = attempt.summary.score.filter(|_| attempt.card.verdict == StoryVerdict::Partly);
    Some(sentences([
        answer.trim().is_empty().then(|| "The answer is empty.".into()),
        attempt
            .run
            .parsed_answer
            .as_ref()
            .map(|it| format!("For scoring, it was read as “{}”.", one_line(it, 60))),
        odd.map(Into::into),
        is_inside.then(|| "The right answer is in it, yet it did not get full marks.".into()),
        is_lucky.then(|| "An automatic check suggests that it passed by luck.".into()),
        partly.map(|score| format!("It scored {}.", percent(score))),
    ]))
}

fn tokens(attempt: &StoryRun) -> Option<String> {
    let total =
        grouped(attempt.spending.input_tokens?.saturating_add(attempt.spending.output_tokens?) as usize);
    Some(match attempt.spending.token_basis {
        TokenBasis::Partial => format!("At least {total}"),
        TokenBasis::Estimated => format!("About {total}"),
        TokenBasis::Measured | TokenBasis::Unknown => total,
    })
}

fn cost(attempt: &StoryRun) -> Option<String> {
    let spending = &attempt.spending;
    let least = if spending.cost_is_partial { "At least " } else { "" };
    let estimate = if spending.cost_basis == CostBasis::Estimated { " (estimate)" } else { "" };
    Some(format!("{least}{}{estimate}", dollars(spending.dollars?)))
}
