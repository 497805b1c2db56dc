//! The command line, run in this process on a real study.

mod contract;
mod corpus;
mod labels;
mod reading;
mod shell;
mod usage;
