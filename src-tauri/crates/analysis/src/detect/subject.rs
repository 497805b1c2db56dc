//! One run under examination, root or nested, and how a rule points into it.

use fathom_trace::{Cell, Ending, Field, Place, Run, Step, StepPath, settings};

use super::{Flag, Known};

const LONGEST_QUOTE: usize = 200;

pub(super) struct Subject<'a> {
    pub run: &'a Run,
    pub known: Known,
    /// It is the root, or the root's answer is this run's, passed up.
    pub gives_the_answer: bool,
    /// The sub-call that holds the run. Empty for the root.
    path: StepPath,
    /// That sub-call's reply.
    reply: &'a str,
}

impl<'a> Subject<'a> {
    pub fn root(run: &'a Run, known: Known) -> Self {
        Self { run, known, gives_the_answer: true, path: StepPath::default(), reply: "" }
    }

    /// The runs that this one started itself.
    pub fn nested(&self) -> impl Iterator<Item = Subject<'a>> {
        self.run.steps.iter().enumerate().flat_map(move |(step_index, step)| {
            step.calls().enumerate().filter_map(move |(index, call)| {
                let run = call.nested.as_deref()?;
                let path = self.step(step_index).child(index);
                let gives_the_answer = self.gives_the_answer && self.passes_on(&call.response, step);
                Some(Self { run, known: Known::default(), gives_the_answer, path, reply: &call.response })
            })
        })
    }

    /// Whether its answer is `reply`, which no other helper of that step can have given it.
    fn passes_on(&self, reply: &str, step: &Step) -> bool {
        let is_answer = |reply: &str| self.answer().is_some_and(|answer| answer == reply.trim());
        is_answer(reply) && step.calls().filter(|call| is_answer(&call.response)).nth(1).is_none()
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
        Detection { step: last.or_else(|| self.path.parent()), quoted: None, evidence, is_harmless: false }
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

/// A flag that does not yet know its code.
pub(super) struct Detection {
    step: Option<StepPath>,
    quoted: Option<(Place, String)>,
    evidence: String,
    /// It happened, and cannot be why the answer is wrong.
    pub is_harmless: bool,
}

impl Detection {
    pub fn of_step(step: StepPath, evidence: String) -> Self {
        Self { step: Some(step), quoted: None, evidence, is_harmless: false }
    }

    pub fn in_step(step: StepPath, (field, index): (Field, usize), part: &str, evidence: String) -> Self {
        let place = Place { step: Some(step.clone()), field, index: index as u32 };
        Self::of_step(step, evidence).quoting(place, part)
    }

    /// An empty text has no place in a run.
    fn quoting(self, place: Place, part: &str) -> Self {
        let quote = excerpt(part);
        Self { quoted: (!quote.is_empty()).then(|| (place, quote.to_owned())), ..self }
    }

    /// It is a cause only if `did_harm`.
    pub fn cause_if(self, did_harm: bool) -> Self {
        Self { is_harmless: !did_harm, ..self }
    }

    pub fn flag(self, code: &'static str) -> Flag {
        let (place, quote) = self.quoted.unzip();
        Flag { code, place, step: self.step, quote, evidence: self.evidence, rank: None }
    }
}

fn excerpt(text: &str) -> &str {
    let text = text.trim();
    text.char_indices().nth(LONGEST_QUOTE).map_or(text, |(end, _)| text[..end].trim_end())
}
