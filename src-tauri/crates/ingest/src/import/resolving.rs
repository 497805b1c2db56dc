//! Makes runs of the entries that an import touched, a batch at a time.
//!
//! A second thread joins and scores one batch, while this one writes the batch before it and loads the one after.

use std::collections::{BTreeSet, HashMap, HashSet};

use fathom_analysis::link::{link_keys, resolve_versions};
use fathom_store::Writer;
use fathom_study::Result;
use fathom_study::scoring::Scorers;
use fathom_trace::{Claim, Entry, Fate, JoinedRun, Key, Override};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assess::{assess, has_nothing_to_flag};
use super::overrides::Overrides;
use super::progress::Progress;
use super::score_choices::ScoreChoices;
use crate::{ImportPhase, demo};

/// How many entries' connections are followed at once.
const SEEDS: usize = 512;
/// A longer question or expected answer is not loaded with its batch, but when its run is written.
const SHORT_TEXT_BYTES: u32 = 8000;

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

#[derive(Default)]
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
    let (mut loaded, mut resolved) =
        (Connected::take(touched, rules.overrides, writer)?, Resolved::default());
    while let Some(batch) = loaded {
        progress.report(ImportPhase::Joining, None, total - touched.len() as u64, total)?;
        (loaded, resolved) = std::thread::scope(|scope| -> Result<_> {
            let resolving = scope.spawn(|| batch.resolve(rules));
            resolved.write(rules, writer)?;
            let next = Connected::take(touched, rules.overrides, writer)?;
            Ok((next, resolving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        })?;
    }
    resolved.write(rules, writer)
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
        let mut unassessed = Vec::new();
        for (at, run) in runs.iter_mut().enumerate() {
            let has_context = with_context.contains(&run.pairing.sample_key);
            match text_keys(&run.lead).all(|key| self.short_texts.contains_key(&key)) {
                true => rules.apply(run, &self.short_texts, has_context),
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
            rules.apply(&mut self.runs[at], &texts, has_context);
        }
        Ok(if self.runs.is_empty() { Ok(()) } else { writer.replace_runs(&self.runs) }?)
    }
}

impl Rules<'_> {
    /// `texts` has the run's question and expected answer. `has_context` is whether any run of its sample has one.
    fn apply(&self, run: &mut JoinedRun, texts: &FxHashMap<Key, String>, has_context: bool) {
        let [question, expected] = [run.lead.facts.question, run.lead.facts.expected]
            .map(|key| texts.get(&key?).map(String::as_str));
        run.assessment = assess(run, self.scorers, question, expected);
        self.choices.apply(run);
        run.lead.facts.is_demo |= demo::recognise::is_rerun(&run.lead.facts);
        run.assessment.has_nothing_to_flag = !has_context && has_nothing_to_flag(run, question, expected);
    }
}
