//! `fathom pack` and `fathom unpack`

use std::path::Path;

use fathom_api::trace::text::counted;
use serde_json::json;

use super::Shell;
use crate::Result;

pub(super) fn contents(runs: u64, labels: u64) -> String {
    format!("{} and {}", counted(runs as usize, "run"), counted(labels as usize, "label"))
}

pub(super) fn pack(shell: &Shell, path: &Path) -> Result {
    let packed = shell.publish.pack(path)?;
    let contents = contents(packed.runs, packed.labels);
    let sentence = format!("Packed {contents} into {}. It holds the logs in full.", packed.file);
    shell.tell(&packed, &[&[sentence], &packed.remarks[..]].concat().join("\n"))
}

pub(super) fn unpacked(shell: &Shell) -> Result {
    let status = shell.study.status()?;
    let sentence = format!("Unpacked {} into {}.", contents(status.runs, status.labels), status.folder);
    shell.tell(&json!({ "folder": status.folder, "runs": status.runs, "labels": status.labels }), &sentence)
}
