//! Captions, timelines, first mentions, diffs and flags, on made-up runs and on real logs.

mod build;
mod call_table;
mod captions;
mod code;
mod corpus;
mod detect;
mod diff;
mod first_mention;
mod habits;
mod properties;
mod reading_map;
mod summary;
mod timeline;
