//! Restoring a study that has lost a file.

use serde::Serialize;
use specta::Type;

/// What a restore would do, or did, about one of the study's databases.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Repair {
    pub file: String,
    /// What is wrong with it, in a sentence.
    pub problem: String,
    /// What takes its place, in sentences.
    pub remedy: String,
    /// What does not come back, in a sentence. Null if nothing is lost.
    pub loss: Option<String>,
    /// Imported files of which no copy is left.
    pub lost_files: Vec<String>,
    /// False if no backup can be used, so the study goes on with what is left.
    pub has_backup: bool,
    /// Where the file that was replaced now is. Null until then, and if it was missing.
    pub kept_as: Option<String>,
}
