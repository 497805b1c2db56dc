//! The demo's story: the draft for one pair, with the edits that a presenter might make.

use fathom_story::{Slide, Story};
use fathom_study::Result;
use fathom_study::demo::{RUNS, story_id};

use crate::{FigureKind, Publisher, SavedStory, SlideRequest, StorySubject};

impl Publisher {
    /// Does nothing if the study has had it before. The demo's runs must be imported first.
    pub fn add_demo_story(&self) -> Result<()> {
        let id = story_id();
        if !self.study.store().edits()?.has_had_story(&id)? {
            self.save_story(SavedStory {
                id,
                revision: 0,
                changed: String::new(),
                story: self.demo_story()?,
            })?;
        }
        Ok(())
    }

    fn demo_story(&self) -> Result<Story> {
        let (a, b) = (self.ingest.demo_run(("lease", 1, 1))?, self.ingest.demo_run(("lease", 2, 1))?);
        let mut story = self.draft_story(&StorySubject::Pair { a, b })?;
        story.title = "The helper that never saw the lease (scripted demo)".into();
        if let Some(first) = story.slides.first_mut() {
            first.notes = "This story is Fathom's draft for two runs, with a few slides added. \
                Change any words, or open a quote to see the step that it comes from."
                .into();
        }
        if let Some(evidence) = story.slides.iter_mut().find(|slide| slide.kicker.starts_with("Why")) {
            evidence.heading =
                "The second attempt asked a helper to read the lease, and never sent it.".into();
        }
        let figure = SlideRequest::Figure { figure: FigureKind::Score, query: RUNS.into() };
        story.slides.push(Slide {
            kicker: "All the attempts".into(),
            heading: "In this demo, depth 2 was right less often than depth 1.".into(),
            small_print: "With nine questions, the gap could be chance. The replies are scripted.".into(),
            ..self.make_slide(&figure)?
        });
        let gallery = SlideRequest::Gallery { query: format!("{RUNS} depth:2"), code: None };
        // There is none if the user has retired the codes.
        story.slides.extend(self.make_slide(&gallery).ok());
        for slide in story
            .slides
            .iter_mut()
            .filter(|slide| (slide.heading.clone() + &slide.kicker).to_lowercase().contains("reviewer"))
        {
            slide.small_print += " In this demo, the reviewers are scripts too.";
        }
        story.slides.push(Slide {
            kicker: "What to take away".into(),
            heading: "A helper knows only what it is sent.".into(),
            text: "Before paying for more helpers, check that each one is given the document.".into(),
            small_print:
                "The lease is invented and the replies are scripted. They say nothing about any real model."
                    .into(),
            ..Slide::default()
        });
        Ok(story)
    }
}
