//! Keeping stories, and showing them.

mod demo;
mod draft;
mod experiment;
mod gather;
mod page;
mod page_texts;

use std::collections::BTreeSet;

use fathom_redact::{Hiding, Redactor, Secrets, Tally};
use fathom_report::Look;
use fathom_store::StoredStory;
use fathom_story::{FigureDrawings, SlideBody, Story};
use fathom_study::labels::now;
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::short_id;
use fathom_trace::text::one_line;

use crate::{Publisher, SavedStory, StorySummary};

const WIDE_FIGURE: (u32, u32) = (820, 380);
const NARROW_FIGURE: (u32, u32) = (330, 420);

impl Publisher {
    /// The latest changed first.
    pub fn stories(&self) -> Result<Vec<StorySummary>> {
        let summary = |StoredStory::<Story> { id, story, changed, .. }| StorySummary {
            slide_count: story.slides.iter().filter(|slide| !slide.hidden).count() as u32,
            title: story.title,
            id,
            changed,
        };
        Ok(self.study.store().edits()?.stories("")?.into_iter().map(summary).collect())
    }

    /// `id` may be its first few characters.
    pub fn story(&self, id: &str) -> Result<SavedStory> {
        let mut found = self.study.store().edits()?.stories(id.trim())?;
        let only = found.pop().filter(|_| found.is_empty() && !id.trim().is_empty());
        let StoredStory { id, story, revision, changed } = only.ok_or_else(|| missing(id))?;
        Ok(SavedStory { id, revision, changed, story: drawn(story)? })
    }

    pub fn add_story(&self, story: Story) -> Result<SavedStory> {
        let id = short_id(&[&story.title, &format!("{:?} {}", chrono::Utc::now(), std::process::id())]);
        self.save_story(SavedStory { id, revision: 0, changed: String::new(), story })
    }

    /// It is on disk on return.
    pub fn save_story(&self, SavedStory { id, revision, mut story, .. }: SavedStory) -> Result<SavedStory> {
        let redactor = self.story_redactor(&story.hiding(), &mut story)?;
        let mut tally = Tally::new(&redactor);
        tally.count_quotes(&mut story);
        story.secrets = tally.pieces();
        for slide in &mut story.slides {
            if let SlideBody::Figure { drawings, .. } = &mut slide.body {
                *drawings = None;
            }
        }
        let stored = StoredStory { id, story, revision: revision + 1, changed: now() };
        if !self.study.store().edits()?.put_story(&stored)? {
            return Err(Error::bad_input(
                "This story was changed elsewhere meanwhile, so your change was not saved.",
            ));
        }
        Ok(SavedStory {
            id: stored.id,
            revision: stored.revision,
            changed: stored.changed,
            story: drawn(stored.story)?,
        })
    }

    /// With `removed` false, brings it back.
    pub fn set_story_removed(&self, id: &str, removed: bool) -> Result<()> {
        self.study.store().edits()?.set_story_removed(id, removed)?.then_some(()).ok_or_else(|| missing(id))
    }

    /// As an audience sees it: without hidden slides, hidden text and secrets.
    pub fn presented(&self, mut story: Story) -> Result<Story> {
        let redactor = self.story_redactor(&story.hiding(), &mut story)?;
        blanked(shown_part(story), &redactor)
    }

    /// A quote may begin inside a key, so the secrets are those of the whole runs that the story quotes.
    fn story_redactor(&self, hiding: &Hiding, story: &mut Story) -> Result<Redactor> {
        let mut secrets = Secrets::in_texts(story);
        secrets.extend(story.secrets.iter().cloned());
        secrets.extend(self.study.secrets_in_conditions()?);
        let sources = story.sources_mut().into_iter().flatten();
        for run in BTreeSet::from_iter(sources.map(|source| &source.run)) {
            match self.study.load(run) {
                Ok(loaded) => secrets.extend(self.study.secrets_in(&loaded)),
                Err(error) if error.code == ErrorCode::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        self.redactor(secrets, hiding)
    }
}

fn shown_part(Story { title, mut slides, .. }: Story) -> Story {
    slides.retain(|slide| !slide.hidden);
    Story { title, slides, ..Story::default() }
}

fn blanked(mut story: Story, redactor: &Redactor) -> Result<Story> {
    redactor.blank_quotes(&mut story);
    drawn(story)
}

/// SVG goes into the page as markup, so it is only ever Fathom's own.
pub(crate) fn draw(body: &mut SlideBody) -> Result<()> {
    if let SlideBody::Figure { figure, drawings } = body {
        *drawings = None;
        let Some(figure) = figure else { return Ok(()) };
        let looks = |size| -> Result<_> {
            Ok([figure.draw(Look::Light, Some(size))?.svg, figure.draw(Look::Dark, Some(size))?.svg])
        };
        *drawings = Some(FigureDrawings { wide: looks(WIDE_FIGURE)?, narrow: looks(NARROW_FIGURE)? });
    }
    Ok(())
}

fn drawn(mut story: Story) -> Result<Story> {
    story.slides.iter_mut().try_for_each(|slide| draw(&mut slide.body)).map(|()| story)
}

fn missing(id: &str) -> Error {
    Error::not_found(format!("No one story in this study has the id “{}”.", one_line(id, 40)))
}
