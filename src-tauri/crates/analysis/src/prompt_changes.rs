//! A step's prompt, read as what changed since the step before.

use std::collections::HashSet;
use std::ops::Range;

use fathom_trace::Message;
use fathom_trace::text::counted;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use specta::Type;

use crate::diff::{WordDiff, words};
use crate::words::listed;

/// So much of what two versions of a message share is kept on each side of their difference.
const CONTEXT_BYTES: usize = 200;
const COMPARED_WORDS: usize = 2000;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PromptChanges {
    /// "2 messages added and 1 dropped."
    pub summary: String,
    /// In the order of the prompts.
    pub messages: Vec<MessageChange>,
}

/// An `index` is of a message of the later prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MessageChange {
    Unchanged {
        index: u32,
        count: u32,
    },
    Added {
        index: u32,
    },
    /// `took_question`: it held the question, and no message of the later prompt does.
    Dropped {
        message: Message,
        took_question: bool,
    },
    Rewritten {
        index: u32,
        words: WordDiff,
        took_question: bool,
    },
}

pub fn prompt_changes(earlier: &[Message], later: &[Message], question: Option<&str>) -> PromptChanges {
    let lost_question =
        question.map(str::trim).filter(|question| later.iter().all(|it| !it.content.contains(question)));
    let took_question = |old: &Message| lost_question.is_some_and(|question| old.content.contains(question));
    let [old_keys, new_keys] =
        [earlier, later].map(|prompt| Vec::from_iter(prompt.iter().map(|it| (&it.role, &it.content))));
    let added = |indices: Range<usize>| indices.map(|index| MessageChange::Added { index: index as u32 });
    let mut messages = Vec::new();
    for op in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, old, mut new) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            messages.push(MessageChange::Unchanged { index: new.start as u32, count: new.len() as u32 });
            continue;
        }
        let mut dropped = Vec::new();
        for old in &earlier[old] {
            let took_question = took_question(old);
            let Some(index) = new.clone().find(|index| is_rewrite(old, &later[*index])) else {
                dropped.push(MessageChange::Dropped { message: old.clone(), took_question });
                continue;
            };
            let words = differing_words(&old.content, &later[index].content);
            messages.extend(dropped.drain(..).chain(added(new.start..index)));
            messages.push(MessageChange::Rewritten { index: index as u32, words, took_question });
            new.start = index + 1;
        }
        messages.extend(dropped.into_iter().chain(added(new)));
    }
    PromptChanges { summary: summary(&messages), messages }
}

/// One is the start of the other, or they have most of their words in common.
fn is_rewrite(old: &Message, new: &Message) -> bool {
    let (a, b) = (&old.content, &new.content);
    let shares_words = || {
        let [a, b]: [HashSet<_>; 2] =
            [a, b].map(|text| text.split_whitespace().take(COMPARED_WORDS).collect());
        4 * a.intersection(&b).count() > a.len() + b.len()
    };
    old.role == new.role && (a.starts_with(b.as_str()) || b.starts_with(a.as_str()) || shares_words())
}

/// Without most of what both begin and end with, as a whole history may be one message.
fn differing_words(a: &str, b: &str) -> WordDiff {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let ends = a.as_bytes()[start..].iter().rev().zip(b.as_bytes()[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| {
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let to = text.ceil_char_boundary(text.len() - end + CONTEXT_BYTES);
        let [before, after] = [from > 0, to < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{before}{}{after}", &text[from..to])
    });
    words::diff(&a, &b)
}

fn summary(messages: &[MessageChange]) -> String {
    let mut counts = [(0, "added"), (0, "dropped"), (0, "rewritten")];
    for change in messages {
        match change {
            MessageChange::Unchanged { .. } => {}
            MessageChange::Added { .. } => counts[0].0 += 1,
            MessageChange::Dropped { .. } => counts[1].0 += 1,
            MessageChange::Rewritten { .. } => counts[2].0 += 1,
        }
    }
    let part = |(at, (count, verb)): (usize, (usize, &str))| match at {
        0 => format!("{} {verb}", counted(count, "message")),
        _ => format!("{count} {verb}"),
    };
    let parts = Vec::from_iter(counts.into_iter().filter(|(count, _)| *count > 0).enumerate().map(part));
    if parts.is_empty() { "Nothing changed.".to_owned() } else { format!("{}.", listed(&parts, " and ")) }
}
