//! Which key goes to which host. A key is bound to an origin, and none is ever written to the study.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fathom_engine::{Location, PRESETS, clean_key};
use fathom_study::{Error, ErrorCode, Result};

use super::{KeyStore, locate, refusal};
use crate::{Address, KeySource, KeyStatus, Lab, ModelChoice};

/// For an address that the user spelt out.
const GENERAL_VARIABLE: &str = "FATHOM_API_KEY";
/// Anything shorter is a stand-in that a local server takes, such as `none`.
const SHORTEST_KEY: usize = 8;

pub(crate) struct Keys {
    store: Arc<dyn KeyStore>,
    /// Addresses then come from requests, which must not be able to send the general key off this machine.
    is_served: bool,
    /// By origin, until the process ends.
    in_memory: Mutex<HashMap<String, String>>,
}

impl Lab {
    pub fn key_status(&self, address: &Address) -> Result<KeyStatus> {
        Ok(self.keys.find(address, &locate(address)?).1)
    }

    /// Holds the key for this process only, or with `remember` puts it in the keychain. The status tells of a key in
    /// the environment, which would come before the keychain's.
    pub fn set_key(&self, address: &Address, key: &str, remember: bool) -> Result<KeyStatus> {
        let location = locate(address)?;
        let key = clean_key(key).map_err(refusal)?.ok_or_else(|| Error::bad_input("The key is empty."))?;
        if remember {
            self.keys.store.remember(&location.origin(), key).map_err(|problem| {
                let advice = match variables(address, &location).first() {
                    Some(variable) => format!("Set {variable} instead."),
                    None => format!("Give the base URL, and set {GENERAL_VARIABLE} instead."),
                };
                Error::new(ErrorCode::Failed, format!("The key was not saved. {problem} {advice}"))
            })?;
            self.keys.in_memory().remove(&location.origin());
        } else {
            self.keys.in_memory().insert(location.origin(), key.to_owned());
        }
        Ok(self.keys.find(address, &location).1)
    }

    /// Takes it from this process and from the keychain. The status tells of a key that the environment still has.
    pub fn forget_key(&self, address: &Address) -> Result<KeyStatus> {
        let location = locate(address)?;
        let was_held = self.keys.in_memory().remove(&location.origin()).is_some();
        let problem = self.keys.store.forget(&location.origin()).err();
        if let Some(problem) = problem.as_ref().filter(|_| !was_held) {
            return Err(Error::new(ErrorCode::Failed, format!("No key was removed. {problem}")));
        }
        Ok(KeyStatus { keychain_problem: problem, ..self.keys.find(address, &location).1 })
    }

    /// Whether two origins of one run would both be sent the general key, which is then the root model's.
    pub(crate) fn withholds_general_key(&self, root: &ModelChoice, other: &ModelChoice) -> Result<bool> {
        let takes_it = |choice: &ModelChoice| -> Result<bool> {
            let is_typed = choice.api_key.as_deref().is_some_and(|key| !key.trim().is_empty());
            let status = (!is_typed).then(|| self.key_status(&choice.address)).transpose()?;
            Ok(status.is_some_and(|it| {
                it.source == Some(KeySource::Environment) && it.variable.as_deref() == Some(GENERAL_VARIABLE)
            }))
        };
        Ok(self.keys.variable(GENERAL_VARIABLE).is_some()
            && locate(&root.address)?.origin() != locate(&other.address)?.origin()
            && takes_it(root)?
            && takes_it(other)?)
    }
}

impl Keys {
    pub(crate) fn new(store: Arc<dyn KeyStore>, is_served: bool) -> Self {
        Self { store, is_served, in_memory: Mutex::default() }
    }

    pub(super) fn for_request(&self, address: &Address, location: &Location) -> Result<Option<String>> {
        let (key, status) = self.find(address, location);
        let Some(service) = location.service().filter(|_| key.is_none()) else { return Ok(key) };
        let other_way = match status.keychain_problem {
            Some(problem) => format!(". {problem}"),
            None => format!(", or save one with: fathom key set --provider {}", service.id),
        };
        let variable = status.variable.unwrap_or_default();
        Err(Error::bad_input(format!("{} needs an API key. Set {variable}{other_way}", service.name)))
    }

    /// Every key that can be had without asking the keychain, so that an export can blank them out.
    pub(crate) fn known(&self) -> Vec<String> {
        let names = PRESETS.iter().filter_map(|preset| preset.key_variable).chain([GENERAL_VARIABLE]);
        let mut keys = Vec::from_iter(
            names.filter_map(|name| self.variable(name)).chain(self.in_memory().values().cloned()),
        );
        keys.retain(|key| key.len() >= SHORTEST_KEY);
        keys
    }

    /// The keychain comes last, as it may prompt the user.
    fn find(&self, address: &Address, location: &Location) -> (Option<String>, KeyStatus) {
        let mut variables = variables(address, location);
        variables.retain(|name| *name != GENERAL_VARIABLE || !self.is_served || location.is_local());
        let status = |source, variable: Option<&&str>| KeyStatus {
            host: location.host().to_owned(),
            local: location.is_local(),
            required: location.service().is_some(),
            source,
            variable: variable.map(|name| (*name).to_owned()),
            keychain_problem: None,
        };
        if let Some(key) = self.in_memory().get(&location.origin()) {
            return (Some(key.clone()), status(Some(KeySource::Process), variables.first()));
        }
        if let Some((name, key)) = variables.iter().find_map(|name| Some((name, self.variable(name)?))) {
            return (Some(key), status(Some(KeySource::Environment), Some(name)));
        }
        match self.store.recall(&location.origin()) {
            Ok(key) => {
                let source = key.is_some().then_some(KeySource::Keychain);
                (key, status(source, variables.first()))
            }
            Err(problem) => {
                (None, KeyStatus { keychain_problem: Some(problem), ..status(None, variables.first()) })
            }
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.store.variable(name).map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
    }

    fn in_memory(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.in_memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// In the order in which they are tried. A service's own is never offered to another host.
fn variables(address: &Address, location: &Location) -> Vec<&'static str> {
    let own = location.service().and_then(|service| service.key_variable);
    let general = address.given_url().map(|_| GENERAL_VARIABLE);
    let is_named = address.provider.as_deref().is_some_and(|id| !id.trim().is_empty());
    let order = if is_named { [own, general] } else { [general, own] };
    order.into_iter().flatten().collect()
}
