//! Correcting a setting, a pair, a join, a scorer or a score. The sources stay as they are.

use std::collections::BTreeSet;

use chrono::{SecondsFormat, Utc};
use fathom_analysis::score::Scorer;
use fathom_analysis::words;
use fathom_study::experiment::query_for_runs;
use fathom_study::{Error, Result};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Amendment, Correction, EntryKind, settings, short_id};

use crate::{CorrectionView, Ingest, NewCorrection};

const MAX_CHARS: usize = 200;

impl Ingest {
    /// The corrections that have not been undone, newest first.
    pub fn corrections(&self) -> Result<Vec<CorrectionView>> {
        let stored = self.study.store().edits()?.corrections()?;
        Ok(stored.into_iter().rev().filter(|it| !it.removed).map(|it| view(it.correction)).collect())
    }

    pub fn correct(&self, new: NewCorrection) -> Result<CorrectionView> {
        let [selection] = self.study.select([&new.query])?;
        let mut runs: Vec<_> = selection.trials().iter().map(|trial| trial.id.clone()).collect();
        if runs.is_empty() {
            return Err(Error::not_found("No run matches, so nothing was corrected."));
        }
        if let Some(other) = new.amendment.other() {
            let is_demo = self.study.load(other)?.summary.is_demo;
            if selection.trials().iter().any(|trial| trial.is_demo != is_demo) {
                return Err(Error::bad_input(
                    "The demo's runs are invented, and cannot be paired or joined with yours.",
                ));
            }
        }
        let amendment = match new.amendment {
            Amendment::Setting { name, value } => setting(&name, value.as_deref())?,
            Amendment::Pair { with } => {
                let with = with
                    .map(|with| Ok::<_, Error>(self.study.load(&with)?.summary.id.clone()))
                    .transpose()?;
                runs.retain(|run| Some(run) != with.as_ref());
                if runs.is_empty() {
                    return Err(Error::bad_input("A run cannot be paired with itself."));
                }
                Amendment::Pair { with }
            }
            Amendment::Join { row } => self.join(&mut runs, row)?,
            Amendment::Scorer { dataset, scorer, in_figures } => {
                runs.clear();
                let experiment = self.study.whole_experiment()?;
                let dataset_of = |trial| experiment.settings_of(trial).value(settings::DATASET);
                let own = BTreeSet::from_iter(selection.trials().into_iter().map(dataset_of));
                let dataset = dataset.or_else(|| (*own.first().filter(|_| own.len() == 1)?).map(Into::into));
                if !experiment.trials.iter().any(|trial| dataset_of(trial) == dataset.as_deref()) {
                    let dataset = dataset
                        .map_or("no dataset".into(), |it| format!("the dataset “{}”", one_line(&it, 60)));
                    return Err(Error::not_found(format!("No run has {dataset}.")));
                }
                let scorer =
                    scorer.map(|name| name.parse::<Scorer>()).transpose().map_err(Error::bad_input)?;
                Amendment::Scorer { dataset, scorer: scorer.map(|scorer| scorer.to_string()), in_figures }
            }
            Amendment::Score { field } => {
                runs.retain(|_| !new.query.trim().is_empty());
                Amendment::Score { field: self.study.score_field(&field, &new.query)? }
            }
            Amendment::Verdicts => {
                runs.clear();
                Amendment::Verdicts
            }
            Amendment::Drop => return Err(Error::bad_input("Runs are dropped by reading their file again.")),
        };
        self.add_correction(amendment, runs)
    }

    pub(crate) fn add_correction(&self, amendment: Amendment, runs: Vec<String>) -> Result<CorrectionView> {
        let now = Utc::now();
        let id = short_id(&[&format!("{now:?} {amendment:?} {}", std::process::id())]);
        let correction =
            Correction { id, amendment, runs, created: now.to_rfc3339_opts(SecondsFormat::Secs, true) };
        self.study.store().edits()?.add_correction(&correction)?;
        self.apply_edits().map(|()| view(correction))
    }

    /// Undoes a correction, or with `undone` false brings it back.
    pub fn set_correction_undone(&self, id: &str, undone: bool) -> Result<CorrectionView> {
        let edits = self.study.store().edits()?;
        let stored = edits.corrections()?.into_iter().find(|stored| stored.correction.id == id);
        let missing = || Error::not_found(format!("No correction has the id “{}”.", one_line(id, 40)));
        let correction = stored.ok_or_else(missing)?.correction;
        edits.set_correction_removed(id, undone)?;
        self.apply_edits().map(|()| view(correction))
    }

    /// Updates the scores after a "score is wrong" mark has changed, if such marks count. The correction is saved
    /// again first, so that the next import applies it if this one is cut short.
    pub(crate) fn renew_verdicts(&self) -> Result<()> {
        let edits = self.study.store().edits()?;
        let mut standing = edits.corrections()?.into_iter().filter(|it| !it.removed).map(|it| it.correction);
        let Some(correction) = standing.find(|it| it.amendment == Amendment::Verdicts) else { return Ok(()) };
        edits.set_correction_removed(&correction.id, false)?;
        self.apply_edits()
    }

    /// Either may be named first. The row is kept by its own id, as a joined run goes by its log's.
    fn join(&self, runs: &mut Vec<String>, other: Option<String>) -> Result<Amendment> {
        let Some(other) = other else {
            let mut logs = Vec::new();
            for run in runs.iter() {
                logs.extend(self.part(run, EntryKind::Log)?);
            }
            *runs = logs;
            let no_log = || Error::bad_input("None of these runs has a log, so there is no join to undo.");
            return (!runs.is_empty()).then_some(Amendment::Join { row: None }).ok_or_else(no_log);
        };
        let [run] = &runs[..] else {
            let matched = counted(runs.len(), "run");
            return Err(Error::bad_input(format!("A result row scores one log, and {matched} match.")));
        };
        for (log, row) in [(&run.clone(), &other), (&other, &run.clone())] {
            if let Some((log, row)) = self.part(log, EntryKind::Log)?.zip(self.part(row, EntryKind::Row)?) {
                *runs = vec![log];
                return Ok(Amendment::Join { row: Some(row) });
            }
        }
        Err(Error::bad_input("A join needs one run with a log and one with a result row."))
    }

    fn part(&self, run: &str, kind: EntryKind) -> Result<Option<String>> {
        let number = self.study.number_of(run)?;
        Ok(self.study.store().read(|reader| {
            let entries = reader.run(number)?.entries.into_iter().filter(|entry| entry.kind == kind);
            reader.name_of(&Vec::from_iter(entries.map(|entry| entry.number)))
        })?)
    }
}

fn setting(name: &str, value: Option<&str>) -> Result<Amendment> {
    let name = name.trim().to_lowercase().replace([' ', '-'], "_");
    let mut value = value.map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned);
    let is_line = |text: &str| text.chars().count() <= MAX_CHARS && !text.contains(char::is_control);
    if name.is_empty() || !is_line(&name) || !value.as_deref().is_none_or(is_line) {
        return Err(Error::bad_input(format!(
            "A setting's name and value are lines of up to {MAX_CHARS} characters."
        )));
    }
    match (name.as_str(), &mut value) {
        (settings::RERUN, _) => return Err(Error::bad_input("Whether a run is a re-run cannot be changed.")),
        (settings::DEPTH | settings::MAX_STEPS, Some(value)) => {
            let wrong = |_| {
                Error::bad_input(format!("The {} is a whole number, not “{value}”.", words::setting(&name)))
            };
            *value = value.parse::<u32>().map_err(wrong)?.to_string();
        }
        (settings::METHOD, Some(value)) => *value = value.to_lowercase(),
        _ => {}
    }
    Ok(Amendment::Setting { name, value })
}

fn view(Correction { id, amendment, runs, created }: Correction) -> CorrectionView {
    let count = counted(runs.len(), "run");
    let summary = match &amendment {
        Amendment::Setting { name, value } => {
            format!("The {} of {count} is {}.", words::setting(name), value.as_deref().unwrap_or("unknown"))
        }
        Amendment::Pair { with: Some(with) } => format!("Paired {count} with the sample of run {with}."),
        Amendment::Pair { with: None } => format!("Unpaired {count}."),
        Amendment::Join { row: Some(row) } => {
            format!("Joined the log {} to the result row {row}.", runs.join(", "))
        }
        Amendment::Join { row: None } => {
            format!("Separated {} from any result row.", counted(runs.len(), "log"))
        }
        Amendment::Scorer { dataset, scorer, in_figures } => format!(
            "The scorer for {} is {}{}.",
            dataset.as_deref().unwrap_or("runs with no dataset"),
            scorer.as_deref().unwrap_or("left to Fathom"),
            if *in_figures { ", and its scores count in place of the logged ones" } else { "" }
        ),
        Amendment::Verdicts => "A score that is marked as wrong counts as its opposite.".into(),
        Amendment::Score { field } => {
            let whose = if runs.is_empty() { "every file that has it" } else { &count };
            format!("The field “{}” is the score of {whose}.", one_line(field, 60))
        }
        Amendment::Drop => format!("Dropped {count} of an earlier version of a file."),
    };
    let query = (!runs.is_empty()).then(|| query_for_runs(&runs));
    CorrectionView { id, amendment, summary, run_count: runs.len() as u32, query, created }
}
