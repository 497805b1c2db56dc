//! Brings joins and pairs up to date, touching only what the new files are connected to.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use fathom_analysis::link::{Batch, Dataset, ResultsTable, link_keys};
use fathom_store::{Edits, File, Writer};
use fathom_study::Result;
use fathom_study::scoring::chosen_scorers;
use fathom_trace::{Amendment, Claim, EntryKind};

use super::changes::Affected;
use super::kept_tables::KeptTables;
use super::overrides::{self, Overrides};
use super::progress::Progress;
use super::resolving::{Rules, renew_runs};
use super::score_choices::{self, ScoreChoices};
use super::versions;
use crate::ImportPhase;

/// All files but the `new` ones were linked before.
pub fn link(
    new: &HashSet<i64>,
    affected: Affected,
    tables: &KeptTables,
    edits: &Edits,
    writer: &Writer,
    progress: &Progress,
) -> Result<()> {
    let mut linker = Linker { writer, progress, new, touched: affected.entries, withdrawn: BTreeSet::new() };
    let (corrections, pinned) = (&edits.corrections()?, edits.pinned_ids()?);
    let (files, kept_claims) = match affected.kept_claims {
        Some(kept) => (kept.files, Some(kept.claims)),
        None => (writer.files()?, None),
    };
    writer.pass_on_names(affected.id_successors.into_iter())?;
    for file in files.iter().filter(|file| new.contains(&file.number) && file.kind != Some(EntryKind::Sample))
    {
        pinned.iter().filter(|id| id.path == file.path).try_for_each(|id| writer.pin_name(id, file))?;
        linker.touched.extend(file.entries.clone());
        writer.each_entry(file, |entry| writer.add_link_keys(entry.number, &link_keys(&entry)))?;
        progress.report(ImportPhase::Joining, None, 0, 0)?;
    }
    linker.touched.extend(versions::restore_ids(&files, new, edits, writer)?);
    if let Some(claims) = kept_claims {
        linker.add(&claims)?;
    } else {
        // The demo's files are no evidence about the user's.
        let (demo, own): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.is_demo);
        for files in [own, demo] {
            linker.renew_claims(&files, &affected.folders, tables)?;
            linker.claim_copies(&files, affected.has_lost_a_table)?;
        }
    }
    let applied =
        writer.replace_revision(corrections.iter().map(|it| it.revision).max().unwrap_or_default())?;
    let unapplied: Vec<_> = corrections.iter().filter(|stored| stored.revision > applied).collect();
    linker.touched.extend(overrides::touched_by(&unapplied, writer)?);
    if unapplied.iter().any(|stored| stored.correction.amendment == Amendment::Verdicts) {
        linker.touched.extend(score_choices::ever_marked(edits, writer)?.into_iter().map(|(entry, _)| entry));
    }
    let standing = || Overrides::of(corrections.iter().filter(|stored| !stored.removed), writer);
    let (before, scorers) = (standing()?, chosen_scorers(corrections));
    let early = ScoreChoices::of(corrections, edits, writer)?;
    let rules = Rules { overrides: &before, scorers: &scorers, choices: &early };
    renew_runs(&mut linker.touched, &rules, writer, progress)?;
    // Some run ids exist only after joining, so a rebuild applies their corrections in a second pass.
    let (after, late) = (standing()?, ScoreChoices::of(corrections, edits, writer)?);
    if after != before || late.verdicts != early.verdicts {
        linker.touched.extend(after.entries().chain(late.verdicts.keys().copied()));
        renew_runs(
            &mut linker.touched,
            &Rules { overrides: &after, choices: &late, ..rules },
            writer,
            progress,
        )?;
    }
    Ok(writer.place_reruns()?)
}

pub(super) struct Linker<'a> {
    pub writer: &'a Writer,
    progress: &'a Progress<'a>,
    new: &'a HashSet<i64>,
    /// Entries whose runs are out of date.
    touched: BTreeSet<i64>,
    /// Claims that are being made afresh. One that comes out the same changes no run.
    pub withdrawn: BTreeSet<Claim>,
}

impl Linker<'_> {
    pub fn is_new(&self, file: &File) -> bool {
        self.new.contains(&file.number)
    }

    pub fn batch(&self, files: &[&File]) -> Result<Batch> {
        let mut batch = Batch::default();
        for file in files {
            self.progress.report(ImportPhase::Joining, None, 0, 0)?;
            self.writer.each_entry(file, |entry| {
                batch.push(entry);
                Ok(())
            })?;
        }
        Ok(batch)
    }

    pub fn add(&mut self, claims: &[Claim]) -> Result<()> {
        let changed = claims.iter().filter(|claim| !self.withdrawn.remove(claim));
        self.touched.extend(changed.flat_map(|claim| [claim.subject, claim.target]));
        Ok(claims.iter().try_for_each(|claim| self.writer.add_claim(claim))?)
    }

    /// Compares tables, datasets and folders of logs, two at a time, wherever one of the two is new.
    fn renew_claims(
        &mut self,
        files: &[File],
        thinned: &BTreeSet<PathBuf>,
        tables: &KeptTables,
    ) -> Result<()> {
        let of_kind = |kind| files.iter().filter(move |file| file.kind == Some(kind));
        // Logs make no claims on each other. Those of a table or a dataset that is gone went with it.
        if files.iter().all(|file| file.kind == Some(EntryKind::Log)) {
            return Ok(());
        }
        let [any_new_table, any_new_dataset] =
            [EntryKind::Row, EntryKind::Sample].map(|kind| of_kind(kind).any(|file| self.is_new(file)));
        let mut datasets = Vec::new();
        for file in of_kind(EntryKind::Sample) {
            datasets.push((self.is_new(file), Dataset::new(self.batch(&[file])?)));
        }
        let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
        of_kind(EntryKind::Log)
            .for_each(|file| by_folder.entry(Path::new(&file.path).parent()).or_default().push(file));
        let mut folders = Vec::new();
        for (folder, files) in &by_folder {
            // One log more or less changes the folder's sequence of answers, so all its claims are made afresh.
            let is_new =
                files.iter().any(|file| self.is_new(file)) || folder.is_some_and(|it| thinned.contains(it));
            for file in files.iter().filter(|_| is_new) {
                self.withdrawn.extend(self.writer.take_claims(file)?);
            }
            if is_new || any_new_table || any_new_dataset {
                let logs = self.batch(files)?;
                self.claim_samples(&datasets, &logs, is_new)?;
                folders.extend((!logs.is_empty()).then_some((is_new, logs)));
            }
        }
        for file in of_kind(EntryKind::Row) {
            let is_new = self.is_new(file);
            let folders: Vec<_> =
                folders.iter().filter(|(is_new_folder, _)| is_new || *is_new_folder).collect();
            if !folders.is_empty() || any_new_dataset || (is_new && !datasets.is_empty()) {
                let reading =
                    file.shape.as_ref().map_or(Ok(None), |(shape, _)| self.writer.reading(*shape))?;
                let mut table = match tables.take(file, reading.as_ref()) {
                    Some(table) => table,
                    None => ResultsTable::new(self.batch(&[file])?),
                };
                self.claim_samples(&datasets, table.rows(), is_new)?;
                folders.iter().try_for_each(|(_, logs)| self.add(&table.claims(logs)))?;
                tables.put_back(file, reading, table);
            }
        }
        self.drop_lapsed_claims();
        Ok(())
    }

    /// Those that were withdrawn and not made again.
    pub fn drop_lapsed_claims(&mut self) {
        let lapsed = std::mem::take(&mut self.withdrawn);
        self.touched.extend(lapsed.iter().flat_map(|claim| [claim.subject, claim.target]));
    }

    fn claim_samples(&mut self, datasets: &[(bool, Dataset)], runs: &Batch, is_new: bool) -> Result<()> {
        let mut datasets = datasets.iter().filter(|(is_new_dataset, _)| is_new || *is_new_dataset);
        datasets.try_for_each(|(_, dataset)| self.add(&dataset.claims(runs)))
    }
}
