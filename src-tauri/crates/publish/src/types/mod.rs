//! This crate's requests and responses. The UI's TypeScript types are generated from them.

mod export;
mod figure;
mod story;

pub use export::*;
pub use figure::*;
pub use story::*;
