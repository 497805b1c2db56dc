//! This crate's requests and responses. The UI's TypeScript types are generated from them.

mod calls;
mod failure;
mod field;
mod field_labels;
mod label;
mod list;
mod note;
mod overview;
mod read;
mod recovery;
mod review;
mod score;
mod similar;
mod spending;
mod status;

pub use calls::*;
pub use failure::*;
pub use field::*;
pub use field_labels::*;
pub use label::*;
pub use list::*;
pub use note::*;
pub use overview::*;
pub use read::*;
pub use recovery::*;
pub use review::*;
pub use score::*;
pub use similar::*;
pub use spending::*;
pub use status::*;
