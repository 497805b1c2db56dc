//! This crate's requests and responses. The UI's TypeScript types are generated from them.

mod ask;
mod judge;
mod provider;
mod rerun;
mod sweep;

pub use ask::*;
pub use judge::*;
pub use provider::*;
pub use rerun::*;
pub use sweep::*;
