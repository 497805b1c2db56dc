//! Builds a run from its `iteration` records.

use std::ops::Range;

use fathom_trace::{
    Basis, Cell, Charge, Confidence, ConfidenceBasis, Context, Ending, Recorded, Run, Spend, Step, Usage,
    Voice, settings, thinking,
};

use super::calls::{self, stop};
use super::shown::Prompts;
use super::variables::{self, Variables};
use super::{metadata, prompt};
use crate::clock::clock;
use crate::item::Item;
use crate::json::Object;
use crate::limits::{MAX_LEVEL, too_deep};

pub struct RunBuilder {
    run: Run,
    level: usize,
    variables: Variables,
    prompts: Prompts,
    /// A context that the caller announced, used if no variable shows the real one.
    announced: Option<Context>,
    /// The question, where only a later prompt states it. It is no part of the run's id.
    restated: Option<String>,
    /// The time of a logged ending.
    ended: Option<String>,
}

/// The `{run_metadata, iterations}` of a returned object or of a sub-call.
pub fn trajectory_of<'a>(completion: &Object<'a>) -> Option<Object<'a>> {
    let trajectory = completion.object("metadata");
    trajectory.get("iterations").is_some_and(|steps| steps.is_array()).then_some(trajectory)
}

/// A figure of no known basis, or on another scale, is left unknown.
fn confidence(logged: &Object) -> Option<Confidence> {
    let value = logged.get("value")?.number().filter(|value| (0.0..=1.0).contains(value))?;
    let basis = match logged.text("basis")?.as_str() {
        "self_reported" => ConfidenceBasis::SelfReported,
        "voted" => ConfidenceBasis::Voted,
        _ => return None,
    };
    Some(Confidence { value, basis })
}

fn usage(record: &Object) -> (Option<Usage>, Charge) {
    let usage = record.object("usage");
    let dollars = usage.get("cost").and_then(|cost| cost.number());
    let counts = usage.count("input_tokens").zip(usage.count("output_tokens"));
    (
        counts.map(|(input, output)| Usage { input, output }),
        Charge::logged(dollars, usage.count("cached_tokens")),
    )
}

fn unfinished_call(call: &Object) -> Option<Spend> {
    let ((usage, charge), level) = (usage(call), call.count("level").and_then(|level| level.try_into().ok()));
    Some(Spend { level, model: call.text("model"), usage: usage?, charge })
}

fn voice(step: &Object) -> Voice {
    match step.text("by").as_deref() {
        Some("replayed") => Voice::Replayed,
        Some("edited") => Voice::Edited,
        Some("fathom") => Voice::Fathom,
        _ => Voice::Model,
    }
}

impl RunBuilder {
    pub fn new(template: Run, level: usize) -> Self {
        Self {
            run: template,
            level,
            variables: Variables::default(),
            prompts: Prompts::default(),
            announced: None,
            restated: None,
            ended: None,
        }
    }

    /// Reads a returned object, a bare trajectory or a sub-call that holds a run. `item` locates root steps.
    pub fn of_returned(
        object: &Object,
        level: usize,
        item: Option<&Item>,
        problems: &mut Vec<String>,
    ) -> Self {
        let inner = trajectory_of(object);
        let trajectory = inner.as_ref().unwrap_or(object);
        let mut builder = Self::new(metadata::read(&trajectory.object("run_metadata")), level);
        if let Some(model) = object.text("root_model") {
            builder.run.settings.offer(settings::MODEL, model, Basis::Log);
        }
        builder.run.sample.context = object.get("prompt").map(variables::as_context);
        if level > MAX_LEVEL {
            problems.push(too_deep());
        } else {
            for step in trajectory.items("iterations").filter(|step| step.is_object()) {
                problems.extend(builder.step(&step.object(), item.map(|item| item.range_of(step.written))));
            }
        }
        if trajectory.has("ending") {
            builder.end(&trajectory.object("ending"));
        } else if let Some(error) =
            object.string(&["error"]).filter(|_| object.string(&["response"]).is_none())
        {
            (builder.run.ending, builder.run.ending_detail) = (Ending::Error, Some(error));
        } else {
            builder.run.answer = object.text("response");
        }
        if !trajectory.has("iterations") {
            builder.run.recorded = Recorded { context: true, ..Recorded::default() };
        }
        builder.run.seconds = object.seconds("execution_time");
        (builder.run.usage, builder.run.usage_calls, builder.run.charge) = calls::usage_summary(object);
        builder
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn has_begun(&self) -> bool {
        !self.run.steps.is_empty() || self.ended.is_some()
    }

    /// What the run's id hashes: only what is fixed once its first step is written.
    pub fn identity(&self) -> String {
        let (run, first) = (&self.run, self.run.steps.first());
        let parts = [
            first.map_or(self.ended.as_deref(), |step| step.timestamp.as_deref()),
            first.map(|step| step.message.as_str()),
            run.sample.question.as_deref(),
            run.settings.value(settings::MODEL),
            run.settings.value(settings::DEPTH),
        ];
        let chars = run.sample.context_size.as_ref().map_or(0, |size| size.chars);
        format!("{}\0{chars}", parts.map(Option::unwrap_or_default).join("\0"))
    }

    pub fn announce(&mut self, question: Option<String>, context: Option<Context>) {
        (self.run.sample.question, self.announced) = (question, context);
    }

    /// Adds a step, and returns what was wrong with it.
    pub fn step(&mut self, record: &Object, range: Option<Range<u64>>) -> Vec<String> {
        if self.run.steps.is_empty() {
            prompt::read_opening(record, &mut self.run);
        } else if self.run.sample.question.is_none() && self.run.sample.context_size.is_none() {
            self.restated = self.restated.take().or_else(|| prompt::restated_question(record));
        }
        let prompt_loss = self.prompts.read(record, &mut self.run, self.restated.as_deref());
        let mut problems = Vec::new();
        let cells: Vec<_> =
            record.items("code_blocks").map(|block| self.cell(&block.object(), &mut problems)).collect();
        let (tagged, message) = thinking::split(&record.text("response").unwrap_or_default());
        let sent_apart = record.text("reasoning").or_else(|| record.text("reasoning_content"));
        let thoughts: Vec<_> =
            sent_apart.into_iter().chain(tagged).filter(|text| !text.trim().is_empty()).collect();
        let timestamp = record.text("timestamp");
        let clock = timestamp.as_deref().and_then(clock);
        let previous = self.run.steps.last();
        let since_previous = clock.zip(previous.and_then(|step| step.clock)).map(|(now, then)| now - then);
        let answer = record.text("final_answer");
        let (usage, charge) = usage(record);
        if let Some(model) = record.text("served_by") {
            self.run.served_by.get_or_insert(model);
        }
        self.run.steps.push(Step {
            voice: voice(record),
            caption: record.text("caption"),
            note: record.text("note"),
            thinking: (!thoughts.is_empty()).then(|| thoughts.join("\n\n")),
            message,
            stop: stop(record),
            forced: record.is_true("forced")
                || (answer.is_some() && cells.is_empty() && self.is_past_cap(record)),
            cells,
            prompt_loss,
            answer,
            seconds: record.seconds("iteration_time").or(since_previous.filter(|seconds| *seconds >= 0.0)),
            timestamp,
            clock,
            usage,
            charge,
            confidence: confidence(&record.object("confidence")),
            record: range,
            ..Step::default()
        });
        problems
    }

    /// The library marks the forced turn only by not timing it.
    fn is_past_cap(&self, record: &Object) -> bool {
        let untimed = record.has("iteration_time") && record.get("iteration_time").is_none();
        let cap = self.run.settings.number(settings::MAX_STEPS).map(|cap| cap as usize);
        cap == Some(self.run.steps.len()) || (untimed && !self.run.steps.is_empty())
    }

    fn cell(&mut self, block: &Object, problems: &mut Vec<String>) -> Cell {
        let result = block.object("result");
        let locals = result.object("locals");
        if self.run.sample.context.is_none() && !self.variables.has_seen_any() {
            self.run.sample.context = variables::find_context(&locals, self.run.sample.context_size.as_ref());
        }
        Cell {
            code: block.text("code").unwrap_or_default(),
            stdout: result.text("stdout").unwrap_or_default(),
            stderr: result.text("stderr").unwrap_or_default(),
            seconds: result.seconds("execution_time"),
            changed: self.variables.changes(&locals, self.run.sample.context.as_ref()),
            calls: calls::read(&result, |entry| {
                trajectory_of(entry)
                    .map(|_| Self::of_returned(entry, self.level + 1, None, problems).finish())
            }),
            ..Cell::default()
        }
    }

    /// Takes the ending that Fathom's engine logs.
    pub fn end(&mut self, record: &Object) {
        self.ended = Some(record.text("timestamp").unwrap_or_default());
        self.run.ending = record.text("ending").and_then(|name| Ending::from_name(&name)).unwrap_or_default();
        self.run.ending_detail = record.text("detail");
        self.run.seconds = record.seconds("seconds");
        self.run.unfinished_calls =
            record.items("unfinished_calls").filter_map(|call| unfinished_call(&call.object())).collect();
    }

    pub fn finish(self) -> Run {
        let mut run = self.run;
        let last = run.steps.last();
        run.answer = run.answer.or_else(|| last?.answer.clone());
        if run.ending == Ending::Incomplete && run.answer.is_some() {
            run.ending = if last.is_some_and(|step| step.forced) { Ending::Forced } else { Ending::Answered };
        }
        run.seconds = run.seconds.or_else(|| last.and(run.steps.iter().map(|step| step.seconds).sum()));
        run.sample.context = run.sample.context.or(self.announced);
        run.sample.question = run.sample.question.or(self.restated);
        metadata::read_helper(&mut run);
        if has_lost_the_roots_usage(&run) {
            (run.usage, run.usage_calls, run.charge) = Default::default();
        }
        run
    }
}

/// The library keeps a summary for each model's name, so a second client of the same model writes over the first.
fn has_lost_the_roots_usage(run: &Run) -> bool {
    let [model, helper] = [settings::MODEL, settings::SUB_MODEL].map(|name| run.settings.value(name));
    let plain_calls = run.steps.iter().flat_map(Step::calls).filter(|call| call.nested.is_none()).count();
    run.settings.get(settings::SUB_BACKEND).is_some()
        && helper == model
        && run.usage_calls.is_some_and(|calls| calls as usize <= plain_calls)
}
