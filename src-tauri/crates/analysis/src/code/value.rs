//! What is known of a value without running the code.

use std::ops::{BitOr, BitOrAssign, Range};
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Value {
    pub content: Content,
    pub origin: Origin,
    /// The variable that it is, or is a part, a size or a copy of: `rows`, of `len(rows)` or `rows[0]`.
    pub variable: Option<Arc<str>>,
    /// The step, counted from 0, whose code last worked on it. Copying and formatting are not work.
    /// None for what is written out in the code, and for the context itself.
    pub made_in: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Content {
    #[default]
    Unknown,
    Number(i64),
    /// Each whole number of a span in turn, as `range(3, 8)` gives.
    Numbers(Span),
    /// A string that is written out in the code, with its escapes as written.
    Text(Arc<str>),
    /// A list, tuple or set of such strings, or a dict of such lists.
    Texts(Arc<[Arc<str>]>),
    /// Any one of them, as in a loop over them.
    OneOf(Arc<[Arc<str>]>),
    /// A compiled regular expression.
    Pattern(Arc<str>),
    /// The context or a part of it, word for word but for case and the space at its ends.
    Context(Part),
    /// All the pieces into which the context was split.
    Pieces(Split),
    /// The length of something, and the number where it is known.
    Size(Option<i64>),
    /// The type or the keys of something.
    Type,
}

/// What a value was worked out from, through any number of variables, conditions and cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    /// The context's text. Its size or type alone does not count.
    pub context: bool,
    /// All of that text, and not only a slice.
    pub whole_context: bool,
    pub context_size: bool,
    /// A helper's reply.
    pub helper: bool,
    /// The result of one of the task's tools.
    pub tool: bool,
    /// The result of a search.
    pub search: bool,
    /// The counter of a loop.
    pub counter: bool,
}

/// Which part of the context.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Whole,
    Characters(Span),
    Lines(Span),
    /// Of a context that is a list.
    Items(Span),
    /// Of a context that is a dict.
    Field(Arc<str>),
    /// Its bounds are worked out as the code runs.
    Unknown,
}

/// As in a Python slice: counted from 0, without its end, and from the far end if negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub start: i64,
    /// None runs to the end.
    pub end: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// Into pieces of one length.
    Characters,
    Lines,
    /// At a separator or a regular expression.
    Pattern,
    /// A context that is a list, into its items or batches of them.
    Items,
}

impl Span {
    pub(super) const ALL: Self = Self { start: 0, end: None };

    /// The span within something of this length.
    pub fn within(self, length: usize) -> Range<usize> {
        let place = |at: i64| match usize::try_from(at) {
            Ok(at) => at.min(length),
            Err(_) => length.saturating_sub(at.unsigned_abs() as usize),
        };
        let start = place(self.start);
        start..self.end.map_or(length, place).max(start)
    }

    /// The span that `inner` takes of this one. None if that depends on the length.
    pub(super) fn narrowed(self, inner: Self) -> Option<Self> {
        if self == Self::ALL {
            return Some(inner);
        }
        if [self.start, inner.start].into_iter().chain(self.end).chain(inner.end).any(|at| at < 0) {
            return None;
        }
        let inner_end = inner.end.map(|end| end.saturating_add(self.start));
        Some(Self {
            start: self.start.saturating_add(inner.start),
            end: self.end.into_iter().chain(inner_end).min(),
        })
    }
}

impl Origin {
    /// Whether anything from outside the code went into it.
    pub fn is_data(self) -> bool {
        self.context || self.helper || self.tool
    }
}

impl BitOr for Origin {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            context: self.context || other.context,
            whole_context: self.whole_context || other.whole_context,
            context_size: self.context_size || other.context_size,
            helper: self.helper || other.helper,
            tool: self.tool || other.tool,
            search: self.search || other.search,
            counter: self.counter || other.counter,
        }
    }
}

impl BitOrAssign for Origin {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl From<Content> for Value {
    fn from(content: Content) -> Self {
        Self { content, ..Self::default() }
    }
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<i64> {
        if let Content::Number(number) | Content::Size(Some(number)) = self.content {
            Some(number)
        } else {
            None
        }
    }

    /// The part of the context that it holds word for word.
    pub fn part(&self) -> Option<&Part> {
        if let Content::Context(part) = &self.content { Some(part) } else { None }
    }

    /// Whether it is text of the context, in one piece or many.
    pub fn is_context_text(&self) -> bool {
        matches!(self.content, Content::Context(_) | Content::Pieces(_))
    }

    pub(super) fn counter() -> Self {
        Self { origin: Origin { counter: true, ..Origin::default() }, ..Self::default() }
    }

    pub(super) fn is_string(&self) -> bool {
        matches!(self.content, Content::Text(_) | Content::Context(_))
    }

    pub(super) fn is_empty_list(&self) -> bool {
        matches!(&self.content, Content::Texts(texts) if texts.is_empty())
    }

    pub(super) fn holding(self, content: Content) -> Self {
        Self { content, ..self }
    }

    /// Something in it, or made of it, with no telling what.
    pub(super) fn blurred(self) -> Self {
        let content = if self.is_context_text() { Content::Context(Part::Unknown) } else { Content::Unknown };
        self.holding(content)
    }

    /// What the variable of a loop over it holds, taking all the rounds together.
    pub(super) fn element(self) -> Self {
        match self.content.clone() {
            Content::Texts(texts) | Content::OneOf(texts) => self.holding(Content::OneOf(texts)),
            Content::Pieces(Split::Lines) => self.holding(Content::Context(Part::Lines(Span::ALL))),
            Content::Context(Part::Lines(_) | Part::Items(_)) | Content::Numbers(_) => self,
            _ => self.blurred(),
        }
    }

    /// A text or a collection that merely holds `values`.
    pub(super) fn gathering<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        values.into_iter().fold(Self::default(), |whole, value| Self {
            origin: whole.origin | value.origin,
            made_in: whole.made_in.max(value.made_in),
            ..whole
        })
    }

    /// A value that is this or `other`, as after a branch.
    pub(super) fn or(self, other: &Self) -> Self {
        let content = match (self.content, &other.content) {
            (own, others) if own == *others => own,
            (Content::Context(_), Content::Context(_)) => Content::Context(Part::Unknown),
            // A list that was empty until parts of the context were put in it.
            (Content::Context(_), Content::Texts(texts)) if texts.is_empty() => {
                Content::Context(Part::Unknown)
            }
            _ => Content::Unknown,
        };
        Self {
            content,
            origin: self.origin | other.origin,
            variable: self.variable.or_else(|| other.variable.clone()),
            made_in: self.made_in.max(other.made_in),
        }
    }
}
