//! Labels, notes and verdicts as rows, with all that it takes to make the counts again.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use fathom_store::{RunSet, Texts};
use fathom_study::Result;
use fathom_trace::Trial;
use fathom_trace::text::counted;
use serde_json::{Value, json};

use super::counts::Counts;
use super::rows::{Rows, fields};
use crate::{ExportRequest, Publisher};

const LABEL_COLUMNS: &str = "id run code step field quote note author created changed is_example dataset sample \
    condition model depth run_score origin from_note is_counted in_share";
const NOTE_COLUMNS: &str = "id run text step quote author is_by_model created";
const VERDICT_COLUMNS: &str = "run code applies in_share condition";

impl Publisher {
    pub(super) fn write_labels(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let author = request.author.as_deref();
        let (counting, labels) =
            (self.study.counting(&request.query, author)?, self.study.labels_by(&request.query, author)?);
        let (experiment, coding, rates) =
            (&counting.selection.experiment, &counting.coding, counting.rates());
        let trials: HashMap<_, _> =
            counting.selection.trials().into_iter().map(|it| (it.number, it)).collect();
        let counted_runs = RunSet::from_iter(counting.trials().iter().map(|it| it.number));
        let numbers = BTreeSet::from_iter(labels.iter().filter_map(|(_, run)| Some(run.as_ref()?.number)));
        let describe = |run: fathom_trace::RunSummary, trial: Option<&&Trial>| {
            json!({
                "dataset": run.dataset, "sample": run.sample,
                "condition": trial.map(|it| &experiment.conditions[experiment.condition_of(it)].id),
                "model": run.model, "depth": run.depth, "run_score": run.score,
            })
        };
        let runs: HashMap<_, _> = self.study.store().read(|reader| {
            let described = |number: &i64| {
                Ok((*number, describe(reader.summary(*number, Texts::Clipped)?, trials.get(number))))
            };
            numbers.iter().map(described).collect()
        })?;
        let (gone, mut rows) =
            (describe(Default::default(), None), Rows::new(request.format, LABEL_COLUMNS, out)?);
        for (label, run) in &labels {
            let (code, anchor) = (coding.codes.current(&label.code), label.anchor.as_ref());
            let coded =
                run.as_ref().filter(|it| counted_runs.contains(it.number)).map(|it| coding.run(it.number));
            let rate = rates.iter().find(|it| it.code == code);
            let own = json!({
                "id": label.id, "run": run.as_ref().map_or(&label.run, |it| &it.id), "code": code, "step": label.step,
                "field": anchor.map(|it| &it.field), "quote": anchor.map(|it| &it.quote), "note": label.note,
                "author": label.author, "created": label.created, "changed": label.changed,
                "is_example": label.is_example, "origin": label.origin, "from_note": label.from_note,
                "is_counted": coded.is_some_and(|it| it.verdict(code, author) == Some(true)),
                "in_share": coded.zip(rate).is_some_and(|(it, rate)| rate.verdict(it) == Some(true)),
            });
            rows.write(&fields([own, run.as_ref().map_or(&gone, |it| &runs[&it.number]).clone()]))?;
        }
        rows.finish().map(|()| counted(labels.len(), "label"))
    }

    pub(super) fn write_notes(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let notes = self.study.notes(&request.query, request.author.as_deref())?;
        let mut rows = Rows::new(request.format, NOTE_COLUMNS, out)?;
        notes.iter().try_for_each(|note| rows.write(&fields([json!(note), Value::Null])))?;
        rows.finish().map(|()| counted(notes.len(), "note"))
    }

    pub(super) fn write_verdicts(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let counting = self.study.counting(&request.query, request.author.as_deref())?;
        let (experiment, codes) =
            (&counting.selection.experiment, Counts::of(&counting, &request.table)?.codes);
        let (mut rows, mut count) = (Rows::new(request.format, VERDICT_COLUMNS, out)?, 0);
        for (trial, rate) in
            counting.trials().into_iter().flat_map(|trial| codes.iter().map(move |it| (trial, it)))
        {
            let run = counting.coding.run(trial.number);
            let Some(applies) = run.verdict(rate.code, request.author.as_deref()) else { continue };
            let row = json!({
                "run": trial.id, "code": rate.code, "applies": applies, "in_share": rate.verdict(run).is_some(),
                "condition": experiment.conditions[experiment.condition_of(trial)].id,
            });
            rows.write(&fields([row, Value::Null]))?;
            count += 1;
        }
        rows.finish().map(|()| counted(count, "verdict"))
    }
}
