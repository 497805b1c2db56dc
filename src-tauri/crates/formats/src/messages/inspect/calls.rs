//! What the event of one model call says. Its messages and long texts are kept apart, once for the sample.

use std::collections::HashMap;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Charge, Run, Stop, SubCall, Usage};
use regex::{Captures, Regex};

use super::events::reply_of;
use crate::clock::clock;
use crate::json::{Json, Object};
use crate::messages::Message;
use crate::messages::helpers::request_in;

pub struct Shared<'a> {
    attachments: HashMap<String, Json<'a>>,
    messages: Vec<Json<'a>>,
}

impl<'a> Shared<'a> {
    pub fn of(sample: &Object<'a>) -> Self {
        let attachments = sample.get("attachments").or_else(|| sample.object("transcript").get("content"));
        Self {
            attachments: attachments.map(Json::object).unwrap_or_default().0.into_iter().collect(),
            messages: sample.object("events_data").items("messages").collect(),
        }
    }

    /// The messages that the model was sent.
    pub fn input(&self, call: &Object<'a>) -> Vec<Json<'a>> {
        let range = |range: Json| {
            let mut ends = range.items().filter_map(Json::count).map(|end| end as usize);
            self.messages.get(ends.next()?..ends.next()?)
        };
        let pooled = call.items("input_refs").filter_map(range).flatten().copied();
        call.items("input").chain(pooled.take(self.messages.len())).collect()
    }

    /// Those of them that follow the model's last turn.
    pub fn news(&self, call: &Object<'a>) -> Vec<Message> {
        let latest = self.input(call).into_iter().rev().map(Json::object);
        let news: Vec<_> = latest.take_while(|message| !message.says("role", "assistant")).collect();
        news.iter().rev().map(|message| self.filled(Message::read(message))).collect()
    }

    pub fn filled(&self, mut message: Message) -> Message {
        static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"attachment://(\w+)"));
        let attached =
            |name: &Captures| self.attachments.get(&name[1]).map_or(name[0].into(), |it| it.text());
        let results = message.results.iter_mut().map(|result| &mut result.text);
        let calls = message.calls.iter_mut().flat_map(|call| call.answer.iter_mut().chain([&mut call.code]));
        for text in results.chain(calls).chain(&mut message.step.thinking).chain([&mut message.text]) {
            if text.contains("attachment://") {
                *text = NAME.replace_all(text, attached).into_owned();
            }
        }
        message
    }

    pub fn reply(&self, call: &Object) -> Message {
        self.filled(Message::read(&reply_of(&call.object("output"))))
    }

    pub fn sub_call(&self, call: &Object<'a>) -> SubCall {
        let (reply, spent) = (self.reply(call), spent_on(call));
        let said = [reply.text].into_iter().chain(reply.calls.into_iter().map(|call| call.code));
        let [started, ended] = ["timestamp", "completed"].map(|name| clock(&call.text(name)?));
        SubCall {
            model: call.string(&["model"]),
            prompt: request_in(&self.news(call)),
            response: said.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
            error: call.string(&["error"]),
            stop: stop_of(&call.object("output")),
            seconds: ended.zip(started).map(|(end, start)| end - start).filter(|seconds| *seconds >= 0.0),
            started,
            usage: spent.map(|(usage, _)| usage),
            charge: spent.map(|(_, charge)| charge).unwrap_or_default(),
            ..SubCall::default()
        }
    }
}

pub fn reply_id(call: &Object) -> Option<String> {
    reply_of(&call.object("output")).text("id")
}

pub fn stop_of(output: &Object) -> Option<Stop> {
    Stop::from_reason(&output.items("choices").next()?.object().text("stop_reason")?)
}

pub fn spent_on(call: &Object) -> Option<(Usage, Charge)> {
    spending(&call.object("output").object("usage"))
}

pub fn add_up(spent: impl Iterator<Item = (Usage, Charge)>, run: &mut Run) {
    let spent: Vec<_> = spent.collect();
    run.usage = spent.iter().map(|(usage, _)| *usage).reduce(Usage::plus);
    let cached = spent.iter().map(|(_, charge)| charge.cached).reduce(u64::saturating_add);
    run.charge = Charge::logged(spent.iter().map(|(_, charge)| charge.dollars).sum(), cached);
}

/// Only in some versions does the input count include the cached tokens. The total shows which.
pub fn spending(logged: &Object) -> Option<(Usage, Charge)> {
    let count = |name| logged.count(name).unwrap_or_default();
    let stated = Usage { input: logged.count("input_tokens")?, output: logged.count("output_tokens")? };
    let cached = count("input_tokens_cache_read");
    let whole =
        stated.plus(Usage { input: cached.saturating_add(count("input_tokens_cache_write")), output: 0 });
    let usage = if whole.total() <= count("total_tokens") { whole } else { stated };
    (usage.input > 0).then(|| (usage, Charge { cached, ..logged.charge() }))
}
