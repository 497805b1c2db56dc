//! `fathom reading`

use fathom_api::analysis::reading_map::{BlockKind, Lane, ReadingView, Stretch, TrailPart, why_unmapped};
use fathom_api::trace::EvidencePassage;
use fathom_api::trace::text::counted;
use serde_json::{Value, json};

use super::Shell;
use crate::Result;
use crate::arguments::Reading;
use crate::terminal::Tone;

const STRIP_WIDTH: u64 = 50;

pub(super) fn run(shell: &Shell, given: &Reading) -> Result {
    if let Some(quote) = given.evidence.clone() {
        shell.study.mark_evidence(&given.run, EvidencePassage { quote, start: None }, !given.undo, None)?;
    }
    let loaded = shell.study.load(&given.run)?;
    let (map, view, trail) = (loaded.reading_map(), loaded.reading_view(), sentence(&loaded.trail()));
    if shell.json {
        return Ok(shell.terminal.json(&json!({
            "characters": map.map(|map| map.characters),
            "root": map.map(|map| stretches(&map.root)),
            "helpers": map.map(|map| stretches(&map.helpers)),
            "cut": map.map(|map| stretches(&map.cut)),
            "root_share": map.map(|map| map.root_share),
            "seen_share": map.and_then(|map| map.seen_share),
            "marks": view.as_ref().map(|view| &view.marks),
            "caveats": view.as_ref().map(|view| &view.caveats),
            "trail": trail,
            "why_unmapped": why_unmapped(&loaded.run),
        }))?);
    }
    trail.iter().try_for_each(|trail| shell.terminal.line(&format!("{trail}\n")))?;
    match view {
        Some(view) => print(shell, &view, &trail.unwrap_or_default()),
        None => Ok(shell.terminal.line(why_unmapped(&loaded.run).unwrap_or_default())?),
    }
}

pub(super) fn sentence(trail: &[TrailPart]) -> Option<String> {
    (!trail.is_empty()).then(|| trail.iter().map(|part| part.text.as_str()).collect())
}

/// What the root's first prompt held counts as of step 1.
fn stretches(stretches: &[Stretch]) -> Vec<Value> {
    let listed = |it: &Stretch| match it.level() {
        0 if it.path.is_empty() => json!({"start": it.start, "end": it.end, "step": "1"}),
        0 => json!({"start": it.start, "end": it.end, "step": it.path}),
        level => json!({"start": it.start, "end": it.end, "call": it.reader(), "level": level}),
    };
    stretches.iter().map(listed).collect()
}

fn print(shell: &Shell, view: &ReadingView, trail: &str) -> Result {
    let terminal = shell.terminal;
    let width = view.lanes.iter().map(|lane| lane.title.len()).max().unwrap_or_default();
    for lane in &view.lanes {
        let (title, summary) = (format!("{:width$}  ", lane.title), format!("  {}", lane.summary));
        let strip = strip(lane, view.characters);
        terminal.styled(&[(Tone::Plain, &title), (Tone::Accent, &strip), (Tone::Plain, &summary)])?;
    }
    let size = counted(view.characters as usize, "character");
    terminal.styled(&[(
        Tone::Faint,
        &format!("{size}.  █ shown  ▄ in part  ░ printed only  × failed  ─ never shown"),
    )])?;
    let mut sentences = Vec::from_iter(view.marks.iter().map(|mark| &mark.sentence).chain(&view.caveats));
    sentences.dedup();
    sentences.retain(|sentence| !trail.contains(&sentence[1..sentence.len() - 1]));
    if !sentences.is_empty() {
        terminal.line("")?;
    }
    Ok(sentences.into_iter().try_for_each(|sentence| terminal.line(sentence))?)
}

fn strip(lane: &Lane, characters: u32) -> String {
    let cell = |number: u64| {
        let [start, end] = [number, number + 1].map(|at| (u64::from(characters) * at / STRIP_WIDTH) as u32);
        let share = |kinds: &[BlockKind]| {
            let blocks = lane.blocks.iter().filter(|it| kinds.contains(&it.kind));
            let inside: u32 = blocks.map(|it| it.end.min(end).saturating_sub(it.start.max(start))).sum();
            f64::from(inside) / f64::from((end - start).max(1))
        };
        match share(&[BlockKind::Shown]) {
            0.9.. => '█',
            shown if shown > 0.0 => '▄',
            _ if share(&[BlockKind::Failed]) > 0.0 => '×',
            _ if share(&[BlockKind::Cut, BlockKind::Unread]) > 0.0 => '░',
            _ if share(&[BlockKind::Unseen]) >= 0.5 => '─',
            _ => '·',
        }
    };
    (0..STRIP_WIDTH).map(cell).collect()
}
