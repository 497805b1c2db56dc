//! The arguments of `fathom note`.

use clap::{Args, Subcommand};
use fathom_api::trace::StepPath;

use super::Query;
use super::judge::ModelCalls;
use super::provider::{AddressArguments, address_required};

#[derive(Subcommand)]
pub enum Note {
    /// Write a note on a run, one of its steps or helpers, or a quote from it
    Add {
        run: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// A step or a helper, such as 3, 3.2 or 3.2.1
        #[arg(long, value_name = "S")]
        step: Option<StepPath>,
        /// Text that stands in the step or the run
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        quote: Option<String>,
        /// Who wrote it [default: you]
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// List the notes of the runs that match a query
    List {
        #[command(flatten)]
        query: Query,
        /// Only this author's notes
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// Change a note's words
    Edit {
        /// The note's id, from `fathom note list`
        note: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Remove a note, or all that a model wrote. Labels made of them stay
    Remove {
        #[arg(required_unless_present = "model")]
        note: Option<String>,
        #[arg(long, value_name = "NAME", conflicts_with = "note")]
        model: Option<String>,
    },
    /// Put back a note that was removed
    Restore { note: String },
    /// List the notes that feed no code yet, in groups of like ones
    Groups {
        #[command(flatten)]
        query: Query,
        /// Only this author's notes
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// Make labels of notes. The code is made if it is new
    Sort {
        code: String,
        /// Their ids
        #[arg(required = true)]
        notes: Vec<String>,
        /// For a new code
        #[arg(long, value_name = "TEXT")]
        definition: Option<String>,
        /// Who decided [default: you]
        #[arg(long, value_name = "NAME")]
        author: Option<String>,
    },
    /// Have a model write a first note for each run, with a quote that is checked
    Draft {
        #[command(flatten)]
        by: NoteModel,
        /// Say what it would take, and call no model
        #[arg(long)]
        plan: bool,
    },
    /// Have a model propose groups for the notes that feed no code yet
    Propose(NoteModel),
}

#[derive(Args)]
#[command(group = address_required())]
pub struct NoteModel {
    #[command(flatten)]
    pub query: Query,
    #[command(flatten)]
    pub at: AddressArguments,
    /// What it writes carries this name
    #[arg(long, value_name = "NAME")]
    pub model: String,
    #[command(flatten)]
    pub calls: ModelCalls,
}
