//! The grammar of `fathom sources` and `fathom questions`.

use std::path::PathBuf;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Sources {
    /// List the imported files
    List,
    /// Read files again, and say which runs they no longer hold
    Reread {
        /// Files and folders [default: every source that may have changed]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Drop their earlier versions, with the runs that nothing replaces
        #[arg(long, short)]
        yes: bool,
    },
    /// Take files out of the study; they stay on disk
    Remove {
        /// Files and folders, whether or not they still exist
        #[arg(required_unless_present = "demo", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Remove the demo
        #[arg(long)]
        demo: bool,
        /// Go ahead even if their runs carry labels, or the study may hold their only copy
        #[arg(long, short)]
        yes: bool,
    },
    /// Show a file's fields, and how its first runs are read
    Preview {
        #[arg(value_name = "FILE")]
        path: PathBuf,
        /// Try this mapping, and remember nothing
        #[arg(long, value_name = "FILE")]
        mapping: Option<PathBuf>,
        /// Write the mapping to a file, to edit and give to `import --mapping`
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write how the files in a folder are read, for later imports to pick up
    SaveMapping {
        #[arg(value_name = "FOLDER")]
        folder: PathBuf,
        /// [default: fathom-mapping.json in that folder]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Forget your mapping of a file, and let Fathom work it out
    Unmap {
        #[arg(value_name = "FILE")]
        path: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum Questions {
    /// List the open questions, three at a time
    List,
    /// Answer one
    Answer {
        /// Its id, from `fathom questions`
        question: String,
        /// The choice's number or label
        choice: String,
    },
}
