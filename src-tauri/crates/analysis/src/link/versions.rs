//! A file that was written again: which later record takes the place of each earlier one.

use std::collections::{HashMap, HashSet, VecDeque};

use fathom_trace::{
    Amendment, Claim, Ending, Entry, EntryKind, Fate, JoinedRun, Key, Override, Pairing, Settings,
    normalise_answer,
};

use super::{join, key, resolve};

/// What is compared of a record.
struct Brief {
    number: i64,
    id: Key,
    steps: Vec<Key>,
    is_unfinished: bool,
    /// Its id, or for a row with none its question, or else its position. Other logs with no id replace nothing.
    sample: Option<Key>,
    /// A place in `Versions::settings`.
    settings: usize,
    /// These choose among a sample's repeats.
    fields: Key,
    answer: Key,
    /// The place of the later record that it is the same as, or that replaced it.
    later: Option<usize>,
}

impl Brief {
    /// The last step of an unfinished run may yet get its output.
    fn carries_on(&self, earlier: &Self) -> bool {
        let finished = earlier.steps.len().saturating_sub(usize::from(earlier.is_unfinished));
        self.steps.len() >= earlier.steps.len() && self.steps.starts_with(&earlier.steps[..finished])
    }
}

/// What two records of one sample must also share.
type Likeness = fn(&Brief) -> [Option<Key>; 2];

/// The versions of one file, taken from the latest to the earliest.
#[derive(Default)]
pub struct Versions {
    briefs: Vec<Brief>,
    /// Where the version that is being read begins in `briefs`; None during the latest.
    start: Option<usize>,
    /// With the dataset and the repeat among them.
    settings: Vec<Settings>,
    settings_places: HashMap<Key, usize>,
    /// The records of later versions, each once, by id.
    by_id: HashMap<Key, Vec<usize>>,
    /// Those of them that nothing replaced.
    standing: Vec<usize>,
    fates: Vec<(i64, Fate)>,
}

impl Versions {
    pub fn push(&mut self, entry: Entry) {
        let (mut facts, is_row) = (entry.facts, entry.kind == EntryKind::Row);
        let sample = match (&facts.sample, facts.question_words) {
            _ if facts.stands_apart() => None,
            (Some(id), _) => Some(Key::of(&["id", id])),
            (None, Some(question)) => is_row.then(|| key((question, facts.context))),
            (None, None) => is_row.then(|| key(entry.position)),
        };
        if let Some(dataset) = &facts.dataset {
            facts.settings.offer(fathom_trace::settings::DATASET, dataset, fathom_trace::Basis::Results);
        }
        let stated = Vec::from_iter(facts.settings.iter().flat_map(|(name, it)| [name, &it.value]));
        let settings = *self.settings_places.entry(Key::of(&stated)).or_insert(self.settings.len());
        if settings == self.settings.len() {
            self.settings.push(facts.settings);
        }
        // A time or a grade changes with each attempt, where words may name an arm.
        let words = facts.fields.values().filter(|text| fathom_trace::fields::number(text).is_none());
        self.briefs.push(Brief {
            number: entry.number,
            id: Key::of(&[&entry.id]),
            steps: facts.steps,
            is_unfinished: facts.ending == Ending::Incomplete,
            sample,
            settings,
            fields: Key::of(&Vec::from_iter(words.map(String::as_str))),
            answer: Key::of(&[&normalise_answer(facts.answer.as_deref().unwrap_or_default())]),
            later: None,
        });
    }

    /// Call it after the last entry of each version.
    pub fn end_version(&mut self) {
        let mut open = Vec::from_iter(self.start.unwrap_or(0)..self.briefs.len());
        if self.start.is_some() {
            let (mut taken, mut standing) = (HashSet::new(), Vec::new());
            open.retain(|at| !self.find_same(*at, &mut taken, &mut standing));
            self.replace(&open, &mut taken);
            open.extend(standing);
            let fate = |later: usize| Fate::Replaced(self.briefs[later].number);
            let briefs = open.iter().map(|at| &self.briefs[*at]);
            self.fates.extend(briefs.map(|it| (it.number, it.later.map_or(Fate::LeftOver, fate))));
        }
        for at in open {
            self.by_id.entry(self.briefs[at].id).or_default().push(at);
            self.standing.extend(self.briefs[at].later.is_none().then_some(at));
        }
        self.start = Some(self.briefs.len());
    }

    /// For each entry of every version but the latest.
    pub fn fates(self) -> Vec<(i64, Fate)> {
        self.fates
    }

    /// Whether a later version has this very record. One that was cut short there joins `longer`, and stands.
    fn find_same(&mut self, at: usize, taken: &mut HashSet<usize>, longer: &mut Vec<usize>) -> bool {
        let own = &self.briefs[at];
        let alike = self.by_id.get(&own.id).into_iter().flatten().copied();
        let mut alike = alike.filter(|other| !taken.contains(other));
        if let Some(same) = alike.clone().find(|other| self.briefs[*other].carries_on(own)) {
            self.fates.push((own.number, Fate::Kept(self.briefs[same].number)));
            taken.extend(self.briefs[same].later.into_iter().chain([same]));
            return true;
        }
        let shorter =
            alike.find(|other| self.briefs[*other].later.is_none() && own.carries_on(&self.briefs[*other]));
        taken.extend(shorter);
        longer.extend(shorter.map(|_| at));
        shorter.is_some()
    }

    /// Gives each of `open` a later record of its sample, the most alike first.
    fn replace(&mut self, open: &[usize], taken: &mut HashSet<usize>) {
        let likenesses: [Likeness; 4] = [
            |it| [Some(it.fields), Some(it.answer)],
            |it| [Some(it.fields), None],
            |it| [None, Some(it.answer)],
            |_| [None, None],
        ];
        // Last come settings that only one side states, as when a column was added.
        let rounds = likenesses.map(|it| (it, true)).into_iter().chain([(likenesses[3], false)]);
        for (likeness, is_exact) in rounds {
            let slot = |it: &Brief| Some((it.sample?, likeness(it), is_exact.then_some(it.settings)));
            let mut free: HashMap<_, Vec<(usize, VecDeque<usize>)>> = HashMap::new();
            for at in self.standing.iter().copied().filter(|at| !taken.contains(at)) {
                let brief = &self.briefs[at];
                let Some(queues) = slot(brief).map(|slot| free.entry(slot).or_default()) else { continue };
                match queues.iter_mut().find(|(settings, _)| *settings == brief.settings) {
                    Some((_, queue)) => queue.push_back(at),
                    None => queues.push((brief.settings, [at].into())),
                }
            }
            for at in open.iter().copied() {
                let own = &self.briefs[at];
                let queues = slot(own).filter(|_| own.later.is_none()).and_then(|slot| free.get_mut(&slot));
                let later = queues.into_iter().flatten().find_map(|(settings, queue)| {
                    agree(&self.settings[own.settings], &self.settings[*settings])
                        .then(|| queue.pop_front())?
                });
                if let Some(later) = later {
                    taken.insert(later);
                    self.briefs[at].later = Some(later);
                }
            }
        }
    }
}

fn agree(a: &Settings, b: &Settings) -> bool {
    a.iter().all(|(name, setting)| b.value(name).is_none_or(|other| other == setting.value))
}

/// As [`resolve`], where some entries are of earlier versions. A replaced record is a run that joins and pairs with
/// nothing, and its corrections pass to the record that took its place.
pub fn resolve_versions(
    entries: Vec<Entry>,
    claims: &[Claim],
    overrides: &[Override],
    fates: &HashMap<i64, Fate>,
) -> Vec<JoinedRun> {
    if fates.is_empty() {
        return resolve(&entries, claims, overrides);
    }
    let same = |entry: i64| if let Some(Fate::Kept(later)) = fates.get(&entry) { *later } else { entry };
    let current = |entry: i64| fates.get(&same(entry)).and_then(|fate| fate.later()).unwrap_or(same(entry));
    let drops = overrides.iter().filter(|edit| edit.amendment == Amendment::Drop);
    let dropped: HashSet<_> = drops.map(|edit| same(edit.entry)).collect();
    let is_gone =
        |entry: &i64| fates.get(entry).is_some_and(|it| it.later().is_some() || dropped.contains(entry));
    let (gone, mut entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| is_gone(&entry.number));

    let standing_claims = claims.iter().filter(|claim| !is_gone(&claim.subject) && !is_gone(&claim.target));
    let passed_on = overrides.iter().filter(|edit| edit.amendment != Amendment::Drop).map(|edit| Override {
        entry: current(edit.entry),
        other: edit.other.map(current),
        amendment: edit.amendment.clone(),
    });
    let mut runs = resolve(&entries, &Vec::from_iter(standing_claims.copied()), &Vec::from_iter(passed_on));
    let members = runs.iter().enumerate().flat_map(|(at, run)| run.members.iter().map(move |it| (*it, at)));
    let mut run_of: HashMap<_, _> = members.collect();

    let samples = entries.iter().filter(|entry| entry.kind == EntryKind::Sample);
    let samples: HashMap<_, _> = samples.map(|entry| (entry.number, entry)).collect();
    let mut on_samples: HashMap<i64, Vec<Claim>> = HashMap::new();
    for claim in claims.iter().filter(|claim| samples.contains_key(&claim.target)) {
        on_samples.entry(claim.subject).or_default().push(*claim);
    }
    let mut settings: HashMap<i64, Vec<Override>> = HashMap::new();
    for edit in overrides.iter().filter(|edit| matches!(edit.amendment, Amendment::Setting { .. })) {
        let entry = same(edit.entry);
        settings.entry(entry).or_default().push(Override { entry, ..edit.clone() });
    }
    for entry in gone.iter().filter(|entry| same(entry.number) == entry.number) {
        let claims = on_samples.remove(&entry.number).unwrap_or_default();
        let own = claims.iter().map(|claim| samples[&claim.target]).chain([entry]).cloned();
        let edits = settings.remove(&entry.number).unwrap_or_default();
        for run in resolve(&Vec::from_iter(own), &claims, &edits) {
            let later = run_of.get(&current(entry.number)).map(|at| &runs[*at]);
            let later = later.filter(|later| !later.pairing.is_replaced);
            let keys = later.map_or(&run.pairing, |later| &later.pairing);
            let pairing = Pairing {
                sample_key: keys.sample_key.clone(),
                sure_key: keys.sure_key.clone(),
                is_replaced: true,
                replaced_by: later.map(|later| later.lead.number),
                ..Pairing::default()
            };
            run_of.insert(entry.number, runs.len());
            runs.push(JoinedRun { pairing, ..run });
        }
    }
    for entry in gone.iter().filter(|entry| same(entry.number) != entry.number) {
        run_of.get(&same(entry.number)).into_iter().for_each(|at| runs[*at].members.push(entry.number));
    }
    entries.extend(gone);
    join::name(&mut runs, &entries);
    runs
}
