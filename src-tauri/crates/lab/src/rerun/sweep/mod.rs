//! Repeats over several conditions and samples, kept in the study until they have all run.

mod attempt;
mod control;
mod design;
mod results;
mod slots;
mod totals;
mod work;

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};

use fathom_analysis::experiment::Lost;
use fathom_analysis::stats::Successes;
use fathom_store::StoredSweep;
use fathom_study::{Error, FileAccess, Result};
use fathom_trace::text::{counted, dollars};
use fathom_trace::{Mark, Remark, StepTest, Trial, short_id};
use serde::{Deserialize, Serialize};

use super::context;
use crate::{Design, Lab, Preview, Skipped, Sweep, SweepPlan};
use design::Forks;
use results::Made;
use slots::{Condition, Slot};
use totals::Used;

/// Four of four against none of four gives p = 0.029.
const FEWEST_FOR_A_TEST: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    plan: SweepPlan,
    /// Of the context file's text, which must not change between the runs of one sweep.
    context: Option<String>,
    #[serde(default)]
    used: Used,
    #[serde(default)]
    forks: Forks,
}

/// What a plan comes to.
struct Layout {
    /// The runs to start from.
    originals: Vec<String>,
    /// Those under which each is run.
    conditions: Vec<Condition>,
    forks: Forks,
}

impl Lab {
    pub fn preview_sweep(&self, plan: &SweepPlan) -> Result<Preview> {
        self.preview_of(plan, &self.layout(plan)?)
    }

    fn preview_of(&self, plan: &SweepPlan, layout: &Layout) -> Result<Preview> {
        let (mut preview, mut refusal) = (Preview::new(plan.budget()), None);
        let conditions = match plan.design {
            // Its forks are taken to begin halfway.
            Design::Bisection => &vec![layout.conditions[0].forked_at(layout.forks.steps.div_ceil(2))],
            _ => &layout.conditions,
        };
        for id in &layout.originals {
            let original = self.original(id)?;
            for condition in conditions {
                let request = slots::request(plan, &original, *condition, None);
                if let Err(error) =
                    self.add_to_preview(&mut preview, &request, &original, plan.repeats, plan.design)
                {
                    preview.skip(error.message.clone(), plan.repeats);
                    refusal.get_or_insert(error);
                }
            }
        }
        if plan.design == Design::Controlled && (preview.runs as usize) < FEWEST_FOR_A_TEST * conditions.len()
        {
            preview.warnings.push(format!(
                "With fewer than {FEWEST_FOR_A_TEST} runs a side, no result can be significant."
            ));
        }
        if preview.dollars.is_some_and(|likely| likely > plan.total_dollars) {
            let total = dollars(plan.total_dollars);
            preview.warnings.push(format!("The sweep is likely to pause at its budget of {total}."));
        }
        let tokens: u64 = preview.sendings.iter().map(|sending| sending.usage.total()).sum();
        let limit = Used { tokens, has_unpriced_calls: preview.dollars.is_none() }.token_limit(plan);
        if let Some(limit) = limit.filter(|limit| tokens > *limit) {
            let total = counted(limit as usize, "token");
            preview.warnings.push(format!("The sweep is likely to pause at its budget of {total}."));
        }
        refusal.filter(|_| preview.runs == 0).map_or(Ok(preview), Err)
    }

    /// Stores the queue. [`Self::run_sweep`] works through it.
    pub fn create_sweep(&self, plan: SweepPlan) -> Result<Sweep> {
        let layout = self.layout(&plan)?;
        self.preview_of(&plan, &layout)?;
        let written = serde_json::json!(plan).to_string();
        if self.keys.known().iter().any(|key| written.contains(key)) {
            return Err(Error::bad_input(
                "A sweep is stored, so its address and settings may not hold an API key.",
            ));
        }
        let Layout { originals, conditions, forks } = layout;
        let slots = slots::in_order(&originals, &conditions, plan.repeats);
        let context = context_fingerprint(self.study.files(), &plan)?;
        // It may be resumed from another folder.
        let context_file = plan.context_file.as_ref().map(std::path::absolute).transpose()?;
        let plan = SweepPlan { context_file: context_file.map(|path| path.display().to_string()), ..plan };
        let created = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true);
        let number = self.study.store().edits()?.add_sweep(
            &Stored { plan, context, used: Used::default(), forks },
            &slots,
            &created,
        )?;
        self.sweep(number)
    }

    fn layout(&self, plan: &SweepPlan) -> Result<Layout> {
        let changed = slots::conditions(plan)?;
        let originals =
            self.originals(plan, changed.len() + usize::from(plan.design == Design::Controlled))?;
        let conditions = self.with_control(plan, &originals, changed)?;
        let forks =
            if plan.design == Design::Bisection { self.forks_to_bisect(plan)? } else { Forks::default() };
        Ok(Layout { originals, conditions, forks })
    }

    /// Newest first.
    pub fn sweeps(&self) -> Result<Vec<Sweep>> {
        self.study
            .store()
            .read(|reader| reader.sweeps())?
            .into_iter()
            .map(|stored| self.with_runs(stored))
            .collect()
    }

    pub fn sweep(&self, number: u32) -> Result<Sweep> {
        self.with_runs(self.stored_sweep(number)?)
    }

    /// Pins the step that a bisection names, with the forks that show it.
    pub fn pin_decisive_step(&self, number: u32) -> Result<Mark> {
        let (named, forks) = (self.sweep(number)?.bisection, self.stored_sweep(number)?.plan.forks);
        let (step, run) = named
            .and_then(|it| Some((it.decisive_step?, it.run)))
            .ok_or_else(|| Error::bad_input(format!("Sweep {number} names no decisive step.")))?;
        let [before, after] =
            results::around(&self.forks_by_step(number, &forks)?, step.last_index().unwrap_or_default());
        let tested = Some(StepTest {
            right_before: before.right,
            tries_before: before.tries,
            right_after: after.right,
            tries_after: after.tries,
            is_changed: !forks.differences.is_empty(),
        });
        self.ingest.mark(&run, Remark::DecisiveStep { step, tested }, true, None)
    }

    /// Forgets the queue. The runs that it made stay.
    pub fn remove_sweep(&self, number: u32) -> Result<()> {
        self.stored_sweep(number)?;
        let _lock = self.lock_sweep(number)?;
        Ok(self.study.store().edits()?.remove_sweep(number)?)
    }

    fn stored_sweep(&self, number: u32) -> Result<StoredSweep<Stored>> {
        let found = self
            .study
            .store()
            .read(|reader| reader.sweeps())?
            .into_iter()
            .find(|sweep| sweep.number == number);
        found.ok_or_else(|| Error::not_found(format!("There is no sweep {number}.")))
    }

    /// With what the logs of its runs add. A stored total may lack what a killed run had spent, and its log has that.
    fn with_runs(&self, mut stored: StoredSweep<Stored>) -> Result<Sweep> {
        let [selection] = self.study.select([&self.sweep_query(stored.number)?])?;
        let (experiment, trials) = (&selection.experiment, selection.trials());
        let logged = experiment.spending(&trials).0;
        let (used, tokens) = (&mut stored.plan.used, [logged.input_tokens, logged.output_tokens]);
        used.tokens = used.tokens.max(tokens.into_iter().flatten().fold(0, u64::saturating_add));
        stored.dollars = stored.dollars.into_iter().chain(logged.dollars).reduce(f64::max);
        let Stored { plan, forks, .. } = &stored.plan;
        let made =
            if plan.design == Design::Repeats { Vec::new() } else { self.made(stored.number, &trials)? };
        Ok(Sweep {
            effects: results::effects(plan, &made),
            bisection: results::bisection(plan, &made, forks),
            lost: Lost::among(&trials),
            losses: experiment.losses(&trials),
            ..self.described(stored)?
        })
    }

    /// Empty unless it is a bisection.
    fn forks_by_step(&self, number: u32, forks: &Forks) -> Result<Vec<Successes>> {
        if forks.steps == 0 {
            return Ok(Vec::new());
        }
        let [selection] = self.study.select([&self.sweep_query(number)?])?;
        Ok(results::by_step(&self.made(number, &selection.trials())?, forks.steps))
    }

    fn made(&self, number: u32, trials: &[&Trial]) -> Result<Vec<Made>> {
        let scores: HashMap<_, _> = trials.iter().map(|it| (&it.id, it.score)).collect();
        // A run is listed under a new id once another hashes alike, as forks that begin together may.
        let by_former_id = |id: &str| {
            let number = self.study.number_of(id).ok()?;
            trials.iter().find(|it| it.number == number)?.score
        };
        let slots = self.study.store().read(|reader| reader.sweep_runs::<Slot>(number))?;
        let made = |(slot, run): (Slot, Option<String>)| Made {
            score: run.as_ref().and_then(|id| scores.get(id).copied().unwrap_or_else(|| by_former_id(id))),
            slot,
            run,
        };
        Ok(slots.into_iter().map(made).collect())
    }

    fn described(&self, stored: StoredSweep<Stored>) -> Result<Sweep> {
        let StoredSweep { number, plan, created, paused_because, total, done, refusals, dollars, .. } =
            stored;
        let skipped: Vec<_> = refusals.into_iter().map(|(reason, runs)| Skipped { reason, runs }).collect();
        let waiting = total - done - skipped.iter().map(|skipped| skipped.runs).sum::<u32>();
        let running = waiting > 0
            && !self.study.store().is_read_only()
            && matches!(self.lock_file(number)?.try_lock_shared(), Err(TryLockError::WouldBlock));
        Ok(Sweep {
            number,
            tokens: plan.used.tokens,
            token_limit: plan.used.token_limit(&plan.plan),
            lost: Lost::default(),
            losses: None,
            effects: Vec::new(),
            bisection: None,
            plan: plan.plan,
            created,
            total,
            done,
            waiting,
            skipped,
            dollars,
            running,
            paused_because,
            query: self.sweep_query(number)?,
        })
    }

    fn sweep_query(&self, number: u32) -> Result<String> {
        self.study.reaching_demo(format!("source:{}", log_prefix(number)))
    }

    /// Held while the sweep runs. The system lets go of it if the process dies.
    fn lock_sweep(&self, number: u32) -> Result<File> {
        let file = self.lock_file(number)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                // Someone who only looks holds it for an instant, and shares it.
                Err(_) if self.lock_file(number)?.try_lock_shared().is_ok() => std::thread::yield_now(),
                Err(_) => return Err(Error::bad_input(format!("Sweep {number} is running. Stop it first."))),
            }
        }
    }

    fn lock_file(&self, number: u32) -> Result<File> {
        self.study.store().check_writable()?;
        let folder = self.study.folder().join("sweeps");
        fs::create_dir_all(&folder)?;
        Ok(File::create(folder.join(format!("{number}.lock")))?)
    }
}

fn log_prefix(number: u32) -> String {
    format!("sweep-{number}-")
}

fn context_fingerprint(files: &FileAccess, plan: &SweepPlan) -> Result<Option<String>> {
    plan.context_file.as_deref().map(|path| Ok(short_id(&[&context::read(files, path)?.text]))).transpose()
}
