//! The price of a model that is about to be called.

use fathom_analysis::cost::Prices;
use fathom_engine::{Budget, cannot_hold_dollars};
use fathom_study::{Error, Result};
use fathom_trace::{Price, names_own_server};

use crate::providers::locate;
use crate::{Lab, ModelChoice, ModelRole};

impl Lab {
    /// Today's price for a model at its address. A list price is a hosted service's, and not the user's own server's.
    pub(crate) fn priced(&self, choice: &ModelChoice) -> Result<Option<Price>> {
        let (prices, today) = (self.study.price_table()?, chrono::Local::now().date_naive().to_string());
        let is_own = locate(&choice.address)?.is_own_server() || names_own_server(&choice.model);
        let find = if is_own { Prices::find_entered } else { Prices::find };
        Ok(find(&prices, choice.model.trim(), Some(&today)).map(|at| prices.all()[at].clone()))
    }

    /// The same as [`Self::priced`], but it refuses a limit in dollars that is already known not to hold.
    pub(crate) fn priced_within(
        &self,
        budget: &Budget,
        choice: &ModelChoice,
        role: ModelRole,
    ) -> Result<Option<Price>> {
        let may_report_cost = role != ModelRole::Embedder && locate(&choice.address)?.may_report_cost();
        match self.priced(choice)? {
            None if budget.dollars_are_given && !may_report_cost => {
                Err(Error::bad_input(cannot_hold_dollars(&choice.model)))
            }
            price => Ok(price),
        }
    }
}
