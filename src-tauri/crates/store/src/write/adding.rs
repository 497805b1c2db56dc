//! Adding a file's entries.

use fathom_trace::{Facts, Key};

use crate::blocks::{self, NewBlock};
use crate::{Error, Location, Result, SourceFile, Writer, db, fields};

/// The entries of the file that is being read.
#[derive(Default)]
pub(super) struct NewEntries {
    block: NewBlock,
    ids: Vec<Key>,
    /// The list of field names that was last met, which the next record likely has too, and its number.
    names: (Vec<u8>, i64),
}

impl Writer {
    /// The number that the next entry will get.
    pub fn next_entry(&self) -> Result<i64> {
        Ok(blocks::next_number(&self.db)? + self.new_entries.borrow().block.count)
    }

    /// It cannot be read until its file is added.
    pub fn add_entry(&self, source_file: &SourceFile, id: &str, facts: &Facts, at: &Location) -> Result<()> {
        let (id, new) = (parsed_id(id)?, &mut *self.new_entries.borrow_mut());
        let (list, texts) = (fields::pack(facts.fields.keys())?, fields::pack(facts.fields.values())?);
        if list != new.names.0 {
            let number = if list.is_empty() { 0 } else { self.add_own_names(source_file, &list)? };
            new.names = (list, number);
        }
        new.ids.push(id);
        new.block.push(id, at, facts, (new.names.1, &texts))?;
        if new.block.is_full() {
            std::mem::take(&mut new.block).write(&self.db, source_file.number)?;
        }
        Ok(())
    }

    /// Writes what is left of a file's entries. With `are_runs`, each takes its id unless another entry has it.
    pub(super) fn finish_entries(&self, source_file: &SourceFile, are_runs: bool) -> Result<()> {
        let NewEntries { block, ids, .. } = self.new_entries.take();
        block.write(&self.db, source_file.number)?;
        let first = self.next_entry()? - ids.len() as i64;
        let mut name = self.db.prepare_cached("INSERT OR IGNORE INTO name VALUES (?, ?)")?;
        for (entry, id) in (first..).zip(ids).filter(|_| are_runs) {
            name.execute((id.hex(), entry))?;
        }
        Ok(())
    }

    fn add_own_names(&self, source_file: &SourceFile, list: &[u8]) -> Result<i64> {
        let number = self.add_field_names(list)?;
        db::run(&self.db, "INSERT OR IGNORE INTO file_fields VALUES (?, ?)", [source_file.number, number])?;
        Ok(number)
    }
}

pub(super) fn parsed_id(id: &str) -> Result<Key> {
    Key::from_hex(id).ok_or_else(|| Error::Io(std::io::Error::other(format!("“{id}” is no run id."))))
}
