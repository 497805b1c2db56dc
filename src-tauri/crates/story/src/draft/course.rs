//! What each run did, in a few beats.

use std::ops::Range;

use fathom_analysis::diff::Diff;

use fathom_trace::StepPath;
use fathom_trace::text::counted;

use super::actor::{Actor, scripted, those};
use super::deed::deed;
use super::evidence::Scene;
use super::found::found;
use super::words::{lowered, sentences};
use crate::{Beat, CourseLane, Slide, SlideBody};

const MOST_BEATS: usize = 6;

/// Some turns in a row, and each thing done in them.
struct Stretch {
    turns: Range<usize>,
    deeds: Vec<String>,
    is_key: bool,
}

pub(super) fn slide(cast: &[Actor], scenes: &[Scene], diff: Option<&Diff>) -> Option<Slide> {
    if cast.iter().all(|actor| actor.run.steps.len() < 2) {
        return None;
    }
    let lanes = cast.iter().enumerate().filter(|(_, actor)| actor.is_logged()).map(|(side, actor)| {
        let key = scenes.iter().find_map(|scene| scene.steps[side].as_ref()?.numbers().first());
        CourseLane { attempt: actor.attempt.clone(), beats: beats(actor, key.map(|turn| *turn as usize - 1)) }
    });
    let unlogged = those(cast, |actor| !actor.is_logged());
    Some(Slide {
        kicker: "Turn by turn".into(),
        heading: heading(cast, scenes),
        body: SlideBody::Course { lanes: lanes.collect() },
        small_print: sentences([
            unlogged.map(|who| format!("The turns of {who} were not recorded.")),
            scripted(cast),
        ]),
        notes: diff.map_or("A turn is one root step.".into(), |diff| diff.summary.clone()),
        ..Slide::default()
    })
}

fn heading(cast: &[Actor], scenes: &[Scene]) -> String {
    let length = |it: &Actor| match it.used_its_cap() {
        true => format!("used up all {}", counted(it.turns(), "turn")),
        false => format!("took {}", counted(it.turns(), "turn")),
    };
    let logged = Vec::from_iter(cast.iter().filter(|actor| actor.is_logged()));
    let [a, b] = logged[..] else { return format!("{} {}.", logged[0].subject(), length(logged[0])) };
    if let Some((side, "lost-answer")) = scenes.first().and_then(|scene| scene.about) {
        let (loser, other) = (&cast[side], &cast[1 - side]);
        let is_late =
            found(loser).is_some_and(|it| it.is_held && it.step.numbers()[0] as usize == loser.turns());
        if is_late && loser.ran_out() && other.is_right() && !other.ran_out() {
            return "Both found the answer. Only one had a turn left to hand it in.".into();
        }
    }
    let [first_a, first_b] = [a, b].map(|it| deed(it, &it.run, &it.run.steps[0]));
    let start = if first_a == first_b { "They start alike. " } else { "" };
    match (length(a), length(b)) {
        (a, b) if a == b => format!("{start}Each {a}."),
        (a, b) => format!("{start}The first {a}; the second {b}."),
    }
}

fn beats(actor: &Actor, key: Option<usize>) -> Vec<Beat> {
    let found = found(actor).map(|it| (it.step.numbers()[0] as usize - 1, it.is_held));
    let mut stretches: Vec<Stretch> = Vec::new();
    for (turn, step) in actor.run.steps.iter().enumerate() {
        let is_key = key == Some(turn);
        let deed = match (
            deed(actor, &actor.run, step),
            found.filter(|(at, _)| *at == turn && step.answer.is_none()),
        ) {
            (_, Some((_, true))) if step.calls().next().is_none() => "Notes down the right answer".to_owned(),
            (deed, Some(_)) if is_key => format!("{deed}; the right answer comes up"),
            (deed, _) => deed,
        };
        match stretches.last_mut().filter(|last| last.deeds[0] == deed) {
            Some(last) => (last.turns.end, last.is_key) = (turn + 1, last.is_key || is_key),
            None => stretches.push(Stretch { turns: turn..turn + 1, deeds: vec![deed], is_key }),
        }
    }
    while stretches.len() > MOST_BEATS {
        // The first, the last and the key one stay by themselves.
        let free = (1..stretches.len() - 2).filter(|at| !stretches[*at].is_key && !stretches[at + 1].is_key);
        let variety = |at: &usize| {
            let (a, b) = (&stretches[*at], &stretches[at + 1]);
            a.deeds.len() + b.deeds.iter().filter(|deed| !a.deeds.contains(deed)).count()
        };
        let Some(at) = free.rev().min_by_key(variety) else { break };
        let next = stretches.remove(at + 1);
        let kept = &mut stretches[at];
        kept.turns.end = next.turns.end;
        let new = Vec::from_iter(next.deeds.into_iter().filter(|deed| !kept.deeds.contains(deed)));
        kept.deeds.extend(new);
    }
    stretches.into_iter().map(|stretch| beat(actor, stretch)).collect()
}

/// The requests of several turns are told once, and counted together.
fn with_all_requests(actor: &Actor, turns: &Range<usize>, mut deeds: Vec<String>) -> Vec<String> {
    let calls = Vec::from_iter(actor.run.steps[turns.clone()].iter().map(|step| step.calls().count()));
    let asks = |deed: &String| deed.starts_with("Asks");
    let Some(first) = deeds.iter().position(asks).filter(|_| calls.iter().filter(|it| **it > 0).count() > 1)
    else {
        return deeds;
    };
    let leaves_out = deeds.iter().any(|deed| deed.contains("leaving"));
    let sequel = if leaves_out { ", at times leaving out the text" } else { "" };
    deeds.retain(|deed| !asks(deed));
    deeds.insert(first, format!("Asks {} in all{sequel}", counted(calls.iter().sum(), "helper")));
    deeds
}

fn beat(actor: &Actor, Stretch { turns, deeds, is_key }: Stretch) -> Beat {
    let deeds = with_all_requests(actor, &turns, deeds);
    let text = match &deeds[..] {
        [deed] => deed.clone(),
        [first, second] => format!("{first}; {}", lowered(second)),
        _ => format!("{}, and more", deeds[0]),
    };
    let label = match turns.len() {
        _ if turns.start >= actor.turns() && actor.turns() > 0 => format!("After turn {}", actor.turns()),
        1 => format!("Turn {}", turns.end),
        _ => format!("Turns {}–{}", turns.start + 1, turns.end),
    };
    Beat { text, turns: label, is_key, source: actor.source(Some(StepPath::default().child(turns.start))) }
}
