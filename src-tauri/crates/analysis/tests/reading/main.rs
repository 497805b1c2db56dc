//! Captions, timelines, sightings and diffs, on made-up runs and on real logs.

mod build;
mod captions;
mod corpus;
mod diff;
mod properties;
mod sighting;
mod summary;
mod timeline;
