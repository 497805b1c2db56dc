//! Stories, and pages that open without Fathom.

use fathom_redact::Blank;
use fathom_story::Story;
use fathom_study::{CallNode, DiffView, RunView, StepView};
use fathom_trace::{Place, Span, StepPath};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::FigureKind;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct SavedStory {
    pub id: String,
    /// Saving needs the latest, so that no one's changes are overwritten.
    pub revision: u32,
    pub changed: String,
    pub story: Story,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct StorySummary {
    pub id: String,
    pub title: String,
    /// Those that are not hidden.
    pub slide_count: u32,
    pub changed: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StorySubject {
    Run {
        run: String,
    },
    Pair {
        a: String,
        b: String,
    },
    /// All the runs that match.
    Experiment {
        query: String,
    },
    /// The finding at `place`, from 0, among those of `query`.
    Finding {
        query: String,
        place: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SlideRequest {
    Step {
        run: String,
        step: StepPath,
    },
    Quote {
        run: String,
        span: Span,
    },
    Figure {
        figure: FigureKind,
        query: String,
    },
    /// Labelled runs that match, with this code or any.
    Gallery {
        query: String,
        code: Option<String>,
    },
    /// One run, or two. A re-run that is under way may be among them.
    Replay {
        runs: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageSubject {
    Story {
        id: String,
    },
    Diff {
        a: String,
        b: String,
        #[serde(default)]
        whole_texts: bool,
    },
    /// One run or several; two of one sample come with their diff.
    Runs {
        query: String,
        /// Long texts are held whole, as far as they fit, and not only their openings.
        #[serde(default)]
        whole_texts: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct PageReview {
    pub title: String,
    pub blanks: Vec<Blank>,
    /// How many long texts lack their ends.
    pub cut_texts: u32,
}

/// All that an HTML file holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct PageData {
    pub title: String,
    pub story: Option<Story>,
    pub diff: Option<DiffView>,
    /// With a diff, its two runs in order.
    pub runs: Vec<PageRun>,
    /// Long texts, from their start.
    pub texts: Vec<String>,
    /// How many long texts lack their ends.
    pub cut_texts: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PageRun {
    pub view: RunView,
    /// Every step, nested ones too, with each long text cut to its opening.
    pub steps: Vec<StepView>,
    pub tree: Vec<CallNode>,
    pub held: Vec<HeldText>,
}

/// A text of which the page holds more than the opening.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct HeldText {
    pub place: Place,
    /// Its place among the page's texts.
    pub text: u32,
}
