//! Model providers and their keys. No type here that holds a key can be serialised or printed.

use fathom_engine::Location;
use fathom_trace::Usage;
use serde::{Deserialize, Serialize};
use specta::Type;

/// A preset's id, an address, or a preset's dialect at another address.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Address {
    pub provider: Option<String>,
    pub base_url: Option<String>,
}

impl Address {
    /// False if the URL may hold a secret: it has credentials or a query other than Azure's version, or is no URL at all.
    pub fn is_storable(&self) -> bool {
        self.given_url()
            .is_none_or(|url| Location::resolve(None, Some(url)).is_ok_and(|at| !at.may_hold_secret()))
    }

    pub(crate) fn given_url(&self) -> Option<&str> {
        self.base_url.as_deref().filter(|url| !url.trim().is_empty())
    }
}

/// A model, and the way to reach it.
#[derive(Clone, Default, Deserialize, Type)]
pub struct ModelChoice {
    #[serde(flatten)]
    pub address: Address,
    pub model: String,
    /// From the environment or the keychain if absent. Never stored.
    pub api_key: Option<String>,
}

impl std::fmt::Debug for ModelChoice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ModelChoice").field("model", &self.model).finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Provider {
    pub id: String,
    pub name: String,
    pub base_url: String,
    /// A service that needs a key, and not a server that the user runs.
    pub hosted: bool,
    pub key_variable: Option<String>,
}

/// Which key a request to an address would carry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeyStatus {
    pub host: String,
    /// The host is this machine.
    pub local: bool,
    pub required: bool,
    /// Null if there is no key.
    pub source: Option<KeySource>,
    /// The environment variable that holds the key, or else one that could.
    pub variable: Option<String>,
    /// Why the keychain could not be read, if it was asked.
    pub keychain_problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    /// Held in memory until Fathom closes.
    Process,
    Environment,
    Keychain,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct OfferedModel {
    pub id: String,
    /// In tokens, where the server states it.
    pub window: Option<u64>,
}

/// What a connection test found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Connection {
    pub host: String,
    /// Null if the server gives no list.
    pub model_count: Option<u32>,
    /// Null if no model was named. The key may then be untested, as some servers list their models to anyone.
    pub reply: Option<TestReply>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TestReply {
    pub text: String,
    /// The model that the server says answered.
    pub served_by: Option<String>,
    pub window: Option<u64>,
    pub usage: Option<Usage>,
    pub seconds: f64,
}
