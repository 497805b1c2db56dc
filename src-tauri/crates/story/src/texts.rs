//! Everything in a story that is text, or leads back to a run.

use fathom_redact::{Hiding, Texts, Visit, texts};

use crate::*;

texts! {
    Story { title, slides } except { hidden_text, restored, secrets };
    Slide { kicker, heading, text, body, small_print, notes } except { hidden };
    Attempt { name } except { colour, verdict };
    Quote { caption, segments } except { is_code, source };
    QuotePanel { attempt, quotes, remark };
    CourseLane { attempt, beats };
    Beat { text, turns } except { is_key, source };
    HelperTree { attempt, root, remark };
    Helper { name, detail, helpers } except { presence, source };
    ReadingPanel { attempt, map, remark };
    DocumentMap { length, rows, marks };
    DocumentRow { name, share } except { parts };
    DocumentMark { text } except { places, is_missed };
    RunEnding { attempt, remark, answer, facts };
    TallyRow { text } except { count, of, colour, is_key };
    GalleryCard { title, detail, quote };
    Track { attempt, moments, map, small_print } except { seconds };
    Moment { text } except { level, lane, parent, start, seconds, is_troubled, tokens, source };
}

impl Texts for SlideBody {
    fn visit_texts(&mut self, visit: Visit) {
        match self {
            Self::Words => {}
            Self::Quotes { panels } => panels.visit_texts(visit),
            Self::Course { lanes } => lanes.visit_texts(visit),
            Self::Helpers { trees } => trees.visit_texts(visit),
            Self::Reading { panels } => panels.visit_texts(visit),
            Self::Endings { endings } => endings.visit_texts(visit),
            Self::Tally { rows } => rows.visit_texts(visit),
            // They are drawn again from the figure.
            Self::Figure { figure, drawings: _ } => figure.visit_texts(visit),
            Self::Gallery { cards } => cards.visit_texts(visit),
            Self::Replay { tracks } => tracks.visit_texts(visit),
        }
    }
}

impl Story {
    pub fn hiding(&self) -> Hiding {
        Hiding { hidden_text: self.hidden_text.clone(), restored: self.restored.clone() }
    }

    pub fn sources_mut(&mut self) -> Vec<&mut Option<Source>> {
        let mut all = Vec::new();
        for slide in &mut self.slides {
            match &mut slide.body {
                SlideBody::Words
                | SlideBody::Reading { .. }
                | SlideBody::Tally { .. }
                | SlideBody::Figure { .. } => {}
                SlideBody::Quotes { panels } => {
                    all.extend(panels.iter_mut().flat_map(|it| &mut it.quotes).map(|it| &mut it.source));
                }
                SlideBody::Course { lanes } => {
                    all.extend(lanes.iter_mut().flat_map(|it| &mut it.beats).map(|it| &mut it.source));
                }
                SlideBody::Helpers { trees } => trees.iter_mut().for_each(|it| it.root.add_sources(&mut all)),
                SlideBody::Endings { endings } => {
                    all.extend(endings.iter_mut().flat_map(|it| &mut it.answer).map(|it| &mut it.source));
                }
                SlideBody::Gallery { cards } => all.extend(cards.iter_mut().map(|it| &mut it.quote.source)),
                SlideBody::Replay { tracks } => {
                    all.extend(tracks.iter_mut().flat_map(|it| &mut it.moments).map(|it| &mut it.source));
                }
            }
        }
        all
    }
}

impl Helper {
    fn add_sources<'a>(&'a mut self, all: &mut Vec<&'a mut Option<Source>>) {
        all.push(&mut self.source);
        self.helpers.iter_mut().for_each(|helper| helper.add_sources(all));
    }
}
