//! Takes a logged run's prompts apart: its opening, and for each turn the reply, the feedback and the next ask.

use fathom_trace::{Message, Step};

use super::find_output::{self, Shown};
use super::stream::{self, is_marker};
use super::turns::Task;

/// A run, with the prompt of each step as far as its log has them.
pub struct LoggedRun<'a> {
    pub task: Task<'a>,
    pub steps: &'a [Step],
    pub prompts: Vec<Vec<Message>>,
}

/// The texts are streams.
pub struct Transcript<'a> {
    pub run: &'a LoggedRun<'a>,
    pub system_prompt: Option<&'a str>,
    pub opening: String,
    pub first_ask: String,
    /// None for a run of one turn.
    pub keeps_asks: Option<bool>,
    /// Each turn that a later prompt shows, up to the first after which the history was rewritten.
    pub turns: Vec<Turn<'a>>,
}

pub struct Turn<'a> {
    pub step: &'a Step,
    pub reply: &'a str,
    pub feedback: String,
    /// None if its output is not in the feedback.
    pub shown: Option<Shown>,
    pub next_ask: String,
}

pub fn without_system(prompt: &[Message]) -> &[Message] {
    &prompt[usize::from(prompt.first().is_some_and(|first| first.role == "system"))..]
}

impl<'a> Transcript<'a> {
    pub fn of(run: &'a LoggedRun<'a>, trims_output: bool) -> Option<Self> {
        let first = run.prompts.first().filter(|first| !without_system(first).is_empty())?;
        let prompts = Vec::from_iter(run.prompts.iter().map(|prompt| without_system(prompt)));
        let next_turns =
            Vec::from_iter(prompts.windows(2).map_while(|pair| NextTurn::between(pair[0], pair[1])));
        // Where the next prompt has dropped an ask, that shows where the ask begins.
        let split = |text: &str, turn: usize, least: usize, from: usize| {
            let dropped = next_turns.get(turn).map(|next| next.dropped_bytes).filter(|bytes| *bytes > 0);
            let at = dropped.and_then(|bytes| text.len().checked_sub(bytes)).filter(|at| *at >= least);
            let (before, ask) = text.split_at(at.unwrap_or_else(|| start_of_ask(text, from)));
            (before.to_owned(), ask.to_owned())
        };
        let turn = |(index, (next, step)): (usize, (&NextTurn<'a>, &'a Step))| {
            let shown = find_output::find(&next.after, &step.cells, trims_output);
            let last_span = shown.as_ref().and_then(|shown| shown.spans.last()).map(|(range, _)| range.end);
            let from =
                if step.cells.is_empty() { 0 } else { last_span.unwrap_or(last_paragraph(&next.after)) };
            let (feedback, next_ask) = split(&next.after, index + 1, last_span.unwrap_or(0), from);
            Turn { step, reply: next.reply, feedback, shown, next_ask }
        };
        let whole = stream::of(prompts[0]);
        let (opening, first_ask) = split(&whole, 0, 0, last_paragraph(&whole));
        Some(Self {
            run,
            system_prompt: first.first().filter(|it| it.role == "system").map(|it| it.content.as_str()),
            opening,
            first_ask,
            keeps_asks: (!next_turns.is_empty()).then(|| next_turns.iter().all(|it| it.dropped_bytes == 0)),
            turns: next_turns.iter().zip(run.steps).enumerate().map(turn).collect(),
        })
    }
}

/// How a prompt goes on from the one before.
struct NextTurn<'a> {
    /// From the end of the earlier prompt's stream.
    dropped_bytes: usize,
    reply: &'a str,
    after: String,
}

impl<'a> NextTurn<'a> {
    fn between(earlier: &[Message], later: &'a [Message]) -> Option<Self> {
        let shared = earlier.iter().zip(later).take_while(|(a, b)| a == b).count();
        let reply = shared + later[shared..].iter().position(|message| message.role == "assistant")?;
        let [dropped, kept] = [&earlier[shared..], &later[shared..reply]].map(stream::of);
        let dropped = dropped.strip_prefix(&kept).filter(|rest| !rest.contains(stream::ASSISTANT))?;
        Some(Self {
            dropped_bytes: dropped.len(),
            reply: &later[reply].content,
            after: stream::of(&later[reply + 1..]),
        })
    }
}

/// The last message if it begins at or after `from`, or else the paragraphs that do.
fn start_of_ask(text: &str, from: usize) -> usize {
    let rest = &text[from..];
    from + rest.rfind(is_marker).or_else(|| rest.find("\n\n")).unwrap_or(rest.len())
}

/// Where an ask can begin if nothing shows where the text before it ends: after the first message, or within its last paragraph.
fn last_paragraph(text: &str) -> usize {
    let second_message = text.match_indices(is_marker).nth(1).map(|(at, _)| at);
    second_message.or_else(|| text.rfind("\n\n")).unwrap_or(text.len())
}
