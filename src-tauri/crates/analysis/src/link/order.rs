//! Finds a sequence of logged runs among a table's rows by their answers alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fathom_trace::{answers_agree, settings};

use super::batch::{Batch, Brief, differ};
use super::condition::ModelFit;

/// A match must be this many bits less likely than chance, beyond the number of places that were tried.
const SURE_BITS: f64 = 6.0;
/// An answer this long does not recur by chance.
pub const DISTINCTIVE_BYTES: usize = 40;
/// Up to this many places are all tried. Beyond it, only those where a rare answer lines up.
const FEW_PLACES: usize = 256;
const ANCHORS: usize = 8;

/// The rows that logs of some condition could be, kept from one folder to the next.
#[derive(Default)]
pub struct Orders(HashMap<(Vec<usize>, bool), Rows>);

struct Rows {
    positions: Vec<usize>,
    by_answer: HashMap<Box<str>, Vec<usize>>,
}

impl Orders {
    /// Positions of rows and of the logs that they line up with. `fits` is by log condition, then row condition.
    pub fn matches(
        &mut self,
        rows: &Batch,
        logs: &Batch,
        fits: &[Vec<Option<ModelFit>>],
    ) -> BTreeSet<(usize, usize)> {
        let mut pairs = BTreeSet::new();
        for sequence in sequences(logs) {
            for conditions in condition_sets(rows, &fits[logs.briefs[sequence[0]].condition]) {
                // A run that crashed may have a log and no row, or a row and no log.
                let found = [false, true].into_iter().find_map(|answered_only| {
                    let keep = |brief: &Brief| !answered_only || (brief.answer.is_some() && !brief.failed);
                    let table = self.0.entry((conditions.clone(), answered_only));
                    let table = table.or_insert_with(|| {
                        Rows::new(rows, |row| conditions.contains(&row.condition) && keep(row))
                    });
                    let sequence: Vec<_> =
                        sequence.iter().copied().filter(|log| keep(&logs.briefs[*log])).collect();
                    Some(table.align(rows, &sequence, logs)).filter(|found| !found.is_empty())
                });
                pairs.extend(found.into_iter().flatten());
            }
        }
        pairs
    }
}

/// The runs of each file that holds several, and the folder's other runs by time; each of one condition.
fn sequences(logs: &Batch) -> Vec<Vec<usize>> {
    let mut sequences: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for positions in logs.index(|log| Some(log.file)).into_values() {
        for position in &positions {
            let log = &logs.briefs[*position];
            sequences
                .entry(((positions.len() > 1).then_some(log.file), log.condition))
                .or_default()
                .push(*position);
        }
    }
    for (_, singles) in sequences.iter_mut().filter(|((file, _), _)| file.is_none()) {
        singles.sort_by_key(|position| {
            let log = &logs.briefs[*position];
            (&log.started, log.id, log.answer.is_none(), &logs.files[log.file].path)
        });
        singles.dedup_by_key(|position| logs.briefs[*position].id);
    }
    sequences.into_values().collect()
}

/// All the fitting conditions together, and those of each experiment, as a table may interleave several.
fn condition_sets(rows: &Batch, fits: &[Option<ModelFit>]) -> BTreeSet<Vec<usize>> {
    let fitting: Vec<_> = (0..fits.len()).filter(|condition| fits[*condition].is_some()).collect();
    let mut by_experiment: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for condition in &fitting {
        let experiment = rows.conditions[*condition].settings.value(settings::EXPERIMENT);
        by_experiment.entry(experiment).or_default().push(*condition);
    }
    by_experiment.into_values().chain([fitting]).filter(|set| !set.is_empty()).collect()
}

impl Rows {
    fn new(rows: &Batch, keep: impl Fn(&Brief) -> bool) -> Self {
        let positions: Vec<_> = (0..rows.briefs.len()).filter(|row| keep(&rows.briefs[*row])).collect();
        let mut by_answer: HashMap<_, Vec<_>> = HashMap::new();
        for (index, row) in positions.iter().enumerate() {
            rows.briefs[*row]
                .answer
                .iter()
                .for_each(|answer| by_answer.entry(answer.clone()).or_default().push(index));
        }
        Self { positions, by_answer }
    }

    /// Slides the shorter sequence along the longer. Every best place is given, so that a tie shows as one.
    fn align(&self, rows: &Batch, sequence: &[usize], logs: &Batch) -> Vec<(usize, usize)> {
        let slack = self.positions.len() as isize - sequence.len() as isize;
        let lined_up = |shift: isize| {
            let rows = self.positions[shift.max(0) as usize..].iter().copied();
            rows.zip(sequence[(-shift).max(0) as usize..].iter().copied())
        };
        let needed = SURE_BITS + ((slack.abs() + 1) as f64).log2();
        let scored = self.shifts(slack, sequence, logs).into_iter().filter_map(|shift| {
            let pairs = lined_up(shift).map(|(row, log)| (&rows.briefs[row], &logs.briefs[log]));
            let (bits, is_flawless) = self.evidence(pairs)?;
            (bits >= needed || (slack == 0 && is_flawless)).then_some((bits, shift))
        });
        let scored: Vec<_> = scored.collect();
        let best = scored.iter().map(|(bits, _)| *bits).fold(f64::MIN, f64::max);
        scored
            .into_iter()
            .filter(|(bits, _)| *bits == best)
            .take(2)
            .flat_map(|(_, shift)| lined_up(shift))
            .collect()
    }

    fn shifts(&self, slack: isize, sequence: &[usize], logs: &Batch) -> BTreeSet<isize> {
        let allowed = slack.min(0)..=slack.max(0);
        if slack.unsigned_abs() <= FEW_PLACES {
            return allowed.collect();
        }
        let places = |(index, log): (usize, &usize)| {
            Some((index, self.by_answer.get(logs.briefs[*log].answer.as_ref()?)?))
        };
        let mut anchors: Vec<_> = sequence.iter().enumerate().filter_map(places).collect();
        anchors.sort_by_key(|(_, places)| places.len());
        let shifts = anchors.into_iter().take(ANCHORS).flat_map(|(index, places)| {
            places.iter().take(FEW_PLACES).map(move |place| *place as isize - index as isize)
        });
        shifts.chain([0, slack]).filter(|shift| allowed.contains(shift)).collect()
    }

    /// How surprising the agreement is, and whether it is complete. None if over a fifth of the answers differ.
    fn evidence<'a>(
        &self,
        pairs: impl ExactSizeIterator<Item = (&'a Brief, &'a Brief)>,
    ) -> Option<(f64, bool)> {
        let allowed = pairs.len() / 5;
        let (mut bits, mut agreeing, mut differing) = (0.0, 0, 0);
        for (row, log) in pairs {
            match (&log.answer, &row.answer) {
                _ if differ(&log.sample, &row.sample) => differing += 1,
                (Some(logged), Some(stated)) if answers_agree(logged, stated) => {
                    let share =
                        self.by_answer.get(stated).map_or(1, Vec::len) as f64 / self.positions.len() as f64;
                    bits +=
                        -share.log2() + if stated.len() >= DISTINCTIVE_BYTES { SURE_BITS + 2.0 } else { 0.0 };
                    agreeing += 1;
                }
                (None, _) if row.answer.is_none() || row.failed => {}
                _ => differing += 1,
            }
            if differing > allowed {
                return None;
            }
        }
        (agreeing > 0).then_some((bits - 3.0 * differing as f64, differing == 0))
    }
}
