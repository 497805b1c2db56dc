//! Backing up the edits, and restoring a study whose edits or sources are lost or damaged.

use std::path::Path;

use fathom_store::{EditsRemedy, Fault, Origin, Remedy, SourcesRemedy, Store};
use fathom_trace::text::counted;

use crate::{Error, Repair, Result, Study, labels};

impl Study {
    /// Backs the edits up soon after each change, by whatever process, on a thread of its own.
    pub fn with_backups(mut self) -> Self {
        self.store.keep_backing_up();
        self
    }

    /// Backs the edits up now, unless the latest backup has every change.
    pub fn back_up(&self) -> Result<()> {
        Ok(self.store.back_up()?)
    }

    /// What [`Self::restore`] would do. It reads every byte, and is empty if nothing is damaged.
    pub fn repairs(folder: &Path, from: Option<&Path>) -> Result<Vec<Repair>> {
        repair(folder, from, false)
    }

    /// Replaces each damaged database, and keeps it beside the new one. `from` names edits to take in place of the
    /// latest backup. Follow it with [`Self::open`].
    pub fn restore(folder: &Path, from: Option<&Path>) -> Result<Vec<Repair>> {
        repair(folder, from, true)
    }
}

pub fn stories(count: usize) -> String {
    if count == 1 { "1 story".into() } else { format!("{count} stories") }
}

fn repair(folder: &Path, from: Option<&Path>, go_ahead: bool) -> Result<Vec<Repair>> {
    if !Store::exists(folder) {
        return Err(Error::not_found(format!("There is no study in {}.", folder.display())));
    }
    if let Some(pack) = from.filter(|file| crate::pack_file::is_pack(file)) {
        let command = format!("fathom --study NEW-FOLDER unpack \"{}\"", pack.display());
        return Err(Error::bad_input(format!("That is a whole study. To open it, run: {command}")));
    }
    let repairs = Store::restore(folder, from, &labels::starting_codebook(), go_ahead)?;
    let described = repairs.into_iter().map(|fathom_store::Repair { database, fault, remedy, kept_as }| {
        let (name, contents) = (database.file_name(), database.contents());
        let state = fault.as_ref().map_or("is sound".into(), Fault::to_string);
        let (words, loss) = match &remedy {
            Remedy::Edits(edits) => (edits_remedy(edits), edits_loss(edits)),
            Remedy::Sources(sources) => (sources_remedy(sources), sources_loss(sources)),
        };
        Repair {
            file: folder.join(name).display().to_string(),
            problem: format!("{name}, which holds {contents}, {state}."),
            remedy: words,
            loss,
            has_backup: matches!(&remedy, Remedy::Edits(it) if it.origin != Origin::Remains),
            lost_files: if let Remedy::Sources(it) = remedy { Vec::from_iter(it.lost) } else { Vec::new() },
            kept_as: kept_as.map(|path| path.display().to_string()),
        }
    });
    Ok(described.collect())
}

fn edits_remedy(it: &EditsRemedy) -> String {
    let mut contents = counted(it.labels as usize, "label");
    if it.notes > 0 {
        let link = if it.stories > 0 { "," } else { " and" };
        contents += &format!("{link} {}", counted(it.notes as usize, "note"));
    }
    if it.stories > 0 {
        contents += &format!(" and {}", stories(it.stories as usize));
    }
    let remedy = match &it.origin {
        Origin::Backup(time) => {
            let time = time.with_timezone(&chrono::Local).format("%-d %B %Y at %H:%M");
            format!("The backup of {time} takes its place, with {contents}.")
        }
        Origin::File(file) => format!("A copy of {} takes its place, with {contents}.", file.display()),
        Origin::AsItIs => format!("No later backup can be used. The study goes on with its {contents}."),
        Origin::Remains => {
            format!("No backup can be used. The study goes on with what can be read: {contents}.")
        }
    };
    match it.damaged_backups {
        0 => remedy,
        count => format!("Fathom passed over {}. {remedy}", counted(count, "damaged backup")),
    }
}

fn edits_loss(it: &EditsRemedy) -> Option<String> {
    match it.later_changes {
        Some(0) => None,
        Some(count) => {
            Some(format!("It lacks the last {} that you saved.", counted(count as usize, "change")))
        }
        None => Some(
            "Any other edits do not come back. If you have a pack of the study, you can unpack that instead."
                .into(),
        ),
    }
}

fn sources_remedy(it: &SourcesRemedy) -> String {
    let sentences = [
        (it.saved > 0).then(|| format!("The copy is whole, and is kept, for {}.", counted(it.saved, "file"))),
        (!it.to_import.is_empty())
            .then(|| format!("Fathom imports {} again from disk.", counted(it.to_import.len(), "file"))),
        Some("Labels stay, and find their runs again.".into()),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

fn sources_loss(it: &SourcesRemedy) -> Option<String> {
    match it.lost.len() {
        0 if it.saved + it.to_import.len() > 0 => None,
        0 => Some("No record is left of which files it held. Import them again.".into()),
        count => Some(format!(
            "Unless you have a pack to unpack, no copy is left of what was imported from {}:",
            counted(count, "file")
        )),
    }
}
