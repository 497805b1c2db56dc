//! Search hits, with snippets cut from the runs themselves.

use std::ops::Range;

use fathom_store::{HitPlace, Query, Reader, Texts};
use fathom_trace::text::Segment;
use fathom_trace::{Field, Place, Span};

use crate::load::unreadable;
use crate::{Hit, LoadedRun, Page, Result, SearchResults, Study};

const BYTES_BEFORE: usize = 60;
const BYTES_AFTER: usize = 160;

impl Study {
    pub fn search(&self, query: &str, page: Page) -> Result<SearchResults> {
        let query = self.query(query)?;
        self.store.read(|reader| {
            let (total, found) = reader.search(&query, page)?;
            let of_runs =
                found.chunk_by(|(a, _), (b, _)| a == b).map(|found| self.hits_in_run(reader, found, &query));
            let of_runs: Result<Vec<_>> = of_runs.collect::<fathom_store::Result<_>>()?;
            Ok(of_runs.map(|hits| SearchResults { total, hits: hits.concat() }))
        })?
    }

    /// The outer failure is the store's.
    fn hits_in_run(
        &self,
        reader: &Reader,
        found: &[(i64, HitPlace)],
        query: &Query,
    ) -> fathom_store::Result<Result<Vec<Hit>>> {
        let number = found[0].0;
        if found[0].1 != HitPlace::Run {
            let loaded = self.load_in(reader, number)?.ok_or_else(unreadable);
            return Ok(loaded.and_then(|loaded| self.hits(&loaded, found, query)));
        }
        let summary = reader.summary(number, Texts::Clipped)?;
        let (field, text) = match &summary.answer {
            Some(answer) => (Field::Answer, answer.clone()),
            None => (Field::Question, summary.question.clone().unwrap_or_default()),
        };
        let segments = vec![Segment { text: text.clone(), marked: false }];
        let (run, field) = (summary.id.clone(), field.scope().into());
        Ok(Ok(vec![Hit {
            run,
            step: None,
            field,
            snippet: text,
            segments,
            span: None,
            unshown: None,
            summary,
        }]))
    }

    fn hits(&self, loaded: &LoadedRun, found: &[(i64, HitPlace)], query: &Query) -> Result<Vec<Hit>> {
        let around_first =
            |text: &str| snippet(text, query.first_match(text, None).unwrap_or_default(), query);
        let (steps, summary) = (loaded.run.step_passages(), loaded.summary.clone().clipped());
        let hit = |field: &str, step, segments: Vec<Segment>, span| Hit {
            run: summary.id.clone(),
            step,
            field: field.into(),
            snippet: segments.iter().map(|segment| segment.text.as_str()).collect(),
            segments,
            span,
            unshown: None,
            summary: summary.clone(),
        };
        let mut hits = Vec::new();
        for (_, found) in found {
            match found {
                HitPlace::Text { field, position } => {
                    let own =
                        loaded.run.text_at(&Place::of_run(*field)).map(|text| (Place::of_run(*field), text));
                    let in_step =
                        || steps.get(*position as usize).map(|passage| (passage.place.clone(), passage.text));
                    let Some((place, text)) = own.or_else(in_step) else { continue };
                    let parts = loaded.run.unshown_parts(&place);
                    let first = query.first_match(text, parts.as_ref()).unwrap_or_default();
                    let unshown = parts.and_then(|parts| parts.reason_at(&first));
                    let (step, segments) = (place.step.clone(), snippet(text, first.clone(), query));
                    let span = Some(Span::of_bytes(place, text, first));
                    hits.push(Hit { unshown, ..hit(field.scope(), step, segments, span) });
                }
                HitPlace::Note(id) => {
                    let labels = self.labels_of(loaded)?.into_iter().filter(|label| label.id == *id);
                    hits.extend(labels.map(|label| {
                        hit("note", label.step, around_first(&label.note.unwrap_or_default()), label.span)
                    }));
                    let notes = self.notes_of(loaded)?.into_iter().filter(|it| it.note.id == *id);
                    hits.extend(
                        notes.map(|it| hit("note", it.note.step, around_first(&it.note.text), it.span)),
                    );
                }
                HitPlace::OwnField(name) => {
                    let Some(value) = loaded.summary.fields.get(name) else { continue };
                    let name = Segment { text: format!("{}: ", tidy(name)), marked: false };
                    let segments = [name].into_iter().chain(around_first(&value.0)).collect();
                    hits.push(hit("field", None, segments, None));
                }
                HitPlace::Run => {}
            }
        }
        Ok(hits)
    }
}

/// One line around the match `first`, with every match in it marked.
pub(crate) fn snippet(text: &str, first: Range<usize>, query: &Query) -> Vec<Segment> {
    let start = text.floor_char_boundary(first.start.saturating_sub(BYTES_BEFORE));
    let end = text.ceil_char_boundary(first.end + BYTES_AFTER);
    // Begin and end between words where there are any.
    let start = text[start..first.start]
        .find(char::is_whitespace)
        .filter(|_| start > 0)
        .map_or(start, |blank| start + blank);
    let end = text[first.end..end]
        .rfind(char::is_whitespace)
        .filter(|_| end < text.len())
        .map_or(end, |blank| first.end + blank);
    let shown = &text[start..end];
    let mut marks: Vec<_> = query.phrases().flat_map(|phrase| phrase.find(shown)).collect();
    // The empty mark at the end brings out the text after the last match.
    marks.extend([first.start - start..first.end - start, shown.len()..shown.len()]);
    marks.sort_by_key(|mark| mark.start);
    let mut segments = Vec::new();
    let mut done = 0;
    for mark in marks {
        let (from, to) = (mark.start.max(done), mark.end.max(done));
        segments.extend(
            [(done..from, false), (from..to, true)]
                .map(|(part, marked)| Segment { text: tidy(&shown[part]), marked }),
        );
        done = to;
    }
    let [before, after] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    segments[0].text = format!("{before}{}", segments[0].text.trim_start());
    let last = segments.len() - 2;
    segments[last].text = format!("{}{after}", segments[last].text.trim_end());
    segments.retain(|segment| !segment.text.is_empty());
    segments
}

/// Without colour codes, and with each stretch of white space as one blank.
fn tidy(text: &str) -> String {
    static NOISE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"\x1b\[[0-9;]*[a-zA-Z]?|(\s)\s*").expect("a valid pattern")
    });
    NOISE
        .replace_all(text, |found: &regex::Captures| if found.get(1).is_some() { " " } else { "" })
        .into_owned()
}
