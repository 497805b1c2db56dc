//! The reading map as it is drawn: a lane for the root, and one for each round or level of helpers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fathom_trace::text::{counted, grouped};
use fathom_trace::{EvidencePassage, Run, StepPath};
use serde::Serialize;
use specta::Type;

use super::ranges::RangeSet;
use super::trail::{exposure, landmark_name};
use super::{Landmark, LandmarkKind, ReadingMap, Stretch};
use crate::words::{capitalised, percent, whole_percent};

/// Stretches that lie closer than this part of the input are drawn as one.
const RESOLUTION: u32 = 500;
/// With more rounds of helpers than this, each level has one lane.
const MOST_ROUNDS: usize = 3;

/// Offsets count characters.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReadingView {
    pub characters: u32,
    pub root_share: f64,
    /// Null if the log lacks sub-calls.
    pub seen_share: Option<f64>,
    pub lanes: Vec<Lane>,
    pub marks: Vec<MapMark>,
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Lane {
    pub title: String,
    /// Null for the lane of what no model was shown.
    pub level: Option<u32>,
    pub summary: String,
    /// In order of place. No two overlap: a character belongs to the step or call that first showed it.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Block {
    pub start: u32,
    pub end: u32,
    /// Fewer than its width, if it stands for scattered lines.
    pub characters: u32,
    pub kind: BlockKind,
    /// Null for the first prompt, and for what no model was shown.
    pub path: Option<StepPath>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Shown,
    Cut,
    /// Printed at a last step.
    Unread,
    Failed,
    /// Handed to a nested run, which did not print it.
    Given,
    Unseen,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MapMark {
    pub kind: LandmarkKind,
    pub start: u32,
    pub end: u32,
    pub title: String,
    /// Who was shown it.
    pub sentence: String,
    /// Some model was.
    pub is_shown: bool,
    /// Of evidence, as it was marked.
    pub quote: Option<String>,
}

type Layers<'a> = Vec<(BlockKind, &'a Stretch)>;

impl ReadingMap {
    pub fn view(&self, run: &Run, evidence: &[EvidencePassage]) -> ReadingView {
        let (root, helpers): (Layers, Layers) = self.layers().partition(|(_, it)| it.level() == 0);
        let mut lanes = vec![self.lane("Main model".into(), 0, &root, 0)];
        lanes.extend(self.helper_lanes(run, helpers));
        if self.seen_share.is_some() && !self.unseen().is_empty() && lanes.len() > 1 {
            lanes.push(self.unseen_lane());
        }
        let own = self.question.iter().chain(&self.expected).flat_map(|it| self.marks(run, it, None));
        let marked =
            evidence.iter().filter_map(|it| Some(self.marks(run, &self.evidence(run, it)?, Some(it))));
        ReadingView {
            characters: self.characters,
            root_share: self.root_share,
            seen_share: self.seen_share,
            lanes,
            marks: own.chain(marked.flatten()).collect(),
            caveats: self.caveats.iter().map(|it| (*it).to_owned()).collect(),
        }
    }

    /// An earlier one hides a later one.
    fn layers(&self) -> impl Iterator<Item = (BlockKind, &Stretch)> {
        let lists = [
            (BlockKind::Shown, &self.root),
            (BlockKind::Shown, &self.helpers),
            (BlockKind::Failed, &self.failed),
            (BlockKind::Cut, &self.cut),
            (BlockKind::Unread, &self.unread),
            (BlockKind::Given, &self.given),
        ];
        lists.into_iter().flat_map(|(kind, list)| list.iter().map(move |stretch| (kind, stretch)))
    }

    fn helper_lanes(&self, run: &Run, layers: Layers) -> Vec<Lane> {
        let rounds = BTreeSet::from_iter(layers.iter().map(|(_, it)| (it.level(), it.path.numbers()[0])));
        let steps = BTreeSet::from_iter(rounds.iter().map(|(_, step)| step));
        let is_by_round = steps.len() > 1 && rounds.len() <= MOST_ROUNDS;
        let key = |path: &StepPath| (path.level(), is_by_round.then(|| path.numbers()[0]));
        // How many calls each lane has, how many of them failed, and what they were sent.
        let mut lanes = BTreeMap::<_, (usize, usize, Layers)>::new();
        for (path, step) in run.walk() {
            for call in step.calls() {
                let (calls, failures, _) = lanes.entry(key(&path.child(0))).or_default();
                (*calls, *failures) = (*calls + 1, *failures + usize::from(call.error.is_some()));
            }
        }
        layers.into_iter().for_each(|layer| lanes.entry(key(&layer.1.path)).or_default().2.push(layer));
        lanes.retain(|_, (.., layers)| !is_by_round || !layers.is_empty());
        let lane =
            |((level, step), (calls, failures, layers)): ((usize, Option<u32>), (usize, usize, Layers))| {
                let parts = [
                    Some(counted(calls, "helper")),
                    (level > 1).then(|| format!("level {level}")),
                    step.map(|step| format!("step {step}")),
                ];
                self.lane(Vec::from_iter(parts.into_iter().flatten()).join(", "), level, &layers, failures)
            };
        lanes.into_iter().map(lane).collect()
    }

    fn lane(&self, title: String, level: usize, layers: &Layers, failures: usize) -> Lane {
        let (mut drawn, mut blocks) = (RangeSet::default(), Vec::new());
        for (kind, stretch) in layers {
            let path = Some(&stretch.path).filter(|path| !path.is_empty());
            blocks.extend(drawn.insert(stretch.range()).into_iter().map(|part| block(part, *kind, path)));
        }
        let share = |kind| {
            let characters: u32 = blocks.iter().filter(|it| it.kind == kind).map(|it| it.characters).sum();
            f64::from(characters) / f64::from(self.characters)
        };
        let (shown, cut) =
            (if level == 0 { self.root_share } else { share(BlockKind::Shown) }, share(BlockKind::Cut));
        let parts = [
            // Line breaks between chunks may not have been sent.
            Some(format!(
                "{} shown",
                share_words(if level > 0 && shown > 0.999 {
                    self.seen.share_of(0..self.characters)
                } else {
                    shown
                })
            )),
            (cut >= 0.001).then(|| format!("{} cut", share_words(cut))),
            (failures > 0).then(|| format!("{} failed", grouped(failures))),
        ];
        let summary = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        Lane { title, level: Some(level as u32), summary, blocks: self.merged(blocks) }
    }

    fn unseen_lane(&self) -> Lane {
        let blocks =
            Vec::from_iter(self.unseen().into_iter().map(|part| block(part, BlockKind::Unseen, None)));
        let summary = format!("{} never shown", share_words(1.0 - self.seen.share_of(0..self.characters)));
        Lane { title: "No model".into(), level: None, summary, blocks: self.merged(blocks) }
    }

    fn merged(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let grain = self.characters / RESOLUTION;
        blocks.sort_by_key(|block| block.start);
        blocks.dedup_by(|next, last| {
            let is_near =
                if next.path == last.path { next.start - last.end } else { next.end - last.start } <= grain;
            let joins = is_near && next.kind == last.kind;
            if joins {
                (last.end, last.characters) = (next.end, last.characters + next.characters);
            }
            joins
        });
        blocks
    }

    fn marks(&self, run: &Run, landmark: &Landmark, passage: Option<&EvidencePassage>) -> Vec<MapMark> {
        let title = match landmark.kind {
            LandmarkKind::Question if landmark.is_guess => "Likely the question",
            LandmarkKind::Question => "Question",
            LandmarkKind::Expected => "Expected answer",
            LandmarkKind::Evidence => "Evidence",
        };
        let told = String::from_iter(exposure(self, run, landmark).into_iter().map(|part| part.text));
        let mark = |place: &Range<u32>| MapMark {
            kind: landmark.kind,
            start: place.start,
            end: place.end,
            title: title.into(),
            sentence: capitalised(&format!("{} {told}.", landmark_name(run, landmark))),
            is_shown: landmark.is_shown(),
            quote: passage.map(|it| it.quote.clone()),
        };
        landmark.places.iter().map(mark).collect()
    }
}

fn block(part: Range<u32>, kind: BlockKind, path: Option<&StepPath>) -> Block {
    Block { start: part.start, end: part.end, characters: part.len() as u32, kind, path: path.cloned() }
}

/// "2.9%", "37%".
fn share_words(share: f64) -> String {
    if share < 0.1 { percent(share) } else { whole_percent(share) }
}
