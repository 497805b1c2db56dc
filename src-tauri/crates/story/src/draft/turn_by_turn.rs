//! What each run did, in a few beats.

use std::collections::HashSet;
use std::ops::Range;

use fathom_analysis::action::{Actions, Outcome, outcome};
use fathom_analysis::diff::Diff;
use fathom_analysis::words::lowered;
use fathom_trace::text::counted;
use fathom_trace::{CauseBasis, StepPath};

use super::Cause;
use super::early_answer::early_answer;
use super::evidence::Scene;
use super::lay_caption::lay_caption;
use super::story_run::{StoryRun, scripted, those};
use super::words::sentences;
use crate::{Beat, CourseLane, Slide, SlideBody};

const MOST_BEATS: usize = 6;
/// Finding the best merge compares all the stretches, so more than this are first merged two by two.
const MOST_COMPARED: usize = 200;

/// Some turns in a row, and each thing done in them.
struct Stretch {
    turns: Range<usize>,
    captions: Vec<TurnCaption>,
    /// The same, for looking up.
    known: HashSet<TurnCaption>,
    is_key: bool,
}

impl Stretch {
    fn of_turn(turn: usize, caption: TurnCaption, is_key: bool) -> Self {
        Self {
            turns: turn..turn + 1,
            known: HashSet::from([caption.clone()]),
            captions: vec![caption],
            is_key,
        }
    }

    fn absorb(&mut self, next: Self) {
        self.turns.end = next.turns.end;
        self.captions.extend(next.captions.into_iter().filter(|caption| self.known.insert(caption.clone())));
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TurnCaption {
    words: String,
    asks_helpers: bool,
    leaves_out_text: bool,
}

pub(super) fn slide(attempts: &[StoryRun], scenes: &[Scene], diff: Option<&Diff>) -> Option<Slide> {
    if attempts.iter().all(|attempt| attempt.run.steps.len() < 2) {
        return None;
    }
    let lanes =
        attempts.iter().enumerate().filter(|(_, attempt)| attempt.is_logged()).map(|(side, attempt)| {
            let key =
                scenes.iter().find_map(|scene| Some((scene, scene.steps[side].as_ref()?.numbers().first()?)));
            let cause =
                key.and_then(|(scene, _)| attempt.causes.first().filter(|_| scene.causes_of.contains(&side)));
            CourseLane {
                attempt: attempt.card.clone(),
                beats: beats(attempt, key.map(|(_, turn)| *turn as usize - 1), cause),
            }
        });
    let unlogged = those(attempts, |attempt| !attempt.is_logged());
    Some(Slide {
        kicker: "Turn by turn".into(),
        heading: heading(attempts, scenes),
        body: SlideBody::Course { lanes: lanes.collect() },
        small_print: sentences([
            unlogged.map(|who| format!("The turns of {who} were not recorded.")),
            scripted(attempts),
        ]),
        notes: diff.map_or("A turn is one root step.".into(), |diff| diff.summary.clone()),
        ..Slide::default()
    })
}

fn heading(attempts: &[StoryRun], scenes: &[Scene]) -> String {
    let length = |it: &StoryRun| match it.used_its_cap() {
        true => format!("used up all {}", counted(it.turns(), "turn")),
        false => format!("took {}", counted(it.turns(), "turn")),
    };
    let logged = Vec::from_iter(attempts.iter().filter(|attempt| attempt.is_logged()));
    let [a, b] = logged[..] else { return format!("{} {}.", logged[0].subject(), length(logged[0])) };
    if let Some(&[side]) = scenes.first().map(|scene| &scene.causes_of[..]) {
        let (loser, other) = (&attempts[side], &attempts[1 - side]);
        let is_late = early_answer(loser)
            .is_some_and(|it| it.is_stored && it.step.numbers()[0] as usize == loser.turns());
        if is_late && loser.ran_out() && other.is_right() && !other.ran_out() {
            return "Both found the answer. Only one had a turn left to hand it in.".into();
        }
    }
    let [first_a, first_b] = [a, b].map(|it| lay_caption(it, &Actions::default(), &it.run, &it.run.steps[0]));
    let start = if first_a == first_b { "They start alike. " } else { "" };
    match (length(a), length(b)) {
        (a, b) if a == b => format!("{start}Each {a}."),
        (a, b) => format!("{start}The first {a}; the second {b}."),
    }
}

/// `cause` is what the `key` turn is marked for, if it is that.
fn beats(attempt: &StoryRun, key: Option<usize>, cause: Option<&Cause>) -> Vec<Beat> {
    let found = early_answer(attempt).map(|it| (it.step.numbers()[0] as usize - 1, it.is_stored));
    let actions = Actions::default();
    let mut stretches: Vec<Stretch> = Vec::new();
    for (turn, step) in attempt.run.steps.iter().enumerate() {
        let is_key = key == Some(turn);
        let words = match (
            lay_caption(attempt, &actions, &attempt.run, step),
            found.filter(|(at, _)| *at == turn && step.answer.is_none()),
        ) {
            (_, Some((_, true))) if step.calls().next().is_none() => "Notes down the right answer".to_owned(),
            (words, Some(_)) if is_key => format!("{words}; the right answer comes up"),
            (words, _) => words,
        };
        let words = match cause.filter(|_| is_key) {
            Some(cause) => {
                let what = if cause.basis == CauseBasis::Label { "The cause" } else { "Likeliest cause" };
                format!("{words}. {what}: “{}”", cause.lay_title())
            }
            None => words,
        };
        let asks_helpers = step.calls().next().is_some() && !step.calls_are_guessed && !step.forced;
        let leaves_out_text = attempt.upheld(outcome(&attempt.run, step)) == Outcome::Starved;
        let caption = TurnCaption { words, asks_helpers, leaves_out_text };
        match stretches.last_mut().filter(|last| last.captions[0] == caption) {
            Some(last) => (last.turns.end, last.is_key) = (turn + 1, last.is_key || is_key),
            None => stretches.push(Stretch::of_turn(turn, caption, is_key)),
        }
    }
    merged(stretches).into_iter().map(|stretch| beat(attempt, stretch)).collect()
}

/// The first, the last and the key one stay by themselves.
fn merged(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    while stretches.len() > MOST_COMPARED {
        let last = stretches.len() - 1;
        for (at, next) in std::mem::take(&mut stretches).into_iter().enumerate() {
            let is_free = at.is_multiple_of(2) && at < last && !next.is_key;
            match stretches.last_mut().filter(|kept| is_free && !kept.is_key) {
                Some(kept) => kept.absorb(next),
                None => stretches.push(next),
            }
        }
    }
    while stretches.len() > MOST_BEATS {
        let free = (1..stretches.len() - 2).filter(|at| !stretches[*at].is_key && !stretches[at + 1].is_key);
        let variety = |at: &usize| stretches[*at].known.union(&stretches[at + 1].known).count();
        let Some(at) = free.rev().min_by_key(variety) else { break };
        let next = stretches.remove(at + 1);
        stretches[at].absorb(next);
    }
    stretches
}

/// The requests of several turns are told once, and counted together.
fn with_all_requests(attempt: &StoryRun, turns: &Range<usize>, captions: Vec<TurnCaption>) -> Vec<String> {
    let calls = Vec::from_iter(attempt.run.steps[turns.clone()].iter().map(|step| step.calls().count()));
    let several_ask = calls.iter().filter(|it| **it > 0).count() > 1;
    let Some(first) = captions.iter().position(|caption| caption.asks_helpers).filter(|_| several_ask) else {
        return captions.into_iter().map(|caption| caption.words).collect();
    };
    let leaves_out = captions.iter().any(|caption| caption.leaves_out_text);
    let sequel = if leaves_out { ", at times leaving out the text" } else { "" };
    let mut words = Vec::from_iter(captions.into_iter().filter(|it| !it.asks_helpers).map(|it| it.words));
    words.insert(first, format!("Asks {} in all{sequel}", counted(calls.iter().sum(), "helper")));
    words
}

fn beat(attempt: &StoryRun, Stretch { turns, captions, is_key, .. }: Stretch) -> Beat {
    let captions = with_all_requests(attempt, &turns, captions);
    let text = match &captions[..] {
        [caption] => caption.clone(),
        [first, second] => format!("{first}; {}", lowered(second)),
        _ => format!("{}, and more", captions[0]),
    };
    let label = match turns.len() {
        _ if turns.start >= attempt.turns() && attempt.turns() > 0 => {
            format!("After turn {}", attempt.turns())
        }
        1 => format!("Turn {}", turns.end),
        _ => format!("Turns {}–{}", turns.start + 1, turns.end),
    };
    Beat { text, turns: label, is_key, source: attempt.source(Some(StepPath::default().child(turns.start))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_of_turns_become_a_few_beats_around_the_key_one() {
        let stretch = |turn: usize| {
            let caption =
                TurnCaption { words: turn.to_string(), asks_helpers: false, leaves_out_text: false };
            Stretch::of_turn(turn, caption, turn == 700)
        };
        let turns = Vec::from_iter(merged((0..1001).map(stretch).collect()).into_iter().map(|it| it.turns));
        assert_eq!(turns.len(), MOST_BEATS);
        assert!(turns.windows(2).all(|pair| pair[0].end == pair[1].start));
        assert!([0..1, 700..701, 1000..1001].iter().all(|alone| turns.contains(alone)), "{turns:?}");
    }
}
