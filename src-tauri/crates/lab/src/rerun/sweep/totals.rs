//! Holds a sweep to its totals of dollars and tokens.

use fathom_engine::{Budget, Job, Spent};
use fathom_study::{Error, Result};
use fathom_trace::text::{counted, dollars};
use serde::{Deserialize, Serialize};

use crate::{Sweep, SweepPlan, SweepTotals};

/// What a sweep has used besides dollars. It is saved after every call, so that a kill loses none of it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Used {
    pub tokens: u64,
    pub has_unpriced_calls: bool,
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

    /// For each run. Sweeps of earlier versions do not say which limits were given, but any unusual one was.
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

    /// Lowers a run's budget to what is left.
    pub(super) fn share_with(&self, job: &mut Job) {
        let (dollars, tokens) = (self.dollars_left(), self.tokens_left().unwrap_or(u64::MAX));
        (job.shares_its_dollars, job.shares_its_tokens) =
            (dollars < job.budget.dollars, tokens < job.budget.tokens);
        (job.budget.dollars, job.budget.tokens) =
            (job.budget.dollars.min(dollars), job.budget.tokens.min(tokens));
    }

    fn dollars_left(&self) -> f64 {
        self.plan.total_dollars - self.dollars.unwrap_or_default()
    }

    fn tokens_left(&self) -> Option<u64> {
        self.token_limit.map(|limit| limit.saturating_sub(self.tokens))
    }
}
