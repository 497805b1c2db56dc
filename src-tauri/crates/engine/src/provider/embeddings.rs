//! Texts to vectors.

use fathom_trace::{Cancel, Usage};
use serde_json::{Value, json};

use super::failure::Failure;
use super::presets::Dialect;
use super::{ProviderModel, body};
use crate::{Embedder, Embeddings, ModelError};

const EXPECTED: &str = "one embedding for each text";

impl Embedder for ProviderModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_on_own_server(&self) -> bool {
        self.endpoint.location.is_own_server()
    }

    fn embed(&self, texts: &[&str], cancel: &Cancel) -> Result<Embeddings, ModelError> {
        let failed = |message| ModelError { message, partial: Default::default() };
        let location = &self.endpoint.location;
        let (route, request) = match location.quirks().dialect {
            Dialect::Anthropic => {
                return Err(failed(
                    "Anthropic has no embedding models. Choose another provider for them.".into(),
                ));
            }
            _ if texts.is_empty() => return Ok(Embeddings::default()),
            Dialect::OpenAi => ("embeddings", json!({ "model": self.name, "input": texts })),
            Dialect::Ollama => {
                ("api/embed", json!({ "model": self.name, "input": texts, "truncate": false }))
            }
        };
        let read = |text: &str| {
            embeddings_in(&body::parse(text, EXPECTED)?, texts.len())
                .ok_or_else(|| Failure::unreadable(text, EXPECTED))
        };
        self.endpoint
            .block_on(self.endpoint.fetch(location.route(route), Some(&request), read), cancel)
            .map_err(failed)
    }
}

fn embeddings_in(json: &Value, count: usize) -> Option<Embeddings> {
    let items =
        json["data"].as_array().or(json["embeddings"].as_array()).filter(|items| items.len() == count)?;
    let mut vectors = vec![Vec::new(); count];
    for (position, item) in items.iter().enumerate() {
        let index = item["index"].as_u64().map_or(Some(position), |index| index.try_into().ok())?;
        let numbers = item.get("embedding").unwrap_or(item).as_array()?.iter();
        let numbers = numbers.map(|number| Some(number.as_f64()? as f32).filter(|number| number.is_finite()));
        *vectors.get_mut(index)? = numbers.collect::<Option<_>>()?;
    }
    let is_whole = vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len());
    let input = json["usage"]["prompt_tokens"].as_u64().or(json["prompt_eval_count"].as_u64());
    let usage = input.filter(|input| *input > 0).map(|input| Usage { input, output: 0 });
    is_whole.then_some(Embeddings { vectors, usage })
}
