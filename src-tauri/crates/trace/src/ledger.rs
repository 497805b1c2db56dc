//! A run's tokens by level and model, with no call counted twice and a note of the calls left out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Cell, Charge, HalfUsage, Harness, Run, SubCall, TokenTotal, Usage, Voice, is_own_server, settings,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub lines: Vec<Spend>,
    /// For each level, how many calls are in no line.
    pub unlogged: BTreeMap<u32, u32>,
    /// Some calls that are in a line used more than it says.
    pub is_undercounted: bool,
    /// The cost of the whole run, where a results file or the log states it.
    pub stated_dollars: Option<f64>,
    pub half: Option<HalfUsage>,
    /// The models that the user's own server ran, to which no list price applies.
    pub own_models: Vec<String>,
}

/// The calls to one model at one level.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    /// None for a total that cannot be split by level.
    pub level: Option<u32>,
    /// None for the run's own model.
    pub model: Option<String>,
    pub usage: Usage,
    pub charge: Charge,
}

impl Ledger {
    pub fn total(&self) -> TokenTotal {
        let usage = self.lines.iter().map(|line| line.usage).reduce(Usage::plus);
        TokenTotal { usage, has_gaps: self.is_undercounted || !self.unlogged.is_empty() }
    }

    /// Input and output tokens, each as far as it is known.
    pub fn counts(&self) -> [Option<u64>; 2] {
        match (self.total().usage, self.half) {
            (Some(usage), _) => [Some(usage.input), Some(usage.output)],
            (None, Some(HalfUsage::Input(input))) => [Some(input), None],
            (None, Some(HalfUsage::Output(output))) => [None, Some(output)],
            (None, None) => [None, None],
        }
    }

    /// It holds some tokens, but not those of the root's own turns.
    pub fn omits_root(&self) -> bool {
        !self.lines.is_empty() && self.unlogged.contains_key(&0)
    }

    /// A harness's total for a logged run, split by level as far as the log allows.
    pub fn within(&self, total: &Self) -> Self {
        let mut whole = Self {
            stated_dollars: total.stated_dollars,
            own_models: self.own_models.clone(),
            ..Self::default()
        };
        let is_rest_the_root = self.unlogged.keys().all(|level| *level == 0);
        for line in &total.lines {
            whole.add_total(
                Spend { level: is_rest_the_root.then_some(0), ..line.clone() },
                self.lines.clone(),
            );
        }
        whole
    }

    fn add(&mut self, spend: Spend) {
        let is_alike = |line: &&mut Spend| {
            (line.level, &line.model, line.charge.dollars.is_some())
                == (spend.level, &spend.model, spend.charge.dollars.is_some())
        };
        let Some(line) = self.lines.iter_mut().find(is_alike) else { return self.lines.push(spend) };
        line.usage = line.usage.plus(spend.usage);
        line.charge.cached = line.charge.cached.saturating_add(spend.charge.cached);
        line.charge.dollars = line.charge.dollars.zip(spend.charge.dollars).map(|(held, more)| held + more);
    }

    fn add_call(&mut self, level: u32, spend: Option<Spend>) {
        match spend {
            Some(spend) => self.add(spend),
            None => *self.unlogged.entry(level).or_default() += 1,
        }
    }

    /// Adds the known `parts` of a total, then what is left of it.
    fn add_total(&mut self, mut total: Spend, parts: Vec<Spend>) {
        let Some(rest) = parts.iter().try_fold(total.usage, |rest, part| rest.minus(part.usage)) else {
            return self.add(Spend { level: None, ..total });
        };
        for mut part in parts {
            if let Some(dollars) = &mut total.charge.dollars {
                let share = part.charge.dollars.unwrap_or_default().min(*dollars);
                (*dollars, part.charge.dollars) = (*dollars - share, Some(share));
            }
            total.charge.cached = total.charge.cached.saturating_sub(part.charge.cached);
            self.add(part);
        }
        self.add(Spend { usage: rest, ..total });
    }
}

impl Run {
    /// Tokens of the whole tree.
    pub fn tokens(&self) -> TokenTotal {
        self.ledger().total()
    }

    /// The reference library's summary of a run covers its turns and its `llm_query` calls, but nothing that
    /// went through `rlm_query`. A batch's entries all copy one call's usage, so they count as unknown.
    pub fn ledger(&self) -> Ledger {
        let stated_dollars = self.whole_dollars.or(self.charge.dollars.filter(|_| self.steps.is_empty()));
        let mut servers = ["backend", "provider"].into_iter().filter_map(|name| self.settings.value(name));
        let own_root = self.settings.value(settings::MODEL).filter(|_| servers.any(is_own_server));
        let own_models = self.own_models.iter().cloned().chain(own_root.map(str::to_owned)).collect();
        let mut ledger = Ledger { stated_dollars, half: self.half_usage, own_models, ..Ledger::default() };
        self.enter(0, &mut ledger);
        self.unfinished_calls.iter().for_each(|spend| ledger.add(spend.clone()));
        if let Some(usage) = self.unlisted_calls.usage {
            let model = self.settings.value(settings::SUB_MODEL).map(str::to_owned);
            ledger.add(Spend { level: Some(1), model, usage, charge: Charge::default() });
        } else if self.unlisted_calls.count > 0 {
            ledger.unlogged.entry(1).or_insert(self.unlisted_calls.count);
        }
        ledger
    }

    fn enter(&self, level: u32, ledger: &mut Ledger) {
        let model = self.settings.value(settings::MODEL).filter(|_| level > 0).map(str::to_owned);
        let own = |usage, charge| Spend { level: Some(level), model: model.clone(), usage, charge };
        let every_turn_counted = !self.steps.is_empty() && self.steps.iter().all(|step| step.usage.is_some());
        let mut calls = self.plain_calls(level + 1);
        let missing = self.live_cells().filter(|cell| cell.calls_are_missing);
        calls.extend(missing.map(|_| (false, None)));
        ledger.is_undercounted |= self.is_undercounted;
        // Other harnesses' totals also cover calls that are no step.
        if let Some(usage) = self.usage.filter(|_| !every_turn_counted || self.harness != Harness::Reference)
        {
            let covered = self.usage_calls.map(|calls| (calls as usize).saturating_sub(self.steps.len()));
            calls.sort_by_key(|(through_rlm_query, _)| *through_rlm_query);
            let covered = calls.drain(..covered.unwrap_or(usize::MAX).min(calls.len()));
            let parts: Vec<_> = covered.map(|(_, spend)| spend).collect();
            let is_split = !self.steps.is_empty() && parts.iter().all(Option::is_some);
            let total = Spend { level: is_split.then_some(level), ..own(usage, self.charge) };
            ledger.add_total(total, parts.into_iter().flatten().collect());
        } else if self.steps.is_empty() && self.unfinished_calls.is_empty() {
            ledger.add_call(level, None);
        } else {
            for step in self.steps.iter().filter(|step| step.voice == Voice::Model) {
                ledger.add_call(level, step.usage.map(|usage| own(usage, step.charge)));
            }
            if calls.is_empty() && self.unlisted_calls.count == 0 && self.omits_sub_calls() {
                ledger.add_call(level + 1, None);
            }
        }
        calls.into_iter().for_each(|(_, spend)| ledger.add_call(level + 1, spend));
        for nested in self.live_cells().flat_map(|cell| &cell.calls).filter_map(|call| call.nested.as_ref()) {
            nested.enter(level + 1, ledger);
        }
    }

    /// A replayed step's sub-calls were paid for by another run.
    fn live_cells(&self) -> impl Iterator<Item = &Cell> {
        self.steps.iter().filter(|step| step.voice != Voice::Replayed).flat_map(|step| &step.cells)
    }

    /// Each plain call's trustworthy usage, and whether its code suggests that `rlm_query` made it.
    fn plain_calls(&self, level: u32) -> Vec<(bool, Option<Spend>)> {
        let spend = |call: &SubCall| {
            let usage = call.own_usage()?;
            Some(Spend { level: Some(level), model: call.model.clone(), usage, charge: call.charge })
        };
        self.live_cells()
            .filter(|cell| !cell.calls.is_empty())
            .flat_map(|cell| cell.calls.iter().zip(through_rlm_query(cell)))
            .filter(|(call, _)| call.nested.is_none())
            .map(|(call, through_rlm_query)| (through_rlm_query, spend(call)))
            .collect()
    }
}

/// The log does not say which function made a call, so the code's mentions are taken in turn.
fn through_rlm_query(cell: &Cell) -> impl Iterator<Item = bool> {
    let mentions = cell.code.match_indices("lm_query").map(|(at, _)| cell.code[..at].ends_with('r'));
    let mentions = Vec::from_iter(mentions);
    (0..).map(move |index: usize| !mentions.is_empty() && mentions[index % mentions.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Step;

    fn usage(input: u64) -> Option<Usage> {
        Some(Usage { input, output: input / 10 })
    }

    fn run(summary: Option<Usage>, calls: Vec<SubCall>) -> Run {
        let cells = vec![Cell { calls, ..Cell::default() }];
        Run { usage: summary, steps: vec![Step { cells, ..Step::default() }], ..Run::default() }
    }

    fn call(input: u64) -> SubCall {
        SubCall { usage: usage(input), ..SubCall::default() }
    }

    fn inputs(ledger: &Ledger) -> Vec<(Option<u32>, u64)> {
        let mut inputs: Vec<_> = ledger.lines.iter().map(|line| (line.level, line.usage.input)).collect();
        inputs.sort();
        inputs
    }

    #[test]
    fn a_summary_is_not_added_to_the_calls_that_it_covers() {
        let nested = Some(Box::new(run(usage(300), vec![call(200)])));
        let ledger = run(None, vec![SubCall { nested, ..SubCall::default() }]).ledger();
        assert_eq!(inputs(&ledger), [(Some(1), 100), (Some(2), 200)]);
        assert!(ledger.omits_root());
    }

    #[test]
    fn a_summary_over_a_batch_is_not_given_to_the_root() {
        let batched = || SubCall { batch_of: Some(2), ..call(50) };
        let ledger = run(usage(900), vec![call(100), batched(), batched()]).ledger();
        assert_eq!(inputs(&ledger), [(None, 800), (Some(1), 100)]);
    }

    #[test]
    fn a_logged_cost_is_split_with_its_tokens() {
        let charged = SubCall { charge: Charge::logged(Some(0.25), None), ..call(100) };
        let whole = Run { charge: Charge::logged(Some(1.0), None), ..run(usage(900), vec![charged]) };
        let dollars: Vec<_> = whole.ledger().lines.iter().map(|line| line.charge.dollars).collect();
        assert_eq!(dollars, [Some(0.25), Some(0.75)]);
    }

    #[test]
    fn what_a_harness_counted_beyond_the_log_is_the_root() {
        let row = Run { usage: usage(1000), ..Run::default() }.ledger();
        let ledger = run(None, vec![call(100)]).ledger().within(&row);
        assert_eq!(inputs(&ledger), [(Some(0), 900), (Some(1), 100)]);
        assert!(!ledger.omits_root());
    }
}
