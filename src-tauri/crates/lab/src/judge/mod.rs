//! A model suggests codes for runs. It only ever writes flags under its own name, and is measured before a large batch.
//! The same batch, with another task, has it write notes.

mod batch;
mod cost;
mod groups;
mod notes;
mod reply;
mod rubric;
mod setup;
mod transcript;
mod trial;

use fathom_analysis::experiment::Experiment;
use fathom_engine::Meter;
use fathom_study::{Error, Result};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Cancel, Trial};

use crate::{JudgePlan, JudgeProgress, JudgeReport, JudgeRequest, JudgeSummary, Lab};
use batch::{Batch, Purpose, Tally};
use setup::Judge;
use trial::Reviews;

const MOST_CALLS_UNTRIED: u32 = 25;
const LEAST_TRIAL_RUNS: u32 = 5;
const DEFAULT_TRIAL_RUNS: u32 = 40;

/// A run that is to be judged.
struct Subject {
    number: i64,
    id: String,
    title: String,
}

impl Subject {
    fn of(experiment: &Experiment, run: &Trial) -> Self {
        let sample =
            run.sample_id.as_ref().map_or_else(|| format!("Run {}", run.id), |id| format!("Sample {id}"));
        let condition = &experiment.conditions[experiment.condition_of(run)].title;
        Self {
            number: run.number,
            id: run.id.clone(),
            title: format!("{} · {condition}", one_line(&sample, 60)),
        }
    }
}

struct Planned {
    plan: JudgePlan,
    batch: Vec<Subject>,
    trial: Vec<Subject>,
}

impl Lab {
    pub fn judge_plan(&self, request: &JudgeRequest) -> Result<JudgePlan> {
        Ok(self.planned_batch(&self.set_up_judge(request, self.rubric(&request.codes)?)?, request)?.plan)
    }

    /// Tries the judge on reviewed runs. It raises no flags, and a later batch reuses its verdicts.
    pub fn try_judge(
        &self,
        request: &JudgeRequest,
        progress: &(dyn Fn(JudgeProgress) + Sync),
        cancel: &Cancel,
    ) -> Result<JudgeReport> {
        self.judge_for(Purpose::Trial, request, progress, cancel)
    }

    /// Flags the runs of the query. What fails for one run is in the report, and is no error.
    pub fn judge(
        &self,
        request: &JudgeRequest,
        progress: &(dyn Fn(JudgeProgress) + Sync),
        cancel: &Cancel,
    ) -> Result<JudgeReport> {
        self.judge_for(Purpose::Flags, request, progress, cancel)
    }

    /// The models that have flags on the runs that match.
    pub fn judges(&self, query: &str) -> Result<Vec<JudgeSummary>> {
        let query = self.study.query(query)?;
        let judges = self.study.store().read(|reader| reader.judges(&query))?;
        Ok(judges.into_iter().map(|(model, flags, runs)| JudgeSummary { model, flags, runs }).collect())
    }

    /// Gives how many flags there were. Labels stay, and so do the verdicts: judging again needs no calls.
    pub fn withdraw_judge(&self, model: &str) -> Result<u32> {
        match self.study.store().edits()?.remove_judge_flags(model.trim())? {
            0 => Err(Error::not_found(format!("No flag is by a model called “{}”.", one_line(model, 80)))),
            removed => Ok(removed as u32),
        }
    }

    fn judge_for(
        &self,
        purpose: Purpose,
        request: &JudgeRequest,
        progress: &(dyn Fn(JudgeProgress) + Sync),
        cancel: &Cancel,
    ) -> Result<JudgeReport> {
        self.study.store().check_writable()?;
        let rubric = if purpose == Purpose::Notes { notes::rubric() } else { self.rubric(&request.codes)? };
        let mut judge = self.set_up_judge(request, rubric)?;
        let Planned { plan, batch, trial } = self.planned_batch(&judge, request)?;
        let (subjects, obstacle) = match purpose {
            Purpose::Trial => (trial, plan.trial_obstacle),
            Purpose::Flags | Purpose::Notes => (batch, plan.obstacle),
        };
        if let Some(obstacle) = obstacle {
            return Err(Error::bad_input(obstacle));
        }
        let (model, meter) =
            (self.connect_to(&request.model, judge.tuning)?, Meter::new(judge.budget, cancel));
        let batch = Batch { lab: self, judge: &judge, model: &model, meter, purpose };
        let Tally { progress, runs, stopped, .. } = batch.run(&subjects, progress);
        judge.saved = self.saved_verdicts(&judge)?;
        let (plan, runs) =
            (self.planned_batch(&judge, request)?.plan, runs.into_iter().map(|(_, run)| run).collect());
        Ok(JudgeReport { model: judge.model, progress, stopped, runs, plan })
    }

    fn planned_batch(&self, judge: &Judge, request: &JudgeRequest) -> Result<Planned> {
        let ([selection], coding) = (self.study.select([&request.query])?, self.study.coding()?);
        let author = request.author.as_deref();
        let reviews = Reviews::new(judge, &selection, &coding, author);
        let batch =
            Vec::from_iter(selection.trials().into_iter().map(|run| Subject::of(&selection.experiment, run)));
        let tried = reviews.subjects(request.trial_size.unwrap_or(DEFAULT_TRIAL_RUNS) as usize);
        let (work, trial) = (self.judge_work(judge, &batch), reviews.trial());
        let measured = trial.as_ref().map_or(0, |trial| trial.runs);
        let obstacle = if batch.is_empty() {
            Some("No run matches, so there is nothing to judge.".into())
        } else {
            // A note has no right answer to be measured against.
            (!judge.rubric.codes.is_empty() && work.calls > MOST_CALLS_UNTRIED && measured < LEAST_TRIAL_RUNS)
                .then(|| untried(work.calls, measured))
        };
        let plan = JudgePlan {
            model: judge.model.clone(),
            host: judge.host.clone(),
            codes: judge.rubric.codes.clone(),
            examples: judge.rubric.example_count,
            window: judge.window.tokens().try_into().unwrap_or(u32::MAX),
            window_in_words: judge.window.in_words(),
            budget: judge.budget,
            batch: work,
            trial_work: self.judge_work(judge, &tried),
            trial,
            obstacle,
            trial_obstacle: tried.is_empty().then(|| unreviewed(author, reviews.examples)),
        };
        Ok(Planned { plan, batch, trial: tried })
    }
}

fn untried(calls: u32, measured: u32) -> String {
    let so_far = if measured > 0 { format!(" So far it is measured on {measured}.") } else { String::new() };
    format!(
        "{} are to be judged. Before more than {MOST_CALLS_UNTRIED}, the judge must be measured in a trial on at least \
         {LEAST_TRIAL_RUNS} reviewed runs.{so_far}",
        counted(calls as usize, "run")
    )
}

fn unreviewed(author: Option<&str>, examples: usize) -> String {
    let by = author.map(|author| format!(" by “{}”", one_line(author, 80))).unwrap_or_default();
    let but = if examples > 0 { ", apart from those that the judge is shown as examples" } else { "" };
    format!(
        "No run has been reviewed{by} for these codes{but}. Review some, with and without failures, to measure the judge."
    )
}
