//! What a run's models were shown of its input, and the passages that users mark there as the evidence.

use std::collections::BTreeMap;

use fathom_analysis::reading_map::{self, ReadingView, TrailPart};
use fathom_store::Reader;
use fathom_trace::text::{counted, utf16_len};
use fathom_trace::{EvidencePassage, Field, Place, Remark};

use crate::{Error, LoadedRun, Result, Study, TextSlice};

const LONGEST_EVIDENCE: usize = 2000;
const MOST_PASSAGES: usize = 20;
/// How many characters of a stretch are sent at once.
const LONGEST_STRETCH: u32 = 8000;

impl LoadedRun {
    pub fn reading_view(&self) -> Option<ReadingView> {
        Some(self.reading_map()?.view(&self.run, &self.evidence))
    }

    pub fn trail(&self) -> Vec<TrailPart> {
        let is_right = self.summary.score.map(|score| score >= 1.0);
        reading_map::trail(&self.run, self.reading_map(), &self.evidence, is_right)
    }

    fn input(&self) -> Result<&str> {
        let context = self.run.sample.context.as_ref();
        Ok(&context.ok_or_else(|| Error::not_found("The log does not hold this run's input."))?.text)
    }
}

impl Study {
    /// The beginning of a stretch of the input. `start` and `end` count characters, as the reading map does.
    pub fn stretch(&self, id: &str, start: u32, end: u32) -> Result<TextSlice> {
        let loaded = self.load(id)?;
        let input = loaded.input()?;
        let units = |characters: u32| {
            utf16_len(
                &input[..input.char_indices().nth(characters as usize).map_or(input.len(), |(at, _)| at)],
            )
        };
        let (start, end) = (units(start), units(end.clamp(start, start.saturating_add(LONGEST_STRETCH))));
        self.text(id, &Place::of_run(Field::Context), start, end - start)
    }

    /// Marks a passage of the input for all runs of the sample; with `stands` false, takes the author's mark back.
    /// Gives the author's passages.
    pub fn mark_evidence(
        &self,
        id: &str,
        passage: EvidencePassage,
        stands: bool,
        author: Option<&str>,
    ) -> Result<Vec<EvidencePassage>> {
        let (loaded, author) = (self.load(id)?, self.author(author)?);
        let number =
            loaded.number.ok_or_else(|| Error::bad_input("A re-run can be marked once it has ended."))?;
        let passage = EvidencePassage { quote: passage.quote.trim().into(), ..passage };
        let mut passages = self.store.read(|reader| marked_passages(reader, number, Some(&author)))?;
        let before = passages.len();
        passages.retain(|other| other.quote != passage.quote);
        if stands {
            check(&passage, loaded.input()?, passages.len())?;
            passages.push(passage);
        } else if passages.len() == before {
            return Err(Error::not_found(format!("{author} has not marked that passage as the evidence.")));
        }
        self.store_mark(id, Remark::Evidence { passages: passages.clone() }, true, Some(&author))?;
        Ok(passages)
    }
}

fn check(passage: &EvidencePassage, input: &str, others: usize) -> Result<()> {
    Err(Error::bad_input(if passage.quote.chars().count() > LONGEST_EVIDENCE {
        format!("A passage of evidence may have up to {}.", counted(LONGEST_EVIDENCE, "character"))
    } else if others >= MOST_PASSAGES {
        format!("A sample may have up to {MOST_PASSAGES} passages of evidence.")
    } else if reading_map::evidence_places(input, passage).is_empty() {
        "That passage is not in this run's input.".into()
    } else {
        return Ok(());
    }))
}

/// One author's, or everyone's.
pub(crate) fn marked_passages(
    reader: &Reader,
    run: i64,
    author: Option<&str>,
) -> fathom_store::Result<Vec<EvidencePassage>> {
    let marks =
        reader.evidence_marks(run)?.into_iter().filter(|it| author.is_none_or(|author| it.author == author));
    let mut all = Vec::<EvidencePassage>::new();
    for remark in BTreeMap::from_iter(marks.map(|mark| (mark.author, mark.remark))).into_values() {
        let Remark::Evidence { mut passages } = remark else { continue };
        passages.retain(|new| all.iter().all(|old| old.quote != new.quote));
        all.extend(passages);
    }
    Ok(all)
}
