//! Each run that begins or ends in a watched folder is compared with every results table. So while a folder is
//! watched, the tables stay in memory, ready to be compared.

use std::collections::HashMap;
use std::sync::Mutex;

use fathom_analysis::link::ResultsTable;
use fathom_store::File;
use fathom_study::load::locked;
use fathom_trace::Reading;

/// Each takes a few hundred bytes.
const MOST_ROWS: usize = 200_000;

#[derive(Default)]
pub struct KeptTables(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    watches: usize,
    /// By file, each with all that its rows depend on.
    tables: HashMap<i64, (File, Option<Reading>, ResultsTable)>,
    rows: usize,
}

/// Tables are kept for as long as one of these lives.
pub struct Keeping<'a>(&'a KeptTables);

impl KeptTables {
    pub fn keep(&self) -> Keeping<'_> {
        locked(&self.0).watches += 1;
        Keeping(self)
    }

    /// None unless it was put back as the same file, read in the same way.
    pub fn take(&self, file: &File, reading: Option<&Reading>) -> Option<ResultsTable> {
        let mut kept = locked(&self.0);
        let (its_file, its_reading, table) = kept.tables.remove(&file.number)?;
        kept.rows -= its_file.entries.clone().count();
        (its_file == *file && its_reading.as_ref() == reading).then_some(table)
    }

    pub fn put_back(&self, file: &File, reading: Option<Reading>, table: ResultsTable) {
        let mut kept = locked(&self.0);
        let rows = kept.rows + file.entries.clone().count();
        if kept.watches > 0 && rows <= MOST_ROWS {
            kept.tables.insert(file.number, (file.clone(), reading, table));
            kept.rows = rows;
        }
    }
}

impl Drop for Keeping<'_> {
    fn drop(&mut self) {
        let mut kept = locked(&self.0.0);
        kept.watches -= 1;
        if kept.watches == 0 {
            *kept = Kept::default();
        }
    }
}
