//! Many sub-calls as one table: the prompt that they share, each one's own part, and a tally of the replies.
//!
//! The work is linear in the length of the prompts and replies.

mod families;
mod odd;
mod tally;
mod template;

use fathom_trace::SubCall;
use fathom_trace::text::one_line;
use fathom_trace::thinking::after_thoughts;
use serde::Serialize;
use specta::Type;

use crate::action::call_failed;
use tally::Tally;

/// As much of a part or a reply as a row has room for.
const ROW_CHARS: usize = 200;
/// A long shared text keeps this much of each end.
const END_CHARS: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct CallTable {
    /// In the order of their first calls.
    pub prompts: Vec<SharedPrompt>,
    /// The commonest first.
    pub replies: Vec<ReplyGroup>,
    /// What the replies were grouped by, if not by their whole text: "their first line".
    pub tallied_by: Option<String>,
}

/// What two or more calls were all sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct SharedPrompt {
    pub calls: u32,
    /// A call's own part stands between each two. The first and the last may be empty.
    pub texts: Vec<SharedText>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct SharedText {
    pub start: String,
    /// The characters of a long text that are left out between its ends.
    pub omitted: u32,
    pub end: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ReplyGroup {
    pub text: String,
    pub calls: u32,
}

/// One call, as it compares with the others of its table.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct CallRow {
    /// Its place among the table's prompts.
    pub prompt: Option<u32>,
    /// How each of its own parts begins; with no shared prompt, how its whole prompt does.
    pub parts: Vec<String>,
    /// How its reply begins, after any thinking.
    pub reply: String,
    /// Its place among the table's replies.
    pub reply_group: Option<u32>,
    /// How its reply is unlike the others to the same prompt, in a sentence.
    pub odd: Option<String>,
}

impl CallRow {
    /// Its own parts on one line.
    pub fn own_words(&self) -> String {
        Vec::from_iter(self.parts.iter().filter(|part| !part.is_empty()).map(String::as_str)).join(" · ")
    }
}

impl SharedPrompt {
    /// On one line, with `[…]` for each call's own part and at most `limit` characters of each text.
    pub fn in_short(&self, limit: usize) -> String {
        let texts = self.texts.iter().map(|text| match text.omitted {
            0 => one_line(&text.start, limit),
            _ => one_line(&format!("{} … {}", text.start, text.end), limit),
        });
        Vec::from_iter(texts).join(" […] ").trim().to_owned()
    }
}

impl SharedText {
    fn new(text: &str) -> Self {
        let omitted = text.chars().count().saturating_sub(2 * END_CHARS);
        if omitted < END_CHARS {
            return Self { start: text.into(), omitted: 0, end: String::new() };
        }
        let (start, end) = (text.chars().take(END_CHARS), text.chars().skip(END_CHARS + omitted));
        Self { start: start.collect(), omitted: omitted as u32, end: end.collect() }
    }
}

/// The table, and a row for each call.
pub fn call_table(calls: &[&SubCall]) -> (CallTable, Vec<CallRow>) {
    let prompts = Vec::from_iter(calls.iter().map(|call| call.prompt.as_str()));
    let replies = Vec::from_iter(calls.iter().copied().map(reply_of));
    let tally = Tally::of(&replies);
    let mut rows = Vec::from_iter((0..calls.len()).map(|index| CallRow {
        parts: vec![one_line(prompts[index], ROW_CHARS)],
        reply: one_line(replies[index].unwrap_or_default(), ROW_CHARS),
        reply_group: tally.group_of[index],
        ..CallRow::default()
    }));
    let mut shared = Vec::new();
    for (members, template) in families::families(&prompts) {
        let oddities = odd::oddities(&Vec::from_iter(members.iter().map(|index| replies[*index])));
        for ((index, parts), odd) in members.iter().zip(&template.parts).zip(oddities) {
            let row = &mut rows[*index];
            row.parts = parts.iter().map(|part| one_line(part, ROW_CHARS)).collect();
            (row.prompt, row.odd) = (Some(shared.len() as u32), odd);
        }
        let texts = template.shared.iter().copied().map(SharedText::new).collect();
        shared.push(SharedPrompt { calls: members.len() as u32, texts });
    }
    (CallTable { prompts: shared, replies: tally.groups, tallied_by: tally.basis }, rows)
}

/// None if the call failed, or its reply is blank.
fn reply_of(call: &SubCall) -> Option<&str> {
    Some(after_thoughts(&call.response)).filter(|reply| !reply.is_empty() && !call_failed(call))
}
