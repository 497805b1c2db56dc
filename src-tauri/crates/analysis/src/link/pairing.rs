//! Which runs are of one sample. Sure evidence is used first, then probable; what stays in doubt stays apart.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::hash::Hash;

use fathom_trace::{Facts, JoinedRun, Key, PairBasis};
use rustc_hash::FxHashMap;

use super::batch::differ;
use super::datasets::only;
use super::join::Parts;
use super::key;

/// An id with letters in it, and this long, is not every dataset's.
const DISTINCTIVE_ID: usize = 8;

/// Runs with the same question and the same size of context.
pub fn text_key(facts: &Facts) -> Option<Key> {
    let size = facts.context_chars.map(|chars| chars as i64).or(facts.context.map(|context| context.0))?;
    Some(key(("text", facts.question_words, size)))
}

/// All that a row with no id and no context can go by.
pub fn question_key(facts: &Facts) -> Option<Key> {
    facts.question_words.map(|question| key(("question", question, facts.expected_values)))
}

/// What a group of runs says of its sample.
#[derive(Clone, Default)]
struct Sample {
    runs: Vec<usize>,
    expected: Option<Key>,
    /// A harness words a question one way for its table and another for the model, so like is compared with like.
    row_question: Option<Key>,
    log_question: Option<Key>,
    dataset: Option<String>,
    /// Its id in each dataset or family of files.
    ids: BTreeMap<String, String>,
}

impl Sample {
    fn of(index: usize, parts: &Parts, facts: &Facts) -> Self {
        let scope = facts.dataset.as_deref().map_or(facts.family.clone(), str::to_lowercase);
        let row_question = parts.rows.first().and_then(|row| row.facts.question_words);
        Self {
            runs: vec![index],
            expected: facts.expected_values,
            row_question,
            log_question: parts
                .logs
                .first()
                .and_then(|log| log.facts.question_words)
                .filter(|_| parts.rows.is_empty()),
            dataset: facts.dataset.as_deref().filter(|_| !facts.dataset_from_path).map(str::to_lowercase),
            ids: stated_id(parts).map(|id| (scope, id.to_owned())).into_iter().collect(),
        }
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        differ(&self.expected, &other.expected)
            || differ(&self.row_question, &other.row_question)
            || differ(&self.log_question, &other.log_question)
            || differ(&self.dataset, &other.dataset)
            || self.ids.iter().any(|(scope, id)| other.ids.get(scope).is_some_and(|other| other != id))
    }

    fn knowledge(&self) -> usize {
        [self.expected, self.row_question, self.log_question].iter().flatten().count() + self.ids.len()
    }
}

fn stated_id<'a>(parts: &Parts<'a>) -> Option<&'a str> {
    parts.members().find_map(|entry| entry.facts.sample.as_deref())
}

struct Samples {
    samples: Vec<Sample>,
    sample_of: Vec<usize>,
    /// The runs that take part, by id, so that no outcome depends on the order of import.
    order: Vec<usize>,
}

impl Samples {
    fn buckets(&self, key: impl Fn(usize) -> Option<Key>) -> Vec<Vec<usize>> {
        let mut buckets: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        for run in &self.order {
            key(*run).into_iter().for_each(|key| buckets.entry(key).or_default().push(*run));
        }
        buckets.into_values().filter(|bucket| bucket.len() > 1).collect()
    }

    /// The runs that share each value of `evidence`, where they are not yet of one sample.
    fn unsettled<T: Hash + Eq + Debug>(&self, evidence: impl Fn(usize) -> Option<T>) -> Vec<Vec<usize>> {
        let mut buckets: FxHashMap<T, Vec<usize>> = FxHashMap::default();
        for run in &self.order {
            evidence(*run).into_iter().for_each(|value| buckets.entry(value).or_default().push(*run));
        }
        buckets.retain(|_, runs| runs.iter().any(|run| self.sample_of[*run] != self.sample_of[runs[0]]));
        let mut buckets = Vec::from_iter(buckets);
        buckets.sort_by_cached_key(|(value, _)| key(value));
        buckets.into_iter().map(|(_, runs)| runs).collect()
    }

    fn gather_by<T: Hash + Eq + Debug>(&mut self, evidence: impl Fn(usize) -> Option<T>) {
        self.unsettled(evidence).iter().for_each(|bucket| self.gather(bucket));
    }

    /// Merges the runs' samples, but for those that conflict, and those that would fit several.
    fn gather(&mut self, runs: &[usize]) {
        let mut seen = BTreeSet::new();
        let mut samples: Vec<_> =
            runs.iter().map(|run| self.sample_of[*run]).filter(|sample| seen.insert(*sample)).collect();
        samples.sort_by_key(|sample| std::cmp::Reverse(self.samples[*sample].knowledge()));
        let mut kept: Vec<usize> = Vec::new();
        for sample in samples {
            let mut fitting =
                kept.iter().filter(|other| !self.samples[**other].conflicts_with(&self.samples[sample]));
            match (fitting.next().copied(), fitting.next()) {
                (None, _) => kept.push(sample),
                (Some(other), None) => self.merge(other, sample),
                _ => {}
            }
        }
    }

    fn merge(&mut self, into: usize, from: usize) {
        let from = std::mem::take(&mut self.samples[from]);
        from.runs.iter().for_each(|run| self.sample_of[*run] = into);
        let into = &mut self.samples[into];
        into.runs.extend(from.runs);
        into.expected = into.expected.or(from.expected);
        into.row_question = into.row_question.or(from.row_question);
        into.log_question = into.log_question.or(from.log_question);
        into.dataset = into.dataset.take().or(from.dataset);
        into.ids.extend(from.ids);
    }

    /// Takes one run out of its sample, into that of `with` or a new one.
    fn place(&mut self, run: usize, with: Option<usize>) {
        let into = with.map_or(self.samples.len(), |with| self.sample_of[with]);
        self.samples.resize_with(self.samples.len().max(into + 1), Sample::default);
        self.samples[self.sample_of[run]].runs.retain(|other| *other != run);
        self.samples[into].runs.push(run);
        self.sample_of[run] = into;
    }

    /// For each run, the least id among its sample's runs, and how many they are.
    fn keys(&self, runs: &[JoinedRun]) -> Vec<(String, usize)> {
        let least: Vec<_> =
            self.samples.iter().map(|sample| sample.runs.iter().map(|run| &runs[*run].id).min()).collect();
        let key =
            |sample: &usize| (least[*sample].cloned().unwrap_or_default(), self.samples[*sample].runs.len());
        self.sample_of.iter().map(key).collect()
    }
}

/// `moves` are the user's: a run, and the run whose sample it is of, if any.
pub fn pair(parts: &[Parts], runs: &mut [JoinedRun], moves: &[(usize, Option<usize>)]) {
    let merged = |run: usize| &runs[run].lead.facts;
    // Only a record's own facts say what it is connected to, so only they may pick its group.
    let own = |run: usize| &parts[run].lead().facts;
    let stating = |run: usize| parts[run].rows.first().copied().unwrap_or(parts[run].lead());
    let mut order: Vec<_> = (0..runs.len()).filter(|run| !own(*run).stands_apart()).collect();
    order.sort_by_key(|run| &runs[*run].id);
    let samples = (0..runs.len()).map(|run| Sample::of(run, &parts[run], merged(run))).collect();
    let mut samples = Samples { samples, sample_of: (0..runs.len()).collect(), order };

    let id = |run: usize| stated_id(&parts[run]);
    let in_dataset = |run| Some((id(run)?, merged(run).dataset.as_ref()?.to_lowercase()));
    let in_family = |run| Some((id(run)?, stating(run).facts.family.clone()));
    samples.gather_by(in_dataset);
    samples.gather_by(in_family);
    let namesakes = samples.unsettled(|run| in_dataset(run).or_else(|| in_family(run)));
    samples.gather_by(|run| Some((id(run)?, stating(run).facts.question_words?)));
    samples.gather_by(|run| {
        parts[run].sample.map(|sample| (&sample.path, sample.file_content, sample.position))
    });
    samples.gather_by(|run| Some((text_key(own(run))?, own(run).context?)));
    let mut sure = samples.keys(runs);

    let folder = |run: usize| stating(run).path.rsplit_once(['/', '\\']).map(|(folder, _)| folder);
    samples.gather_by(|run| Some((id(run)?, merged(run).expected_values?, folder(run))));
    // One harness numbers its samples alike for every arm.
    let shape = |run: usize| stating(run).facts.shape;
    let project = |run: usize| folder(run)?.rsplit_once(['/', '\\']).map(|(above, _)| above);
    let is_distinctive = |id: &&str| id.len() >= DISTINCTIVE_ID && id.parse::<u64>().is_err();
    samples.gather_by(|run| Some((id(run)?, shape(run)?, merged(run).expected_values?)));
    samples.gather_by(|run| Some((id(run)?, shape(run)?, project(run))));
    samples.gather_by(|run| Some((id(run).filter(is_distinctive)?, shape(run)?)));
    let is_bare = |run: usize| id(run).is_none() && own(run).shape.is_some();
    for bucket in samples.buckets(|run| question_key(own(run)).filter(|_| is_bare(run))) {
        // A question that one condition was asked twice is shared by several samples.
        let asked = |run: &usize| {
            let held = own(*run).settings.iter().map(|(name, setting)| (name, &setting.value));
            (&parts[*run].lead().path, Vec::from_iter(held))
        };
        let mut places: BTreeMap<_, BTreeSet<u32>> = BTreeMap::new();
        let position = |run: &usize| parts[*run].lead().position;
        bucket.iter().for_each(|run| _ = places.entry(asked(run)).or_default().insert(position(run)));
        if places.len() == bucket.len() {
            samples.gather(&bucket);
        } else if let Some(common) = places.values().max_by_key(|places| places.len()) {
            // Where the files have it in the same rows, those tell its samples apart.
            for place in common.iter().filter(|_| places.values().all(|places| places.is_subset(common))) {
                samples.gather(&Vec::from_iter(bucket.iter().copied().filter(|run| position(run) == *place)));
            }
        }
    }
    for group in samples.buckets(|run| text_key(own(run))) {
        place_runs_without_context(&mut samples, &group, own, merged);
    }

    for (run, with) in moves.iter().copied() {
        samples.place(run, with);
        sure[run] = (runs[run].id.clone(), 1);
        if let Some(with) = with {
            sure[with].1 += 1;
            sure[run] = sure[with].clone();
        }
    }

    namesakes.into_iter().flatten().for_each(|run| runs[run].pairing.clashes = true);
    let keys = samples.keys(runs);
    for ((run, (sure_key, sure_count)), (sample_key, count)) in runs.iter_mut().zip(sure).zip(keys) {
        let basis = if sure_count > 1 { PairBasis::Confirmed } else { PairBasis::Probable };
        (run.pairing.sample_key, run.pairing.sure_key, run.pairing.basis) =
            (sample_key, sure_key, (count > 1).then_some(basis));
    }
}

/// A run that ran no code never logged its context. It joins its group's only context; failing that, the only
/// one with its system prompt; failing that, the only one with its sample's name.
fn place_runs_without_context<'a>(
    samples: &mut Samples,
    group: &[usize],
    own: impl Fn(usize) -> &'a Facts,
    merged: impl Fn(usize) -> &'a Facts,
) {
    let (known, unknown): (Vec<usize>, Vec<usize>) =
        group.iter().partition(|run| own(**run).context.is_some());
    let named_otherwise =
        |a: usize, b: usize| own(a).family == own(b).family && differ(&merged(a).sample, &merged(b).sample);
    let mut left: BTreeMap<Option<Key>, Vec<usize>> = BTreeMap::new();
    for run in unknown {
        let sample = samples.sample_of[run];
        if known.iter().any(|other| samples.sample_of[*other] == sample) {
            continue;
        }
        let could_be = |other: &usize| {
            !differ(&own(run).context_chunks, &own(*other).context_chunks)
                && !named_otherwise(run, *other)
                && !samples.samples[sample].conflicts_with(&samples.samples[samples.sample_of[*other]])
        };
        let candidates: Vec<_> = known.iter().copied().filter(could_be).collect();
        let tie_breaks: [&dyn Fn(usize) -> bool; 3] =
            [&|_| true, &|other| own(other).system_prompt == own(run).system_prompt, &|other| {
                merged(run).sample.is_some() && merged(other).sample == merged(run).sample
            }];
        let chosen = tie_breaks.iter().find_map(|holds| {
            let fitting =
                candidates.iter().filter(|other| holds(**other)).map(|other| samples.sample_of[*other]);
            only(fitting.collect::<BTreeSet<_>>().into_iter())
        });
        match chosen {
            Some(other) => samples.merge(other, sample),
            None if candidates.is_empty() => left.entry(own(run).context_chunks).or_default().push(run),
            None => {}
        }
    }
    for runs in left.into_values() {
        let mut by_name: HashMap<&Option<String>, Vec<usize>> = HashMap::new();
        runs.iter().for_each(|run| by_name.entry(&merged(*run).sample).or_default().push(*run));
        match by_name.keys().filter(|name| name.is_some()).count() {
            0 | 1 => samples.gather(&runs),
            _ => by_name
                .into_iter()
                .filter(|(name, _)| name.is_some())
                .for_each(|(_, runs)| samples.gather(&runs)),
        }
    }
}
