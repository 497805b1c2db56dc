//! Claims that a row or log is of a dataset's sample: by id, by position or by its text.

use std::collections::HashMap;

use fathom_trace::{Claim, JoinBasis, Key};

use super::batch::{Batch, Brief, differ};
use super::nearness::Nearness;

/// Ids are trusted once the expected answers that agree are this many bits less likely than chance.
const SURE_BITS: f64 = 4.0;
/// Above any count of agreeing answers.
const SAME_TEXT: i64 = 1 << 48;

/// One file's samples, ready to be compared with many tables and folders of logs.
pub struct Dataset {
    samples: Batch,
    by_id: HashMap<Box<str>, Vec<usize>>,
    by_question: HashMap<Key, Vec<usize>>,
    by_context: HashMap<Key, Vec<usize>>,
    by_expected: HashMap<Key, Vec<usize>>,
}

/// What a sample id may stand for.
#[derive(Clone, Copy)]
enum Numbering {
    Id,
    PositionFrom(usize),
}

impl Dataset {
    pub fn new(samples: Batch) -> Self {
        Self {
            by_id: samples.index(|sample| sample.sample.clone()),
            by_question: samples.index(|sample| sample.question),
            by_context: samples.index(|sample| sample.context),
            by_expected: samples.index(|sample| sample.expected),
            samples,
        }
    }

    pub fn claims(&self, runs: &Batch) -> Vec<Claim> {
        let files = runs.files.first().zip(self.samples.files.first());
        let nearness = files.map_or(0, |(a, b)| Nearness::of(&a.path, &b.path).shared_folders);
        let claim = |run: &Brief, sample: &Brief, basis, strength: i64| Claim {
            subject: run.number,
            target: sample.number,
            basis,
            strength: strength + nearness,
        };
        let by_text = runs
            .briefs
            .iter()
            .filter_map(|run| Some(claim(run, self.by_text(run)?, JoinBasis::Text, SAME_TEXT)));
        let numberings = [Numbering::PositionFrom(1), Numbering::PositionFrom(0), Numbering::Id];
        let trusted =
            numberings.into_iter().filter_map(|numbering| Some((self.trust(runs, numbering)?, numbering)));
        let Some((agreeing, numbering)) = trusted.max_by_key(|(agreeing, _)| *agreeing) else {
            return by_text.collect();
        };
        let basis = if matches!(numbering, Numbering::Id) { JoinBasis::SampleId } else { JoinBasis::Order };
        let numbered = runs.briefs.iter().filter_map(|run| {
            let sample =
                self.numbered(run, numbering).filter(|sample| !differ(&run.expected, &sample.expected))?;
            Some(claim(run, sample, basis, (agreeing as i64) << 8))
        });
        by_text.chain(numbered).collect()
    }

    /// The one sample with the run's context, or with its question and a second mark.
    fn by_text(&self, run: &Brief) -> Option<&Brief> {
        let listed = match run.context {
            Some(context) => self.by_context.get(&context),
            None => self.by_question.get(&run.question?),
        };
        let fits = |sample: &&Brief| {
            let shares_more = run.context.is_some()
                || (run.context_chars.is_some() && run.context_chars == sample.context_chars)
                || (run.expected.is_some() && run.expected == sample.expected)
                || (run.sample.is_some() && run.sample == sample.sample);
            shares_more
                && !differ(&run.question, &sample.question)
                && !differ(&run.expected, &sample.expected)
        };
        // A question that many samples share names none of them.
        let listed = listed.filter(|listed| run.context.is_some() || listed.len() == 1)?;
        only(listed.iter().map(|position| &self.samples.briefs[*position]).filter(fits))
    }

    fn numbered(&self, run: &Brief, numbering: Numbering) -> Option<&Brief> {
        let position = match numbering {
            Numbering::Id => {
                let mut ids =
                    run.sample.as_deref().into_iter().chain(run.path_samples.iter().map(String::as_str));
                *only(ids.find_map(|id| self.by_id.get(id))?.iter())?
            }
            Numbering::PositionFrom(first) => {
                let id = run.sample.as_deref().or(run.path_samples.first().map(String::as_str))?;
                id.parse::<usize>().ok()?.checked_sub(first)?
            }
        };
        self.samples.briefs.get(position)
    }

    /// How many runs bear the numbering out, if enough do. A log has no expected answer, but has its context's size.
    fn trust(&self, runs: &Batch, numbering: Numbering) -> Option<usize> {
        let (mut agreeing, mut differing, mut bits, mut same_name) = (0, 0, 0.0, false);
        for run in &runs.briefs {
            let Some(sample) = self.numbered(run, numbering) else { continue };
            let (ours, theirs) =
                (&self.samples.conditions[sample.condition], &runs.conditions[run.condition]);
            same_name |= !ours.dataset_from_path && ours.dataset == theirs.dataset;
            let surprise =
                match (run.expected.zip(sample.expected), run.context_chars.zip(sample.context_chars)) {
                    (Some((a, b)), _) => (a == b).then(|| {
                        (self.samples.briefs.len() as f64 / self.by_expected[&b].len() as f64).log2()
                    }),
                    (None, Some((a, b))) => {
                        (a == b && !differ(&run.context, &sample.context)).then_some(SURE_BITS)
                    }
                    (None, None) => continue,
                };
            bits += surprise.unwrap_or_default();
            *(if surprise.is_some() { &mut agreeing } else { &mut differing }) += 1;
        }
        let is_named = same_name && matches!(numbering, Numbering::Id);
        let is_sure = bits >= SURE_BITS || agreeing >= self.samples.briefs.len().max(1) || is_named;
        (is_sure && differing * 9 <= agreeing).then_some(agreeing)
    }
}

pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
