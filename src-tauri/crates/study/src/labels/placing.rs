//! Finding labels' steps and quotes in their runs. A run is parsed at most once, and only if a label needs its text.

use fathom_store::{LabelledRun, StoredLabel};
use fathom_trace::{Label, Run, StepPath};

use super::anchor::{self, Placed};
use super::{Codes, has_step};
use crate::{Result, Study};

type OnRun = (StoredLabel, Option<LabelledRun>);

impl Study {
    pub(super) fn with_runs(&self, labels: Vec<StoredLabel>) -> Result<Vec<OnRun>> {
        let runs: Vec<_> =
            self.store.read(|reader| labels.iter().map(|it| reader.labelled_run(&it.run)).collect())?;
        Ok(labels.into_iter().zip(runs).collect())
    }

    /// They keep their order.
    pub(super) fn place(&self, labels: Vec<OnRun>, codes: &Codes) -> Result<Vec<Label>> {
        let number = |(_, (_, run)): &(usize, OnRun)| run.as_ref().map(|it| it.number);
        // In the order of their sources, so that each frame is unpacked once.
        let mut labels = Vec::from_iter(labels.into_iter().enumerate());
        labels.sort_by_key(number);
        let mut found = self.store.read(|reader| {
            let mut found = Vec::with_capacity(labels.len());
            for of_run in labels.chunk_by(|a, b| number(a) == number(b)) {
                let run = of_run[0].1.1.as_ref();
                let to_parse = run.filter(|run| of_run.iter().any(|(_, (label, _))| needs_text(label, run)));
                let loaded = to_parse.map(|run| self.load_in(reader, run.number)).transpose()?.flatten();
                let id = run.filter(|_| to_parse.is_none() || loaded.is_some()).map(|run| run.id.as_str());
                let text = loaded.as_ref().map(|loaded| &*loaded.run);
                found.extend(
                    of_run.iter().map(|(at, (label, _))| (*at, placed(label.clone(), id, text, codes))),
                );
            }
            Ok(found)
        })?;
        found.sort_by_key(|(at, _)| *at);
        Ok(found.into_iter().map(|(_, label)| label).collect())
    }
}

fn needs_text(label: &StoredLabel, run: &LabelledRun) -> bool {
    let is_root_step =
        |step: &String| step.parse().is_ok_and(|number: u32| (1..=run.step_count).contains(&number));
    label.anchor.is_some() || !label.step.as_ref().is_none_or(is_root_step)
}

/// `id` is that of its run, unless that is gone. `run` may be left out for a label that does not need its text.
pub(super) fn placed(label: StoredLabel, id: Option<&str>, run: Option<&Run>, codes: &Codes) -> Label {
    let step: Option<StepPath> = label.step.and_then(|step| step.parse().ok());
    let place = run.and_then(|run| match &step {
        Some(step) if !has_step(run, step) => Some(Placed::Detached),
        _ => label.anchor.as_ref().map(|anchor| anchor::place(run, step.as_ref(), anchor)),
    });
    Label {
        id: label.id,
        run: id.map_or(label.run, Into::into),
        code: codes.current(&label.code).to_owned(),
        step,
        quote: label.anchor.map(|anchor| anchor.quote),
        detached: id.is_none() || matches!(place, Some(Placed::Detached)),
        span: if let Some(Placed::At(span)) = place { Some(span) } else { None },
        note: label.note,
        author: label.author,
        created: label.created,
        is_example: label.is_example,
        origin: label.origin,
        from_note: label.from_note,
    }
}
