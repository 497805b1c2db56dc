//! How much of the context a step reads, as data and in words.

use std::ops::Range;

use fathom_trace::text::{counted, grouped};

use super::caption::{PRINTS_NOTHING, and_more};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub extent: Extent,
    pub delivery: Delivery,
}

/// How much of the context.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Excerpts { excerpts: Vec<Excerpt>, has_more: bool },
    Part,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Excerpt {
    /// Counted from 0, without its end.
    Range(Unit, Range<usize>),
    Last(Unit, usize),
    /// Of a context that is a dict.
    Field(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Character,
    Line,
    Item,
}

/// What became of a step's output. Only what is shown to the model counts as read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Shown,
    /// The harness left some of it out of the next prompt, or out of the log too.
    Cut,
    /// No turn follows, or the output is not logged.
    Printed,
    NotPrinted,
}

impl Reading {
    pub(super) fn words(&self) -> String {
        let what = match &self.extent {
            Extent::Unknown if self.delivery != Delivery::NotPrinted => "from the context".to_owned(),
            Extent::Whole | Extent::Unknown => "the context".to_owned(),
            Extent::Part => "part of the context".to_owned(),
            Extent::Excerpts { excerpts, has_more } => match (&excerpts[..], has_more) {
                ([only], _) => only.words() + and_more(*has_more),
                (
                    [first @ Excerpt::Range(Unit::Character, _), Excerpt::Range(Unit::Character, second)],
                    false,
                ) => {
                    format!("{} and {} to {}", first.words(), grouped(second.start), grouped(second.end))
                }
                ([first, second], false) => format!("{} and {}", first.words(), second.words()),
                (_, false) => format!("{} of the context", counted(excerpts.len(), "part")),
                (_, true) => "several parts of the context".to_owned(),
            },
        };
        match self.delivery {
            Delivery::Shown => format!("Reads {what}"),
            Delivery::Cut | Delivery::Printed => format!("Prints {what}"),
            Delivery::NotPrinted => format!("Looks at {what}{PRINTS_NOTHING}"),
        }
    }
}

impl Excerpt {
    /// Characters are given as offsets, as in the code and on the reading map. Lines and items are counted from 1.
    fn words(&self) -> String {
        match self {
            Self::Range(Unit::Character, at) => {
                format!("characters {} to {}", grouped(at.start), grouped(at.end))
            }
            Self::Range(unit, at) if at.len() == 1 => format!("{} {}", unit.noun(), grouped(at.end)),
            Self::Range(unit, at) => {
                format!("{}s {} to {}", unit.noun(), grouped(at.start + 1), grouped(at.end))
            }
            Self::Last(unit, 1) => format!("the last {}", unit.noun()),
            Self::Last(unit, count) => format!("the last {}", counted(*count, unit.noun())),
            Self::Field(name) => format!("the context’s “{name}”"),
        }
    }
}

impl Unit {
    fn noun(self) -> &'static str {
        match self {
            Self::Character => "character",
            Self::Line => "line",
            Self::Item => "item",
        }
    }
}
