//! First drafts, and slides to add to them.

use std::collections::HashSet;

use fathom_story::{Slide, Story, draft};
use fathom_study::{Error, Result};
use fathom_trace::Label;

use super::{draw, drawn};
use crate::{Publisher, SlideRequest, StorySubject};

impl Publisher {
    /// It is not saved yet.
    pub fn draft_story(&self, subject: &StorySubject) -> Result<Story> {
        drawn(match subject {
            StorySubject::Run { run } => draft::of_run(&self.input_with_peers(run)?),
            StorySubject::Pair { a, b } => {
                let (a, b) = (self.input_with_peers(a)?, self.input_with_peers(b)?);
                if a.summary.id == b.summary.id {
                    return Err(Error::bad_input("That is the same run twice. Give two runs, or just one."));
                }
                draft::of_pair([&a, &b], &self.pair_input(&a.summary.id, &b.summary.id)?)
            }
            StorySubject::Experiment { query } => draft::of_experiment(&self.experiment_input(query)?),
            StorySubject::Finding { query, place } => draft::of_finding(&self.finding_input(query, *place)?),
        })
    }

    pub fn make_slide(&self, request: &SlideRequest) -> Result<Slide> {
        let mut slide = match request {
            SlideRequest::Step { run, step } => draft::of_step(&self.input(run)?, step)
                .ok_or_else(|| Error::not_found(format!("This run has no step {step}.")))?,
            SlideRequest::Quote { run, span } => draft::of_selection(&self.input(run)?, span)
                .ok_or_else(|| Error::bad_input("The selection holds no text of this run."))?,
            SlideRequest::Figure { figure, query } => {
                let (plot, scoring) = self.plot_and_scoring(*figure, query)?;
                Slide::of_figure(plot.figure, &scoring)
            }
            SlideRequest::Gallery { query, code } => self.gallery_slide(query, code.as_deref())?,
            SlideRequest::Replay { runs } if !(1..=2).contains(&runs.len()) => {
                return Err(Error::bad_input("A replay plays one run or two."));
            }
            SlideRequest::Replay { runs } => {
                let runs = runs.iter().map(|run| self.input(run)).collect::<Result<Vec<_>>>()?;
                draft::replay(&runs)
                    .ok_or_else(|| Error::bad_input("No times were logged, so there is nothing to replay."))?
            }
        };
        draw(&mut slide.body).map(|()| slide)
    }

    fn gallery_slide(&self, query: &str, code: Option<&str>) -> Result<Slide> {
        let codes = self.study.codes()?;
        let wanted = code.map(|code| codes.find(code)).transpose()?.map(|row| &codes.0[row].current);
        let mut labels = self.study.labels(query)?;
        labels.retain(|label| !label.detached && wanted.is_none_or(|code| *code == label.code));
        // Each code gets a card before any gets a second.
        let mut seen = HashSet::new();
        labels.sort_by_key(|label| (!label.is_example, label.span.is_none()));
        let mut ranked =
            Vec::from_iter(labels.into_iter().map(|it| (!it.is_example, !seen.insert(it.code.clone()), it)));
        ranked.sort_by_key(|(is_ordinary, is_repeat, _)| (*is_ordinary, *is_repeat));
        let mut runs = HashSet::new();
        ranked.retain(|(.., label)| runs.insert(label.run.clone()));
        let card = |(.., label): (bool, bool, Label)| {
            Some((self.input(&label.run).ok()?, codes.0[codes.row(&label.code)?].code.clone(), label))
        };
        draft::gallery(ranked.into_iter().filter_map(card), runs.len()).ok_or_else(|| {
            Error::not_found("No labelled run with something to quote matches. Label some runs first.")
        })
    }
}
