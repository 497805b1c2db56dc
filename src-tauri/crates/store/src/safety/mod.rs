//! Guards the two databases that cannot be rebuilt: notices loss and damage, keeps backups, and restores.

pub(crate) mod backups;
pub(crate) mod check;
mod restore;
mod restore_edits;
mod restore_sources;
pub(crate) mod tally;

pub use check::{Damage, Fault};
pub use restore::{Remedy, Repair};
pub use restore_edits::{EditsRemedy, Origin};
pub use restore_sources::SourcesRemedy;
