//! Runs, and any other rows, as CSV and JSONL. The two hold the same fields, but CSV has no lists.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::ops::ControlFlow;

use fathom_report::{CsvWriter, Value};
use fathom_store::Judgements;
use fathom_study::Result;
use fathom_study::labels::Codes;
use fathom_trace::text::counted;
use fathom_trace::{LabelOrigin, Remark, RunSummary};
use serde_json::{Map, Value as Json, json};

use crate::{ExportFormat, ExportRequest, Publisher};

const RUN_COLUMNS: &str = "id source position dataset sample condition experiment model method depth max_steps \
    deepest_level nested_run_count step_count sub_call_count question answer expected score score_basis own_score \
    scorer ending seconds input_tokens output_tokens token_basis parent scripted flags labels reviewed_by \
    decisive_step score_is_wrong quotes notes logged_score score_field cause cause_basis root_share seen_share lost \
    replaced";

/// One of the user's own fields.
struct FieldColumn {
    field: String,
    /// `field.NAME` where the name is taken.
    heading: String,
    /// CSV keeps the very text, and so does JSONL unless every value is a number or true or false.
    is_typed: bool,
}

pub(super) enum Rows<'a> {
    Csv(Box<CsvWriter<&'a mut dyn Write>>, Vec<&'a str>),
    Jsonl(&'a mut dyn Write),
}

impl<'a> Rows<'a> {
    pub fn new(format: ExportFormat, columns: &'static str, out: &'a mut dyn Write) -> Result<Self> {
        Self::with_columns(format, columns.split(' ').collect(), out)
    }

    pub fn with_columns(format: ExportFormat, columns: Vec<&'a str>, out: &'a mut dyn Write) -> Result<Self> {
        Ok(match format {
            ExportFormat::Csv => Self::Csv(Box::new(CsvWriter::new(out, &columns)?), columns),
            _ => Self::Jsonl(out),
        })
    }

    pub fn write(&mut self, row: &Map<String, Json>) -> Result<()> {
        match self {
            Self::Csv(writer, columns) => {
                Ok(writer.row(&Vec::from_iter(columns.iter().map(|name| cell(name, row))))?)
            }
            Self::Jsonl(out) => {
                Ok(writeln!(out, "{}", serde_json::to_string(row).map_err(io::Error::from)?)?)
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        if let Self::Csv(writer, _) = self { Ok(writer.finish()?) } else { Ok(()) }
    }
}

fn cell(name: &str, row: &Map<String, Json>) -> Value {
    match row.get(name).unwrap_or(&Json::Null) {
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => {
            let separator = if ["quotes", "notes"].contains(&name) { "\n\n" } else { "; " };
            Vec::from_iter(items.iter().filter_map(Json::as_str)).join(separator).into()
        }
        Json::Null => Value::Unknown,
        other => other.to_string().into(),
    }
}

pub(super) fn fields(values: [Json; 2]) -> Map<String, Json> {
    values
        .into_iter()
        .flat_map(|value| if let Json::Object(fields) = value { fields } else { Map::new() })
        .collect()
}

impl Publisher {
    pub(super) fn write_runs(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let ([selection], (judgements, codes)) =
            (self.study.select([&request.query])?, self.judgements(request)?);
        let trials: HashMap<_, _> = selection.trials().into_iter().map(|trial| (&trial.id, trial)).collect();
        let (mut labels, mut marks) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        judgements.labels.iter().for_each(|(run, label)| labels.entry(*run).or_default().push(label));
        judgements.marks.iter().for_each(|(run, mark)| marks.entry(*run).or_default().push(mark));
        let mut notes = HashMap::<_, Vec<_>>::new();
        for note in self.study.notes(&request.query, request.author.as_deref())? {
            // Here a model's words could not be told from a person's.
            notes.entry(note.run).or_default().extend((!note.is_by_model).then_some(note.text));
        }
        let own_columns = self.field_columns(request)?;
        let row = |mut run: RunSummary| {
            let own = std::mem::take(&mut run.fields);
            let trial = trials.get(&run.id);
            let labels = trial.and_then(|trial| labels.get(&trial.number)).into_iter().flatten();
            let marks = trial.and_then(|trial| marks.get(&trial.number)).into_iter().flatten();
            let reviewers =
                marks.clone().filter(|mark| mark.remark == Remark::Reviewed).map(|mark| &mark.author);
            let decisive = marks.clone().filter_map(|mark| match &mark.remark {
                Remark::DecisiveStep { step, .. } => Some(step),
                _ => None,
            });
            let mut named = run.labels.clone();
            named.retain(|code| labels.clone().any(|label| codes.current(&label.code) == code));
            let added = json!({
                "condition": trial.map(|it| &selection.experiment.conditions[selection.experiment.condition_of(it)].id),
                "labels": named,
                "reviewed_by": labels.clone().filter(|it| it.origin == LabelOrigin::Review).map(|label| &label.author).chain(reviewers).collect::<BTreeSet<_>>(),
                "decisive_step": decisive.clone().next_back(),
                "score_is_wrong": marks.clone().any(|mark| matches!(mark.remark, Remark::ScoreIsWrong { .. })),
                "quotes": Vec::from_iter(labels.clone().filter_map(|label| Some(&label.anchor.as_ref()?.quote))),
                "notes": Vec::from_iter(labels.filter_map(|label| label.note.as_ref()).chain(notes.get(&run.id).into_iter().flatten())),
            });
            let mut row = fields([json!(run), added]);
            row.shift_remove("fields");
            for FieldColumn { field, heading, is_typed } in &own_columns {
                let value = own.get(field).map(|value| if *is_typed { json!(value) } else { json!(value.0) });
                row.insert(heading.clone(), value.unwrap_or_default());
            }
            row
        };
        let columns = RUN_COLUMNS.split(' ').chain(own_columns.iter().map(|it| it.heading.as_str()));
        let mut rows = Rows::with_columns(request.format, columns.collect(), out)?;
        let (mut count, mut written) = (0, Ok(()));
        self.study.each_run(&request.query, &mut |run| {
            (count, written) = (count + 1, rows.write(&row(run)));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written.and(rows.finish()).map(|()| counted(count, "run"))
    }

    fn field_columns(&self, request: &ExportRequest) -> Result<Vec<FieldColumn>> {
        let mut taken: BTreeSet<_> =
            fields([json!(RunSummary::default()), Json::Null]).keys().cloned().collect();
        taken.extend(RUN_COLUMNS.split(' ').map(Into::into));
        let mut columns = Vec::new();
        for view in self.study.fields(&request.query)? {
            let is_typed = view.is_numeric && request.format != ExportFormat::Csv;
            for field in view.spellings {
                let mut heading = field.clone();
                while !taken.insert(heading.to_lowercase()) {
                    heading.insert_str(0, fathom_trace::fields::PREFIX);
                }
                columns.push(FieldColumn { field, heading, is_typed });
            }
        }
        Ok(columns)
    }

    pub(super) fn judgements(&self, request: &ExportRequest) -> Result<(Judgements, Codes)> {
        let (mut all, codes) =
            self.study.store().read(|reader| Ok((reader.judgements()?, Codes(reader.codes()?))))?;
        let is_wanted = |by: &String| request.author.as_ref().is_none_or(|author| author == by);
        all.labels.retain(|(_, label)| is_wanted(&label.author));
        all.marks.retain(|(_, mark)| is_wanted(&mark.author));
        Ok((all, codes))
    }
}
