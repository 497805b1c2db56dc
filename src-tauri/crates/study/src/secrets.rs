//! The secrets in runs, which neither other people nor models are given.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::Deref;
use std::sync::{Arc, Mutex, Weak};

use fathom_redact::{Hiding, MOST_HIDDEN_CHARS, Redactor, Secret, SecretKind, Secrets};
use fathom_trace::Run;
use lru::LruCache;

use crate::load::locked;
use crate::{Error, LoadedRun, Result, Study};

const CACHED_RUNS: NonZeroUsize = NonZeroUsize::new(24).unwrap();

/// The run that they were found in tells whether they are current.
type Found = (Weak<Run>, Secrets);

/// A story is blanked again after each edit, and its runs may be long.
pub(crate) struct Cache(Mutex<LruCache<String, Found>>);

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(CACHED_RUNS)))
    }
}

/// A run without its credentials. Whatever writes a run out for a model takes one of these.
pub(crate) struct SendableRun(LoadedRun);

impl Deref for SendableRun {
    type Target = LoadedRun;

    fn deref(&self) -> &LoadedRun {
        &self.0
    }
}

impl Study {
    pub(crate) fn secrets_in(&self, LoadedRun { summary, run, .. }: &LoadedRun) -> Secrets {
        let run_now = Arc::downgrade(run);
        let cached = locked(&self.secrets.0).get(&summary.id).filter(|it| it.0.ptr_eq(&run_now)).cloned();
        cached.map(|(_, secrets)| secrets).unwrap_or_else(|| {
            let secrets = Secrets::in_run(run, summary);
            locked(&self.secrets.0).put(summary.id.clone(), (run_now, secrets.clone()));
            secrets
        })
    }

    /// Figures and tables name conditions by their settings, cut short. Of a path, its last part is left to name them by.
    pub(crate) fn secrets_in_conditions(&self) -> Result<Secrets> {
        let [all] = self.select([""])?;
        let settings = BTreeSet::from_iter(all.experiment.conditions.iter().flat_map(|it| &it.settings));
        let found = Secrets::in_settings(settings);
        let mut secrets = Secrets::default();
        secrets.extend(found.into_iter().map(
            |it| match it.text.trim_end_matches('/').rsplit_once(['/', '\\']) {
                Some((folder, _)) if it.kind == SecretKind::Path => Secret::new(it.kind, "", folder),
                _ => it,
            },
        ));
        Ok(secrets)
    }

    /// For other people.
    pub(crate) fn redactor(&self, secrets: Secrets, hiding: &Hiding) -> Result<Redactor> {
        Redactor::new(&self.with_own(secrets), hiding).map_err(|_| {
            Error::bad_input(format!("A hidden text may have up to {MOST_HIDDEN_CHARS} characters."))
        })
    }

    /// For a model.
    pub(crate) fn credential_redactor(&self, secrets: Secrets) -> Redactor {
        Redactor::of_credentials(&self.with_own(secrets))
    }

    pub(crate) fn without_credentials(&self, loaded: &LoadedRun) -> SendableRun {
        SendableRun(loaded.blanked(&self.credential_redactor(self.secrets_in(loaded))))
    }

    fn with_own(&self, mut secrets: Secrets) -> Secrets {
        let keys = self.keys.at_hand().into_iter();
        secrets.extend(keys.map(|key| Secret::new(SecretKind::OwnKey, "", &key)));
        let folder = self.folder().to_str().filter(|_| self.folder().is_absolute());
        secrets.extend(folder.map(|folder| Secret::new(SecretKind::Path, "", folder)));
        secrets
    }
}

impl LoadedRun {
    /// Whatever is then worked out from it, or cut from it, is as safe. Spans in the run no longer fit.
    pub(crate) fn blanked(&self, redactor: &Redactor) -> Self {
        let mut blanked = self.clone();
        if !redactor.is_empty() {
            redactor.blank_whole(Arc::make_mut(&mut blanked.run));
            redactor.blank_whole(&mut blanked.summary);
        }
        blanked
    }
}
