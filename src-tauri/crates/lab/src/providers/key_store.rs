//! The places outside Fathom that hold keys: the environment and the system keychain.

use keyring::{Entry, Error};

const SERVICE: &str = "fathom";
const KEYCHAIN_SWITCH: &str = "FATHOM_KEYCHAIN";

/// The shells hand one to the study. An error is a sentence on why the keychain cannot be used.
pub trait KeyStore: Send + Sync {
    fn variable(&self, name: &str) -> Option<String>;
    fn recall(&self, origin: &str) -> Result<Option<String>, String>;
    fn remember(&self, origin: &str, key: &str) -> Result<(), String>;
    /// Succeeds if there was no key.
    fn forget(&self, origin: &str) -> Result<(), String>;
}

/// The default reads the environment, and leaves the keychain alone.
#[derive(Debug, Clone, Copy, Default)]
pub struct SystemKeys {
    uses_keychain: bool,
}

impl SystemKeys {
    /// Unless `FATHOM_KEYCHAIN` is `off`.
    pub fn with_keychain() -> Self {
        Self { uses_keychain: std::env::var_os(KEYCHAIN_SWITCH).is_none_or(|value| value != "off") }
    }

    /// None if there is no such entry.
    fn with_entry<T>(
        self,
        origin: &str,
        act: impl FnOnce(Entry) -> keyring::Result<T>,
    ) -> Result<Option<T>, String> {
        if !self.uses_keychain {
            return Err("The keychain is switched off.".to_owned());
        }
        match Entry::new(SERVICE, origin).and_then(act) {
            Ok(value) => Ok(Some(value)),
            Err(Error::NoEntry) => Ok(None),
            Err(Error::NoDefaultStore) => {
                Err("This machine has no keychain that Fathom can reach.".to_owned())
            }
            Err(Error::NoStorageAccess(cause)) => {
                Err(format!("The keychain is locked, or refused Fathom ({cause})."))
            }
            Err(error) => Err(format!("The keychain could not be used ({error}).")),
        }
    }
}

impl KeyStore for SystemKeys {
    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn recall(&self, origin: &str) -> Result<Option<String>, String> {
        self.with_entry(origin, |entry| entry.get_password())
    }

    fn remember(&self, origin: &str, key: &str) -> Result<(), String> {
        self.with_entry(origin, |entry| entry.set_password(key))?
            .ok_or_else(|| "The keychain took no key.".to_owned())
    }

    fn forget(&self, origin: &str) -> Result<(), String> {
        self.with_entry(origin, |entry| entry.delete_credential()).map(drop)
    }
}
