//! `fathom open`

use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Failure, Result};

/// Waits for the window, so that a failure to start is seen and reported.
pub(super) fn run(study: &Path, paths: &[PathBuf]) -> Result {
    let own = env::current_exe()
        .map_err(|error| Failure::Failed(format!("Could not find this program: {error}")))?;
    let window = own.with_file_name(format!("fathom-desktop{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(&window);
    // Left to itself, the window would open the study that it last had, which may not be the terminal's.
    command.arg("--study").arg(study);
    // Joined to ".", a relative path that starts with a dash is no longer taken for a flag.
    command.args(paths.iter().map(|path| match path.to_string_lossy().starts_with('-') {
        true => Path::new(".").join(path),
        false => path.clone(),
    }));
    let window = window.display();
    Err(Failure::Failed(match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => format!("The window stopped ({status})."),
        Err(error) if error.kind() == ErrorKind::NotFound => format!(
            "The window is a program of its own, and it is not at {window}. \
             Build it as the README says, and keep it in the same folder as fathom."
        ),
        Err(error) => format!("Could not start {window}: {error}"),
    }))
}
