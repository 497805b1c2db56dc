//! The grammar of labels, codes, flags and exports.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use fathom_api::trace::StepPath;

use super::Query;

#[derive(Subcommand)]
pub enum Label {
    /// Label a run, one of its steps, or a quote from it
    Add {
        run: String,
        /// One of `fathom label codes`
        code: String,
        /// A step, such as 3 or 3.2.1
        #[arg(long, value_name = "S")]
        step: Option<StepPath>,
        /// Text that stands in the step or the run
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        quote: Option<String>,
        /// Anything worth remembering
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
        /// `fathom similar` found it, so this is a verdict on that code alone and no review
        #[arg(long)]
        suggested: bool,
        /// Who decided [default: you]
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// Take a field of your files as labels, with a code for each value
    FromField(FromField),
    /// List the labels of the runs that match a query
    List(Query),
    /// Take a label off
    Remove {
        /// The label's id, from `fathom label list`
        label: String,
    },
    /// Put back a label that was taken off, with its note
    Restore { label: String },
    /// List the notes, definitions and marks that merges replaced
    Replaced {
        /// Take one off the list
        #[arg(long, value_name = "ID")]
        dismiss: Option<String>,
    },
    /// List the codebook
    Codes,
    /// Pin a label to its code as an example
    Pin {
        label: String,
        /// Unpin it
        #[arg(long)]
        off: bool,
    },
    /// Mark a run as reviewed, pin its decisive step, doubt its score, or settle a disagreement
    Mark(Mark),
    /// Count codes by condition, and measure the detectors against the labels
    Counts {
        #[command(flatten)]
        query: Query,
        /// Only this author's labels
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
        /// Only the runs of this review queue; the same as queue:N in the query
        #[arg(long, value_name = "N")]
        queue: Option<u32>,
    },
    /// Start a review queue, and list its runs
    Queue(NewQueue),
    /// List the review queues
    Queues,
    /// Show how far authors agree, and where they do not
    Agreement {
        #[command(flatten)]
        query: Query,
        /// Only these; may be given more than once
        #[arg(long, value_name = "NAME")]
        author: Vec<String>,
    },
    /// Write labels with their codebook, for a colleague to import
    Export {
        #[command(flatten)]
        query: Query,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Only this author's labels
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// Merge a colleague's labels or codebook, or labels exported as CSV or JSONL
    Import { file: PathBuf },
    /// Show or set the name that you label under
    Author { name: Option<String> },
}

#[derive(Args)]
pub struct NewQueue {
    #[command(flatten)]
    pub query: Query,
    #[arg(long, default_value = "all")]
    pub order: QueueOrder,
    /// The most runs to take
    #[arg(long, value_name = "N")]
    pub size: Option<u32>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u32,
    /// Shuffle it, and have the window hide conditions, flags and others' labels
    #[arg(long)]
    pub blind: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum QueueOrder {
    All,
    Random,
    Stratified,
    FlaggedFirst,
}

#[derive(Args)]
#[command(group(ArgGroup::new("remark").required(true).multiple(true)))]
pub struct Mark {
    pub run: String,
    /// You read it, so a code of today's codebook that you did not apply is absent
    #[arg(long, group = "remark")]
    pub reviewed: bool,
    /// The step that decided the outcome
    #[arg(long, value_name = "S", group = "remark")]
    pub decisive_step: Option<StepPath>,
    /// Its score is wrong
    #[arg(long, group = "remark")]
    pub wrong_score: bool,
    /// Rule that this code applies
    #[arg(long, value_name = "CODE", group = "remark")]
    pub applies: Option<String>,
    /// This code does not apply; against a label, that is a ruling
    #[arg(long, value_name = "CODE", group = "remark")]
    pub absent: Option<String>,
    /// `fathom similar` found the run that you say no to
    #[arg(long, requires = "absent")]
    pub suggested: bool,
    /// Take the mark back
    #[arg(long)]
    pub undo: bool,
    /// Who decided [default: you]
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
}

#[derive(Args)]
pub struct FromField {
    /// One of `fathom fields`
    pub field: String,
    #[command(flatten)]
    pub query: Query,
    /// Show the codes that it would make, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Count a run with no value as a "no" for the field's codes
    #[arg(long)]
    pub empty_means_no: bool,
    /// Take all of the field's labels off again
    #[arg(long, conflicts_with_all = ["query", "dry_run", "empty_means_no"])]
    pub remove: bool,
}

#[derive(Subcommand)]
pub enum Code {
    /// List every code, with its labels, examples and detectors
    List,
    /// Add a code
    Add {
        name: String,
        #[command(flatten)]
        details: CodeDetails,
    },
    /// Change a code's title, definition, group, key or colour
    Edit {
        code: String,
        #[command(flatten)]
        details: CodeDetails,
    },
    /// Rename a code; the old name still finds it
    Rename { code: String, name: String },
    /// Give one code's labels and flags to another
    Merge { code: String, into: String },
    /// Move some of a code's labels to a new code
    Split {
        code: String,
        name: String,
        /// The labels of the runs that match are moved
        #[command(flatten)]
        query: Query,
        #[command(flatten)]
        details: CodeDetails,
    },
    /// Stop offering and flagging a code; its labels stay
    Retire { code: String },
    /// Bring a retired or dropped code back
    Restore { code: String },
    /// Take the unused starting codes out of the codebook; in a new study, start with none
    DropStarting,
    /// Bring back the starting codes that were dropped
    RestoreStarting,
    /// Take back the latest change to the codebook
    Undo,
    /// Write the codebook with its examples, for `fathom label import`
    Export {
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct CodeDetails {
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub definition: Option<String>,
    #[arg(long, value_name = "NAME")]
    pub group: Option<String>,
    /// The key that applies it in the window
    #[arg(long, allow_hyphen_values = true)]
    pub key: Option<String>,
    /// Its place in the palette
    #[arg(long, value_name = "N")]
    pub colour: Option<u32>,
}

#[derive(Subcommand)]
pub enum Flag {
    /// List the flags of the runs that match a query, with their evidence
    List(Query),
    /// Turn a flag into a label
    Accept(Decision),
    /// Say that a flag is wrong
    Reject(Decision),
    /// Save a query; with --code it is a detector, and flags the runs that match
    #[command(mut_arg("query", |query| query.required(true)))]
    Save {
        name: String,
        #[command(flatten)]
        query: Query,
        #[arg(long)]
        code: Option<String>,
    },
    /// List the saved queries
    Saved,
    /// Remove a saved query, and its flags
    Forget { name: String },
}

#[derive(Args)]
pub struct Decision {
    pub run: String,
    pub code: String,
    /// Who decided [default: you]
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
}

#[derive(Args)]
pub struct Export {
    pub format: Format,
    #[command(flatten)]
    pub query: Query,
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// [default: runs for csv and jsonl; methods, counts and gallery for markdown and latex]
    #[arg(long)]
    pub what: Option<Content>,
    /// Only this author's labels
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
    /// The most examples of each code in the gallery [default: 10]
    #[arg(long, value_name = "N")]
    pub examples: Option<u32>,
    /// The codes to count, in this order [default: all that some run has]
    #[arg(long, alias = "code", value_name = "CODE,…", value_delimiter = ',')]
    pub codes: Vec<String>,
    /// The factors to count by, or none [default: the conditions]
    #[arg(long, value_name = "FACTOR,…", value_delimiter = ',')]
    pub by: Option<Vec<String>>,
    /// Hold long texts whole, up to 20 MB in all, and not only their openings
    #[arg(long, help_heading = "For html")]
    pub whole_texts: bool,
    #[command(flatten, next_help_heading = "For html")]
    pub blanking: super::Blanking,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    /// One file that opens offline: a run, two of a sample with their diff, or many
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Content {
    Runs,
    Steps,
    Calls,
    Labels,
    Notes,
    Verdicts,
    /// In LaTeX, one table to \input
    Counts,
    Methods,
    Gallery,
}
