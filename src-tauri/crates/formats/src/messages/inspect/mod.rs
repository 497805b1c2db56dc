//! Inspect's logs: the evaluation's description, then its samples. An `.eval` archive is joined into that form.

mod transcript;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::clip;
use fathom_trace::text::pattern;
use fathom_trace::{Basis, Ending, EntryKind, Expected, Run, Settings, settings};
use regex::Regex;

use super::Message;
use super::scale::{Logged, Scale};
use crate::agents::hand_in;
use crate::container::Item;
use crate::json::{Json, Object};
use crate::record::{Format, Reader, Record, Sink};
use crate::table::is_setting_name;
use transcript::reply_of;

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    (is_heading(object) || is_sample(object)).then(|| Box::new(Inspect::default()) as _)
}

fn is_heading(object: &Object) -> bool {
    ["task", "model", "created", "dataset", "config"].iter().all(|name| object.has(name))
}

fn is_sample(object: &Object) -> bool {
    ["id", "epoch", "input", "target", "messages"].iter().all(|name| object.has(name))
}

/// The description of the evaluation and its samples, if this is a log.
pub fn heading<'a>(log: &Object<'a>) -> Option<(Json<'a>, Option<Json<'a>>)> {
    Some((log.get("eval").filter(|heading| is_heading(&heading.object()))?, log.get("samples")))
}

/// The same for a log that is not valid JSON, with the text from its list of samples on.
pub fn heading_of_damaged(log: Json<'_>) -> Option<(Json<'_>, Option<Json<'_>>)> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\A\{[^{]*"eval"\s*:"#));
    static SAMPLES: LazyLock<Regex> = LazyLock::new(|| pattern(r#""samples"\s*:\s*\["#));
    let (heading, rest) = log.from(HEADING.find(log.written)?.end()).split_first().ok()?;
    let samples = SAMPLES.find(rest.written).map(|found| rest.from(found.end() - 1));
    is_heading(&heading.object()).then_some((heading, samples))
}

#[derive(Default)]
struct Inspect {
    head: Range<u64>,
    /// What tells this evaluation from any other.
    name: String,
    dataset: Option<String>,
    settings: Settings,
    scale: Scale,
}

impl Reader for Inspect {
    fn format(&self) -> Format {
        Format("Inspect log")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        if is_heading(object) {
            self.head = item.range.clone();
            self.read_heading(object);
        } else if object.has("id") && object.has("epoch") {
            let score = object.object("scores").0.iter().find_map(|(_, score)| value_of(&score.object()));
            let score = score.or_else(|| value_of(&object.object("score")));
            let record = self.sample(item, object);
            return self.scale.push(record, Logged { score, verdict: None }, item.line, sink);
        } else {
            sink.problem(item.line, "it is not an Inspect sample, as the others in this file are".into());
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.scale.finish(sink)
    }
}

impl Inspect {
    fn read_heading(&mut self, heading: &Object) {
        self.name =
            ["task_id", "run_id", "created"].map(|name| heading.text(name).unwrap_or_default()).join("\0");
        self.dataset = heading.object("dataset").string(&["name"]).or_else(|| heading.string(&["task"]));
        self.settings = Settings::default();
        self.settings.offer(settings::FRAMEWORK, "inspect", Basis::Log);
        let groups = ["model_generate_config", "task_args", "solver_args"].map(|name| heading.object(name));
        let own = heading.0.iter().filter(|(name, _)| ["model", "solver", "task"].contains(&name.as_str()));
        for (name, value) in own.chain(groups.iter().flat_map(|group| &group.0)) {
            let name = match name.as_str() {
                "max_depth" => settings::DEPTH,
                "max_iterations" => settings::MAX_STEPS,
                // A task's own depth is most often a needle's.
                "depth" => "depth_column",
                name => name,
            };
            if !value.is_null() && !value.is_object() && is_setting_name(name) {
                self.settings.offer(name, clip(&value.text(), 200), Basis::Log);
            }
        }
    }

    fn sample(&self, item: &Item, sample: &Object) -> Record {
        let mut run = transcript::run(item, sample);
        let [id, epoch] = ["id", "epoch"].map(|name| sample.whole(name).unwrap_or_default());
        // A sample that a retry takes over from an earlier log keeps its uuid.
        let identity = sample.text("uuid").unwrap_or_else(|| format!("{}\0{id}\0{epoch}", self.name));
        // Solvers put the sample's own text into system messages, so those tell no conditions apart.
        run.settings = self.settings.clone();
        run.settings.offer(settings::REPEAT, epoch, Basis::Log);
        (run.sample.id, run.sample.dataset) = (Some(id), self.dataset.clone());
        run.sample.question = run.sample.question.take().or_else(|| sample.string(&["input"]));
        run.sample.expected =
            sample.text("target").filter(|it| !["", "[]"].contains(&it.trim())).map(Expected::new);
        run.seconds = sample.seconds("total_time").or(run.seconds);
        read_ending(sample, &mut run);
        let record = Record::new(EntryKind::Log, run, item, format!("inspect\0{identity}"));
        Record { head: self.head.clone(), ..record }
    }
}

fn read_ending(sample: &Object, run: &mut Run) {
    let output = sample.object("output");
    let reply = output.string(&["completion"]).unwrap_or_else(|| Message::read(&reply_of(&output)).text);
    let (_, reply) = crate::rlm::thinking::split(&reply);
    let (error, limit) = (sample.object("error").text("message"), sample.object("limit"));
    let is_stopped = error.is_some() || limit.has("type");
    match reply.trim() {
        "" => {}
        _ if is_stopped => run.answer = Some(reply),
        _ => hand_in(run, reply),
    }
    if let Some(error) = error {
        run.ending = if error.starts_with("CancelledError") { Ending::Cancelled } else { Ending::Error };
        run.ending_detail = Some(clip(&error, 2000));
    } else if let Some(kind) = limit.text("type") {
        run.ending = if kind == "operator" { Ending::Cancelled } else { Ending::Budget };
        run.ending_detail = limit.text("limit").map(|limit| format!("Its {kind} limit was {limit}."));
    }
}

/// As Inspect itself counts them. A score made of several values is none.
fn value_of(score: &Object) -> Option<f64> {
    let value = score.get("value")?;
    match value.text().as_str() {
        "C" => Some(1.0),
        "P" => Some(0.5),
        "I" | "N" => Some(0.0),
        text => match text.to_lowercase().as_str() {
            "true" | "yes" => Some(1.0),
            "false" | "no" => Some(0.0),
            _ => value.number(),
        },
    }
}
