//! What the shells send and receive. The window's TypeScript types are generated from these.

mod ask;
mod correction;
mod export;
mod field;
mod figure;
mod import;
mod judge;
mod label;
mod list;
mod overview;
mod provider;
mod read;
mod recovery;
mod rerun;
mod review;
mod source;
mod story;
mod sweep;

pub use ask::*;
pub use correction::*;
pub use export::*;
pub use field::*;
pub use figure::*;
pub use import::*;
pub use judge::*;
pub use label::*;
pub use list::*;
pub use overview::*;
pub use provider::*;
pub use read::*;
pub use recovery::*;
pub use rerun::*;
pub use review::*;
pub use source::*;
pub use story::*;
pub use sweep::*;
