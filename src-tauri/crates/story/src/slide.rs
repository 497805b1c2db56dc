//! A story as it is stored. It holds its own words and numbers, so it reads the same whatever is imported later.

use fathom_redact::Secret;
use fathom_report::Figure;
use fathom_trace::text::Segment;
use fathom_trace::{Span, StepPath};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{DocumentMap, ReadingPanel};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Story {
    pub title: String,
    pub slides: Vec<Slide>,
    /// Blanked out wherever it occurs, in any case and spacing.
    pub hidden_text: Vec<String>,
    /// The ids of blanks that are shown after all.
    #[serde(default)]
    pub restored: Vec<String>,
    /// What its quotes hold of their runs' secrets. A cut may have taken what shows them to be such.
    #[serde(default)]
    pub secrets: Vec<Secret>,
}

/// An empty text is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Slide {
    /// A small line above the heading.
    pub kicker: String,
    pub heading: String,
    pub text: String,
    pub body: SlideBody,
    /// What the slide does not show, or cannot claim.
    pub small_print: String,
    /// For the speaker alone. They are never exported.
    pub notes: String,
    pub hidden: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SlideBody {
    #[default]
    Words,
    /// Quotes, large, in one column for each run: the question, the evidence, a step.
    Quotes {
        panels: Vec<QuotePanel>,
    },
    /// What each run did, as a row of a few boxes.
    Course {
        lanes: Vec<CourseLane>,
    },
    /// Who asked whom.
    Helpers {
        trees: Vec<HelperTree>,
    },
    /// What each model was shown of the document.
    Reading {
        panels: Vec<ReadingPanel>,
    },
    Endings {
        endings: Vec<RunEnding>,
    },
    /// How typical it is.
    Tally {
        rows: Vec<TallyRow>,
    },
    Figure {
        /// Opaque to the window, which passes it back untouched.
        #[specta(type = ())]
        figure: Option<Box<Figure>>,
        /// They are drawn afresh whenever the story is read, and never stored.
        drawings: Option<FigureDrawings>,
    },
    Gallery {
        cards: Vec<GalleryCard>,
    },
    Replay {
        tracks: Vec<Track>,
    },
}

/// SVG for a light and a dark page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct FigureDrawings {
    pub wide: [String; 2],
    /// For a phone held upright, on which a wide one's labels would shrink.
    pub narrow: [String; 2],
}

/// A run as the story calls it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Attempt {
    /// "Second attempt (depth 2)"
    pub name: String,
    /// Its condition's place in the palette.
    pub colour: u32,
    pub verdict: StoryVerdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum StoryVerdict {
    Right,
    Wrong,
    Partly,
    Unscored,
}

/// Where something on a slide stands in the study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Source {
    pub run: String,
    pub step: Option<StepPath>,
    pub span: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Quote {
    /// "What the helper was sent"
    pub caption: String,
    /// As logged, with … where it is cut. The telling part is marked.
    pub segments: Vec<Segment>,
    /// It is a program or its output, and is set as such.
    pub is_code: bool,
    /// Null in an exported file, as are all sources.
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct QuotePanel {
    pub attempt: Option<Attempt>,
    pub quotes: Vec<Quote>,
    /// What to see in them.
    pub remark: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct CourseLane {
    pub attempt: Attempt,
    /// At most six.
    pub beats: Vec<Beat>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Beat {
    /// "Reads the document"
    pub text: String,
    /// "Turns 1–3"
    pub turns: String,
    /// The one to look at.
    pub is_key: bool,
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct HelperTree {
    pub attempt: Attempt,
    pub root: Helper,
    pub remark: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Helper {
    /// "Main model", "Helper", or for several alike "12 helpers".
    pub name: String,
    /// "4 turns"
    pub detail: String,
    pub presence: Presence,
    pub helpers: Vec<Helper>,
    pub source: Option<Source>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Worked,
    /// It failed, or was not sent its data.
    Troubled,
    /// It was allowed, and never called.
    Unused,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct RunEnding {
    pub attempt: Attempt,
    /// How it ended, in a sentence.
    pub remark: String,
    pub answer: Option<Quote>,
    /// Names and values: time, turns, cost.
    pub facts: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TallyRow {
    pub text: String,
    pub count: u32,
    pub of: u32,
    /// A condition's colour; null for a neutral one.
    pub colour: Option<u32>,
    /// The story's own runs are among those counted.
    pub is_key: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct GalleryCard {
    pub title: String,
    /// Model, task and time.
    pub detail: String,
    pub quote: Quote,
}

/// One run on its logged clock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Track {
    pub attempt: Attempt,
    pub seconds: f64,
    /// By start.
    pub moments: Vec<Moment>,
    /// It fills in as the clock runs.
    #[serde(default)]
    pub map: Option<DocumentMap>,
    /// What the clock and the token counter leave out or estimate.
    pub small_print: String,
}

/// A turn, or a helper's work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Moment {
    /// 0 for the main model, 1 for its helpers, 2 for theirs.
    pub level: u32,
    /// Moments that overlap on one level have lanes of their own, from 0.
    pub lane: u32,
    /// The place in `moments` of the turn that asked for it.
    pub parent: Option<u32>,
    pub start: f64,
    pub seconds: f64,
    pub text: String,
    pub is_troubled: bool,
    /// Its own, counted when it ends; null where they were not logged.
    pub tokens: Option<u64>,
    pub source: Option<Source>,
}
