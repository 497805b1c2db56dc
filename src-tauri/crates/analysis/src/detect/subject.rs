//! One run under examination, root or nested, and how a rule points into it.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use fathom_trace::{Cell, Ending, Field, Place, Run, Step, StepPath, settings};

use super::detection::excerpt;
use super::{Detection, Known};
use crate::code::{CallKind, RunCode, Value};
use crate::reading_map::ReadingMap;
use crate::reply;
use crate::score::{Scorer, Task, is_far_too_short};
use crate::words::percent;

pub(super) struct Subject<'a> {
    pub run: &'a Run,
    pub known: Known,
    /// It is the root, or the root's answer is this run's, passed up.
    pub gives_the_answer: bool,
    /// The sub-call that holds the run. Empty for the root.
    path: StepPath,
    /// That sub-call's reply.
    reply: &'a str,
    reading: Option<&'a ReadingMap>,
    /// The root's. A nested run's is parsed if a rule asks for it.
    given_code: Option<&'a RunCode>,
    code: OnceCell<RunCode>,
    is_right: OnceCell<Option<bool>>,
}

impl<'a> Subject<'a> {
    pub fn root(
        run: &'a Run,
        known: Known,
        reading: Option<&'a ReadingMap>,
        given_code: Option<&'a RunCode>,
    ) -> Self {
        let (code, is_right) = Default::default();
        Self {
            run,
            known,
            gives_the_answer: true,
            path: StepPath::default(),
            reply: "",
            reading,
            given_code,
            code,
            is_right,
        }
    }

    /// None for a nested run, and where the log cannot tell.
    pub fn reading(&self) -> Option<&'a ReadingMap> {
        self.reading
    }

    pub fn code(&self) -> &RunCode {
        self.given_code.unwrap_or_else(|| self.code.get_or_init(|| RunCode::of(self.run)))
    }

    pub fn asks_a_model(&self, step: usize) -> bool {
        self.code().step(step).iter().any(|cell| cell.calls_of(CallKind::Model).next().is_some())
    }

    /// What the last step hands in, if its code or its `FINAL_VAR(…)` says.
    pub fn handed_in(&self) -> Option<&Value> {
        self.code().handed_in(self.run)
    }

    /// The runs that this one started itself.
    pub fn nested(&self) -> impl Iterator<Item = Subject<'a>> {
        self.run.steps.iter().enumerate().flat_map(move |(step_index, step)| {
            let source = LazyCell::new(move || self.source_of_answer(step));
            step.calls().enumerate().filter_map(move |(index, call)| {
                let run = call.nested.as_deref()?;
                let path = self.step(step_index).child(index);
                let gives_the_answer = self.gives_the_answer && *source == Some(index);
                Some(Self {
                    gives_the_answer,
                    path,
                    reply: &call.response,
                    ..Self::root(run, Known::default(), None, None)
                })
            })
        })
    }

    /// The call of `step` whose reply is its answer, if no other helper of that step can have given it.
    fn source_of_answer(&self, step: &Step) -> Option<usize> {
        let answer = self.answer()?;
        let mut sources = step.calls().enumerate().filter(|(_, call)| call.response.trim() == answer);
        sources.next().filter(|_| sources.next().is_none()).map(|(index, _)| index)
    }

    /// The path from the root of this run's step at `index`.
    pub fn step(&self, index: usize) -> StepPath {
        self.path.child(index)
    }

    /// Its steps and those of the runs nested in it, with their paths from the root.
    pub fn walk(&self) -> Vec<(StepPath, &'a Step)> {
        let from_root = |path: StepPath| {
            path.numbers().iter().fold(self.path.clone(), |whole, number| whole.child(*number as usize - 1))
        };
        self.run.walk().into_iter().map(|(path, step)| (from_root(path), step)).collect()
    }

    /// The model's answer, trimmed. A provider's error message is not one.
    pub fn answer(&self) -> Option<&'a str> {
        self.run.answer.as_deref().filter(|_| !self.known.is_outage).map(str::trim)
    }

    /// The same, or what its results file parsed from it.
    pub fn scored_answer(&self) -> Option<&'a str> {
        self.answer().and(self.run.scored_answer()).map(str::trim)
    }

    pub fn context(&self) -> Option<&'a str> {
        self.run.sample.context.as_ref().map(|context| context.text.as_str())
    }

    /// A stretch of the input, given in characters as the reading map gives it.
    pub fn context_at(&self, characters: &Range<u32>) -> Option<&'a str> {
        let context = self.context()?;
        let rest = &context[context.char_indices().nth(characters.start as usize)?.0..];
        Some(rest.char_indices().nth(characters.len()).map_or(rest, |(end, _)| &rest[..end]))
    }

    /// The question and the system prompt.
    pub fn instructions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.run.sample.question.iter().chain(&self.run.system_prompt).map(String::as_str)
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &'a Cell> + use<'a> {
        self.run.steps.iter().flat_map(|step| &step.cells)
    }

    /// The last logged value of a variable.
    pub fn value_of(&self, name: &str) -> Option<&'a str> {
        let mut variables = self.cells().rev().flat_map(|cell| &cell.changed);
        variables.find(|variable| variable.name == name).map(|variable| variable.value.as_str())
    }

    pub fn is_scored_right(&self) -> bool {
        self.run.score.is_some_and(|score| score >= 1.0)
    }

    pub fn is_scored_wrong(&self) -> bool {
        self.run.score.is_some_and(|score| score < 1.0)
    }

    /// `was scored wrong`, `scored only 40%`.
    pub fn scoring(&self) -> String {
        match self.run.score {
            Some(score) if score > 0.0 => format!("scored only {}", percent(score)),
            _ => "was scored wrong".to_owned(),
        }
    }

    /// By its logged score, or because it plainly gives the expected answer.
    pub fn is_right(&self) -> bool {
        *self.is_right.get_or_init(|| self.judge()) == Some(true)
    }

    /// By its logged score, or with none by a scorer that can be sure. A run may be neither right nor wrong.
    pub fn is_wrong(&self) -> bool {
        *self.is_right.get_or_init(|| self.judge()) == Some(false)
    }

    fn judge(&self) -> Option<bool> {
        if self.is_scored_right() {
            return Some(true);
        }
        let sample = &self.run.sample;
        let own = || {
            let (answer, expected) = (reply::unpaired(self.scored_answer()?), sample.expected.as_ref()?);
            if self.run.score.is_some() && is_far_too_short(answer, expected) {
                return None;
            }
            let scorer = Scorer::suited(sample.dataset.as_deref().as_slice(), expected)?;
            let task = Task { question: sample.question.as_deref(), answer_type: None };
            match self.run.score {
                Some(_) => Some(scorer.is_plainly_right(answer, expected, &task)),
                None => Some(scorer.sure_score(answer, expected, &task)? >= 1.0),
            }
        };
        own().or(self.run.score.map(|_| false))
    }

    pub fn ran_out_of_steps(&self) -> bool {
        self.run.ending == Ending::Forced
            || self.run.stopped_at_step_cap()
            || self.run.steps.last().is_some_and(|last| last.forced)
    }

    /// Whether `wasted` steps are why it ran out of them. A run that answered in time has recovered.
    pub fn is_exhausted_by(&self, wasted: usize) -> bool {
        self.ran_out_of_steps() && 2 * wasted >= self.run.steps.iter().filter(|step| !step.forced).count()
    }

    /// A single model call, with the input in its prompt.
    pub fn is_plain(&self) -> bool {
        self.run.settings.value(settings::METHOD) == Some("plain")
    }

    /// Points at the last step, and at no text.
    pub fn at_end(&self, evidence: String) -> Detection {
        let last = self.run.steps.len().checked_sub(1).map(|index| self.step(index));
        Detection::new(last.or_else(|| self.path.parent()), evidence)
    }

    /// Quotes `part` of the answer.
    pub fn in_answer(&self, part: &str, evidence: String) -> Detection {
        let finding = self.at_end(evidence);
        match self.path.last_index() {
            None if self.answer().is_some_and(|answer| !answer.contains(excerpt(part))) => finding,
            None => finding.quoting(Place::of_run(Field::Answer), part),
            Some(index) if self.reply.contains(excerpt(part)) => {
                let place = Place { step: self.path.parent(), field: Field::CallReply, index: index as u32 };
                finding.quoting(place, part)
            }
            Some(_) => finding,
        }
    }

    /// Quotes `part` of the text that `field` and `index` name in the step at `step`.
    pub fn in_step(
        &self,
        step: usize,
        (field, index): (Field, usize),
        part: &str,
        evidence: String,
    ) -> Detection {
        Detection::in_step(self.step(step), (field, index), part, evidence)
    }
}
