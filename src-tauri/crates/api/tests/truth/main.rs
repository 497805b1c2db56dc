//! Formats as their makers mean them, and sentences that the log bears out.

mod chats;
mod claims;
mod evals;
#[allow(dead_code, reason = "the tests of shapes use the rest")]
#[path = "../shapes/figures.rs"]
mod figures;
mod opt_in;
mod rlms;
mod scores;
#[expect(dead_code, reason = "the other tests of a study use the rest")]
#[path = "../study/support.rs"]
mod support;
