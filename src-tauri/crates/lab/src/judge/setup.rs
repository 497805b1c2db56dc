//! One judge: a model, what it is told, and what it has already said.

use std::collections::{HashMap, HashSet};

use fathom_engine::{Budget, Tuning, message, tokens};
use fathom_store::Texts;
use fathom_study::verdict::{Asked, Verdict};
use fathom_study::{Error, Result};
use fathom_trace::text::counted;
use fathom_trace::{Message, Price, RunSummary, short_id};

use super::rubric::Rubric;
use super::transcript;
use crate::providers::{MOST_TOKENS_UNASKED, Window, locate};
use crate::secrets::SendableRun;
use crate::{JudgeRequest, Lab, ModelRole};

/// Raise it when a run is shown or a reply is read differently, so that earlier verdicts are not reused.
const METHOD: &str = "1";
/// Saved in place of a run's state when the provider gave no reply.
pub const UNANSWERED: &str = "unanswered";
const MOST_OUTPUT_TOKENS: u64 = 8000;
const LEAST_ROOM_FOR_A_RUN: u64 = 800;
const MOST_WINDOW: u32 = 10_000_000;
const DEFAULT_CONCURRENCY: u32 = 4;

pub struct Judge {
    /// Equal for judges that would be asked the very same.
    pub key: String,
    pub model: String,
    pub host: String,
    pub price: Option<Price>,
    pub rubric: Rubric,
    pub window: Window,
    pub tuning: Tuning,
    pub budget: Budget,
    /// The tokens that are left beside the rubric.
    pub room: u64,
    retries: bool,
    /// By run number. Those of runs that have changed since are left out.
    pub saved: HashMap<i64, Saved>,
    pub unanswered: HashSet<i64>,
}

pub struct Saved {
    pub verdict: Verdict,
    pub state: String,
    pub in_trial: bool,
}

impl Judge {
    /// A saved verdict that can be used in place of a call.
    pub fn cached(&self, run: i64) -> Option<&Saved> {
        self.saved.get(&run).filter(|saved| !self.retries || saved.verdict.error.is_none())
    }

    pub fn asked(&self, run: &str, time: Option<String>) -> Asked {
        let (model, codes) = (self.model.clone(), self.rubric.codes.clone());
        Asked { model, codes, was_example: self.rubric.example_runs.contains(run), room: self.room, time }
    }

    /// Not if the model could now see more of the run, or if the server may have cut a prompt that was too long.
    fn can_reuse(&self, verdict: &Verdict) -> bool {
        match &verdict.asked {
            Some(asked) => !verdict.shortened || asked.room >= self.room,
            None => verdict.likely_input <= self.window.room(),
        }
    }

    /// The messages, and whether the run had to be shortened.
    pub fn prompt(&self, loaded: &SendableRun) -> ([Message; 2], bool) {
        let transcript = transcript::of(&loaded.run, &self.rubric.question, self.room);
        ([message("system", &self.rubric.text), message("user", transcript.text)], transcript.shortened)
    }
}

/// Changes when a log grows, or a run gets its score or its sample.
pub fn state_of(run: RunSummary) -> String {
    let it = run.clipped();
    let facts = (it.step_count, it.sub_call_count, it.ending, it.score, it.question, it.answer, it.expected);
    short_id(&[&serde_json::json!(facts).to_string()])
}

impl Lab {
    pub(super) fn set_up_judge(&self, request: &JudgeRequest, rubric: Rubric) -> Result<Judge> {
        let choice = &request.model;
        let model = choice.model.trim().to_owned();
        let host = locate(&choice.address)?.host().to_owned();
        let budget =
            request.budget.unwrap_or(Budget { concurrency: DEFAULT_CONCURRENCY, ..Budget::default() });
        let objections = [
            (model.is_empty(), "Name the model that is to read the runs."),
            (request.window > Some(MOST_WINDOW), "The window may have up to 10,000,000 tokens."),
            (request.trial_size == Some(0), "A trial needs at least one run."),
            (
                !(budget.dollars >= 0.0 && budget.seconds > 0.0),
                "A budget needs 0 dollars or more, and some time.",
            ),
        ];
        if let Some((_, objection)) = objections.into_iter().find(|(holds, _)| *holds) {
            return Err(Error::bad_input(objection));
        }
        let given = request.window.map(u64::from);
        let (window, rubric_tokens) = (self.window(choice, given), tokens::cautious(&rubric.text));
        let prompt_room =
            if given.is_some() { window.room() } else { window.room().min(MOST_TOKENS_UNASKED) };
        if prompt_room < rubric_tokens + LEAST_ROOM_FOR_A_RUN {
            let (what, advice) = match rubric.codes.is_empty() {
                true => ("instructions", ""),
                false => ("codes and examples", "fewer codes, or "),
            };
            return Err(Error::bad_input(format!(
                "The {what} take about {}, which leaves no room for a run in {}. Choose {advice}a larger window.",
                counted(rubric_tokens as usize, "token"),
                window.in_words(),
            )));
        }
        let tuning = Tuning {
            temperature: request.temperature,
            max_output_tokens: Some((window.tokens() - prompt_room).min(MOST_OUTPUT_TOKENS) as u32),
            window: Some(window.tokens()),
            ..Tuning::default()
        };
        // What a server lists can come and go, which must not lose the verdicts that were paid for.
        let settings =
            serde_json::json!([given.unwrap_or(tokens::ASSUMED_WINDOW), request.temperature]).to_string();
        let key = short_id(&[METHOD, &model, &host, &rubric.text, &settings]);
        let verdicts = self.study.store().read(|reader| reader.verdicts(&key))?;
        let judge = Judge {
            unanswered: verdicts
                .into_iter()
                .filter(|(_, it)| it.state == UNANSWERED)
                .map(|(run, _)| run)
                .collect(),
            saved: HashMap::new(),
            price: self.priced_within(&budget, choice, ModelRole::Root)?,
            room: prompt_room - rubric_tokens,
            retries: request.retry,
            key,
            model,
            host,
            rubric,
            window,
            tuning,
            budget,
        };
        Ok(Judge { saved: self.saved_verdicts(&judge)?, ..judge })
    }

    pub(super) fn saved_verdicts(&self, judge: &Judge) -> Result<HashMap<i64, Saved>> {
        Ok(self.study.store().read(|reader| {
            let mut saved = HashMap::new();
            for (run, it) in reader.verdicts(&judge.key)? {
                let is_current = it.state == state_of(reader.summary(run, Texts::Whole)?);
                let verdict = serde_json::from_str(&it.verdict).ok();
                if let Some(verdict) = verdict.filter(|verdict| is_current && judge.can_reuse(verdict)) {
                    saved.insert(run, Saved { verdict, state: it.state, in_trial: it.in_trial });
                }
            }
            Ok(saved)
        })?)
    }
}
