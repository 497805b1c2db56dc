//! The grammar of `fathom sources`.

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
        /// Go ahead even if their runs carry labels, which come back with the files
        #[arg(long, short)]
        yes: bool,
    },
    /// Show a table's columns, and how its first rows are read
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
    /// Forget the mapping that a table is read by
    Unmap {
        #[arg(value_name = "FILE")]
        path: PathBuf,
    },
}
