//! What the model is shown of its earlier turns.

use fathom_trace::Message;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::stream::{self, ASSISTANT};
use super::turns::{Task, TurnWording};
use crate::model::message;

/// Even under a cap that the system prompt alone fills, the last reply and its output keep this much each.
const FEWEST_CHARS: usize = 1000;
/// Enough for the mark that stands for a cut.
const MARK_CHARS: usize = 50;

/// How much of its history a model is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Compaction {
    pub turns: u32,
    /// For a whole request, the system prompt included.
    pub chars: u32,
}

impl Default for Compaction {
    fn default() -> Self {
        Self { turns: 6, chars: 60_000 }
    }
}

pub struct History<'a> {
    system_prompt: Option<&'a str>,
    wording: &'a TurnWording,
    task: Task<'a>,
    compaction: Option<Compaction>,
    turns: Vec<Turn>,
}

#[derive(Clone)]
struct Turn {
    reply: String,
    /// A stream: what came of its code.
    feedback: String,
    ran_code: bool,
}

pub fn chars_in(prompt: &[Message]) -> usize {
    prompt.iter().map(|message| message.content.chars().count()).sum()
}

impl<'a> History<'a> {
    pub fn new(
        system_prompt: Option<&'a str>,
        wording: &'a TurnWording,
        task: Task<'a>,
        compaction: Option<Compaction>,
    ) -> Self {
        Self { system_prompt, wording, task, compaction, turns: Vec::new() }
    }

    pub fn push(&mut self, reply: &str, feedback: String, ran_code: bool) {
        self.turns.push(Turn { reply: stream::escaped(reply), feedback, ran_code });
    }

    /// The request for the next turn. Old turns go first; the last is cut only if it alone is too long.
    pub fn prompt(&self) -> Vec<Message> {
        let (Some(compaction), Some(last)) = (self.compaction, self.turns.last()) else {
            return self.showing(&self.turns);
        };
        let (count, cap) = (self.turns.len(), compaction.chars as usize);
        let oldest = count.saturating_sub(compaction.turns.max(1) as usize);
        let mut prompts = (oldest..count).map(|first| self.showing(&self.turns[first..]));
        prompts.find(|prompt| chars_in(prompt) <= cap).unwrap_or_else(|| {
            let only = |reply, feedback| self.showing(&[Turn { reply, feedback, ..last.clone() }]);
            let frame = chars_in(&only(String::new(), ".".to_owned()));
            let room = cap.saturating_sub(frame).max(2 * FEWEST_CHARS);
            let reply = cut(&last.reply, (room / 2).max(room.saturating_sub(last.feedback.chars().count())));
            let feedback = cut(&last.feedback, room - reply.chars().count());
            only(reply, feedback)
        })
    }

    fn showing(&self, latest: &[Turn]) -> Vec<Message> {
        let (all, left_out) = (self.turns.len(), self.turns.len() - latest.len());
        let ask = |done: usize| match self.wording.keeps_asks || done == all {
            true => self.wording.ask(&self.task, done, done > 0 && self.turns[done - 1].ran_code),
            false => String::new(),
        };
        let opening = self.task.fill(&self.wording.opening, 0) + &gap(left_out) + &ask(left_out);
        let mut text = stream::begun(&opening);
        for (turn, done) in latest.iter().zip(left_out + 1..) {
            text.extend([
                format!("{ASSISTANT}{}", turn.reply),
                stream::begun(&(turn.feedback.clone() + &ask(done))),
            ]);
        }
        let system = self.system_prompt.map(|prompt| message("system", prompt));
        system.into_iter().chain(stream::messages(&text)).collect()
    }
}

fn gap(left_out: usize) -> String {
    let which = match left_out {
        0 => return String::new(),
        1 => "turn is".to_owned(),
        turns => format!("{turns} turns are"),
    };
    format!(
        "\n\nYour first {which} left out to save room. The variables that you made are still in the REPL."
    )
}

/// At most `room` characters, taken from both ends.
fn cut(text: &str, room: usize) -> String {
    let (count, half) = (text.chars().count(), room.saturating_sub(MARK_CHARS) / 2);
    if count <= room {
        return text.to_owned();
    }
    let (start, end) =
        (String::from_iter(text.chars().take(half)), String::from_iter(text.chars().skip(count - half)));
    format!("{start}\n[{} characters left out]\n{end}", count - 2 * half)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(turns: usize, output: &str, compaction: Compaction) -> Vec<Message> {
        let (wording, task) =
            (TurnWording::own(&["Question?".into()]), Task { turn_cap: 30, ..Task::default() });
        let mut history = History::new(Some("System."), &wording, task, Some(compaction));
        (1..=turns).for_each(|turn| history.push(&format!("Reply {turn}"), output.to_owned(), true));
        history.prompt()
    }

    #[test]
    fn the_question_and_the_latest_turns_stay() {
        let prompt = after(9, "out", Compaction { turns: 2, chars: 10_000 });
        let texts: Vec<_> = prompt.iter().map(|message| message.content.as_str()).collect();
        assert_eq!(texts[2..], ["Reply 8", "out\n\nTurn 9/30:", "Reply 9", "out\n\nTurn 10/30:"]);
        assert!(texts[1].starts_with("Question?\n\nYour first 7 turns") && texts[1].ends_with("Turn 8/30:"));
    }

    #[test]
    fn no_output_is_too_long_for_the_cap() {
        for length in [10, 1400, 2900, 3000, 50_000] {
            let prompt = after(5, &"天".repeat(length), Compaction { turns: 6, chars: 3000 });
            assert!(chars_in(&prompt) <= 3000, "{length}");
            assert_eq!(prompt[prompt.len() - 2].content, "Reply 5");
        }
    }
}
