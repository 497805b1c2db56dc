//! This crate's requests and responses. The UI's TypeScript types are generated from them.

mod correction;
mod import;
mod source;

pub use correction::*;
pub use import::*;
pub use source::*;
