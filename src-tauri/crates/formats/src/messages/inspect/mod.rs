//! Inspect's logs: the evaluation's description, then its samples. An `.eval` archive is joined into that form.

mod calls;
mod events;
mod scores;
mod setup;
mod transcript;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::clip;
use fathom_trace::text::pattern;
use fathom_trace::{Basis, Ending, EntryKind, Expected, Fields, Run, Settings, settings};
use regex::Regex;

use super::Message;
use super::config::Group;
use super::scale::{Logged, Scale};
use crate::agents::hand_in;
use crate::fields::fields_of;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::record::{Format, Reader, Record, Sink};
use crate::table::columns::is_among;
use events::reply_of;
use scores::{Headline, Mark};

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
    task_id: Option<String>,
    dataset: Option<String>,
    settings: Settings,
    fields: Fields,
    headline: Headline,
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
            self.read_heading(object, item.header.map_or(&Object::default(), |log| log.object));
        } else if object.has("id") && object.has("epoch") {
            let (mark, mut logged) = (self.headline.mark(object), Logged::default());
            let mut record = self.sample(item, object);
            match mark {
                Mark::Score(score) => logged.score = Some(score),
                Mark::Grade(grade) => self.scale.meet_grade(&grade, item.line, sink),
                Mark::LeftOut(reason) => record.leave_out(&reason),
                Mark::Unknown => {}
            }
            return self.scale.push(record, logged, item.line, sink);
        } else {
            sink.problem(item.line, "it is not an Inspect sample, as the others in this file are".into());
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        if let Some(problem) = self.headline.disagreement().filter(|_| self.scale.is_plain()) {
            sink.problem(1, problem);
        }
        self.scale.finish(sink)
    }
}

impl Inspect {
    /// A damaged `log` has nothing but its heading.
    fn read_heading(&mut self, heading: &Object, log: &Object) {
        self.name =
            ["task_id", "run_id", "created"].map(|name| heading.text(name).unwrap_or_default()).join("\0");
        self.task_id = heading.string(&["task_id"]);
        self.dataset = heading.object("dataset").string(&["name"]).or_else(|| heading.string(&["task"]));
        self.settings = setup::settings(heading, &log.object("plan"));
        self.fields = fields_of(&heading.object("metadata").0, "eval.");
        self.headline = Headline::of(heading, &log.object("results"));
        Group("eval", &mut self.settings)
            .set("graded_by", self.headline.scorer.as_deref().unwrap_or_default());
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
        let target =
            sample.get("target").filter(|it| it.text().trim() != if it.is_array() { "[]" } else { "" });
        run.sample.expected = target
            .map(|it| if it.is_array() { Expected::any_of(it.text()) } else { Expected::new(it.text()) });
        run.seconds = sample.seconds("total_time").or(run.seconds);
        read_ending(sample, &mut run);
        let is_field = |(name, value): &&(String, Json)| {
            name == "metadata"
                || !(value.is_object() || is_among(name, "id epoch input target uuid total_time"))
        };
        run.fields = self.fields.clone();
        run.fields.extend(fields_of(sample.0.iter().filter(is_field), ""));
        self.headline.keep_all(sample, &mut run);
        let record = Record::new(EntryKind::Log, run, item, format!("inspect\0{identity}"));
        Record { head: self.head.clone(), random_name: self.task_id.clone(), ..record }
    }
}

fn read_ending(sample: &Object, run: &mut Run) {
    let output = sample.object("output");
    let reply = output.string(&["completion"]).unwrap_or_else(|| Message::read(&reply_of(&output)).text);
    let (_, reply) = fathom_trace::thinking::split(&reply);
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
