//! The grammar of conditions, figures, scorers, corrections and prices.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Subcommand};
use fathom_api::FigureKind;

use super::Query;

#[derive(Args)]
pub struct Conditions {
    #[command(flatten)]
    pub query: Query,
    /// From now on, make conditions of these settings or fields, such as model,depth; auto lets Fathom choose
    #[arg(long, value_name = "SETTINGS", value_delimiter = ',')]
    pub by: Option<Vec<String>>,
    /// Name a condition; nothing after = takes the name off
    #[arg(long, value_name = "ID=NAME", value_parser = assignment)]
    pub name: Vec<(String, String)>,
    /// From now on, read the other conditions of its group against this one; auto lets Fathom choose
    #[arg(long, value_name = "ID")]
    pub baseline: Vec<String>,
    /// From now on, runs that differ only in this setting, or in their file or folder, are repeats
    #[arg(long, value_name = "NAME")]
    pub repeats: Vec<String>,
    /// Take that back
    #[arg(long, value_name = "NAME")]
    pub not_repeats: Vec<String>,
}

#[derive(Args)]
pub struct Figure {
    #[arg(value_parser = figure_kinds())]
    pub kind: FigureKind,
    #[command(flatten)]
    pub query: Query,
    /// A file ending in .svg, .png or .csv; may be given more than once
    #[arg(short, long, value_name = "FILE", required = true, value_parser = figure_file)]
    pub output: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Scores {
    #[command(flatten)]
    pub query: Query,
    /// Also list where these scorers disagree, such as exact,key-terms:0.6
    #[arg(long, value_name = "SCORERS", value_delimiter = ',')]
    pub with: Vec<String>,
}

#[derive(Subcommand)]
pub enum Correct {
    /// Set a setting, or the dataset, of the runs that match
    #[command(mut_arg("query", |query| query.required(true)))]
    Setting {
        /// Such as depth=2; nothing after = makes it unknown
        #[arg(value_name = "NAME=VALUE", value_parser = assignment)]
        setting: (String, String),
        #[command(flatten)]
        query: Query,
    },
    /// Say which sample the runs that match are of
    #[command(mut_arg("query", |query| query.required(true)), group(ArgGroup::new("to").required(true)))]
    Pair {
        #[command(flatten)]
        query: Query,
        /// The sample of this run
        #[arg(long, value_name = "RUN", group = "to")]
        with: Option<String>,
        /// Each a sample of its own
        #[arg(long, group = "to")]
        none: bool,
    },
    /// Say which result row scores the log that matches
    #[command(mut_arg("query", |query| query.required(true)), group(ArgGroup::new("to").required(true)))]
    Join {
        #[command(flatten)]
        query: Query,
        /// The result row of this run
        #[arg(long, value_name = "RUN", group = "to")]
        with: Option<String>,
        /// None, for every log that matches
        #[arg(long, group = "to")]
        none: bool,
    },
    /// Choose the scorer behind Fathom's own scores for a dataset
    Scorer {
        /// One of `fathom scores`, or auto
        scorer: String,
        /// [default: the only one, or else the runs with no dataset]
        #[arg(long, value_name = "NAME")]
        dataset: Option<String>,
        /// Count its scores in place of the logged ones, which are shown beside them
        #[arg(long)]
        in_figures: bool,
    },
    /// Count each score that is marked as wrong as its opposite, with the logged figures beside
    Verdicts,
    /// Use a field as the score: of the runs that match, or with no query of every file that has it
    Score {
        /// One of `fathom fields`, with numbers from 0 to 1, or true and false
        field: String,
        #[command(flatten)]
        query: Query,
    },
    /// List the corrections
    List,
    /// Take a correction back
    Undo {
        /// Its id, from `fathom correct list`
        correction: String,
    },
}

#[derive(Subcommand)]
pub enum Prices {
    /// Enter a price, in US dollars for a million tokens
    Set {
        model: String,
        #[arg(long, value_name = "DOLLARS")]
        input: f64,
        #[arg(long, value_name = "DOLLARS")]
        output: f64,
        /// For input that came from the provider's cache
        #[arg(long, value_name = "DOLLARS")]
        cached_input: Option<f64>,
        /// The day from which it holds [default: today]
        #[arg(long, value_name = "YYYY-MM-DD")]
        date: Option<String>,
    },
    /// Remove a price that you entered
    Remove { model: String, date: String },
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("it needs an = sign")
}

pub(super) fn score(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|score| (0.0..=1.0).contains(score)).ok_or("it must be a score, from 0 to 1")
}

/// Checked before any file is written.
fn figure_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = [".svg", ".png", ".csv"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_known.then(|| text.into()).ok_or("it must end in .svg, .png or .csv")
}

fn figure_kinds() -> impl TypedValueParser<Value = FigureKind> {
    PossibleValuesParser::new(FigureKind::NAMED.map(|(name, _)| name)).try_map(|typed| {
        FigureKind::NAMED.into_iter().find(|(name, _)| *name == typed).map(|(_, kind)| kind).ok_or("unknown")
    })
}
