//! The arguments of `fathom judge`.

use clap::{ArgGroup, Args, value_parser};

use super::Query;
use super::provider::AddressArguments;

#[derive(Args)]
#[command(group = ArgGroup::new("target").args(["provider", "base_url", "list", "withdraw"]).required(true).multiple(true))]
pub struct Judge {
    #[command(flatten)]
    pub query: Query,
    #[command(flatten)]
    pub at: AddressArguments,
    /// The model that judges. Its flags carry this name
    #[arg(long, value_name = "NAME", required_unless_present_any = ["list", "withdraw"])]
    pub model: Option<String>,
    /// Ask only about this code. Repeat it for more [default: every code in use]
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    pub code: Vec<String>,
    /// Say what it would take, and call no model
    #[arg(long)]
    pub plan: bool,
    /// Measure the judge on reviewed runs, and raise no flags. More than 25 new runs need this first
    #[arg(long, conflicts_with = "plan")]
    pub trial: bool,
    /// The most runs in the trial [default: 40]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub trial_size: Option<u32>,
    /// Measure against this author's reviews [default: everyone's]
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
    #[command(flatten)]
    pub calls: ModelCalls,
    /// List the models that have flags
    #[arg(long, conflicts_with_all = ["model", "query", "withdraw"])]
    pub list: bool,
    /// Remove all of a model's flags. Labels that came of them stay
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["model", "query"])]
    pub withdraw: Option<String>,
}

/// How a model that reads runs is called.
#[derive(Args)]
pub struct ModelCalls {
    /// Ask again where the saved reply could not be read
    #[arg(long)]
    pub retry: bool,
    /// The model's window. Longer runs are shortened to fit [default: as its server says, or 16000]
    #[arg(long, value_name = "TOKENS")]
    pub window: Option<u32>,
    /// [default: the server's]
    #[arg(long, value_name = "T")]
    pub temperature: Option<f64>,
    /// Stop before spending more than this [default: 2]
    #[arg(long, value_name = "DOLLARS")]
    pub max_dollars: Option<f64>,
    /// Stop before using more tokens than this [default: 5000000]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u64>,
    /// Stop after this long [default: 1800]
    #[arg(long, value_name = "SECONDS")]
    pub max_seconds: Option<f64>,
    /// Requests at a time
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=64))]
    pub concurrency: u32,
}
