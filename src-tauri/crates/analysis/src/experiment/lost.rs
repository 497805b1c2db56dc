//! The runs that a side lost to Fathom's limits, outages and full windows. Every comparison tells of them from here.

use fathom_trace::Loss;
use fathom_trace::text::counted;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Experiment, Trials};
use crate::words::grouped;

const MOST_NAMED: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Lost {
    pub to_limits: u32,
    pub to_outages: u32,
    pub to_windows: u32,
    /// Those of them that still count, as their files give them a score.
    pub scored: u32,
    /// All the side's runs.
    pub of: u32,
}

impl Lost {
    pub fn among(trials: &Trials) -> Self {
        let lost = Vec::from_iter(trials.iter().filter(|trial| trial.lost.is_some()));
        let to = |loss| lost.iter().filter(|trial| trial.lost == Some(loss)).count() as u32;
        Self {
            to_limits: to(Loss::Limit),
            to_outages: to(Loss::Outage),
            to_windows: to(Loss::Window),
            scored: lost.iter().filter(|trial| trial.score.is_some()).count() as u32,
            of: trials.len() as u32,
        }
    }

    pub fn count(self) -> u32 {
        self.to_limits + self.to_outages + self.to_windows
    }

    /// What each of the named sides lost, in a few sentences. None if they lost nothing.
    pub fn told<'a>(sides: impl IntoIterator<Item = (&'a str, Self)>) -> Option<String> {
        let (hit, spared): (Vec<_>, Vec<_>) = sides.into_iter().partition(|(_, lost)| lost.count() > 0);
        if hit.is_empty() {
            return None;
        }
        let to = |cause: &str, count: fn(&Self) -> u32| {
            let sides = hit.iter().filter(|(_, lost)| count(lost) > 0);
            let share = |(name, lost): &(&str, Self)| {
                format!("{} of {} in {name}", grouped(count(lost) as usize), grouped(lost.of as usize))
            };
            let mut shares = Vec::from_iter(sides.clone().take(MOST_NAMED).map(share));
            let rest = Vec::from_iter(sides.skip(MOST_NAMED).map(|(_, lost)| count(lost) as usize));
            if !rest.is_empty() {
                shares.push(format!(
                    "{} in {}",
                    grouped(rest.iter().sum()),
                    counted(rest.len(), "other condition")
                ));
            }
            (!shares.is_empty()).then(|| format!("Runs lost to {cause}: {}.", shares.join("; ")))
        };
        let scored: u32 = hit.iter().map(|(_, lost)| lost.scored).sum();
        let sentences = [
            to("Fathom’s own budgets and limits", |lost| lost.to_limits),
            to("outages", |lost| lost.to_outages),
            to("a full context window", |lost| lost.to_windows),
            match spared[..] {
                [] => None,
                [(name, _)] => Some(format!("None was lost in {name}.")),
                _ => Some("None was lost in the others.".to_owned()),
            },
            Some(match scored {
                0 => "Lost runs have no score.".to_owned(),
                _ => format!("The logged score of {} still counts.", counted(scored as usize, "lost run")),
            }),
        ];
        Some(Vec::from_iter(sentences.into_iter().flatten()).join(" "))
    }
}

impl Experiment {
    /// [`Lost::told`] of the conditions that `trials` are in.
    pub fn losses(&self, trials: &Trials) -> Option<String> {
        trials.iter().find(|trial| trial.lost.is_some())?;
        let conditions = Vec::from_iter(
            self.by_condition(trials)
                .into_iter()
                .map(|(at, trials)| (&self.conditions[at], Lost::among(&trials))),
        );
        let is_one_group = conditions.windows(2).all(|two| two[0].0.group == two[1].0.group);
        Lost::told(
            conditions.iter().map(|(it, lost)| (if is_one_group { &*it.label } else { &*it.title }, *lost)),
        )
    }
}
