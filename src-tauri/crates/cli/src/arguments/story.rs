//! The grammar of stories.

use std::path::PathBuf;

use clap::{Args, Subcommand};

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("give the text to hide") } else { Ok(text.to_owned()) }
}

/// What an HTML file leaves blank, beyond what Fathom finds.
#[derive(Args)]
pub struct Blanking {
    /// Blank this text too, in any case and spacing
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = not_blank)]
    pub hide: Vec<String>,
    /// Show a text that Fathom blanks, by its id in the list
    #[arg(long, value_name = "ID")]
    pub restore: Vec<String>,
    /// List what would be blanked, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum Story {
    /// Draft and save a story of one run, two runs, a finding, or the whole experiment
    Draft {
        #[arg(value_name = "RUN", num_args = 1..=2, required_unless_present_any = ["finding", "experiment"])]
        runs: Vec<String>,
        /// Its place in `fathom findings`, from 1
        #[arg(long, value_name = "N", conflicts_with = "runs", value_parser = clap::value_parser!(u32).range(1..))]
        finding: Option<u32>,
        /// The whole experiment, or the runs that a query matches
        #[arg(long, value_name = "QUERY", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["runs", "finding"])]
        experiment: Option<String>,
    },
    /// List the stories
    List,
    /// Print a story as its audience reads it
    Show { story: String },
    /// Blank out a text wherever it occurs in a story
    Hide {
        story: String,
        #[arg(allow_hyphen_values = true, value_parser = not_blank)]
        text: String,
    },
    /// Show again a text that you hid, or one that Fathom blanks
    Unhide {
        story: String,
        /// The text as you gave it, or its id in the list that `story export` prints
        #[arg(value_name = "TEXT_OR_ID", allow_hyphen_values = true)]
        text: String,
    },
    /// Write a story as one HTML file that opens offline
    Export {
        story: String,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        blanking: Blanking,
    },
    /// Remove a story
    Remove { story: String },
    /// Bring back a story that was removed, by its whole id
    Restore { story: String },
}
