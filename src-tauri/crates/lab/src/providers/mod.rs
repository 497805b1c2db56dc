//! Reaching a model: the presets, a server's model list, and a connection test.

mod key_store;
mod keys;
mod window;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fathom_engine::{
    Endpoint, EndpointError, ListedModel, Location, Model, PRESETS, Pace, Preset, ProviderModel, Tuning,
};
use fathom_study::load::locked;
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::{Cancel, Message};

use crate::{Address, Connection, Lab, ModelChoice, OfferedModel, Provider, TestReply};
pub use key_store::{KeyStore, SystemKeys};
pub(crate) use keys::Keys;
pub(crate) use window::{MOST_TOKENS_UNASKED, Window};

/// By origin, so that all calls to a server slow down together, whichever run makes them.
pub(crate) type Paces = Mutex<HashMap<String, Arc<Pace>>>;

const LIST_DEADLINE: Duration = Duration::from_secs(30);
/// A local server may have to load the model first.
const TEST_DEADLINE: Duration = Duration::from_secs(180);
const TEST_PROMPT: &str = "Reply with the one word OK.";
/// Leaves a reasoning model some room to think.
const TEST_OUTPUT_TOKENS: u32 = 256;

impl Lab {
    pub fn providers(&self) -> Vec<Provider> {
        let describe = |preset: &Preset| Provider {
            id: preset.id.to_owned(),
            name: preset.name.to_owned(),
            base_url: preset.base_url.to_owned(),
            hosted: preset.key_variable.is_some(),
            key_variable: preset.key_variable.map(str::to_owned),
        };
        PRESETS.iter().map(describe).collect()
    }

    pub fn list_models(&self, address: &Address, typed_key: Option<&str>) -> Result<Vec<OfferedModel>> {
        models_at(self.endpoint(address, typed_key)?)
    }

    /// Asks the model for one word, which costs a few tokens. With no model, it only fetches the list.
    pub fn test_connection(
        &self,
        address: &Address,
        model: Option<&str>,
        typed_key: Option<&str>,
    ) -> Result<Connection> {
        let host = locate(address)?.host().to_owned();
        let Some(name) = model.map(str::trim).filter(|name| !name.is_empty()) else {
            let model_count = Some(self.list_models(address, typed_key)?.len() as u32);
            return Ok(Connection { host, model_count, reply: None });
        };
        let endpoint = self.endpoint(address, typed_key)?.with_patience(TEST_DEADLINE, 1);
        let tuning = Tuning { max_output_tokens: Some(TEST_OUTPUT_TOKENS), ..Tuning::default() };
        let model = ProviderModel::at(endpoint, name, tuning).map_err(refusal)?;
        let (prompt, start) = (Message { role: "user".into(), content: TEST_PROMPT.into() }, Instant::now());
        let reply = model.complete(&[prompt], &mut |_| {}, &Cancel::default());
        let reply = reply.map_err(|error| Error::new(ErrorCode::Failed, error.message))?;
        let seconds = start.elapsed().as_secs_f64();
        // A server that answers need not have a list.
        let models = self.list_models(address, typed_key).ok();
        let mut names = [Some(name), reply.served_by.as_deref()].into_iter().flatten();
        let window = names.find_map(|name| window_of(name, models.as_deref()?));
        Ok(Connection {
            host,
            model_count: models.map(|models| models.len() as u32),
            reply: Some(TestReply {
                text: reply.text,
                served_by: reply.served_by.clone(),
                window,
                usage: reply.usage,
                seconds,
            }),
        })
    }

    /// Sends nothing yet.
    pub fn connect_to(&self, choice: &ModelChoice, tuning: Tuning) -> Result<ProviderModel> {
        let endpoint = self.endpoint(&choice.address, choice.api_key.as_deref())?;
        ProviderModel::at(endpoint, &choice.model, tuning).map_err(refusal)
    }

    /// For one of a run's models, of which `root` is the first. With `lists`, a missing window is looked up.
    pub(crate) fn connect_beside(
        &self,
        root: &ModelChoice,
        choice: &ModelChoice,
        mut tuning: Tuning,
        lists: bool,
    ) -> Result<ProviderModel> {
        // An empty address is offered only its service's own key, and not the general one.
        let asker = if self.withholds_general_key(root, choice)? {
            Address::default()
        } else {
            choice.address.clone()
        };
        let endpoint = || self.endpoint_for(&asker, locate(&choice.address)?, choice.api_key.as_deref());
        if lists && tuning.window.is_none() {
            tuning.window =
                models_at(endpoint()?).ok().and_then(|models| window_of(choice.model.trim(), &models));
        }
        ProviderModel::at(endpoint()?, &choice.model, tuning).map_err(refusal)
    }

    fn endpoint(&self, address: &Address, typed_key: Option<&str>) -> Result<Endpoint> {
        self.endpoint_for(address, locate(address)?, typed_key)
    }

    fn endpoint_for(
        &self,
        address: &Address,
        location: Location,
        typed_key: Option<&str>,
    ) -> Result<Endpoint> {
        let key = match typed_key.filter(|key| !key.trim().is_empty()) {
            Some(key) => Some(key.to_owned()),
            None => self.keys.for_request(address, &location)?,
        };
        let pace = locked(&self.paces).entry(location.origin()).or_default().clone();
        Ok(Endpoint::new(location, key.as_deref()).map_err(refusal)?.with_pace(pace))
    }
}

fn models_at(endpoint: Endpoint) -> Result<Vec<OfferedModel>> {
    let models = endpoint.with_patience(LIST_DEADLINE, 1).models(&Cancel::default());
    let models = models.map_err(|error| Error::new(ErrorCode::Failed, error.0))?;
    Ok(models.into_iter().map(|ListedModel { id, window }| OfferedModel { id, window }).collect())
}

fn window_of(name: &str, models: &[OfferedModel]) -> Option<u64> {
    models.iter().find(|model| model.id == name || model.id.strip_suffix(":latest") == Some(name))?.window
}

pub(crate) fn locate(address: &Address) -> Result<Location> {
    Location::resolve(address.provider.as_deref(), address.base_url.as_deref()).map_err(refusal)
}

fn refusal(error: EndpointError) -> Error {
    Error::bad_input(error.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct NoKeys;

    impl KeyStore for NoKeys {
        fn variable(&self, _: &str) -> Option<String> {
            None
        }

        fn recall(&self, _: &str) -> std::result::Result<Option<String>, String> {
            Ok(None)
        }

        fn remember(&self, _: &str, _: &str) -> std::result::Result<(), String> {
            Err("It is full.".into())
        }

        fn forget(&self, _: &str) -> std::result::Result<(), String> {
            Ok(())
        }
    }

    #[test]
    fn only_a_hosted_service_cannot_be_connected_without_a_key() {
        let folder = tempfile::tempdir().unwrap();
        let study = Arc::new(fathom_study::Study::open(folder.path()).unwrap());
        let lab = Lab::new(study.clone(), Arc::new(fathom_ingest::Ingest::new(study)), Arc::new(NoKeys));
        let connect = |id: &str, key: Option<&str>| {
            let address = Address { provider: Some(id.into()), base_url: None };
            lab.connect_to(
                &ModelChoice { address, model: "m".into(), api_key: key.map(Into::into) },
                Tuning::default(),
            )
        };
        assert_eq!(
            connect("mistral", Some(" ")).err().unwrap().message,
            "Mistral needs an API key. Set MISTRAL_API_KEY, or save one with: fathom key set --provider mistral"
        );
        assert_eq!(connect("mistral", Some("typed")).unwrap().host(), "api.mistral.ai");
        assert!(connect("ollama", None).unwrap().is_local());
    }
}
