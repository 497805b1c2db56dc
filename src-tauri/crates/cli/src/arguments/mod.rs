//! The command line's grammar.

mod ask;
mod experiment;
pub mod judge;
mod labels;
mod notes;
mod order;
pub mod provider;
mod queries;
mod rerun;
mod similar;
mod sources;
mod story;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use fathom_api::trace::StepPath;

pub use ask::Ask;
pub use experiment::{Conditions, Correct, Figure, Prices, Scores};
pub use labels::{
    Code, CodeDetails, Content, Decision, Export, Flag, Format, FromField, Label, Mark, NewQueue, QueueOrder,
};
pub use notes::{Note, NoteModel};
pub use rerun::{Bisect, ConfidenceBy, Lab, Rerun, Sweep, SweepStart};
pub use similar::Similar;
pub use sources::{Questions, Sources};
pub use story::{Blanking, Story};

const QUERY_HELP: &str = "A query holds words, \"a phrase\", -not, OR, and filters such as depth:2 score:<1 \
    model:kimi ending:forced label:stall in:code. Your own fields are filters too: see `fathom fields`.\nA run is named by its id, or by any start of it that is unique.";

/// Explore the traces of Recursive Language Model runs.
#[derive(Parser)]
#[command(name = "fathom", version, after_help = QUERY_HELP)]
pub struct Arguments {
    /// The study's folder [default: FATHOM_STUDY, or else the user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub study: Option<PathBuf>,
    /// Print one JSON value, for scripts
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Read logs, result tables and datasets into the study
    Import {
        /// Files and folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// A JSON file that says where the runs are, and which field plays which role
        #[arg(long, value_name = "FILE")]
        mapping: Option<PathBuf>,
    },
    /// Import a folder, and go on importing what is written to it until Ctrl-C
    Watch {
        #[arg(value_name = "FOLDER")]
        folder: PathBuf,
    },
    /// List the imported files, read them again, or remove them
    Sources {
        #[command(subcommand)]
        action: Option<Sources>,
    },
    /// List what the imported files leave open, or answer it
    Questions {
        #[command(subcommand)]
        action: Option<Questions>,
    },
    /// Add a small scripted study to try Fathom on: runs, labels and a story
    Demo,
    /// List the runs that match a query
    Runs(Query),
    /// List the runs' own fields and their settings, each of which is a filter
    Fields(Query),
    /// Read one run
    Show(Show),
    /// Show which parts of its input a run's models were shown, or mark the evidence there
    Reading(Reading),
    /// Find text in runs
    #[command(mut_arg("query", |query| query.required(true)))]
    Search {
        #[command(flatten)]
        query: Query,
        /// The most hits to print
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// List the samples that were run at two depths, and what changed
    Pairs {
        #[command(flatten)]
        query: Query,
        /// Only the pairs with this change
        #[arg(long)]
        change: Option<Change>,
    },
    /// Line up two runs and show where they part
    Diff {
        #[arg(value_name = "RUN")]
        a: String,
        #[arg(value_name = "RUN")]
        b: String,
    },
    /// List the conditions with their scores, or choose and name them
    Conditions(Conditions),
    /// Compare two conditions or queries, sample by sample
    #[command(after_help = QUERY_HELP)]
    Compare {
        #[arg(value_name = "QUERY_A")]
        query_a: String,
        #[arg(value_name = "QUERY_B")]
        query_b: String,
    },
    /// Say what should be known before a number is trusted
    Findings(Query),
    /// Say why runs failed, and what wrong runs do differently
    Failures(Query),
    /// Show how far repeats of a sample agree
    Repeats {
        #[command(flatten)]
        query: Query,
        /// A score up to this counts as a near-total failure
        #[arg(long, value_name = "SCORE", default_value_t = 0.1, value_parser = experiment::score)]
        threshold: f64,
    },
    /// Write a figure as SVG or PNG, or its data as CSV
    Figure(Figure),
    /// Show every scorer beside the logged scores
    Scores(Scores),
    /// Correct a setting, a pair, a join or a scorer
    #[command(subcommand)]
    Correct(Correct),
    /// List or edit the prices that costs are estimated from
    Prices {
        #[command(subcommand)]
        change: Option<Prices>,
    },
    /// Write notes on runs, with no code, and turn them into codes
    #[command(subcommand)]
    Note(Note),
    /// Mark runs with failure codes
    #[command(subcommand)]
    Label(Label),
    /// Change the codebook
    #[command(subcommand)]
    Code(Code),
    /// Find the rest: rank the runs that have no verdict on a code by how like its examples they are
    Similar(Similar),
    /// Read and judge what the detectors found, and make detectors of your own
    #[command(subcommand)]
    Flag(Flag),
    /// Have a model suggest codes as flags, and measure it against your reviews
    Judge(judge::Judge),
    /// Write runs, steps, labels, counts, a failure gallery or a web page to a file
    Export(Export),
    /// Make slides about runs, for people who do not code
    #[command(subcommand)]
    Story(Story),
    /// Run a sample again with one thing changed, fork it from a step, or run a new question
    Rerun(Box<Rerun>),
    /// Fork a wrong run at several steps, to find the step that decided it
    Bisect(Box<Bisect>),
    /// Queue repeats over several depths or strategies, for a sample or a query
    #[command(subcommand)]
    Sweep(Sweep),
    /// Have a model answer a question about runs, and check the quotes that it cites
    Ask(Box<Ask>),
    /// List the model providers, and which of them have a key
    Providers,
    /// List the models that a provider or an address offers
    #[command(group = provider::address_required())]
    Models(provider::AddressArguments),
    /// Test the connection to a provider or an address
    Connect(provider::Connect),
    /// Save or remove a provider's API key
    #[command(subcommand)]
    Key(provider::Key),
    /// Write the whole study to one file, for a colleague or a backup
    Pack {
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Make a study from a packed one, in the new folder that --study names
    Unpack { file: PathBuf },
    /// Check the study's files, and say how lost or damaged ones can be restored
    Restore {
        /// Take the edits from this backup or copy of edits.sqlite [default: the latest sound backup]
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Go ahead. A file that is replaced is kept beside the new one
        #[arg(long, short)]
        yes: bool,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Start the window, and import any paths given
    Open {
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Show the app in a browser, also from another machine through ssh -L
    Serve(Serve),
}

#[derive(Args)]
pub struct Serve {
    /// Files and folders to import. The browser can read under these, and nowhere else
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Let the browser read under this folder too, without importing it
    #[arg(long, value_name = "DIR")]
    pub allow: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8427)]
    pub port: u16,
}

#[derive(Args)]
#[command(after_help = QUERY_HELP)]
pub struct Query {
    /// Words and filters, as one argument or several
    query: Vec<String>,
}

impl Query {
    pub fn text(&self) -> String {
        self.query.join(" ")
    }
}

#[derive(Args)]
pub struct Reading {
    pub run: String,
    /// Mark these words of the input as the evidence, for all runs of the sample
    #[arg(long, value_name = "TEXT")]
    pub evidence: Option<String>,
    /// Take that mark back
    #[arg(long, requires = "evidence")]
    pub undo: bool,
}

#[derive(Args)]
pub struct Show {
    pub run: String,
    /// Print this step or sub-call, such as 3, 3.2 or 3.2.1. Many sub-calls are printed as a table
    #[arg(long, value_name = "S", conflicts_with = "json")]
    pub step: Option<StepPath>,
    /// Print every step and every sub-call in full; with --step, those of that step
    #[arg(long)]
    pub full: bool,
    /// With --step, print its prompt instead: what changed since the step before, or all of it
    #[arg(long, value_name = "PART", requires = "step", num_args = 0..=1, default_missing_value = "changes")]
    pub prompt: Option<PromptPart>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PromptPart {
    Changes,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Change {
    Broke,
    Fixed,
    Same,
    Unscored,
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Arguments, clap::Error> {
    Arguments::try_parse_from(order::with_queries_last(words))
}
