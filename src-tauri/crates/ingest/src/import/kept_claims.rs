//! Most lines that are added to a log change nothing that claims are made from. Its claims are then kept, and no
//! table, dataset or other log has to be loaded.

use std::collections::HashSet;

use fathom_analysis::link::Batch;
use fathom_store::{File, Writer};
use fathom_study::Result;
use fathom_trace::{Claim, EntryKind, Key};

use super::changes::Changes;

/// A log as it was before it was read again.
pub struct EarlierLog<'a> {
    file: &'a File,
    evidence: Key,
    claims: Vec<Claim>,
}

pub struct KeptClaims {
    /// Every file that was read.
    pub files: Vec<File>,
    pub claims: Vec<Claim>,
}

/// None unless logs that are to be read again are all that has changed.
pub fn earlier_logs<'a>(changes: &Changes<'a>, writer: &Writer) -> Result<Option<Vec<EarlierLog<'a>>>> {
    let unread = HashSet::<_>::from_iter(changes.unread.iter().map(|it| (it.number, &it.path)));
    let is_read_again =
        |file: &&File| file.kind == Some(EntryKind::Log) && unread.contains(&(file.number, &file.path));
    if unread.is_empty() || changes.stale.len() != unread.len() || !changes.stale.iter().all(is_read_again) {
        return Ok(None);
    }
    let logs = changes.stale.iter().map(|&file| {
        let claims = writer.claims(&Vec::from_iter(file.entries.clone()))?;
        Ok(Some(EarlierLog { file, evidence: evidence(file, writer)?, claims }))
    });
    logs.collect()
}

/// Their claims under the new numbers of their entries. None unless every log still gives the same evidence.
pub fn kept(logs: Vec<EarlierLog>, writer: &Writer) -> Result<Option<KeptClaims>> {
    let mut kept = KeptClaims { files: Vec::new(), claims: Vec::new() };
    for EarlierLog { file: earlier, evidence: earlier_evidence, claims } in logs {
        let is_alike = |file: &File| {
            (file.number, file.kind, file.is_demo) == (earlier.number, earlier.kind, earlier.is_demo)
        };
        let Some(file) = writer.versions(&earlier.path)?.into_iter().find(is_alike) else { return Ok(None) };
        if evidence(&file, writer)? != earlier_evidence {
            return Ok(None);
        }
        let shift = file.entries.start() - earlier.entries.start();
        let moved = |entry: i64| if earlier.entries.contains(&entry) { entry + shift } else { entry };
        let claims =
            claims.into_iter().map(|it| Claim { subject: moved(it.subject), target: moved(it.target), ..it });
        kept.claims.extend(claims);
        kept.files.push(file);
    }
    Ok(Some(kept))
}

fn evidence(file: &File, writer: &Writer) -> Result<Key> {
    let mut logs = Batch::default();
    writer.each_entry(file, |entry| {
        logs.push(entry);
        Ok(())
    })?;
    Ok(logs.into_evidence_of_logs(*file.entries.start()))
}
