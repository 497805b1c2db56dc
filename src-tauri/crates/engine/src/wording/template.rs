//! A logged text, with slots where it held something that varies.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

use super::stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Question,
    /// At most so many of the context's first characters.
    ContextStart(usize),
    Number {
        count: Count,
        has_commas: bool,
    },
    /// These two name a block of the turn by its index.
    Code(usize),
    Output(usize),
    Stdout {
        is_trimmed: bool,
    },
    Stderr {
        is_trimmed: bool,
    },
    /// The names of the REPL's variables, as a Python list or with only commas between them.
    Names {
        is_list: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Count {
    /// From 1.
    Turn,
    TurnsDone,
    TurnCap,
    /// With this one, and without it.
    TurnsLeft,
    TurnsAfter,
    ContextChars,
    /// From 1.
    Block,
    /// Of an output that is cut.
    DroppedChars,
    OutputChars,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Slot(Slot),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Template(pub Vec<Piece>);

pub type Span = (Range<usize>, Slot);

impl Template {
    /// `text`, with a slot in place of each span. The spans come in order.
    pub fn new(text: &str, spans: impl IntoIterator<Item = Span>) -> Self {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (range, slot) in spans {
            pieces.extend([Piece::Text(text[done..range.start].to_owned()), Piece::Slot(slot)]);
            done = range.end;
        }
        pieces.push(Piece::Text(text[done..].to_owned()));
        pieces.retain(|piece| *piece != Piece::Text(String::new()));
        Self(pieces)
    }

    pub fn text(text: &str) -> Self {
        Self::new(text, [])
    }

    /// The same, with a slot for each span that `find` gives in a stretch of its text.
    pub fn with_slots(self, mut find: impl FnMut(&str) -> Vec<Span>) -> Self {
        let pieces = self.0.into_iter().flat_map(|piece| match piece {
            Piece::Text(text) => Self::new(&text, find(&text)).0,
            slot => vec![slot],
        });
        Self(pieces.collect())
    }

    /// The same, with a slot for each number that `meaning` knows.
    pub fn with_numbers(self, mut meaning: impl FnMut(usize) -> Option<Count>) -> Self {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\b[0-9]{1,3}(?:,[0-9]{3})+\b|\b[0-9]+\b"));
        self.with_slots(|text| {
            let span = |found: regex::Match| {
                let count = meaning(found.as_str().replace(',', "").parse().ok()?)?;
                Some((found.range(), Slot::Number { count, has_commas: found.as_str().contains(',') }))
            };
            NUMBER.find_iter(text).filter_map(span).collect()
        })
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().filter_map(|piece| if let Piece::Slot(slot) = piece { Some(*slot) } else { None })
    }

    pub fn counts(&self, wanted: Count) -> bool {
        self.slots().any(|slot| matches!(slot, Slot::Number { count, .. } if count == wanted))
    }

    /// Its paragraphs that are `wanted`, each in the message that it was in.
    pub fn keeping(&self, wanted: impl Fn(&Self) -> bool) -> Self {
        static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n\n|[\x{FDD0}-\x{FDD3}]"));
        let mut paragraphs = vec![(String::new(), Self::default())];
        let add = |paragraphs: &mut Vec<(String, Self)>, pieces: Vec<Piece>| {
            paragraphs.last_mut().into_iter().for_each(|(_, last)| last.0.extend(pieces.clone()));
        };
        for piece in &self.0 {
            let Piece::Text(text) = piece else {
                add(&mut paragraphs, vec![piece.clone()]);
                continue;
            };
            let mut parts = BREAK.split(text).map(Self::text);
            add(&mut paragraphs, parts.next().unwrap_or_default().0);
            paragraphs.extend(BREAK.find_iter(text).map(|found| found.as_str().to_owned()).zip(parts));
        }
        let (mut pieces, mut marker) = (Vec::new(), None);
        for (lead, paragraph) in paragraphs {
            marker = Some(lead.clone()).filter(|lead| lead.starts_with(stream::is_marker)).or(marker);
            if !paragraph.0.is_empty() && wanted(&paragraph) {
                pieces.push(Piece::Text(marker.take().unwrap_or(lead)));
                pieces.extend(paragraph.0);
            }
        }
        Self(pieces)
    }

    /// A stream. `text` and `number` give what stands in the slots.
    pub fn fill(&self, text: impl Fn(Slot) -> String, number: impl Fn(Count) -> usize) -> String {
        let filled = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Slot(Slot::Number { count, has_commas: false }) => number(*count).to_string(),
            Piece::Slot(Slot::Number { count, has_commas: true }) => {
                fathom_trace::text::grouped(number(*count))
            }
            Piece::Slot(slot) => stream::escaped(&text(*slot)),
        };
        self.0.iter().map(filled).collect()
    }
}

/// The item that occurs most often, and the earliest of those.
pub fn commonest<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counted: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counted.iter_mut().find(|(held, _)| *held == item) {
            Some((_, count)) => *count += 1,
            None => counted.push((item, 1)),
        }
    }
    counted.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// A limit that was measured on a text may be a few characters long, as what follows a cut can match by chance.
pub fn round_limit(measured: usize) -> usize {
    if measured % 50 <= 3 && measured >= 50 { measured - measured % 50 } else { measured }
}
