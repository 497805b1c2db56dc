//! Runs a sample again, and stores the result as a run of its own.

mod context;
mod fork;
mod job;
mod log_file;
mod models;
mod perform;
mod preview;
mod sweep;
mod usual;
mod warnings;

use fathom_engine::{Compaction, Job, Sandbox};
use fathom_study::{LoadedRun, Result};
use fathom_trace::{Cancel, RunSummary};

use crate::{Lab, RerunEvent, RerunPlan, RerunRequest};
use job::Prepared;
use log_file::LogFile;
use usual::Usual;

pub(crate) use job::checked_budget;

impl Lab {
    /// For a new question, if `id` is empty.
    pub fn rerun_plan(&self, id: &str) -> Result<RerunPlan> {
        let original = self.original(id)?;
        let (sample, usual) = (&original.run.sample, Usual::of(&original));
        Ok(RerunPlan {
            question: sample.question.clone(),
            context_chars: sample.context.as_ref().map(|context| context.text.chars().count() as u64),
            stated_context_chars: sample.context_size.as_ref().map(|size| size.chars),
            context_origin: original.context_origin.clone(),
            model: original.summary.model.clone(),
            depth: usual.limits.depth,
            max_steps: usual.limits.steps,
            demo_model: models::demo_for(sample),
            strategy: usual.strategy,
            expected: sample.expected.as_ref().map(|expected| expected.text.clone()),
            system_prompt: usual::kept_prompt(&original, usual.strategy).map(str::to_owned),
            own_system_prompt: fathom_engine::system_prompt(&Job::default()),
            helper_model: usual::helper_of(&original).map(str::to_owned),
            temperature: usual.tuning.temperature,
            max_output_tokens: usual.tuning.max_output_tokens,
            compaction: usual.compaction,
            usual_compaction: Compaction::default(),
            votes: usual.options.votes,
            passages: usual.options.passages,
            chunk_chars: usual.options.chunk_chars,
            rounds: usual.options.rounds,
            confidence_by: usual.options.confidence_by,
            budget: Default::default(),
            max_sub_calls: usual.limits.sub_calls as u32,
            last_fork_step: fork::last_step(&original),
        })
    }

    /// The run is stored however it ends, unless no model ever replied: that is an error.
    pub fn rerun(
        &self,
        request: RerunRequest,
        sandbox: &dyn Sandbox,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<RunSummary> {
        self.study.store().check_writable()?;
        let original = self.original(&request.run)?;
        let prepared = Prepared::new(self.study.files(), &original, &request)?;
        let models = self.connect_models(&request, &original, &prepared)?;
        let warnings = self.warnings(&request, &original, &prepared, models.helper_window())?;
        models.check_fit(&prepared.job)?;
        let log = LogFile::create(self.study.folder(), "")?;
        self.perform_into(log, &prepared.job, &models.cast(sandbox), warnings, events, cancel)?.into_run()
    }

    /// Finishes the logs of re-runs that a crash cut short, so that [`fathom_ingest::Ingest::catch_up`] imports them.
    pub fn recover_logs(&self) -> Result<()> {
        if !self.study.store().is_read_only() {
            log_file::recover_all(self.study.folder())?;
        }
        Ok(())
    }

    /// A new question starts from a run of which nothing is known.
    fn original(&self, id: &str) -> Result<LoadedRun> {
        if !id.is_empty() {
            return self.study.load(id).map(std::sync::Arc::unwrap_or_clone);
        }
        Ok(LoadedRun::default())
    }
}
