//! Answers the look-ups of `traces.py`. Every one of them only reads, and only the runs that were asked about.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use fathom_engine::Library;
use fathom_redact::Secrets;
use fathom_study::experiment::query_for_runs;
use fathom_study::{Error, Page, Result};
use fathom_trace::RunSummary;
use fathom_trace::text::one_line;
use serde::Deserialize;
use serde_json::{Value, json};

use super::objects;
use crate::Lab;
use crate::secrets::SendableRun;

pub const CELL_TIME: Duration = Duration::from_secs(30);
/// A look-up cannot be interrupted, so none may be long.
const MOST_HITS: u32 = 200;

#[derive(Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
enum Request {
    Count,
    Rows { start: usize, stop: usize },
    Position { run: String },
    Texts { run: String },
    Context { run: String },
    Steps { run: String },
    Notes { run: String },
    Find { query: String },
    Search { query: String, limit: u32 },
    Pairs,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub runs: usize,
    pub logs: usize,
    pub scored: usize,
    pub flagged: usize,
    pub labelled: usize,
    pub steps: usize,
    pub most_steps: usize,
    pub sub_calls: usize,
}

impl Tally {
    fn add(&mut self, run: &RunSummary) {
        self.runs += 1;
        self.logs += usize::from(run.step_count > 0);
        self.scored += usize::from(run.score.is_some());
        self.flagged += usize::from(!run.flags.is_empty());
        self.labelled += usize::from(!run.labels.is_empty());
        self.steps += run.step_count as usize;
        self.most_steps = self.most_steps.max(run.step_count as usize);
        self.sub_calls += run.sub_call_count as usize;
    }
}

/// The runs that matched when the question was asked, so that an import meanwhile changes no count.
pub struct Traces<'a> {
    lab: &'a Lab,
    /// As logged. Reading every run would take too long, so a row has its run's id only if its answer may
    /// repeat a credential from its steps.
    rows: Vec<(Option<String>, Value)>,
    positions: HashMap<String, usize>,
    tally: Tally,
}

impl<'a> Traces<'a> {
    pub fn matching(lab: &'a Lab, query: &str) -> Result<Self> {
        let mut traces = Self { lab, rows: Vec::new(), positions: HashMap::new(), tally: Tally::default() };
        lab.study.each_run(query, &mut |run| {
            traces.tally.add(&run);
            traces.positions.insert(run.id.clone(), traces.rows.len());
            let may_repeat =
                run.step_count > 0 && run.answer.as_deref().is_some_and(fathom_redact::may_hold_secret);
            traces.rows.push((may_repeat.then(|| run.id.clone()), objects::row(&run)));
            ControlFlow::Continue(())
        })?;
        Ok(traces)
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    fn answer(&self, request: Request) -> Result<Value> {
        Ok(match request {
            Request::Count => self.rows.len().into(),
            Request::Rows { start, stop } => {
                let rows = self.rows.get(start..stop.min(self.rows.len())).unwrap_or_default();
                rows.iter()
                    .map(|(id, row)| self.without_credentials(id.as_deref(), row.clone()))
                    .collect::<Result<_>>()?
            }
            Request::Position { run } => self.position(&run)?.into(),
            Request::Texts { run } => objects::texts(&self.load(&run)?),
            Request::Context { run } => {
                json!(self.load(&run)?.run.sample.context.as_ref().map(|it| &it.text))
            }
            Request::Steps { run } => objects::steps(&self.load(&run)?.run),
            Request::Notes { run } => {
                self.position(&run)?;
                let labels = self.lab.study.labels_of(&*self.lab.study.load(&run)?)?;
                self.without_credentials(
                    Some(&run),
                    objects::notes(&self.lab.study.review_of(&run)?.flags, &labels),
                )?
            }
            Request::Find { query } => {
                let mut found = Vec::new();
                self.lab.study.each_run(&self.within(&query), &mut |run| {
                    found.extend(self.positions.get(&run.id));
                    ControlFlow::Continue(())
                })?;
                found.into_iter().copied().collect::<Vec<usize>>().into()
            }
            Request::Search { query, limit } => self.search(&query, limit)?,
            Request::Pairs => {
                let pairs = self.lab.study.pairs(&self.within(""), None, Page::ALL)?.pairs.into_iter();
                let at = |run: &RunSummary| self.positions.get(&run.id);
                pairs.filter_map(|pair| Some(json!([at(&pair.a)?, at(&pair.b)?, pair.change]))).collect()
            }
        })
    }

    fn search(&self, query: &str, limit: u32) -> Result<Value> {
        if limit > MOST_HITS {
            let advice = "`.total` counts them all, and find_runs gives every run";
            return Err(Error::bad_input(format!("A search gives up to {MOST_HITS} hits. {advice}.")));
        }
        let found = self.lab.study.search(&self.within(query), Page { offset: 0, limit })?;
        let hits = found.hits.iter().filter_map(|hit| {
            let position = self.positions.get(&hit.run)?;
            Some(
                self.without_credentials(Some(&hit.run), json!([position, hit.step, hit.field, hit.snippet])),
            )
        });
        Ok(json!({ "total": found.total, "hits": hits.collect::<Result<Value>>()? }))
    }

    /// By ids, as the user's own words would be among the hits. A leading `OR` would widen the list.
    fn within(&self, query: &str) -> String {
        let mut query = query.trim();
        while let Some(rest) = query.strip_prefix("OR").filter(|rest| rest.starts_with(char::is_whitespace)) {
            query = rest.trim_start();
        }
        format!("{} {query}", query_for_runs(self.positions.keys()))
    }

    fn position(&self, id: &str) -> Result<usize> {
        if let Some(position) = self.positions.get(id) {
            return Ok(*position);
        }
        self.positions.get(&self.lab.study.load(id)?.summary.id).copied().ok_or_else(|| {
            Error::not_found(format!("Run {} is not among those that were asked about.", one_line(id, 40)))
        })
    }

    fn load(&self, id: &str) -> Result<SendableRun> {
        self.position(id)?;
        Ok(self.lab.without_credentials(&*self.lab.study.load(id)?))
    }

    /// `quotes` are of the run `id`, whose whole texts show what in them is a credential.
    fn without_credentials(&self, id: Option<&str>, mut quotes: Value) -> Result<Value> {
        let mut secrets = Secrets::in_texts(&mut quotes);
        if let Some(id) = id {
            secrets.extend(self.lab.study.secrets_in(&*self.lab.study.load(id)?));
        }
        self.lab.credential_redactor(secrets).blank_quotes(&mut quotes);
        Ok(quotes)
    }
}

impl Library for Traces<'_> {
    fn source(&self) -> &str {
        include_str!("traces.py")
    }

    fn cell_time(&self) -> Duration {
        CELL_TIME
    }

    fn look_up(&self, request: Value) -> std::result::Result<Value, String> {
        let request = serde_json::from_value(request).map_err(|error| error.to_string())?;
        self.answer(request).map_err(|error| error.message)
    }
}
