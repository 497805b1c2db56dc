//! What the window shows of one run.

mod steps;
mod texts;

use fathom_analysis::{outline, sighting, timeline};
use fathom_store::Texts;
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Ending, Field, Place, Run, RunSummary};

use crate::{LoadedRun, NamedSetting, Result, RunView, Study};

pub(crate) use steps::step_view;
pub(crate) use texts::opening;

const MAX_SIBLINGS: u32 = 50;

impl Study {
    pub fn view(&self, id: &str) -> Result<RunView> {
        self.with_loaded(id, |loaded| self.view_of(loaded))
    }

    fn view_of(&self, loaded: &LoadedRun) -> Result<RunView> {
        let (partner, siblings) = match loaded.number {
            Some(number) => self.relatives(number)?,
            None => (
                loaded
                    .run
                    .parent
                    .as_ref()
                    .and_then(|parent| Some(self.load(parent).ok()?.summary.clone().clipped())),
                Vec::new(),
            ),
        };
        Ok(RunView { partner, siblings, labels: self.labels_of(loaded)?, ..loaded.view() })
    }

    fn relatives(&self, number: i64) -> Result<(Option<RunSummary>, Vec<RunSummary>)> {
        Ok(self.store.read(|reader| {
            let summary = |run| reader.summary(run, Texts::Clipped);
            let siblings = reader.siblings(number, MAX_SIBLINGS)?.into_iter().map(summary);
            Ok((
                reader.partner(number)?.map(summary).transpose()?,
                siblings.collect::<fathom_store::Result<_>>()?,
            ))
        })?)
    }
}

impl LoadedRun {
    /// Of this run alone: with no other run, and no label.
    pub(crate) fn view(&self) -> RunView {
        let run = &*self.run;
        let own =
            |field| run.text_at(&Place::of_run(field)).map(|text| texts::opening(Place::of_run(field), text));
        let settings = run.settings.iter();
        RunView {
            summary: self.summary.clone().clipped(),
            question: own(Field::Question),
            context: own(Field::Context),
            stated_context_chars: run.sample.context_size.as_ref().map(|size| size.chars),
            context_origin: self.context_origin.clone(),
            system_prompt: own(Field::SystemPrompt),
            answer: own(Field::Answer),
            expected: own(Field::Expected),
            ending: ending(run, self.number.is_none()),
            settings: settings
                .map(|(name, it)| NamedSetting {
                    name: name.into(),
                    value: it.value.clone(),
                    basis: it.basis,
                })
                .collect(),
            fields: self.summary.fields.iter().map(|(name, it)| (name.clone(), it.0.clone())).collect(),
            origins: self.origins.clone(),
            outline: outline::outline(run),
            timeline: timeline::timeline(run),
            expected_first_seen: sighting::first_sighting(run),
            partner: None,
            siblings: Vec::new(),
            labels: Vec::new(),
            live: self.number.is_none(),
        }
    }
}

fn ending(run: &Run, is_live: bool) -> String {
    let steps = run.logged_steps().count();
    let after = if steps == 0 { String::new() } else { format!(" after {}", counted(steps, "step")) };
    let sentence = match run.ending {
        Ending::Incomplete if is_live => "It is still running.".into(),
        Ending::Answered if steps == 0 => "Its answer was recorded, but not its steps.".into(),
        Ending::Answered => format!("It answered at step {steps}."),
        Ending::Forced => format!(
            "It used up its {}, and its reply to one last request was taken as the answer.",
            counted(steps - usize::from(run.steps.last().is_some_and(|last| last.forced)), "step")
        ),
        Ending::Error => format!("It ended in an error{after}."),
        Ending::Budget => format!("It reached a limit{after}."),
        Ending::Cancelled => format!("It was cancelled{after}."),
        Ending::Incomplete if steps == 0 => "No answer and no steps were recorded.".into(),
        Ending::Incomplete => format!("The log stops{after}, with no answer."),
    };
    let detail = run.ending_detail.as_ref().map(|detail| one_line(detail, 600));
    let stop = run.last_stop().map(|stop| stop.sentence().to_owned());
    let lost = run.lost.filter(|_| run.score.is_none());
    let lost = lost.map(|loss| format!("It has no score, as it was lost to {}.", loss.cause()));
    Vec::from_iter([Some(sentence), detail, stop, lost].into_iter().flatten()).join(" ")
}
