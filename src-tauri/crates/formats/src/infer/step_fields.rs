//! What the fields of a step, or of each kind of event, mean.

use std::collections::BTreeMap;

use fathom_trace::{Mapping, Paths, Role};

use super::amounts::seconds_fit;
use super::draft::Draft;
use super::table::{Column, Kind, Table};
use crate::json::Json;
use crate::leaves::is_within;
use crate::messages::is_message;
use crate::table::columns::is_among;
use crate::words::{self, Name, any_among};

/// What part of a step an event is, by the name of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Message,
    Code,
    Output,
    Call,
    Answer,
    Other,
}

impl Part {
    fn of(kind: &str) -> Self {
        let words = words::words(kind);
        let has = |names| any_among(&words, names);
        let is_of_a_tool = has(words::CODE) || has(words::TOOL) || has("exec execute execution repl");
        match () {
            _ if has(words::SUB_CALL) && !has("start request") => Self::Call,
            _ if has("final answer submit") => Self::Answer,
            _ if has(words::OUTPUT) && !has("model llm assistant agent run")
                || (is_of_a_tool && has("end response")) =>
            {
                Self::Output
            }
            _ if is_of_a_tool => Self::Code,
            _ if has("request start user system human prompt run session") => Self::Other,
            _ if has(words::MESSAGE)
                || has(words::THOUGHT)
                || has(words::STEP)
                || has("model llm agent ai") =>
            {
                Self::Message
            }
            _ => Self::Other,
        }
    }
}

fn holds_text(column: &Column) -> bool {
    column.is_empty()
        || column.share(|cell| cell.is_quoted || matches!(cell.kind, Kind::Text | Kind::List)) > 0.3
        || column.name.has("stdout output observation observed")
}

fn is_of_a_call(name: &Name) -> bool {
    name.is_under(words::SUB_CALL) || (name.is_under("llm lm") && name.is_under("calls queries"))
}

/// How well a field fits each role in a step.
fn fit(role: Role, column: &Column, part: Option<Part>) -> Option<i32> {
    let name = &column.name;
    let is_text =
        holds_text(column) && !name.is_about_a_text() && !column.is_mostly(&[Kind::Object, Kind::Truth]);
    let is_the_models = name.has("model llm lm assistant agent raw") || name.is_under("model llm assistant");
    let is_body = name.is_only(&["content text data value message payload body response result"])
        && name.outer.iter().all(|it| is_among(it, "data payload details content observation result event"));
    let is_call = is_of_a_call(name) || part == Some(Part::Call);
    let is_output = name.has(words::OUTPUT)
        || (name.is_under(words::OUTPUT) && is_body)
        || (name.has("response") && name.has(words::TOOL));
    let is_error = name.has("stderr") || name.has(words::ERROR);
    let is_arguments = name.has(words::ARGUMENTS)
        && (name.has("tool action function")
            || name.is_under("tool action function")
            || name.is_only(&["args arguments"])
            || part == Some(Part::Code));
    let worth = match role {
        Role::CallReply
            if is_call && is_text && (name.has("response reply answer completion") || is_output) =>
        {
            60
        }
        Role::CallPrompt if is_call && is_text && name.has(words::PROMPT) => 60,
        _ if is_call => return None,
        Role::StepError if is_error && is_text => {
            if name.has("stderr") {
                70
            } else {
                60
            }
        }
        // An error may be an object.
        Role::StepError if is_text && name.is_under(words::ERROR) && name.has("traceback message msg") => {
            if name.has("traceback") {
                65
            } else {
                62
            }
        }
        _ if is_error => return None,
        Role::StepAnswer if is_text && name.has("final") && name.has("answer") => 70,
        Role::StepAnswer
            if is_text
                && (part == Some(Part::Answer) || name.is_under("submission"))
                && (is_body || name.has("answer")) =>
        {
            60
        }
        Role::StepCode
            if name.has(words::CODE)
                && is_text
                && !is_output
                && !name.has("name exit return")
                && !is_arguments =>
        {
            if name.has("action actions act") {
                50
            } else {
                80
            }
        }
        Role::StepCode
            if is_arguments && !name.is_about_a_text() && part.is_none_or(|it| it == Part::Code) =>
        {
            60
        }
        Role::StepCode if name.is_only(&["action"]) && column.is_mostly(&[Kind::Object]) => 45,
        Role::StepCode if part == Some(Part::Code) && is_body && is_text => 30,
        Role::StepTool if is_text && !column.is_prose() && part.is_none_or(|it| it == Part::Code) => {
            let is_named = name.is_only(&[words::TOOL, "name action used"])
                && (name.has(words::TOOL) || name.has("action"));
            let is_its_name =
                name.is_only(&["name"]) && (name.is_under("tool function action") || part.is_some());
            if is_named || is_its_name { 60 } else { return None }
        }
        Role::StepOutput
            if is_output
                && !is_the_models
                && !name.is_about_a_text()
                && !column.is_mostly(&[Kind::Truth]) =>
        {
            let worth = if name.has("stdout") {
                90
            } else if name.has("observation observed obs") {
                75
            } else {
                60
            };
            worth - if column.is_mostly(&[Kind::Object]) { 25 } else { 0 }
        }
        Role::StepOutput if part == Some(Part::Output) && is_body && is_text => 40,
        _ if part.is_some_and(|it| it != Part::Message) && is_body => return None,
        Role::StepThinking if name.has(words::THOUGHT) && is_text => 60,
        Role::StepMessage if is_text && is_the_models && (name.has(words::MESSAGE) || name.has("output")) => {
            80
        }
        Role::StepMessage
            if is_text
                && name.has(words::MESSAGE)
                && !is_output
                && !name.has("user system input prompt question query") =>
        {
            if name.has("response reply") {
                70
            } else {
                55
            }
        }
        Role::StepSeconds => seconds_fit(column)?,
        _ => return None,
    };
    Some(worth)
}

/// The roles within records of one kind.
pub fn roles_in(table: &Table, part: Option<Part>) -> BTreeMap<Role, Vec<String>> {
    let mut draft = Draft { table, mapping: Mapping::default(), doubts: Vec::new() };
    let roles = [
        Role::CallReply,
        Role::CallPrompt,
        Role::StepAnswer,
        Role::StepCode,
        Role::StepTool,
        Role::StepOutput,
        Role::StepMessage,
        Role::StepThinking,
        Role::StepError,
        Role::StepSeconds,
    ];
    for role in roles {
        let is_taken =
            |column: &Column| draft.mapping.assigned().any(|(_, path)| is_within(&column.path, path));
        let mut fits = draft.ranked(|column| fit(role, column, part).filter(|_| !is_taken(column)));
        fits.sort_by_key(|(column, worth)| column.is_empty() && *worth < 60);
        if role == Role::StepError {
            draft
                .mapping
                .set(role, Paths(fits.iter().take(3).map(|(column, _)| column.path.clone()).collect()));
        }
        draft.assign(role, &fits);
    }
    // A step that has nothing but calls to a model is what those replied.
    if part.is_none()
        && [Role::StepMessage, Role::StepCode, Role::StepTool].iter().all(|role| !draft.mapping.has(*role))
    {
        let is_a_reply = |name: &Name| {
            name.has(words::MESSAGE)
                && (name.has("response reply completion") || name.is_under("out output response"))
        };
        let replies = [Role::CallReply, Role::CallPrompt].map(|role| draft.mapping.roles.remove(&role));
        let found = table
            .own()
            .find(|it| is_of_a_call(&it.name) && is_a_reply(&it.name) && it.is_mostly(&[Kind::Text]));
        match found {
            Some(column) => draft.mapping.set(Role::StepMessage, Paths::one(&column.path)),
            None => draft.mapping.roles.extend(
                [Role::CallReply, Role::CallPrompt]
                    .into_iter()
                    .zip(replies)
                    .filter_map(|(role, it)| Some((role, it?))),
            ),
        }
    }
    let code = draft.column(Role::StepCode).map(|column| &column.name);
    let mut roles: BTreeMap<_, Vec<_>> = BTreeMap::new();
    draft.mapping.assigned().for_each(|(role, path)| roles.entry(role).or_default().push(path.to_owned()));
    // Code in a language is run as it stands, whatever the tool is called.
    if code.is_some_and(|name| name.has("code python script program cell")) {
        roles.remove(&Role::StepTool);
    }
    let acts = roles.contains_key(&Role::StepCode) || roles.contains_key(&Role::StepTool);
    let is_only_output =
        roles.get(&Role::StepOutput).is_some_and(|paths| Name::of(&paths[0]).is_only(&["output"]));
    let said = match () {
        _ if roles.contains_key(&Role::StepMessage) => None,
        _ if !acts && is_only_output && part.is_none() => roles.remove(&Role::StepOutput),
        _ => roles.remove(&Role::StepThinking),
    };
    roles.extend(said.map(|paths| (Role::StepMessage, paths)));
    roles
}

/// The roles of events, where each kind of them is only a part of a step.
pub fn roles_by_kind(table: &Table) -> Option<BTreeMap<Role, Vec<String>>> {
    let is_kind = |column: &&Column| {
        column.name.depth == 0
            && column.name.has(words::KIND)
            && column.name.is_only(&[words::KIND, words::STEP, "name"])
    };
    let kinds = table
        .own()
        .filter(is_kind)
        .find(|column| column.is_mostly(&[Kind::Text]) && column.distinct() > 1)?;
    let (mut roles, mut has_silent_kind): (BTreeMap<_, Vec<_>>, _) = (BTreeMap::new(), false);
    for rows in table.group(|row| kinds.text(row)) {
        let (kind, own) = (kinds.text(rows[0])?, table.only(&rows));
        let part = Part::of(kind);
        let mut found = match chat_column(&own) {
            Some(column) => BTreeMap::from([(Role::StepChat, vec![column.path.clone()])]),
            None if part == Part::Other => BTreeMap::new(),
            None => roles_in(&own, Some(part)),
        };
        // A field called `content` is the model's only in an event that is the model's.
        let is_the_models = |column: &Column| fit(Role::StepMessage, column, None) >= Some(70);
        let speaks = found.contains_key(&Role::StepMessage)
            || (![Part::Call, Part::Output].contains(&part) && own.own().any(is_the_models));
        has_silent_kind |= !speaks;
        found.retain(|role, _| match part {
            Part::Answer => [Role::StepAnswer, Role::StepChat].contains(role),
            Part::Output => [Role::StepOutput, Role::StepError, Role::StepChat].contains(role),
            Part::Call => [Role::CallPrompt, Role::CallReply].contains(role),
            _ => true,
        });
        for (role, paths) in found {
            roles.entry(role).or_default().extend(paths.into_iter().map(|path| format!("{kind}.{path}")));
        }
    }
    if roles.contains_key(&Role::StepChat) {
        roles.retain(|role, _| *role == Role::StepChat);
    }
    // Where an event of its own holds the code, a turn's list of tool calls only repeats it.
    for role in [Role::StepCode, Role::StepTool] {
        let has_code_events = kinds.filled().any(|cell| Part::of(&cell.text) == Part::Code);
        let is_kept = |path: &String| {
            !has_code_events || Part::of(path.split('.').next().unwrap_or_default()) == Part::Code
        };
        roles.entry(role).or_default().retain(is_kept);
    }
    roles.retain(|_, paths| !paths.is_empty());
    let has_steps =
        [Role::StepMessage, Role::StepChat, Role::StepCode].iter().any(|role| roles.contains_key(role));
    roles.insert(Role::StepKind, vec![kinds.path.clone()]);
    (has_silent_kind && has_steps).then_some(roles)
}

pub fn chat_column(table: &Table) -> Option<&Column> {
    let is_chat = |text: &str| is_message(&Json::new(text, text).object());
    table.own().find(|column| {
        column.name.depth == 0 && column.share(|cell| cell.kind == Kind::Object && is_chat(&cell.text)) > 0.8
    })
}
