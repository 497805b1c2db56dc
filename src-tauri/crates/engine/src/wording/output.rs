//! How the model is shown what its code printed.
//!
//! A turn's *frame* is the text around its blocks' outputs, with any echo of their code. A *body* lays out one block's
//! output: what it printed, its error and the names of the variables.

use super::stream::{USER, is_marker};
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

pub struct Feedback {
    pub stream: String,
    pub is_cut_by_own_rule: bool,
    pub is_layout_guessed: bool,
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

    pub fn feedback(&self, blocks: &[Block]) -> Feedback {
        let blocks =
            Vec::from_iter(blocks.iter().map(|it| Block { names: self.listed(&it.names), ..it.clone() }));
        let bodies = Vec::from_iter(blocks.iter().map(|block| self.body(block)));
        let text = |slot| match slot {
            Slot::Code(index) => blocks[index].code.clone(),
            Slot::Output(index) => bodies[index].0.clone(),
            _ => String::new(),
        };
        let shapes = Vec::from_iter(blocks.iter().map(shape));
        let is_seen = |shapes: &[Shape]| self.frames.iter().any(|(seen, _)| seen == shapes);
        let is_shown = is_seen(&shapes) || (self.has_message_per_block() && shapes.chunks(1).all(is_seen));
        Feedback {
            stream: self.frame(&shapes).fill(text, |_| 0),
            is_cut_by_own_rule: self.cut.is_none() && bodies.iter().any(|(_, is_cut)| *is_cut),
            // Fathom's own layout of output is right for every shape.
            is_layout_guessed: !is_shown && !shapes.is_empty() && self.names_line != Self::own().names_line,
        }
    }

    /// As far as the log shows, each block gets a message of its own, worded as a lone block's is.
    fn has_message_per_block(&self) -> bool {
        let several = Vec::from_iter(self.frames.iter().filter(|(shapes, _)| shapes.len() > 1));
        !several.is_empty() && several.iter().all(|(shapes, frame)| single_frames(shapes, frame).is_some())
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
        if shapes.len() > 1 && self.has_message_per_block() {
            let own =
                |(index, shape): (usize, &Shape)| Vec::from_iter(for_block(&self.frame(&[*shape]).0, index));
            return Template(shapes.iter().enumerate().flat_map(own).collect());
        }
        let single = seen(&|seen, frame| seen.len() == 1 && seen[0].stdout && is_whole(seen, frame))
            .or_else(|| seen(&|seen, frame| seen.len() == 1 && is_whole(seen, frame)));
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
        let is_trimmed = self
            .bodies
            .iter()
            .flat_map(|(_, body)| body.slots())
            .any(|slot| slot == Slot::Stdout { is_trimmed: true });
        let parts = [
            shape.stdout.then(|| stream(Slot::Stdout { is_trimmed })),
            shape.stderr.then(|| stream(Slot::Stderr { is_trimmed })),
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

/// A turn's frame, and that of each of its blocks if those can stand alone.
pub fn with_single_frames((shapes, frame): (Vec<Shape>, Template)) -> Vec<(Vec<Shape>, Template)> {
    let singles = single_frames(&shapes, &frame).filter(|_| shapes.len() > 1).unwrap_or_default();
    let singles = Vec::from_iter(shapes.iter().map(|shape| vec![*shape]).zip(singles));
    [vec![(shapes, frame)], singles].concat()
}

/// None unless each block has a message to itself, which does not number it.
fn single_frames(shapes: &[Shape], frame: &Template) -> Option<Vec<Template>> {
    let mut messages: Vec<Vec<Piece>> = Vec::new();
    for piece in for_block(&frame.0, 0) {
        let Piece::Text(text) = &piece else {
            messages.last_mut()?.push(piece);
            continue;
        };
        let starts = text.match_indices(is_marker).map(|(at, _)| at).filter(|at| *at > 0);
        let bounds = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
        for part in bounds.windows(2).map(|ends| &text[ends[0]..ends[1]]) {
            messages.extend(part.starts_with(is_marker).then(Vec::new));
            messages.last_mut()?.push(Piece::Text(part.to_owned()));
        }
    }
    let is_numbered = messages.get(1)?.iter().any(|it| matches!(it, Piece::Text(text) if text.contains('2')));
    (messages.len() == shapes.len() && !is_numbered).then(|| messages.into_iter().map(Template).collect())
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
