//! What an evaluation's description says of its condition.

use fathom_trace::{Basis, Settings, settings};

use crate::json::{Json, Object};
use crate::messages::config::Group;
use crate::table::columns::{Names, is_among};

/// They decide how a request is delivered, or what is noted of it.
const DELIVERY: Names = "timeout attempt_timeout stream_idle_timeout cache cache_prompt batch logprobs \
    top_logprobs prompt_logprobs";
const LIMITS: Names =
    "message_limit token_limit token_limit_type turn_limit time_limit working_limit cost_limit approval";

/// The task's own generation settings are only in the `plan`.
pub fn settings(eval: &Object, plan: &Object) -> Settings {
    let mut held = Settings::default();
    held.offer(settings::FRAMEWORK, "inspect", Basis::Log);
    Group("eval", &mut held).only(eval, "model task solver");
    let (config, of_model) = (plan.object("config"), eval.object("model_generate_config"));
    let defaults = of_model.0.into_iter().filter(|(name, _)| config.get(name).is_none());
    let config = Object(config.0.iter().cloned().chain(defaults).collect());
    Group("generate", &mut held).all_but(&config, DELIVERY);
    Group("task", &mut held).all(&eval.object("task_args"));
    Group("solver", &mut held).all(&eval.object("solver_args"));
    let steps: Vec<_> = plan.items("steps").chain(plan.get("finish")).map(Json::object).collect();
    let solvers: Vec<_> = steps.iter().map(|step| step.text("solver").unwrap_or_default()).collect();
    Group("plan", &mut held).set("solver", &solvers.join(", "));
    for (step, solver) in steps.iter().zip(&solvers) {
        Group(solver, &mut held).all(&step.object("params"));
    }
    for (role, model) in eval.object("model_roles").0 {
        read_role(&role, model, &mut Group("role", &mut held));
    }
    Group("eval", &mut held).only(&eval.object("config"), LIMITS);
    Group("model", &mut held).all(&eval.object("model_args"));
    let version = eval.text("task_version").filter(|version| version != "0");
    Group("eval", &mut held).set("task_version", &version.unwrap_or_default());
    held
}

/// A role has one model, or a list of them.
fn read_role(role: &str, models: Json, group: &mut Group) {
    let models: Vec<_> = models.items().chain([models]).map(Json::object).collect();
    let names: Vec<_> = models.iter().filter_map(|model| model.text("model")).collect();
    group.set(&format!("{role}_model"), &names.join(", "));
    for (name, value) in models.iter().flat_map(|model| model.object("config").0) {
        if !is_among(&name, DELIVERY) {
            group.add(&format!("{role}_{name}"), value);
        }
    }
}
