//! What some calls will probably cost.

use fathom_engine::tokens;
use fathom_trace::Usage;

use super::Subject;
use super::setup::Judge;
use crate::{JudgeWork, Lab};

/// How many prompts are written out to learn their length.
const SAMPLED_RUNS: usize = 8;
/// For a model that has not yet replied.
const ASSUMED_OUTPUT_TOKENS: f64 = 300.0;

impl Lab {
    /// The prompts' length, corrected by what the provider counted for this judge's earlier calls.
    pub(super) fn judge_work(&self, judge: &Judge, subjects: &[Subject]) -> JudgeWork {
        let pending = Vec::from_iter(subjects.iter().filter(|it| judge.cached(it.number).is_none()));
        let sampled = pending.iter().step_by(pending.len().div_ceil(SAMPLED_RUNS).max(1));
        let length = |it: &&Subject| {
            Some(tokens::likely_in(
                &judge.prompt(&self.without_credentials(&*self.study.load(&it.id).ok()?)).0,
            ) as f64)
        };
        let likely_input = ratio(sampled.filter_map(length).map(|length| (length, 1.0))).unwrap_or_default();

        let verdicts = judge.saved.values().map(|saved| &saved.verdict);
        let measured = Vec::from_iter(verdicts.filter_map(|it| Some((it, it.usage?))));
        let counted_per_likely =
            ratio(measured.iter().map(|(it, usage)| (usage.input as f64, it.likely_input as f64)));
        let output = ratio(measured.iter().map(|(_, usage)| (usage.output as f64, 1.0)));
        let dollars_per_token = ratio(
            measured
                .iter()
                .filter_map(|(it, usage)| Some((it.dollars?, usage.input as f64 + usage.output as f64))),
        );
        let calls = pending.len() as f64;
        let usage = Usage {
            input: (calls * likely_input * counted_per_likely.unwrap_or(1.0)).round() as u64,
            output: (calls * output.unwrap_or(ASSUMED_OUTPUT_TOKENS)).round() as u64,
        };
        let likely_tokens = usage.input.saturating_add(usage.output);
        let by_the_table = judge.price.as_ref().map(|price| price.dollars(usage, 0));
        JudgeWork {
            runs: subjects.len() as u32,
            calls: pending.len() as u32,
            likely_tokens,
            likely_dollars: dollars_per_token.map(|rate| rate * likely_tokens as f64).or(by_the_table),
            measured_calls: measured.len() as u32,
        }
    }
}

/// The sum of the first numbers over the sum of the second.
fn ratio(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (above, below) = pairs.fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    (below > 0.0).then(|| above / below)
}
