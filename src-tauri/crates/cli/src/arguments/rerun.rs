//! Arguments of `rerun`, `bisect` and `sweep`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use fathom_api::engine::{Budget, Strategy};

use super::provider::{AddressArguments, provider_ids};

#[derive(Args)]
pub struct Rerun {
    /// Leave it out to ask a new --question about a --context
    #[arg(required_unless_present_all = ["question", "context"])]
    pub run: Option<String>,
    /// How the sample is worked [default: as the run was made]
    #[arg(long, value_name = "S", ignore_case = true, value_parser = strategies())]
    pub strategy: Option<Strategy>,
    /// 0 is one plain call, 1 allows helpers, 2 nested runs [default: the run's]
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    #[command(flatten)]
    pub lab: Lab,
}

#[derive(Args)]
pub struct Bisect {
    /// A run that ended wrong
    pub run: String,
    /// How many forks to make
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["repeat", "control", "from_step"])]
    pub forks: u32,
    /// Pin the decisive step, if one is found
    #[arg(long)]
    pub pin: bool,
    /// 1 allows helpers, 2 nested runs [default: the run's]
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    #[command(flatten)]
    pub lab: Lab,
}

#[derive(Subcommand)]
pub enum Sweep {
    /// Store a queue of re-runs, and work through it until Ctrl-C
    Start(Box<SweepStart>),
    /// List the sweeps, and how far each has come
    List,
    /// Go on with a sweep that paused or was interrupted
    Resume {
        number: u32,
        /// A new budget for the whole sweep
        #[arg(long, value_name = "DOLLARS")]
        total_dollars: Option<f64>,
        /// The same, in tokens
        #[arg(long, value_name = "N")]
        total_tokens: Option<u64>,
        /// Add forks to a bisection
        #[arg(long, value_name = "N")]
        more_forks: Option<u32>,
    },
    /// Forget a sweep's queue. Its runs stay
    Remove { number: u32 },
}

#[derive(Args)]
#[command(group = ArgGroup::new("from").args(["query", "run", "question"]).required(true).multiple(true))]
pub struct SweepStart {
    /// One run of each sample that it matches is re-run
    #[arg(value_name = "QUERY", conflicts_with = "run")]
    pub query: Vec<String>,
    /// One run, in place of a query
    #[arg(long, value_name = "RUN")]
    pub run: Option<String>,
    /// Such as 0,1,2 [default: each run's own]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    pub depths: Vec<u32>,
    /// Such as rlm,rag,vote [default: each run's own]
    #[arg(long, value_name = "S,…", value_delimiter = ',', ignore_case = true, value_parser = strategies())]
    pub strategies: Vec<Strategy>,
    /// Every strategy
    #[arg(long, conflicts_with = "strategies")]
    pub all_strategies: bool,
    #[command(flatten)]
    pub lab: Lab,
}

/// What a re-run and a sweep have in common.
#[derive(Args)]
#[command(group = ArgGroup::new("served").args(["provider", "base_url", "demo"]).required(true).multiple(true))]
pub struct Lab {
    #[command(flatten)]
    pub at: AddressArguments,
    /// The model's name at that endpoint
    #[arg(long, value_name = "NAME", required_unless_present = "demo")]
    pub model: Option<String>,
    /// Use the built-in scripted model, which needs no key or network and knows only the demo's samples
    #[arg(long, conflicts_with_all = ["provider", "base_url", "model"])]
    pub demo: bool,
    /// Steps before an answer is forced, or rounds of refine [default: the run's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_steps: Option<u32>,
    /// How many times to run it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// Run it as often without the change, and test the difference
    #[arg(long)]
    pub control: bool,
    /// The sample's context, where the study does not have it
    #[arg(long, value_name = "FILE")]
    pub context: Option<String>,
    /// Say what would be sent where, and its likely cost. Send nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten, next_help_heading = "Changes (by default, as in the run)")]
    pub changed: Changed,
    #[command(flatten, next_help_heading = "Fork")]
    pub fork: Forked,
    #[command(flatten, next_help_heading = "Other models")]
    pub others: Others,
    #[command(flatten, next_help_heading = "Strategies")]
    pub options: Options,
    #[command(flatten, next_help_heading = "Budgets, for each run's whole tree")]
    pub budget: Budgets,
    #[command(
        flatten,
        next_help_heading = "For all runs of a sweep, a bisection or a change with its control"
    )]
    pub totals: Totals,
}

#[derive(Args)]
pub struct Totals {
    /// It pauses before it would spend more [default: 10]
    #[arg(long, value_name = "DOLLARS")]
    pub total_dollars: Option<f64>,
    /// The same, in tokens [default: 25000000 if a call's cost is unknown]
    #[arg(long, value_name = "N")]
    pub total_tokens: Option<u64>,
    /// Runs at a time [default: 4]
    #[arg(long, value_name = "N")]
    pub parallel: Option<u32>,
}

#[derive(Args)]
pub struct Changed {
    /// Another question
    #[arg(long, value_name = "TEXT")]
    pub question: Option<String>,
    /// The answer to score it against
    #[arg(long, value_name = "TEXT")]
    pub expected: Option<String>,
    /// A file with another system prompt
    #[arg(long, value_name = "FILE")]
    pub system_prompt: Option<PathBuf>,
    /// Fathom's system prompt, in place of the logged one
    #[arg(long, conflicts_with = "system_prompt")]
    pub own_prompt: bool,
    /// Fathom's messages between turns, in place of the logged ones
    #[arg(long)]
    pub own_wording: bool,
    /// A REPL with no llm_query or rlm_query
    #[arg(long, conflicts_with = "helper_model")]
    pub no_helpers: bool,
    /// For every model of the run
    #[arg(long, value_name = "T")]
    pub temperature: Option<f64>,
    /// The server's temperature, in place of the logged one
    #[arg(long, conflicts_with = "temperature")]
    pub default_temperature: bool,
    /// The server's top_p and reasoning effort, in place of the logged ones
    #[arg(long)]
    pub default_sampling: bool,
    /// The longest reply
    #[arg(long, value_name = "TOKENS")]
    pub max_output: Option<u32>,
    /// How much the model can be sent at once, where its server does not say
    #[arg(long, value_name = "TOKENS")]
    pub window: Option<u64>,
    /// Show the model only its recent turns
    #[arg(long)]
    pub compact: bool,
    /// Compact, and keep this many turns [default: 6]
    #[arg(long, value_name = "N")]
    pub keep_turns: Option<u32>,
    /// Compact, and cap a request at this size [default: 60000]
    #[arg(long, value_name = "CHARS")]
    pub history_cap: Option<u32>,
    /// Do not compact, though the run did
    #[arg(long, conflicts_with_all = ["compact", "keep_turns", "history_cap"])]
    pub whole_history: bool,
}

#[derive(Args)]
pub struct Forked {
    /// Replay the steps before this one from the log, with no model call, and go on live
    #[arg(long, value_name = "N")]
    pub from_step: Option<u32>,
    /// A file with the code for that step
    #[arg(long, value_name = "FILE", requires = "from_step")]
    pub code: Option<PathBuf>,
    /// A file with that step's whole message, its code in repl fences
    #[arg(long, value_name = "FILE", requires = "from_step", conflicts_with = "code")]
    pub message: Option<PathBuf>,
}

#[derive(Args)]
pub struct Others {
    /// The model for sub-calls, nested runs and chunks [default: the run's]
    #[arg(long, value_name = "NAME")]
    pub helper_model: Option<String>,
    /// Its provider, if not the root model's
    #[arg(long, value_name = "ID", requires = "helper_model", ignore_case = true, value_parser = provider_ids())]
    pub helper_provider: Option<String>,
    /// Its address, if not the root model's
    #[arg(long, value_name = "URL", requires = "helper_model")]
    pub helper_base_url: Option<String>,
    /// Its window
    #[arg(long, value_name = "TOKENS", requires = "helper_model")]
    pub helper_window: Option<u64>,
    /// An embedding model at the root model's address, for rag [default: a search by words]
    #[arg(long, value_name = "NAME")]
    pub embedder: Option<String>,
}

#[derive(Args)]
pub struct Options {
    /// Samples in each vote [default: 5]
    #[arg(long, value_name = "N")]
    pub votes: Option<u32>,
    /// Passages that rag answers from [default: 8]
    #[arg(long, value_name = "N")]
    pub passages: Option<u32>,
    /// The largest chunk [default: what fits the window]
    #[arg(long, value_name = "CHARS")]
    pub chunk_chars: Option<u32>,
    /// How refine judges its confidence [default: self-reported]
    #[arg(long, value_name = "HOW")]
    pub confidence: Option<ConfidenceBy>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ConfidenceBy {
    SelfReported,
    Voted,
}

#[derive(Args)]
pub struct Budgets {
    /// Refused for a model whose cost is unknown [default: 2]
    #[arg(long, value_name = "DOLLARS")]
    pub max_dollars: Option<f64>,
    /// Input and output together [default: 5000000]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u64>,
    /// Wall time [default: 1800]
    #[arg(long, value_name = "SECONDS")]
    pub max_seconds: Option<f64>,
    /// Model turns, those of nested runs included [default: 1000]
    #[arg(long, value_name = "N")]
    pub max_total_steps: Option<u32>,
    /// Calls made from code or by a strategy [default: 1000]
    #[arg(long, value_name = "N")]
    pub max_sub_calls: Option<u32>,
    /// Requests at a time [default: 16]
    #[arg(long, value_name = "N")]
    pub concurrency: Option<u32>,
}

impl Budgets {
    pub fn budget(&self) -> Budget {
        let usual = Budget::default();
        Budget {
            dollars: self.max_dollars.unwrap_or(usual.dollars),
            dollars_are_given: self.max_dollars.is_some(),
            tokens: self.max_tokens.unwrap_or(usual.tokens),
            seconds: self.max_seconds.unwrap_or(usual.seconds),
            steps: self.max_total_steps.unwrap_or(usual.steps),
            concurrency: self.concurrency.unwrap_or(usual.concurrency),
        }
    }
}

fn strategies() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.map(Strategy::name))
        .try_map(|name| Strategy::from_name(&name).ok_or("no such strategy"))
}
