//! The search index. It holds text and nothing else, under *text keys*: hashes of a transcript, a context, an
//! answer and so on. Runs name their text keys, so a text that many share is indexed once, and never changes.

mod directory;
mod long_texts;
mod parts;
mod phrase;
mod queue;
mod tokens;
mod words;
mod writer;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fathom_trace::Field;
use rustc_hash::FxHashMap;
use tantivy::query::{EnableScoring, PhraseQuery, Query, TermQuery};
use tantivy::schema::{self, FAST, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexSettings, ReloadPolicy, Searcher, Term};

use crate::Result;
use directory::Folder;
pub use long_texts::parts_of;
pub use parts::{IndexedText, TextPart};
pub use phrase::Phrase;
pub use words::{add_words, find_words};
pub use writer::IndexWriter;

const TOKENIZER: &str = "pieces";
/// In the order that `create` adds them.
const TEXT: schema::Field = schema::Field::from_field_id(0);
const TEXT_KEY: schema::Field = schema::Field::from_field_id(1);
const PLACE: schema::Field = schema::Field::from_field_id(2);

/// Which database an index belongs to, and how many of its commits it has seen.
pub struct State {
    pub build: String,
    pub generation: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match {
    text_key: i64,
    /// Among the text key's texts.
    pub position: u32,
    pub field: Field,
}

pub struct Matches {
    all: Vec<Match>,
    by_key: FxHashMap<i64, Range<usize>>,
}

impl Matches {
    /// A text key's texts lie side by side, in order. One that was indexed twice, or in parts, counts once.
    fn new(mut all: Vec<Match>) -> Self {
        all.dedup();
        let mut end = 0;
        let text_keys =
            all.chunk_by(|a, b| a.text_key == b.text_key && a.position < b.position).map(|texts| {
                end += texts.len();
                (texts[0].text_key, end - texts.len()..end)
            });
        Self { by_key: text_keys.collect(), all }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn of(&self, text_key: i64) -> &[Match] {
        self.by_key.get(&text_key).map_or(&[], |range| &self.all[range.clone()])
    }
}

pub fn create(folder: &Path) -> Result<()> {
    let indexing = TextFieldIndexing::default().set_tokenizer(TOKENIZER).set_fieldnorms(false);
    let indexing = indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
    schema.add_i64_field("text_key", FAST | INDEXED);
    schema.add_u64_field("place", FAST);
    // No field is stored, so there is nothing for a thread to compress.
    let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
    Index::create(Folder::open(folder)?, schema.build(), settings)?;
    Ok(())
}

fn open(folder: &Path) -> Result<Index> {
    let index = Index::open(Folder::open(folder)?)?;
    index.tokenizers().register(TOKENIZER, tokens::PieceTokenizer);
    Ok(index)
}

fn searcher(index: &Index) -> Result<Searcher> {
    let reader: tantivy::IndexReader =
        index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    Ok(reader.searcher())
}

/// Whether the index opens, and holds all that the database in `state` expects of it.
pub fn covers(folder: &Path, state: &State) -> Result<bool> {
    let index = open(folder)?;
    guarded(|| searcher(&index))?;
    if was_tampered_with(folder, &index)? && !index.validate_checksum()?.is_empty() {
        return Ok(false);
    }
    let payload = index.load_metas()?.payload.unwrap_or_default();
    let generation = payload.strip_prefix(&state.build).and_then(|rest| rest.trim().parse().ok());
    Ok(generation.unwrap_or(0) >= state.generation)
}

/// A segment never changes once it is listed. Checking every one's sum would slow each start.
fn was_tampered_with(folder: &Path, index: &Index) -> Result<bool> {
    let changed = |file: &Path| folder.join(file).metadata().and_then(|file| file.modified()).ok();
    let (segments, listed) = (index.load_metas()?.list_segment_files(), changed(Path::new("meta.json")));
    Ok(segments.iter().any(|file| changed(file) > listed))
}

pub fn search(
    folder: &Path,
    phrase: &Phrase,
    is_wanted: impl Fn(Field, TextPart) -> bool,
) -> Result<Matches> {
    guarded(|| matches(folder, phrase, &is_wanted)).map(Matches::new)
}

/// Tantivy trusts its files, and may panic on a damaged one.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    let damaged = |_| Err(tantivy::TantivyError::InternalError("one of its files is damaged".into()).into());
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(damaged)
}

fn matches(
    folder: &Path,
    phrase: &Phrase,
    is_wanted: &impl Fn(Field, TextPart) -> bool,
) -> Result<Vec<Match>> {
    let searcher = searcher(&open(folder)?)?;
    let terms: Vec<_> = phrase.words.iter().map(|word| Term::from_field_text(TEXT, word)).collect();
    let query: Box<dyn Query> = match terms.as_slice() {
        [term] => Box::new(TermQuery::new(term.clone(), IndexRecordOption::Basic)),
        _ => Box::new(PhraseQuery::new(terms)),
    };
    let weight = query.weight(EnableScoring::disabled_from_searcher(&searcher))?;
    let mut matches = Vec::new();
    for segment in searcher.segment_readers() {
        let (text_keys, places) =
            (segment.fast_fields().i64("text_key")?, segment.fast_fields().u64("place")?);
        let read = |doc: &u32| {
            let (position, field, _) =
                parts::unpack(places.first(*doc)?).filter(|(_, field, part)| is_wanted(*field, *part))?;
            Some(Match { text_key: text_keys.first(*doc)?, position, field })
        };
        weight.for_each_no_score(segment, &mut |docs| matches.extend(docs.iter().filter_map(read)))?;
    }
    Ok(matches)
}
