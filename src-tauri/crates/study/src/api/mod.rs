//! What the shells send and receive. The window's TypeScript types are generated from these.

mod import;
mod label;
mod list;
mod read;
mod rerun;

pub use import::*;
pub use label::*;
pub use list::*;
pub use read::*;
pub use rerun::*;
