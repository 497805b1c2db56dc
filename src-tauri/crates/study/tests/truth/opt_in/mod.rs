//! The libraries themselves write logs, from scripted replies.

mod rlms;

use std::path::Path;
use std::process::Command;

/// Runs a script of this folder, which writes into `folder`, and gives what it printed.
fn written_by(script: &str, folder: &Path) -> String {
    let python = std::env::var_os("FATHOM_PRODUCERS_PYTHON").expect("FATHOM_PRODUCERS_PYTHON names a Python");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/truth/opt_in").join(script);
    std::fs::create_dir_all(folder).unwrap();
    let output = Command::new(python).arg(script).arg(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
