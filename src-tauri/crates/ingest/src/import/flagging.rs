//! Runs the detectors over whatever runs they have not seen. It follows an import's commit, as they need joined runs.

use std::iter::repeat_with;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use fathom_analysis::code::RunCode;
use fathom_analysis::detect::{Flag, detect_with, symptoms};
use fathom_analysis::reading_map::ReadingMap;
use fathom_analysis::{habits, ranking};
use fathom_store::{Detected, FlagEvidence, Reader, WriteLock};
use fathom_study::{Result, load};
use fathom_trace::{Entry, Run, Span};

use super::jobs::{Job, jobs};
use super::{Progress, Scratch};
use crate::{ImportPhase, Ingest};

/// How many runs a thread takes between two reports of progress.
const BATCH: usize = 1000;

impl Ingest {
    /// If it is cancelled, what was done is kept and the rest is left for the next time.
    pub(super) fn flag_runs(&self, scratch: &Scratch, lock: &WriteLock, progress: &Progress) -> Result<()> {
        if !self.study.store().read(|reader| reader.flags_are_behind())? {
            return Ok(());
        }
        let mut writer = self.study.store().writer(lock)?;
        let jobs = self.study.store().read(|reader| jobs(reader, &writer))?;
        writer.set_symptoms(symptoms())?;
        let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        for (round, batches) in jobs.chunks(BATCH * threads).enumerate() {
            let done = (round * BATCH * threads) as u64;
            if progress.report(ImportPhase::Flagging, None, done, jobs.len() as u64).is_err() {
                return Ok(writer.commit()?);
            }
            let found = self.detect_all(batches, scratch, threads)?;
            for ((run, known), flags) in batches.iter().zip(found) {
                writer.set_flags(*run, known.output_cap, &flags)?;
            }
        }
        let detectors = self.study.store().read(|reader| reader.own_detectors())?;
        if !detectors.is_empty() && !jobs.is_empty() {
            // Their queries may ask how much a run was shown, which was found just now.
            writer.commit()?;
            writer = self.study.store().writer(lock)?;
        }
        let mut runs = Vec::new();
        for detector in &detectors {
            // A query may name a condition that is gone. It then matches nothing.
            let query =
                self.study.query(&detector.query).ok().and_then(|query| query.with_demo().of_logs_alone());
            runs.push(
                query.map_or(Ok(Vec::new()), |query| {
                    self.study.store().read(|reader| reader.matching(&query))
                })?,
            );
        }
        writer.finish_flags(&detectors, &runs)?;
        Ok(writer.commit()?)
    }

    /// Runs differ much in size, so each thread takes the next that is left.
    fn detect_all(&self, jobs: &[Job], scratch: &Scratch, threads: usize) -> Result<Vec<Detected>> {
        let next = AtomicUsize::new(0);
        let work = || -> fathom_store::Result<Vec<(usize, Detected)>> {
            self.study.store().read(|reader| {
                let taken =
                    repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < jobs.len());
                taken.map(|index| Ok((index, flags_of(reader, scratch, &jobs[index])?))).collect()
            })
        };
        std::thread::scope(|scope| {
            let others = Vec::from_iter((1..threads.min(jobs.len())).map(|_| scope.spawn(work)));
            let mut found = work()?;
            for thread in others {
                found.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            found.sort_by_key(|(index, _)| *index);
            Ok(found.into_iter().map(|(_, detected)| detected).collect())
        })
    }
}

fn flags_of(reader: &Reader, scratch: &Scratch, (number, known): &Job) -> fathom_store::Result<Detected> {
    let read = |entry: &Entry| {
        scratch.get(entry.number).map_or_else(|| load::reread(reader, entry), |run| Ok(Some(run)))
    };
    let Some((run, _)) = load::join(reader, &reader.unjudged_run(*number)?, &read)? else {
        return Ok(Detected::default());
    };
    let code = RunCode::of(&run);
    let map = ReadingMap::with_code(&run, || &code);
    let flags = detect_with(&run, known, map.as_ref(), &code);
    let habits = habits::of_run(&run, &flags, map.as_ref(), &code);
    Ok(Detected {
        flags: flags.into_iter().map(|flag| (flag.code, flag.rank, evidence(&run, flag))).collect(),
        habits,
        traits: ranking::traits(&run, map.as_ref(), &code),
        root_share: map.as_ref().map(|map| map.root_share),
        seen_share: map.and_then(|map| map.seen_share),
    })
}

fn evidence(run: &Run, flag: Flag) -> FlagEvidence {
    let span = flag.place.zip(flag.quote.as_ref()).and_then(|(place, quote)| {
        let text = run.text_at(&place)?;
        text.find(quote).map(|start| Span::of_bytes(place, text, start..start + quote.len()))
    });
    FlagEvidence { step: flag.step, quote: flag.quote, span, sentence: flag.evidence }
}
