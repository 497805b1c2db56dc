//! The metadata record: settings, and what Fathom's engine adds about the sample.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, Expected, Harness, Recorded, Run, is_own_server, settings};
use regex::Regex;

use super::variables;
use crate::arguments;
use crate::json::{Json, Object};
use crate::table::columns::is_among;
use crate::table::is_setting_name;

const ENVIRONMENT: &str = "environment_";

/// A run with no steps yet.
pub fn read(metadata: &Object) -> Run {
    let mut run = Run { recorded: Recorded::ALL, ..Run::default() };
    let added = metadata.object("fathom");
    let backend = metadata.object("backend_kwargs");
    // The library leaves this out, and some forks add it.
    let helper = metadata.items("other_backend_kwargs").next().map(Json::object).unwrap_or_default();
    run.parent = added.text("parent");
    run.is_made_by_fathom = added.has("format") || run.parent.is_some();
    let depth = metadata.whole("max_depth");
    let usual_method = if depth.as_deref() == Some("0") { "plain" } else { "rlm" };
    let known = [
        (settings::MODEL, metadata.text("root_model").or_else(|| backend.text("model_name"))),
        (settings::METHOD, added.text("method").or_else(|| Some(usual_method.into()))),
        (settings::DEPTH, depth),
        (settings::MAX_STEPS, metadata.whole("max_iterations")),
        (settings::SCRIPTED, added.is_true("scripted").then(|| "yes".into())),
        (settings::RERUN, run.parent.as_ref().map(|_| "yes".into())),
        ("environment", metadata.text("environment_type")),
        (settings::SUB_BACKEND, metadata.items("other_backends").next().map(Json::text)),
        (settings::SUB_MODEL, helper.text("model_name")),
    ];
    for (name, value) in known {
        value.into_iter().for_each(|value| run.settings.offer(name, value, Basis::Log));
    }
    for (name, value) in &added.object("settings").0 {
        if is_setting_name(name) {
            run.settings.offer(name, fathom_trace::text::clip(&value.text(), 200), Basis::Log);
        }
    }
    if added.get("repl").is_some() && !added.is_true("repl") {
        run.harness = Harness::Conversation;
    }
    let taken = "type root_model model_name max_depth max_iterations environment_type other_backends \
        other_backend_kwargs";
    for (name, value) in metadata.0.iter().filter(|(name, _)| !is_among(name, taken)) {
        arguments::offer(&mut run, "", name, *value);
    }
    arguments::offer_of_client(&mut run, "", &backend);
    arguments::offer_of_client(&mut run, "sub_", &helper);
    read_environment(&metadata.object("environment_kwargs"), &mut run);
    run.own_models = added.items("own_models").map(|name| name.text().to_string()).collect();
    if ["base_url", "api_base"]
        .into_iter()
        .filter_map(|name| backend.text(name))
        .any(|url| is_own_server(&url))
    {
        run.own_models.extend(run.settings.value(settings::MODEL).map(str::to_owned));
    }
    let sample = added.object("sample");
    run.sample.id = sample.whole("id");
    run.sample.dataset = sample.text("dataset");
    run.sample.question = sample.text("question");
    run.sample.expected = sample.text("expected").map(Expected::new);
    run.sample.context = sample.get("context").map(variables::as_context);
    run
}

/// Code, tools and lists may hold secrets, so only a fingerprint of each is kept.
fn read_environment(environment: &Object, run: &mut Run) {
    let idle = "name app_name port lm_handler_address context_payload verbose";
    for (name, value) in
        environment.0.iter().filter(|(name, _)| !is_among(name, idle) && is_setting_name(name))
    {
        let text = match name.ends_with("tools") && value.is_object() {
            true => Vec::from_iter(value.object().0.into_iter().map(|(tool, _)| tool)).join(" "),
            false if name.ends_with("code") || value.is_array() => value.text(),
            false => {
                arguments::offer(run, ENVIRONMENT, name, *value);
                continue;
            }
        };
        if !value.is_null() && !text.is_empty() {
            run.settings.offer(&format!("{ENVIRONMENT}{name}"), settings::fingerprint(&text), Basis::Log);
        }
    }
}

/// The library does not log its second client's model, but names it in each plain call of the root.
pub fn read_helper(run: &mut Run) {
    static OWN_CHOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bmodel\s*="));
    if run.settings.get(settings::SUB_BACKEND).is_none() {
        return;
    }
    let cells = run.steps.iter().flat_map(|step| &step.cells);
    let calls = cells.filter(|cell| !OWN_CHOICE.is_match(&cell.code)).flat_map(|cell| &cell.calls);
    let answered = calls.filter(|call| call.nested.is_none() && call.error.is_none());
    let mut models = BTreeSet::from_iter(answered.filter_map(|call| call.model.clone()));
    if let Some(model) = models.pop_first().filter(|_| models.is_empty()) {
        run.settings.offer(settings::SUB_MODEL, model, Basis::Log);
    }
}
