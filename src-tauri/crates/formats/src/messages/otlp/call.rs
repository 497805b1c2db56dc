//! A model call, from its span's attributes or from the request and the response that they hold.

use fathom_trace::{Basis, Charge, Settings, Usage, settings};

use super::attributes::Attributes;
use crate::json::{Json, Object, with_json};
use crate::messages::message::{is_message, plain_text, stop_named, stop_of};
use crate::messages::{Message, Role, ToolResult, parameters};

const REQUESTS: [&str; 3] = ["gcp.vertex.agent.llm_request", "input.value", "mlflow.spanInputs"];
const RESPONSES: [&str; 3] = ["gcp.vertex.agent.llm_response", "output.value", "mlflow.spanOutputs"];

#[derive(Clone)]
pub struct ModelCall {
    /// The model that was asked for, and the request's parameters.
    pub settings: Settings,
    pub input: Vec<Message>,
    pub output: Message,
}

impl ModelCall {
    pub fn read(attributes: &Attributes, events: &[Object]) -> Self {
        let listed = |lists: [&str; 3], raw: [&str; 3], role| {
            let lists = lists.into_iter().filter_map(|name| attributes.list(name));
            let mut texts =
                lists.chain(raw.iter().filter_map(|name| attributes.first(&[name])).map(Into::into));
            texts.find_map(|text| Some(messages(&text, role)).filter(|messages| !messages.is_empty()))
        };
        let (told, chosen) = of_events(events);
        let inputs = ["llm.input_messages", "gen_ai.input.messages", "gen_ai.prompt"];
        let mut input = listed(inputs, REQUESTS, Role::User).unwrap_or(told);
        if let Some(instructions) = attributes.first(&["gen_ai.system_instructions"]) {
            let mut system = Message::saying(Role::System, String::new());
            with_json(instructions, |parts| system.add_content(parts));
            input.insert(0, system);
        }
        let outputs = ["llm.output_messages", "gen_ai.output.messages", "gen_ai.completion"];
        let output = listed(outputs, RESPONSES, Role::Model).and_then(one_turn).or(chosen);
        let mut output = Message { role: Role::Model, is_part: false, ..output.unwrap_or_default() };
        let reason = attributes.first(&["llm.finish_reason", "gen_ai.response.finish_reasons"]);
        let reason =
            reason.map(|text| with_json(text, |it| it.items().next().map_or(text.into(), Json::text)));
        let response = attributes.first(&RESPONSES).unwrap_or_default();
        let step = &mut output.step;
        step.stop = step.stop.or_else(|| match reason {
            Some(reason) => stop_named(&reason),
            None => messages(response, Role::Model).first()?.step.stop,
        });
        (step.usage, step.charge) = spending(attributes, response);
        Self { settings: settings_of(attributes), input, output }
    }

    pub fn model(&self) -> Option<&str> {
        self.settings.value(settings::MODEL)
    }

    /// Takes what only a span around it knows. Its words and tokens are this call's only if it `is_alone` there.
    pub fn fill_from(&mut self, outer: &Self, is_alone: bool) {
        self.settings.offer_all(&outer.settings);
        if !is_alone {
            return;
        }
        let (step, other) = (&mut self.output.step, &outer.output.step);
        step.stop = step.stop.or(other.stop);
        if step.usage.is_none() {
            (step.usage, step.charge) = (other.usage, other.charge);
        }
        if self.input.is_empty() {
            self.input.clone_from(&outer.input);
        }
        if self.output.is_empty() {
            self.output = Message { step: std::mem::take(&mut self.output.step), ..outer.output.clone() };
        }
    }
}

/// The first choice, whose reasoning, words and calls may each be listed apart.
fn one_turn(listed: Vec<Message>) -> Option<Message> {
    let mut listed = listed.into_iter();
    let mut turn = listed.next()?;
    for part in listed {
        if turn.text.is_empty() || part.text.is_empty() || turn.is_part {
            turn.absorb(part);
        }
    }
    Some(turn)
}

fn settings_of(attributes: &Attributes) -> Settings {
    let mut held = Settings::default();
    let offer_model = |held: &mut Settings, name: Option<&str>| {
        name.filter(|it| !it.is_empty())
            .into_iter()
            .for_each(|it| held.offer(settings::MODEL, it, Basis::Log));
    };
    // A call that fails has only the name that was asked for, so that one names the condition.
    offer_model(&mut held, attributes.first(&["llm.request.model_name", "gen_ai.request.model"]));
    parameters::offer_named(&mut held, |name| {
        Some(attributes.first(&[&format!("gen_ai.request.{name}")])?.into())
    });
    let names = ["llm.invocation_parameters", "invocation_params"].into_iter().chain(REQUESTS);
    for text in names.filter_map(|name| attributes.first(&[name])) {
        with_json(text, |request| {
            let request = request.object();
            offer_model(&mut held, request.string(&["model", "model_name"]).as_deref());
            parameters::offer_request(&mut held, &request);
        });
    }
    let others = ["llm.model_name", "gen_ai.response.model", "mlflow.llm.model", "model"];
    offer_model(&mut held, attributes.first(&others));
    // MLflow copies a request's parameters to attributes of their own.
    parameters::offer_named(&mut held, |name| Some(attributes.first(&[name])?.into()));
    held
}

fn spending(attributes: &Attributes, response: &str) -> (Option<Usage>, Charge) {
    let member = |name, members: &[&str]| {
        with_json(attributes.first(&[name])?, |it| it.object().first(members)?.number())
    };
    let count = |names: &[&str], of_mlflow| {
        attributes.count(names).or_else(|| Some(member("mlflow.chat.tokenUsage", &[of_mlflow])? as u64))
    };
    let sent = count(
        &["llm.token_count.prompt", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"],
        "input_tokens",
    );
    let written = count(
        &["llm.token_count.completion", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"],
        "output_tokens",
    );
    let cached = count(
        &[
            "llm.token_count.prompt_details.cache_read",
            "gen_ai.usage.cache_read.input_tokens",
            "gen_ai.usage.cache_read_input_tokens",
            "gen_ai.usage.input_tokens.cached",
        ],
        "cache_read_input_tokens",
    );
    let stored = count(
        &[
            "llm.token_count.prompt_details.cache_write",
            "gen_ai.usage.cache_creation.input_tokens",
            "gen_ai.usage.cache_creation_input_tokens",
        ],
        "cache_creation_input_tokens",
    );
    // The conventions count the cache within the input, but some libraries pass on Anthropic's count without it.
    let in_cache = cached.unwrap_or_default().saturating_add(stored.unwrap_or_default());
    let sent = sent.map(|sent| if sent < in_cache { sent.saturating_add(in_cache) } else { sent });
    let usage = sent.filter(|sent| *sent > 0).zip(written).map(|(input, output)| Usage { input, output });
    let (own_usage, own_charge) = with_json(response, |response| {
        let own = response.object().first(&["usage", "usage_metadata"]).map(Json::object).unwrap_or_default();
        (own.usage(), own.charge())
    });
    let dollars =
        attributes.first(&["llm.cost.total", "gen_ai.usage.cost"]).and_then(|cost| cost.parse().ok());
    let dollars = dollars.or_else(|| member("mlflow.llm.cost", &["total_cost"])).or(own_charge.dollars);
    (usage.or(own_usage), Charge::logged(dollars, cached.or(Some(own_charge.cached))))
}

/// A list of messages, a provider's request or response, or plain words in `role`.
fn messages(text: &str, role: Role) -> Vec<Message> {
    let lists: &[_] = match role {
        Role::Model => &["choices", "candidates", "generations", "output", "messages"],
        _ => &["messages", "contents", "input", "prompt", "prompts"],
    };
    with_json(text, |value| {
        let object = value.object();
        let system = object.first(&["system", "instructions"]).filter(|_| role != Role::Model);
        let mut all = Vec::from_iter(system.map(|words| Message::saying(Role::System, plain_text(words))));
        match object.first(lists) {
            Some(list) if list.is_array() => all.extend(listed(list, role)),
            Some(one) => all.push(message(one, role)),
            None if value.items().next().is_some_and(|it| it.written.starts_with(['{', '[', '"'])) => {
                all.extend(listed(value, role));
            }
            None if object.has("content") => all.push(message(value, role)),
            None if ["", "{}", "[]"].contains(&value.written) => {}
            None => all.push(Message::saying(role, text.into())),
        }
        if let Some(first) = all.first_mut() {
            first.step.stop = first.step.stop.or_else(|| stop_of(&object));
        }
        all
    })
}

/// LangChain has a list for each prompt of a batch.
fn listed(list: Json, role: Role) -> Vec<Message> {
    let list = list.items().next().filter(|first| first.is_array()).unwrap_or(list);
    list.items().map(|value| message(value, role)).collect()
}

/// A message, or the choice that holds one.
fn message(value: Json, role: Role) -> Message {
    let object = value.object();
    let inner = object.get("message").or(object.get("content").filter(|it| is_message(&it.object())));
    let words =
        Some(value).filter(|it| !it.is_object()).or(object.get("text").filter(|_| !is_message(&object)));
    let mut message = match (inner, words) {
        (Some(inner), _) => Message::read(&inner.object()),
        (None, Some(words)) => Message::saying(role, words.text()),
        (None, None) => Message::read(&object),
    };
    message.step.stop = message.step.stop.or_else(|| stop_of(&object));
    message
}

/// Before version 1.37 of the GenAI conventions, each message was an event.
fn of_events(events: &[Object]) -> (Vec<Message>, Option<Message>) {
    let (mut input, mut output) = (Vec::new(), None);
    for event in events {
        let role = match event.text("name").as_deref() {
            Some("gen_ai.system.message") => Role::System,
            Some("gen_ai.user.message") => Role::User,
            Some("gen_ai.assistant.message" | "gen_ai.choice") => Role::Model,
            Some("gen_ai.tool.message") => Role::Tool,
            _ => continue,
        };
        let attributes = Attributes::of(event);
        let body = attributes.first(&["gen_ai.event.content", "content", "message"]).unwrap_or_default();
        let mut message = Message::saying(role, String::new());
        with_json(body, |value| match value.is_object() {
            true => {
                message = Message { role, ..messages(&format!("[{body}]"), role).pop().unwrap_or_default() }
            }
            false if value.items().next().is_some_and(Json::is_object) => message.add_content(value),
            false => message.text = body.into(),
        });
        if role == Role::Tool && message.results.is_empty() {
            message
                .results
                .push(ToolResult { text: std::mem::take(&mut message.text), ..ToolResult::default() });
        }
        message.step.stop = message.step.stop.or(attributes.first(&["finish_reason"]).and_then(stop_named));
        match event.says("name", "gen_ai.choice") {
            true => output = output.or(Some(message)),
            false => input.push(message),
        }
    }
    (input, output)
}
