//! The words of a run that show why it is a candidate.

use std::ops::Range;

use fathom_analysis::ranking::{Reason, Subject, first_of_kind};
use fathom_store::{Phrase, Query};
use fathom_trace::{Field, Passage, Place, Span};

use super::notes::NotesOfRun;
use super::words::is_written;
use crate::search::snippet;
use crate::{CandidateExcerpt, LoadedRun, Result, Study};

impl Study {
    /// For the first of `reasons` that some text shows. Otherwise it is the answer.
    pub(super) fn excerpt(
        &self,
        loaded: &LoadedRun,
        reasons: &[Reason],
        notes: NotesOfRun,
    ) -> Result<Option<CandidateExcerpt>> {
        let (run, no_words) = (&loaded.run, Query::parse("")?);
        let quoting = |Passage { place, text }: Passage, marked: Range<usize>| CandidateExcerpt {
            field: place.field.scope().into(),
            step: place.step.clone(),
            segments: snippet(text, marked.clone(), &no_words),
            span: (!marked.is_empty()).then(|| Span::of_bytes(place, text, marked)),
        };
        let at = |place: Place| Some(Passage { text: run.text_at(&place)?, place });
        let answer = || {
            at(Place::of_run(Field::Answer))
                .filter(|it| !it.text.trim().is_empty())
                .map(|it| quoting(it, 0..0))
        };
        let flags = self.store.read(|reader| loaded.number.map(|run| reader.flags(Some(run))).transpose())?;
        let showing = |reason: &Reason| match &reason.features[0].subject {
            Subject::Answer(_) => answer(),
            _ if !reason.is_present => None,
            Subject::Steps(kind) => first_of_kind(run, *kind).map(|it| {
                // A traceback ends with what went wrong.
                let last_line = it.text.trim_end().rfind('\n').filter(|_| it.place.field == Field::Stderr);
                quoting(Passage { text: &it.text[last_line.unwrap_or(0)..], ..it }, 0..0)
            }),
            Subject::Flag(code) => {
                flags.iter().flatten().filter(|flag| flag.code == *code).find_map(|flag| {
                    let evidence = flag.evidence.as_ref()?;
                    let (passage, quote) = (at(evidence.span.clone()?.place)?, evidence.quote.as_ref()?);
                    let start = passage.text.find(quote)?;
                    Some(quoting(passage, start..start + quote.len()))
                })
            }
            Subject::Words => {
                let (word, mut passages) = (Phrase::new(&reason.features[0].wording[0])?, run.passages());
                passages.retain(|it| it.place.step.is_some() || it.place.field == Field::Answer);
                passages.sort_by_key(|it| !is_written(it.place.field));
                let found = passages
                    .into_iter()
                    .find_map(|it| word.find(it.text).next().map(|marked| (it.clone(), marked)));
                found.map(|(passage, marked)| quoting(passage, marked))
            }
            Subject::Notes => notes.with(reason.features[0]).map(|(step, text, marked)| CandidateExcerpt {
                field: "note".into(),
                step,
                span: None,
                segments: snippet(text, marked, &no_words),
            }),
            Subject::Other(_) => None,
        };
        Ok(reasons.iter().find_map(showing).or_else(answer))
    }
}
