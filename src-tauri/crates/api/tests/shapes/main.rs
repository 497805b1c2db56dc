//! Experiments in formats of their own, which Fathom has to work out.

mod figures;
mod limits;
mod logs;
mod renaming;
mod shared;
#[expect(dead_code, reason = "the other tests of a study use the rest")]
#[path = "../study/support.rs"]
mod support;
mod tables;
