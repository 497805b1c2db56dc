//! Reading a run back from its source, with all that other files add to it.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use fathom_analysis::reading_map::ReadingMap;
use fathom_formats::{Record, Sink};
use fathom_store::{Reader, StoredRecord, StoredRun};
use fathom_trace::text::one_line;
use fathom_trace::{
    Entry, EntryKind, EvidencePassage, Expected, PairBasis, QuestionSource, Reading, Run, RunSummary,
    ScoreBasis, settings,
};
use lru::LruCache;

use crate::record::RunRecord;
use crate::{Error, ErrorCode, Origin, Result, Study};

const CACHED_RUNS: NonZeroUsize = NonZeroUsize::new(24).unwrap();
/// A shorter prefix of an id is more likely a typing mistake.
const SHORTEST_ID: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct LoadedRun {
    /// With its texts whole.
    pub summary: RunSummary,
    /// With the score, sample and settings that its row and dataset add.
    pub run: Arc<Run>,
    /// Where the context came from, if not from the run's own record.
    pub context_origin: Option<String>,
    pub(crate) origins: Vec<Origin>,
    /// None while it is being re-run.
    pub number: Option<i64>,
    /// What users have marked in its sample's input.
    pub evidence: Vec<EvidencePassage>,
    pub(crate) map: LazyMap,
}

/// It is made when it is first asked for, and kept with the parsed run.
type LazyMap = Arc<OnceLock<Option<ReadingMap>>>;

impl LoadedRun {
    /// None if the log cannot tell what was shown.
    pub fn reading_map(&self) -> Option<&ReadingMap> {
        self.map.get_or_init(|| ReadingMap::of(&self.run)).as_ref()
    }
}

type Parsed = (Arc<Run>, Option<String>);

/// Runs that were read lately, and the logs of re-runs under way.
pub(crate) struct Runs {
    parsed: Mutex<LruCache<(String, i64), (Parsed, LazyMap)>>,
    live: Mutex<HashMap<String, LiveLog>>,
}

/// The log of a re-run, as far as it is written.
#[derive(Clone)]
pub struct LiveLog {
    pub bytes: Arc<[u8]>,
    pub is_demo: bool,
}

impl Default for Runs {
    fn default() -> Self {
        Self { parsed: Mutex::new(LruCache::new(CACHED_RUNS)), live: Mutex::default() }
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Study {
    /// `id` may be any id that the run has had, or its first few characters.
    pub fn load(&self, id: &str) -> Result<Arc<LoadedRun>> {
        let log = locked(&self.runs.live).get(id).cloned();
        Ok(Arc::new(match log {
            Some(log) => live(id, &log),
            None => self.store.read(|reader| match named(reader, id)? {
                Ok(number) => Ok(self.load_in(reader, number)?.ok_or_else(unreadable)),
                Err(refusal) => Ok(Err(refusal)),
            })??,
        }))
    }

    /// Calls `read` on a run, and again if the run was renumbered meanwhile because its log grew.
    pub(crate) fn with_loaded<T>(&self, id: &str, read: impl Fn(&LoadedRun) -> Result<T>) -> Result<T> {
        loop {
            let loaded = self.load(id)?;
            let result = read(&loaded);
            if loaded.number.is_none() || loaded.number == Some(self.number_of(id)?) {
                return result;
            }
        }
    }

    /// Makes a re-run's log so far readable under `live_id`. None forgets it.
    pub fn set_live(&self, live_id: &str, log: Option<LiveLog>) {
        let mut live = locked(&self.runs.live);
        match log {
            Some(log) => live.insert(live_id.to_owned(), log),
            None => live.remove(live_id),
        };
    }

    /// Lends `read` the text that a run's step records are ranges of.
    pub(crate) fn with_record<T>(&self, loaded: &LoadedRun, read: impl FnOnce(RunRecord) -> T) -> Result<T> {
        let Some(number) = loaded.number else {
            let log = locked(&self.runs.live).get(&loaded.summary.id).map(|log| log.bytes.clone());
            return Ok(read(RunRecord::Live(log.as_deref().unwrap_or_default())));
        };
        Ok(self.store.read(|reader| reader.with_record(number, |record| read(RunRecord::Stored(record))))?)
    }

    pub fn number_of(&self, id: &str) -> Result<i64> {
        self.store.read(|reader| named(reader, id))?
    }

    pub fn load_number(&self, number: i64) -> Result<LoadedRun> {
        self.store.read(|reader| self.load_in(reader, number))?.ok_or_else(unreadable)
    }

    /// Given in ascending order, which is that of their sources, they share the frames that are unpacked.
    pub fn each_loaded(
        &self,
        numbers: impl Iterator<Item = i64>,
        mut read: impl FnMut(i64, &LoadedRun) -> Result<()>,
    ) -> Result<()> {
        self.store.read(|reader| {
            for number in numbers {
                let loaded = self.load_in(reader, number)?.ok_or_else(unreadable);
                if let Err(error) = loaded.and_then(|loaded| read(number, &loaded)) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    pub(crate) fn load_in(&self, reader: &Reader, number: i64) -> fathom_store::Result<Option<LoadedRun>> {
        let (stored, key) = (reader.run(number)?, (reader.runs_version()?, number));
        let cached = locked(&self.runs.parsed).get(&key).cloned();
        let parsed =
            if cached.is_some() { cached } else { parse(reader, &stored)?.zip(Some(LazyMap::default())) };
        let evidence = crate::reading::marked_passages(reader, number, None)?;
        Ok(parsed.map(|parsed| {
            locked(&self.runs.parsed).put(key, parsed.clone());
            let (origins, ((run, context_origin), map)) = (origins(&stored), parsed);
            LoadedRun {
                summary: stored.summary,
                run,
                context_origin,
                origins,
                number: Some(number),
                evidence,
                map,
            }
        }))
    }
}

pub(crate) fn unreadable() -> Error {
    Error::new(ErrorCode::Failed, "This run cannot be read back from its source.")
}

/// The outer error is a database failure. The inner one says that no run, or several, have this id.
fn named(reader: &Reader, id: &str) -> fathom_store::Result<Result<i64>> {
    let name = id.trim().to_lowercase();
    let numbers = if name.len() < SHORTEST_ID { Vec::new() } else { reader.runs_named(&name)? };
    Ok(match numbers[..] {
        [number] => Ok(number),
        [] => Err(Error::not_found(format!("No run in this study has the id “{}”.", one_line(id, 40)))),
        _ => Err(Error::bad_input(format!("Several runs have an id that begins “{name}”. Give more of it."))),
    })
}

pub fn reread(reader: &Reader, entry: &Entry) -> fathom_store::Result<Option<Run>> {
    let reading = entry.facts.shape.map(|shape| reader.reading(shape)).transpose()?.flatten();
    reader.with_record(entry.number, |record| run_in(record, entry, reading.as_ref()))
}

fn run_in(record: &StoredRecord, entry: &Entry, reading: Option<&Reading>) -> Option<Run> {
    let text = || record.text(0..u64::MAX);
    if let Some(reading) = reading {
        let mut runs: Vec<_> = fathom_formats::reread_mapped(text(), &entry.path, reading)
            .into_iter()
            .map(|it| it.run)
            .collect();
        // One record may hold several arms, or several runs' events.
        let is_own = |run: &Run| Some(fathom_formats::transcript_key(run)) == entry.facts.transcript;
        let own = runs.iter().position(|run| runs.len() > 1 && is_own(run)).unwrap_or(0);
        return (own < runs.len()).then(|| runs.swap_remove(own));
    }
    let records = fathom_formats::stream_records(text);
    // Where runs are interleaved, the bytes of one also hold parts of others.
    let own = records.iter().position(|record| record.own_id() == entry.id);
    if own.is_none() && entry.kind == EntryKind::Log {
        // A damaged record may be recognised only after those before it. A failure leaves nothing found.
        let mut seeker = Seeker { id: &entry.id, found: None };
        let _ = fathom_formats::read(record.file_text(), &mut seeker);
        if let Some(mut run) = seeker.found {
            // They count from the start of the file, and not of the record.
            run.steps.iter_mut().for_each(|step| step.record = None);
            return Some(run);
        }
    }
    records.into_iter().nth(own.unwrap_or(0)).map(|record| record.run)
}

struct Seeker<'a> {
    id: &'a str,
    found: Option<Run>,
}

impl Sink for Seeker<'_> {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        if record.own_id() != self.id {
            return ControlFlow::Continue(());
        }
        self.found = Some(record.run);
        ControlFlow::Break(())
    }

    fn problem(&mut self, _line: u64, _message: String) {}
}

pub fn parse(reader: &Reader, stored: &StoredRun) -> fathom_store::Result<Option<Parsed>> {
    join(reader, stored, &|entry| reread(reader, entry))
}

/// Gives the run of one entry alone.
type Read<'a> = &'a dyn Fn(&Entry) -> fathom_store::Result<Option<Run>>;

pub fn join(reader: &Reader, stored: &StoredRun, read: Read) -> fathom_store::Result<Option<Parsed>> {
    let (summary, lead) = (&stored.summary, &stored.entries[0]);
    let bare =
        || Run { answer: summary.answer.clone(), usage: lead.facts.ledger.total().usage, ..Run::default() };
    let run = if lead.kind == EntryKind::Log { read(lead)? } else { Some(bare()) };
    let Some(mut run) = run else { return Ok(None) };
    (run.sample.id, run.sample.dataset) = (summary.sample.clone(), summary.dataset.clone());
    (run.sample.question, run.sample.expected) =
        (summary.question.clone(), summary.expected.clone().map(Expected::new));
    let stated = summary
        .score
        .filter(|_| summary.score_basis != Some(ScoreBasis::Fathom) || summary.logged_score.is_some());
    (run.score, run.seconds, run.ending) = (stated, summary.seconds, summary.ending);
    run.lost = summary.lost;
    // It may stand beside the steps, in a part of the file that is not read again.
    (run.answer, run.parsed_answer) = (summary.answer.clone(), stored.details.parsed_answer.clone());
    let asker = stored.entries.iter().find(|entry| entry.facts.question.is_some());
    if asker.is_some_and(|entry| entry.kind == EntryKind::Sample) {
        run.sample.question_source = Some(QuestionSource::Dataset);
    }
    (run.settings, run.ending_detail) =
        (stored.details.settings.clone(), stored.details.ending_detail.clone());
    // Another file, or the user, may state its limit on output.
    fathom_formats::estimate_cuts(&mut run);
    let origin =
        if run.sample.context.is_none() { borrow_context(reader, stored, read, &mut run)? } else { None };
    Ok(Some((Arc::new(run), origin)))
}

/// Takes the context from the run's row or dataset, or else from another run of its sample, and says which.
fn borrow_context(
    reader: &Reader,
    stored: &StoredRun,
    read: Read,
    run: &mut Run,
) -> fathom_store::Result<Option<String>> {
    let with_context =
        |stored: &StoredRun| stored.entries.iter().find(|entry| entry.facts.context.is_some()).cloned();
    if let Some(entry) = with_context(stored) {
        run.sample.context = read(&entry)?.and_then(|lender| lender.sample.context);
        let name = Path::new(&entry.path).file_name().unwrap_or_default().to_string_lossy();
        let kind = if entry.kind == EntryKind::Sample { "dataset" } else { "file" };
        return Ok(Some(format!("the {kind} {name}")).filter(|_| entry.number != stored.entries[0].number));
    }
    let number = stored.entries[0].number;
    let Some(other) = reader.sibling_with_context(number)? else { return Ok(None) };
    let (basis, other) = (reader.pair_basis(number, other)?, reader.run(other)?);
    let stated = run.sample.context_size.as_ref().map(|size| size.chars);
    let Some(entry) =
        with_context(&other).filter(|entry| stated.is_none() || stated == entry.facts.context_chars)
    else {
        return Ok(None);
    };
    run.sample.context = read(&entry)?.and_then(|lender| lender.sample.context);
    if run.sample.question.is_none() && other.summary.question.is_some() {
        (run.sample.question, run.sample.question_source) =
            (other.summary.question, Some(QuestionSource::OtherRun));
    }
    let surely = if basis == Some(PairBasis::Confirmed) { "of" } else { "that is probably of" };
    Ok(Some(format!("another run {surely} this sample")))
}

fn origins(stored: &StoredRun) -> Vec<Origin> {
    let links = &stored.details.links;
    let origins = stored.entries.iter().map(|entry| {
        let (role, link) = match entry.kind {
            EntryKind::Log => ("log", None),
            EntryKind::Row => ("result row", links.row),
            EntryKind::Sample => ("dataset sample", links.sample),
        };
        Origin {
            path: entry.path.clone(),
            position: entry.position,
            role: role.into(),
            joined_by: link.map(|(_, basis)| basis),
        }
    });
    let mut origins: Vec<_> = origins.collect();
    origins.dedup();
    origins
}

fn live(id: &str, LiveLog { bytes: log, is_demo }: &LiveLog) -> LoadedRun {
    let run = fathom_formats::read_runs(log)
        .pop()
        .or_else(|| fathom_formats::read_unstarted(log))
        .unwrap_or_default();
    let (tokens, text) = (run.tokens(), |name| run.settings.value(name).map(str::to_owned));
    let summary = RunSummary {
        id: id.to_owned(),
        dataset: run.sample.dataset.clone(),
        sample: run.sample.id.clone(),
        model: text(settings::MODEL),
        method: text(settings::METHOD),
        depth: run.settings.number(settings::DEPTH),
        max_steps: run.settings.number(settings::MAX_STEPS),
        deepest_level: Some(run.deepest_level() as u32),
        nested_run_count: run.nested_run_count() as u32,
        step_count: run.steps.len() as u32,
        sub_call_count: run.sub_call_count() as u32,
        question: run.sample.question.clone(),
        answer: run.answer.clone(),
        expected: run.sample.expected.as_ref().map(|expected| expected.text.clone()),
        ending: run.ending,
        seconds: run.seconds,
        input_tokens: tokens.usage.map(|usage| usage.input),
        output_tokens: tokens.usage.map(|usage| usage.output),
        token_basis: tokens.basis(),
        tokens_omit_root: run.ledger().omits_root(),
        parent: run.parent.clone(),
        is_demo: *is_demo,
        ..RunSummary::default()
    };
    LoadedRun { summary, run: Arc::new(run), ..LoadedRun::default() }
}
