//! Runs a sample again, and stores the result as a run of its own.

mod context;
mod fork;
mod inherited;
mod job;
mod log_file;
mod models;
mod not_kept;
mod perform;
mod preview;
mod sampling;
mod sweep;
mod warnings;
mod wording;

use fathom_engine::{Compaction, Job, Sandbox};
use fathom_study::{LoadedRun, Result};
use fathom_trace::{Cancel, RunSummary};

use crate::{Lab, RerunEvent, RerunPlan, RerunRequest};
use inherited::Inherited;
use job::Prepared;
use log_file::LogFile;

pub(crate) use job::checked_budget;

impl Lab {
    /// For a new question, if `id` is empty.
    pub fn rerun_plan(&self, id: &str) -> Result<RerunPlan> {
        let original = self.original(id)?;
        let (sample, logged) = (&original.run.sample, Inherited::of(&original));
        let other_sampling = [
            logged.tuning.top_p.map(|value| format!("top_p {value}")),
            logged.tuning.reasoning_effort.map(|effort| format!("reasoning effort {effort}")),
        ];
        Ok(RerunPlan {
            question: sample.question.clone(),
            context_chars: sample.context.as_ref().map(|context| context.text.chars().count() as u64),
            stated_context_chars: sample.context_size.as_ref().map(|size| size.chars),
            context_origin: original.context_origin.clone(),
            model: original.summary.model.clone(),
            depth: logged.limits.depth,
            max_steps: logged.limits.steps,
            demo_model: models::demo_for(sample),
            strategy: logged.strategy,
            expected: sample.expected.as_ref().map(|expected| expected.text.clone()),
            system_prompt: inherited::kept_prompt(&original, logged.strategy).map(str::to_owned),
            own_system_prompt: fathom_engine::system_prompt(&Job::default()),
            helper_model: inherited::helper_of(&original).map(str::to_owned),
            has_logged_wording: wording::has_logged_words(&original) && original.run.recorded.prompts,
            has_no_helpers: logged.has_no_helpers,
            other_sampling: Some(other_sampling.into_iter().flatten().collect::<Vec<_>>().join(", "))
                .filter(|it| !it.is_empty()),
            temperature: logged.tuning.temperature,
            max_output_tokens: logged.tuning.max_output_tokens,
            compaction: logged.compaction,
            usual_compaction: Compaction::default(),
            votes: logged.options.votes,
            passages: logged.options.passages,
            chunk_chars: logged.options.chunk_chars,
            rounds: logged.options.rounds,
            confidence_by: logged.options.confidence_by,
            budget: Default::default(),
            max_sub_calls: logged.limits.sub_calls as u32,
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
        let prepared = self.prepare(&original, &request)?;
        let models = self.connect_models(&request, &original, &prepared)?;
        let warnings =
            self.warnings(&request, &original, &prepared, models.helper_window(), crate::Design::Repeats)?;
        models.check_fit(&prepared.job)?;
        let log = LogFile::create(self.study.folder(), "")?;
        self.perform_into(log, &prepared.job, &models.resources(sandbox), warnings, events, cancel)?
            .into_run()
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
