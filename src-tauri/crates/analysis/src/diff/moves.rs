//! A run as the things that it did, with stretches of idle steps folded into one.

use std::collections::BTreeSet;
use std::ops::Range;

use fathom_trace::{Harness, Key, Run, Step, normalise_answer};

use crate::action::{Action, ActionKind, Actions, Activity, Outcome};
use crate::text::words;

/// Enough of a step's code to tell what it resembles.
const MOST_TOKENS: usize = 1000;

pub(super) struct Course<'a> {
    pub moves: Vec<Move<'a>>,
}

/// One step, or several idle ones in a row.
pub(super) struct Move<'a> {
    /// The run, root or nested, that holds the steps.
    pub run: &'a Run,
    pub indices: Range<usize>,
    pub action: Action,
    /// The code without its comments and spacing, hashed; none if no code ran.
    code: Option<Key>,
    /// Sorted, each once.
    tokens: Vec<Key>,
}

impl<'a> Course<'a> {
    pub fn of(run: Option<&'a Run>) -> Self {
        Self::forked(run, None)
    }

    /// Each step up to the one at `fork` is a move of its own, so that two runs are in step there.
    pub fn forked(run: Option<&'a Run>, fork: Option<usize>) -> Self {
        let mut moves: Vec<Move> = Vec::new();
        let actions = &Actions::default();
        let steps = run
            .into_iter()
            .flat_map(|run| (0..run.steps.len()).map(move |index| Move::new(actions, run, index)));
        for next in steps {
            match moves.last_mut().filter(|last| fork.is_none_or(|fork| last.indices.start > fork)) {
                Some(last) if last.is_idle() && next.is_idle() && last.action.kind == next.action.kind => {
                    last.absorb(&next);
                }
                _ => moves.push(next),
            }
        }
        for folded in &mut moves {
            folded.action.caption.repeats = folded.indices.len();
        }
        Self { moves }
    }
}

impl<'a> Move<'a> {
    fn new(actions: &Actions<'a>, run: &'a Run, index: usize) -> Self {
        let step = &run.steps[index];
        let facts = actions.code(run, index);
        let pieces =
            facts.iter().zip(&step.cells).flat_map(|(facts, cell)| facts.without_comments(&cell.code));
        let pieces: Vec<&str> = pieces.flat_map(str::split_whitespace).collect();
        let names = pieces
            .iter()
            .flat_map(|piece| words(piece))
            .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        let is_speech = run.harness == Harness::Conversation && step.cells.is_empty();
        let spoken = words(if is_speech { &step.message } else { "" });
        let mut tokens: Vec<Key> =
            names.chain(spoken).take(MOST_TOKENS).map(|token| Key::of(&[token])).collect();
        tokens.sort_unstable();
        tokens.dedup();
        let code = (!step.cells.is_empty()).then(|| Key::of(&pieces));
        Self { run, indices: index..index + 1, action: actions.of(run, step), code, tokens }
    }

    fn absorb(&mut self, next: &Self) {
        self.indices.end = next.indices.end;
        if self.action != next.action {
            self.action = match self.action.kind {
                ActionKind::Talk => Action::new(ActionKind::Talk, Outcome::Ok, Activity::RunsNoCode),
                kind => Action::new(kind, Outcome::Empty, Activity::PrintsNothing),
            };
        }
    }

    /// Nothing came of it: no code ran, or the code printed, changed and called nothing.
    /// In a conversation, every turn counts.
    pub fn is_idle(&self) -> bool {
        match self.action.kind {
            _ if self.run.harness == Harness::Conversation || !self.run.recorded.code => false,
            ActionKind::Talk => true,
            ActionKind::Read | ActionKind::Compute => self.action.outcome == Outcome::Empty,
            ActionKind::Ask | ActionKind::Answer => false,
        }
    }

    pub fn steps(&self) -> &'a [Step] {
        &self.run.steps[self.indices.clone()]
    }

    pub fn first(&self) -> &'a Step {
        &self.run.steps[self.indices.start]
    }

    pub fn numbers(&self) -> Vec<u32> {
        self.indices.clone().map(|index| index as u32 + 1).collect()
    }

    pub fn has_code_of(&self, other: &Self) -> bool {
        self.code.is_some() && self.code == other.code
    }

    /// Both call tools, and not the same ones.
    pub fn differs_in_tools_from(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|it| BTreeSet::from_iter(it.first().cells.iter().filter_map(|cell| cell.tool.as_deref())));
        !own.is_empty() && !others.is_empty() && own != others
    }

    pub fn has_answer_of(&self, other: &Self) -> bool {
        let answer = |of: &Self| of.first().answer.as_deref().map(normalise_answer);
        answer(self) == answer(other)
    }

    /// The share of their code's tokens that both have.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.tokens.iter().filter(|token| other.tokens.binary_search(token).is_ok()).count();
        shared as f32 / (self.tokens.len() + other.tokens.len() - shared).max(1) as f32
    }
}
