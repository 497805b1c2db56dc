//! An environment and a keychain in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use fathom_api::KeyStore;

pub struct MemoryKeys {
    variables: Vec<(&'static str, &'static str)>,
    pub keychain: Mutex<BTreeMap<String, String>>,
}

impl MemoryKeys {
    pub fn new(variables: &[(&'static str, &'static str)]) -> Arc<Self> {
        Arc::new(Self { variables: variables.to_vec(), keychain: Mutex::default() })
    }
}

impl KeyStore for MemoryKeys {
    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1.to_owned())
    }

    fn recall(&self, origin: &str) -> Result<Option<String>, String> {
        Ok(self.keychain.lock().unwrap().get(origin).cloned())
    }

    fn remember(&self, origin: &str, key: &str) -> Result<(), String> {
        self.keychain.lock().unwrap().insert(origin.to_owned(), key.to_owned());
        Ok(())
    }

    fn forget(&self, origin: &str) -> Result<(), String> {
        self.keychain.lock().unwrap().remove(origin);
        Ok(())
    }
}
