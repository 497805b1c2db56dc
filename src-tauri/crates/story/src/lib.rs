//! Slides about runs, for people who do not code: what they hold, and their first draft.

mod document_map;
pub mod draft;
mod slide;
mod texts;

pub use document_map::*;
pub use slide::*;
