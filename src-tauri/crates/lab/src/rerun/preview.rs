//! What re-runs would send where, and what that is likely to cost. Nothing is sent.

use fathom_demo::DemoModel;
use fathom_engine::{Budget, Job, Strategy, forecast};
use fathom_study::{LoadedRun, Result};
use fathom_trace::Usage;
use fathom_trace::text::dollars;

use super::models;
use crate::providers::locate;
use crate::{Design, Lab, ModelChoice, ModelRole, Preview, RerunRequest, Sending, Skipped};

/// For an original that has no steps to go by.
const USUAL_TURNS: u32 = 8;

impl Lab {
    pub fn preview_rerun(&self, request: &RerunRequest, repeats: u32) -> Result<Preview> {
        let mut preview = Preview::new(request.changes.budget.unwrap_or_default());
        self.add_to_preview(&mut preview, request, &self.original(&request.run)?, repeats, Design::Repeats)?;
        Ok(preview)
    }

    pub(super) fn add_to_preview(
        &self,
        preview: &mut Preview,
        request: &RerunRequest,
        original: &LoadedRun,
        repeats: u32,
        design: Design,
    ) -> Result<()> {
        let prepared = self.prepare(original, request)?;
        let job = &prepared.job;
        models::check_fit(job, request.model.model.trim(), prepared.models.root.window)?;
        let helper_window =
            prepared.models.helper().map_or(prepared.models.root.window, |helper| helper.window);
        let mut warnings = self.warnings(request, original, &prepared, helper_window, design)?;
        let likely =
            forecast(job, live_turns(original, job), helper_window, prepared.models.embedder.is_some());
        let parts = [
            (ModelRole::Root, None, likely.root),
            (ModelRole::Helper, prepared.models.helper(), likely.helper),
            (ModelRole::Embedder, prepared.models.embedder.as_ref(), likely.embedder),
        ];
        let (mut sendings, mut cost) = (Vec::new(), 0.0);
        for (role, other, load) in parts.into_iter().filter(|(_, _, (calls, _))| *calls > 0) {
            let choice = other.map_or_else(|| request.root(), |other| request.beside_root(other));
            let sending = self.sending(role, (!request.demo).then_some(choice), job, load)?;
            cost += sending.dollars.unwrap_or_default();
            sendings.push(sending);
        }
        let tokens: u64 = sendings.iter().map(|sending| sending.usage.total()).sum();
        if cost > job.budget.dollars {
            warnings.push(format!("A run is likely to reach its budget of {}.", dollars(job.budget.dollars)));
        } else if tokens > job.budget.tokens {
            warnings.push("A run is likely to reach its token budget.".to_owned());
        }
        preview.add(sendings, warnings, repeats);
        Ok(())
    }

    /// With no choice, the built-in model is asked.
    fn sending(
        &self,
        role: ModelRole,
        choice: Option<ModelChoice>,
        job: &Job,
        (calls, usage): (u64, Usage),
    ) -> Result<Sending> {
        let (what, model) = (vec![what_is_sent(role, job).to_owned()], DemoModel::NAME.to_owned());
        let built_in =
            Sending { role, model, host: None, local: true, what, calls, usage, dollars: Some(0.0) };
        let Some(choice) = choice else { return Ok(built_in) };
        let location = locate(&choice.address)?;
        Ok(Sending {
            host: Some(location.host().to_owned()),
            local: location.is_local(),
            dollars: self.priced_within(&job.budget, &choice, role)?.map(|price| price.dollars(usage, 0)),
            model: choice.model,
            ..built_in
        })
    }
}

/// As many as the original took, less those that a fork replays.
fn live_turns(original: &LoadedRun, job: &Job) -> u32 {
    let logged = Some(original.summary.step_count).filter(|count| *count > 1).unwrap_or(USUAL_TURNS);
    let replayed = job.fork.as_ref().map_or(0, |fork| fork.replayed.len() as u32);
    logged.min(job.limits.steps + 1).saturating_sub(replayed).max(1)
}

fn what_is_sent(role: ModelRole, job: &Job) -> &'static str {
    match (role, job.strategy) {
        (ModelRole::Root, Strategy::Rlm) => "the system prompt, the question and whatever the code prints",
        (ModelRole::Helper, Strategy::Rlm) => "whatever the code passes on, which may be the whole context",
        (ModelRole::Root, Strategy::Chunking) => "the question and the notes on each chunk",
        (ModelRole::Root, Strategy::Rag) => "the question and the top passages of the context",
        (ModelRole::Root, _) => "the question and the whole context",
        _ => "the question and the whole context, in pieces",
    }
}

impl Preview {
    pub(super) fn new(budget: Budget) -> Self {
        Self {
            runs: 0,
            sendings: Vec::new(),
            dollars: None,
            budget,
            warnings: Vec::new(),
            skipped: Vec::new(),
        }
    }

    fn add(&mut self, sendings: Vec<Sending>, warnings: Vec<String>, repeats: u32) {
        self.runs += repeats;
        for new in sendings {
            let at = self.sendings.iter().position(|held| held.role == new.role).unwrap_or_else(|| {
                let dollars = new.dollars.map(|_| 0.0);
                self.sendings.push(Sending { calls: 0, usage: Usage::default(), dollars, ..new.clone() });
                self.sendings.len() - 1
            });
            let (held, times) = (&mut self.sendings[at], u64::from(repeats));
            held.calls += new.calls * times;
            held.usage.input += new.usage.input * times;
            held.usage.output += new.usage.output * times;
            held.dollars = held.dollars.zip(new.dollars).map(|(held, new)| held + new * f64::from(repeats));
            add_new(&mut held.what, new.what);
        }
        self.sendings.sort_by_key(|sending| sending.role);
        self.dollars = self.sendings.iter().map(|sending| sending.dollars).sum();
        add_new(&mut self.warnings, warnings);
    }

    pub(super) fn skip(&mut self, reason: String, runs: u32) {
        match self.skipped.iter_mut().find(|skipped| skipped.reason == reason) {
            Some(skipped) => skipped.runs += runs,
            None => self.skipped.push(Skipped { reason, runs }),
        }
    }
}

fn add_new(held: &mut Vec<String>, texts: Vec<String>) {
    for text in texts {
        if !held.contains(&text) {
            held.push(text);
        }
    }
}
