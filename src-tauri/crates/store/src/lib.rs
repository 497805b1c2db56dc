//! A study on disk: SQLite, Tantivy and the query language.
//!
//! Edits, sources and derived data are three databases, so that a label never waits for an import, and a rebuild
//! cannot touch what is precious. Each operation opens its own connection, which lets any number of threads and
//! processes share a study.

mod bits;
mod blocks;
mod compressing;
mod db;
mod edits;
mod entries;
mod error;
mod fields;
mod files;
mod folder;
mod index;
mod memo;
mod pack;
mod query;
mod read;
mod read_only;
mod safety;
mod sources;
mod work_folder;
mod write;

pub use edits::{
    Anchor, CodeLists, CodebookUndo, CodebookWrite, Edits, FieldUndo, JudgeFlag, PinnedId, ProposedGroup,
    RememberedId, StoredCode, StoredCorrection, StoredLabel, StoredNote, StoredQueue, StoredStory,
    StoredSweep, StoredVerdict, WaitingRun,
};
pub use entries::{File, Location};
pub use error::{Error, Result};
pub use files::{Database, time_for_name};
pub use folder::{FORMAT_VERSION, Store, WriteLock};
pub use index::{IndexedText, Phrase, TextPart, add_words};
pub use memo::Memo;
pub use pack::{Edition, LeftOut, PACKED_FILES, Shown};
pub use query::{Change, Named, Query, RunSet};
pub use read::{
    Causes, ChangedCondition, CodeSource, Details, FieldFacts, FieldFiles, FileJoins, FlagEvidence, HitPlace,
    Judgements, LabelledRun, Page, PairCounts, Reader, RunCode, Sort, SortKey, SourceFacts, StoredFlag,
    StoredRun, Texts,
};
pub use read::{KeptConnections, StoredRecord};
pub use safety::{Damage, EditsRemedy, Fault, Origin, Remedy, Repair, SourcesRemedy};
pub use sources::{SourceFile, Sources};
pub use work_folder::WorkFolder;
pub use write::{Detected, KeptCondition, Writer};
