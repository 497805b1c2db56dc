//! Arguments of `fathom ask`.

use clap::{Args, ValueEnum};
use fathom_api::{AskMode, AskRequest, AskScope, ModelChoice};

use super::provider::{AddressArguments, address_required};
use super::rerun::Budgets;

#[derive(Args)]
#[command(group = address_required(), after_help = super::QUERY_HELP)]
#[command(mut_arg("max_sub_calls", |it| it.help("Helper calls that its code may make [default: 20]")))]
pub struct Ask {
    question: String,
    /// The runs to ask about, such as score:<1 or run:ID,ID [default: all]
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    pub query: Option<String>,
    #[arg(long, value_name = "M", ignore_case = true, default_value = "auto")]
    mode: Mode,
    #[command(flatten)]
    at: AddressArguments,
    /// The model's name at that address
    #[arg(long, value_name = "NAME")]
    model: String,
    /// The model's window, which decides what fits one request [default: as its server says, or 16000]
    #[arg(long, value_name = "TOKENS")]
    window: Option<u64>,
    /// Steps before an answer is forced [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: Option<u32>,
    /// Start a review queue of the runs that the answer cites
    #[arg(long)]
    pub queue: bool,
    #[command(flatten, next_help_heading = "Budgets")]
    budget: Budgets,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Simple if the runs fit, and else recursive
    Auto,
    /// The runs are written out in one request
    Simple,
    /// The model reads the runs through code
    Recursive,
}

impl Ask {
    pub fn request(&self) -> AskRequest {
        let mode = match self.mode {
            Mode::Auto => AskMode::Auto,
            Mode::Simple => AskMode::Simple,
            Mode::Recursive => AskMode::Recursive,
        };
        AskRequest {
            question: self.question.clone(),
            scope: AskScope { query: self.query.clone().unwrap_or_default(), mode, window: self.window },
            model: ModelChoice { address: self.at.address(), model: self.model.clone(), api_key: None },
            max_steps: self.max_steps,
            max_calls: self.budget.max_sub_calls,
            budget: Some(self.budget.budget()),
            max_dollars: None,
        }
    }
}
