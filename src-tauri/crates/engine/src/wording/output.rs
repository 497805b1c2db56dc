//! How the model is shown what its code printed.
//!
//! A turn's *frame* is the text around its blocks' outputs, with any echo of their code. A *body* lays out one block's
//! output: what it printed, its error and the names of the variables.

use super::stream::USER;
use super::template::{Count, Piece, Slot, Template, commonest};

/// A block that has run.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub code: String,
    pub stdout: String,
    pub stderr: String,
    pub names: Vec<String>,
}

/// Which parts a block's output has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub stdout: bool,
    pub stderr: bool,
    pub names: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cut {
    /// The characters that are kept from the start, and from the end.
    pub head: usize,
    pub tail: usize,
    pub mark: Template,
    /// It applies to the printed text and to the error apart, and not to the body as a whole.
    pub is_per_stream: bool,
}

/// What logged turns show. Fathom's own wording stands in for the rest.
#[derive(Debug, Clone, Default)]
pub struct OutputWording {
    pub frames: Vec<(Vec<Shape>, Template)>,
    pub bodies: Vec<(Shape, Template)>,
    /// The line that names the variables. None if the harness has none.
    pub names_line: Option<Template>,
    /// Names that Fathom's REPL starts with, and that the harness never lists.
    pub unlisted: Vec<&'static str>,
    pub cut: Option<Cut>,
    /// Where no cut was seen, but the log rules out Fathom's own length.
    pub assumed_cut: Option<usize>,
}

impl Cut {
    fn own(head: usize) -> Self {
        let dropped = Slot::Number { count: Count::DroppedChars, has_commas: false };
        let mark = Template::new("... + [ chars...]", [(7..7, dropped)]);
        Self { head, tail: 0, mark, is_per_stream: false }
    }

    /// None if `text` is short enough.
    fn apply(&self, text: &str) -> Option<String> {
        let length = text.chars().count();
        let dropped = length.checked_sub(self.head + self.tail).filter(|dropped| *dropped > 0)?;
        let number = |count| if count == Count::OutputChars { length } else { dropped };
        let mark = self.mark.fill(|_| String::new(), number);
        let (head, tail) = (text.chars().take(self.head), text.chars().skip(length - self.tail));
        Some(head.chain(mark.chars()).chain(tail).collect())
    }
}

impl OutputWording {
    pub const DEFAULT_CUT_CHARS: usize = 20_000;

    pub fn own() -> Self {
        let names = Template::new("REPL variables: \n", [(16..16, Slot::Names { is_list: true })]);
        Self { names_line: Some(names), ..Self::default() }
    }

    /// A stream, and whether it was cut at a length that no log showed.
    pub fn feedback(&self, blocks: &[Block]) -> (String, bool) {
        let blocks =
            Vec::from_iter(blocks.iter().map(|it| Block { names: self.listed(&it.names), ..it.clone() }));
        let bodies = Vec::from_iter(blocks.iter().map(|block| self.body(block)));
        let text = |slot| match slot {
            Slot::Code(index) => blocks[index].code.clone(),
            Slot::Output(index) => bodies[index].0.clone(),
            _ => String::new(),
        };
        let frame = self.frame(&Vec::from_iter(blocks.iter().map(shape)));
        (frame.fill(text, |_| 0), self.cut.is_none() && bodies.iter().any(|(_, is_cut)| *is_cut))
    }

    /// `answer` is the REPL's own only where it comes first. Otherwise the code made it.
    fn listed(&self, names: &[String]) -> Vec<String> {
        let is_listed = |(at, name): &(usize, &String)| {
            self.names_line.is_some()
                && (!self.unlisted.contains(&name.as_str()) || (*name == "answer" && *at > 0))
        };
        names.iter().enumerate().filter(is_listed).map(|(_, name)| name.clone()).collect()
    }

    fn frame(&self, shapes: &[Shape]) -> Template {
        let seen = |fits: &dyn Fn(&[Shape], &Template) -> bool| {
            commonest(self.frames.iter().filter(|(seen, frame)| fits(seen, frame)).map(|(_, frame)| frame))
        };
        if let Some(frame) = seen(&|seen, _| seen == shapes) {
            return frame.clone();
        }
        let is_whole = |seen: &[Shape], frame: &Template| {
            frame.slots().filter(|slot| matches!(slot, Slot::Output(_))).count() == seen.len()
        };
        let single = seen(&|seen, frame| seen.len() == 1 && is_whole(seen, frame));
        let several = seen(&|seen, frame| seen.len() > 1 && is_whole(seen, frame));
        match (shapes.len(), single, several) {
            (0, ..) => Template::default(),
            (1, Some(single), _) => single.clone(),
            (count, _, Some(several)) => extended(several, count),
            (count, Some(single), _) if *single != own_frame(1) => {
                Template((0..count).flat_map(|index| for_block(&single.0, index)).collect())
            }
            (count, ..) => own_frame(count),
        }
    }

    /// The text, and whether it is cut.
    fn body(&self, block: &Block) -> (String, bool) {
        let own = Cut::own(self.assumed_cut.unwrap_or(Self::DEFAULT_CUT_CHARS));
        let cut = self.cut.as_ref().unwrap_or(&own);
        let stream = |text: &str, is_trimmed| {
            let text = if is_trimmed { text.trim() } else { text };
            cut.apply(text).filter(|_| cut.is_per_stream).unwrap_or_else(|| text.to_owned())
        };
        let text = |slot| match slot {
            Slot::Stdout { is_trimmed } => stream(&block.stdout, is_trimmed),
            Slot::Stderr { is_trimmed } => stream(&block.stderr, is_trimmed),
            Slot::Names { is_list: true } => format!("['{}']", block.names.join("', '")),
            _ => block.names.join(", "),
        };
        let seen = commonest(self.bodies.iter().filter(|(it, _)| *it == shape(block)).map(|(_, body)| body));
        let body = seen.cloned().unwrap_or_else(|| self.composed(shape(block))).fill(text, |_| 0);
        cut.apply(&body).filter(|_| !cut.is_per_stream).map_or((body, false), |cut| (cut, true))
    }

    /// A body of a shape that no log showed. It hides no output.
    fn composed(&self, shape: Shape) -> Template {
        let begins_bare = |(_, body): &(Shape, Template)| matches!(body.0.first(), Some(Piece::Slot(_)));
        let lead = if self.bodies.iter().any(begins_bare) { "" } else { "\n" };
        let stream = |slot| Template::new(lead, [(lead.len()..lead.len(), slot)]).0;
        let parts = [
            shape.stdout.then(|| stream(Slot::Stdout { is_trimmed: false })),
            shape.stderr.then(|| stream(Slot::Stderr { is_trimmed: false })),
            self.names_line.as_ref().filter(|_| shape.names).map(|line| line.0.clone()),
        ];
        let pieces = Vec::from_iter(parts.into_iter().flatten()).join(&Piece::Text("\n\n".to_owned()));
        if pieces.is_empty() { Template::text("No output") } else { Template(pieces) }
    }
}

pub fn shape(block: &Block) -> Shape {
    Shape {
        stdout: !block.stdout.is_empty(),
        stderr: !block.stderr.is_empty(),
        names: !block.names.is_empty(),
    }
}

fn own_frame(blocks: usize) -> Template {
    let block = |index: usize| {
        let lead = if index == 0 { USER.to_string() } else { "\n\n".to_owned() };
        let number = if blocks > 1 { format!(" (block {})", index + 1) } else { String::new() };
        [Piece::Text(format!("{lead}REPL output{number}:\n")), Piece::Slot(Slot::Output(index))]
    };
    Template((0..blocks).flat_map(block).collect())
}

/// A frame for `count` blocks from one for several: the first, the second over and over, and what follows the last.
fn extended(several: &Template, count: usize) -> Template {
    let is_output = |piece: &Piece| matches!(piece, Piece::Slot(Slot::Output(_)));
    let mut blocks = several.0.split_inclusive(is_output);
    let (first, second) = (blocks.next().unwrap_or_default(), blocks.next().unwrap_or_default());
    let second = Template(second.to_vec()).with_numbers(|number| (number == 2).then_some(Count::Block));
    let last = several.0.rsplit(is_output).next().unwrap_or_default();
    let later = (1..count).flat_map(|index| for_block(&second.0, index));
    Template(first.iter().cloned().chain(later).chain(last.iter().cloned()).collect())
}

fn for_block(pieces: &[Piece], index: usize) -> impl Iterator<Item = Piece> {
    pieces.iter().map(move |piece| match piece {
        Piece::Slot(Slot::Code(_)) => Piece::Slot(Slot::Code(index)),
        Piece::Slot(Slot::Output(_)) => Piece::Slot(Slot::Output(index)),
        Piece::Slot(Slot::Number { .. }) => Piece::Text((index + 1).to_string()),
        other => other.clone(),
    })
}
