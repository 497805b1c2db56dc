//! What the window shows of one run.

mod calls;
mod cuts;
mod ending;
mod steps;
mod texts;
mod tree;

use fathom_analysis::{first_mention, outline, reading_map, timeline};
use fathom_store::Texts;
use fathom_trace::{Field, Place, RunSummary};

use crate::{LoadedRun, NamedSetting, Result, RunView, Study};

pub use texts::opening;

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
        Ok(RunView {
            partner,
            siblings,
            labels: self.labels_of(loaded)?,
            notes: self.notes_of(loaded)?,
            cause: self.cause(loaded)?,
            ..loaded.view()
        })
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
    /// Of this run alone: with no other run, and no label, note or cause.
    pub fn view(&self) -> RunView {
        let run = &*self.run;
        let own =
            |field| run.text_at(&Place::of_run(field)).map(|text| texts::opening(Place::of_run(field), text));
        let settings = run.settings.iter();
        RunView {
            summary: self.summary.clone().clipped(),
            question: own(Field::Question),
            question_source: run.sample.question_source,
            not_recorded: match run.steps.is_empty() {
                true => Vec::new(),
                false => run.shown().gaps().into_iter().map(String::from).collect(),
            },
            unknown_parts: run.unknown_parts.iter().cloned().collect(),
            context: own(Field::Context),
            stated_context_chars: run.sample.context_size.as_ref().map(|size| size.chars),
            context_origin: self.context_origin.clone(),
            system_prompt: own(Field::SystemPrompt),
            answer: own(Field::Answer),
            expected: own(Field::Expected),
            ending: ending::ending(run, self.number.is_none()),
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
            reading: self.reading_view(),
            why_unmapped: reading_map::why_unmapped(run).map(String::from),
            trail: self.trail(),
            expected_first_seen: first_mention::first_mention(run),
            expected_unshown: first_mention::first_unshown(run),
            partner: None,
            siblings: Vec::new(),
            labels: Vec::new(),
            notes: Vec::new(),
            cause: None,
            live: self.number.is_none(),
        }
    }
}
