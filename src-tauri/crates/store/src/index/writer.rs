//! Adds texts to the index, and takes them out.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_trace::Key;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, UserOperation};
use tantivy::{Term, doc};

use super::queue::{Queue, Queued};
use super::{IndexedText, PLACE, State, TEXT, TEXT_KEY, open};
use crate::Result;

const THREADS: usize = 2;
const MEMORY_PER_THREAD: usize = 32 << 20;
/// Merging costs an import more than a few dozen segments cost a search.
const SEGMENTS_TO_MERGE: usize = 32;

pub struct IndexWriter {
    folder: PathBuf,
    /// It is started by the first change, as many writes change no text.
    writer: OnceCell<tantivy::IndexWriter<Queued>>,
    queue: Arc<Queue>,
}

impl IndexWriter {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), writer: OnceCell::new(), queue: Arc::default() }
    }

    fn started(&self) -> Result<&tantivy::IndexWriter<Queued>> {
        if let Some(writer) = self.writer.get() {
            return Ok(writer);
        }
        let options = IndexWriterOptions::builder()
            .num_worker_threads(THREADS)
            .memory_budget_per_thread(MEMORY_PER_THREAD)
            .num_merge_threads(1);
        let writer = open(&self.folder)?.writer_with_options(options.build())?;
        let mut merging = LogMergePolicy::default();
        merging.set_min_num_segments(SEGMENTS_TO_MERGE);
        writer.set_merge_policy(Box::new(merging));
        Ok(self.writer.get_or_init(|| writer))
    }

    pub fn has_changes(&self) -> bool {
        self.writer.get().is_some()
    }

    /// As one batch, which Tantivy keeps together.
    pub fn add(&self, text_key: Key, texts: &[IndexedText]) -> Result<()> {
        let room = self.queue.admit(texts.iter().map(|it| it.text.len()).sum());
        self.started()?.run(texts.iter().map(|it| {
            let document = doc!(TEXT => it.text, TEXT_KEY => text_key.0, PLACE => it.packed_place());
            UserOperation::Add(Queued { document, _room: room.clone() })
        }))?;
        Ok(())
    }

    pub fn remove(&self, text_key: i64) -> Result<()> {
        self.started()?.delete_term(Term::from_field_i64(TEXT_KEY, text_key));
        Ok(())
    }

    pub fn commit(&mut self, state: &State) -> Result<()> {
        let Some(writer) = self.writer.get_mut() else { return Ok(()) };
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&format!("{} {}", state.build, state.generation));
        commit.commit()?;
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        Ok(self.writer.into_inner().map_or(Ok(()), tantivy::IndexWriter::wait_merging_threads)?)
    }
}
