//! The metadata record: settings, and what Fathom's engine adds about the sample.

use fathom_trace::{Basis, Expected, Harness, Recorded, Run, is_own_server, settings};

use super::variables;
use crate::json::Object;
use crate::table::is_setting_name;

/// A run with no steps yet.
pub fn read(metadata: &Object) -> Run {
    let mut run = Run { recorded: Recorded::ALL, ..Run::default() };
    let added = metadata.object("fathom");
    let backend = metadata.object("backend_kwargs");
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
    let taken = ["type", "root_model", "model_name", "max_depth", "max_iterations", "environment_type"];
    for (name, value) in metadata.0.iter().chain(&backend.0) {
        if !value.is_null() && !value.is_object() && !taken.contains(&name.as_str()) && is_setting_name(name)
        {
            run.settings.offer(name, fathom_trace::text::clip(&value.text(), 200), Basis::Log);
        }
    }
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
