//! Runs on their logged clocks.

use std::collections::HashMap;

use fathom_analysis::action::{Actions, Outcome};
use fathom_analysis::timeline::{Bar, timeline};
use fathom_analysis::words::grouped;
use fathom_trace::{Run, StepPath, TokenBasis, Usage};

use super::lay_caption::lay_caption;
use super::story_run::{StoryRun, scripted};
use super::words::{TOKENS, duration, sentences};
use super::{RunInput, reading};
use crate::{Moment, Slide, SlideBody, Track};

const MOST_MOMENTS: usize = 300;

/// Of one run or two. None if none has times, or will have.
pub fn replay(runs: &[RunInput]) -> Option<Slide> {
    slide(&StoryRun::all(runs))
}

pub(super) fn is_worth_playing(attempt: &StoryRun) -> bool {
    timeline(&attempt.run).is_some()
}

pub(super) fn slide(attempts: &[StoryRun]) -> Option<Slide> {
    let tracks = Vec::from_iter(attempts.iter().map(track));
    let is_live = attempts.iter().any(|attempt| attempt.is_live);
    let is_timed = |track: &Track| !track.moments.is_empty();
    let heading = match &tracks[..] {
        _ if is_live => "Watch it as it runs.".to_owned(),
        _ if !tracks.iter().any(is_timed) => return None,
        [a, b] if is_timed(a) && is_timed(b) => "Watch the two side by side.".to_owned(),
        [only] => format!("Watch it work: {} in all.", duration(only.seconds)),
        _ => "Watch it work.".to_owned(),
    };
    let has_tokens = tracks.iter().flat_map(|track| &track.moments).any(|moment| moment.tokens.is_some());
    Some(Slide {
        kicker: "Replay".into(),
        heading,
        body: SlideBody::Replay { tracks },
        small_print: sentences([has_tokens.then(|| TOKENS.into()), scripted(attempts)]),
        notes: "Each bar is a step or a sub-call, on the clock of its own log.".into(),
        ..Slide::default()
    })
}

fn track(attempt: &StoryRun) -> Track {
    let card = attempt.card.clone();
    let Some(mut timeline) = timeline(&attempt.run) else {
        let small_print =
            if attempt.is_live { "No turn has ended yet." } else { "Its times were not recorded." };
        return Track {
            attempt: card,
            seconds: 0.0,
            moments: Vec::new(),
            map: None,
            small_print: small_print.into(),
        };
    };
    let map = attempt.reading.as_ref().filter(|map| reading::is_telling(map));
    let is_map_estimated = map.is_some_and(|map| map.is_estimate);
    let map = map.map(|map| reading::draw(attempt, map, &timeline.bars));
    let all = timeline.bars.len();
    // Upper levels are kept first, so that no helper loses the turn that asked for it.
    timeline.bars.sort_by_key(|bar| bar.level);
    timeline.bars.truncate(MOST_MOMENTS);
    timeline.bars.sort_by(|a, b| a.start.total_cmp(&b.start));
    let places: HashMap<_, _> = timeline.bars.iter().map(|bar| &bar.path).zip(0..).collect();
    let actions = Actions::default();
    let mut moments = Vec::from_iter(timeline.bars.iter().map(|bar| moment(attempt, &actions, bar, &places)));
    let undated = add_undated_tokens(attempt, &mut moments);
    let tokens = match attempt.spending.token_basis {
        TokenBasis::Unknown => Some("The log gives no count of tokens that can be added up."),
        _ if attempt.summary.tokens_omit_root => {
            Some("The token counter leaves out the main model, and any helper whose use was not recorded.")
        }
        TokenBasis::Partial => Some("The token counter leaves out work that its log does not count."),
        TokenBasis::Measured | TokenBasis::Estimated => None,
    };
    let seconds = attempt.seconds().unwrap_or(timeline.seconds);
    let small_print = sentences([
        (all > MOST_MOMENTS)
            .then(|| format!("Only {MOST_MOMENTS} of its {} turns and requests are shown.", grouped(all))),
        (seconds > timeline.seconds * 1.1 + 1.0)
            .then(|| "Not all of its time belongs to a recorded turn.".into()),
        timeline.has_estimates.then(|| "Some start times are estimated.".into()),
        is_map_estimated.then(|| "What was shown of the document is an estimate.".into()),
        undated.then(|| "Tokens that belong to no turn shown are counted at the end.".into()),
        tokens.map(Into::into),
    ]);
    Track { attempt: card, seconds, moments, map, small_print }
}

/// Makes the counter end on the total that the other slides give. False if it already did.
fn add_undated_tokens(attempt: &StoryRun, moments: &mut [Moment]) -> bool {
    let total =
        attempt.spending.input_tokens.zip(attempt.spending.output_tokens).map(|(a, b)| a.saturating_add(b));
    let dated = moments.iter().filter_map(|it| it.tokens).fold(0, u64::saturating_add);
    let rest = total.unwrap_or_default().saturating_sub(dated);
    let last = moments.iter_mut().rfind(|it| it.level == 0).filter(|_| rest > 0);
    last.map(|last| last.tokens = Some(last.tokens.unwrap_or_default() + rest)).is_some()
}

fn moment<'a>(
    attempt: &'a StoryRun,
    actions: &Actions<'a>,
    bar: &Bar,
    places: &HashMap<&StepPath, u32>,
) -> Moment {
    let (step, outcome) = (attempt.step_at(&bar.path), attempt.upheld(bar.outcome));
    let (text, usage, asker) = match (attempt.run.call(&bar.path).filter(|_| !bar.path.is_step()), &step) {
        (Some(call), _) => {
            let text = match outcome {
                Outcome::Starved => "Replies without the text",
                Outcome::Error => "Fails",
                Outcome::Empty => "Gives no reply",
                Outcome::Ok | Outcome::Forced => "Replies",
            };
            // A batch's calls all copy the usage of one.
            (text.to_owned(), call.usage.filter(|_| call.batch_of.is_none()), bar.path.parent())
        }
        (None, Some((path, run, step))) => {
            let is_last = path.level() > 0 && path.last_index() == run.steps.len().checked_sub(1);
            let usage = step.usage.or_else(|| is_last.then(|| unsplit(run))?);
            (lay_caption(attempt, actions, run, step), usage, path.parent().and_then(|call| call.parent()))
        }
        (None, None) => Default::default(),
    };
    Moment {
        level: bar.level,
        lane: bar.lane,
        parent: asker.and_then(|path| places.get(&path).copied()),
        start: bar.start,
        seconds: bar.seconds,
        text,
        is_troubled: matches!(outcome, Outcome::Error | Outcome::Starved | Outcome::Forced),
        tokens: usage.map(|usage| usage.total()),
        source: attempt.source(step.map(|(path, ..)| path)),
    }
}

/// What a nested run's own total holds beyond its turns and calls. It is counted when the run ends.
fn unsplit(run: &Run) -> Option<Usage> {
    let calls = run.steps.iter().flat_map(|step| step.calls()).filter_map(|call| match &call.nested {
        Some(nested) => nested.tokens().usage,
        None => call.usage.filter(|_| call.batch_of.is_none()),
    });
    let mut parts = run.steps.iter().filter_map(|step| step.usage).chain(calls);
    parts.try_fold(run.tokens().usage?, Usage::minus).filter(|rest| rest.total() > 0)
}
