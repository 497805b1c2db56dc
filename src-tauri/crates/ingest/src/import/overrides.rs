//! The user's corrections, with their run ids resolved to entries.

use std::collections::HashMap;

use fathom_store::{StoredCorrection, Writer};
use fathom_study::Result;
use fathom_trace::{Amendment, Override};

#[derive(Default, PartialEq)]
pub struct Overrides {
    /// Oldest first.
    all: Vec<Override>,
    /// The places in `all` that bear on each entry.
    of_entry: HashMap<i64, Vec<usize>>,
}

impl Overrides {
    /// A correction that names a run which is not in the study waits for it.
    pub fn of<'a>(corrections: impl Iterator<Item = &'a StoredCorrection>, writer: &Writer) -> Result<Self> {
        let mut overrides = Self::default();
        for correction in corrections.map(|stored| &stored.correction) {
            let other = correction.amendment.other().map(|id| writer.entry_named(id)).transpose()?;
            for id in correction.runs.iter().filter(|_| other != Some(None)) {
                let (Some(entry), other) = (writer.entry_named(id)?, other.flatten()) else { continue };
                for entry in [entry].into_iter().chain(other) {
                    overrides.of_entry.entry(entry).or_default().push(overrides.all.len());
                }
                overrides.all.push(Override { entry, other, amendment: correction.amendment.clone() });
            }
        }
        Ok(overrides)
    }

    pub fn entries(&self) -> impl Iterator<Item = i64> {
        self.of_entry.keys().copied()
    }

    /// Oldest first.
    pub fn bearing_on(&self, entries: impl Iterator<Item = i64>) -> Vec<Override> {
        let mut places: Vec<_> = entries.filter_map(|entry| self.of_entry.get(&entry)).flatten().collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| self.all[*place].clone()).collect()
    }
}

/// The entries whose runs change when `corrections` are made or undone.
pub fn touched_by(corrections: &[&StoredCorrection], writer: &Writer) -> Result<Vec<i64>> {
    let mut entries: Vec<_> = Overrides::of(corrections.iter().copied(), writer)?.entries().collect();
    for stored in corrections {
        if let Amendment::Scorer { dataset, .. } = &stored.correction.amendment {
            entries.extend(writer.entries_of_dataset(dataset.as_deref())?);
        }
        if let (Amendment::Score { field }, []) = (&stored.correction.amendment, &stored.correction.runs[..])
        {
            entries.extend(writer.files_with_field(field)?.into_iter().flatten());
        }
    }
    Ok(entries)
}
