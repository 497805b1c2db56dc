//! What each model was shown of the document.

use fathom_analysis::reading_map::{Block, BlockKind, Landmark, LandmarkKind, ReadingMap};
use fathom_analysis::timeline::Bar;
use fathom_analysis::words::{capitalised, lowered, percent, whole_percent};
use fathom_trace::StepPath;
use fathom_trace::text::counted;

use super::story_run::{StoryRun, scripted, those};
use super::words::sentences;
use crate::{DocumentMap, DocumentMark, DocumentPart, DocumentRow, PartKind, ReadingPanel, Slide, SlideBody};

/// A share from this one up is the whole, less a few line breaks.
const ALL: f64 = 0.995;
/// Less than this of a passage may lack what matters.
const MOST: f64 = 0.9;
/// Less than this of a passage is a stray word of it.
const SOME: f64 = 0.05;
/// More marks than this would hide the map.
const MOST_PLACES: usize = 8;

/// None if no log can tell, or if there is nothing to see: the main model was shown it all, and no helper any.
pub(super) fn slide(attempts: &[StoryRun]) -> Option<Slide> {
    let mapped = Vec::from_iter(attempts.iter().filter_map(|it| Some((it, it.reading.as_ref()?))));
    mapped.iter().find(|(_, map)| is_telling(map))?;
    let panel = |(attempt, map): &(&StoryRun, &ReadingMap)| ReadingPanel {
        attempt: attempt.card.clone(),
        map: draw(attempt, map, &[]),
        remark: sentences(landmarks(attempt).iter().map(|it| Some(exposure(attempt, map, it)))),
    };
    let of = |holds: fn(&ReadingMap) -> bool| those(attempts, |it| it.reading.as_ref().is_some_and(holds));
    let is_guessed = mapped.iter().any(|(_, map)| map.question.as_ref().is_some_and(|it| it.is_guess));
    Some(Slide {
        kicker: "What was shown".into(),
        heading: heading(attempts, &mapped),
        text: "A model sees only the parts of the document that it asks for, and a helper only what it is sent. Each bar is the whole document, from its start to its end.".into(),
        body: SlideBody::Reading { panels: mapped.iter().map(panel).collect() },
        small_print: sentences([
            Some("A command can search or count text that is not shown to a model, so a gap matters only where no command has looked.".into()),
            of(|map| map.is_estimate).map(|who| format!("The map of {who} is an estimate.")),
            of(|map| map.seen_share.is_none()).map(|who| format!("The log of {who} lacks requests to helpers, which may have been shown more.")),
            is_guessed.then(|| "The question’s place is a guess.".into()),
            those(attempts, |it| it.reading.is_none()).map(|who| format!("The record of {who} cannot tell what was shown.")),
            scripted(attempts),
        ]),
        notes: sentences(mapped.iter().flat_map(|(_, map)| &map.caveats).map(|it| Some((*it).to_owned()))),
        hidden: false,
    })
}

pub(super) fn is_telling(map: &ReadingMap) -> bool {
    map.root_share < ALL || !map.helpers.is_empty()
}

fn heading(attempts: &[StoryRun], mapped: &[(&StoryRun, &ReadingMap)]) -> String {
    let told = |(attempt, _): &(&StoryRun, &ReadingMap)| {
        let sentence = missed(attempt).filter(|_| !attempt.is_right())?;
        let is_shared = attempts.iter().all(|other| missed(other).as_ref() == Some(&sentence));
        Some(match is_shared {
            true => sentence,
            false => format!("In {}, {}", attempt.noun, lowered(&sentence)),
        })
    };
    let extent = |map: &ReadingMap| match map.seen_share {
        Some(share) => in_words(map, share),
        None => format!("at least {}", in_words(map, map.root_share)),
    };
    mapped.iter().find_map(told).unwrap_or_else(|| match mapped {
        [(_, a), (_, b)] if extent(a) != extent(b) => {
            format!(
                "In the first, {} of the document was shown to a model. In the second, {}.",
                extent(a),
                extent(b)
            )
        }
        [(_, map), _] => format!("In each, {} of the document was shown to a model.", extent(map)),
        _ if attempts.len() > 1 => {
            format!("In {}, {} of the document was shown to a model.", mapped[0].0.noun, extent(mapped[0].1))
        }
        _ => format!("{} of the document was shown to a model.", capitalised(&extent(mapped[0].1))),
    })
}

fn in_words(map: &ReadingMap, share: f64) -> String {
    let about = if map.is_estimate { "about " } else { "" };
    match share {
        0.0 if map.is_estimate => "perhaps none".into(),
        0.0 => "none".into(),
        ALL.. => format!("{about}all"),
        ..0.1 => format!("{about}{}", percent(share)),
        _ => format!("{about}{}", whole_percent(share)),
    }
}

/// The question, then the passages that a reviewer marked, or else the one with the right answer.
fn landmarks(attempt: &StoryRun) -> Vec<Landmark> {
    let Some(map) = &attempt.reading else { return Vec::new() };
    map.question.iter().cloned().chain(map.least_seen_passage(&attempt.run, &attempt.evidence)).collect()
}

fn name(map: &ReadingMap, landmark: &Landmark) -> &'static str {
    match landmark.kind {
        LandmarkKind::Question => "The question",
        LandmarkKind::Expected if map.expected.len() > 1 => "A passage with part of the right answer",
        LandmarkKind::Expected => "The passage with the right answer",
        LandmarkKind::Evidence => "A passage that a reviewer marked",
    }
}

/// Whether the log is full enough to say that a passage did not reach a model.
fn can_deny(map: &ReadingMap, landmark: &Landmark) -> bool {
    map.seen_share.is_some() && (landmark.kind != LandmarkKind::Question || map.knows_first_prompt)
}

/// A sentence, if the question or the passage that counts was shown to no model.
pub(super) fn missed(attempt: &StoryRun) -> Option<String> {
    let map = attempt.reading.as_ref()?;
    let landmark = landmarks(attempt).into_iter().find(|it| !it.is_shown() && can_deny(map, it))?;
    let hedge = if map.is_estimate || landmark.is_guess { " probably" } else { "" };
    let name = name(map, &landmark);
    let subject =
        if landmark.root_share >= SOME { format!("Most of {}", name.to_lowercase()) } else { name.into() };
    Some(format!("{subject} was{hedge} not shown to any model."))
}

fn exposure(attempt: &StoryRun, map: &ReadingMap, landmark: &Landmark) -> String {
    let (name, helpers) = (name(map, landmark), counted(landmark.helpers.len(), "helper"));
    let part = (landmark.root_share >= SOME).then(|| whole_percent(landmark.root_share));
    let seen = match (&landmark.root_step, part) {
        (Some(step), _) if step.is_empty() => {
            return format!("{name} was shown to the main model at the start.");
        }
        (Some(_), _) if map.is_passed_on(landmark) => return format!("{name} was shown to {helpers}."),
        (Some(step), Some(part)) if landmark.root_share < MOST => {
            return format!(
                "Only {part} of {} was shown to the main model, {}.",
                name.to_lowercase(),
                attempt.when(step)
            );
        }
        (Some(step), _) => return format!("{name} was shown to the main model {}.", attempt.when(step)),
        (None, Some(part)) if landmark.helpers.is_empty() => {
            format!("Only {part} of {} was shown to the main model.", name.to_lowercase())
        }
        (None, Some(part)) => {
            format!("{name} was shown to {helpers}, and only {part} of it to the main model.")
        }
        _ if !landmark.helpers.is_empty() => format!("{name} was shown to {helpers}."),
        _ if can_deny(map, landmark) => format!("{name} reached no model."),
        _ => format!("The log does not show {} reaching a model.", name.to_lowercase()),
    };
    let cut = landmark.cut_steps.first().map(|step| {
        format!(
            "The main model asked for it {}, but what came back was too long, and that part was cut.",
            attempt.when(step)
        )
    });
    let failed =
        landmark.failed_call.as_ref().map(|_| "It was sent to a helper, but that request failed.".into());
    sentences([Some(seen), cut, failed])
}

/// With a replay's `bars`, each part also has the time at which it was shown.
pub(super) fn draw(attempt: &StoryRun, map: &ReadingMap, bars: &[Bar]) -> DocumentMap {
    let place = |offset: u32| (f64::from(offset) / f64::from(map.characters) * 1e4).round() / 1e4;
    let part = |block: &Block| {
        let kind = match block.kind {
            BlockKind::Shown => PartKind::Shown,
            BlockKind::Cut => PartKind::Cut,
            BlockKind::Failed => PartKind::Failed,
            BlockKind::Unread | BlockKind::Given | BlockKind::Unseen => return None,
        };
        let seconds = block.path.as_ref().map_or(Some(0.0), |path| shown_at(path, bars));
        Some(DocumentPart { start: place(block.start), end: place(block.end), kind, seconds })
    };
    let lanes = map.view(&attempt.run, &[]).lanes;
    let row = |name: String, of_helpers: bool, share: f64| {
        let lanes = lanes.iter().filter(|lane| lane.level.is_some_and(|level| (level > 0) == of_helpers));
        let mut parts = Vec::from_iter(lanes.flat_map(|lane| &lane.blocks).filter_map(part));
        // Later ones are drawn on top.
        parts.sort_by_key(|it| it.kind == PartKind::Shown);
        DocumentRow { name, share: format!("Shown {}", in_words(map, share)), parts }
    };
    let mut rows = vec![row("Main model".into(), false, map.root_share)];
    if let calls @ 1.. = attempt.run.sub_call_count() {
        rows.push(row(counted(calls, "helper"), true, map.helper_share()));
    }
    let mark = |landmark: Landmark| DocumentMark {
        text: match landmark.kind {
            LandmarkKind::Question => "The question",
            LandmarkKind::Expected if map.expected.len() > 1 => "Part of the right answer",
            LandmarkKind::Expected => "The right answer",
            LandmarkKind::Evidence => "The marked passage",
        }
        .into(),
        places: landmark.places.iter().take(MOST_PLACES).map(|it| place(it.start.midpoint(it.end))).collect(),
        is_missed: !landmark.is_shown() && can_deny(map, &landmark),
    };
    let length = counted(map.characters as usize, "character");
    DocumentMap { length, rows, marks: landmarks(attempt).into_iter().map(mark).collect() }
}

/// A request is shown as it starts, and a turn's result as the turn ends.
fn shown_at(path: &StepPath, bars: &[Bar]) -> Option<f64> {
    match bars.iter().find(|bar| bar.path == *path) {
        Some(bar) if path.is_step() => Some(bar.start + bar.seconds),
        Some(bar) => Some(bar.start),
        None => shown_at(&path.parent().filter(|parent| !parent.is_empty())?, bars),
    }
}
