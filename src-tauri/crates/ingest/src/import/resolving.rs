//! Makes runs of the entries that an import touched, a batch at a time.
//!
//! A second thread joins and scores one batch, while this one writes the batch before it and loads the one after.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::mpsc::channel;

use fathom_analysis::link::{link_keys, resolve_versions};
use fathom_store::Writer;
use fathom_study::Result;
use fathom_study::scoring::Scorers;
use fathom_trace::{Assessment, Claim, Entry, Fate, JoinedRun, Key, Override};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assess::{Attempt, has_nothing_to_flag};
use super::overrides::Overrides;
use super::progress::Progress;
use super::score_choices::ScoreChoices;
use crate::{ImportPhase, demo};

/// How many entries' connections are followed at once.
const SEEDS: usize = 512;
/// A longer question or expected answer is not loaded with its batch, but when its run is written.
const SHORT_TEXT_BYTES: u32 = 8000;

/// How many of the latest attempts are kept with their assessments.
const RECENT_ATTEMPTS: usize = 8;

type Recent = VecDeque<(Attempt, Assessment)>;

/// What the user has said of the runs.
pub struct Rules<'a> {
    pub overrides: &'a Overrides,
    pub scorers: &'a Scorers,
    pub choices: &'a ScoreChoices,
}

/// Entries, with all that they are connected to.
struct Connected {
    entries: Vec<Entry>,
    claims: Vec<Claim>,
    fates: HashMap<i64, Fate>,
    corrections: Vec<Override>,
    short_texts: FxHashMap<Key, String>,
}

struct Resolved {
    runs: Vec<JoinedRun>,
    /// The places of those that wait for a long text, each with whether its sample has a context.
    unassessed: Vec<(usize, bool)>,
}

/// Empties `touched`.
pub fn renew_runs(
    touched: &mut BTreeSet<i64>,
    rules: &Rules,
    writer: &Writer,
    progress: &Progress,
) -> Result<()> {
    let total = touched.len() as u64;
    std::thread::scope(|scope| {
        let ((batches, waiting), (done, results)) = (channel::<Connected>(), channel());
        scope.spawn(move || waiting.iter().try_for_each(|batch| done.send(batch.resolve(rules)).ok()));
        let mut under_way = 0;
        loop {
            progress.report(ImportPhase::Joining, None, total - touched.len() as u64, total)?;
            let is_more =
                Connected::take(touched, rules.overrides, writer)?.is_some_and(|it| batches.send(it).is_ok());
            under_way += usize::from(is_more);
            if under_way == 0 {
                return Ok(());
            }
            if under_way > 1 || !is_more {
                // It fails only if the thread has panicked, which the scope passes on.
                let Ok(resolved) = results.recv() else { return Ok(()) };
                Resolved::write(resolved, rules, writer)?;
                under_way -= 1;
            }
        }
    })
}

fn text_keys(entry: &Entry) -> impl Iterator<Item = Key> + use<> {
    entry.facts.question.into_iter().chain(entry.facts.expected)
}

impl Connected {
    /// The first few of `touched`, which loses all that they lead to. None if it is empty.
    fn take(touched: &mut BTreeSet<i64>, overrides: &Overrides, writer: &Writer) -> Result<Option<Self>> {
        let mut next: Vec<_> = touched.iter().copied().take(SEEDS).collect();
        let (mut entries, mut claims, mut fates) = (Vec::new(), BTreeSet::new(), HashMap::new());
        let (mut reached, mut followed) = (FxHashSet::from_iter(next.iter().copied()), FxHashSet::default());
        while !next.is_empty() {
            let (found, claimed, fated) =
                (writer.entries(&next)?, writer.claims(&next)?, writer.fates(&next)?);
            let keys: Vec<_> = found.iter().flat_map(link_keys).filter(|key| followed.insert(*key)).collect();
            let corrections = overrides.bearing_on(next.into_iter());
            next = writer.entries_with_keys(&keys)?;
            next.extend(corrections.iter().flat_map(|it| it.other.into_iter().chain([it.entry])));
            next.extend(claimed.iter().flat_map(|claim| [claim.subject, claim.target]));
            next.extend(fated.iter().flat_map(|(entry, fate)| fate.later().into_iter().chain([*entry])));
            fates.extend(fated);
            next.retain(|entry| reached.insert(*entry));
            entries.extend(found);
            claims.extend(claimed);
        }
        if reached.is_empty() {
            return Ok(None);
        }
        reached.iter().for_each(|entry| _ = touched.remove(entry));
        Ok(Some(Self {
            short_texts: writer.texts(entries.iter().flat_map(text_keys), SHORT_TEXT_BYTES)?,
            corrections: overrides.bearing_on(reached.into_iter()),
            claims: Vec::from_iter(claims),
            entries,
            fates,
        }))
    }

    fn resolve(self, rules: &Rules) -> Resolved {
        let mut runs = resolve_versions(self.entries, &self.claims, &self.corrections, &self.fates);
        let with_context = runs.iter().filter(|run| run.lead.facts.context.is_some());
        let with_context: HashSet<_> = with_context.map(|run| run.pairing.sample_key.clone()).collect();
        let (mut unassessed, mut recent) = (Vec::new(), Recent::new());
        for (at, run) in runs.iter_mut().enumerate() {
            let has_context = with_context.contains(&run.pairing.sample_key);
            match text_keys(&run.lead).all(|key| self.short_texts.contains_key(&key)) {
                true => rules.apply(run, &self.short_texts, has_context, &mut recent),
                false => unassessed.push((at, has_context)),
            }
        }
        Resolved { runs, unassessed }
    }
}

impl Resolved {
    fn write(mut self, rules: &Rules, writer: &Writer) -> Result<()> {
        for (at, has_context) in self.unassessed {
            let texts = writer.texts(text_keys(&self.runs[at].lead), u32::MAX)?;
            rules.apply(&mut self.runs[at], &texts, has_context, &mut Recent::new());
        }
        Ok(if self.runs.is_empty() { Ok(()) } else { writer.replace_runs(&self.runs) }?)
    }
}

impl Rules<'_> {
    /// `texts` has the run's question and expected answer. `has_context` is whether any run of its sample has one.
    fn apply(
        &self,
        run: &mut JoinedRun,
        texts: &FxHashMap<Key, String>,
        has_context: bool,
        recent: &mut Recent,
    ) {
        let [question, expected] = [run.lead.facts.question, run.lead.facts.expected]
            .map(|key| texts.get(&key?).map(String::as_str));
        let attempt = Attempt::of(run, self.scorers);
        run.assessment = match recent.iter().find(|(known, _)| *known == attempt) {
            Some((_, assessment)) => assessment.clone(),
            None => {
                let assessment = attempt.assess(question, expected);
                recent.truncate(RECENT_ATTEMPTS - 1);
                recent.push_front((attempt, assessment.clone()));
                assessment
            }
        };
        self.choices.apply(run);
        run.lead.facts.is_demo |= demo::recognise::is_rerun(&run.lead.facts);
        run.assessment.has_nothing_to_flag = !has_context && has_nothing_to_flag(run, question, expected);
    }
}
