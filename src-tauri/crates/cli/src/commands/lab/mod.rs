//! The commands that run samples.

mod changes;
mod live;
mod preview;
mod rerun;
mod results;
mod sweep;

pub(super) use live::LiveLine;
pub(super) use rerun::run as rerun;
pub(super) use sweep::{bisect, run as sweep};
