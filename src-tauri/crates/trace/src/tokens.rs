//! Token counts that add no call twice and say what they leave out.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cell, Run};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TokenBasis {
    Measured,
    /// Some calls were not logged, so the true figure is higher.
    Partial,
    Estimated,
    #[default]
    Unknown,
}

/// A sum over calls, some of which may be unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TokenTotal {
    pub usage: Option<Usage>,
    has_gaps: bool,
}

impl TokenTotal {
    pub fn basis(&self) -> TokenBasis {
        match (self.usage, self.has_gaps) {
            (None, _) => TokenBasis::Unknown,
            (Some(_), true) => TokenBasis::Partial,
            (Some(_), false) => TokenBasis::Measured,
        }
    }

    fn add(&mut self, usage: Option<Usage>) {
        let Some(usage) = usage else { return self.has_gaps = true };
        let sum = self.usage.get_or_insert_default();
        sum.input = sum.input.saturating_add(usage.input);
        sum.output = sum.output.saturating_add(usage.output);
    }
}

impl Run {
    /// Tokens of the whole tree.
    ///
    /// The reference library's summary of a run covers its turns and its `llm_query` calls, but nothing that
    /// went through `rlm_query`. A batch's entries all copy one call's usage, so they count as unknown.
    pub fn tokens(&self) -> TokenTotal {
        let mut total = TokenTotal::default();
        self.add_tokens(&mut total);
        total
    }

    fn add_tokens(&self, total: &mut TokenTotal) {
        let every_turn_counted = !self.steps.is_empty() && self.steps.iter().all(|step| step.usage.is_some());
        let mut plain_calls = self.plain_calls();
        if self.usage.is_some() && !every_turn_counted {
            total.add(self.usage);
            let covered = self.usage_calls.map(|calls| (calls as usize).saturating_sub(self.steps.len()));
            plain_calls.sort_by_key(|(through_rlm_query, _)| *through_rlm_query);
            plain_calls.drain(..covered.unwrap_or(usize::MAX).min(plain_calls.len()));
        } else if self.steps.is_empty() {
            total.add(None);
        } else {
            self.steps.iter().for_each(|step| total.add(step.usage));
        }
        plain_calls.into_iter().for_each(|(_, usage)| total.add(usage));
        for nested in self.steps.iter().flat_map(|step| step.calls()).filter_map(|call| call.nested.as_ref())
        {
            nested.add_tokens(total);
        }
    }

    /// Each plain call's trustworthy usage, and whether its code suggests that `rlm_query` made it.
    fn plain_calls(&self) -> Vec<(bool, Option<Usage>)> {
        let cells = self.steps.iter().flat_map(|step| &step.cells);
        let calls = cells
            .flat_map(|cell| cell.calls.iter().enumerate().map(move |(index, call)| (cell, index, call)));
        calls
            .filter(|(_, _, call)| call.nested.is_none())
            .map(|(cell, index, call)| {
                (through_rlm_query(cell, index), call.usage.filter(|_| call.batch_of.is_none()))
            })
            .collect()
    }
}

/// The log does not say which function made a call, so the code's mentions are taken in turn.
fn through_rlm_query(cell: &Cell, call_index: usize) -> bool {
    let mentions = cell.code.match_indices("lm_query").map(|(at, _)| cell.code[..at].ends_with('r'));
    mentions.cycle().nth(call_index).unwrap_or(false)
}
