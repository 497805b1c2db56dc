//! A model writes a first note for each run. It is kept, under the model's name, only if its quote is in the run.

use fathom_engine::Completion;
use fathom_study::verdict::Verdict;
use fathom_study::{JudgeSuggestion, NewNote, Result};
use fathom_trace::{Cancel, Run};

use super::batch::Purpose;
use super::reply;
use super::rubric::{LOG_IS_DATA, Rubric};
use crate::{JudgePlan, JudgeProgress, JudgeReport, JudgeRequest, Lab};

const TASK: &str = "You read the log of one run, in which a language model tried to answer a question. \
Write one note for a researcher who will sort such notes into kinds of failure: in at most 20 words, the first thing \
that went wrong. Say what the model did, in words that could fit another question too, and name no category.";

const RULES: &str = "Copy a short passage of the log that shows it, character for character, from within one text. \
Do not quote a heading. A note whose quote is not in the log is discarded.";

const REPLY_FORM: &str = r#"Reply with one JSON object and nothing else:
{"notes": [{"note": "the note", "step": "the step's number, or null", "quote": "the passage"}]}
If nothing went wrong, reply {"notes": []}"#;

pub(super) fn rubric() -> Rubric {
    Rubric {
        text: format!("{TASK}\n\n{LOG_IS_DATA}\n{RULES}\n\n{REPLY_FORM}"),
        question: format!("What went wrong first? {REPLY_FORM}"),
        ..Rubric::default()
    }
}

/// At most one, as a suggestion with no code.
pub(super) fn read(reply: &Completion, run: &Run) -> std::result::Result<Vec<JudgeSuggestion>, String> {
    let note = |item: &serde_json::Value| {
        let objection = reply::field(item, "note").is_none().then_some("It has no words.");
        reply::with_checked_quote(item, run, String::new(), "note", objection)
    };
    Ok(reply::items(reply, "notes")?.first().map(note).into_iter().collect())
}

impl Lab {
    /// What [`Self::draft_notes`] would take. The request's codes, author and trial size play no part.
    pub fn note_plan(&self, request: &JudgeRequest) -> Result<JudgePlan> {
        Ok(self.planned_batch(&self.set_up_judge(request, rubric())?, request)?.plan)
    }

    /// What fails for one run is in the report, and is no error.
    pub fn draft_notes(
        &self,
        request: &JudgeRequest,
        progress: &(dyn Fn(JudgeProgress) + Sync),
        cancel: &Cancel,
    ) -> Result<JudgeReport> {
        self.judge_for(Purpose::Notes, request, progress, cancel)
    }

    pub(super) fn keep_notes(&self, model: &str, run: &str, verdict: &Verdict) -> Result<()> {
        verdict.suggestions.iter().filter(|it| it.verified).try_for_each(|it| {
            self.study.add_model_note(NewNote {
                run: run.into(),
                text: it.reason.clone(),
                step: it.step.clone(),
                quote: it.quote.clone(),
                span: None,
                author: Some(model.into()),
            })
        })
    }
}
