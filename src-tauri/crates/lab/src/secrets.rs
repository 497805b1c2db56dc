//! Keeps credentials out of what a model is sent.

use std::ops::Deref;

use fathom_redact::{Redactor, Secrets};
use fathom_study::LoadedRun;

use crate::Lab;

/// A run without its credentials. Whatever writes a run out for a model takes one of these.
pub(crate) struct SendableRun(LoadedRun);

impl Deref for SendableRun {
    type Target = LoadedRun;

    fn deref(&self) -> &LoadedRun {
        &self.0
    }
}

impl Lab {
    pub(crate) fn credential_redactor(&self, secrets: Secrets) -> Redactor {
        Redactor::of_credentials(&self.study.with_own_secrets(secrets, self.known_keys()))
    }

    pub(crate) fn without_credentials(&self, loaded: &LoadedRun) -> SendableRun {
        SendableRun(loaded.blanked(&self.credential_redactor(self.study.secrets_in(loaded))))
    }

    /// The user's API keys that can be read without asking the keychain, so that they can be blanked.
    pub fn known_keys(&self) -> Vec<String> {
        self.keys.known()
    }
}
