//! Turns what a mapping finds into records.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::{Content, EntryKind, Mapping, Reading, Recorded, Role, Run};

use super::ending;
use super::grouped::Groups;
use super::locate::{LocatedRun, Visitor, Walk};
use super::roles::{Roles, closing_question};
use super::steps::{Steps, likeliest_step, prompt_of, under_kind};
use crate::agents::{Agent, Agents, adopt, call_holding};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::leaves::{self, ABOVE, FILE, FOLDER, Leaf, Leaves, Lists};
use crate::limits::{MAX_LEVEL, TOO_WIDE, too_deep};
use crate::messages::chat;
use crate::record::{Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table::known::{self, RowIdentity};
use crate::{dspy, names};

pub struct Mapped {
    reading: Reading,
    /// The names of the file and of its folder, if the mapping asks for them.
    of_path: Vec<Leaf<'static>>,
    /// The text is one run's own object, after the object that holds it if that is needed.
    is_one_record: bool,
    enclosing: Option<String>,
    groups: Groups,
    /// Runs that name their parents.
    agents: Agents,
    /// The line of the first record that had more values than the limit.
    first_cut: Option<u64>,
}

impl Mapped {
    pub fn new(reading: Reading, path: &str, is_one_record: bool) -> Self {
        let [folder, stem] = names::folder_and_stem(path);
        let mut of_path = vec![Leaf::of_text(FILE, stem), Leaf::of_text(FOLDER, folder)];
        of_path.retain(|leaf| reading.mapping.columns().any(|path| path == leaf.name));
        let (enclosing, groups, agents) = Default::default();
        Self { reading, of_path, is_one_record, enclosing, groups, agents, first_cut: None }
    }

    fn kind(&self) -> EntryKind {
        match self.reading.content {
            Content::Logs | Content::Chats => EntryKind::Log,
            Content::Dataset => EntryKind::Sample,
            _ => EntryKind::Row,
        }
    }

    fn close_agents(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let records = std::mem::take(&mut self.agents).into_records(sink);
        records.into_iter().try_for_each(|record| sink.record(record))
    }
}

impl Reader for Mapped {
    fn format(&self) -> Format {
        super::format_of(self.reading.content)
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let mapping = &self.reading.mapping;
        if mapping.records_are_steps() {
            self.groups.push(mapping, item);
            return Continue(());
        }
        if self.is_one_record
            && needs_enclosing(mapping)
            && self.enclosing.is_none()
            && item.object().is_some()
        {
            self.enclosing = Some(item.written.to_owned());
            return Continue(());
        }
        let (paths, enclosing) = (mapping.run_paths().to_vec(), self.enclosing.take().unwrap_or_default());
        let valid = crate::json::without_non_finite(&enclosing);
        let enclosing = Json::new(&valid, &enclosing).object();
        let is_reached = self.is_one_record || item.header.is_some();
        let paths = if is_reached { Vec::new() } else { Vec::from_iter(paths.iter().map(String::as_str)) };
        let mut visit =
            Visit { mapped: self, item, sink, count: 0, line: item.line, counted: 0, header: None };
        let mut walk = Walk::default();
        match item.object() {
            Some(object) => {
                let enclosing = item
                    .header
                    .map(|header| header.object)
                    .or(Some(&enclosing).filter(|it| !it.0.is_empty()));
                enclosing.into_iter().for_each(|enclosing| walk.enter(enclosing, enclosing.0.iter()));
                walk.reach(object, None, &paths, true, &mut visit)?;
            }
            None => {
                let leaves = Leaves { own: leaves::of_item(item, Lists::Numbered), above: &[] };
                visit.run(LocatedRun {
                    leaves,
                    object: None,
                    written: None,
                    ancestors: &[],
                    is_listed: true,
                    keys: Vec::new(),
                    is_cut: leaves::is_too_wide(item),
                })?;
            }
        }
        if visit.count == 0 && !paths.is_empty() {
            sink.problem(item.line, format!("it has no runs under “{}”", paths.join("” or “")));
        }
        // Ids within one document say nothing of another's.
        if paths.is_empty() { Continue(()) } else { self.close_agents(sink) }
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let mapping = &self.reading.mapping;
        for group in std::mem::take(&mut self.groups).all {
            self.first_cut = self.first_cut.or(group.is_cut.then_some(group.line));
            if !group.has_step() {
                sink.problem(group.line, "these records hold no step, and are not read as a run".into());
                continue;
            }
            let own = group.leaves(mapping).into_iter().chain(self.of_path.iter().cloned()).collect();
            let (leaves, mut problems) = (Leaves { own, above: &[] }, Vec::new());
            let mut record = Record::at(EntryKind::Log, group.steps.finish(), group.head, group.body);
            record.identity = group.identity;
            complete(
                &mut record,
                Roles { mapping, leaves: &leaves, separator: group.separator, problems: &mut problems },
            );
            problems.into_iter().for_each(|problem| sink.problem(group.line, problem));
            sink.record(record)?;
        }
        self.first_cut.into_iter().for_each(|line| sink.problem(line, TOO_WIDE.into()));
        self.close_agents(sink)
    }
}

/// A run's context is read again from its source, and may stand in the object that holds it.
fn needs_enclosing(mapping: &Mapping) -> bool {
    let is_above = mapping.paths(Role::Context).iter().any(|path| path.starts_with(ABOVE));
    is_above && !mapping.run_paths().is_empty()
}

/// Whether the known names make a result row of an item, though it holds other runs.
fn is_a_row(item: &Item) -> bool {
    let is_result = |object| known::is_result(&Row::of_scalars(object));
    item.object().is_none_or(is_result) && known::is_result(item.row())
}

fn complete(record: &mut Record, mut roles: Roles) {
    let (run, mapping) = (&mut record.run, roles.mapping);
    roles.read_sample(&mut run.sample);
    roles.read_outcome(run);
    roles.read_settings(run);
    run.fields = roles.fields();
    (record.log_name, record.run_id) = (roles.id(Role::Log), roles.id(Role::RunId));
    ending::read_stated(run);
    set_recorded(run, recorded(mapping));
    record.omits_answer =
        mapping.has(Role::Steps) && !mapping.has(Role::Answer) && !mapping.has(Role::StepAnswer);
    record.has_own_steps = mapping.has(Role::StepMessage);
}

fn recorded(mapping: &Mapping) -> Recorded {
    let has = |roles: &[Role]| roles.iter().any(|role| mapping.has(*role));
    let nesting = has(&[Role::Children, Role::StepChildren, Role::Parent, Role::StepDepth]);
    Recorded {
        code: has(&[Role::StepCode, Role::StepTool]),
        output: has(&[Role::StepOutput]),
        sub_calls: nesting || has(&[Role::CallReply]),
        nesting,
        context: has(&[Role::Context]),
        prompts: false,
        submit: has(&[Role::StepAnswer]),
    }
}

/// Chat messages have been read by their own reader, which has said what they record.
fn set_recorded(run: &mut Run, recorded: Recorded) {
    if run.recorded == Recorded::default() && !run.steps.is_empty() {
        run.recorded = recorded;
    }
    let calls = run.steps.iter_mut().flat_map(|step| &mut step.cells).flat_map(|cell| &mut cell.calls);
    calls.filter_map(|call| call.nested.as_mut()).for_each(|nested| set_recorded(nested, recorded));
}

/// The visit to one record of the file, which may hold many runs.
struct Visit<'v, 'a> {
    mapped: &'v mut Mapped,
    item: &'v Item<'a>,
    sink: &'v mut dyn Sink,
    count: usize,
    line: u64,
    /// How much of the item has had its line breaks counted.
    counted: usize,
    /// The known settings of the item, if it is the header of a list.
    header: Option<Row>,
}

impl<'a> Visitor<'a> for Visit<'_, '_> {
    fn run(&mut self, found: LocatedRun<'a, '_>) -> ControlFlow<()> {
        found.written.into_iter().for_each(|written| self.count_lines_to(written));
        let arms = self.mapped.reading.mapping.arms.clone().unwrap_or_default();
        found.each_arm(&arms, &mut |found| self.read(found))
    }

    fn non_object(&mut self, value: Json<'a>) {
        self.count_lines_to(value.written);
        self.sink.problem(self.line, "it is not a JSON object".into());
    }
}

impl Visit<'_, '_> {
    fn count_lines_to(&mut self, part: &str) {
        let start = (part.as_ptr() as usize - self.item.written.as_ptr() as usize).max(self.counted);
        self.line +=
            memchr::memchr_iter(b'\n', &self.item.written.as_bytes()[self.counted..start]).count() as u64;
        self.counted = start;
    }

    fn read(&mut self, mut found: LocatedRun) -> ControlFlow<()> {
        self.count += 1;
        self.mapped.first_cut = self.mapped.first_cut.or(found.is_cut.then_some(self.line));
        found.leaves.own.extend(self.mapped.of_path.iter().cloned());
        let mut problems = Vec::new();
        let record = self.record(&found, &mut problems);
        problems.into_iter().for_each(|problem| self.sink.problem(self.line, problem));
        let Some(mut record) = record else { return Continue(()) };
        let mapping = &self.mapped.reading.mapping;
        if !mapping.has(Role::Parent) {
            return self.sink.record(record);
        }
        let (leaves, agents) = (&found.leaves, &mut self.mapped.agents);
        let parent = leaves.text(mapping.paths(Role::Parent)).map(|parent| {
            let step = agents.get(&parent).map_or(0, |it| likeliest_step(&mut it.record.run, &record.run));
            (parent, step)
        });
        let id = leaves.text(mapping.paths(Role::Node)).unwrap_or_else(|| self.count.to_string());
        record.body = self.item.range.clone();
        record.identity = record.row.take().map_or(record.identity, |row| row.content);
        agents.add(id, Agent { prompt: prompt_of(&record.run), record, line: self.line, parent });
        Continue(())
    }

    fn record(&mut self, found: &LocatedRun, problems: &mut Vec<String>) -> Option<Record> {
        let (item, kind, separator) = (self.item, self.mapped.kind(), self.item.separator());
        let body = found.written.map_or(item.range.clone(), |written| item.bytes_of(written));
        let mapping = &self.mapped.reading.mapping;
        let head = if needs_enclosing(mapping) && found.written.is_some() { &item.range } else { &item.head };
        let mut record =
            Record { is_flat: separator.is_some(), ..Record::at(kind, Run::default(), head.clone(), body) };
        let roles = Roles { mapping, leaves: &found.leaves, separator, problems };
        let own_row = found.object.filter(|_| found.written.is_some()).map(Row::of_object);
        let row = own_row.as_ref().unwrap_or_else(|| item.row());
        if kind == EntryKind::Sample {
            let sample = &mut record.run.sample;
            roles.read_sample(sample);
            sample.question =
                sample.question.take().or_else(|| closing_question(&sample.context.as_ref()?.text));
            if sample.question.is_none() && sample.context.is_none() {
                problems.push("it is not a sample, as the others in this file are".into());
                return None;
            }
            (record.run.fields, record.identity) = (roles.fields(), row.identity());
            return Some(record);
        }
        if !roles.is_a_run() {
            problems.push(format!("it has no answer, score or steps (fields: {})", row.names(8)));
            return None;
        }
        if roles.is_a_note() {
            problems.push("it is a total or a note, and not a run".into());
            return None;
        }
        let mut logged = Logged { mapping, item, problems, is_cut: false };
        let identity;
        (record.run, identity) = logged.run(&found.leaves, found.object, 0);
        self.mapped.first_cut = self.mapped.first_cut.or(logged.is_cut.then_some(self.line));
        complete(&mut record, Roles { mapping, leaves: &found.leaves, separator, problems });
        let is_in_a_top_list = found.is_listed && found.ancestors.len() <= 1;
        match identity {
            Some(identity) if is_in_a_top_list => record.identity = identity,
            _ => {
                let header = found
                    .ancestors
                    .first()
                    .map(|it| &*self.header.get_or_insert_with(|| known::settings_in(it)));
                let mut identity = RowIdentity::of(row, header);
                if !is_in_a_top_list {
                    let ancestors = found.ancestors.last().map(Object::scalars).filter(|_| !found.is_listed);
                    identity.content +=
                        &format!("\0{}\0{}", found.keys.join("\0"), ancestors.unwrap_or_default());
                    identity.said[1].clone_from(&identity.content);
                }
                record.row = Some(identity);
            }
        }
        let is_a_part = found.written.is_some() || !found.keys.is_empty();
        if self.count == 1 && is_a_part && is_a_row(item) {
            record.former = Some(RowIdentity::of(item.row(), None));
        }
        Some(record)
    }
}

/// Reads steps, and the runs nested in them.
struct Logged<'l, 'a> {
    mapping: &'l Mapping,
    item: &'l Item<'a>,
    problems: &'l mut Vec<String>,
    /// The limit has left out some values of a step or a nested run.
    is_cut: bool,
}

impl Logged<'_, '_> {
    /// Also gives what its id is made from, where its steps have a known form.
    fn run(&mut self, leaves: &Leaves, object: Option<&Object>, level: usize) -> (Run, Option<String>) {
        let mapping = self.mapping;
        let Some((list, object)) = leaves.json(mapping.paths(Role::Steps)).zip(object) else {
            return (Run::default(), None);
        };
        if chat::holds_messages(&list) {
            let (run, identity) = chat::transcript(self.item, object, Some(list));
            return (run, chat::holds_plain_messages(&list).then_some(identity));
        }
        let mut steps = Steps::default();
        for (own, written) in leaves::steps_in(list) {
            let at = self.item.range_of(written);
            let leaves = under_kind(mapping, self.leaves(&own, Lists::Repeated));
            steps.push(mapping, &leaves, Some(&own), at);
            self.nested(&leaves, Role::StepChildren, level)
                .into_iter()
                .for_each(|nested| steps.adopt(nested));
        }
        let mut run = steps.finish();
        for nested in self.nested(leaves, Role::Children, level) {
            let step = likeliest_step(&mut run, &nested);
            adopt(&mut run, step, call_holding(prompt_of(&nested), nested));
        }
        (run, dspy::identity_of_lookalike(object, list))
    }

    fn leaves<'o>(&mut self, object: &Object<'o>, lists: Lists) -> Vec<Leaf<'o>> {
        let (leaves, is_cut) = leaves::within_limit(&object.0, "", lists);
        self.is_cut |= is_cut;
        leaves
    }

    fn nested(&mut self, leaves: &Leaves, role: Role, level: usize) -> Vec<Run> {
        let Some(held) = leaves.json(self.mapping.paths(role)) else { return Vec::new() };
        let mut children = held.items().chain(Some(held)).filter(|child| child.is_object()).peekable();
        if level >= MAX_LEVEL && children.peek().is_some() {
            self.problems.push(too_deep());
            return Vec::new();
        }
        let read = |child: Json| {
            let object = child.object();
            let leaves = Leaves { own: self.leaves(&object, Lists::Numbered), above: &[] };
            let mut run = self.run(&leaves, Some(&object), level + 1).0;
            let mut roles =
                Roles { mapping: self.mapping, leaves: &leaves, separator: None, problems: self.problems };
            roles.read_sample(&mut run.sample);
            roles.read_outcome(&mut run);
            run
        };
        children.map(read).collect()
    }
}
