//! The command line, run in this process on a real study.

mod contract;
mod corpus;
mod experiments;
mod importing;
mod judge;
mod lab;
mod labels;
mod paper;
mod providers;
mod reading;
mod shell;
mod sources;
mod stories;
mod usage;
