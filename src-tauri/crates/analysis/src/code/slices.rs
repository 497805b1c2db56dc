//! Which part of the context a slice, an index or a split takes.

use fathom_trace::Sample;

use super::flow::Flow;
use super::syntax::Node;
use super::{Content, Origin, Part, ScanKind, Slice, Span, Split, Value};

/// Lines from no further in than this, to the end, are all of the context but its heading.
const LONGEST_HEADING: i64 = 20;

/// What the log tells of the context. One that it does not hold is taken for a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    Text { characters: Option<usize> },
    List,
    Dict,
}

impl Input {
    pub fn of(sample: &Sample) -> Self {
        match &sample.context {
            Some(context) if context.is_json && context.text.starts_with('[') => Self::List,
            Some(context) if context.is_json => Self::Dict,
            _ => Self::Text { characters: sample.context_chars() },
        }
    }

    pub fn whole() -> Value {
        let origin = Origin { context: true, whole_context: true, ..Origin::default() };
        Value { origin, ..Content::Context(Part::Whole).into() }
    }

    pub fn characters(self) -> Option<usize> {
        if let Self::Text { characters } = self { characters } else { None }
    }
}

impl<'a> Flow<'a> {
    pub(super) fn slice(&mut self, node: &Node, of: &Node<'a>, bounds: [Option<&Node<'a>>; 2]) -> Value {
        let of = self.value(of);
        let [start, end] = bounds.map(|bound| bound.map(|bound| self.value(bound)));
        self.sliced(node, of, [start.as_ref(), end.as_ref()])
    }

    pub(super) fn sliced(&mut self, node: &Node, of: Value, [start, end]: [Option<&Value>; 2]) -> Value {
        let first = start.map_or(Some(0), Value::number);
        let last = end.map_or(Some(None), |end| end.number().map(Some));
        let span = first.zip(last).map(|(start, end)| Span { start, end });
        let bounds = Value::gathering(start.into_iter().chain(end)).origin;
        let is_whole = of.part() == Some(&Part::Whole);
        if is_whole && self.place.in_loop && bounds.counter && !bounds.search {
            let split = if self.input == Input::List { Split::Items } else { Split::Characters };
            let whole_context = (bounds | self.place.control).context_size;
            let over = Value { origin: Origin { whole_context, ..of.origin }, ..of.clone() };
            self.scan(node, ScanKind::Split(split), &over);
        }
        let part = span.and_then(|span| match (&of.content, self.input) {
            (Content::Context(Part::Whole), Input::Text { .. }) => Some(Part::Characters(span)),
            (Content::Context(Part::Whole), Input::List) => Some(Part::Items(span)),
            (Content::Context(Part::Characters(outer)), _) => outer.narrowed(span).map(Part::Characters),
            (Content::Pieces(Split::Lines), _) => Some(Part::Lines(span)),
            _ => None,
        });
        self.taken(node, of, part, bounds)
    }

    pub(super) fn index(&mut self, node: &Node, of: &Node<'a>, index: &Node<'a>) -> Value {
        let (of, index) = (self.value(of), self.value(index));
        self.indexed(node, of, &index)
    }

    pub(super) fn indexed(&mut self, node: &Node, of: Value, index: &Value) -> Value {
        let span = match index.content {
            Content::Numbers(span) => Some(span),
            _ => {
                index.number().map(|start| Span { start, end: start.checked_add(1).filter(|end| *end != 0) })
            }
        };
        let part = match (&of.content, &index.content, self.input) {
            (Content::Context(Part::Whole), Content::Text(key), _) => Some(Part::Field(key.clone())),
            (Content::Context(Part::Whole), _, Input::List) => span.map(Part::Items),
            (Content::Pieces(Split::Lines), ..) => span.map(Part::Lines),
            _ => None,
        };
        self.taken(node, of, part, index.origin)
    }

    fn taken(&mut self, node: &Node, of: Value, part: Option<Part>, bounds: Origin) -> Value {
        if !of.is_context_text() {
            return Value { origin: of.origin | bounds, ..of.blurred() };
        }
        let part = part.unwrap_or(Part::Unknown);
        let whole_context = match &part {
            Part::Characters(span) => {
                self.input.characters().is_some_and(|all| span.within(all).len() >= all - all / 10)
            }
            Part::Lines(span) | Part::Items(span) => {
                span.end.is_none() && (0..=LONGEST_HEADING).contains(&span.start)
            }
            // Bounds that the code works out may lie anywhere, unless they only count a few rounds.
            Part::Unknown if bounds.counter => {
                of.origin.whole_context && (bounds | self.place.control).context_size
            }
            _ => of.origin.whole_context,
        };
        let site = self.site(node);
        self.cell.facts.slices.push(Slice { part: part.clone(), site });
        Value { origin: Origin { whole_context, ..of.origin | bounds }, ..of.holding(Content::Context(part)) }
    }

    /// `separator` is None for white space.
    pub(super) fn split(
        &mut self,
        node: &Node,
        text: &Value,
        separator: Option<&Value>,
        is_limited: bool,
    ) -> Value {
        let split = match separator.map(|separator| &separator.content) {
            Some(Content::Text(text) | Content::Pattern(text))
                if matches!(&**text, r"\n" | r"\r\n" | r"\r?\n") =>
            {
                Split::Lines
            }
            _ => Split::Pattern,
        };
        self.scan(node, ScanKind::Split(split), text);
        let is_whole = text.part() == Some(&Part::Whole) && !is_limited;
        let content = if is_whole { Content::Pieces(split) } else { text.clone().blurred().content };
        self.worked_out([text]).holding(content)
    }

    /// The length of the context itself tells nothing of its text.
    pub(super) fn size(&self, of: Value) -> Value {
        let measured = Origin { context_size: true, ..Origin::default() };
        let (size, origin) = match &of.content {
            Content::Context(Part::Whole) => (self.input.characters(), measured),
            Content::Context(Part::Characters(span)) => {
                (self.input.characters().map(|all| span.within(all).len()), Origin::default())
            }
            _ if of.is_context_text() && of.origin.whole_context => (None, of.origin | measured),
            _ => (None, of.origin),
        };
        Value { origin, ..of.holding(Content::Size(size.map(|size| size as i64))) }
    }
}
