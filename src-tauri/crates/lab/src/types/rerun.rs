//! Running a sample again.

use fathom_engine::{Budget, Compaction, RerunStatus, Strategy};
use fathom_trace::{ConfidenceBasis, RunSummary, StepPath, Usage};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Address, ModelChoice};

/// What a re-run would start from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct RerunPlan {
    pub question: Option<String>,
    /// Null when the context is unknown, and the user has to attach it.
    pub context_chars: Option<u64>,
    /// The length that the logged prompt states.
    pub stated_context_chars: Option<u64>,
    /// Where the context comes from.
    pub context_origin: Option<String>,
    pub model: Option<String>,
    pub depth: u32,
    pub max_steps: u32,
    /// The built-in model's name, if it has a script for this sample.
    pub demo_model: Option<String>,
    pub strategy: Strategy,
    pub expected: Option<String>,
    /// The logged prompt, if a re-run by the same strategy would keep it.
    pub system_prompt: Option<String>,
    /// Fathom's own, for the RLM loop.
    pub own_system_prompt: String,
    /// The model that the original's sub-calls went to, if not its own.
    pub helper_model: Option<String>,
    /// Its loop's wording can be learnt from its log, and a re-run keeps it.
    pub has_logged_wording: bool,
    pub has_no_helpers: bool,
    pub temperature: Option<f64>,
    /// Its other sampling settings that a re-run keeps, in words.
    pub other_sampling: Option<String>,
    pub max_output_tokens: Option<u32>,
    pub compaction: Option<Compaction>,
    /// What to offer when compaction is turned on.
    pub usual_compaction: Compaction,
    pub votes: u32,
    pub passages: u32,
    pub chunk_chars: Option<u32>,
    pub rounds: u32,
    pub confidence_by: ConfidenceBasis,
    pub budget: Budget,
    pub max_sub_calls: u32,
    /// A fork can begin at steps 1 to this. 0 if the run cannot be forked.
    pub last_fork_step: u32,
}

/// What a re-run does differently. What is absent stays as it was in the original.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Changes {
    pub strategy: Option<Strategy>,
    /// For sub-calls and nested runs at every level.
    pub helper: Option<OtherModel>,
    /// A REPL with no function that calls a model.
    pub no_helpers: Option<bool>,
    /// Fathom's messages between turns, in place of the logged ones.
    pub own_wording: bool,
    /// For `rag`, which searches by words if absent.
    pub embedder: Option<OtherModel>,
    pub temperature: Option<f64>,
    /// Sends none, whatever the original had. Some models accept no other.
    pub default_temperature: bool,
    /// The same for `top_p` and the reasoning effort.
    pub default_sampling: bool,
    pub max_output_tokens: Option<u32>,
    /// The root model's, in tokens.
    pub window: Option<u64>,
    /// Empty for Fathom's own.
    pub system_prompt: Option<String>,
    pub question: Option<String>,
    /// A changed question has no expected answer but this.
    pub expected: Option<String>,
    pub votes: Option<u32>,
    pub passages: Option<u32>,
    pub chunk_chars: Option<u32>,
    pub confidence_by: Option<ConfidenceBasis>,
    pub history: Option<History>,
    pub budget: Option<Budget>,
    pub max_sub_calls: Option<u32>,
    pub fork: Option<ForkAt>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct OtherModel {
    /// The root model's if absent. Any other never gets the root model's typed key.
    pub address: Option<Address>,
    pub model: String,
    pub window: Option<u64>,
}

/// An address may hold a secret.
impl std::fmt::Debug for OtherModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OtherModel").field("model", &self.model).finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum History {
    Whole,
    Compacted { compaction: Compaction },
}

/// The steps before `step` are replayed. With no edit, the model writes that step anew.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ForkAt {
    /// Counts root steps from 1.
    pub step: u32,
    /// The step's whole message, with its code in `repl` fences.
    pub message: Option<String>,
    /// Its cells, amid the logged prose.
    pub code: Option<Vec<String>>,
}

/// A root step, whole, to be edited for a fork.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct StepSource {
    pub message: String,
    pub code: Vec<String>,
    /// For a demo run: an edit that its script can follow.
    pub suggested_code: Option<Vec<String>>,
}

/// What would be sent where. Every amount is an estimate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Preview {
    pub runs: u32,
    pub sendings: Vec<Sending>,
    /// Null unless every model has a price.
    pub dollars: Option<f64>,
    /// For each run.
    pub budget: Budget,
    pub warnings: Vec<String>,
    /// The runs of a sweep that could not start, and are not counted in `runs`.
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Sending {
    pub role: ModelRole,
    pub model: String,
    /// Null for the built-in model.
    pub host: Option<String>,
    /// The host is this machine.
    pub local: bool,
    pub what: Vec<String>,
    pub calls: u64,
    pub usage: Usage,
    /// Null if the model has no price.
    pub dollars: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ModelRole {
    Root,
    Helper,
    Embedder,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Skipped {
    pub reason: String,
    pub runs: u32,
}

/// It holds a key, so it cannot be serialised.
#[derive(Debug, Clone, Default, Deserialize, Type)]
pub struct RerunRequest {
    /// Empty for a new question, which `changes` holds, about `context_file`.
    pub run: String,
    /// The built-in scripted model, in place of an endpoint and its model.
    pub demo: bool,
    pub model: ModelChoice,
    pub depth: Option<u32>,
    pub max_steps: Option<u32>,
    pub context_file: Option<String>,
    #[serde(default)]
    pub changes: Changes,
}

impl RerunRequest {
    pub(crate) fn root(&self) -> ModelChoice {
        let base_url = self.model.address.given_url().map(str::to_owned);
        let address = Address { base_url, ..self.model.address.clone() };
        ModelChoice { address, model: self.model.model.trim().to_owned(), ..self.model.clone() }
    }

    pub(crate) fn beside_root(&self, other: &OtherModel) -> ModelChoice {
        let model = other.model.trim().to_owned();
        match other.address.clone() {
            Some(address) => ModelChoice { address, model, api_key: None },
            None => ModelChoice { model, ..self.root() },
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "events are sent one at a time and never stored")]
pub enum RerunEvent {
    /// The run can now be read under `live_id`.
    Started {
        live_id: String,
    },
    /// What the run is waiting for.
    Activity {
        step: Option<StepPath>,
        text: String,
    },
    /// The reply so far, or the end of a long one, about ten times a second.
    Writing {
        step: StepPath,
        text: String,
    },
    /// The view of `live_id` has changed.
    StepLogged,
    Status {
        status: RerunStatus,
    },
    Warning {
        text: String,
    },
    /// The last event of a run that was stored.
    Finished {
        run: RunSummary,
    },
}
