//! Models behind an HTTP API: the hosted services, the servers that people run, and anything compatible.

mod anthropic;
mod body;
mod catalogue;
mod chat;
mod dialect;
mod embeddings;
mod endpoint;
mod failure;
mod framing;
mod location;
mod ollama;
mod openai;
mod pace;
mod presets;
mod request;
mod secrets;
mod wait;

use std::sync::Mutex;
use std::time::Duration;

pub use catalogue::ListedModel;
use chat::DetectedQuirks;
pub use endpoint::Endpoint;
pub use location::Location;
pub use pace::Pace;
use presets::Dialect;
pub use presets::{PRESETS, Preset};
pub use secrets::clean_key;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EndpointError(pub String);

impl EndpointError {
    fn new(message: &str) -> Self {
        Self(message.to_owned())
    }
}

/// What is unset is left to the server.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    /// One of [`Self::EFFORTS`]. Only [some servers](Location::takes_reasoning_effort) are sent it.
    pub reasoning_effort: Option<&'static str>,
    pub max_output_tokens: Option<u32>,
    /// The model's window in tokens. Ollama is asked for one of this size; other servers have their own.
    pub window: Option<u64>,
}

impl Tuning {
    pub const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

    fn objection(self, dialect: Dialect) -> Option<&'static str> {
        match self.temperature {
            Some(value) if !value.is_finite() || value < 0.0 => Some("The temperature must be 0 or more."),
            Some(value) if dialect == Dialect::Anthropic && value > 1.0 => {
                Some("Anthropic's temperature runs from 0 to 1.")
            }
            _ if self.max_output_tokens == Some(0) => Some("The limit on output must be 1 token or more."),
            _ if self.window == Some(0) => Some("The window must be 1 token or more."),
            _ => None,
        }
    }
}

/// One model at one endpoint, for chat or for embeddings.
pub struct ProviderModel {
    endpoint: Endpoint,
    name: String,
    tuning: Tuning,
    detected: Mutex<DetectedQuirks>,
}

impl ProviderModel {
    /// A model at any compatible address.
    pub fn new(base_url: &str, name: &str, key: Option<&str>) -> Result<Self, EndpointError> {
        Self::at(Endpoint::new(Location::resolve(None, Some(base_url))?, key)?, name, Tuning::default())
    }

    pub fn at(endpoint: Endpoint, name: &str, tuning: Tuning) -> Result<Self, EndpointError> {
        let (name, quirks) = (name.trim(), endpoint.location.quirks());
        let unnamed = name.is_empty().then_some("Name the model to call.");
        if let Some(objection) = unnamed.or(tuning.objection(quirks.dialect)) {
            return Err(EndpointError::new(objection));
        }
        Ok(Self {
            endpoint,
            name: name.to_owned(),
            tuning,
            detected: Mutex::new(DetectedQuirks { quirks, streams: true }),
        })
    }

    /// The wait before the first retry, which doubles for each further one.
    pub fn with_first_back_off(mut self, first_back_off: Duration) -> Self {
        self.endpoint.first_back_off = first_back_off;
        self
    }

    /// Here so that a caller with both `Model` and `Embedder` in scope need not choose.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn host(&self) -> &str {
        self.endpoint.location.host()
    }

    /// Nothing that is sent to it leaves this machine, unless the server passes it on.
    pub fn is_local(&self) -> bool {
        self.endpoint.location.is_local()
    }
}
