//! One HTML file of a story, runs or a diff. It holds what it shows, and no more.

use std::path::Path;

use fathom_redact::{Blank, Hiding, Secrets, Tally};
use fathom_story::SlideBody;
use fathom_study::{Error, ErrorCode, LoadedRun, Page, Result, RunCause, Sort};
use fathom_trace::text::counted;
use fathom_trace::{CauseBasis, settings};

use super::page_texts::{PageTexts, TextLengths, opening_bytes};
use super::{blanked, shown_part};
use crate::{PageData, PageReview, PageRun, PageSubject, Publisher};

/// Where the page's template takes its data.
const PLACEHOLDER: &str = "__FATHOM_DATA__";
const MOST_RUNS: u32 = 500;
/// Any other setting may be an address or a secret under a name that Fathom does not know.
const SHOWN_SETTINGS: [&str; 6] = [
    settings::MODEL,
    settings::METHOD,
    settings::DEPTH,
    settings::MAX_STEPS,
    settings::TEMPERATURE,
    settings::SCRIPTED,
];

impl Publisher {
    /// What the page would leave blank. With no `hiding`, a story has its own.
    pub fn review_page(&self, subject: &PageSubject, hiding: Option<&Hiding>) -> Result<PageReview> {
        self.page(subject, hiding).map(|(data, blanks)| review(data, blanks))
    }

    /// `template` is the built page, which the shells hand over.
    pub fn export_page(
        &self,
        subject: &PageSubject,
        hiding: Option<&Hiding>,
        template: &str,
        path: &Path,
    ) -> Result<PageReview> {
        let Some((head, tail)) = template.split_once(PLACEHOLDER) else {
            return Err(Error::new(
                ErrorCode::Failed,
                "This Fathom was built without its pages, and cannot write HTML. Install Node.js, and build it again.",
            ));
        };
        let (data, blanks) = self.page(subject, hiding)?;
        // Without `<`, no text can close the script element that holds it.
        let json = serde_json::to_string(&data).map_err(std::io::Error::from)?.replace('<', "\\u003c");
        self.write_bytes(path, format!("{head}{json}{tail}").as_bytes())?;
        Ok(review(data, blanks))
    }

    fn page(&self, subject: &PageSubject, hiding: Option<&Hiding>) -> Result<(PageData, Vec<Blank>)> {
        let (ids, is_diff, whole_texts) = match subject {
            PageSubject::Story { id } => return self.story_page(id, hiding),
            PageSubject::Diff { a, b, whole_texts } => (vec![a.clone(), b.clone()], true, whole_texts),
            PageSubject::Runs { query, whole_texts } => {
                let page = self.study.runs(query, Sort::default(), Page { offset: 0, limit: MOST_RUNS })?;
                if page.runs.is_empty() || page.total > MOST_RUNS.into() {
                    let matched = counted(page.total as usize, "run");
                    return Err(Error::bad_input(format!(
                        "A page holds 1 to {MOST_RUNS} runs, and the query matches {matched}."
                    )));
                }
                let is_pair = matches!(&page.runs[..], [a, b] if a.sample_key == b.sample_key);
                (page.runs.into_iter().map(|run| run.id).collect(), is_pair, whole_texts)
            }
        };
        self.runs_page(&ids, is_diff, *whole_texts, hiding.unwrap_or(&Hiding::default()))
    }

    fn story_page(&self, id: &str, hiding: Option<&Hiding>) -> Result<(PageData, Vec<Blank>)> {
        let mut story = self.story(id)?.story;
        story.slides.iter_mut().for_each(|slide| slide.notes.clear());
        let redactor = self.story_redactor(hiding.unwrap_or(&story.hiding()), &mut story)?;
        let (mut shown, mut tally) = (shown_part(story), Tally::new(&redactor));
        tally.count_quotes(&mut shown);
        let (mut story, blanks) = (blanked(shown, &redactor)?, tally.blanks());
        story.sources_mut().into_iter().for_each(|source| *source = None);
        for slide in &mut story.slides {
            if let SlideBody::Figure { figure, .. } = &mut slide.body {
                *figure = None;
            }
        }
        Ok((PageData { title: story.title.clone(), story: Some(story), ..PageData::default() }, blanks))
    }

    /// Each run is blanked whole, and the page is made from those alone. They are read twice, so as not to hold them all.
    fn runs_page(
        &self,
        ids: &[String],
        is_diff: bool,
        whole_texts: bool,
        hiding: &Hiding,
    ) -> Result<(PageData, Vec<Blank>)> {
        let (mut secrets, mut lengths) = (Secrets::default(), whole_texts.then(TextLengths::default));
        for id in ids {
            let loaded = self.study.load(id)?;
            secrets.extend(self.study.secrets_in(&loaded));
            lengths.iter_mut().for_each(|lengths| lengths.add(&loaded.run));
        }
        let (limit, mut texts) = (lengths.map_or(0, TextLengths::limit), PageTexts::default());
        let redactor = self.redactor(secrets, hiding)?;
        let (mut tally, mut runs, mut sides) = (Tally::new(&redactor), Vec::new(), Vec::new());
        for id in ids {
            let loaded = self.study.load(id)?;
            count_blanks(&loaded, limit, &mut tally);
            let public = loaded.blanked(&redactor).public();
            let steps =
                public.step_views(&Vec::from_iter(public.run.walk().into_iter().map(|(path, _)| path)))?;
            let mut view = public.view();
            view.settings.retain(|setting| SHOWN_SETTINGS.contains(&setting.name.as_str()));
            // Its author's name, its quote and the words of a saved query stay behind, as labels do.
            view.cause = self.study.cause(&loaded)?.map(|it| RunCause {
                by: String::new(),
                quote: None,
                span: None,
                evidence: it.evidence.clone().filter(|_| it.basis != CauseBasis::Query),
                ..it
            });
            redactor.blank_quotes(&mut view.cause);
            // Marked evidence may lie in a part of the input that the page leaves out.
            view.reading.iter_mut().flat_map(|it| &mut it.marks).for_each(|mark| mark.quote = None);
            runs.push(PageRun {
                view,
                steps,
                tree: self.study.call_tree(&public)?,
                held: texts.add(&public.run, limit),
            });
            sides.extend(is_diff.then_some(public));
        }
        let diff = match &sides[..] {
            [a, b] => {
                let mut view = a.diff(b, self.study.pairing(a, b)?);
                view.diff.settings.retain(|setting| SHOWN_SETTINGS.contains(&setting.name.as_str()));
                [view.cause_a, view.cause_b] = [0, 1].map(|side| runs[side].view.cause.clone());
                [view.reading_a, view.reading_b] = [0, 1].map(|side| runs[side].view.reading.clone());
                Some(view)
            }
            _ => None,
        };
        let title = match (&diff, &runs[..]) {
            (Some(view), _) => view.diff.title.clone(),
            (_, [PageRun { view, .. }]) => match &view.summary.sample {
                Some(sample) => format!("A run of sample {sample}"),
                None => format!("Run {}", view.summary.id),
            },
            _ => counted(runs.len(), "run"),
        };
        let (cut_texts, texts) = (texts.cut_count, texts.texts);
        Ok((PageData { title, story: None, diff, runs, texts, cut_texts }, tally.blanks()))
    }
}

fn review(data: PageData, blanks: Vec<Blank>) -> PageReview {
    PageReview { title: data.title, blanks, cut_texts: data.cut_texts }
}

/// In as much of each text as the page holds: its opening, or `limit` bytes.
fn count_blanks(LoadedRun { summary, run, .. }: &LoadedRun, limit: usize, tally: &mut Tally) {
    for passage in run.passages() {
        tally.count_whole(passage.text, opening_bytes(&passage).max(limit));
    }
    let steps = run.walk().into_iter().map(|(_, step)| step);
    let of_steps =
        steps.flat_map(|step| step.calls().flat_map(|it| [&it.error, &it.model]).chain([&step.note]));
    let names = [&summary.sample, &summary.dataset, &summary.model, &summary.method, &run.ending_detail];
    of_steps.chain(names).flatten().for_each(|text| tally.count_whole(text, text.len()));
}
