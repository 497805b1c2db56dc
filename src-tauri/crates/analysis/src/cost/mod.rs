//! What runs spent, by level. A cost comes from the log, else from the price table, else is unknown.

mod prices;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::text::counted;
use fathom_trace::{CompactLedger, Ledger, Price, Spend, TokenBasis, Usage, names_own_server};
use rustc_hash::FxHashMap;
use serde::Serialize;
use specta::Type;

use crate::words::some_of;
pub use prices::Prices;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CostBasis {
    #[default]
    Unknown,
    Logged,
    /// Some or all of it is tokens times a price from the table.
    Estimated,
}

/// The sum over one run or many.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Spending {
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub token_basis: TokenBasis,
    /// Runs whose tokens leave out the root model's own turns.
    pub runs_omitting_root: u32,
    pub dollars: Option<f64>,
    pub cost_basis: CostBasis,
    /// Some calls or runs have no cost, so the true figure is higher.
    pub cost_is_partial: bool,
    /// They add up to the totals, but for a cost that was logged for a whole run.
    pub levels: Vec<LevelSpending>,
    /// The lines of the price table that were used.
    pub prices: Vec<Price>,
    pub unpriced_models: Vec<String>,
    /// What the tokens leave out, and what the cost rests on besides, in sentences.
    pub token_notes: Vec<String>,
    pub cost_notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LevelSpending {
    /// Null for totals that the files do not split by level.
    pub level: Option<u32>,
    pub usage: Option<Usage>,
    pub dollars: Option<f64>,
    /// Calls at this level whose tokens were not logged.
    pub unlogged_calls: u32,
}

/// Adds up runs, one at a time.
pub struct CostTotal<'a> {
    prices: &'a Prices,
    found: FxHashMap<(&'a str, Option<&'a str>, bool), Option<usize>>,
    levels: BTreeMap<Option<u32>, LevelSpending>,
    used: BTreeSet<usize>,
    unpriced: BTreeSet<&'a str>,
    /// Unpriced too, but on the user's own server.
    own: BTreeSet<&'a str>,
    runs: usize,
    runs_without_tokens: usize,
    runs_with_gaps: usize,
    sum: Spending,
}

fn add(sum: &mut Option<f64>, more: Option<f64>) {
    *sum = sum.iter().copied().chain(more).reduce(|sum, more| sum + more);
}

impl<'a> CostTotal<'a> {
    pub fn new(prices: &'a Prices) -> Self {
        Self {
            prices,
            found: FxHashMap::default(),
            levels: BTreeMap::new(),
            used: BTreeSet::new(),
            unpriced: BTreeSet::new(),
            own: BTreeSet::new(),
            runs: 0,
            runs_without_tokens: 0,
            runs_with_gaps: 0,
            sum: Spending::default(),
        }
    }

    /// Gives this run's cost.
    pub fn add(&mut self, ledger: &'a Ledger, model: Option<&'a str>, day: Option<&'a str>) -> Option<f64> {
        self.add_by(ledger, |line| ledger.lines[line].model.as_deref().or(model), day)
    }

    /// The same, of a trial's ledger.
    pub fn add_compact(
        &mut self,
        ledger: &'a CompactLedger,
        model: Option<&'a str>,
        day: Option<&'a str>,
    ) -> Option<f64> {
        match ledger.whole() {
            Cow::Borrowed(whole) => self.add(whole, model, day),
            // A short one names no model.
            Cow::Owned(whole) => self.add_by(&whole, |_| model, day),
        }
    }

    fn add_by(
        &mut self,
        ledger: &Ledger,
        model_of: impl Fn(usize) -> Option<&'a str>,
        day: Option<&'a str>,
    ) -> Option<f64> {
        let (mut dollars, mut is_partial) = (None, ledger.total().basis() != TokenBasis::Measured);
        for (at, line) in ledger.lines.iter().enumerate() {
            let priced = line.charge.dollars.or_else(|| {
                let model = model_of(at).filter(|_| ledger.stated_dollars.is_none())?;
                self.price(line, model, ledger.own_models.iter().any(|own| own == model), day)
            });
            is_partial |= priced.is_none();
            add(&mut dollars, priced);
            let level = self.level(line.level);
            level.usage = Some(level.usage.unwrap_or_default().plus(line.usage));
            add(&mut level.dollars, priced);
        }
        if !ledger.lines.is_empty() {
            ledger
                .unlogged
                .iter()
                .for_each(|(level, calls)| self.level(Some(*level)).unlogged_calls += calls);
        }
        self.runs += 1;
        self.runs_without_tokens += usize::from(ledger.lines.is_empty());
        self.runs_with_gaps +=
            usize::from(ledger.total().basis() == TokenBasis::Partial && !ledger.omits_root());
        self.sum.runs_omitting_root += u32::from(ledger.omits_root());
        self.sum.cost_is_partial |= is_partial && ledger.stated_dollars.is_none();
        let dollars = ledger.stated_dollars.or(dollars);
        add(&mut self.sum.dollars, dollars);
        dollars
    }

    pub fn total(self) -> Spending {
        let usage = self.levels.values().filter_map(|level| level.usage).reduce(Usage::plus);
        let has_gaps = self.runs_without_tokens + self.runs_with_gaps > 0 || self.sum.runs_omitting_root > 0;
        Spending {
            input_tokens: usage.map(|usage| usage.input),
            output_tokens: usage.map(|usage| usage.output),
            token_basis: match usage {
                None => TokenBasis::Unknown,
                Some(_) if has_gaps => TokenBasis::Partial,
                Some(_) => TokenBasis::Measured,
            },
            cost_basis: match self.sum.dollars {
                None => CostBasis::Unknown,
                Some(_) if self.used.is_empty() => CostBasis::Logged,
                Some(_) => CostBasis::Estimated,
            },
            cost_is_partial: self.sum.cost_is_partial && self.sum.dollars.is_some(),
            token_notes: self.token_notes(),
            cost_notes: self.cost_notes(),
            prices: self.used.iter().map(|at| self.prices.all()[*at].clone()).collect(),
            unpriced_models: self.unpriced.iter().map(|model| (*model).to_owned()).collect(),
            levels: self.levels.into_values().collect(),
            ..self.sum
        }
    }

    fn level(&mut self, level: Option<u32>) -> &mut LevelSpending {
        self.levels.entry(level).or_insert(LevelSpending {
            level,
            usage: None,
            dollars: None,
            unlogged_calls: 0,
        })
    }

    fn price(&mut self, line: &Spend, model: &'a str, is_own: bool, day: Option<&'a str>) -> Option<f64> {
        let is_own = is_own || names_own_server(model);
        let find = if is_own { Prices::find_entered } else { Prices::find };
        let Some(at) =
            *self.found.entry((model, day, is_own)).or_insert_with(|| find(self.prices, model, day))
        else {
            if is_own { &mut self.own } else { &mut self.unpriced }.insert(model);
            return None;
        };
        self.used.insert(at);
        Some(self.prices.all()[at].dollars(line.usage, line.charge.cached))
    }

    fn token_notes(&self) -> Vec<String> {
        let gaps = [
            (
                self.sum.runs_omitting_root as usize,
                "Totals omit the root model's calls, which were not logged in",
            ),
            (self.runs_with_gaps, "Some sub-calls have no logged tokens in"),
            (self.runs_without_tokens, "Tokens in and out are unknown for"),
        ];
        let runs = |count| if self.runs == 1 { "this run".into() } else { counted(count, "run") };
        gaps.into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, gap)| format!("{gap} {}.", runs(count)))
            .collect()
    }

    fn cost_notes(&self) -> Vec<String> {
        let prices = self.used.iter().map(|at| &self.prices.all()[*at]);
        let prices: Vec<_> = prices.map(|price| format!("{} ({})", price.model, price.date)).collect();
        let unpriced: Vec<_> = self.unpriced.iter().map(|model| (*model).to_owned()).collect();
        let notes = [
            (prices, "Cost is estimated from the price of"),
            (unpriced, "No price is known for"),
            (
                Vec::from_iter(self.own.iter().map(|model| (*model).to_owned())),
                "No list price applies, as your own server ran",
            ),
        ];
        notes
            .iter()
            .filter(|(all, _)| !all.is_empty())
            .map(|(all, note)| format!("{note} {}.", some_of(all, 3)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use fathom_trace::{Charge, Run};

    use super::*;

    fn spent(model: &str, usage: Option<Usage>, charge: Charge) -> Spending {
        let (prices, ledger) = (Prices::with(&[]), Run { usage, charge, ..Run::default() }.ledger());
        let mut cost_total = CostTotal::new(&prices);
        cost_total.add(&ledger, Some(model), None);
        cost_total.total()
    }

    const USAGE: Option<Usage> = Some(Usage { input: 1000, output: 0 });

    #[test]
    fn cached_input_is_part_of_the_input_at_its_own_price() {
        let spending = spent("gpt-4o", USAGE, Charge::logged(None, Some(900)));
        assert_eq!((spending.input_tokens, spending.cost_basis), (Some(1000), CostBasis::Estimated));
        assert_eq!(spending.dollars, Some((100.0 * 2.5 + 900.0 * 1.25) / 1e6));
    }

    #[test]
    fn a_logged_cost_beats_the_table() {
        let spending = spent("gpt-4o", USAGE, Charge::logged(Some(0.5), None));
        assert_eq!((spending.dollars, spending.cost_basis), (Some(0.5), CostBasis::Logged));
    }

    #[test]
    fn no_price_or_no_usage_is_not_zero() {
        assert_eq!(spent("home-made", USAGE, Charge::default()).dollars, None);
        let unlogged = spent("gpt-4o", None, Charge::logged(Some(0.0), None));
        assert_eq!((unlogged.dollars, unlogged.input_tokens), (None, None));
    }
}
