//! The terminal binary.

#[path = "../pages.rs"]
mod pages;

use std::process::ExitCode;

fn main() -> ExitCode {
    fathom_cli::main(fathom_api::python_sandbox(), pages::PAGES)
}
