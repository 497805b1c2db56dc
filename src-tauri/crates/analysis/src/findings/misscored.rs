//! `scorer-mismatch` and `suspect-passes`: scores that their own answers belie.

use fathom_trace::text::counted;
use fathom_trace::{ScoreBasis, Trial};

use super::{Finding, MOST_NAMED, Survey, WRONG_NUMBER};
use crate::experiment::{independent, mean};
use crate::words::{grouped, percent};

/// One alone is a slip, and says little of the scorer.
const LEAST_FAILED: usize = 2;
/// A score above this may be full marks less a penalty.
const FAILING: f64 = 0.5;
const LEAST_DENIALS: usize = 3;
const PASSES_FOR_EACH_DENIAL: usize = 10;

/// As `is:underscored`.
pub(super) fn is_underscored(trial: &Trial) -> bool {
    trial.scoring.signs.is_plainly_right
        && trial.scoring.basis == Some(ScoreBasis::Logged)
        && trial.score < Some(1.0)
}

/// As `is:suspect`.
fn is_suspect(trial: &Trial) -> bool {
    let score = trial.score.or(trial.scoring.own.filter(|_| trial.scoring.rescaled.is_some()));
    trial.scoring.signs.is_denial && trial.scoring.basis != Some(ScoreBasis::Verdict) && score >= Some(1.0)
}

impl Survey<'_> {
    fn conditions_with(&self, holds: fn(&Trial) -> bool) -> Vec<usize> {
        let hit = self.conditions.iter().filter(|(_, trials)| trials.iter().any(|trial| holds(trial)));
        hit.map(|(at, _)| *at).collect()
    }

    /// What the conditions would score if the runs that `holds` picks scored `instead`, and the largest change.
    fn corrected(&self, conditions: &[usize], holds: fn(&Trial) -> bool, instead: f64) -> (String, f64) {
        let mut changes = Vec::from_iter(conditions.iter().filter_map(|at| {
            let score = |is_corrected: bool| {
                let value = |it: &Trial| {
                    it.score.map(|score| if is_corrected && holds(it) { instead } else { score })
                };
                mean(independent(&self.conditions[at], value))
            };
            Some((*at, score(true)?, score(false)?))
        }));
        let size = |(_, new, old): &(usize, f64, f64)| (new - old).abs();
        changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let mut told = Vec::from_iter(changes.iter().take(MOST_NAMED).map(|(at, new, old)| {
            let name = if self.conditions.len() == 1 {
                "the mean is".into()
            } else {
                format!("{} scores", self.title(*at))
            };
            format!("{name} {}, not {}", percent(*new), percent(*old))
        }));
        let rest = changes.len() - told.len();
        told.extend(
            (rest > 0).then(|| format!("the change is no larger in {}", counted(rest, "other condition"))),
        );
        (told.join("; "), changes.first().map_or(0.0, size))
    }
}

pub(super) fn mismatch(evidence: &Survey) -> Vec<Finding> {
    let hit = evidence.conditions_with(is_underscored);
    let runs = hit.iter().flat_map(|at| &evidence.conditions[at]).filter(|trial| is_underscored(trial));
    let scores = Vec::from_iter(runs.filter_map(|trial| trial.score));
    if scores.iter().filter(|score| **score <= FAILING).count() < LEAST_FAILED {
        return Vec::new();
    }
    let fate = if scores.iter().all(|score| *score == 0.0) {
        "are scored as wrong"
    } else {
        "are denied full marks"
    };
    let title = format!("{} right answers {fate}", grouped(scores.len()));
    let (effect, change) = evidence.corrected(&hit, is_underscored, 1.0);
    let detail = format!(
        "Each gives the expected answer, but the logged scorer did not accept it. With them right, {effect}. \
        Only plain cases are counted, so any condition may hold more."
    );
    vec![evidence.finding(
        ["scorer-mismatch", &title, &detail],
        WRONG_NUMBER * change,
        &hit,
        "is:underscored",
        is_underscored,
    )]
}

pub(super) fn suspect_passes(evidence: &Survey) -> Vec<Finding> {
    let count = |conditions: &[usize], holds: fn(&Trial) -> bool| {
        conditions.iter().flat_map(|at| &evidence.conditions[at]).filter(|trial| holds(trial)).count()
    };
    let is_pass: fn(&Trial) -> bool = |trial| trial.score >= Some(1.0) || is_suspect(trial);
    let are_many = |conditions: &[usize]| {
        let denials = count(conditions, is_suspect);
        denials >= LEAST_DENIALS && denials * PASSES_FOR_EACH_DENIAL >= count(conditions, is_pass)
    };
    let hit = evidence.conditions_with(is_suspect);
    if !are_many(&hit) && !hit.chunks(1).any(are_many) {
        return Vec::new();
    }
    let title = format!("{} answers that passed say they found nothing", grouped(count(&hit, is_suspect)));
    let (effect, change) = evidence.corrected(&hit, is_suspect, 0.0);
    let detail = format!(
        "They are among {} with full marks in {}. With them wrong, {effect}.",
        counted(count(&hit, is_pass), "run"),
        counted(hit.len(), "condition")
    );
    // The answer may still hold what was wanted, so the number is in doubt and not known to be wrong.
    vec![evidence.finding(["suspect-passes", &title, &detail], change, &hit, "is:suspect", is_suspect)]
}
