//! The models that a server offers.

use fathom_trace::Cancel;
use reqwest::Url;
use serde_json::Value;

use super::failure::Failure;
use super::presets::Dialect;
use super::{Endpoint, EndpointError, body};

const EXPECTED: &str = "a list of models";
/// Not llama.cpp's `n_ctx_train`: a server may run a model with less than it was trained for.
const WINDOWS: [&str; 6] = [
    "/context_length",
    "/max_model_len",
    "/max_context_length",
    "/max_input_tokens",
    "/context_window",
    "/meta/n_ctx",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedModel {
    pub id: String,
    /// In tokens, where the server states it.
    pub window: Option<u64>,
}

impl Endpoint {
    /// In order of name.
    pub fn models(&self, cancel: &Cancel) -> Result<Vec<ListedModel>, EndpointError> {
        let mut models = self.block_on(self.list(), cancel).map_err(EndpointError)?;
        models.sort_by(|a, b| a.id.cmp(&b.id));
        models.dedup_by(|a, b| a.id == b.id);
        Ok(models)
    }

    async fn list(&self) -> Result<Vec<ListedModel>, String> {
        let mut url = self.location.route("models");
        match self.location.quirks().dialect {
            Dialect::OpenAi => self.listed_at(url).await,
            Dialect::Anthropic => {
                url.query_pairs_mut().append_pair("limit", "1000");
                self.listed_at(url).await
            }
            Dialect::Ollama => {
                let installed = self.listed_at(self.location.route("api/tags")).await?;
                // A model has a window only once it is loaded.
                let loaded = self.listed_at(self.location.route("api/ps")).await.unwrap_or_default();
                let window = |id: &str| loaded.iter().find(|model| model.id == id)?.window;
                Ok(installed
                    .into_iter()
                    .map(|model| ListedModel { window: window(&model.id), ..model })
                    .collect())
            }
        }
    }

    async fn listed_at(&self, url: Url) -> Result<Vec<ListedModel>, String> {
        let read = |text: &str| {
            let json = body::parse(text, EXPECTED)?;
            let list = [&json["data"], &json["models"], &json].into_iter().find_map(Value::as_array);
            let list = list.ok_or_else(|| Failure::unreadable(text, EXPECTED))?;
            Ok(list.iter().filter_map(|model| self.listed(model)).collect())
        };
        self.fetch(url, None, read).await
    }

    fn listed(&self, model: &Value) -> Option<ListedModel> {
        let mut id = model["id"].as_str().or(model["name"].as_str())?;
        if self.location.preset().is_some_and(|preset| preset.id == "gemini") {
            id = id.trim_start_matches("models/");
        }
        let window =
            WINDOWS.into_iter().find_map(|place| model.pointer(place)?.as_u64().filter(|size| *size > 0));
        Some(ListedModel { id: self.secrets.hide(id), window })
    }
}
