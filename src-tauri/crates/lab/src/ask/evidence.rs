//! Checks an answer's citations against the study.

use std::collections::{HashMap, HashSet};

use fathom_study::quote::{self, QuoteMatch};
use fathom_study::{ErrorCode, Result};
use fathom_trace::Run;
use fathom_trace::text::counted;

use super::citation::{self, Written};
use crate::{AnswerPart, Citation, Lab};

/// Each one reads a run.
const MOST_CHECKED: usize = 1000;

#[derive(Default)]
pub struct CheckedAnswer {
    pub parts: Vec<AnswerPart>,
    pub citations: Vec<Citation>,
}

impl CheckedAnswer {
    pub fn runs(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let known = self.citations.iter().filter(|it| it.summary.is_some() && seen.insert(&it.run));
        known.map(|it| it.run.clone()).collect()
    }

    pub fn sentence(&self) -> String {
        let (all, verified) = (self.citations.len(), self.citations.iter().filter(|it| it.verified).count());
        let rest = "Fathom checks the quotes, and not the claims or numbers around them.";
        match all {
            0 => "The answer cites nothing, so none of it has been checked.".to_owned(),
            _ => format!("{verified} of {} verified. {rest}", counted(all, "citation")),
        }
    }

    fn add_text(&mut self, text: &str) {
        self.parts.extend((!text.is_empty()).then(|| AnswerPart::Text { text: text.to_owned() }));
    }
}

impl Lab {
    /// A citation that is repeated is listed once.
    pub(super) fn check_answer(&self, answer: &str) -> Result<CheckedAnswer> {
        let (mut evidence, mut indices, mut done) = (CheckedAnswer::default(), HashMap::new(), 0);
        for written in citation::all_in(answer) {
            let next = evidence.citations.len();
            let index = *indices.entry((written.run, written.step, written.quote)).or_insert(next);
            if index == next {
                evidence.citations.push(if next < MOST_CHECKED {
                    self.checked(&written)?
                } else {
                    unverified(
                        &written,
                        format!("Only the first {} are checked.", counted(MOST_CHECKED, "citation")),
                    )
                });
            }
            evidence.add_text(&answer[done..written.range.start]);
            evidence.parts.push(AnswerPart::Citation { index: index as u32 });
            done = written.range.end;
        }
        evidence.add_text(&answer[done..]);
        Ok(evidence)
    }

    fn checked(&self, written: &Written) -> Result<Citation> {
        let loaded = match self.study.load(written.run) {
            Ok(loaded) => loaded,
            Err(error) if error.code == ErrorCode::Failed => return Err(error),
            Err(error) if error.code == ErrorCode::NotFound => {
                return Ok(unverified(written, "The study has no run with this id.".into()));
            }
            Err(_) => return Ok(unverified(written, "Several runs have an id that begins so.".into())),
        };
        let citation = match find(&loaded.run, written) {
            Ok(QuoteMatch { step, span, .. }) => Citation {
                step: step.map(|step| step.to_string()),
                span,
                verified: true,
                problem: None,
                ..unverified(written, String::new())
            },
            Err(problem) => unverified(written, problem),
        };
        Ok(Citation {
            run: loaded.summary.id.clone(),
            summary: Some(loaded.summary.clone().clipped()),
            ..citation
        })
    }
}

fn unverified(written: &Written, problem: String) -> Citation {
    Citation {
        run: written.run.to_owned(),
        step: written.step.map(str::to_owned),
        quote: written.quote.map(str::to_owned),
        verified: false,
        problem: Some(problem),
        span: None,
        summary: None,
    }
}

/// An error says why the citation does not hold.
fn find(run: &Run, written: &Written) -> std::result::Result<QuoteMatch, String> {
    let step = written.step.map(|step| step.parse().map_err(|_| format!("This run has no step {step}.")));
    let step = step.transpose()?;
    let found = quote::check(run, step.as_ref(), written.quote.unwrap_or_default())?;
    Ok(QuoteMatch { step: step.or(found.step), ..found })
}
