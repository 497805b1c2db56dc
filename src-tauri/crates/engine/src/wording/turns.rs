//! How a run is opened, and how each turn is asked for.

use super::stream::{self, USER};
use super::template::{Count, Piece, Slot, Template, commonest};

/// What the slots of one run's messages hold.
#[derive(Debug, Clone, Copy, Default)]
pub struct Task<'a> {
    pub question: Option<&'a str>,
    pub context: &'a str,
    pub context_chars: usize,
    pub turn_cap: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ask {
    /// The turns before it.
    pub done: usize,
    pub turn_cap: usize,
    pub follows_code: bool,
    pub is_forced: bool,
    pub template: Template,
}

#[derive(Debug, Clone, Default)]
pub struct TurnWording {
    /// What follows the system prompt, up to the ask for the first turn.
    pub opening: Template,
    pub asks: Vec<Ask>,
    /// An ask stays in the history. Otherwise only the latest is shown.
    pub keeps_asks: bool,
}

impl Task<'_> {
    pub fn count(&self, count: Count, done: usize) -> usize {
        match count {
            Count::Turn => done + 1,
            Count::TurnsDone => done,
            Count::TurnCap => self.turn_cap,
            Count::TurnsLeft => self.turn_cap.saturating_sub(done),
            Count::TurnsAfter => self.turn_cap.saturating_sub(done + 1),
            _ => self.context_chars,
        }
    }

    pub fn fill(&self, template: &Template, done: usize) -> String {
        let text = |slot| match slot {
            Slot::ContextStart(most) => self.context.chars().take(most).collect(),
            _ => self.question.unwrap_or_default().to_owned(),
        };
        template.fill(text, |count| self.count(count, done))
    }
}

impl TurnWording {
    /// The stream that asks for the turn after `done` others.
    pub fn ask(&self, task: &Task, done: usize, follows_code: bool) -> String {
        let is_forced = done >= task.turn_cap;
        let kind = self.asks.iter().filter(|it| (it.is_forced, it.done == 0) == (is_forced, done == 0));
        let alike = kind.clone().filter(|it| it.follows_code == follows_code);
        let same = alike.clone().filter(|it| (it.done, it.turn_cap) == (done, task.turn_cap));
        // A harness may word its last turn as a warning.
        let is_last = |done: usize, cap: usize| done + 1 == cap;
        let as_late = |it: &&Ask| is_last(it.done, it.turn_cap) == is_last(done, task.turn_cap);
        let of_alike = commonest(same.map(|it| &it.template))
            .or_else(|| commonest(alike.clone().filter(as_late).map(|it| &it.template)));
        let of_others = commonest(kind.clone().filter(as_late).map(|it| &it.template))
            .or_else(|| commonest(alike.map(|it| &it.template)))
            .or_else(|| commonest(kind.map(|it| &it.template)))
            // With no output and no ask, the model would be sent its own reply to answer.
            .filter(|it| !it.0.is_empty() || follows_code);
        let logged = of_alike.or(of_others).cloned().or_else(|| self.turn_line().filter(|_| !is_forced));
        task.fill(&logged.unwrap_or_else(|| own_ask(is_forced)), done)
    }

    pub fn shows_later_turns(&self) -> bool {
        self.asks.iter().any(|it| it.done > 0 && !it.is_forced) || self.turn_line().is_some()
    }

    pub fn shows_forced_turn(&self) -> bool {
        self.asks.iter().any(|it| it.is_forced)
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.asks.iter().map(|it| &it.template).chain([&self.opening])
    }

    /// The part of the first ask that counts turns, which serves for the later ones.
    fn turn_line(&self) -> Option<Template> {
        let first = &self.asks.iter().find(|it| it.done == 0)?.template;
        let is_counter = |it: &Template| it.counts(Count::Turn) && it.counts(Count::TurnCap);
        Some(first.keeping(is_counter)).filter(|line| !line.0.is_empty())
    }

    /// For a nested run, which has no question and is not given the user's prologue.
    pub fn without_question(&self, is_prologue: impl Fn(&str) -> bool) -> Self {
        let has_no_question = |it: &Template| it.slots().all(|slot| slot != Slot::Question);
        let mut opening = self.opening.clone();
        if let Some(Piece::Text(text)) = opening.0.last_mut()
            && let Some((before, _)) = text.rsplit_once(USER).filter(|(_, last)| is_prologue(last))
        {
            *text = before.to_owned();
        }
        let shortened =
            |it: &Template| if has_no_question(it) { it.clone() } else { it.keeping(has_no_question) };
        let asks = self.asks.iter().map(|ask| Ask { template: shortened(&ask.template), ..ask.clone() });
        Self { opening: shortened(&opening), asks: asks.collect(), keeps_asks: self.keeps_asks }
    }

    /// Fathom's own, in which one user message stands between two replies, as some chat templates insist.
    pub fn own(opening: &[String]) -> Self {
        let opening = Template::text(&format!("{USER}{}", stream::escaped(&opening.join("\n\n"))));
        Self { opening, asks: Vec::new(), keeps_asks: true }
    }
}

fn own_ask(is_forced: bool) -> Template {
    let number = |count| Slot::Number { count, has_commas: false };
    match is_forced {
        true => Template::text(
            "\n\nYou have no turns left, and no more code will run. Reply with your best final answer and nothing else.",
        ),
        false => Template::new("\n\nTurn /:", [(7..7, number(Count::Turn)), (8..8, number(Count::TurnCap))]),
    }
}
