//! What one run spent, and the price table.

use chrono::NaiveDate;
use fathom_analysis::cost::{CostTotal, Prices, Spending};
use fathom_trace::text::one_line;
use fathom_trace::{Ledger, Price, Step, StepPath};

use crate::record::RunRecord;
use crate::{Error, LoadedRun, Result, RunSpending, StepInput, Study};

/// The usual rule of thumb for English text and code.
const CHARS_PER_TOKEN: u64 = 4;

impl Study {
    pub fn spending(&self, id: &str) -> Result<RunSpending> {
        let loaded = self.load(id)?;
        Ok(RunSpending { spending: self.spent(&loaded)?, steps: self.step_inputs(&loaded)? })
    }

    pub fn spent(&self, loaded: &LoadedRun) -> Result<Spending> {
        let prices = self.price_table()?;
        let (ledger, day) = self.ledger_of(loaded)?;
        let mut cost_total = CostTotal::new(&prices);
        cost_total.add(&ledger, loaded.summary.model.as_deref(), day.as_deref());
        Ok(cost_total.total())
    }

    /// With the day whose prices apply.
    pub(crate) fn ledger_of(&self, loaded: &LoadedRun) -> Result<(Ledger, Option<String>)> {
        Ok(match loaded.number {
            Some(number) => self.store.read(|reader| reader.ledger(number))?,
            None => (loaded.run.ledger(), None),
        })
    }

    pub fn step_inputs(&self, loaded: &LoadedRun) -> Result<Vec<StepInput>> {
        let input = |record: RunRecord, (index, step): (usize, &Step)| {
            let history = record.prompt(&loaded.run, &StepPath::default().child(index));
            let sizes =
                history.iter().flat_map(|it| &it.messages).map(|it| it.content.chars().count() as u64);
            let history_chars = sizes.reduce(|sum, size| sum + size);
            let estimate = history_chars.map(|chars| chars.div_ceil(CHARS_PER_TOKEN));
            StepInput {
                step: index as u32 + 1,
                input_tokens: step.usage.map(|usage| usage.input).or(estimate),
                is_estimate: step.usage.is_none() && estimate.is_some(),
                output_tokens: step.usage.map(|usage| usage.output),
                history_chars,
            }
        };
        if loaded.run.steps.is_empty() {
            return Ok(Vec::new());
        }
        self.with_record(loaded, |record| {
            loaded.run.steps.iter().enumerate().map(|step| input(record, step)).collect()
        })
    }

    pub fn price_table(&self) -> Result<Prices> {
        Ok(Prices::with(&self.store.read(|reader| reader.preferences())?.prices))
    }

    /// By model and date.
    pub fn prices(&self) -> Result<Vec<Price>> {
        Ok(self.price_table()?.all().to_vec())
    }

    /// It replaces any price of the same model and date. An empty date is today.
    pub fn set_price(&self, price: Price) -> Result<Price> {
        let date = match price.date.trim() {
            "" => chrono::Local::now().date_naive(),
            typed => typed
                .parse::<NaiveDate>()
                .ok()
                .filter(|date| date.to_string().starts_with('2'))
                .ok_or_else(|| {
                    Error::bad_input(format!("Write the date as 2026-07-02, not “{}”.", one_line(typed, 40)))
                })?,
        };
        let model = price.model.trim().to_lowercase();
        let mut amounts = [price.input, price.output].into_iter().chain(price.cached_input);
        if model.is_empty() || !amounts.all(|amount| amount.is_finite() && amount >= 0.0) {
            return Err(Error::bad_input(
                "A price needs a model, and dollars from 0 up for a million tokens.",
            ));
        }
        let price = Price { model, date: date.to_string(), edited: true, ..price };
        self.store.edits()?.set_price(&price)?;
        Ok(price)
    }

    /// Only a price that the user entered.
    pub fn remove_price(&self, model: &str, date: &str) -> Result<()> {
        let missing = || {
            Error::not_found(format!(
                "You entered no price for {} on {}.",
                one_line(model, 60),
                one_line(date, 20)
            ))
        };
        self.store
            .edits()?
            .remove_price(&model.trim().to_lowercase(), date.trim())?
            .then_some(())
            .ok_or_else(missing)
    }
}
