//! Lays the user's corrections over joined runs.

use std::collections::HashMap;

use fathom_trace::{Amendment, Basis, Facts, JoinedRun, Override, settings};

/// Corrects settings, and gives each corrected pairing as a run and the run whose sample it is of, if any.
pub fn apply(runs: &mut [JoinedRun], overrides: &[Override]) -> Vec<(usize, Option<usize>)> {
    let members = runs.iter().enumerate().filter(|_| !overrides.is_empty());
    let run_of: HashMap<_, _> =
        members.flat_map(|(index, run)| run.members.iter().map(move |entry| (*entry, index))).collect();
    let mut moves = Vec::new();
    for edit in overrides.iter().filter(|edit| !matches!(edit.amendment, Amendment::Score { .. })) {
        let Some(run) = run_of.get(&edit.entry).copied() else { continue };
        runs[run].is_corrected = true;
        match &edit.amendment {
            Amendment::Setting { name, value } => set(&mut runs[run].lead.facts, name, value.as_deref()),
            Amendment::Pair { .. } => {
                moves.push((run, edit.other.and_then(|other| run_of.get(&other).copied())))
            }
            Amendment::Join { .. }
            | Amendment::Scorer { .. }
            | Amendment::Score { .. }
            | Amendment::Verdicts
            | Amendment::Drop => {}
        }
    }
    moves
}

fn set(facts: &mut Facts, name: &str, value: Option<&str>) {
    if name == settings::DATASET {
        (facts.dataset, facts.dataset_from_path) = (value.map(Into::into), false);
        return;
    }
    let held = &mut facts.settings;
    let was_plain = held.value(settings::METHOD).map(|method| method == "plain");
    // A plain call has depth 0, and no other run has.
    let implied = match (name, value) {
        (settings::DEPTH, Some("0")) => Some((settings::METHOD, Some("plain"))),
        (settings::DEPTH, Some(_)) if was_plain != Some(false) => Some((settings::METHOD, Some("rlm"))),
        (settings::METHOD, Some("plain")) => Some((settings::DEPTH, Some("0"))),
        (settings::METHOD, Some(_)) if was_plain == Some(true) => Some((settings::DEPTH, None)),
        _ => None,
    };
    for (name, value) in [(name, value)].into_iter().chain(implied) {
        held.remove(name);
        value.into_iter().for_each(|value| held.offer(name, value, Basis::User));
    }
}
