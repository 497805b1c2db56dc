//! An import's parsed runs, set aside on disk until they are joined and the detectors can see them.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use fathom_study::load::locked;
use fathom_trace::Run;

const MOST_BYTES: u64 = 2 << 30;
/// Setting a run aside and taking it back each hold it twice in memory.
const MOST_RUN_BYTES: usize = 32 << 20;

/// It only saves time: a run that it lacks, for want of room or any other reason, is parsed again.
pub struct Scratch {
    file: Option<Mutex<File>>,
    /// For each entry, where it starts and its length.
    places: HashMap<i64, (u64, usize)>,
    end: u64,
}

impl Scratch {
    /// The file has no name, so not even a crash leaves it behind.
    pub fn within(folder: &Path) -> Self {
        Self { file: tempfile::tempfile_in(folder).ok().map(Mutex::new), places: HashMap::new(), end: 0 }
    }

    pub fn put(&mut self, entry: i64, run: &Run) {
        let Some(file) = self.file.as_ref().filter(|_| self.end < MOST_BYTES) else { return };
        if !postcard::experimental::serialized_size(run).is_ok_and(|bytes| bytes <= MOST_RUN_BYTES) {
            return;
        }
        let Ok(bytes) = postcard::to_allocvec(run) else { return };
        if locked(file).write_all(&bytes).is_ok() {
            self.places.insert(entry, (self.end, bytes.len()));
            self.end += bytes.len() as u64;
        } else {
            // The disk may be full, so give the space back to the import.
            self.file = None;
        }
    }

    pub fn get(&self, entry: i64) -> Option<Run> {
        let (start, length) = *self.places.get(&entry)?;
        let mut bytes = vec![0; length];
        let mut file = locked(self.file.as_ref()?);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        drop(file);
        postcard::from_bytes(&bytes).ok()
    }
}

#[cfg(test)]
mod tests {
    use fathom_trace::{Cell, Step, SubCall};

    use super::*;

    #[test]
    fn runs_come_back_whole_and_in_any_order() {
        let inner = Run { answer: Some("天".into()), score: Some(0.5), ..Run::default() };
        let calls = vec![SubCall { nested: Some(Box::new(inner.clone())), ..SubCall::default() }];
        let step = Step { cells: vec![Cell { calls, ..Cell::default() }], ..Step::default() };
        let outer = Run { steps: vec![step], ..Run::default() };
        let folder = tempfile::tempdir().unwrap();
        let mut scratch = Scratch::within(folder.path());
        scratch.put(4, &outer);
        scratch.put(9, &inner);
        assert_eq!([9, 5, 4].map(|entry| scratch.get(entry)), [Some(inner), None, Some(outer)]);
    }
}
