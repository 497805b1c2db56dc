//! The libraries themselves write logs from scripted replies. See "Checking the readers" in docs/reference/testing.md.

mod evals;
mod rlms;

use std::path::Path;
use std::process::Command;

/// Runs a script that lies beside this file, which writes into `folder`, and gives what it printed.
fn run_script(name: &str, folder: &Path) -> String {
    let python = std::env::var("FATHOM_PRODUCERS_PYTHON").expect("FATHOM_PRODUCERS_PYTHON names a Python");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/truth/opt_in").join(name);
    std::fs::create_dir_all(folder).unwrap();
    let output = Command::new(python).arg("-B").arg(script).arg(folder).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
