//! The result of a Harbor trial, which holds the task, the settings and the reward that its agent's log lacks.

use fathom_trace::text::clip;
use fathom_trace::{Basis, Charge, Ending, Fields, Settings, Usage, settings};

use crate::clock::clock;
use crate::fields::fields_of;
use crate::json::{Json, Object};
use crate::messages::config::Group;
use crate::record::Record;
use crate::table::columns::{Names, is_among};

const OF_THE_AGENT: Names = "skills mcp_servers override_timeout_sec max_timeout_sec resume_trajectory";
const OF_THE_TRIAL: Names = "agent_timeout_multiplier extra_instructions extra_instruction_paths";

pub fn is_trial(object: &Object) -> bool {
    ["task_name", "trial_name", "agent_info"].iter().all(|name| object.has(name))
}

pub struct Trial {
    /// What tells it from any other.
    pub name: String,
    folder: Option<String>,
    task: Option<String>,
    dataset: Option<String>,
    pub settings: Settings,
    fields: Fields,
    reward: Option<f64>,
    /// Why Harbor's figures do not count it.
    left_out: Option<&'static str>,
    /// The exception's name and message.
    failure: Option<(String, String)>,
    seconds: Option<f64>,
    spent: Option<(Usage, Charge)>,
}

impl Trial {
    pub fn read(trial: &Object) -> Self {
        let steps: Vec<_> = trial.items("step_results").map(Json::object).collect();
        let of_each = |name| -> Vec<_> {
            let own = trial.get(name).map(|own| vec![own]);
            let all = own.unwrap_or_else(|| steps.iter().filter_map(|step| step.get(name)).collect());
            all.into_iter().map(Json::object).collect()
        };
        let failures = steps.iter().chain([trial]).filter_map(|it| it.get("exception_info"));
        let failures: Vec<_> = failures.map(Json::object).collect();
        let is_void = |failure: &Object| {
            let policy = failure.object("policy");
            policy.has("has_valid_reward") && !policy.is_true("has_valid_reward")
        };
        let rewards = trial.object("verifier_result").object("rewards");
        let only = if let [(_, only)] = rewards.0[..] { Some(only) } else { None };
        let reward = rewards.get("reward").or(only).and_then(Json::number);
        let left_out = match rewards.0.is_empty() {
            true => Some("it has no reward"),
            false => failures.iter().any(is_void).then_some("its error voids its reward"),
        };
        let mut fields = fields_of(&rewards.0, "rewards.");
        fields.extend(fields_of(
            trial.0.iter().filter(|(name, _)| is_among(name, "trial_name started_at")),
            "",
        ));
        fields.extend(trial.object("agent_info").text("version").map(|it| ("agent_version".into(), it)));
        let seconds =
            |span: &Object| Some(clock(&span.text("finished_at")?)? - clock(&span.text("started_at")?)?);
        Self {
            name: ["id", "trial_name"].map(|name| trial.text(name).unwrap_or_default()).join("\0"),
            folder: trial.string(&["trial_name"]),
            task: trial.string(&["task_name"]),
            dataset: trial.string(&["source"]),
            settings: read_settings(trial),
            fields,
            reward: reward.filter(|reward| (0.0..=1.0).contains(reward)),
            left_out,
            failure: failures
                .last()
                .and_then(|it| it.text("exception_type").zip(it.text("exception_message"))),
            seconds: of_each("agent_execution")
                .iter()
                .map(seconds)
                .sum::<Option<f64>>()
                .filter(|it| *it > 0.0),
            spent: spending(&of_each("agent_result")),
        }
    }

    pub fn annotate(self, record: &mut Record) {
        let run = &mut record.run;
        (run.sample.id, run.sample.dataset, run.score) = (self.task, self.dataset, self.reward);
        let logged = std::mem::replace(&mut run.settings, self.settings);
        run.settings.offer_all(&logged);
        run.fields.extend(self.fields);
        run.seconds = self.seconds.or(run.seconds);
        // Whether a total covers the sub-agents is up to each agent.
        let is_fuller = |usage: &Usage| run.tokens().usage.is_none_or(|logged| logged.input <= usage.input);
        if let Some((usage, charge)) =
            self.spent.filter(|(it, _)| run.nested_run_count() == 0 && is_fuller(it))
        {
            (run.usage, run.charge) = (Some(usage), charge);
        }
        if let Some((name, message)) = self.failure {
            run.ending = match name.as_str() {
                "AgentTimeoutError" => Ending::Budget,
                "CancelledError" => Ending::Cancelled,
                _ => Ending::Error,
            };
            run.ending_detail = Some(clip(&format!("{name}: {message}"), 2000));
        }
        self.left_out.into_iter().for_each(|reason| record.leave_out(reason));
        (record.run_id, record.random_name) = (Some(self.name), self.folder);
    }
}

fn read_settings(trial: &Object) -> Settings {
    let (config, about, mut held) = (trial.object("config"), trial.object("agent_info"), Settings::default());
    let (agent, model) = (config.object("agent"), about.object("model_info"));
    let parts: Vec<_> = ["provider", "name"].iter().filter_map(|part| model.string(&[part])).collect();
    let model = agent.string(&["model_name"]).or_else(|| (!parts.is_empty()).then(|| parts.join("/")));
    for (setting, value) in [(settings::MODEL, model), (settings::FRAMEWORK, about.string(&["name"]))] {
        value.into_iter().for_each(|value| held.offer(setting, value, Basis::Log));
    }
    let mut group = Group("agent", &mut held);
    group.all_but(&agent.object("kwargs"), "model_info session_id trajectory_config collect_rollout_details");
    group.only(&agent, OF_THE_AGENT);
    agent.get("env").into_iter().for_each(|variables| group.add("env", variables));
    group.only(&config, OF_THE_TRIAL);
    let multiplier = config.get("timeout_multiplier").filter(|it| it.number() != Some(1.0));
    multiplier.into_iter().for_each(|multiplier| group.add("timeout_multiplier", multiplier));
    group.set("user_model", &config.object("user_agent").text("model_name").unwrap_or_default());
    held
}

/// Its count of the input includes what was cached.
fn spending(results: &[Object]) -> Option<(Usage, Charge)> {
    let sum = |name| results.iter().filter_map(|result| result.count(name)).reduce(u64::saturating_add);
    let usage =
        Usage { input: sum("n_input_tokens").filter(|input| *input > 0)?, output: sum("n_output_tokens")? };
    let dollars = results.iter().map(|result| result.get("cost_usd")?.number()).sum();
    Some((usage, Charge::logged(dollars, sum("n_cache_tokens"))))
}
