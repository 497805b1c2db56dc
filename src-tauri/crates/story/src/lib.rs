//! Slides about runs, for people who do not code: what they hold, and their first draft.

pub mod draft;
mod slide;
mod texts;

pub use slide::*;
