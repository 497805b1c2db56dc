//! Holds a sweep to its totals of dollars and tokens.

use fathom_engine::{Budget, Job, Spent};
use fathom_study::{Error, Result};
use fathom_trace::text::{counted, dollars};
use serde::{Deserialize, Serialize};

use crate::{Sweep, SweepPlan, SweepTotals};

/// A share of the totals must be this many times what a run has taken so far, or it might cut the run short.
const ROOM_TO_SPARE: f64 = 5.0;

/// What a sweep has used besides dollars. It is saved after every call, so that a kill loses none of it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Used {
    pub tokens: u64,
    pub has_unpriced_calls: bool,
}

/// A run's part of the totals. The parts of the runs under way never add up to more than is left.
#[derive(Clone, Copy)]
pub struct Allowance {
    dollars: f64,
    tokens: u64,
}

impl Allowance {
    pub fn impose_on(self, job: &mut Job) {
        (job.shares_its_dollars, job.shares_its_tokens) =
            (self.dollars < job.budget.dollars, self.tokens < job.budget.tokens);
        (job.budget.dollars, job.budget.tokens) = (self.dollars, self.tokens);
    }
}

impl Used {
    /// Adds what a run spent between two looks at it, and gives the dollars of that.
    pub fn add(&mut self, before: Spent, now: Spent) -> Option<f64> {
        self.tokens = self.tokens.saturating_add(now.tokens - before.tokens);
        self.has_unpriced_calls |= now.unpriced_calls > 0;
        now.dollars.map(|now| now - before.dollars.unwrap_or_default())
    }

    pub fn token_limit(self, plan: &SweepPlan) -> Option<u64> {
        plan.total_tokens.or(self.has_unpriced_calls.then_some(SweepPlan::USUAL_TOTAL_TOKENS))
    }
}

impl SweepPlan {
    pub(super) fn check_totals(&self) -> Result<()> {
        let is_usable =
            self.total_dollars.is_finite() && self.total_dollars > 0.0 && self.total_tokens != Some(0);
        is_usable.then_some(()).ok_or_else(|| Error::bad_input("A sweep's budget must be a number above 0."))
    }

    pub(super) fn set_totals(&mut self, totals: SweepTotals) -> Result<()> {
        self.total_dollars = totals.dollars.unwrap_or(self.total_dollars);
        self.total_dollars_are_given |= totals.dollars.is_some();
        self.total_tokens = totals.tokens.or(self.total_tokens);
        self.check_totals()
    }

    /// For each run. Some stored sweeps do not say which limits were given, but any unusual one was.
    pub(super) fn budget(&self) -> Budget {
        let budget = self.changes.budget.unwrap_or_default();
        let is_unusual =
            self.total_dollars != Self::USUAL_TOTAL_DOLLARS || budget.dollars != Budget::default().dollars;
        Budget {
            dollars_are_given: budget.dollars_are_given || self.total_dollars_are_given || is_unusual,
            ..budget
        }
    }
}

impl Sweep {
    /// Why no other run may start. `dearest` is the cost of its dearest run.
    pub(super) fn shortage(&self, dearest: Option<f64>) -> Option<String> {
        let (left, usual_tokens) = (self.dollars_left(), self.tokens / u64::from(self.done.max(1)));
        if left <= 0.0 || left + 1e-9 < dearest.unwrap_or_default() {
            return Some(format!(
                "Another run could pass its budget of {}.",
                dollars(self.plan.total_dollars)
            ));
        }
        let is_short = |left: u64| left == 0 || (self.done > 0 && left < usual_tokens);
        self.tokens_left().is_some_and(is_short).then(|| {
            let total = counted(self.token_limit.unwrap_or_default() as usize, "token");
            format!("Another run could pass its budget of {total}.")
        })
    }

    /// What one more run may use, beside the allowances `held` for those under way. With `places` free, it takes only
    /// its share. None if it must wait for one to end.
    pub(super) fn allowance(
        &self,
        held: &[Allowance],
        places: usize,
        dearest: Option<f64>,
    ) -> Option<Allowance> {
        let share = |left: f64, held_for_others: f64, most: f64, typical: Option<f64>| {
            let free = left - held_for_others;
            let share = free / places as f64;
            match typical.is_some_and(|typical| share > 0.0 && share >= ROOM_TO_SPARE * typical) {
                true => Some(share.min(most)),
                false => (free >= most || held.is_empty()).then_some(free.min(most)),
            }
        };
        let budget = self.plan.budget();
        let dollars =
            share(self.dollars_left(), held.iter().map(|it| it.dollars).sum(), budget.dollars, dearest)?;
        let mean_tokens = (self.done > 0).then(|| self.tokens as f64 / f64::from(self.done));
        let tokens = match self.tokens_left() {
            Some(left) => share(
                left as f64,
                held.iter().map(|it| it.tokens as f64).sum(),
                budget.tokens as f64,
                mean_tokens,
            )? as u64,
            None => budget.tokens,
        };
        Some(Allowance { dollars, tokens })
    }

    fn dollars_left(&self) -> f64 {
        self.plan.total_dollars - self.dollars.unwrap_or_default()
    }

    fn tokens_left(&self) -> Option<u64> {
        self.token_limit.map(|limit| limit.saturating_sub(self.tokens))
    }
}
