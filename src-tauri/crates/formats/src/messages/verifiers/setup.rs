//! An evaluation's settings. Some are in a file of their own, which is put before the results as a heading.

use fathom_trace::{Basis, Settings, settings};

use crate::json::{Json, Object, with_json};
use crate::messages::config::Group;
use crate::table::columns::{Names, is_among};

const HEADING: &str = "verifiers_settings";
/// The rest of that file changes as results come in, or says how they were fetched.
const STATED: Names = "env env_id env_args model sampling sampling_args";

/// The heading for the text of a `metadata.json` or a resolved `eval.json`, if it is one.
pub fn verifiers_heading(text: &str) -> Option<String> {
    with_json(text, |document| {
        let object = document.object();
        let is_known = object.has("model") && object.first(&["env", "env_id"]).is_some();
        let stated = object.0.iter().filter(|(name, _)| is_among(name, STATED));
        let members: Vec<_> = stated.map(|(name, value)| format!("\"{name}\": {}", value.written)).collect();
        is_known.then(|| format!("{{\"{HEADING}\": {{{}}}}}", members.join(", ")))
    })
}

pub fn is_heading(object: &Object) -> bool {
    object.has(HEADING)
}

#[derive(Default)]
pub struct Setup {
    pub dataset: Option<String>,
    /// The model and its sampling, which an episode's agent states for itself.
    pub model: Settings,
    pub environment: Settings,
    /// Those of the file's latest attempt.
    pub latest: Option<Settings>,
}

impl Setup {
    pub fn read(heading: &Object) -> Self {
        let stated = heading.object(HEADING);
        let mut own = Self { dataset: stated.string(&["env_id", "env"]), ..Self::default() };
        Group("run", &mut own.model).only(&stated, "model");
        let sampling = stated.first(&["sampling_args", "sampling"]).map(Json::object).unwrap_or_default();
        Group("sampling", &mut own.model).all(&sampling);
        let (mut env, mut group) = (stated.object("env"), Group("env", &mut own.environment));
        group.all(&stated.object("env_args"));
        group.all_but(&env.object("taskset"), "id");
        env.0.retain(|(_, value)| !value.object().has("harness"));
        group.all_but(&env, "id taskset interception");
        own
    }

    /// With those of the environment.
    pub fn complete(&self, held: &mut Settings) {
        held.offer(settings::FRAMEWORK, "verifiers", Basis::Log);
        for (name, setting) in self.environment.iter() {
            // They are in Fathom's spelling already.
            let is_taken =
                held.get(name).is_some_and(|it| it.basis == Basis::Log && it.value != setting.value);
            held.offer(
                &if is_taken { format!("env_{name}") } else { name.into() },
                &setting.value,
                Basis::Log,
            );
        }
    }
}

/// The settings in a trace's `agent`.
pub fn of_agent(agent: &Object) -> Settings {
    let (config, mut held) = (agent.object("config"), Settings::default());
    let harness = config.object("harness");
    if harness.says("id", "rlm") {
        held.offer(settings::METHOD, "rlm", Basis::Log);
    }
    let mut group = Group("agent", &mut held);
    group.set("agent", &agent.text("name").unwrap_or_default());
    group.set("harness", &harness.text("id").unwrap_or_default());
    group.set("harness_version", &harness.text("version").unwrap_or_default());
    group.all_but(&config, "harness runtime client sampling timeout");
    config.object("timeout").get("rollout").into_iter().for_each(|limit| group.add("time_limit", limit));
    Group("sampling", &mut held).all(&config.object("sampling"));
    Group("harness", &mut held).all_but(&harness, "id version forward_env mcp_header_env");
    held
}
