//! The real binary and sandbox, as a user runs them.

mod asking;
mod blanking;
mod crashes;
mod damage;
mod demo;
mod losing;
mod moving;
mod packing;
mod rerunning;
mod support;
