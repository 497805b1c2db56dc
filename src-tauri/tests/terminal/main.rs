//! The real binary and sandbox, as a user runs them.

mod asking;
mod blanking;
mod crashes;
mod damage;
mod demo;
mod limits;
mod losing;
mod money;
mod moving;
mod packing;
mod rerunnable;
mod rerunning;
mod serving;
mod stops;
mod support;
