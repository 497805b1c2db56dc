//! Finds a logged turn's code and output in what the model was sent next.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::Cell;
use fathom_trace::overlap::{find_end, find_start};
use fathom_trace::text::pattern;
use regex::Regex;

use super::output::{Block, Cut, OutputWording, Shape, shape, with_single_frames};
use super::stream::{self, message_end};
use super::template::{Count, Piece, Slot, Span, Template, commonest, round_limit};

/// The variables that Fathom's REPL starts with.
const OWN_NAMES: [&str; 3] = ["answer", "context_0", "context"];

/// One turn's blocks, as they were shown.
#[derive(Default)]
pub struct Shown {
    /// Each block's code and output, in order.
    pub spans: Vec<Span>,
    pub blocks: Vec<ShownBlock>,
}

pub struct ShownBlock {
    /// With the names that were listed.
    block: Block,
    body: Option<Template>,
    names_line: Option<Template>,
    cut: Option<Cut>,
}

impl Shown {
    fn outputs(&self) -> impl Iterator<Item = (&Range<usize>, &ShownBlock)> {
        self.spans.iter().filter_map(|(range, slot)| match slot {
            Slot::Output(index) => Some((range, &self.blocks[*index])),
            _ => None,
        })
    }
}

impl ShownBlock {
    fn ends_in_mark(&self) -> bool {
        self.cut.as_ref().is_some_and(|cut| cut.tail == 0 && !cut.is_per_stream)
    }

    /// A cut hides the names, but there were some.
    pub fn as_it_ran(&self) -> Block {
        let hidden = (self.cut.is_some() && self.block.names.is_empty()).then(|| vec!["hidden".to_owned()]);
        Block { names: hidden.unwrap_or_else(|| self.block.names.clone()), ..self.block.clone() }
    }
}

/// None if some output is not there. `trims` takes the harness to strip the blanks around output.
pub fn find(text: &str, cells: &[Cell], trims: bool) -> Option<Shown> {
    // A later block's output can look like a list of names.
    [true, false].into_iter().find_map(|lists_names| {
        let mut search = Search { text, at: 0, lists_names, trims, shown: Shown::default() };
        cells.iter().enumerate().try_for_each(|(index, cell)| search.block(index, cell))?;
        Some(search.shown)
    })
}

struct Search<'a> {
    text: &'a str,
    at: usize,
    lists_names: bool,
    trims: bool,
    shown: Shown,
}

impl Search<'_> {
    fn block(&mut self, index: usize, cell: &Cell) -> Option<()> {
        let [code, stdout, stderr] = [&cell.code, &cell.stdout, &cell.stderr].map(|it| stream::escaped(it));
        let printed = [&stdout, &stderr].into_iter().find(|it| !it.trim().is_empty());
        let echo = self.whole(&code, self.at).filter(|_| !code.trim().is_empty());
        let is_before_output =
            |echo: &Range<usize>| printed.is_none_or(|it| self.stream(it, echo.end).is_some());
        if let Some(echo) = echo.filter(is_before_output) {
            self.at = echo.end;
            self.shown.spans.push((echo, Slot::Code(index)));
        }

        let (floor, mut parts, mut cut) = (self.at, Vec::<Span>::new(), None::<(usize, Cut)>);
        for (output, is_error) in [(&stdout, false), (&stderr, true)] {
            if output.trim().is_empty() {
                continue;
            }
            let found = self.stream(output, self.at);
            let found = found.filter(|it| cut.is_none() || it.range.start < message_end(self.text, self.at));
            let Some(Found { range, is_trimmed, cut: own_cut }) = found else {
                // What follows a cut may be lost with it.
                cut.as_ref()?;
                continue;
            };
            cut.iter_mut().for_each(|(_, cut)| cut.is_per_stream = true);
            cut = cut.or(own_cut.map(|cut| (range.start, cut)));
            self.at = range.end;
            parts.push((
                range,
                if is_error { Slot::Stderr { is_trimmed } } else { Slot::Stdout { is_trimmed } },
            ));
        }
        let lines_between = if parts.is_empty() { usize::MAX } else { usize::from(cut.is_none()) };
        let names = self.names(lines_between);
        let first_stream = parts.first().map(|(first, _)| {
            // The line break that ends a heading is the frame's, and any blank line after it the body's.
            let before = &self.text[floor..first.start];
            first.start - (before.len() - before.trim_end_matches('\n').len()).saturating_sub(1)
        });
        let start = first_stream.or(names.as_ref().map(|names| names.line.start));
        if let Some(names) = &names {
            cut.iter_mut().for_each(|(_, cut)| cut.is_per_stream = true);
            self.at = names.line.end;
            parts.push(names.span.clone());
        }
        let cut = cut.map(|(stream_start, cut)| {
            let lead = self.text[start.unwrap_or(stream_start)..stream_start].chars().count();
            Cut { head: round_limit(cut.head + if cut.is_per_stream { 0 } else { lead }), ..cut }
        });
        let is_whole = cut.as_ref().is_none_or(|cut| cut.is_per_stream);
        self.shown.spans.extend(start.map(|start| (start..self.at, Slot::Output(index))));
        self.shown.blocks.push(ShownBlock {
            body: start.filter(|_| is_whole).map(|start| self.template(start..self.at, &parts)),
            names_line: names
                .as_ref()
                .map(|it| self.template(it.line.clone(), std::slice::from_ref(&it.span))),
            block: Block { code, stdout, stderr, names: names.map(|it| it.names).unwrap_or_default() },
            cut,
        });
        Some(())
    }

    fn template(&self, within: Range<usize>, spans: &[Span]) -> Template {
        let moved = |(range, slot): &Span| (range.start - within.start..range.end - within.start, *slot);
        Template::new(&self.text[within.clone()], spans.iter().map(moved))
    }

    /// At the start of a line if it is anywhere there, as a short text may also stand in a heading.
    fn whole(&self, wanted: &str, from: usize) -> Option<Range<usize>> {
        let text = &self.text[from..];
        let start =
            from + text.find(&format!("\n{wanted}")).map(|at| at + 1).or_else(|| text.find(wanted))?;
        Some(start..start + wanted.len())
    }

    fn stream(&self, output: &str, from: usize) -> Option<Found> {
        let shown = if self.trims { output.trim() } else { output };
        let whole = self.whole(shown, from).map(|range| (range, None));
        // Output that lacks only its last line break is not cut.
        let is_cut = |_: &_| self.whole(output.trim(), from).is_none();
        let (range, cut) = whole.or_else(|| self.cut_stream(shown, from).filter(is_cut))?;
        Some(Found { range, is_trimmed: self.trims, cut })
    }

    fn cut_stream(&self, output: &str, from: usize) -> Option<(Range<usize>, Option<Cut>)> {
        let head = find_start(&self.text[from..], output).map(|it| from + it.start..from + it.end)?;
        let chars = |text: &str| text.chars().count();
        let rest = &self.text[head.end..message_end(self.text, head.end)];
        let blanks = rest.len() - rest.trim_start().len();
        let line_end = rest[blanks..].find('\n').map_or(rest.len(), |length| blanks + length);
        let tail =
            find_end(rest, output).filter(|tail| tail.start <= line_end + 2).unwrap_or(line_end..line_end);
        let kept = [chars(&self.text[head.clone()]), round_limit(chars(&rest[tail.clone()]))];
        let is_limit = |number: usize| [kept[0], kept[0] + kept[1]].iter().any(|it| it.abs_diff(number) <= 3);
        let mark = Template::text(&rest[..tail.start]).with_numbers(|number| match number {
            _ if number + kept[0] + kept[1] == chars(output) => Some(Count::DroppedChars),
            _ if is_limit(number) => None,
            _ if number >= chars(output) => Some(Count::OutputChars),
            _ => Some(Count::DroppedChars),
        });
        let cut = Cut { head: kept[0], tail: kept[1], mark, is_per_stream: false };
        Some((head.start..head.end + tail.end, Some(cut)))
    }

    /// A labelled line that ends in a list of names, within so many other lines of text.
    fn names(&self, lines_between: usize) -> Option<Names> {
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            let (list, bare) = (r"\['\w+'(?:, '\w+')*\]", r"(?:\w+, )*context(?:_0)?(?:, \w+)*");
            pattern(&format!(r"(?m)[^\n\x{{FDD0}}-\x{{FDD3}}]{{1,60}}?[:=] (?:({list})|({bare}))\W?$"))
        });
        let from = self.at;
        let first = self.text[from..].find(|it: char| !it.is_whitespace() && !stream::is_marker(it));
        let end = message_end(self.text, if lines_between == usize::MAX { from + first? } else { from });
        let found = LINE.captures(&self.text[from..end]).filter(|_| self.lists_names)?;
        let (line, list) = (found.get_match(), found.get(1).or(found.get(2))?);
        let between = self.text[from..from + line.start()].lines().filter(|line| !line.trim().is_empty());
        // Paragraphs are two line breaks apart, so an odd one is the line's own.
        let after = &self.text[from + line.end()..];
        let own_break = (after.len() - after.trim_start_matches('\n').len()) % 2;
        (between.count() <= lines_between).then(|| Names {
            line: from + line.start()..from + line.end() + own_break,
            span: (from + list.start()..from + list.end(), Slot::Names { is_list: found.get(1).is_some() }),
            names: list.as_str().split(", ").map(|it| it.trim_matches(['[', ']', '\'']).to_owned()).collect(),
        })
    }
}

struct Found {
    range: Range<usize>,
    is_trimmed: bool,
    cut: Option<Cut>,
}

struct Names {
    line: Range<usize>,
    span: Span,
    names: Vec<String>,
}

/// What the turns of a log show together. Each comes with the stream in which its blocks were found.
pub fn wording<'a>(turns: impl Iterator<Item = (&'a str, &'a Shown)> + Clone) -> OutputWording {
    let blocks = turns.clone().flat_map(|(_, shown)| &shown.blocks);
    let is_seen = blocks.clone().any(|it| it.body.is_some());
    // With nothing printed before it, the line may begin with a part of the frame.
    let after_output = blocks.clone().filter(|it| shape(&it.block).stdout || shape(&it.block).stderr);
    let names_line = commonest(after_output.filter_map(|it| it.names_line.as_ref()))
        .or_else(|| commonest(blocks.clone().filter_map(|it| it.names_line.as_ref())))
        .cloned();
    let names_line = if is_seen { names_line } else { OutputWording::own().names_line };
    let shape_of = |it: &ShownBlock| {
        let lost_its_names = it.cut.is_some() && names_line.is_some();
        Shape { names: lost_its_names || !it.block.names.is_empty(), ..shape(&it.block) }
    };
    // A cut's mark is taken to run to the end of its line, which may be the frame's.
    let ends = turns
        .clone()
        .flat_map(|(text, shown)| shown.outputs().map(move |(range, block)| (text, range.end, block)));
    let line_after =
        |text: &'a str, end: usize| text[end..message_end(text, end)].lines().next().unwrap_or_default();
    let closing =
        commonest(ends.filter(|(.., block)| block.cut.is_none()).map(|(text, end, _)| line_after(text, end)));
    let closing = closing.unwrap_or_default();
    let frames = |(text, shown): (&str, &Shown)| {
        let trimmed = |(range, slot): &Span| {
            let is_cut = matches!(slot, Slot::Output(index) if shown.blocks[*index].ends_in_mark());
            let own = text[range.clone()].strip_suffix(closing).filter(|_| is_cut);
            (own.map_or(range.clone(), |own| range.start..range.start + own.len()), *slot)
        };
        let shapes = Vec::from_iter(shown.blocks.iter().map(shape_of));
        (shapes, Template::new(text, shown.spans.iter().map(trimmed)))
    };
    let mut cut = blocks.clone().filter_map(|it| it.cut.as_ref()).min_by_key(|cut| cut.head).cloned();
    if let Some(Piece::Text(end)) = cut.as_mut().filter(|it| it.tail == 0).and_then(|it| it.mark.0.last_mut())
    {
        end.truncate(end.strip_suffix(closing).map_or(end.len(), str::len));
    }
    let listed = Vec::from_iter(blocks.clone().flat_map(|it| &it.block.names));
    let is_unlisted = |own: &&str| !listed.is_empty() && listed.iter().all(|name| name != own);
    let length = |it: &ShownBlock| it.block.stdout.chars().count() + it.block.stderr.chars().count();
    let longest = blocks.clone().filter(|it| it.cut.is_none()).map(length).max().unwrap_or_default();
    OutputWording {
        frames: turns.map(frames).flat_map(with_single_frames).collect(),
        bodies: blocks.clone().filter_map(|it| Some((shape(&it.block), it.body.clone()?))).collect(),
        unlisted: OWN_NAMES.into_iter().filter(is_unlisted).collect(),
        cut,
        assumed_cut: (longest > OutputWording::DEFAULT_CUT_CHARS).then_some(2 * longest),
        names_line,
    }
}
