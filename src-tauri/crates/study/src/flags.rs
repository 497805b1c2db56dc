//! Flags: reading them, accepting and rejecting them, and detectors made of saved queries.

use fathom_analysis::detect::measured;
use fathom_store::{FlagEvidence, Query, StoredFlag};
use fathom_trace::{Label, Mark, Remark, SavedQuery, Span};

use crate::labels::Codes;
use crate::{Error, FlagState, FlagView, LoadedRun, NewLabel, Result, RunReview, Study, verdict};

impl Study {
    pub fn review_of(&self, run: &str) -> Result<RunReview> {
        let author = self.author(None)?;
        self.with_loaded(run, |loaded| match loaded.number {
            Some(number) => Ok(RunReview {
                recheck: self.codes_to_recheck(number)?,
                ..self.review_by(number, author.clone())?
            }),
            None => Ok(RunReview { author: author.clone(), ..RunReview::default() }),
        })
    }

    /// The flags of matching runs, rejected ones too. A query that names codes gives only those.
    pub fn flags(&self, query: &str) -> Result<Vec<FlagView>> {
        let ([selection], author, codes) = (self.select([query])?, self.author(None)?, self.codes()?);
        let parsed = Query::parse(query)?;
        let named: Vec<_> = parsed.flag_codes().map(|code| codes.current(code)).collect();
        let flagged = self.store.read(|reader| reader.flags(None))?;
        let mut flags = Vec::new();
        for trial in selection.trials() {
            if flagged.binary_search_by_key(&trial.number, |flag| flag.run).is_ok() {
                flags.extend(self.review_by(trial.number, author.clone())?.flags);
            }
        }
        flags.retain(|flag| named.is_empty() || named.contains(&flag.code.as_str()));
        Ok(flags)
    }

    /// Labels the run with the flag's code and evidence. [`Self::reject_flag`] rejects one.
    pub fn accept_flag(&self, run: &str, code: &str, author: Option<&str>) -> Result<Label> {
        let flag = self.flag(run, code, author)?;
        if flag.state == FlagState::Rejected {
            self.store_mark(run, Remark::FlagRejected { code: flag.code.clone() }, false, author)?;
        }
        let quote = flag.quote.filter(|quote| !quote.trim().is_empty());
        let span = flag.span.filter(|_| quote.is_some());
        let author = author.map(Into::into);
        self.add_label(NewLabel {
            run: flag.run,
            code: flag.code,
            step: flag.step,
            // A judge may quote across a message's prose and code, which has no span.
            quote: quote.filter(|_| flag.is_judged),
            span,
            author,
            ..NewLabel::default()
        })
    }

    pub fn reject_flag(&self, run: &str, code: &str, author: Option<&str>) -> Result<Mark> {
        let flag = self.flag(run, code, author)?;
        if flag.state == FlagState::Accepted {
            return Err(Error::bad_input(format!(
                "You have labelled this run {}. Take that label off first.",
                flag.code
            )));
        }
        self.store_mark(run, Remark::FlagRejected { code: flag.code }, true, author)
    }

    pub fn saved_queries(&self) -> Result<Vec<SavedQuery>> {
        let (mut saved, codes) =
            self.store.read(|reader| Ok((reader.saved_queries()?, Codes(reader.codes()?))))?;
        saved.iter_mut().flat_map(|it| &mut it.code).for_each(|code| *code = codes.current(code).to_owned());
        Ok(saved)
    }

    fn flag(&self, run: &str, code: &str, author: Option<&str>) -> Result<FlagView> {
        let code = self.codes()?.in_use(code)?.name.clone();
        let flags = self.review_by(self.number_of(run)?, self.author(author)?)?.flags;
        let missing = || Error::not_found(format!("This run has no {code} flag."));
        flags.into_iter().find(|flag| flag.code == code).ok_or_else(missing)
    }

    fn review_by(&self, number: i64, author: String) -> Result<RunReview> {
        let (id, stored, labels, mut marks, codes) = self.store.read(|reader| {
            let id = reader.summary(number, fathom_store::Texts::Clipped)?.id;
            Ok((
                id,
                reader.flags(Some(number))?,
                reader.labels_of(number)?,
                reader.marks_of(number)?,
                Codes(reader.codes()?),
            ))
        })?;
        marks
            .iter_mut()
            .for_each(|mark| (mark.run, mark.remark) = (id.clone(), codes.renamed(mark.remark.clone())));
        let view = |flag: StoredFlag| {
            let is_built_in = flag.evidence.is_some() && !flag.is_judged;
            let reliability = is_built_in.then(|| measured::reliability(&flag.detector));
            let FlagEvidence { step, quote, span, sentence } = self.evidence_of(&flag)?;
            let StoredFlag { code, detector, is_judged, rank, .. } = flag;
            let rejection = Remark::FlagRejected { code: code.clone() };
            let state =
                if labels.iter().any(|label| label.author == author && codes.current(&label.code) == code) {
                    FlagState::Accepted
                } else if marks.iter().any(|mark| mark.author == author && mark.remark == rejection) {
                    FlagState::Rejected
                } else {
                    FlagState::Open
                };
            Ok(FlagView {
                run: id.clone(),
                code,
                detector,
                is_judged,
                rank,
                step,
                quote,
                span,
                evidence: sentence,
                reliability,
                state,
            })
        };
        Ok(RunReview {
            flags: stored.into_iter().map(view).collect::<Result<_>>()?,
            author,
            marks,
            recheck: Vec::new(),
        })
    }

    pub(crate) fn evidence_of(&self, flag: &StoredFlag) -> Result<FlagEvidence> {
        Ok(match flag.evidence.clone() {
            Some(said) if flag.is_judged => {
                verdict::evidence(&self.load_number(flag.run)?.run, &flag.detector, said)
            }
            Some(evidence) => evidence,
            None => self.own_evidence(&self.load_number(flag.run)?, &flag.detector)?,
        })
    }

    /// The first text that a saved query finds, or with none the run's last step.
    fn own_evidence(&self, loaded: &LoadedRun, detector: &str) -> Result<FlagEvidence> {
        let saved = self.saved_queries()?.into_iter().find(|saved| saved.name == detector);
        let typed = saved.map(|saved| saved.query).unwrap_or_default();
        let query = self.query(&typed).or_else(|_| Query::parse(&typed))?;
        let passages = loaded.run.passages();
        let found =
            passages.iter().filter(|passage| query.searches(passage.place.field)).find_map(|passage| {
                let range =
                    query.first_match(passage.text, loaded.run.unshown_parts(&passage.place).as_ref())?;
                Some((
                    passage.text[range.clone()].to_owned(),
                    Span::of_bytes(passage.place.clone(), passage.text, range),
                ))
            });
        let (quote, span) = found.unzip();
        let last =
            loaded.run.steps.len().checked_sub(1).map(|last| fathom_trace::StepPath::default().child(last));
        let step = span.as_ref().and_then(|span| span.place.step.clone()).or(last);
        Ok(FlagEvidence {
            step,
            quote,
            span,
            sentence: format!("It matches the saved query “{detector}”: {typed}"),
        })
    }
}
