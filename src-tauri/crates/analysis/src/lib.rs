//! Pure functions over runs: what steps do, which runs are one sample, how two differ, and what many add up to.

pub mod action;
pub mod call_table;
pub mod code;
pub mod coding;
pub mod cost;
pub mod detect;
pub mod diff;
pub mod experiment;
pub mod findings;
pub mod first_mention;
pub mod habits;
pub mod link;
pub mod notes;
pub mod outline;
pub mod prompt_changes;
pub mod ranking;
pub mod reading_map;
pub mod repl_needs;
pub mod reply;
pub mod score;
pub mod shown;
pub mod stats;
mod text;
pub mod timeline;
mod traceback;
pub mod words;
